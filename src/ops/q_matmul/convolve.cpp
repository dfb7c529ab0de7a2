// Cuts a convolution into tiles of output pixels. If there are too few for the threads, it cuts their channels too.
#include "ops/q_matmul/convolver.hpp"

#include <algorithm>

namespace nk::q_matmul {
namespace {

ConvolutionPlan plan_tiles(const KernelTable &table, const Convolution &convolution) {
    const Tuning &tuning = table.tuning;
    const FilterLayout &filters = convolution.filters;
    const size_t *const extents = convolution.y.extents;
    const size_t *const strides = convolution.geometry.strides;
    const size_t overlap =
        smaller(strides[0], filters.extents[row_axis]) * smaller(strides[1], filters.extents[column_axis]);
    const Method method(table, convolution);
    const size_t input_bytes =
        method.is_indirect && !method.points_at_patches ? filters.extents[channel_axis] * overlap : filters.depth();
    const size_t pixel_bytes =
        filters.is_depthwise() ? filters.outputs() * overlap : larger(input_bytes, filters.outputs());
    const size_t pixels = std::clamp(tuning.convolution_tile_bytes / pixel_bytes, tuning.fewest_convolution_pixels,
                                     tuning.most_convolution_pixels * (filters.is_depthwise() ? 4 : 1));
    const size_t widest = filters.is_depthwise() && !method.points_at_image
                              ? larger(depthwise_pixels, tuning.widest_depthwise_window /
                                                             smaller(strides[1], filters.extents[column_axis]))
                              : pixels;
    const size_t across = even_size(extents[column_axis], smaller(widest, pixels), 1);
    return {table, convolution, even_size(extents[row_axis], pixels / across, 1), across};
}

} // namespace

Status convolve(const KernelTable &table, const Convolution &convolution, const Execution &execution) {
    const FilterLayout &filters = convolution.filters;
    const size_t *const extents = convolution.y.extents;
    if (extents[batch_axis] == 0) return NK_SUCCESS;
    ConvolutionPlan plan = plan_tiles(table, convolution);
    if (!plan.reserve()) return NK_FAIL(NK_ERROR_OUT_OF_MEMORY, "one tile of the convolution needs too much scratch");
    const size_t down = divide_up(extents[row_axis], plan.tile[0]);
    const size_t across = divide_up(extents[column_axis], plan.tile[1]);
    const size_t tiles = extents[batch_axis] * down * across;
    const auto outputs =
        static_cast<double>(extents[batch_axis] * extents[row_axis] * extents[column_axis] * filters.outputs());
    const size_t workers = execution.workers_for(outputs * static_cast<double>(filters.depth() + 64) / 64 /
                                                 static_cast<double>(execution.parts));

    // Parts may have different executors, and must still cut the channels alike.
    const size_t sharers = execution.parts > 1 ? execution.parts : workers;
    const size_t unit = filters.banks() > 1 ? filters.bank_rows() : max_strip_columns;
    // Each tile is one row of the partition. Copying its patches takes about as long as 60 of its channels.
    const double setup = filters.is_depthwise() || plan.points_at_image ? 1 : 60;
    const Partition partition({.rows = {.range = {0, tiles}, .most = 1, .setup = setup},
                               .columns = {.range = {0, filters.outputs()}, .unit = unit}},
                              sharers);
    const Range items = execution.share({0, partition.items()}, 1);
    return run_workers(execution, {items.size(), workers, plan.scratch_bytes}, [&](Worker &worker) {
        const Convolver convolver(plan, worker);
        for (size_t item = 0; worker.next(item);) {
            const Area area = partition.area_of(items.begin + item);
            const size_t tile = area.rows.begin;
            convolver.convolve({tile / across / down,
                                {Range{0, extents[row_axis]}.from(tile / across % down * plan.tile[0], plan.tile[0]),
                                 Range{0, extents[column_axis]}.from(tile % across * plan.tile[1], plan.tile[1])}},
                               area.columns);
        }
    });
}

} // namespace nk::q_matmul
