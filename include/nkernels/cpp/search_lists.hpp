// The search of an inverted file: each query meets only its own few lists of rows. search_lists.h gives the order.
//
// Keep a contiguous container of InvertedList, and search it many times: a call reads only the entries that are probed.
#pragma once

#include <nkernels/cpp/search.hpp>
#include <nkernels/search_lists.h>

namespace nkernels {

// Borrows some rows of T, or Compressed ones, and their ids. Make it again after an edit of either.
template <class T>
class InvertedList {
  public:
    using value_type = T;

    // A list without rows.
    InvertedList() = default;

    // A row's id is `id_base` plus its number in the whole pack, or in the view if it is strided.
    template <class Vectors, class = decltype(std::declval<const Vectors &>().descriptor())>
    explicit InvertedList(Vectors &&vectors, i64 id_base = 0) : list_{vectors.descriptor(), nullptr, id_base} {
        detail::require_lasting<Vectors>();
        static_assert(std::is_same_v<ElementOf<Vectors>, T>, "the vectors do not have the list's element type");
    }

    // `ids` is a contiguous container of i64, with one for each row and none negative.
    template <class Vectors, class Ids, class = decltype(std::size(std::declval<Ids &>()))>
    InvertedList(Vectors &&vectors, Ids &&ids) : InvertedList(std::forward<Vectors>(vectors)) {
        static_assert(std::is_lvalue_reference_v<Ids>, "a list borrows its ids, so they cannot be a temporary");
        detail::require_length("ids", std::size(ids), list_.vectors.rows);
        list_.ids = std::data(ids);
    }

  private:
    nk_list_t list_{};
};

template <class Vectors, class... Ids>
InvertedList(const Vectors &, const Ids &...) -> InvertedList<ElementOf<Vectors>>;

namespace detail {

template <class Lists>
using ListOf = std::remove_const_t<Stored<const Lists>>;

template <class T>
nk_lists_t lists_descriptor(nk_metric_t id, const InvertedList<T> *lists, std::size_t count,
                            const std::optional<View<const u1>> &filter, std::size_t queries) {
    static_assert(std::is_standard_layout_v<InvertedList<T>> && sizeof(InvertedList<T>) == sizeof(nk_list_t));
    nk_lists_t settings{sizeof settings, id, 0, reinterpret_cast<const nk_list_t *>(lists), count, nullptr, 0, 0};
    if (!filter) return settings;
    // A filter without columns covers no id, whereas a null one would keep them all.
    static constexpr std::uint8_t no_bits = 0;
    settings.filter = &no_bits;
    settings.filter_ids = filter->columns();
    set_filter(settings, *filter, queries);
    return settings;
}

} // namespace detail

// Row i of `probes` has the numbers of the lists of query i, best the nearest first; -1 is skipped. `filter` has a
// column for each id, where 1 keeps it, and one row that all queries share or a row for each.
template <nk_metric_t Id, class Queries, class Lists, class Probes, class Values, class Ids>
void search_lists_into(Metric<Id> /*metric*/, const Queries &queries, const Lists &lists, const Probes &probes,
                       Values &&values, Ids &&ids, const std::optional<View<const u1>> &filter = {},
                       const Options &options = {}) {
    static_assert(std::is_same_v<ElementOf<Probes>, i64>, "probes are i64");
    const nk_matrix_t left = queries.descriptor(), numbers = probes.descriptor();
    const nk_lists_t settings = detail::lists_descriptor(Id, std::data(lists), std::size(lists), filter, left.rows);
    const nk_output_t best = detail::values_output<Id, Queries, detail::ListOf<Lists>>(values);
    const nk_output_t best_ids = detail::ids_output(ids);
    options.call(nk_search_lists, &left, &settings, &numbers, &best, &best_ids);
}

template <class T = void, nk_metric_t Id, class Queries, class Lists, class Probes, class Allocator = DefaultAllocator>
auto search_lists(Metric<Id> measure, const Queries &queries, const Lists &lists, const Probes &probes, std::size_t k,
                  const std::optional<View<const u1>> &filter = {}, const Options &options = {},
                  const Allocator &allocator = {}) {
    using Value = typename detail::Searched<T, Id, Queries, detail::ListOf<Lists>>::type;
    Neighbors<Value, Allocator> best{{queries.rows(), k, allocator}, {queries.rows(), k, allocator}};
    search_lists_into(measure, queries, lists, probes, best.values, best.ids, filter, options);
    return best;
}

} // namespace nkernels
