// PyTorch's tensors and threads, for the operators of nkernels.torch.
//
// The module is built without PyTorch, so it reads a tensor through its Python attributes. That takes a few tens of
// nanoseconds for each, where DLPack would take as long as a small layer does in all.
#pragma once

#include "call.hpp"

#include <span>

namespace nk::python {

// A dense tensor in main memory, of f32, bf16, f16, uint8 or bool. The last two have the type u8.
class TorchTensor {
  public:
    TorchTensor(nb::handle tensor, const char *name);

    // A new contiguous tensor of this one's type.
    [[nodiscard]] TorchTensor make_like(const nb::tuple &wanted) const;

    [[nodiscard]] size_t rank() const { return shape.size(); }
    [[nodiscard]] size_t extent(size_t axis) const { return PyLong_AsSize_t(shape[axis].ptr()); }

    // The bytes from one element to the next along each axis.
    void read_strides(std::span<ptrdiff_t> strides) const;

    // The tensor becomes a copy if it is not contiguous.
    void make_contiguous();

    // The last axis as the columns, and all the others as the rows. The tensor is first made contiguous.
    nk_matrix_t as_rows();

    nb::object object;
    nb::tuple shape;
    nk_type_t type = NK_TYPE_NONE;
    void *data = nullptr;

  private:
    TorchTensor() = default;
};

inline nk_output_t output_like(const nk_matrix_t &rows, const TorchTensor &tensor, size_t columns) {
    const auto stride = static_cast<ptrdiff_t>(columns * nk_type_bits(tensor.type) / 8);
    return {tensor.data, tensor.type, 0, rows.rows, columns, stride, 0};
}

// A call on as many threads as PyTorch uses. They are PyTorch's own, so that no second team spins beside them.
class TorchCall {
  public:
    explicit TorchCall(nk_flags_t flags = 0);
    TorchCall(const TorchCall &) = delete;

    // Runs body(options), which returns a status, without the GIL. As in PyTorch, Ctrl-C waits for its end.
    template <class Body>
    void run(const Body &body) {
        PyThreadState *const thread = PyEval_SaveThread();
        const nk_status_t status = body(options_);
        retake_gil(thread);
        check(status);
    }

  private:
    nk_executor_t team_;
    nk_options_t options_;
};

// `parallel` is the address of GOMP_parallel in PyTorch's OpenMP runtime, or 0 if it has none.
void connect_to_torch(nb::handle module, uintptr_t parallel);

} // namespace nk::python
