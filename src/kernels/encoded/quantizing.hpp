// Rounds rows of f32 to codes. Every step is an IEEE operation or exact, so the codes are the same on every path.
#pragma once

#include "contract/encoded.hpp"
#include "contract/gguf.hpp"
#include "kernels/codecs/elements.hpp"
#include "kernels/lanes/lanes.hpp"

namespace nk::NK_ISA {

// Compares the bits of floats as signed integers. Magnitudes then keep their order, NaN is above them all, and values
// on the side that does not count are negative.
inline void measure(const Byte *row, size_t count, size_t block, Side side, bool keeps_nan, float *magnitudes) {
    const uint32_t kept = side == Side::both ? ~f32_sign : ~0U;
    const uint32_t flipped = side == Side::negative ? f32_sign : 0;
    const U32 for_nan = splat<U32>(keeps_nan ? f32_nan : 0);
    for (size_t first = 0; first < count; first += block) {
        I32 best{};
        for_vectors(smaller(block, count - first), [&](auto place) {
            const F32 values = place.read(row + 4 * first);
            best = maximum(best, as<I32>(is_nan(values) ? for_nan : (as<U32>(values) & kept) ^ flipped));
        });
        *magnitudes++ = as<float>(largest_lane(best));
    }
}

inline void divide(const Byte *row, size_t count, size_t block, const float *divisors, const float *zeros,
                   Byte *target) {
    for (size_t first = 0, index = 0; first < count; first += block, ++index) {
        const float divisor = divisors[index];
        for_vectors(smaller(block, count - first), [&](auto place) {
            const F32 values = place.read(row + 4 * first);
            const F32 quotients = divisor != 0 ? values / divisor : is_nan(values) ? values : F32{};
            place.write(target + 4 * first,
                        zeros != nullptr ? quotients + integer_rounder - integer_rounder + zeros[index] : quotients);
        });
    }
}

// Takes as many blocks at a time as a vector has lanes, so that one division finds all their scales. `fixed_block` is
// the block's length if that is known at compile time, and otherwise 0.
template <size_t fixed_block>
bool round_blocks(const Byte *row, size_t blocks, size_t given_block, float *scales, Byte *codes) {
    const size_t block = fixed_block != 0 ? fixed_block : given_block;
    for (size_t done = 0; done < blocks; done += lanes) {
        const size_t count = smaller(lanes, blocks - done);
        float found[lanes] = {};
        for (size_t index = 0; index < count; ++index) {
            I32 best{};
            for (size_t at = 0; at < block; at += lanes)
                best = maximum(best, load<I32>(row + 4 * (index * block + at)) & INT32_MAX);
            found[index] = as<float>(largest_lane(best));
        }
        const auto magnitudes = load<F32>(reinterpret_cast<const Byte *>(found));
        const I32 is_ordinary = (magnitudes == 0) | ((magnitudes > 0x1p-100F) & (magnitudes < 0x1p100F));
        if (largest_lane(is_ordinary + 1) != 0) return false;
        store(reinterpret_cast<Byte *>(found), magnitudes == 0 ? splat<F32>(1) : magnitudes / float{INT8_MAX});
        // The divisions are slow enough to hide the fetching of the next blocks, or of the next row.
        const size_t ahead = 4 * count * block;
        for (size_t index = 0; index < count; ++index) {
            const float scale = scales[done + index] = found[index];
            for (size_t at = 0; at < block; at += lanes, row += vector_bytes, codes += lanes) {
                prefetch(reinterpret_cast<uintptr_t>(row) + ahead);
                store_narrowed<uint8_t>(codes, as<U32>(load<F32>(row) / scale + integer_rounder));
            }
        }
    }
    return true;
}

// Blocks of 32 are the commonest, and too short to repay a loop.
inline bool round_to_i8(const Byte *row, size_t count, size_t block, float *scales, Byte *codes) {
    return (block == 32 ? round_blocks<32> : round_blocks<0>)(row, count / block, block, scales, codes);
}

template <size_t bits>
void encode(const Byte *row, size_t count, const SmallFloat &given, Byte *codes) {
    const FloatArithmetic arithmetic(given);
    for_vectors(count, [&](auto place) {
        write_codes<bits>(codes, place.index, encode_small_floats(arithmetic, place.read(row)));
    });
}

// The first element of a block of 32 that has the largest magnitude, or a NaN if it has one.
NK_INLINE float extreme_of(const Byte *block) {
    I32 best{};
    NK_UNROLL
    for (size_t at = 0; at < sub_block_elements; at += lanes)
        best = maximum(best, load<I32>(block + 4 * at) & INT32_MAX);
    best = across_lanes(best, [](I32 a, I32 b) { return maximum(a, b); });
    uint32_t lesser = 0;
    NK_UNROLL
    for (size_t at = 0; at < sub_block_elements; at += lanes)
        lesser |= bits_unless_at_least(load<I32>(block + 4 * at) & INT32_MAX, best) << at;
    return load<float>(block + 4 * static_cast<size_t>(__builtin_ctz(~lesser)));
}

// Writes Q8_0 or Q4_0, with the roundings that the format's own quantizer makes: it multiplies by the reciprocal of the
// f32 scale, and only stores that scale as f16. A product that is not finite gets the code 0.
template <size_t bits>
void make_blocks(const Byte *row, size_t blocks, Byte *target) {
    constexpr size_t vectors = sub_block_elements / lanes;
    for (size_t done = 0; done < blocks; done += lanes) {
        const size_t count = smaller(lanes, blocks - done);
        float found[lanes] = {};
        for (size_t index = 0; index < count; ++index) found[index] = extreme_of(row + 4 * sub_block_elements * index);
        const auto extremes = load<F32>(found);
        const F32 scales = bits == 8 ? magnitude_of(extremes) / 127 : extremes / -8;
        uint16_t halves[lanes];
        Codec<NK_TYPE_F16>::write(reinterpret_cast<Byte *>(halves), 0, scales);
        store(found, scales == 0 ? F32{} : 1 / scales);
        for (size_t index = 0; index < count; ++index, target += sizeof(uint16_t) + 4 * bits) {
            I32 codes[vectors];
            NK_UNROLL
            for (size_t vector = 0; vector < vectors; ++vector, row += vector_bytes) {
                constexpr float below_half = 0x1.FFFFFEp-2F; // with 1/2 itself, the sum could round up to an integer
                const F32 product = load<F32>(row) * found[index];
                const F32 raised =
                    product + (bits == 8 ? with_sign_of(splat<F32>(below_half), product) : splat<F32>(8.5F));
                codes[vector] = convert<I32>(magnitude_of(product) < infinity ? raised : F32{});
                if constexpr (bits == 4) codes[vector] = minimum(codes[vector], splat<I32>(15));
            }
            store(target, halves[index]);
            NK_UNROLL
            for (size_t vector = 0; vector < vectors * bits / 8; ++vector)
                store_narrowed<uint8_t>(
                    target + sizeof(uint16_t) + vector * lanes,
                    as<U32>(bits == 8 ? codes[vector] : codes[vector] | codes[(vector + vectors / 2) % vectors] << 4));
        }
    }
}

} // namespace nk::NK_ISA
