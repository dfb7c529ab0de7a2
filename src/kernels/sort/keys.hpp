// The kernels on sorting keys. See contract/sort.hpp.
//
// A float's key is its magnitude's bits, negated if the float is negative. Inverting a key's bits reverses the order.
#pragma once

#include "contract/sort.hpp"
#include "kernels/sort/network.hpp"

namespace nk::NK_ISA {

template <class Key>
bool make_sort_keys(const Byte *row, size_t count, KeyOrder order, Key *keys) {
    using Keys = Vector<Key>;
    using Float = std::conditional_t<sizeof(Key) == sizeof(float), float, double>;
    constexpr auto infinite = __builtin_bit_cast(Key, Float{infinity});
    constexpr Key canonical_nan = infinite | infinite >> 1;
    const Key inversion = order.descends ? -1 : 0;
    Keys lost{};
    for_vectors<Keys>(count, [&](auto place) {
        const Keys bits = place.read(row);
        Keys made = bits;
        if (order.of_floats) {
            const Keys magnitudes = bits & largest_key<Key>;
            made = magnitudes > infinite ? splat<Keys>(canonical_nan) : bits < 0 ? -magnitudes : magnitudes;
            lost |= made < 0 ? Keys{} : made ^ bits;
        }
        place.write(reinterpret_cast<Byte *>(keys), made ^ inversion);
    });
    return any_sign(as<I8>(lost != 0));
}

template <class Key>
void make_elements(const Key *keys, size_t count, KeyOrder order, Byte *row) {
    using Keys = Vector<Key>;
    const Key inversion = order.descends ? -1 : 0;
    for_vectors<Keys>(count, [=](auto place) {
        Keys bits = place.read(reinterpret_cast<const Byte *>(keys)) ^ inversion;
        if (order.of_floats) bits = bits < 0 ? -bits | ~largest_key<Key> : bits;
        place.write(row, bits);
    });
}

template <class Key>
void extend(const Key *keys, size_t count, Extremes<Key> &extremes) {
    using Keys = Vector<Key>;
    Keys lowest = splat<Keys>(extremes.lowest);
    Keys highest = splat<Keys>(extremes.highest);
    for (size_t index = 0; index < count;) {
        const bool is_whole = index + lanes_of<Keys> <= count;
        const Keys some = is_whole ? load<Keys>(keys + index) : splat<Keys>(keys[index]);
        lowest = minimum(lowest, some);
        highest = maximum(highest, some);
        index += is_whole ? lanes_of<Keys> : 1;
    }
    extremes = {across_lanes(lowest, [](Keys a, Keys b) { return minimum(a, b); })[0], largest_lane(highest)};
}

template <class Key>
inline constexpr KeyKernels<Key> key_kernels = {
    .make_keys = make_sort_keys<Key>,
    .make_elements = make_elements<Key>,
    .extend = extend<Key>,
    .sort = sort_in_registers<Key>,
    .most_sorted = network_vectors *lanes_of<Vector<Key>>,
};

inline constexpr SortKernels sort_kernels = {.narrow = key_kernels<int32_t>, .wide = key_kernels<int64_t>};

} // namespace nk::NK_ISA
