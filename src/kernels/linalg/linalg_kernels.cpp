// Substitution and elimination on f32 and f64: see contract/linalg.hpp.
#include "contract/kernels.hpp"
#include "contract/linalg.hpp"
#include "kernels/lanes/reals.hpp"

namespace nk::NK_ISA {
namespace {

// Divides by multiplying by the reciprocal and correcting with the exact residual, at a tenth of the cost of a
// division. The result is still the true quotient, so equal rows of a matrix cancel exactly. This needs fused
// multiply-adds and a divisor whose reciprocal is a normal number (`is_ordinary`); otherwise it really divides.
template <class Real>
struct Divisor {
    using Reals = Vector<Real>;
    static constexpr auto range = static_cast<Real>(sizeof(Real) == 4 ? 0x1p120 : 0x1p1000);

    Real value;
    Real reciprocal;
    bool is_ordinary;

    NK_INLINE static Divisor of(Real value) {
        return {value, 1 / value,
                value < 0 ? -value > 1 / range && -value < range : value > 1 / range && value < range};
    }
    NK_INLINE static Reals quotient(Reals dividends, Reals values, Reals reciprocals) {
        if constexpr (!has.fusion) return dividends / values;
        const Reals estimate = dividends * reciprocals;
        return multiply_add(subtract_product(estimate, values, dividends), reciprocals, estimate);
    }
    [[nodiscard]] NK_INLINE Reals divide(Reals dividends) const {
        return is_ordinary ? quotient(dividends, splat<Reals>(value), splat<Reals>(reciprocal)) : dividends / value;
    }
};

// Forward substitution in register tiles of right-hand sides. A tile first subtracts its products with all the solved
// rows above it, as a gemm micro-kernel would, and then solves its own rows one by one. Every element subtracts its
// products in the order of the triangle's columns, whatever the tile's shape.
template <class Real>
class Substitution {
  public:
    static void solve(ConstGrid lower, size_t size, bool unit_diagonal, Grid sides, size_t count) {
        // For a small triangle, a block is one strip of the sides, which stays in the first-level cache. Otherwise it
        // is as many strips as stay in the second-level cache, and the triangle is read once for each block.
        const size_t each = size * strip_bytes;
        const size_t block_bytes = (each <= (24 << 10) ? 1 : larger(1, (512 << 10) / each)) * strip_bytes;
        for (size_t at = 0, bytes = count * sizeof(Real); at < bytes; at += block_bytes) {
            Substitution block(lower, unit_diagonal, sides.data + at, sides.row_stride,
                               smaller(block_bytes, bytes - at));
            while (block.first_ + tallest <= size && block.first_ + 8 != size) block.template solve_rows<tallest>();
            while (block.first_ + 4 <= size) block.template solve_rows<4>();
            while (block.first_ < size) block.template solve_rows<1>();
        }
    }

  private:
    using Reals = Vector<Real>;
    static constexpr size_t tallest = 6;
    static constexpr size_t widest = vector_registers / 8;
    static constexpr size_t strip_bytes = widest * vector_bytes;
    static constexpr size_t steps_ahead = 4; // prefetching this far ahead hides the second-level cache's latency

    // As a Part, this means whole vectors, and that the tile also prefetches.
    struct Fetching : AllBytes {};

    NK_INLINE Substitution(ConstGrid lower, bool unit_diagonal, Byte *sides, ptrdiff_t stride, size_t bytes)
        : lower_(lower), unit_diagonal_(unit_diagonal), sides_(sides), stride_(stride), bytes_(bytes) {}

    template <size_t height>
    NK_INLINE void solve_rows() {
        for (size_t row = 0; row < height && !unit_diagonal_; ++row)
            diagonal_[row] = Divisor<Real>::of(
                load<Real>(lower_.data + offset(first_ + row, lower_.row_stride + lower_.column_stride)));
        size_t at = 0;
        for (; at + strip_bytes <= bytes_; at += strip_bytes)
            solve_tile<height, widest>(at, std::conditional_t<height == tallest, Fetching, AllBytes>{});
        if constexpr (constexpr size_t half = widest / 2; half > 1)
            if (at + half * vector_bytes <= bytes_) {
                solve_tile<height, half>(at, AllBytes{});
                at += half * vector_bytes;
            }
        for (; at < bytes_; at += vector_bytes)
            solve_tile<height, 1>(at, FirstBytes(smaller(vector_bytes, bytes_ - at)));
        first_ += height;
    }

