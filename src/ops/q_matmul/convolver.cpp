#include "ops/q_matmul/convolver.hpp"

#include "contract/encoded.hpp"
#include "ops/convert/blocks.hpp"
#include "runtime/scratch.hpp"

#include <algorithm>
#include <bit>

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

ConvolutionPlan::ConvolutionPlan(const KernelTable &any_table, const Convolution &any_convolution, size_t down,
                                 size_t across)
    : table(any_table), convolution(any_convolution), tile{down, across}, windows(convolution, down, across),
      requantization(convolution.requantization) {
    const FilterLayout &filters = convolution.filters;
    takes_shortcut = filters.is_small && byte_kernel(table, NK_TYPE_U8, NK_TYPE_I8).shortcut != nullptr;
    flips = convolution.x.type == NK_TYPE_I8 && takes_shortcut && !filters.is_depthwise();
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
    if (filters.is_depthwise()) {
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
    window = scratch.add(windows.cells() * channels);
    patches =
        scratch.add(filters.is_depthwise() ? round_up(filters.depth(), 4) * line_bytes : pixels * filters.depth());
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

void Convolver::convolve(const OutputTile &tile, Range channels) const {
    const Images &y = convolution_.y;
    const bool is_depthwise = convolution_.filters.is_depthwise();
    const Grid pixels = pixels_of(y, tile, channels.begin);
    const bool is_direct =
        pixels.data != nullptr && pixels.column_stride == 1 && (!is_depthwise || channels.size() % panel_lanes == 0);
    const Grid target =
        is_direct ? pixels : plain_rows(scratch_ + plan_.results, round_up(channels.size(), panel_lanes), y.type);
    if (is_depthwise)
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
