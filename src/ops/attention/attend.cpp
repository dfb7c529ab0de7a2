#include "ops/attention/attend.hpp"

#include "ops/attention/attender.hpp"
#include "ops/partition.hpp"
#include "runtime/scratch.hpp"

#include <algorithm>

namespace nk::attention {
namespace {

// A block of at most this many rows is not cut into fewer rows. Threads share out its keys instead.
constexpr size_t shared_rows = 4 * max_tile_rows;
// Limits, for each worker, on the results of spans that wait to be merged. More spans than that take several rounds.
constexpr size_t waiting_bytes = size_t{256} << 10;
constexpr size_t waiting_spans = 16;

// An estimate at 32 multiply-adds a cycle, in which fetching the keys counts as 8 more rows.
double cycles_of(const KvBlock &block, size_t rows, size_t keys) {
    return static_cast<double>(rows + 8) * static_cast<double>(keys + block_tokens) *
           static_cast<double>(block.key_depth + block.value_depth + 32) / 32;
}

// Numbers the blocks of rows that one part of the call computes. `seek` must be called with items that never decrease.
class Blocks {
  public:
    Blocks(const AttentionProblem &problem, size_t block_rows, const Execution &execution)
        : problem_(problem), block_rows_(block_rows), part_(execution.part), parts_(execution.parts),
          group_(problem.group()), tokens_{problem.tasks.begin / problem.heads,
                                           divide_up(problem.tasks.end, problem.heads)} {
        for (size_t segment = 0; segment < problem.segments.count; ++segment)
            total_ += divide_up(rows_of(segment).size(), block_rows) * problem.cache.kv_heads;
    }

    [[nodiscard]] size_t count() const { return divide_up(total_, parts_); }

    // Returns an item's block, which may be empty. A head's later rows see more keys, so they come first, and the short
    // items are left for the end. Blocks are dealt to the parts in rounds, and a different part starts each round.
    RowBlock seek(size_t item) {
        const size_t index = parts_ == 1 ? item : item * parts_ + (part_ + item % parts_) % parts_;
        if (index >= total_) return {};
        while (index >= end_) {
            first_ = end_;
            rows_ = rows_of(next_segment_++);
            each_ = divide_up(rows_.size(), block_rows_);
            end_ += each_ * problem_.cache.kv_heads;
        }
        RowBlock block{next_segment_ - 1, (index - first_) / each_, {}, {}};
        const Range tokens = problem_.segments.rows(block.segment);
        block.rows = rows_.share(each_ - 1 - (index - first_) % each_, each_, smaller(block_rows_, max_tile_rows))
                         .within({rows_before(problem_.tasks.begin, tokens, block.kv_head),
                                  rows_before(problem_.tasks.end, tokens, block.kv_head)});
        if (block.rows.empty()) return {};
        const size_t keys = problem_.cache.length(block.segment);
        const auto seen_by = [&](size_t row) {
            return problem_.band.keys(static_cast<int64_t>(keys + row / group_ - tokens.size()), keys);
        };
        block.keys = {seen_by(block.rows.begin).begin, seen_by(block.rows.end - 1).end};
        return block;
    }

    // The rows of a segment, for any one KV head, whose tokens the call's tasks touch.
    [[nodiscard]] Range rows_of(size_t segment) const {
        const Range all = problem_.segments.rows(segment);
        const Range some = all.within(tokens_);
        return some.empty() ? Range{} : Range{(some.begin - all.begin) * group_, (some.end - all.begin) * group_};
    }

  private:
    [[nodiscard]] size_t rows_before(size_t task, Range tokens, size_t kv_head) const {
        const size_t heads = problem_.heads;
        if (task <= tokens.begin * heads) return 0;
        if (task >= tokens.end * heads) return tokens.size() * group_;
        return (task / heads - tokens.begin) * group_ +
               std::clamp(task % heads, kv_head * group_, (kv_head + 1) * group_) - kv_head * group_;
    }

    const AttentionProblem &problem_;
    size_t block_rows_;
    size_t part_;
    size_t parts_;
    size_t group_;
    Range tokens_;
    size_t total_ = 0;

