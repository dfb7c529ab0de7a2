// Each type's formula, in terms of a few ways to pick bits out of a block.
#include "reference/gguf.hpp"

#include "reference/codec.hpp"

#include <array>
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
        {0, "F32", 1, 4, 1, {}, NK_TYPE_F32},
        {1, "F16", 1, 2, 1, {}, NK_TYPE_F16},
        {30, "BF16", 1, 2, 1, {}, NK_TYPE_BF16},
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
    default: return {decoded(type.plain, load_code(format_of(type.plain), block, 0)), 1};
    }
}

} // namespace reference
