#include "ops/sort/sort.hpp"

#include "api/call.hpp"
#include "api/tensors.hpp"
#include "dispatch/table.hpp"

#include <algorithm>
#include <nkernels/sort.h>

using namespace nk;

namespace {

// Makes the axis the last, so that each item of the batch is one row to sort.
void move_to_end(Argument &tensor, size_t axis) {
    std::rotate(tensor.shape + axis, tensor.shape + axis + 1, tensor.shape + tensor.rank);
    std::rotate(tensor.strides + axis, tensor.strides + axis + 1, tensor.strides + tensor.rank);
}

Status find_axis(const Argument &source, int32_t given, size_t &axis) {
    NK_TRY(source.require_type({NK_TYPE_F32, NK_TYPE_F64, NK_TYPE_I32, NK_TYPE_I64}, "f32, f64, i32 or i64"));
    axis = static_cast<size_t>(given) + (given < 0 ? source.rank : 0);
    if (axis < source.rank) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "axis is %d, but source has rank %zu", given, source.rank);
}

Status plan_sort(Argument &source, size_t axis, const Call &call, sort::Sort &sort) {
    move_to_end(source, axis);
    sort.type = source.type;
    sort.descends = call.flags != 0;
    sort.batch = source.batch(1);
    return source.stack(sort.batch, 1, 1, source.extent(1), sort.source);
}

Status sort_into(const nk_tensor_t *given, int32_t given_axis, const nk_output_tensor_t *output, bool gives_indices,
                 const nk_options_t *options) {
    return with_options(options, NK_FLAG_DESCENDING, [&](const Call &call) {
        Argument source("source");
        Argument target(gives_indices ? "indices" : "sorted");
        size_t axis = 0;
        NK_TRY(require_one_part(call));
        NK_TRY(source.read(given));
        NK_TRY(find_axis(source, given_axis, axis));
        NK_TRY(target.read(output, gives_indices ? NK_TYPE_I64 : source.type));
        NK_TRY(target.require_rank(source.rank));
        for (size_t each = 0; each < source.rank; ++each)
            if (target.shape[each] != source.shape[each])
                return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "axis %zu of %s has length %zu, but that of source has %zu",
                               each, target.name, target.shape[each], source.shape[each]);
        NK_TRY(
            Accesses().writes(target.view(), target.name).reads_in_place(source.view(), "source", "sorted").status());
        sort::Sort sort{};
        sort.gives_indices = gives_indices;
        NK_TRY(plan_sort(source, axis, call, sort));
        move_to_end(target, axis);
        NK_TRY(target.stack(sort.batch, 1, 1, source.extent(1), sort.target));
        return sort::run_sort(kernel_table(), sort, call.execution, call.workspace);
    });
}

} // namespace

nk_status_t nk_sort(const nk_tensor_t *source, int32_t axis, const nk_output_tensor_t *sorted,
                    const nk_options_t *options) {
    return sort_into(source, axis, sorted, false, options);
}

nk_status_t nk_argsort(const nk_tensor_t *source, int32_t axis, const nk_output_tensor_t *indices,
                       const nk_options_t *options) {
    return sort_into(source, axis, indices, true, options);
}

nk_status_t nk_sort_workspace_size(const nk_tensor_t *source, int32_t axis, const nk_options_t *options,
                                   size_t *bytes) {
    return with_options(options, NK_FLAG_DESCENDING, [&](const Call &call) {
        Argument shape("source");
        size_t found = 0;
        sort::Sort sort{};
        NK_TRY(require_pointer(bytes, "bytes"));
        NK_TRY(shape.read_shape(source));
        NK_TRY(find_axis(shape, axis, found));
        NK_TRY(plan_sort(shape, found, call, sort));
        return sort::sort_workspace_bytes(sort, call.execution, *bytes);
    });
}
