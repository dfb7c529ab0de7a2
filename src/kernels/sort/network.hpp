// Batcher's bitonic sorting network, on keys that fit the registers.
//
// Each step compares key i with key i ^ mask, for every i, and leaves the smaller at the lower index. Most masks are
// small. So key i is kept in vector i % vectors, at lane i / vectors, where a small mask pairs whole vectors and needs
// no shuffle. The keys are loaded in any order, and one interleaving at the end puts them in the order of memory.
#pragma once

#include "kernels/lanes/lanes.hpp"
#include "kernels/lanes/transpose.hpp"

namespace nk::NK_ISA {

// A shuffle of two vectors of `count` lanes that takes from the second where a lane's number has `bit`.
template <size_t count, size_t bit>
struct SecondWhere {
    static constexpr size_t source(size_t lane) { return (lane & bit) != 0 ? lane + count : lane; }
};

template <size_t mask, class Keys, size_t vectors>
NK_INLINE void compare_and_exchange(Keys (&keys)[vectors]) {
    constexpr size_t lane_mask = mask / vectors;
    NK_UNROLL
    for (size_t first = 0; first < vectors; ++first) {
        const size_t second = first ^ (mask % vectors);
        if (second < first) continue;
        const Keys partners = shuffle<SwapAt<lane_mask>>(keys[second], keys[second]);
        const Keys low = minimum(keys[first], partners);
        const Keys high = maximum(keys[first], partners);
        // The mask's highest bit tells which of two partners has the higher index.
        constexpr size_t highest_bit = lane_mask == 0 ? 0 : size_t{1} << (63 - __builtin_clzll(lane_mask));
        using Choice = SecondWhere<lanes_of<Keys>, highest_bit>;
        const Keys others = shuffle<Choice>(high, low);
        keys[second] = shuffle<SwapAt<lane_mask>>(others, others);
        keys[first] = shuffle<Choice>(low, high);
    }
}

// Sorts each run of 2 x distance keys, given that it is bitonic.
template <size_t distance, class Keys, size_t vectors>
NK_INLINE void merge_runs(Keys (&keys)[vectors]) {
    if constexpr (distance != 0) {
        compare_and_exchange<distance>(keys);
        merge_runs<distance / 2>(keys);
    }
}

// Sorts each run of `length` keys. Comparing one sorted half with the mirror image of the other leaves two bitonic
// halves, of which the first has the smaller keys.
template <size_t length, class Keys, size_t vectors>
NK_INLINE void sort_runs(Keys (&keys)[vectors]) {
    if constexpr (length > 1) {
        sort_runs<length / 2>(keys);
        compare_and_exchange<length - 1>(keys);
        merge_runs<length / 4>(keys);
    }
}

template <class Key>
inline constexpr auto largest_key = static_cast<Key>(~std::make_unsigned_t<Key>{} >> 1);

// The other half of the registers holds a step's intermediate values.
inline constexpr size_t network_vectors = vector_registers / 2;

// Uses the smallest network that holds the keys, and fills it up with the largest key.
template <class Key, size_t vectors = 1>
[[gnu::noinline]] void sort_in_registers(const Key *source, size_t count, Key *sorted) {
    using Keys = Vector<Key>;
    constexpr size_t width = lanes_of<Keys>;
    if constexpr (vectors < network_vectors)
        if (count > vectors * width) {
            sort_in_registers<Key, 2 * vectors>(source, count, sorted);
            return;
        }
    const size_t whole = count / width;
    const size_t rest = count % width;
    const FirstBytes part(rest * sizeof(Key));
    Keys last = splat<Keys>(largest_key<Key>);
    if (rest != 0)
        last = lane_numbers<Keys>() < static_cast<Key>(rest)
                   ? part.read<Keys>(reinterpret_cast<const Byte *>(source + whole * width))
                   : last;
    Keys keys[vectors];
    NK_UNROLL
    for (size_t index = 0; index < vectors; ++index)
        keys[index] = index < vectors / 2 || index < whole ? load<Keys>(source + index * width)
                      : index == vectors - 1               ? last
                                                           : splat<Keys>(largest_key<Key>);
    sort_runs<vectors * width>(keys);
    if constexpr (vectors > 1) interleave<width>(keys);
    NK_UNROLL
    for (size_t index = 0; index < vectors; ++index) {
        if (index < vectors / 2 || index < whole)
            store(sorted + index * width, keys[index]);
        else if (index == whole && rest != 0)
            part.write(reinterpret_cast<Byte *>(sorted + index * width), keys[index]);
    }
}

} // namespace nk::NK_ISA
