// Several queries against thousands of rows are screened in f32 or in bytes, and rescored. Each data set here is made
// so that the narrower type misjudges it, and the result must still be that of sorting the full matrix.
#include "ops/search/ranking.hpp"
#include "support/expect.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

using namespace support;

namespace {

struct DataSet {
    const char *name;
    // An element, from an ordinary one of its own, the one of a row that all share, and its row's number.
    double (*query)(double own, double shared, std::size_t row);
    double (*vector)(double own, double shared, std::size_t row);
};

double plain(double own, double /*shared*/, std::size_t /*row*/) { return own; }

template <int exponent>
double scaled(double own, double /*shared*/, std::size_t /*row*/) {
    return std::ldexp(own, exponent);
}

template <int exponent>
double near_shared(double own, double shared, std::size_t /*row*/) {
    return shared * (1 + std::ldexp(own, exponent));
}

template <int offset>
double shifted(double own, double /*shared*/, std::size_t /*row*/) {
    return offset + own;
}

// From the subnormals to the largest exponent.
double any_norm(double own, double /*shared*/, std::size_t row) {
    return std::ldexp(own, static_cast<int>(row * 97 % 271) - 146);
}

double some_copies(double own, double shared, std::size_t row) { return row % 3 == 1 ? shared : own; }

double some_multiples(double own, double shared, std::size_t row) {
    return row % 2 == 1 ? shared * static_cast<double>(row) : own;
}

double some_special(double own, double /*shared*/, std::size_t row) {
    switch (row % 101) {
    case 1: return 0;
    case 2: return own > 4 ? NAN : own;
    case 3: return own > 6 ? HUGE_VAL : own;
    case 4: return std::copysign(0x1.fffffep127, own); // the largest f32
    case 5: return own * 1e-42;
    case 6: return own > 6 ? -HUGE_VAL : own;
    default: return own;
    }
}

// More than k rows of each kind. The shared row's largest element marks the place of a single infinity.
double many_special(double own, double shared, std::size_t row) {
    switch (row % 11) {
    case 1: return 0;
    case 2: return shared == 8 ? NAN : own;
    case 3: return shared == 8 ? HUGE_VAL : own;
    case 4: return std::abs(own) > 2 ? std::copysign(HUGE_VAL, own) : own;
    default: return own;
    }
}

// The few infinite rows come late, and each is the best for the queries that share its signs.
double late_infinities(double own, double shared, std::size_t row) {
    return row % 97 == 90 && row > 300 && std::abs(shared) > 6 ? std::copysign(HUGE_VAL, own) : own;
}

double mostly_nan(double own, double /*shared*/, std::size_t row) { return row % 1000 == 999 ? own : NAN; }

// By every metric, each row is better than all before it for a query near the shared row.
double improving(double own, double shared, std::size_t row) {
    const double distance = 100 / (100 + static_cast<double>(row));
    return shared * (1 - distance) + (shared > 0 ? -distance : 0) + own * 1e-7;
}

// Beside one large element, these round to bytes of 0. Against a flat row, the error is then as large as its bound.
double rounded_away(double own, double shared, std::size_t /*row*/) { return shared == 8 ? 130 : 0.45 + own / 200; }
double flat(double own, double shared, std::size_t /*row*/) { return shared == 8 ? 0 : 1 + own / 200; }

// Bounds pay in some stretches of rows and not in others.
double some_clusters(double own, double shared, std::size_t row) {
    return row / 700 % 3 == 1 ? shared + own / 500 : own;
}

// Large terms of opposite signs, beside which the small ones that decide the order are lost.
double cancelling(double own, double shared, std::size_t /*row*/) {
    return std::abs(shared) > 2 ? std::copysign(1e7, shared) : own;
}

const std::vector<DataSet> &data_sets() {
    static const std::vector<DataSet> all = {
        {"ordinary", plain, plain},
        {"ties below f32's resolution", plain, near_shared<-25>},
        {"ties below a byte's resolution", plain, near_shared<-13>},
        {"near-duplicates of the queries", near_shared<-23>, near_shared<-23>},
        {"duplicates", some_copies, some_copies},
        {"multiples", near_shared<-20>, some_multiples},
        {"an offset of 100", shifted<100>, shifted<100>},
        {"an offset of a million", shifted<1'000'000>, shifted<1'000'000>},
        {"rows of any norm", plain, any_norm},
        {"queries and rows of any norm", any_norm, any_norm},
        {"products that overflow f32", scaled<62>, scaled<61>},
        {"products that are subnormal in f32", scaled<-73>, scaled<-73>},
        {"subnormal rows and huge queries", scaled<120>, scaled<-135>},
        {"subnormal queries and huge rows", scaled<-135>, scaled<120>},
        {"zero, NaN, infinite and extreme rows", some_special, some_special},
        {"many zero, NaN and infinite rows", many_special, many_special},
        {"a few infinite rows", many_special, late_infinities},
        {"fewer numbers than k", plain, mostly_nan},
        {"from worst to best", near_shared<-10>, improving},
        {"one-sided rounding of the rows", flat, rounded_away},
        {"one-sided rounding of the queries", rounded_away, flat},
        {"clusters", near_shared<-2>, some_clusters},
        {"cancellation", plain, cancelling},
    };
    return all;
}

Product make_product(Random &random, const DataSet &data, const Shape &shape) {
    Product product = random_product(random, wide_f32(), shape);
    std::vector<double> shared = random.matrix(NK_TYPE_F32, 1, shape.depth).values();
    shared.at(random.below(shape.depth)) = 8; // above any other
    for (const auto &[matrix, element] : {std::pair{&product.a, data.query}, std::pair{&product.b, data.vector}}) {
        reference::Code *code = matrix->codes.data();
        for (std::size_t row = 0; row < matrix->rows; ++row) {
            for (const double common : shared) {
                const auto own = std::bit_cast<float>(static_cast<std::uint32_t>(*code));
                *code++ = std::bit_cast<std::uint32_t>(static_cast<float>(element(own, common, row)));
            }
        }
    }
    return product;
}

// The same values, rounded to the types of another kernel.
Product retyped(const Product &product, const Kernel &kernel) {
    const auto convert = [](const Matrix &source, nk_type_t type) {
        Matrix target(type, source.rows, source.columns);
        std::ranges::transform(source.values(), target.codes.begin(),
                               [&](double value) { return reference::encode(reference::format_of(type), value); });
        return target;
    };
    return {kernel, convert(product.a, kernel.left), convert(product.b, kernel.right)};
}

// Those whose right operand has bounds.
std::vector<Kernel> bounded_kernels() {
    std::vector<Kernel> found = kernels();
    std::erase_if(found, [](const Kernel &kernel) {
        const reference::Format &format = reference::format_of(kernel.right);
        return format.bits - format.ignored_bits < 8 || format.bits > 32;
    });
    return found;
}

void expect_exact(Search &search, const std::vector<std::size_t> &ks, const nk_executor_t *executor = nullptr) {
    for (const nk_metric_t metric : metrics_of(search.kernel)) {
        search.settings.metric = metric;
        CHECK(search.error(ks, executor) == "");
    }
}

} // namespace

