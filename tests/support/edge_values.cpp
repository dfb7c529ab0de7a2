// Each tie is exact in a long double of either architecture, so the codes are the same on both.
#include "support/edge_values.hpp"

#include <cmath>
#include <limits>

namespace support {
namespace {

using reference::Code;
using reference::Format;
using reference::format_of;
using reference::Matrix;

// The values halfway between codes of `format`, at zero, the first normal, one and the overflow threshold.
void add_ties(const Format &format, std::vector<long double> &ties) {
    const Code largest = format.largest();
    const Code first_normal = format.is_float() ? Code{1} << format.mantissa_bits() : 1;
    for (const Code code : {Code{1}, Code{2}, first_normal, encode(format, 1), largest - 1, largest}) {
        const long double value = decode(format, code);
        const long double half_step = (value - decode(format, code - 1)) / 2;
        ties.insert(ties.end(),
                    {value - half_step, value, value + half_step, value + 2 * half_step, value + 3 * half_step});
    }
}

} // namespace

std::vector<Format> element_formats() {
    std::vector<Format> elements;
    for (const nk_type_t type : reference::packable_types()) elements.push_back(format_of(type));
    return elements;
}

Matrix with_neighbours(nk_type_t type, const std::vector<long double> &values) {
    Matrix matrix(type, 6, values.size());
    const Format &format = matrix.format();
    for (std::size_t row = 0; row < matrix.rows; ++row)
        for (std::size_t j = 0; j < values.size(); ++j)
            matrix.code(row, j) = (encode(format, row < 3 ? values[j] : -values[j]) + row % 3 - 1) & format.mask();
    return matrix;
}

Matrix edge_values(nk_type_t type) {
    std::vector<long double> values = {0, std::numeric_limits<long double>::infinity(), std::nanl("")};
    for (const Format &format : element_formats())
        if (format.bits > 1) add_ties(format, values);
    return with_neighbours(type, values);
}

} // namespace support
