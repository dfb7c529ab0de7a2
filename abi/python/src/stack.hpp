// Arrays of any rank as the tensors of the C ABI: stacks of matrices or vectors whose leading axes broadcast.
//
// Plain arrays of one type are described where they lie, without running any Python. The rest goes through
// nkernels._stacks first.
#pragma once

#include "call.hpp"

#include <initializer_list>

namespace nk::python {

struct Shape {
    int axes = 0;
    npy_intp lengths[NPY_MAXDIMS + 2]; // an item may have more axes in the result than in the inputs

    void append(npy_intp length) { lengths[axes++] = length; }
};

struct Stack {
    nb::object array;
    const char *name;
    int item_axes = 0; // the last axes, which do not broadcast

    Stack(nb::handle given, const char *argument) : array(nb::borrow(given)), name(argument) {}

    [[nodiscard]] int axes() const { return PyArray_NDIM(as_array(array)); }

    [[nodiscard]] Shape shape() const;

    // `axis` counts from -1 at the last.
    [[nodiscard]] npy_intp length(int axis) const { return PyArray_DIM(as_array(array), axes() + axis); }

    // Raises a ValueError that says what the argument "must have", unless it fits.
    void require(bool fits, const char *expected) const;

    // The items are matrices, or the array is one vector.
    void take_matrices_or_vector();

    // Copies the array first if the library cannot read it as it lies.
    nk_tensor_t describe(bool needs_adjacent_rows = false);
};

using Stacks = std::initializer_list<Stack *>;

// Makes the arguments arrays of one type, which it returns: f32, f64, or if integers are kept also i64.
nk_type_t promote(Stacks stacks, bool keeps_integers);

// Raises a ValueError with both shapes, unless they fit.
void require_agreement(bool fits, const Stack &one, const Stack &other, const char *rule);

// A result. The library writes straight to `out` if it can, and otherwise to a new array that finish() copies there.
class Output {
  public:
    Output(nk_type_t type, const Shape &shape, nb::handle out = nb::none());

    // For a call that reads its output. It comes before the other methods.
    void start_from(const Stack &values);

    void keep_apart(const Stack &input);

    // For an input that the call can overwrite element by element.
    void keep_apart_or_same(const Stack &input);

    // The first `merged_axes` become one, if there are several.
    nk_output_tensor_t describe(int merged_axes = 0, bool needs_adjacent_rows = false);

    // What the call returns: `out`, an array or a scalar.
    nb::object finish();

  private:
    void leave_target();

    nk_type_t type_;
    nb::handle out_;
    nb::object target_; // the elements of `out`
    nb::object written_;
    bool is_read_ = false;
};

// The leading axes of a call's inputs, broadcast as in NumPy.
class Batch {
  public:
    // If the C ABI has too few axes, each input is replaced by one whose batch has a single axis.
    explicit Batch(Stacks stacks);

    [[nodiscard]] Shape with_items(std::initializer_list<npy_intp> item_shape) const;

    // For Output::describe.
    [[nodiscard]] int merged_axes() const { return shape_.axes + 2 > NK_MAX_RANK ? shape_.axes : 0; }

  private:
    Shape shape_;
};

} // namespace nk::python
