// Checks tensor descriptors, and cuts them into batches of matrices.
#pragma once

#include "api/arguments.hpp"
#include "ops/tensor.hpp"

#include <initializer_list>

namespace nk {

struct Argument : Tensor {
    const char *name;

    explicit Argument(const char *label) : name(label) {}

    // Checks that the elements are apart and addressable. `type` is the one that it must have, or none for any.
    Status read(const nk_tensor_t *given, nk_type_t wanted = NK_TYPE_NONE);
    Status read(const nk_output_tensor_t *given, nk_type_t wanted = NK_TYPE_NONE);
    // For size queries, which look at no data.
    Status read_shape(const nk_tensor_t *given);

    [[nodiscard]] Status require_type(std::initializer_list<nk_type_t> offered, const char *names) const;
    [[nodiscard]] Status require_rank(size_t wanted) const;
    [[nodiscard]] Status require_least_rank(size_t wanted) const;

    // Counted from the last axis, which is 1.
    [[nodiscard]] size_t extent(size_t from_end) const { return shape[rank - from_end]; }
    [[nodiscard]] bool empty() const;

    // The axes before the last `inner` ones.
    [[nodiscard]] Batch batch(size_t inner) const;
    // The last `inner` axes as a matrix of this shape: one axis is a row, and none a single element. The rest must be
    // those of the batch, or for an input broadcast to them.
    Status stack(const Batch &batch, size_t inner, size_t rows, size_t columns, Stack &stack) const;

    [[nodiscard]] View view() const;

  private:
    template <class Descriptor>
    Status read_any(const Descriptor *given, nk_type_t wanted);
    Status measure();

    bool is_output_ = false;
};

} // namespace nk
