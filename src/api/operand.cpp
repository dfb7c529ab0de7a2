#include "api/operand.hpp"

#include "api/call.hpp"
#include "dispatch/table.hpp"
#include "ops/convert/blocks.hpp"
#include "ops/encoded/pack.hpp"

namespace nk {
namespace {

Status require_part_shape(const Matrix &part, const char *name, size_t rows, size_t columns) {
    if (part.rows == rows && part.columns == columns) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "%s is %zu x %zu, but must be %zu x %zu", name, part.rows, part.columns,
                   rows, columns);
}

// Reads a part of which only the bits matter. It may come as any type of that width, and is relabelled as `type`.
Status read_part(const nk_matrix_t *given, const char *name, nk_type_t type, size_t rows, size_t columns,
                 Matrix &part) {
    NK_TRY(read_strided_matrix(given, name, part));
    NK_TRY(require_part(part, name, type, rows, columns));
    part.type = type;
    return NK_SUCCESS;
}

// Reads a part whose values are converted, so that any type of whole bytes will do.
Status read_values(const nk_matrix_t *given, const char *name, size_t rows, size_t columns, Matrix &part) {
    NK_TRY(read_whole_bytes(given, name, part));
    return require_part_shape(part, name, rows, columns);
}

} // namespace

Status read_format(const nk_format_t *given, const char *name, encoded::Format &format) {
    format = {};
    NK_TRY(read_settings<nk_format_t>(given, format, name));
    return format.check(name);
}

Status require_whole_blocks(const GgufType &type, size_t depth, const char *name) {
    if (depth % type.elements == 0) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "%s has depth %zu, which is not whole %s blocks of %zu", name, depth,
                   encoded::gguf_name(type.id), type.elements);
}

Status read_quantized_format(const nk_format_t *given, const char *name, encoded::Format &format) {
    NK_TRY(read_format(given, name, format));
    if (format.encoding == NK_ENCODING_SCALED || format.encoding == NK_ENCODING_AFFINE) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE,
                   "%s must be scaled or affine: no operand is rounded to GGUF or codebooks on the fly", name);
}

Status require_part(const Matrix &part, const char *name, nk_type_t type, size_t rows, size_t columns) {
    if (elements[part.type].bits == elements[type].bits) return require_part_shape(part, name, rows, columns);
    return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "%s has type %s, but must have one of %zu bits", name,
                   type_label(part.type), elements[type].bits);
}

Status require_slabs(const Matrix &scales, const char *name, size_t rows) {
    if (scales.columns == 1 && (scales.rows == 0 ? rows == 0 : rows % scales.rows == 0)) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "%s is %zu x %zu, but must have one column, and rows that divide %zu", name,
                   scales.rows, scales.columns, rows);
}

Status require_absent(const void *part, const char *name) {
    return part == nullptr ? NK_SUCCESS
                           : NK_FAIL(NK_ERROR_INVALID_OPTION, "%s is given, but the format has none", name);
}

Status Operand::read_gguf(const nk_encoded_t &parts, size_t depth, const char *name) {
    const nk_gguf_t id = encoded_.format.code;
    const nk_type_t plain = encoded::plain_gguf_type(id);
    const GgufType type =
        plain != NK_TYPE_NONE ? GgufType{id, 1, bytes_of(plain, 1), 0, 0} : gguf_types[gguf_index(id)];
    Matrix &codes = encoded_.codes;
    NK_TRY(read_strided_matrix(parts.codes, "codes", codes));
    NK_TRY(require_part(codes, "codes", NK_TYPE_U8, codes.rows, codes.columns));
    NK_TRY(require_whole_blocks(type, depth, name));
    const size_t row_bytes = depth / type.elements * type.bytes;
    const Checked bytes = Checked(parts.rows) * row_bytes;
    if (codes.rows == 1 && bytes.fits() && codes.columns == bytes.value())
        codes = {{codes.grid.data, as_stride(row_bytes), codes.grid.column_stride}, NK_TYPE_U8, parts.rows, row_bytes};
    if (codes.rows != parts.rows || codes.columns != row_bytes)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "codes is %zu x %zu bytes, but %s has %zu rows of %zu bytes of %s",
                       codes.rows, codes.columns, name, parts.rows, row_bytes, encoded::gguf_name(id));
    if (!codes.has_plain_rows())
        return NK_FAIL(NK_ERROR_STRIDE, "the column stride of codes must be 0: a GGUF row's bytes are adjacent");
    matrix = plain == NK_TYPE_NONE
                 ? encoded_.matrix(depth)
                 : Matrix{{codes.grid.data, codes.grid.row_stride, as_stride(type.bytes)}, plain, parts.rows, depth};
    return NK_SUCCESS;
}

Status Operand::read_codes_and_scales(const nk_encoded_t &parts, size_t depth) {
    const encoded::Format &format = encoded_.format;
    const size_t blocks = format.blocks_in(depth);
    if (format.encoding == NK_ENCODING_AFFINE) {
        NK_TRY(read_matrix_of(parts.codes, "codes", format.code, encoded_.codes));
        NK_TRY(require_part_shape(encoded_.codes, "codes", parts.rows, depth));
        NK_TRY(read_values(parts.scales, "scales", parts.rows, blocks, encoded_.scales));
        return parts.zeros != nullptr ? read_values(parts.zeros, "zeros", parts.rows, blocks, encoded_.zeros)
                                      : NK_SUCCESS;
    }
    NK_TRY(read_part(parts.codes, "codes", format.code_type(), parts.rows, depth, encoded_.codes));
    const bool has_blocks = format.scale_type() != NK_TYPE_NONE;
    if (has_blocks) NK_TRY(read_part(parts.scales, "scales", NK_TYPE_U8, parts.rows, blocks, encoded_.scales));
    if (has_blocks ? parts.global_scales == nullptr : format.scaling == NK_SCALING_NONE) return NK_SUCCESS;
    const char *const name = has_blocks ? "global_scales" : "scales";
    Matrix &scales = encoded_.row_scales;
    NK_TRY(read_matrix_of(has_blocks ? parts.global_scales : parts.scales, name, NK_TYPE_F32, scales));
    NK_TRY(format.scaling == NK_SCALING_ROW ? require_part_shape(scales, name, parts.rows, 1)
                                            : require_slabs(scales, name, parts.rows));
    encoded_.rows_per_scale = parts.rows != 0 ? parts.rows / scales.rows : 1;
    return NK_SUCCESS;
}

