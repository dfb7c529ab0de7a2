// The one check that a call's outputs share no memory with each other or with its inputs. A call lists what it
// writes, then what it reads, and every pair is examined:
//
//     NK_TRY(Accesses().writes(y, "y").reads(w, "w").reads_in_place(x, "x", "y").status());
#pragma once

#include "api/view.hpp"
#include "ops/matrix.hpp"

#include <optional>

namespace nk {

// For a matrix that is strided or packed.
View view_of(const Matrix &matrix);

class Accesses {
  public:
    Accesses &writes(const View &view, const char *name);
    Accesses &writes(const Output &output, const char *name) { return writes(view_of(output.read_only()), name); }

    Accesses &reads(const View &view, const char *name) { return reads_in_place(view, name, nullptr); }
    // An encoded matrix is read in all its parts.
    Accesses &reads(const Matrix &matrix, const char *name);

    // For an input that may also be exactly the output that is named `output`.
    Accesses &reads_in_place(const View &view, const char *name, const char *output);
    Accesses &reads_in_place(const Matrix &matrix, const char *name, const char *output) {
        return reads_in_place(view_of(matrix), name, output);
    }

    // NK_ERROR_OVERLAP for the first pair that shares memory.
    [[nodiscard]] Status status() const { return status_; }

  private:
    static constexpr size_t most_outputs = 4;

    std::optional<View> outputs_[most_outputs];
    const char *names_[most_outputs] = {};
    size_t count_ = 0;
    Status status_ = NK_SUCCESS;
};

} // namespace nk