    // The segment that `seek` has reached, whose blocks are those from first_ to end_.
    size_t next_segment_ = 0;
    size_t first_ = 0;
    size_t end_ = 0;
    size_t each_ = 0; // blocks for each KV head
    Range rows_;
};

// A block whose spans are shared among threads. The spans of all such blocks are numbered together, as pieces.
struct SharedBlock {
    RowBlock block;
    size_t first_piece;

    [[nodiscard]] Range pieces() const { return {first_piece, first_piece + spans_of(block.keys).size()}; }
};

class Job {
  public:
    Job(const AttentionPlan &plan, const Blocks &blocks, const Execution &execution, size_t workers, double cycles)
        : plan_(plan), blocks_(blocks), execution_(execution), workers_(workers),
          long_cycles_(workers == 1 ? __builtin_inf() : cycles / static_cast<double>(workers * items_per_worker)) {}

    Status run() {
        for_shared_blocks([&](const RowBlock &block) {
            ++count_;
            pieces_ += spans_of(block.keys).size();
            slot_bytes_ = larger(slot_bytes_, plan_.partial_bytes(block.rows.size()));
        });
        if (count_ == 0) return run_round({}, blocks_.count(), execution_, nullptr);

        const size_t slots =
            smaller(pieces_, workers_ * std::clamp(waiting_bytes / slot_bytes_, items_per_worker, waiting_spans));
        ScratchLayout layout;
        layout.add(count_ * sizeof(SharedBlock));
        const size_t totals = layout.add(count_ * slot_bytes_);
        const size_t waiting = layout.add(slots * slot_bytes_);
        const size_t for_workers = layout.add(workers_ * plan_.scratch_bytes);
        Scratch scratch;
        NK_TRY(scratch.borrow(layout.bytes()));
        shared_ = reinterpret_cast<SharedBlock *>(scratch.data());
        totals_ = scratch.data() + totals;
        waiting_ = scratch.data() + waiting;
        SharedBlock *next = shared_;
        for_shared_blocks([&](const RowBlock &block) {
            *next = {block, next == shared_ ? 0 : next[-1].pieces().end};
            ++next;
        });

        Execution round = execution_;
        round.jobs = divide_up(pieces_, slots);
        for (; round.job < round.jobs; ++round.job) {
            const Range pieces = Range{0, pieces_}.from(round.job * slots, slots);
            NK_TRY(run_round(pieces, round.job == 0 ? blocks_.count() : 0, round.stage(0, 0.99),
                             scratch.data() + for_workers));
            NK_TRY(merge_round(pieces, round.stage(0.99, 1), scratch.data() + for_workers));
        }
        return NK_SUCCESS;
    }

  private:
    [[nodiscard]] bool is_shared(const RowBlock &block) const {
        return block.rows.size() <= shared_rows && spans_of(block.keys).size() > 1 &&
               cycles_of(plan_.problem.cache.block, block.rows.size(), block.keys.size()) > long_cycles_;
    }

    template <class Visit>
    void for_shared_blocks(const Visit &visit) const {
        Blocks blocks = blocks_;
        for (size_t item = 0; item < blocks.count() && workers_ > 1; ++item)
            if (const RowBlock block = blocks.seek(item); is_shared(block)) visit(block);
    }

    [[nodiscard]] Partial slot(Byte *slots, size_t index, const RowBlock &block) const {
        return plan_.partial_at(slots + index * slot_bytes_, block.rows.size());
    }

    // Whole blocks come first, as they are the larger items.
    Status run_round(Range pieces, size_t whole, const Execution &execution, Byte *scratch) const {
        return run_workers(
            execution, {whole + pieces.size(), workers_, plan_.scratch_bytes, scratch}, [&](Worker &worker) {
                Attender attender(plan_, worker.scratch());
                Blocks blocks = blocks_;
                const SharedBlock *shared = shared_;
                for (size_t item = 0; worker.next(item);) {
                    if (item < whole) {
                        if (const RowBlock block = blocks.seek(item); !block.rows.empty() && !is_shared(block))
                            attender.attend_block(block, worker);
                        continue;
                    }
                    const size_t piece = pieces.begin + item - whole;
                    while (piece >= shared->pieces().end) ++shared;
                    attender.attend_span(shared->block,
                                         spans_of(shared->block.keys).begin + piece - shared->first_piece,
                                         slot(waiting_, piece - pieces.begin, shared->block));
                }
            });
    }

