// Changes a pack in place. Every edit leaves the bytes that packing anew would, and clears the checksums it outdates.
#pragma once

#include "contract/table.hpp"
#include "ops/pack/layout.hpp"
#include "runtime/work.hpp"

namespace nk::pack {

// Stores `source` as the rows from `first` on, which may extend the pack up to its capacity.
Status write_rows(const KernelTable &table, const Matrix &source, size_t first, PackLayout layout, Byte *packed,
                  const Execution &execution);

void truncate(const KernelTable &table, size_t rows, PackLayout layout, Byte *packed);

// `target` is apart from `packed`, or the same. Only the first `readable` bytes of `packed` still exist.
void change_capacity(const PackLayout &old, const Byte *packed, size_t readable, const PackLayout &layout,
                     Byte *target);

} // namespace nk::pack
