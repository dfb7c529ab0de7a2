#include "ops/search/search.hpp"

#include "api/call.hpp"
#include "api/scorer.hpp"
#include "api/search_arguments.hpp"
#include "base/checked.hpp"
#include "dispatch/table.hpp"
#include "ops/search/candidate_lists.hpp"

#include <nkernels/search.h>

using namespace nk;

namespace {

// Two operands and an output with a row for each query.
struct Operands {
    Matrix queries;
    Matrix vectors;
    Output values;
    const ProductKernel *kernel = nullptr;

    Status read(const nk_matrix_t *left, const nk_matrix_t *right, const nk_output_t *result, const Names &names) {
        NK_TRY(read_matrix(left, names.left, queries));
        NK_TRY(read_matrix(right, names.right, vectors));
        return read_output(result, names.result, values);
    }

    // Adds these operands to the overlap check.
    Accesses &list(Accesses &accesses, const Names &names) const {
        return accesses.writes(values, names.result).reads(queries, names.left).reads(vectors, names.right);
    }

    [[nodiscard]] dots::Product product(nk_metric_t metric) const {
        return {kernel_table(), *kernel, queries, vectors, metric != NK_METRIC_DOT};
    }
};

// Checks the arguments of a search and calls body(request, call).
template <class Body>
Status with_search(const nk_matrix_t *queries, const nk_matrix_t *vectors, const nk_search_t *given,
                   const nk_output_t *values, const nk_output_t *ids, const nk_options_t *options, const Body &body) {
    return with_options(options, kernel_flags, [&](const Call &call) {
        Matrix left;
        search::Vectors right;
        Output value_output;
        Output id_output;
        nk_search_t settings{};
        View filters(nullptr, 0);
        const ProductKernel *kernel = nullptr;
        NK_TRY(read_matrix(queries, "queries", left));
        NK_TRY(read_vectors(vectors, "vectors", right));
        NK_TRY(read_output(values, "values", value_output));
        NK_TRY(read_search_settings(given, left.rows, right.matrix.rows, settings, filters));
        NK_TRY(find_search_kernel(settings.metric, left, right, vectors->columns, value_output.type, call.flags,
                                  search_names, kernel));
        NK_TRY(require_shape(value_output, "values", left.rows, value_output.columns));
        NK_TRY(read_ids(ids, value_output, id_output));
        Accesses accesses;
        accesses.writes(value_output, "values").writes(id_output, "ids").reads(left, "queries");
        NK_TRY(reads_vectors(accesses, right, "vectors").reads(filters, "search->filter").status());
        // Rows without depth take no memory, so there may be any number. They all tie, and the first k win.
        if (right.matrix.columns == 0 && settings.filter == nullptr)
            right.matrix.rows = smaller(right.matrix.rows, value_output.columns);
        return body(search::Search{{.table = kernel_table(),
                                    .kernel = *kernel,
                                    .metric = settings.metric,
                                    .queries = left,
                                    .vectors = right,
                                    .filter = {settings.filter, settings.filter_stride},
                                    .id_base = settings.id_base},
                                   value_output,
                                   id_output},
                    call);
    });
}

Status read_shard(const nk_matrix_t *shard_values, const nk_matrix_t *shard_ids, const Output &values,
                  Accesses &accesses) {
    Matrix some_values;
    Matrix some_ids;
    NK_TRY(read_matrix_of(shard_values, "shard_values", values.type, some_values));
    NK_TRY(read_matrix_of(shard_ids, "shard_ids", NK_TYPE_I64, some_ids));
    if (some_values.rows != values.rows || some_ids.rows != values.rows || some_ids.columns != some_values.columns)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH,
                       "shard_values has a %zu x %zu matrix and shard_ids a %zu x %zu one, for values of %zu rows",
                       some_values.rows, some_values.columns, some_ids.rows, some_ids.columns, values.rows);
    return accesses.reads(some_values, "shard_values").reads(some_ids, "shard_ids").status();
}

Status read_offsets(const size_t *given, const char *name, size_t count, const Matrix &tokens, Accesses &accesses,
                    search::Offsets &offsets) {
    offsets = {reinterpret_cast<const Byte *>(given)};
    if (count == 0) return NK_SUCCESS;
    NK_TRY(require_pointer(given, name));
    NK_TRY(accesses.reads(View::of_array(given, count + 1), name).status());
    for (size_t index = 0; index < count; ++index)
        if (offsets[index + 1] < offsets[index])
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "%s decrease: entry %zu is %zu, after %zu", name, index + 1,
                           offsets[index + 1], offsets[index]);
    if (offsets[count] <= tokens.rows) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "%s end at %zu, but there are %zu tokens", name, offsets[count], tokens.rows);
}

} // namespace

nk_status_t nk_search(const nk_matrix_t *queries, const nk_matrix_t *vectors, const nk_search_t *search,
                      const nk_output_t *values, const nk_output_t *ids, const nk_options_t *options) {
    return with_search(queries, vectors, search, values, ids, options,
                       [](const search::Search &request, const Call &call) {
                           return nk::search::search(request, call.execution, call.workspace);
                       });
}

