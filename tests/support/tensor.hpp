// Tensors as values and in guarded memory, and any call on tensors as data, so that one check serves all such calls.
#pragma once

#include "support/random.hpp"

#include <nkernels/tensor.h>

#include <optional>

namespace support {

using Axes = std::vector<std::size_t>;

Axes operator+(Axes leading, const Axes &trailing);
std::size_t count_of(const Axes &shape);

struct Tensor {
    nk_type_t type;
    Axes shape;
    std::vector<reference::Code> codes; // row-major

    // What an output holds where nothing was written.
    Tensor(nk_type_t element, Axes extents);
    Tensor(const Matrix &matrix, Axes extents);
    Tensor(const Matrix &matrix) : Tensor(matrix, {matrix.rows, matrix.columns}) {}

    // The last `rank` axes at a place in the batch, as a matrix. A vector becomes a column.
    [[nodiscard]] Matrix item(std::size_t index = 0, std::size_t rank = 2) const;
    void put(std::size_t index, const Matrix &matrix);

    bool operator==(const Tensor &) const = default;
};

Tensor as_vector(const Matrix &matrix);
Tensor random_tensor(Random &random, nk_type_t type, const Axes &shape);

// Where the bits of two lists of tensors first differ, or "" if they are equal.
std::string difference(const std::vector<Tensor> &actual, const std::vector<Tensor> &expected);

// An order parts or reverses all leading axes as it does the rows. The compact one leaves every stride 0.
class StoredTensor {
  public:
    StoredTensor(const Tensor &tensor, const Layout &layout);

    // Throws if anything was written between or around the elements.
    [[nodiscard]] Tensor read() const;

    nk_tensor_t input{};
    nk_output_tensor_t output{};

  private:
    nk_type_t type_;
    Axes shape_;
    std::vector<std::size_t> rows_; // where each starts in the buffer
    std::ptrdiff_t step_;
    Buffer buffer_;
};

// Each call takes those that it needs.
struct TensorArguments {
    std::array<const nk_tensor_t *, 3> in;
    std::array<const nk_output_tensor_t *, 3> out;
    const void *alpha;
    const void *beta;
    std::int32_t axis;
    nk_status_t *statuses;
};

struct TensorCall {
    std::vector<const char *> names; // of the call, its inputs and its outputs
    std::vector<Tensor> inputs;
    std::vector<Tensor> outputs; // as they are before the call
    nk_status_t (*invoke)(const TensorArguments &, const nk_options_t *);
    nk_status_t (*workspace_size)(const TensorArguments &, const nk_options_t *, std::size_t *) = nullptr;
    nk_flags_t flags = 0;
    std::optional<long double> alpha = {};
    std::optional<long double> beta = {};
    std::int32_t axis = 0;
    std::size_t items = 0; // that get a status
    bool in_parts = false;
    bool contiguous_rows = false;  // its matrices need them
    unsigned optional_outputs = 0; // a bit for each that may be null
};

std::string describe(const TensorCall &call);

struct Outcome {
    nk_status_t status;
    std::vector<Tensor> outputs;
    std::vector<nk_status_t> statuses; // -1 where nothing was written
};

// A call's operands in memory. Its arguments point into it, so it cannot be copied.
class StoredCall {
  public:
    explicit StoredCall(const TensorCall &call, const Layout &layout = {});
    StoredCall(const TensorCall &call, Random &layouts);
    StoredCall(const StoredCall &) = delete;

    // Allocates nothing. Null options stand for just the call's flags.
    nk_status_t invoke(const nk_options_t *options = nullptr) const;

    // Throws if an input has changed.
    [[nodiscard]] Outcome read(nk_status_t status) const;
    [[nodiscard]] Outcome run(const nk_options_t *options = nullptr) const { return read(invoke(options)); }

    // Makes the first output be exactly the last input, and returns what that holds after the call.
    Tensor run_in_place();

    std::vector<StoredTensor> operands; // the inputs, then the outputs
    TensorArguments arguments{};

  private:
    StoredCall(const TensorCall &call, const Layout &layout, Random *layouts);

    TensorCall call_;
    std::array<reference::Code, 2> scalars_;
    std::vector<nk_status_t> statuses_;
};

// The outputs of a call that must succeed, with its operands in random layouts.
std::vector<Tensor> results(const TensorCall &call, Random &layouts);

} // namespace support
