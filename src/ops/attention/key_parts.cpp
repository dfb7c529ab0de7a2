#include "ops/attention/key_parts.hpp"

#include <atomic>

namespace nk::attention {
namespace {

// Any further parts get nothing to do, so that the counters always lie in the same bytes.
constexpr size_t most_parts = NK_MAX_THREADS;
constexpr size_t counter_bytes = most_parts * sizeof(uint32_t);

// All the rows of a segment's first KV head.
RowBlock block_of(const AttentionProblem &problem, size_t segment) {
    const size_t rows = problem.segments.rows(segment).size() * problem.group();
    if (rows == 0) return {};
    return {
        segment, 0, {0, rows}, {problem.keys_seen_by(segment, 0).begin, problem.keys_seen_by(segment, rows - 1).end}};
}

// Rows that see no key still have results to write.
size_t pieces_of(const RowBlock &block) { return block.rows.empty() ? 0 : larger(1, spans_of(block.keys).size()); }

class KeyPart {
  public:
    KeyPart(const AttentionPlan &plan, size_t rows, const Execution &execution)
        : plan_(plan), problem_(plan.problem), slot_bytes_(plan.partial_bytes(rows)),
          shared_(problem_.shared + -reinterpret_cast<uintptr_t>(problem_.shared) % line_bytes) {
        size_t pieces = 0;
        for (size_t segment = 0; segment < problem_.segments.count; ++segment)
            pieces += pieces_of(block_of(problem_, segment)) * problem_.bundles();
        parts_ = smaller(execution.parts, most_parts);
        pieces_ = pieces;
        if (execution.part < parts_) own_ = {first_of(execution.part), first_of(execution.part + 1)};
    }

    void attend(Worker &worker) const {
        Attender attender(plan_, worker.scratch());
        Range pieces;
        for (size_t segment = 0; segment < problem_.segments.count && pieces.end < own_.end; ++segment) {
            RowBlock block = block_of(problem_, segment);
            for (; block.kv_head < problem_.cache.kv_heads; block.kv_head += problem_.bundle) {
                pieces = {pieces.end, pieces.end + pieces_of(block)};
                if (pieces.within(own_).empty()) continue;
                if (!worker.carry_on(static_cast<double>(block.rows.size() * span_keys))) return;
                if (pieces.within(own_) == pieces)
                    attender.attend_block(block, worker);
                else
                    attend_shared(attender, block, pieces, worker);
            }
        }
    }

  private:
    [[nodiscard]] size_t first_of(size_t part) const {
        return pieces_ / parts_ * part + pieces_ % parts_ * part / parts_;
    }

    // A head has the counter of the part that takes its first piece. Only one shared head begins in each part.
    [[nodiscard]] std::atomic_ref<uint32_t> counter_of(Range pieces) const {
        size_t part = 0;
        while (first_of(part + 1) <= pieces.begin) ++part;
        return std::atomic_ref(reinterpret_cast<uint32_t *>(shared_)[part]);
    }

    void attend_shared(Attender &attender, const RowBlock &block, Range pieces, Worker &worker) const {
        const size_t rows = block.rows.size();
        const auto results = [&](size_t piece) {
            return plan_.partial_at(shared_ + counter_bytes + piece * slot_bytes_, rows);
        };
        const Range some = pieces.within(own_);
        for (size_t piece = some.begin; piece < some.end; ++piece) {
            if (!worker.carry_on(plan_.span_cycles(rows))) return;
            attender.attend_span(block, spans_of(block.keys).begin + piece - pieces.begin, results(piece));
        }
        const std::atomic_ref<uint32_t> done = counter_of(pieces);
        if (done.fetch_add(static_cast<uint32_t>(some.size()), std::memory_order_acq_rel) + some.size() !=
            pieces.size())
            return;
        done.store(0, std::memory_order_relaxed);
        for (size_t piece = pieces.begin + 1; piece < pieces.end; ++piece)
            plan_.merge(results(pieces.begin), results(piece), rows);
        attender.write_results(block, results(pieces.begin));
    }

    const AttentionPlan &plan_;
    const AttentionProblem &problem_;
    size_t slot_bytes_;
    Byte *shared_;
    size_t parts_ = 1;
    size_t pieces_ = 0;
    Range own_;
};

} // namespace

Checked shared_bytes(const Cache &cache, size_t rows) {
    size_t spans = 0;
    for (size_t segment = 0; segment < cache.distinct_segments(); ++segment)
        spans += larger(1, divide_up(cache.length(segment), span_keys));
    if (cache.distinct_segments() == 1) spans *= cache.segments;
    return Checked(spans) * cache.kv_heads * AttentionPlan::partial_bytes(cache.block, smaller(rows, shared_rows)) +
           counter_bytes + line_bytes; // the extra line lets the memory have any alignment
}

Status attend_part_of_keys(const AttentionPlan &plan, size_t rows, const Execution &execution) {
    const KeyPart part(plan, rows, execution);
    return run_workers(execution, {1, 1, plan.scratch_bytes}, [&](Worker &worker) {
        for (size_t item = 0; worker.next(item);) part.attend(worker);
    });
}

} // namespace nk::attention