nk_status_t nk_search_workspace_size(const nk_matrix_t *queries, const nk_matrix_t *vectors, const nk_search_t *search,
                                     const nk_output_t *values, const nk_output_t *ids, const nk_options_t *options,
                                     size_t *bytes) {
    return with_search(queries, vectors, search, values, ids, options,
                       [&](const search::Search &request, const Call &call) {
                           NK_TRY(require_pointer(bytes, "bytes"));
                           return search::search_workspace_bytes(request, call.execution, *bytes);
                       });
}

nk_status_t nk_score_candidates(nk_metric_t metric, const nk_matrix_t *queries, const nk_matrix_t *vectors,
                                const nk_matrix_t *candidates, const nk_output_t *values, const nk_options_t *options) {
    return with_options(options, kernel_flags | NK_FLAG_ALONG_ROWS, [&](const Call &call) {
        Operands operands;
        Matrix ids;
        Scoring scoring{};
        NK_TRY(operands.read(queries, vectors, values, search_names));
        NK_TRY(find_kernel(metric, operands.queries, operands.vectors, operands.values.type, call.flags, search_names,
                           operands.kernel));
        const bool along_rows =
            (call.flags & NK_FLAG_ALONG_ROWS) != 0 || scorer_is_exact(operands.queries, operands.vectors);
        if (along_rows) NK_TRY(find_scoring(metric, operands.queries, operands.vectors, operands.values.type, scoring));
        NK_TRY(read_matrix_of(candidates, "candidates", NK_TYPE_I64, ids));
        if (ids.rows != operands.queries.rows)
            return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "candidates has %zu rows, but queries has %zu", ids.rows,
                           operands.queries.rows);
        NK_TRY(require_shape(operands.values, "values", ids.rows, ids.columns));
        Accesses accesses;
        NK_TRY(operands.list(accesses, search_names).reads(ids, "candidates").status());
        NK_TRY(require_ids(ids, "candidates", -1, operands.vectors, "vectors"));
        if (along_rows) return search::score_lists(scoring, operands.queries, ids, operands.values, call.execution);
        return search::score_candidates(operands.product(metric), metric, ids, operands.values, call.execution);
    });
}

nk_status_t nk_search_merge(nk_metric_t metric, const nk_matrix_t *shard_values, const nk_matrix_t *shard_ids,
                            size_t shards, const nk_output_t *values, const nk_output_t *ids,
                            const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        Output value_output;
        Output id_output;
        NK_TRY(require_metric(metric));
        NK_TRY(read_ranked_output(values, value_output));
        NK_TRY(read_ids(ids, value_output, id_output));
        Accesses accesses;
        NK_TRY(accesses.writes(value_output, "values").writes(id_output, "ids").status());
        Checked entries = 0;
        for (size_t shard = 0; shard < shards; ++shard) {
            NK_TRY(read_shard(shard_values + shard, shard_ids + shard, value_output, accesses));
            entries = entries + shard_ids[shard].columns;
        }
        if (!entries.fits()) return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "the columns of shard_ids overflow size_t");
        return search::merge(metric, {shard_values, shard_ids, shards, entries.value()}, value_output, id_output,
                             call.execution);
    });
}

nk_status_t nk_maxsim(const nk_matrix_t *query_tokens, const size_t *query_offsets, const nk_matrix_t *document_tokens,
                      const size_t *document_offsets, const nk_output_t *scores, const nk_options_t *options) {
    return with_options(options, kernel_flags, [&](const Call &call) {
        constexpr Names names{"query_tokens", "document_tokens", "scores"};
        Operands operands;
        search::Offsets queries{};
        search::Offsets documents{};
        NK_TRY(operands.read(query_tokens, document_tokens, scores, names));
        Accesses accesses;
        NK_TRY(operands.list(accesses, names).status());
        nk_type_t dots = operands.values.type;
        if (dots != NK_TYPE_F32 && dots != NK_TYPE_F64)
            return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "scores has type %s, but must have f32 or f64", type_label(dots));
        if (operands.queries.type != NK_TYPE_F32 || operands.vectors.type != NK_TYPE_F32)
            NK_TRY(default_result(NK_METRIC_DOT, operands.queries.type, operands.vectors.type, names, dots));
        NK_TRY(
            find_kernel(NK_METRIC_DOT, operands.queries, operands.vectors, dots, call.flags, names, operands.kernel));
        NK_TRY(read_offsets(query_offsets, "query_offsets", operands.values.rows, operands.queries, accesses, queries));
        NK_TRY(read_offsets(document_offsets, "document_offsets", operands.values.columns, operands.vectors, accesses,
                            documents));
        const dots::Product product = operands.product(NK_METRIC_DOT);
        return search::maxsim(product.with(dots::fastest_form(product.kernel, product.left)), queries, documents,
                              operands.values, call.execution);
    });
}
