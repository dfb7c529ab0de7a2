#include "ops/pack/pack.hpp"

#include "api/call.hpp"
#include "api/operand.hpp"
#include "dispatch/table.hpp"
#include "ops/seal/kinds.hpp"

#include <nkernels/pack.h>

using namespace nk;

nk_status_t nk_pack_size(nk_type_t type, size_t capacity, size_t depth, size_t *bytes) {
    pack::PackLayout layout;
    NK_TRY(require_pointer(bytes, "bytes"));
    NK_TRY(require_storable(type, "the pack"));
    NK_TRY(pack::PackLayout::plan(type, 0, depth, capacity, layout));
    *bytes = layout.bytes;
    return NK_SUCCESS;
}

nk_status_t nk_pack(const nk_matrix_t *source, nk_type_t type, size_t capacity, void *packed, size_t bytes,
                    const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        Operand operand;
        const Matrix &matrix = operand.matrix;
        pack::PackLayout layout;
        NK_TRY(operand.read_whole(source, "source"));
        NK_TRY(plan_pack(matrix, type, capacity, packed, bytes, layout));
        NK_TRY(Accesses().writes(View(packed, layout.bytes), "packed").reads(matrix, "source").status());
        return pack::pack(kernel_table(), matrix, layout, everything, static_cast<Byte *>(packed), call.execution);
    });
}

nk_status_t nk_packed_info(const void *packed, nk_packed_info_t *info) {
    PackHeader header;
    pack::Frame frame;
    NK_TRY(seal::read_any_pack(packed, "packed", header, frame));
    return write_sized(info,
                       {.size = 0,
                        .format_version = static_cast<int32_t>(header.version),
                        .layout = static_cast<int32_t>(header.layout),
                        .kind = header.kind,
                        .type = header.type,
                        .rows = header.rows,
                        .depth = header.depth,
                        .capacity = header.capacity,
                        .bytes = header.bytes},
                       "info");
}

nk_status_t nk_packed_view(const void *packed, nk_matrix_t *view) {
    PackHeader header;
    pack::Frame frame;
    NK_TRY(seal::read_any_pack(packed, "packed", header, frame));
    if (header.kind != NK_PACK_ENCODED && header.kind != NK_PACK_COMPRESSED)
        NK_TRY(pack::require_kind(NK_PACK_MATRIX, header, "packed"));
    NK_TRY(require_pointer(view, "view"));
    *view = {.data = packed,
             .type = header.type,
             .storage = NK_STORAGE_PACKED,
             .rows = header.rows,
             .columns = header.depth,
             .row_stride = 0,
             .column_stride = 0,
             .first_row = 0};
    return NK_SUCCESS;
}
