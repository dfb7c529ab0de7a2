// A half-open range of indices, and the ways in which work is cut into ranges.
#pragma once

#include "base/basics.hpp"

namespace nk {

struct Range {
    size_t begin = 0;
    size_t end = 0;

    [[nodiscard]] size_t size() const { return end - begin; }
    [[nodiscard]] bool empty() const { return begin >= end; }
    bool operator==(const Range &) const = default;

    // The intersection with `bounds`. If it is empty, its size is still 0 rather than negative.
    [[nodiscard]] Range within(Range bounds) const {
        const size_t last = smaller(end, bounds.end);
        return {smaller(larger(begin, bounds.begin), last), last};
    }

    // Up to `length` indices from `first` on.
    [[nodiscard]] Range from(size_t first, size_t length) const {
        return {first, first + smaller(length, end - first)};
    }

    // Number `part` of `parts` nearly equal shares, which are cut at multiples of `unit` from the beginning.
    [[nodiscard]] Range share(size_t part, size_t parts, size_t unit = 1) const {
        assert(part < parts && unit != 0 && begin <= end);
        if (parts == 1) return *this;
        const size_t units = divide_up(size(), unit);
        const size_t each = units / parts;
        const size_t spare = units % parts;
        const auto cut = [&](size_t at) { return begin + smaller((at * each + smaller(at, spare)) * unit, size()); };
        return {cut(part), cut(part + 1)};
    }
};

// The size of equal pieces that cover `total`, each at most `most` and a multiple of `unit`.
inline size_t even_size(size_t total, size_t most, size_t unit) {
    if (total <= most) return total;
    const size_t pieces = divide_up(total, larger(unit, round_down(most, unit)));
    return pieces == 1 ? total : round_up(divide_up(total, pieces), unit);
}

inline constexpr Range everything{0, SIZE_MAX};

} // namespace nk
