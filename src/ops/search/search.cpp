#include "ops/search/search.hpp"

#include "ops/search/assign.hpp"
#include "ops/search/keeper.hpp"
#include "ops/search/scan.hpp"

namespace nk::search {
namespace {

class Searcher {
  public:
    Searcher(const Search &request, const ProductKernel &kernel, const Execution &execution)
        : request_(request), execution_(execution), queries_(execution.share({0, request.values.rows}, 1)),
          shortlists_(request.values.columns, request.vectors.matrix.rows),
          batch_(shortlists_.batch_for(queries_.size())), pairs_(request.pairs(kernel)),
          scan_(pairs_, batch_, shortlists_.k(), execution), work_(scan_.work()) {
        ScratchLayout own;
        own.add(work_.scratch_bytes);
        keeper_scratch_ = own.add(Keeper::scratch_bytes(scan_.block_rows()));
        work_.scratch_bytes = own.bytes();
    }

    // The workers' scratch is followed by what they share.
    [[nodiscard]] Checked bytes() const {
        return Checked(work_.scratch_bytes) * work_.workers + scan_.pause_bytes(batch_) + shortlists_.bytes(batch_) +
               pairs_.bytes();
    }

    Status run(Byte *scratch) {
        work_.scratch = scratch;
        Byte *const pause_memory = scratch + work_.workers * work_.scratch_bytes;
        Byte *const shortlist_memory = pause_memory + scan_.pause_bytes(batch_);
        NK_TRY(pairs_.prepare(shortlist_memory + shortlists_.bytes(batch_).value(), request_.queries, queries_, work_,
                              execution_.stage(0, pairs_.preparation())));
        Execution execution = execution_.stage(pairs_.preparation(), 1);
        execution.jobs = divide_up(queries_.size(), batch_);
        for (; execution.job < execution.jobs; ++execution.job) {
            const Range batch = queries_.from(queries_.begin + execution.job * batch_, batch_);
            shortlists_.start(shortlist_memory, batch);
            Pause *const pauses = scan_.start_pauses(pause_memory, batch.size());
            NK_TRY(run_workers(execution.stage(0, 0.9), work_, [&](Worker &worker) {
                Keeper keeper(request_.table, request_.ranking(), request_.filter, shortlists_, work_.workers > 1,
                              worker.scratch() + keeper_scratch_, worker);
                keeper.labels.id_base = request_.id_base;
                scan_.scan(worker, batch, pauses, keeper);
                keeper.offer_deferred();
            }));
            NK_TRY(shortlists_.write(request_.ranking(), request_.values, request_.ids, execution.stage(0.9, 1)));
        }
        return NK_SUCCESS;
    }

  private:
    const Search &request_;
    const Execution &execution_;
    Range queries_;
    Shortlists shortlists_;
    size_t batch_;
    Pairs pairs_;
    Scan scan_;
    Work work_;
    size_t keeper_scratch_; // in each worker's scratch
};

bool has_pairs(const Search &request, const Execution &execution) {
    return !execution.share({0, request.values.rows}, 1).empty() && request.values.columns != 0 &&
           request.vectors.matrix.rows != 0;
}

Status require_fit(Checked needed, const Search &request, size_t &bytes) {
    bytes = needed.value();
    if ((needed + line_bytes).fits()) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "the workspace for %zu queries and a k of %zu overflows size_t",
                   request.values.rows, request.values.columns);
}

// The most scratch that the search needs with its kernel or with any shortcut of it, since the data decides which.
Status most_scratch(const Search &request, const Execution &execution, size_t &most) {
    most = 0;
    for (const ProductKernel *kernel = &request.kernel; kernel != nullptr; kernel = kernel->shortcut) {
        size_t needed = 0;
        NK_TRY(require_fit(Searcher(request, *kernel, execution).bytes(), request, needed));
        most = larger(most, needed);
    }
    if (Assigner::suits(request, execution)) most = larger(most, Assigner(request, execution).bytes());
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
                Best(nullptr, 0, 0).write(request.ranking(), request.values, request.ids, query, worker);
        });
    }
    Searcher searcher(request, request.fastest_form(), execution);
    const bool assigns = Assigner::suits(request, execution);
    size_t needed = 0;
    // The caller's workspace must have the size that search_workspace_bytes gives, even if these queries need less.
    NK_TRY(workspace.data != nullptr || assigns ? most_scratch(request, execution, needed)
                                                : require_fit(searcher.bytes(), request, needed));
    Scratch scratch;
    NK_TRY(scratch.borrow(needed, workspace));
    if (assigns)
        if (Assigner assigner(request, execution); assigner.prepare(scratch.data())) return assigner.run();
    return searcher.run(scratch.data());
}

} // namespace nk::search
