// Writes a stored pack, whole or one window of its rows at a time.
#pragma once

#include "contract/table.hpp"
#include "ops/pack/layout.hpp"
#include "runtime/work.hpp"

namespace nk::pack {

// Stores the rows of `source` as rows `first` onwards of the pack, or those of them in `window`, which counts in the
// pack's rows. Writes only their lanes.
Status store_rows(const KernelTable &table, const Matrix &source, const PackLayout &layout, size_t first, Range window,
                  Byte *packed, const Execution &execution);

// Fills the lanes of a range of the pack's rows with zeros.
void clear_rows(const PackLayout &layout, Range rows, Byte *packed);

// Packs one window of the rows. The window with row 0 also writes the header, and the one with the last row writes the
// padding and clears the checksums. For a pack without rows, part 0 does both.
Status pack(const KernelTable &table, const Matrix &source, const PackLayout &layout, Range window, Byte *packed,
            const Execution &execution);

// The second half of `pack`, for a caller that has stored the window's rows itself.
void finish_window(const PackLayout &layout, Range rows, Byte *packed, const Execution &execution);

} // namespace nk::pack
