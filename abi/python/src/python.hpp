// What every file of the module needs: nanobind, NumPy's C API, the C ABI, and the way back to the package's Python.
//
// Arrays are read through NumPy's C API, which costs a few loads and knows the ml_dtypes types. The buffer protocol and
// DLPack would each spend most of a small call's time.
#pragma once

#include <nanobind/nanobind.h>
#include <nkernels/nkernels.h>
#include <string>
#include <utility>

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL nkernels_numpy_api
#ifndef NK_DEFINES_NUMPY_API
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

namespace nb = nanobind;

namespace nk::python {

using namespace nb::literals;

inline PyArrayObject *as_array(nb::handle array) { return reinterpret_cast<PyArrayObject *>(array.ptr()); }

// Takes over the new reference that a call of Python's C API returned, or throws its error.
inline nb::object own(PyObject *result) {
    if (result == nullptr) throw nb::python_error();
    return nb::steal(result);
}

// Has an array keep `owner`, which holds the array's memory, for as long as the array lives.
template <class Owner>
void give_owner(nb::handle array, Owner owner) {
    nb::capsule base(new Owner(std::move(owner)), [](void *kept) noexcept { delete static_cast<Owner *>(kept); });
    if (PyArray_SetBaseObject(as_array(array), base.release().ptr()) != 0) throw nb::python_error();
}

// A read-only array of the bytes that `owner` holds.
template <class Owner>
nb::object array_over(void *data, size_t bytes, Owner owner) {
    const auto length = static_cast<npy_intp>(bytes);
    nb::object array = own(PyArray_New(&PyArray_Type, 1, &length, NPY_UINT8, nullptr, data, 0, 0, nullptr));
    give_owner(array, std::move(owner));
    return array;
}

// Rare and slow jobs are written in Python. This finds one in a module of the package.
inline nb::object imported(const char *module, const char *name) { return nb::module_::import_(module).attr(name); }

template <class... Values>
[[noreturn]] void fail(nb::handle exception, const char *format, const Values &...values) {
    PyErr_Format(exception.ptr(), format, values...);
    throw nb::python_error();
}

inline nb::object range_error() { return imported("nkernels._errors", "RangeError"); }

// Binds a function that only the package's Python calls: its arguments have no names, and any may be None.
template <class Returned, class... Arguments>
void bind_internal(nb::module_ &module, const char *name, Returned (*function)(Arguments...)) {
    module.def(name, function, (static_cast<void>(sizeof(Arguments)), nb::arg().none())...);
}

void bind_attention(nb::module_ &module);
void bind_blas(nb::module_ &module);
void bind_encoded(nb::module_ &module);
void bind_index(nb::module_ &module);
void bind_key_store(nb::module_ &module);
void bind_layers(nb::module_ &module);
void bind_layout(nb::module_ &module);
void bind_linalg(nb::module_ &module);
void bind_mapping(nb::module_ &module);
void bind_matmul(nb::module_ &module);
void bind_pack(nb::module_ &module);
void bind_pages(nb::module_ &module);
void bind_products(nb::module_ &module);
void bind_q_matmul(nb::module_ &module);
void bind_rope(nb::module_ &module);
void bind_search(nb::module_ &module);
void bind_sort(nb::module_ &module);
void bind_tensor(nb::module_ &module);
void bind_tile(nb::module_ &module);
void bind_torch(nb::module_ &module);

} // namespace nk::python
