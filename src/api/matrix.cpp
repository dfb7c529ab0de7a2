#include "api/arguments.hpp"
#include "api/call.hpp"
#include "dispatch/table.hpp"
#include "ops/convert/convert.hpp"

using namespace nk;

namespace {

Status read_copy(const nk_matrix_t *source, const nk_output_t *target, Matrix &matrix, Output &output) {
    NK_TRY(read_matrix(source, "source", matrix));
    NK_TRY(read_output(target, "target", output));
    NK_TRY(require_storable(output.type, "target"));
    return require_apart(output, "target", matrix, "source");
}

} // namespace

const char *nk_type_name(nk_type_t type) { return is_type(type) ? elements[type].name : nullptr; }

size_t nk_type_bits(nk_type_t type) { return is_type(type) ? elements[type].bits : 0; }

nk_status_t nk_convert(const nk_matrix_t *source, const nk_output_t *target, const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        Matrix matrix;
        Output output;
        NK_TRY(read_copy(source, target, matrix, output));
        NK_TRY(require_shape(output, "target", matrix.rows, matrix.columns));
        return convert(kernel_table(), matrix, output, call.execution);
    });
}

nk_status_t nk_gather_rows(const nk_matrix_t *source, const int64_t *ids, const nk_output_t *target,
                           const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        Matrix matrix;
        Output output;
        NK_TRY(read_copy(source, target, matrix, output));
        NK_TRY(require_shape(output, "target", output.rows, matrix.columns));
        if (output.rows != 0) NK_TRY(require_pointer(ids, "ids"));
        const ConstGrid list{reinterpret_cast<const Byte *>(ids), 0, sizeof(int64_t)};
        const Matrix id_row{list, NK_TYPE_I64, 1, output.rows};
        NK_TRY(require_apart(output, "target", id_row, "ids"));
        NK_TRY(require_ids(id_row, "ids", 0, matrix, "source"));
        return convert(kernel_table(), matrix.gather(list, output.rows), output, call.execution);
    });
}
