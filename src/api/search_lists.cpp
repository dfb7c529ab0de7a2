#include "api/call.hpp"
#include "api/search_arguments.hpp"
#include "dispatch/table.hpp"
#include "ops/search/lists.hpp"

#include <cinttypes>
#include <nkernels/search_lists.h>

using namespace nk;

namespace {

// The id of a list's first row, if it has no array of ids.
Status read_id_base(const nk_list_t &given, int64_t &first) {
    first = 0;
    if (given.ids != nullptr && given.id_base != 0)
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "ids and id_base are both given, but each numbers the rows");
    if (given.ids != nullptr) return NK_SUCCESS;
    const auto last = static_cast<int64_t>(given.vectors.first_row + given.vectors.rows - 1);
    if (given.id_base < 0 || given.id_base > INT64_MAX - last)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "id_base is %" PRId64 ", but every id must be from 0 to 2^63 - 1",
                       given.id_base);
    first = given.id_base + static_cast<int64_t>(given.vectors.first_row);
    return NK_SUCCESS;
}

// Checks each probed list by itself, and against the first that has rows.
class CheckedLists final : public search::ListReader {
  public:
    CheckedLists(const nk_lists_t &settings, const Matrix &queries, nk_type_t result, nk_flags_t flags,
                 Accesses &accesses)
        : settings_(settings), queries_(queries), result_(result), flags_(flags), accesses_(accesses) {}

    Status read(size_t number, search::List &list) override {
        const auto given = load<nk_list_t>(settings_.lists + number);
        if (given.vectors.rows == 0) return NK_SUCCESS;
        const Status status = check(given, number, list);
        return status == NK_SUCCESS ? status : blame(status, "lists[%zu]", number);
    }

    [[nodiscard]] const ProductKernel &kernel() const override { return *kernel_; }

  private:
    Status check(const nk_list_t &given, size_t number, search::List &list) {
        NK_TRY(read_vectors(&given.vectors, "vectors", list.vectors));
        NK_TRY(find_search_kernel(settings_.metric, queries_, list.vectors, given.vectors.columns, result_, flags_,
                                  search_names, kernel_));
        if (first_.matrix.rows == 0) {
            first_ = list.vectors;
            first_number_ = number;
        }
        NK_TRY(require_like_first(list.vectors));
        list.ids = reinterpret_cast<const Byte *>(given.ids);
        NK_TRY(read_id_base(given, list.id_base));
        NK_TRY(check_ids(list));
        return reads_vectors(accesses_, list.vectors, "vectors")
            .reads(View::of_array(given.ids, given.vectors.rows), "the list's ids")
            .status();
    }

    [[nodiscard]] Status require_like_first(const search::Vectors &vectors) const {
        const auto kind = [](const search::Vectors &some) { return some.are_compressed() ? "compressed" : "plain"; };
        if (vectors.matrix.type != first_.matrix.type || vectors.are_compressed() != first_.are_compressed())
            return NK_FAIL(NK_ERROR_TYPE_MISMATCH, "vectors is %s %s, but that of lists[%zu] is %s %s", kind(vectors),
                           type_label(vectors.matrix.type), first_number_, kind(first_),
                           type_label(first_.matrix.type));
        if (vectors.are_compressed() &&
            std::memcmp(vectors.basis.signs(), first_.basis.signs(), Basis::sign_bytes(vectors.basis.depth)) != 0)
            return NK_FAIL(NK_ERROR_TYPE_MISMATCH, "vectors has another rotation than that of lists[%zu]",
                           first_number_);
        return NK_SUCCESS;
    }

    [[nodiscard]] Status check_ids(const search::List &list) const {
        const size_t rows = list.vectors.matrix.rows;
        const search::Labels labels{.ids = list.ids, .id_base = list.id_base};
        const uint64_t end = uint64_t{1} << 63; // which a negative id is beyond too, as an unsigned number
        const uint64_t limit = settings_.filter != nullptr ? smaller(settings_.filter_ids, end) : end;
        for (size_t row = list.ids != nullptr ? 0 : rows - 1; row < rows; ++row) {
            const int64_t id = labels.id(row);
            if (static_cast<uint64_t>(id) < limit) continue;
            if (id < 0) return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "ids[%zu] is %" PRId64 ", which is negative", row, id);
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "ids[%zu] is %" PRId64 ", but the filter has only %zu ids", row, id,
                           settings_.filter_ids);
        }
        return NK_SUCCESS;
    }

    const nk_lists_t &settings_;
    const Matrix &queries_;
    nk_type_t result_;
    nk_flags_t flags_;
    Accesses &accesses_;
    const ProductKernel *kernel_ = nullptr;
    search::Vectors first_;
    size_t first_number_ = 0;
};

Status read_probes(const nk_matrix_t *given, size_t queries, size_t lists, Matrix &probes) {
    NK_TRY(read_matrix_of(given, "probes", NK_TYPE_I64, probes));
    if (probes.rows != queries)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "probes has %zu rows, but queries has %zu", probes.rows, queries);
    for (size_t row = 0; row < probes.rows && probes.columns != 0; ++row)
        for (size_t column = 0; column < probes.columns; ++column)
            if (const auto list = load<int64_t>(probes.grid.at(row, column).data);
                list != -1 && static_cast<uint64_t>(list) >= lists)
                return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "probes[%zu][%zu] is %" PRId64 ", but there are %zu lists", row,
                               column, list, lists);
    return NK_SUCCESS;
}

} // namespace

nk_status_t nk_search_lists(const nk_matrix_t *queries, const nk_lists_t *lists, const nk_matrix_t *probes,
                            const nk_output_t *values, const nk_output_t *ids, const nk_options_t *options) {
    return with_options(options, kernel_flags, [&](const Call &call) {
        Matrix left;
        Matrix numbers;
        nk_lists_t settings{};
        Output value_output;
        Output id_output;
        View filters(nullptr, 0);
        NK_TRY(read_matrix(queries, "queries", left));
        NK_TRY(read_settings(lists, settings, "lists"));
        NK_TRY(require_metric(settings.metric));
        if (!(Checked(settings.count) * sizeof(nk_list_t)).fits())
            return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "lists->count, %zu, overflows the extent of the lists",
                           settings.count);
        if (settings.count != 0) NK_TRY(require_pointer(settings.lists, "lists->lists"));
        if (settings.filter_ids != 0) NK_TRY(require_pointer(settings.filter, "lists->filter"));
        const search::Filter filter{settings.filter, settings.filter_stride};
        NK_TRY(read_filter(filter, settings.filter_ids, left.rows, "lists->filter_stride", filters));
        NK_TRY(read_probes(probes, left.rows, settings.count, numbers));
        NK_TRY(read_ranked_output(values, value_output));
        NK_TRY(require_shape(value_output, "values", left.rows, value_output.columns));
        NK_TRY(read_ids(ids, value_output, id_output));
        Accesses accesses;
        NK_TRY(accesses.writes(value_output, "values")
                   .writes(id_output, "ids")
                   .reads(left, "queries")
                   .reads(numbers, "probes")
                   .reads(View::of_array(settings.lists, settings.count), "lists->lists")
                   .reads(filters, "lists->filter")
                   .status());
        CheckedLists reader(settings, left, value_output.type, call.flags, accesses);
        return search::search_lists({.table = kernel_table(),
                                     .metric = settings.metric,
                                     .queries = left,
                                     .probes = numbers,
                                     .list_count = settings.count,
                                     .filter = filter,
                                     .values = value_output,
                                     .ids = id_output},
                                    reader, call.execution);
    });
}
