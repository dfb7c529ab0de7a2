// The scorer of scattered rows, and the ways in which nk_score_candidates reads rows where they lie.
#include "ops/search/ranking.hpp"
#include "support/expect.hpp"

#include <cmath>
#include <numeric>

using namespace support;

namespace {

using Ids = std::vector<std::int64_t>;

bool has_integers(const Kernel &kernel) {
    return kernel.right == NK_TYPE_I8 || kernel.right == NK_TYPE_U8 || kernel.right == NK_TYPE_U1;
}

// Every metric of every pair of types in scorer.h.
std::vector<Kernel> scorer_kernels() {
    std::vector<Kernel> all;
    for (const Kernel &kernel :
         {kernel_for(NK_TYPE_F32, NK_TYPE_F32, NK_TYPE_F32), kernel_for(NK_TYPE_BF16, NK_TYPE_BF16, NK_TYPE_F32),
          kernel_for(NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F32), kernel_for(NK_TYPE_F16, NK_TYPE_F16, NK_TYPE_F32),
          kernel_for(NK_TYPE_F32, NK_TYPE_F16, NK_TYPE_F32), kernel_for(NK_TYPE_I8, NK_TYPE_I8, NK_TYPE_I32),
          kernel_for(NK_TYPE_U8, NK_TYPE_U8, NK_TYPE_U32), kernel_for(NK_TYPE_U1, NK_TYPE_U1, NK_TYPE_U32)}) {
        all.push_back(kernel);
        for (const Kernel &distance : distances_of(kernel)) all.push_back(distance);
    }
    return all;
}

// A layout in which each row's elements are adjacent, at any alignment.
Layout plain_layout(Random &random) {
    constexpr std::array orders = {Order::compact, Order::padded, Order::rows_reversed};
    return {orders.at(random.below(orders.size())), random.output_layout().offset};
}

Matrix matrix_of(const Ids &ids) {
    Matrix matrix(NK_TYPE_I64, 1, ids.size());
    std::ranges::copy(ids, matrix.codes.begin());
    return matrix;
}

// A scorer of a product's right rows, whose queries are its left rows. Each query ends at an inaccessible page.
class Scorer {
  public:
    explicit Scorer(const Product &product, const Layout &layout = {})
        : product_(product), vectors_(product.b, layout) {
        succeed(nk_scorer_init(product.kernel.metric, product.a.type, vectors_.input(), product.kernel.result, &scorer_,
                               nullptr));
    }

    [[nodiscard]] Matrix rows(std::size_t query, const Ids &ids, std::size_t offset = at_end) const {
        const Stored list(matrix_of(ids), {Order::compact, offset});
        const Stored values(unwritten(product_.kernel.result, 1, ids.size()), {Order::compact, offset});
        succeed(nk_score_rows(&scorer_, Stored(product_.a.row_range(query, 1)).data(),
                              static_cast<const std::int64_t *>(list.data()), ids.size(), values.data()));
        return values.read();
    }

    // Every query against every row, in one list each.
    [[nodiscard]] Matrix all() const {
        Ids ids(product_.b.rows);
        std::iota(ids.begin(), ids.end(), 0);
        Matrix values = product_.unwritten_result();
        for (std::size_t query = 0; query < values.rows; ++query) values.put_rows(query, rows(query, ids));
        return values;
    }

    [[nodiscard]] Matrix pair(std::size_t query, std::size_t row) const {
        const Stored value(unwritten(product_.kernel.result, 1, 1));
        succeed(nk_score_pair(&scorer_, Stored(product_.a.row_range(query, 1)).data(),
                              Stored(product_.b.row_range(row, 1)).data(), value.data()));
        return value.read();
    }

