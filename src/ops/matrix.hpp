// The operands of an operation after their descriptors have been checked.
#pragma once

#include "base/grid.hpp"
#include "base/range.hpp"
#include "contract/panel.hpp"

namespace nk {

struct KernelTable;
namespace encoded {
struct Encoded;
}

// An input in one of four forms: strided, packed, gathered from another matrix, or encoded.
struct Matrix {
    // The elements of a strided matrix. For a packed one, `data` is the first panel and `row_stride` is the bytes from
    // one panel to the next.
    ConstGrid grid;
    nk_type_t type = NK_TYPE_NONE;
    size_t rows = 0;
    size_t columns = 0;
    bool packed = false;
    size_t first_lane = 0; // packed: where row 0 is in the first panel

    // Set for a gathered matrix, which has no grid. Its row i is row ids(0, i) of `gathered_from`. The ids are int64,
    // and an id of -1 gives a row whose values nobody should use.
    const Matrix *gathered_from = nullptr;
    ConstGrid ids = {};

    // The squared norms of the rows from first_measured on, if they are known. Rows that are gathered from this matrix,
    // which must be among those, are then not measured again.
    const double *norms = nullptr;
    size_t first_measured = 0;

    // Set for an encoded matrix, which has no grid either. Its row i is row base_row + first_lane + i of `encoded`. If
    // that is stored in panels, base_row is the first row of a panel.
    const encoded::Encoded *encoded = nullptr;
    size_t base_row = 0;
    bool has_panels = false;
    // Writes 16 rows of an encoded matrix, from `lane` on, as the groups of an f32 panel. `lane` is a multiple of 16,
    // and `depth` begins at a multiple of 32; for GGUF it also ends at one. Conversions and the driver know nothing
    // else of encodings. It is a pointer because ops/encoded itself includes ops/convert.
    void (*decode_panel)(const KernelTable &, const Matrix &, size_t lane, Range depth, Byte *floats) = nullptr;

    [[nodiscard]] Matrix gather(ConstGrid some_ids, size_t count) const {
        return {.grid = {}, .type = type, .rows = count, .columns = columns, .gathered_from = this, .ids = some_ids};
    }
    [[nodiscard]] Matrix gather(const int64_t *some_ids, size_t count) const {
        return gather({reinterpret_cast<const Byte *>(some_ids), 0, sizeof(int64_t)}, count);
    }
    [[nodiscard]] bool is_strided() const { return !packed && gathered_from == nullptr && encoded == nullptr; }

    // `count` rows from `first` on, of a matrix that is not gathered.
    [[nodiscard]] Matrix rows_from(size_t first, size_t count) const {
        Matrix some = *this;
        some.rows = count;
        some.first_lane = packed || has_panels ? (first_lane + first) % panel_lanes : 0;
        const size_t skipped = first_lane + first - some.first_lane;
        if (encoded != nullptr)
            some.base_row += skipped;
        else if (columns != 0 || packed)
            some.grid = grid.at(packed ? skipped / panel_lanes : skipped, 0);
        return some;
    }

    // Whether each row is a plain array.
    [[nodiscard]] bool has_plain_rows() const { return !packed && grid.column_stride == as_stride(bytes_of(type, 1)); }

    [[nodiscard]] bool is_transposed() const {
        return !packed && !has_plain_rows() && grid.row_stride == as_stride(bytes_of(type, 1));
    }

    // Some rows and columns of a strided matrix whose elements are whole bytes.
    [[nodiscard]] Matrix part(size_t row, size_t column, size_t some_rows, size_t some_columns) const {
        return {grid.at(row, column), type, some_rows, some_columns};
    }

    [[nodiscard]] const Byte *panel(size_t index) const { return grid.data + offset(index, grid.row_stride); }
};

struct Output {
    Grid grid;
    nk_type_t type = NK_TYPE_NONE;
    size_t rows = 0;
    size_t columns = 0;

    [[nodiscard]] bool has_plain_rows() const { return grid.column_stride == as_stride(bytes_of(type, 1)); }
    [[nodiscard]] Matrix read_only() const { return {grid.read_only(), type, rows, columns}; }
};

// A grid whose elements are adjacent within each row, and whose rows are `stride` bytes apart.
inline Grid plain_rows(Byte *data, size_t stride, nk_type_t type) {
    return {data, as_stride(stride), as_stride(bytes_of(type, 1))};
}

} // namespace nk
