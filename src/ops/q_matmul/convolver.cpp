#include "ops/q_matmul/convolver.hpp"

#include "contract/encoded.hpp"
#include "ops/convert/blocks.hpp"
#include "runtime/scratch.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace nk::q_matmul {
namespace {

// Views a tile of an image as a matrix of pixels by channels. Its data is null if the pixels are not evenly spaced.
Grid pixels_of(const Images &images, const OutputTile &tile, size_t channel) {
    const ptrdiff_t *const strides = images.strides;
    if (tile.sides[0].size() > 1 && strides[row_axis] != offset(tile.sides[1].size(), strides[column_axis])) return {};
    return {images.data + offset(tile.image, strides[batch_axis]) + offset(channel, strides[channel_axis]) +
                offset(tile.sides[0].begin, strides[row_axis]) + offset(tile.sides[1].begin, strides[column_axis]),
            strides[column_axis], strides[channel_axis]};
}

} // namespace

Method::Method(const KernelTable &table, const Convolution &convolution) {
    const FilterLayout &filters = convolution.filters;
    const QMatmulKernels &kernels = *table.q_matmul;
    // The driver is the faster on AMX, whose tile is taller than all others, and for a few pixels, since it has tiles
    // of one and two rows.
    constexpr size_t fewest_pixels = 9;
    const bool suits_driver = !filters.is_depthwise() &&
                              (byte_kernel(table, NK_TYPE_U8, NK_TYPE_I8).direct.rows > max_tile_rows ||
                               convolution.y.extents[row_axis] * convolution.y.extents[column_axis] < fewest_pixels);
    is_indirect = kernels.indirect_dense != nullptr && filters.type == NK_TYPE_I8 &&
                  convolution.requantization.w_zero == 0 && (filters.is_small || !kernels.needs_small_weights) &&
                  !suits_driver;
    if (!is_indirect) return;
    constexpr size_t fewest_tap_channels = 16;
    const size_t inputs = filters.extents[channel_axis];
    points_at_patches =
        !filters.is_depthwise() && (inputs % 4 != 0 || inputs < smaller(fewest_tap_channels, filters.depth()));
    // The depthwise kernel reads an input for each lane of whole panels.
    const bool has_whole_cells = filters.is_depthwise()
                                     ? filters.outputs() == filters.groups && filters.groups % panel_lanes == 0
                                     : !points_at_patches;
    points_at_image = has_whole_cells && convolution.x.type == NK_TYPE_U8 && convolution.x.strides[channel_axis] == 1;
}

ConvolutionPlan::ConvolutionPlan(const KernelTable &any_table, const Convolution &any_convolution, size_t down,
                                 size_t across)
    : Method(any_table, any_convolution), table(any_table), convolution(any_convolution), tile{down, across},
      windows(convolution, down, across), requantization(convolution.requantization) {
    const FilterLayout &filters = convolution.filters;
    takes_shortcut = filters.is_small && byte_kernel(table, NK_TYPE_U8, NK_TYPE_I8).shortcut != nullptr;
    flips = convolution.x.type == NK_TYPE_I8 && (is_indirect || (takes_shortcut && !filters.is_depthwise()));
    points_at_image = points_at_image && windows.is_compact();
    if (flips) requantization.x_zero -= INT8_MIN;
}

const ProductKernel &ConvolutionPlan::kernel() const {
    return takes_shortcut ? *byte_kernel(table, NK_TYPE_U8, NK_TYPE_I8).shortcut
                          : byte_kernel(table, convolution.x.type, convolution.filters.type);
}

bool ConvolutionPlan::reserve() {
    const FilterLayout &filters = convolution.filters;
    const size_t pixels = tile[0] * tile[1];
    const size_t outputs = round_up(filters.outputs(), panel_lanes);
    const size_t channels = filters.is_depthwise() ? outputs : convolution.x.extents[channel_axis];
    if (!(Checked(pixels) * filters.depth() * (channels + outputs) * line_bytes).fits()) return false;
    ScratchLayout scratch;
    if (is_indirect) {
        cells = scratch.add(windows.cells() * sizeof(const Byte *));
        tap_cells = scratch.add(filters.extents[row_axis] * filters.extents[column_axis] * sizeof(size_t));
        partial_strip = scratch.add(pixels * max_strip_columns);
    } else if (filters.is_depthwise()) {
        ring_rows = std::bit_ceil(windows.side(0).span());
        scratch.add(ring_rows * windows.side(1).cells_for(round_up(tile[1], depthwise_pixels)) * line_bytes);
    } else {
        const Matrix left{{}, kernel().left, pixels, filters.depth()};
        const Matrix right = filters.bank(convolution.packed, 0);
        size_t bytes = 0;
        for (const ProductKernel *form : {&kernel(), kernel().shortcut})
            if (form != nullptr)
                bytes = larger(bytes, dots::Plan({table, *form, left, right}, pixels, right.rows).scratch_bytes);
        scratch.add(bytes);
    }
    window = scratch.add((points_at_image ? 1 : windows.cells()) * channels); // at least a cell of padding
    const size_t patch_bytes = is_indirect && !points_at_patches ? 0 : pixels * filters.depth();
    patches = scratch.add(filters.is_depthwise() ? round_up(filters.depth(), 4) * line_bytes : patch_bytes);
    row_addends = scratch.add(pixels * sizeof(int32_t));
    results = scratch.add(pixels * outputs);
    scratch_bytes = scratch.bytes();
    return true;
}

