#include "base/checked.hpp"
#include "ops/search/search.hpp"

namespace nk::search {

namespace {

const Byte *element(const nk_matrix_t &matrix, size_t row, size_t column) {
    const ptrdiff_t step = matrix.column_stride != 0 ? matrix.column_stride : as_stride(bytes_of(matrix.type, 1));
    return ConstGrid{static_cast<const Byte *>(matrix.data), matrix.row_stride, step}.at(row, column).data;
}

} // namespace

Status merge(nk_metric_t metric, const Shards &shards, const Output &values, const Output &ids,
             const Execution &execution) {
    const Range queries = execution.share({0, values.rows}, 1);
    if (queries.empty() || values.columns == 0) return NK_SUCCESS;
    const Ranking ranking(metric, values.type);
    const size_t capacity = larger(1, smaller(values.columns, shards.entries));
    const size_t room = Best::room_for(capacity, shards.entries);
    const Checked bytes = Checked(round_up(room, 8)) * sizeof(Neighbor); // whole lines
    if (!bytes.fits()) return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "a k of %zu overflows size_t", capacity);

    constexpr size_t entries_per_item = 1 << 14;
    constexpr double cycles_per_entry = 30;
    const size_t item_queries = divide_up(entries_per_item, shards.entries + 1);
    const double cycles = cycles_per_entry * static_cast<double>(shards.entries) * static_cast<double>(queries.size());
    const Work work{divide_up(queries.size(), item_queries), execution.workers_for(cycles), bytes.value()};
    return run_workers(execution, work, [&](Worker &worker) {
        for (size_t item = 0; worker.next(item);) {
            const Range some = queries.from(queries.begin + item * item_queries, item_queries);
            for (size_t query = some.begin; query < some.end; ++query) {
                Best best(reinterpret_cast<Neighbor *>(worker.scratch()), capacity, room);
                for (size_t shard = 0; shard < shards.count; ++shard) {
                    const nk_matrix_t &shard_ids = shards.ids[shard];
                    for (size_t slot = 0; slot < shard_ids.columns && worker.carry_on(cycles_per_entry); ++slot)
                        if (const auto id = load<int64_t>(element(shard_ids, query, slot)); id >= 0)
                            best.offer(ranking.neighbor(element(shards.values[shard], query, slot), id), worker);
                }
                best.write(ranking, values, ids, query, worker);
            }
        }
    });
}

} // namespace nk::search
