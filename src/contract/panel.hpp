// The panel, where codecs and engines meet: 16 rows of a matrix side by side, one in each lane.
//
//     [groups][16 lanes][lane bytes]   a lane holds the next few elements of its row, as the row stores them
//     [16] f64                         the rows' squared norms; absent for bits, where they equal the sums
//     [16] int32                       the rows' sums, for types that an integer engine takes
//
// A group is one lane of each of the 16 rows. The norms and sums after the groups are the panel's trailer.
//
// A lane is 4 bytes, which is what one multiply-add instruction consumes per result. An f64 needs 8. An f16 has a lane
// to itself, because no engine takes f16 pairs and the conversion instructions want adjacent elements.
#pragma once

#include "formats/element.hpp"

namespace nk {

inline constexpr size_t panel_lanes = 16;

NK_INLINE constexpr size_t lane_bytes(nk_type_t type) {
    if (type == NK_TYPE_F64) return 8;
    return type == NK_TYPE_F16 ? 2 : 4;
}

// The bytes of one group: a lane of each of the 16 rows.
NK_INLINE constexpr size_t group_bytes(nk_type_t type) { return panel_lanes * lane_bytes(type); }

// The groups that hold `depth` elements of each row. Lane sizes are powers of two.
NK_INLINE constexpr size_t group_count(nk_type_t type, size_t depth) {
    return (bytes_of(type, depth) + lane_bytes(type) - 1) >> __builtin_ctzll(lane_bytes(type));
}

// The bytes of the groups that hold `depth` elements of each row.
NK_INLINE constexpr size_t panel_data_bytes(nk_type_t type, size_t depth) {
    return group_count(type, depth) * group_bytes(type);
}

// Where the trailer starts. Zeros fill the half line that an odd number of f16 groups leaves.
NK_INLINE constexpr size_t trailer_offset(nk_type_t type, size_t depth) {
    return round_up(panel_data_bytes(type, depth), line_bytes);
}

NK_INLINE constexpr size_t norms_bytes(nk_type_t type) { return type == NK_TYPE_U1 ? 0 : panel_lanes * sizeof(double); }
NK_INLINE constexpr size_t sums_bytes(nk_type_t type) {
    return has_integer_form(type) ? panel_lanes * sizeof(int32_t) : 0;
}
NK_INLINE constexpr size_t trailer_bytes(nk_type_t type) { return norms_bytes(type) + sums_bytes(type); }
inline constexpr size_t max_trailer_bytes = trailer_bytes(NK_TYPE_I8);

} // namespace nk
