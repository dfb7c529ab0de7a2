// RMSNorm. A section goes through the kernels in pieces of a fixed length from its own start, so its bits depend
// neither on its strides nor on its place in the row.
#include "ops/convert/blocks.hpp"
#include "ops/layers/layers.hpp"

#include <cmath>

namespace nk::layers {
namespace {

constexpr size_t piece_columns = 1024;

// Elements that share bytes can be read only from a multiple of this.
constexpr size_t read_unit = 32;
using Piece = Byte[(piece_columns + read_unit) * sizeof(float)];

// row_as_f32 from any column.
const Byte *read_piece(const KernelTable &table, const Matrix &source, size_t row, Range columns, Piece buffer) {
    const size_t lead = elements[source.type].bits < 8 ? columns.begin % read_unit : 0;
    return convert::row_as_f32(table, source, row, {columns.begin - lead, columns.end}, buffer) + lead * sizeof(float);
}

void normalize_section(const KernelTable &table, const Matrix &x, size_t row, Range section, const RmsNorm &norm,
                       const Output &y) {
    alignas(line_bytes) Piece values;
    alignas(line_bytes) Piece weights;
    const Byte *floats = nullptr;
    double squares = 0;
    for (size_t first = section.begin; first < section.end; first += piece_columns) {
        const Range columns = section.from(first, piece_columns);
        floats = read_piece(table, x, row, columns, values);
        squares += table.layers->sum_squares(floats, columns.size());
    }
    const double mean = squares / static_cast<double>(norm.depth) + norm.epsilon;
    const double factor = mean == 0 ? 0 : 1 / std::sqrt(mean);

    const size_t weight_start = norm.weight != nullptr && norm.weight->columns == norm.depth ? section.begin : 0;
    for (size_t first = section.begin; first < section.end; first += piece_columns) {
        const Range columns = section.from(first, piece_columns);
        if (norm.depth > piece_columns) floats = read_piece(table, x, row, columns, values);
        const Range weighted{columns.begin - weight_start, columns.end - weight_start};
        const Byte *gains = norm.weight != nullptr ? read_piece(table, *norm.weight, 0, weighted, weights) : nullptr;
        Byte *const results = convert::place_for_row(y, row, columns, values);
        table.layers->normalize(floats, columns.size(), factor, gains, results);
        convert::write_row(table, results, y, row, columns);
    }
}

} // namespace

Status rms_norm(const KernelTable &table, const Matrix &x, const RmsNorm &norm, const Output &y,
                const Execution &execution) {
    if (x.columns == 0) return NK_SUCCESS;
    const size_t heads = x.columns / norm.depth;
    constexpr double cycles_for_root = 80;
    const double cycles_each = cycles_for_root + static_cast<double>(norm.depth) / 2;
    return run_ranges(execution, execution.share({0, x.rows * heads}, 1), 1, cycles_each, [&](Range sections) {
        size_t row = sections.begin / heads;
        size_t head = sections.begin % heads;
        for (size_t left = sections.size(); left != 0; --left) {
            normalize_section(table, x, row, {head * norm.depth, (head + 1) * norm.depth}, norm, y);
            if (++head < heads) continue;
            head = 0;
            ++row;
        }
    });
}

} // namespace nk::layers
