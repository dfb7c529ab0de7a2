// The kernels of sorting. They work on keys: signed integers as wide as the elements, whose ascending order is the
// order that is wanted.
#pragma once

#include "base/basics.hpp"

namespace nk {

struct KeyOrder {
    bool of_floats;
    bool descends;
};

template <class Key>
struct Extremes {
    Key lowest;
    Key highest;
};

// In each of these, the output may be exactly the input.
template <class Key>
struct KeyKernels {
    // Both zeros of a float type get one key, and so do all NaNs. Returns whether that lost any bits, which it does for
    // -0 and for any NaN but the canonical one.
    bool (*make_keys)(const Byte *row, size_t count, KeyOrder order, Key *keys);
    void (*make_elements)(const Key *keys, size_t count, KeyOrder order, Byte *row); // the inverse

    void (*extend)(const Key *keys, size_t count, Extremes<Key> &extremes); // until they enclose these keys too

    void (*sort)(const Key *keys, size_t count, Key *sorted); // at most `most_sorted` keys, in registers
    size_t most_sorted;
};

struct SortKernels {
    KeyKernels<int32_t> narrow;
    KeyKernels<int64_t> wide;
};

} // namespace nk
