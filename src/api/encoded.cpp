// The calls that describe GGUF's types, quantize, and make encoded packs.
#include "api/call.hpp"
#include "api/operand.hpp"
#include "dispatch/table.hpp"
#include "ops/encoded/pack.hpp"
#include "ops/encoded/quantizer.hpp"

using namespace nk;

namespace {

Status read_written_part(const nk_output_t *given, const char *name, nk_type_t type, bool is_exact, size_t rows,
                         size_t columns, Output &part) {
    NK_TRY(is_exact ? read_output_of(given, name, type, part) : read_output(given, name, part));
    return require_part(part.read_only(), name, type, rows, columns);
}

Status read_scales(const encoded::Format &format, const Matrix &source, const nk_output_t *scales,
                   const nk_output_t *global_scales, encoded::QuantizedParts &parts) {
    const nk_type_t type = format.scale_type();
    if (format.scaling != NK_SCALING_NVFP4) NK_TRY(require_absent(global_scales, "global_scales"));
    if (type != NK_TYPE_NONE)
        NK_TRY(read_written_part(scales, "scales", type, type == NK_TYPE_F32, source.rows,
                                 format.blocks_in(source.columns), parts.scales));
    if (format.scaling == NK_SCALING_ROW)
        return read_written_part(scales, "scales", NK_TYPE_F32, true, source.rows, 1, parts.row_scales);
    if (format.scaling != NK_SCALING_TENSOR && global_scales == nullptr)
        return type == NK_TYPE_NONE ? require_absent(scales, "scales") : NK_SUCCESS;
    const char *const name = global_scales != nullptr ? "global_scales" : "scales";
    NK_TRY(read_output_of(global_scales != nullptr ? global_scales : scales, name, NK_TYPE_F32, parts.row_scales));
    return require_slabs(parts.row_scales.read_only(), name, source.rows);
}

// The codes are a matrix with a row of blocks for each row of the source, or one row of all the bytes.
Status read_gguf_codes(const encoded::Format &format, const Matrix &source, const nk_output_t *given, Output &codes) {
    if (format.code != NK_GGUF_Q8_0 && format.code != NK_GGUF_Q4_0 && source.encoded == nullptr)
        return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE,
                       "format is %s, but of GGUF's types the library writes only Q8_0 and Q4_0",
                       encoded::gguf_name(format.code));
    NK_TRY(require_whole_blocks(gguf_types[gguf_index(format.code)], source.columns, "source"));
    NK_TRY(read_output(given, "codes", codes));
    const size_t row_bytes = format.code_columns(source.columns);
    if (codes.rows == 1 && row_bytes != 0 && codes.columns % row_bytes == 0 &&
        codes.columns / row_bytes == source.rows) {
        codes.grid.row_stride = offset(row_bytes, codes.grid.column_stride);
        codes.rows = source.rows;
        codes.columns = row_bytes;
    }
    return require_part(codes.read_only(), "codes", NK_TYPE_U8, source.rows, row_bytes);
}

Status read_source(const nk_matrix_t *given, Operand &source) {
    NK_TRY(require_pointer(given, "source"));
    if (given->storage == NK_STORAGE_ENCODED) return source.read(given, "source");
    return NK_FAIL(NK_ERROR_INVALID_OPTION, "source has storage %d, but must have NK_STORAGE_ENCODED", given->storage);
}

} // namespace

nk_status_t nk_gguf_info(nk_gguf_t type, nk_gguf_info_t *info) {
    NK_TRY(encoded::require_gguf(type, "type"));
    if (const nk_type_t plain = encoded::plain_gguf_type(type); plain != NK_TYPE_NONE)
        return write_sized(info, {0, encoded::gguf_name(type), 1, bytes_of(plain, 1), 0}, "info");
    const GgufType &blocks = gguf_types[gguf_index(type)];
    return write_sized(info, {0, encoded::gguf_name(type), blocks.elements, blocks.bytes, blocks.left_block()}, "info");
}

nk_status_t nk_gguf_type(const char *name, nk_gguf_t *type) {
    NK_TRY(require_pointer(name, "name"));
    NK_TRY(require_pointer(type, "type"));
    for (nk_gguf_t id = 0; id < encoded::gguf_name_count; ++id)
        if (encoded::gguf_name(id) != nullptr && std::strcmp(name, encoded::gguf_name(id)) == 0) {
            NK_TRY(encoded::require_gguf(id, "name"));
            *type = id;
            return NK_SUCCESS;
        }
    return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "name is \"%.32s\", which is no GGUF type", name);
}

