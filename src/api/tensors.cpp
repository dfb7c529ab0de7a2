#include "api/tensors.hpp"

#include "base/checked.hpp"

#include <algorithm>

namespace nk {

template <class Descriptor>
Status Argument::read_any(const Descriptor *given, nk_type_t wanted) {
    NK_TRY(require_pointer(given, name));
    if (!is_type(given->type) || elements[given->type].bits < 8) return require_whole_bytes(given->type, name);
    if (wanted != NK_TYPE_NONE && given->type != wanted)
        return NK_FAIL(NK_ERROR_TYPE_MISMATCH, "%s has type %s, but must have %s in this call", name,
                       type_label(given->type), type_label(wanted));
    if (given->rank > NK_MAX_RANK)
        return NK_FAIL(NK_ERROR_RANK, "%s has rank %u, but the most is %d", name, given->rank, NK_MAX_RANK);
    data = static_cast<Byte *>(const_cast<void *>(static_cast<const void *>(given->data)));
    type = given->type;
    rank = given->rank;
    std::copy_n(given->shape, NK_MAX_RANK, shape);
    std::copy_n(given->strides, NK_MAX_RANK, strides);
    return measure();
}

// Makes the strides explicit, and checks them.
Status Argument::measure() {
    Checked dense = bytes_of(type, 1);
    Checked all = dense;
    for (size_t axis = rank; axis-- != 0;) {
        if (strides[axis] == 0 || shape[axis] <= 1) strides[axis] = as_stride(dense.value());
        all = all * larger(1, shape[axis]);
        dense = Checked(magnitude(strides[axis])) * larger(1, shape[axis]);
        if (!all.fits() || !dense.fits())
            return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "the extent of %s overflows size_t at axis %zu", name, axis);
    }
    if (!empty()) return view().check(name);
    std::fill_n(strides, rank, 0);
    return NK_SUCCESS;
}

View Argument::view() const {
    View view(data, bytes_of(type, 1), type); // empty for a tensor that is absent
    for (size_t axis = 0; axis < rank; ++axis) view.along(shape[axis], strides[axis]);
    return view;
}

Status Argument::read_shape(const nk_tensor_t *given) {
    NK_TRY(require_pointer(given, name));
    nk_tensor_t dense = *given;
    std::fill_n(dense.strides, NK_MAX_RANK, 0);
    return read_any(&dense, NK_TYPE_NONE);
}

Status Argument::read(const nk_tensor_t *given, nk_type_t wanted) {
    NK_TRY(read_any(given, wanted));
    return empty() ? NK_SUCCESS : require_pointer(data, name);
}

Status Argument::read(const nk_output_tensor_t *given, nk_type_t wanted) {
    is_output_ = true;
    NK_TRY(read_any(given, wanted));
    return empty() ? NK_SUCCESS : require_pointer(data, name);
}

Status Argument::require_type(std::initializer_list<nk_type_t> offered, const char *names) const {
    if (std::find(offered.begin(), offered.end(), type) != offered.end()) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "%s has type %s, but must have %s", name, type_label(type), names);
}

Status Argument::require_rank(size_t wanted) const {
    return rank == wanted ? NK_SUCCESS
                          : NK_FAIL(NK_ERROR_RANK, "%s has rank %zu, but must have %zu", name, rank, wanted);
}

Status Argument::require_least_rank(size_t wanted) const {
    return rank >= wanted ? NK_SUCCESS
                          : NK_FAIL(NK_ERROR_RANK, "%s has rank %zu, but must have %zu or more", name, rank, wanted);
}

bool Argument::empty() const {
    for (size_t axis = 0; axis < rank; ++axis)
        if (shape[axis] == 0) return true;
    return false;
}

Batch Argument::batch(size_t inner) const {
    Batch batch;
    batch.rank = rank - inner;
    for (size_t axis = 0; axis < batch.rank; ++axis) batch.items *= batch.shape[axis] = shape[axis];
    return batch;
}

Status Argument::stack(const Batch &batch, size_t inner, size_t rows, size_t columns, Stack &stack) const {
    if (!is_present()) return NK_SUCCESS;
    if (rank < inner || rank > batch.rank + inner || (is_output_ && rank != batch.rank + inner))
        return NK_FAIL(NK_ERROR_RANK, "%s has rank %zu, but must have %zu for %zu axes of a batch", name, rank,
                       batch.rank + inner, batch.rank);
    const ptrdiff_t adjacent = as_stride(bytes_of(type, 1));
    stack.is_present = true;
    stack.first = {{data, inner == 2 ? strides[rank - 2] : 0, inner != 0 ? strides[rank - 1] : adjacent},
                   inner == 2 ? extent(2) : 1,
                   inner != 0 ? extent(1) : 1};
    if (inner == 1 && stack.first.columns != columns)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "%s has length %zu, but must have %zu", name, stack.first.columns,
                       columns);
    if (stack.first.rows != rows || stack.first.columns != columns)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "%s is %zu x %zu, but must be %zu x %zu", name, stack.first.rows,
                       stack.first.columns, rows, columns);
    const size_t lacking = batch.rank + inner - rank;
    for (size_t axis = 0; axis + inner < rank; ++axis) {
        if (shape[axis] != batch.shape[lacking + axis] && (is_output_ || shape[axis] != 1))
            return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "axis %zu of %s has length %zu, but the batch has %zu there", axis,
                           name, shape[axis], batch.shape[lacking + axis]);
        stack.strides[lacking + axis] = shape[axis] == 1 ? 0 : strides[axis];
    }
    return NK_SUCCESS;
}

} // namespace nk
