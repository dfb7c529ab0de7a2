// What each element type is: its name, its width and, for those that an integer engine takes, its range.
#pragma once

#include "base/basics.hpp"

#include <nkernels/matrix.h>

namespace nk {

struct Element {
    const char *name;
    size_t bits;
    bool storable; // whether operands and packs can have this type, rather than results alone
    int lowest;    // the range of the values as an integer engine sees them; 0 to 0 where none does
    int highest;
};

// Indexed by nk_type_t.
constexpr Element elements[] = {
    {nullptr, 0, false, 0, 0}, {"f64", 64, true, 0, 0},  {"f32", 32, true, 0, 0},
    {"bf16", 16, true, 0, 0},  {"f16", 16, true, 0, 0},  {"i8", 8, true, -128, 127},
    {"u8", 8, true, 0, 255},   {"i32", 32, false, 0, 0}, {"u32", 32, false, 0, 0},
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
