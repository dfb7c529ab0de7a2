// Compressed vectors have the documented bytes and the documented error, and every search agrees on their estimates.
#include "reference/compressed.hpp"

#include "ops/pack/saved.hpp"
#include "ops/search/inverted.hpp"
#include "support/expect.hpp"

#include <cmath>

using namespace support;
using reference::CompressedPack;

namespace {

constexpr nk_type_t f32 = NK_TYPE_F32;

struct Width {
    std::size_t bits;
    double error; // as compressed.h documents it
};
constexpr std::array<Width, 3> widths = {{{1, 0.76}, {4, 0.11}, {8, 0.011}}};

nk_status_t search(nk_metric_t metric, const nk_matrix_t *queries, const nk_matrix_t &vectors,
                   const StoredRanking &output, const nk_options_t *options = nullptr) {
    const nk_search_t settings{sizeof settings, metric, 0, 0, nullptr, 0};
    return nk_search(queries, &vectors, &settings, output.values.output(), output.ids.output(), options);
}

// The estimate of every pair, from a search of one query at a time for all the rows.
Matrix estimates(nk_metric_t metric, const Matrix &queries, const nk_matrix_t &vectors) {
    Matrix all(f32, queries.rows, vectors.rows);
    for (std::size_t query = 0; query < queries.rows; ++query) {
        const StoredRanking output(f32, 1, vectors.rows);
        succeed(search(metric, Stored(queries.row_range(query, 1)).input(), vectors, output));
        const Ranking found = output.read();
        for (std::size_t slot = 0; slot < vectors.rows; ++slot)
            all.code(query, found.ids.code(0, slot)) = found.values.code(0, slot);
    }
    return all;
}

// Rows far from the origin, most of whose variance is in a few elements: an unrotated grid would serve them badly.
Matrix lopsided(Random &random, std::size_t rows, std::size_t depth) {
    Matrix matrix = random.matrix(f32, rows, depth);
    for (std::size_t row = 0; row < rows; ++row)
        for (std::size_t column = 0; column < depth; ++column)
            matrix.set(row, column, 100 + matrix.value(row, column) * (column < depth / 8 ? 10 : 1));
    return matrix;
}

std::vector<long double> row_of(const Matrix &matrix, std::size_t row) {
    const std::vector<double> values = matrix.row_range(row, 1).values();
    return {values.begin(), values.end()};
}

long double length_of(const std::vector<long double> &values) { return std::sqrt(reference::dot(values, values)); }

} // namespace

TEST_CASE("A compressed pack holds what the format says", "[search][compressed][quick]") {
    Random random(390);
    for (const std::size_t depth : {0, 5, 64, 77})
        for (const Width &width : widths) {
            CAPTURE(depth, width.bits);
            const Matrix rows = random.matrix(f32, 18, depth);
            const Matrix center = random.matrix(f32, 1, depth);
            const Stored stored_center(center);
            const CompressedPack pack(compress(Stored(rows, random.input_layout()), width.bits, &stored_center, 40));
            const auto middle = pack.rotated(center, 0);
            CHECK(length_of(reference::minus(pack.center(), middle)) <= 1e-6 * length_of(middle));
            for (std::size_t row = 0; row < rows.rows && depth != 0; row += 17) {
                const auto rotated = pack.rotated(rows, row);
                const auto residual = reference::minus(rotated, middle);
                const long double square = reference::dot(residual, residual);
                const long double along = reference::dot(pack.grid_point(row), residual);
                CHECK(std::abs(pack.square(row) / reference::dot(rotated, rotated) - 1) < 1e-5);
                CHECK(std::abs(pack.residual_square(row) / square - 1) < 1e-5);
                CHECK(std::abs(pack.factor(row) * along / square - 1) < 1e-5);
                // The tangent of the angle between the code and the residual is what makes the error.
                const long double cosine = along / length_of(pack.grid_point(row)) / length_of(residual);
                CHECK(std::sqrt(1 - cosine * cosine) / cosine < 1.5 * width.error);
            }
        }
}

