#include "api/call.hpp"
#include "api/operand.hpp"
#include "base/array.hpp"
#include "dispatch/table.hpp"
#include "ops/convert/convert.hpp"

using namespace nk;

namespace {

Status read_copy(const nk_matrix_t *source, const nk_output_t *target, Operand &operand, Output &output) {
    NK_TRY(operand.read(source, "source"));
    NK_TRY(read_output(target, "target", output));
    NK_TRY(require_storable(output.type, "target"));
    return Accesses().writes(output, "target").reads(operand.matrix, "source").status();
}

} // namespace

const char *nk_type_name(nk_type_t type) { return is_type(type) ? elements[type].name : nullptr; }

size_t nk_type_bits(nk_type_t type) { return is_type(type) ? elements[type].bits : 0; }

nk_status_t nk_convert(const nk_matrix_t *source, const nk_output_t *target, const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        Operand operand;
        const Matrix &matrix = operand.matrix;
        Output output;
        NK_TRY(read_copy(source, target, operand, output));
        NK_TRY(require_shape(output, "target", matrix.rows, matrix.columns));
        NK_TRY(encoded::require_entries(matrix, {0, matrix.rows}, "source"));
        return convert::convert(kernel_table(), matrix, output, call.execution);
    });
}

nk_status_t nk_gather_rows(const nk_matrix_t *source, const int64_t *ids, const nk_output_t *target,
                           const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        Operand operand;
        const Matrix &matrix = operand.matrix;
        Output output;
        NK_TRY(read_copy(source, target, operand, output));
        NK_TRY(require_shape(output, "target", output.rows, matrix.columns));
        if (output.rows != 0) NK_TRY(require_pointer(ids, "ids"));
        const ConstGrid list{reinterpret_cast<const Byte *>(ids), 0, sizeof(int64_t)};
        const Matrix id_row{list, NK_TYPE_I64, 1, output.rows};
        NK_TRY(Accesses().writes(output, "target").reads(id_row, "ids").status());
        NK_TRY(require_ids(id_row, "ids", 0, matrix, "source"));
        for (size_t row = 0; row < output.rows && matrix.encoded != nullptr; ++row) {
            const auto id = static_cast<size_t>(entry_of(ids, row));
            NK_TRY(encoded::require_entries(matrix, {id, id + 1}, "source"));
        }
        return convert::convert(kernel_table(), matrix.gather(list, output.rows), output, call.execution);
    });
}
