// search_lists and search_radius.
#include "names.hpp"
#include "search.hpp"

#include <memory>
#include <numeric>
#include <span>
#include <unordered_set>

namespace nk::python {
namespace {

size_t length_of(nb::handle sequence, const char *name) {
    if (PySequence_Check(sequence.ptr()) == 0 || nb::isinstance<Pack>(sequence))
        fail(PyExc_TypeError, "%s must be a sequence with an item for each list, not %s", name,
             Py_TYPE(sequence.ptr())->tp_name);
    return nb::len(sequence);
}

// The descriptors of the lists that are probed. The others are neither looked at nor written, so they cost nothing.
class ProbedLists {
  public:
    // `is_masked` says that ids index a mask. They are then copied, so no other thread can change a checked one.
    ProbedLists(nb::handle lists, nb::handle ids, const Operand &probes, nb::handle q, bool is_masked)
        : count(length_of(lists, "lists")), descriptors(std::make_unique_for_overwrite<nk_list_t[]>(count)) {
        if (!ids.is_none() && length_of(ids, "ids") != count)
            fail(PyExc_ValueError, "ids has %zu arrays, but there are %zu lists", nb::len(ids), count);
        std::unordered_set<int64_t> seen;
        const void *viewed = nullptr;
        for (const int64_t number :
             std::span(static_cast<const int64_t *>(probes.matrix.data), probes.matrix.rows * probes.matrix.columns)) {
            // The library refuses a number that is out of range.
            if (number < 0 || static_cast<size_t>(number) >= count || !seen.insert(number).second) continue;
            const std::string index = std::string(1, '[').append(std::to_string(number)).append("]");
            const nb::object list = own(PySequence_GetItem(lists.ptr(), number));
            const nk_matrix_t vectors = held_.emplace_back(list, ("lists" + index).c_str(), NK_TYPE_NONE, q).matrix;
            const bool is_empty = vectors.rows == 0 || (held_.back().is_vector && vectors.columns == 0);
            descriptors[static_cast<size_t>(number)] = {is_empty ? nk_matrix_t{} : vectors, nullptr, 0};
            if (!example.is_valid() || (example_is_empty_ && !is_empty)) {
                example = list;
                example_name = "lists" + index;
                example_is_empty_ = is_empty;
            }
            if (ids.is_none() && !is_empty && count > 1) {
                const bool is_view = nb::isinstance<Pack>(list) && nb::cast<const Pack &>(list).is_view;
                repeats_ids |= !is_view || (viewed != nullptr && viewed != vectors.data);
                viewed = vectors.data;
            }
            if (!ids.is_none())
                descriptors[static_cast<size_t>(number)].ids =
                    read_ids(own(PySequence_GetItem(ids.ptr(), number)), index, is_empty ? 0 : vectors.rows, is_masked);
        }
        // Without any rows to meet, the first list still tells the type of the values.
        if (!example.is_valid() && count != 0) example = own(PySequence_GetItem(lists.ptr(), 0));
        const auto has_type = [](nb::handle list) {
            return nb::isinstance<Pack>(list) || nb::getattr(list, "ndim", nb::none()).equal(nb::int_(2));
        };
        if (!example.is_valid() || (example_is_empty_ && !has_type(example))) example = nb::borrow(q);
    }

    size_t count;
    std::unique_ptr<nk_list_t[]> descriptors;
    nb::object example; // a list with the depth and the type of all that are probed
    std::string example_name = "lists[0]";
    bool repeats_ids = false; // whether the rows of several packs are numbered by their places

  private:
    const int64_t *read_ids(const nb::object &given, const std::string &index, size_t rows, bool is_copied) {
        const bool is_plain = !is_copied && PyArray_CheckExact(given.ptr()) && type_of_array(given) == NK_TYPE_I64 &&
                              PyArray_NDIM(as_array(given)) == 1 && PyArray_IS_C_CONTIGUOUS(as_array(given));
        const Operand &ids = held_.emplace_back(is_plain ? Operand(given, NK_TYPE_I64, 0)
                                                         : read_integers(given, ("ids" + index).c_str()));
        if (!ids.is_vector || ids.matrix.columns != rows)
            fail(PyExc_ValueError, "ids%s has the shape %S, but lists%s has %zu rows", index.c_str(),
                 nb::getattr(ids.array, "shape").ptr(), index.c_str(), rows);
        return static_cast<const int64_t *>(ids.matrix.data);
    }

