// Rotary position embedding and its angles. nkernels._rope brings arrays to two axes.
#include "operand.hpp"

namespace nk::python {
namespace {

Operand read_grid(nb::handle given, const char *name, const Result &rotated) {
    Operand grid(given, name);
    if (grid.matrix.type != NK_TYPE_F32) grid.convert_to(NK_TYPE_F32, nb::none());
    rotated.keep_apart(grid);
    return grid;
}

void rotate(nb::handle x, nb::handle cos, nb::handle sin, size_t heads, nb::handle interleaved, nb::handle first,
            Threads threads) {
    const nk_pairing_t pairing = read_flag(interleaved, "interleaved") ? NK_PAIRING_INTERLEAVED : NK_PAIRING_SPLIT_HALF;
    const nk_rope_t settings{sizeof settings, heads, pairing, 0, read_count(first, "first")};
    const Result rotated = Result::in_place(x, "x");
    const Operand cosines = read_grid(cos, "cos", rotated);
    const Operand sines = read_grid(sin, "sin", rotated);
    Call(threads).run([&](const nk_options_t *options) {
        return nk_rope(rotated.output(), &cosines.matrix, &sines.matrix, &settings, options);
    });
}

nb::tuple angles(nb::handle positions_given, nb::handle depth_given, nb::handle base_given, nb::handle factors_given,
                 nb::handle magnitude_given, Threads threads) {
    const Operand positions = read_integers(positions_given, "positions");
    if (!positions.is_vector) throw nb::value_error("positions must have 1 axis, not 2");
    const size_t depth = read_count(depth_given, "depth");
    if (depth % 2 != 0 || depth > NK_MAX_HEAD_DEPTH)
        fail(PyExc_ValueError, "depth must be even and at most %d, not %zu", int{NK_MAX_HEAD_DEPTH}, depth);
    const double base = read_real(base_given, "base");
    const double magnitude = read_real(magnitude_given, "magnitude");
    std::vector<double> factors(factors_given.is_none() ? 0 : depth / 2);
    if (!factors_given.is_none()) read_numbers(factors_given, "factors", depth / 2, NK_TYPE_F64, factors.data());
    Result cosines{nb::none(), nb::none()};
    Result sines{nb::none(), nb::none()};
    for (Result *grid : {&cosines, &sines}) grid->prepare(NK_TYPE_F32, {positions.matrix.columns}, {depth / 2});
    Call(threads).run([&](const nk_options_t *options) {
        return nk_rope_angles(static_cast<const int64_t *>(positions.matrix.data), base, data_or_null(factors),
                              magnitude, cosines.output(), sines.output(), options);
    });
    return nb::make_tuple(cosines.finish(), sines.finish());
}

} // namespace

void bind_rope(nb::module_ &module) {
    bind_internal(module, "rotate", rotate);
    bind_internal(module, "angles", angles);
}

} // namespace nk::python
