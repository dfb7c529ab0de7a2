// Rounds the operands of bound_product.hpp to bytes. In each block of depth, a row x becomes step X + e, where X is
// bytes and e is the error. A quad is four adjacent elements, which share a 32-bit lane.
//
// Without a quad instruction, the 64 products of a line are summed in two int16 halves: one for elements 0 and 1 of
// every quad, and one for elements 2 and 3. Sums may wrap on the way, so it is enough that each half's final sum fits.
// By Cauchy-Schwarz it does if the step keeps the Euclidean length of each half small enough in both rows. That saves
// one instruction of three, and about doubles the error.
#pragma once

#include "kernels/codecs/elements.hpp"
#include "kernels/lanes/lanes.hpp"

namespace nk::NK_ISA {

inline constexpr bool sums_in_halves = !has.int8_quads;
inline constexpr size_t line_quads = line_bytes / 4;
inline constexpr size_t round_quads = 4; // in one iteration of the inner loop; dots/tile.hpp says why

// The limits on a row, in steps: the largest magnitude of an element, and the largest Euclidean length of half a line.
// Rounding lengthens a half by up to sqrt(32) / 2, to 147.9 on the left and 220.9 on the right, whose product is below
// 2^15. So is 2 x 64 x 255, which keeps the byte-pair instruction from saturating.
struct Room {
    float magnitude;
    float half;
};
inline constexpr Room left_room{sums_in_halves ? 64 : 127, 145};
inline constexpr Room right_room{127, 218};

// Rounds the values of each lane to multiples of that lane's step, and measures them. Lengths and errors are in steps.
struct ByteRounder {
    F32 inverse;      // 1 / step
    F32 squares = {}; // the sum of the squared rounded values
    // The sum of the squared errors. Its start covers any squares that underflow, and is within square_root's range.
    F32 errors = splat<F32>(0x1p-60F);

    // These two give the largest inverse step that respects each limit of a Room. Their lower limits keep the product
    // of two steps a normal number, and exceed any squares that underflow.
    NK_INLINE static F32 fit_magnitude(F32 largest, Room room) {
        return room.magnitude / maximum(largest, splat<F32>(0x1p-56F));
    }
    NK_INLINE static F32 fit_halves(F32 inverse, F32 most_squares, Room room) {
        if (!sums_in_halves) return inverse;
        return minimum(inverse, room.half / square_root(maximum(most_squares, splat<F32>(0x1p-96F))));
    }

    // Rounds one value in each lane. Returns the integer sum of the rounded value, `shift` and the bits of
    // integer_rounder.
    template <int shift>
    NK_INLINE U32 add(F32 values) {
        const F32 lifted = fused_multiply_add(values, inverse, splat<F32>(integer_rounder + shift));
        const F32 rounded = lifted - (integer_rounder + shift);
        const F32 error = subtract_product(values, inverse, rounded);
        squares = fused_multiply_add(rounded, rounded, squares);
        errors = fused_multiply_add(error, error, errors);
        return as<U32>(lifted);
    }

    // The length of the error. The margin of 2^-7 covers the f32 rounding errors of two sums of up to 2^16 squares.
    NK_INLINE F32 error() const { return square_root(errors) * (1 + 0x1p-7F); }
};

// The prepared left rows of a tile are [line][row][64 bytes], then a RoundedRow for each row, then [line][row] 32-bit
// words. The right bytes are stored with a shift added, and a correction takes its effect back out of the sums. When
// summing in halves, the words hold that correction for each line, as two int16; otherwise `correction` does.
struct RoundedRow {
    float step;
    float length;
    float error;
    uint32_t correction;
};

// A staged panel is its quads, padded to a multiple of round_quads, followed by this record.
struct RoundedPanel {
    float steps[panel_lanes];
    float lengths[panel_lanes]; // an upper bound on the length before rounding
    float errors[panel_lanes];
};

template <int right_shift>
class RoundedLeft {
  public:
    // A unit is one line of bytes. Each reserves room for the row's record and word too, in case it is the only one.
    static constexpr size_t unit = line_bytes;
    static constexpr size_t unit_bytes = line_bytes + 2 * sizeof(RoundedRow);

    // See ProductKernel::prepare.
    static void prepare(const Byte *source, ptrdiff_t stride, size_t rows, size_t height, size_t depth, Byte *lines) {
        Byte *const records = lines + round_up(depth, unit) * height;
        Byte *const words = records + height * sizeof(RoundedRow);
        for (size_t row = 0; row < rows; ++row) {
            const Byte *values = source + offset(row, stride);
            ByteRounder rounding{inverse_step(values, depth)};
            uint32_t correction = 0;
            for (size_t first = 0; first < depth; first += unit) {
                const size_t index = first / unit * height + row;
                Byte *const line = lines + index * line_bytes;
                __builtin_memset(line, 0, line_bytes);
                U32 sums{};
                for_vectors(smaller(unit, depth - first), [&](auto place) {
                    const U32 bytes = rounding.add<0>(place.read(values + 4 * first)) - as<uint32_t>(integer_rounder);
                    store_narrowed<uint8_t>(line + place.index, bytes);
                    sums += bytes;
                });
                sums = sum_halves(sums) * static_cast<uint32_t>(-right_shift);
                if (sums_in_halves)
                    store(words + 4 * index, (sums[0] & 0xFFFF) | sums[2] << 16);
                else
                    correction += sums[0] + sums[2];
            }
            rounding.errors = splat<F32>(sum_of_lanes(rounding.errors));
            const float length = square_root(splat<F32>(sum_of_lanes(rounding.squares)))[0];
            store(records + row * sizeof(RoundedRow), RoundedRow{.step = 1 / rounding.inverse[0],
                                                                 .length = length,
                                                                 .error = rounding.error()[0],
                                                                 .correction = correction});
        }
    }

