#include "api/call.hpp"
#include "api/search_arguments.hpp"
#include "dispatch/table.hpp"
#include "ops/search/radius.hpp"

#include <cmath>

using namespace nk;

namespace {

Status read_radius(const nk_radius_t *given, search::Radius &radius) {
    NK_TRY(read_settings<nk_radius_t>(given, radius, "radius"));
    if (std::isnan(radius.radius)) return NK_FAIL(NK_ERROR_NOT_FINITE, "radius->radius is NaN");
    if (radius.sink != nullptr && (radius.matches != nullptr || radius.capacity != 0))
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "radius->sink and matches are both given, but a call takes only one");
    if (!(Checked(radius.capacity) * sizeof(nk_match_t)).fits())
        return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "capacity, %zu matches, overflows size_t", radius.capacity);
    return radius.capacity != 0 ? require_pointer(radius.matches, "matches") : NK_SUCCESS;
}

// Rows without depth take no memory, so a call could name more pairs of them than it could ever visit.
Status require_few_hollow_pairs(const Matrix &queries, const Matrix &vectors) {
    constexpr size_t most = size_t{1} << 24;
    if (queries.columns != 0 || queries.rows == 0 || vectors.rows <= most / queries.rows) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_OUT_OF_RANGE,
                   "%zu queries and %zu vectors have a depth of 0, which allows at most %zu pairs", queries.rows,
                   vectors.rows, most);
}

// `wanted` has all but the settings of `radius`.
Status search_within(const nk_matrix_t *queries, const nk_matrix_t *vectors, const nk_search_t *search,
                     const nk_radius_t *radius, search::Radius wanted, size_t *count, const nk_options_t *options) {
    return with_options(options, kernel_flags, [&](const Call &call) {
        const char *const left_name = wanted.is_against_itself ? "vectors" : "queries";
        const Names names{left_name, "vectors", "radius->type"};
        search::Vectors right;
        Matrix left;
        nk_search_t settings{};
        View filters(nullptr, 0);
        const ProductKernel *kernel = nullptr;
        NK_TRY(read_vectors(vectors, "vectors", right));
        if (wanted.is_against_itself && right.are_compressed())
            return NK_FAIL(NK_ERROR_TYPE_MISMATCH, "vectors is compressed, so it cannot be searched against itself");
        NK_TRY(read_matrix(queries, left_name, left));
        NK_TRY(read_search_settings(search, left.rows, right.matrix.rows, settings, filters));
        NK_TRY(read_radius(radius, wanted));
        NK_TRY(require_pointer(count, "count"));
        if (wanted.type == NK_TYPE_NONE) {
            wanted.type = NK_TYPE_F32;
            if (!right.are_compressed())
                NK_TRY(default_result(settings.metric, left.type, right.matrix.type, names, wanted.type));
        }
        NK_TRY(
            find_search_kernel(settings.metric, left, right, vectors->columns, wanted.type, call.flags, names, kernel));
        NK_TRY(require_few_hollow_pairs(left, right.matrix));
        Accesses accesses;
        accesses.writes(View::of_array(wanted.matches, wanted.capacity), "matches")
            .writes(View::of_array(count, 1), "count")
            .reads(left, left_name)
            .reads(filters, "search->filter");
        NK_TRY(reads_vectors(accesses, right, "vectors").status());

        size_t found = 0;
        const Status status = search::search_radius({.table = kernel_table(),
                                                     .kernel = *kernel,
                                                     .metric = settings.metric,
                                                     .queries = left,
                                                     .vectors = right,
                                                     .filter = {settings.filter, settings.filter_stride},
                                                     .id_base = settings.id_base},
                                                    wanted, call.execution, found);
        if (status == NK_SUCCESS || status == NK_ERROR_BUFFER_TOO_SMALL) store(count, found);
        return status;
    });
}

} // namespace

nk_status_t nk_search_radius(const nk_matrix_t *queries, const nk_matrix_t *vectors, const nk_search_t *search,
                             const nk_radius_t *radius, nk_match_t *matches, size_t capacity, size_t *count,
                             const nk_options_t *options) {
    return search_within(queries, vectors, search, radius, {{}, matches, capacity, false}, count, options);
}

nk_status_t nk_search_radius_symmetric(const nk_matrix_t *vectors, const nk_search_t *search, const nk_radius_t *radius,
                                       nk_match_t *matches, size_t capacity, size_t *count,
                                       const nk_options_t *options) {
    return search_within(vectors, vectors, search, radius, {{}, matches, capacity, true}, count, options);
}
