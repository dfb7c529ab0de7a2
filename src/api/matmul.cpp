// The fused products, plain and grouped.
#include "ops/matmul/matmul.hpp"

#include "api/call.hpp"
#include "api/operand.hpp"
#include "base/array.hpp"
#include "base/checked.hpp"
#include "dispatch/table.hpp"
#include "ops/dots/plan.hpp"

#include <nkernels/matmul.h>

using namespace nk;

namespace {

constexpr nk_flags_t matmul_flags = NK_FLAG_ACCUMULATE | NK_FLAG_ROUND_TO_BF16;

struct Arguments {
    Operand x;
    Operand w;
    nk_matmul_t settings{};
    matmul::Layer layer;
    Scratch adapters;
    Accesses accesses;
};

Status read_bias(const nk_matrix_t *given, size_t experts, matmul::Layer &layer, Accesses &accesses) {
    if (given == nullptr) return NK_SUCCESS;
    const Matrix &bias = layer.bias;
    NK_TRY(read_whole_bytes(given, "bias", layer.bias));
    if (bias.columns != layer.y.columns || (bias.rows != 1 && bias.rows != experts && bias.columns != 0))
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "bias is %zu x %zu, but must have %zu columns, and one row%s",
                       bias.rows, bias.columns, layer.y.columns, experts != 1 ? " or one for each expert" : "");
    return accesses.reads(bias, "bias").status();
}

// Reads what both calls have, but for the bias.
Status read_layer(const nk_matrix_t *x, const nk_matrix_t *w, const char *w_name, const nk_matmul_t *given,
                  const nk_output_t *y, const Call &call, Arguments &arguments) {
    const nk_matmul_t &settings = arguments.settings;
    matmul::Layer &layer = arguments.layer;
    if (given != nullptr) NK_TRY(read_sized(given, &arguments.settings, sizeof settings, "matmul"));
    if (settings.precision < NK_PRECISION_EXACT || settings.precision > NK_PRECISION_FAST)
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "matmul->precision is %d, which is no precision", settings.precision);
    NK_TRY(require_activation(settings.activation, "matmul->activation"));
    if (settings.x_format != nullptr)
        NK_TRY(read_quantized_format(settings.x_format, "x_format", layer.x_format.emplace()));
    if (settings.w_format != nullptr)
        NK_TRY(read_quantized_format(settings.w_format, "w_format", layer.w_format.emplace()));
    NK_TRY(arguments.x.read_whole(x, "x"));
    NK_TRY(arguments.w.read(w, w_name));
    NK_TRY(read_real_output(y, "y", layer.y));
    layer.x = arguments.x.matrix;
    layer.w = arguments.w.matrix;
    if (layer.x.columns != layer.w.columns)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "x has depth %zu, but %s has depth %zu", layer.x.columns, w_name,
                       layer.w.columns);
    layer.activation = settings.activation;
    layer.accumulates = (call.flags & NK_FLAG_ACCUMULATE) != 0;
    layer.precision = settings.precision;
    layer.rounds_to_bf16 = (call.flags & NK_FLAG_ROUND_TO_BF16) != 0;
    return arguments.accesses.writes(layer.y, "y").reads(layer.x, "x").reads(layer.w, w_name).status();
}

Status read_adapter(const nk_matmul_t &settings, size_t index, const matmul::Layer &layer, matmul::Adapter &adapter) {
    adapter = {{}, {}, settings.lora_scales != nullptr ? entry_of(settings.lora_scales, index) : 1};
    Status status = read_matrix(&settings.lora_a[index], "its lora_a", adapter.down);
    if (status == NK_SUCCESS) status = read_matrix(&settings.lora_b[index], "its lora_b", adapter.up);
    if (status != NK_SUCCESS) return blame(status, "adapter %zu", index);
    if (adapter.down.columns != layer.x.columns || adapter.up.rows != layer.y.columns ||
        adapter.up.columns != adapter.down.rows)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH,
                       "lora_a[%zu] is %zu x %zu and lora_b[%zu] %zu x %zu, but they must be rank x %zu and %zu x rank",
                       index, adapter.down.rows, adapter.down.columns, index, adapter.up.rows, adapter.up.columns,
                       layer.x.columns, layer.y.columns);
    if ((adapter.down.packed && adapter.down.type == NK_TYPE_F64) ||
        (adapter.up.packed && adapter.up.type == NK_TYPE_F64))
        return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "lora_a[%zu] or lora_b[%zu] is a pack of f64: pack it as f32", index,
                       index);
    if (adapter.down.rows > UINT32_MAX)
        return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "the rank of lora_a[%zu] does not fit 32 bits", index);
    return NK_SUCCESS;
}

