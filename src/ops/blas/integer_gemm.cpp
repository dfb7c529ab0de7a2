// gemm in i64. The operands' largest magnitudes choose the fastest engine that is exact for them: int8, f64, 64-bit
// lanes, or f64 on each pair of limbs. The driver multiplies block by block, and its tiles are added into integers.
//
// Where the bounds cannot rule out an overflow, everything is computed twice: first to check, and then to write.
#include "ops/blas/algebra.hpp"
#include "ops/blas/exact.hpp"
#include "ops/dots/driver.hpp"
#include "runtime/scratch.hpp"

#include <cstring>

namespace nk::blas {
namespace {

// The most rows and depth of a block, in elements. At this size, converting the operands is a small part of the work.
constexpr size_t block_side = 240;
constexpr size_t block_depth = 512;
// The bits that a sum on the f64 engine may have, so that the kernel `accumulate` can turn it into an integer exactly.
constexpr int real_bits = 51;

uint64_t largest_in(const IntegerBlasKernels &kernels, const Batch &batch, const Stack &stack) {
    uint64_t largest = 0;
    for (size_t item = 0; item < batch.items && !stack.first.empty(); ++item) {
        const Dense matrix = stack.item(batch, item);
        for (size_t row = 0; row < matrix.rows; ++row)
            largest = larger(largest, kernels.largest_magnitude(matrix.at(row, 0), matrix.columns));
    }
    return largest;
}

// How an operand is split into limbs: `count` fields of `bits` bits, which together cover its largest magnitude.
struct Limbs {
    int count = 1;
    int bits = real_bits;

    [[nodiscard]] Limb operator[](int index) const { return {index * bits, bits}; }
};

struct Method {
    EngineForm form = real_form;
    const ProductKernel *kernel;
    Limbs left;
    Limbs right;

    Method(const KernelTable &table, uint64_t left_bound, uint64_t right_bound, size_t depth)
        : kernel(table.product(NK_TYPE_F64, NK_TYPE_F64, NK_TYPE_F64, 0)) {
        const ProductKernel *const words = table.product(NK_TYPE_F64, NK_TYPE_F64, NK_TYPE_I64, words_flag);
        if (larger(left_bound, right_bound) <= INT8_MAX) {
            form = byte_form;
            kernel = table.product(NK_TYPE_I8, NK_TYPE_I8, NK_TYPE_I32, 0);
        } else if (sums_within(left_bound, right_bound, depth, (uint64_t{1} << real_bits) - 1)) {
            return;
        } else if (words != nullptr && larger(left_bound, right_bound) <= INT32_MAX &&
                   sums_within(left_bound, right_bound, depth)) {
            form = word_form;
            kernel = words;
        } else {
            split(static_cast<int>(std::bit_width(left_bound)), static_cast<int>(std::bit_width(right_bound)),
                  real_bits - static_cast<int>(std::bit_width(depth - 1)));
        }
    }

    // Takes the fewest pairs of limbs whose products have at most `room` bits.
    void split(int left_bits, int right_bits, int room) {
        left.count = right.count = 64;
        for (int bits = 1; bits < room; ++bits) {
            const Limbs some{(left_bits + bits - 1) / bits, bits};
            const Limbs others{(right_bits + room - bits - 1) / (room - bits), room - bits};
            if (some.count * others.count >= left.count * right.count) continue;
            left = some;
            right = others;
        }
    }
};

// Adds finished tiles to a block of sums, which are i64 if that is sure to hold them.
struct Accumulator final : dots::Client {
    const IntegerBlasKernels &kernels;
    EngineForm form;
    bool is_wide;
    Grid totals;
    int shift = 0;

    Accumulator(const IntegerBlasKernels &some_kernels, EngineForm some_form, bool wide, Grid some_totals)
        : kernels(some_kernels), form(some_form), is_wide(wide), totals(some_totals) {}

