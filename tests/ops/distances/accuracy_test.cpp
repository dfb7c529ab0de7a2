// Every distance of every kernel against the wide reference, on the data that breaks a formula of norms and dots.
#include "support/expect.hpp"

#include <algorithm>
#include <cmath>

using namespace support;
using reference::Code;
using reference::Format;
using reference::format_of;

namespace {

constexpr std::size_t promised_depth = 4096;

void append(Matrix &matrix, const Matrix &rows) {
    matrix.codes.insert(matrix.codes.end(), rows.codes.begin(), rows.codes.end());
    matrix.rows += rows.rows;
}

// Takes the product's own kernel as the dots behind each distance.
void check_distances(Product product) {
    for (const Kernel &distance : distances_of(product.kernel)) {
        CAPTURE(describe(distance));
        product.kernel = distance;
        expect_accurate(product, product.multiply());
    }
}

// The bits of a code that change a value by less than a factor of two, or all but the top one of an integer.
int fine_bits(const Format &format) {
    return format.is_float() ? format.mantissa_bits() : std::max(format.bits - 1, 1);
}

// A row itself, then rows at every scale of distance from it: with ever more of its elements off by one code, and with
// ever more low bits of all its elements drawn anew.
Matrix near_duplicates(Random &random, const Matrix &row) {
    Matrix rows = row;
    for (std::size_t changes = 1; changes <= row.columns; changes *= 4) {
        append(rows, row);
        for (std::size_t change = 0; change < changes; ++change)
            rows.code(rows.rows - 1, random.below(row.columns)) ^= 1;
    }
    const int bits = fine_bits(row.format());
    for (int low = bits; low > 0; low -= low > bits - 18 ? 1 : 4) {
        Matrix noisy = row;
        for (Code &code : noisy.codes) code ^= random.below(Code{1} << low);
        append(rows, noisy);
    }
    return rows;
}

// Values just below 1000 or the type's largest, the rows by turns ever further spread.
Matrix offset_rows(Random &random, nk_type_t type, std::size_t rows, std::size_t depth) {
    Matrix matrix(type, rows, depth, {1000});
    const int bits = fine_bits(matrix.format());
    for (std::size_t row = 0; row < rows; ++row) {
        const Code spread = Code{2} << (bits - 1) * row / (rows - 1);
        for (std::size_t k = 0; k < depth; ++k) matrix.code(row, k) -= random.below(spread);
    }
    return matrix;
}

// A row at scales over its type's whole range, most of them where its squares leave that range.
Matrix at_every_scale(const Matrix &row) {
    const Format &format = row.format();
    if (format.bits <= 8) return row;
    const int half = format.bias() / 2;
    std::vector<int> exponents = {0, format.bias() - 3, 4 - format.bias()};
    for (const int step : {-5, -3, -1, 1, 4}) exponents.insert(exponents.end(), {half + step, -half - 2 * step - 6});
    if (format.type != NK_TYPE_BF16) exponents.push_back(-format.bias() - format.mantissa_bits() / 2); // subnormal
    if (format.type == NK_TYPE_F64) exponents.insert(exponents.end(), {-140, -70, 70, 140}); // beyond f32's range
    int excess = 0; // of the row's largest exponent over that of 4
    for (const double value : row.values()) excess = std::max(excess, std::ilogb(std::max(std::fabs(value), 4.0)) - 2);
    Matrix rows = row.cycled(exponents.size());
    for (std::size_t i = 0; i < rows.rows; ++i)
        for (std::size_t k = 0; k < rows.columns; ++k)
            rows.set(i, k, std::ldexp(row.value(0, k), exponents[i] - excess));
    return rows;
}

} // namespace

TEST_CASE("Each distance of each kernel is accurate on a few rows", "[distances][quick]") {
    Random random(199);
    for (const Kernel &kernel : kernels()) {
        Product product = random_product(random, distances_of(kernel).front(), {3, 19, 21});
        product.kernel = kernel;
        check_distances(product);
    }
}

TEST_CASE("Distances are accurate around the edges of tiles, panels and groups", "[distances]") {
    const std::vector<Shape> shapes = {
        {1, 1, 1},    {1, 150, 33}, {2, 17, 2},   {7, 65, 31},   {13, 15, 64},          {30, 33, 7},
        {1, 16, 257}, {230, 19, 9}, {3, 1100, 5}, {3, 17, 1025}, {2, 5, promised_depth}};
    Random random(90);
    for (const Kernel &kernel : distance_kernels()) {
        for (const Shape &shape : share(shapes, 3, kernel.index + kernel.metric)) {
            const Product product = random_product(random, kernel, shape);
            CAPTURE(describe(kernel));
            const Matrix c = product.multiply();
            expect_accurate(product, c);
            const Layouts layouts{random.input_layout(), random.input_layout(), random.output_layout()};
            CAPTURE(describe(layouts));
            expect_same(product.multiply(layouts), c);
        }
    }
}

TEST_CASE("Distances are accurate for near-duplicates at every scale of closeness", "[distances]") {
    Random random(91);
    for (const Kernel &kernel : kernels()) {
        for (const std::size_t depth : {std::size_t{3}, std::size_t{100}, promised_depth}) {
            Product product = twins(kernel, random.matrix(kernel.right, 1, depth));
            product.a = near_duplicates(random, product.a);
            check_distances(product);
        }
    }
}

TEST_CASE("Distances are accurate where every rounding error has the same sign", "[distances]") {
    Random random(92);
    for (const Kernel &kernel : kernels()) {
        if (!format_of(kernel.left).has_nan()) continue;
        Product product = twins(kernel, Matrix(kernel.right, 1, promised_depth, {1.7L}));
        product.a = near_duplicates(random, product.a.block(0, 1, 0, 1));
        Matrix constant(kernel.left, product.a.rows, promised_depth);
        for (std::size_t row = 0; row < constant.rows; ++row)
            std::fill_n(&constant.code(row, 0), promised_depth, product.a.code(row, 0));
        check_distances({kernel, constant, product.b});
    }
}

TEST_CASE("Distances are accurate for data with a large common offset", "[distances]") {
    Random random(93);
    for (const Kernel &kernel : kernels()) {
        check_distances(twins(kernel, offset_rows(random, kernel.right, 19, 67)));
        check_distances(twins(kernel, offset_rows(random, kernel.right, 4, promised_depth)));
    }
}

TEST_CASE("Distances are accurate for huge and tiny magnitudes", "[distances]") {
    Random random(94);
    for (const Kernel &kernel : kernels()) {
        if (format_of(kernel.left).bits <= 8) continue;
        for (const std::size_t depth : {2, 37}) {
            Product product = twins(kernel, random.matrix(kernel.right, 1, depth));
            Matrix a = at_every_scale(product.a);
            append(a, at_every_scale(random.matrix(kernel.left, 1, depth)));
            product.a.code(0, 0) ^= 1;
            append(a, at_every_scale(product.a));
            Matrix b = at_every_scale(product.b);
            append(b, Matrix(kernel.right, 1, depth));
            check_distances({kernel, a, b});
        }
    }
}
