#include "ops/matmul/rounded_driver.hpp"

#include "ops/convert/blocks.hpp"
#include "runtime/scratch.hpp"

#include <algorithm>

namespace nk::matmul {
namespace {

encoded::Format left_format(const GgufType &type) {
    nk_format_t format{};
    format.size = sizeof format;
    format.encoding = NK_ENCODING_AFFINE;
    format.code = NK_TYPE_I8;
    format.block = type.left_block();
    return {format};
}

// Plans to fetch the strip at `lane`, if the matrix has one and its bytes lie together.
void plan_fetch(const Matrix &right, size_t lane, size_t sub_blocks, GgufTile &tile) {
    const size_t end = right.first_lane + right.rows;
    const Matrix &codes = right.encoded->codes;
    tile.advance = 0;
    if (lane >= end || (!codes.packed && static_cast<size_t>(codes.grid.row_stride) > codes.columns + line_bytes))
        return;
    const size_t rows = smaller(block_strip_columns, end - lane);
    const size_t bytes =
        static_cast<size_t>(codes.grid.row_stride) * (codes.packed ? divide_up(rows, panel_lanes) : rows);
    tile.upcoming = reinterpret_cast<uintptr_t>(encoded::gguf_panel(right, lane).data);
    tile.stream_bytes = bytes / fetch_streams;
    tile.advance = divide_up(tile.stream_bytes, sub_blocks);
}

} // namespace

RoundedPlan::RoundedPlan(const KernelTable &table, const Matrix &right, const std::optional<encoded::Format> &format)
    : kernel(table.gguf[gguf_index(right.encoded->format.code)]),
      type(gguf_types[gguf_index(right.encoded->format.code)]), sub_blocks(right.columns / sub_block_elements),
      quantizer(format && suits(*format, right.columns) ? *format : left_format(type), false, 1, right.columns) {}

size_t RoundedPlan::rows_in_cache(const Tuning &tuning) const {
    return std::clamp(tuning.left_block_bytes / (sub_blocks * kernel.record_bytes), tuning.fewest_rounded_rows,
                      tuning.most_rounded_rows);
}

void RoundedPlan::reserve(size_t block_rows) {
    ScratchLayout scratch;
    // Rows that come rounded may have a scale for every sub-block.
    scratch.add(quantizer.scratch_bytes + sub_blocks * sizeof(float));
    records = scratch.add(block_rows * sub_blocks * kernel.record_bytes);
    sums = scratch.add(block_rows * block_strip_columns * sizeof(float));
    scratch_bytes = scratch.bytes();
}

bool RoundedPlan::takes_as_it_is(const Matrix &left) {
    const encoded::Encoded *encoded = left.encoded;
    return encoded != nullptr && encoded->zeros.type == NK_TYPE_NONE && suits(encoded->format, left.columns);
}

bool RoundedPlan::suits(const encoded::Format &format, size_t depth) {
    return format.encoding == NK_ENCODING_AFFINE && format.code == NK_TYPE_I8 &&
           format.block_in(depth) % sub_block_elements == 0;
}

void RoundedDriver::open_rows(const Matrix &left, bool is_rounded) {
    rows_ = left.rows;
    encoded::Quantizer quantizer(table_, plan_.quantizer, scratch_);
    const size_t record_bytes = plan_.kernel.record_bytes;
    Byte *const codes = scratch_ + plan_.quantizer.codes;
    Byte *const scales = scratch_ + plan_.quantizer.scales;
    for (size_t index = 0; index < rows_; ++index) {
        size_t block = plan_.quantizer.block;
        if (is_rounded) {
            const Matrix &source = left.gathered_from != nullptr ? *left.gathered_from : left;
            const encoded::Encoded &encoded = *source.encoded;
            const size_t row = source.base_row + source.first_lane +
                               (left.gathered_from != nullptr ? load<size_t>(left.ids.at(0, index).data) : index);
            convert::read_all(table_, encoded.codes.rows_from(row, 1), NK_TYPE_I8, plain_rows(codes, 0, NK_TYPE_I8));
            convert::read_all(table_, encoded.scales.rows_from(row, 1), NK_TYPE_F32,
                              plain_rows(scales, 0, NK_TYPE_F32));
            block = encoded.format.block_in(left.columns);
        } else
            quantizer.quantize(left, {index, index + 1}, {});
        plan_.kernel.lay(codes, scales, block / sub_block_elements, plan_.sub_blocks,
                         scratch_ + plan_.records + index * record_bytes, rows_ * record_bytes);
    }
}

void RoundedDriver::multiply(const Matrix &right, dots::Client &client) const {
    const Range lanes{right.first_lane, right.first_lane + right.rows};
    const Grid sums = plain_rows(scratch_ + plan_.sums, block_strip_columns * sizeof(float), NK_TYPE_F32);
    GgufTile tile{.left = scratch_ + plan_.records,
                  .rows = rows_,
                  .panels = {},
                  .blocks = right.columns / plan_.type.elements,
                  .sums = sums.data,
                  .upcoming = 0,
                  .stream_bytes = 0,
                  .advance = 0};
    const auto strip_cycles = static_cast<double>((rows_ + 4) * plan_.sub_blocks * block_strip_columns) / 3;
    for (size_t lane = 0; lane < lanes.end && worker_.carry_on(strip_cycles); lane += block_strip_columns) {
        const Range some = lanes.from(lane, block_strip_columns).within(lanes);
        const dots::Strip strip{.columns = {some.begin - lanes.begin, some.end - lanes.begin},
                                .first_lane = some.begin - lane,
                                .panels = divide_up(some.end - lane, panel_lanes)};
        tile.panels[0] = encoded::gguf_panel(right, lane);
        tile.panels[1] = encoded::gguf_panel(right, lane + (strip.panels - 1) * panel_lanes);
        plan_fetch(right, lane + block_strip_columns, plan_.sub_blocks, tile);
        plan_.kernel.multiply(tile);
        client.open_strip(strip);
        client.finish(strip, {0, rows_}, sums);
    }
}

} // namespace nk::matmul
