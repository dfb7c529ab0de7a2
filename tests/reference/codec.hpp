// The element types as their standards define them: a code is an element's bits, and its value is exact in a double.
#pragma once

#include <nkernels/matrix.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace reference {

using Code = std::uint64_t;

// Which codes of a float are not finite.
enum class Specials {
    ieee,     // those with the largest exponent
    nan_only, // the largest magnitude is NaN
    none,
};

struct Format {
    nk_type_t type;
    const char *name;
    int bits;          // that an element takes in a row
    int exponent_bits; // 0 for an integer
    bool is_signed;
    std::size_t lane_bytes; // a row's consecutive bytes in a pack; 0 for a type that only holds results
    Specials specials = Specials::none;
    int ignored_bits = 0; // at the top of `bits`

    [[nodiscard]] bool is_float() const { return exponent_bits != 0; }
    [[nodiscard]] bool has_nan() const { return specials != Specials::none; }
    [[nodiscard]] bool has_infinity() const { return specials == Specials::ieee; }
    [[nodiscard]] int mantissa_bits() const { return bits - ignored_bits - 1 - exponent_bits; }
    [[nodiscard]] int bias() const { return (1 << (exponent_bits - 1)) - 1; }
    [[nodiscard]] Code mask() const { return ~Code{0} >> (64 - bits); }
    [[nodiscard]] Code sign_bit() const { return is_signed ? Code{1} << (bits - ignored_bits - 1) : 0; }
    [[nodiscard]] std::size_t bytes(std::size_t count) const { return (count * bits + 7) / 8; }

    // The code of the largest finite value.
    [[nodiscard]] Code largest() const;
};

// Every type, in the order of its number.
const std::vector<Format> &formats();
const Format &format_of(nk_type_t type);

// The types that a pack can hold.
std::vector<nk_type_t> packable_types();

double decode(const Format &format, Code code);

// Rounds once, to nearest with ties to even. Integers and floats of up to 8 bits saturate, but an infinity stays
// one where there is one. NaN becomes 0 where there is none. A bit is set by any value above zero.
Code encode(const Format &format, long double value);

// Element `index` of a run of adjacent elements. Those narrower than a byte fill it from its low end.
inline Code load_code(const Format &format, const std::uint8_t *run, std::size_t index) {
    const std::size_t bit = index * format.bits;
    Code window = 0;
    for (std::size_t byte = 0; byte < format.bytes(1); ++byte) window |= Code{run[bit / 8 + byte]} << (8 * byte);
    return (window >> (bit % 8)) & format.mask();
}

inline void store_code(const Format &format, std::uint8_t *run, std::size_t index, Code code) {
    const std::size_t bit = index * format.bits;
    const std::size_t bytes = format.bytes(1);
    std::uint8_t *first = run + bit / 8;
    const Code window = (*first & ~(format.mask() << (bit % 8))) | code << (bit % 8);
    for (std::size_t byte = 0; byte < bytes; ++byte) first[byte] = static_cast<std::uint8_t>(window >> (8 * byte));
}

} // namespace reference
