// The element types as their standards define them: a code is an element's bits, and its value is exact in a double.
#pragma once

#include <nkernels/matrix.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace reference {

using Code = std::uint64_t;

struct Format {
    nk_type_t type;
    const char *name;
    int bits;
    int exponent_bits; // 0 for an integer
    bool is_signed;
    std::size_t lane_bytes; // a row's consecutive bytes in a pack; 0 for a type that only holds results

    [[nodiscard]] bool is_float() const { return exponent_bits != 0; }
    [[nodiscard]] int mantissa_bits() const { return bits - 1 - exponent_bits; }
    [[nodiscard]] int bias() const { return (1 << (exponent_bits - 1)) - 1; }
    [[nodiscard]] Code mask() const { return ~Code{0} >> (64 - bits); }
    [[nodiscard]] std::size_t bytes(std::size_t count) const { return (count * bits + 7) / 8; }
};

// Every type, in the order of its number.
const std::vector<Format> &formats();
const Format &format_of(nk_type_t type);

// The types that a pack can hold.
std::vector<nk_type_t> packable_types();

double decode(const Format &format, Code code);

// Rounds once, to nearest with ties to even. Integers saturate and take NaN as 0.
Code encode(const Format &format, long double value);

// Element `index` of a run of adjacent elements. Those narrower than a byte fill it from its low end.
Code load_code(const Format &format, const std::uint8_t *run, std::size_t index);
void store_code(const Format &format, std::uint8_t *run, std::size_t index, Code code);

} // namespace reference
