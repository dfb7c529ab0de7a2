// A call of each kind in every family, with its operands, for the promises that all of them make.
//
// A job has no reference. The tests of its family say what is right; those here compare it with its own plain run.
#pragma once

#include "support/products.hpp"

#include <nkernels/nkernels.h>

#include <span>

namespace support {

enum class Sharing { none, executor, parts_too };

// A zeroed struct of the ABI with its size set.
template <class Struct>
Struct sized() {
    Struct made{};
    made.size = sizeof made;
    return made;
}

struct Job {
    std::string name;
    Sharing sharing;
    Call call;
    std::vector<std::span<std::uint8_t>> outputs;
    Bytes start; // what the outputs hold before the call

    [[nodiscard]] Bytes read() const;
    void reset() const;

    // The outputs after a call from the start. Throws if it fails.
    [[nodiscard]] Bytes result(const nk_options_t *options = nullptr) const;
    [[nodiscard]] Bytes result_in_parts(std::size_t parts) const; // all at once
};

// Jobs, and the guarded memory of their operands. An operand of 4 GiB or more is address space that cannot be touched.
class Jobs {
  public:
    // The rows of each matrix that has just `far_rows` of them lie more than 2^32 bytes apart.
    explicit Jobs(std::size_t far_rows = SIZE_MAX) : far_rows_(far_rows) {}

    // Filled with ordinary values, unless some are given to repeat.
    nk_matrix_t input(nk_type_t type, std::size_t rows, std::size_t columns,
                      const std::vector<long double> &values = {});
    nk_tensor_t input_tensor(nk_type_t type, const std::vector<std::size_t> &shape,
                             const std::vector<long double> &values = {});
    void *memory(std::size_t bytes);

    // These belong to the next job that is added. They start filled too, for calls that work in place.
    nk_output_t output(nk_type_t type, std::size_t rows, std::size_t columns);
    nk_output_tensor_t output_tensor(nk_type_t type, const std::vector<std::size_t> &shape);
    void *output_bytes(void *data, std::size_t bytes);

    void add(const std::string &name, Sharing sharing, const Call &call);

    [[nodiscard]] auto begin() const { return jobs_.begin(); }
    [[nodiscard]] auto end() const { return jobs_.end(); }

  private:
    using Spans = std::vector<std::span<std::uint8_t>>;
    nk_matrix_t make(nk_type_t type, std::size_t rows, std::size_t columns, const std::vector<long double> &values,
                     bool far, Spans &spans);
    nk_tensor_t make(nk_type_t type, const std::vector<std::size_t> &shape, const std::vector<long double> &values,
                     Spans &spans);

    std::size_t far_rows_;
    Random random_{900};
    std::vector<Buffer> buffers_;
    std::vector<Reservation> reservations_;
    Spans next_outputs_;
    std::vector<Job> jobs_;
};

// The calls of a vector index: assignment, lists, radius search and compressed vectors.
void add_index_jobs(Jobs &jobs, const Shape &shape);

// Attention against a strided cache.
void add_strided_jobs(Jobs &jobs, const Shape &shape);

// Those that need nothing prepared, so that any shape can describe them. If two extents are 0, they have no work.
Jobs unprepared_jobs(const Shape &shape, std::size_t far_rows = SIZE_MAX);

// Those and the ones on packs, pages and lists. The depth is a multiple of 32, and no extent is 0.
Jobs every_job(const Shape &shape, std::size_t far_rows = SIZE_MAX);

// One row and many. In one of them or both, each job that can share its work has enough for several threads.
inline constexpr std::array<Shape, 2> job_shapes = {{{1, 2100, 256}, {100, 300, 256}}};

// A host that runs each task on a new thread with a small stack. It counts the jobs that were shared out.
struct CountingHost {
    std::size_t shared = 0;
    const nk_executor_t executor;

    CountingHost();
    CountingHost(const CountingHost &) = delete;
};

} // namespace support
