// Elements are compared as numbers, never as bits.
#include "reference/sort.hpp"

#include "reference/blas.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

namespace reference {
namespace {

// Every f32, f64 and i32 is a double, and every i64 an integer. The other member stays zero.
struct Element {
    double real;
    std::int64_t integer;
    std::size_t position;
};

bool precedes(const Element &left, const Element &right) {
    return left.integer < right.integer || left.real < right.real || (std::isnan(right.real) && !std::isnan(left.real));
}

Code sample_key(Keys keys, nk_type_t type, int bits, std::size_t index, std::size_t count, std::uint64_t noise) {
    const Code sign = Code{1} << (bits - 1);
    const Code infinity = code_of(bits == 32 ? NK_TYPE_F32 : NK_TYPE_F64, INFINITY);
    const Code any = noise >> (64 - bits);
    const std::array<Code, 7> special = {0, 0, 1, infinity - 1, infinity, infinity | (any >> 9) | 1, sign - 1};
    switch (keys) {
    case Keys::any_bits: return any;
    case Keys::uniform: return code_of(type, static_cast<std::int64_t>(noise) * 0x1p-43L);
    case Keys::duplicates: return code_of(type, static_cast<int>(noise % 7) - 3);
    case Keys::special: return special[noise % special.size()] | (any & sign);
    case Keys::equal: return code_of(type, -5);
    case Keys::outlier: return index == count / 3 ? infinity - 1 : code_of(type, 1000) + noise % 300;
    case Keys::geometric: return (any >> 1) >> (noise % 61 % static_cast<unsigned>(bits));
    case Keys::clusters: return (any >> (bits - 3) << (bits - 3)) | (noise % 1021);
    case Keys::ascending: return code_of(type, static_cast<long double>(index - index % 2));
    default: return code_of(type, 50 - static_cast<long double>(index - index % 3));
    }
}

} // namespace

Sorted sort_along(nk_type_t type, const std::vector<Code> &codes, std::size_t length, std::size_t step,
                  bool descending) {
    Sorted sorted{codes, codes};
    std::vector<Element> line(length);
    for (std::size_t number = 0; !codes.empty() && number < codes.size() / length; ++number) {
        const std::size_t first = number / step * step * length + number % step;
        for (std::size_t position = 0; position < length; ++position) {
            const Code code = codes[first + position * step];
            line[position] = type == NK_TYPE_I64 ? Element{0, static_cast<std::int64_t>(code), position}
                                                 : Element{static_cast<double>(number_of(type, code)), 0, position};
        }
        std::sort(line.begin(), line.end(), [&](const Element &left, const Element &right) {
            if (precedes(left, right)) return !descending;
            return precedes(right, left) ? descending : left.position < right.position;
        });
        for (std::size_t position = 0; position < length; ++position) {
            sorted.values[first + position * step] = codes[first + line[position].position * step];
            sorted.indices[first + position * step] = line[position].position;
        }
    }
    return sorted;
}

std::vector<Code> sample_keys(Keys keys, nk_type_t type, std::size_t count, std::uint64_t seed) {
    const int bits = format_of(type).bits;
    std::mt19937_64 generator(seed);
    std::vector<Code> codes(count);
    for (std::size_t index = 0; index < count; ++index)
        codes[index] = sample_key(keys, type, bits, index, count, generator());
    return codes;
}

} // namespace reference
