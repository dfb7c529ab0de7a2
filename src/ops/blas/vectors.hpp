// Vectors of any stride go through the kernels in chunks. Chunks begin at fixed indices, so the number of threads does
// not change a sum.
#pragma once

#include "ops/blas/blas.hpp"
#include "ops/convert/blocks.hpp"

namespace nk::blas {

inline constexpr size_t chunk_bytes = 16 << 10;

// Some of a vector as a plain array: in place if it is stored so, and otherwise a copy.
class Chunk {
  public:
    Chunk(const Blas &blas, const Dense &vector, size_t first, bool reads = true)
        : table_(blas.table), size_(bytes_of(blas.type, 1)), place_(vector.part(0, first, 1, length(blas))),
          data_(place_.grid.column_stride == as_stride(size_) ? place_.grid.data : copy_) {
        if (data_ == copy_ && reads) convert::copy_elements(table_, place_.source(), grid(), 1, count(), size_);
    }
    Chunk(const Chunk &) = delete;
    Chunk &operator=(const Chunk &) = delete;

    static size_t length(const Blas &blas) { return chunk_bytes / bytes_of(blas.type, 1); }

    [[nodiscard]] size_t count() const { return place_.columns; }
    [[nodiscard]] Byte *data() const { return data_; }
    [[nodiscard]] Grid grid() const { return {data_, 0, as_stride(size_)}; }

    void write_back() const {
        if (data_ == copy_) convert::copy_elements(table_, grid().read_only(), place_.grid, 1, count(), size_);
    }

  private:
    const KernelTable &table_;
    size_t size_;
    Dense place_;
    Byte *data_;
    alignas(line_bytes) Byte copy_[chunk_bytes];
};

// Calls visit(first) with the first index of each chunk of `count` elements, on the call's threads.
template <class Visit>
Status for_chunks(const Blas &blas, const Execution &execution, size_t count, const Visit &visit) {
    const size_t length = Chunk::length(blas);
    return run_ranges(execution, {0, count}, length, 1, [&](Range some) {
        for (size_t first = some.begin; first < some.end; first += length) visit(first);
    });
}

// Calls add(sum, x, y) on the chunks of two vectors. Threads sum spans of chunks, whose bounds depend only on the
// length, and the spans' sums are then added in order.
template <class Sum, class Add>
Status sum_chunks(const Blas &blas, const Dense &x, const Dense &y, Sum &total, const Add &add) {
    constexpr size_t most_spans = 256;
    const size_t length = Chunk::length(blas);
    const size_t span = round_up(x.columns / most_spans + 1, 4 * length);
    const size_t spans = divide_up(x.columns, span);
    Sum sums[most_spans];
    NK_TRY(run_ranges(blas.execution, {0, spans}, 1, static_cast<double>(smaller(span, x.columns)), [&](Range some) {
        for (size_t index = some.begin; index < some.end; ++index) {
            sums[index] = {};
            for (size_t first = index * span; first < smaller(x.columns, (index + 1) * span); first += length)
                add(sums[index], Chunk(blas, x, first), Chunk(blas, y, first));
        }
    }));
    for (size_t index = 0; index < spans; ++index) total += sums[index];
    return NK_SUCCESS;
}

} // namespace nk::blas
