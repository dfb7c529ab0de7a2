// Some rows and columns of a matrix, seen as one plain row of f32. Many short rows then cost one conversion.
#pragma once

#include "ops/convert/blocks.hpp"

namespace nk::layers {

struct Block {
    Range rows;
    Range columns;

    [[nodiscard]] size_t size() const { return rows.size() * columns.size(); }
    [[nodiscard]] size_t row_bytes() const { return columns.size() * sizeof(float); }

    [[nodiscard]] bool is_plain_in(const Matrix &matrix) const {
        return matrix.type == NK_TYPE_F32 && matrix.has_plain_rows() &&
               (rows.size() == 1 || matrix.grid.row_stride == as_stride(row_bytes()));
    }

    // In place if it is stored so, and otherwise in `buffer`.
    const Byte *read(const KernelTable &table, const Matrix &source, Byte *buffer) const {
        if (is_plain_in(source)) return source.grid.at(rows.begin, columns.begin).data;
        if (rows.size() == 1) return convert::row_as_f32(table, source, rows.begin, columns, buffer);
        convert::read_block(table, source, rows, columns, NK_TYPE_F32, plain_rows(buffer, row_bytes(), NK_TYPE_F32));
        return buffer;
    }

    // Where to compute values for `write`, which then has nothing to do if that is the target itself.
    Byte *place(const Output &target, Byte *buffer) const {
        return is_plain_in(target.read_only()) ? target.grid.at(rows.begin, columns.begin).data : buffer;
    }

    void write(const KernelTable &table, const Byte *floats, const Output &target) const {
        const Grid corner = target.grid.at(rows.begin, columns.begin);
        const Matrix source{{floats, as_stride(row_bytes()), sizeof(float)}, NK_TYPE_F32, rows.size(), columns.size()};
        if (corner.data != floats) convert::read_all(table, source, target.type, corner);
    }
};

} // namespace nk::layers