// im2col for the channels of one group, which begin at `bytes` in the window.
Matrix Convolver::patches_of(const Window &window, const Byte *bytes) const {
    const auto &[down, across] = window.sides;
    const size_t depth = convolution_.filters.depth();
    const size_t channels = convolution_.filters.extents[channel_axis];
    const nk_type_t type = plan_.kernel().left;
    const size_t pixels = down.outputs * across.outputs;
    if (depth == channels) return {{bytes, as_stride(window.column_stride), 1}, type, pixels, depth};
    const bool taps_adjoin = across.tap_step == 1 && window.column_stride == channels;
    const size_t run_length = taps_adjoin ? across.taps * channels : channels;
    const Grid patches = plain_rows(scratch_ + plan_.patches, depth, type);
    for (size_t row = 0; row < down.outputs; ++row)
        for (size_t tap = 0, at = 0; tap < down.taps; ++tap)
            for (size_t column = 0; column < (taps_adjoin ? 1 : across.taps); ++column, at += run_length) {
                const Byte *const cell = bytes + (row * down.output_step + tap * down.tap_step) * window.row_stride +
                                         column * across.tap_step * window.column_stride;
                convert::copy_elements(plan_.table, {cell, as_stride(across.output_step * window.column_stride), 1},
                                       patches.at(row * across.outputs, at), across.outputs, run_length, 1);
            }
    return {patches.read_only(), type, pixels, depth};
}

// Multiplies the patches by the filters of `channels`, which lie in one bank, and requantizes the sums.
void Convolver::multiply(const Matrix &patches, Range channels, Grid target) const {
    const FilterLayout &filters = convolution_.filters;
    const Matrix bank = filters.bank(convolution_.packed, channels.begin / filters.bank_rows());
    const Matrix right = bank.rows_from(channels.begin % bank.rows, channels.size());
    const dots::Product product{plan_.table, dots::fastest_form(plan_.kernel(), patches), patches, right};
    const dots::Plan plan(product, plan_.tile[0] * plan_.tile[1], bank.rows);
    Requantizer requantizer(product, plan_.requantization, channels.begin, target,
                            reinterpret_cast<int32_t *>(scratch_ + plan_.row_addends));
    dots::Driver(product, plan, scratch_, worker_).multiply({0, patches.rows}, {0, right.rows}, requantizer);
}

void Convolver::convolve_dense(const OutputTile &tile, Range channels, Grid target) const {
    const FilterLayout &filters = convolution_.filters;
    const nk_convolution_t &geometry = convolution_.geometry;
    const size_t inputs = filters.extents[channel_axis];
    const size_t outputs = filters.bank_rows();
    const Range groups{channels.begin / outputs, divide_up(channels.end, outputs)};
    const bool is_pointwise = filters.depth() == inputs && geometry.strides[0] * geometry.strides[1] == 1 &&
                              std::ranges::all_of(geometry.padding, [](size_t padding) { return padding == 0; });
    const Grid pixels = is_pointwise && !plan_.flips ? pixels_of(convolution_.x, tile, 0) : Grid{};
    const bool is_in_place = pixels.data != nullptr && pixels.column_stride == 1;
    Byte *const bytes = scratch_ + plan_.window;
    const Window window = is_in_place
                              ? Window{}
                              : plan_.windows.copy(plan_.table, tile, {groups.begin * inputs, groups.end * inputs},
                                                   groups.size() * inputs, bytes);
    if (plan_.flips) plan_.table.q_matmul->flip_signs(bytes, window.bytes());
    for (size_t group = groups.begin; group < groups.end; ++group) {
        const Range some = channels.within({group * outputs, (group + 1) * outputs});
        multiply(is_in_place ? Matrix{pixels.at(0, group * inputs).read_only(), convolution_.x.type,
                                      tile.sides[0].size() * tile.sides[1].size(), inputs}
                             : patches_of(window, bytes + (group - groups.begin) * inputs),
                 some, target.at(0, some.begin - channels.begin));
    }
}

