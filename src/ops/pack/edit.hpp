// Changes a pack in place. Every edit leaves the bytes that packing anew would, and clears the checksums it outdates.
#pragma once

#include "contract/table.hpp"
#include "ops/pack/layout.hpp"
#include "runtime/work.hpp"

namespace nk::pack {

// Clears the checksums that a change of these rows outdates.
void unseal(const PackLayout &layout, Range rows, Byte *packed);

// Stores `source` as the rows from `first` on, which may extend the pack up to its capacity.
Status write_rows(const KernelTable &table, const Matrix &source, size_t first, PackLayout layout, Byte *packed,
                  const Execution &execution);

// Overwrites one row with a copy of another.
void move_row(const PackLayout &layout, size_t from, size_t to, Byte *packed);

void truncate(size_t rows, PackLayout layout, Byte *packed);

// See nk_packed_remove. It reorders `rows`, and returns the number of moves.
size_t remove_rows(const PackLayout &layout, std::span<int64_t> rows, Byte *packed, Byte *moved_from, Byte *moved_to);

// `target` is apart from `packed`, or the same. Only the first `readable` bytes of `packed` still exist.
void change_capacity(const PackLayout &old, const Byte *packed, size_t readable, const PackLayout &layout,
                     Byte *target);

} // namespace nk::pack
