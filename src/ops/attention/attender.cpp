#include "ops/attention/attender.hpp"

#include "contract/rows.hpp"
#include "ops/convert/blocks.hpp"
#include "runtime/scratch.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace nk::attention {
namespace {

const AttentionKernel &kernel_for(const KernelTable &table, const AttentionProblem &problem) {
    const AttentionKernel *const *kernels = table.attention[problem.cache.block.type];
    const bool fits_bf16 = problem.queries.type == NK_TYPE_BF16 || elements[problem.queries.type].bits == 8;
    return *kernels[kernels[1] != nullptr && (fits_bf16 || problem.may_round) ? 1 : 0];
}

size_t result_bytes(const KvBlock &block) { return (block.value_panels() + 1) * line_bytes; }

size_t maxima_bytes(size_t rows) { return round_up(rows + 4, slot_elements) * sizeof(float); }

// A micro-kernel is compiled for a few heights, and writes all the rows of its height.
size_t padded_rows(size_t rows) { return rows <= 2 ? rows : round_up(rows, 4); }

} // namespace

AttentionPlan::AttentionPlan(const KernelTable &any_table, const AttentionProblem &any_problem)
    : table(any_table), problem(any_problem), kernel(kernel_for(table, problem)),
      result_stride(result_bytes(problem.cache.block)),
      group_query_bytes(divide_up(problem.cache.block.key_depth, slot_elements) * slot_stride) {}

size_t AttentionPlan::rows_in_cache() const {
    constexpr size_t fewest = 4 * max_tile_rows;
    const size_t row_bytes = result_stride + group_query_bytes / max_tile_rows;
    return std::clamp(round_down(table.tuning.attention_block_bytes / row_bytes, 2 * max_tile_rows), fewest, most_rows);
}

void AttentionPlan::reserve(size_t block_rows) {
    const KvBlock &block = problem.cache.block;
    ScratchLayout scratch;
    rows = scratch.add(problem.bundle * block_rows * sizeof(Row));
    queries = scratch.add(problem.bundle * divide_up(block_rows, kernel.direct.rows) * group_query_bytes);
    floats = scratch.add(block.key_depth * sizeof(float));
    totals = scratch.add(partial_bytes(block_rows));
    span = scratch.add(partial_bytes(block_rows));
    tile.scores = scratch.add(tile_blocks * slot_stride);
    tile.biases = scratch.add(problem.has_mask() ? max_tile_rows * tile_keys * sizeof(float) : 0);
    tile.staged =
        scratch.add(block_rows >= kernel.staged_from ? tile_blocks * KeyTile::staged_block_bytes(kernel, block) : 0);
    tile.cleaned = scratch.add(tile_blocks * block.values_bytes());
    const bool is_strided = problem.cache.strided != nullptr;
    tile.gathered = scratch.add(is_strided ? tile_blocks * Gatherer::block_bytes(block) : 0);
    tile.gatherer = scratch.add(is_strided ? Gatherer::scratch_bytes(block) : 0);
    scratch_bytes = scratch.bytes();
}

size_t AttentionPlan::partial_bytes(const KvBlock &block, size_t count) {
    return maxima_bytes(count) + padded_rows(count) * result_bytes(block);
}

Partial AttentionPlan::partial_at(Byte *memory, size_t count) const {
    return {reinterpret_cast<float *>(memory), memory + maxima_bytes(count), result_stride};
}

Partial AttentionPlan::of_head(const Partial &partial, size_t count, size_t head) const {
    return partial_at(reinterpret_cast<Byte *>(partial.maxima) + head * partial_bytes(problem.cache.block, count),
                      count);
}

void AttentionPlan::clear(const Partial &partial, size_t count) const {
    for (size_t head = 0; head < problem.bundle; ++head) {
        const Partial own = of_head(partial, count, head);
        std::fill_n(own.maxima, maxima_bytes(count) / sizeof(float), lowest_maximum);
        std::memset(own.rows, 0, padded_rows(count) * result_stride);
    }
}

void AttentionPlan::merge(const Partial &total, const Partial &part, size_t count) const {
    for (size_t head = 0; head < problem.bundle; ++head)
        kernel.merge(of_head(total, count, head), of_head(part, count, head), count);
}

Attender::Attender(const AttentionPlan &plan, Byte *scratch)
    : plan_(plan), problem_(plan.problem), scratch_(scratch), rows_(reinterpret_cast<Row *>(scratch + plan.rows)),
      tile_(plan.table, plan.kernel, plan.problem, plan.tile, scratch) {}

void Attender::open(const RowBlock &block) {
    if (block.segment == block_.segment && block.kv_head == block_.kv_head && block.rows == block_.rows) return;
    const size_t all_rows = problem_.bundle * block.rows.size();
    assert(all_rows <= AttentionPlan::most_rows && plan_.rows + all_rows * sizeof(Row) <= plan_.queries);
    block_ = block;
    laid_.reset();
    const size_t group = problem_.group();
    const size_t keys = problem_.cache.length(block.segment);
    const Range tokens = problem_.segments.rows(block.segment);
    size_t token = tokens.begin + block.rows.begin / group;
    size_t head = block.rows.begin % group;
    for (size_t index = 0; index < block.rows.size(); ++token, head = 0) {
        const auto position = static_cast<int64_t>(keys - (tokens.end - token));
        const Range seen = problem_.band.keys(position, keys);
        for (; head < group && index < block.rows.size(); ++head)
            rows_[index++] = {token, block.kv_head * group + head, position, seen};
    }
    for (size_t index = block.rows.size(); index < all_rows; ++index) {
        rows_[index] = rows_[index - block.rows.size()];
        rows_[index].head += group;
    }
}

