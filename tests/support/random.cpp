// Random matrices are drawn as codes, which needs no rounding.
#include "support/random.hpp"

namespace support {

Matrix Random::matrix(nk_type_t type, std::size_t rows, std::size_t columns, Fill fill) {
    using reference::Code;
    Matrix result(type, rows, columns);
    const reference::Format &format = result.format();
    for (Code &code : result.codes) code = generator_() & format.mask();
    if (!format.is_float() || fill == Fill::any_bits || (fill == Fill::ordinary && !format.has_nan())) return result;

    const Matrix whole(type, 1, 7, {-3, -2, -1, 0, 1, 2, 3});
    const Code exponent_field = ((Code{1} << format.exponent_bits) - 1) << format.mantissa_bits();
    for (Code &code : result.codes) {
        const Code exponent = format.bias() - 3 + (code >> format.mantissa_bits()) % 6;
        code =
            fill == Fill::whole ? whole.codes[code % 7] : (code & ~exponent_field) | exponent << format.mantissa_bits();
    }
    return result;
}

Layout Random::input_layout() { return {input_orders.at(below(input_orders.size())), offset()}; }

Layout Random::output_layout() { return {output_orders.at(below(output_orders.size())), offset()}; }

std::size_t Random::offset() {
    const std::array<std::size_t, 3> choices = {0, at_end, below(64)};
    return choices.at(below(choices.size()));
}

} // namespace support
