// The calls around a search: scoring candidates, merging shards, and MaxSim.
#include "ops/search/ranking.hpp"
#include "support/expect.hpp"

#include <cmath>
#include <numeric>

using namespace support;

namespace {

using Offsets = std::vector<std::size_t>;

Ranking merge(nk_metric_t metric, const std::vector<Ranking> &shards, const StoredRanking &output, Random &random,
              const Threading &threading) {
    std::vector<StoredRanking> stored;
    std::vector<nk_matrix_t> values;
    std::vector<nk_matrix_t> ids;
    for (const Ranking &shard : shards) {
        stored.emplace_back(shard.values.type, 0, 0);
        stored.back().values = Stored(shard.values, random.output_layout());
        stored.back().ids = Stored(shard.ids, random.output_layout());
        values.push_back(*stored.back().values.input());
        ids.push_back(*stored.back().ids.input());
    }
    threading.run(
        [&](const nk_options_t *options) {
            return nk_search_merge(metric, values.data(), ids.data(), shards.size(), output.values.output(),
                                   output.ids.output(), options);
        },
        0);
    return output.read();
}

Offsets offsets_of(std::size_t first, Offsets lengths) {
    lengths.insert(lengths.begin(), first);
    std::partial_sum(lengths.begin(), lengths.end(), lengths.begin());
    return lengths;
}

Matrix plain_maxsim(const Matrix &dots, const Offsets &queries, const Offsets &documents, nk_type_t type) {
    Matrix scores(type, queries.size() - 1, documents.size() - 1);
    const std::vector<double> values = dots.values();
    for (std::size_t query = 0; query < scores.rows; ++query) {
        for (std::size_t document = 0; document < scores.columns; ++document) {
            double sum = 0;
            for (std::size_t token = queries[query]; token < queries[query + 1]; ++token) {
                double best = -HUGE_VAL;
                for (std::size_t other = documents[document]; other < documents[document + 1]; ++other) {
                    const double dot = values[token * dots.columns + other];
                    if (dot > best || std::isnan(dot)) best = dot;
                }
                sum += best;
            }
            scores.set(query, document, sum);
        }
    }
    return scores;
}

void expect_maxsim(const Product &product, const Offsets &queries, const Offsets &documents, const Layouts &layouts,
                   const Threading &threading) {
    CAPTURE(describe(product.kernel), describe(layouts), threading.name);
    const Search search(product, NK_METRIC_DOT, layouts);
    const Matrix dots = search.distances();
    const bool type_selects_kernel = product.kernel.left == NK_TYPE_F32 && product.kernel.right == NK_TYPE_F32;
    for (const nk_type_t type : {NK_TYPE_F32, NK_TYPE_F64}) {
        if (type_selects_kernel && type != product.kernel.result) continue;
        const Stored scores(unwritten(type, queries.size() - 1, documents.size() - 1), layouts.c);
        threading.run(
            [&](const nk_options_t *options) {
                return nk_maxsim(search.queries.input(), queries.data(), search.vectors.input(), documents.data(),
                                 scores.output(), options);
            },
            product.kernel.flags);
        expect_same(scores.read(), plain_maxsim(dots, queries, documents, type));
    }
}

} // namespace

TEST_CASE("Candidates score the bits of the full matrix", "[search][candidates]") {
    Random random(330);
    const std::vector<Threading> all = threadings();
    for (const Kernel &kernel : kernels()) {
        for (const nk_metric_t metric : metrics_of(kernel)) {
            Product product = random_product(random, kernel, {random.extent(9), 60, random.extent(200)});
            if (kernel.left == kernel.right) product.b.put_rows(0, product.a); // these pairs cancel
            const Layouts layouts{random.input_layout(), random.input_layout()};
            const Search search(product, metric, layouts);
            const Matrix distances = search.distances();

            Matrix candidates(NK_TYPE_I64, product.a.rows, random.below(150));
            Matrix expected(distances.type, candidates.rows, candidates.columns);
            for (std::size_t i = 0; i < candidates.rows; ++i) {
                for (std::size_t j = 0; j < candidates.columns; ++j) {
                    const std::size_t id = random.below(product.b.rows + 1) - 1;
                    candidates.code(i, j) = id;
                    expected.code(i, j) = id == SIZE_MAX ? worst_code(metric, expected.type) : distances.code(i, id);
                }
            }
            const Stored stored(candidates, random.output_layout());
            const Stored values(unwritten(expected.type, expected.rows, expected.columns), random.output_layout());
            const Threading &threading = all.at(random.below(all.size()));
            CAPTURE(describe(kernel), metric, describe(layouts), threading.name);
            threading.run(
                [&](const nk_options_t *options) {
                    return nk_score_candidates(metric, search.queries.input(), search.vectors.input(), stored.input(),
                                               values.output(), options);
                },
                kernel.flags);
            expect_same(values.read(), expected);
        }
    }
}

