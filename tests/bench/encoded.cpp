// Random bytes are valid GGUF blocks once their scales are finite, so no quantizer is needed to make them.
#include "encoded.hpp"

#include "reference/gguf.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace bench {
namespace {

/// Gives each of a block's f16 scales this exponent, and leaves its other bits random. The two types whose scales are
/// bytes get fixed exponents, which bring their values to about 1/32.
void tame(const reference::GgufType &type, int exponent, std::uint8_t *block) {
    for (const size_t half : type.halves)
        block[half + 1] = static_cast<std::uint8_t>((15 + exponent) << 2 | (block[half + 1] & 0x83));
    if (type.id == NK_GGUF_IQ1_M)
        reference::set_high_byte_of_iq1_m_scale(block, (15 + exponent) << 2 | (block[0] & 0x83));
    if (type.id == NK_GGUF_MXFP4) block[0] = 127 - 7 + (block[0] & 1); // a biased exponent alone
    for (size_t index = 0; type.id == NK_GGUF_NVFP4 && index < 4; ++index)
        block[index] = (7 - 6) << 3 | (block[index] & 7); // e4m3 without a sign
}

/// The exponent of the f16 scales that brings a type's values nearest to 1/32, judged by one block. It is at least -14,
/// below which an f16 is subnormal.
int scale_exponent(const reference::GgufType &type) {
    Matrix sample = Matrix::random(NK_TYPE_U8, 1, type.bytes, 1);
    auto *block = reinterpret_cast<std::uint8_t *>(sample.bytes().data());
    tame(type, 0, block);
    double squares = 0;
    for (size_t index = 0; index < type.elements; ++index) {
        const auto [scale, code, minimum] = reference::gguf_element(type, block, static_cast<int>(index));
        squares += std::pow(double{scale * code - minimum}, 2);
    }
    const double typical = std::sqrt(squares / static_cast<double>(type.elements));
    return std::max(-14, -std::ilogb(32 * typical));
}

Matrix random_blocks(nk_gguf_t id, size_t rows, size_t depth, unsigned seed) {
    const reference::GgufType &type = reference::gguf_type(id);
    const int exponent = scale_exponent(type);
    Matrix blocks = Matrix::random(NK_TYPE_U8, rows, depth / type.elements * type.bytes, seed);
    auto *bytes = reinterpret_cast<std::uint8_t *>(blocks.bytes().data());
    for (size_t offset = 0; offset < blocks.bytes().size(); offset += type.bytes) tame(type, exponent, bytes + offset);
    return blocks;
}

nk_format_t format_of(nk_encoding_t encoding, int32_t code, nk_scaling_t scaling = 0, size_t block = 0) {
    nk_format_t format{};
    format.size = sizeof format;
    format.encoding = encoding;
    format.code = code;
    format.scaling = scaling;
    format.block = block;
    return format;
}

} // namespace

nk_gguf_info_t gguf_info(nk_gguf_t type) {
    nk_gguf_info_t info{};
    info.size = sizeof info;
    check(nk_gguf_info(type, &info));
    return info;
}

std::vector<Format> quantized_formats() {
    return {{"mxfp4", format_of(NK_ENCODING_SCALED, NK_FLOAT_E2M1, NK_SCALING_MX, 32), NK_TYPE_E2M1, 0.2},
            {"nvfp4", format_of(NK_ENCODING_SCALED, NK_FLOAT_E2M1, NK_SCALING_NVFP4, 16), NK_TYPE_E2M1, 0.15},
            {"e4m3-row", format_of(NK_ENCODING_SCALED, NK_FLOAT_E4M3, NK_SCALING_ROW), NK_TYPE_E4M3, 0.04},
            {"u4-32", format_of(NK_ENCODING_AFFINE, NK_TYPE_U4, 0, 32), NK_TYPE_U4, 0.1},
            {"i4-128", format_of(NK_ENCODING_AFFINE, NK_TYPE_I4, 0, 128), NK_TYPE_I4, 0.1},
            {"i8-32", format_of(NK_ENCODING_AFFINE, NK_TYPE_I8, 0, 32), NK_TYPE_I8, 0.006},
            {"i8-row", format_of(NK_ENCODING_AFFINE, NK_TYPE_I8), NK_TYPE_I8, 0.006},
            {"u4-128", format_of(NK_ENCODING_AFFINE, NK_TYPE_U4, 0, 128), NK_TYPE_U4, 0.1},
            {"Q8_0", format_of(NK_ENCODING_GGUF, NK_GGUF_Q8_0), NK_TYPE_U8, 0.006},
            {"Q4_0", format_of(NK_ENCODING_GGUF, NK_GGUF_Q4_0), NK_TYPE_U8, 0.1}};
}

