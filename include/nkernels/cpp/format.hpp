// How a matrix is encoded. encoded.h has the definitions.
//
//     Format(Gguf::Q4_K)
//     Format(SmallFloat::E4M3, Scaling::mx).block(64)
//     Format::affine<u4>(128)
#pragma once

#include <nkernels/cpp/error.hpp>
#include <nkernels/cpp/types.hpp>
#include <nkernels/encoded.h>

namespace nkernels {

// A number from a GGUF file can be cast to this. Calls refuse any that is not listed. The query and key
// weights of a GGUF Llama are stored for Pairing::interleaved, unlike those from Hugging Face.
enum class Gguf : nk_gguf_t {
    // generate `{upper} = {constant},` for NK_GGUF_(.*)
    F32 = NK_GGUF_F32,
    F16 = NK_GGUF_F16,
    Q4_0 = NK_GGUF_Q4_0,
    Q4_1 = NK_GGUF_Q4_1,
    Q5_0 = NK_GGUF_Q5_0,
    Q5_1 = NK_GGUF_Q5_1,
    Q8_0 = NK_GGUF_Q8_0,
    Q2_K = NK_GGUF_Q2_K,
    Q3_K = NK_GGUF_Q3_K,
    Q4_K = NK_GGUF_Q4_K,
    Q5_K = NK_GGUF_Q5_K,
    Q6_K = NK_GGUF_Q6_K,
    IQ2_XXS = NK_GGUF_IQ2_XXS,
    IQ2_XS = NK_GGUF_IQ2_XS,
    IQ3_XXS = NK_GGUF_IQ3_XXS,
    IQ1_S = NK_GGUF_IQ1_S,
    IQ4_NL = NK_GGUF_IQ4_NL,
    IQ3_S = NK_GGUF_IQ3_S,
    IQ2_S = NK_GGUF_IQ2_S,
    IQ4_XS = NK_GGUF_IQ4_XS,
    IQ1_M = NK_GGUF_IQ1_M,
    BF16 = NK_GGUF_BF16,
    TQ1_0 = NK_GGUF_TQ1_0,
    TQ2_0 = NK_GGUF_TQ2_0,
    MXFP4 = NK_GGUF_MXFP4,
    NVFP4 = NK_GGUF_NVFP4,
    Q1_0 = NK_GGUF_Q1_0,
    Q2_0 = NK_GGUF_Q2_0,
    F8_E4M3 = NK_GGUF_F8_E4M3,
    // end of generated lines
};

inline nk_gguf_info_t gguf_info(Gguf type) {
    nk_gguf_info_t info{};
    info.size = sizeof info;
    check(nk_gguf_info(static_cast<nk_gguf_t>(type), &info));
    return info;
}

// From a name such as "Q4_K".
inline Gguf gguf_type(const char *name) {
    nk_gguf_t type = 0;
    check(nk_gguf_type(name, &type));
    return static_cast<Gguf>(type);
}

enum class SmallFloat : nk_small_float_t {
    // generate `{upper} = {constant},` for NK_FLOAT_(E.*)
    E4M3 = NK_FLOAT_E4M3,
    E5M2 = NK_FLOAT_E5M2,
    E4M3FNUZ = NK_FLOAT_E4M3FNUZ,
    E5M2FNUZ = NK_FLOAT_E5M2FNUZ,
    E2M3 = NK_FLOAT_E2M3,
    E3M2 = NK_FLOAT_E3M2,
    E2M1 = NK_FLOAT_E2M1,
    // end of generated lines
};

// A sign and at most 7 more bits, with the bias 2^(exponent_bits - 1) - 1 + bias_offset. Every code is finite.
struct CustomFloat {
    i32 exponent_bits, mantissa_bits;
    i32 bias_offset = 0;
};

enum class Scaling : nk_scaling_t {
    // generate `{lower} = {constant},` for NK_SCALING_(.*)
    none = NK_SCALING_NONE,
    tensor = NK_SCALING_TENSOR,
    row = NK_SCALING_ROW,
    mx = NK_SCALING_MX,
    mx_ceiling = NK_SCALING_MX_CEILING,
    nvfp4 = NK_SCALING_NVFP4,
    // end of generated lines
};

class Format {
  public:
    explicit Format(const nk_format_t &described) noexcept : format_(described) {}
    explicit Format(Gguf type) noexcept : Format(NK_ENCODING_GGUF, static_cast<i32>(type)) {}

    Format(SmallFloat code, Scaling scaling) noexcept : Format(NK_ENCODING_SCALED, static_cast<i32>(code), scaling) {}

    Format(CustomFloat code, Scaling scaling) noexcept : Format(NK_ENCODING_SCALED, NK_FLOAT_CUSTOM, scaling) {
        format_.exponent_bits = code.exponent_bits;
        format_.mantissa_bits = code.mantissa_bits;
        format_.bias_offset = code.bias_offset;
    }

    static Format mxfp4() noexcept { return {SmallFloat::E2M1, Scaling::mx}; }
    static Format nvfp4() noexcept { return {SmallFloat::E2M1, Scaling::nvfp4}; }

    template <class Code>
    static Format affine(std::size_t elements = 0) noexcept {
        constexpr nk_type_t type = type_id<Code>;
        static_assert(type == NK_TYPE_I4 || type == NK_TYPE_U4 || type == NK_TYPE_I8 || type == NK_TYPE_U8,
                      "affine codes are i4, u4, i8 or u8");
        return Format(NK_ENCODING_AFFINE, type).block(elements);
    }

    // The elements that share a scale. 0 means 32 for MX, 16 for NVFP4 and a whole row for affine integers.
    Format &block(std::size_t elements) noexcept {
        format_.block = elements;
        return *this;
    }

    // When quantizing to NVFP4, the global scale, which is otherwise computed.
    Format &global_scale(f32 scale) noexcept {
        format_.global_scale = scale;
        return *this;
    }

    // For the C ABI, and to read the fields.
    nk_format_t descriptor() const noexcept { return format_; }

  private:
    friend class EncodedView;

    Format(nk_encoding_t encoding, i32 code, Scaling scaling = Scaling::none) noexcept
        : format_{sizeof format_, encoding, code, static_cast<nk_scaling_t>(scaling), 0, 0, 0, 0, 0, 0} {}

    nk_format_t format_;
};

} // namespace nkernels
