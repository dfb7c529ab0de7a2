#include "ops/dots/writer.hpp"

#include "ops/convert/blocks.hpp"

#include <cstring>

namespace nk::dots {

namespace {

template <class Real>
void add_to(Grid values, Grid addends, size_t rows, size_t columns) {
    for (size_t row = 0; row < rows; ++row)
        for (size_t column = 0; column < columns; ++column)
            store(values.at(row, column).data,
                  load<Real>(values.at(row, column).data) + load<Real>(addends.at(row, column).data));
}

} // namespace

Area Writer::wanted(Area area) const {
    return upper_ ? Area{area.rows.within({0, area.columns.end}), area.columns} : area;
}

bool Writer::start(const Strip &strip, Range rows, Grid sums) {
    if ((flags_ & NK_FLAG_ACCUMULATE) == 0 || adds_afterwards_) return false;
    if (!strip.has_whole_panels()) std::memset(sums.data, 0, rows.size() * static_cast<size_t>(sums.row_stride));
    convert::copy_elements(table_, output_.grid.at(rows.begin, strip.columns.begin).read_only(),
                           sums.at(0, strip.first_lane), rows.size(), strip.columns.size(), bytes_of(output_.type, 1));
    return true;
}

Grid Writer::destination(const Strip &strip, Range rows) const {
    if (!strip.has_whole_panels() || !output_.has_plain_rows()) return {};
    if (upper_ && (rows.end > strip.columns.begin + 1 || (flags_ & NK_FLAG_MIRROR) != 0)) return {};
    return output_.grid.at(rows.begin, strip.columns.begin);
}

void Writer::finish(const Strip &strip, Range rows, Grid sums) {
    if (adds_afterwards_)
        (output_.type == NK_TYPE_F64 ? add_to<double> : add_to<float>)(sums.at(0, strip.first_lane),
                                                                       output_.grid.at(rows.begin, strip.columns.begin),
                                                                       rows.size(), strip.columns.size());
    const ConstGrid values = sums.at(0, strip.first_lane).read_only();
    if (!upper_ || rows.end <= strip.columns.begin + 1) {
        write(rows, strip.columns, values);
        return;
    }
    for (size_t row = rows.begin; row < smaller(rows.end, strip.columns.end); ++row) {
        const Range columns = strip.columns.within({row, SIZE_MAX});
        write({row, row + 1}, columns, values.at(row - rows.begin, columns.begin - strip.columns.begin));
    }
}

void Writer::write(Range rows, Range columns, ConstGrid values) const {
    const size_t bytes = bytes_of(output_.type, 1);
    convert::copy_elements(table_, values, output_.grid.at(rows.begin, columns.begin), rows.size(), columns.size(),
                           bytes);
    if ((flags_ & NK_FLAG_MIRROR) != 0)
        convert::copy_elements(table_, values, output_.grid.transposed().at(rows.begin, columns.begin), rows.size(),
                               columns.size(), bytes);
}

} // namespace nk::dots
