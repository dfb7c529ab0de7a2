#include "ops/seal/seal.hpp"

#include "ops/pack/layout.hpp"
#include "ops/seal/kinds.hpp"
#include <atomic>
#include <cstring>
#include <isa-l/crc.h>

namespace nk::seal {
namespace {

constexpr size_t seal_offset = offsetof(PackHeader, seal);

// The bit above the CRC tells a checksum from the zero of an unsealed chunk.
uint64_t checksum(const Byte *bytes, size_t count) { return uint64_t{1} << 32 | crc32_gzip_refl(0, bytes, count); }

Range chunk_range(const pack::Frame &frame, size_t chunk) {
    return Range{0, frame.checksums_offset}.from(sizeof(PackHeader) + chunk * frame.chunk_bytes, frame.chunk_bytes);
}

uint64_t chunk_checksum(const pack::Frame &frame, const Byte *packed, size_t chunk) {
    const Range bytes = chunk_range(frame, chunk);
    return checksum(packed + bytes.begin, bytes.size());
}

template <class Visit>
Status for_chunks(const pack::Frame &frame, const Execution &execution, const Visit &visit) {
    const double cycles = static_cast<double>(frame.chunk_bytes) / 8;
    return run_ranges(execution, {0, frame.chunks()}, 1, cycles, [&](Range chunks) {
        for (size_t chunk = chunks.begin; chunk < chunks.end; ++chunk) visit(chunk);
    });
}

} // namespace

Status seal(const pack::Frame &frame, Byte *packed, const Execution &execution) {
    if (load<uint64_t>(packed + seal_offset) != 0) return NK_SUCCESS;
    NK_TRY(for_chunks(frame, execution, [&](size_t chunk) {
        Byte *const entry = packed + frame.checksum_offset(chunk);
        if (load<uint64_t>(entry) == 0) store(entry, chunk_checksum(frame, packed, chunk));
    }));
    store(packed + seal_offset, checksum(packed, seal_offset));
    return NK_SUCCESS;
}

Status verify_structure(const Byte *packed, size_t bytes, pack::Frame &frame) {
    if (bytes != 0) NK_TRY(require_pointer(packed, "packed"));
    if (bytes < sizeof(PackHeader)) {
        if (bytes != 0 && std::memcmp(packed, &pack_magic, smaller(bytes, sizeof pack_magic)) != 0)
            return NK_FAIL(NK_ERROR_NOT_A_PACK, "packed is not a pack: it does not start with the magic number");
        return NK_FAIL(NK_ERROR_PACK_TRUNCATED, "packed is cut short: it has %zu bytes, and a header alone takes %zu",
                       bytes, sizeof(PackHeader));
    }
    PackHeader header;
    NK_TRY(read_any_pack(packed, "packed", header, frame));
    if (const auto stored = load<uint64_t>(packed + seal_offset);
        stored != 0 && stored != checksum(packed, seal_offset))
        return NK_FAIL(NK_ERROR_PACK_CORRUPT, "packed is corrupt: its header fails its checksum");
    if (bytes < frame.bytes)
        return NK_FAIL(NK_ERROR_PACK_TRUNCATED, "packed is cut short: it has %zu bytes of %zu", bytes, frame.bytes);
    return NK_SUCCESS;
}

Status verify_checksums(const pack::Frame &frame, const Byte *packed, const Execution &execution) {
    if (load<uint64_t>(packed + seal_offset) == 0)
        return NK_FAIL(NK_ERROR_PACK_UNSEALED, "packed is not sealed: call nk_packed_seal after its last change");
    std::atomic<size_t> first_bad{SIZE_MAX};
    NK_TRY(for_chunks(frame, execution, [&](size_t chunk) {
        size_t known = first_bad.load();
        if (chunk > known ||
            load<uint64_t>(packed + frame.checksum_offset(chunk)) == chunk_checksum(frame, packed, chunk))
            return;
        while (chunk < known && !first_bad.compare_exchange_weak(known, chunk)) {
        }
    }));
    if (first_bad == SIZE_MAX) return NK_SUCCESS;
    pack::PackLayout layout;
    if (const Range bytes = chunk_range(frame, first_bad);
        pack::PackLayout::read(packed, "packed", layout) != NK_SUCCESS)
        return NK_FAIL(NK_ERROR_PACK_CORRUPT, "packed is corrupt: chunk %zu, with bytes %zu to %zu, fails its checksum",
                       first_bad.load(), bytes.begin, bytes.end - 1);
    const size_t chunk_rows = layout.chunk_panels * panel_lanes;
    return NK_FAIL(NK_ERROR_PACK_CORRUPT, "packed is corrupt: chunk %zu, with rows %zu to %zu, fails its checksum",
                   first_bad.load(), first_bad * chunk_rows,
                   smaller(layout.capacity, (first_bad + 1) * chunk_rows) - 1);
}

} // namespace nk::seal
