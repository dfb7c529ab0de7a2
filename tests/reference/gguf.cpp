// Each type's formula, in terms of a few ways to pick bits out of a block.
#include "reference/gguf.hpp"

#include "reference/codec.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <stdexcept>

namespace reference {
namespace {

constexpr std::array<int, 16> nonlinear = {-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113};

int bits(int value, int position, int count) { return value >> position & ((1 << count) - 1); }

float decoded(nk_type_t type, Code code) { return static_cast<float>(decode(format_of(type), code)); }

// As the gguf package reads it: the sign is ignored, 0x7F is 0, and 0xFF continues the series beyond 448.
float unsigned_e4m3(int byte) {
    if (byte % 128 == 0x7F) return byte == 0x7F ? 0 : 480;
    return decoded(NK_TYPE_E4M3, byte % 128);
}

GgufElement integer(float scale, int code, float minimum = 0) { return {scale, static_cast<float>(code), minimum}; }

// Element i of the block at b, which lies in group g of 32 and in group u of 16.
struct Place {
    const std::uint8_t *b;
    int i;
    int g = i / 32;
    int u = i / 16;

    [[nodiscard]] int word(int at) const { return b[at] + 256 * b[at + 1]; }
    [[nodiscard]] int signed_byte(int at) const { return b[at] - 2 * (b[at] & 128); }
    [[nodiscard]] float half(int at, int times = 1) const {
        return decoded(NK_TYPE_F16, word(at)) * static_cast<float>(times);
    }
    [[nodiscard]] int nibble(int at, int index, int width) const {
        return bits(b[at + width * (index / (2 * width)) + index % width], 4 * (index / width % 2), 4);
    }
    [[nodiscard]] int two(int at) const { return bits(b[at + 32 * (i / 128) + i % 32], 2 * (g % 4), 2); }
    [[nodiscard]] int five(int at) const { return nibble(at + 4, i, 16) + 16 * bits(b[at + i / 8], i % 8, 1); }

    // Q4_K and Q5_K share their 6-bit scales and minima.
    [[nodiscard]] GgufElement with_six_bit_scales(int code) const {
        const std::uint8_t *s = b + 4;
        const int scale = g < 4 ? s[g] % 64 : s[g + 4] % 16 + 16 * (s[g - 4] / 64);
        const int minimum = g < 4 ? s[g + 4] % 64 : s[g + 4] / 16 + 16 * (s[g] / 64);
        return integer(half(0, scale), code, half(2, minimum));
    }

    [[nodiscard]] int trit() const {
        int byte = i < 160 ? b[i % 32] : i < 240 ? b[32 + i % 16] : b[48 + i % 4];
        for (int power = i < 160 ? g : i < 240 ? (i - 160) / 16 : (i - 240) / 4; power > 0; --power) byte *= 3;
        return 3 * (byte % 256) / 256;
    }

    // The sign of element i, of which `seven` holds all but the last in its group of 8. That one makes the negative
    // signs even in number.
    [[nodiscard]] int sign_of_seven(int seven) const {
        const int negative = i % 8 == 7 ? std::popcount(static_cast<unsigned>(seven)) % 2 : bits(seven, i % 8, 1);
        return 1 - 2 * negative;
    }
    [[nodiscard]] int sign_at(int at) const { return 1 - 2 * bits(b[at + i / 8], i % 8, 1); }

    // IQ2_XXS and IQ3_XXS have 32 bits for each group: four fields of 7 signs, and a factor of 4 bits.
    [[nodiscard]] GgufElement with_signs_and_factor(int at, float unit, int level) const {
        const auto field = static_cast<unsigned>(word(at)) | static_cast<unsigned>(word(at + 2)) << 16;
        return integer(half(0, 2 * (b[at + 3] / 16) + 1) * unit,
                       level * sign_of_seven(static_cast<int>(field >> 7 * (i / 8 % 4) & 127)));
    }

