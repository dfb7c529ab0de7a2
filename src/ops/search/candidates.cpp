// Scores candidates with the bits of the matrix calls. Each query's candidates are a gathered matrix, which the driver
// can pack on the fly like any other. But a panel that serves one query does not repay its packing, so plain rows of
// floats are multiplied where they lie instead. The same clients finish the distances either way.
#include "contract/scorer.hpp"
#include "ops/convert/blocks.hpp"
#include "ops/distances/finisher.hpp"
#include "ops/dots/writer.hpp"
#include "ops/search/search.hpp"

#include <algorithm>

namespace nk::search {
namespace {

constexpr size_t item_slots = 1024;

// The kernel that has this product's bits without panels, if there is one.
const OrderedKernel *find_ordered_kernel(const dots::Product &product) {
    const nk_type_t left = product.kernel.left;
    const bool has_plain_engine =
        left == NK_TYPE_F32 || left == NK_TYPE_F16 || (left == NK_TYPE_BF16 && !product.table.has_bf16_engine());
    if (!has_plain_engine || !product.right.has_plain_rows() || product.right.rows == 0 ||
        product.depth() > dots::deepest_single_sum)
        return nullptr;
    for (const OrderedKernel *kernel = product.table.ordered_dots; kernel->multiply != nullptr; ++kernel)
        if (kernel->row == product.kernel.right && kernel->result == product.kernel.result) return kernel;
    return nullptr;
}

// Where a slot's row is. An id of -1 stands for row 0, whose value is overwritten later.
const Byte *row_of(const Matrix &vectors, ConstGrid ids, size_t slot) {
    return vectors.grid.at(static_cast<size_t>(std::max<int64_t>(0, load<int64_t>(ids.at(0, slot).data))), 0).data;
}

// Prefetches the start of the first slots' rows. Unless it is inlined early, gcc drops it as having no effect.
NK_INLINE void fetch_first_rows(const Matrix &vectors, ConstGrid ids, Range slots) {
    const size_t bytes = smaller(ordered_lead_bytes, bytes_of(vectors.type, vectors.columns));
    for (size_t slot = slots.begin; slot < smaller(slots.end, slots.begin + panel_lanes); ++slot)
        for (size_t at = 0; at < bytes; at += line_bytes) __builtin_prefetch(row_of(vectors, ids, slot) + at);
}

// Does what Driver::multiply does for one query against a gathered matrix. The worker's scratch holds the query as f32.
void multiply_in_place(const OrderedKernel &kernel, const dots::Product &product, size_t query, Range slots,
                       dots::Client &client, Worker &worker) {
    const Matrix &gathered = product.right;
    fetch_first_rows(*gathered.gathered_from, gathered.ids, slots);
    const Byte *const floats =
        convert::row_as_f32(product.table, product.left, query, {0, product.depth()}, worker.scratch());
    client.open_rows({query, query + 1});
    const double strip_cycles = product.cycles(max_tile_rows, max_strip_columns);
    for (size_t first = slots.begin; first < slots.end && worker.carry_on(strip_cycles); first += max_strip_columns) {
        dots::Strip strip = dots::Strip::at(gathered, first, smaller(max_strip_columns, slots.end - first));
        const Byte *rows[max_strip_columns + panel_lanes];
        for (size_t lane = 0; lane < strip.lanes() + panel_lanes; ++lane)
            rows[lane] = row_of(*gathered.gathered_from, gathered.ids, smaller(first + lane, slots.end - 1));
        alignas(line_bytes) Byte sums[max_strip_columns * sizeof(double)];
        alignas(line_bytes) double norms[max_strip_columns];
        kernel.multiply({floats, product.depth(), rows, strip.lanes(), sums, product.needs_norms ? norms : nullptr});
        strip.trailers = reinterpret_cast<const Byte *>(norms);
        strip.trailer_stride = panel_lanes * sizeof(double);
        client.open_strip(strip);
        client.finish(strip, {query, query + 1}, plain_rows(sums, sizeof sums, kernel.result));
    }
}

} // namespace

Status score_candidates(const dots::Product &product, nk_metric_t metric, const Matrix &candidates,
                        const Output &values, const Execution &execution) {
    const Range queries = execution.share({0, values.rows}, 1);
    const Range slots{0, values.columns};
    if (queries.empty() || slots.empty()) return NK_SUCCESS;
    const OrderedKernel *const ordered = find_ordered_kernel(product);
    // The first rows arrive while the call is planned.
    if (ordered != nullptr) fetch_first_rows(product.right, candidates.grid.at(queries.begin, 0), slots);
    const Ranking ranking(metric, values.type);

    const auto product_with = [&](const Matrix &gathered) {
        return dots::Product{product.table, product.kernel, product.left, gathered, product.needs_norms};
    };
    const Matrix prototype = product.right.gather({}, slots.end);
    std::optional<dots::Plan> plan;
    if (ordered == nullptr) plan.emplace(product_with(prototype), 1, item_slots);
    const size_t own_bytes = plan ? plan->scratch_bytes : round_up(product.depth() * sizeof(float), line_bytes);
    const distances::FinisherPlan finishing(product_with(prototype), metric, 1);
    const Partition partition(
        {.rows = {.range = queries, .most = 1, .setup = max_strip_columns},
         .columns = {.range = slots, .unit = max_strip_columns, .most = item_slots},
         .cycles = product.cycles(max_tile_rows, slots.end) * static_cast<double>(queries.size())},
        execution);
    return run_workers(execution, partition.work(own_bytes + finishing.scratch_bytes), [&](Worker &worker) {
        Matrix gathered = prototype;
        const dots::Product scoring = product_with(gathered);
        dots::Writer writer(scoring, values, false, 0);
        distances::Finisher finisher(scoring, finishing, worker.scratch() + own_bytes, worker, writer);
        for (size_t item = 0; worker.next(item);) {
            const Area area = partition.area_of(item);
            const size_t query = area.rows.begin;
            const Range some = area.columns;
            gathered.ids = candidates.grid.at(query, 0);
            if (ordered != nullptr)
                multiply_in_place(*ordered, scoring, query, some, finisher.front(), worker);
            else if (product.right.rows != 0)
                dots::Driver(scoring, *plan, worker.scratch(), worker)
                    .multiply({query, query + 1}, some, finisher.front());
            for (size_t slot = some.begin; slot < some.end; ++slot)
                if (load<int64_t>(gathered.ids.at(0, slot).data) < 0)
                    ranking.write(ranking.spare(), values.grid.at(query, slot).data);
        }
    });
}

} // namespace nk::search
