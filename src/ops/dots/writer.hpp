// The driver's client for results that go into a matrix: all of them, or the upper triangle and perhaps its mirror.
#pragma once

#include "ops/dots/driver.hpp"

namespace nk::dots {

class Writer final : public Client {
  public:
    Writer(const Product &product, const Output &output, bool upper, nk_flags_t flags)
        : table_(product.table), output_(output), upper_(upper), flags_(flags),
          adds_afterwards_((flags & NK_FLAG_ACCUMULATE) != 0 && product.kernel.settle != nullptr) {}

    [[nodiscard]] Area wanted(Area area) const override;
    bool start(const Strip &strip, Range rows, Grid sums) override;
    [[nodiscard]] Grid destination(const Strip &strip, Range rows) const override;
    void finish(const Strip &strip, Range rows, Grid sums) override;

  private:
    void write(Range rows, Range columns, ConstGrid values) const;

    const KernelTable &table_;
    const Output &output_;
    bool upper_;
    nk_flags_t flags_;
    // Set where the engine's running sums have another form than the results, so they cannot start from the output's
    // values.
    bool adds_afterwards_;
};

} // namespace nk::dots
