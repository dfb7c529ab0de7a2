// DLPack tensors as NumPy arrays of their bits. numpy.from_dlpack would refuse bf16 and the 8-bit floats.
#include "python.hpp"

#include <nanobind/ndarray.h>
#include <vector>

namespace nk::python {
namespace {

// Returns (array of unsigned integers, DLPack's type code, bits, lanes), or None for what is no tensor in main memory.
template <class... Access>
nb::object view_as(nb::handle given, int flags) {
    nb::ndarray<nb::device::cpu, Access...> tensor;
    if (!nb::try_cast(given, tensor, false)) return nb::none();
    const nb::dlpack::dtype dtype = tensor.dtype();
    const int size = (dtype.bits * dtype.lanes + 7) / 8;
    const int number = size == 8 ? NPY_UINT64 : size == 4 ? NPY_UINT32 : size == 2 ? NPY_UINT16 : NPY_UINT8;
    std::vector<npy_intp> shape;
    std::vector<npy_intp> strides;
    for (size_t axis = 0; axis < tensor.ndim(); ++axis) {
        shape.push_back(static_cast<npy_intp>(tensor.shape(axis)));
        strides.push_back(tensor.stride(axis) * size);
    }
    nb::object array = own(PyArray_New(&PyArray_Type, static_cast<int>(shape.size()), shape.data(), number,
                                       strides.data(), const_cast<void *>(tensor.data()), 0, flags, nullptr));
    using Tensor = decltype(tensor);
    nb::capsule owner(new Tensor(tensor), [](void *held) noexcept { delete static_cast<Tensor *>(held); });
    if (PyArray_SetBaseObject(as_array(array), owner.release().ptr()) != 0) throw nb::python_error();
    return nb::make_tuple(array, dtype.code, dtype.bits, dtype.lanes);
}

} // namespace

void bind_tensor(nb::module_ &module) {
    module.def("view_tensor", [](nb::handle tensor, bool writable) {
        return writable ? view_as<>(tensor, NPY_ARRAY_WRITEABLE) : view_as<nb::ro>(tensor, 0);
    });
}

} // namespace nk::python