void Convolver::convolve_depthwise(const OutputTile &tile, Range channels, Grid target) const {
    const Matrix bank = convolution_.filters.bank(convolution_.packed, 0);
    const Window window = plan_.windows.copy(plan_.table, tile, channels, round_up(channels.size(), panel_lanes),
                                             scratch_ + plan_.window);
    float ones[panel_lanes];
    float zeros[panel_lanes];
    std::fill_n(ones, panel_lanes, 1.0F);
    std::fill_n(zeros, panel_lanes, static_cast<float>(plan_.requantization.w_zero));
    Byte *const weights = scratch_ + plan_.patches;
    ColumnTerms terms(plan_.requantization, bank.columns);
    for (size_t first = channels.begin; first < channels.end; first += panel_lanes) {
        const Byte *const panel = bank.panel(first / panel_lanes);
        plan_.table.encoded->decode[bank.type]({.groups = panel,
                                                .count = round_up(bank.columns, 4),
                                                .format = {},
                                                .scales = reinterpret_cast<const Byte *>(ones),
                                                .zeros = reinterpret_cast<const Byte *>(zeros),
                                                .block = 0,
                                                .first_block = SIZE_MAX,
                                                .row_scales = nullptr,
                                                .floats = weights});
        terms.read({.columns = channels.from(first, panel_lanes),
                    .first_lane = 0,
                    .panels = 1,
                    .trailers = panel + trailer_offset(bank.type, bank.columns)},
                   bank.type, 0);
        const size_t at = first - channels.begin;
        plan_.table.q_matmul->depthwise({.window = scratch_ + plan_.window + at,
                                         .window_row_stride = window.row_stride,
                                         .window_column_stride = window.column_stride,
                                         .is_signed = convolution_.x.type == NK_TYPE_I8,
                                         .down = window.sides[0],
                                         .across = window.sides[1],
                                         .weights = weights,
                                         .ring = scratch_,
                                         .ring_rows = plan_.ring_rows,
                                         .target = target.data + at,
                                         .target_row_stride = offset(window.sides[1].outputs, target.row_stride),
                                         .target_column_stride = target.row_stride},
                                        terms.rounding());
    }
}

// Runs an indirect kernel on the filters of `channels`, which lie in one bank. `indirect` has its window filled in.
void Convolver::convolve_strips(IndirectTile indirect, Range channels, Grid target) const {
    const FilterLayout &filters = convolution_.filters;
    const QMatmulKernels &kernels = *plan_.table.q_matmul;
    const bool is_depthwise = filters.is_depthwise();
    const Matrix bank = filters.bank(convolution_.packed, channels.begin / filters.bank_rows());
    const size_t first_row = channels.begin % bank.rows;
    const size_t pixels = indirect.outputs[0] * indirect.outputs[1];
    const auto strip_cycles = static_cast<double>(pixels * (bank.columns + panel_lanes));
    ColumnTerms terms(plan_.requantization, bank.columns);
    indirect.panel_stride = filters.panel_bytes;
    indirect.weights = scratch_ + plan_.patches;
    for (size_t first = 0; first < channels.size() && worker_.carry_on(strip_cycles); first += max_strip_columns) {
        const Range columns = Range{0, channels.size()}.from(first, max_strip_columns);
        indirect.panels = bank.panel((first_row + first) / panel_lanes);
        indirect.panel_count = divide_up(columns.size(), panel_lanes);
        const dots::Strip strip{.columns = columns,
                                .first_lane = 0,
                                .panels = indirect.panel_count,
                                .trailers = indirect.panels + trailer_offset(bank.type, bank.columns),
                                .trailer_stride = filters.panel_bytes};
        terms.read(strip, bank.type, channels.begin);
        // A depthwise target always has room for whole panels.
        const bool is_direct = is_depthwise || strip.has_whole_panels();
        const Grid place =
            is_direct ? target.at(0, first) : plain_rows(scratch_ + plan_.partial_strip, max_strip_columns, bank.type);
        indirect.target = place.data;
        indirect.target_stride = place.row_stride;
        (is_depthwise ? kernels.indirect_depthwise : kernels.indirect_dense)(indirect, terms.rounding());
        if (!is_direct)
            convert::copy_elements(plan_.table, place.read_only(), target.at(0, first), pixels, columns.size(), 1);
        if (is_depthwise) indirect.first_channel += max_strip_columns;
    }
}

