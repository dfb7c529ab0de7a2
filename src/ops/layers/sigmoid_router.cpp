// The router of DeepSeek-V3 and GLM. An expert's score is the sigmoid of its logit, and its merit is that plus its
// bias. Merits choose, and scores weigh. The merits of the best groups are moved together in their own order, so that
// the other groups cost nothing more and ties still go to the lower id. A kernel then takes the best one k times.
#include "ops/convert/blocks.hpp"
#include "ops/layers/layers.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace nk::layers {
namespace {

// The cost of one call of take_best.
double cycles_to_take(size_t count) { return 60 + static_cast<double>(count) / 4; }

class Chooser {
  public:
    // Scratch is this many arrays, each with four bytes for every expert.
    static constexpr size_t arrays = 5;
    static size_t array_bytes(size_t experts) { return round_up(experts * sizeof(float), line_bytes); }

    Chooser(const KernelTable &table, const Matrix &logits, const SigmoidRouter &router, Worker &worker)
        : table_(table), kernels_(*table.layers), logits_(logits), router_(router), worker_(worker),
          group_size_(logits.columns / router.groups) {
        if (router.bias != nullptr) bias_ = convert::row_as_f32(table, *router.bias, 0, {0, logits.columns}, array(4));
    }

    // Fills one row of the outputs. It reads all the logits before it writes, so they may be the weights' memory.
    void route(size_t row, size_t k, Grid ids, Grid weights) {
        const size_t experts = logits_.columns;
        kernels_.activate[NK_ACTIVATION_SIGMOID](convert::row_as_f32(table_, logits_, row, {0, experts}, scores_),
                                                 experts, scores_);
        if (bias_ != nullptr)
            kernels_.add(scores_, bias_, experts, merits_);
        else
            std::memcpy(merits_, scores_, experts * sizeof(float));
        const bool drops_groups = router_.chosen_groups < router_.groups;
        const size_t candidates = router_.chosen_groups * group_size_;
        bool has_nan = drops_groups && keep_best_groups();
        has_nan |= kernels_.make_keys(merits_, candidates, keys_);

        double total = 0;
        for (size_t slot = 0; slot < k; ++slot) {
            if (!worker_.carry_on(cycles_to_take(candidates))) return;
            size_t expert = kernels_.take_best(keys_, candidates).index;
            if (drops_groups) expert = groups_[expert / group_size_] * group_size_ + expert % group_size_;
            const auto score = load<float>(scores_ + expert * sizeof(float));
            store(ids.at(0, slot).data, static_cast<uint32_t>(expert));
            store(weights.at(0, slot).data, score);
            total += score;
        }
        const double factor = has_nan ? NAN : router_.scale / (router_.renormalizes && total != 0 ? total : 1);
        for (size_t slot = 0; slot < k; ++slot) {
            Byte *const weight = weights.at(0, slot).data;
            store(weight, static_cast<float>(load<float>(weight) * factor));
        }
    }

  private:
    [[nodiscard]] Byte *array(size_t index) const { return worker_.scratch() + index * array_bytes(logits_.columns); }

    // Lists the chosen groups and moves their merits to the front. Returns whether any merit of any group is NaN.
    bool keep_best_groups() {
        const size_t group_bytes = group_size_ * sizeof(float);
        // The list's memory first holds each group's worth, which is the sum of its two best merits.
        Byte *const worths = reinterpret_cast<Byte *>(groups_);
        bool has_nan = false;
        for (size_t group = 0; group < router_.groups; ++group) {
            has_nan |= kernels_.make_keys(merits_ + group * group_bytes, group_size_, keys_);
            float worth = kernels_.take_best(keys_, group_size_).logit;
            if (group_size_ > 1) worth += kernels_.take_best(keys_, group_size_).logit;
            store(worths + group * sizeof(float), worth);
        }
        kernels_.make_keys(worths, router_.groups, keys_);
        for (size_t place = 0; place < router_.chosen_groups; ++place) {
            if (!worker_.carry_on(cycles_to_take(router_.groups))) return has_nan;
            groups_[place] = static_cast<uint32_t>(kernels_.take_best(keys_, router_.groups).index);
        }
        std::sort(groups_, groups_ + router_.chosen_groups);
        for (size_t place = 0; place < router_.chosen_groups; ++place)
            std::memmove(merits_ + place * group_bytes, merits_ + groups_[place] * group_bytes, group_bytes);
        return has_nan;
    }

    const KernelTable &table_;
    const LayerKernels &kernels_;
    const Matrix &logits_;
    const SigmoidRouter &router_;
    Worker &worker_;
    size_t group_size_;
    Byte *scores_ = array(0);
    Byte *merits_ = array(1);
    Byte *keys_ = array(2);
    uint32_t *groups_ = reinterpret_cast<uint32_t *>(array(3));
    const Byte *bias_ = nullptr;
};

} // namespace

Status route_sigmoid(const KernelTable &table, const Matrix &logits, const SigmoidRouter &router, const Output &ids,
                     const Output &weights, const Execution &execution) {
    const size_t k = ids.columns;
    if (k == 0) return NK_SUCCESS;
    const double cycles_each = static_cast<double>(logits.columns) +
                               2 * static_cast<double>(router.groups) * cycles_to_take(0) +
                               static_cast<double>(k) * cycles_to_take(logits.columns);
    const auto route_rows = [&](Range rows, Worker &worker) {
        Chooser chooser(table, logits, router, worker);
        for (size_t row = rows.begin; row < rows.end && worker.carry_on(0); ++row)
            chooser.route(row, k, ids.grid.at(row, 0), weights.grid.at(row, 0));
    };
    return run_ranges(execution, execution.share({0, logits.rows}, 1), 1, cycles_each, route_rows,
                      Chooser::arrays * Chooser::array_bytes(logits.columns));
}

} // namespace nk::layers
