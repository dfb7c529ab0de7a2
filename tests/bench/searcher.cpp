// Our side of every case that searches.
#include "searcher.hpp"

#include <algorithm>
#include <cmath>

namespace bench {

Collection::Collection(nk_type_t type, size_t rows, size_t depth, const Settings &settings)
    : Collection(Matrix::random(type, rows, depth, 2), settings.memory_bytes) {}

Collection::Collection(Matrix given, size_t rotation_bytes)
    : vectors(std::move(given)), packs(pack(vectors.view()), rotation_bytes) {
    check(nk_packed_view(packs.next(), &view));
}

Searcher::Searcher(Collection &collection, size_t queries, size_t k, nk_type_t value_type, std::vector<uint8_t> filter)
    : collection_(collection), queries_(Matrix::random(collection.view.type, queries, collection.view.columns, 1)),
      values_(value_type, queries, k), ids_(NK_TYPE_I64, queries, k), filter_(std::move(filter)) {
    search_.size = sizeof search_;
    search_.metric = collection.view.type == NK_TYPE_U1 ? NK_METRIC_HAMMING : NK_METRIC_SQUARED_EUCLIDEAN;
    search_.filter = filter_.empty() ? nullptr : filter_.data();
}

Contender Searcher::contender(std::optional<nk_metric_t> metric) {
    search_.metric = metric.value_or(search_.metric);
    Contender contender{[this] { run(); }};
    contender.run_first();
    verify();
    return contender;
}

void Searcher::run() {
    nk_matrix_t vectors = collection_.view;
    if (queries_.view().rows == 1) vectors.data = collection_.packs.next();
    const nk_output_t values = values_.output();
    const nk_output_t ids = ids_.output();
    check(nk_search(&queries_.view(), &vectors, &search_, &values, &ids, nullptr));
}

void Searcher::verify() const {
    nk_matrix_t query = queries_.view();
    query.rows = 1;
    const Matrix all(values_.view().type, 1, collection_.view.rows);
    const nk_output_t output = all.output();
    check(nk_distances(search_.metric, &query, &collection_.view, &output, nullptr));
    const std::vector<double> distances = all.row(0);
    const bool is_dot = search_.metric == NK_METRIC_DOT;
    if (search_.metric == NK_METRIC_HAMMING ||
        (search_.metric == NK_METRIC_SQUARED_EUCLIDEAN &&
         std::ranges::all_of(distances, [](double value) { return std::isfinite(value); })))
        verify_distances(search_.metric, queries_, collection_.vectors, all);

    const double sign = is_dot ? -1 : 1;
    std::vector<std::pair<double, int64_t>> ranked;
    for (size_t row = 0; row < distances.size(); ++row)
        if ((filter_.empty() || (filter_[row / 8] >> row % 8 & 1) != 0) && !std::isnan(distances[row]))
            ranked.emplace_back(sign * distances[row], row);
    const std::vector<double> values = values_.row(0);
    const size_t found = std::min(values.size(), ranked.size());
    std::partial_sort(ranked.begin(), ranked.begin() + static_cast<ptrdiff_t>(found), ranked.end());
    const auto *ids = static_cast<const int64_t *>(ids_.view().data);
    for (size_t rank = 0; rank < found; ++rank)
        if (ranked[rank] != std::pair(sign * values[rank], ids[rank]))
            throw std::runtime_error("the search is wrong at rank " + std::to_string(rank));
}

} // namespace bench
