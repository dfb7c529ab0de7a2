// Inputs on which distances have gone wrong elsewhere, each with one row and many, packed and not, threaded and not.
#include "support/expect.hpp"

#include <algorithm>
#include <cfenv>
#include <cmath>

using namespace support;
using reference::format_of;

namespace {

using Values = std::vector<long double>;

// Rows that all repeat `left`, against rows that all repeat `right`.
void expect_distance(const Kernel &kernel, std::size_t depth, const Values &left, const Values &right, double expected,
                     double tolerance = 0) {
    for (const std::size_t rows : {1, 7}) {
        const Product product{kernel, Matrix(kernel.left, rows, depth, left), Matrix(kernel.right, 17, depth, right)};
        for_each_route(product, [&](const Matrix &c) {
            CAPTURE(c.value(0, 0), expected);
            CHECK(std::fabs(c.value(0, 0) - expected) <= tolerance);
            expect_same(c, Matrix(kernel.result, rows, 17, {c.value(0, 0)}));
            expect_accurate(product, c);
        });
    }
}

// Those whose two types are both among `types`.
std::vector<Kernel> distances_between(nk_metric_t metric, std::initializer_list<nk_type_t> types) {
    std::vector<Kernel> table = distance_kernels();
    std::erase_if(table, [&](const Kernel &kernel) {
        return kernel.metric != metric || std::count(types.begin(), types.end(), kernel.left) == 0 ||
               std::count(types.begin(), types.end(), kernel.right) == 0;
    });
    REQUIRE(!table.empty());
    return table;
}

Kernel between_bits(nk_metric_t metric) { return distances_between(metric, {NK_TYPE_U1}).front(); }

double few_ulps(const Kernel &kernel) { return std::ldexp(4.0, -format_of(kernel.result).mantissa_bits()); }

} // namespace

TEST_CASE("Euclidean distances do not cancel", "[distances][edges]") {
    for (const Kernel &kernel :
         distances_between(NK_METRIC_EUCLIDEAN, {NK_TYPE_F64, NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16})) {
        const long double large = kernel.left == NK_TYPE_F64 ? 0x1p27 : 4096;
        expect_distance(kernel, 2, {large, 1}, {large, 0}, 1);
        expect_distance(kernel, 2, {large, 1}, {large, 1}, 0);
        if (format_of(kernel.left).bits >= 32) expect_distance(kernel, 1024, {1 + 0x1p-12}, {1}, 0x1p-7);
        if (format_of(kernel.right).bits >= 32) expect_distance(kernel, 1024, {1}, {1 + 0x1p-12}, 0x1p-7);
    }
}

TEST_CASE("Rows of equal values are at distance 0, whatever their ignored bits and zeros' signs",
          "[distances][edges]") {
    Random random(95);
    for (const Kernel &kernel : distance_kernels()) {
        if (kernel.metric == NK_METRIC_ANGULAR) continue;
        CAPTURE(describe(kernel));
        Product product = twins(kernel, random.matrix(kernel.right, 1, 301));
        const reference::Format &format = product.a.format();
        for (reference::Code &code : product.a.codes) {
            if (format.is_float() && decode(format, code) == 0) code ^= format.sign_bit();
            code ^= format.mask() - (format.mask() >> format.ignored_bits);
        }
        expect_same(product.multiply(), Matrix(kernel.result, 1, 1));
    }
}

TEST_CASE("Cosines hold where squares leave the range", "[distances][edges]") {
    for (const Kernel &kernel : distances_between(NK_METRIC_ANGULAR, {NK_TYPE_F64, NK_TYPE_F32})) {
        for (const long double scale : {1e-25L, 1e25L}) {
            constexpr double tolerance = 0x1p-21; // the inputs are rounded to f32
            expect_distance(kernel, 2, {3 * scale, 4 * scale}, {4, 3}, 0.04, tolerance);
            expect_distance(kernel, 2, {4, 3}, {3 * scale, 4 * scale}, 0.04, tolerance);
        }
    }
}