TEST_CASE("Estimates have no bias, and the documented error", "[search][compressed]") {
    Random random(391);
    for (const std::size_t depth : {128, 224, 288}) {
        const Matrix rows = lopsided(random, 300, depth);
        const Matrix queries = lopsided(random, 20, depth);
        const std::vector<long double> center(depth, 100);
        const Stored stored_center(Matrix(f32, 1, depth, {100}));
        for (const Width &width : widths) {
            // Without a center, the rows' mean must serve as well.
            const Buffer pack(compress(Stored(rows), width.bits, depth == 224 ? nullptr : &stored_center));
            for (const nk_metric_t metric : metrics_of(wide_f32())) {
                const Matrix found = estimates(metric, queries, view_of(pack.data()));
                long double sum = 0;
                long double squares = 0;
                for (std::size_t query = 0; query < queries.rows; ++query) {
                    const auto q = row_of(queries, query);
                    for (std::size_t row = 0; row < rows.rows; ++row) {
                        // Each metric's estimate is turned back into that of a dot product.
                        const auto x = row_of(rows, row);
                        const long double value = found.value(query, row);
                        const long double norms = reference::dot(q, q) + reference::dot(x, x);
                        const long double implied = metric == NK_METRIC_DOT ? value
                                                    : metric == NK_METRIC_ANGULAR
                                                        ? (1 - value) * length_of(q) * length_of(x)
                                                    : metric == NK_METRIC_EUCLIDEAN ? (norms - value * value) / 2
                                                                                    : (norms - value) / 2;
                        const long double error = (implied - reference::dot(q, x)) * std::sqrt(depth) / width.error /
                                                  length_of(reference::minus(q, center)) /
                                                  length_of(reference::minus(x, center));
                        sum += error;
                        squares += error * error;
                    }
                }
                // The mean of 6,000 errors varies by 0.013, and their deviation by 0.009.
                CAPTURE(depth, width.bits, metric);
                CHECK(std::abs(sum) / 6000 < 0.06);
                CHECK(std::sqrt(squares / 6000) < 1.05);
                CHECK(std::sqrt(squares / 6000) > 0.8);
            }
        }
    }
}

TEST_CASE("An estimate has the same bits in any batch, range, list or radius search", "[search][compressed]") {
    Random random(392);
    const Pool pool = make_pool(3);
    for (const Width &width : widths)
        for (const nk_metric_t metric : metrics_of(wide_f32())) {
            const std::size_t depth = random.extent(150);
            CAPTURE(width.bits, metric, depth);
            const Matrix queries =
                random.matrix(metric == NK_METRIC_DOT ? NK_TYPE_BF16 : f32, 10 + random.below(60), depth);
            const Stored stored(queries, random.input_layout());
            const Buffer pack(compress(Stored(random.matrix(f32, 400, depth)), width.bits), random.below(64));
            const Buffer other(compress(Stored(lopsided(random, 50, depth)), width.bits));
            const Matrix all = estimates(metric, queries, view_of(pack.data()));

            nk_matrix_t range = view_of(pack.data());
            range.first_row = 37;
            range.rows = 300;
            InvertedFile file(metric);
            file.add(view_of(pack.data()), all);
            file.add(range, all.block(0, all.rows, 37, 300));
            file.add(view_of(other.data()), estimates(metric, queries, view_of(other.data())),
                     std::vector<std::int64_t>(50, 999));
            const Ranking best = file.expected(Matrix(NK_TYPE_I64, queries.rows, 1), 7);
            const StoredRanking output(f32, queries.rows, 7);
            const nk_options_t options = make_options(0, nk_pool_executor(pool.get()));
            succeed(search(metric, stored.input(), view_of(pack.data()), output, &options));
            CHECK(difference(output.read(), best) == "");

            const Matrix probes = random_probes(random, queries.rows, 2, 3);
            succeed(file.call(stored, Stored(probes), output, &options));
            CHECK(difference(output.read(), file.expected(probes, 7)) == "");

            const nk_search_t settings{sizeof settings, metric, 0, 0, nullptr, 0};
            nk_radius_t reach{};
            reach.size = sizeof reach;
            reach.radius = best.values.value(0, 6);
            const nk_matrix_t whole = view_of(pack.data());
            std::size_t count = 0;
            CHECK(nk_search_radius(stored.input(), &whole, &settings, &reach, nullptr, 0, &count, nullptr) ==
                  NK_ERROR_BUFFER_TOO_SMALL);
            std::size_t within = 0;
            for (const double value : all.values())
                within += (metric == NK_METRIC_DOT ? value >= reach.radius : value <= reach.radius) ? 1 : 0;
            CHECK(count == within);
        }
}

