#include "ops/matmul/epilogue.hpp"

#include "contract/layers.hpp"
#include "contract/rows.hpp"
#include "ops/convert/blocks.hpp"

namespace nk::matmul {

void Epilogue::move_to(const ExpertRows &batch, size_t first_row, size_t first_column) {
    batch_ = batch;
    first_row_ = first_row;
    first_column_ = first_column;
}

void Epilogue::open_strip(const dots::Strip &strip) {
    const Range columns{first_column_ + strip.columns.begin, first_column_ + strip.columns.end};
    adapters_.open_columns(columns);
    const Matrix &bias = layer_.bias;
    if (bias.type != NK_TYPE_NONE)
        convert::read_all(table_, bias.part(bias.rows == 1 ? 0 : batch_.expert, columns.begin, 1, columns.size()),
                          NK_TYPE_F32, plain_rows(bias_ + strip.first_lane * sizeof(float), 0, NK_TYPE_F32));
}

Grid Epilogue::destination(const dots::Strip &strip, Range rows) const {
    const Output &output = destination_.output;
    const bool is_bare = layer_.bias.type == NK_TYPE_NONE && layer_.activation == NK_ACTIVATION_NONE &&
                         layer_.adapters.empty() && !destination_.accumulates && layer_.w.type != NK_TYPE_F64;
    if (!is_bare || batch_.y_rows != nullptr || output.type != NK_TYPE_F32 || !output.has_plain_rows() ||
        !strip.has_whole_panels())
        return {};
    return output.grid.at(first_row_ + rows.begin, first_output_column(strip));
}

void Epilogue::store(const dots::Strip &strip, Range rows, Grid values) const {
    const Output &output = destination_.output;
    const size_t first = first_row_ + rows.begin;
    const size_t column = first_output_column(strip);
    const int64_t *const listed = batch_.y_rows != nullptr ? batch_.y_rows + first : nullptr;
    if (output.has_plain_rows() && strip.has_whole_panels()) {
        table_.rows->store_tile[output.type](strip.values(rows, values),
                                             {output.grid.at(listed != nullptr ? 0 : first, column).data,
                                              output.grid.row_stride, listed, destination_.accumulates});
        return;
    }
    const Range columns{column, column + strip.columns.size()};
    for (size_t index = 0; index < rows.size(); ++index) {
        const size_t row = listed != nullptr ? static_cast<size_t>(listed[index]) : first + index;
        Byte *const floats = values.at(index, strip.first_lane).data;
        alignas(line_bytes) Byte held[max_strip_columns * sizeof(float)];
        if (destination_.accumulates)
            table_.rows->add_multiple(convert::row_as_f32(table_, output.read_only(), row, columns, held),
                                      columns.size(), 1, floats);
        convert::write_row(table_, floats, output, row, columns);
    }
}

void Epilogue::finish(const dots::Strip &strip, Range rows, Grid sums) {
    const Grid values{sums.data, sums.row_stride, sizeof(float)};
    for (size_t row = 0; row < rows.size() && sums.column_stride == sizeof(double); ++row)
        table_.elements[NK_TYPE_F64]->to_f32(sums.at(row, 0).data, strip.lanes(), sums.at(row, 0).data);
    for (size_t row = 0; row < rows.size() && !layer_.adapters.empty(); ++row)
        if (const Byte *updates = adapters_.updates(rows.begin + row); updates != nullptr)
            table_.rows->add_multiple(updates, strip.columns.size(), 1, values.at(row, strip.first_lane).data);
    if (layer_.bias.type != NK_TYPE_NONE) table_.rows->add_to_tile(strip.values(rows, values), bias_);
    if (layer_.activation != NK_ACTIVATION_NONE) {
        const size_t joined = values.row_stride == as_stride(strip.lanes() * sizeof(float)) ? rows.size() : 1;
        for (size_t row = 0; row < rows.size(); row += joined)
            table_.layers->activate[layer_.activation](values.at(row, 0).data, joined * strip.lanes(),
                                                       values.at(row, 0).data);
    }
    store(strip, rows, values);
}

} // namespace nk::matmul
