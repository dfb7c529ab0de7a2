#include "ops/layout/nest.hpp"

#include "ops/convert/blocks.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>

namespace nk::layout {

void Nest::simplify() {
    std::sort(loops_, loops_ + count_,
              [](const Loop &a, const Loop &b) { return std::abs(a.target_stride) < std::abs(b.target_stride); });
    size_t kept = 0;
    for (const Loop &loop : loops()) {
        Loop *const finer = kept != 0 ? &loops_[kept - 1] : nullptr;
        if (finer != nullptr && loop.source_stride == offset(finer->count, finer->source_stride) &&
            loop.target_stride == offset(finer->count, finer->target_stride))
            finer->count *= loop.count;
        else
            loops_[kept++] = loop;
    }
    count_ = kept;
}

bool Nest::keeps_apart(size_t size) const {
    for (const Loop &loop : loops()) {
        const auto step = static_cast<size_t>(std::abs(loop.target_stride));
        if (step < size) return false;
        size += (loop.count - 1) * step;
    }
    return true;
}

// Where short runs are transposed, as in a blocked tensor, each becomes one element. Returns the size of an element.
ptrdiff_t Nest::widen_elements(ptrdiff_t size) {
    constexpr size_t fewest_runs = 32; // that repay the call of a transposition
    constexpr ptrdiff_t narrowest_vector = 16;
    if (count_ < 3 || loops_[0].source_stride != size || loops_[0].target_stride != size) return size;
    const ptrdiff_t run = offset(loops_[0].count, size);
    if (run > as_stride(line_bytes) || !std::has_single_bit(loops_[0].count) || loops_[1].target_stride != run)
        return size;
    if (std::none_of(loops_ + 2, loops_ + count_, [&](const Loop &loop) {
            return loop.source_stride == run && loop.count * loops_[1].count >= fewest_runs &&
                   offset(smaller(loop.count, loops_[1].count), run) >= narrowest_vector;
        }))
        return size;
    std::copy(loops_ + 1, loops_ + count_, loops_);
    --count_;
    return run;
}

void Nest::copy(const KernelTable &table, const Byte *source, nk_type_t from, Byte *target, nk_type_t to,
                std::span<const Start> starts) {
    simplify();
    ptrdiff_t size = as_stride(bytes_of(from, 1));
    if (from == to && count_ == 1 && loops_[0].source_stride == size && loops_[0].target_stride == size) {
        for (const Start &start : starts)
            std::memcpy(target + start.target, source + start.source, bytes_of(from, loops_[0].count));
        return;
    }
    if (from == to) size = widen_elements(size);
    while (count_ < 2) loops_[count_++] = {1, size, as_stride(bytes_of(to, 1))};
    // The two loops of a block are those along which the target and the source are adjacent.
    Loop *const end = loops_ + count_;
    Loop *const adjacent = std::find_if(loops_, end, [&](const Loop &loop) { return loop.source_stride == size; });
    if (adjacent != loops_ && adjacent != end) std::rotate(loops_ + 1, adjacent, adjacent + 1);
    const Loop columns = loops_[0];
    const auto copy_block = [&](ptrdiff_t read, ptrdiff_t written, const Loop &rows) {
        const ConstGrid block{source + read, rows.source_stride, columns.source_stride};
        const Grid place{target + written, rows.target_stride, columns.target_stride};
        if (from == to)
            convert::copy_elements(table, block, place, rows.count, columns.count, static_cast<size_t>(size));
        else
            convert::read_all(table, {block, from, rows.count, columns.count}, to, place);
    };
    const auto for_blocks = [&](size_t first_loop, const auto &visit) {
        for (const Start &start : starts)
            for_turns(first_loop,
                      [&](ptrdiff_t read, ptrdiff_t written) { visit(start.source + read, start.target + written); });
    };
    // A few short runs are not worth a call. The next loop then gives the rows, a first-level cache's worth at a time.
    constexpr size_t cached_bytes = 16 << 10;
    const size_t chunk = count_ > 2 && adjacent == loops_ && loops_[2].count > loops_[1].count
                             ? cached_bytes / (columns.count * static_cast<size_t>(size) * loops_[1].count)
                             : 0;
    if (chunk <= loops_[1].count) {
        for_blocks(2, [&](ptrdiff_t read, ptrdiff_t written) { copy_block(read, written, loops_[1]); });
        return;
    }
    const Loop few = loops_[1];
    const Loop many = loops_[2];
    for_blocks(3, [&](ptrdiff_t read, ptrdiff_t written) {
        for (size_t first = 0; first < many.count; first += chunk)
            for (size_t turn = 0; turn < few.count; ++turn)
                copy_block(read + offset(first, many.source_stride) + offset(turn, few.source_stride),
                           written + offset(first, many.target_stride) + offset(turn, few.target_stride),
                           {smaller(chunk, many.count - first), many.source_stride, many.target_stride});
    });
}

} // namespace nk::layout
