// What each element type is: its name, its width and, for those that an integer engine takes, its range.
#pragma once

#include "base/basics.hpp"

#include <nkernels/matrix.h>

namespace nk {

struct Element {
    const char *name;
    size_t bits;
    bool storable;  // whether operands and packs can have this type, rather than results alone
    int lowest = 0; // the range of the values as an integer engine sees them; 0 to 0 where none does
    int highest = 0;
    int scale = 1; // by which the values are multiplied to give those integers
};

// Indexed by nk_type_t. The columns are: name, bits, storable, lowest, highest, scale.
constexpr Element elements[] = {
    {nullptr, 0, false},
    {"f64", 64, true},
    {"f32", 32, true},
    {"bf16", 16, true},
    {"f16", 16, true},
    {"i8", 8, true, -128, 127},
    {"u8", 8, true, 0, 255},
    {"i32", 32, false},
    {"u32", 32, false},
    {"i64", 64, false},
    {"e4m3", 8, true},
    {"e5m2", 8, true},
    {"e2m3", 8, true, -60, 60, 8},
    {"e3m2", 8, true},
    {"e2m1", 4, true, -12, 12, 2},
    {"i4", 4, true, -8, 7},
    {"u4", 4, true, 0, 15},
    {"u1", 1, true, 0, 1},
};
inline constexpr size_t type_count = sizeof elements / sizeof elements[0];

NK_INLINE constexpr bool is_type(nk_type_t type) { return type > 0 && static_cast<size_t>(type) < type_count; }
NK_INLINE constexpr bool is_storable(nk_type_t type) { return is_type(type) && elements[type].storable; }
NK_INLINE constexpr bool has_integer_form(nk_type_t type) { return elements[type].highest != 0; }

// The bytes that `count` adjacent elements take.
NK_INLINE constexpr size_t bytes_of(nk_type_t type, size_t count) { return (count * elements[type].bits + 7) / 8; }

// The largest magnitude of a value as an integer engine sees it.
NK_INLINE constexpr size_t largest_integer(nk_type_t type) {
    return larger(static_cast<size_t>(-elements[type].lowest), static_cast<size_t>(elements[type].highest));
}

} // namespace nk