    template <size_t height, size_t width, class Part>
    [[gnu::noinline]] void solve_tile(size_t at, Part part) const {
        constexpr bool fetches = std::is_same_v<Part, Fetching>;
        const ptrdiff_t stride = stride_;
        const ptrdiff_t step = lower_.column_stride;
        Reals rows[height][width];
        const Byte *factors[height];
        Byte *sides = sides_ + at;
        ptrdiff_t along = offset(first_, stride);
        NK_UNROLL
        for (size_t row = 0; row < height; ++row, along = opaque(along + stride)) {
            factors[row] = opaque(lower_.data + offset(first_ + row, lower_.row_stride));
            NK_UNROLL
            for (size_t vector = 0; vector < width; ++vector)
                rows[row][vector] = part.template read<Reals>(sides + along + vector * vector_bytes);
        }
        along = 0;
        const auto subtract = [&](const Reals(&solved)[width], size_t from_row) __attribute__((always_inline)) {
            NK_UNROLL
            for (size_t row = from_row; row < height; ++row) {
                const auto factor = repeated<Reals>(factors[row] + along);
                NK_UNROLL
                for (size_t vector = 0; vector < width; ++vector)
                    rows[row][vector] = in_register(subtract_product(factor, solved[vector], rows[row][vector]));
            }
            along += step;
            sides += stride;
        };
        const auto take_step = [&]() __attribute__((always_inline)) {
            Reals solved[width];
            NK_UNROLL
            for (size_t vector = 0; vector < width; ++vector)
                solved[vector] = part.template read<Reals>(sides + vector * vector_bytes);
            NK_UNROLL
            for (size_t line = 0; line < strip_bytes && fetches; line += line_bytes)
                prefetch_near(reinterpret_cast<uintptr_t>(sides) + steps_ahead * stride + line);
            subtract(solved, 0);
        };
        // The tallest tiles come first, so the number of rows above is a multiple of `height`. The steps are cut into
        // that many parts, and each prefetches one row of the next tile. Asking for all the rows at once would take
        // every fill buffer of the first-level cache.
        for (size_t row = 0; fetches && row < height && first_ != 0; row = opaque(row + 1)) {
            // Reloading the fields through an opaque pointer keeps them from occupying registers during the steps.
            const Substitution &again = *opaque(this);
            NK_UNROLL
            for (size_t line = 0; line < strip_bytes; line += line_bytes)
                prefetch(reinterpret_cast<uintptr_t>(again.sides_) + (again.first_ + height + row) * stride + at +
                         line);
            size_t count = again.first_ / height;
            do take_step();
            while ((count = opaque(count - 1)) != 0);
        }
        for (size_t count = first_; !fetches && count != 0; --count) take_step();
        NK_UNROLL
        for (size_t row = 0; row < height; ++row) {
            NK_UNROLL
            for (size_t vector = 0; vector < width; ++vector) {
                if (!unit_diagonal_) rows[row][vector] = diagonal_[row].divide(rows[row][vector]);
                part.write(sides + vector * vector_bytes, rows[row][vector]);
            }
            subtract(rows[row], row + 1);
        }
    }

    ConstGrid lower_;
    bool unit_diagonal_;
    Byte *sides_;
    ptrdiff_t stride_;
    size_t bytes_;
    size_t first_ = 0; // the first of the rows that are being solved
    Divisor<Real> diagonal_[tallest];
};

// LU of a few tall columns in Crout's order: a column subtracts all its products in one pass, when its turn comes. A
// row that has been a pivot moves to `done_` and leaves zeros behind, so the passes can cover whole columns without
// masks.
template <class Real>
class Panel {
  public:
    static size_t eliminate(Grid columns, size_t width, size_t height, size_t *pivots, double &failed_pivot) {
        Panel panel(columns, width, height);
        for (size_t column = 0; column < width; ++column) {
            const Real largest = panel.update(column);
            failed_pivot = largest;
            if (!(largest > 0)) return column;
            pivots[column] = panel.find(column, largest);
            panel.retire(column, pivots[column]);
        }
        for (size_t row = 0; row < width; ++row)
            for (size_t column = 0; column < width; ++column) store(panel.at(row, column), panel.done_[row][column]);
        return width;
    }

