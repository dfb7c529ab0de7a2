#include "stack.hpp"

#include "footprint.hpp"
#include "names.hpp"

#include <algorithm>

namespace nk::python {
namespace {

nb::object helper(const char *name) { return imported("nkernels._stacks", name); }

nb::object as_tuple(const Shape &shape) { return own(PyArray_IntTupleFromIntp(shape.axes, shape.lengths)); }

// A subclass may have a mask.
nk_type_t plain_type(nb::handle given) {
    return PyArray_CheckExact(given.ptr()) ? type_of_array(given) : nk_type_t{NK_TYPE_NONE};
}

bool has_shape(nb::handle array, int axes, const npy_intp *lengths) {
    return PyArray_NDIM(as_array(array)) == axes && std::equal(lengths, lengths + axes, PyArray_DIMS(as_array(array)));
}

bool is_same_view(nb::handle one, nb::handle other) {
    PyArrayObject *elements = as_array(one);
    const npy_intp *strides = PyArray_STRIDES(elements);
    return PyArray_DATA(elements) == PyArray_DATA(as_array(other)) && type_of_array(one) == type_of_array(other) &&
           has_shape(other, PyArray_NDIM(elements), PyArray_DIMS(elements)) &&
           std::equal(strides, strides + PyArray_NDIM(elements), PyArray_STRIDES(as_array(other)));
}

void copy_into(nb::handle target, nb::handle source) {
    if (PyArray_CopyInto(as_array(target), as_array(source)) != 0) throw nb::python_error();
}

// The array has at most NK_MAX_RANK axes once the first `merged_axes`, which are dense, have become one.
template <class Tensor>
Tensor tensor_of(nb::handle array, int merged_axes) {
    PyArrayObject *elements = as_array(array);
    Tensor tensor{PyArray_DATA(elements), type_of_array(array), 0, {}, {}};
    if (merged_axes != 0) {
        const npy_intp *shape = PyArray_DIMS(elements);
        const npy_intp item_elements = PyArray_MultiplyList(shape + merged_axes, PyArray_NDIM(elements) - merged_axes);
        tensor.shape[0] = static_cast<size_t>(PyArray_MultiplyList(shape, merged_axes));
        tensor.strides[0] = item_elements * PyArray_ITEMSIZE(elements);
        tensor.rank = 1;
    }
    bool is_empty = false;
    for (int axis = merged_axes; axis < PyArray_NDIM(elements); ++axis, ++tensor.rank) {
        tensor.shape[tensor.rank] = static_cast<size_t>(PyArray_DIM(elements, axis));
        tensor.strides[tensor.rank] = PyArray_STRIDE(elements, axis);
        is_empty = is_empty || PyArray_DIM(elements, axis) == 0;
    }
    // NumPy gives an empty array any strides at all.
    if (is_empty) std::fill_n(tensor.strides, NK_MAX_RANK, 0);
    return tensor;
}

} // namespace

Shape Stack::shape() const {
    Shape shape;
    for (int axis = -axes(); axis < 0; ++axis) shape.append(length(axis));
    return shape;
}

void Stack::require(bool fits, const char *expected) const {
    if (!fits) fail(PyExc_ValueError, "%s must have %s, not the shape %S", name, expected, as_tuple(shape()).ptr());
}

void Stack::take_matrices_or_vector() {
    require(axes() != 0, "at least 1 axis");
    item_axes = std::min(axes(), 2);
}

nk_tensor_t Stack::describe(bool needs_adjacent_rows) {
    const int batch_axes = axes() - item_axes;
    if (!has_elements_apart(array, batch_axes) || (needs_adjacent_rows && has_gaps_in_rows(array)))
        array = copy_of(array);
    auto tensor = tensor_of<nk_tensor_t>(array, 0);
    // NumPy repeats an item by a stride of 0, and the C ABI by a length of 1.
    for (int axis = 0; axis < batch_axes; ++axis)
        if (tensor.strides[axis] == 0) tensor.shape[axis] = std::min<size_t>(tensor.shape[axis], 1);
    return tensor;
}

nk_type_t promote(Stacks stacks, bool keeps_integers) {
    const Stack &first = **stacks.begin();
    const nk_type_t type = plain_type(first.array);
    bool is_ready = type == NK_TYPE_F32 || type == NK_TYPE_F64 || (keeps_integers && type == NK_TYPE_I64);
    for (const Stack *stack : stacks) is_ready = is_ready && plain_type(stack->array) == type;
    if (is_ready) return type;
    nb::dict arguments;
    for (const Stack *stack : stacks) arguments[stack->name] = stack->array;
    const nb::object arrays = helper("promoted")(arguments, keeps_integers);
    for (Stack *stack : stacks) stack->array = arrays[stack->name];
    return type_of_array(first.array);
}

void require_agreement(bool fits, const Stack &one, const Stack &other, const char *rule) {
    if (fits) return;
    fail(PyExc_ValueError, "%s has the shape %S, but %s has the shape %S: %s", one.name, as_tuple(one.shape()).ptr(),
         other.name, as_tuple(other.shape()).ptr(), rule);
}

Output::Output(nk_type_t type, const Shape &shape, nb::handle out) : type_(type), out_(out) {
    if (out.is_none()) {
        written_ = new_array(type, shape.axes, shape.lengths);
        return;
    }
    const bool is_ready =
        plain_type(out) == type && has_shape(out, shape.axes, shape.lengths) && PyArray_ISWRITEABLE(as_array(out));
    target_ = is_ready ? nb::borrow(out) : helper("target_of")(out, new_array(type, 0, nullptr), as_tuple(shape));
    if (!has_elements_apart(target_))
        fail(PyExc_ValueError, "out has the strides %S, but its elements must be apart",
             nb::getattr(target_, "strides").ptr());
    written_ = target_;
}

void Output::leave_target() {
    if (!written_.is(target_)) return;
    PyArrayObject *elements = as_array(target_);
    written_ = is_read_ ? copy_of(target_) : new_array(type_, PyArray_NDIM(elements), PyArray_DIMS(elements));
}

void Output::start_from(const Stack &values) {
    is_read_ = is_same_view(written_, values.array);
    if (is_read_) return;
    leave_target(); // so that a call that fails leaves `out` as it was
    PyArrayObject *elements = as_array(written_);
    bool fits = values.axes() <= PyArray_NDIM(elements);
    for (int axis = -1; fits && axis >= -values.axes(); --axis)
        fits = values.length(axis) == 1 || values.length(axis) == PyArray_DIM(elements, PyArray_NDIM(elements) + axis);
    require_agreement(fits, values, Stack(written_, "the result"), "it must broadcast to that");
    copy_into(written_, values.array);
}

void Output::keep_apart(const Stack &input) {
    if (written_.is(target_) && may_overlap(target_, input.array)) leave_target();
}

void Output::keep_apart_or_same(const Stack &input) {
    if (!is_same_view(written_, input.array)) keep_apart(input);
}

nk_output_tensor_t Output::describe(int merged_axes, bool needs_adjacent_rows) {
    const bool is_dense = PyArray_IS_C_CONTIGUOUS(as_array(written_));
    if (!is_dense && (merged_axes != 0 || (needs_adjacent_rows && has_gaps_in_rows(written_)))) leave_target();
    return tensor_of<nk_output_tensor_t>(written_, merged_axes);
}

nb::object Output::finish() {
    if (out_.is_none()) return own(PyArray_Return(as_array(written_.release())));
    if (!written_.is(target_)) copy_into(target_, written_);
    return nb::borrow(out_);
}

Batch::Batch(Stacks stacks) {
    for (const Stack *stack : stacks) shape_.axes = std::max(shape_.axes, stack->axes() - stack->item_axes);
    std::fill_n(shape_.lengths, shape_.axes, 1);
    for (int back = 1; back <= shape_.axes; ++back) {
        const Stack *longest = nullptr;
        for (const Stack *stack : stacks) {
            const int place = back + stack->item_axes;
            if (place > stack->axes() || stack->length(-place) == 1) continue;
            npy_intp &length = shape_.lengths[shape_.axes - back];
            if (longest != nullptr)
                require_agreement(length == stack->length(-place), *longest, *stack, "the leading axes must broadcast");
            longest = stack;
            length = stack->length(-place);
        }
    }
    if (merged_axes() == 0) return;
    for (Stack *stack : stacks) stack->array = helper("merged")(stack->array, stack->item_axes, as_tuple(shape_));
}

Shape Batch::with_items(std::initializer_list<npy_intp> item_shape) const {
    Shape shape;
    for (int axis = 0; axis < shape_.axes; ++axis) shape.append(shape_.lengths[axis]);
    for (const npy_intp length : item_shape) shape.append(length);
    return shape;
}

} // namespace nk::python
