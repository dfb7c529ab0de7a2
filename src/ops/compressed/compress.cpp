#include "ops/compressed/compress.hpp"

#include "contract/distances.hpp"
#include "ops/convert/blocks.hpp"
#include "ops/pack/edit.hpp"
#include "ops/pack/pack.hpp"
#include "ops/pack/panels.hpp"
#include "runtime/scratch.hpp"

#include <algorithm>
#include <cstring>

namespace nk::compressed {
namespace {

void read_padded(const KernelTable &table, const Matrix &source, size_t row, size_t depth, float *values) {
    convert::read_block(table, source, {row, row + 1}, {0, source.columns}, NK_TYPE_F32,
                        plain_rows(reinterpret_cast<Byte *>(values), 0, NK_TYPE_F32));
    std::fill(values + source.columns, values + depth, 0.0F);
}

// Whether a row is finite, and short enough for its squared norm to be safe in f32.
bool is_safe(const float *values, size_t depth) {
    float sums[rotated_unit] = {};
    for (size_t first = 0; first < depth; first += rotated_unit)
        for (size_t index = 0; index < rotated_unit; ++index)
            sums[index] += values[first + index] * values[first + index];
    float square = 0;
    for (const float sum : sums) square += sum;
    return square <= static_cast<float>(greatest_safe_square<float>);
}

// Any well-mixed bits would do, since a pack stores them. They are the same for every pack, so that one rotated query
// serves all the lists of an index. Each byte is the top of an output of SplitMix64.
void write_signs(size_t bytes, Byte *signs) {
    for (size_t index = 0; index < bytes; ++index) {
        uint64_t mixed = (index + 1) * 0x9E3779B97F4A7C15;
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
        signs[index] = static_cast<Byte>(mixed >> 56);
    }
}

// Stores some rows in their lanes, a panel at a time. Its scratch is borrowed beforehand, so that storing cannot fail.
class Compressor {
  public:
    Compressor(const KernelTable &table, const Matrix &source, size_t first, const pack::PackLayout &layout,
               Byte *packed)
        : table_(table), source_(source), rows_{first, first + source.rows}, layout_(layout), packed_(packed),
          basis_(basis_of(layout, packed)), code_bytes_(bytes_of(layout.type, basis_.depth)) {}

    Status borrow(const Execution &execution) {
        // Finding a row's grid takes up to twice as long as rotating it.
        const double cycles = 3 * rotation_cycles(basis_) * static_cast<double>(rows_.size());
        ScratchLayout own;
        own.add(basis_.depth * sizeof(float));
        codes_scratch_ = own.add(panel_lanes * code_bytes_);
        work_ = {.items = rows_.empty() ? 0 : divide_up(rows_.end, panel_lanes) - rows_.begin / panel_lanes,
                 .workers = execution.workers_for(cycles),
                 .scratch_bytes = own.bytes()};
        NK_TRY(scratch_.borrow(work_.workers * work_.scratch_bytes));
        work_.scratch = scratch_.data();
        return NK_SUCCESS;
    }

    Status run(const Execution &execution) const {
        return run_workers(execution, work_, [&](Worker &worker) {
            for (size_t item = 0; worker.next(item);) store_panel(rows_.begin / panel_lanes + item, worker.scratch());
        });
    }

  private:
    void store_panel(size_t index, Byte *scratch) const {
        const Range rows = Range{index * panel_lanes, (index + 1) * panel_lanes}.within(rows_);
        const Range lanes{rows.begin % panel_lanes, rows.begin % panel_lanes + rows.size()};
        auto *const rotated = reinterpret_cast<float *>(scratch);
        const Grid codes = plain_rows(scratch + codes_scratch_, code_bytes_, layout_.type);
        PanelTerms terms{};
        for (size_t row = 0; row < rows.size(); ++row) {
            read_rotated(table_, basis_, source_, rows.begin + row - rows_.begin, rotated);
            table_.compressed->encode(basis_, layout_.type, rotated, codes.at(row, 0).data, terms, lanes.begin + row);
        }
        Byte *const panel = packed_ + layout_.panel_offset(index);
        pack::pack_lanes(table_, {codes.read_only(), layout_.type, rows.size(), basis_.depth}, {0, rows.size()},
                         layout_.type, lanes, panel);
        Byte *const stored = panel + layout_.panel_bytes - sizeof terms;
        for (size_t at = lanes.begin * sizeof(float); at < sizeof terms; at += sizeof terms.factors)
            std::memcpy(stored + at, reinterpret_cast<const Byte *>(&terms) + at, lanes.size() * sizeof(float));
    }

