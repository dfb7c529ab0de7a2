// One codec for all floats and one for all integers, each driven by a row of the format table.
#include "reference/codec.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace reference {
namespace {

double decode_magnitude(const Format &format, Code code) {
    if (format.has_infinity() && code == format.largest() + 1) return std::numeric_limits<double>::infinity();
    if (code > format.largest()) return std::numeric_limits<double>::quiet_NaN();
    const Code implied = Code{1} << format.mantissa_bits();
    const int exponent = static_cast<int>(code >> format.mantissa_bits());
    const Code significand = (code & (implied - 1)) + (exponent == 0 ? 0 : implied);
    return std::ldexp(static_cast<double>(significand), std::max(exponent, 1) - format.bias() - format.mantissa_bits());
}

Code encode_magnitude(const Format &format, long double magnitude) {
    if (magnitude == 0) return 0;
    const bool overflows = format.bits > 8 || (format.has_infinity() && std::isinf(magnitude));
    const Code limit = format.largest() + (overflows ? 1 : 0);
    const int exponent = std::max(std::ilogb(magnitude), 1 - format.bias());
    if (exponent > format.bias() + 1) return limit;
    const auto significand = static_cast<Code>(std::rint(std::ldexp(magnitude, format.mantissa_bits() - exponent)));
    // The significand's leading bit adds one to the exponent field, and a carry from rounding adds another.
    return std::min((static_cast<Code>(exponent + format.bias() - 1) << format.mantissa_bits()) + significand, limit);
}

Code nan_code(const Format &format) {
    if (!format.has_nan()) return 0;
    const Code quiet = format.has_infinity() ? Code{1} << (format.mantissa_bits() - 1) : 0;
    return (format.largest() + 1) | quiet;
}

Code encode_integer(const Format &format, long double value) {
    if (format.bits == 1) return value > 0 ? 1 : 0;
    if (std::isnan(value)) return 0;
    const auto highest = static_cast<long double>(format.largest());
    const long double lowest = format.is_signed ? -highest - 1 : 0;
    return static_cast<Code>(std::llrint(std::clamp(value, lowest, highest))) & format.mask();
}

double decode_fields(const Format &format, Code code) {
    code &= format.mask() >> format.ignored_bits;
    const Code sign = code & format.sign_bit();
    if (!format.is_float()) return static_cast<double>(static_cast<std::int64_t>(code - 2 * sign));
    const double magnitude = decode_magnitude(format, code - sign);
    return sign != 0 ? -magnitude : magnitude;
}

constexpr int tabulated_bits = 16;

// By type and code. The tests decode far more elements than these types have codes.
std::vector<std::vector<double>> tabulate() {
    std::vector<std::vector<double>> tables(formats().size() + 1);
    for (const Format &format : formats())
        for (Code code = 0; format.bits <= tabulated_bits && code <= format.mask(); ++code)
            tables[format.type].push_back(decode_fields(format, code));
    return tables;
}

} // namespace

Code Format::largest() const {
    const Code all_ones = is_signed ? sign_bit() - 1 : mask();
    if (has_infinity()) return all_ones - (Code{1} << mantissa_bits());
    return has_nan() ? all_ones - 1 : all_ones;
}

const std::vector<Format> &formats() {
    static const std::vector<Format> table = {
        {NK_TYPE_F64, "f64", 64, 11, true, 8, Specials::ieee},
        {NK_TYPE_F32, "f32", 32, 8, true, 4, Specials::ieee},
        {NK_TYPE_BF16, "bf16", 16, 8, true, 4, Specials::ieee},
        {NK_TYPE_F16, "f16", 16, 5, true, 2, Specials::ieee},
        {NK_TYPE_I8, "i8", 8, 0, true, 4},
        {NK_TYPE_U8, "u8", 8, 0, false, 4},
        {NK_TYPE_I32, "i32", 32, 0, true, 0},
        {NK_TYPE_U32, "u32", 32, 0, false, 0},
        {NK_TYPE_I64, "i64", 64, 0, true, 0},
        {NK_TYPE_E4M3, "e4m3", 8, 4, true, 4, Specials::nan_only},
        {NK_TYPE_E5M2, "e5m2", 8, 5, true, 4, Specials::ieee},
        {NK_TYPE_E2M3, "e2m3", 8, 2, true, 4, Specials::none, 2},
        {NK_TYPE_E3M2, "e3m2", 8, 3, true, 4, Specials::none, 2},
        {NK_TYPE_E2M1, "e2m1", 4, 2, true, 4},
        {NK_TYPE_I4, "i4", 4, 0, true, 4},
        {NK_TYPE_U4, "u4", 4, 0, false, 4},
        {NK_TYPE_U1, "u1", 1, 0, false, 4},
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
    static const std::vector<std::vector<double>> tables = tabulate();
    if (format.type == NK_TYPE_F64) return std::bit_cast<double>(code);
    if (format.type == NK_TYPE_F32) return std::bit_cast<float>(static_cast<std::uint32_t>(code));
    return format.bits <= tabulated_bits ? tables[format.type][code] : decode_fields(format, code);
}

Code encode(const Format &format, long double value) {
    if (!format.is_float()) return encode_integer(format, value);
    if (std::isnan(value)) return nan_code(format);
    return (std::signbit(value) ? format.sign_bit() : 0) | encode_magnitude(format, std::fabs(value));
}

} // namespace reference