TEST_CASE("Screening loses no ordinary row", "[search][screen][quick]") {
    Random random(319);
    // Screening needs 512 rows for each of the k. Bytes also need 64 queries and a depth of 64.
    for (const Shape &shape : {Shape{4, 520, 9}, Shape{65, 520, 67}}) {
        Search search(random_product(random, wide_f32(), shape));
        expect_exact(search, {1});
    }
}

TEST_CASE("Screening loses no row", "[search][screen]") {
    Random random(320);
    for (const DataSet &data : data_sets()) {
        const std::size_t depth = 9 + random.below(16);
        CAPTURE(data.name, depth);
        Search few(make_product(random, data, {4, 2600, depth}));
        expect_exact(few, {1, 5});
    }
}

TEST_CASE("Bounds from bytes lose no row of any type", "[search][screen]") {
    Random random(323);
    for (const Kernel &kernel : bounded_kernels()) {
        const Shape shape{64 + random.below(12), 512, 64 + random.below(8)};
        const nk_metric_t metric = metrics_of(kernel).at(random.below(metrics_of(kernel).size()));
        CAPTURE(describe(kernel), metric, shape.depth);
        CHECK(Search(random_product(random, kernel, shape), metric).error({1}) == "");
    }
}

TEST_CASE("Bounds from bytes lose no row of any data", "[search][screen][slow]") {
    Random random(324);
    std::size_t turn = 0;
    for (const DataSet &data : data_sets()) {
        const Product product = make_product(random, data, {64 + random.below(12), 530, 64 + random.below(70)});
        std::vector<Kernel> some = share(bounded_kernels(), 10, turn++);
        some.push_back(wide_f32());
        some.push_back(kernel_for(NK_TYPE_F32, NK_TYPE_F32, NK_TYPE_F32));
        for (const Kernel &kernel : some) {
            CAPTURE(data.name, describe(kernel), product.a.columns);
            Search search(retyped(product, kernel));
            expect_exact(search, {1});
        }
    }
}

