"""A DLPack producer, for the element types that NumPy cannot export. The structs follow dlpack.h."""

import ctypes as c


class Managed(c.Structure):
    """DLManagedTensor, with its DLTensor, DLDevice and DLDataType written out."""

    _fields_ = (
        ("data", c.c_void_p),
        ("device_type", c.c_int32),
        ("device_id", c.c_int32),
        ("ndim", c.c_int32),
        ("code", c.c_uint8),
        ("bits", c.c_uint8),
        ("lanes", c.c_uint16),
        ("shape", c.POINTER(c.c_int64)),
        ("strides", c.POINTER(c.c_int64)),
        ("byte_offset", c.c_uint64),
        ("context", c.c_void_p),
        ("deleter", c.CFUNCTYPE(None, c.c_void_p)),
    )


class Versioned(c.Structure):
    """The start of DLManagedTensorVersioned."""

    _fields_ = (("version", c.c_uint32 * 2), ("context", c.c_void_p), ("deleter", c.c_void_p), ("flags", c.c_uint64))


CODES = {"f32": 2, "bf16": 4, "e4m3": 10, "e5m2": 12}
CPU, CUDA = 1, 2
CAPSULE_NAME = b"dltensor"
READ_ONLY, IS_COPIED = 1, 2
open_capsule = c.PYFUNCTYPE(c.c_void_p, c.py_object, c.c_char_p)(("PyCapsule_GetPointer", c.pythonapi))
new_capsule = c.PYFUNCTYPE(c.py_object, c.c_void_p, c.c_char_p, c.c_void_p)(("PyCapsule_New", c.pythonapi))


class Tensor:
    """Lends an array's memory through DLPack alone, and counts the loans that have not come back."""

    def __init__(self, array, dtype, device=CPU):
        self.array, self.loans = array, 0
        extents = c.c_int64 * array.ndim
        self.managed = Managed(
            data=array.ctypes.data,
            device_type=device,
            ndim=array.ndim,
            code=CODES[dtype],
            bits=8 * array.itemsize,
            lanes=1,
            shape=extents(*array.shape),
            strides=extents(*(stride // array.itemsize for stride in array.strides)),
            deleter=c.CFUNCTYPE(None, c.c_void_p)(self.give_back),
        )

    def give_back(self, _managed):
        self.loans -= 1

    def __dlpack__(self, **_options):
        self.loans += 1
        return new_capsule(c.addressof(self.managed), CAPSULE_NAME, None)

    def __dlpack_device__(self):
        return self.managed.device_type, 0


class Flagged:
    """Lends an array's memory in a capsule of DLPack 1.0 with these flags."""

    def __init__(self, array, flags):
        self.array, self.flags = array, flags

    def __dlpack__(self, **_options):
        capsule = self.array.__dlpack__(max_version=(1, 0))
        Versioned.from_address(open_capsule(capsule, b"dltensor_versioned")).flags = self.flags
        return capsule
