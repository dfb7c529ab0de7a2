// The values at which conversions go wrong.
#pragma once

#include "reference/matrix.hpp"

namespace support {

// The formats of the types that a pack can hold.
std::vector<reference::Format> element_formats();

// Each value with either sign, and the codes next to those: where rounding twice differs from rounding once.
reference::Matrix with_neighbours(nk_type_t type, const std::vector<long double> &values);

// Zero, infinity, NaN and the ties and limits of every format, with their neighbours.
reference::Matrix edge_values(nk_type_t type);

} // namespace support
