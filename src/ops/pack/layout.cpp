#include "ops/pack/layout.hpp"

namespace nk::pack {
namespace {

bool lay_out(PackLayout &layout) {
    // Check that a row's bits fit size_t with room to spare, since a panel takes 16 times the row's bytes and some
    // padding.
    if (!(Checked(layout.depth) * elements[layout.type].bits * 4).fits()) return false;
    layout.panel_bytes = trailer_offset(layout.type, layout.depth) + trailer_bytes(layout.type);
    layout.panels = divide_up(layout.capacity, panel_lanes);
    layout.chunk_panels = larger(1, usual_chunk_bytes / layout.panel_bytes);
    layout.chunk_bytes = layout.chunk_panels * layout.panel_bytes;
    return layout.enclose(Checked(layout.panels) * layout.panel_bytes);
}

} // namespace

Status PackLayout::plan(nk_type_t type, size_t rows, size_t depth, size_t capacity, PackLayout &layout) {
    layout = {{}, type, rows, depth, capacity};
    if (lay_out(layout)) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SIZE_OVERFLOW,
                   "a pack with a capacity of %zu rows (the columns of a product) and depth %zu overflows size_t",
                   capacity, depth);
}

Status PackLayout::read(const void *packed, const char *name, PackLayout &layout) {
    PackHeader header;
    NK_TRY(read_header_of(NK_PACK_MATRIX, packed, name, header));
    layout = {{}, header.type, header.rows, header.depth, header.capacity};
    const bool is_sound = is_storable(header.type) && header.rows <= header.capacity && lay_out(layout);
    return require_same_header(header, is_sound ? layout.header() : PackHeader{}, name);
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
            .layout = panel_layout,
            .kind = NK_PACK_MATRIX,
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
            .columns = depth,
            .packed = true,
            .first_lane = first % panel_lanes};
}

} // namespace nk::pack