  private:
    using Reals = Vector<Real>;
    static constexpr size_t stripes = 4;

    NK_INLINE Panel(Grid columns, size_t width, size_t height)
        : columns_(columns), width_(width), bytes_(round_up(height * sizeof(Real), stripes * vector_bytes)) {}

    [[nodiscard]] NK_INLINE Byte *at(size_t row, size_t column) const {
        return columns_.data + offset(column, columns_.row_stride) + row * sizeof(Real);
    }

    // Subtracts the earlier columns' products from a column, and returns its largest magnitude.
    NK_INLINE Real update(size_t column) {
        Largest<Reals> largest[stripes];
        const ptrdiff_t stride = columns_.row_stride;
        Byte *const values = at(0, column);
        for (size_t place = 0, end = bytes_; place < end; place += stripes * vector_bytes) {
            Reals sums[stripes];
            NK_UNROLL
            for (size_t stripe = 0; stripe < stripes; ++stripe)
                sums[stripe] = load<Reals>(values + place + stripe * vector_bytes);
            const Byte *earlier = values - offset(column, stride) + place;
            for (size_t step = 0; step < column; ++step, earlier += stride) {
                const auto factor = splat<Reals>(done_[step][column]);
                NK_UNROLL
                for (size_t stripe = 0; stripe < stripes; ++stripe)
                    sums[stripe] = subtract_product(load<Reals>(earlier + stripe * vector_bytes), factor, sums[stripe]);
            }
            NK_UNROLL
            for (size_t stripe = 0; stripe < stripes; ++stripe) {
                store(values + place + stripe * vector_bytes, sums[stripe]);
                largest[stripe].see(sums[stripe]);
            }
        }
        NK_UNROLL
        for (size_t stripe = 1; stripe < stripes; ++stripe) largest[0].see(largest[stripe]);
        return largest[0].value();
    }

    // The first row of a column that has this magnitude.
    [[nodiscard]] NK_INLINE size_t find(size_t column, Real largest) const {
        constexpr uint32_t all = (1U << lanes_of<Reals>)-1;
        for (size_t row = 0;; row += lanes_of<Reals>)
            if (const uint32_t below =
                    bits_unless_at_least(magnitude_of(load<Reals>(at(row, column))), splat<Reals>(largest));
                below != all)
                return row + static_cast<size_t>(__builtin_ctz(~below));
    }

    // Moves the pivot's row to `done_` and completes it as a row of U. Then divides the column by the pivot.
    NK_INLINE void retire(size_t step, size_t pivot) {
        Real *const row = done_[step];
        for (size_t column = 0; column < width_; ++column) {
            row[column] = load<Real>(at(pivot, column));
            store(at(pivot, column), load<Real>(at(step, column)));
            store(at(step, column), Real{0});
        }
        for (size_t first = round_down(step + 1, lanes_of<Reals>); first < width_; first += lanes_of<Reals>) {
            const auto before = load<Reals>(row + first);
            Reals after = before;
            for (size_t earlier = 0; earlier < step; ++earlier)
                after = subtract_product(splat<Reals>(row[earlier]), load<Reals>(done_[earlier] + first), after);
            store(row + first,
                  lane_numbers<Reals>() + static_cast<Real>(first) > static_cast<Real>(step) ? after : before);
        }
        const auto divisor = Divisor<Real>::of(row[step]);
        Byte *const values = at(0, step);
        for (size_t place = 0, end = bytes_; place < end; place += vector_bytes)
            store(values + place, divisor.divide(load<Reals>(values + place)));
    }

