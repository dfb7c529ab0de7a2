// Makes and edits packs of compressed vectors. contract/compressed.hpp explains the method.
#pragma once

#include "contract/table.hpp"
#include "ops/pack/layout.hpp"
#include "runtime/work.hpp"

namespace nk::compressed {

inline Basis basis_of(const pack::PackLayout &layout, const void *packed) {
    return {static_cast<const Byte *>(packed) + sizeof(PackHeader), layout.stored_depth()};
}

// Roughly the cycles that it takes to read and rotate one row.
inline double rotation_cycles(const Basis &basis) { return 5 * static_cast<double>(basis.depth); }

// Reads one row of a matrix into basis.depth floats, and rotates it.
void read_rotated(const KernelTable &table, const Basis &basis, const Matrix &source, size_t row, float *rotated);

// Writes a whole pack. `center` is one row, or null for the mean of the source.
Status compress(const KernelTable &table, const Matrix &source, const Matrix *center, const pack::PackLayout &layout,
                Byte *packed, const Execution &execution);

// The counterpart of pack::write_rows.
Status write_rows(const KernelTable &table, const Matrix &source, size_t first, pack::PackLayout layout, Byte *packed,
                  const Execution &execution);

} // namespace nk::compressed
