#include "ops/pack/frame.hpp"

#include <cstring>
#include <iterator>

namespace nk::pack {
namespace {

// Indexed by nk_pack_kind_t.
constexpr struct {
    const char *name;
    uint32_t layout;
} kinds[] = {{nullptr, 0},
             {"a plain matrix", panel_layout},
             {"attention's keys and values", kv_block_layout},
             {"an encoded matrix", encoded_layout},
             {"filters", filter_layout},
             {"compressed vectors", compressed_layout}};

} // namespace

bool Frame::enclose(Checked contents) {
    const Checked end = contents + sizeof(PackHeader);
    checksums_offset = end.value();
    const Checked whole = end + Checked(chunks()) * checksum_bytes;
    bytes = whole.value();
    return whole.fits();
}

bool counts_atomically(const void *packed) { return reinterpret_cast<uintptr_t>(packed) % alignof(PackHeader) == 0; }

nk_pack_kind_t claimed_kind(const void *packed) {
    if (packed == nullptr || load<uint64_t>(packed) != pack_magic) return 0;
    return load<nk_pack_kind_t>(static_cast<const Byte *>(packed) + offsetof(PackHeader, kind));
}

Status require_kind(nk_pack_kind_t kind, const PackHeader &header, const char *name) {
    if (header.kind == kind) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_TYPE_MISMATCH, "%s is a pack of %s, not of %s", name, kinds[header.kind].name,
                   kinds[kind].name);
}

Status read_header_of(nk_pack_kind_t kind, const void *packed, const char *name, PackHeader &header) {
    NK_TRY(require_pointer(packed, name));
    if (load<uint64_t>(packed) != pack_magic)
        return NK_FAIL(NK_ERROR_NOT_A_PACK, "%s is not a pack: it does not start with the magic number", name);
    // An append may be storing the number of rows, and the seal, meanwhile. The rows that it counts are complete.
    const auto *bytes = static_cast<const Byte *>(packed);
    const Byte *const rows = bytes + offsetof(PackHeader, rows);
    constexpr size_t after_rows = offsetof(PackHeader, depth);
    std::memcpy(&header, bytes, offsetof(PackHeader, rows));
    header.rows = counts_atomically(packed)
                      ? __atomic_load_n(reinterpret_cast<const uint64_t *>(rows), __ATOMIC_ACQUIRE)
                      : load<uint64_t>(rows);
    std::memcpy(reinterpret_cast<Byte *>(&header) + after_rows, bytes + after_rows,
                offsetof(PackHeader, seal) - after_rows);
    header.seal = 0;
    if (header.version > pack_version)
        return NK_FAIL(NK_ERROR_PACK_VERSION, "%s has format version %u, but this library reads versions up to %u",
                       name, header.version, pack_version);
    if (header.version == 0 || header.kind <= 0 || header.kind >= std::ssize(kinds) ||
        header.layout != kinds[header.kind].layout)
        return NK_FAIL(NK_ERROR_PACK_CORRUPT, "%s has an unknown version (%u), layout (%u) or kind (%d)", name,
                       header.version, header.layout, header.kind);
    return require_kind(kind, header, name);
}

Status require_same_header(const PackHeader &stored, const PackHeader &implied, const char *name) {
    if (std::memcmp(&stored, &implied, sizeof stored) == 0) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_PACK_CORRUPT,
                   "%s is corrupt: the type, the shape, the size and the reserved bytes of its header disagree", name);
}

} // namespace nk::pack
