#include "ops/attention/merge.hpp"

#include "contract/rows.hpp"
#include "ops/convert/blocks.hpp"

#include <cmath>
#include <cstring>
#include <nkernels/attention.h>

namespace nk::attention {
namespace {

// Returns the log-sum-exp.
float merge_head(const KernelTable &table, std::span<const Shard> shards, size_t token, size_t head, size_t depth,
                 Byte *results) {
    const auto logarithm = [&](const Shard &shard) -> double {
        return load<float>(shard.log_sum_exp.grid.at(token, head).data);
    };
    double maximum = -HUGE_VAL;
    for (const Shard &shard : shards) maximum = std::fmax(maximum, logarithm(shard));
    double sum = 0;
    for (const Shard &shard : shards) sum += logarithm(shard) == -HUGE_VAL ? 0 : std::exp(logarithm(shard) - maximum);

    alignas(line_bytes) Byte floats[NK_MAX_HEAD_DEPTH * sizeof(float)];
    std::memset(results, 0, depth * sizeof(float));
    for (const Shard &shard : shards)
        if (logarithm(shard) != -HUGE_VAL)
            table.rows->add_multiple(
                convert::row_as_f32(table, shard.output, token, {head * depth, (head + 1) * depth}, floats), depth,
                static_cast<float>(std::exp(logarithm(shard) - maximum) / sum), results);
    return static_cast<float>(maximum + std::log(sum));
}

} // namespace

Status merge_shards(const KernelTable &table, std::span<const Shard> shards, const Output &output,
                    const Output &log_sum_exp, const Execution &execution) {
    const size_t heads = shards.front().log_sum_exp.columns;
    if (heads == 0) return NK_SUCCESS;
    const size_t depth = output.columns / heads;
    const auto cycles = static_cast<double>(shards.size()) * static_cast<double>(128 + depth) / 2;
    return run_ranges(execution, execution.share({0, output.rows * heads}, 1), 1, cycles, [&](Range tasks) {
        alignas(line_bytes) Byte results[NK_MAX_HEAD_DEPTH * sizeof(float)];
        for (size_t task = tasks.begin; task < tasks.end; ++task) {
            const size_t token = task / heads;
            const size_t head = task % heads;
            const float logarithm = merge_head(table, shards, token, head, depth, results);
            convert::write_row(table, results, output, token, {head * depth, (head + 1) * depth});
            if (log_sum_exp.type != NK_TYPE_NONE) store(log_sum_exp.grid.at(token, head).data, logarithm);
        }
    });
}

} // namespace nk::attention