TEST_CASE("Compressed rows of zeros, and those that are not finite, have the documented values",
          "[search][compressed]") {
    const Matrix rows(f32, 6, 2, {0, 0, NAN, 1, 1, HUGE_VALL, 1e20, 0, 3, 4, 3, -4});
    const Matrix queries(f32, 3, 2, {0, 0, NAN, 0, 3, 4});
    for (const Width &width : widths) {
        const Buffer pack(compress(Stored(rows), width.bits));
        // Only the finite rows make the mean.
        CHECK(std::abs(length_of(CompressedPack(pack.read()).center()) - 2) < 1e-5);
        for (const nk_metric_t metric : metrics_of(wide_f32())) {
            const Matrix found = estimates(metric, queries, view_of(pack.data()));
            for (std::size_t query = 0; query < queries.rows; ++query)
                for (std::size_t row = 0; row < rows.rows; ++row)
                    CHECK(std::isnan(found.value(query, row)) == (query == 1 || (row >= 1 && row <= 3)));
        }
        const Matrix angles = estimates(NK_METRIC_ANGULAR, queries, view_of(pack.data()));
        CHECK(std::vector{angles.value(0, 0), angles.value(0, 4), angles.value(2, 0)} == std::vector<double>{0, 1, 1});
        // A row's code is exact for its own direction, which leaves only the rounding of the query.
        CHECK(estimates(NK_METRIC_SQUARED_EUCLIDEAN, queries, view_of(pack.data())).value(2, 4) < 0.2);
    }
}

TEST_CASE("Compressing, and the calls on compressed vectors, refuse each bad argument",
          "[search][compressed][bad-input][once]") {
    Random random(393);
    const Stored rows(random.matrix(f32, 20, 9));
    std::size_t bytes = 0;
    const nk_compression_t two{sizeof two, 2, nullptr}, four{sizeof four, 4, nullptr};
    expect_error(nk_compressed_pack_size(nullptr, 20, 9, &bytes), NK_ERROR_NULL_POINTER, "compression");
    expect_error(nk_compressed_pack_size(&two, 20, 9, &bytes), NK_ERROR_INVALID_OPTION, "bits");
    expect_error(nk_compressed_pack_size(&four, 20, 65537, &bytes), NK_ERROR_DEPTH_OVERFLOW, "depth");
    expect_error(nk_compressed_pack_size(&four, SIZE_MAX / 2, 9, &bytes), NK_ERROR_SIZE_OVERFLOW, "capacity");
    succeed(nk_compressed_pack_size(&four, 20, 9, &bytes));
    const Buffer blank(bytes);
    const auto with_center = [&](const Matrix &center) {
        const Stored row(center);
        const nk_compression_t centered{sizeof centered, 4, row.input()};
        return nk_compressed_pack(rows.input(), &centered, 0, blank.data(), bytes, nullptr);
    };
    expect_error(with_center(Matrix(f32, 1, 8)), NK_ERROR_SHAPE_MISMATCH, "center");
    expect_error(with_center(Matrix(f32, 1, 9, {1, NAN})), NK_ERROR_NOT_FINITE, "center");
    expect_error(nk_compressed_pack(rows.input(), &four, 19, blank.data(), bytes, nullptr), NK_ERROR_BUFFER_TOO_SMALL,
                 "capacity");
    expect_error(nk_compressed_pack(rows.input(), &four, 0, blank.data(), bytes - 1, nullptr),
                 NK_ERROR_BUFFER_TOO_SMALL, "packed");
    CHECK(is_poison(blank.read()));

    const Buffer pack(compress(rows, 4));
    const nk_matrix_t view = view_of(pack.data());
    const StoredRanking output(f32, 20, 3);
    expect_error(search(NK_METRIC_HAMMING, rows.input(), view, output), NK_ERROR_UNSUPPORTED_TYPE, "vectors");
    expect_error(search(NK_METRIC_DOT, Stored(Matrix(f32, 20, 32)).input(), view, output), NK_ERROR_SHAPE_MISMATCH,
                 "queries");
    expect_error(search(NK_METRIC_DOT, rows.input(), view, StoredRanking(NK_TYPE_F64, 20, 3)),
                 NK_ERROR_UNSUPPORTED_TYPE, "values");
    expect_error(search(NK_METRIC_DOT, &view, view, output), NK_ERROR_TYPE_MISMATCH, "queries");
    expect_error(nk_convert(&view, rows.output(), nullptr), NK_ERROR_TYPE_MISMATCH, "compressed");

    // Lists must share their bits and their rotation, whose signs follow the 32 floats of the center.
    Bytes flipped = pack.read();
    flipped[reference::header_bytes + 32 * sizeof(float)] ^= 1;
    for (const Bytes &other : {compress(rows, 8), flipped, support::pack(rows, NK_TYPE_U4)}) {
        const Buffer stored(other);
        InvertedFile file(NK_METRIC_DOT);
        file.lists = {{view, nullptr, 0}, {view_of(stored.data()), nullptr, 0}};
        expect_error(file.call(rows, Stored(Matrix(NK_TYPE_I64, 20, 2, {0, 1})), output), NK_ERROR_TYPE_MISMATCH,
                     "lists");
    }
    CHECK(output.is_unwritten());
}
