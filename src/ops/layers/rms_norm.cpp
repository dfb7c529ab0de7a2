// RMSNorm. A section goes through the kernels in pieces of a fixed length from its own start, so its bits depend
// neither on its strides nor on its place in the row. Sections of one piece are read and written many at a time.
#include "ops/layers/block.hpp"
#include "ops/layers/layers.hpp"

#include <cmath>

namespace nk::layers {
namespace {

constexpr size_t piece_columns = 1024;
constexpr size_t block_elements = 4 * piece_columns;

// Elements that share bytes can be read only from a multiple of this.
constexpr size_t read_unit = 32;
using Piece = Byte[(piece_columns + read_unit) * sizeof(float)];

// row_as_f32 from any column.
const Byte *read_piece(const KernelTable &table, const Matrix &source, size_t row, Range columns, Piece buffer) {
    const size_t lead = elements[source.type].bits < 8 ? columns.begin % read_unit : 0;
    return convert::row_as_f32(table, source, row, {columns.begin - lead, columns.end}, buffer) + lead * sizeof(float);
}

double factor_for(double squares, const RmsNorm &norm) {
    const double mean = squares / static_cast<double>(norm.depth) + norm.epsilon;
    return mean == 0 ? 0 : 1 / std::sqrt(mean);
}

// A block of whole sections, which is at most one piece wide. This function and the next are not inlined, so that the
// stack holds the buffers of only one.
[[gnu::noinline]] void normalize_block(const KernelTable &table, const Matrix &x, const Block &block,
                                       const RmsNorm &norm, const Output &y) {
    alignas(line_bytes) Byte values[block_elements * sizeof(float)];
    alignas(line_bytes) Piece weights;
    const bool shares_weight = norm.weight != nullptr && norm.weight->columns == norm.depth;
    const Range weighted = shares_weight ? Range{0, norm.depth} : block.columns;
    const Byte *const gains = norm.weight != nullptr ? read_piece(table, *norm.weight, 0, weighted, weights) : nullptr;
    const Byte *const floats = block.read(table, x, values);
    Byte *const results = block.place(y, values);
    // Finding several factors first lets their divisions and square roots overlap.
    constexpr size_t most_factors = 16;
    double factors[most_factors];
    const size_t step = norm.depth * sizeof(float);
    const Range all{0, block.size() * sizeof(float)};
    size_t gain = 0;
    for (size_t first = 0; first < all.end; first += most_factors * step) {
        const size_t end = all.from(first, most_factors * step).end;
        for (size_t at = first, index = 0; at < end; at += step, ++index)
            factors[index] = factor_for(table.layers->sum_squares(floats + at, norm.depth), norm);
        for (size_t at = first, index = 0; at < end; at += step, ++index) {
            table.layers->normalize(floats + at, norm.depth, factors[index], gains != nullptr ? gains + gain : nullptr,
                                    results + at);
            gain = gain + step == weighted.size() * sizeof(float) ? 0 : gain + step;
        }
    }
    block.write(table, results, y);
}

[[gnu::noinline]] void normalize_section(const KernelTable &table, const Matrix &x, size_t row, Range section,
                                         const RmsNorm &norm, const Output &y) {
    alignas(line_bytes) Piece values;
    alignas(line_bytes) Piece weights;
    const Byte *floats = nullptr;
    double squares = 0;
    for (size_t first = section.begin; first < section.end; first += piece_columns) {
        const Range columns = section.from(first, piece_columns);
        floats = read_piece(table, x, row, columns, values);
        squares += table.layers->sum_squares(floats, columns.size());
    }
    const double factor = factor_for(squares, norm);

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
    // A block can neither begin within a byte nor hold part of a section.
    const bool takes_blocks = norm.depth <= piece_columns && elements[x.type].bits >= 8;
    const size_t block_heads = takes_blocks ? piece_columns / norm.depth : 1;
    const size_t block_rows = takes_blocks && x.columns <= piece_columns ? block_elements / x.columns : 1;
    return run_ranges(execution, execution.share({0, x.rows * heads}, 1), 1, cycles_each, [&](Range sections) {
        size_t row = sections.begin / heads;
        size_t head = sections.begin % heads;
        for (size_t left = sections.size(); left != 0;) {
            const size_t across = smaller(smaller(block_heads, heads - head), left);
            const size_t down = across == heads && left > heads ? smaller(block_rows, left / heads) : 1;
            const Range columns{head * norm.depth, (head + across) * norm.depth};
            if (takes_blocks)
                normalize_block(table, x, {{row, row + down}, columns}, norm, y);
            else
                normalize_section(table, x, row, columns, norm, y);
            left -= down * across;
            head += across;
            if (head < heads) continue;
            head = 0;
            row += down;
        }
    });
}

} // namespace nk::layers
