// Substitution and elimination on f32 and f64: see contract/factors.hpp.
#include "contract/factors.hpp"
#include "contract/kernels.hpp"
#include "kernels/reals.hpp"

namespace nk::NK_ISA {
namespace {

// A product with the reciprocal, corrected by its exact residual, is the quotient at a tenth of the divider's cost. So
// equal rows still cancel exactly. That takes fusion, and a divisor whose reciprocal is a normal number.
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

// Solves `height` rows from `first` on. They take their products with the rows above as a tile does, and then each
// other's.
template <class Real, size_t height, size_t width, class Part>
void substitute_rows(ConstGrid lower, const Divisor<Real> *diagonal, size_t first, Byte *sides, ptrdiff_t stride,
                     Part part) {
    using Reals = Vector<Real>;
    Reals rows[height][width];
    const Byte *factors[height];
    NK_UNROLL
    for (size_t row = 0; row < height; ++row) {
        factors[row] = lower.data + offset(first + row, lower.row_stride);
        NK_UNROLL
        for (size_t vector = 0; vector < width; ++vector)
            rows[row][vector] = part.template read<Reals>(sides + offset(first + row, stride) + vector * vector_bytes);
    }
    const auto subtract = [&](const Reals(&solved)[width], size_t column, size_t from_row)
        __attribute__((always_inline)) {
        NK_UNROLL
        for (size_t row = from_row; row < height; ++row) {
            const auto factor = repeated<Reals>(factors[row] + offset(column, lower.column_stride));
            NK_UNROLL
            for (size_t vector = 0; vector < width; ++vector)
                rows[row][vector] = subtract_product(factor, solved[vector], rows[row][vector]);
        }
    };
    for (size_t column = 0; column < first; ++column) {
        Reals solved[width];
        NK_UNROLL
        for (size_t vector = 0; vector < width; ++vector)
            solved[vector] = part.template read<Reals>(sides + offset(column, stride) + vector * vector_bytes);
        subtract(solved, column, 0);
    }
    NK_UNROLL
    for (size_t row = 0; row < height; ++row) {
        NK_UNROLL
        for (size_t vector = 0; vector < width; ++vector) {
            if (diagonal != nullptr) rows[row][vector] = diagonal[first + row].divide(rows[row][vector]);
            part.write(sides + offset(first + row, stride) + vector * vector_bytes, rows[row][vector]);
        }
        subtract(rows[row], first + row, row + 1);
    }
}

template <class Real, size_t width, class Part>
NK_INLINE void substitute_strip(ConstGrid lower, const Divisor<Real> *diagonal, size_t size, Byte *sides,
                                ptrdiff_t stride, Part part) {
    size_t row = 0;
    for (; row + 4 <= size; row += 4) substitute_rows<Real, 4, width>(lower, diagonal, row, sides, stride, part);
    for (; row < size; ++row) substitute_rows<Real, 1, width>(lower, diagonal, row, sides, stride, part);
}

template <class Real>
void substitute(ConstGrid lower, size_t size, bool unit_diagonal, Grid sides, size_t count) {
    Divisor<Real> divisors[largest_triangle];
    for (size_t row = 0; row < size && !unit_diagonal; ++row)
        divisors[row] = Divisor<Real>::of(load<Real>(lower.data + offset(row, lower.row_stride + lower.column_stride)));
    const Divisor<Real> *const diagonal = unit_diagonal ? nullptr : divisors;
    constexpr size_t width = vector_registers / 8;
    const size_t bytes = count * sizeof(Real);
    size_t at = 0;
    for (; at + width * vector_bytes <= bytes; at += width * vector_bytes)
        substitute_strip<Real, width>(lower, diagonal, size, sides.data + at, sides.row_stride, AllBytes{});
    for (; at < bytes; at += vector_bytes)
        substitute_strip<Real, 1>(lower, diagonal, size, sides.data + at, sides.row_stride,
                                  FirstBytes(smaller(vector_bytes, bytes - at)));
}

// Crout's order: a column takes all its products when its turn comes, in one pass. A row that has been a pivot moves to
// `done_` and leaves zeros, so that passes need no masks.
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

    [[nodiscard]] NK_INLINE size_t find(size_t column, Real largest) const {
        constexpr uint32_t all = (1U << lanes_of<Reals>)-1;
        for (size_t row = 0;; row += lanes_of<Reals>)
            if (const uint32_t below =
                    bits_unless_at_least(absolute(load<Reals>(at(row, column))), splat<Reals>(largest));
                below != all)
                return row + static_cast<size_t>(__builtin_ctz(~below));
    }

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

// Each lane chooses its own pivots, and rows change places by selection.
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
            const auto is_larger = absolute(candidate) > absolute(pivot);
            chosen = is_larger ? splat<Reals>(static_cast<Real>(row)) : chosen;
            pivot = is_larger ? candidate : pivot;
        }
        reciprocals[step] = 1 / pivot;
        unusual |= bits_unless_at_least(absolute(pivot), splat<Reals>(2 / Divisor<Real>::range)) |
                   bits_unless_at_least(splat<Reals>(Divisor<Real>::range / 2), absolute(pivot));

        // The pivot's row is gathered first. The row that it came from then takes the one that it displaces.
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
constexpr FactorKernels kernels_of = {substitute<Real>, Panel<Real>::eliminate, solve_lanes<Real>,
                                      vector_bytes / sizeof(Real)};
constexpr FactorKernels kernels[] = {kernels_of<double>, kernels_of<float>};

} // namespace

extern constinit const KernelSet factor_kernels = {.needs = needed_features, .factors = kernels};

} // namespace nk::NK_ISA
