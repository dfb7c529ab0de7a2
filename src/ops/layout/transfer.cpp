#include "ops/layout/transfer.hpp"

#include "ops/convert/blocks.hpp"
#include "ops/pack/pack.hpp"

#include <algorithm>
#include <limits>

namespace nk::layout {
namespace {

// Moves pieces between the buffer and the other side, in either direction.
class Mover final : public PieceVisitor {
  public:
    // A scatter has no fill.
    Mover(const KernelTable &table, const Byte *source, nk_type_t from, Byte *target, nk_type_t to, const Byte *fill)
        : table_(table), source_(source), from_(from), target_(target), to_(to), fill_(fill) {}

    void visit(bool is_inside, std::span<const Start> starts, std::span<const Loop> loops) override {
        const bool reads_buffer = fill_ != nullptr;
        const ptrdiff_t size = as_stride(bytes_of(reads_buffer ? from_ : to_, 1));
        Nest nest;
        for (const Loop &loop : loops)
            nest.add(reads_buffer ? Loop{loop.count, loop.source_stride * size, loop.target_stride}
                                  : Loop{loop.count, loop.target_stride, loop.source_stride * size});
        Start in_bytes[most_starts];
        std::ranges::transform(starts, in_bytes, [&](const Start &start) {
            return reads_buffer ? Start{start.source * size, start.target} : Start{start.target, start.source * size};
        });
        if (is_inside)
            nest.copy(table_, source_, from_, target_, to_, {in_bytes, starts.size()});
        else if (reads_buffer)
            nest.copy(table_, fill_, to_, target_, to_, {in_bytes, starts.size()});
    }

