#include "ops/attention/tiles.hpp"

#include "contract/rows.hpp"
#include "ops/attention/problem.hpp"
#include "ops/convert/blocks.hpp"

#include <cmath>
#include <cstring>

namespace nk {
namespace {

constexpr size_t piece_columns = 1024;
using Piece = Byte[piece_columns * sizeof(float)];

void hide(Byte *floats, Range columns) {
    for (size_t column = columns.begin; column < columns.end; ++column)
        store(floats + column * sizeof(float), -HUGE_VALF);
}

} // namespace

// Calls visit(floats, columns, buffer) on each piece of a row.
template <class Visit>
void Tiles::read(const Matrix &tile, size_t row, const Visit &visit) const {
    alignas(line_bytes) Piece buffer;
    for (size_t first = 0; first < tile.columns; first += piece_columns) {
        const Range columns = Range{0, tile.columns}.from(first, piece_columns);
        visit(row_as_f32(table_, tile, row, columns, buffer), columns, buffer);
    }
}

// Calls change(floats, columns, results) on each piece of a row, and stores the results.
template <class Change>
void Tiles::change(const Matrix &tile, size_t row, const Output &target, const Change &change) const {
    read(tile, row, [&](const Byte *floats, Range columns, Byte *buffer) {
        Byte *const results = place_for_row(target, row, columns, buffer);
        change(floats, columns, results);
        write_row(table_, results, target, row, columns);
    });
}

void Tiles::zero(const Output &tile) const {
    for (size_t row = 0; row < tile.rows && tile.columns != 0; ++row) {
        if (tile.has_plain_rows()) std::memset(tile.grid.at(row, 0).data, 0, bytes_of(tile.type, tile.columns));
        for (size_t column = 0; column < tile.columns && !tile.has_plain_rows(); ++column)
            std::memset(tile.grid.at(row, column).data, 0, bytes_of(tile.type, 1));
    }
}

void Tiles::scale_band(const Output &scores, float scale, int64_t position, Band band) const {
    for (size_t row = 0; row < scores.rows && scores.columns != 0; ++row, position += position < INT64_MAX ? 1 : 0) {
        const Range seen = band.keys(position, scores.columns);
        change(scores.read_only(), row, scores, [&](const Byte *floats, Range columns, Byte *results) {
            rows_.multiply(floats, columns.size(), scale, results);
            const Range kept = seen.within(columns);
            hide(results, {0, larger(kept.begin, columns.begin) - columns.begin});
            hide(results, {larger(kept.end, columns.begin) - columns.begin, columns.size()});
        });
    }
}

void Tiles::scale_mask(const Output &scores, float scale, const Matrix &mask) const {
    alignas(line_bytes) Piece entries;
    for (size_t row = 0; row < scores.rows && scores.columns != 0; ++row)
        change(scores.read_only(), row, scores, [&](const Byte *, Range columns, Byte *results) {
            rows_.mask(results, columns.size(), scale,
                       row_as_f32(table_, mask, mask.rows == 1 ? 0 : row, columns, entries), hidden_value(mask.type));
        });
}

float Tiles::largest(const Matrix &tile, size_t row, float base) const {
    read(tile, row, [&](const Byte *floats, Range columns, Byte *) {
        const float found = rows_.largest(floats, columns.size());
        if (found > base || std::isnan(found)) base = found;
    });
    return base;
}

float Tiles::sum(const Matrix &tile, size_t row) const {
    float total = 0;
    read(tile, row, [&](const Byte *floats, Range columns, Byte *) { total += rows_.sum(floats, columns.size()); });
    return total;
}

float Tiles::exponentiate(const Matrix &tile, size_t row, float base, const Output &target) const {
    float total = 0;
    change(tile, row, target, [&](const Byte *floats, Range columns, Byte *results) {
        total += rows_.exponentiate(floats, columns.size(), base, results);
    });
    return total;
}

void Tiles::multiply(const Output &tile, size_t row, float factor) const {
    change(tile.read_only(), row, tile, [&](const Byte *floats, Range columns, Byte *results) {
        rows_.multiply(floats, columns.size(), factor, results);
    });
}

void Tiles::divide(const Matrix &tile, size_t row, float divisor, const Output &target) const {
    change(tile, row, target, [&](const Byte *floats, Range columns, Byte *results) {
        if (divisor == 0)
            std::memset(results, 0, columns.size() * sizeof(float));
        else
            rows_.divide(floats, columns.size(), divisor, results);
    });
}

float Tiles::softmax_step(const Matrix &scores, size_t row, float &maximum, float &sum, const Output &weights) const {
    const float raised = largest(scores, row, maximum);
    const float alpha = raised == maximum ? 1 : std::exp(maximum - raised);
    sum = alpha * sum + exponentiate(scores, row, raised, weights);
    maximum = raised;
    return alpha;
}

} // namespace nk
