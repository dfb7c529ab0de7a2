#include "ops/tile/tiles.hpp"

#include "contract/rows.hpp"
#include "ops/attention/mask.hpp"
#include "ops/convert/blocks.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace nk::tile {
namespace {

constexpr size_t piece_columns = 1024;
using Piece = Byte[piece_columns * sizeof(float)];

void hide(Byte *floats, Range columns) {
    for (size_t column = columns.begin; column < columns.end; ++column)
        store(floats + column * sizeof(float), -HUGE_VALF);
}

float larger_or_nan(float so_far, float found) { return found > so_far || std::isnan(found) ? found : so_far; }

// A fill copies runs of this many elements, which are whole bytes in every type.
constexpr size_t run_columns = 128;

// For the types that only results have, and that the conversions therefore lack.
template <class Integer>
void fill_integers(double value, size_t count, Byte *run) {
    using Limits = std::numeric_limits<Integer>;
    const double whole = std::isnan(value) ? 0 : std::nearbyint(value);
    const Integer code = whole >= static_cast<double>(Limits::max())   ? Limits::max()
                         : whole <= static_cast<double>(Limits::min()) ? Limits::min()
                                                                       : static_cast<Integer>(whole);
    for (size_t index = 0; index < count; ++index) store(run + index * sizeof code, code);
}

// Writes `count` adjacent elements, at most run_columns, that all have this value.
void fill_run(const KernelTable &table, nk_type_t type, double value, size_t count, Byte *run) {
    if (type == NK_TYPE_I32) return fill_integers<int32_t>(value, count, run);
    if (type == NK_TYPE_U32) return fill_integers<uint32_t>(value, count, run);
    if (type == NK_TYPE_I64) return fill_integers<int64_t>(value, count, run);
    double values[run_columns];
    std::fill_n(values, count, value);
    const ConstGrid source{reinterpret_cast<const Byte *>(values), sizeof values, sizeof value};
    convert::read_all(table, {source, NK_TYPE_F64, 1, count}, type, plain_rows(run, bytes_of(type, count), type));
}

} // namespace

// Calls visit(floats, columns, buffer) on each piece of a row.
template <class Visit>
void Tiles::read(const Matrix &tile, size_t row, const Visit &visit) const {
    alignas(line_bytes) Piece buffer;
    for (size_t first = 0; first < tile.columns; first += piece_columns) {
        const Range columns = Range{0, tile.columns}.from(first, piece_columns);
        visit(convert::row_as_f32(table_, tile, row, columns, buffer), columns, buffer);
    }
}

// Calls change(floats, columns, results) on each piece of a row, and stores the results.
template <class Change>
void Tiles::change(const Matrix &tile, size_t row, const Output &target, const Change &change) const {
    read(tile, row, [&](const Byte *floats, Range columns, Byte *buffer) {
        Byte *const results = convert::place_for_row(target, row, columns, buffer);
        change(floats, columns, results);
        convert::write_row(table_, results, target, row, columns);
    });
}

void Tiles::fill(const Output &tile, double value) const {
    if (tile.rows == 0 || tile.columns == 0) return;
    alignas(line_bytes) Byte run[run_columns * sizeof(double)];
    fill_run(table_, tile.type, value, smaller(run_columns, tile.columns), run);
    const size_t size = bytes_of(tile.type, 1);
    if (!tile.has_plain_rows() && elements[tile.type].bits >= 8) {
        for (size_t row = 0; row < tile.rows; ++row)
            for (size_t column = 0; column < tile.columns; ++column)
                std::memcpy(tile.grid.at(row, column).data, run, size);
        return;
    }
    const size_t row_bytes = bytes_of(tile.type, tile.columns);
    const size_t run_bytes = bytes_of(tile.type, run_columns);
    const size_t last_bits = tile.columns % 8 * elements[tile.type].bits % 8;
    for (size_t row = 0; row < tile.rows; ++row) {
        Byte *const bytes = tile.grid.at(row, 0).data;
        for (size_t at = 0; at < row_bytes; at += run_bytes)
            std::memcpy(bytes + at, run, smaller(run_bytes, row_bytes - at));
        if (last_bits != 0) bytes[row_bytes - 1] &= static_cast<Byte>((1U << last_bits) - 1);
    }
}

void Tiles::score_piece(const Scoring &scoring, size_t row, Range columns, const Byte *floats, Byte *results) const {
    if (scoring.has_mask()) {
        alignas(line_bytes) Piece entries;
        const Matrix &mask = scoring.mask;
        if (results != floats) std::memcpy(results, floats, columns.size() * sizeof(float));
        attention::read_mask_entries(table_, mask, mask.rows == 1 ? 0 : row, columns, entries);
        rows_.mask(results, columns.size(), scoring.scale, entries, attention::hidden_value(mask.type));
    } else
        rows_.multiply(floats, columns.size(), scoring.scale, results);
    int64_t position = 0;
    if (__builtin_add_overflow(scoring.position, row, &position)) position = INT64_MAX;
    const Range kept = scoring.band.keys(position, columns.end);
    hide(results, {0, larger(kept.begin, columns.begin) - columns.begin});
    hide(results, {larger(kept.end, columns.begin) - columns.begin, columns.size()});
}

void Tiles::score(const Output &scores, const Scoring &scoring) const {
    for (size_t row = 0; row < scores.rows && scores.columns != 0; ++row)
        change(scores.read_only(), row, scores, [&](const Byte *floats, Range columns, Byte *results) {
            score_piece(scoring, row, columns, floats, results);
        });
}

float Tiles::largest(const Matrix &tile, size_t row, float base) const {
    read(tile, row, [&](const Byte *floats, Range columns, Byte *) {
        base = larger_or_nan(base, rows_.largest(floats, columns.size()));
    });
    return base;
}

float Tiles::sum(const Matrix &tile, size_t row) const {
    float total = 0;
    read(tile, row, [&](const Byte *floats, Range columns, Byte *) { total += rows_.sum(floats, columns.size()); });
    return total;
}

void Tiles::exponentiate(const Output &tile, size_t row, float base) const {
    change(tile.read_only(), row, tile, [&](const Byte *floats, Range columns, Byte *results) {
        rows_.exponentiate(floats, columns.size(), base, results);
    });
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

float Tiles::softmax_step(const Matrix &scores, const Scoring &scoring, size_t row, float &maximum, float &sum,
                          const Output &weights) const {
    alignas(line_bytes) Piece scored;
    Range held; // the columns in `scored`, so that a row of one piece is scored only once
    const auto score_once = [&](const Byte *floats, Range columns) -> const Byte * {
        if (scoring.changes_nothing()) return floats;
        if (columns != held) score_piece(scoring, row, columns, floats, scored);
        held = columns;
        return scored;
    };
    float raised = maximum;
    read(scores, row, [&](const Byte *floats, Range columns, Byte *) {
        raised = larger_or_nan(raised, rows_.largest(score_once(floats, columns), columns.size()));
    });
    float total = 0;
    change(scores, row, weights, [&](const Byte *floats, Range columns, Byte *results) {
        total += rows_.exponentiate(score_once(floats, columns), columns.size(), raised, results);
    });
    const float alpha = raised == maximum ? 1 : std::exp(maximum - raised);
    sum = alpha * sum + total;
    maximum = raised;
    return alpha;
}

} // namespace nk::tile