  private:
    // Each lane becomes the sum of all the lanes in its half: those whose number is 0 or 1 modulo 4, or else 2 or 3.
    template <class Values, size_t distance = lanes / 2>
    NK_INLINE static Values sum_halves(Values values) {
        if constexpr (distance == 2)
            return values + shuffle<SwapAt<1>>(values, values);
        else
            return sum_halves<Values, distance / 2>(values + shuffle<SwapAt<distance>>(values, values));
    }

    NK_INLINE static F32 inverse_step(const Byte *row, size_t depth) {
        F32 largest{};
        F32 most_squares{};
        for (size_t first = 0; first < depth; first += unit) {
            F32 squares{};
            for_vectors(smaller(unit, depth - first), [&](auto place) {
                const F32 values = place.read(row + 4 * first);
                largest = maximum(largest, magnitude_of(values));
                squares = fused_multiply_add(values, values, squares);
            });
            most_squares = maximum(most_squares, sum_halves(squares));
        }
        return ByteRounder::fit_halves(ByteRounder::fit_magnitude(splat<F32>(largest_lane(largest)), left_room),
                                       splat<F32>(largest_lane(most_squares)), left_room);
    }
};

// Rounds a panel while staging it. The bytes are unsigned on x86 and signed on Arm.
template <nk_type_t type>
class RoundedRight {
    static constexpr int to_unsigned = type == NK_TYPE_U8 ? 0 : 128;

  public:
    static constexpr size_t quad_groups = 4 / lane_elements<type>;
    static constexpr int shift = has.like_signs ? to_unsigned - 128 : to_unsigned;

    // See ProductKernel::stage.
    static size_t stage(const Byte *panel, size_t groups, Byte *decoded) {
        const size_t quads = quads_in(groups);
        for (size_t lane = 0; lane < panel_lanes; lane += lanes) {
            const Byte *first_lanes = panel + lane * lane_bytes(type);
            ByteRounder rounding{inverse_step(first_lanes, groups)};
            const auto round = [&](size_t quad, const F32(&values)[4]) __attribute__((always_inline)) {
                U32 bytes = splat<U32>(0U - as<uint32_t>(integer_rounder) * 0x01010101);
                NK_UNROLL
                for (int index = 0; index < 4; ++index) bytes += rounding.add<to_unsigned>(values[index]) << 8 * index;
                store(decoded + quad * line_bytes + 4 * lane, has.like_signs ? bytes ^ 0x80808080 : bytes);
            };
            for_quads(first_lanes, groups, round);
            Byte *const record = decoded + quads * line_bytes + 4 * lane;
            store(record + offsetof(RoundedPanel, steps), 1 / rounding.inverse);
            store(record + offsetof(RoundedPanel, lengths), square_root(rounding.squares) + rounding.error());
            store(record + offsetof(RoundedPanel, errors), rounding.error());
        }
        return quads;
    }

  private:
    NK_INLINE static size_t quads_in(size_t groups) { return round_up(divide_up(groups, quad_groups), round_quads); }

    // Calls visit(quad, values) for each four elements of the rows in one vector of lanes.
    template <class Visit>
    NK_INLINE static void for_quads(const Byte *first_lanes, size_t groups, const Visit &visit) {
        constexpr size_t steps = lane_elements<type>;
        const auto read = [&](size_t quad, bool is_whole) __attribute__((always_inline)) {
            F32 values[4] = {};
            NK_UNROLL
            for (size_t index = 0; index < 4; ++index)
                if (const size_t group = quad * quad_groups + index / steps; is_whole || group < groups)
                    values[index] = Codec<type>::value(first_lanes + group * group_bytes(type), index % steps);
            visit(quad, values);
        };
        size_t quad = 0;
        for (; quad < groups / quad_groups; ++quad) read(quad, true);
        for (; quad < quads_in(groups); ++quad) read(quad, false);
    }

    NK_INLINE static F32 inverse_step(const Byte *first_lanes, size_t groups) {
        F32 largest{};
        F32 most_squares{};
        F32 squares[2] = {};
        const auto measure = [&](size_t quad, const F32(&values)[4]) __attribute__((always_inline)) {
            if (quad % line_quads == 0) squares[0] = squares[1] = F32{};
            NK_UNROLL
            for (size_t index = 0; index < 4; ++index)
                squares[index / 2] = fused_multiply_add(values[index], values[index], squares[index / 2]);
            most_squares = maximum(most_squares, maximum(squares[0], squares[1]));
            largest = maximum(largest, maximum(maximum(magnitude_of(values[0]), magnitude_of(values[1])),
                                               maximum(magnitude_of(values[2]), magnitude_of(values[3]))));
        };
        for_quads(first_lanes, groups, measure);
        constexpr bool is_bytes = type == NK_TYPE_I8 || type == NK_TYPE_U8;
        return ByteRounder::fit_halves(is_bytes ? splat<F32>(1) : ByteRounder::fit_magnitude(largest, right_room),
                                       most_squares, right_room);
    }
};

} // namespace nk::NK_ISA
