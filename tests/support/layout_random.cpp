// A box is drawn first, and each dimension is then fitted around what the box reads of it.
#include "support/layout_random.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace support {
namespace {

using reference::volume;

class BoxMaker {
  public:
    BoxMaker(Random &random, std::size_t limit)
        : random_(random), limit_(limit), rarity_(3 + random.below(12)),
          axes_(1 + random.below(4 + 4 * random.below(2))), box_{make_layout(axes_, {}), Extents(axes_)} {}

    // False if the buffer would be much larger than the box may be.
    bool project() {
        std::size_t room = limit_;
        std::size_t left = axes_;
        for (const std::size_t axis : shuffled(random_, axes_)) {
            const auto even_share = static_cast<std::size_t>(std::pow(room, 1.0 / static_cast<double>(left--)));
            box_.extents[axis] = 1 + random_.below(std::min({room, 2 * even_share + 1, limit_ / 8}));
            room /= box_.extents[axis];
            if (sometimes()) box_.origin[axis] = between(-9, 40);
        }
        for (const std::size_t axis : random_.below(2) == 0 ? shuffled(random_, axes_) : ascending())
            if (box_.layout.dimension_count == 0 || !sometimes() || !sometimes()) add_dimension(axis);
        if (sometimes()) add_dimension(random_.below(axes_));
        while (box_.layout.dimension_count < NK_MAX_DIMENSIONS && random_.below(4) == 0) split();
        return volume(reference::stored_extents(box_.layout)) <= 12 * limit_;
    }

    Box finish() {
        if (random_.below(3) == 0) page();
        store();
        box_.fill = any_of(random_, std::array{0.0, 1.0, -3.0, 2.5, 0.1, 300.0, -1e30});
        return box_;
    }

  private:
    bool sometimes() { return random_.below(rarity_) == 0; }
    std::int64_t between(std::int64_t low, std::int64_t high) {
        return low + static_cast<std::int64_t>(random_.below(high - low + 1));
    }

    [[nodiscard]] Extents ascending() const {
        Extents order(axes_);
        std::iota(order.begin(), order.end(), 0);
        return order;
    }

    // Leaves the term's value to the call, and states a limit in its place.
    void bind(nk_term_t &term, std::int64_t limit) {
        box_.bindings.push_back(term.value);
        term = {limit, box_.bindings.size()};
    }

    void add_dimension(std::size_t axis) {
        Point scales(axes_);
        scales[axis] = sometimes() ? between(-3, 3) : 1;
        while (sometimes()) scales[random_.below(axes_)] = between(-2, 5);
        const std::int64_t divisor = sometimes() ? between(2, 5) : 1;
        std::int64_t lowest = 0;
        std::int64_t reach = 0;
        for (std::size_t other = 0; other < axes_; ++other) {
            const std::int64_t travel = scales[other] * static_cast<std::int64_t>(box_.extents[other] - 1);
            lowest += scales[other] * box_.origin[other] + std::min<std::int64_t>(travel, 0);
            reach += std::abs(travel);
        }
        const std::int64_t margin = sometimes() ? between(-3, 4) : 0;
        const std::int64_t extent = (margin + reach) / divisor + 1 + (sometimes() ? between(-3, 3) : 0);
        nk_dimension_t dimension = make_dimension(std::max<std::int64_t>(extent, 1), scales, margin - lowest, divisor);
        if (random_.below(4) == 0) dimension.extent = (dimension.extent + 3) / 4 * 4; // so that pieces divide it
        if (sometimes() && random_.below(2) == 0) {
            dimension.wraps = 1;
            dimension.offset.value += between(-20, 20);
        }
        if (sometimes() && scales[axis] >= 0) bind(dimension.scales[axis], scales[axis] + between(0, 2));
        if (sometimes()) bind(dimension.offset, 0);
        if (sometimes()) bind(dimension.divisor, between(1, divisor));
        succeed(nk_layout_add_dimension(&box_.layout, &dimension));
    }

    void split() {
        const std::size_t d = random_.below(box_.layout.dimension_count);
        const nk_dimension_t &dimension = box_.layout.dimensions[d];
        if (dimension.wraps == 0 && dimension.divisor.binding == 0)
            succeed(nk_layout_split(&box_.layout, d, any_of(random_, Extents{1, 2, 3, 4, 5, 8, 16})));
    }

