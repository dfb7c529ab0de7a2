// search, score, merge and maxsim.
#include "search.hpp"

#include "names.hpp"

#include <vector>

namespace nk::python {
namespace {

nb::tuple search(nb::handle q, nb::handle p, nb::handle k, nb::handle metric, nb::handle mask, nb::handle id_base,
                 nb::handle dtype, nb::handle compensated, nb::handle signed_bits, Threads threads,
                 nb::handle progress) {
    nk_search_t settings{sizeof settings, read_metric(metric), 0, 0, nullptr, 0};
    settings.id_base = static_cast<int64_t>(read_count(id_base, "id_base"));
    Call call(threads, kernel_flags(compensated, signed_bits), progress);
    Best best(dtype);
    const Factors factors(q, "q", p, "p", settings.metric, best.values.wanted(), call.flags(), threads);
    best.prepare(factors.result_as(best.values.wanted()), rows_of(factors.left), k);
    const Mask bits(mask, factors.left.matrix.rows, factors.right.matrix.rows);
    settings.filter = bits.filter;
    settings.filter_stride = bits.stride;
    call.run([&](const nk_options_t *options) {
        return nk_search(&factors.left.matrix, &factors.right.matrix, &settings, best.values.output(),
                         best.ids.output(), options);
    });
    return best.finish();
}

nb::object score(nb::handle q, nb::handle p, nb::handle candidates, nb::handle metric_name, nb::handle dtype,
                 nb::handle out, nb::handle along_rows, nb::handle compensated, nb::handle signed_bits, Threads threads,
                 nb::handle progress) {
    const nk_metric_t metric = read_metric(metric_name);
    const nk_flags_t scorer_flag = read_flag(along_rows, "along_rows") ? NK_FLAG_ALONG_ROWS : 0;
    Call call(threads, kernel_flags(compensated, signed_bits) | scorer_flag, progress);
    Result values(out, dtype);
    Factors factors(q, "q", p, "p", metric, scorer_flag != 0 ? NK_TYPE_F32 : values.wanted(), call.flags(), threads);
    if (scorer_flag != 0 && factors.right.matrix.type == NK_TYPE_F64)
        throw nb::type_error("along_rows takes no f64 rows: give p as f32, or leave along_rows out");
    if (scorer_flag != 0 && factors.result == NK_TYPE_F64) factors.result = NK_TYPE_F32;
    Operand ids = read_integers(candidates, "candidates");
    ids.repeat_for(factors.left, "candidates");
    values.prepare(factors.result_as(values.wanted()), rows_of(factors.left), {ids.matrix.columns});
    values.keep_apart(factors.left);
    values.keep_apart(factors.right);
    call.run([&](const nk_options_t *options) {
        return nk_score_candidates(metric, &factors.left.matrix, &factors.right.matrix, &ids.matrix, values.output(),
                                   options);
    });
    return values.finish();
}

// The default of merge's metric. It is an object of its own, so that a call which passes "cosine" can be told apart.
nb::handle unstated_metric() {
    static const nb::handle cosine = nb::str("cosine").release();
    return cosine;
}

nb::tuple merge(nb::handle results, nb::handle k, nb::handle metric_name, Threads threads) {
    const nk_metric_t metric = read_metric(metric_name);
    const nb::object shards = imported("nkernels._inputs", "shard_results")(results);
    std::vector<nk_matrix_t> values;
    std::vector<nk_matrix_t> ids;
    Axis queries{};
    for (const nb::handle shard : shards) {
        const Operand some_values(shard[0], type_of_array(shard[0]), 0);
        queries = rows_of(some_values);
        values.push_back(some_values.matrix);
        ids.push_back(Operand(shard[1], NK_TYPE_I64, 0).matrix);
    }
    Best best{nb::none()};
    best.prepare(values.front().type, queries, k);
    if (metric_name.is(unstated_metric())) imported("nkernels._traps", "warn_unless_distances")(shards);
    Call(threads).run([&](const nk_options_t *options) {
        return nk_search_merge(metric, values.data(), ids.data(), values.size(), best.values.output(),
                               best.ids.output(), options);
    });
    return best.finish();
}

struct Offsets {
    nb::object array;

    Offsets(nb::handle given, const char *name) : array(imported("nkernels._inputs", "offsets")(given, name)) {}

