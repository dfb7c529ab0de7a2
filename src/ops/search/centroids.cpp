#include "ops/search/centroids.hpp"

#include "ops/convert/blocks.hpp"
#include "ops/distances/finisher.hpp"
#include "ops/pack/panels.hpp"
#include "runtime/scratch.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace nk::search {
namespace {

// The sum of the squares of term(index) over whole panels of elements, in a form that the compiler vectorizes.
template <class Term>
double sum_of_squares(size_t count, const Term &term) {
    double sums[panel_lanes] = {};
    for (size_t first = 0; first < count; first += panel_lanes)
        for (size_t lane = 0; lane < panel_lanes; ++lane) {
            const double value = term(first + lane);
            sums[lane] += value * value;
        }
    return std::accumulate(std::begin(sums), std::end(sums), 0.0);
}

} // namespace

CentroidCopy::CentroidCopy(const KernelTable &table, const Matrix &source, nk_metric_t metric, bool in_f64,
                           bool in_shorts)
    : centroids{.count = source.rows,
                .depth = source.columns,
                .stride = round_up(source.columns, panel_lanes),
                .cancellation = distances::cancellation_share(source.columns, in_f64)},
      table_(table), source_(source), is_angular_(metric == NK_METRIC_ANGULAR),
      is_euclidean_(!is_angular_ && metric != NK_METRIC_DOT), in_shorts_(in_shorts),
      padded_count_(round_up(source.rows, centroid_tile_rows)) {
    const size_t padded_elements = padded_count_ * centroids.stride;
    ScratchLayout layout;
    layout.add(padded_elements * sizeof(float));
    directions_ = is_angular_ ? layout.add(padded_elements * sizeof(float)) : 0;
    shorts_ = layout.add(in_shorts ? padded_elements * sizeof(int16_t) : 0);
    mean_ = layout.add(centroids.stride * sizeof(float));
    biases_ = layout.add(padded_count_ * sizeof(float));
    numbers_ = layout.add(2 * padded_count_ * sizeof(int32_t)); // which first holds the table of drop_copies
    norms_ = layout.add(round_up(source.rows, panel_lanes) * sizeof(double));
    bytes_ = layout.bytes();
}

bool CentroidCopy::fill(Byte *memory) {
    auto *const directions = reinterpret_cast<float *>(memory + directions_);
    auto *const biases = reinterpret_cast<float *>(memory + biases_);
    auto *const numbers = reinterpret_cast<int32_t *>(memory + numbers_);
    auto *const norms = reinterpret_cast<double *>(memory + norms_);
    const size_t stride = centroids.stride;
    centroids.rows = reinterpret_cast<const float *>(memory);
    centroids.norms = norms;
    centroids.directions = directions;
    centroids.biases = biases;
    centroids.numbers = numbers;
    std::memset(memory, 0, biases_);
    convert::read_all(table_, source_, NK_TYPE_F32, plain_rows(memory, stride * sizeof(float), NK_TYPE_F32));
    pack::measure_rows(table_, source_, {0, source_.rows}, norms);

    double largest = least_safe_square<float>;
    std::fill_n(biases, padded_count_, -HUGE_VALF);
    for (size_t row = 0; row < source_.rows; ++row) {
        if (!(norms[row] <= greatest_safe_square<float>) || (is_angular_ && norms[row] < least_safe_square<float>))
            return false;
        largest = std::max(largest, norms[row]);
        biases[row] = is_euclidean_ ? static_cast<float>(norms[row] / -2) : 0;
        if (!is_angular_) continue;
        const auto scale = static_cast<float>(1 / std::sqrt(norms[row]));
        for (size_t at = row * stride; at < (row + 1) * stride; ++at) directions[at] = centroids.rows[at] * scale;
    }
    centroids.largest_square = is_angular_ ? 1 : static_cast<float>(largest);
    if (in_shorts_) round_directions(memory, biases);
    drop_copies(biases, numbers);
    std::iota(numbers, numbers + padded_count_, 0);
    return true;
}

// k-means leaves copies where many rows are equal. A copy loses every tie, but would leave all its queries unproven.
// Copies have equal norms, so they are found in a hash table of those, which has two slots for each centroid. The
// search of a slot is cut short where many rows have one norm, since a missed copy only costs time.
void CentroidCopy::drop_copies(float *biases, int32_t *table) const {
    constexpr size_t most_probes = 16;
    const size_t slots = 2 * centroids.count;
    const auto row_at = [&](size_t row) { return centroids.rows + row * centroids.stride; };
    std::fill_n(table, slots, -1);
    for (size_t row = 0; row < centroids.count; ++row) {
        const uint64_t hash = load<uint64_t>(centroids.norms + row) * 0x9E3779B97F4A7C15 >> 32; // Fibonacci hashing
        for (size_t probe = 0, slot = hash * slots >> 32; probe < most_probes; ++probe, slot = (slot + 1) % slots) {
            if (table[slot] < 0) {
                table[slot] = static_cast<int32_t>(row);
                break;
            }
            if (std::memcmp(row_at(static_cast<size_t>(table[slot])), row_at(row), centroids.stride * sizeof(float)) ==
                0) {
                biases[row] = -HUGE_VALF;
                break;
            }
        }
    }
}

void CentroidCopy::round_directions(Byte *memory, float *biases) {
    auto *const shorts = reinterpret_cast<int16_t *>(memory + shorts_);
    auto *const mean = reinterpret_cast<float *>(memory + mean_);
    const size_t stride = centroids.stride;
    const auto direction = [&](size_t row) { return centroids.directions + row * stride; };
    for (size_t row = 0; row < centroids.count; ++row)
        for (size_t index = 0; index < stride; ++index) mean[index] += direction(row)[index];
    for (size_t index = 0; index < stride; ++index) mean[index] /= static_cast<float>(centroids.count);

    double longest = least_safe_square<float>;
    int32_t largest_bits = 0; // which order magnitudes as their values do
    for (size_t row = 0; row < centroids.count; ++row) {
        const auto element = [values = direction(row), mean](size_t index) { return values[index] - mean[index]; };
        const double square = sum_of_squares(stride, element);
        longest = std::max(longest, square);
        if (is_euclidean_) biases[row] = static_cast<float>(square / -2);
        for (size_t index = 0; index < stride; ++index)
            largest_bits = std::max(largest_bits, std::bit_cast<int32_t>(std::abs(element(index))));
    }
    const float step = std::max(static_cast<float>(std::sqrt(longest)) / short_centroid_length,
                                std::bit_cast<float>(largest_bits) / short_query_length);

    double worst = 0;
    for (size_t row = 0; row < centroids.count; ++row) {
        const auto steps = [values = direction(row), mean, inverse = 1 / step](size_t index) {
            return (values[index] - mean[index]) * inverse;
        };
        int16_t *const rounded = shorts + row * stride;
        constexpr float rounder = 0x1.8p23F; // around which floats are whole numbers
        for (size_t index = 0; index < stride; ++index)
            rounded[index] = static_cast<int16_t>(steps(index) + rounder - rounder);
        const auto error = [&](size_t index) { return steps(index) - static_cast<float>(rounded[index]); };
        worst = std::max(worst, sum_of_squares(stride, error));
    }
    if (!is_euclidean_) std::fill_n(mean, stride, 0.0F);
    const auto worst_error = static_cast<float>(std::sqrt(worst)) * step;
    centroids.shorts = {.rows = shorts,
                        .origin = mean,
                        .step = step,
                        .longest = static_cast<float>(std::sqrt(longest)) + worst_error,
                        .worst_error = worst_error};
}

} // namespace nk::search
