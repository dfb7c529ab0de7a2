#include "ops/layout/nest.hpp"

#include "ops/convert/blocks.hpp"

#include <algorithm>
#include <cstdlib>

namespace nk {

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

void Nest::copy(const KernelTable &table, const Byte *source, nk_type_t from, Byte *target, nk_type_t to) {
    simplify();
    const ptrdiff_t size = as_stride(bytes_of(from, 1));
    while (count_ < 2) loops_[count_++] = {1, size, as_stride(bytes_of(to, 1))};
    // The two loops of a block are those along which the target and the source are adjacent.
    Loop *const end = loops_ + count_;
    Loop *const adjacent = std::find_if(loops_, end, [&](const Loop &loop) { return loop.source_stride == size; });
    if (adjacent != loops_ && adjacent != end) std::rotate(loops_ + 1, adjacent, adjacent + 1);
    const Loop columns = loops_[0];
    const size_t run_bytes = columns.count * static_cast<size_t>(size);
    const bool are_short_runs =
        from == to && adjacent == loops_ && columns.target_stride == size && run_bytes <= longest_short_run;
    const auto copy_block = [&](ptrdiff_t read, ptrdiff_t written, const Loop &rows) {
        const ConstGrid block{source + read, rows.source_stride, columns.source_stride};
        const Grid place{target + written, rows.target_stride, columns.target_stride};
        if (are_short_runs)
            table.transposes->copy_runs(block.data, block.row_stride, rows.count, run_bytes, place.data,
                                        place.row_stride);
        else if (from == to)
            copy_elements(table, block, place, rows.count, columns.count, static_cast<size_t>(size));
        else
            read_all(table, {block, from, rows.count, columns.count}, to, place);
    };
    // A few short runs are not worth a call. The next loop then gives the rows, a first-level cache's worth at a time.
    constexpr size_t cached_bytes = 16 << 10;
    const size_t chunk = count_ > 2 && adjacent == loops_ && loops_[2].count > loops_[1].count
                             ? cached_bytes / (run_bytes * loops_[1].count)
                             : 0;
    if (chunk <= loops_[1].count) {
        for_turns(2, [&](ptrdiff_t read, ptrdiff_t written) { copy_block(read, written, loops_[1]); });
        return;
    }
    const Loop few = loops_[1];
    const Loop many = loops_[2];
    for_turns(3, [&](ptrdiff_t read, ptrdiff_t written) {
        for (size_t first = 0; first < many.count; first += chunk)
            for (size_t turn = 0; turn < few.count; ++turn)
                copy_block(read + offset(first, many.source_stride) + offset(turn, few.source_stride),
                           written + offset(first, many.target_stride) + offset(turn, few.target_stride),
                           {smaller(chunk, many.count - first), many.source_stride, many.target_stride});
    });
}

} // namespace nk
