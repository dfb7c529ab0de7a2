// DLPack tensors as NumPy arrays of their bits. numpy.from_dlpack would refuse bf16 and the 8-bit floats.
#include "python.hpp"

#include <nanobind/ndarray.h>
#include <vector>

namespace nk::python {
namespace {

// The first members of DLManagedTensorVersioned, which DLPack keeps the same in all its versions.
struct VersionedHeader {
    uint32_t major_version;
    uint32_t minor_version;
    void *context;
    void (*deleter)(void *);
    uint64_t flags;
};

// The flags of a capsule that has not been consumed. One from before DLPack 1.0 has none.
uint64_t capsule_flags(nb::handle capsule) {
    constexpr const char *name = "dltensor_versioned";
    if (PyCapsule_IsValid(capsule.ptr(), name) == 0) return 0;
    return static_cast<const VersionedHeader *>(PyCapsule_GetPointer(capsule.ptr(), name))->flags;
}

// The tensor is given back first, while its producer still lives.
struct Loan {
    nb::object producer;
    nb::ndarray<nb::device::cpu, nb::ro> tensor;
};

// Returns (array of unsigned integers, DLPack's type code, bits, lanes), or None for what is no tensor in main memory.
// Without a capsule the array is read-only. With one that the producer exported, it is writable, and the caller answers
// for that.
nb::object view_tensor(nb::handle producer, nb::handle capsule) {
    Loan loan{nb::borrow(producer), {}};
    if (!nb::try_cast(capsule.is_none() ? producer : capsule, loan.tensor, false)) return nb::none();
    const auto &tensor = loan.tensor;
    const nb::dlpack::dtype dtype = tensor.dtype();
    const int size = (dtype.bits * dtype.lanes + 7) / 8;
    const int number = size == 8 ? NPY_UINT64 : size == 4 ? NPY_UINT32 : size == 2 ? NPY_UINT16 : NPY_UINT8;
    std::vector<npy_intp> shape;
    std::vector<npy_intp> strides;
    for (size_t axis = 0; axis < tensor.ndim(); ++axis) {
        shape.push_back(static_cast<npy_intp>(tensor.shape(axis)));
        strides.push_back(tensor.stride(axis) * size);
    }
    const int flags = capsule.is_none() ? 0 : NPY_ARRAY_WRITEABLE;
    nb::object array = own(PyArray_New(&PyArray_Type, static_cast<int>(shape.size()), shape.data(), number,
                                       strides.data(), const_cast<void *>(tensor.data()), 0, flags, nullptr));
    give_owner(array, std::move(loan));
    return nb::make_tuple(array, dtype.code, dtype.bits, dtype.lanes);
}

} // namespace

void bind_tensor(nb::module_ &module) {
    bind_internal(module, "capsule_flags", capsule_flags);
    bind_internal(module, "view_tensor", view_tensor);
}

} // namespace nk::python