  private:
    Product product_;
    Stored vectors_;
    nk_scorer_t scorer_{};
};

// Checks that nk_score_candidates picks random entries of `all`, the values of every query against every row.
void expect_candidates(const Product &product, const Matrix &all, nk_flags_t flags, std::size_t slots, Random &random) {
    Matrix candidates(NK_TYPE_I64, all.rows, slots);
    Matrix expected(all.type, all.rows, slots);
    const std::size_t blanks = random.below(2);
    for (std::size_t slot = 0; slot < candidates.codes.size(); ++slot) {
        const std::size_t id = random.below(all.columns + blanks) - blanks;
        candidates.codes[slot] = id;
        expected.codes[slot] =
            id == SIZE_MAX ? worst_code(product.kernel.metric, all.type) : all.code(slot / slots, id);
    }
    const Stored queries(product.a, plain_layout(random));
    const Stored vectors(product.b, plain_layout(random));
    const bool is_compact = random.below(2) == 0;
    const Stored lists(candidates, is_compact ? Layout{} : random.output_layout());
    const Stored values(unwritten(all.type, all.rows, slots), is_compact ? Layout{} : random.output_layout());
    const std::vector<Threading> ways = threadings();
    ways.at(random.below(ways.size()))
        .run(
            [&](const nk_options_t *options) {
                return nk_score_candidates(product.kernel.metric, queries.input(), vectors.input(), lists.input(),
                                           values.output(), options);
            },
            flags);
    expect_same(with_plain_nans(values.read()), with_plain_nans(expected));
}

} // namespace

TEST_CASE("A scorer is accurate wherever a row ends", "[search][scorer]") {
    Random random(340);
    for (const Kernel &kernel : scorer_kernels()) {
        // No step takes more than 128 bytes of a row, or 64 of a row of bytes or bits.
        const std::size_t step = kernel.right == NK_TYPE_U1 ? 7 : 1;
        for (std::size_t depth = 0; depth <= 135 * step; depth += depth < 70 ? 1 : 5 * step) {
            CAPTURE(describe(kernel), kernel.metric, depth);
            const Fill fill = depth % 2 == 0 ? Fill::ordinary : Fill::whole;
            const Product product = random_product(random, kernel, {1, 5, depth}, fill);
            expect_accurate(product, Scorer(product, plain_layout(random)).all());
        }
    }
}

TEST_CASE("A scorer's bits depend on the pair alone", "[search][scorer][quick]") {
    Random random(341);
    for (const Kernel &kernel : scorer_kernels()) {
        for (const Fill fill : {Fill::ordinary, Fill::any_bits}) {
            const Product product = random_product(random, kernel, {2, 9, 1 + random.below(700)}, fill);
            CAPTURE(describe(kernel), kernel.metric, product.a.columns);
            const Matrix all = with_plain_nans(Scorer(product).all());
            if (fill == Fill::ordinary) expect_accurate(product, all);
            const Scorer scorer(product, plain_layout(random));
            for (std::size_t row = 0; row < all.columns; ++row)
                expect_same(with_plain_nans(scorer.pair(1, row)), all.block(1, 1, row, 1));
            Ids ids(random.below(40));
            Matrix expected(all.type, 1, ids.size());
            const std::size_t blanks = random.below(2);
            for (std::size_t slot = 0; slot < ids.size(); ++slot) {
                const std::size_t id = random.below(all.columns + blanks) - blanks;
                ids[slot] = static_cast<std::int64_t>(id);
                expected.code(0, slot) = id == SIZE_MAX ? worst_code(kernel.metric, all.type) : all.code(0, id);
            }
            expect_same(with_plain_nans(scorer.rows(0, ids, random.below(8))), expected);
            expect_candidates(product, all, NK_FLAG_ALONG_ROWS, random.below(600), random);
        }
    }
}

TEST_CASE("A scorer of integers gives the bits of the full matrix, up to the greatest depth", "[search][scorer]") {
    Random random(342);
    for (const Kernel &kernel : scorer_kernels()) {
        if (!has_integers(kernel)) continue;
        CAPTURE(describe(kernel), kernel.metric);
        Product product = random_product(random, kernel, {20, 50, 1 + random.below(900)});
        product.a.put_rows(0, Matrix(kernel.left, 1, product.a.columns));
        product.b.put_rows(0, Matrix(kernel.right, 1, product.a.columns));
        expect_same(Scorer(product).all(), product.multiply());

        constexpr std::size_t deepest = 66'051;
        Matrix extremes(kernel.right, 5, deepest, {255});
        extremes.put_rows(1, Matrix(kernel.right, 1, deepest, {-128}));
        const Product deep{kernel, extremes.row_range(0, 2), extremes};
        const Matrix values = Scorer(deep).all();
        expect_accurate(deep, values);
        expect_same(values, deep.multiply());
    }
}

