#include "ops/q_matmul/window.hpp"

#include "ops/layout/queries.hpp"
#include "ops/layout/transfer.hpp"

#include <algorithm>

namespace nk::q_matmul {
namespace {

// The placement's axes are an output and a tap for each side, and then the channel. Its dimensions are the two sides
// and the channel.
constexpr size_t channel_dimension = 2;
constexpr size_t channel_coordinate = 4;

} // namespace

WindowPlan::WindowPlan(const Convolution &convolution, size_t down, size_t across) : convolution_(convolution) {
    const Images &x = convolution.x;
    const FilterLayout &filters = convolution.filters;
    const size_t tile[] = {down, filters.extents[row_axis], across, filters.extents[column_axis]};
    placement_.axes = channel_coordinate + 1;
    placement_.dimension_count = channel_dimension + 1;
    for (size_t side = 0; side < 2; ++side) {
        const size_t *const extents = tile + 2 * side;
        nk_dimension_t projection{.extent = x.extents[row_axis + side],
                                  .scales = {},
                                  .offset = {},
                                  .divisor = {1, 0},
                                  .wraps = 0,
                                  .reserved = 0};
        projection.scales[0].value = static_cast<int64_t>(convolution.geometry.strides[side]);
        projection.scales[1].value = static_cast<int64_t>(convolution.geometry.dilations[side]);
        const layout::Projection bound{
            {projection.scales[0].value, projection.scales[1].value}, 0, 1, static_cast<int64_t>(projection.extent)};
        const layout::Compacted compacted = layout::compact_dimension(projection, bound, {extents, 2}, false);

        const bool is_compact = is_compact_[side] = compacted.box.extent <= extents[0] * extents[1];
        const auto step_of = [&](size_t axis) { return static_cast<size_t>(compacted.box.scales[axis].value); };
        sides_[side] = {extents[0], extents[1], is_compact ? step_of(0) : extents[1], is_compact ? step_of(1) : 1};
        layout::Projection &placed = placement_.dimensions[side] = {{}, 0, 1, bound.extent};
        placed.scales[2 * side] = is_compact ? static_cast<int64_t>(compacted.step) : bound.scales[0];
        placed.scales[2 * side + 1] = bound.scales[1];
    }
    layout::Projection &channels = placement_.dimensions[channel_dimension];
    channels.scales[channel_coordinate] = 1;
    channels.extent = static_cast<int64_t>(x.extents[channel_axis]);
    if (filters.is_depthwise()) channels.divisor = static_cast<int64_t>(filters.outputs() / filters.groups);
    const layout::Digit digits[] = {{0, x.extents[row_axis], x.strides[row_axis]},
                                    {1, x.extents[column_axis], x.strides[column_axis]},
                                    {channel_dimension, x.extents[channel_axis], x.strides[channel_axis]}};
    for (const layout::Digit &digit : digits) placement_.add_storage(digit.dimension, digits);
}

Window WindowPlan::copy(const KernelTable &table, const OutputTile &tile, Range channels, size_t column_stride,
                        Byte *target) const {
    Window window{{sides_[0], sides_[1]}, column_stride, 0};
    layout::Placement placement = placement_;
    layout::Box box;
    size_t stride = column_stride;
    for (size_t side = 2; side-- != 0;) {
        WindowSide &copied = window.sides[side];
        copied.outputs = tile.sides[side].size();
        const size_t cells = copied.cells_for(copied.outputs);
        box.extents[2 * side] = is_compact_[side] ? cells : copied.outputs;
        box.extents[2 * side + 1] = is_compact_[side] ? 1 : copied.taps;
        box.strides[2 * side] = offset(box.extents[2 * side + 1], as_stride(stride));
        box.strides[2 * side + 1] = as_stride(stride);
        placement.dimensions[side].first = static_cast<int64_t>(
            tile.sides[side].begin * convolution_.geometry.strides[side] - convolution_.geometry.padding[side]);
        window.row_stride = stride;
        stride *= cells;
    }
    box.first[channel_coordinate] = channels.begin;
    box.extents[channel_coordinate] = channels.size();
    box.strides[channel_coordinate] = 1;
    const Images &x = convolution_.x;
    const auto fill = static_cast<Byte>(convolution_.requantization.x_zero);
    layout::copy_box(table, placement, box, x.data + offset(tile.image, x.strides[batch_axis]), x.type, &fill, target,
                     x.type);
    return window;
}

Window WindowPlan::point(const OutputTile &tile, size_t channel, const Byte *padding, const Byte **cells) const {
    const Images &x = convolution_.x;
    Window window{{sides_[0], sides_[1]}, 0, 0};
    const Byte *corner = x.data + offset(tile.image, x.strides[batch_axis]) + channel; // of the cells in the image
    Range inside[2];
    ptrdiff_t strides[2] = {};
    for (size_t side = 0; side < 2; ++side) {
        window.sides[side].outputs = tile.sides[side].size();
        // Positions count from the start of the padding.
        const size_t first = tile.sides[side].begin * convolution_.geometry.strides[side];
        const size_t step = larger(1, static_cast<size_t>(placement_.dimensions[side].scales[2 * side]));
        const size_t edge = convolution_.geometry.padding[side];
        const auto cells_before = [&](size_t position) { return divide_up(position - smaller(first, position), step); };
        inside[side] =
            Range{cells_before(edge), cells_before(edge + x.extents[row_axis + side])}.within({0, window.cells(side)});
        if (!inside[side].empty())
            corner += offset(first + inside[side].begin * step - edge, x.strides[row_axis + side]);
        if (inside[side].size() > 1) strides[side] = offset(step, x.strides[row_axis + side]);
    }
    const size_t columns = window.cells(1);
    for (size_t row = 0; row < window.cells(0); ++row, cells += columns) {
        const Range some = row >= inside[0].begin && row < inside[0].end ? inside[1] : Range{};
        std::fill_n(cells, some.begin, padding);
        if (!some.empty())
            point_evenly(corner + offset(row - inside[0].begin, strides[0]), strides[1], some.size(),
                         cells + some.begin);
        std::fill(cells + some.end, cells + columns, padding);
    }
    return window;
}

} // namespace nk::q_matmul