    std::vector<Operand> held_;
    bool example_is_empty_ = true;
};

nb::tuple search_lists(nb::handle q, nb::handle lists, nb::handle probes, nb::handle k, nb::handle metric_name,
                       nb::handle ids, nb::handle mask, nb::handle dtype, nb::handle compensated,
                       nb::handle signed_bits, Threads threads, nb::handle progress) {
    const nk_metric_t metric = read_metric(metric_name);
    Call call(threads, kernel_flags(compensated, signed_bits), progress);
    Best best(dtype);
    Operand numbers = read_integers(probes, "probes");
    const ProbedLists probed(lists, ids, numbers, q, !mask.is_none());
    const Factors factors(q, "q", probed.example, probed.example_name.c_str(), metric, best.values.wanted(),
                          call.flags(), threads);
    numbers.repeat_for(factors.left, "probes");
    best.prepare(factors.result_as(best.values.wanted()), rows_of(factors.left), k);
    const size_t mask_ids = mask.is_none() ? 0 : nb::cast<size_t>(imported("nkernels._inputs", "mask_length")(mask));
    const Mask bits(mask, factors.left.matrix.rows, mask_ids);
    const nk_lists_t settings{.size = sizeof settings,
                              .metric = metric,
                              .reserved = 0,
                              .lists = probed.descriptors.get(),
                              .count = probed.count,
                              .filter = bits.filter,
                              .filter_ids = mask_ids,
                              .filter_stride = bits.stride};
    call.run([&](const nk_options_t *options) {
        return nk_search_lists(&factors.left.matrix, &settings, &numbers.matrix, best.values.output(),
                               best.ids.output(), options);
    });
    if (probed.repeats_ids) imported("nkernels._traps", "warn_of_repeated_ids")();
    return best.finish();
}

// The sink of a radius search. It runs without the GIL.
struct Matches {
    size_t limit;
    std::vector<nk_match_t> found = {};
    bool is_over_limit = false;
    bool is_out_of_memory = false;

    static int32_t take(void *context, const nk_match_t *matches, size_t count) {
        Matches &self = *static_cast<Matches *>(context);
        self.is_over_limit = count > self.limit - self.found.size();
        try {
            if (!self.is_over_limit) self.found.insert(self.found.end(), matches, matches + count);
        } catch (const std::bad_alloc &) {
            self.is_out_of_memory = true;
        }
        return self.is_over_limit || self.is_out_of_memory ? 1 : 0;
    }

