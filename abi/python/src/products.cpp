// dots, cdist and convert: the calls whose result has an element for each pair of rows, or for each element.
#include "products.hpp"

#include "names.hpp"
#include "operand.hpp"
#include "traps.hpp"

namespace nk::python {
namespace {

nb::object product(nk_metric_t metric, nb::handle a, nb::handle b, nb::handle dtype, nb::handle out, nk_flags_t flags,
                   bool mirror, Threads threads, nb::handle progress) {
    const bool accumulates = (flags & NK_FLAG_ACCUMULATE) != 0;
    if (accumulates && out.is_none()) throw nb::value_error("accumulate=True needs out, the array to add to");
    if (!mirror && (accumulates || !b.is_none()))
        throw nb::value_error("mirror=False is for a call without b and without accumulate");
    const bool is_symmetric = b.is_none() && !accumulates && (flags & NK_FLAG_SIGNED_BITS) == 0;
    Call call(threads, flags | (is_symmetric && mirror ? NK_FLAG_MIRROR : 0), progress);
    Result result(out, dtype);
    Factors factors(a, "a", b.is_none() ? a : b, b.is_none() ? "a" : "b", metric, result.wanted(), call.flags(),
                    threads);
    result.prepare(factors.result_as(result.wanted()), rows_of(factors.left), rows_of(factors.right));
    result.keep_apart(factors.left);
    result.keep_apart(factors.right);
    if (!mirror && out.is_none()) result.fill_with_zeros();
    const nk_matrix_t *left = &factors.left.matrix;
    const nk_matrix_t *right = &factors.right.matrix;
    call.run([&](const nk_options_t *options) {
        if (is_symmetric) return nk_distances_symmetric(metric, left, result.output(), options);
        if (metric == NK_METRIC_DOT) return nk_dots(left, right, result.output(), options);
        return nk_distances(metric, left, right, result.output(), options);
    });
    return result.finish();
}

nb::object dots(nb::handle a, nb::handle b, nb::handle dtype, nb::handle out, nb::handle accumulate,
                nb::handle compensated, nb::handle signed_bits, nb::handle mirror, Threads threads,
                nb::handle progress) {
    const nk_flags_t flags =
        kernel_flags(compensated, signed_bits) | (read_flag(accumulate, "accumulate") ? NK_FLAG_ACCUMULATE : 0);
    return product(NK_METRIC_DOT, a, b, dtype, out, flags, read_flag(mirror, "mirror"), threads, progress);
}

nb::object cdist(nb::handle a, nb::handle b, nb::handle metric, nb::handle dtype, nb::handle out,
                 nb::handle compensated, nb::handle signed_bits, nb::handle mirror, Threads threads,
                 nb::handle progress) {
    return product(read_metric(metric), a, b, dtype, out, kernel_flags(compensated, signed_bits),
                   read_flag(mirror, "mirror"), threads, progress);
}

} // namespace

nb::object convert(nb::handle x, nb::handle dtype, nb::handle out, Threads threads) {
    Result result(out, dtype);
    Operand source(x, "x");
    result.prepare(source.matrix.type, rows_of(source), {source.matrix.columns});
    result.keep_apart(source);
    check_for_lost_fractions(source.matrix, result.wanted());
    Call(threads).run(
        [&](const nk_options_t *options) { return nk_convert(&source.matrix, result.output(), options); });
    return result.finish();
}

void bind_products(nb::module_ &module) {
    const auto none = nb::none();
    module.def("dots", dots, "a"_a.none(), "b"_a = none, nb::kw_only(), "dtype"_a = none, "out"_a = none,
               "accumulate"_a = false, "compensated"_a = false, "signed_bits"_a = false, "mirror"_a = true,
               "threads"_a = none, "progress"_a = none,
               R"(The dot product of every row of a, [m, depth], with every row of b, [n, depth]: a @ b.T.

Without b it is a @ a.T, for half the work. A 1-D input drops its axis of the result.

dtype: the result's type, by default the widest. For f32 rows, "f32" is twice as fast.
out: where to write the result. With accumulate=True the products are added to it.
compensated: sum f64 rows as if in twice the precision.
signed_bits: the bits of a u1 b count as -1 and +1 against wider rows.
mirror: without b, False writes only the upper triangle and the diagonal.
threads: how many to use, or 0 for every CPU. By default only the calling thread.
progress: called now and then with the share done, from 0 to 1. It cancels by raising.)");
    module.def("cdist", cdist, "a"_a.none(), "b"_a = none, "metric"_a.none() = "euclidean", nb::kw_only(),
               "dtype"_a = none, "out"_a = none, "compensated"_a = false, "signed_bits"_a = false, "mirror"_a = true,
               "threads"_a = none, "progress"_a = none,
               R"(The distance from every row of a to every row of b, or of a itself.

metric is "euclidean", "sqeuclidean", "cosine" or "dot", or for bits "jaccard" or "hamming",
which counts the bits that differ. The other arguments are those of dots.)");
    module.def("convert", convert, "x"_a.none(), "dtype"_a = none, nb::kw_only(), "out"_a = none, "threads"_a = none,
               R"(The rows of x in another element type, each value rounded once, to nearest with ties to even.

Integers and floats of 8 bits or fewer saturate, and a value above zero becomes the bit 1.
The result is Codes for "u1", "i4", "u4" and "e2m1", and otherwise an array.)");
}

} // namespace nk::python
