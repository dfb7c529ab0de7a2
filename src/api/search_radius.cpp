#include "api/call.hpp"
#include "api/search_arguments.hpp"
#include "dispatch/table.hpp"
#include "ops/search/radius.hpp"

#include <cmath>

using namespace nk;

namespace {

Status read_radius(const nk_radius_t *given, nk_radius_t &radius) {
    NK_TRY(read_settings(given, radius, "radius"));
    if (std::isnan(radius.radius)) return NK_FAIL(NK_ERROR_NOT_FINITE, "radius->radius is NaN");
    if (radius.sink != nullptr && (radius.matches != nullptr || radius.capacity != 0))
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "radius has both a sink and matches, but takes only one of them");
    if (!(Checked(radius.capacity) * sizeof(nk_match_t)).fits())
        return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "radius->capacity, %zu matches, overflows size_t", radius.capacity);
    return radius.capacity != 0 ? require_pointer(radius.matches, "radius->matches") : NK_SUCCESS;
}

} // namespace

nk_status_t nk_search_radius(const nk_matrix_t *queries, const nk_matrix_t *vectors, const nk_search_t *search,
                             const nk_radius_t *radius, size_t *count, const nk_options_t *options) {
    return with_options(options, kernel_flags, [&](const Call &call) {
        constexpr Names names{"queries", "vectors", "radius->type"};
        search::Vectors right;
        Matrix left;
        nk_search_t settings{};
        nk_radius_t wanted{};
        View filters(nullptr, 0);
        const ProductKernel *kernel = nullptr;
        NK_TRY(read_vectors(vectors, "vectors", right));
        if (queries == nullptr && right.are_compressed())
            return NK_FAIL(NK_ERROR_TYPE_MISMATCH, "vectors is compressed, so it cannot be searched against itself");
        NK_TRY(read_matrix(queries != nullptr ? queries : vectors, "queries", left));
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
        Accesses accesses;
        accesses.writes(View::of_array(wanted.matches, wanted.capacity), "radius->matches")
            .writes(View::of_array(count, 1), "count")
            .reads(left, "queries")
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
                                                    wanted, queries == nullptr, call.execution, found);
        if (status == NK_SUCCESS || status == NK_ERROR_BUFFER_TOO_SMALL) store(count, found);
        return status;
    });
}
