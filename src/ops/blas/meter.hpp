// Reports the progress of a call that is made of many jobs, by adding up their estimated cycles.
#pragma once

#include "runtime/work.hpp"

#include <utility>

namespace nk::blas {

class Meter {
  public:
    Meter(const Execution &execution, double cycles) : execution_(execution), total_(cycles + 1) {}

    [[nodiscard]] bool is_watched() const { return execution_.progress != nullptr; }
    [[nodiscard]] bool is_cancelled() const { return cancelled_; }

    // Counts work that is part of the total.
    void add(double cycles) { reach(done_ + cycles); }
    void reach(double cycles) {
        if (cycles > done_) spend(cycles - std::exchange(done_, cycles));
    }

    // Counts work that the total leaves out, such as copying. It brings the next report closer, but adds no progress.
    void spend(double cycles) {
        if (!is_watched() || cancelled_ || (unreported_ += cycles) < cycles_between_reports) return;
        unreported_ = 0;
        constexpr double nearly = 0.99; // the total is an estimate
        cancelled_ = !execution_.report(done_ < nearly * total_ ? done_ / total_ : nearly);
    }

    [[nodiscard]] Status finish() const {
        return is_watched() && (cancelled_ || !execution_.report(1)) ? cancellation() : NK_SUCCESS;
    }

  private:
    const Execution &execution_;
    double total_;
    double done_ = 0;
    double unreported_ = 0;
    bool cancelled_ = false;
};

} // namespace nk::blas
