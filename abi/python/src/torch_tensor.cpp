#include "torch_tensor.hpp"

#include <atomic>

namespace nk::python {
namespace {

// What is looked up once. The references are never released, since a daemon thread may still use them at exit.
struct Torch {
    nb::handle f32, bf16, f16, u8, boolean, get_num_threads;
    nb::handle data_ptr, dtype, is_contiguous, is_cpu, new_empty, shape, stride; // the names of attributes

    // GNU's entry to a parallel region, which the runtimes of LLVM and Intel have too.
    void (*parallel)(void (*body)(void *), void *context, unsigned threads, unsigned flags);
} torch;

nb::object attribute(nb::handle tensor, nb::handle name) { return own(PyObject_GetAttr(tensor.ptr(), name.ptr())); }
nb::object called(nb::handle tensor, nb::handle name) {
    return own(PyObject_CallMethodNoArgs(tensor.ptr(), name.ptr()));
}
void *address_of(nb::handle tensor) { return PyLong_AsVoidPtr(called(tensor, torch.data_ptr).ptr()); }

// The team always has PyTorch's number of threads, because GNU's runtime ends the threads that a smaller team leaves.
void run_on_team(void *host, size_t count, nk_task_t task, void *context) {
    struct Tasks {
        size_t count;
        nk_task_t task;
        void *context;
        std::atomic<size_t> claimed{0};
    } tasks{count, task, context};
    const auto claim = [](void *shared) {
        Tasks &all = *static_cast<Tasks *>(shared);
        for (size_t index = all.claimed++; index < all.count; index = all.claimed++) all.task(all.context, index);
    };
    torch.parallel(claim, &tasks, static_cast<unsigned>(static_cast<const nk_executor_t *>(host)->threads), 0);
}

} // namespace

void connect_to_torch(nb::handle module, uintptr_t parallel) {
    const auto member = [&](const char *name) { return nb::getattr(module, name).release(); };
    const auto name = [](const char *text) { return own(PyUnicode_InternFromString(text)).release(); };
    torch = {.f32 = member("float32"),
             .bf16 = member("bfloat16"),
             .f16 = member("float16"),
             .u8 = member("uint8"),
             .boolean = member("bool"),
             .get_num_threads = member("get_num_threads"),
             .data_ptr = name("data_ptr"),
             .dtype = name("dtype"),
             .is_contiguous = name("is_contiguous"),
             .is_cpu = name("is_cpu"),
             .new_empty = name("new_empty"),
             .shape = name("shape"),
             .stride = name("stride"),
             .parallel = reinterpret_cast<decltype(Torch::parallel)>(parallel)}; // NOLINT(performance-no-int-to-ptr)
}

TorchTensor::TorchTensor(nb::handle tensor, const char *name) : object(nb::borrow(tensor)) {
    const nb::object dtype = attribute(tensor, torch.dtype);
    if (dtype.is(torch.f32))
        type = NK_TYPE_F32;
    else if (dtype.is(torch.bf16))
        type = NK_TYPE_BF16;
    else if (dtype.is(torch.f16))
        type = NK_TYPE_F16;
    else if (dtype.is(torch.u8) || dtype.is(torch.boolean))
        type = NK_TYPE_U8;
    else
        fail(PyExc_TypeError, "%s must be float32, bfloat16 or float16, not %S", name, dtype.ptr());
    if (!attribute(tensor, torch.is_cpu).is(Py_True))
        fail(PyExc_TypeError, "%s must be on the CPU, not on %S", name, nb::getattr(tensor, "device").ptr());
    shape = nb::cast<nb::tuple>(attribute(tensor, torch.shape));
    data = address_of(tensor);
}

TorchTensor TorchTensor::make_like(const nb::tuple &wanted) const {
    TorchTensor made;
    // PyTorch reads the extents much sooner as separate arguments than as one tuple.
    made.object = own(PyObject_Call(attribute(object, torch.new_empty).ptr(), wanted.ptr(), nullptr));
    made.shape = wanted;
    made.type = type;
    made.data = address_of(made.object);
    return made;
}

void TorchTensor::read_strides(std::span<ptrdiff_t> strides) const {
    const auto steps = nb::cast<nb::tuple>(called(object, torch.stride));
    for (size_t axis = 0; axis < strides.size(); ++axis)
        strides[axis] = nb::cast<ptrdiff_t>(steps[axis]) * static_cast<ptrdiff_t>(nk_type_bits(type) / 8);
}

void TorchTensor::make_contiguous() {
    if (called(object, torch.is_contiguous).is(Py_True)) return;
    object = object.attr("contiguous")();
    data = address_of(object);
}

nk_matrix_t TorchTensor::as_rows() {
    make_contiguous();
    const size_t columns = rank() != 0 ? extent(rank() - 1) : 1;
    size_t rows = 1;
    for (size_t axis = 0; axis + 1 < rank(); ++axis) rows *= extent(axis);
    const auto stride = static_cast<ptrdiff_t>(columns * nk_type_bits(type) / 8);
    return {data, type, NK_STORAGE_STRIDED, rows, columns, stride, 0, 0};
}

TorchCall::TorchCall(nk_flags_t flags) : team_{run_on_team, &team_, 0} {
    const nb::object threads = own(PyObject_CallNoArgs(torch.get_num_threads.ptr()));
    team_.threads = PyLong_AsSize_t(threads.ptr());
    options_ = options_for(torch.parallel == nullptr ? threads : nb::none());
    if (torch.parallel != nullptr && team_.threads > 1) options_.executor = &team_;
    options_.flags = flags;
}

} // namespace nk::python
