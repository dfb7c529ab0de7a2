// The micro-kernel for operands that are not worth preparing. It reads the left rows in place, with any strides, and
// the right operand as plain rows. Each step broadcasts one element of every left row and multiplies it by one right
// row:
//
//                              right strip
//                              [vector][vector][vector][vector]   depth 0
//     left rows, in place      [vector][vector][vector][vector]   depth 1
//     row 0  a a a a ...       [ sums ][ sums ][ sums ][ sums ]
//     ...                                     ...
//     row 5  a a a a ...       [ sums ][ sums ][ sums ][ sums ]
//
// Each left row needs a general register for its address, so MR x NR is 6 rows by 4 vectors with 32 vector registers,
// and 6 by 2 with 16. Products are added in the order of depth, as in dots/tile.hpp.
#pragma once

#include "contract/blas.hpp"
#include "kernels/lanes/reals.hpp"

namespace nk::NK_ISA {

// Writes alpha x values + beta x target. If beta is zero the target must not be read, since it may hold NaN.
template <class Reals>
struct Blend {
    Reals alpha;
    Reals beta;
    bool reads;

    NK_INLINE Blend(double a, double b)
        : alpha(splat<Reals>(static_cast<LaneOf<Reals>>(a))), beta(splat<Reals>(static_cast<LaneOf<Reals>>(b))),
          reads(b != 0) {}

    template <bool reads_target, class Part>
    NK_INLINE void write(Reals values, Byte *target, const Part &part) const {
        if constexpr (reads_target)
            part.write(target, multiply_add(alpha, values, beta * part.template read<Reals>(target)));
        else
            part.write(target, alpha * values);
    }
};

template <class Real>
class UpdateTile {
  public:
    static constexpr size_t widest = vector_registers / 8;
    static constexpr size_t strip_bytes = widest * vector_bytes;

    static void multiply(const Update &update, size_t strip_stride) {
        const size_t bytes = update.columns * sizeof(Real);
        if (bytes >= strip_bytes)
            multiply_strips(update, strip_stride, bytes);
        else if (update.depth * sizeof(Real) > near_bytes)
            multiply_narrow(update, bytes);
        else
            multiply_last_strip<widest>(update, 0, update.rows_of(update.columns), {update.right.data}, bytes);
    }

  private:
    using Reals = Vector<Real>;
    static constexpr size_t tallest = 6;
    static constexpr size_t near_bytes = 1024; // prefetching this far ahead hides the second-level cache's latency

    struct Strip {
        const Byte *right;
        size_t at = 0;         // the strip's first column, in bytes from the start of a target row
        size_t block_rows = 0; // the tile that comes this many rows later is the one to prefetch for

        // The strips share the prefetching of the next block's left rows. This strip starts `fetched` bytes into each
        // row, and moves on by `advance` bytes at each step.
        size_t fetched = 0;
        size_t advance = 0;
    };

    NK_INLINE static uintptr_t address_of(const Byte *first, size_t row, ptrdiff_t stride) {
        return reinterpret_cast<uintptr_t>(first) + row * static_cast<uintptr_t>(stride);
    }

    // A Part says how much of the last vector exists. A tile that `fetches` prefetches for a later one.
    template <size_t height, size_t width, bool fetches = false, class Part>
    [[gnu::noinline]] static void multiply_tile(const Update &update, size_t first_row, const Strip &strip, Part last) {
        Reals sums[height][width] = {};
        const auto for_sums = [&](const Grid &grid, const auto &visit) __attribute__((always_inline)) {
            const ptrdiff_t stride = grid.row_stride;
            Byte *place = grid.data + offset(first_row, stride) + strip.at;
            NK_UNROLL
            for (size_t row = 0; row < height; ++row, place = opaque(place + stride)) {
                NK_UNROLL
                for (size_t vector = 0; vector + 1 < width; ++vector)
                    visit(sums[row][vector], place + vector * vector_bytes, AllBytes{});
                visit(sums[row][width - 1], place + (width - 1) * vector_bytes, last);
            }
        };
        if (update.start.data != nullptr)
            for_sums(update.start, [](Reals &sum, Byte *place, auto part) { sum = part.template read<Reals>(place); });

        const Byte *left[height];
        NK_UNROLL
        for (size_t row = 0; row < height; ++row)
            left[row] = opaque(update.left.data + offset(first_row + row, update.left.row_stride));
        const ptrdiff_t left_step = update.left.column_stride;
        const ptrdiff_t right_step = update.right.row_stride;
        const Byte *right = strip.right;
        ptrdiff_t along = 0;
        const auto add_step = [&]() __attribute__((always_inline)) {
            Reals columns[width];
            NK_UNROLL
            for (size_t vector = 0; vector + 1 < width; ++vector)
                columns[vector] = load<Reals>(right + vector * vector_bytes);
            columns[width - 1] = last.template read<Reals>(right + (width - 1) * vector_bytes);
            NK_UNROLL
            for (size_t row = 0; row < height; ++row) {
                const auto factor = repeated<Reals>(left[row] + along);
                NK_UNROLL
                for (size_t vector = 0; vector < width; ++vector)
                    sums[row][vector] = multiply_add(factor, columns[vector], sums[row][vector]);
            }
            NK_UNROLL
            for (size_t at = 0; at < strip_bytes && fetches && std::is_same_v<Part, AllBytes>; at += line_bytes)
                prefetch_near(reinterpret_cast<uintptr_t>(right) + near_bytes + at);
            along += left_step;
            right += right_step;
        };
        size_t remaining = update.depth;
        if constexpr (fetches) {
            // The depth is cut into `height` parts, and each prefetches one left row and one target row of a later
            // tile. Asking for all of them at once would take every fill buffer of the first-level cache, and delay the
            // loads of the right rows.
            const size_t steps = remaining / height;
            remaining -= steps * height;
            for (size_t row = 0; row < height && steps != 0; ++row) {
                // Reloading the fields through an opaque pointer keeps them from occupying registers during the steps.
                const Update &again = *opaque(&update);
                const Grid &old = again.start.data != nullptr ? again.start : again.target;
                const size_t later = first_row + strip.block_rows + row;
                NK_UNROLL
                for (size_t at = 0; at < width * vector_bytes; at += line_bytes)
                    prefetch(address_of(old.data + strip.at, later, old.row_stride) + at);
                uintptr_t next_left = address_of(again.left.data, later, again.left.row_stride) + strip.fetched;
                const size_t advance = strip.advance;
                size_t count = steps;
                do {
                    prefetch(next_left);
                    next_left = opaque(next_left + advance);
                    add_step();
                } while ((count = opaque(count - 1)) != 0);
            }
        }
        for (; remaining != 0; --remaining) add_step();

        const Blend<Reals> blend(update.alpha, update.beta);
        if (blend.reads)
            for_sums(update.target,
                     [&](Reals sum, Byte *place, auto part) { blend.template write<true>(sum, place, part); });
        else
            for_sums(update.target,
                     [&](Reals sum, Byte *place, auto part) { blend.template write<false>(sum, place, part); });
    }

