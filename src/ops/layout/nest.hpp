// A strided copy of any rank: loops, each with a stride on both sides. It is what a layout is lowered to.
#pragma once

#include "contract/table.hpp"

#include <span>

namespace nk::layout {

struct Loop {
    size_t count;
    ptrdiff_t source_stride;
    ptrdiff_t target_stride;
};

// Where one repetition of a nest begins, on either side.
struct Start {
    ptrdiff_t source;
    ptrdiff_t target;
};

class Nest {
  public:
    static constexpr size_t max_loops = 24;

    void add(Loop loop) {
        if (loop.count != 1) loops_[count_++] = loop;
    }

    // Puts the loops in the target's order, the finest first, and joins those that continue each other.
    void simplify();

    [[nodiscard]] std::span<const Loop> loops() const { return {loops_, count_}; }

    // Whether each loop steps over all that the finer ones write, given elements of `size`. If so, no address is
    // written twice. After `simplify`, only unusual interleavings fail this test without overlapping.
    [[nodiscard]] bool keeps_apart(size_t size) const;

    // Converts in runs, or in blocks that are transposed with vectors, once from each start.
    void copy(const KernelTable &table, const Byte *source, nk_type_t from, Byte *target, nk_type_t to,
              std::span<const Start> starts = origin);

    // Calls visit(source offset, target offset) for every turn of the loops from `first` on.
    template <class Visit>
    void for_turns(size_t first, const Visit &visit) const {
        size_t turns[max_loops];
        for (size_t level = first; level < count_; ++level) turns[level] = 0;
        for (ptrdiff_t source = 0, target = 0;;) {
            visit(source, target);
            size_t level = first;
            for (; level < count_ && ++turns[level] == loops_[level].count; turns[level++] = 0) {
                source -= offset(turns[level] - 1, loops_[level].source_stride);
                target -= offset(turns[level] - 1, loops_[level].target_stride);
            }
            if (level >= count_) return;
            source += loops_[level].source_stride;
            target += loops_[level].target_stride;
        }
    }

  private:
    static constexpr Start origin[1] = {};

    ptrdiff_t widen_elements(ptrdiff_t size);

    Loop loops_[max_loops];
    size_t count_ = 0;
};

} // namespace nk::layout
