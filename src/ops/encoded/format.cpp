#include "ops/encoded/format.hpp"

#include <cmath>

namespace nk::encoded {
namespace {

// Keeps every code, and the products that round to it, normal in f32.
constexpr int widest_exponent = 100;

Status check_custom(const Format &format, const char *name) {
    if (format.exponent_bits < 1 || format.exponent_bits > 7 || format.mantissa_bits < 0 ||
        format.mantissa_bits > 7 - format.exponent_bits)
        return NK_FAIL(
            NK_ERROR_INVALID_OPTION,
            "%s has %d exponent_bits and %d mantissa_bits, but needs 1 or more of the first and at most 7 in all", name,
            format.exponent_bits, format.mantissa_bits);
    const int64_t bias = int64_t{format.bias_offset} + (1 << (format.exponent_bits - 1)) - 1;
    if (1 - bias - format.mantissa_bits >= -widest_exponent &&
        (1 << format.exponent_bits) - 1 - bias <= widest_exponent)
        return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_INVALID_OPTION, "%s has a bias_offset of %d, which puts values outside 2^-100 to 2^101",
                   name, format.bias_offset);
}

Status check_code(const Format &format, const char *name) {
    const int32_t code = format.code;
    switch (format.encoding) {
    case NK_ENCODING_GGUF: return require_gguf(code, name);
    case NK_ENCODING_SCALED:
        if (code < NK_FLOAT_E4M3 || code > NK_FLOAT_CUSTOM)
            return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "%s has the code %d, which is no small float", name, code);
        if (format.scaling < NK_SCALING_NONE || format.scaling > NK_SCALING_NVFP4)
            return NK_FAIL(NK_ERROR_INVALID_OPTION, "%s has the scaling %d, which is unknown", name, format.scaling);
        return code == NK_FLOAT_CUSTOM ? check_custom(format, name) : NK_SUCCESS;
    case NK_ENCODING_AFFINE:
        if (code == NK_TYPE_I4 || code == NK_TYPE_U4 || code == NK_TYPE_I8 || code == NK_TYPE_U8) return NK_SUCCESS;
        return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "%s has the code %d, but affine codes are i4, u4, i8 or u8", name,
                       code);
    case NK_ENCODING_CODEBOOK: return NK_SUCCESS;
    default: return NK_FAIL(NK_ERROR_INVALID_OPTION, "%s has the encoding %d, which is unknown", name, format.encoding);
    }
}

// The first field that is set although it does not apply, or null.
const char *stray_field(const Format &format) {
    const bool is_scaled = format.encoding == NK_ENCODING_SCALED;
    if (format.encoding == NK_ENCODING_CODEBOOK && format.code != 0) return "code";
    if (!is_scaled && format.scaling != 0) return "scaling";
    if ((!is_scaled || format.code != NK_FLOAT_CUSTOM) &&
        (format.exponent_bits | format.mantissa_bits | format.bias_offset) != 0)
        return "exponent_bits, mantissa_bits or bias_offset";
    if (format.block != 0 && format.scale_type() == NK_TYPE_NONE && format.encoding != NK_ENCODING_CODEBOOK)
        return "block";
    return format.global_scale != 0 && format.scaling != NK_SCALING_NVFP4 ? "global_scale" : nullptr;
}

} // namespace

Status Format::check(const char *name) {
    NK_TRY(check_code(*this, name));
    if (const char *field = stray_field(*this); field != nullptr)
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "%s sets %s, which does not apply to it", name, field);
    if (!std::isfinite(global_scale) || global_scale < 0)
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "%s has a global_scale of %g, which must be finite and positive", name,
                       double{global_scale});
    if (block == 0) block = is_mx() ? NK_MX_BLOCK : scaling == NK_SCALING_NVFP4 ? NK_NVFP4_BLOCK : 0;
    return NK_SUCCESS;
}

nk_type_t Format::element_type() const {
    constexpr nk_type_t types[] = {NK_TYPE_NONE, NK_TYPE_E4M3, NK_TYPE_E5M2, NK_TYPE_NONE, NK_TYPE_NONE,
                                   NK_TYPE_E2M3, NK_TYPE_E3M2, NK_TYPE_E2M1, NK_TYPE_NONE};
    return encoding == NK_ENCODING_AFFINE ? code : types[code];
}

SmallFloat Format::small_float() const {
    switch (code) {
    case NK_FLOAT_E4M3FNUZ: return {4, 3, 8, 0, 0x80};
    case NK_FLOAT_E5M2FNUZ: return {5, 2, 16, 0, 0x80};
    case NK_FLOAT_CUSTOM: return {exponent_bits, mantissa_bits, (1 << (exponent_bits - 1)) - 1 + bias_offset, 0, 0};
    default: return nk::small_float(element_type());
    }
}

nk_type_t Format::code_type() const {
    if (encoding == NK_ENCODING_AFFINE) return code;
    return encoding == NK_ENCODING_SCALED && small_float().sign_position() < 4 ? NK_TYPE_U4 : NK_TYPE_U8;
}

size_t Format::code_columns(size_t depth) const {
    if (encoding != NK_ENCODING_GGUF) return encoding == NK_ENCODING_CODEBOOK ? depth / block : depth;
    const GgufType &type = gguf_types[gguf_index(code)];
    return depth / type.elements * type.bytes;
}

nk_type_t Format::scale_type() const {
    if (encoding == NK_ENCODING_AFFINE) return NK_TYPE_F32;
    return is_mx() || scaling == NK_SCALING_NVFP4 ? NK_TYPE_U8 : NK_TYPE_NONE;
}

const char *gguf_name(nk_gguf_t type) {
    if (const size_t index = gguf_index(type); index < gguf_type_count) return gguf_types[index].name;
    // The types without a row: the four plain ones, and those that the library refuses by name.
    static constexpr struct {
        nk_gguf_t id;
        const char *name;
    } others[] = {{NK_GGUF_F32, "F32"},
                  {NK_GGUF_F16, "F16"},
                  {NK_GGUF_BF16, "BF16"},
                  {NK_GGUF_F8_E4M3, "F8_E4M3"},
                  {9, "Q8_1"},
                  {15, "Q8_K"},
                  {24, "I8"},
                  {25, "I16"},
                  {26, "I32"},
                  {27, "I64"},
                  {28, "F64"}};
    for (const auto &other : others)
        if (other.id == type) return other.name;
    return nullptr;
}

nk_type_t plain_gguf_type(nk_gguf_t type) {
    switch (type) {
    case NK_GGUF_F32: return NK_TYPE_F32;
    case NK_GGUF_F16: return NK_TYPE_F16;
    case NK_GGUF_BF16: return NK_TYPE_BF16;
    case NK_GGUF_F8_E4M3: return NK_TYPE_E4M3;
    default: return NK_TYPE_NONE;
    }
}

Status require_gguf(nk_gguf_t type, const char *name) {
    if (gguf_index(type) < gguf_type_count || plain_gguf_type(type) != NK_TYPE_NONE) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "%s is the GGUF type %d (%s), which the library does not take", name,
                   type, gguf_name(type) != nullptr ? gguf_name(type) : "unknown");
}

} // namespace nk::encoded
