// Decides exactly whether a scatter would write an address twice. Most layouts prove at once that they do not; for the
// others, the runs of the lowered box are sorted.
#include "base/checked.hpp"
#include "ops/layout/transfer.hpp"
#include "runtime/scratch.hpp"

#include <algorithm>
#include <cstdlib>

namespace nk::layout {
namespace {

// A split axis has two dimensions: the number of a block, and the place within it. Together they determine the sum as
// finely as the place's divisor, which this returns. For any other dimension it returns its own divisor.
int64_t finest_divisor(const Projection &number, std::span<const Projection> dimensions) {
    for (const Projection &place : dimensions)
        if (place.wraps && place.divisor * place.extent == number.divisor && place.first == number.first &&
            std::ranges::equal(place.scales, number.scales))
            return place.divisor;
    return number.divisor;
}

// A quick proof that nothing overlaps: the address determines every index, and the indices every coordinate.
bool is_plainly_apart(const PlacedBox &box) {
    const Placement &placement = box.placement;
    bool is_told[NK_MAX_AXES] = {};
    const std::span dimensions(placement.dimensions, placement.dimension_count);
    for (const Projection &dimension : dimensions) {
        Nest nest;
        for (size_t axis = 0; axis < placement.axes; ++axis)
            if (dimension.scales[axis] != 0) nest.add({box.extents[axis], 0, dimension.scales[axis]});
        nest.simplify();
        if (dimension.wraps || !nest.keeps_apart(static_cast<size_t>(finest_divisor(dimension, dimensions)))) continue;
        for (size_t axis = 0; axis < placement.axes; ++axis) is_told[axis] |= dimension.scales[axis] != 0;
    }
    for (size_t axis = 0; axis < placement.axes; ++axis)
        if (!is_told[axis] && box.extents[axis] != 1) return false;
    return box.is_storage_apart && placement.page_ids == nullptr;
}

struct Run {
    int64_t begin;
    int64_t end;
};

// Counts the runs, and lists them if it has a place for that.
class RunLister final : public PieceVisitor {
  public:
    size_t pieces = 0;
    size_t count = 0;
    bool repeats = false; // whether some loop has a stride of 0, which is an overlap for certain
    bool pieces_keep_apart = true;
    Run *runs = nullptr;

    void visit(bool is_inside, std::span<const Start> starts, std::span<const Loop> loops) override {
        if (!is_inside) return;
        Nest nest;
        ptrdiff_t lowest = 0;
        for (const Loop &loop : loops) {
            nest.add({loop.count, 0, std::abs(loop.source_stride)});
            lowest += std::min<ptrdiff_t>(0, offset(loop.count - 1, loop.source_stride));
        }
        nest.simplify();
        const ptrdiff_t finest = nest.loops().empty() ? 2 : nest.loops().front().target_stride;
        const size_t first = finest == 1 ? 1 : 0;
        const int64_t length = finest == 1 ? static_cast<int64_t>(nest.loops().front().count) : 1;
        pieces += starts.size();
        repeats |= finest == 0;
        pieces_keep_apart &= nest.keeps_apart(1);
        if (runs != nullptr) {
            for (const Start &start : starts)
                nest.for_turns(first, [&](ptrdiff_t, ptrdiff_t at) {
                    const int64_t begin = start.source + lowest + at;
                    runs[count++] = {begin, begin + length};
                });
            return;
        }
        size_t turns = starts.size();
        for (const Loop &loop : nest.loops().subspan(first)) turns *= loop.count;
        count += turns;
    }
};

} // namespace

Status require_no_overlap(const PlacedBox &placed) {
    if (is_plainly_apart(placed)) return NK_SUCCESS;
    Box box;
    std::copy_n(placed.extents, NK_MAX_AXES, box.extents);
    RunLister lister;
    NK_TRY(lower(placed.placement, box, lister));
    if (lister.pieces <= 1 && lister.pieces_keep_apart) return NK_SUCCESS;
    if (!lister.repeats && lister.count <= placed.buffer_elements) {
        const Checked bytes = Checked(lister.count) * sizeof(Run);
        if (!bytes.fits())
            return NK_FAIL(NK_ERROR_OUT_OF_MEMORY, "the %zu runs of target need too much scratch", lister.count);
        Scratch scratch;
        NK_TRY(scratch.borrow(bytes.value()));
        Run *const runs = lister.runs = reinterpret_cast<Run *>(scratch.data());
        lister.count = 0;
        NK_TRY(lower(placed.placement, box, lister));
        Run *const end = runs + lister.count;
        std::sort(runs, end, [](Run a, Run b) { return a.begin < b.begin; });
        if (std::adjacent_find(runs, end, [](Run a, Run b) { return b.begin < a.end; }) == end) return NK_SUCCESS;
    }
    return NK_FAIL(NK_ERROR_OVERLAP, "the layout of target overlaps itself: two elements of the box have one address");
}

} // namespace nk::layout
