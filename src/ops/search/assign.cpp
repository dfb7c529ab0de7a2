#include "ops/search/assign.hpp"

#include "ops/convert/blocks.hpp"
#include "ops/search/keeper.hpp"
#include "ops/search/scan.hpp"

#include <utility>

namespace nk::search {
namespace {

// With fewer queries, copying the centroids costs more than the kernel saves.
constexpr size_t fewest_queries = 64;
// Undecided queries wait until there are this many, which fill the tiles of a general search.
constexpr size_t general_batch = 48;

// Rounding a centroid costs as much as int16 saves over some 200 queries, and rounding a query as much as it saves over
// 20 centroids. In short rows the comparisons take most of the time, and the error of int16 leaves more undecided.
bool are_shorts_faster(const Search &request, size_t queries) {
    return request.table.assign->are_shorts_faster && queries >= 512 && request.vectors.matrix.rows >= 64 &&
           request.queries.columns >= 64;
}

// A general search of some queries that are picked by their numbers.
struct GeneralSearch {
    GeneralSearch(const Search &request, const int64_t *numbers, size_t count)
        : queries(request.queries.gather(numbers, count)),
          pairs(request.table, request.kernel, request.metric, queries, request.vectors, false),
          scan(pairs, general_batch, 1, Execution{}) {}

    Matrix queries;
    Pairs pairs;
    Scan scan;
};

} // namespace

bool Assigner::suits(const Search &request, const Execution &execution) {
    const Matrix &centroids = request.vectors.matrix;
    if (request.values.columns != 1 || request.kernel.left != NK_TYPE_F32 || centroids.type != NK_TYPE_F32 ||
        request.filter.bitmap != nullptr || execution.share({0, request.values.rows}, 1).size() < fewest_queries)
        return false;
    // Beyond these, the screen of bytes is the faster way, or the copy of the centroids would outgrow a few MiB.
    constexpr size_t most_centroids = 4096;
    constexpr size_t deepest = 4096;
    constexpr size_t most_elements = size_t{1} << 20;
    return centroids.columns != 0 && centroids.rows <= most_centroids && centroids.columns <= deepest &&
           centroids.rows * centroids.columns <= most_elements;
}

Assigner::Assigner(const Search &request, const Execution &execution)
    : request_(request), execution_(execution), queries_(execution.share({0, request.values.rows}, 1)),
      copy_(request.table, request.vectors.matrix, request.metric, request.values.type == NK_TYPE_F64,
            are_shorts_faster(request, queries_.size())) {
    const Matrix &rows = request.vectors.matrix;
    const size_t strip_bytes = max_strip_columns * copy_.centroids.stride * sizeof(float);
    ScratchLayout own;
    own.add(GeneralSearch(request, nullptr, general_batch).scan.work().scratch_bytes);
    keeper_scratch_ = own.add(Keeper::scratch_bytes(general_batch));
    shortlist_scratch_ = own.add(Shortlists(1, rows.rows).bytes(general_batch).value());
    plain_scratch_ = own.add(request.queries.has_plain_rows() ? 0 : strip_bytes);
    panel_scratch_ = own.add(strip_bytes + strip_bytes / 2);

    // Reading a query and computing its value take about as long as 20 more centroids, and comparing a score as long
    // as 4 more elements. A cycle does 32 multiply-adds.
    const double query_cycles = static_cast<double>((rows.rows + 20) * (rows.columns + 4)) / 32;
    constexpr double item_cycles = 1 << 17;
    item_queries_ = round_up(1 + static_cast<size_t>(item_cycles / query_cycles), max_strip_columns);
    const size_t items = divide_up(queries_.size(), item_queries_);
    work_ = {.items = items,
             .workers = smaller(items, execution.workers_for(query_cycles * static_cast<double>(queries_.size()))),
             .scratch_bytes = own.bytes()};
}

bool Assigner::prepare(Byte *scratch) {
    work_.scratch = scratch + copy_.bytes();
    return copy_.fill(scratch);
}

// Writes the results of a strip of queries, and adds those that the kernel could not decide to a list.
void Assigner::assign(Range queries, Worker &worker, int64_t *undecided, size_t &count) const {
    ConstGrid plain = request_.queries.grid;
    if (request_.queries.has_plain_rows())
        plain = plain.at(queries.begin, 0);
    else {
        const Grid copy =
            plain_rows(worker.scratch() + plain_scratch_, copy_.centroids.stride * sizeof(float), NK_TYPE_F32);
        convert::read_block(request_.table, request_.queries, queries, {0, copy_.centroids.depth}, NK_TYPE_F32, copy);
        plain = copy.read_only();
    }
    const bool in_f64 = request_.values.type == NK_TYPE_F64;
    Winners winners;
    const Columns open = request_.table.assign->assign[request_.metric][in_f64 ? 1 : 0](
        copy_.centroids, plain.data, plain.row_stride, queries.size(), worker.scratch() + panel_scratch_, winners);
    const auto write = [values = request_.values.grid.at(queries.begin, 0),
                        ids = request_.ids.grid.at(queries.begin, 0), id_base = request_.id_base, &winners,
                        rows = queries.size()]<class Real>(Real) {
        for (size_t row = 0; row < rows; ++row) {
            store(values.at(row, 0).data, load<Real>(winners.values + row * sizeof(Real)));
            store(ids.at(row, 0).data, id_base + winners.rows[row]);
        }
    };
    in_f64 ? write(0.0) : write(0.0F);
    dots::for_lanes(open, [&](size_t lane) {
        undecided[count++] = static_cast<int64_t>(queries.begin + lane);
        if (count == general_batch) search_generally(undecided, std::exchange(count, 0), worker);
    });
}

void Assigner::search_generally(const int64_t *queries, size_t count, Worker &worker) const {
    Shortlists shortlists(1, copy_.centroids.count);
    shortlists.start(worker.scratch() + shortlist_scratch_, {0, count});
    Keeper keeper(request_.table, request_.ranking(), {}, shortlists, false, worker.scratch() + keeper_scratch_,
                  worker);
    keeper.labels.id_base = request_.id_base;
    GeneralSearch(request_, queries, count).scan.scan_alone(worker, keeper);
    for (size_t row = 0; row < count; ++row)
        shortlists.of(row).best.write(request_.ranking(), request_.values, request_.ids,
                                      static_cast<size_t>(queries[row]), worker);
}

Status Assigner::run() const {
    return run_workers(execution_, work_, [&](Worker &worker) {
        int64_t undecided[general_batch];
        size_t count = 0;
        for (size_t item = 0; worker.next(item);) {
            const Range some = queries_.from(queries_.begin + item * item_queries_, item_queries_);
            for (size_t first = some.begin; first < some.end; first += max_strip_columns)
                assign(some.from(first, max_strip_columns), worker, undecided, count);
        }
        if (count != 0) search_generally(undecided, count, worker);
    });
}

} // namespace nk::search
