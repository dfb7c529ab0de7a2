// An encoded matrix as the C ABI describes it, with the arrays that it borrows. nkernels._encoded shapes them.
#pragma once

#include "operand.hpp"

namespace nk::python {

// From the tuple that a Format keeps: the fields of nk_format_t after its size. fields_of is the way back.
nk_format_t read_format(nb::handle fields);
nb::tuple fields_of(const nk_format_t &format);

// It never changes, so calls read it without the GIL. It points into itself, and so stays where it was made.
class Parts {
  public:
    // `given` is (codes, scales, zeros, global scales, codebook), with None for those that do not apply.
    Parts(nb::handle format, const nb::tuple &given, size_t rows, size_t depth, bool has_one_axis);
    Parts(const Parts &) = delete;

    const nk_matrix_t matrix;
    const bool is_vector;

  private:
    const nk_format_t format_;
    std::optional<Operand> held_[5];
    nk_encoded_t encoded_{};
};

} // namespace nk::python