    template <size_t width, bool fetches = false, class Part>
    NK_INLINE static void multiply_strip(const Update &update, size_t row, size_t end, const Strip &strip, Part last) {
        // A narrow tile is taller, so that it has enough independent sums to hide the multiply-add's latency. For the
        // same reason, the last eight rows are taken as four and four rather than six and two.
        constexpr size_t height = 2 * width <= widest ? 8 : tallest;
        for (; row + height <= end && (height == 8 || row + 8 != end); row += height)
            multiply_tile<height, width, fetches>(update, row, strip, last);
        for (; row + 4 <= end; row += 4) multiply_tile<4, width>(update, row, strip, last);
        for (; row + 2 <= end; row += 2) multiply_tile<2, width>(update, row, strip, last);
        if (row < end) multiply_tile<1, width>(update, row, strip, last);
    }

    template <size_t width, bool fetches = false>
    NK_INLINE static void multiply_last_strip(const Update &update, size_t row, size_t end, const Strip &strip,
                                              size_t bytes) {
        if (constexpr size_t whole = (width - 1) * vector_bytes; bytes > whole)
            multiply_strip<width, fetches>(update, row, end, strip, FirstBytes(bytes - whole));
        else if constexpr (width > 1)
            multiply_last_strip<width - 1, fetches>(update, row, end, strip, bytes);
    }

    // With less than a strip of columns, nothing else would hide the time that long left rows take to arrive.
    [[gnu::noinline]] static void multiply_narrow(const Update &update, size_t bytes) {
        const size_t height = 2 * bytes <= strip_bytes ? 8 : tallest;
        const Strip strip{.right = update.right.data, .block_rows = height, .advance = height * sizeof(Real)};
        multiply_last_strip<widest, true>(update, 0, update.rows_of(update.columns), strip, bytes);
    }

    [[gnu::noinline]] static void multiply_strips(const Update &update, size_t strip_stride, size_t bytes) {
        // A strip of at most 24 KiB stays in the first-level cache while a block of 48 left rows passes it. With longer
        // strips, the 6 left rows of one tile stay there instead, and the strips pass them.
        const size_t block_rows = update.depth * strip_bytes <= (24 << 10) ? 8 * tallest : tallest;
        const size_t advance = (tallest * sizeof(Real) - 1) / (bytes / strip_bytes) + 1;
        // Prefetching does not pay for short strips and a target of at most 128 KiB.
        const bool is_small = block_rows != tallest && update.rows * bytes <= (128 << 10);
        for (size_t row = 0; row < update.rows; row += block_rows) {
            Strip strip{.right = update.right.data, .block_rows = block_rows, .advance = advance};
            for (; strip.at < bytes; strip.at += strip_bytes, strip.right += strip_stride) {
                const size_t some = smaller(strip_bytes, bytes - strip.at);
                const size_t end = smaller(row + block_rows, update.rows_of((strip.at + some) / sizeof(Real)));
                if (some == strip_bytes && is_small)
                    multiply_strip<widest>(update, row, end, strip, AllBytes{});
                else if (some == strip_bytes)
                    multiply_strip<widest, true>(update, row, end, strip, AllBytes{});
                else
                    multiply_last_strip<widest>(update, row, end, strip, some);
                strip.fetched += update.depth / tallest * advance;
            }
        }
    }
};

} // namespace nk::NK_ISA
