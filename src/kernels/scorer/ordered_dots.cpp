// The dot products of one query with scattered rows, with the bits that a panel of those rows would give.
//
//     [row 0: depth ->]
//     [row 1          ]   transposed in registers, a square at a time,
//     ...                 to a vector of all the rows for each element of depth
//
// Each such vector is a group of the panel that is never stored. It joins the dots and the norms in depth order.
#include "contract/kernels.hpp"
#include "contract/scorer.hpp"
#include "kernels/codecs/ieee.hpp"
#include "kernels/lanes/tail.hpp"
#include "kernels/lanes/transpose.hpp"

namespace nk::NK_ISA {
namespace {

template <nk_type_t type, class Real, bool measures>
class OrderedTile {
  public:
    // Multiplies one vector's worth of rows, from `first` on.
    NK_INLINE void multiply(const OrderedDots &job, size_t first) {
        const Byte *const *const rows = job.rows + first;
        const size_t whole = round_down(job.depth, lanes);
        if (job.continues) __builtin_memcpy(dots_, job.dots + first * sizeof(Real), sizeof dots_);
        F32 columns[lanes];
#pragma GCC unroll 1
        for (size_t index = 0; index < whole; index += lanes) {
            if (bytes_of(type, index) % line_bytes == 0) fetch(rows, bytes_of(type, index), bytes_of(type, job.depth));
            transpose_words(
                [&](size_t row) __attribute__((always_inline)) { return Codec<type>::read(opaque(rows)[row], index); },
                columns);
            NK_UNROLL
            for (size_t step = 0; step < lanes; ++step)
                add(load<float>(job.query + (index + step) * sizeof(float)), columns[step]);
        }
        if (whole != job.depth) add_tail(job, rows, whole);
        __builtin_memcpy(job.dots + first * sizeof(Real), dots_, sizeof dots_);
        if constexpr (measures) __builtin_memcpy(job.norms + first, norms_, sizeof norms_);
    }

  private:
    // Prefetches a line of each row, some way beyond byte `at`. Near the end of the rows it moves on to the next ones.
    NK_INLINE static void fetch(const Byte *const *rows, size_t at, size_t row_bytes) {
        const size_t ahead = at + smaller(ordered_lead_bytes * panel_lanes / lanes, row_bytes);
        const Byte *const *const upcoming = ahead < row_bytes ? rows : rows + lanes;
        const size_t place = ahead < row_bytes ? ahead : ahead - row_bytes;
        NK_UNROLL
        for (size_t row = 0; row < lanes; ++row) prefetch_near(reinterpret_cast<uintptr_t>(upcoming[row]) + place);
    }

    NK_INLINE void add(float query, F32 column) {
        if constexpr (sizeof(Real) == sizeof(float)) dots_[0] = multiply_add(splat<F32>(query), column, dots_[0]);
        NK_UNROLL
        for (size_t half = 0; half < 2; ++half) {
            const F64 wide = widen_half(column, half);
            if constexpr (sizeof(Real) == sizeof(double))
                dots_[half] = multiply_add(splat<F64>(query), wide, dots_[half]);
            if constexpr (measures) norms_[half] = multiply_add(wide, wide, norms_[half]);
        }
    }

    // A panel pads the depth to a whole lane and no further. That matters, since adding 0 x 0 turns -0 into +0.
    NK_INLINE void add_tail(const OrderedDots &job, const Byte *const *rows, size_t index) {
        const size_t rest = job.depth - index;
        F32 columns[lanes];
        transpose_words(
            [&](size_t row) __attribute__((always_inline)) {
                using RowTail = Tail<type, bytes_of(type, lanes)>;
                return Codec<type>::read(RowTail(rows[row] + bytes_of(type, index), rest).data(), 0);
            },
            columns);
        for (size_t step = 0; step < round_up(rest, lane_elements<type>); ++step)
            add(step < rest ? load<float>(job.query + (index + step) * sizeof(float)) : 0, columns[step]);
    }

    Vector<Real> dots_[sizeof(Real) / sizeof(float)] = {};
    F64 norms_[2] = {};
};

template <nk_type_t type, class Real>
void multiply(const OrderedDots &given) {
    const OrderedDots job = given; // a copy that the stores cannot alias
    for (size_t first = 0; first < job.count; first += lanes)
        if (job.norms != nullptr)
            OrderedTile<type, Real, true>().multiply(job, first);
        else
            OrderedTile<type, Real, false>().multiply(job, first);
}

constexpr OrderedKernel kernels[] = {
    {NK_TYPE_F32, NK_TYPE_F32, multiply<NK_TYPE_F32, float>},
    {NK_TYPE_F32, NK_TYPE_F64, multiply<NK_TYPE_F32, double>},
    {NK_TYPE_BF16, NK_TYPE_F32, multiply<NK_TYPE_BF16, float>},
    {NK_TYPE_F16, NK_TYPE_F32, multiply<NK_TYPE_F16, float>},
    {},
};

} // namespace

extern constinit const KernelSet ordered_dots = {.needs = needed_features, .families = {.ordered_dots = kernels}};

} // namespace nk::NK_ISA
