// Maps a file as an array. Python's mmap keeps a file descriptor for each mapping, of which a process has only about a
// thousand; the system itself needs none once the mapping is made.
#include "python.hpp"

#include <memory>
#include <sys/mman.h>

namespace nk::python {
namespace {

struct Unmapper {
    size_t bytes;

    void operator()(void *data) const { munmap(data, bytes); }
};

using Mapping = std::unique_ptr<void, Unmapper>;

// A read-only array of the first `bytes` bytes of an open file, which may be closed afterwards.
nb::object map_file(int descriptor, size_t bytes) {
    void *data = mmap(nullptr, bytes, PROT_READ, MAP_SHARED, descriptor, 0);
    if (data == MAP_FAILED) {
        PyErr_SetFromErrno(PyExc_OSError);
        throw nb::python_error();
    }
    return array_over(data, bytes, Mapping(data, Unmapper{bytes}));
}

} // namespace

void bind_mapping(nb::module_ &module) { bind_internal(module, "map_file", map_file); }

} // namespace nk::python
