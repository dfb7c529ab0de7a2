// sort and argsort, of an array that nkernels._sorting has brought to a type and a rank that the library takes.
#include "stack.hpp"

namespace nk::python {
namespace {

nb::object sort_along(nb::handle array, int32_t axis, nb::handle descending, bool gives_indices, nb::handle out,
                      Threads threads) {
    Call call(threads, read_flag(descending, "descending") ? NK_FLAG_DESCENDING : 0);
    Stack a(array, "a");
    a.item_axes = a.axes();
    const nk_tensor_t source = a.describe();
    Output result(gives_indices ? nk_type_t{NK_TYPE_I64} : source.type, a.shape(), out);
    if (gives_indices)
        result.keep_apart(a);
    else
        result.keep_apart_or_same(a);
    const nk_output_tensor_t sorted = result.describe();
    const auto function = gives_indices ? nk_argsort : nk_sort;
    call.run([&](const nk_options_t *options) { return function(&source, axis, &sorted, options); });
    return result.finish();
}

} // namespace

void bind_sort(nb::module_ &module) { bind_internal(module, "sort_along", sort_along); }

} // namespace nk::python