TEST_CASE("A scorer's distances survive offsets, huge and tiny rows, zeros and NaN", "[search][scorer]") {
    Random random(343);
    for (const Kernel &kernel : scorer_kernels()) {
        if (has_integers(kernel) || kernel.metric == NK_METRIC_DOT) continue;
        const bool is_short = kernel.right == NK_TYPE_F16;
        for (const int exponent : {0, is_short ? 12 : 120, is_short ? -20 : -70, is_short ? 8 : -125}) {
            CAPTURE(describe(kernel), kernel.metric, exponent);
            Matrix rows = random.matrix(NK_TYPE_F32, 7, 45);
            for (std::size_t column = 0; column < rows.columns; ++column) {
                for (std::size_t row = 0; row < 4; ++row)
                    rows.set(
                        row, column,
                        std::ldexp(row < 2 ? 7 + rows.value(row, column) / 64 : rows.value(row, column), exponent));
                rows.set(4, column, 0);
            }
            rows.set(5, 44, NAN);
            const Product product = twins(kernel, rows);
            expect_accurate(product, Scorer(product).all());
        }
        const Product infinite{kernel, Matrix(kernel.left, 1, 3, {1, HUGE_VALL, 2}), Matrix(kernel.right, 1, 3, {1})};
        const double value = Scorer(infinite).pair(0, 0).value(0, 0);
        CHECK((kernel.metric == NK_METRIC_ANGULAR ? std::isnan(value) : value == HUGE_VAL));
    }
}

TEST_CASE("A scorer's Euclidean distances come from differences", "[search][scorer]") {
    // The squares of these elements have far more bits than f32, but those of their differences are exact.
    const Kernel kernel = with_metric(kernel_for(NK_TYPE_F32, NK_TYPE_F32, NK_TYPE_F32), NK_METRIC_SQUARED_EUCLIDEAN);
    const Product product{kernel, Matrix(NK_TYPE_F32, 1, 100, {1e7}), Matrix(NK_TYPE_F32, 5, 100, {1e7 + 1, 1e7 - 2})};
    expect_same(Scorer(product).all(), Matrix(NK_TYPE_F32, 1, 5, {250}));
}

TEST_CASE("A scorer ignores the spare bits of a row", "[search][scorer]") {
    const Buffer ones(Bytes(10, 0xFF));
    const nk_matrix_t vectors{ones.data(), NK_TYPE_U1, NK_STORAGE_STRIDED, 5, 11, 2, 0, 0};
    nk_scorer_t scorer;
    succeed(nk_scorer_init(NK_METRIC_DOT, NK_TYPE_U1, &vectors, NK_TYPE_U32, &scorer, nullptr));
    const Ids ids = {4, 3, 2, 1, 4};
    std::vector<std::uint32_t> counts(ids.size());
    succeed(nk_score_rows(&scorer, ones.data() + 8, ids.data(), ids.size(), counts.data()));
    CHECK(counts == std::vector<std::uint32_t>(ids.size(), 11));
}

TEST_CASE("Candidates in plain rows score the bits of the full matrix", "[search][candidates]") {
    Random random(344);
    std::vector<Kernel> all = scorer_kernels();
    all.push_back(wide_f32());
    for (const Kernel &distance : distances_of(wide_f32())) all.push_back(distance);
    for (const Kernel &kernel : all) {
        for (const Fill fill : {Fill::ordinary, Fill::any_bits}) {
            const Product product = random_product(random, kernel, {3, 30, random.extent(400)}, fill);
            CAPTURE(describe(kernel), kernel.metric, product.a.columns);
            expect_candidates(product, product.multiply(), 0, random.extent(1500), random);
        }
    }
    // Each product underflows to -0, which a step beyond the depth would turn into +0.
    for (const nk_type_t type : {NK_TYPE_F32, NK_TYPE_BF16}) {
        for (const std::size_t depth : {1, 2, 3, 16, 17, 18}) {
            CAPTURE(type, depth);
            const Product product{kernel_for(NK_TYPE_F32, type, NK_TYPE_F32),
                                  Matrix(NK_TYPE_F32, 1, depth, {-0x1p-99L}), Matrix(type, 1, depth, {0x1p-99L})};
            expect_candidates(product, product.multiply(), 0, 4, random);
        }
    }
}

