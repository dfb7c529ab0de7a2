// Moves a block of a matrix from any storage and type into any other. Everything that is not already in the form that
// a kernel wants comes through here, so kernels see only plain rows and panels.
#pragma once

#include "base/range.hpp"
#include "contract/table.hpp"
#include "ops/matrix.hpp"

namespace nk::convert {

// Beyond this many bytes, a call of memcpy for each row beats the kernel copy_runs.
inline constexpr size_t longest_short_run = 1024;

// The block of `grid` that starts at a row and a column. Where elements share bytes, the column must begin a byte.
template <class AnyGrid>
AnyGrid block_at(AnyGrid grid, nk_type_t type, size_t row, size_t column) {
    return grid.at(row, elements[type].bits < 8 ? bytes_of(type, column) : column);
}

// Copies rows x columns elements of `bytes` each, which is 1, 2, 4 or 8; or up to 64 in a transposition.
void copy_elements(const KernelTable &table, ConstGrid source, Grid target, size_t rows, size_t columns, size_t bytes);

// Writes `rows` x `columns` of `source` to `target`, as `type`. In a pack, an encoded matrix, or where elements share
// bytes, the columns begin at a multiple of 32.
void read_block(const KernelTable &table, const Matrix &source, Range rows, Range columns, nk_type_t type, Grid target);

// The same for all of it.
inline void read_all(const KernelTable &table, const Matrix &source, nk_type_t type, Grid target) {
    read_block(table, source, {0, source.rows}, {0, source.columns}, type, target);
}

// Some of one row as f32: in place if it is stored so, and otherwise in `buffer`.
const Byte *row_as_f32(const KernelTable &table, const Matrix &source, size_t row, Range columns, Byte *buffer);

// Writes f32 values, converted, to some of one row of a target whose elements are whole bytes.
void write_row(const KernelTable &table, const Byte *floats, const Output &target, size_t row, Range columns);

// Where to compute the f32 values for write_row: in the target itself if it holds plain f32, which saves the copy, and
// otherwise in `buffer`.
inline Byte *place_for_row(const Output &target, size_t row, Range columns, Byte *buffer) {
    return target.type == NK_TYPE_F32 && target.has_plain_rows() ? target.grid.at(row, columns.begin).data : buffer;
}

} // namespace nk::convert
