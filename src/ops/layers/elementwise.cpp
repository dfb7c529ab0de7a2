// The operations in which each element stands alone. They cut a matrix into blocks and see each as one plain row of
// f32, so a narrow or a transposed matrix fills the vectors too, and one long row is shared among threads.
#include "ops/layers/block.hpp"
#include "ops/layers/layers.hpp"

#include <cstring>

namespace nk::layers {
namespace {

constexpr size_t block_elements = 1024;

// Calls visit(block) on blocks of at most `elements` elements and `widest` columns, which is a multiple of 32. The
// special cases spare one short row any integer division, which would take as long as the row's arithmetic.
template <class Visit>
Status for_blocks(const Output &y, size_t elements, size_t widest, double cycles_each, const Execution &execution,
                  const Visit &visit) {
    if (y.rows == 0 || y.columns == 0) return NK_SUCCESS;
    const size_t width = smaller(y.columns, widest);
    const size_t height = y.rows == 1 ? 1 : smaller(y.rows, elements / width);
    const size_t across = y.columns == width ? 1 : divide_up(y.columns, width);
    const Range blocks = execution.share({0, (y.rows == height ? 1 : divide_up(y.rows, height)) * across}, 1);
    return run_ranges(execution, blocks, 1, cycles_each * static_cast<double>(height * width), [&](Range some) {
        for (size_t index = some.begin; index < some.end; ++index) {
            const size_t down = index < across ? 0 : index / across;
            visit(Block{Range{0, y.rows}.from(down * height, height),
                        Range{0, y.columns}.from((index - down * across) * width, width)});
        }
    });
}

// A cache line of a transposed operand holds 16 rows, so its blocks are at least that tall.
size_t widest_block(bool any_is_transposed) { return any_is_transposed ? block_elements / 16 : block_elements; }

// Whether `gate` and `up` are the even and the odd columns of one matrix with plain rows.
bool are_interleaved(const Matrix &gate, const Matrix &up) {
    const ptrdiff_t size = as_stride(bytes_of(gate.type, 1));
    return gate.type == up.type && gate.grid.column_stride == 2 * size && up.grid.column_stride == 2 * size &&
           (gate.rows == 1 || gate.grid.row_stride == up.grid.row_stride) &&
           reinterpret_cast<uintptr_t>(up.grid.data) - reinterpret_cast<uintptr_t>(gate.grid.data) == magnitude(size);
}

// Calls combine(gates, ups, count, spare, results) on blocks. `spare` may be `gates`, and `results` any of the three.
// Interleaved operands are read as the one matrix that they are, since reading every other element is slow.
template <class Combine>
Status for_gated_blocks(const KernelTable &table, const Gating &gating, const Execution &execution,
                        const Combine &combine) {
    const Matrix &gate = gating.gate;
    const Output &y = gating.y;
    const bool interleaved = are_interleaved(gate, gating.up);
    const size_t widest =
        widest_block(gate.is_transposed() || gating.up.is_transposed() || y.read_only().is_transposed());
    return for_blocks(y, block_elements, widest, 1, execution, [&](const Block &block) {
        alignas(line_bytes) Byte buffers[2][block_elements * sizeof(float)];
        const Byte *gates = buffers[0];
        const Byte *ups = buffers[1];
        if (interleaved) {
            alignas(line_bytes) Byte pairs[sizeof buffers];
            const Matrix both{
                {gate.grid.data, gate.grid.row_stride, gate.grid.column_stride / 2}, gate.type, y.rows, 2 * y.columns};
            const Block wide{block.rows, {2 * block.columns.begin, 2 * block.columns.end}};
            table.layers->split_pairs(wide.read(table, both, pairs), block.size(), buffers[0], buffers[1]);
        } else {
            gates = block.read(table, gate, buffers[0]);
            ups = block.read(table, gating.up, buffers[1]);
        }
        Byte *const results = block.place(y, buffers[0]);
        combine(gates, ups, block.size(), buffers[0], results);
        block.write(table, results, y);
    });
}

} // namespace

Status activate(const KernelTable &table, nk_activation_t activation, const Matrix &x, const Output &y,
                const Execution &execution) {
    const size_t widest = widest_block(x.is_transposed() || y.read_only().is_transposed());
    return for_blocks(y, block_elements, widest, 1, execution, [&](const Block &block) {
        alignas(line_bytes) Byte buffer[block_elements * sizeof(float)];
        Byte *const results = block.place(y, buffer);
        table.layers->activate[activation](block.read(table, x, buffer), block.size(), results);
        block.write(table, results, y);
    });
}

Status apply_gate(const KernelTable &table, nk_activation_t activation, const Gating &gating,
                  const Execution &execution) {
    return for_gated_blocks(table, gating, execution,
                            [&](const Byte *gates, const Byte *ups, size_t count, Byte *spare, Byte *results) {
                                table.layers->activate[activation](gates, count, spare);
                                table.layers->multiply(spare, ups, count, results);
                            });
}

Status apply_swiglu(const KernelTable &table, Swiglu swiglu, const Gating &gating, const Execution &execution) {
    return for_gated_blocks(table, gating, execution,
                            [&](const Byte *gates, const Byte *ups, size_t count, Byte *, Byte *results) {
                                table.layers->clamped_swiglu(gates, ups, count, swiglu, results);
                            });
}

// Channels are in the lanes, so each block transposes its coefficients, a few knots at a time.
Status apply_spline(const KernelTable &table, const Matrix &x, const Spline &spline, const Output &y,
                    const Execution &execution) {
    constexpr size_t elements = 16 * spline_channels;
    constexpr size_t knots_at_once = 32;
    constexpr size_t knot_bytes = spline_channels * sizeof(float);
    const Range all_knots{0, spline.coefficients.columns};
    const auto cycles_each = static_cast<double>(all_knots.size());
    return for_blocks(y, elements, spline_channels, cycles_each, execution, [&](const Block &block) {
        alignas(line_bytes) Byte buffer[elements * sizeof(float)];
        alignas(line_bytes) Byte sums[elements * sizeof(float)];
        alignas(line_bytes) Byte coefficients[knots_at_once * knot_bytes];
        std::memset(sums, 0, block.size() * sizeof(float));
        if (block.columns.size() != spline_channels)
            std::memset(coefficients, 0, smaller(all_knots.size(), knots_at_once) * knot_bytes);
        const Byte *const floats = block.read(table, x, buffer);
        for (size_t first = 0; first < all_knots.end; first += knots_at_once) {
            const Range some = all_knots.from(first, knots_at_once);
            convert::read_block(table, spline.coefficients, block.columns, some, NK_TYPE_F32,
                                plain_rows(coefficients, knot_bytes, NK_TYPE_F32).transposed());
            const Knots knots{coefficients, some.size(), spline.origin + static_cast<double>(first) * spline.step,
                              1 / spline.step};
            for (size_t start = 0; start < block.size() * sizeof(float); start += block.row_bytes())
                table.layers->add_knots(floats + start, block.columns.size(), knots, sums + start);
        }
        block.write(table, sums, y);
    });
}

} // namespace nk::layers
