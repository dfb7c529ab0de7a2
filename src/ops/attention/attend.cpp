#include "ops/attention/attend.hpp"

#include "ops/attention/attender.hpp"
#include "ops/attention/key_parts.hpp"
#include "ops/partition.hpp"
#include "runtime/scratch.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace nk::attention {
namespace {

// Limits, for each worker, on the results of spans that wait to be merged. More spans than that take several rounds.
constexpr size_t waiting_bytes = size_t{256} << 10;
constexpr size_t waiting_spans = 16;

// Fetching a block's keys takes about as long as so many more rows would.
constexpr size_t fetch_rows = 8;

// An estimate at 32 multiply-adds a cycle.
double cycles_of(const KvBlock &block, size_t rows, size_t keys) {
    return static_cast<double>(rows + fetch_rows) * static_cast<double>(keys + block_tokens) *
           static_cast<double>(block.key_depth + block.value_depth + 32) / 32;
}

// The rows of a segment, for any one KV head, whose tokens the call's tasks touch.
Range rows_of(const AttentionProblem &problem, size_t segment) {
    const Range all = problem.segments.rows(segment);
    const Range some = all.within({problem.tasks.begin / problem.heads, divide_up(problem.tasks.end, problem.heads)});
    const size_t group = problem.group();
    return some.empty() ? Range{} : Range{(some.begin - all.begin) * group, (some.end - all.begin) * group};
}

// The rows that one part of the call computes. All the rows are put in the order of segment, KV head and row, and cut
// into shares of equal cost, so a part reads the keys of few heads. The cuts depend on the problem alone, so parts with
// different executors still fit together.
class Share {
  public:
    Share(const AttentionProblem &problem, const Execution &execution)
        : problem_(problem), end_{problem.segments.count, 0, 0} {
        if (execution.parts == 1) return;
        step_ = std::clamp<size_t>(problem.tasks.size() / execution.parts, 4, max_tile_rows);
        double total = 0;
        for (size_t segment = 0; segment < problem.segments.count; ++segment) total += head_cost(segment);
        const double each = total / static_cast<double>(execution.parts);
        if (execution.part != 0) begin_ = place_at(each * static_cast<double>(execution.part));
        if (execution.part + 1 != execution.parts) end_ = place_at(each * static_cast<double>(execution.part + 1));
    }

    [[nodiscard]] Range segments() const {
        return {begin_.segment, smaller(end_.segment + 1, problem_.segments.count)};
    }

    // Bounds on the part's rows of one head.
    [[nodiscard]] Range rows(size_t segment, size_t kv_head) const {
        const auto rows_before = [head = std::pair{segment, kv_head}](const Place &place) -> size_t {
            const std::pair other{place.segment, place.kv_head};
            return head == other ? place.row : head < other ? SIZE_MAX : 0;
        };
        return {rows_before(begin_), rows_before(end_)};
    }

  private:
    struct Place {
        size_t segment = 0;
        size_t kv_head = 0;
        size_t row = 0;
    };

    // The cost of the step that begins at `row`, in pairs of a row and a key. The first step also fetches the keys.
    [[nodiscard]] double step_cost(size_t segment, Range rows, size_t row) const {
        constexpr size_t row_overhead = 48; // reading a query and writing its result take as long as so many keys
        const Range step = rows.from(row, step_);
        return static_cast<double>(step.size() + (row == rows.begin ? fetch_rows : 0)) *
               static_cast<double>(problem_.keys_seen_by(segment, step.end - 1).size() + row_overhead);
    }

    [[nodiscard]] double head_cost(size_t segment) const {
        const Range rows = rows_of(problem_, segment);
        double cost = 0;
        for (size_t row = rows.begin; row < rows.end; row += step_) cost += step_cost(segment, rows, row);
        return cost;
    }

    // The place between two steps before which the cost for each KV head is nearest to `cost`.
    [[nodiscard]] Place place_at(double cost) const {
        for (size_t segment = 0; segment < problem_.segments.count; ++segment) {
            const double of_head = head_cost(segment);
            if (cost >= of_head) {
                cost -= of_head;
                continue;
            }
            const double heads = cost / of_head * static_cast<double>(problem_.cache.kv_heads);
            const Range rows = rows_of(problem_, segment);
            Place place{segment, static_cast<size_t>(heads), rows.begin};
            for (double rest = (heads - std::floor(heads)) * of_head; place.row < rows.end; place.row += step_) {
                const double of_step = step_cost(segment, rows, place.row);
                if (rest < of_step / 2) break;
                rest -= of_step;
            }
            return place;
        }
        return {problem_.segments.count, 0, 0};
    }

    const AttentionProblem &problem_;
    size_t step_ = max_tile_rows; // cuts are so many rows apart
    Place begin_;
    Place end_;
};

// Numbers the blocks of rows in the segments of a share. `seek` must be called with items that never decrease.
class Blocks {
  public:
    Blocks(const AttentionProblem &problem, const Share &share, size_t block_rows, size_t workers)
        : problem_(problem), share_(share), block_rows_(block_rows), workers_(workers), group_(problem.group()),
          next_segment_(share.segments().begin) {
        for (size_t segment = next_segment_; segment < share.segments().end; ++segment)
            count_ += divide_up(rows_of(problem, segment).size(), block_rows) * problem.bundles();
    }

    [[nodiscard]] size_t count() const { return count_; }

