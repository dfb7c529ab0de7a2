#include "ops/pack/edit.hpp"

#include "ops/pack/pack.hpp"

#include <algorithm>
#include <cstring>

namespace nk::pack {
namespace {

// Copies one lane of `count` arrays of 16 lanes.
template <class Lane>
void copy_lane(const Byte *source, Byte *target, size_t count) {
    for (size_t at = 0; at < count * panel_lanes * sizeof(Lane); at += panel_lanes * sizeof(Lane))
        store(target + at, load<Lane>(source + at));
}

} // namespace

void unseal(const PackLayout &layout, Range rows, Byte *packed) {
    const auto contents_before = [&](size_t panel) { return layout.panel_offset(panel) - sizeof(PackHeader); };
    const size_t first = contents_before(rows.begin / panel_lanes) / layout.chunk_bytes;
    const size_t end = divide_up(contents_before(divide_up(rows.end, panel_lanes)), layout.chunk_bytes);
    store(packed + offsetof(PackHeader, seal), uint64_t{0});
    std::memset(packed + layout.checksum_offset(first), 0, (end - first) * checksum_bytes);
}

Status write_rows(const KernelTable &table, const Matrix &source, size_t first, PackLayout layout, Byte *packed,
                  const Execution &execution) {
    const Range rows{first, first + source.rows};
    if (rows.empty()) return NK_SUCCESS;
    unseal(layout, rows, packed);
    NK_TRY(store_rows(table, source, layout, first, rows, packed, execution));
    layout.rows = larger(layout.rows, rows.end);
    layout.publish_rows(packed);
    return NK_SUCCESS;
}

void move_row(const PackLayout &layout, size_t from, size_t to, Byte *packed) {
    unseal(layout, {to, to + 1}, packed);
    layout.for_parts([&](size_t start, size_t bytes, size_t count) {
        const auto lane_of = [&](size_t row) {
            return packed + layout.panel_offset(row / panel_lanes) + start + row % panel_lanes * bytes;
        };
        (bytes == 2   ? copy_lane<uint16_t>
         : bytes == 4 ? copy_lane<uint32_t>
                      : copy_lane<uint64_t>)(lane_of(from), lane_of(to), count);
    });
}

void truncate(size_t rows, PackLayout layout, Byte *packed) {
    const Range removed{rows, layout.rows};
    if (removed.empty()) return;
    unseal(layout, removed, packed);
    layout.rows = rows;
    layout.publish_rows(packed);
    clear_rows(layout, removed, packed);
}

size_t remove_rows(const PackLayout &layout, std::span<int64_t> rows, Byte *packed, Byte *moved_from, Byte *moved_to) {
    std::sort(rows.begin(), rows.end());
    const auto end = std::unique(rows.begin(), rows.end());
    const int64_t kept = static_cast<int64_t>(layout.rows) - (end - rows.begin());
    // Both the gaps and the rows that fill them go in increasing order, so each panel is fetched once.
    const auto gaps_end = std::lower_bound(rows.begin(), end, kept);
    auto removed = gaps_end;
    int64_t from = kept;
    size_t moved = 0;
    for (auto gap = rows.begin(); gap != gaps_end; ++gap, ++from, ++moved) {
        for (; removed != end && *removed == from; ++removed) ++from;
        move_row(layout, static_cast<size_t>(from), static_cast<size_t>(*gap), packed);
        store(moved_from + moved * sizeof from, from);
        store(moved_to + moved * sizeof from, *gap);
    }
    truncate(static_cast<size_t>(kept), layout, packed);
    return moved;
}

void change_capacity(const PackLayout &old, const Byte *packed, size_t readable, const PackLayout &layout,
                     Byte *target) {
    const size_t shared_panels = smaller(old.panels, layout.panels);
    const size_t shared_end = layout.panel_offset(shared_panels);
    // A last chunk that gains or loses panels loses its checksum.
    size_t kept_chunks =
        old.panels == layout.panels ? layout.chunks() : (shared_end - sizeof(PackHeader)) / layout.chunk_bytes;
    if (readable < old.bytes) kept_chunks = 0;
    if (target != packed) std::memcpy(target, packed, shared_end);
    if (kept_chunks != 0)
        std::memmove(target + layout.checksums_offset, packed + old.checksums_offset, kept_chunks * checksum_bytes);
    std::memset(target + shared_end, 0, layout.checksums_offset - shared_end);
    std::memset(target + layout.checksum_offset(kept_chunks), 0, layout.bytes - layout.checksum_offset(kept_chunks));
    if (layout.capacity != old.capacity) store(target, layout.header());
}

} // namespace nk::pack