TEST_CASE("Distances of f64 rows hold from the subnormals to the largest numbers", "[distances][edges]") {
    constexpr std::size_t rows = 12;
    constexpr std::size_t depth = 700;
    Random random(96);
    // Each row's magnitude rises or falls along it, so a sum meets numbers that dwarf all before them, and the reverse.
    const auto ramps = [&] {
        constexpr int ends[] = {-1074, -1040, -1022, -600, -530, 0, 500, 530, 1010, 1020};
        Values values;
        for (const double value : random.matrix(NK_TYPE_F64, rows, depth).values()) values.push_back(value);
        for (std::size_t row = 0; row < rows; ++row) {
            const std::size_t first = random.below(std::size(ends));
            const std::size_t last = std::min(std::max(first + random.below(3), std::size_t{1}), std::size(ends)) - 1;
            for (std::size_t index = 0; index < depth; ++index) {
                const int exponent = ends[first] + (ends[last] - ends[first]) * static_cast<int>(index) / int{depth};
                values[row * depth + index] = std::ldexp(values[row * depth + index], exponent);
            }
        }
        return Matrix(NK_TYPE_F64, rows, depth, values);
    };
    for (const nk_metric_t metric : {NK_METRIC_ANGULAR, NK_METRIC_EUCLIDEAN, NK_METRIC_SQUARED_EUCLIDEAN})
        for (const Kernel &kernel : distances_between(metric, {NK_TYPE_F64}))
            for (int round = 0; round < 3; ++round) {
                const Product product{kernel, ramps(), ramps()};
                expect_accurate(product, product.multiply());
            }
}

TEST_CASE("Parallel and opposite rows give the ends of the angular range", "[distances][edges]") {
    for (const Kernel &kernel :
         distances_between(NK_METRIC_ANGULAR, {NK_TYPE_F64, NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16, NK_TYPE_I8,
                                               NK_TYPE_E4M3, NK_TYPE_E5M2, NK_TYPE_E3M2})) {
        expect_distance(kernel, 3, {3, 5, 7}, {3, 5, 7}, 0, few_ulps(kernel));
        expect_distance(kernel, 3, {3, 5, 7}, {6, 10, 14}, 0, few_ulps(kernel));
        expect_distance(kernel, 3, {3, 5, 7}, {-3, -5, -7}, 2, few_ulps(kernel));
    }
}

TEST_CASE("The angular distance is 0 for two zero rows and 1 for one", "[distances][edges]") {
    for (const Kernel &dots : kernels()) {
        if ((dots.flags & NK_FLAG_SIGNED_BITS) != 0) continue; // no row of signs is zero
        const Kernel kernel = with_metric(dots, NK_METRIC_ANGULAR);
        const Values rows = {0, 0, 0, 0, 1, 0};
        for_each_route({kernel, Matrix(kernel.left, 2, 3, rows), Matrix(kernel.right, 2, 3, rows)},
                       [&](const Matrix &c) {
                           expect_same(c, Matrix(kernel.result, 2, 2, {0, 1, 1, 0}));
                       });
    }
}

TEST_CASE("Distances between zero, infinite, NaN and ordinary rows", "[distances][edges]") {
    constexpr long double inf = HUGE_VALL;
    const long double nan = std::nanl("");
    const Values rows = {0, 0, 4, 0, inf, 1, -inf, 1, 1, nan};
    const Values angular = {0, 1, 1, 1, nan, 1, 0, nan, nan, nan, 1, nan, nan, nan, nan, 1, nan, nan, nan, nan};
    const Values euclidean = {0,   4,   inf, inf, nan, 4,   0,   inf, inf, nan,
                              inf, inf, nan, inf, nan, inf, inf, inf, nan, nan};
    for (const nk_metric_t metric : {NK_METRIC_ANGULAR, NK_METRIC_EUCLIDEAN})
        for (const Kernel &kernel :
             distances_between(metric, {NK_TYPE_F64, NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16, NK_TYPE_E5M2})) {
            CAPTURE(describe(kernel));
            Matrix expected(kernel.result, 5, 5, {nan});
            expected.put_rows(0, Matrix(kernel.result, 4, 5, metric == NK_METRIC_ANGULAR ? angular : euclidean));
            for_each_route({kernel, Matrix(kernel.left, 5, 2, rows), Matrix(kernel.right, 5, 2, rows)},
                           [&](const Matrix &c) { expect_same(with_plain_nans(c), with_plain_nans(expected)); });
        }
}

TEST_CASE("Jaccard distances of empty and small sets", "[distances][edges]") {
    const Kernel kernel = between_bits(NK_METRIC_JACCARD);
    expect_distance(kernel, 8, {0}, {0}, 0);
    expect_distance(kernel, 8, {0}, {1, 0, 0, 0, 0, 0, 0, 0}, 1);
    expect_distance(kernel, 8, {1, 1, 0, 0, 0, 0, 0, 0}, {0, 1, 1, 0, 0, 0, 0, 0}, 2.0 / 3, 0x1p-24);
}

