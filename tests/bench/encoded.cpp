// Random bytes are valid GGUF blocks once their scales are finite, so no quantizer is needed to make them.
#include "encoded.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace bench {
namespace {

/// Where a type's block has its scales, and the power of two that brings its values to about 1/32.
struct Scales {
    nk_gguf_t type;
    size_t offset;
    size_t count;
    int exponent;
};

constexpr std::array<Scales, 16> block_scales{{{NK_GGUF_Q4_0, 0, 1, -8},
                                               {NK_GGUF_Q4_1, 0, 2, -9},
                                               {NK_GGUF_Q5_0, 0, 1, -9},
                                               {NK_GGUF_Q5_1, 0, 2, -10},
                                               {NK_GGUF_Q8_0, 0, 1, -12},
                                               {NK_GGUF_Q2_K, 80, 2, -10},
                                               {NK_GGUF_Q3_K, 108, 1, -11},
                                               {NK_GGUF_Q4_K, 0, 2, -14},
                                               {NK_GGUF_Q5_K, 0, 2, -14},
                                               {NK_GGUF_Q6_K, 208, 1, -14},
                                               {NK_GGUF_IQ4_NL, 0, 1, -12},
                                               {NK_GGUF_IQ4_XS, 0, 1, -14},
                                               {NK_GGUF_TQ1_0, 52, 1, -5},
                                               {NK_GGUF_TQ2_0, 64, 1, -6},
                                               {NK_GGUF_MXFP4, 0, 1, -7},
                                               {NK_GGUF_NVFP4, 0, 4, -6}}};

/// Sets the exponent of each scale, and leaves its other bits random.
void tame(const Scales &scales, unsigned char *block) {
    unsigned char *bytes = block + scales.offset;
    for (size_t index = 0; index < scales.count; ++index) {
        if (scales.type == NK_GGUF_MXFP4) // a biased exponent alone
            bytes[index] = static_cast<unsigned char>(127 + scales.exponent + (bytes[index] & 1));
        else if (scales.type == NK_GGUF_NVFP4) // e4m3 without a sign
            bytes[index] = static_cast<unsigned char>((7 + scales.exponent) << 3 | (bytes[index] & 7));
        else // the high byte of an f16
            bytes[2 * index + 1] =
                static_cast<unsigned char>((15 + scales.exponent) << 2 | (bytes[2 * index + 1] & 0x83));
    }
}

Matrix random_blocks(nk_gguf_t type, size_t rows, size_t depth, unsigned seed) {
    const nk_gguf_info_t info = gguf_info(type);
    Matrix blocks = Matrix::random(NK_TYPE_U8, rows, depth / info.block_elements * info.block_bytes, seed);
    const Scales &scales = *std::ranges::find(block_scales, type, &Scales::type);
    auto *bytes = reinterpret_cast<unsigned char *>(blocks.bytes().data());
    for (size_t offset = 0; offset < blocks.bytes().size(); offset += info.block_bytes) tame(scales, bytes + offset);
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

std::vector<nk_gguf_t> gguf_types() {
    std::vector<nk_gguf_t> types(block_scales.size());
    std::ranges::transform(block_scales, types.begin(), &Scales::type);
    return types;
}

std::vector<Format> quantized_formats() {
    return {{"mxfp4", format_of(NK_ENCODING_SCALED, NK_FLOAT_E2M1, NK_SCALING_MX, 32), NK_TYPE_E2M1, 0.2},
            {"nvfp4", format_of(NK_ENCODING_SCALED, NK_FLOAT_E2M1, NK_SCALING_NVFP4, 16), NK_TYPE_E2M1, 0.15},
            {"e4m3-row", format_of(NK_ENCODING_SCALED, NK_FLOAT_E4M3, NK_SCALING_ROW), NK_TYPE_E4M3, 0.04},
            {"u4-32", format_of(NK_ENCODING_AFFINE, NK_TYPE_U4, 0, 32), NK_TYPE_U4, 0.1},
            {"i4-128", format_of(NK_ENCODING_AFFINE, NK_TYPE_I4, 0, 128), NK_TYPE_I4, 0.1},
            {"i8-32", format_of(NK_ENCODING_AFFINE, NK_TYPE_I8, 0, 32), NK_TYPE_I8, 0.006}};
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
    : format_(format.format), codes_(format.codes, source.view().rows, source.view().columns) {
    const nk_matrix_t &shape = source.view();
    const size_t blocks = format_.block == 0 ? 1 : shape.columns / format_.block;
    const bool byte_scales = format_.scaling == NK_SCALING_MX || format_.scaling == NK_SCALING_NVFP4;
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
    const nk_output_t scales = scales_.value().output();
    const nk_output_t zeros = zeros_ ? zeros_->output() : nk_output_t{};
    const nk_output_t global_scales = global_scales_ ? global_scales_->output() : nk_output_t{};
    check(nk_quantize(&source.view(), &format_, &codes, &scales, zeros_ ? &zeros : nullptr,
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