    void page() {
        nk_layout_t &layout = box_.layout;
        Extents candidates = shuffled(random_, layout.dimension_count);
        std::erase_if(candidates, [&](std::size_t d) { return layout.dimensions[d].wraps != 0; });
        if (candidates.size() < 2) return;
        const std::size_t positions = layout.dimensions[candidates[1]].extent;
        const std::size_t page_size = 1 + random_.below(std::min<std::size_t>(positions + 1, 16));
        box_.pages_per_sequence = (positions + page_size - 1) / page_size + random_.below(2);
        box_.page_ids.assign(layout.dimensions[candidates[0]].extent * box_.pages_per_sequence, -1);
        Extents pages = shuffled(random_, box_.page_ids.size() + random_.below(3));
        succeed(nk_layout_set_paging(&layout, candidates[0], candidates[1], page_size, pages.size()));
        if (sometimes()) pages[0] = any_of(random_, pages); // a shared page
        Point point = box_.origin;
        do {
            if (const std::int64_t entry = box_.page_entry(point); entry != reference::outside)
                box_.page_ids[entry] = static_cast<std::int32_t>(pages[entry]);
        } while (reference::advance(point, box_.origin, box_.extents));
    }

    void store() {
        const Extents extents = reference::stored_extents(box_.layout);
        const std::size_t start = sometimes() ? random_.below(20) : 0;
        const std::size_t arrangement = random_.below(3);
        if (arrangement == NK_ARRANGEMENT_PARTITIONED) {
            const nk_partitioning_t partitioning = random_partitioning(random_, extents);
            succeed(nk_layout_set_partitioning(&box_.layout, &partitioning, start, nullptr));
        } else if (arrangement == NK_ARRANGEMENT_STRIDED) {
            Point strides = spaced_strides(random_, extents, shuffled(random_, extents.size()), true);
            // Any stride at all may make the storage meet itself, or interleave without doing so.
            for (std::size_t d = 0; d < extents.size(); ++d)
                if (sometimes()) strides[d] = extents[d] == 1 ? 0 : between(1, 11);
            succeed(nk_layout_set_strides(&box_.layout, strides.data(), start + reach_below(extents, strides)));
        }
    }

    Random &random_;
    std::size_t limit_;
    std::size_t rarity_; // varies, so that each feature is met both alone and among many
    std::size_t axes_;
    Box box_;
};

} // namespace

std::size_t any_divisor(Random &random, std::size_t number) {
    Extents divisors;
    for (std::size_t divisor = 1; divisor <= number; ++divisor)
        if (number % divisor == 0) divisors.push_back(divisor);
    return any_of(random, divisors);
}

Extents shuffled(Random &random, std::size_t count) {
    Extents order(count);
    for (std::size_t index = 0; index < count; ++index) {
        order[index] = index;
        std::swap(order[index], order[random.below(index + 1)]);
    }
    return order;
}

Point spaced_strides(Random &random, const Extents &extents, const Extents &order, bool reversals) {
    Point strides(extents.size());
    std::size_t span = 1;
    for (const std::size_t d : order) {
        if (random.below(4) == 0) span += 1 + random.below(3);
        strides[d] = static_cast<std::int64_t>(span) * (reversals && random.below(4) == 0 ? -1 : 1);
        span *= extents[d];
    }
    return strides;
}

std::size_t reach_below(const Extents &extents, const Point &strides) {
    std::size_t reach = 0;
    for (std::size_t d = 0; d < extents.size(); ++d)
        if (strides[d] < 0) reach += (extents[d] - 1) * -strides[d];
    return reach;
}

nk_partitioning_t random_partitioning(Random &random, Extents extents) {
    std::vector<nk_piece_t> pieces(random.below(6));
    for (nk_piece_t &piece : pieces) {
        piece.dimension = random.below(extents.size());
        piece.count = any_divisor(random, extents[piece.dimension]);
        extents[piece.dimension] /= piece.count;
    }
    return make_partitioning(pieces, shuffled(random, extents.size()));
}

Box random_box(Random &random, std::size_t limit) {
    for (;;)
        if (BoxMaker maker(random, limit); maker.project()) return maker.finish();
}

} // namespace support
