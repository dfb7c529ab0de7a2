// A finished tile of a product, in the form in which later kernels (distances, search, requantization) take it.
//
// A tile covers whole panels and has at most 64 columns, so one 64-bit word can mark any set of a row's columns.
#pragma once

#include "base/basics.hpp"

namespace nk {

inline constexpr size_t max_tile_rows = 12;

using Columns = uint64_t; // a bit for each column of a strip's panels; arrays of them have max_tile_rows entries

struct TileValues {
    Byte *data;
    ptrdiff_t stride;
    size_t rows;
    size_t columns; // a multiple of 16
};

} // namespace nk
