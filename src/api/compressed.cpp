#include "api/call.hpp"
#include "api/operand.hpp"
#include "dispatch/table.hpp"
#include "ops/compressed/compress.hpp"

#include <nkernels/compressed.h>

using namespace nk;

namespace {

Status read_compression(const nk_compression_t *given, nk_compression_t &compression) {
    NK_TRY(require_pointer(given, "compression"));
    return read_sized(given, &compression, sizeof compression, "compression");
}

Status plan(size_t bits, size_t rows, size_t depth, size_t capacity, pack::PackLayout &layout) {
    if (bits != 1 && bits != 4 && bits != 8)
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "bits is %zu, but must be 1, 4 or 8", bits);
    if (depth > deepest_compressed)
        return NK_FAIL(NK_ERROR_DEPTH_OVERFLOW, "the depth is %zu, but that of compressed vectors is at most %zu",
                       depth, deepest_compressed);
    if (capacity < rows)
        return NK_FAIL(NK_ERROR_BUFFER_TOO_SMALL, "capacity is %zu, but source has %zu rows", capacity, rows);
    const nk_type_t type = bits == 1 ? NK_TYPE_U1 : bits == 4 ? NK_TYPE_U4 : NK_TYPE_U8;
    return pack::PackLayout::plan(type, rows, depth, capacity, layout, true);
}

} // namespace

nk_status_t nk_compressed_pack_size(const nk_compression_t *compression, size_t capacity, size_t depth, size_t *bytes) {
    pack::PackLayout layout;
    nk_compression_t settings{};
    NK_TRY(read_compression(compression, settings));
    NK_TRY(require_pointer(bytes, "bytes"));
    NK_TRY(plan(settings.bits, 0, depth, capacity, layout));
    *bytes = layout.bytes;
    return NK_SUCCESS;
}

nk_status_t nk_compressed_pack(const nk_matrix_t *source, const nk_compression_t *compression, size_t capacity,
                               void *packed, size_t bytes, const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        Operand operand;
        const Matrix &rows = operand.matrix;
        Matrix middle;
        pack::PackLayout layout;
        nk_compression_t settings{};
        NK_TRY(require_one_part(call));
        NK_TRY(read_compression(compression, settings));
        const nk_matrix_t *const center = settings.center;
        NK_TRY(operand.read_whole(source, "source"));
        if (center != nullptr) NK_TRY(read_matrix(center, "center", middle));
        if (center != nullptr && (middle.rows != 1 || middle.columns != rows.columns))
            return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "center is %zu x %zu, but must be one row of depth %zu",
                           middle.rows, middle.columns, rows.columns);
        NK_TRY(require_pointer(packed, "packed"));
        NK_TRY(plan(settings.bits, rows.rows, rows.columns, capacity != 0 ? capacity : rows.rows, layout));
        NK_TRY(require_room(bytes, layout.bytes, "packed"));
        NK_TRY(Accesses()
                   .writes(View(packed, layout.bytes), "packed")
                   .reads(rows, "source")
                   .reads(middle, "center")
                   .status());
        return compressed::compress(kernel_table(), rows, center != nullptr ? &middle : nullptr, layout,
                                    static_cast<Byte *>(packed), call.execution);
    });
}
