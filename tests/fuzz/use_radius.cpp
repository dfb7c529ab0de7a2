// Radius search with odd radii, into arrays that are just large enough or too small, and into sinks that may stop it.
// Its matches must be those of comparing the values of nk_search.
#include "targets.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <optional>

namespace fuzz {
namespace {

constexpr const char *name = "nk_search_radius";
constexpr size_t unwritten = SIZE_MAX;

using Matches = std::vector<nk_match_t>;

// Mostly the value of some pair or a neighbour of it, and otherwise a number that some result type cannot hold.
double any_radius(Choices &choices, const std::vector<double> &values) {
    if (!values.empty() && !choices.one_in(4)) {
        const double value = choices.among(values);
        return choices.one_in(3) ? std::nextafter(value, choices.among({HUGE_VAL, -HUGE_VAL})) : value;
    }
    const double magnitude = choices.among<double>(
        {1, 0, 0.5, HUGE_VAL, NAN, DBL_MAX, DBL_TRUE_MIN, FLT_MAX, FLT_TRUE_MIN, 0x1p31, 0x1p31 - 0.5, 0x1p32 - 0.5});
    return choices.one_in(3) ? -magnitude : magnitude;
}

// Gathers the matches of all parts, from their arrays or as their sink.
struct Harvest {
    size_t batches_left = SIZE_MAX; // until the sink stops the search
    Matches matches{};
    size_t count = 0; // which the calls report
    bool is_whole = true;

    static std::int32_t sink(void *context, const nk_match_t *batch, size_t size) {
        Harvest &harvest = *static_cast<Harvest *>(context);
        require(size != 0 && harvest.batches_left != 0, name, "called its sink without a match, or after it stopped");
        harvest.matches.insert(harvest.matches.end(), batch, batch + size);
        return --harvest.batches_left == 0 ? 1 : 0;
    }
};

class RadiusSearch {
  public:
    // Null queries search the vectors against themselves.
    RadiusSearch(Choices &choices, const nk_matrix_t *queries, const nk_matrix_t &vectors)
        : queries_(queries), left_(queries != nullptr ? *queries : vectors), vectors_(vectors),
          measure_(choices, left_, vectors), options_(choices, kernel_flags),
          filter_(choices, left_.rows, vectors.rows), id_base_(choices.spoiled(std::int64_t{0}, 8)) {
        // Rows without depth may be too many to check, but the call must still return at once.
        try {
            pairs_.emplace(left_, vectors, measure_, options_.flags);
        } catch (const TooLarge &) {
            if (left_.columns != 0) throw;
        }
        radius_ = any_radius(choices, pairs_ ? pairs_->values : std::vector<double>());
    }

    void run(Choices &choices, Contents contents) const {
        const bool is_valid = pairs_ && !pairs_->is_refused && filter_.is_valid() && !std::isnan(radius_) &&
                              id_base_ >= 0 && vectors_.rows <= static_cast<size_t>(INT64_MAX - id_base_) + 1;
        const Matches expected = is_valid ? within_radius() : Matches();
        const bool has_sink = choices.one_in(3);
        const size_t all = expected.size();
        const size_t capacity = has_sink ? 0 : choices.among({all, all + 3, all - all / 2, size_t{0}, size_t{5}});
        const size_t misalignment = choices.one_in(4) ? 1 : 0;
        const Heap room(choices, misalignment + capacity * sizeof(nk_match_t));
        Harvest harvest{!pairs_ || choices.one_in(3) ? 1 + choices.below(3) : SIZE_MAX};
        const nk_radius_t radius{sizeof radius, radius_, measure_.result, 0, has_sink ? Harvest::sink : nullptr,
                                 &harvest};
        const Destination array{has_sink ? nullptr : reinterpret_cast<nk_match_t *>(room.data() + misalignment),
                                capacity};
        nk_options_t options = options_;
        bool is_taken = true;
        for (options.part = 0; options.part < std::max<size_t>(options.parts, 1) && is_taken; ++options.part)
            is_taken = harvest.batches_left == 0 || search_part(radius, array, region_of(room), options, harvest);
        if (!pairs_) return;
        require(is_taken == is_valid, name, is_taken ? "took a bad argument" : "refused sound arguments");
        if (is_taken) check(harvest, expected, contents);
    }

  private:
    struct Destination {
        nk_match_t *matches;
        size_t capacity;
    };