  private:
    const KernelTable &table_;
    const Byte *source_;
    nk_type_t from_;
    Byte *target_;
    nk_type_t to_;
    const Byte *fill_;
};

// Does nothing, for a lowering that only checks the page table.
class Bystander final : public PieceVisitor {
    void visit(bool, std::span<const Start>, std::span<const Loop>) override {}
};

// Covers a range of the row-major order of some axes with a few boxes. For each, it sets those axes of `box` and calls
// visit(first), with the box's first position in that order.
template <class Visit>
void for_boxes(const size_t *extents, Range axes, Range range, Box &box, const Visit &visit) {
    for (size_t at = range.begin; at < range.end;) {
        size_t inner = 1; // the elements of the finer axes
        size_t count = 1;
        bool is_cut = false;
        for (size_t axis = axes.end; axis-- != axes.begin; inner *= extents[axis]) {
            // Most calls take the whole box, which needs none of the slow divisions.
            box.first[axis] = at == 0 ? 0 : at / inner % extents[axis];
            const size_t rest = extents[axis] - box.first[axis];
            box.extents[axis] = is_cut ? 1 : rest * inner <= range.end - at ? rest : (range.end - at) / inner;
            count *= box.extents[axis];
            is_cut |= box.extents[axis] != extents[axis];
        }
        visit(at);
        at += count;
    }
}

// Calls move(box, row, column) on boxes that cover some rows and columns of a matrix with these strides.
template <class Move>
void for_block(const PlacedBox &placed, Range rows, Range columns, ptrdiff_t row_stride, ptrdiff_t column_stride,
               const Move &move) {
    if (rows.empty() || columns.empty()) return; // beside an extent of 0, the others may overflow a stride
    const Range row_axes{0, placed.row_axes};
    const Range column_axes{placed.row_axes, placed.placement.axes};
    Box box;
    for (auto [axes, stride] : {std::pair{row_axes, row_stride}, {column_axes, column_stride}})
        for (size_t axis = axes.end; axis-- != axes.begin; stride = offset(placed.extents[axis], stride))
            box.strides[axis] = stride;
    for_boxes(placed.extents, row_axes, rows, box, [&](size_t row) {
        for_boxes(placed.extents, column_axes, columns, box, [&](size_t column) { move(box, row, column); });
    });
}

// Shares out a matrix's rows, or the columns of a few long ones.
template <class Move>
Status share_out(const PlacedBox &placed, const Matrix &shape, const Execution &execution, const Move &move) {
    constexpr size_t unit = 64; // of a transposed block
    const Range rows = execution.share({0, shape.rows}, 1);
    const Range columns{0, shape.columns};
    if (rows.empty()) return NK_SUCCESS;
    const auto move_block = [&](Range some_rows, Range some_columns) {
        for_block(placed, some_rows, some_columns, shape.grid.row_stride, shape.grid.column_stride, move);
    };
    const auto cycles = [&](size_t count) { return static_cast<double>(bytes_of(placed.type, count)) / 4; };
    if (execution.executor == nullptr && execution.progress == nullptr) {
        move_block(rows, columns);
        return NK_SUCCESS;
    }
    if (rows.size() <= unit)
        return run_ranges(execution, columns, unit, cycles(rows.size()), [&](Range some) { move_block(rows, some); });
    return run_ranges(execution, rows, unit, cycles(columns.size()), [&](Range some) { move_block(some, columns); });
}

Status require_pages(const PlacedBox &placed) {
    if (placed.placement.page_ids == nullptr) return NK_SUCCESS;
    Box box;
    std::copy_n(placed.extents, NK_MAX_AXES, box.extents);
    Bystander bystander;
    return lower(placed.placement, box, bystander);
}

// Rounds and saturates as nk_convert does, for the integer types that it lacks.
template <class Integer>
Integer saturated(double value) {
    using Limits = std::numeric_limits<Integer>;
    const double rounded = value != value ? 0 : __builtin_nearbyint(value); // NOLINT(misc-redundant-expression)
    return rounded >= static_cast<double>(Limits::max())
               ? Limits::max()
               : static_cast<Integer>(std::max(rounded, static_cast<double>(Limits::min())));
}

void convert_fill(const KernelTable &table, double fill, nk_type_t type, Byte *element) {
    if (is_storable(type))
        convert::read_all(table, {{reinterpret_cast<const Byte *>(&fill), 0, sizeof fill}, NK_TYPE_F64, 1, 1}, type,
                          plain_rows(element, 0, type));
    else
        store(element, type == NK_TYPE_I32   ? saturated<int32_t>(fill)
                       : type == NK_TYPE_U32 ? saturated<uint32_t>(fill)
                                             : saturated<int64_t>(fill));
}

} // namespace

void copy_box(const KernelTable &table, const Placement &placement, const Box &box, const Byte *data, nk_type_t from,
              const Byte *fill, Byte *target, nk_type_t to) {
    Mover mover(table, data, from, target, to, fill);
    lower(placement, box, mover);
}

Status gather(const KernelTable &table, const PlacedBox &source, const Output &target, const Execution &execution) {
    if (target.rows == 0 || target.columns == 0) return NK_SUCCESS;
    NK_TRY(require_pages(source));
    Byte fill[sizeof(double)];
    convert_fill(table, source.fill, target.type, fill);
    return share_out(source, target.read_only(), execution, [&](const Box &box, size_t row, size_t column) {
        copy_box(table, source.placement, box, source.data, source.type, fill, target.grid.at(row, column).data,
                 target.type);
    });
}

Status scatter(const KernelTable &table, const Matrix &source, const PlacedBox &target, const Execution &execution) {
    if (source.rows == 0 || source.columns == 0) return NK_SUCCESS;
    NK_TRY(require_pages(target));
    NK_TRY(require_no_overlap(target));
    return share_out(target, source, execution, [&](const Box &box, size_t row, size_t column) {
        Mover mover(table, source.grid.at(row, column).data, source.type, target.data, target.type, nullptr);
        lower(target.placement, box, mover);
    });
}

Status pack_box(const KernelTable &table, const PlacedBox &source, const pack::PackLayout &layout, Byte *packed,
                const Execution &execution) {
    // For one item, so that they are packed while still in the second-level cache.
    constexpr size_t copied_bytes = size_t{128} << 10;
    if (layout.rows != 0 && layout.depth != 0) NK_TRY(require_pages(source));
    const Range rows = execution.share({0, layout.rows}, panel_lanes);
    const size_t stride = bytes_of(source.type, layout.depth);
    const size_t length = round_up(1 + copied_bytes / (stride + 1), panel_lanes);
    const Work work{divide_up(rows.size(), length),
                    execution.workers_for(static_cast<double>(rows.size()) * static_cast<double>(stride)),
                    round_up(smaller(length, rows.size()) * stride + 1, line_bytes)};
    Byte fill[sizeof(double)];
    convert_fill(table, source.fill, source.type, fill);
    NK_TRY(run_workers(execution, work, [&](Worker &worker) {
        const Grid plain = plain_rows(worker.scratch(), stride, source.type);
        for (size_t item = 0; worker.next(item);) {
            const Range some = rows.from(rows.begin + item * length, length);
            for_block(source, some, {0, layout.depth}, plain.row_stride, plain.column_stride,
                      [&](const Box &box, size_t row, size_t column) {
                          copy_box(table, source.placement, box, source.data, source.type, fill,
                                   plain.at(row - some.begin, column).data, source.type);
                      });
            pack::store_rows(table, {plain.read_only(), source.type, some.size(), layout.depth}, layout, some.begin,
                             some, packed, {});
        }
    }));
    pack::finish_window(layout, rows, packed, execution);
    return NK_SUCCESS;
}

} // namespace nk::layout
