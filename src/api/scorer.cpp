// A call on a scorer may last only a few nanoseconds. So each makes a quick test that its arguments are ordinary, and
// leaves anything else to a second function, which checks them in full and can name the one at fault.
#include "api/scorer.hpp"

#include "api/arguments.hpp"
#include "api/call.hpp"
#include "api/metrics.hpp"
#include "base/checked.hpp"
#include "dispatch/table.hpp"
#include "ops/search/best.hpp"
#include "ops/search/candidate_lists.hpp"

#include <cstring>
#include <nkernels/scorer.h>

namespace nk {
namespace {

static_assert(sizeof(Scoring) <= sizeof(nk_scorer_t) && alignof(Scoring) <= alignof(nk_scorer_t));

const Scoring &scoring_of(const nk_scorer_t *scorer) { return *reinterpret_cast<const Scoring *>(scorer); }

const ScorerKernel *find_scorer(nk_type_t query, nk_type_t row) {
    const KernelTable &table = kernel_table();
    for (const ScorerKernel *kernel : {table.float_scorers, table.byte_scorers, table.bit_scorers})
        for (; kernel->row != NK_TYPE_NONE; ++kernel)
            if (kernel->query == query && kernel->row == row) return kernel;
    return nullptr;
}

// The largest term of any sum of integers is the square of the widest difference. The dots of i8 are signed, but their
// terms are a quarter of that.
size_t greatest_depth(nk_type_t type) {
    const auto widest = static_cast<size_t>(elements[type].highest - elements[type].lowest);
    return has_integer_form(type) ? UINT32_MAX / (widest * widest) : SIZE_MAX;
}

Status require_scorer(const nk_scorer_t *scorer) {
    NK_TRY(require_pointer(scorer, "scorer"));
    if (scoring_of(scorer).functions.pair != nullptr) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_INVALID_OPTION, "scorer has not been through nk_scorer_init");
}

[[gnu::noinline]] Status check_and_score_rows(const nk_scorer_t *scorer, const Byte *query, const Byte *ids,
                                              size_t count, Byte *values) {
    NK_TRY(require_scorer(scorer));
    const Scoring &scoring = scoring_of(scorer);
    if (scoring.depth != 0) NK_TRY(require_pointer(query, "query"));
    if (count == 0) return NK_SUCCESS;
    NK_TRY(require_pointer(ids, "ids"));
    NK_TRY(require_pointer(values, "values"));
    if (!(Checked(count) * sizeof(int64_t)).fits())
        return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "count is %zu, so the bytes of ids overflow size_t", count);
    const Matrix vectors{{scoring.vectors, scoring.stride, 1}, NK_TYPE_U8, scoring.rows, scoring.row_bytes};
    NK_TRY(Accesses()
               .writes(View(values, count * score_bytes), "values")
               .reads(View(scorer, sizeof *scorer), "scorer")
               .reads(View(query, scoring.query_bytes), "query")
               .reads(View(ids, count * sizeof(int64_t)), "ids")
               .reads(vectors, "vectors")
               .status());
    NK_TRY(require_ids({{ids, 0, sizeof(int64_t)}, NK_TYPE_I64, 1, count}, "ids", -1, vectors, "vectors"));
    search::score_list(scoring, query, {ids, 0, sizeof(int64_t)}, count, {values, 0, score_bytes});
    return NK_SUCCESS;
}

[[gnu::noinline]] Status check_and_score_pair(const nk_scorer_t *scorer, const Byte *query, const Byte *row,
                                              Byte *value) {
    NK_TRY(require_scorer(scorer));
    const Scoring &scoring = scoring_of(scorer);
    if (scoring.depth != 0) NK_TRY(require_pointer(query, "query"));
    if (scoring.depth != 0) NK_TRY(require_pointer(row, "row"));
    NK_TRY(require_pointer(value, "value"));
    return scoring.functions.pair(scoring, query, row, value);
}

// Whether the values lie wholly outside everything that a call on these arguments reads.
bool are_apart(const Scoring &scoring, const Byte *query, const Byte *ids, size_t count, const Byte *values) {
    const auto first = reinterpret_cast<uintptr_t>(values);
    const auto misses = [&](const void *other, size_t bytes) {
        const auto begin = reinterpret_cast<uintptr_t>(other);
        return first + count * score_bytes <= begin || begin + bytes <= first;
    };
    return misses(&scoring, sizeof(nk_scorer_t)) && misses(query, scoring.query_bytes) &&
           misses(ids, count * sizeof(int64_t)) && misses(scoring.lowest, scoring.extent);
}

Status require_plain_rows(const Matrix &matrix, const char *name) {
    if (matrix.packed) return NK_FAIL(NK_ERROR_INVALID_OPTION, "%s is a pack, but a scorer takes plain rows", name);
    if (matrix.has_plain_rows() || matrix.rows == 0) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_NOT_CONTIGUOUS, "%s has a column stride of %td bytes, but a scorer needs adjacent elements",
                   name, matrix.grid.column_stride);
}