    // Returns an item's block, which may be empty. A head's later rows see more keys, so they come first, and the short
    // items are left for the end.
    RowBlock seek(size_t item) {
        const size_t bundles = problem_.bundles();
        while (item >= end_) {
            first_ = end_;
            rows_ = rows_of(problem_, next_segment_++);
            each_ = divide_up(rows_.size(), block_rows_);
            end_ += each_ * bundles;
        }
        // Going head by head keeps the keys in cache. But if one head has too few blocks for the workers, the last
        // head's longest block would end long after the others, so the heads take turns.
        const size_t index = item - first_;
        const bool heads_take_turns = each_ < 2 * workers_;
        const size_t from_last = heads_take_turns ? index / bundles : index % each_;
        RowBlock block{
            next_segment_ - 1, (heads_take_turns ? index % bundles : index / each_) * problem_.bundle, {}, {}};
        const Range tokens = problem_.segments.rows(block.segment);
        block.rows = rows_.share(each_ - 1 - from_last, each_, smaller(block_rows_, max_tile_rows))
                         .within(share_.rows(block.segment, block.kv_head))
                         .within({rows_before(problem_.tasks.begin, tokens, block.kv_head),
                                  rows_before(problem_.tasks.end, tokens, block.kv_head)});
        if (block.rows.empty()) return {};
        block.keys = {problem_.keys_seen_by(block.segment, block.rows.begin).begin,
                      problem_.keys_seen_by(block.segment, block.rows.end - 1).end};
        return block;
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
    const Share &share_;
    size_t block_rows_;
    size_t workers_;
    size_t group_;
    size_t count_ = 0;

    // The segment that `seek` has reached, whose blocks are those from first_ to end_.
    size_t next_segment_;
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
               cycles_of(plan_.problem.cache.block, block.rows.size(), block.keys.size()) *
                       static_cast<double>(plan_.problem.bundle) >
                   long_cycles_;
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
                    plan_.merge(totals, slot(waiting_, piece - pieces.begin, block), block.rows.size());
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

// How many KV heads to bundle, where `takers` threads or parts share out spans of keys and a head has up to `rows`
// rows.
size_t bundle_for(const AttentionPlan &plan, size_t rows, size_t takers) {
    const AttentionProblem &problem = plan.problem;
    const StridedCache *const cache = problem.cache.strided;
    const auto has_adjacent_heads = [](const StridedRows &source) {
        return source.format() != RowFormat::other && source.head_stride == as_stride(source.row_bytes());
    };
    if (cache == nullptr || cache->rows != nullptr || plan.kernel.in_place == nullptr ||
        rows > plan.kernel.direct.rows || plan.kernel.in_place->by_rows[rows].score == nullptr ||
        !has_adjacent_heads(cache->keys) || !has_adjacent_heads(cache->values))
        return 1;
    size_t pieces = 0;
    for (size_t segment = 0; segment < problem.segments.count; ++segment)
        if (const size_t last = rows_of(problem, segment).end; last != 0)
            pieces += problem.keys_seen_by(segment, last - 1).size() / span_keys * problem.cache.kv_heads;
    // This tile and the next should fit the second-level cache, and every taker must be left several pieces.
    const size_t head_bytes = 2 * tile_keys * (cache->keys.row_bytes() + cache->values.row_bytes());
    size_t bundle = std::min({problem.cache.kv_heads, AttentionPlan::most_rows / max_tile_rows,
                              plan.table.tuning.level2_bytes / head_bytes,
                              takers == 1 ? pieces : pieces / (2 * items_per_worker * takers)});
    while (bundle > 1 && problem.cache.kv_heads % bundle != 0) --bundle;
    return larger(1, bundle);
}

} // namespace

Status attend(const KernelTable &table, AttentionProblem problem, const Execution &execution) {
    if (problem.tasks.empty()) return NK_SUCCESS;
    if (problem.output.columns == 0 && problem.log_sum_exp.type == NK_TYPE_NONE) return NK_SUCCESS;
    AttentionPlan plan(table, problem);
    size_t block_rows = plan.rows_in_cache();
    const Cache &cache = problem.cache;
    size_t most_rows = 0;
    double cycles = 0;
    for (size_t segment = 0; segment < problem.segments.count; ++segment) {
        const size_t rows = rows_of(problem, segment).size();
        if (rows == 0) continue;
        const size_t keys = cache.length(segment);
        const auto middle = static_cast<int64_t>(keys - 1 - problem.segments.rows(segment).size() / 2);
        most_rows = larger(most_rows, rows);
        cycles += cycles_of(cache.block, rows, problem.band.keys(middle, keys).size());
    }
    if (problem.shared != nullptr && execution.parts > 1 && most_rows <= shared_rows) {
        problem.bundle = bundle_for(plan, most_rows, execution.parts);
        plan.reserve(most_rows);
        return attend_part_of_keys(plan, most_rows, execution);
    }
    cycles *= static_cast<double>(cache.kv_heads) / static_cast<double>(execution.parts);
    const size_t workers = execution.workers_for(cycles);

    if (workers > 1) {
        // All of a row's keys are one column of the partition.
        const Range rows{0, divide_up(problem.tasks.size(), execution.parts)};
        const Partition partition({.rows = {.range = rows, .most = block_rows},
                                   .columns = {.range = {0, 1}, .setup = fetch_rows},
                                   .is_uneven = true},
                                  workers);
        block_rows = round_up(larger(shared_rows, partition.block_rows()), max_tile_rows);
    }
    if (execution.parts == 1) problem.bundle = bundle_for(plan, most_rows, workers);
    plan.reserve(smaller(block_rows, most_rows));
    const Share share(problem, execution);
    const Blocks blocks(problem, share, block_rows, workers);
    return Job(plan, blocks, execution, workers, cycles).run();
}

} // namespace nk::attention
