// The packed layout, written out one element at a time.
//
// After the header come panels of 16 rows. A panel is [groups][16 lanes][lane bytes] up to a multiple of 64 bytes, then
// 16 f64 squared norms, then 16 i32 sums for the types that are multiplied as integers: of the values, of 8 times
// those of e2m3, or of twice those of e2m1. A panel of u1 has no norms, since they equal the sums. Everything else is
// zero.
#pragma once

#include "reference/matrix.hpp"

namespace reference {

using Bytes = std::vector<std::uint8_t>;

constexpr std::size_t header_bytes = 128;
constexpr std::size_t version_offset = 8;
constexpr std::size_t panel_rows = 16;

// The bytes that hold elements in a pack: the source padded to whole panels and groups.
std::size_t padded_bytes(nk_type_t type, std::size_t capacity, std::size_t depth);

// All the panels of a pack, without the header before them or the checksum table after.
Bytes panels(const Matrix &source, std::size_t capacity);

// For each byte of the panels, the row that it belongs to.
std::vector<std::size_t> panel_owners(nk_type_t type, std::size_t capacity, std::size_t depth);

} // namespace reference
