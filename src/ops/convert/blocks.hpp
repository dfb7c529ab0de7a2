// Moves a block of a matrix from any storage and type into any other. Everything that is not already in the form that
// a kernel wants comes through here, so kernels see only plain rows and panels.
#pragma once

#include "base/range.hpp"
#include "contract/table.hpp"
#include "ops/matrix.hpp"

namespace nk {

// Copies rows x columns elements of `bytes` each, which is 1, 2, 4 or 8.
void copy_elements(const KernelTable &table, ConstGrid source, Grid target, size_t rows, size_t columns, size_t bytes);

// Writes `rows` x `columns` of `source` to `target`, as `type`. The columns begin at a multiple of 32.
void read_block(const KernelTable &table, const Matrix &source, Range rows, Range columns, nk_type_t type, Grid target);

} // namespace nk