TEST_CASE("Candidates of -1 need no rows", "[search][candidates]") {
    const Search search({wide_f32(), Matrix(NK_TYPE_F32, 2, 3), Matrix(NK_TYPE_F32, 0, 3)});
    const Stored values(unwritten(NK_TYPE_F64, 2, 20));
    succeed(nk_score_candidates(NK_METRIC_ANGULAR, search.queries.input(), search.vectors.input(),
                                Stored(Matrix(NK_TYPE_I64, 2, 20, {-1})).input(), values.output(), nullptr));
    expect_same(values.read(), Matrix(NK_TYPE_F64, 2, 20, {HUGE_VALL}));
}

TEST_CASE("Merged shards equal one search", "[search][merge]") {
    Random random(331);
    const std::vector<Threading> all = threadings();
    const std::vector<std::pair<std::size_t, std::size_t>> ranges = {{70, 50}, {0, 3}, {3, 0}, {3, 67}};
    for (const Kernel &kernel : symmetric_kernels()) {
        const Product product = random_product(random, kernel, {5, 120, 3}, Fill::any_bits);
        for (const nk_metric_t metric : {nk_metric_t{NK_METRIC_DOT}, metrics_of(kernel).at(1 + random.below(3))}) {
            const std::size_t k = random.below(2) == 0 ? 10 : 125;
            CAPTURE(describe(kernel), metric, k);
            const Search search(product, metric);
            const nk_options_t options = make_options(kernel.flags);
            std::vector<Ranking> shards;
            for (const auto &[first, rows] : ranges) {
                nk_matrix_t range = *search.vectors.input();
                range.first_row = first;
                range.rows = rows;
                nk_search_t settings = search.settings;
                settings.id_base = static_cast<std::int64_t>(first);
                const StoredRanking found = search.make_output(k + random.below(3));
                succeed(nk_search(search.queries.input(), &range, &settings, found.values.output(), found.ids.output(),
                                  &options));
                shards.push_back(found.read());
            }
            const Ranking merged =
                merge(metric, shards, search.make_output(k), random, all.at(random.below(all.size())));
            CHECK(difference(merged, search.expected(k)) == "");
        }
    }
}

TEST_CASE("Merging sorts any entries, and drops negative ids", "[search][merge][once]") {
    Random random(332);
    const Threading threading = threadings().front();
    const Matrix ids(NK_TYPE_I64, 1, 11, {9, 8, 7, 0x1p62L, 5, -1, 3, 2, -77, 1, 0});
    for (const nk_type_t type : {NK_TYPE_F64, NK_TYPE_F32, NK_TYPE_I32, NK_TYPE_U32}) {
        const Ranking entries{Matrix(type, 1, 11, {-0.0L, 0, -0.0L, NAN, HUGE_VALL, 1, -HUGE_VALL, NAN, -5, 0, 3e9}),
                              ids};
        const auto part = [&](std::size_t first, std::size_t width) {
            return Ranking{entries.values.block(0, 1, first, width), ids.block(0, 1, first, width)};
        };
        for (const nk_metric_t metric : {NK_METRIC_DOT, NK_METRIC_SQUARED_EUCLIDEAN}) {
            for (const std::size_t k : {0, 1, 4, 9, 13}) {
                CAPTURE(type, metric, k);
                const Ranking merged =
                    merge(metric, {part(0, 4), part(4, 0), part(4, 7)}, {type, 1, k}, random, threading);
                CHECK(difference(merged, best_of(metric, entries, k)) == "");
                CHECK(difference(merge(metric, {}, {type, 1, k}, random, threading), best_of(metric, part(0, 0), k)) ==
                      "");
            }
        }
    }
}

TEST_CASE("MaxSim sums the best dots of ragged queries and documents", "[search][maxsim]") {
    Random random(333);
    const std::vector<Threading> all = threadings();
    const Offsets queries = offsets_of(2, {3, 0, 1, 17, 0});
    const Offsets documents = offsets_of(5, {0, 1, 10, 16, 0, 0, 3, 70, 15, 2, 0});
    for (const Kernel &kernel : kernels()) {
        for (const Order order : {Order::compact, Order::transposed, Order::pack, Order::pack_range}) {
            Product product = random_product(random, kernel, {25, documents.back() + 3, random.extent(70)});
            if (order == Order::pack) {
                product.b.set(40, 0, NAN);
                product.b.set(110, 0, HUGE_VALL);
                product.a.set(5, 0, NAN);
            }
            expect_maxsim(product, queries, documents, {{}, {order}, random.output_layout()},
                          all.at(random.below(all.size())));
        }
    }
}