    const KernelTable &table_;
    const Matrix &source_;
    Range rows_; // of the pack
    const pack::PackLayout &layout_;
    Byte *packed_;
    Basis basis_;
    size_t code_bytes_; // of one row
    size_t codes_scratch_ = 0;
    Work work_;
    Scratch scratch_;
};

// Rows are added in order on one thread, so the mean does not depend on the executor. `sums` has `depth` entries.
Status find_mean(const KernelTable &table, const Matrix &source, size_t depth, double *sums, float *mean,
                 const Execution &execution) {
    size_t count = 0;
    std::fill_n(sums, depth, 0);
    NK_TRY(run_workers(execution, {.items = 1}, [&](Worker &worker) {
        for (size_t item = 0; worker.next(item);)
            for (size_t row = 0; row < source.rows && worker.carry_on(static_cast<double>(depth)); ++row) {
                read_padded(table, source, row, depth, mean);
                if (!is_safe(mean, depth)) continue;
                for (size_t index = 0; index < depth; ++index) sums[index] += mean[index];
                ++count;
            }
    }));
    for (size_t index = 0; index < depth; ++index)
        mean[index] = static_cast<float>(sums[index] / static_cast<double>(larger(1, count)));
    return NK_SUCCESS;
}

} // namespace

void read_rotated(const KernelTable &table, const Basis &basis, const Matrix &source, size_t row, float *rotated) {
    read_padded(table, source, row, basis.depth, rotated);
    table.compressed->rotate(basis, rotated);
}

Status compress(const KernelTable &table, const Matrix &source, const Matrix *center, const pack::PackLayout &layout,
                Byte *packed, const Execution &execution) {
    const Basis basis = basis_of(layout, packed);
    Compressor compressor(table, source, 0, layout, packed);
    Scratch scratch;
    NK_TRY(compressor.borrow(execution));
    NK_TRY(scratch.borrow(basis.depth * (sizeof(double) + sizeof(float))));
    auto *const sums = reinterpret_cast<double *>(scratch.data());
    auto *const values = reinterpret_cast<float *>(sums + basis.depth);
    constexpr double share_of_mean = 0.1;
    if (center == nullptr)
        NK_TRY(find_mean(table, source, basis.depth, sums, values,
                         execution.stage(0, source.rows != 0 ? share_of_mean : 1)));
    else {
        read_padded(table, *center, 0, basis.depth, values);
        if (!is_safe(values, basis.depth))
            return NK_FAIL(NK_ERROR_NOT_FINITE, "center has an infinity or a NaN, or is longer than 2^45");
    }

    Byte *const stored = packed + sizeof(PackHeader);
    std::memset(stored, 0, layout.basis_bytes);
    write_signs(Basis::sign_bytes(basis.depth), stored + basis.depth * sizeof(float));
    table.compressed->rotate(basis, values);
    std::memcpy(stored, values, basis.depth * sizeof(float));
    NK_TRY(compressor.run(execution.stage(share_of_mean, 1)));
    pack::finish_window(layout, {0, source.rows}, packed, execution);
    return NK_SUCCESS;
}

Status write_rows(const KernelTable &table, const Matrix &source, size_t first, pack::PackLayout layout, Byte *packed,
                  const Execution &execution) {
    if (source.rows == 0) return NK_SUCCESS;
    Compressor compressor(table, source, first, layout, packed);
    NK_TRY(compressor.borrow(execution));
    pack::unseal(layout, {first, first + source.rows}, packed);
    NK_TRY(compressor.run(execution));
    layout.rows = larger(layout.rows, first + source.rows);
    layout.publish_rows(packed);
    return NK_SUCCESS;
}

} // namespace nk::compressed