TEST_CASE("The last bit of any length counts, and the spare bits after it do not", "[distances][edges]") {
    constexpr std::size_t longest = 1100;
    const Stored c(unwritten(NK_TYPE_U32, 2, 2));
    const Buffer rows(2 * longest);
    std::size_t wrong_depth = 0;
    // Every count of bytes, and every count of spare bits in turn; those of the first row are set.
    for (std::size_t bytes = 1; bytes <= longest && wrong_depth == 0; ++bytes) {
        const std::size_t last_bit = (bytes + bytes / 8) % 8;
        const std::size_t depth = 8 * (bytes - 1) + last_bit + 1;
        std::uint8_t *data = rows.data() + rows.size() - 2 * bytes;
        std::fill_n(data, 2 * bytes, 0);
        data[bytes - 1] = static_cast<std::uint8_t>(0xFF << last_bit);
        const nk_matrix_t both{data, NK_TYPE_U1, NK_STORAGE_STRIDED, 2, depth, static_cast<std::ptrdiff_t>(bytes),
                               0,    0};
        Bytes packed(pack_size(NK_TYPE_U1, 2, depth));
        nk_matrix_t view{};
        succeed(nk_pack(&both, NK_TYPE_NONE, 0, packed.data(), packed.size(), nullptr));
        succeed(nk_packed_view(packed.data(), &view));
        for (const nk_matrix_t &b : {both, view}) {
            succeed(nk_distances(NK_METRIC_HAMMING, &both, &b, c.output(), nullptr));
            if (c.read() != Matrix(NK_TYPE_U32, 2, 2, {0, 1, 1, 0})) wrong_depth = depth;
        }
    }
    CHECK(wrong_depth == 0);
}

TEST_CASE("Distances between integers hold where they exceed the dots' type", "[distances][edges]") {
    for (const Kernel &kernel : distance_kernels()) {
        if (kernel.max_depth > 200'000) continue;
        CAPTURE(describe(kernel));
        const long double left = format_of(kernel.left).is_signed ? -128 : 255; // the right side saturates opposite it
        const Product product{kernel, Matrix(kernel.left, 1, kernel.max_depth, {left}),
                              Matrix(kernel.right, 1, kernel.max_depth, {-2 * left})};
        expect_accurate(product, product.multiply());
    }
}

TEST_CASE("The distance of a row with NaN to itself is NaN", "[distances][edges][symmetric]") {
    for (const Kernel &kernel : symmetric_kernels(distance_kernels())) {
        if (!format_of(kernel.left).has_nan()) continue;
        CAPTURE(describe(kernel));
        const long double nan = std::nanl("");
        const Stored vectors(Matrix(kernel.left, 2, 2, {1, nan, 0, 0}));
        const Stored c(Matrix(kernel.result, 2, 2, {7}));
        const nk_options_t options = make_options(kernel.flags | NK_FLAG_MIRROR);
        succeed(call_symmetric(kernel.metric, vectors, c, &options));
        expect_same(with_plain_nans(c.read()), Matrix(kernel.result, 2, 2, {nan, nan, nan, 0}));
    }
}

TEST_CASE("Pairs that overflow their result type ignore the caller's rounding mode", "[distances][same-bits]") {
    Random random(91);
    for (const nk_metric_t metric : {NK_METRIC_ANGULAR, NK_METRIC_EUCLIDEAN}) {
        const Kernel kernel = with_metric(kernel_for(NK_TYPE_F32, NK_TYPE_F32, NK_TYPE_F32), metric);
        const Product product{kernel, Matrix(NK_TYPE_F32, 1, 3, Values{3e25L, 4.1e25L, -1.7e25L}),
                              random.matrix(NK_TYPE_F32, 40, 3)};
        const StoredProduct stored(product, {});
        const Matrix expected = stored.multiply();
        for (const int rounding : {FE_UPWARD, FE_DOWNWARD}) {
            std::fesetround(rounding);
            const Matrix result = stored.multiply();
            const int afterwards = std::fegetround();
            std::fesetround(FE_TONEAREST);
            CHECK(afterwards == rounding);
            expect_same(result, expected);
        }
    }
}
