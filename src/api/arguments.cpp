#include "api/arguments.hpp"

#include "base/checked.hpp"
#include "contract/layers.hpp"
#include "ops/pack/layout.hpp"

#include <cinttypes>

namespace nk {
namespace {

// Checks that the elements are apart and addressable, and fills in the strides that are implied or ignored.
template <class AnyGrid>
Status check_grid(AnyGrid &grid, nk_type_t type, size_t rows, size_t columns, const char *name) {
    const size_t size = bytes_of(type, 1);
    if (grid.column_stride == 0 || columns <= 1) grid.column_stride = as_stride(size);
    if (rows <= 1 || columns == 0) grid.row_stride = 0;
    if (!(Checked(columns) * elements[type].bits).fits() || !Checked(rows).fits())
        return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "the shape of %s, %zu x %zu, overflows size_t", name, rows, columns);
    if (rows == 0 || columns == 0) {
        grid.row_stride = 0;
        return NK_SUCCESS;
    }
    NK_TRY(require_pointer(grid.data, name));

    if (elements[type].bits < 8 && grid.column_stride != 1)
        return NK_FAIL(NK_ERROR_STRIDE, "the column stride of %s must be 0: %s elements share bytes", name,
                       type_label(type));
    return view_of({grid.read_only(), type, rows, columns}).check(name, {"column stride", "row stride"});
}

Status read_strided(const nk_matrix_t &given, const char *name, Matrix &matrix) {
    if (given.storage == NK_STORAGE_ENCODED)
        return NK_FAIL(NK_ERROR_INVALID_OPTION,
                       "%s has encoded storage, which this call does not take: nk_convert it first", name);
    if (given.storage != NK_STORAGE_STRIDED)
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "%s has storage %d, which is unknown or does not apply to it", name,
                       given.storage);
    if (given.first_row != 0)
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "%s sets first_row, which is for packs: advance its data instead",
                       name);
    matrix = {{static_cast<const Byte *>(given.data), given.row_stride, given.column_stride},
              given.type,
              given.rows,
              given.columns};
    return check_grid(matrix.grid, matrix.type, matrix.rows, matrix.columns, name);
}

Status read_packed(const nk_matrix_t &given, const char *name, Matrix &matrix) {
    pack::PackLayout layout;
    NK_TRY(pack::PackLayout::read(given.data, name, layout));
    if (given.type != layout.type)
        return NK_FAIL(NK_ERROR_TYPE_MISMATCH, "%s is a pack of %s, not of %s", name, type_label(layout.type),
                       type_label(given.type));
    matrix = layout.matrix(given.data, 0, layout.rows);
    return select_rows(given, name, matrix);
}

Status require_type(nk_type_t type, nk_type_t wanted, const char *name) {
    if (type == wanted) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "%s has type %s, but must have %s", name, type_label(type),
                   type_label(wanted));
}

Status check_typed_stride(size_t stride, size_t rows, const char *name) {
    if (rows <= 1 || Checked(stride).fits()) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "the stride of %s, %zu bytes, overflows its extent", name, stride);
}

} // namespace

const char *type_label(nk_type_t type) { return is_type(type) ? elements[type].name : "an unknown type"; }

Status require_storable(nk_type_t type, const char *name) {
    if (is_storable(type)) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "%s has type %d (%s), which is no element type", name, type,
                   type_label(type));
}

Status read_matrix(const nk_matrix_t *given, const char *name, Matrix &matrix) {
    NK_TRY(require_pointer(given, name));
    if (given->storage == NK_STORAGE_PACKED) return read_packed(*given, name, matrix);
    NK_TRY(require_storable(given->type, name));
    return read_strided(*given, name, matrix);
}

Status select_rows(const nk_matrix_t &given, const char *name, Matrix &matrix) {
    if (given.columns != matrix.columns)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "%s is a pack of depth %zu, not %zu", name, matrix.columns,
                       given.columns);
    if (given.first_row > matrix.rows || given.rows > matrix.rows - given.first_row)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "%s asks for %zu rows from row %zu, but its data has %zu", name,
                       given.rows, given.first_row, matrix.rows);
    matrix = matrix.rows_from(given.first_row, given.rows);
    return NK_SUCCESS;
}

Status read_strided_matrix(const nk_matrix_t *given, const char *name, Matrix &matrix) {
    NK_TRY(read_matrix(given, name, matrix));
    return matrix.packed ? NK_FAIL(NK_ERROR_INVALID_OPTION, "%s is a pack, but must be strided", name) : NK_SUCCESS;
}

Status read_whole_bytes(const nk_matrix_t *given, const char *name, Matrix &matrix) {
    NK_TRY(read_strided_matrix(given, name, matrix));
    return require_whole_bytes(matrix.type, name);
}

