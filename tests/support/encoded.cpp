// Any bytes are a GGUF block, so random ones need only their scales tamed. The rest comes from the reference quantizer.
#include "support/encoded.hpp"

#include <bit>

namespace support {
namespace {

using reference::Code;

nk_format_t make_format(nk_encoding_t encoding, std::int32_t code, nk_scaling_t scaling, std::size_t block) {
    return {sizeof(nk_format_t), encoding, code, scaling, 0, 0, 0, block, 0, 0};
}

void tame_scales(Random &random, const GgufType &type, Code *block, Scales scales) {
    const auto pick = [&](Code lowest_moderate, Code moderates, Code tinies, Code finites) -> Code {
        if (scales == Scales::moderate) return lowest_moderate + random.below(moderates);
        return random.below(scales == Scales::tiny ? tinies : finites);
    };
    // The second byte of an f16 is its sign, its exponent and two more bits.
    for (const std::size_t at : type.halves) block[at + 1] = (block[at + 1] & 0x83) | pick(8, 3, 1, 31) << 2;
    if (type.id == NK_GGUF_IQ1_M)
        reference::set_high_byte_of_iq1_m_scale(block, (block[0] & 0x83) | pick(8, 3, 1, 31) << 2);
    // Tiny MXFP4 scales stop well short of products that underflow, which no relative bound covers.
    if (type.id == NK_GGUF_MXFP4) block[0] = scales == Scales::tiny ? 60 + random.below(3) : pick(120, 3, 1, 255);
    for (std::size_t at = 0; type.id == NK_GGUF_NVFP4 && at < 4; ++at) block[at] = pick(32, 24, 8, 256);
}

Encoded as_gguf(const GgufType &type, const Matrix &bytes, Random &random, Scales scales) {
    Encoded result(bytes);
    result.format = gguf_format(type.id);
    result.depth = bytes.columns / type.bytes * type.elements;
    for (std::size_t at = 0; at < bytes.codes.size(); at += type.bytes)
        tame_scales(random, type, &result.codes.codes[at], scales);
    return result;
}

std::size_t packed_size(const nk_matrix_t &source) {
    if (source.storage != NK_STORAGE_ENCODED) return pack_size(source.type, source.rows, source.columns);
    std::size_t bytes = 0;
    succeed(nk_encoded_pack_size(&source, &bytes));
    return bytes;
}

} // namespace

nk_format_t gguf_format(nk_gguf_t type) { return make_format(NK_ENCODING_GGUF, type, 0, 0); }

nk_format_t scaled_format(nk_small_float_t code, nk_scaling_t scaling, std::size_t block) {
    return make_format(NK_ENCODING_SCALED, code, scaling, block);
}

nk_format_t custom_format(int exponent_bits, int mantissa_bits, int bias_offset) {
    nk_format_t format = scaled_format(NK_FLOAT_CUSTOM);
    format.exponent_bits = exponent_bits;
    format.mantissa_bits = mantissa_bits;
    format.bias_offset = bias_offset;
    return format;
}

nk_format_t affine_format(nk_type_t code, std::size_t block) { return make_format(NK_ENCODING_AFFINE, code, 0, block); }

std::vector<nk_format_t> small_floats() {
    std::vector<nk_format_t> formats = {custom_format(3, 0),    custom_format(1, 0),    custom_format(1, 1),
                                        custom_format(7, 0),    custom_format(1, 6),    custom_format(4, 3),
                                        custom_format(2, 2, 9), custom_format(3, 3, -5)};
    for (nk_small_float_t code = NK_FLOAT_E4M3; code < NK_FLOAT_CUSTOM; ++code) formats.push_back(scaled_format(code));
    return formats;
}

std::vector<nk_format_t> block_formats() {
    const std::vector<nk_format_t> floats = small_floats();
    std::vector<nk_format_t> formats = {scaled_format(NK_FLOAT_E2M1, NK_SCALING_NVFP4),
                                        scaled_format(NK_FLOAT_E2M1, NK_SCALING_MX),
                                        scaled_format(NK_FLOAT_E4M3, NK_SCALING_MX)};
    for (const std::size_t block : {0, 1, 7, 16, 33, 64, 1000}) {
        for (nk_scaling_t scaling = NK_SCALING_TENSOR; scaling <= NK_SCALING_NVFP4; ++scaling) {
            nk_format_t format = floats[formats.size() * 7 % floats.size()];
            format.scaling = scaling;
            format.block = scaling > NK_SCALING_ROW ? block : 0;
            formats.push_back(format);
        }
    }
    for (const nk_type_t code : {NK_TYPE_I4, NK_TYPE_U4, NK_TYPE_I8, NK_TYPE_U8})
        for (const std::size_t block : {0, 5, 32}) formats.push_back(affine_format(code, block));
    return formats;
}

Encoded random_gguf(Random &random, nk_gguf_t type, std::size_t rows, std::size_t depth, Scales scales) {
    const GgufType &gguf = reference::gguf_type(type);
    Matrix bytes = random.matrix(NK_TYPE_U8, rows, depth / gguf.elements * gguf.bytes);
    if (gguf.plain != NK_TYPE_NONE) {
        const Matrix plain = random.matrix(gguf.plain, rows, depth);
        for (std::size_t at = 0; at < bytes.codes.size(); ++at)
            bytes.codes[at] = plain.codes[at / gguf.bytes] >> at % gguf.bytes * 8 & 0xFF;
    }
    return as_gguf(gguf, bytes, random, scales);
}

Encoded uniform_gguf(nk_gguf_t type, const Bytes &bytes, std::size_t depth) {
    const GgufType &gguf = reference::gguf_type(type);
    Matrix rows(NK_TYPE_U8, bytes.size(), depth / gguf.elements * gguf.bytes);
    for (std::size_t at = 0; at < rows.codes.size(); ++at) rows.codes[at] = bytes[at / rows.columns];
    Random random(type);
    return as_gguf(gguf, rows, random, Scales::moderate);
}

Encoded random_codebook(Random &random, const Encoded &codebook, std::size_t rows, std::size_t depth) {
    Encoded result(random.matrix(NK_TYPE_U8, rows, depth / codebook.depth));
    for (Code &index : result.codes.codes) index %= codebook.rows();
    result.format = make_format(NK_ENCODING_CODEBOOK, 0, 0, 0);
    result.depth = depth;
    result.codebook = std::make_shared<Encoded>(codebook);
    return result;
}

Matrix uneven_matrix(Random &random, std::size_t rows, std::size_t columns) {
    constexpr Code doubling = std::bit_cast<std::uint32_t>(2.0F) - std::bit_cast<std::uint32_t>(1.0F);
    Matrix matrix = random.matrix(NK_TYPE_F32, rows, columns);
    for (std::size_t row = 0; row < rows; ++row)
        for (std::size_t k = 0; k < columns; ++k) matrix.code(row, k) -= (row % 5 + k / 24 % 3) * doubling;
    return matrix;
}

std::vector<Encoded> assorted_weights(Random &random, std::size_t rows, std::size_t depth, std::size_t slabs) {
    const Matrix source = uneven_matrix(random, rows, depth);
    std::vector<Encoded> weights = {random.matrix(NK_TYPE_BF16, rows, depth),
                                    random_codebook(random, random.matrix(NK_TYPE_F32, 19, 4), rows, depth)};
    for (const nk_gguf_t type : {NK_GGUF_Q4_0, NK_GGUF_Q4_K, NK_GGUF_Q6_K})
        weights.push_back(random_gguf(random, type, rows, depth));
    for (const nk_format_t &format : {scaled_format(NK_FLOAT_E4M3, NK_SCALING_TENSOR),
                                      scaled_format(NK_FLOAT_E2M1, NK_SCALING_NVFP4), affine_format(NK_TYPE_U4, 48)})
        weights.push_back(quantize(source, format, Quantizing{slabs}));
    return weights;
}

Encoded library_quantize(const Matrix &source, const nk_format_t &format, const Encoded &like, Random &layouts,
                         const nk_options_t *options) {
    Encoded result = like;
    const auto given = [](std::optional<Matrix> &part) { return part ? &*part : nullptr; };
    const std::array parts = {&result.codes, given(result.scales), given(result.zeros), given(result.global_scales)};
    std::array<std::optional<Stored>, parts.size()> stored;
    std::array<const nk_output_t *, parts.size()> outputs{};
    for (std::size_t at = 0; at < parts.size(); ++at) {
        if (parts[at] == nullptr) continue;
        const Matrix blank = unwritten(parts[at]->type, parts[at]->rows, parts[at]->columns);
        outputs[at] = stored[at].emplace(blank, layouts.output_layout()).output();
    }
    succeed(nk_quantize(Stored(source, layouts.input_layout()).input(), &format, outputs[0], outputs[1], outputs[2],
                        outputs[3], options));
    for (std::size_t at = 0; at < parts.size(); ++at)
        if (parts[at] != nullptr) *parts[at] = stored[at]->read();
    return result;
}

Operand::Operand(const Encoded &encoded, Random *layouts) : format(encoded.format) {
    const auto store = [&](nk_matrix_t &descriptor, const Matrix &part) {
        Layout layout = layouts != nullptr ? layouts->output_layout() : Layout{};
        if (layouts != nullptr && format.encoding == NK_ENCODING_GGUF)
            layout.order = std::array{Order::compact, Order::padded, Order::rows_reversed}[layouts->below(3)];
        descriptor = *owned_.emplace_back(part, layout).input();
        return &descriptor;
    };
    parts.size = sizeof parts;
    parts.rows = encoded.rows();
    parts.format = &format;
    parts.codes = store(codes, encoded.codes);
    if (encoded.scales) parts.scales = store(scales, *encoded.scales);
    if (encoded.zeros) parts.zeros = store(zeros, *encoded.zeros);
    if (encoded.global_scales) parts.global_scales = store(global_scales, *encoded.global_scales);
    if (encoded.codebook) {
        codebook_ = std::make_unique<Operand>(*encoded.codebook, layouts);
        parts.codebook = &codebook_->matrix;
    }
    matrix = {&parts, NK_TYPE_F32, NK_STORAGE_ENCODED, encoded.rows(), encoded.depth, 0, 0, 0};
    if (encoded.is_plain()) matrix = codes;
}

Packed::Packed(const nk_matrix_t &source, std::size_t offset) : bytes(packed_size(source), offset) {
    succeed(source.storage == NK_STORAGE_ENCODED
                ? nk_encoded_pack(&source, bytes.data(), bytes.size(), nullptr)
                : nk_pack(&source, NK_TYPE_NONE, 0, bytes.data(), bytes.size(), nullptr));
    succeed(nk_packed_view(bytes.data(), &matrix));
}

Forms::Forms(const Encoded &encoded, Random &layouts)
    : in_place(encoded, &layouts), packed(in_place.matrix, layouts.output_layout().offset) {}

nk_matrix_t rows_of(nk_matrix_t matrix, std::size_t first, std::size_t count) {
    matrix.rows = count;
    if (matrix.storage != NK_STORAGE_STRIDED)
        matrix.first_row += first;
    else
        matrix.data = static_cast<const char *>(matrix.data) + static_cast<std::ptrdiff_t>(first) * matrix.row_stride;
    return matrix;
}

Matrix dequantized(const nk_matrix_t &source, nk_type_t type, const Layout &layout) {
    const Stored target(unwritten(type, source.rows, source.columns), layout);
    succeed(nk_convert(&source, target.output(), nullptr));
    return target.read();
}

Matrix gathered(const nk_matrix_t &source, const std::vector<std::int64_t> &ids) {
    const Stored target(unwritten(NK_TYPE_F32, ids.size(), source.columns));
    succeed(nk_gather_rows(&source, ids.data(), target.output(), nullptr));
    return target.read();
}

} // namespace support
