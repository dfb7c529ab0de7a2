// The functions of nkernels.tile.
#include "names.hpp"
#include "operand.hpp"

namespace nk::python {
namespace {

// Tile calls use no options.
template <class Function, class... Arguments>
void run(Function function, Arguments... arguments) {
    Call(nb::none()).run([&](const nk_options_t *) { return function(arguments..., nullptr); });
}

// One f32 for each row of a tile, which a call writes: the caller's array, or for None a new one.
class RowValues : public Result {
  public:
    RowValues(nb::handle given, const char *name, size_t rows) : Result(given, nb::none(), name) {
        prepare(NK_TYPE_F32, {1, true}, {rows});
        if (wanted() != NK_TYPE_F32) fail(PyExc_TypeError, "%s must hold f32, not %s", name, nk_type_name(wanted()));
        if (rows > 1 &&
            (output()->column_stride != sizeof(float) || reinterpret_cast<uintptr_t>(data()) % alignof(float) != 0))
            fail(PyExc_ValueError, "%s must be contiguous and aligned", name);
    }

    [[nodiscard]] float *data() const { return static_cast<float *>(output()->data); }
};

Operand read_apart(nb::handle given, const char *name, const Result &written) {
    Operand operand(given, name);
    written.keep_apart(operand);
    return operand;
}

void multiply_add(nb::handle a, nb::handle b, nb::handle c) {
    const Result sums = Result::in_place(c, "c");
    const Operand left = read_apart(a, "a", sums);
    const Operand right = read_apart(b, "b", sums);
    run(nk_tile_multiply_add, &left.matrix, &right.matrix, sums.output());
}

void copy(nb::handle source, nb::handle target) {
    const Result written = Result::in_place(target, "target");
    const Operand read = read_apart(source, "source", written);
    run(nk_tile_copy, &read.matrix, written.output());
}

void zero(nb::handle tile) { run(nk_tile_zero, Result::in_place(tile, "tile").output()); }

void fill(nb::handle tile, nb::handle value) {
    run(nk_tile_fill, Result::in_place(tile, "tile").output(), read_real(value, "value"));
}

void scale_band(nb::handle scores, nb::handle scale, nb::handle position, nb::handle before, nb::handle after) {
    run(nk_tile_scale_band, Result::in_place(scores, "scores").output(), static_cast<float>(read_real(scale, "scale")),
        read_integer(position, "position"), read_reach(before, "keys_before"), read_reach(after, "keys_after"));
}

void scale_mask(nb::handle scores, nb::handle scale, nb::handle mask) {
    const Result masked = Result::in_place(scores, "scores");
    const Operand read = read_apart(mask, "mask", masked);
    run(nk_tile_scale_mask, masked.output(), static_cast<float>(read_real(scale, "scale")), &read.matrix);
}

nb::object row_max(nb::handle tile, nb::handle base, nb::handle out) {
    Operand read(tile, "tile");
    RowValues maxima(out, "out", read.matrix.rows);
    maxima.keep_apart(read);
    run(nk_tile_row_max, &read.matrix, data_or_null(read_optional_floats(base, "base", read.matrix.rows)),
        maxima.data());
    return maxima.finish();
}

nb::object row_sum(nb::handle tile, nb::handle out) {
    Operand read(tile, "tile");
    RowValues sums(out, "out", read.matrix.rows);
    sums.keep_apart(read);
    run(nk_tile_row_sum, &read.matrix, sums.data());
    return sums.finish();
}

// Binds a call that changes each row of a tile by a number of its own.
void bind_by_rows(nb::module_ &module, const char *name, decltype(nk_tile_divide_rows) *function, const char *numbers,
                  const char *text) {
    module.def(
        name,
        [function, numbers](nb::handle tile, nb::handle given) {
            const Result changed = Result::in_place(tile, "tile");
            run(function, changed.output(), read_floats(given, numbers, changed.output()->rows).data());
        },
        "tile"_a.none(), nb::arg(numbers).none(), text);
}

nb::object softmax_step(nb::handle scores, nb::handle maxima, nb::handle sums, nb::handle weights, nb::handle scale,
                        nb::handle mask, nb::handle position, nb::handle before, nb::handle after, nb::handle out) {
    if (maxima.is_none() || sums.is_none()) throw nb::type_error("maxima and sums must be arrays of f32, not None");
    const Result written =
        weights.is_none() ? Result::in_place(scores, "scores") : Result::in_place(weights, "weights");
    const Operand read = weights.is_none() ? Operand(scores, "scores") : read_apart(scores, "scores", written);
    const size_t rows = read.matrix.rows;
    RowValues alphas(out, "out", rows);
    std::optional<Operand> entries;
    if (!mask.is_none()) entries = read_apart(mask, "mask", written);
    run(nk_tile_masked_softmax_step, &read.matrix, static_cast<float>(read_real(scale, "scale")),
        read_integer(position, "position"), read_reach(before, "keys_before"), read_reach(after, "keys_after"),
        entries ? &entries->matrix : nullptr, RowValues(maxima, "maxima", rows).data(),
        RowValues(sums, "sums", rows).data(), written.output(), alphas.data());
    return alphas.finish();
}

nb::object write_results(nb::handle accumulator, nb::handle sums, nb::handle maxima, nb::handle dtype, nb::handle out) {
    Result output(out, dtype);
    const Operand read = read_apart(accumulator, "accumulator", output);
    const size_t rows = read.matrix.rows;
    output.prepare(NK_TYPE_F32, rows_of(read), {read.matrix.columns});
    Result log_sum_exp{nb::none(), nb::none()};
    log_sum_exp.prepare(NK_TYPE_F32, {rows}, {1, true});
    run(nk_tile_write_results, &read.matrix, data_or_null(read_optional_floats(maxima, "maxima", rows)),
        read_floats(sums, "sums", rows).data(), output.output(), maxima.is_none() ? nullptr : log_sum_exp.output());
    if (maxima.is_none()) return output.finish();
    return nb::make_tuple(output.finish(), log_sum_exp.finish());
}

} // namespace

void bind_tile(nb::module_ &module) {
    nb::module_ tile = module.def_submodule("tile");
    const auto none = nb::none();
    tile.def("multiply_add", multiply_add, "a"_a.none(), "b"_a.none(), "c"_a.none(),
             R"(c += a @ b.T, where a is [m, k] and b is [n, k], each an array or a Pack.

Into f32, each of a and b is f32, bf16 or f16. f64 goes into f64. Bytes go into int32, or into
uint32 if both are u8; their sums are exact, and wrap around when they are added to c.)");
    tile.def("copy", copy, "source"_a.none(), "target"_a.none(), "Writes target, converting as nkernels.convert does.");
    tile.def("zero", zero, "tile"_a.none(), "Fills a tile of any type with zeros.");
    tile.def("fill", fill, "tile"_a.none(), "value"_a.none(),
             "Fills a tile of any type with a value, which is rounded as nkernels.convert rounds an f64.");
    tile.def("scale_band", scale_band, "scores"_a.none(), "scale"_a.none(), "position"_a.none() = 0, nb::kw_only(),
             "keys_before"_a = none, "keys_after"_a = none,
             R"(Multiplies scores by scale, and sets what lies outside a band to -inf.

Row r is at column p = position + r, and keeps the columns from p - keys_before to p + keys_after.
None is unbounded, so keys_after=0 is causal.)");
    tile.def("scale_mask", scale_mask, "scores"_a.none(), "scale"_a.none(), "mask"_a.none(),
             R"(Multiplies scores by scale, and applies a mask of the same shape or of one row.

In a mask of bool, i8 or u8, False or 0 gives -inf. A mask of floats is added.)");
    tile.def("row_max", row_max, "tile"_a.none(), "base"_a = none, nb::kw_only(), "out"_a = none,
             "The largest of each row and of its entry in base, which may be out.");
    tile.def("row_sum", row_sum, "tile"_a.none(), nb::kw_only(), "out"_a = none, "The sum of each row.");
    bind_by_rows(tile, "exp_difference", nk_tile_exp_difference, "bases",
                 "Each x in row r becomes exp(x - bases[r]), and -inf becomes 0 even where the base is -inf.");
    bind_by_rows(tile, "multiply_rows", nk_tile_multiply_rows, "factors", "Multiplies row r by factors[r].");
    bind_by_rows(tile, "divide_rows", nk_tile_divide_rows, "divisors",
                 "Divides row r by divisors[r]. A divisor of 0 makes its row zeros.");
    tile.def("softmax_step", softmax_step, "scores"_a.none(), "maxima"_a.none(), "sums"_a.none(), "weights"_a = none,
             nb::kw_only(), "scale"_a.none() = 1.0, "mask"_a = none, "position"_a.none() = 0, "keys_before"_a = none,
             "keys_after"_a = none, "out"_a = none,
             R"(One step of online softmax. Returns alpha for each row, by which to multiply the accumulator.

maxima and sums start as -inf and 0, and are updated. The weights, exp(score - maximum), replace
the scores, or go to `weights` in f32, bf16 or f16. A row that is masked so far gets weights of 0.

The scores are first scaled and masked on the way, as by scale_mask with `scale` and `mask` and by
scale_band with `position`, `keys_before` and `keys_after`.)");
    tile.def("write_results", write_results, "accumulator"_a.none(), "sums"_a.none(), "maxima"_a = none, nb::kw_only(),
             "dtype"_a = none, "out"_a = none,
             R"(Each row of the accumulator over its sum, or zeros where that is 0, in f32, bf16 or f16.

With maxima it returns a pair: that, and the log-sum-exp of each row.)");
}

} // namespace nk::python
