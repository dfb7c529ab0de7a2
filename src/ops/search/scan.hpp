// Takes the workers through the pairs of queries and vectors. They switch between two products:
//
//     bounds   upper bounds on the dot products, from operands rounded to bytes: fast, if they drop enough pairs
//     steady   the exact product, or a screen of f32 sums where the results are f64: the same speed on any data
//
// How many pairs the bounds drop depends on the data, and on how good the shortlists already are. So they are tried on
// a stretch of columns. If that saves time, the next stretch is twice as long. If not, the steady product takes over
// for a pause, which grows with each failed trial. The workers on one block of queries serve their pauses together.
//
// Vectors that are stored from the worst to the best would all enter the shortlists. So a worker cuts its columns into
// segments, and first takes the tail of each, beginning with the very last. That fills the shortlists with nearly their
// final values if the vectors follow any slow trend, and then it sweeps the rest:
//
//     |     4     | 2 |     5     | 3 |     6     | 1 |
//
// Compressed vectors have neither kind of screen: their product is one of bytes already.
#pragma once

#include "ops/distances/finisher.hpp"
#include "ops/dots/schedule.hpp"
#include "ops/search/pairs.hpp"
#include "ops/search/screen.hpp"

namespace nk::search {

// The state of the pauses of one block of queries, in columns. Workers may overwrite each other's updates, which only
// moves the next trial.
struct alignas(line_bytes) Pause {
    std::atomic<size_t> length;
    std::atomic<ptrdiff_t> left;
};

// What the workers of one search share.
class Scan {
  public:
    // `queries` is the most that one batch holds.
    Scan(const Pairs &pairs, size_t queries, size_t k, const Execution &execution);

    // The items to claim, and the bytes that the scan needs at the start of each worker's scratch.
    [[nodiscard]] Work work() const { return partition_.work(scratch_bytes_); }
    [[nodiscard]] size_t block_rows() const { return partition_.block_rows(); }

    // Makes the pauses for a batch of so many queries, one for each of its blocks.
    [[nodiscard]] size_t pause_bytes(size_t queries) const { return divide_up(queries, block_rows()) * sizeof(Pause); }
    Pause *start_pauses(Byte *memory, size_t queries) const;

    // Scans the items that this worker claims.
    void scan(Worker &worker, Range batch, Pause *pauses, Selector &selector) const;

    // Scans all the pairs, for a worker whose items are those of a larger job. The execution must have had no executor.
    void scan_alone(Worker &worker, Selector &selector) const;

  private:
    // Without pauses, the worker is alone.
    struct Turn {
        Worker &worker;
        Range batch;
        Pause *pauses;
    };

    [[nodiscard]] bool screens() const { return kernels_.bounds != nullptr || kernels_.floats != nullptr; }
    [[nodiscard]] Partition partition_for(size_t queries, const Execution &execution) const;
    [[nodiscard]] Pause first_pause() const;
    template <class Sweeper, class Visit>
    void for_areas(const Turn &turn, Sweeper &sweeper, const Visit &visit) const;
    void alternate(const Turn &turn, const dots::Plan &steady_plan, Screen &screen, dots::Client &steady_client) const;

    const Pairs &pairs_;
    const dots::Product &exact_;
    size_t k_;
    ScreeningKernels kernels_;
    dots::Product steady_;
    dots::Product fastest_;
    Partition partition_;
    dots::Plan fastest_plan_;
    distances::FinisherPlan finisher_;
    std::optional<dots::Plan> steady_plan_;       // if there are bounds
    std::optional<RescoringPlan> rescoring_plan_; // if there is any screen

    size_t finisher_scratch_;
    size_t steady_scratch_;
    size_t rescoring_scratch_;
    size_t screen_scratch_;
    size_t scratch_bytes_;
};

} // namespace nk::search
