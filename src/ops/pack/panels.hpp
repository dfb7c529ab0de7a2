// Turns up to 16 rows into a panel, for a stored pack or on the fly.
#pragma once

#include "base/range.hpp"
#include "contract/table.hpp"
#include "ops/matrix.hpp"

namespace nk::pack {

// The bytes of each row that are packed and then measured at a time. They make 8 KiB of panel, which stays in the
// first-level cache.
inline constexpr size_t piece_row_bytes = 512;
inline size_t piece_depth(nk_type_t type) { return 8 * piece_row_bytes / elements[type].bits; }

// Writes the groups for a range of depth, which begins at a multiple of 32. Lanes without a row become zeros. Adds
// the groups to `trailer` unless that is null.
void pack_groups(const KernelTable &table, const Matrix &source, Range rows, Range depth, nk_type_t type, Byte *groups,
                 Byte *trailer);

// The 16 squared norms of a panel, from its trailer.
void read_norms(nk_type_t type, const Byte *trailer, double *norms);

// The squared norms that a pack of these rows would store, in whole panels.
void measure_rows(const KernelTable &table, const Matrix &source, Range rows, double *norms);

// Stores `rows` of `source`, at most most_whole_panels x 16, in whole panels that are `panel_bytes` apart.
inline constexpr size_t most_whole_panels = 32;
void pack_whole_panels(const KernelTable &table, const Matrix &source, Range rows, nk_type_t type, Byte *panels,
                       size_t panel_bytes);

// Stores `rows` of `source`, with their norms and sums, in `lanes` of a panel; lanes beyond the rows become zeros.
// Touches no other lane and reads nothing back, so that several threads can fill one panel.
void pack_lanes(const KernelTable &table, const Matrix &source, Range rows, nk_type_t type, Range lanes, Byte *panel);

} // namespace nk::pack