void Convolver::convolve_indirectly(const OutputTile &tile, Range channels, Grid target) const {
    const FilterLayout &filters = convolution_.filters;
    const size_t inputs = filters.extents[channel_axis];
    const size_t outputs = filters.bank_rows();
    const Range banks{channels.begin / outputs, divide_up(channels.end, outputs)};
    const Range read = filters.is_depthwise() ? channels : Range{banks.begin * inputs, banks.end * inputs};
    Byte *const bytes = scratch_ + plan_.window;
    auto *const cells = reinterpret_cast<const Byte **>(scratch_ + plan_.cells);
    auto *const tap_cells = reinterpret_cast<size_t *>(scratch_ + plan_.tap_cells);
    Window window{};
    if (plan_.points_at_image) {
        std::memset(bytes, plan_.requantization.x_zero, read.size());
        window = plan_.windows.point(tile, read.begin, bytes, cells);
    } else {
        window = plan_.windows.copy(plan_.table, tile, read,
                                    round_up(read.size(), filters.is_depthwise() ? panel_lanes : 1), bytes);
        if (plan_.flips) plan_.table.q_matmul->flip_signs(bytes, window.bytes());
        if (!plan_.points_at_patches)
            point_evenly(bytes, as_stride(window.column_stride), window.cells(0) * window.cells(1), cells);
    }

    const auto side_of = [&](size_t side) {
        return plan_.points_at_patches ? WindowSide{tile.sides[side].size(), 1, 1, 1} : window.sides[side];
    };
    const WindowSide down = side_of(0);
    const WindowSide across = side_of(1);
    const size_t row_cells = across.cells_for(across.outputs);
    for (size_t row = 0; row < down.taps; ++row)
        for (size_t column = 0; column < across.taps; ++column)
            tap_cells[row * across.taps + column] = row * down.tap_step * row_cells + column * across.tap_step;
    IndirectTile indirect{};
    indirect.cells = cells;
    indirect.outputs[0] = down.outputs;
    indirect.outputs[1] = across.outputs;
    indirect.cell_steps[0] = down.output_step * row_cells;
    indirect.cell_steps[1] = across.output_step;
    indirect.tap_cells = tap_cells;
    indirect.taps = down.taps * across.taps;
    indirect.tap_channels = filters.depth() / indirect.taps;
    for (size_t bank = banks.begin; bank < banks.end; ++bank) {
        const size_t first_channel = (bank - banks.begin) * inputs;
        if (plan_.points_at_patches) {
            const Matrix patches = patches_of(window, bytes + first_channel);
            point_evenly(patches.grid.data, patches.grid.row_stride, patches.rows, cells);
        } else
            indirect.first_channel = first_channel;
        const Range some = channels.within({bank * outputs, (bank + 1) * outputs});
        convolve_strips(indirect, some, target.at(0, some.begin - channels.begin));
    }
}

void Convolver::convolve(const OutputTile &tile, Range channels) const {
    const Images &y = convolution_.y;
    const bool is_depthwise = convolution_.filters.is_depthwise();
    const Grid pixels = pixels_of(y, tile, channels.begin);
    const bool is_direct =
        pixels.data != nullptr && pixels.column_stride == 1 && (!is_depthwise || channels.size() % panel_lanes == 0);
    const Grid target =
        is_direct ? pixels : plain_rows(scratch_ + plan_.results, round_up(channels.size(), panel_lanes), y.type);
    if (plan_.is_indirect)
        convolve_indirectly(tile, channels, target);
    else if (is_depthwise)
        convolve_depthwise(tile, channels, target);
    else
        convolve_dense(tile, channels, target);
    if (is_direct) return;
    layout::Nest nest;
    nest.add({channels.size(), 1, y.strides[channel_axis]});
    nest.add({tile.sides[1].size(), target.row_stride, y.strides[column_axis]});
    nest.add({tile.sides[0].size(), offset(tile.sides[1].size(), target.row_stride), y.strides[row_axis]});
    const OutputTile first_row{tile.image, {tile.sides[0].from(tile.sides[0].begin, 1), tile.sides[1]}};
    nest.copy(plan_.table, target.data, y.type, pixels_of(y, first_row, channels.begin).data, y.type);
}

} // namespace nk::q_matmul