TEST_CASE("A scorer takes empty lists, no rows, and values between its rows", "[search][scorer][once]") {
    nk_scorer_t scorer;
    const nk_matrix_t none{nullptr, NK_TYPE_F32, NK_STORAGE_STRIDED, 0, 2, 0, 0, 0};
    std::array<float, 6> memory = {3, 4, 0, 0, 1, 0};
    const std::array<float, 2> query = {0, 0};
    const std::int64_t blank = -1;
    const std::int64_t first = 0;
    float value = 0;
    succeed(nk_scorer_init(NK_METRIC_EUCLIDEAN, NK_TYPE_F32, &none, NK_TYPE_F32, &scorer, nullptr));
    succeed(nk_score_rows(&scorer, query.data(), nullptr, 0, nullptr));
    succeed(nk_score_rows(&scorer, query.data(), &first, 0, &value));
    succeed(nk_score_rows(&scorer, query.data(), &blank, 1, &value));
    CHECK(value == HUGE_VALF);
    expect_error(nk_score_rows(&scorer, query.data(), &first, 1, &value), NK_ERROR_OUT_OF_RANGE, "ids");
    succeed(nk_score_pair(&scorer, query.data(), memory.data(), &value));
    CHECK(value == 5);

    const nk_matrix_t spaced{memory.data(), NK_TYPE_F32, NK_STORAGE_STRIDED, 2, 2, 3 * sizeof(float), 0, 0};
    succeed(nk_scorer_init(NK_METRIC_EUCLIDEAN, NK_TYPE_F32, &spaced, NK_TYPE_F32, &scorer, nullptr));
    const nk_scorer_t copy = scorer;
    scorer = {};
    succeed(nk_score_rows(&copy, query.data(), &first, 1, &memory[2]));
    CHECK(memory[2] == 5);
}

