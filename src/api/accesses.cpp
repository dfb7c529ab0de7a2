#include "api/accesses.hpp"

#include "ops/encoded/encoded.hpp"

#include <cstring>

namespace nk {

View view_of(const Matrix &matrix) {
    const ConstGrid &grid = matrix.grid;
    if (matrix.rows == 0 || matrix.columns == 0) return {nullptr, 0};
    if (matrix.packed)
        return {grid.data, divide_up(matrix.first_lane + matrix.rows, panel_lanes) * magnitude(grid.row_stride)};
    // Elements that share bytes are adjacent, so a whole row of them is one element of the view.
    const bool has_bytes = elements[matrix.type].bits >= 8;
    View view(grid.data, bytes_of(matrix.type, has_bytes ? 1 : matrix.columns), matrix.type);
    view.along(has_bytes ? matrix.columns : 1, grid.column_stride).along(matrix.rows, grid.row_stride);
    return view;
}

Accesses &Accesses::writes(const View &view, const char *name) {
    reads(view, name);
    outputs_[count_].emplace(view);
    names_[count_++] = name;
    return *this;
}

Accesses &Accesses::reads(const Matrix &matrix, const char *name) {
    const encoded::Encoded *const encoded = matrix.encoded;
    if (encoded == nullptr) return reads(view_of(matrix), name);
    if (matrix.rows == 0 || matrix.columns == 0) return *this;
    // The panels of an encoded pack hold all its parts.
    for (const Matrix *part : {&encoded->codes, &encoded->scales, &encoded->zeros, &encoded->row_scales})
        if (part->type != NK_TYPE_NONE && (part == &encoded->codes || !part->packed)) reads(view_of(*part), name);
    if (encoded->format.encoding != NK_ENCODING_CODEBOOK) return *this;
    return reads(View(encoded->codebook, encoded::max_codebook_entries * encoded->format.block * sizeof(float)), name);
}

Accesses &Accesses::reads_in_place(const View &view, const char *name, const char *output) {
    for (size_t index = 0; index < count_ && status_ == NK_SUCCESS; ++index) {
        const View &written = *outputs_[index]; // NOLINT(bugprone-unchecked-optional-access): it is among those listed
        if (written.overlaps(view) &&
            !(output != nullptr && std::strcmp(output, names_[index]) == 0 && written.is_same(view)))
            status_ = NK_FAIL(NK_ERROR_OVERLAP, "%s shares memory with %s", names_[index], name);
    }
    return *this;
}

} // namespace nk
