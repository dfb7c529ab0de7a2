// A row of a kind is random bits, of which that kind keeps some.
#include "packs/awkward.hpp"

#include "support/edge_values.hpp"

#include <algorithm>
#include <cmath>

namespace packs {
namespace {

using reference::Code;
using support::Fill;

enum class Kind {
    ordinary,
    any_bits,
    one_nan,
    many_nans,
    one_infinity,
    infinities,
    subnormal,
    negative_zero,
    largest,
    halves_to_7, // with these two maxima the scale of an integer format is 1, and every other value is a tie
    halves_to_127,
    count,
};

Code halves(const reference::Format &format, Code bits, std::size_t column, int limit) {
    const auto count = static_cast<int>(bits % (4 * limit + 1)) - 2 * limit;
    return encode(format, column % 16 == 0 ? limit : count / 2.0);
}

Code element(const reference::Format &format, Kind kind, std::size_t column, Code ordinary, Code bits) {
    const Code sign = bits & format.sign_bit();
    const Code mantissa = format.is_float() ? bits & ((Code{1} << format.mantissa_bits()) - 1) : bits & 1;
    const Code infinity = sign | encode(format, HUGE_VALL);
    const Code nan = format.has_infinity() ? infinity | mantissa | 1 : sign | encode(format, NAN);
    switch (kind) {
    case Kind::any_bits: return bits;
    case Kind::one_nan: return column == 5 ? nan : ordinary;
    case Kind::many_nans: return column % 3 == 0 ? nan : column % 7 == 0 ? infinity : ordinary;
    case Kind::one_infinity: return column == 18 ? infinity : ordinary;
    case Kind::infinities: return infinity;
    case Kind::subnormal: return sign | mantissa >> column % 11;
    case Kind::negative_zero: return format.sign_bit();
    case Kind::largest: return sign | (format.largest() - bits % 2);
    case Kind::halves_to_7: return halves(format, bits, column, 7);
    case Kind::halves_to_127: return halves(format, bits, column, 127);
    default: return ordinary;
    }
}

} // namespace

Matrix awkward_matrix(support::Random &random, nk_type_t type, std::size_t columns) {
    constexpr auto kinds = static_cast<std::size_t>(Kind::count);
    const std::vector<Code> edges = support::edge_values(type).codes;
    const std::size_t edge_rows = (edges.size() + columns - 1) / columns;
    Matrix matrix = random.matrix(type, edge_rows + kinds, columns);
    std::copy(edges.begin(), edges.end(), matrix.codes.begin());
    const Matrix bits = random.matrix(type, kinds, columns, Fill::any_bits);
    for (std::size_t kind = 0; kind < kinds; ++kind) {
        for (std::size_t column = 0; column < columns; ++column) {
            Code &code = matrix.code(edge_rows + kind, column);
            code = element(matrix.format(), static_cast<Kind>(kind), column, code, bits.code(kind, column));
        }
    }
    return matrix;
}

Matrix finite_part(Matrix matrix) {
    for (Code &code : matrix.codes)
        if (!std::isfinite(decode(matrix.format(), code))) code = 0;
    return matrix;
}

} // namespace packs
