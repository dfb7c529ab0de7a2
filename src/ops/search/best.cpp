#include "ops/search/best.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace nk {

const RankKernels &Ranking::kernels(const KernelTable &table) const {
    switch (type_) {
    case NK_TYPE_F64: return table.finishes->rank_f64;
    case NK_TYPE_F32: return table.finishes->rank_f32;
    case NK_TYPE_I32: return table.finishes->rank_i32;
    default: return table.finishes->rank_u32;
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

Neighbor Ranking::neighbor(const Byte *value, int64_t id) const {
    const uint64_t bits = type_ == NK_TYPE_F64 ? load<uint64_t>(value) : load<uint32_t>(value);
    const double cost = (larger_wins_ ? -number(bits) : number(bits)) + 0.0; // adding zero merges -0 into +0
    // The bits of positive floats count upwards, and those of negative ones downwards.
    constexpr uint64_t sign = uint64_t{1} << 63;
    const auto pattern = std::bit_cast<uint64_t>(cost);
    const uint64_t rank = (pattern & sign) != 0 ? ~pattern : pattern | sign;
    return {std::isnan(cost) ? UINT64_MAX : rank, id, bits};
}

Neighbor Ranking::spare() const {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const float worst = larger_wins_ ? -infinity : infinity;
    uint64_t bits = larger_wins_ ? 0 : UINT32_MAX;
    if (type_ == NK_TYPE_F64) bits = std::bit_cast<uint64_t>(double{worst});
    if (type_ == NK_TYPE_F32) bits = std::bit_cast<uint32_t>(worst);
    if (type_ == NK_TYPE_I32) bits = static_cast<uint32_t>(larger_wins_ ? INT32_MIN : INT32_MAX);
    return {UINT64_MAX, -1, bits};
}

void Ranking::write(const Neighbor &neighbor, Byte *value) const {
    if (type_ == NK_TYPE_F64)
        store(value, neighbor.bits);
    else
        store(value, static_cast<uint32_t>(neighbor.bits));
}

void Best::offer(const Neighbor &neighbor) {
    if (!is_full()) {
        neighbors[count++] = neighbor;
        if (is_full()) std::make_heap(neighbors, neighbors + count);
    } else if (neighbor < worst()) {
        std::pop_heap(neighbors, neighbors + count);
        neighbors[count - 1] = neighbor;
        std::push_heap(neighbors, neighbors + count);
    }
}

void Best::write(const Ranking &ranking, const Output &values, const Output &ids, size_t row) {
    std::sort(neighbors, neighbors + count);
    const Neighbor spare = ranking.spare();
    for (size_t slot = 0; slot < values.columns; ++slot) {
        const Neighbor &neighbor = slot < count ? neighbors[slot] : spare;
        ranking.write(neighbor, values.grid.at(row, slot).data);
        store(ids.grid.at(row, slot).data, neighbor.id);
    }
}

} // namespace nk
