#include "ops/pack/layout.hpp"

#include "base/checked.hpp"

#include <nkernels/pack.h>

namespace nk {
namespace {

// Small enough that sealing after one change is quick, large enough that the table is a few pages for each gigabyte.
constexpr size_t chunk_bytes = size_t{256} << 10;
// An append may be storing the number of rows, and the seal, meanwhile. The rows that it counts are complete.
bool counts_atomically(const void *packed) { return reinterpret_cast<uintptr_t>(packed) % alignof(PackHeader) == 0; }

PackHeader read_unsealed_header(const void *packed) {
    if (!counts_atomically(packed)) return load<PackHeader>(packed);
    const auto &stored = *static_cast<const PackHeader *>(packed);
    return {stored.magic,
            stored.version,
            stored.layout,
            stored.kind,
            stored.type,
            __atomic_load_n(&stored.rows, __ATOMIC_ACQUIRE),
            stored.depth,
            stored.capacity,
            stored.bytes,
            {},
            0};
}

bool lay_out(PackLayout &layout) {
    // A row of depth elements, in bits, must be a size; the panel is then 16 times its bytes, and some padding.
    if (!(Checked(layout.depth) * elements[layout.type].bits * 4).fits()) return false;
    layout.panel_bytes = trailer_offset(layout.type, layout.depth) + trailer_bytes(layout.type);
    layout.panels = divide_up(layout.capacity, panel_lanes);
    layout.chunk_panels = larger(1, chunk_bytes / layout.panel_bytes);
    const Checked checksums_offset = Checked(layout.panels) * layout.panel_bytes + sizeof(PackHeader);
    const Checked bytes = checksums_offset + Checked(layout.chunks()) * checksum_bytes;
    layout.checksums_offset = checksums_offset.value();
    layout.bytes = bytes.value();
    return bytes.fits();
}

} // namespace

Status PackLayout::plan(nk_type_t type, size_t rows, size_t depth, size_t capacity, PackLayout &layout) {
    layout = {type, rows, depth, capacity};
    if (lay_out(layout)) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SIZE_OVERFLOW,
                   "a pack with a capacity of %zu rows (the columns of a product) and depth %zu overflows size_t",
                   capacity, depth);
}

Status PackLayout::read(const void *packed, const char *name, PackLayout &layout) {
    NK_TRY(require_pointer(packed, name));
    if (load<uint64_t>(packed) != pack_magic)
        return NK_FAIL(NK_ERROR_NOT_A_PACK, "%s is not a pack: it does not start with the magic number", name);
    const PackHeader header = read_unsealed_header(packed);
    if (header.version > pack_version)
        return NK_FAIL(NK_ERROR_PACK_VERSION, "%s has format version %u, but this library reads versions up to %u",
                       name, header.version, pack_version);
    if (header.version == 0 || header.layout != panel_layout || header.kind != NK_PACK_MATRIX ||
        !is_storable(header.type))
        return NK_FAIL(NK_ERROR_PACK_CORRUPT, "%s has an unknown version (%u), layout (%u), kind (%d) or type (%d)",
                       name, header.version, header.layout, header.kind, header.type);
    layout = {header.type, header.rows, header.depth, header.capacity};
    if (header.rows > header.capacity || !lay_out(layout) || layout.bytes != header.bytes)
        return NK_FAIL(NK_ERROR_PACK_CORRUPT, "%s is corrupt: the shape and the size in its header disagree", name);
    return NK_SUCCESS;
}

void PackLayout::publish_rows(Byte *packed) const {
    Byte *const field = packed + offsetof(PackHeader, rows);
    if (counts_atomically(packed))
        __atomic_store_n(reinterpret_cast<uint64_t *>(field), rows, __ATOMIC_RELEASE);
    else
        store(field, uint64_t{rows});
}

PackHeader PackLayout::header() const {
    return {pack_magic, pack_version, panel_layout, NK_PACK_MATRIX, type, rows, depth, capacity, bytes, {}, 0};
}

Matrix PackLayout::matrix(const void *packed, size_t first, size_t count) const {
    const Byte *panel = static_cast<const Byte *>(packed) + panel_offset(first / panel_lanes);
    return {{panel, as_stride(panel_bytes), 0}, type, count, depth, true, first % panel_lanes};
}

} // namespace nk
