// The order of search results, spelled out as a comparison.
#include "ops/search/ranking.hpp"

#include <algorithm>
#include <cmath>

namespace support {
namespace {

struct Entry {
    double key; // the smallest is the best
    reference::Code id;
    reference::Code value;
};

bool ranks_before(const Entry &left, const Entry &right) {
    if (left.key < right.key) return true;
    if (left.key > right.key) return false;
    if (std::isnan(left.key) != std::isnan(right.key)) return std::isnan(right.key);
    return left.id < right.id;
}

bool is_negative(reference::Code id) { return static_cast<std::int64_t>(id) < 0; }

} // namespace

std::string difference(const Ranking &actual, const Ranking &expected) {
    const std::string ids = difference(actual.ids, expected.ids);
    return ids.empty() ? difference(actual.values, expected.values) : "ids: " + ids;
}

reference::Code worst_code(nk_metric_t metric, nk_type_t type) {
    return encode(reference::format_of(type), metric == NK_METRIC_DOT ? -HUGE_VALL : HUGE_VALL); // integers saturate
}

Ranking best_of(nk_metric_t metric, const Ranking &entries, std::size_t k) {
    const std::size_t count = entries.ids.rows;
    const std::size_t width = entries.ids.columns;
    Ranking best{Matrix(entries.values.type, count, k), unwritten(NK_TYPE_I64, count, k)}; // all ones are -1
    best.values.codes.assign(count * k, worst_code(metric, entries.values.type));
    const std::vector<double> values = entries.values.values();
    const double sign = metric == NK_METRIC_DOT ? -1 : 1;
    std::vector<Entry> row(width);
    for (std::size_t query = 0; query < count; ++query) {
        Entry *end = row.data();
        for (std::size_t at = query * width; at < (query + 1) * width; ++at)
            if (!is_negative(entries.ids.codes[at]))
                *end++ = {sign * values[at], entries.ids.codes[at], entries.values.codes[at]};
        const std::size_t filled = std::min<std::size_t>(k, end - row.data());
        std::partial_sort(row.data(), row.data() + filled, end, ranks_before);
        for (std::size_t slot = 0; slot < filled; ++slot) {
            best.values.code(query, slot) = row[slot].value;
            best.ids.code(query, slot) = row[slot].id;
        }
    }
    return best;
}

std::vector<nk_metric_t> metrics_of(const Kernel &kernel) {
    std::vector<nk_metric_t> metrics = {NK_METRIC_DOT, NK_METRIC_ANGULAR, NK_METRIC_EUCLIDEAN,
                                        NK_METRIC_SQUARED_EUCLIDEAN};
    if (kernel.left == NK_TYPE_U1) metrics.insert(metrics.end(), {NK_METRIC_HAMMING, NK_METRIC_JACCARD});
    return metrics;
}

StoredRanking::StoredRanking(nk_type_t type, std::size_t count, std::size_t k, const Layout &values_layout,
                             const Layout &ids_layout)
    : values(unwritten(type, count, k), values_layout), ids(unwritten(NK_TYPE_I64, count, k), ids_layout) {}

bool StoredRanking::is_unwritten() const {
    const auto is_blank = [](const Matrix &held) { return held == unwritten(held.type, held.rows, held.columns); };
    return is_blank(values.read()) && is_blank(ids.read());
}

Search::Search(const Product &product, nk_metric_t metric, const Layouts &layouts)
    : kernel(product.kernel), queries(product.a, layouts.a), vectors(product.b, layouts.b), output_layout_(layouts.c) {
    settings.size = sizeof settings;
    settings.metric = metric;
}

void Search::set_filter(const Matrix &keep, const Layout &layout) {
    keep_ = keep;
    filter_.emplace(keep, layout);
    settings.filter = static_cast<const std::uint8_t *>(filter_->data());
    settings.filter_stride = keep.rows == 1 ? 0 : filter_->stride();
}

Matrix Search::distances() const {
    const Stored all(unwritten(value_type(), queries.input()->rows, vectors.input()->rows));
    const nk_options_t options = make_options(kernel.flags);
    succeed(nk_distances(settings.metric, queries.input(), vectors.input(), all.output(), &options));
    return all.read();
}

Ranking Search::expected(std::size_t k) const {
    Ranking all{distances(), unwritten(NK_TYPE_I64, queries.input()->rows, vectors.input()->rows)};
    for (std::size_t query = 0; query < all.ids.rows; ++query)
        for (std::size_t row = 0; row < all.ids.columns; ++row)
            if (!keep_ || keep_->code(query % keep_->rows, row) != 0) all.ids.code(query, row) = settings.id_base + row;
    return best_of(settings.metric, all, k);
}

StoredRanking Search::make_output(std::size_t k) const {
    return {value_type(), queries.input()->rows, k, output_layout_, output_layout_};
}

nk_status_t Search::call(const StoredRanking &output, const nk_options_t *options) const {
    return nk_search(queries.input(), vectors.input(), &settings, output.values.output(), output.ids.output(), options);
}

std::size_t Search::workspace_size(const StoredRanking &output, const nk_options_t *options) const {
    std::size_t bytes = 0;
    succeed(nk_search_workspace_size(queries.input(), vectors.input(), &settings, output.values.output(),
                                     output.ids.output(), options, &bytes));
    return bytes;
}

std::string Search::error(const std::vector<std::size_t> &ks, const nk_executor_t *executor) const {
    const Ranking sorted = expected(std::ranges::max(ks));
    const nk_options_t options = make_options(kernel.flags, executor);
    for (const std::size_t k : ks) {
        const StoredRanking output = make_output(k);
        succeed(call(output, &options));
        const std::size_t count = sorted.ids.rows;
        const std::string problem =
            difference(output.read(), {sorted.values.block(0, count, 0, k), sorted.ids.block(0, count, 0, k)});
        if (!problem.empty())
            return describe(with_metric(kernel, settings.metric)) + ", k " + std::to_string(k) + ": " + problem;
    }
    return {};
}

Matrix random_filter(Random &random, std::size_t count, std::size_t rows, std::size_t period) {
    Matrix keep(NK_TYPE_U1, count, rows);
    for (reference::Code &bit : keep.codes) bit = random.below(period) == 0 ? 1 : 0;
    return keep;
}

} // namespace support
