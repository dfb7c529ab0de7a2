// The search of lists that are cut from some matrices, with a few probes, ids, ranges and filters spoiled. The call
// must refuse just the arguments that search_lists.h forbids, and otherwise agree with nk_search.
#include "targets.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>

namespace fuzz {
namespace {

constexpr const char *name = "nk_search_lists";

// Only a pack's range is spoiled, because the library cannot know where strided rows end.
nk_matrix_t any_range(Choices &choices, nk_matrix_t rows) {
    const size_t skipped = choices.one_in(2) ? choices.below(rows.rows + 1) : 0;
    rows.rows -= skipped;
    if (choices.one_in(2)) rows.rows -= choices.below(rows.rows + 1);
    if (rows.storage == NK_STORAGE_STRIDED) {
        rows.data = static_cast<const std::uint8_t *>(rows.data) + skipped * static_cast<size_t>(rows.row_stride);
        return rows;
    }
    rows.first_row = choices.spoiled(rows.first_row + skipped);
    rows.rows = choices.spoiled(rows.rows);
    rows.columns = choices.spoiled(rows.columns, 128);
    rows.type = choices.spoiled(rows.type, 128);
    return rows;
}

// The ids go round below `end`, so some of them repeat.
Array<std::int64_t> any_ids(Choices &choices, size_t rows, size_t end) {
    const size_t first = choices.byte();
    const size_t step = choices.byte();
    Array<std::int64_t> ids(choices, rows, [&](size_t row) { return (first + row * step) % end; });
    if (rows != 0 && choices.one_in(16))
        ids[choices.below(rows)] = static_cast<std::int64_t>(choices.one_in(2) ? end : choices.wild());
    return ids;
}

struct Entry {
    double value;
    std::int64_t id;
};

// What each query should choose its results from.
class Candidates {
  public:
    Candidates(const nk_matrix_t &queries, const nk_lists_t &lists, const Filter &filter, const Measure &measure,
               nk_flags_t flags)
        : queries_(queries), lists_(lists), filter_(filter), measure_(measure), flags_(flags) {}

    // In order, or nothing if the call must be refused.
    std::optional<std::vector<Entry>> of(size_t query, const std::set<std::int64_t> &probes) {
        std::vector<Entry> entries;
        for (const std::int64_t number : probes) {
            if (number == -1) continue;
            if (static_cast<size_t>(number) >= lists_.count) return {};
            const nk_list_t &list = lists_.lists[number];
            if (list.vectors.rows == 0) continue;
            const AllPairs &pairs = pairs_.try_emplace(number, queries_, list.vectors, measure_, flags_).first->second;
            if (pairs.is_refused || !is_like_first(list.vectors)) return {};
            for (size_t row = 0; row < list.vectors.rows; ++row) {
                const auto id = list.ids != nullptr
                                    ? list.ids[row]
                                    : list.id_base + static_cast<std::int64_t>(list.vectors.first_row + row);
                if (id < 0 || (lists_.filter != nullptr && static_cast<size_t>(id) >= lists_.filter_ids)) return {};
                if (filter_.keeps(query, static_cast<size_t>(id))) entries.push_back({pairs.of(query, row), id});
            }
        }
        if ((total_ += entries.size()) > most_checked) throw TooLarge{};
        std::sort(entries.begin(), entries.end(),
                  [&](const Entry &a, const Entry &b) { return measure_.precedes(a.value, a.id, b.value, b.id); });
        return entries;
    }

    // Each part compares only the lists that its own queries probe.
    [[nodiscard]] bool are_mixed() const { return are_mixed_; }

  private:
    bool is_like_first(const nk_matrix_t &vectors) {
        if (first_ == nullptr) first_ = &vectors;
        are_mixed_ |= vectors.type != first_->type || is_compressed(vectors) != is_compressed(*first_);
        return !are_mixed_;
    }

