// Takes one worker through its pairs of queries and vectors. It switches between two products:
//
//     bounds   upper bounds on the dot products, from operands rounded to bytes: fast, if they drop enough pairs
//     steady   the exact product, or a screen of f32 sums where the results are f64: the same speed on any data
//
// How many pairs the bounds drop depends on the data, and on how good the lists already are. So they are tried on a
// stretch of columns. If that saves time, the next stretch is twice as long. If not, the steady product takes over for
// a pause, which grows with each failed trial.
#pragma once

#include "ops/distances/finisher.hpp"
#include "ops/dots/schedule.hpp"
#include "ops/search/screen.hpp"

namespace nk::search {

// What the workers of one search share.
class Scan {
  public:
    // `queries` is the most that one batch holds.
    Scan(const dots::Product &exact, nk_metric_t metric, size_t queries, size_t k, const Execution &execution);

    // The items to claim, and the bytes that the scan needs at the start of each worker's scratch.
    [[nodiscard]] Work work() const { return schedule_.work(scratch_bytes_ - schedule_.plan().scratch_bytes); }

    void scan(Worker &worker, Range batch, Selector &selector) const;

  private:
    [[nodiscard]] bool screens() const { return kernels_.bounds != nullptr || kernels_.floats != nullptr; }
    void alternate(Worker &worker, Range batch, Screen &screen, dots::Client &steady_client) const;

    dots::Product exact_;
    nk_metric_t metric_;
    size_t k_;
    ScreeningKernels kernels_;
    dots::Product steady_;
    dots::Product fastest_;
    dots::Schedule schedule_;
    distances::FinisherPlan finisher_;
    dots::Plan steady_plan_;
    dots::Plan rescoring_plan_;

    size_t finisher_scratch_;
    size_t steady_scratch_;
    size_t rescoring_scratch_;
    size_t screen_scratch_;
    size_t scratch_bytes_;
};

} // namespace nk::search
