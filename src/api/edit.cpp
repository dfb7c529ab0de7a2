// The calls that change, seal and verify a pack.
#include "ops/pack/edit.hpp"

#include "api/arguments.hpp"
#include "api/call.hpp"
#include "dispatch/table.hpp"
#include "ops/compressed/compress.hpp"
#include "ops/seal/kinds.hpp"
#include "ops/seal/seal.hpp"

#include <nkernels/pack.h>

using namespace nk;

namespace {

Status begin_edit(void *packed, const Call &call, pack::PackLayout &layout) {
    NK_TRY(require_one_part(call));
    if (call.execution.progress != nullptr)
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "options->progress is set, but an edit cannot be cancelled halfway");
    return pack::PackLayout::read_either(packed, "packed", layout);
}

Status read_edit(void *packed, const nk_matrix_t *source, const Call &call, pack::PackLayout &layout, Matrix &matrix) {
    NK_TRY(begin_edit(packed, call, layout));
    NK_TRY(read_matrix(source, "source", matrix));
    if (matrix.columns != layout.depth)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "source has depth %zu, but packed has depth %zu", matrix.columns,
                       layout.depth);
    return Accesses().writes(View(packed, layout.bytes), "packed").reads(matrix, "source").status();
}

Status write_rows(const Matrix &source, size_t first, const pack::PackLayout &layout, void *packed, const Call &call) {
    return (layout.is_compressed ? compressed::write_rows : pack::write_rows)(
        kernel_table(), source, first, layout, static_cast<Byte *>(packed), call.execution);
}

} // namespace

nk_status_t nk_packed_append(void *packed, const nk_matrix_t *source, const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        pack::PackLayout layout;
        Matrix matrix;
        NK_TRY(read_edit(packed, source, call, layout, matrix));
        if (matrix.rows > layout.capacity - layout.rows)
            return NK_FAIL(NK_ERROR_BUFFER_TOO_SMALL,
                           "source has %zu rows, but packed holds %zu of its capacity of %zu", matrix.rows, layout.rows,
                           layout.capacity);
        return write_rows(matrix, layout.rows, layout, packed, call);
    });
}

nk_status_t nk_packed_replace(void *packed, size_t first_row, const nk_matrix_t *source, const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        pack::PackLayout layout;
        Matrix matrix;
        NK_TRY(read_edit(packed, source, call, layout, matrix));
        if (first_row > layout.rows || matrix.rows > layout.rows - first_row)
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "first_row is %zu and source has %zu rows, but packed has only %zu",
                           first_row, matrix.rows, layout.rows);
        return write_rows(matrix, first_row, layout, packed, call);
    });
}

nk_status_t nk_packed_swap_remove(void *packed, size_t row) {
    pack::PackLayout layout;
    NK_TRY(pack::PackLayout::read_either(packed, "packed", layout));
    if (row >= layout.rows)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "row is %zu, but packed has %zu rows", row, layout.rows);
    const size_t last = layout.rows - 1;
    if (row != last) pack::move_row(layout, last, row, static_cast<Byte *>(packed));
    pack::truncate(last, layout, static_cast<Byte *>(packed));
    return NK_SUCCESS;
}

nk_status_t nk_packed_remove(void *packed, const int64_t *rows, size_t count, int64_t *moved_from, int64_t *moved_to,
                             size_t *moved, const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        pack::PackLayout layout;
        NK_TRY(begin_edit(packed, call, layout));
        NK_TRY(require_pointer(moved, "moved"));
        if (!(Checked(count) * sizeof *rows).fits())
            return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "count, %zu, overflows the extent of rows", count);
        if (count != 0) {
            NK_TRY(require_pointer(rows, "rows"));
            NK_TRY(require_pointer(moved_from, "moved_from"));
            NK_TRY(require_pointer(moved_to, "moved_to"));
        }
        NK_TRY(Accesses()
                   .writes(View(packed, layout.bytes), "packed")
                   .writes(View::of_array(moved_from, count), "moved_from")
                   .writes(View::of_array(moved_to, count), "moved_to")
                   .writes(View::of_array(moved, 1), "moved")
                   .reads(View::of_array(rows, count), "rows")
                   .status());
        const Matrix given{{reinterpret_cast<const Byte *>(rows), 0, sizeof *rows}, NK_TYPE_I64, 1, count};
        NK_TRY(require_ids(given, "rows", 0, layout.matrix(packed, 0, layout.rows), "packed"));
        Scratch copy;
        NK_TRY(copy.borrow(count * sizeof *rows));
        if (count != 0) std::memcpy(copy.data(), rows, count * sizeof *rows);
        store(moved,
              pack::remove_rows(layout, {reinterpret_cast<int64_t *>(copy.data()), count}, static_cast<Byte *>(packed),
                                reinterpret_cast<Byte *>(moved_from), reinterpret_cast<Byte *>(moved_to)));
        return Status{NK_SUCCESS};
    });
}

nk_status_t nk_packed_truncate(void *packed, size_t rows) {
    pack::PackLayout layout;
    NK_TRY(pack::PackLayout::read_either(packed, "packed", layout));
    if (rows > layout.rows)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "rows is %zu, but packed has only %zu", rows, layout.rows);
    pack::truncate(rows, layout, static_cast<Byte *>(packed));
    return NK_SUCCESS;
}

nk_status_t nk_packed_reserve(const void *packed, size_t capacity, void *target, size_t bytes) {
    pack::PackLayout old;
    pack::PackLayout layout;
    NK_TRY(pack::PackLayout::read_either(packed, "packed", old));
    NK_TRY(require_pointer(target, "target"));
    if (capacity < old.rows)
        return NK_FAIL(NK_ERROR_BUFFER_TOO_SMALL, "capacity is %zu, but packed has %zu rows", capacity, old.rows);
    NK_TRY(pack::PackLayout::plan(old.type, old.rows, old.depth, capacity, layout, old.is_compressed));
    NK_TRY(require_room(bytes, layout.bytes, "target"));
    const auto *source = static_cast<const Byte *>(packed);
    if (target != packed)
        NK_TRY(
            Accesses().writes(View(target, layout.bytes), "target").reads(View(source, old.bytes), "packed").status());
    pack::change_capacity(old, source, target == packed ? bytes : old.bytes, layout, static_cast<Byte *>(target));
    return NK_SUCCESS;
}

nk_status_t nk_packed_seal(void *packed, const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        PackHeader header;
        pack::Frame frame;
        NK_TRY(require_one_part(call));
        NK_TRY(seal::read_any_pack(packed, "packed", header, frame));
        return seal::seal(frame, static_cast<Byte *>(packed), call.execution);
    });
}

nk_status_t nk_packed_verify(const void *packed, size_t bytes, const nk_options_t *options) {
    return with_options(options, NK_FLAG_STRUCTURE_ONLY, [&](const Call &call) {
        pack::Frame frame;
        NK_TRY(require_one_part(call));
        NK_TRY(seal::verify_structure(static_cast<const Byte *>(packed), bytes, frame));
        return call.flags != 0 ? NK_SUCCESS
                               : seal::verify_checksums(frame, static_cast<const Byte *>(packed), call.execution);
    });
}