Status Operand::read_pack(const void *packed, const char *name) {
    encoded::EncodedLayout layout;
    NK_TRY(encoded::EncodedLayout::read(packed, name, layout));
    encoded_ = layout.open(packed);
    matrix = encoded_.matrix(layout.depth);
    return NK_SUCCESS;
}

// NOLINTBEGIN(misc-no-recursion): a codebook is an operand, but cannot have one of its own
Status Operand::read_codebook(const nk_encoded_t &parts, size_t depth) {
    if (is_codebook_) return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "codebook has a codebook of its own");
    Operand book;
    book.is_codebook_ = true;
    NK_TRY(book.read(parts.codebook, "codebook"));
    const size_t entry = book.matrix.columns;
    if (book.matrix.rows > encoded::max_codebook_entries || entry == 0 || entry > encoded::max_codebook_depth)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE,
                       "codebook is %zu x %zu, but has at most %zu entries, of 1 to %zu elements", book.matrix.rows,
                       entry, encoded::max_codebook_entries, encoded::max_codebook_depth);
    if (depth % entry != 0 || (encoded_.format.block != 0 && encoded_.format.block != entry))
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH,
                       "codebook has entries of %zu elements, which must divide the depth, %zu, and be "
                       "the format's block if that is set",
                       entry, depth);
    NK_TRY(read_matrix_of(parts.codes, "codes", NK_TYPE_U8, encoded_.codes));
    NK_TRY(require_part_shape(encoded_.codes, "codes", parts.rows, depth / entry));
    // The copy is padded to 256 entries, so that every byte is a safe index.
    const size_t entry_bytes = entry * sizeof(float);
    NK_TRY(codebook_.borrow(encoded::max_codebook_entries * entry_bytes));
    std::memset(codebook_.data(), 0, encoded::max_codebook_entries * entry_bytes);
    convert::read_all(kernel_table(), book.matrix, NK_TYPE_F32, plain_rows(codebook_.data(), entry_bytes, NK_TYPE_F32));
    encoded_.format.block = entry;
    encoded_.codebook = codebook_.data();
    encoded_.entries = book.matrix.rows;
    return NK_SUCCESS;
}

Status Operand::read_parts(const nk_encoded_t *given, size_t depth, const char *name) {
    nk_encoded_t parts{};
    const encoded::Format &format = encoded_.format;
    NK_TRY(require_pointer(given, name));
    NK_TRY(read_sized(given, &parts, sizeof parts, "encoded"));
    NK_TRY(read_format(parts.format, "format", encoded_.format));
    if (!(Checked(depth) * 16 * panel_lanes).fits() || !(Checked(parts.rows) * depth * sizeof(float)).fits())
        return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "the shape of %s, %zu x %zu, overflows size_t", name, parts.rows, depth);
    if (format.encoding != NK_ENCODING_AFFINE) NK_TRY(require_absent(parts.zeros, "zeros"));
    if (format.encoding != NK_ENCODING_AFFINE && format.scaling == NK_SCALING_NONE)
        NK_TRY(require_absent(parts.scales, "scales"));
    if (format.scaling != NK_SCALING_NVFP4) NK_TRY(require_absent(parts.global_scales, "global_scales"));
    if (format.encoding != NK_ENCODING_CODEBOOK) NK_TRY(require_absent(parts.codebook, "codebook"));
    if (format.global_scale != 0 && parts.global_scales == nullptr)
        return NK_FAIL(NK_ERROR_INVALID_OPTION,
                       "format->global_scale is for quantizing only: give %s its global_scales", name);
    if (encoded_.is_gguf()) return read_gguf(parts, depth, name);
    NK_TRY(format.encoding == NK_ENCODING_CODEBOOK ? read_codebook(parts, depth) : read_codes_and_scales(parts, depth));
    matrix = encoded_.matrix(depth);
    return NK_SUCCESS;
}

Status Operand::read(const nk_matrix_t *given, const char *name) {
    NK_TRY(require_pointer(given, name));
    const bool is_packed = given->storage == NK_STORAGE_PACKED && pack::claimed_kind(given->data) == NK_PACK_ENCODED;
    if (!is_packed && given->storage != NK_STORAGE_ENCODED) return read_matrix(given, name, matrix);
    if (is_packed) NK_TRY(read_pack(given->data, name));
    if (given->type != NK_TYPE_F32)
        return NK_FAIL(NK_ERROR_TYPE_MISMATCH, "%s is encoded, so its type must be f32, not %s", name,
                       type_label(given->type));
    if (!is_packed) {
        const Status status = read_parts(static_cast<const nk_encoded_t *>(given->data), given->columns, name);
        if (status != NK_SUCCESS) return blame(status, "%s", name);
    }
    return select_rows(*given, name, matrix);
}
// NOLINTEND(misc-no-recursion)

} // namespace nk