    Grid columns_;
    size_t width_;
    size_t bytes_;
    alignas(line_bytes) Real done_[widest_pivot_panel][widest_pivot_panel] = {};
};

// Gaussian elimination of one system in each lane. Each lane chooses its own pivots, so rows are exchanged by blends.
template <class Real>
uint32_t solve_lanes(Byte *matrices, Byte *sides, size_t size, size_t count) {
    using Reals = Vector<Real>;
    const auto a = [=](size_t row, size_t column) { return matrices + (row * size + column) * vector_bytes; };
    const auto b = [=](size_t row, size_t column) { return sides + (row * count + column) * vector_bytes; };
    Reals reciprocals[widest_pivot_panel];
    uint32_t unusual = 0;
    for (size_t step = 0; step < size; ++step) {
        auto pivot = load<Reals>(a(step, step));
        auto chosen = splat<Reals>(static_cast<Real>(step));
        for (size_t row = step + 1; row < size; ++row) {
            const auto candidate = load<Reals>(a(row, step));
            const auto is_larger = magnitude_of(candidate) > magnitude_of(pivot);
            chosen = is_larger ? splat<Reals>(static_cast<Real>(row)) : chosen;
            pivot = is_larger ? candidate : pivot;
        }
        reciprocals[step] = 1 / pivot;
        unusual |= bits_unless_at_least(magnitude_of(pivot), splat<Reals>(2 / Divisor<Real>::range)) |
                   bits_unless_at_least(splat<Reals>(Divisor<Real>::range / 2), magnitude_of(pivot));

        // Each lane's pivot row is first collected in `top`. The place that it came from then takes row `step`, which
        // it displaces.
        Reals top[2 * widest_pivot_panel];
        const auto for_columns = [&](size_t row, const auto &visit) __attribute__((always_inline)) {
            for (size_t column = step + 1; column < size; ++column) visit(top[column], a(row, column), a(step, column));
            for (size_t column = 0; column < count; ++column)
                visit(top[size + column], b(row, column), b(step, column));
        };
        for_columns(step, [](Reals &kept, Byte *place, Byte *) { kept = load<Reals>(place); });
        for (size_t row = step + 1; row < size; ++row) {
            const auto is_pivot = chosen == static_cast<Real>(row);
            for_columns(row, [&](Reals &kept, Byte *place, Byte *) { kept = is_pivot ? load<Reals>(place) : kept; });
        }
        for (size_t row = step + 1; row < size; ++row) {
            const auto is_pivot = chosen == static_cast<Real>(row);
            const auto own = [&](Byte *place, Byte *displaced) {
                return is_pivot ? load<Reals>(displaced) : load<Reals>(place);
            };
            const Reals factor = Divisor<Real>::quotient(own(a(row, step), a(step, step)), pivot, reciprocals[step]);
            for_columns(row, [&](Reals &kept, Byte *place, Byte *displaced) {
                store(place, subtract_product(factor, kept, own(place, displaced)));
            });
        }
        for_columns(step, [](Reals &kept, Byte *place, Byte *) { store(place, kept); });
        store(a(step, step), pivot);
    }
    for (size_t row = size; row-- != 0;)
        for (size_t column = 0; column < count; ++column) {
            auto rest = load<Reals>(b(row, column));
            for (size_t later = size - 1; later > row; --later)
                rest = subtract_product(load<Reals>(a(row, later)), load<Reals>(b(later, column)), rest);
            const Reals solution = Divisor<Real>::quotient(rest, load<Reals>(a(row, row)), reciprocals[row]);
            store(b(row, column), solution);
            unusual |= bits_unless_at_least(solution * 0, Reals{});
        }
    return unusual;
}

template <class Real>
constexpr LinalgKernels kernels_of = {
    .substitute = Substitution<Real>::solve,
    .eliminate = Panel<Real>::eliminate,
    .solve_lanes = solve_lanes<Real>,
    .lanes = vector_bytes / sizeof(Real),
};
constexpr LinalgKernels kernels[] = {kernels_of<double>, kernels_of<float>};

} // namespace

extern constinit const KernelSet linalg_kernels = {.needs = needed_features, .families = {.linalg = kernels}};

} // namespace nk::NK_ISA