    void finish(const dots::Strip &strip, Range rows, Grid sums) override {
        for (size_t row = 0; row < rows.size(); ++row) {
            Byte *const place = totals.at(rows.begin + row, strip.columns.begin).data;
            if (!is_wide) {
                kernels.accumulate[form](sums.at(row, 0).data, strip.lanes(), shift, place);
                continue;
            }
            int64_t terms[max_strip_columns] = {};
            kernels.accumulate[form](sums.at(row, 0).data, strip.lanes(), 0, reinterpret_cast<Byte *>(terms));
            for (size_t lane = 0; lane < strip.lanes(); ++lane)
                reinterpret_cast<ExactSum *>(place)[lane].add(terms[lane], shift);
        }
    }
};

class Multiplication {
  public:
    Multiplication(const Blas &blas, const Gemm &job, uint64_t left_bound, uint64_t right_bound)
        : table_(blas.table), kernels_(*table_.integer_blas), job_(job), scaling_(blas.alpha, blas.beta, false),
          rows_(even_size(job.c.first.rows, block_side, max_tile_rows)),
          columns_(even_size(job.c.first.columns, block_side + panel_lanes, 2 * panel_lanes)),
          depth_(even_size(job.a.first.columns, block_depth, line_bytes)),
          method_(table_, left_bound, right_bound, depth_),
          is_wide_(!sums_within(left_bound, right_bound, job.a.first.columns)),
          is_narrow_(!is_wide_ &&
                     scaling_.is_narrow(left_bound * right_bound * job.a.first.columns,
                                        scaling_.reads_target() ? largest_in(kernels_, job.batch, job.c) : 0)),
          plan_({table_, *method_.kernel, operand({}, rows_, depth_), operand({}, columns_, depth_)}, rows_, columns_) {
    }

    Status multiply(Execution execution) {
        const Dense &c = job_.c.first;
        ScratchLayout scratch;
        scratch.add(plan_.scratch_bytes);
        left_ = scratch.add(method_.form == word_form ? 0 : rows_ * stride_of(depth_));
        right_ = scratch.add(method_.form == word_form ? 0 : depth_ * stride_of(columns_));
        totals_ = scratch.add(rows_ * static_cast<size_t>(totals_at(nullptr).row_stride));
        const double cycles = product_cycles(NK_TYPE_F64, c.rows, c.columns, job_.a.first.columns) *
                              static_cast<double>(job_.batch.items);
        // Converting a row or a column takes about as long as 30 of its results.
        const Partition partition(
            {.rows = {.range = {0, c.rows}, .unit = max_tile_rows, .most = rows_, .setup = 30},
             .columns = {.range = {0, c.columns}, .unit = 2 * panel_lanes, .most = columns_, .setup = 30},
             .cycles = cycles,
             .copies = job_.batch.items},
            execution.workers_for(cycles));
        for (execution.jobs = is_narrow_ ? 1 : 2; execution.job < execution.jobs; ++execution.job) {
            NK_TRY(run_workers(execution, partition.work(scratch.bytes()), [&](Worker &worker) {
                for (size_t index = 0; worker.next(index);) {
                    const size_t item = partition.copy_of(index);
                    const Area area = partition.area_of(index);
                    assert(area.rows.size() <= rows_ && area.columns.size() <= columns_);
                    multiply_block(worker, item, area);
                    finish_block(totals_at(worker.scratch() + totals_), item, area,
                                 execution.job + 1 == execution.jobs);
                }
            }));
            NK_TRY(overflow_.status("c"));
        }
        return NK_SUCCESS;
    }

  private:
    [[nodiscard]] nk_type_t type() const { return method_.kernel->left; }
    [[nodiscard]] Matrix operand(ConstGrid grid, size_t rows, size_t depth) const {
        return {grid, type(), rows, depth};
    }
    [[nodiscard]] size_t stride_of(size_t count) const {
        return round_up(bytes_of(type(), count), line_bytes) | line_bytes;
    }
    [[nodiscard]] Grid totals_at(Byte *data) const {
        const size_t size = is_wide_ ? sizeof(ExactSum) : sizeof(int64_t);
        return {data, as_stride(round_up(columns_, panel_lanes) * size + line_bytes), as_stride(size)};
    }

