#include "ops/search/search.hpp"

#include "base/checked.hpp"
#include "ops/search/scan.hpp"
#include "runtime/scratch.hpp"

#include <algorithm>
#include <new>

namespace nk::search {
namespace {

// Every query of a batch has a list, and each batch reads all the vectors. A batch is as large as the usual budget of
// bytes allows. With a long list, it takes up to the larger budget to reach the queries at which arithmetic and not
// memory sets the speed, and any amount to reach a tile's rows.
constexpr size_t usual_budget = size_t{4} << 20;
constexpr size_t larger_budget = size_t{16} << 20;
constexpr size_t ample_queries = 48;

class Searcher {
  public:
    Searcher(const Search &request, const ProductKernel &kernel, const Execution &execution)
        : request_(request), execution_(execution), ranking_(request.metric, request.values.type),
          queries_(execution.share({0, request.values.rows}, 1)),
          k_(smaller(request.values.columns, request.product.right.rows)),
          room_(Best::room_for(k_, request.product.right.rows)), batch_(batch_size()),
          scan_(request.product.with(kernel), request.metric, batch_, k_, execution), work_(scan_.work()) {
        ScratchLayout own;
        own.add(work_.scratch_bytes);
        selector_scratch_ = own.add(Selector::scratch_bytes(scan_.block_rows()));
        work_.scratch_bytes = own.bytes();

        ScratchLayout shared;
        shared.add(batch_ * sizeof(Shortlist));
        limits_scratch_ = shared.add(batch_ * sizeof(uint64_t));
        pauses_scratch_ = shared.add(divide_up(batch_, scan_.block_rows()) * sizeof(Pause));
        neighbors_scratch_ = shared.bytes();
        bytes_ = Checked(work_.scratch_bytes) * work_.workers + shared.bytes() +
                 (Checked(batch_) * room_ * sizeof(Neighbor));
    }

    Status bytes(size_t &bytes) const {
        bytes = bytes_.value();
        return (bytes_ + line_bytes).fits()
                   ? NK_SUCCESS
                   : NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "the workspace for a k of %zu overflows size_t", k_);
    }

    Status run(Byte *scratch) {
        work_.scratch = scratch;
        Byte *const shared = scratch + work_.workers * work_.scratch_bytes;
        Execution execution = execution_;
        execution.jobs = divide_up(queries_.size(), batch_);
        for (; execution.job < execution.jobs; ++execution.job) {
            const Range batch = queries_.from(queries_.begin + execution.job * batch_, batch_);
            const Shortlists lists = empty_lists(shared, batch);
            auto *const pauses = reinterpret_cast<Pause *>(shared + pauses_scratch_);
            for (size_t block = 0; block * scan_.block_rows() < batch.size(); ++block)
                new (pauses + block) Pause(scan_.first_pause());
            NK_TRY(run_workers(execution.stage(0, 0.9), work_, [&](Worker &worker) {
                Selector selector(request_.product.table, ranking_, request_.filter, request_.id_base, lists,
                                  worker.scratch() + selector_scratch_, worker);
                scan_.scan(worker, batch, pauses, selector);
                selector.offer_deferred();
            }));
            const auto cycles = 100 * static_cast<double>(k_) + static_cast<double>(request_.values.columns);
            NK_TRY(run_ranges(execution.stage(0.9, 1), batch, 1, cycles, [&](Range some, Worker &worker) {
                for (size_t query = some.begin; query < some.end; ++query)
                    lists.lists[query - batch.begin].best.write(ranking_, request_.values, request_.ids, query, worker);
            }));
        }
        return NK_SUCCESS;
    }

  private:
    [[nodiscard]] size_t batch_size() const {
        const auto fitting = [&](size_t budget) {
            return budget / sizeof(Neighbor) / (room_ + 3);
        }; // 3 for the Shortlist
        const size_t most =
            larger(fitting(usual_budget), std::clamp(fitting(larger_budget), max_tile_rows, ample_queries));
        return divide_up(queries_.size(), divide_up(queries_.size(), most));
    }

    [[nodiscard]] Shortlists empty_lists(Byte *shared, Range batch) const {
        const Shortlists lists{.queries = batch,
                               .lists = reinterpret_cast<Shortlist *>(shared),
                               .limits = reinterpret_cast<std::atomic<uint64_t> *>(shared + limits_scratch_),
                               .has_several_workers = work_.workers > 1};
        auto *const neighbors = reinterpret_cast<Neighbor *>(shared + neighbors_scratch_);
        for (size_t index = 0; index < batch.size(); ++index) {
            new (lists.lists + index) Shortlist{{neighbors + index * room_, k_, room_}};
            new (lists.limits + index) std::atomic<uint64_t>(UINT64_MAX);
        }
        return lists;
    }

    const Search &request_;
    const Execution &execution_;
    Ranking ranking_;
    Range queries_;
    size_t k_;
    size_t room_; // of one list
    size_t batch_;
    Scan scan_;
    Work work_;

    size_t selector_scratch_; // in each worker's scratch
    // These follow the lists, in the memory that lies after all the workers' scratch.
    size_t limits_scratch_;
    size_t pauses_scratch_;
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
                Best(nullptr, 0, 0)
                    .write({request.metric, request.values.type}, request.values, request.ids, query, worker);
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