void Attender::lay_queries(Range rows, Byte *slots) const {
    const size_t depth = problem_.cache.block.key_depth;
    Byte *const floats = scratch_ + plan_.floats;
    for (size_t index = rows.begin; index < rows.end; ++index, slots += line_bytes) {
        const Range columns{rows_[index].head * depth, (rows_[index].head + 1) * depth};
        plan_.kernel.lay_query(convert::row_as_f32(plan_.table, problem_.queries, rows_[index].token, columns, floats),
                               depth, slots);
    }
    // Stale bytes in a tile's spare rows could be subnormals, which are slow.
    for (size_t index = rows.size(); index < tiles().by_rows[rows.size()].height; ++index, slots += line_bytes) {
        std::memset(floats, 0, depth * sizeof(float));
        plan_.kernel.lay_query(floats, depth, slots);
    }
}

// Asks for some rows to be prefetched. One head of one token is too short a run for the hardware prefetcher.
void Attender::fetch_rows(const Matrix &matrix, size_t depth, Range rows) {
    if (!matrix.has_plain_rows()) return;
    const size_t bytes = bytes_of(matrix.type, depth);
    for (size_t index = rows.begin; index < rows.end; ++index)
        tile_.fetch(matrix.grid.at(rows_[index].token, rows_[index].head * depth).data, bytes);
}

// Adds the open tile to the results of one head of the bundle.
void Attender::attend_tile(size_t head, const Partial &partial) {
    const Range all{head * block_.rows.size(), (head + 1) * block_.rows.size()};
    const size_t height = tiles().rows;
    const size_t groups = divide_up(all.size(), height);
    Byte *queries = scratch_ + plan_.queries + head * groups * plan_.group_query_bytes;
    for (size_t first = 0, left = groups; left != 0; --left, first += height, queries += plan_.group_query_bytes) {
        const Range rows = all.from(all.begin + first, height);
        if (!tile_.select({rows_ + rows.begin, rows.size()})) continue;
        if (!laid_[rows.begin]) {
            laid_[rows.begin] = true;
            lay_queries(rows, queries);
            fetch_rows(problem_.queries, problem_.cache.block.key_depth, all.from(rows.end, height));
            fetch_rows(problem_.output.read_only(), problem_.cache.block.value_depth, rows);
        }
        tile_.fetch_next_tile(left);
        tile_.attend(queries, {partial.maxima + first, partial.rows + first * partial.stride, partial.stride});
    }
}

void Attender::attend_span(const RowBlock &block, size_t span, const Partial &partial) {
    open(block);
    plan_.clear(partial, block.rows.size());
    const Range keys = block.keys.within({span * span_keys, (span + 1) * span_keys});
    for (size_t key = round_down(keys.begin, tile_keys); key < keys.end; key += tile_keys)
        for (size_t head = 0; head < problem_.bundle; ++head) {
            tile_.open({block.segment, block.kv_head + head, block.rows, block.keys}, key, is_staged());
            attend_tile(head, plan_.of_head(partial, block.rows.size(), head));
        }
}

void Attender::write_row(const Row &row, Byte *results, double maximum) const {
    const size_t depth = problem_.cache.block.value_depth;
    const float sum = plan_.table.rows->sum(results + plan_.result_stride - line_bytes, slot_elements);
    const double sink = problem_.sinks != nullptr ? entry_of(problem_.sinks, row.head) : -HUGE_VAL;
    const float divisor = sum == 0 ? 1 : sink == -HUGE_VAL ? sum : static_cast<float>(sum + std::exp(sink - maximum));
    const Range columns{row.head * depth, (row.head + 1) * depth};
    Byte *const target = convert::place_for_row(problem_.output, row.token, columns, results);
    plan_.table.rows->divide_quickly(results, depth, divisor, target);
    convert::write_row(plan_.table, target, problem_.output, row.token, columns);
    if (problem_.log_sum_exp.type == NK_TYPE_NONE) return;
    double logarithm = maximum + std::log(double{sum});
    if (sink != -HUGE_VAL) logarithm = std::max(logarithm, sink) + std::log1p(std::exp(-std::abs(logarithm - sink)));
    store(problem_.log_sum_exp.grid.at(row.token, row.head).data, static_cast<float>(logarithm));
}

void Attender::write_results(const RowBlock &block, const Partial &totals) {
    open(block);
    const size_t count = block.rows.size();
    for (size_t head = 0; head < problem_.bundle; ++head) {
        const Partial own = plan_.of_head(totals, count, head);
        for (size_t index = 0; index < count; ++index)
            write_row(rows_[head * count + index], own.rows + index * own.stride, own.maxima[index]);
    }
}

void Attender::attend_block(const RowBlock &block, Worker &worker) {
    const size_t count = block.rows.size();
    const Partial totals = plan_.partial_at(scratch_ + plan_.totals, count);
    const Partial partial = plan_.partial_at(scratch_ + plan_.span, count);
    const Range spans = spans_of(block.keys);
    // Merging into cleared totals would change nothing, so the first span goes straight there.
    attend_span(block, spans.begin, totals);
    for (size_t span = spans.begin + 1; span < spans.end; ++span) {
        if (!worker.carry_on(plan_.span_cycles(count))) return;
        attend_span(block, span, partial);
        plan_.merge(totals, partial, count);
    }
    write_results(block, totals);
}

} // namespace nk::attention
