#include "ops/linalg/divide.hpp"

#include <algorithm>
#include <cfloat>
#include <utility>

namespace nk::linalg {

Divider::Divider(Arena &arena, size_t size, bool has_vectors)
    : size_(size), vectors_(arena.array<Vector>(size)), merged_(arena.array<Vector>(size)),
      poles_(arena.array<double>(size)), weights_(arena.array<double>(size)), exact_weights_(arena.array<double>(size)),
      roots_(arena.array<Root>(size)), places_(arena.array<size_t>(size)),
      coefficients_(arena.matrix(has_vectors ? size : 0, size)), gathered_(arena.matrix(has_vectors ? size : 0, size)) {
}

// Applies the Givens rotation that gives `kept` the weight of both vectors, and `cleared` none.
void Divider::rotate(const Node &node, Vector &kept, Vector &cleared, bool on_both_sides) const {
    const double length = std::hypot(kept.weight, cleared.weight);
    if (length < DBL_MIN / DBL_EPSILON) return;
    const double cosine = kept.weight / length;
    const double sine = cleared.weight / length;
    const auto turn = [&](double &a, double &b) {
        const double turned = cosine * a + sine * b;
        b = cosine * b - sine * a;
        a = turned;
    };
    turn(kept.first, cleared.first);
    turn(kept.last, cleared.last);
    kept.weight = length;
    if (kept.reach != cleared.reach) kept.reach = both;
    for (const Dense &vectors : {right_, on_both_sides ? left_ : Dense{}})
        for (size_t column = node.columns.begin; column < node.columns.end && !vectors.empty(); ++column) {
            double a = algebra_->get(vectors, kept.row, column);
            double b = algebra_->get(vectors, cleared.row, column);
            turn(a, b);
            algebra_->set(vectors, kept.row, column, a);
            algebra_->set(vectors, cleared.row, column, b);
        }
}

// Writes the middle row in the halves' basis. Returns the scale by which it divided the values and the weights.
double Divider::weigh(const Node &node) {
    const double own = diagonal_[node.middle];
    const double next = node.middle + 1 < size_ ? above_[node.middle] : 0;
    double largest = std::max(std::fabs(own), std::fabs(next));
    for (size_t row = node.rows.begin; row < node.rows.end; ++row) largest = std::max(largest, vectors_[row].value);
    const double scale = std::ldexp(1, std::ilogb(std::max(largest, DBL_MIN)));
    for (size_t row = node.columns.begin; row < node.columns.end; ++row) {
        Vector &vector = vectors_[row];
        const bool is_top = row <= node.middle;
        vector.value /= scale;
        vector.weight =
            is_top ? own / scale * std::exchange(vector.last, 0) : next / scale * std::exchange(vector.first, 0);
        vector.reach = row == node.middle ? both : is_top ? top : bottom;
    }
    if (node.columns.end != node.rows.end) rotate(node, vectors_[node.middle], vectors_[node.rows.end], false);
    return scale;
}

// Deflation. A vector whose weight is negligible is already a singular vector of the whole. Of two with nearly equal
// values, a rotation makes one so. Returns how many remain for the secular equation.
size_t Divider::deflate(const Node &node) {
    const double tolerance = 2 * (algebra_->type == NK_TYPE_F32 ? double{FLT_EPSILON} : DBL_EPSILON);
    Vector *const all = vectors_ + node.rows.begin;
    std::swap(all[0], vectors_[node.middle]);
    std::sort(all + 1, all + node.rows.size(),
              [](const Vector &a, const Vector &b) { return a.value != b.value ? a.value < b.value : a.row < b.row; });
    size_t count = 1;
    size_t settled = node.rows.size();
    merged_[0] = all[0];
    for (size_t index = 1; index < node.rows.size(); ++index) {
        Vector &vector = all[index];
        if (std::fabs(vector.weight) <= tolerance) {
            merged_[--settled] = vector;
            continue;
        }
        if (count > 1 && vector.value - merged_[count - 1].value <= tolerance) {
            rotate(node, vector, merged_[--count], true);
            merged_[--settled] = merged_[count];
        }
        merged_[count++] = vector;
    }
    if (count > 1) {
        merged_[0].weight = std::copysign(std::max(std::fabs(merged_[0].weight), tolerance / 2), merged_[0].weight);
        merged_[1].value = std::max(merged_[1].value, tolerance / 2);
    }
    size_t place = 0;
    for (const Reach reach : {top, both, bottom}) {
        for (size_t index = 0; index < count; ++index)
            if (merged_[index].reach == reach) places_[index] = place++;
        reach_ends_[reach] = place;
    }
    return count;
}

void Divider::solve_secular(size_t count) {
    for (size_t index = 0; index < count; ++index) {
        poles_[index] = merged_[index].value;
        weights_[index] = merged_[index].weight;
    }
    if (count == 1) {
        roots_[0] = {std::fabs(weights_[0]), 0};
        return;
    }
    const Secular equation{poles_, weights_, count};
    const auto division = 4 * static_cast<double>(count); // the cycles of one division for each pole
    algebra_->share(count, 1, 5 * division, [&](Range some) {
        for (size_t index = some.begin; index < some.end; ++index) roots_[index] = equation.root(index);
    });
    algebra_->share(count, 1, division, [&](Range some) {
        for (size_t index = some.begin; index < some.end; ++index)
            exact_weights_[index] = equation.exact_weight(index, roots_);
    });
}

// Writes the singular vectors of the secular matrix as the rows of coefficients_. For the right ones, it also computes
// the `first` and `last` of the merged vectors.
template <bool is_left>
void Divider::fill_coefficients(size_t count, Vector *results) const {
    const bool is_wanted = !(is_left ? left_ : right_).empty();
    if (is_left && !is_wanted) return;
    algebra_->share(count, 1, 6 * static_cast<double>(count), [&](Range some) {
        for (size_t root = some.begin; root < some.end; ++root) {
            const Dense row = coefficients_.part(0, 0, SIZE_MAX, count);
            double squares = 0;
            double first = 0;
            double last = 0;
            // This scale keeps the elements that matter well inside the range of f32.
            const double scale = count == 1 ? 0 : std::sqrt(std::fabs(roots_[root].excess));
            for (size_t index = 0; index < count; ++index) {
                double element = is_left ? 1 : std::copysign(1, weights_[0]);
                if (count != 1)
                    element = is_left && index == 0
                                  ? -scale
                                  : scale * exact_weights_[index] / roots_[root].gap_to(poles_[index]) *
                                        (is_left ? poles_[index] : 1);
                squares += element * element;
                first += element * merged_[index].first;
                last += element * merged_[index].last;
                if (is_wanted) algebra_->set(row, root, places_[index], element);
            }
            const double unit = 1 / std::sqrt(squares);
            if (is_wanted) algebra_->combine(unit, row.row(root), 0, row.row(root));
            if (!is_left)
                results[root] = {.row = 0,
                                 .value = count == 1 ? roots_[0].pole : roots_[root].value(),
                                 .weight = 0,
                                 .first = first * unit,
                                 .last = last * unit,
                                 .reach = both};
        }
    });
}

// Replaces the node's rows of `vectors` by the merged vectors, followed by the deflated ones. Each half of the columns
// is a product of its own, which skips the vectors that are zero there.
void Divider::combine(const Dense &vectors, const Node &node, Range columns, size_t count) const {
    if (vectors.empty()) return;
    const Dense block = vectors.part(node.rows.begin, columns.begin, node.rows.size(), columns.size());
    const Dense gathered = gathered_.part(0, 0, block.rows, block.columns);
    for (size_t index = 0; index < block.rows; ++index)
        algebra_->copy(block.row(merged_[index].row - node.rows.begin),
                       gathered.row(index < count ? places_[index] : index));
    algebra_->copy(gathered.part(count, 0), block.part(count, 0));
    const size_t split = node.middle + 1 - columns.begin;
    algebra_->multiply(1, coefficients_.part(0, 0, count, reach_ends_[both]), gathered, 0,
                       block.part(0, 0, count, split));
    algebra_->multiply(1, coefficients_.part(0, reach_ends_[top], count, count - reach_ends_[top]),
                       gathered.part(reach_ends_[top], split), 0, block.part(0, split, count));
}

void Divider::solve(Range rows) {
    if (rows.empty()) return;
    const Node node{rows, rows.begin + rows.size() / 2, {rows.begin, smaller(rows.end + 1, size_)}};
    solve({rows.begin, node.middle});
    solve({node.middle + 1, rows.end});
    if (algebra_->is_cancelled()) return;
    const double scale = weigh(node);
    const size_t count = deflate(node);
    solve_secular(count);
    Vector *const results = vectors_ + rows.begin;
    fill_coefficients<true>(count, results);
    combine(left_, node, rows, count);
    fill_coefficients<false>(count, results);
    combine(right_, node, node.columns, count);
    std::copy(merged_ + count, merged_ + rows.size(), results + count);
    for (size_t row = rows.begin; row < rows.end; ++row) {
        vectors_[row].row = row;
        vectors_[row].value *= scale;
    }
}

void Divider::decompose(const blas::Algebra &algebra, double *diagonal, const double *above, const Dense &left,
                        const Dense &right) {
    algebra_ = &algebra;
    diagonal_ = diagonal;
    above_ = above;
    left_ = left;
    right_ = right;
    algebra.set_identity(left);
    algebra.set_identity(right);
    for (size_t row = 0; row < size_; ++row)
        vectors_[row] = {.row = row, .value = 0, .weight = 0, .first = 1, .last = 1, .reach = both};
    solve({0, size_});
    std::sort(vectors_, vectors_ + size_,
              [](const Vector &a, const Vector &b) { return a.value != b.value ? a.value > b.value : a.row < b.row; });
    for (size_t index = 0; index < size_; ++index) diagonal[index] = vectors_[index].value;
    for (const Dense &vectors : {left, right}) {
        for (size_t index = 0; index < vectors.rows && algebra.carry_on(vectors.columns); ++index)
            algebra.copy(vectors.row(vectors_[index].row), gathered_.row(index));
        algebra.copy_in_bands(gathered_.part(0, 0, vectors.rows), vectors);
    }
}

} // namespace nk::linalg
