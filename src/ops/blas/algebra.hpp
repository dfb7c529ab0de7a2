// Arithmetic on dense matrices of f32 or f64, for BLAS and for the factorizations. It holds the type, the threads and
// their scratch, so no step of its users can fail, and none of them is a template.
#pragma once

#include "contract/blas.hpp"
#include "contract/linalg.hpp"
#include "contract/table.hpp"
#include "ops/blas/meter.hpp"
#include "ops/partition.hpp"
#include "ops/tensor.hpp"

namespace nk::blas {

class Algebra {
  public:
    static constexpr size_t most_dots = 32;

    // The scratch that each worker needs for products whose rows, columns and depth are all at most `extent`.
    static size_t scratch_bytes(const KernelTable &table, nk_type_t type, size_t extent);

    // `scratch` has `scratch_each` bytes for each of `workers`. Once `meter` is cancelled, products do nothing.
    Algebra(const KernelTable &table, nk_type_t type, const Execution &execution, size_t workers, Byte *scratch,
            size_t scratch_each, Meter *meter)
        : table(table), type(type), size(bytes_of(type, 1)), kernels(table.blas[type == NK_TYPE_F32]),
          linalg(table.linalg[type == NK_TYPE_F32]), execution_{execution.caller_mode, execution.executor},
          workers_(workers), scratch_(scratch), scratch_each_(scratch_each), meter_(meter) {}

    const KernelTable &table;
    const nk_type_t type;
    const size_t size; // of an element
    const BlasKernels &kernels;
    const LinalgKernels &linalg;

    // target = alpha left right + beta target, for any strides. All the methods in multiply.cpp give the same bits.
    void multiply(Update update) const;
    void multiply(double alpha, const Dense &left, const Dense &right, double beta, const Dense &target,
                  bool upper = false) const {
        multiply({.left = left.source(),
                  .right = right.source(),
                  .target = target.grid,
                  .rows = target.rows,
                  .columns = target.columns,
                  .depth = left.columns,
                  .alpha = alpha,
                  .beta = beta,
                  .below = upper ? 0 : whole_target});
    }

    [[nodiscard]] double get(const Byte *address) const {
        return size == 4 ? load<float>(address) : load<double>(address);
    }
    [[nodiscard]] double get(const Dense &matrix, size_t row, size_t column) const {
        return get(matrix.at(row, column));
    }
    void set(Byte *address, double value) const {
        size == 4 ? store(address, static_cast<float>(value)) : store(address, value);
    }
    void set(const Dense &matrix, size_t row, size_t column, double value) const { set(matrix.at(row, column), value); }

    [[nodiscard]] Dense plain(Byte *data, size_t rows, size_t columns, size_t stride) const {
        return {{data, as_stride(stride), as_stride(size)}, rows, columns};
    }
    [[nodiscard]] bool is_plain(const Dense &matrix) const {
        return matrix.grid.column_stride == as_stride(size) || matrix.columns <= 1;
    }

    void copy(const Dense &source, const Dense &target) const;
    // target = alpha source + beta target. The source must have plain rows.
    void combine(double alpha, const Dense &source, double beta, const Dense &target) const;
    // The dot product of each row with `vector`. The rows are plain, and there are at most most_dots.
    void dots(const Dense &matrix, const Dense &vector, double *results) const;
    [[nodiscard]] double largest_magnitude(const Dense &matrix) const; // NaN if any is not finite

    void clear(const Dense &matrix) const;
    void clear_below_diagonal(const Dense &matrix) const;
    void set_identity(const Dense &matrix) const;

    // Calls body(range) on pieces of [0, count), cut at multiples of `unit`, on as many threads as that is worth.
    template <class Body>
    void share(size_t count, size_t unit, double cycles_each, const Body &body) const {
        const double cycles = cycles_each * static_cast<double>(count);
        if (workers_for(cycles) == 1)
            body(Range{0, count});
        else
            run_ranges(execution_, {0, count}, unit, cycles_each, body);
        if (meter_ != nullptr) meter_->add(cycles);
    }

    // Reports the time of a step that only moves elements, and returns false if the call is cancelled. Only the calling
    // thread may use it.
    [[nodiscard]] bool carry_on(size_t moved_elements) const {
        constexpr double cycles_each = 4; // as for a transposition into pages that have not been touched yet
        if (meter_ != nullptr) meter_->spend(cycles_each * static_cast<double>(moved_elements));
        return !is_cancelled();
    }

    // Like `copy`, but in blocks between which the call can be cancelled. Only the calling thread may use it.
    void copy_in_bands(const Dense &source, const Dense &target) const;

    [[nodiscard]] bool is_cancelled() const { return meter_ != nullptr && meter_->is_cancelled(); }

  private:
    [[nodiscard]] size_t workers_for(double cycles) const {
        return workers_ == 1 ? 1 : smaller(workers_, execution_.workers_for(cycles));
    }
    using Way = void (Algebra::*)(const Update &, size_t workers) const;
    [[nodiscard]] Way choose_way(const Update &update, size_t workers) const;
    void multiply_in_blocks(Way way, const Update &update, size_t workers) const;
    void multiply_directly(const Update &update, size_t workers) const;
    void multiply_in_place(const Update &update, size_t workers) const;
    [[nodiscard]] ConstGrid copy_strips(const Update &update, Byte *scratch, size_t strip_size) const;
    void multiply_block(const Update &update, size_t strip_stride) const;
    void multiply_streaming(const Update &update, size_t workers) const;
    void multiply_and_prefetch(const Update &update, size_t next_rows) const;

    Execution execution_;
    size_t workers_;
    Byte *scratch_;
    size_t scratch_each_;
    Meter *meter_;
};

// Roughly what one thread spends on a product.
inline double product_cycles(nk_type_t type, size_t rows, size_t columns, size_t depth) {
    return static_cast<double>(rows + 4) * static_cast<double>(columns) * static_cast<double>(depth + 4) *
           static_cast<double>(bytes_of(type, 1)) / 128;
}

} // namespace nk::blas
