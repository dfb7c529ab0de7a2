#include "ops/pack/edit.hpp"

#include "ops/pack/pack.hpp"

#include <cstring>

namespace nk::pack {
namespace {

void unseal(const PackLayout &layout, Range rows, Byte *packed) {
    const size_t chunk_rows = layout.chunk_panels * panel_lanes;
    const size_t first = rows.begin / chunk_rows;
    store(packed + offsetof(PackHeader, seal), uint64_t{0});
    std::memset(packed + layout.checksum_offset(first), 0, (divide_up(rows.end, chunk_rows) - first) * checksum_bytes);
}

} // namespace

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

void truncate(const KernelTable &table, size_t rows, PackLayout layout, Byte *packed) {
    const Range removed{rows, layout.rows};
    if (removed.empty()) return;
    unseal(layout, removed, packed);
    layout.rows = rows;
    layout.publish_rows(packed);
    clear_rows(table, layout, removed, packed);
}

void change_capacity(const PackLayout &old, const Byte *packed, size_t readable, const PackLayout &layout,
                     Byte *target) {
    const size_t shared_panels = smaller(old.panels, layout.panels);
    const size_t shared_end = layout.panel_offset(shared_panels);
    // A last chunk that gains or loses panels loses its checksum.
    size_t kept_chunks = old.panels == layout.panels ? layout.chunks() : shared_panels / layout.chunk_panels;
    if (readable < old.bytes) kept_chunks = 0;
    if (target != packed) std::memcpy(target, packed, shared_end);
    if (kept_chunks != 0)
        std::memmove(target + layout.checksums_offset, packed + old.checksums_offset, kept_chunks * checksum_bytes);
    std::memset(target + shared_end, 0, layout.checksums_offset - shared_end);
    std::memset(target + layout.checksum_offset(kept_chunks), 0, layout.bytes - layout.checksum_offset(kept_chunks));
    if (layout.capacity != old.capacity) store(target, layout.header());
}

} // namespace nk::pack
