// One f32 operation is exact in f64 but for its last rounding, which bound_error allows. Sums of n terms may be off by
// n u of their magnitudes, and exp by what tile.h states.
#include "support/attention_steps.hpp"

#include <algorithm>
#include <cmath>

namespace support {
namespace {

using reference::Bounded;
constexpr double u = reference::f32_rounding;

// One float for each row, which ends at a guard page.
struct Column {
    Stored stored;

    explicit Column(const Matrix &values) : stored(values) {}
    [[nodiscard]] float *data() const { return static_cast<float *>(stored.data()); }
};

Matrix filled(std::size_t rows, const std::vector<long double> &values) { return {NK_TYPE_F32, rows, 1, values}; }

// Keeps the first error, with the name of what it was found in.
struct Verdict {
    std::string error;

    void check(const char *name, const Stored &actual, const std::function<Bounded(std::size_t, std::size_t)> &exact) {
        const std::string found = bound_error(actual.read(), exact);
        if (error.empty() && !found.empty()) error = std::string(name) + ": " + found;
    }
};

double row_max(const Matrix &tile, std::size_t row, double base) {
    for (std::size_t j = 0; j < tile.columns; ++j)
        if (const double x = tile.value(row, j); std::isnan(x) || x > base) base = x;
    return base;
}

Bounded exp_difference(double x, double base) {
    if (x == -HUGE_VAL) return {0};
    const double exact = std::exp(x - base);
    if (exact == 0) return {0};
    if (std::isinf(static_cast<float>(exact))) return {INFINITY};
    return {exact, exact < 0x1p-125 ? exact : exact * 0x1p-22 * (1 + std::fabs(x - base))};
}

} // namespace

Matrix awkward_scores(Random &random, std::size_t rows, std::size_t columns) {
    Matrix scores = random_mask(random, NK_TYPE_F32, rows, columns);
    if (rows > 1) scores.put_rows(1, Matrix(NK_TYPE_F32, 1, columns, {-HUGE_VALL}));
    if (rows > 2 && columns > 0) scores.set(2, columns - 1, NAN);
    return scores;
}

std::string multiply_add_error(Random &random, nk_type_t left, nk_type_t right, std::size_t rows, std::size_t columns,
                               std::size_t depth) {
    const Matrix a = random.matrix(left, rows, depth);
    const Matrix b = random.matrix(right, columns, depth);
    const Matrix start = random.matrix(NK_TYPE_F32, rows, columns);
    const Stored c(start, random.output_layout());
    const Stored stored_a(a, random.input_layout());
    const Stored stored_b(b, random.input_layout());
    succeed(nk_tile_multiply_add(stored_a.input(), stored_b.input(), c.output(), nullptr));
    const std::vector<double> x = a.values();
    const std::vector<double> y = b.values();
    return bound_error(c.read(), [&](std::size_t i, std::size_t j) {
        double sum = start.value(i, j);
        double magnitude = std::fabs(sum);
        for (std::size_t k = 0; k < depth; ++k) {
            sum += x[i * depth + k] * y[j * depth + k];
            magnitude += std::fabs(x[i * depth + k] * y[j * depth + k]);
        }
        return Bounded{sum, static_cast<double>(depth + 1) * u * magnitude};
    });
}

std::string scale_band_error(Random &random, const Matrix &scores, std::int64_t position, const Band &band) {
    const Stored tile(scores, random.output_layout());
    succeed(nk_tile_scale_band(tile.output(), 0.3F, position, band.before, band.after, nullptr));
    return bound_error(tile.read(), [&](std::size_t i, std::size_t j) {
        return Bounded{band.sees(position + static_cast<std::int64_t>(i), j) ? scores.value(i, j) * 0.3F : -HUGE_VAL};
    });
}

std::string scale_mask_error(Random &random, const Matrix &scores, const Matrix &mask) {
    const Stored tile(scores, random.output_layout());
    succeed(nk_tile_scale_mask(tile.output(), 0.3F, Stored(mask, random.output_layout()).input(), nullptr));
    return bound_error(tile.read(), [&](std::size_t i, std::size_t j) {
        const double added = mask_term(mask, i % mask.rows, j);
        const double scaled = scores.value(i, j) * 0.3F;
        return Bounded{added == -HUGE_VAL ? added : scaled + added, u * (std::fabs(scaled) + std::fabs(added))};
    });
}

std::string row_calls_error(Random &random, const Matrix &tile) {
    Verdict verdict;
    const Stored input(tile, random.output_layout());
    const Matrix bases = filled(tile.rows, {100, -HUGE_VALL, 1, NAN, -3});
    const Column result(bases);
    const Column base(bases);
    const std::array<const float *, 3> choices = {result.data(), nullptr, base.data()};
    for (const float *given : choices) {
        succeed(nk_tile_row_max(input.input(), given, result.data(), nullptr));
        verdict.check("row max", result.stored, [&](std::size_t i, std::size_t) {
            return Bounded{row_max(tile, i, given == nullptr ? -HUGE_VAL : bases.value(i, 0))};
        });
    }

    succeed(nk_tile_row_sum(input.input(), result.data(), nullptr));
    verdict.check("row sum", result.stored, [&](std::size_t i, std::size_t) {
        Bounded sum{0};
        for (const double x : tile.row_range(i, 1).values())
            sum = {sum.value + x, sum.error + static_cast<double>(tile.columns) * u * std::fabs(x)};
        return sum;
    });
    const Matrix sums = with_plain_nans(result.stored.read());
    succeed(nk_tile_row_sum(Stored(tile).input(), result.data(), nullptr));
    if (with_plain_nans(result.stored.read()) != sums) return "the layout changes a row sum";

    const Matrix factors = filled(tile.rows, {3, -0.7, 0, 1e-3, -0.0});
    const Stored product(tile, random.output_layout());
    succeed(nk_tile_multiply_rows(product.output(), Column(factors).data(), nullptr));
    verdict.check("product", product,
                  [&](std::size_t i, std::size_t j) { return Bounded{tile.value(i, j) * factors.value(i, 0)}; });
    const Stored quotient(tile, random.output_layout());
    succeed(nk_tile_divide_rows(quotient.output(), Column(factors).data(), nullptr));
    verdict.check("quotient", quotient, [&](std::size_t i, std::size_t j) {
        const double exact = factors.value(i, 0) == 0 ? 0 : tile.value(i, j) / factors.value(i, 0);
        return Bounded{exact, u * std::fabs(exact)}; // the rounding of a reciprocal
    });
    return verdict.error;
}

std::string exp_difference_error(Random &random, const Matrix &tile, const std::vector<float> &bases) {
    const Stored stored(tile, random.output_layout());
    const Matrix base = filled(tile.rows, {bases.begin(), bases.end()});
    succeed(nk_tile_exp_difference(stored.output(), Column(base).data(), nullptr));
    return bound_error(stored.read(), [&](std::size_t i, std::size_t j) {
        return exp_difference(tile.value(i, j), base.value(i, 0));
    });
}

std::string softmax_step_error(Random &random, const Matrix &scores, nk_type_t weight_type, bool in_place) {
    Verdict verdict;
    const Column maxima(filled(scores.rows, {-HUGE_VALL}));
    const Column sums(filled(scores.rows, {0}));
    const Column alphas(unwritten(NK_TYPE_F32, scores.rows, 1));
    for (const Matrix &tile : {scores, awkward_scores(random, scores.rows, scores.columns)}) {
        const std::vector<double> old_maxima = maxima.stored.read().values();
        const std::vector<double> old_sums = sums.stored.read().values();
        const Stored input(tile, random.output_layout());
        const Stored weights =
            in_place ? input : Stored(unwritten(weight_type, tile.rows, tile.columns), random.output_layout());
        succeed(
            nk_tile_softmax_step(input.input(), maxima.data(), sums.data(), weights.output(), alphas.data(), nullptr));
        const std::vector<double> found_weights = weights.read().values();
        const std::vector<double> found_alphas = alphas.stored.read().values();
        std::vector<double> tops;
        for (std::size_t i = 0; i < tile.rows; ++i) tops.push_back(row_max(tile, i, old_maxima[i]));

        // In a row with a NaN only the maximum and the sum are specified, which carry it to the results.
        const auto weight = [&](std::size_t i, std::size_t j) {
            if (std::isnan(tops[i])) return Bounded{found_weights[i * tile.columns + j]};
            return exp_difference(tile.value(i, j), tops[i]);
        };
        const auto alpha = [&](std::size_t i, std::size_t) {
            if (std::isnan(tops[i])) return Bounded{found_alphas[i]};
            return tops[i] == -HUGE_VAL ? Bounded{1} : exp_difference(old_maxima[i], tops[i]);
        };
        verdict.check("maxima", maxima.stored, [&](std::size_t i, std::size_t) { return Bounded{tops[i]}; });
        verdict.check("weights", weights, weight);
        verdict.check("alphas", alphas.stored, alpha);
        verdict.check("sums", sums.stored, [&](std::size_t i, std::size_t) {
            Bounded sum{alpha(i, 0).value * old_sums[i], alpha(i, 0).error * old_sums[i]};
            for (std::size_t j = 0; j < tile.columns; ++j) {
                const Bounded term = weight(i, j);
                sum = {sum.value + term.value, sum.error + term.error};
            }
            return Bounded{std::isnan(tops[i]) ? NAN : sum.value,
                           sum.error + static_cast<double>(tile.columns + 1) * u * sum.value};
        });
    }
    return verdict.error;
}

std::string masked_step_error(Random &random, const Matrix &scores, std::int64_t position, const Band &band,
                              const Matrix *mask, nk_type_t weight_type, bool in_place) {
    const auto steps = [&](bool in_one_call) {
        const Column maxima(filled(scores.rows, {-HUGE_VALL}));
        const Column sums(filled(scores.rows, {0}));
        const Column alphas(unwritten(NK_TYPE_F32, scores.rows, 1));
        const Stored stored_mask(mask != nullptr ? *mask : scores, random.output_layout());
        const nk_matrix_t *const entries = mask != nullptr ? stored_mask.input() : nullptr;
        std::vector<Matrix> results;
        for (const float scale : {0.3F, 1.0F}) {
            const Stored tile(scores, random.output_layout());
            const Stored weights =
                in_place ? tile : Stored(unwritten(weight_type, scores.rows, scores.columns), random.output_layout());
            if (in_one_call) {
                succeed(nk_tile_masked_softmax_step(tile.input(), scale, position, band.before, band.after, entries,
                                                    maxima.data(), sums.data(), weights.output(), alphas.data(),
                                                    nullptr));
            } else {
                if (mask != nullptr) succeed(nk_tile_scale_mask(tile.output(), scale, entries, nullptr));
                succeed(nk_tile_scale_band(tile.output(), mask != nullptr ? 1 : scale, position, band.before,
                                           band.after, nullptr));
                succeed(nk_tile_softmax_step(tile.input(), maxima.data(), sums.data(), weights.output(), alphas.data(),
                                             nullptr));
            }
            results.push_back(in_one_call && !in_place ? tile.read() : scores);
            for (const Stored *written : {&weights, &maxima.stored, &sums.stored, &alphas.stored})
                results.push_back(with_plain_nans(written->read()));
        }
        return results;
    };
    const std::vector<Matrix> found = steps(true);
    const std::vector<Matrix> expected = steps(false);
    const std::array<std::string, 5> names = {"scores", "weights", "maxima", "sums", "alphas"};
    for (std::size_t index = 0; index < found.size(); ++index)
        if (const std::string error = difference(found[index], expected[index]); !error.empty())
            return names.at(index % names.size()) + ": " + error;
    return "";
}

std::string write_results_error(Random &random, const Matrix &accumulator, nk_type_t output_type) {
    Verdict verdict;
    const Matrix maxima = filled(accumulator.rows, {-7, -HUGE_VALL, 30});
    const Matrix sums = filled(accumulator.rows, {1.7, 0, 900});
    const Stored input(accumulator, random.output_layout());
    const Stored log_sum_exp(unwritten(NK_TYPE_F32, accumulator.rows, 1), random.output_layout());
    for (const bool with_log : {true, false}) {
        const Stored output(unwritten(output_type, accumulator.rows, accumulator.columns), random.output_layout());
        succeed(nk_tile_write_results(input.input(), with_log ? Column(maxima).data() : nullptr, Column(sums).data(),
                                      output.output(), with_log ? log_sum_exp.output() : nullptr, nullptr));
        verdict.check("output", output, [&](std::size_t i, std::size_t j) {
            const double exact = sums.value(i, 0) == 0 ? 0 : accumulator.value(i, j) / sums.value(i, 0);
            return Bounded{exact, 2 * u * std::fabs(exact)};
        });
    }
    verdict.check("log-sum-exp", log_sum_exp, [&](std::size_t i, std::size_t) {
        const double logarithm = std::log(sums.value(i, 0));
        return Bounded{maxima.value(i, 0) + logarithm, 4 * u * std::fabs(logarithm)};
    });
    return verdict.error;
}

std::string angles_error(Random &random, const std::vector<std::int64_t> &positions, std::size_t pairs, double base,
                         const std::vector<double> &factors, double magnitude) {
    const std::size_t rows = positions.empty() ? 9 : positions.size();
    const Stored cosines(unwritten(NK_TYPE_F32, rows, pairs), random.output_layout());
    const Stored sines(unwritten(NK_TYPE_F32, rows, pairs), random.output_layout());
    succeed(nk_rope_angles(positions.empty() ? nullptr : positions.data(), base,
                           factors.empty() ? nullptr : factors.data(), magnitude, cosines.output(), sines.output(),
                           nullptr));
    Verdict verdict;
    for (const bool sine : {false, true}) {
        verdict.check(sine ? "sines" : "cosines", sine ? sines : cosines, [&](std::size_t row, std::size_t i) {
            const long double position = positions.empty() ? static_cast<std::int64_t>(row) : positions[row];
            const long double frequency = std::pow(base, -static_cast<long double>(i) / pairs);
            const long double angle = position * frequency / (factors.empty() ? 1 : factors[i]);
            // The f64 exponent's rounding is magnified by log(base), and a few more roundings follow.
            const long double drift = (std::fabs(angle) * (4 + std::fabs(std::log(base))) + 2) * 0x1p-52;
            return Bounded{static_cast<double>(magnitude * (sine ? std::sin(angle) : std::cos(angle))),
                           static_cast<double>(std::fabs(magnitude) * drift)};
        });
    }
    return verdict.error;
}

} // namespace support