TEST_CASE("A scorer names a bad argument and writes nothing", "[search][scorer][once]") {
    const Matrix floats(NK_TYPE_F32, 20, 8);
    const Stored vectors(floats, {Order::rows_reversed});
    nk_scorer_t scorer{};
    const auto init = [&](const Stored &rows, nk_type_t query = NK_TYPE_F32, nk_metric_t metric = NK_METRIC_DOT) {
        return nk_scorer_init(metric, query, rows.input(), NK_TYPE_F32, &scorer, nullptr);
    };
    expect_error(nk_scorer_init(NK_METRIC_DOT, NK_TYPE_F32, nullptr, NK_TYPE_F32, &scorer, nullptr),
                 NK_ERROR_NULL_POINTER, "vectors");
    expect_error(nk_scorer_init(NK_METRIC_DOT, NK_TYPE_F32, vectors.input(), NK_TYPE_F32, nullptr, nullptr),
                 NK_ERROR_NULL_POINTER, "scorer");
    expect_error(init(vectors, NK_TYPE_F32, 99), NK_ERROR_INVALID_OPTION, "metric");
    expect_error(init(vectors, NK_TYPE_F32, NK_METRIC_HAMMING), NK_ERROR_UNSUPPORTED_TYPE, "vectors");
    for (const nk_type_t type : {nk_type_t{NK_TYPE_NONE}, nk_type_t{NK_TYPE_BF16}, 99, -1})
        expect_error(init(vectors, type), NK_ERROR_UNSUPPORTED_TYPE, "query_type");
    expect_error(init(Stored({NK_TYPE_F64, 2, 2}), NK_TYPE_F64), NK_ERROR_UNSUPPORTED_TYPE, "vectors");
    expect_error(init(Stored(floats, {Order::pack})), NK_ERROR_INVALID_OPTION, "vectors");
    expect_error(init(Stored(floats, {Order::transposed})), NK_ERROR_NOT_CONTIGUOUS, "vectors");
    expect_error(init(Stored({NK_TYPE_I8, 1, 66'052}), NK_TYPE_I8, NK_METRIC_EUCLIDEAN), NK_ERROR_DEPTH_OVERFLOW,
                 "vectors");
    expect_error(init(Stored({NK_TYPE_I8, 1, 8}), NK_TYPE_I8), NK_ERROR_UNSUPPORTED_TYPE, "value_type");

    const Stored query(floats.row_range(0, 1));
    const Stored values(unwritten(NK_TYPE_F32, 1, 11));
    Ids ids(11);
    const auto score = [&](void *target) { return nk_score_rows(&scorer, query.data(), ids.data(), 11, target); };
    const auto pair = [&](const nk_scorer_t *with) {
        return nk_score_pair(with, query.data(), query.data(), values.data());
    };
    expect_error(score(values.data()), NK_ERROR_INVALID_OPTION, "scorer");
    expect_error(pair(&scorer), NK_ERROR_INVALID_OPTION, "scorer");
    succeed(init(vectors));
    for (const std::int64_t wrong : {std::int64_t{20}, std::int64_t{-2}, std::int64_t{1} << 32, INT64_MAX, INT64_MIN})
        for (std::int64_t &id : ids) {
            id = wrong;
            expect_error(score(values.data()), NK_ERROR_OUT_OF_RANGE, "ids");
            id = 19;
        }
    expect_error(nk_score_rows(nullptr, query.data(), ids.data(), 1, values.data()), NK_ERROR_NULL_POINTER, "scorer");
    expect_error(nk_score_rows(&scorer, nullptr, ids.data(), 1, values.data()), NK_ERROR_NULL_POINTER, "query");
    expect_error(nk_score_rows(&scorer, query.data(), nullptr, 1, values.data()), NK_ERROR_NULL_POINTER, "ids");
    expect_error(nk_score_rows(&scorer, query.data(), ids.data(), SIZE_MAX, values.data()), NK_ERROR_SIZE_OVERFLOW,
                 "count");
    expect_error(score(nullptr), NK_ERROR_NULL_POINTER, "values");
    expect_error(score(&ids[10]), NK_ERROR_OVERLAP, "ids");
    expect_error(score(query.data()), NK_ERROR_OVERLAP, "query");
    expect_error(score(&scorer), NK_ERROR_OVERLAP, "scorer");
    expect_error(score(static_cast<char *>(vectors.data()) + 19 * vectors.input()->row_stride), NK_ERROR_OVERLAP,
                 "vectors");
    expect_error(pair(nullptr), NK_ERROR_NULL_POINTER, "scorer");
    expect_error(nk_score_pair(&scorer, nullptr, query.data(), values.data()), NK_ERROR_NULL_POINTER, "query");
    expect_error(nk_score_pair(&scorer, query.data(), nullptr, values.data()), NK_ERROR_NULL_POINTER, "row");
    expect_error(nk_score_pair(&scorer, query.data(), query.data(), nullptr), NK_ERROR_NULL_POINTER, "value");

    const auto batch = [&](const Stored &queries, const Stored &rows, const Stored &output, nk_flags_t flags = 0) {
        const nk_options_t options = make_options(NK_FLAG_ALONG_ROWS | flags);
        return nk_score_candidates(NK_METRIC_DOT, queries.input(), rows.input(), Stored(matrix_of(ids)).input(),
                                   output.output(), &options);
    };
    expect_error(batch(query, Stored(floats, {Order::pack}), values), NK_ERROR_INVALID_OPTION, "vectors");
    expect_error(batch(Stored(floats.row_range(0, 1), {Order::spread}), vectors, values), NK_ERROR_NOT_CONTIGUOUS,
                 "queries");
    expect_error(batch(query, Stored({NK_TYPE_I8, 20, 8}), values), NK_ERROR_UNSUPPORTED_TYPE, "queries");
    expect_error(batch(query, Stored({NK_TYPE_F32, 20, 9}), values), NK_ERROR_SHAPE_MISMATCH, "queries");
    expect_error(batch(query, vectors, Stored({NK_TYPE_F64, 1, 11})), NK_ERROR_UNSUPPORTED_TYPE, "values");
    expect_error(batch(query, vectors, values, NK_FLAG_COMPENSATED), NK_ERROR_INVALID_OPTION, "flags");
    ids[3] = 20;
    expect_error(batch(query, vectors, values), NK_ERROR_OUT_OF_RANGE, "candidates");
    expect_same(values.read(), unwritten(NK_TYPE_F32, 1, 11));
}
