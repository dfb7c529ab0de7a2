// Stable sorting by comparisons, and keys whose distributions defeat one shortcut or another.
#pragma once

#include "reference/matrix.hpp"

namespace reference {

struct Sorted {
    std::vector<Code> values;
    std::vector<Code> indices;
};

// Sorts row-major `codes` along an axis of `length` elements, which are `step` apart.
Sorted sort_along(nk_type_t type, const std::vector<Code> &codes, std::size_t length, std::size_t step,
                  bool descending);

enum class Keys {
    any_bits,
    uniform,
    duplicates,
    special, // zeros and NaNs of either sign, NaN payloads, infinities, subnormals and the extremes
    equal,
    outlier,   // neighbors but for one, which stretches their range
    geometric, // each halving of the range leaves most on one side
    clusters,  // far apart, and within each only the lowest bits differ
    ascending,
    descending,
};

constexpr std::size_t keys_count = static_cast<std::size_t>(Keys::descending) + 1;

std::vector<Code> sample_keys(Keys keys, nk_type_t type, std::size_t count, std::uint64_t seed);

} // namespace reference