    [[nodiscard]] GgufElement ternary(float scale, int factor, int entry, int is_lowered) const {
        return {scale * static_cast<float>(2 * factor + 1),
                static_cast<float>(iq1_s_grid.at(entry, i)) + (is_lowered != 0 ? -0.125F : 0.125F)};
    }

    // GGUF's own table of e2m1 holds integers, so it has no -0.
    [[nodiscard]] float e2m1(int at, int width) const { return decoded(NK_TYPE_E2M1, nibble(at, i, width)) + 0.0F; }
};

} // namespace

const std::vector<GgufType> &gguf_types() {
    static const std::vector<GgufType> table = {
        {2, "Q4_0", 32, 18, 15, {0}},
        {3, "Q4_1", 32, 20, 15, {0, 2}},
        {6, "Q5_0", 32, 22, 31, {0}},
        {7, "Q5_1", 32, 24, 31, {0, 2}},
        {8, "Q8_0", 32, 34, 255, {0}},
        {10, "Q2_K", 256, 84, 3, {80, 82}},
        {11, "Q3_K", 256, 110, 7, {108}},
        {12, "Q4_K", 256, 144, 15, {0, 2}},
        {13, "Q5_K", 256, 176, 31, {0, 2}},
        {14, "Q6_K", 256, 210, 63, {208}},
        {20, "IQ4_NL", 32, 18, 240, {0}},
        {23, "IQ4_XS", 256, 136, 240, {0}},
        {34, "TQ1_0", 256, 54, 2, {52}},
        {35, "TQ2_0", 256, 66, 3, {64}},
        {39, "MXFP4", 32, 17, 12, {}},
        {40, "NVFP4", 64, 36, 12, {}},
        {41, "Q1_0", 128, 18, 2, {0}},
        {42, "Q2_0", 64, 18, 3, {0}},
        {19, "IQ1_S", 256, 50, 3, {0}},
        {29, "IQ1_M", 256, 56, 3, {}},
        {16, "IQ2_XXS", 256, 66, 86, {0}},
        {17, "IQ2_XS", 256, 74, 86, {0}},
        {22, "IQ2_S", 256, 82, 86, {0}},
        {18, "IQ3_XXS", 256, 98, 124, {0}},
        {21, "IQ3_S", 256, 110, 30, {0}},
        {0, "F32", 1, 4, 1, {}, NK_TYPE_F32},
        {1, "F16", 1, 2, 1, {}, NK_TYPE_F16},
        {30, "BF16", 1, 2, 1, {}, NK_TYPE_BF16},
        {43, "F8_E4M3", 1, 1, 1, {}, NK_TYPE_E4M3},
    };
    return table;
}

const GgufType &gguf_type(nk_gguf_t id) {
    for (const GgufType &type : gguf_types())
        if (type.id == id) return type;
    throw std::logic_error("unknown GGUF type");
}

GgufElement gguf_element(const GgufType &type, const std::uint8_t *block, int index) {
    const Place at{block, index};
    const auto [b, i, g, u] = at;
    switch (type.id) {
    case NK_GGUF_Q4_0: return integer(at.half(0), at.nibble(2, i, 16) - 8);
    case NK_GGUF_Q4_1: return integer(at.half(0), at.nibble(4, i, 16), -at.half(2));
    case NK_GGUF_Q5_0: return integer(at.half(0), at.five(2) - 16);
    case NK_GGUF_Q5_1: return integer(at.half(0), at.five(4), -at.half(2));
    case NK_GGUF_Q8_0: return integer(at.half(0), at.signed_byte(2 + i));
    case NK_GGUF_Q2_K: return integer(at.half(80, b[u] % 16), at.two(16), at.half(82, b[u] / 16));
    case NK_GGUF_Q3_K: {
        const int scale = bits(b[96 + u % 8], 4 * (u / 8), 4) + 16 * bits(b[104 + u % 4], 2 * (u / 4), 2);
        return integer(at.half(108, scale - 32), at.two(32) + 4 * bits(b[i % 32], g, 1) - 4);
    }
    case NK_GGUF_Q4_K: return at.with_six_bit_scales(at.nibble(16, i, 32));
    case NK_GGUF_Q5_K: return at.with_six_bit_scales(at.nibble(48, i, 32) + 16 * bits(b[16 + i % 32], g, 1));
    case NK_GGUF_Q6_K:
        return integer(at.half(208, at.signed_byte(192 + u)), at.nibble(0, i, 64) + 16 * at.two(128) - 32);
    case NK_GGUF_IQ4_NL: return integer(at.half(0), nonlinear[at.nibble(2, i, 16)]);
    case NK_GGUF_IQ4_XS: {
        const int scale = at.nibble(4, g, 1) + 16 * bits(at.word(2), 2 * g, 2);
        return integer(at.half(0, scale - 32), nonlinear[at.nibble(8, i, 16)]);
    }
    case NK_GGUF_TQ1_0: return integer(at.half(52), at.trit() - 1);
    case NK_GGUF_TQ2_0: return integer(at.half(64), at.two(0) - 1);
    case NK_GGUF_MXFP4: return {std::ldexp(1.0F, b[0] - 127), at.e2m1(1, 16)};
    case NK_GGUF_NVFP4: return {unsigned_e4m3(b[u]), at.e2m1(4, 8)};
    case NK_GGUF_Q1_0: return integer(at.half(0), -at.sign_at(2));
    case NK_GGUF_Q2_0: return integer(at.half(0), bits(b[2 + i / 4], 2 * (i % 4), 2) - 1);
    case NK_GGUF_IQ1_S: {
        const int field = at.word(34 + 2 * g);
        return at.ternary(at.half(0), bits(field, 12, 3), b[2 + i / 8] + 256 * bits(field, 3 * (i / 8 % 4), 3),
                          field >> 15);
    }
    case NK_GGUF_IQ1_M: {
        const int half = b[49] / 16 + 16 * (b[51] / 16) + 256 * (b[53] / 16) + 4096 * (b[55] / 16);
        const int extra = at.nibble(32, i / 8, 1);
        return at.ternary(decoded(NK_TYPE_F16, half), bits(at.word(48 + 2 * (u / 4)), 3 * (u % 4), 3),
                          b[i / 8] + 256 * (extra % 8), extra / 8);
    }
    case NK_GGUF_IQ2_XXS:
        return at.with_signs_and_factor(6 + 8 * g, 0.125F, iq2_xxs_grid.at(b[2 + 8 * g + i / 8 % 4], i));
    case NK_GGUF_IQ2_XS: {
        const int field = at.word(2 + 2 * (i / 8));
        return integer(at.half(0, 2 * at.nibble(66, u, 1) + 1) / 8,
                       iq2_xs_grid.at(field % 512, i) * at.sign_of_seven(field / 512));
    }
    case NK_GGUF_IQ2_S: {
        const int entry = b[2 + i / 8] + 256 * bits(b[66 + g], 2 * (i / 8 % 4), 2);
        return integer(at.half(0, 2 * at.nibble(74, u, 1) + 1) / 8, iq2_s_grid.at(entry, i) * at.sign_at(34));
    }
    case NK_GGUF_IQ3_XXS: return at.with_signs_and_factor(66 + 4 * g, 0.25F, iq3_xxs_grid.at(b[2 + i / 4], i));
    case NK_GGUF_IQ3_S: {
        const int entry = b[2 + i / 4] + 256 * bits(b[66 + g], i / 4 % 8, 1);
        return integer(at.half(0, 2 * at.nibble(106, g, 1) + 1), iq3_s_grid.at(entry, i) * at.sign_at(74));
    }
    default: return {decoded(type.plain, load_code(format_of(type.plain), block, 0)), 1};
    }
}

} // namespace reference
