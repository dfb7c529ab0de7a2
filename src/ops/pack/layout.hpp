// Where everything is in a packed matrix: the header, the panels, then a checksum for each chunk of panels.
//
// Compressed vectors are a matrix of codes with two additions: their basis lies before the panels, and each panel ends
// with its rows' terms (contract/compressed.hpp).
#pragma once

#include "contract/compressed.hpp"
#include "ops/matrix.hpp"
#include "ops/pack/frame.hpp"

namespace nk::pack {

struct PackLayout : Frame {
    nk_type_t type = NK_TYPE_NONE;
    size_t rows = 0;
    size_t depth = 0;
    size_t capacity = 0;
    bool is_compressed = false;

    size_t basis_bytes = 0;
    size_t panel_bytes = 0; // with the trailer
    size_t panels = 0;
    size_t chunk_panels = 0;

    static Status plan(nk_type_t type, size_t rows, size_t depth, size_t capacity, PackLayout &layout,
                       bool is_compressed = false);

    // Reads and checks the header of a plain matrix that the argument `name` points to.
    static Status read(const void *packed, const char *name, PackLayout &layout);
    // The same for a pack that may also be compressed.
    static Status read_either(const void *packed, const char *name, PackLayout &layout);

    // Stores the number of rows in the header, after all earlier writes.
    void publish_rows(Byte *packed) const;

    [[nodiscard]] PackHeader header() const;
    [[nodiscard]] size_t panel_offset(size_t panel) const {
        return sizeof(PackHeader) + basis_bytes + panel * panel_bytes;
    }
    // The elements of a row in the panels.
    [[nodiscard]] size_t stored_depth() const { return is_compressed ? rotated_depth(depth) : depth; }

    // Calls visit(offset, lane bytes, count) for each part of a panel. A part is `count` arrays of 16 lanes.
    template <class Visit>
    void for_parts(const Visit &visit) const {
        const size_t norms = trailer_offset(type, stored_depth());
        const size_t words = norms + norms_bytes(type); // the sums, and then any terms
        visit(size_t{0}, lane_bytes(type), norms / group_bytes(type));
        visit(norms, sizeof(double), norms_bytes(type) != 0 ? size_t{1} : 0);
        visit(words, sizeof(uint32_t), (panel_bytes - words) / (panel_lanes * sizeof(uint32_t)));
    }

    // `count` rows of the pack at `packed`, from `first` on.
    [[nodiscard]] Matrix matrix(const void *packed, size_t first, size_t count) const;
};

} // namespace nk::pack
