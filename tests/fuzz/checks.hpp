// What a target asks of a call beyond its survival: that a refusal writes nothing, and that a result is the one that a
// simpler call gives. The copies made here are no arguments, so they need not obey largest_buffer.
#pragma once

#include "harness.hpp"

#include <functional>

namespace fuzz {

using Bytes = std::vector<std::uint8_t>;

// A call's result is not checked if that would take more values than this.
inline constexpr size_t most_checked = 40'000;

void require(bool holds, const char *call, const char *why);

// Some memory that a call may write.
struct Region {
    const void *data;
    size_t size;

    [[nodiscard]] Bytes read() const;
};

Region region_of(const Heap &heap);
Region region_of(const nk_output_t *dense); // empty for null

// Whether the call succeeded. Fails if it did not, and yet changed one of the regions.
bool judge_writes(const char *name, const std::vector<Region> &regions, const std::function<nk_status_t()> &call);

// The same for all the parts that the options ask for, from the one that they name on, until one is refused.
bool judge_parts(const char *name, nk_options_t options, const std::vector<Region> &regions,
                 const std::function<nk_status_t(const nk_options_t *)> &call);

// Whether nk_packed_verify passes the header, whatever the checksums say.
bool has_structure(const void *packed, size_t bytes);

// The elements of a matrix of results without gaps.
std::vector<double> numbers_of(const nk_output_t &dense);

// All NaNs are alike, and so are the two zeros.
bool are_alike(double a, double b);
bool are_alike(const std::vector<double> &a, const std::vector<double> &b);

// Some metric and a result type for it, which usually suit the two matrices.
struct Measure {
    nk_metric_t metric;
    nk_type_t result = NK_TYPE_F32;

    Measure(Choices &choices, const nk_matrix_t &left, const nk_matrix_t &right);

    // Whether a search puts the first value and id before the second.
    [[nodiscard]] bool precedes(double value, std::int64_t id, double other_value, std::int64_t other_id) const;
};

bool is_compressed(const nk_matrix_t &matrix);

// The value of every pair, from a call of nk_search that asks for all the rows and so can screen none out.
struct AllPairs {
    bool is_refused = false;
    size_t rows;
    std::vector<double> values;

    // Throws TooLarge if there are more than most_checked.
    AllPairs(const nk_matrix_t &queries, const nk_matrix_t &vectors, const Measure &measure, nk_flags_t flags);

    [[nodiscard]] double of(size_t query, size_t row) const { return values[query * rows + row]; }
};

// Often no filter, and otherwise one for all queries or one for each, with a stride that may be spoiled.
class Filter {
  public:
    Filter(Choices &choices, size_t queries, size_t bits);

    [[nodiscard]] const std::uint8_t *data() const { return is_given_ ? bytes_.data() : nullptr; }
    [[nodiscard]] size_t stride() const { return stride_; }
    [[nodiscard]] bool is_valid() const { return is_valid_; }
    [[nodiscard]] bool keeps(size_t query, size_t bit) const;

  private:
    bool is_given_;
    size_t length_; // of one query's filter
    size_t stride_;
    bool is_valid_;
    Heap bytes_;
};

} // namespace fuzz