TEST_CASE("MaxSim takes long queries, long documents and none at all", "[search][maxsim][slow]") {
    Random random(334);
    const std::vector<Threading> all = threadings();
    const std::vector<std::pair<Offsets, Offsets>> lengths = {{{2, 1300, 5}, {7, 0, 30}},
                                                              {{3, 2}, {5, 20'000, 1}},
                                                              {Offsets(300, 2), {9, 20}},
                                                              {{4}, Offsets(3000, 3)},
                                                              {{}, {4}},
                                                              {{4}, {}},
                                                              {{0, 0}, {0, 3}},
                                                              {{2}, {0, 0}}};
    for (const Kernel &kernel : {wide_f32(), kernel_for(NK_TYPE_I8, NK_TYPE_I8, NK_TYPE_I32)}) {
        for (const auto &[query_lengths, document_lengths] : lengths) {
            const Offsets queries = offsets_of(0, query_lengths);
            const Offsets documents = offsets_of(0, document_lengths);
            CAPTURE(queries.back(), documents.back());
            const Product product = random_product(random, kernel, {queries.back(), documents.back(), 16});
            for (const Threading &threading : {all.front(), all.at(2), all.back()})
                expect_maxsim(product, queries, documents, {}, threading);
        }
    }
}

TEST_CASE("Candidates, merging and MaxSim name a bad argument and write nothing", "[search][once]") {
    Random random(335);
    const Search search(random_product(random, wide_f32(), {2, 20, 8}));
    const nk_matrix_t *queries = search.queries.input();
    const nk_matrix_t *vectors = search.vectors.input();
    const StoredRanking output = search.make_output(2);
    const nk_output_t *values = output.values.output();
    const Matrix ids(NK_TYPE_I64, 2, 2);
    const Matrix reals(NK_TYPE_F64, 2, 2);

    const auto score = [&](const Matrix &candidates, nk_metric_t metric = NK_METRIC_DOT) {
        return nk_score_candidates(metric, queries, vectors, Stored(candidates).input(), values, nullptr);
    };
    expect_error(score({NK_TYPE_I64, 2, 2, {0, 1, 2, 20}}), NK_ERROR_OUT_OF_RANGE, "candidates");
    expect_error(score({NK_TYPE_I64, 2, 2, {0, 1, 2, -2}}), NK_ERROR_OUT_OF_RANGE, "candidates");
    expect_error(score({NK_TYPE_I64, 3, 2}), NK_ERROR_SHAPE_MISMATCH, "candidates");
    expect_error(score({NK_TYPE_I64, 2, 3}), NK_ERROR_SHAPE_MISMATCH, "values");
    expect_error(score(reals), NK_ERROR_UNSUPPORTED_TYPE, "candidates");
    expect_error(score(ids, 99), NK_ERROR_INVALID_OPTION, "metric");
    expect_error(nk_score_candidates(NK_METRIC_DOT, queries, vectors, nullptr, values, nullptr), NK_ERROR_NULL_POINTER,
                 "candidates");

    const auto merge_one = [&](const nk_matrix_t *shard_values, const nk_matrix_t *shard_ids, nk_metric_t metric = 0) {
        return nk_search_merge(metric, shard_values, shard_ids, 1, values, output.ids.output(), nullptr);
    };
    const Stored good_values(reals);
    const Stored good_ids(ids);
    expect_error(merge_one(nullptr, good_ids.input()), NK_ERROR_NULL_POINTER, "shard_values");
    expect_error(merge_one(good_values.input(), nullptr), NK_ERROR_NULL_POINTER, "shard_ids");
    expect_error(merge_one(good_values.input(), good_values.input()), NK_ERROR_UNSUPPORTED_TYPE, "shard_ids");
    expect_error(merge_one(Stored({NK_TYPE_F32, 2, 2}).input(), good_ids.input()), NK_ERROR_UNSUPPORTED_TYPE,
                 "shard_values");
    expect_error(merge_one(good_values.input(), Stored({NK_TYPE_I64, 2, 3}).input()), NK_ERROR_SHAPE_MISMATCH,
                 "shard_ids");
    expect_error(merge_one(Stored({NK_TYPE_F64, 1, 2}).input(), Stored({NK_TYPE_I64, 1, 2}).input()),
                 NK_ERROR_SHAPE_MISMATCH, "shard_values");
    expect_error(merge_one(output.values.input(), good_ids.input()), NK_ERROR_OVERLAP, "values");
    expect_error(merge_one(good_values.input(), good_ids.input(), 99), NK_ERROR_INVALID_OPTION, "metric");

    const auto maxsim = [&](const Offsets &query_offsets, const Offsets &document_offsets, const nk_output_t *scores) {
        return nk_maxsim(queries, query_offsets.data(), vectors, document_offsets.data(), scores, nullptr);
    };
    expect_error(maxsim({}, {0, 5, 20}, values), NK_ERROR_NULL_POINTER, "query_offsets");
    expect_error(maxsim({0, 1, 2}, {}, values), NK_ERROR_NULL_POINTER, "document_offsets");
    expect_error(maxsim({0, 1, 3}, {0, 5, 20}, values), NK_ERROR_OUT_OF_RANGE, "query_offsets");
    expect_error(maxsim({0, 1, 2}, {0, 5, 21}, values), NK_ERROR_OUT_OF_RANGE, "document_offsets");
    expect_error(maxsim({0, 1, 2}, {6, 5, 20}, values), NK_ERROR_OUT_OF_RANGE, "document_offsets");
    expect_error(maxsim({0, 1, 2}, {0, 5, 20}, output.ids.output()), NK_ERROR_UNSUPPORTED_TYPE, "scores");
    CHECK(output.is_unwritten());
}