    [[nodiscard]] auto order() const {
        return [this](const nk_match_t &a, const nk_match_t &b) {
            return a.query != b.query ? a.query < b.query : measure_.precedes(a.value, a.id, b.value, b.id);
        };
    }

    [[nodiscard]] bool is_within(double value) const {
        return measure_.metric == NK_METRIC_DOT ? value >= radius_ : value <= radius_;
    }

    [[nodiscard]] bool may_match(size_t query, size_t row) const {
        return query < left_.rows && row < vectors_.rows && filter_.keeps(query, row) &&
               (queries_ != nullptr || (query < row && filter_.keeps(query, query)));
    }

    [[nodiscard]] Matches within_radius() const {
        Matches matches;
        for (size_t query = 0; query < left_.rows; ++query)
            for (size_t row = 0; row < vectors_.rows; ++row)
                if (const double value = pairs_->of(query, row); may_match(query, row) && is_within(value))
                    matches.push_back(
                        {static_cast<std::int64_t>(query), id_base_ + static_cast<std::int64_t>(row), value});
        std::sort(matches.begin(), matches.end(), order());
        return matches;
    }

    // Returns false if the arguments are refused.
    bool search_part(const nk_radius_t &radius, Destination array, Region room, const nk_options_t &options,
                     Harvest &harvest) const {
        const nk_search_t search{sizeof search, measure_.metric, 0, id_base_, filter_.data(), filter_.stride()};
        const Bytes before = room.read();
        const size_t earlier = harvest.matches.size();
        size_t count = unwritten;
        const nk_status_t status = queries_ != nullptr
                                       ? nk_search_radius(queries_, &vectors_, &search, &radius, array.matches,
                                                          array.capacity, &count, &options)
                                       : nk_search_radius_symmetric(&vectors_, &search, &radius, array.matches,
                                                                    array.capacity, &count, &options);
        const bool succeeded = judge(name, status);
        harvest.is_whole &= succeeded;
        require((status == NK_ERROR_CANCELLED) == (harvest.batches_left == 0), name, "did not obey its sink");
        if (!succeeded && status != NK_ERROR_BUFFER_TOO_SMALL) {
            const bool has_written = room.read() != before || harvest.matches.size() != earlier;
            require(count == unwritten && (status == NK_ERROR_CANCELLED || !has_written), name,
                    "was refused, but wrote something");
            return status == NK_ERROR_CANCELLED;
        }
        harvest.count += count;
        if (radius.sink != nullptr) return true;
        require(succeeded == (count <= array.capacity), name, "gave a status that does not suit its count");
        Matches held(std::min(count, array.capacity));
        if (!held.empty()) std::memcpy(held.data(), static_cast<void *>(array.matches), held.size() * sizeof held[0]);
        require(!succeeded || std::is_sorted(held.begin(), held.end(), order()), name, "gave matches out of order");
        harvest.matches.insert(harvest.matches.end(), held.begin(), held.end());
        return true;
    }

    // Forged norms can make a screen drop a pair, so a forged pack's matches need only be possible ones.
    void check(Harvest &harvest, const Matches &expected, Contents contents) const {
        Matches &found = harvest.matches;
        require(!harvest.is_whole || harvest.count == found.size(), name, "miscounted its matches");
        for (const nk_match_t &match : found)
            require(may_match(static_cast<size_t>(match.query), static_cast<size_t>(match.id - id_base_)) &&
                        is_within(match.value),
                    name, "gave a pair that cannot match");
        if (contents == Contents::forged) return;
        std::sort(found.begin(), found.end(), order());
        require(std::includes(expected.begin(), expected.end(), found.begin(), found.end(), order()) &&
                    (harvest.batches_left == 0 || harvest.count == expected.size()),
                name, "disagrees with nk_search");
    }

    const nk_matrix_t *queries_;
    const nk_matrix_t &left_;
    const nk_matrix_t &vectors_;
    Measure measure_;
    Options options_;
    Filter filter_;
    std::int64_t id_base_;
    std::optional<AllPairs> pairs_;
    double radius_ = 0;
};

} // namespace

void use_radius(Choices &choices, const nk_matrix_t &vectors, Contents contents) {
    if (choices.one_in(4)) return RadiusSearch(choices, nullptr, vectors).run(choices, contents);
    const Dense partner = make_partner(choices, vectors);
    const bool is_swapped = choices.one_in(8);
    RadiusSearch(choices, is_swapped ? &vectors : &partner.in, is_swapped ? partner.in : vectors)
        .run(choices, contents);
}

} // namespace fuzz
