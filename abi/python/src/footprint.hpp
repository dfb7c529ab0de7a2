// Which bytes an array's elements occupy, and so whether the library can be given it as it lies.
#pragma once

#include "python.hpp"

#include <cstdlib>
#include <utility>

namespace nk::python {

// False for broadcast arrays and sliding windows, which the C ABI refuses or, at a stride of 0, would read otherwise.
// A stride of 0 does not count among the first `repeatable_axes`.
inline bool has_elements_apart(nb::handle array, int repeatable_axes = 0) {
    PyArrayObject *elements = as_array(array);
    if (PyArray_IS_C_CONTIGUOUS(elements)) return true;
    const npy_intp *shape = PyArray_DIMS(elements);
    const auto step = [&](int axis) { return std::abs(PyArray_STRIDE(elements, axis)); };
    for (int axis = 0; axis < PyArray_NDIM(elements); ++axis) {
        if (shape[axis] == 1 || (axis < repeatable_axes && step(axis) == 0)) continue;
        npy_intp finer_bytes = PyArray_ITEMSIZE(elements);
        for (int other = 0; other < PyArray_NDIM(elements); ++other)
            if (other != axis && step(other) <= step(axis)) finer_bytes += (shape[other] - 1) * step(other);
        if (step(axis) < finer_bytes) return false;
    }
    return true;
}

inline bool has_gaps_in_rows(nb::handle array) {
    PyArrayObject *elements = as_array(array);
    const int last = PyArray_NDIM(elements) - 1;
    return !PyArray_IS_C_CONTIGUOUS(elements) && PyArray_DIM(elements, last) > 1 &&
           PyArray_STRIDE(elements, last) != PyArray_ITEMSIZE(elements);
}

inline std::pair<const char *, const char *> extent_of(nb::handle array) {
    PyArrayObject *elements = as_array(array);
    const char *low = PyArray_BYTES(elements);
    const char *high = low + PyArray_ITEMSIZE(elements);
    for (int axis = 0; axis < PyArray_NDIM(elements); ++axis) {
        const npy_intp span = (PyArray_DIM(elements, axis) - 1) * PyArray_STRIDE(elements, axis);
        (span < 0 ? low : high) += span;
    }
    return {low, high};
}

inline bool may_overlap(nb::handle one, nb::handle other) {
    const auto [one_begin, one_end] = extent_of(one);
    const auto [other_begin, other_end] = extent_of(other);
    return one_begin < other_end && other_begin < one_end;
}

inline nb::object copy_of(nb::handle array) { return own(PyArray_NewCopy(as_array(array), NPY_CORDER)); }

} // namespace nk::python