    // Fills in the offsets of the queries, and each one's values and ids in the order of a search.
    nk_status_t sort_into(std::span<int64_t> offsets, double *values, int64_t *ids, nk_metric_t metric,
                          const nk_options_t *options) {
        std::ranges::fill(offsets, 0);
        for (const nk_match_t &match : found) ++offsets[static_cast<size_t>(match.query)];
        std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
        for (const nk_match_t &match : found) {
            const int64_t place = --offsets[static_cast<size_t>(match.query)];
            values[place] = match.value;
            ids[place] = match.id;
        }
        // A merge of one shard sorts it. Its input is a copy, for which the matches now have room.
        nk_status_t status = NK_SUCCESS;
        for (size_t query = 0; query + 1 < offsets.size() && status == NK_SUCCESS; ++query) {
            const int64_t first = offsets[query];
            const auto count = static_cast<size_t>(offsets[query + 1] - first);
            if (count < 2) continue;
            for (size_t index = 0; index < count; ++index)
                found[index] = {0, (ids + first)[index], (values + first)[index]};
            const auto field = [&](const void *data, nk_type_t type) {
                return nk_matrix_t{data, type, NK_STORAGE_STRIDED, 1, count, 0, sizeof(nk_match_t), 0};
            };
            const nk_matrix_t some_values = field(&found[0].value, NK_TYPE_F64);
            const nk_matrix_t some_ids = field(&found[0].id, NK_TYPE_I64);
            const nk_output_t sorted_values{values + first, NK_TYPE_F64, 0, 1, count, 0, 0};
            const nk_output_t sorted_ids{ids + first, NK_TYPE_I64, 0, 1, count, 0, 0};
            status = nk_search_merge(metric, &some_values, &some_ids, 1, &sorted_values, &sorted_ids, options);
        }
        return status;
    }
};

template <class Element>
nb::object new_vector(nk_type_t type, size_t count, Element *&data) {
    const auto length = static_cast<npy_intp>(count);
    nb::object array = new_array(type, 1, &length);
    data = static_cast<Element *>(PyArray_DATA(as_array(array)));
    return array;
}

nb::tuple search_radius(nb::handle q, nb::handle vectors, nb::handle radius, nb::handle metric, nb::handle limit,
                        nb::handle mask, nb::handle id_base, nb::handle dtype, nb::handle compensated,
                        nb::handle signed_bits, Threads threads, nb::handle progress) {
    nk_search_t settings{sizeof settings, read_metric(metric), 0, 0, nullptr, 0};
    settings.id_base = static_cast<int64_t>(read_count(id_base, "id_base"));
    Call call(threads, kernel_flags(compensated, signed_bits), progress);
    const nk_type_t wanted = read_type(dtype, NK_TYPE_NONE);
    const Factors factors(q, "q", vectors.is_none() ? q : vectors, "vectors", settings.metric, wanted, call.flags(),
                          threads);
    const size_t queries = factors.left.matrix.rows;
    const Mask bits(mask, queries, factors.right.matrix.rows);
    settings.filter = bits.filter;
    settings.filter_stride = bits.stride;
    Matches matches{read_count(limit, "limit")};
    const nk_radius_t reach{.size = sizeof reach,
                            .radius = read_real(radius, "radius"),
                            .type = factors.result_as(wanted),
                            .reserved = 0,
                            .sink = Matches::take,
                            .sink_context = &matches};
    size_t count = 0;
    call.run([&](const nk_options_t *options) {
        const nk_status_t status = vectors.is_none() ? nk_search_radius_symmetric(&factors.left.matrix, &settings,
                                                                                  &reach, nullptr, 0, &count, options)
                                                     : nk_search_radius(&factors.left.matrix, &factors.right.matrix,
                                                                        &settings, &reach, nullptr, 0, &count, options);
        return matches.is_over_limit || matches.is_out_of_memory ? NK_SUCCESS : status;
    });
    if (matches.is_out_of_memory) throw std::bad_alloc();
    if (matches.is_over_limit)
        fail(range_error(),
             "more than limit=%zu pairs are within the radius of %S: narrow it, raise limit, or search fewer queries "
             "at a time",
             matches.limit, radius.ptr());

    int64_t *offset_data = nullptr;
    double *value_data = nullptr;
    int64_t *id_data = nullptr;
    const nb::object offsets = new_vector(NK_TYPE_I64, queries + 1, offset_data);
    const nb::object values = new_vector(NK_TYPE_F64, count, value_data);
    const nb::object ids = new_vector(NK_TYPE_I64, count, id_data);
    Call(nb::none()).run([&](const nk_options_t *options) {
        return matches.sort_into({offset_data, queries + 1}, value_data, id_data, settings.metric, options);
    });
    const npy_intp none = 0;
    return nb::make_tuple(offsets,
                          values.attr("astype")(new_array(reach.type, 1, &none).attr("dtype"), "copy"_a = false), ids);
}

} // namespace

void bind_index(nb::module_ &module) {
    const auto none = nb::none();
    module.def("search_lists", search_lists, "q"_a.none(), "lists"_a.none(), "probes"_a.none(), "k"_a.none() = 10,
               "metric"_a.none() = "euclidean", "ids"_a = none, nb::kw_only(), "mask"_a = none, "dtype"_a = none,
               "compensated"_a = false, "signed_bits"_a = false, "threads"_a = none, "progress"_a = none,
               R"(For each row of q, the k nearest rows in its own few lists: (values, ids), each [queries, k].

It is the search of an inverted file, with the order and the values of search. Lists that are
not probed cost nothing.

lists: a sequence of packs or of views of packs, all of one type, or all compressed to the same bits.
probes: [queries, n] numbers of lists, with -1 for none. 1-D probes serve every query.
ids: for each list, an array with the id of each row. Without them a row's id is its number in its
    pack, which tells rows apart only if the lists are views of one pack.
mask: True for the ids to consider, [ids] for all queries or [queries, ids]. Also u1 Codes.
The other arguments are those of cdist.)");
    module.def("search_radius", search_radius, "q"_a.none(), "vectors"_a.none(), "radius"_a.none(),
               "metric"_a.none() = "euclidean", nb::kw_only(), "limit"_a.none() = 10'000'000, "mask"_a = none,
               "id_base"_a.none() = 0, "dtype"_a = none, "compensated"_a = false, "signed_bits"_a = false,
               "threads"_a = none, "progress"_a = none,
               R"(Every row of vectors within the radius of each row of q: (offsets, values, ids).

Query i has values[offsets[i]:offsets[i + 1]] and the same range of ids, with the best first.
The radius is included. For metric="dot" it is the least value that matches.

vectors: None searches q against itself, and gives each pair once, under its earlier row.
limit: the most pairs in all. More raise RangeError. A pair takes up to 64 bytes during the call.
The other arguments are those of search.)");
}

} // namespace nk::python
