#include "ops/search/best.hpp"

#include "ops/search/quickselect.hpp"

#include <bit>
#include <cmath>

namespace nk::search {

Ranking::Ranking(nk_metric_t metric, nk_type_t type) : type_(type), larger_wins_(metric == NK_METRIC_DOT) {
    if (type == NK_TYPE_F64 || type == NK_TYPE_F32) {
        const uint64_t infinity =
            type == NK_TYPE_F64 ? std::bit_cast<uint64_t>(HUGE_VAL) : std::bit_cast<uint32_t>(HUGE_VALF);
        sign_ = uint64_t{1} << (8 * value_bytes() - 1);
        flipped_ = larger_wins_ ? sign_ : 0;
        last_rank_ = sign_ + infinity + 1;
    } else
        flipped_ = (type == NK_TYPE_I32 ? 1U << 31 : 0) ^ (larger_wins_ ? UINT32_MAX : 0);
}

const RankKernels &Ranking::kernels(const KernelTable &table) const {
    switch (type_) {
    case NK_TYPE_F64: return table.search->rank_f64;
    case NK_TYPE_F32: return table.search->rank_f32;
    case NK_TYPE_I32: return table.search->rank_i32;
    default: return table.search->rank_u32;
    }
}

double Ranking::number(uint64_t bits) const {
    switch (type_) {
    case NK_TYPE_F64: return std::bit_cast<double>(bits);
    case NK_TYPE_F32: return std::bit_cast<float>(static_cast<uint32_t>(bits));
    case NK_TYPE_I32: return static_cast<int32_t>(bits);
    default: return static_cast<uint32_t>(bits);
    }
}

void Best::cut_back(Worker &worker) {
    Quickselect<Neighbor>(worker).select(neighbors_, neighbors_ + k_ - 1, neighbors_ + count_);
    count_ = k_;
    bar_ = neighbors_[k_ - 1];
}

void Best::write(const Ranking &ranking, const Output &values, const Output &ids, size_t row, Worker &worker) {
    constexpr double cycles_per_slot = 10;
    if (count_ > k_) cut_back(worker);
    if (k_ > longest_sorted) Quickselect<Neighbor>(worker).sort(neighbors_, neighbors_ + count_);
    for (size_t slot = 0; slot < values.columns && worker.carry_on(cycles_per_slot); ++slot) {
        ranking.write(slot < count_ ? neighbors_[slot].bits : ranking.spare(), values.grid.at(row, slot).data);
        store(ids.grid.at(row, slot).data, slot < count_ ? neighbors_[slot].id : int64_t{-1});
    }
}

} // namespace nk::search
