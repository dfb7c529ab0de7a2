// One codec for all floats and one for all integers, each driven by a row of the format table.
#include "reference/codec.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace reference {
namespace {

Code infinity_code(const Format &format) { return ((Code{1} << format.exponent_bits) - 1) << format.mantissa_bits(); }

double decode_magnitude(const Format &format, Code code) {
    if (code > infinity_code(format)) return std::numeric_limits<double>::quiet_NaN();
    if (code == infinity_code(format)) return std::numeric_limits<double>::infinity();
    const Code implied = Code{1} << format.mantissa_bits();
    const int exponent = static_cast<int>(code >> format.mantissa_bits());
    const Code significand = (code & (implied - 1)) + (exponent == 0 ? 0 : implied);
    return std::ldexp(static_cast<double>(significand), std::max(exponent, 1) - format.bias() - format.mantissa_bits());
}

Code encode_magnitude(const Format &format, long double magnitude) {
    if (magnitude == 0) return 0;
    const int exponent = std::max(std::ilogb(magnitude), 1 - format.bias());
    if (exponent > format.bias()) return infinity_code(format);
    const auto significand = static_cast<Code>(std::rint(std::ldexp(magnitude, format.mantissa_bits() - exponent)));
    // The significand's leading bit adds one to the exponent field, and a carry from rounding adds another.
    return (static_cast<Code>(exponent + format.bias() - 1) << format.mantissa_bits()) + significand;
}

Code encode_integer(const Format &format, long double value) {
    if (std::isnan(value)) return 0;
    const auto highest = static_cast<long double>(format.mask() >> (format.is_signed ? 1 : 0));
    const long double lowest = format.is_signed ? -highest - 1 : 0;
    return static_cast<Code>(std::llrint(std::clamp(value, lowest, highest))) & format.mask();
}

} // namespace

const std::vector<Format> &formats() {
    static const std::vector<Format> table = {
        {NK_TYPE_F64, "f64", 64, 11, true, 8},  {NK_TYPE_F32, "f32", 32, 8, true, 4},
        {NK_TYPE_BF16, "bf16", 16, 8, true, 4}, {NK_TYPE_F16, "f16", 16, 5, true, 2},
        {NK_TYPE_I8, "i8", 8, 0, true, 4},      {NK_TYPE_U8, "u8", 8, 0, false, 4},
        {NK_TYPE_I32, "i32", 32, 0, true, 0},   {NK_TYPE_U32, "u32", 32, 0, false, 0},
    };
    return table;
}

const Format &format_of(nk_type_t type) { return formats().at(type - 1); }

std::vector<nk_type_t> packable_types() {
    std::vector<nk_type_t> types;
    for (const Format &format : formats())
        if (format.lane_bytes != 0) types.push_back(format.type);
    return types;
}

double decode(const Format &format, Code code) {
    const Code sign = format.is_signed ? code & (Code{1} << (format.bits - 1)) : 0;
    if (!format.is_float()) return static_cast<double>(code - sign) - static_cast<double>(sign);
    const double magnitude = decode_magnitude(format, code - sign);
    return sign != 0 ? -magnitude : magnitude;
}

Code encode(const Format &format, long double value) {
    if (!format.is_float()) return encode_integer(format, value);
    if (std::isnan(value)) return infinity_code(format) | Code{1} << (format.mantissa_bits() - 1);
    const Code sign = std::signbit(value) ? Code{1} << (format.bits - 1) : 0;
    return sign | encode_magnitude(format, std::fabs(value));
}

Code load_code(const Format &format, const std::uint8_t *run, std::size_t index) {
    const std::size_t bit = index * format.bits;
    Code window = 0;
    for (std::size_t byte = 0; byte < format.bytes(1); ++byte) window |= Code{run[bit / 8 + byte]} << (8 * byte);
    return (window >> (bit % 8)) & format.mask();
}

void store_code(const Format &format, std::uint8_t *run, std::size_t index, Code code) {
    const std::size_t bit = index * format.bits;
    const std::size_t bytes = format.bytes(1);
    std::uint8_t *first = run + bit / 8;
    const Code window = (*first & ~(format.mask() << (bit % 8))) | code << (bit % 8);
    for (std::size_t byte = 0; byte < bytes; ++byte) first[byte] = static_cast<std::uint8_t>(window >> (8 * byte));
}

} // namespace reference
