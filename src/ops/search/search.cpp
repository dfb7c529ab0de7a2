#include "ops/search/search.hpp"

#include "base/checked.hpp"
#include "ops/search/scan.hpp"
#include "runtime/scratch.hpp"

#include <cstring>

namespace nk::search {
namespace {

// Each worker keeps a list for every query of a batch. Batches are as large as this many bytes of lists allow, but
// never under a tile's rows.
constexpr size_t lists_budget = size_t{4} << 20;

class Searcher {
  public:
    Searcher(const Search &request, const ProductKernel &kernel, const Execution &execution)
        : request_(request), execution_(execution), ranking_(request.metric, request.values.type),
          queries_(execution.share({0, request.values.rows}, 1)),
          capacity_(smaller(request.values.columns, request.product.right.rows)), batch_(batch_size()),
          scan_(request.product.with(kernel), request.metric, batch_, capacity_, execution), work_(scan_.work()) {
        ScratchLayout scratch;
        scratch.add(work_.scratch_bytes);
        lists_scratch_ = scratch.add(batch_ * sizeof(Best));
        thresholds_scratch_ = scratch.add(batch_ * sizeof(double));
        neighbors_scratch_ = scratch.bytes();
        const Checked each =
            Checked(batch_) * round_up(capacity_, 8) * sizeof(Neighbor) + scratch.bytes(); // whole lines
        work_.scratch_bytes = each.value();
        bytes_ = each * work_.workers;
    }

    Status bytes(size_t &bytes) const {
        bytes = bytes_.value();
        return (bytes_ + line_bytes).fits()
                   ? NK_SUCCESS
                   : NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "the workspace for a k of %zu overflows size_t", capacity_);
    }

    Status run(Byte *scratch) {
        work_.scratch = scratch;
        Execution execution = execution_;
        execution.jobs = divide_up(queries_.size(), batch_);
        for (; execution.job < execution.jobs; ++execution.job) {
            const Range batch = queries_.from(queries_.begin + execution.job * batch_, batch_);
            for (size_t worker = 0; worker < work_.workers; ++worker) clear_lists(scratch_of(worker), batch);
            NK_TRY(run_workers(execution.stage(0, 0.9), work_, [&](Worker &worker) { select(worker, batch); }));
            const auto cycles = static_cast<double>(200 * capacity_ * work_.workers + request_.values.columns);
            NK_TRY(run_ranges(execution.stage(0.9, 1), batch, 1, cycles,
                              [&](Range some, Worker &worker) { write(batch, some, worker); }));
        }
        return NK_SUCCESS;
    }

  private:
    [[nodiscard]] size_t batch_size() const {
        const size_t most = larger(max_tile_rows, lists_budget / sizeof(Neighbor) / (capacity_ + 1));
        return divide_up(queries_.size(), divide_up(queries_.size(), most));
    }

    [[nodiscard]] Byte *scratch_of(size_t worker) const { return work_.scratch + worker * work_.scratch_bytes; }

    [[nodiscard]] Shortlists lists_in(Byte *scratch, Range batch) const {
        return {batch, reinterpret_cast<Best *>(scratch + lists_scratch_), scratch + thresholds_scratch_};
    }

    void clear_lists(Byte *scratch, Range batch) const {
        const Shortlists lists = lists_in(scratch, batch);
        auto *neighbors = reinterpret_cast<Neighbor *>(scratch + neighbors_scratch_);
        for (size_t index = 0; index < batch.size(); ++index)
            lists.best[index] = {neighbors + index * capacity_, 0, capacity_};
        std::memset(lists.thresholds, 0, batch.size() * sizeof(double));
    }

    void select(Worker &worker, Range batch) const {
        Selector selector(request_.product.table, ranking_, request_.filter, request_.id_base,
                          lists_in(worker.scratch(), batch), worker);
        scan_.scan(worker, batch, selector);
    }

    // Merges the lists that the workers have made for some queries, and writes them.
    void write(Range batch, Range some, Worker &worker) const {
        for (size_t query = some.begin; query < some.end; ++query) {
            Best &best = lists_in(scratch_of(0), batch).of(query);
            for (size_t maker = 1; maker < work_.workers; ++maker) {
                const Best &other = lists_in(scratch_of(maker), batch).of(query);
                for (size_t index = 0; index < other.count; ++index) best.offer(other.neighbors[index], worker);
            }
            best.write(ranking_, request_.values, request_.ids, query, worker);
        }
    }

    const Search &request_;
    const Execution &execution_;
    Ranking ranking_;
    Range queries_;
    size_t capacity_;
    size_t batch_;
    Scan scan_;
    Work work_;

    size_t lists_scratch_;
    size_t thresholds_scratch_;
    size_t neighbors_scratch_;
    Checked bytes_ = 0;
};

bool has_pairs(const Search &request, const Execution &execution) {
    return !execution.share({0, request.values.rows}, 1).empty() && request.values.columns != 0 &&
           request.product.right.rows != 0;
}

// The most scratch that the search needs with its kernel or with any shortcut of it, since the data decides which.
Status most_scratch(const Search &request, const Execution &execution, size_t &most) {
    most = 0;
    for (const ProductKernel *kernel = &request.product.kernel; kernel != nullptr; kernel = kernel->shortcut) {
        size_t needed = 0;
        NK_TRY(Searcher(request, *kernel, execution).bytes(needed));
        most = larger(most, needed);
    }
    return NK_SUCCESS;
}

} // namespace

Status search_workspace_bytes(const Search &request, const Execution &execution, size_t &bytes) {
    size_t most = 0;
    if (has_pairs(request, execution)) NK_TRY(most_scratch(request, execution, most));
    bytes = most != 0 ? Scratch::workspace_bytes(most) : 0;
    return NK_SUCCESS;
}

Status search(const Search &request, const Execution &execution, Workspace workspace) {
    if (!has_pairs(request, execution)) {
        const size_t k = request.values.columns;
        const Range queries = execution.share({0, k != 0 ? request.values.rows : 0}, 1);
        return run_ranges(execution, queries, 1, static_cast<double>(k), [&](Range some, Worker &worker) {
            for (size_t query = some.begin; query < some.end; ++query)
                Best{nullptr, 0, 1}.write({request.metric, request.values.type}, request.values, request.ids, query,
                                          worker);
        });
    }
    Searcher searcher(request, dots::fastest_form(request.product.kernel, request.product.left), execution);
    size_t needed = 0;
    // The caller's workspace must have the size that search_workspace_bytes gives, even if these queries need less.
    NK_TRY(workspace.data != nullptr ? most_scratch(request, execution, needed) : searcher.bytes(needed));
    Scratch scratch;
    NK_TRY(scratch.borrow(needed, workspace));
    return searcher.run(scratch.data());
}

} // namespace nk::search