    Status merge_round(Range pieces, const Execution &execution, Byte *scratch) const {
        const size_t workers =
            smaller(workers_, execution.workers_for(static_cast<double>(pieces.size() * slot_bytes_) / 4));
        return run_workers(execution, {count_, workers, plan_.scratch_bytes, scratch}, [&](Worker &worker) {
            Attender attender(plan_, worker.scratch());
            for (size_t item = 0; worker.next(item);) {
                const RowBlock &block = shared_[item].block;
                const Range all = shared_[item].pieces();
                const Range some = all.within(pieces);
                if (some.empty()) continue;
                const Partial totals = slot(totals_, item, block);
                if (some.begin == all.begin) plan_.clear(totals, block.rows.size());
                for (size_t piece = some.begin; piece < some.end; ++piece)
                    plan_.kernel.merge(totals, slot(waiting_, piece - pieces.begin, block), block.rows.size());
                if (some.end == all.end) attender.write_results(block, totals);
            }
        });
    }

    const AttentionPlan &plan_;
    const Blocks &blocks_;
    const Execution &execution_;
    size_t workers_;
    double long_cycles_;

    size_t count_ = 0; // of shared blocks
    size_t pieces_ = 0;
    size_t slot_bytes_ = 0;
    SharedBlock *shared_ = nullptr;
    Byte *totals_ = nullptr;
    Byte *waiting_ = nullptr;
};

} // namespace

Status attend(const KernelTable &table, const AttentionProblem &problem, const Execution &execution) {
    if (problem.tasks.empty()) return NK_SUCCESS;
    if (problem.output.columns == 0 && problem.log_sum_exp.type == NK_TYPE_NONE) return NK_SUCCESS;
    AttentionPlan plan(table, problem);
    size_t block_rows = plan.rows_in_cache();
    const Blocks whole(problem, block_rows, execution);
    const Cache &cache = problem.cache;
    size_t most_rows = 0;
    double cycles = 0;
    for (size_t segment = 0; segment < problem.segments.count; ++segment) {
        const size_t rows = whole.rows_of(segment).size();
        if (rows == 0) continue;
        const size_t keys = cache.length(segment);
        const auto middle = static_cast<int64_t>(keys - 1 - problem.segments.rows(segment).size() / 2);
        most_rows = larger(most_rows, rows);
        cycles += cycles_of(cache.block, rows, problem.band.keys(middle, keys).size());
    }
    cycles *= static_cast<double>(cache.kv_heads) / static_cast<double>(execution.parts);
    const size_t workers = execution.workers_for(cycles);

    // Parts may have different executors, and must still cut the rows alike.
    if (const size_t sharers = execution.parts > 1 ? execution.parts : workers; sharers > 1) {
        const size_t each = problem.tasks.size() / sharers;
        const size_t fewest = execution.parts > 1 ? std::clamp<size_t>(each, 4, shared_rows) : shared_rows;
        // All of a row's keys are one column of the partition. Fetching them takes about as long as 8 rows do.
        const Partition partition({.rows = {.range = problem.tasks, .most = block_rows},
                                   .columns = {.range = {0, 1}, .setup = 8},
                                   .is_uneven = true},
                                  sharers);
        block_rows = larger(fewest, partition.block_rows());
        if (block_rows > max_tile_rows) block_rows = round_up(block_rows, max_tile_rows);
    }
    plan.reserve(smaller(block_rows, most_rows));
    const Blocks blocks(problem, block_rows, execution);
    return Job(plan, blocks, execution, workers, cycles).run();
}

} // namespace nk::attention
