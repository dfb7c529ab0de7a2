#include "ops/search/inverted.hpp"

#include <set>

namespace support {

InvertedFile::InvertedFile(nk_metric_t metric) {
    settings.size = sizeof settings;
    settings.metric = metric;
}

void InvertedFile::add(const nk_matrix_t &vectors, const Matrix &values, const std::vector<std::int64_t> &ids,
                       std::int64_t id_base) {
    const auto *const bytes = reinterpret_cast<const std::uint8_t *>(ids.data());
    const Buffer &stored = id_buffers_.emplace_back(Bytes(bytes, bytes + 8 * ids.size()));
    lists.push_back({vectors, ids.empty() ? nullptr : reinterpret_cast<const std::int64_t *>(stored.data()), id_base});
    Ranking &pairs = entries_.emplace_back(Ranking{values, Matrix(NK_TYPE_I64, values.rows, values.columns)});
    for (std::size_t query = 0; query < values.rows; ++query)
        for (std::size_t row = 0; row < values.columns; ++row)
            pairs.ids.code(query, row) = ids.empty() ? id_base + vectors.first_row + row : ids[row];
}

void InvertedFile::set_filter(const Matrix &keep) {
    keep_ = keep;
    const Stored &filter = filter_.emplace(keep);
    settings.filter = static_cast<const std::uint8_t *>(filter.data());
    settings.filter_ids = keep.columns;
    settings.filter_stride = keep.rows == 1 ? 0 : filter.stride();
}

Ranking InvertedFile::expected(const Matrix &probes, std::size_t k) const {
    std::size_t width = 0;
    for (const Ranking &list : entries_) width += list.ids.columns;
    Ranking met{Matrix(entries_.at(0).values.type, probes.rows, width), unwritten(NK_TYPE_I64, probes.rows, width)};
    for (std::size_t query = 0; query < probes.rows; ++query) {
        std::set<reference::Code> probed;
        for (std::size_t column = 0; column < probes.columns; ++column)
            if (probes.value(query, column) >= 0) probed.insert(probes.code(query, column));
        std::size_t slot = 0;
        for (const reference::Code number : probed)
            for (std::size_t row = 0; row < entries_[number].ids.columns; ++row) {
                const reference::Code id = entries_[number].ids.code(query, row);
                if (keep_ && keep_->code(query % keep_->rows, id) == 0) continue;
                met.values.code(query, slot) = entries_[number].values.code(query, row);
                met.ids.code(query, slot++) = id;
            }
    }
    return best_of(settings.metric, met, k);
}

nk_status_t InvertedFile::call(const Stored &queries, const Stored &probes, const StoredRanking &output,
                               const nk_options_t *options) const {
    nk_lists_t whole = settings;
    whole.lists = lists.data();
    whole.count = lists.size();
    return nk_search_lists(queries.input(), &whole, probes.input(), output.values.output(), output.ids.output(),
                           options);
}

Matrix random_probes(Random &random, std::size_t queries, std::size_t count, std::size_t lists) {
    Matrix probes(NK_TYPE_I64, queries, count);
    for (reference::Code &code : probes.codes) code = random.below(lists + 1) - 1;
    return probes;
}

} // namespace support
