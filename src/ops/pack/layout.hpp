// Where everything is in a packed matrix: the header, the panels, then a checksum for each chunk of panels.
#pragma once

#include "ops/matrix.hpp"
#include "ops/pack/frame.hpp"

namespace nk::pack {

struct PackLayout : Frame {
    nk_type_t type = NK_TYPE_NONE;
    size_t rows = 0;
    size_t depth = 0;
    size_t capacity = 0;

    size_t panel_bytes = 0; // with the trailer
    size_t panels = 0;
    size_t chunk_panels = 0;

    static Status plan(nk_type_t type, size_t rows, size_t depth, size_t capacity, PackLayout &layout);

    // Reads and checks the header of a pack that the argument `name` points to.
    static Status read(const void *packed, const char *name, PackLayout &layout);

    // Stores the number of rows in the header, after all earlier writes.
    void publish_rows(Byte *packed) const;

    [[nodiscard]] PackHeader header() const;
    [[nodiscard]] size_t panel_offset(size_t panel) const { return sizeof(PackHeader) + panel * panel_bytes; }

    // `count` rows of the pack at `packed`, from `first` on.
    [[nodiscard]] Matrix matrix(const void *packed, size_t first, size_t count) const;
};

} // namespace nk::pack
