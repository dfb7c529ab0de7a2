// Turns panels of scaled or affine codes into f32: into memory, or into registers for the product with a single row.
#pragma once

#include "kernels/codecs/scales.hpp"
#include "kernels/lanes/lanes.hpp"

namespace nk::NK_ISA {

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

// The E8M0 scales of the MX formats.
struct PowerCodes {
    static constexpr size_t bits = 8;
    static constexpr bool is_integer = false;

    NK_INLINE explicit PowerCodes(const SmallFloat &) {}
    NK_INLINE F32 value(const Byte *lanes, size_t step) const {
        return power_of(field<I32, 8, false>(load<I32>(lanes), step));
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

// Each sum is one chain of multiply-adds, so this many vectors of rows go side by side to hide its latency. `has_other`
// says whether there are zero points, or row scales as well as block scales.
template <class Codes, bool has_other>
class RowProduct {
  public:
    static void multiply(const CodePiece &piece, const Byte *row, Byte *sums) {
#pragma GCC unroll 1
        for (size_t first = 0; first < max_strip_columns; first += chains * lanes)
            RowProduct(piece, first).add(row, sums + first * sizeof(float));
    }

  private:
    static constexpr size_t chains = 4;
    static constexpr size_t steps = 32 / Codes::bits;

    NK_INLINE RowProduct(const CodePiece &piece, size_t first_row)
        : piece_(piece), panels_(piece.panels + first_row / panel_lanes), codes_(piece.format) {}

    NK_INLINE const Byte *lanes_in(const Byte *CodePiece::Panel::*part, size_t chain) const {
        return panels_[chain * lanes / panel_lanes].*part + chain * lanes % panel_lanes * 4;
    }

    template <ScaleType type>
    NK_INLINE void read_scales(size_t block) {
        NK_UNROLL
        for (size_t chain = 0; chain < chains; ++chain) {
            const Byte *const scales = lanes_in(&CodePiece::Panel::scales, chain);
            scales_[chain] = read_scale<type>(scales, block);
            prefetch(reinterpret_cast<uintptr_t>(scales) +
                     (type == ScaleType::f32 ? block + 8 : block / 4 + 4) * line_bytes);
            if constexpr (Codes::is_integer && has_other) {
                const Byte *const zeros = lanes_in(&CodePiece::Panel::zeros, chain);
                others_[chain] = read_scale<type>(zeros, block);
                prefetch(reinterpret_cast<uintptr_t>(zeros) + (block + 8) * line_bytes);
            }
        }
    }

    NK_INLINE void add_step(const Byte *const (&groups)[chains], size_t at, size_t step, const Byte *element) {
        const auto left = as<F32>(load_repeated<4>(element));
        NK_UNROLL
        for (size_t chain = 0; chain < chains; ++chain) {
            F32 value = codes_.value(groups[chain] + at, step);
            if constexpr (Codes::is_integer && has_other) value -= others_[chain];
            value *= scales_[chain];
            if constexpr (!Codes::is_integer && has_other) value *= others_[chain];
            sums_[chain] = multiply_add(left, value, sums_[chain]);
        }
    }

    NK_INLINE void add(const Byte *row, Byte *stored) {
        constexpr size_t distance = 16 * line_bytes; // over four panels, enough to hide the latency of memory
        const Byte *groups[chains];
        NK_UNROLL
        for (size_t chain = 0; chain < chains; ++chain) {
            groups[chain] = lanes_in(&CodePiece::Panel::codes, chain);
            sums_[chain] = load<F32>(stored + chain * vector_bytes);
            scales_[chain] = others_[chain] = load<F32>(lanes_in(&CodePiece::Panel::row_scales, chain));
        }
        size_t block = piece_.skipped / piece_.block;
        size_t length = piece_.block - piece_.skipped % piece_.block;
        for (size_t remaining = piece_.count, at = 0; remaining != 0; ++block, length = piece_.block) {
            if constexpr (Codes::is_integer)
                read_scales<ScaleType::f32>(block);
            else if (piece_.scale_type == ScaleType::e8m0 && !has_other)
                read_scales<ScaleType::e8m0>(block);
            else if (piece_.scale_type == ScaleType::e4m3)
                read_scales<ScaleType::e4m3>(block);
            length = smaller(length, remaining);
            remaining -= length;
            for (; length >= steps; length -= steps, at += line_bytes, row += steps * sizeof(float)) {
                NK_UNROLL
                for (size_t chain = 0; chain < chains; chain += panel_lanes / lanes)
                    prefetch(reinterpret_cast<uintptr_t>(groups[chain]) + at + distance);
                NK_UNROLL
                for (size_t step = 0; step < steps; ++step) add_step(groups, at, step, row + step * sizeof(float));
            }
#pragma GCC unroll 1
            for (size_t step = 0; step < length; ++step) add_step(groups, at, step, row + step * sizeof(float));
        }
        NK_UNROLL
        for (size_t chain = 0; chain < chains; ++chain) store(stored + chain * vector_bytes, sums_[chain]);
    }

    const CodePiece &piece_;
    const CodePiece::Panel *panels_;
    Codes codes_;
    F32 sums_[chains];
    F32 scales_[chains];
    F32 others_[chains];
};

// See RowProductFunction. Leaving out a subtraction of 0 or a factor of 1 changes no bit.
template <class Codes>
void multiply_row(const CodePiece &piece, const Byte *row, Byte *sums) {
    const bool has_other = Codes::is_integer ? piece.panels[0].zeros != nullptr
                                             : piece.has_row_scales && piece.scale_type != ScaleType::none;
    (has_other ? RowProduct<Codes, true>::multiply : RowProduct<Codes, false>::multiply)(piece, row, sums);
}

} // namespace nk::NK_ISA
