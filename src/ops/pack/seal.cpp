#include "ops/pack/seal.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <isa-l/crc.h>

namespace nk {
namespace {

constexpr size_t seal_offset = offsetof(PackHeader, seal);

// The bit above the CRC tells a checksum from the zero of an unsealed chunk.
uint64_t checksum(const Byte *bytes, size_t count) { return uint64_t{1} << 32 | crc32_gzip_refl(0, bytes, count); }

uint64_t chunk_checksum(const PackLayout &layout, const Byte *packed, size_t chunk) {
    const Range panels = Range{0, layout.panels}.from(chunk * layout.chunk_panels, layout.chunk_panels);
    return checksum(packed + layout.panel_offset(panels.begin), panels.size() * layout.panel_bytes);
}

template <class Visit>
Status for_chunks(const PackLayout &layout, const Execution &execution, const Visit &visit) {
    const double cycles = static_cast<double>(layout.chunk_panels * layout.panel_bytes) / 8;
    return run_ranges(execution, {0, layout.chunks()}, 1, cycles, [&](Range chunks) {
        for (size_t chunk = chunks.begin; chunk < chunks.end; ++chunk) visit(chunk);
    });
}

} // namespace

Status seal(const PackLayout &layout, Byte *packed, const Execution &execution) {
    if (load<uint64_t>(packed + seal_offset) != 0) return NK_SUCCESS;
    NK_TRY(for_chunks(layout, execution, [&](size_t chunk) {
        Byte *const entry = packed + layout.checksum_offset(chunk);
        if (load<uint64_t>(entry) == 0) store(entry, chunk_checksum(layout, packed, chunk));
    }));
    store(packed + seal_offset, checksum(packed, seal_offset));
    return NK_SUCCESS;
}

Status verify_structure(const Byte *packed, size_t bytes, PackLayout &layout) {
    if (bytes != 0) NK_TRY(require_pointer(packed, "packed"));
    if (bytes < sizeof(PackHeader)) {
        if (bytes != 0 && std::memcmp(packed, &pack_magic, smaller(bytes, sizeof pack_magic)) != 0)
            return NK_FAIL(NK_ERROR_NOT_A_PACK, "packed is not a pack: it does not start with the magic number");
        return NK_FAIL(NK_ERROR_PACK_TRUNCATED, "packed is cut short: it has %zu bytes, and a header alone takes %zu",
                       bytes, sizeof(PackHeader));
    }
    NK_TRY(PackLayout::read(packed, "packed", layout));
    const auto header = load<PackHeader>(packed);
    if (header.seal != 0 && header.seal != checksum(packed, seal_offset))
        return NK_FAIL(NK_ERROR_PACK_CORRUPT, "packed is corrupt: its header fails its checksum");
    if (std::any_of(std::begin(header.reserved), std::end(header.reserved), [](uint64_t word) { return word != 0; }))
        return NK_FAIL(NK_ERROR_PACK_CORRUPT, "packed is corrupt: reserved bytes of its header are not zero");
    if (bytes < layout.bytes)
        return NK_FAIL(NK_ERROR_PACK_TRUNCATED, "packed is cut short: it has %zu bytes of %zu", bytes, layout.bytes);
    return NK_SUCCESS;
}

Status verify_checksums(const PackLayout &layout, const Byte *packed, const Execution &execution) {
    if (load<uint64_t>(packed + seal_offset) == 0)
        return NK_FAIL(NK_ERROR_PACK_UNSEALED, "packed is not sealed: call nk_packed_seal after its last change");
    std::atomic<size_t> first_bad{SIZE_MAX};
    NK_TRY(for_chunks(layout, execution, [&](size_t chunk) {
        size_t known = first_bad.load();
        if (chunk > known ||
            load<uint64_t>(packed + layout.checksum_offset(chunk)) == chunk_checksum(layout, packed, chunk))
            return;
        while (chunk < known && !first_bad.compare_exchange_weak(known, chunk)) {
        }
    }));
    if (first_bad == SIZE_MAX) return NK_SUCCESS;
    const size_t chunk_rows = layout.chunk_panels * panel_lanes;
    return NK_FAIL(NK_ERROR_PACK_CORRUPT, "packed is corrupt: chunk %zu, with rows %zu to %zu, fails its checksum",
                   first_bad.load(), first_bad * chunk_rows,
                   smaller(layout.capacity, (first_bad + 1) * chunk_rows) - 1);
}

} // namespace nk