Status read_adapters(Arguments &arguments) {
    const nk_matmul_t &settings = arguments.settings;
    matmul::Layer &layer = arguments.layer;
    if (settings.adapters > INT32_MAX)
        return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "matmul->adapters is %zu, which no id can name", settings.adapters);
    for (size_t row = 0; row < layer.x.rows && settings.lora_ids != nullptr; ++row)
        if (const int32_t id = entry_of(settings.lora_ids, row);
            id < -1 || id >= static_cast<int32_t>(settings.adapters))
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "lora_ids[%zu] is %d, but there are %zu adapters", row, id,
                           settings.adapters);
    if (settings.adapters == 0) return NK_SUCCESS;
    NK_TRY(require_pointer(settings.lora_a, "lora_a"));
    NK_TRY(require_pointer(settings.lora_b, "lora_b"));
    NK_TRY(arguments.adapters.borrow(settings.adapters * sizeof(matmul::Adapter)));
    auto *const adapters = reinterpret_cast<matmul::Adapter *>(arguments.adapters.data());
    for (size_t index = 0; index < settings.adapters; ++index) {
        NK_TRY(read_adapter(settings, index, layer, adapters[index]));
        arguments.accesses.reads(adapters[index].down, "lora_a").reads(adapters[index].up, "lora_b");
    }
    layer.adapters = {adapters, settings.adapters};
    layer.adapter_ids = settings.lora_ids;
    return arguments.accesses.reads(View::of_array(settings.lora_ids, layer.x.rows), "lora_ids").status();
}

Status read_routing(const nk_matrix_t *given_ids, const nk_matrix_t *given_weights, const matmul::Layer &layer,
                    Matrix &ids, Matrix &weights) {
    NK_TRY(read_matrix_of(given_ids, "ids", NK_TYPE_I32, ids));
    const size_t slots = ids.rows * ids.columns;
    if (slots > UINT32_MAX)
        return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "ids has %zu entries, which must fit 32 bits", slots);
    if (layer.x.rows != ids.rows && layer.x.rows != slots)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "x has %zu rows, but ids is %zu x %zu", layer.x.rows, ids.rows,
                       ids.columns);
    if (given_weights != nullptr) {
        NK_TRY(read_matrix_of(given_weights, "weights", NK_TYPE_F32, weights));
        NK_TRY(require_part(weights, "weights", NK_TYPE_F32, ids.rows, ids.columns));
    }
    return require_shape(layer.y, "y", given_weights != nullptr ? ids.rows : slots, layer.y.columns);
}

Status require_experts(const Matrix &ids, size_t experts) {
    for (size_t row = 0; row < ids.rows && ids.columns != 0; ++row)
        for (size_t slot = 0; slot < ids.columns; ++slot)
            if (const auto id = load<int32_t>(ids.grid.at(row, slot).data);
                id < -1 || (id >= 0 && static_cast<size_t>(id) >= experts))
                return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "ids[%zu][%zu] is %d, but bank has %zu experts", row, slot, id,
                               experts);
    return NK_SUCCESS;
}

Status read_bank_scale(const Call &call, matmul::Layer &layer) {
    if ((call.flags & NK_FLAG_BANK_SCALE) == 0) return NK_SUCCESS;
    if (!layer.w_format)
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "one scale for the whole bank is asked for, but there is no w_format");
    layer.has_bank_scale = layer.w_format->has_tensor_scale() && layer.w_format->global_scale == 0;
    // Measuring that scale decodes the unused experts too.
    return layer.has_bank_scale ? encoded::require_entries(layer.w, {0, layer.w.rows}, "bank") : NK_SUCCESS;
}

