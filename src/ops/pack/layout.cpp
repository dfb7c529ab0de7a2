#include "ops/pack/layout.hpp"

namespace nk::pack {
namespace {

bool lay_out(PackLayout &layout) {
    // Check that a row's bits fit size_t with room to spare, since a panel takes 16 times the row's bytes and some
    // padding.
    if (!(Checked(layout.depth) * elements[layout.type].bits * 4).fits()) return false;
    layout.panel_bytes = trailer_offset(layout.type, layout.stored_depth()) + trailer_bytes(layout.type);
    if (layout.is_compressed) {
        layout.basis_bytes = Basis::bytes(layout.stored_depth());
        layout.panel_bytes += sizeof(PanelTerms);
    }
    layout.panels = divide_up(layout.capacity, panel_lanes);
    layout.chunk_panels = larger(1, usual_chunk_bytes / layout.panel_bytes);
    layout.chunk_bytes = layout.chunk_panels * layout.panel_bytes;
    return layout.enclose(Checked(layout.panels) * layout.panel_bytes + layout.basis_bytes);
}

Status read_kind(nk_pack_kind_t kind, const void *packed, const char *name, PackLayout &layout) {
    PackHeader header;
    NK_TRY(read_header_of(kind, packed, name, header));
    layout = {{}, header.type, header.rows, header.depth, header.capacity, kind == NK_PACK_COMPRESSED};
    const bool has_elements = layout.is_compressed ? is_code_type(header.type) && header.depth <= deepest_compressed
                                                   : is_storable(header.type);
    const bool is_sound = has_elements && header.rows <= header.capacity && lay_out(layout);
    return require_same_header(header, is_sound ? layout.header() : PackHeader{}, name);
}

} // namespace

Status PackLayout::plan(nk_type_t type, size_t rows, size_t depth, size_t capacity, PackLayout &layout,
                        bool is_compressed) {
    layout = {{}, type, rows, depth, capacity, is_compressed};
    if (lay_out(layout)) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SIZE_OVERFLOW,
                   "a pack with a capacity of %zu rows (the columns of a product) and depth %zu overflows size_t",
                   capacity, depth);
}

Status PackLayout::read(const void *packed, const char *name, PackLayout &layout) {
    return read_kind(NK_PACK_MATRIX, packed, name, layout);
}

Status PackLayout::read_either(const void *packed, const char *name, PackLayout &layout) {
    return read_kind(claimed_kind(packed) == NK_PACK_COMPRESSED ? NK_PACK_COMPRESSED : NK_PACK_MATRIX, packed, name,
                     layout);
}

void PackLayout::publish_rows(Byte *packed) const {
    Byte *const field = packed + offsetof(PackHeader, rows);
    if (counts_atomically(packed))
        __atomic_store_n(reinterpret_cast<uint64_t *>(field), rows, __ATOMIC_RELEASE);
    else
        store(field, uint64_t{rows});
}

PackHeader PackLayout::header() const {
    return {.magic = pack_magic,
            .version = pack_version,
            .layout = is_compressed ? compressed_layout : panel_layout,
            .kind = is_compressed ? NK_PACK_COMPRESSED : NK_PACK_MATRIX,
            .type = type,
            .rows = rows,
            .depth = depth,
            .capacity = capacity,
            .bytes = bytes,
            .details = {},
            .seal = 0};
}

Matrix PackLayout::matrix(const void *packed, size_t first, size_t count) const {
    const Byte *panel = static_cast<const Byte *>(packed) + panel_offset(first / panel_lanes);
    return {.grid = {panel, as_stride(panel_bytes), 0},
            .type = type,
            .rows = count,
            .columns = stored_depth(),
            .packed = true,
            .first_lane = first % panel_lanes};
}

} // namespace nk::pack
