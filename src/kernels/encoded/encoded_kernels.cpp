// Quantizes rows to scaled codes, and turns panels of such codes into f32. See contract/encoded.hpp.
#include "contract/encoded.hpp"
#include "contract/kernels.hpp"
#include "kernels/codecs/elements.hpp"
#include "kernels/lanes/lanes.hpp"

namespace nk::NK_ISA {
namespace {

template <nk_type_t type>
struct ElementCodes {
    static constexpr size_t bits = elements[type].bits;
    static constexpr bool is_integer = has_integer_form(type) && elements[type].scale == 1;

    NK_INLINE explicit ElementCodes(const SmallFloat &) {}
    NK_INLINE F32 value(const Byte *lanes, size_t step) const { return Codec<type>::value(lanes, step); }
};

// A small float whose format is known only at run time.
template <size_t code_bits>
struct AnyFloatCodes {
    static constexpr size_t bits = code_bits;
    static constexpr bool is_integer = false;

    NK_INLINE explicit AnyFloatCodes(const SmallFloat &given) : format(given), arithmetic(given) {}

    NK_INLINE F32 value(const Byte *lanes, size_t step) const {
        const I32 code = field<I32, bits, false>(load<I32>(lanes), step);
        const I32 magnitude = code & (arithmetic.sign - 1);
        const U32 normal = (as<U32>(magnitude) << arithmetic.dropped) + arithmetic.rebias;
        const F32 unsigned_value =
            magnitude < 1 << format.mantissa_bits ? convert<F32>(magnitude) * arithmetic.smallest : as<F32>(normal);
        const F32 value = (code & arithmetic.sign) != 0 ? -unsigned_value : unsigned_value;
        // Of the formats that come here, only those without a negative zero have a code that is not finite.
        return code == (format.nan != 0 ? format.nan : -1) ? as<F32>(splat<U32>(f32_nan)) : value;
    }

    SmallFloat format;
    FloatArithmetic arithmetic;
};

// The E8M0 scales of the MX formats: a byte is the exponent of a power of two.
struct PowerCodes {
    static constexpr size_t bits = 8;
    static constexpr bool is_integer = false;

    NK_INLINE explicit PowerCodes(const SmallFloat &) {}
    NK_INLINE F32 value(const Byte *lanes, size_t step) const {
        const I32 byte = field<I32, 8, false>(load<I32>(lanes), step);
        // For bytes 0 and 255, setting the top bit of the mantissa turns zero into 2^-127 and infinity into NaN.
        return as<F32>(byte << 23 | ((((byte + 1) & 0xFE) == 0) & (1 << 22)));
    }
};

template <class Codes>
void decode(const DecodeJob &given) {
    constexpr size_t steps = 32 / Codes::bits;
    const DecodeJob job = given; // a copy that the stores cannot alias
    const Codes codes(job.format);
    for (size_t lane = 0; lane < line_bytes; lane += vector_bytes) {
        // `other` is the block's zero point for integer codes, and the row's scale for float codes.
        F32 other = Codes::is_integer ? F32{} : load<F32>(job.row_scales + lane);
        size_t index = 0;
        for (size_t at = lane, end = job.first_block; index < job.count; at += line_bytes, end += job.block) {
            const auto scale = load<F32>(job.scales + at);
            if (Codes::is_integer && job.zeros != nullptr) other = load<F32>(job.zeros + at);
            const auto scaled = [&](size_t group, size_t step) __attribute__((always_inline)) {
                const F32 value = codes.value(job.groups + group * line_bytes + lane, step);
                return Codes::is_integer ? (value - other) * scale : value * scale * other;
            };
            for (const size_t stop = smaller(end, job.count); index < stop;) {
                Byte *const target = job.floats + index * line_bytes + lane;
                if (index % steps != 0 || index + steps > stop) {
                    store(target, scaled(index / steps, index % steps));
                    ++index;
                    continue;
                }
                F32 values[steps];
                NK_UNROLL
                for (size_t step = 0; step < steps; ++step) values[step] = scaled(index / steps, step);
                NK_UNROLL
                for (size_t step = 0; step < steps; ++step) store(target + step * line_bytes, values[step]);
                index += steps;
            }
        }
    }
}

// Compares the bits of floats as signed integers. Magnitudes then keep their order, NaN is above them all, and values
// on the side that does not count are negative.
void measure(const Byte *row, size_t count, size_t block, Side side, bool keeps_nan, float *magnitudes) {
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

void divide(const Byte *row, size_t count, size_t block, const float *divisors, const float *zeros, Byte *target) {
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
bool round_to_i8(const Byte *row, size_t count, size_t block, float *scales, Byte *codes) {
    return (block == 32 ? round_blocks<32> : round_blocks<0>)(row, count / block, block, scales, codes);
}

template <size_t bits>
void encode(const Byte *row, size_t count, const SmallFloat &given, Byte *codes) {
    const FloatArithmetic arithmetic(given);
    for_vectors(count, [&](auto place) {
        write_codes<bits>(codes, place.index, encode_small_floats(arithmetic, place.read(row)));
    });
}

template <nk_type_t... types>
constexpr EncodedKernels make_kernels() {
    EncodedKernels made{
        .decode = {},
        .decode_any = {decode<AnyFloatCodes<4>>, decode<AnyFloatCodes<8>>},
        .decode_powers = decode<PowerCodes>,
        .measure = measure,
        .divide = divide,
        .round_to_i8 = round_to_i8,
        .encode = {encode<4>, encode<8>},
    };
    ((made.decode[types] = decode<ElementCodes<types>>), ...);
    return made;
}

constexpr EncodedKernels kernels = make_kernels<NK_TYPE_I8, NK_TYPE_U8, NK_TYPE_I4, NK_TYPE_U4, NK_TYPE_E4M3,
                                                NK_TYPE_E5M2, NK_TYPE_E2M3, NK_TYPE_E3M2, NK_TYPE_E2M1>();

} // namespace

extern constinit const KernelSet encoded_kernels = {.needs = needed_features, .families = {.encoded = &kernels}};

} // namespace nk::NK_ISA
