#include "ops/search/best.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

namespace nk::search {
namespace {

constexpr double cycles_per_step = 20; // a comparison whose branch cannot be predicted, and a move

// Puts `neighbor` into the hole at `place` of a heap, or as far below it as it belongs.
void sift_down(Neighbor *heap, size_t count, size_t place, Neighbor neighbor) {
    for (size_t child = 2 * place + 1; child < count; place = child, child = 2 * place + 1) {
        child += child + 1 < count && heap[child] < heap[child + 1] ? 1 : 0;
        if (!(neighbor < heap[child])) break;
        heap[place] = heap[child];
    }
    heap[place] = neighbor;
}

// Quicksort, down to pieces that std::sort finishes in a millisecond, since nothing can interrupt that.
void sort_neighbors(Neighbor *first, Neighbor *end, Worker &worker) { // NOLINT(misc-no-recursion): on the smaller side
    constexpr ptrdiff_t longest_piece = 1 << 14;
    for (uint64_t random = 1; end - first > longest_piece;) {
        random = random * 6364136223846793005U + 1442695040888963407U; // Knuth's linear congruential generator
        const Neighbor pivot = first[(random >> 16) % static_cast<uint64_t>(end - first)];
        Neighbor *low = first;
        for (Neighbor *high = end - 1;; std::swap(*low++, *high--)) {
            if (!worker.carry_on(2 * cycles_per_step)) return;
            while (*low < pivot) ++low;
            while (pivot < *high) --high;
            if (low >= high) break;
        }
        if (low - first < end - low)
            sort_neighbors(std::exchange(first, low), low, worker);
        else
            sort_neighbors(low, std::exchange(end, low), worker);
    }
    const auto count = static_cast<size_t>(end - first);
    if (worker.carry_on(cycles_per_step * static_cast<double>(count * std::bit_width(count)))) std::sort(first, end);
}

} // namespace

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

void Best::offer(const Neighbor &neighbor, Worker &worker) {
    if (!is_full()) {
        neighbors[count++] = neighbor;
        for (size_t place = is_full() ? count / 2 : 0; place-- != 0 && worker.carry_on(2 * cycles_per_step);)
            sift_down(neighbors, count, place, neighbors[place]);
    } else if (neighbor < worst() && worker.carry_on(cycles_per_step * static_cast<double>(std::bit_width(count)))) {
        sift_down(neighbors, count, 0, neighbor);
    }
}

void Best::write(const Ranking &ranking, const Output &values, const Output &ids, size_t row, Worker &worker) {
    sort_neighbors(neighbors, neighbors + count, worker);
    const Neighbor spare = ranking.spare();
    for (size_t slot = 0; slot < values.columns && worker.carry_on(cycles_per_step); ++slot) {
        const Neighbor &neighbor = slot < count ? neighbors[slot] : spare;
        ranking.write(neighbor, values.grid.at(row, slot).data);
        store(ids.grid.at(row, slot).data, neighbor.id);
    }
}

} // namespace nk::search
