// Tensors after their descriptors have been checked, and the dense matrices and vectors that operations cut from them.
#pragma once

#include "base/grid.hpp"

#include <nkernels/tensor.h>

namespace nk {

// A strided matrix that does not record its element type. Inputs have this form too, and are then only read. A vector
// is one row.
struct Dense {
    Grid grid;
    size_t rows = 0;
    size_t columns = 0;

    [[nodiscard]] bool empty() const { return rows == 0 || columns == 0; }
    [[nodiscard]] Byte *at(size_t row, size_t column) const { return grid.at(row, column).data; }
    [[nodiscard]] ConstGrid source() const { return grid.read_only(); }
    [[nodiscard]] Dense transposed() const { return {grid.transposed(), columns, rows}; }

    // The submatrix that starts at (row, column), clipped to the matrix and to the given size.
    [[nodiscard]] Dense part(size_t row, size_t column, size_t most_rows = SIZE_MAX,
                             size_t most_columns = SIZE_MAX) const {
        return {grid.at(row, column), smaller(most_rows, rows - row), smaller(most_columns, columns - column)};
    }
    [[nodiscard]] Dense row(size_t index, size_t first_column = 0) const { return part(index, first_column, 1); }
};

// Every stride is explicit, and 0 where one element serves a whole axis.
struct Tensor {
    Byte *data = nullptr;
    nk_type_t type = NK_TYPE_NONE; // none for an output that is not wanted
    size_t rank = 0;
    size_t shape[NK_MAX_RANK];
    ptrdiff_t strides[NK_MAX_RANK];

    [[nodiscard]] bool is_present() const { return type != NK_TYPE_NONE; }
};

// The batch axes of a tensor: those that remain without the axes of one matrix or vector.
struct Batch {
    size_t rank = 0;
    size_t shape[NK_MAX_RANK];
    size_t items = 1;
};

// One matrix for each item of a batch.
struct Stack {
    Dense first;
    bool is_present = false;
    ptrdiff_t strides[NK_MAX_RANK] = {};

    [[nodiscard]] Dense item(const Batch &batch, size_t index) const {
        Dense matrix = first;
        for (size_t axis = batch.rank; axis-- > 1; index /= batch.shape[axis])
            matrix.grid.data += offset(index % batch.shape[axis], strides[axis]);
        matrix.grid.data += offset(index, strides[0]);
        return matrix;
    }
};

} // namespace nk