nk_status_t nk_quantize(const nk_matrix_t *source, const nk_format_t *format, const nk_output_t *codes,
                        const nk_output_t *scales, const nk_output_t *zeros, const nk_output_t *global_scales,
                        const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        Operand operand;
        const Matrix &values = operand.matrix;
        encoded::Format target;
        encoded::QuantizedParts parts;
        NK_TRY(require_one_part(call));
        NK_TRY(operand.read(source, "source"));
        NK_TRY(read_format(format, "format", target));
        if (values.encoded != nullptr && !(values.encoded->is_gguf() && target.encoding == NK_ENCODING_GGUF &&
                                           target.code == values.encoded->format.code))
            return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE,
                           "source is encoded, so it must have the GGUF block type of format");
        if (target.encoding == NK_ENCODING_CODEBOOK)
            return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "format is a codebook, to which the library does not quantize");
        const bool is_affine = target.encoding == NK_ENCODING_AFFINE;
        NK_TRY(target.encoding == NK_ENCODING_GGUF ? read_gguf_codes(target, values, codes, parts.codes)
                                                   : read_written_part(codes, "codes", target.code_type(), is_affine,
                                                                       values.rows, values.columns, parts.codes));
        NK_TRY(read_scales(target, values, scales, global_scales, parts));
        if (!is_affine)
            NK_TRY(require_absent(zeros, "zeros"));
        else if (zeros != nullptr || target.needs_zeros())
            NK_TRY(
                read_written_part(zeros, "zeros", NK_TYPE_F32, true, values.rows, parts.scales.columns, parts.zeros));
        Accesses accesses;
        accesses.writes(parts.codes, "codes").writes(parts.scales, "scales").writes(parts.zeros, "zeros");
        accesses.writes(parts.row_scales, global_scales != nullptr ? "global_scales" : "scales");
        NK_TRY(accesses.reads(values, "source").status());
        if (values.encoded != nullptr) return encoded::copy_blocks(values, parts.codes, call.execution);
        return encoded::quantize(kernel_table(), values, target, parts, call.execution);
    });
}

nk_status_t nk_encoded_pack_size(const nk_matrix_t *source, size_t *bytes) {
    const FloatModeScope mode;
    Operand operand;
    const Matrix &matrix = operand.matrix;
    encoded::EncodedLayout layout;
    NK_TRY(read_source(source, operand));
    if (matrix.encoded == nullptr) return nk_pack_size(matrix.type, matrix.rows, matrix.columns, bytes);
    NK_TRY(require_pointer(bytes, "bytes"));
    NK_TRY(encoded::EncodedLayout::plan(matrix, layout));
    *bytes = layout.bytes;
    return NK_SUCCESS;
}

nk_status_t nk_encoded_pack(const nk_matrix_t *source, void *packed, size_t bytes, const nk_options_t *options) {
    bool is_plain = false;
    const Status status = with_options(options, 0, [&](const Call &call) {
        Operand operand;
        const Matrix &matrix = operand.matrix;
        encoded::EncodedLayout layout;
        NK_TRY(read_source(source, operand));
        is_plain = matrix.encoded == nullptr;
        if (is_plain) return Status{NK_SUCCESS};
        NK_TRY(encoded::require_entries(matrix, {0, matrix.rows}, "source"));
        NK_TRY(require_pointer(packed, "packed"));
        NK_TRY(encoded::EncodedLayout::plan(matrix, layout));
        NK_TRY(require_room(bytes, layout.bytes, "packed"));
        NK_TRY(Accesses().writes(View(packed, layout.bytes), "packed").reads(matrix, "source").status());
        return encoded::pack_encoded(kernel_table(), matrix, layout, static_cast<Byte *>(packed), call.execution);
    });
    return is_plain ? nk_pack(source, NK_TYPE_NONE, 0, packed, bytes, options) : status;
}

nk_status_t nk_packed_format(const void *packed, nk_format_t *format) {
    encoded::EncodedLayout layout;
    NK_TRY(encoded::EncodedLayout::read(packed, "packed", layout));
    if (layout.format.encoding == NK_ENCODING_AFFINE && layout.format.block == 0) layout.format.block = layout.depth;
    return write_sized<nk_format_t>(format, layout.format, "format");
}