    [[nodiscard]] Axis groups() const { return {static_cast<size_t>(PyArray_DIM(as_array(array), 0) - 1)}; }
    [[nodiscard]] const size_t *data() const { return static_cast<const size_t *>(PyArray_DATA(as_array(array))); }
};

nb::object maxsim(nb::handle query_tokens, nb::handle query_offsets, nb::handle document_tokens,
                  nb::handle document_offsets, nb::handle dtype, nb::handle out, nb::handle compensated,
                  nb::handle signed_bits, Threads threads, nb::handle progress) {
    Call call(threads, kernel_flags(compensated, signed_bits), progress);
    Result scores(out, dtype);
    Factors factors(query_tokens, "query_tokens", document_tokens, "document_tokens", NK_METRIC_DOT, scores.wanted(),
                    call.flags(), threads);
    const Offsets queries(query_offsets, "query_offsets");
    const Offsets documents(document_offsets, "document_offsets");
    // Sums of integer dots pass the 24 bits that f32 holds exactly.
    scores.prepare(factors.result == NK_TYPE_F32 ? NK_TYPE_F32 : NK_TYPE_F64, queries.groups(), documents.groups());
    scores.keep_apart(factors.left);
    scores.keep_apart(factors.right);
    call.run([&](const nk_options_t *options) {
        return nk_maxsim(&factors.left.matrix, queries.data(), &factors.right.matrix, documents.data(), scores.output(),
                         options);
    });
    return scores.finish();
}

} // namespace

void bind_search(nb::module_ &module) {
    const auto none = nb::none();
    module.def("search", search, "q"_a.none(), "p"_a.none(), "k"_a.none() = 10, "metric"_a.none() = "cosine",
               nb::kw_only(), "mask"_a = none, "id_base"_a.none() = 0, "dtype"_a = none, "compensated"_a = false,
               "signed_bits"_a = false, "threads"_a = none, "progress"_a = none,
               R"(The k rows of p that are nearest to each row of q: (values, ids), each [queries, k].

The search is exact, unless p comes from compress: its values are then estimates.
The best comes first: the smallest value, or for metric="dot" the largest. Ties go to the
lower id and NaN ranks last. Slots that no row fills have the id -1 and the worst value.

mask: True for the rows to consider, [rows] for all queries or [queries, rows]. Also u1 Codes.
id_base: the id of the first row of p.
The other arguments are those of cdist.)");
    module.def("score", score, "q"_a.none(), "p"_a.none(), "candidates"_a.none(), "metric"_a.none() = "cosine",
               nb::kw_only(), "dtype"_a = none, "out"_a = none, "along_rows"_a = false, "compensated"_a = false,
               "signed_bits"_a = false, "threads"_a = none, "progress"_a = none,
               R"(The metric between query i and row candidates[i, j] of p, for every i and j.

1-D candidates serve every query. A candidate of -1 gives the worst value. A plain array is
faster here than a pack.

along_rows: sum along each row, which is faster. Floats are then f32, and may differ from
    cdist's in their last bits. q and p must have adjacent elements in each row, and both be
    f32, bf16, f16, i8, u8 or u1; q may also be f32 against bf16 or f16.
The other arguments are those of cdist.)");
    module.def("merge", merge, "results"_a.none(), "k"_a.none() = 10, "metric"_a.none() = unstated_metric(),
               nb::kw_only(), "threads"_a = none,
               R"(The best k for each query among several searches' (values, ids), as (values, ids).

Give each search an id_base, so that its ids are its own, and merge with the same metric.
Without a metric it keeps the smallest values, and warns if they might be dot products.)");
    module.def("maxsim", maxsim, "query_tokens"_a.none(), "query_offsets"_a.none(), "document_tokens"_a.none(),
               "document_offsets"_a.none(), nb::kw_only(), "dtype"_a = none, "out"_a = none, "compensated"_a = false,
               "signed_bits"_a = false, "threads"_a = none, "progress"_a = none,
               R"(Late-interaction scores, [queries, documents]: the sum of each query token's best dot product.

Query i is query_tokens[query_offsets[i]:query_offsets[i + 1]], and documents likewise. An empty
query scores 0, and an empty document -inf. The other arguments are those of dots.)");
}

} // namespace nk::python
