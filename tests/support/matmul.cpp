// Outputs in guarded memory, and grouped and adapted products put together from plain ones.
#include "support/matmul.hpp"

namespace support {
namespace {

using Writer = std::function<nk_status_t(const nk_output_t *, const nk_options_t *)>;

Matrix deliver(const Delivery &delivery, std::size_t rows, std::size_t columns, const Writer &write) {
    const bool adds = delivery.start != nullptr;
    const Stored y(adds ? *delivery.start : unwritten(delivery.type, rows, columns), delivery.layout);
    const nk_options_t options = make_options(delivery.flags | (adds ? NK_FLAG_ACCUMULATE : 0));
    const Call call = [&](const nk_options_t *given) { return write(y.output(), given); };
    if (delivery.threading != nullptr)
        delivery.threading->run(call, options.flags);
    else
        succeed(call(&options));
    return y.read();
}

} // namespace

nk_matmul_t make_matmul(nk_precision_t precision, nk_activation_t activation, const nk_matrix_t *bias) {
    nk_matmul_t settings{};
    settings.size = sizeof settings;
    settings.precision = precision;
    settings.activation = activation;
    settings.bias = bias;
    return settings;
}

Matrix matmul(const nk_matrix_t &x, const nk_matrix_t &w, const nk_matmul_t &settings, const Delivery &delivery) {
    return deliver(delivery, x.rows, w.rows, [&](const nk_output_t *y, const nk_options_t *options) {
        return nk_matmul(&x, &w, &settings, y, options);
    });
}

Matrix activated(nk_activation_t activation, const Matrix &x) {
    return deliver({}, x.rows, x.columns, [&](const nk_output_t *y, const nk_options_t *options) {
        return nk_activate(activation, Stored(x).input(), y, options);
    });
}

Matrix accumulated(const Matrix &start, const Matrix &finished) {
    Matrix result = start;
    for (std::size_t i = 0; i < start.rows; ++i)
        for (std::size_t j = 0; j < start.columns; ++j)
            result.set(i, j, static_cast<float>(start.value(i, j)) + static_cast<float>(finished.value(i, j)));
    return result;
}

Encoded rounded_rows(const Matrix &x, std::size_t block) {
    return quantize(x, affine_format(NK_TYPE_I8, block), Quantizing{1, false});
}

Matrix Routing::grouped(const nk_matrix_t &x, const nk_matrix_t &bank, const nk_matmul_t &settings,
                        const Delivery &delivery) const {
    const Stored stored_ids(ids, delivery.layout);
    const Stored stored_weights(weights.value_or(ids), delivery.layout);
    return deliver(delivery, weights ? ids.rows : ids.codes.size(), columns,
                   [&](const nk_output_t *y, const nk_options_t *options) {
                       return nk_grouped_matmul(&x, &bank, stored_ids.input(),
                                                weights ? stored_weights.input() : nullptr, &settings, y, options);
                   });
}

Matrix Routing::one_by_one(const nk_matrix_t &x, const nk_matrix_t &bank, const nk_matmul_t &settings) const {
    const std::vector<double> chosen = ids.values();
    Matrix result(NK_TYPE_F32, chosen.size(), columns);
    for (std::size_t expert = 0; expert < bank.rows / columns; ++expert) {
        nk_matmul_t own = settings;
        nk_matrix_t bias{};
        if (settings.bias != nullptr) {
            bias = rows_of(*settings.bias, expert % settings.bias->rows, 1);
            own.bias = &bias;
        }
        const Matrix all = matmul(x, rows_of(bank, expert * columns, columns), own);
        for (std::size_t slot = 0; slot < chosen.size(); ++slot)
            if (chosen[slot] == static_cast<double>(expert))
                result.put_rows(slot, all.row_range(slot * x.rows / chosen.size(), 1));
    }
    return result;
}

Estimate Routing::weighted_sum(const Matrix &slots) const {
    const Estimate terms = reference::known(slots);
    const std::vector<double> factors = weights->values();
    Estimate sum{ids.rows, columns};
    sum.roundings = ids.columns + 1;
    for (std::size_t slot = 0; slot < slots.rows; ++slot) sum.add(slot / ids.columns, terms, slot, factors[slot]);
    return sum;
}

Matrix random_ids(Random &random, std::size_t rows, std::size_t slots, std::size_t experts) {
    Matrix ids(NK_TYPE_I32, rows, slots);
    for (reference::Code &id : ids.codes) id = static_cast<std::uint32_t>(random.below(experts + 1) - 1);
    return ids;
}

Adapters::Adapters(Random &random, const std::vector<std::size_t> &ranks, std::size_t rows, std::size_t columns,
                   std::size_t depth) {
    for (const std::size_t rank : ranks) {
        const nk_type_t type = NK_TYPE_F32 + static_cast<nk_type_t>(a.size() % 3);
        a.push_back(random.matrix(type, rank, depth));
        b.push_back(random.matrix(type, columns, rank));
        scales.push_back(0.03F - 0.02F * static_cast<float>(a.size()));
        stored_a_.push_back(*owned_.emplace_back(a.back(), random.input_layout()).input());
        stored_b_.push_back(*owned_.emplace_back(b.back(), random.input_layout()).input());
    }
    for (const double id : random_ids(random, rows, 1, ranks.size()).values())
        ids.push_back(static_cast<std::int32_t>(id));
}

nk_matmul_t Adapters::attached(nk_matmul_t settings) const {
    settings.adapters = a.size();
    settings.lora_a = stored_a_.data();
    settings.lora_b = stored_b_.data();
    settings.lora_scales = scales.data();
    settings.lora_ids = ids.data();
    return settings;
}

Estimate Adapters::added(Estimate base, const Matrix &x) const {
    for (std::size_t adapter = 0; adapter < a.size(); ++adapter) {
        const Estimate share = product(product(reference::known(x), a[adapter]), b[adapter]);
        for (std::size_t row = 0; row < x.rows; ++row)
            if (ids[row] == static_cast<std::int32_t>(adapter)) base.add(row, share, row, scales[adapter]);
    }
    return base;
}

} // namespace support