Status read_matrix_of(const nk_matrix_t *given, const char *name, nk_type_t type, Matrix &matrix) {
    NK_TRY(require_pointer(given, name));
    NK_TRY(require_type(given->type, type, name));
    return read_strided(*given, name, matrix);
}

Status require_ids(const Matrix &ids, const char *name, int64_t lowest, const Matrix &target, const char *target_name) {
    for (size_t row = 0; row < ids.rows && ids.columns != 0; ++row)
        for (size_t column = 0; column < ids.columns; ++column) {
            const auto id = load<int64_t>(ids.grid.at(row, column).data);
            if (id < lowest || id >= static_cast<int64_t>(target.rows))
                return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "%s[%zu] is %" PRId64 ", but %s has %zu rows", name,
                               row * ids.columns + column, id, target_name, target.rows);
        }
    return NK_SUCCESS;
}

Status read_output(const nk_output_t *given, const char *name, Output &output) {
    NK_TRY(require_pointer(given, name));
    if (!is_type(given->type))
        return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "%s has the unknown type %d", name, given->type);
    if (given->reserved != 0) return NK_FAIL(NK_ERROR_INVALID_OPTION, "%s has a reserved field that is not 0", name);
    output = {{static_cast<Byte *>(given->data), given->row_stride, given->column_stride},
              given->type,
              given->rows,
              given->columns};
    return check_grid(output.grid, output.type, output.rows, output.columns, name);
}

Status read_output_of(const nk_output_t *given, const char *name, nk_type_t type, Output &output) {
    NK_TRY(require_pointer(given, name));
    NK_TRY(require_type(given->type, type, name));
    return read_output(given, name, output);
}

Status require_real(nk_type_t type, const char *name) {
    if (type == NK_TYPE_F32 || type == NK_TYPE_BF16 || type == NK_TYPE_F16) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "%s has type %s, but must have f32, bf16 or f16", name, type_label(type));
}

Status read_real_output(const nk_output_t *given, const char *name, Output &output) {
    NK_TRY(require_pointer(given, name));
    NK_TRY(require_real(given->type, name));
    return read_output(given, name, output);
}

Status require_whole_bytes(nk_type_t type, const char *name) {
    if (is_type(type) && elements[type].bits >= 8) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "%s has type %s, but must have one of 8 bits or more", name,
                   type_label(type));
}

Status require_activation(nk_activation_t activation, const char *name) {
    if (static_cast<size_t>(activation) < activation_count) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_INVALID_OPTION, "%s is %d, which is no activation", name, activation);
}

Status require_room(size_t bytes, size_t needed, const char *name) {
    if (bytes >= needed) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_BUFFER_TOO_SMALL, "%s has %zu bytes, but the pack needs %zu", name, bytes, needed);
}

Status plan_pack(const Matrix &matrix, nk_type_t type, size_t capacity, const void *packed, size_t bytes,
                 pack::PackLayout &layout) {
    NK_TRY(require_pointer(packed, "packed"));
    if (type == NK_TYPE_NONE) type = matrix.type;
    if (capacity == 0) capacity = matrix.rows;
    NK_TRY(require_storable(type, "the pack"));
    if (capacity < matrix.rows)
        return NK_FAIL(NK_ERROR_BUFFER_TOO_SMALL, "capacity is %zu, but source has %zu rows", capacity, matrix.rows);
    NK_TRY(pack::PackLayout::plan(type, matrix.rows, matrix.columns, capacity, layout));
    return require_room(bytes, layout.bytes, "packed");
}

Status require_shape(const Output &output, const char *name, size_t rows, size_t columns) {
    if (output.rows == rows && output.columns == columns) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "%s is %zu x %zu, but the result is %zu x %zu", name, output.rows,
                   output.columns, rows, columns);
}

Status typed_columns(size_t heads, size_t depth, size_t &columns) {
    columns = heads * depth;
    if ((Checked(heads) * depth).fits()) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "%zu heads of depth %zu overflow size_t", heads, depth);
}

Status typed_matrix(const void *data, nk_type_t type, size_t rows, size_t columns, size_t stride, const char *name,
                    Matrix &matrix) {
    NK_TRY(check_typed_stride(stride, rows, name));
    matrix = {{static_cast<const Byte *>(data), as_stride(stride), 0}, type, rows, columns};
    return check_grid(matrix.grid, type, rows, columns, name);
}

Status typed_output(void *data, nk_type_t type, size_t rows, size_t columns, size_t stride, const char *name,
                    Output &output) {
    NK_TRY(check_typed_stride(stride, rows, name));
    output = {{static_cast<Byte *>(data), as_stride(stride), 0}, type, rows, columns};
    return check_grid(output.grid, type, rows, columns, name);
}

} // namespace nk
