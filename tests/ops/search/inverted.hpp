// The lists of an inverted file in guarded memory, and the definition that their search must meet.
#pragma once

#include "ops/search/ranking.hpp"

#include <deque>

namespace support {

class InvertedFile {
  public:
    explicit InvertedFile(nk_metric_t metric);

    // `values` is the metric between every query and the list's rows. Without ids, those count from id_base +
    // first_row.
    void add(const nk_matrix_t &vectors, const Matrix &values, const std::vector<std::int64_t> &ids = {},
             std::int64_t id_base = 0);

    // `keep` is u1, with a column for each id, and a row for each query or one for all.
    void set_filter(const Matrix &keep);

    // `probes` is i64.
    [[nodiscard]] Ranking expected(const Matrix &probes, std::size_t k) const;
    [[nodiscard]] nk_status_t call(const Stored &queries, const Stored &probes, const StoredRanking &output,
                                   const nk_options_t *options = nullptr) const;

    std::vector<nk_list_t> lists;
    nk_lists_t settings{}; // but for its lists, which `call` fills in

  private:
    std::vector<Ranking> entries_; // for each list, the value and the id of every pair
    std::deque<Buffer> id_buffers_;
    std::optional<Matrix> keep_;
    std::optional<Stored> filter_;
};

// Lists in [-1, lists), so that some are skipped and some repeat.
Matrix random_probes(Random &random, std::size_t queries, std::size_t count, std::size_t lists);

} // namespace support
