// One worker's way through the pairs of a search: by bounds while they drop enough pairs, and otherwise by the steady
// product, which is the exact one or its screen of f32 sums.
//
// How tight bounds are depends on the data, and on how good the lists have become. So they are tried on a stretch of
// columns. Stretches grow while bounds pay, and the rests between trials grow while they do not.
#pragma once

#include "ops/distances/finisher.hpp"
#include "ops/dots/schedule.hpp"
#include "ops/search/screen.hpp"

namespace nk::search {

// What the workers of one search share.
class Scan {
  public:
    // For batches of up to `queries`.
    Scan(const dots::Product &exact, nk_metric_t metric, size_t queries, size_t k, const Execution &execution);

    // A worker's scratch begins with this much.
    [[nodiscard]] Work work() const { return schedule_.work(scratch_bytes_ - schedule_.plan().scratch_bytes); }

    void run(Worker &worker, Range batch, Selector &selector) const;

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