// Turns y = x w^T into y^T = w x^T where that is faster, and gives the same bits: both operands are floats that the f32
// engine takes exactly, and nothing else tells rows from columns. The bias of one column serves every row.
void exchange_if_better(matmul::Layer &layer) {
    const auto is_exact = [](nk_type_t type) {
        return type == NK_TYPE_F32 || type == NK_TYPE_BF16 || type == NK_TYPE_F16;
    };
    if (!dots::is_better_exchanged(layer.x, layer.w) || !is_exact(layer.x.type) || !is_exact(layer.w.type) ||
        layer.rounds_to_bf16 || layer.x_format || layer.w_format || !layer.adapters.empty() ||
        elements[layer.y.type].bits < 8 || (layer.bias.type != NK_TYPE_NONE && layer.w.rows != 1))
        return;
    std::swap(layer.x, layer.w);
    layer.y = dots::transposed(layer.y);
    layer.bias.columns = layer.y.columns;
    layer.bias.grid.column_stride = 0;
}

} // namespace

nk_status_t nk_matmul(const nk_matrix_t *x, const nk_matrix_t *w, const nk_matmul_t *matmul, const nk_output_t *y,
                      const nk_options_t *options) {
    return with_options(options, matmul_flags | NK_FLAG_GRID_OF_PARTS, [&](const Call &call) {
        Arguments arguments;
        matmul::Layer &layer = arguments.layer;
        NK_TRY(read_layer(x, w, "w", matmul, y, call, arguments));
        NK_TRY(require_shape(layer.y, "y", layer.x.rows, layer.w.rows));
        NK_TRY(encoded::require_entries(layer.w, {0, layer.w.rows}, "w"));
        NK_TRY(read_bias(arguments.settings.bias, 1, layer, arguments.accesses));
        NK_TRY(read_adapters(arguments));
        // By default, parts must share out the columns of y.
        if (call.execution.parts == 1 || call.execution.parts_form_grid) exchange_if_better(layer);
        return nk::matmul::matmul(kernel_table(), layer, call.execution);
    });
}

nk_status_t nk_grouped_matmul(const nk_matrix_t *x, const nk_matrix_t *bank, const nk_matrix_t *ids,
                              const nk_matrix_t *weights, const nk_matmul_t *matmul, const nk_output_t *y,
                              const nk_options_t *options) {
    return with_options(options, matmul_flags | NK_FLAG_BANK_SCALE, [&](const Call &call) {
        Arguments arguments;
        matmul::Layer &layer = arguments.layer;
        Matrix slot_ids;
        Matrix slot_weights;
        NK_TRY(read_layer(x, bank, "bank", matmul, y, call, arguments));
        if (arguments.settings.adapters != 0 || arguments.settings.lora_ids != nullptr)
            return NK_FAIL(NK_ERROR_INVALID_OPTION,
                           "matmul->adapters or lora_ids is set, but a grouped call takes no LoRA");
        const size_t columns = layer.y.columns;
        // Experts without columns cannot be counted, so any id names one.
        const size_t experts = columns != 0 ? layer.w.rows / columns : SIZE_MAX;
        if (experts * columns != layer.w.rows)
            return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "bank has %zu rows, which the %zu columns of y do not divide",
                           layer.w.rows, columns);
        NK_TRY(read_routing(ids, weights, layer, slot_ids, slot_weights));
        NK_TRY(arguments.accesses.reads(slot_weights, "weights").reads(slot_ids, "ids").status());
        NK_TRY(require_experts(slot_ids, experts));
        NK_TRY(read_bias(arguments.settings.bias, experts, layer, arguments.accesses));
        NK_TRY(read_bank_scale(call, layer));
        return matmul::grouped_matmul(kernel_table(), layer, slot_ids, slot_weights, call.execution);
    });
}
