#include "ops/blas/algebra.hpp"

#include "ops/convert/blocks.hpp"
#include "ops/convert/staging.hpp"

#include <cmath>
#include <cstring>

namespace nk::blas {

void Algebra::copy(const Dense &source, const Dense &target) const {
    if (!source.empty()) convert::copy_elements(table, source.source(), target.grid, source.rows, source.columns, size);
}

void Algebra::copy_in_bands(const Dense &source, const Dense &target) const {
    constexpr size_t side = 256; // in elements. Such a block takes a few milliseconds, even on unmapped pages
    for (size_t row = 0; row < source.rows; row += side)
        for (size_t column = 0; column < source.columns; column += side) {
            const Dense block = source.part(row, column, side, side);
            if (!carry_on(block.rows * block.columns)) return;
            copy(block, target.part(row, column, side, side));
        }
}

void Algebra::combine(double alpha, const Dense &source, double beta, const Dense &target) const {
    if (is_plain(target)) {
        kernels.combine(source.source(), target.grid, target.rows, target.columns, alpha, beta);
        return;
    }
    convert::through_plain_rows(
        {0, target.rows}, {0, target.columns}, type, [&](Range rows, Range columns, Grid staged) {
            const Dense some = target.part(rows.begin, columns.begin, rows.size(), columns.size());
            const Dense buffer{staged, some.rows, some.columns};
            if (beta != 0) copy(some, buffer);
            kernels.combine(source.source().at(rows.begin, columns.begin), staged, some.rows, some.columns, alpha,
                            beta);
            copy(buffer, some);
        });
}

// Long rows are summed in pieces, since the error of one running sum grows with its length if the terms share a sign.
void Algebra::dots(const Dense &matrix, const Dense &vector, double *results) const {
    assert(matrix.rows <= most_dots);
    constexpr size_t length = 2048;
    kernels.dots(matrix.source(), matrix.rows, smaller(length, matrix.columns), vector.grid.data, results);
    for (size_t first = length; first < matrix.columns; first += length) {
        double more[most_dots];
        kernels.dots(matrix.source().at(0, first), matrix.rows, smaller(length, matrix.columns - first),
                     vector.at(0, first), more);
        for (size_t row = 0; row < matrix.rows; ++row) results[row] += more[row];
    }
}

double Algebra::largest_magnitude(const Dense &matrix) const {
    if (is_plain(matrix)) return kernels.largest_magnitude(matrix.source(), matrix.rows, matrix.columns);
    double largest = 0;
    convert::through_plain_rows({0, matrix.rows}, {0, matrix.columns}, type,
                                [&](Range rows, Range columns, Grid staged) {
                                    const Dense buffer{staged, rows.size(), columns.size()};
                                    copy(matrix.part(rows.begin, columns.begin, buffer.rows, buffer.columns), buffer);
                                    const double found = largest_magnitude(buffer);
                                    if (found > largest || std::isnan(found)) largest = found;
                                });
    return largest;
}

void Algebra::clear(const Dense &matrix) const {
    const Dense rows = is_plain(matrix) ? matrix : matrix.transposed();
    for (size_t row = 0; row < rows.rows; ++row)
        if (is_plain(rows))
            std::memset(rows.at(row, 0), 0, rows.columns * size);
        else
            for (size_t column = 0; column < rows.columns; ++column) set(rows, row, column, 0);
}

void Algebra::clear_below_diagonal(const Dense &matrix) const {
    for (size_t row = 1; row < matrix.rows; ++row) clear(matrix.part(row, 0, 1, row));
}

void Algebra::set_identity(const Dense &matrix) const {
    for (size_t row = 0; row < matrix.rows && carry_on(matrix.columns); ++row) {
        clear(matrix.row(row));
        if (row < matrix.columns) set(matrix, row, row, 1);
    }
}

} // namespace nk::blas
