#include "api/search_arguments.hpp"

#include "api/call.hpp"
#include "dispatch/table.hpp"

#include <cinttypes>

namespace nk {

Status read_vectors(const nk_matrix_t *given, const char *name, search::Vectors &vectors) {
    NK_TRY(require_pointer(given, name));
    const nk_pack_kind_t kind = given->storage == NK_STORAGE_PACKED ? pack::claimed_kind(given->data) : 0;
    const bool is_encoded = kind == NK_PACK_ENCODED || given->storage == NK_STORAGE_ENCODED;
    if (is_encoded)
        return NK_FAIL(
            kind == NK_PACK_ENCODED ? NK_ERROR_TYPE_MISMATCH : NK_ERROR_INVALID_OPTION,
            "%s is encoded for matmul, which a search does not take: nk_compressed_pack makes small vectors to "
            "search, or nk_convert it first",
            name);
    if (kind != NK_PACK_COMPRESSED) return read_matrix(given, name, vectors.matrix);
    pack::PackLayout layout;
    NK_TRY(pack::PackLayout::read_either(given->data, name, layout));
    if (given->type != layout.type)
        return NK_FAIL(NK_ERROR_TYPE_MISMATCH, "%s is compressed to codes of %s, not of %s", name,
                       type_label(layout.type), type_label(given->type));
    vectors = {layout.matrix(given->data, 0, layout.rows), compressed::basis_of(layout, given->data)};
    vectors.matrix.columns = layout.depth;
    NK_TRY(select_rows(*given, name, vectors.matrix));
    vectors.matrix.columns = layout.stored_depth();
    return NK_SUCCESS;
}

Accesses &reads_vectors(Accesses &accesses, const search::Vectors &vectors, const char *name) {
    return accesses.reads(vectors.matrix, name)
        .reads(View(vectors.basis.center, Basis::bytes(vectors.basis.depth)), name);
}

Status find_search_kernel(nk_metric_t metric, const Matrix &queries, const search::Vectors &vectors, size_t depth,
                          nk_type_t result, nk_flags_t flags, const Names &names, const ProductKernel *&kernel) {
    if (!vectors.are_compressed()) return find_kernel(metric, queries, vectors.matrix, result, flags, names, kernel);
    NK_TRY(require_metric(metric));
    if (queries.columns != depth)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "%s has depth %zu, but %s has depth %zu", names.left, queries.columns,
                       names.right, depth);
    if (metric == NK_METRIC_HAMMING || metric == NK_METRIC_JACCARD)
        return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "%s is compressed, so it has no Hamming or Jaccard distances",
                       names.right);
    if (result != NK_TYPE_F32)
        return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "%s has type %s, but compressed vectors give f32", names.result,
                       type_label(result));
    if ((flags & kernel_flags) != 0)
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "options->flags do not apply to compressed vectors");
    kernel = kernel_table().product(NK_TYPE_I8, vectors.matrix.type, NK_TYPE_I32, 0);
    return NK_SUCCESS;
}

Status read_filter(const search::Filter &filter, size_t bits, size_t queries, const char *name, View &bytes) {
    const size_t length = divide_up(bits, 8);
    bytes = View(filter.bitmap, length);
    if (filter.bitmap == nullptr || filter.stride == 0 || queries <= 1) return NK_SUCCESS;
    if (filter.stride < length)
        return NK_FAIL(NK_ERROR_STRIDE, "%s is %zu bytes, but a filter of %zu rows takes %zu", name, filter.stride,
                       bits, length);
    if (!(Checked(queries) * filter.stride).fits())
        return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "%s, %zu bytes, overflows the filters' extent", name, filter.stride);
    bytes.along(queries, as_stride(filter.stride));
    return NK_SUCCESS;
}

Status read_search_settings(const nk_search_t *given, size_t queries, size_t rows, nk_search_t &settings,
                            View &filters) {
    NK_TRY(read_settings(given, settings, "search"));
    if (settings.id_base < 0 || (rows != 0 && rows - 1 > static_cast<size_t>(INT64_MAX - settings.id_base)))
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE,
                       "search->id_base is %" PRId64 ", which puts the ids of %zu rows outside [0, 2^63)",
                       settings.id_base, rows);
    return read_filter({settings.filter, settings.filter_stride}, rows, queries, "search->filter_stride", filters);
}

Status read_ranked_output(const nk_output_t *given, Output &values) {
    NK_TRY(read_output(given, "values", values));
    const nk_type_t type = values.type;
    if (type == NK_TYPE_F64 || type == NK_TYPE_F32 || type == NK_TYPE_I32 || type == NK_TYPE_U32) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "values has type %s, which no search gives", type_label(type));
}

Status read_ids(const nk_output_t *given, const Output &values, Output &ids) {
    NK_TRY(read_output(given, "ids", ids));
    if (ids.type != NK_TYPE_I64)
        return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "ids has type %s, but must have i64", type_label(ids.type));
    return require_shape(ids, "ids", values.rows, values.columns);
}

} // namespace nk