    [[nodiscard]] ConstGrid convert(const Dense &block, Limb limb, Byte *buffer) const {
        if (method_.form == word_form) return block.source();
        const Grid target = plain_rows(buffer, stride_of(block.columns), type());
        for (size_t row = 0; row < block.rows; ++row)
            if (method_.form == byte_form)
                kernels_.to_bytes(block.at(row, 0), block.columns, target.at(row, 0).data);
            else
                kernels_.to_reals(block.at(row, 0), block.columns, limb, target.at(row, 0).data);
        return target.read_only();
    }

    void multiply_block(Worker &worker, size_t item, const Area &area) const {
        Byte *const scratch = worker.scratch();
        const Dense a = job_.a.item(job_.batch, item).part(area.rows.begin, 0, area.rows.size());
        const Dense b = job_.b.item(job_.batch, item).part(0, area.columns.begin, SIZE_MAX, area.columns.size());
        Accumulator accumulator(kernels_, method_.form, is_wide_, totals_at(scratch + totals_));
        std::memset(accumulator.totals.data, 0, a.rows * static_cast<size_t>(accumulator.totals.row_stride));
        for (size_t first = 0; first < a.columns && worker.carry_on(0); first += depth_) {
            const size_t depth = smaller(depth_, a.columns - first);
            for (int i = 0; i < method_.left.count; ++i) {
                const Matrix left =
                    operand(convert(a.part(0, first, a.rows, depth), method_.left[i], scratch + left_), a.rows, depth);
                for (int j = 0; j < method_.right.count; ++j) {
                    const Matrix right =
                        operand(convert(b.part(first, 0, depth), method_.right[j], scratch + right_).transposed(),
                                b.columns, depth);
                    const dots::Product product{table_, *method_.kernel, left, right};
                    accumulator.shift = method_.left[i].shift + method_.right[j].shift;
                    dots::Driver(product, plan_, scratch, worker).multiply({0, a.rows}, {0, b.columns}, accumulator);
                }
            }
        }
    }

    void finish_block(Grid totals, size_t item, const Area &area, bool writes) {
        const Dense c = job_.c.item(job_.batch, item);
        const size_t count = area.columns.size();
        for (size_t row = area.rows.begin; row < area.rows.end; ++row) {
            const Byte *const sums = totals.at(row - area.rows.begin, 0).data;
            Byte *const target = c.at(row, area.columns.begin);
            if (is_narrow_) {
                kernels_.combine(sums, count, scaling_.factors(), target);
                continue;
            }
            const size_t fitting = is_wide_ ? scaling_.apply_to_row<ExactSum>(sums, count, target, writes)
                                            : scaling_.apply_to_row<int64_t>(sums, count, target, writes);
            if (fitting != count) overflow_.note((item * c.rows + row) * c.columns + area.columns.begin + fitting);
        }
    }

    const KernelTable &table_;
    const IntegerBlasKernels &kernels_;
    const Gemm &job_;
    Scaling scaling_;
    size_t rows_; // of a block
    size_t columns_;
    size_t depth_;
    Method method_;
    bool is_wide_;   // whether a sum might not fit i64
    bool is_narrow_; // whether the bounds rule out any overflow, even after scaling
    dots::Plan plan_;
    FirstOverflow overflow_;

    // Offsets into a worker's scratch.
    size_t left_ = 0;
    size_t right_ = 0;
    size_t totals_ = 0;
};

} // namespace

Status integer_gemm(const Blas &blas, const Gemm &job) {
    const IntegerBlasKernels &kernels = *blas.table.integer_blas;
    return Multiplication(blas, job, largest_in(kernels, job.batch, job.a), largest_in(kernels, job.batch, job.b))
        .multiply(blas.execution);
}

} // namespace nk::blas