TEST_CASE("Bounds from bytes lose no row among many queries or at any depth", "[search][screen][slow]") {
    Random random(325);
    for (const Shape &shape : {Shape{700, 600, 800}, Shape{64, 520, 9001}}) {
        const Product product = random_product(random, kernel_for(NK_TYPE_F32, NK_TYPE_F32, NK_TYPE_F32), shape);
        for (const Order order : {Order::pack, Order::compact})
            CHECK(Search(product, NK_METRIC_EUCLIDEAN, {{}, {order}}).error({1}) == "");
    }
}

TEST_CASE("Bounds from bytes hold where they are tight", "[search][screen][slow]") {
    Random random(326);
    for (const DataSet &data : {DataSet{"rows", flat, rounded_away}, DataSet{"queries", rounded_away, flat}}) {
        CAPTURE(data.name);
        Search search(make_product(random, data, {64, 512, 2000}));
        search.set_filter(random_filter(random, 64, 512, 4)); // so that the queries differ in their best rows
        CHECK(search.error({1}) == "");
    }
}

TEST_CASE("Screening loses no row with filters, ranges, unpacked rows and threads", "[search][screen][slow]") {
    Random random(321);
    const Pool pool = make_pool(3);
    for (const DataSet &data : data_sets()) {
        const bool in_bytes = random.below(2) == 0;
        const Shape shape{(in_bytes ? 64 : 4) + random.below(3), (in_bytes ? 2000 : 5000) + random.below(16),
                          (in_bytes ? 64 : 1) + random.below(40)};
        const Layouts layouts{random.input_layout(), {random.below(3) == 0 ? Order::compact : Order::pack_range}};
        CAPTURE(data.name, shape.depth, describe(layouts));
        Search search(make_product(random, data, shape), NK_METRIC_DOT, layouts);
        search.settings.id_base = 1'000'000;
        search.set_filter(random_filter(random, random.below(2) == 0 ? 1 : shape.rows, shape.columns, 3));
        expect_exact(search, {1, 3}, nk_pool_executor(pool.get()));
    }
}

TEST_CASE("Screening loses no deep row", "[search][screen][slow]") {
    Random random(322);
    // Deep rows take long to make, so the data sets share one product, and each query keeps the rows of its own set.
    constexpr Shape each{1, 224, 2051};
    const std::size_t sets = data_sets().size();
    Product all{wide_f32(), Matrix(NK_TYPE_F32, sets, each.depth),
                Matrix(NK_TYPE_F32, sets * each.columns, each.depth)};
    Matrix keep(NK_TYPE_U1, sets, all.b.rows);
    for (std::size_t set = 0; set < sets; ++set) {
        const Product product = make_product(random, data_sets()[set], each);
        all.a.put_rows(set, product.a);
        all.b.put_rows(set * each.columns, product.b);
        for (std::size_t row = 0; row < each.columns; ++row) keep.code(set, set * each.columns + row) = 1;
    }
    Search search(all);
    search.set_filter(keep);
    expect_exact(search, {5});
}
