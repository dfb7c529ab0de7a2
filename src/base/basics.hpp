// The few helpers that every layer uses. All are always inlined, so kernels may call them without leaving a weak symbol
// that the linker could hand to a CPU without their instruction set.
//
// Every layer may `assert` what it relies on from another. src/meson.build leaves assertions on only in builds without
// optimization or with sanitizers. They are never the check of a caller's argument, which must give a status.
#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>

#define NK_INLINE [[gnu::always_inline]] inline

namespace nk {

using Byte = unsigned char;
using std::ptrdiff_t;
using std::size_t;

inline constexpr size_t line_bytes = 64; // a cache line, which comments just call a line

NK_INLINE constexpr size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
NK_INLINE constexpr size_t larger(size_t a, size_t b) { return a < b ? b : a; }
NK_INLINE constexpr size_t divide_up(size_t value, size_t unit) { return value / unit + (value % unit != 0 ? 1 : 0); }
NK_INLINE constexpr size_t round_up(size_t value, size_t unit) { return divide_up(value, unit) * unit; }
NK_INLINE constexpr size_t round_down(size_t value, size_t unit) { return value / unit * unit; }

// The byte offset of item `index`, where strides may be negative.
NK_INLINE constexpr ptrdiff_t offset(size_t index, ptrdiff_t stride) { return static_cast<ptrdiff_t>(index) * stride; }
NK_INLINE constexpr ptrdiff_t as_stride(size_t bytes) { return static_cast<ptrdiff_t>(bytes); }

NK_INLINE constexpr size_t magnitude(ptrdiff_t value) {
    return value < 0 ? 0 - static_cast<size_t>(value) : static_cast<size_t>(value);
}

// Callers' memory may be unaligned, so every access to it goes through memcpy.
template <class Value>
NK_INLINE Value load(const void *address) {
    Value value;
    __builtin_memcpy(&value, address, sizeof value);
    return value;
}

template <class Value>
NK_INLINE void store(void *address, Value value) {
    __builtin_memcpy(address, &value, sizeof value);
}

} // namespace nk
