// Checks descriptors and turns them into operands. After this, no index inside a matrix can overflow.
#pragma once

#include "api/accesses.hpp"
#include "base/status.hpp"
#include "ops/matrix.hpp"
#include "ops/pack/layout.hpp"

#include <nkernels/layers.h>

namespace nk {

// For messages: a name even for a number that is no type.
const char *type_label(nk_type_t type);

Status require_storable(nk_type_t type, const char *name);
Status read_matrix(const nk_matrix_t *given, const char *name, Matrix &matrix);
// Narrows a whole pack or encoded matrix to the rows that its descriptor asks for.
Status select_rows(const nk_matrix_t &given, const char *name, Matrix &matrix);
Status read_strided_matrix(const nk_matrix_t *given, const char *name, Matrix &matrix);
// A strided matrix whose elements are whole bytes.
Status read_whole_bytes(const nk_matrix_t *given, const char *name, Matrix &matrix);
// A strided matrix of just this type, which may be one that operands cannot have.
Status read_matrix_of(const nk_matrix_t *given, const char *name, nk_type_t type, Matrix &matrix);
Status read_output(const nk_output_t *given, const char *name, Output &output);
Status read_output_of(const nk_output_t *given, const char *name, nk_type_t type, Output &output);

// The types in which layers keep their activations: f32, bf16 and f16.
Status require_real(nk_type_t type, const char *name);
Status read_real_output(const nk_output_t *given, const char *name, Output &output);

Status require_whole_bytes(nk_type_t type, const char *name);
Status require_activation(nk_activation_t activation, const char *name);
Status require_room(size_t bytes, size_t needed, const char *name);
// Checks the arguments of a call that packs a matrix of this type and shape, and applies their defaults.
Status plan_pack(const Matrix &matrix, nk_type_t type, size_t capacity, const void *packed, size_t bytes,
                 pack::PackLayout &layout);

Status require_shape(const Output &output, const char *name, size_t rows, size_t columns);

// Every id must be `lowest` or more, and below the number of rows of `target`.
Status require_ids(const Matrix &ids, const char *name, int64_t lowest, const Matrix &target, const char *target_name);

// The descriptors of typed calls, whose strides are unsigned.
Status typed_columns(size_t heads, size_t depth, size_t &columns);
Status typed_matrix(const void *data, nk_type_t type, size_t rows, size_t columns, size_t stride, const char *name,
                    Matrix &matrix);
Status typed_output(void *data, nk_type_t type, size_t rows, size_t columns, size_t stride, const char *name,
                    Output &output);

} // namespace nk
