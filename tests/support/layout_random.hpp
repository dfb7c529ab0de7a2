// Seeded random layouts, with every feature that a descriptor has, and boxes that lie mostly within them.
#pragma once

#include "support/layout.hpp"

namespace support {

template <class Items>
auto any_of(Random &random, const Items &items) {
    return items[random.below(items.size())];
}

std::size_t any_divisor(Random &random, std::size_t number);

// The numbers below `count`, each once.
Extents shuffled(Random &random, std::size_t count);

// Strides that keep the elements apart, with the dimensions in the given order from the finest. Some leave gaps and,
// if allowed, some are negative.
Point spaced_strides(Random &random, const Extents &extents, const Extents &order, bool reversals);

// How far negative strides reach below the first element.
std::size_t reach_below(const Extents &extents, const Point &strides);

nk_partitioning_t random_partitioning(Random &random, Extents extents);

// Of at most `limit` elements, but not empty. The entries of a page table that it does not reach are -1.
Box random_box(Random &random, std::size_t limit);

} // namespace support
