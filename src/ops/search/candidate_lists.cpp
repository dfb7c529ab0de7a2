#include "ops/search/candidate_lists.hpp"

namespace nk::search {

// The kernel takes only adjacent ids that are all rows. Any other list goes through a buffer, without its -1s.
void score_list(const Scoring &scoring, const Byte *query, ConstGrid ids, size_t count, Grid values) {
    const auto score = scoring.functions.rows;
    if (ids.column_stride == sizeof(int64_t) && values.column_stride == score_bytes &&
        score(scoring, query, ids.data, count, values.data))
        return;
    constexpr size_t buffer_slots = 256; // so many that the wait for a piece's first rows hardly counts
    for (size_t first = 0; first < count; first += buffer_slots) {
        const Range slots = Range{0, count}.from(first, buffer_slots);
        int64_t rows[buffer_slots];
        Byte scores[buffer_slots * score_bytes];
        size_t kept = 0;
        for (size_t slot = slots.begin; slot < slots.end; ++slot) {
            rows[kept] = load<int64_t>(ids.at(0, slot).data);
            kept += rows[kept] >= 0 ? 1 : 0;
        }
        if (kept != 0) score(scoring, query, reinterpret_cast<const Byte *>(rows), kept, scores);
        for (size_t slot = slots.begin, next = 0; slot < slots.end; ++slot) {
            const bool is_row = load<int64_t>(ids.at(0, slot).data) >= 0;
            store(values.at(0, slot).data, is_row ? load<uint32_t>(scores + score_bytes * next++) : scoring.worst);
        }
    }
}

// The slots of all the queries are numbered in one range, so that threads can share a single long list too.
Status score_lists(const Scoring &scoring, const Matrix &queries, const Matrix &candidates, const Output &values,
                   const Execution &execution) {
    const Range mine = execution.share({0, values.rows}, 1);
    const size_t width = values.columns;
    // A scattered row costs a wait for its first line, and then arrives at about 8 bytes a cycle.
    const double cycles_each = 40 + static_cast<double>(scoring.row_bytes) / 8;
    return run_ranges(execution, {mine.begin * width, mine.end * width}, 1, cycles_each, [&](Range slots) {
        for (size_t query = slots.begin / width; query * width < slots.end; ++query) {
            const Range some = slots.within({query * width, (query + 1) * width});
            const size_t first = some.begin - query * width;
            score_list(scoring, queries.grid.at(query, 0).data, candidates.grid.at(query, first), some.size(),
                       values.grid.at(query, first));
        }
    });
}

} // namespace nk::search
