// A scorer measures one query against a few scattered rows, as a graph index does. scorer.h gives its types and rules.
#pragma once

#include <nkernels/cpp/metrics.hpp>
#include <nkernels/cpp/view.hpp>
#include <nkernels/scorer.h>

namespace nkernels {

// It borrows the vectors, which must outlive it and stay where they are. Queries and rows are arrays of their depth.
template <nk_metric_t Id, class Row, class Query = Row>
class Scorer {
    static_assert(!std::is_void_v<Result<Id, Query, Row>>, "nkernels does not offer this metric between these types");

  public:
    using Value = std::conditional_t<std::is_same_v<Query, f32>, f32, Result<Id, Query, Row>>;

    Scorer(Metric<Id> /*metric*/, View<const Row> vectors) {
        const nk_matrix_t rows = vectors.descriptor();
        check(nk_scorer_init(Id, type_id<Query>, &rows, type_id<Value>, &scorer_, nullptr));
    }

    // values[i] is the metric between the query and row ids[i]; -1 gives the worst value.
    void rows(const Query *query, const i64 *ids, std::size_t count, Value *values) const {
        check(nk_score_rows(&scorer_, query, ids, count, values));
    }

    // The row need not be one of the vectors.
    Value pair(const Query *query, const Row *row) const {
        Value value{};
        check(nk_score_pair(&scorer_, query, row, &value));
        return value;
    }

  private:
    nk_scorer_t scorer_{};
};

template <nk_metric_t Id, class Row>
Scorer(Metric<Id>, View<Row>) -> Scorer<Id, std::remove_const_t<Row>>;

} // namespace nkernels
