// Progress for a call that is made of many jobs. It counts the cycles that they are thought to take.
#pragma once

#include "ops/dots/schedule.hpp"

namespace nk {

class Meter {
  public:
    Meter(const Execution &execution, double cycles) : execution_(execution), total_(cycles + 1) {}

    [[nodiscard]] bool is_watched() const { return execution_.progress != nullptr; }
    [[nodiscard]] bool is_cancelled() const { return cancelled_; }

    void add(double cycles) { reach(done_ + cycles); }
    void reach(double cycles) {
        if (!is_watched() || cancelled_ || cycles < done_) return;
        done_ = cycles;
        if (done_ - reported_ < longest_item_cycles / 4) return;
        reported_ = done_;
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
    double reported_ = 0;
    bool cancelled_ = false;
};

} // namespace nk
