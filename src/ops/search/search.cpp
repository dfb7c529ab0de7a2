#include "ops/search/search.hpp"

#include "base/checked.hpp"
#include "ops/distances/finisher.hpp"
#include "ops/dots/schedule.hpp"
#include "ops/search/screen.hpp"
#include "runtime/scratch.hpp"

#include <cstring>

namespace nk {
namespace {

// Each worker keeps a list for every query of a batch. Batches are as large as this many bytes of lists allow, but
// never under a tile's rows.
constexpr size_t lists_budget = size_t{4} << 20;

class Searcher {
  public:
    Searcher(const Search &request, const ProductKernel &kernel, const Execution &execution)
        : request_(request), execution_(execution), ranking_(request.metric, request.values.type),
          queries_(execution.share({0, request.values.rows}, 1)), columns_{0, request.product.right.rows},
          capacity_(smaller(request.values.columns, columns_.end)), batch_(batch_size()),
          exact_(request.product.with(kernel)), first_pass_(first_pass()),
          schedule_(first_pass_, {{{0, batch_}, columns_}}, execution),
          finisher_(exact_, request.metric, schedule_.plan().block_rows),
          rescoring_(exact_, max_tile_rows, max_strip_columns) {
        ScratchLayout scratch;
        scratch.add(schedule_.plan().scratch_bytes);
        finisher_scratch_ = scratch.add(finisher_.scratch_bytes);
        rescoring_scratch_ = scratch.add(screens() ? rescoring_.scratch_bytes : 0);
        screen_scratch_ = scratch.add(screens() ? Screen::scratch_bytes(schedule_.plan().block_rows) : 0);
        lists_scratch_ = scratch.add(batch_ * sizeof(Best));
        thresholds_scratch_ = scratch.add(batch_ * sizeof(double));
        neighbors_scratch_ = scratch.bytes();
        const Checked each =
            Checked(batch_) * round_up(capacity_, 8) * sizeof(Neighbor) + scratch.bytes(); // whole lines
        work_ = schedule_.work();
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
            NK_TRY(run_workers(execution, work_, [&](Worker &worker) { select(worker, batch); }));
            const auto cycles = static_cast<double>(200 * capacity_ * work_.workers + request_.values.columns);
            NK_TRY(run_ranges(execution.without_progress(), batch, 1, cycles, [&](Range some) { write(batch, some); }));
        }
        return NK_SUCCESS;
    }

  private:
    [[nodiscard]] size_t batch_size() const {
        const size_t most = larger(max_tile_rows, lists_budget / sizeof(Neighbor) / (capacity_ + 1));
        return divide_up(queries_.size(), divide_up(queries_.size(), most));
    }

    [[nodiscard]] Product first_pass() const {
        const size_t workers = execution_.workers_for(exact_.cycles(batch_, columns_.end));
        const ProductKernel *kernel = screening_kernel(exact_, batch_, columns_.end / workers, capacity_);
        if (kernel == nullptr) return exact_;
        Product product = exact_.with(*kernel);
        product.needs_norms = true;
        return product;
    }

    [[nodiscard]] bool screens() const { return &first_pass_.kernel != &exact_.kernel; }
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
        Byte *const scratch = worker.scratch();
        Selector selector(exact_.table, ranking_, request_.filter, request_.id_base, lists_in(scratch, batch));
        Finisher finisher(exact_, finisher_, scratch + finisher_scratch_, selector);
        if (!screens()) {
            schedule_.drive(worker, finisher.front(), batch);
            return;
        }
        Driver exact(exact_, rescoring_, scratch + rescoring_scratch_);
        Screen screen(first_pass_, request_.metric, schedule_.plan().block_rows, scratch + screen_scratch_, exact,
                      finisher.front(), selector);
        schedule_.drive(worker, screen, batch);
    }

    void write(Range batch, Range some) const {
        for (size_t query = some.begin; query < some.end; ++query) {
            Best &best = lists_in(scratch_of(0), batch).of(query);
            for (size_t worker = 1; worker < work_.workers; ++worker) {
                const Best &other = lists_in(scratch_of(worker), batch).of(query);
                for (size_t index = 0; index < other.count; ++index) best.offer(other.neighbors[index]);
            }
            best.write(ranking_, request_.values, request_.ids, query);
        }
    }

    const Search &request_;
    const Execution &execution_;
    Ranking ranking_;
    Range queries_;
    Range columns_;
    size_t capacity_;
    size_t batch_;
    Product exact_;
    Product first_pass_;
    Schedule schedule_;
    FinisherPlan finisher_;
    Plan rescoring_;

    size_t finisher_scratch_;
    size_t rescoring_scratch_;
    size_t screen_scratch_;
    size_t lists_scratch_;
    size_t thresholds_scratch_;
    size_t neighbors_scratch_;
    Work work_;
    Checked bytes_ = 0;
};

bool has_pairs(const Search &request, const Execution &execution) {
    return !execution.share({0, request.values.rows}, 1).empty() && request.values.columns != 0 &&
           request.product.right.rows != 0;
}

} // namespace

Status search_workspace_bytes(const Search &request, const Execution &execution, size_t &bytes) {
    size_t most = 0;
    for (const ProductKernel *kernel = &request.product.kernel; kernel != nullptr && has_pairs(request, execution);
         kernel = kernel->shortcut) {
        size_t needed = 0;
        NK_TRY(Searcher(request, *kernel, execution).bytes(needed));
        most = larger(most, needed + line_bytes);
    }
    bytes = most;
    return NK_SUCCESS;
}

Status search(const Search &request, const Execution &execution, Workspace workspace) {
    if (!has_pairs(request, execution)) {
        const Range queries = execution.share({0, request.values.rows}, 1);
        for (size_t query = queries.begin; query < queries.end && request.values.columns != 0; ++query)
            Best{nullptr, 0, 1}.write({request.metric, request.values.type}, request.values, request.ids, query);
        return NK_SUCCESS;
    }
    Searcher searcher(request, fastest_form(request.product.kernel, request.product.left), execution);
    size_t needed = 0;
    // A workspace must be as large as the query says, whichever kernel the data allows.
    NK_TRY(workspace.data != nullptr ? search_workspace_bytes(request, execution, needed) : searcher.bytes(needed));
    Scratch scratch;
    NK_TRY(scratch.borrow(workspace.data != nullptr ? needed - line_bytes : needed, workspace));
    return searcher.run(scratch.data());
}

} // namespace nk
