// Python's spellings of element types, metrics and activations.
#pragma once

#include "python.hpp"

namespace nk::python {

// The type of an array that the library can use as it lies in memory, or NK_TYPE_NONE.
nk_type_t type_of_array(nb::handle array);

// The type that a `dtype=` argument names, or `otherwise` for None.
nk_type_t read_type(nb::handle dtype, nk_type_t otherwise);

// An uninitialized array of a type with whole bytes.
nb::object new_array(nk_type_t type, int axes, const npy_intp *shape);

nk_metric_t read_metric(nb::handle given);

// None is no activation.
nk_activation_t read_activation(nb::handle given);

inline bool shares_bytes(nk_type_t type) { return nk_type_bits(type) < 8; }

inline bool is_result_only(nk_type_t type) { return type == NK_TYPE_I32 || type == NK_TYPE_U32 || type == NK_TYPE_I64; }

inline size_t row_bytes(nk_type_t type, size_t depth) { return (depth * nk_type_bits(type) + 7) / 8; }

} // namespace nk::python