// `names` has the arguments that gave the query's type, the vectors and the type of the values.
Status make_scoring(nk_metric_t metric, nk_type_t query_type, const Matrix &vectors, nk_type_t value_type,
                    const Names &names, Scoring &scoring) {
    NK_TRY(require_plain_rows(vectors, "vectors"));
    const ScorerKernel *kernel = find_scorer(query_type, vectors.type);
    if (kernel == nullptr)
        return NK_FAIL(
            NK_ERROR_UNSUPPORTED_TYPE,
            "there is no scorer where the type of %s is %s and that of vectors is %s: both must be f32, bf16, f16, "
            "i8, u8 or u1, or else f32 against bf16 or f16",
            names.left, type_label(query_type), type_label(vectors.type));
    nk_type_t result = NK_TYPE_NONE;
    NK_TRY(default_result(metric, query_type, vectors.type, names, result));
    if (result == NK_TYPE_F64) result = NK_TYPE_F32;
    if (result != value_type)
        return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "%s has type %s, but this scorer gives %s", names.result,
                       type_label(value_type), type_label(result));
    if (vectors.columns > greatest_depth(vectors.type))
        return NK_FAIL(NK_ERROR_DEPTH_OVERFLOW,
                       "vectors has depth %zu, which could overflow sums of %s: the most is %zu", vectors.columns,
                       type_label(vectors.type), greatest_depth(vectors.type));
    const bool needs_norms = metric == NK_METRIC_ANGULAR || metric == NK_METRIC_JACCARD;
    const ScoreFunctions &distances = needs_norms ? kernel->overlaps : kernel->differences;
    const ConstGrid &grid = vectors.grid;
    const size_t row_bytes = bytes_of(vectors.type, vectors.columns);
    const size_t last = larger(1, vectors.rows) - 1;
    const size_t extent = last * magnitude(grid.row_stride) + row_bytes;
    scoring = {.functions = metric == NK_METRIC_DOT ? kernel->products : distances,
               .vectors = grid.data,
               .stride = grid.row_stride,
               .rows = vectors.rows,
               .depth = vectors.columns,
               .query_bytes = bytes_of(query_type, vectors.columns),
               .row_bytes = row_bytes,
               .lowest = grid.row_stride < 0 ? grid.at(last, 0).data : grid.data,
               .extent = extent,
               .outgrows_cache = extent > kernel_table().tuning.level2_bytes,
               .metric = metric,
               .worst = static_cast<uint32_t>(search::Ranking(metric, result).spare())};
    return NK_SUCCESS;
}

} // namespace

bool scorer_is_exact(const Matrix &queries, const Matrix &vectors) {
    return has_integer_form(vectors.type) && queries.has_plain_rows() && vectors.has_plain_rows() &&
           vectors.columns <= greatest_depth(vectors.type) && find_scorer(queries.type, vectors.type) != nullptr;
}

Status find_scoring(nk_metric_t metric, const Matrix &queries, const Matrix &vectors, nk_type_t result,
                    Scoring &scoring) {
    NK_TRY(require_plain_rows(queries, "queries"));
    return make_scoring(metric, queries.type, vectors, result, {"queries", "vectors", "values"}, scoring);
}

} // namespace nk

using namespace nk;

nk_status_t nk_scorer_init(nk_metric_t metric, nk_type_t query_type, const nk_matrix_t *vectors, nk_type_t value_type,
                           nk_scorer_t *scorer, const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        Matrix matrix;
        Scoring scoring{};
        NK_TRY(require_one_part(call));
        NK_TRY(require_pointer(scorer, "scorer"));
        NK_TRY(read_matrix(vectors, "vectors", matrix));
        NK_TRY(make_scoring(metric, query_type, matrix, value_type, {"query_type", "vectors", "value_type"}, scoring));
        *scorer = {};
        std::memcpy(scorer, &scoring, sizeof scoring);
        return Status{NK_SUCCESS};
    });
}

nk_status_t nk_score_rows(const nk_scorer_t *scorer, const void *query, const int64_t *ids, size_t count,
                          void *values) {
    const auto *const left = static_cast<const Byte *>(query);
    const auto *const list = reinterpret_cast<const Byte *>(ids);
    auto *const results = static_cast<Byte *>(values);
    if (scorer != nullptr && query != nullptr && ids != nullptr && values != nullptr && count <= UINT32_MAX) {
        const Scoring &scoring = scoring_of(scorer);
        if (scoring.functions.rows != nullptr && are_apart(scoring, left, list, count, results) &&
            scoring.functions.rows(scoring, left, list, count, results))
            return NK_SUCCESS;
    }
    return check_and_score_rows(scorer, left, list, count, results);
}

nk_status_t nk_score_pair(const nk_scorer_t *scorer, const void *query, const void *row, void *value) {
    const auto *const left = static_cast<const Byte *>(query);
    const auto *const right = static_cast<const Byte *>(row);
    auto *const result = static_cast<Byte *>(value);
    if (scorer == nullptr || query == nullptr || row == nullptr || value == nullptr ||
        scoring_of(scorer).functions.pair == nullptr) [[unlikely]]
        return check_and_score_pair(scorer, left, right, result);
    return scoring_of(scorer).functions.pair(scoring_of(scorer), left, right, result);
}
