#include "ops/q_matmul/requantizer.hpp"

#include "base/array.hpp"
#include "ops/convert/blocks.hpp"
#include "ops/dots/schedule.hpp"

#include <algorithm>
#include <cstring>

namespace nk::q_matmul {

void ColumnTerms::read(const dots::Strip &strip, nk_type_t type, size_t first_column) {
    const nk_requantization_t settings = settings_; // a copy that the stores cannot alias
    const auto x_zero = static_cast<uint32_t>(settings.x_zero);
    const uint32_t zeros = static_cast<uint32_t>(depth_) * static_cast<uint32_t>(settings.w_zero);
    for (size_t panel = 0; panel < strip.panels; ++panel) {
        uint32_t sums[panel_lanes] = {};
        if (x_zero != 0)
            std::memcpy(sums, strip.trailers + panel * strip.trailer_stride + norms_bytes(type), sizeof sums);
        for (size_t lane = 0; lane < panel_lanes; ++lane)
            addends_[panel * panel_lanes + lane] = static_cast<int32_t>(x_zero * (zeros - sums[lane]));
    }
    const size_t first = first_column + strip.columns.begin;
    const size_t count = strip.columns.size();
    int32_t *const addends = addends_ + strip.first_lane;
    for (size_t index = 0; index < count && settings.bias != nullptr; ++index)
        addends[index] = static_cast<int32_t>(static_cast<uint32_t>(addends[index]) +
                                              static_cast<uint32_t>(entry_of(settings.bias, first + index)));
    if (settings.multiplier_count == 1)
        std::fill_n(multipliers_, max_strip_columns, entry_of(settings.multipliers, 0));
    else
        std::memcpy(multipliers_ + strip.first_lane,
                    reinterpret_cast<const Byte *>(settings.multipliers) + first * sizeof(float),
                    count * sizeof(float));
}

Rounding ColumnTerms::rounding() const {
    return {.addends = addends_,
            .multipliers = multipliers_,
            .zero = settings_.y_zero,
            .is_signed = settings_.y_type == NK_TYPE_I8,
            .ties_to_even = settings_.ties_to_even};
}

void Requantizer::open_rows(Range rows) {
    if (rows == rows_) return;
    rows_ = rows;
    const Matrix &left = product_.left;
    const auto flip = static_cast<uint32_t>(-elements[left.type].lowest);
    constexpr size_t length = 4096;
    Byte plain[length];
    for (size_t row = rows.begin; row < rows.end && settings_.w_zero != 0; ++row) {
        uint32_t sum = 0U - flip * static_cast<uint32_t>(left.columns);
        for (size_t first = 0; first < left.columns; first += length) {
            const Range columns = Range{0, left.columns}.from(first, length);
            if (!left.has_plain_rows())
                convert::read_block(product_.table, left, {row, row + 1}, columns, left.type,
                                    plain_rows(plain, 0, left.type));
            sum += product_.table.q_matmul->sum(left.has_plain_rows() ? left.grid.at(row, first).data : plain,
                                                columns.size(), flip);
        }
        row_addends_[row - rows.begin] = static_cast<int32_t>(sum * static_cast<uint32_t>(-settings_.w_zero));
    }
}

void Requantizer::finish(const dots::Strip &strip, Range rows, Grid sums) {
    Byte bytes[max_tile_rows * max_strip_columns];
    const Grid place = target_.at(rows.begin, strip.columns.begin);
    const bool is_direct = strip.has_whole_panels() && target_.column_stride == 1;
    const Grid target = is_direct ? place : Grid{bytes, max_strip_columns, 1};
    product_.table.q_matmul->requantize(strip.values(rows, sums),
                                        settings_.w_zero != 0 ? row_addends_ + (rows.begin - rows_.begin) : nullptr,
                                        columns_.rounding(), target.data, target.row_stride);
    if (!is_direct)
        convert::copy_elements(product_.table, target.at(0, strip.first_lane).read_only(), place, rows.size(),
                               strip.columns.size(), 1);
}

const ProductKernel &byte_kernel(const KernelTable &table, nk_type_t left, nk_type_t right) {
    return *table.product(left, right, left == NK_TYPE_U8 && right == NK_TYPE_U8 ? NK_TYPE_U32 : NK_TYPE_I32, 0);
}

Status q_matmul(const KernelTable &table, const Matrix &x, const Matrix &w, const Requantization &settings,
                const Output &y, const Execution &execution) {
    const dots::Region region = dots::Region{{{0, x.rows}, {0, w.rows}}}.share(execution);
    if (region.empty()) return NK_SUCCESS;
    const ProductKernel &kernel =
        dots::fastest_form(byte_kernel(table, x.type, w.type), x.rows_from(region.rows.begin, region.rows.size()));
    const dots::Product product{table, kernel, x, w, settings.x_zero != 0};
    const dots::Schedule schedule(product, region, execution);
    const dots::Plan &plan = schedule.plan();
    return run_workers(execution, schedule.work(round_up(plan.block_rows * sizeof(int32_t), line_bytes)),
                       [&](Worker &worker) {
                           Requantizer requantizer(product, settings, 0, y.grid,
                                                   reinterpret_cast<int32_t *>(worker.scratch() + plan.scratch_bytes));
                           schedule.drive(worker, requantizer, region.rows);
                       });
}

} // namespace nk::q_matmul