    const nk_matrix_t &queries_;
    const nk_lists_t &lists_;
    const Filter &filter_;
    const Measure &measure_;
    nk_flags_t flags_;
    std::map<std::int64_t, AllPairs> pairs_;
    const nk_matrix_t *first_ = nullptr;
    bool are_mixed_ = false;
    size_t total_ = 0;
};

// Forged norms can make a screen drop a row, so from a forged pack any of the candidates may come.
void check_row(const std::vector<Entry> &expected, const double *values, const std::int64_t *ids, size_t k,
               Contents contents) {
    std::set<std::int64_t> known;
    for (const Entry &entry : expected) known.insert(entry.id);
    for (size_t slot = 0; slot < k; ++slot) {
        if (slot >= expected.size())
            require(ids[slot] == -1 && !std::isnan(values[slot]), name, "filled a slot for which there is no row");
        else if (contents == Contents::forged)
            require(ids[slot] == -1 || known.count(ids[slot]) != 0, name, "gave an id that it should not have met");
        else
            require(ids[slot] == expected[slot].id && are_alike(values[slot], expected[slot].value), name,
                    "disagrees with nk_search");
    }
}

} // namespace

void use_lists(Choices &choices, const std::vector<nk_matrix_t> &sources, Contents contents) {
    const Dense queries = make_partner(choices, sources[0]);
    const Measure measure(choices, queries.in, sources[0]);
    const Options options(choices, kernel_flags);
    const size_t id_end = 1 + choices.below(1200);
    const Filter filter(choices, queries.in.rows, id_end);
    const Dense values(choices, measure.result, queries.in.rows, choices.extent(choices.one_in(3) ? 2 : 50));
    const Dense ids(choices, NK_TYPE_I64, queries.in.rows, values.in.columns);

    // Numbers of lists beyond 255 take a second pass of the library's sort. All but the last few of those are noise.
    const size_t used = choices.extent(6);
    const size_t unused = choices.one_in(8) ? 253 : 0;
    const Array<nk_list_t> each(choices, unused + used);
    std::vector<Array<std::int64_t>> labels;
    for (size_t number = unused; number < unused + used; ++number) {
        each[number] = {any_range(choices, choices.among(sources)), nullptr, 0};
        if (choices.one_in(2))
            each[number].ids = labels.emplace_back(any_ids(choices, each[number].vectors.rows, id_end)).get();
        else
            each[number].id_base = choices.among<std::int64_t>({0, 0, 7, 1000});
    }
    const size_t width = choices.extent(5);
    const Array<std::int64_t> numbers(choices, queries.in.rows * width, [&](size_t) {
        const size_t number = choices.spoiled(choices.below(used + 1) - 1, 128);
        return number < PTRDIFF_MAX ? number + unused : number;
    });
    const nk_matrix_t probes{numbers.get(),
                             NK_TYPE_I64,
                             NK_STORAGE_STRIDED,
                             queries.in.rows,
                             width,
                             static_cast<std::ptrdiff_t>(width * sizeof(std::int64_t)),
                             0,
                             0};
    const nk_lists_t lists{sizeof lists,
                           measure.metric,
                           0,
                           each.get(),
                           unused + used,
                           filter.data(),
                           filter.data() != nullptr ? id_end : 0,
                           filter.stride()};
    const bool succeeded =
        judge_parts(name, options, {region_of(values.bytes), region_of(ids.bytes)}, [&](const nk_options_t *some) {
            return nk_search_lists(&queries.in, &lists, &probes, &values.out, &ids.out, some);
        });

    if (!filter.is_valid()) return require(!succeeded, name, "took a bad filter");
    const size_t k = values.in.columns;
    if (k == 0) return; // no list is read then
    Candidates candidates(queries.in, lists, filter, measure, options.flags);
    const std::vector<double> found = numbers_of(values.out);
    for (size_t query = 0; query < probes.rows; ++query) {
        const auto expected =
            candidates.of(query, {numbers.get() + query * width, numbers.get() + (query + 1) * width});
        if (!expected)
            return require(!succeeded || (candidates.are_mixed() && options.parts > 1), name, "took a bad argument");
        if (succeeded)
            check_row(*expected, &found[query * k], static_cast<const std::int64_t *>(ids.in.data) + query * k, k,
                      contents);
    }
    // A forged pack may have another rotation than the list beside it.
    require(succeeded || (contents == Contents::forged && sources.size() > 1), name, "refused sound arguments");
}

} // namespace fuzz
