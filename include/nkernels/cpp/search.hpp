// Exact search, and what goes with it: scoring candidates, merging shards and MaxSim. search.h gives the order.
#pragma once

#include <nkernels/cpp/distances.hpp>
#include <nkernels/search.h>

#include <optional>

namespace nkernels {

// The best k for each query, both [queries, k]. Slots that no row fills have the id -1.
template <class T, class Allocator = DefaultAllocator>
struct Neighbors {
    MatrixFor<T, Allocator> values;
    MatrixFor<i64, Allocator> ids;
};

// Which rows a search may return, and what it calls them.
struct Scope {
    // A column for each of the vectors, where 1 keeps it. One row that all queries share, or a row for each.
    std::optional<View<const u1>> filter;
    i64 id_base = 0; // the id of row 0
};

namespace detail {

template <class Ids>
nk_output_t ids_output(Ids &ids) {
    static_assert(std::is_same_v<ElementOf<Ids>, i64>, "ids are i64");
    return ids.output();
}

// As Checked, for the searches, whose vectors may also be compressed.
template <class Wanted, nk_metric_t Id, class Queries, class Vectors, class Element = ElementOf<Vectors>>
struct Searched : Checked<Wanted, Id, Queries, Vectors> {};

template <class Wanted, nk_metric_t Id, class Queries, class Vectors>
struct Searched<Wanted, Id, Queries, Vectors, Compressed> {
    using type = f32;
    static_assert(is_element(type_id<ElementOf<Queries>>), "the queries do not have an element type");
    static_assert(!std::is_void_v<Result<Id, f32, f32>>, "compressed vectors do not offer this metric");
    static_assert(std::is_void_v<Wanted> || std::is_same_v<Wanted, f32>, "compressed vectors give f32");
};

template <nk_metric_t Id, class Queries, class Vectors, class Values>
nk_output_t values_output(Values &values) {
    static_assert(!std::is_void_v<typename Searched<ElementOf<Values>, Id, Queries, Vectors>::type>);
    return values.output();
}

// Sets `filter` and `filter_stride` in an nk_search_t or an nk_lists_t, unless there is no bit to read.
template <class Settings>
void set_filter(Settings &settings, const View<const u1> &filter, std::size_t queries) {
    if (filter.rows() != 1) require_length("a column of the filter", filter.rows(), queries);
    if (queries == 0 || filter.columns() == 0) return;
    if (filter.data() == nullptr) throw Error(NK_ERROR_NULL_POINTER, "the filter is null");
    if (filter.column_stride() != 1 || (filter.rows() > 1 && filter.row_stride() < 0))
        throw Error(NK_ERROR_STRIDE, "the filter's bytes must be adjacent, and its row stride not negative");
    settings.filter = &filter.data()->bits;
    settings.filter_stride = filter.rows() == 1 ? 0 : static_cast<std::size_t>(filter.row_stride());
}

inline nk_search_t search_descriptor(nk_metric_t id, const Scope &scope, std::size_t queries, std::size_t vectors) {
    nk_search_t search{sizeof search, id, 0, scope.id_base, nullptr, 0};
    if (!scope.filter) return search;
    require_length("a row of the filter", scope.filter->columns(), vectors);
    set_filter(search, *scope.filter, queries);
    return search;
}

// Calls nk_search, or a function with the same arguments.
template <nk_metric_t Id, class Function, class Queries, class Vectors, class Values, class Ids>
void call_search(Function function, const Queries &queries, const Vectors &vectors, Values &values, Ids &ids,
                 const Scope &scope, const Options &options) {
    const nk_matrix_t left = queries.descriptor(), right = vectors.descriptor();
    const nk_search_t search = search_descriptor(Id, scope, left.rows, right.rows);
    const nk_output_t best = values_output<Id, Queries, Vectors>(values), best_ids = ids_output(ids);
    options.call(function, &left, &right, &search, &best, &best_ids);
}

template <class Shards>
using ShardValue = ElementOf<decltype(std::begin(std::declval<const Shards &>())->values)>;

inline std::size_t segment_count(const char *name, std::size_t offsets) {
    if (offsets == 0) require_length(name, offsets, 1);
    return offsets - 1;
}

} // namespace detail

// k is the number of columns of `values` and `ids`.
template <nk_metric_t Id, class Queries, class Vectors, class Values, class Ids>
void search_into(Metric<Id> /*metric*/, const Queries &queries, const Vectors &vectors, Values &&values, Ids &&ids,
                 const Scope &scope = {}, const Options &options = {}) {
    detail::call_search<Id>(nk_search, queries, vectors, values, ids, scope, options);
}

template <class T = void, nk_metric_t Id, class Queries, class Vectors, class Allocator = DefaultAllocator>
auto search(Metric<Id> measure, const Queries &queries, const Vectors &vectors, std::size_t k, const Scope &scope = {},
            const Options &options = {}, const Allocator &allocator = {}) {
    using Value = typename detail::Searched<T, Id, Queries, Vectors>::type;
    Neighbors<Value, Allocator> best{{queries.rows(), k, allocator}, {queries.rows(), k, allocator}};
    search_into(measure, queries, vectors, best.values, best.ids, scope, options);
    return best;
}

// The bytes of Options::workspace with which that call of search_into allocates nothing.
template <nk_metric_t Id, class Queries, class Vectors, class Values, class Ids>
std::size_t search_workspace_size(Metric<Id> /*metric*/, const Queries &queries, const Vectors &vectors,
                                  Values &&values, Ids &&ids, const Scope &scope = {}, const Options &options = {}) {
    std::size_t bytes = 0;
    const auto ask = [&bytes](auto... arguments) { return nk_search_workspace_size(arguments..., &bytes); };
    detail::call_search<Id>(ask, queries, vectors, values, ids, scope, options);
    return bytes;
}

// values(i, j) is the metric between query i and row candidates(i, j) of `vectors`; -1 gives the worst value.
template <nk_metric_t Id, class Queries, class Vectors, class Candidates, class Values>
void score_candidates_into(Metric<Id> /*metric*/, const Queries &queries, const Vectors &vectors,
                           const Candidates &candidates, Values &&values, const Options &options = {}) {
    static_assert(std::is_same_v<ElementOf<Candidates>, i64>, "candidates are i64");
    const nk_matrix_t left = queries.descriptor(), right = vectors.descriptor(), ids = candidates.descriptor();
    const nk_output_t output = detail::metric_output<Id, Queries, Vectors>(values);
    options.call(nk_score_candidates, Id, &left, &right, &ids, &output);
}

template <class T = void, nk_metric_t Id, class Queries, class Vectors, class Candidates,
          class Allocator = DefaultAllocator>
auto score_candidates(Metric<Id> measure, const Queries &queries, const Vectors &vectors, const Candidates &candidates,
                      const Options &options = {}, const Allocator &allocator = {}) {
    ResultMatrix<T, Id, Queries, Vectors, Allocator> values(candidates.rows(), candidates.columns(), allocator);
    score_candidates_into(measure, queries, vectors, candidates, values, options);
    return values;
}

// `shards` is a range of Neighbors, or of any struct whose members `values` and `ids` are views or matrices.
template <nk_metric_t Id, class Shards, class Values, class Ids>
void merge_into(Metric<Id> /*metric*/, const Shards &shards, Values &&values, Ids &&ids, const Options &options = {}) {
    static_assert(std::is_same_v<detail::ShardValue<Shards>, ElementOf<Values>>, "merging keeps the values' type");
    std::vector<nk_matrix_t> shard_values, shard_ids;
    for (const auto &shard : shards) {
        static_assert(std::is_same_v<ElementOf<decltype(shard.ids)>, i64>, "ids are i64");
        shard_values.push_back(shard.values.descriptor());
        shard_ids.push_back(shard.ids.descriptor());
    }
    const nk_output_t best = values.output(), best_ids = detail::ids_output(ids);
    options.call(nk_search_merge, Id, shard_values.data(), shard_ids.data(), shard_ids.size(), &best, &best_ids);
}

// Without shards there are no queries either.
template <nk_metric_t Id, class Shards, class Allocator = DefaultAllocator>
auto merge(Metric<Id> measure, const Shards &shards, std::size_t k, const Options &options = {},
           const Allocator &allocator = {}) {
    const std::size_t queries = std::empty(shards) ? 0 : std::begin(shards)->ids.rows();
    Neighbors<detail::ShardValue<Shards>, Allocator> best{{queries, k, allocator}, {queries, k, allocator}};
    merge_into(measure, shards, best.values, best.ids, options);
    return best;
}

// scores(q, d), in f32 or f64, is the sum over the tokens of query q of the largest dot product with a token of
// document d. Offsets are contiguous containers of size_t, with one entry more than there are queries or documents.
template <class Queries, class Documents, class Scores, class QueryOffsets = std::vector<std::size_t>,
          class DocumentOffsets = std::vector<std::size_t>>
void maxsim_into(const Queries &query_tokens, const QueryOffsets &query_offsets, const Documents &document_tokens,
                 const DocumentOffsets &document_offsets, Scores &&scores, const Options &options = {}) {
    static_assert(!std::is_void_v<typename detail::Checked<void, NK_METRIC_DOT, Queries, Documents>::type>);
    static_assert(std::is_floating_point_v<ElementOf<Scores>>, "scores are f32 or f64");
    const nk_matrix_t left = query_tokens.descriptor(), right = document_tokens.descriptor();
    const nk_output_t output = scores.output();
    detail::require_length("query_offsets", std::size(query_offsets), output.rows + 1);
    detail::require_length("document_offsets", std::size(document_offsets), output.columns + 1);
    options.call(nk_maxsim, &left, std::data(query_offsets), &right, std::data(document_offsets), &output);
}

// Unless T is given, scores are f64 where the dots are, and f32 elsewhere.
template <class T = void, class Queries, class Documents, class QueryOffsets = std::vector<std::size_t>,
          class DocumentOffsets = std::vector<std::size_t>, class Allocator = DefaultAllocator>
auto maxsim(const Queries &query_tokens, const QueryOffsets &query_offsets, const Documents &document_tokens,
            const DocumentOffsets &document_offsets, const Options &options = {}, const Allocator &allocator = {}) {
    using Dot = typename detail::Checked<void, NK_METRIC_DOT, Queries, Documents>::type;
    using Score = std::conditional_t<std::is_void_v<T>, std::common_type_t<Dot, f32>, T>;
    MatrixFor<Score, Allocator> scores(detail::segment_count("query_offsets", std::size(query_offsets)),
                                       detail::segment_count("document_offsets", std::size(document_offsets)),
                                       allocator);
    maxsim_into(query_tokens, query_offsets, document_tokens, document_offsets, scores, options);
    return scores;
}

} // namespace nkernels