size_t Format::code_columns(size_t depth) const {
    if (format.encoding != NK_ENCODING_GGUF) return depth;
    const nk_gguf_info_t info = gguf_info(format.code);
    return depth / info.block_elements * info.block_bytes;
}

Weights strided(const Matrix &matrix, size_t rotation_bytes) {
    return
        [view = matrix.view(), copies = std::make_shared<Rotation>(copy_of(matrix.bytes()), rotation_bytes)]() mutable {
            view.data = copies->next();
            return view;
        };
}

Encoded::Encoded(nk_gguf_t type, size_t rows, size_t depth, unsigned seed)
    : format_(format_of(NK_ENCODING_GGUF, type)), codes_(random_blocks(type, rows, depth, seed)) {
    describe(depth);
}

Encoded::Encoded(const Matrix &source, const Format &format)
    : format_(format.format), codes_(format.codes, source.view().rows, format.code_columns(source.view().columns)) {
    const nk_matrix_t &shape = source.view();
    const size_t blocks = format_.block == 0 ? 1 : shape.columns / format_.block;
    const bool byte_scales = format_.scaling == NK_SCALING_MX || format_.scaling == NK_SCALING_NVFP4;
    if (format_.encoding != NK_ENCODING_GGUF)
        scales_.emplace(byte_scales ? NK_TYPE_U8 : NK_TYPE_F32, shape.rows, blocks);
    if (format.codes == NK_TYPE_U4) zeros_.emplace(NK_TYPE_F32, shape.rows, blocks);
    if (format_.scaling == NK_SCALING_NVFP4) global_scales_.emplace(NK_TYPE_F32, 1, 1);
    quantize(source);
    describe(shape.columns);
}

Encoded::Encoded(const nk_matrix_t &codebook, size_t rows, size_t depth)
    : format_(format_of(NK_ENCODING_CODEBOOK, 0)),
      codes_(Matrix::random(NK_TYPE_U8, rows, depth / codebook.columns, 2)) {
    describe(depth, &codebook);
}

void Encoded::describe(size_t depth, const nk_matrix_t *codebook) {
    const auto part = [](const std::optional<Matrix> &matrix) { return matrix ? &matrix->view() : nullptr; };
    const size_t rows = codes_.view().rows;
    parts_ = {sizeof parts_,        rows,    &format_, &codes_.view(), part(scales_), part(zeros_),
              part(global_scales_), codebook};
    view_ = {&parts_, NK_TYPE_F32, NK_STORAGE_ENCODED, rows, depth, 0, 0, 0};
}

size_t Encoded::bytes() const {
    return codes_.bytes().size() + (scales_ ? scales_->bytes().size() : 0) + (zeros_ ? zeros_->bytes().size() : 0);
}

void Encoded::quantize(const Matrix &source) const {
    const nk_output_t codes = codes_.output();
    const nk_output_t scales = scales_ ? scales_->output() : nk_output_t{};
    const nk_output_t zeros = zeros_ ? zeros_->output() : nk_output_t{};
    const nk_output_t global_scales = global_scales_ ? global_scales_->output() : nk_output_t{};
    check(nk_quantize(&source.view(), &format_, &codes, scales_ ? &scales : nullptr, zeros_ ? &zeros : nullptr,
                      global_scales_ ? &global_scales : nullptr, nullptr));
}

Buffer Encoded::pack() const {
    size_t size = 0;
    check(nk_encoded_pack_size(&view_, &size));
    Buffer bytes(size);
    check(nk_encoded_pack(&view_, bytes.data(), size, nullptr));
    return bytes;
}

Weights Encoded::packed(size_t rotation_bytes) const {
    return [copies = std::make_shared<Rotation>(pack(), rotation_bytes)] { return view_of_pack(copies->next()); };
}

Weights Encoded::in_place(size_t rotation_bytes) const {
    return [next = strided(codes_, rotation_bytes), codes = nk_matrix_t{}, parts = parts_, view = view_]() mutable {
        codes = next();
        parts.codes = &codes;
        view.data = &parts;
        return view;
    };
}

} // namespace bench
