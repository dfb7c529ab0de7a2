// Attention packs, settings, the paged cache, RoPE and tiles, against a plain softmax and numbers worked out by hand.
#include "cpp/common.hpp"

#include <cmath>
#include <memory_resource>

using namespace wrapper_test;

namespace {

using Rows = View<const f32>;
using Floats = std::vector<f32>;
using Lengths = std::vector<u32>;
using Packed = AttentionPackedMatrix<f32>;

static_assert(std::is_nothrow_move_constructible_v<Packed> && !std::is_copy_constructible_v<PagedCache<f32>>);

constexpr double hidden = -HUGE_VAL;

// A fused buffer of tokens with two query heads and one KV head, whose keys have a depth of 4 and values of 3.
const Matrix<f32> &fused() {
    static const Matrix<f32> buffer = [] {
        Matrix<f32> result(64, 15);
        f32 angle = 0;
        for (f32 &element : result) element = std::sin(angle += 1.37f);
        return result;
    }();
    return buffer;
}

Rows queries(std::size_t first, std::size_t count) { return fused().view().row_range(first, count).column_range(0, 8); }
Rows keys(std::size_t first, std::size_t count) { return fused().view().row_range(first, count).column_range(8, 4); }
Rows values(std::size_t first, std::size_t count) { return fused().view().row_range(first, count).column_range(12, 3); }

// The tolerance is about a hundred roundings of 2^-24, for short sums of terms near 1.
void check_close(const Matrix<f32> &found, const Numbers &expected) {
    REQUIRE(found.size() == expected.size());
    for (std::size_t at = 0; at < found.size(); ++at) CHECK(std::abs(found.data()[at] - expected[at]) <= 1e-5);
}

using Score = double (*)(double product, std::size_t head, double keys_ahead);

// Holds the result for the last queries of the first 20 tokens against the softmax of `score`, with a sink or without.
void check_softmax(const Attended<> &found, Score score, double sink = hidden) {
    Numbers output, log_sum_exp;
    const Rows query = queries(0, 20), key = keys(0, 20), value = values(0, 20);
    for (std::size_t task = 34; task < 40; ++task) {
        const std::size_t token = task / 2, head = task % 2;
        double sum = std::exp(sink), weighted[3] = {};
        for (std::size_t other = 0; other < 20; ++other) {
            double product = 0;
            for (std::size_t at = 0; at < 4; ++at) product += query(token, head * 4 + at) * key(other, at);
            const double weight = std::exp(score(product, head, double(other) - double(token)));
            sum += weight;
            for (std::size_t at = 0; at < 3; ++at) weighted[at] += weight * value(other, at);
        }
        for (const double part : weighted) output.push_back(part / sum);
        log_sum_exp.push_back(std::log(sum));
    }
    check_close(found.output, output);
    check_close(found.log_sum_exp, log_sum_exp);
}

double plain(double product, std::size_t /*head*/, double /*keys_ahead*/) { return product / 2; }

// The sequence holds the rows `ids` of the buffer in layer 0, and the rows after those in layer 1.
void check_holds(const PagedCache<f32> &cache, Sequence sequence, const std::vector<i64> &ids) {
    CHECK(cache.length(sequence) == ids.size());
    for (std::size_t layer = 0; layer < 2; ++layer) {
        const Packed pack(gather_rows(keys(layer, 63), ids), gather_rows(values(layer, 63), ids), 1);
        CHECK(numbers(attention(queries(0, 1), cache.layer(layer, {sequence}), Attention(2)).output) ==
              numbers(attention(queries(0, 1), pack, Attention(2)).output));
    }
}

std::vector<i64> counted(i64 count, const std::vector<i64> &then = {}) {
    std::vector<i64> ids;
    for (i64 id = 0; id < count; ++id) ids.push_back(id);
    for (const i64 id : then) ids.push_back(id);
    return ids;
}

} // namespace

TEST_CASE("each setting of attention matches its definition") {
    const AttentionPackedMatrix pack(keys(0, 20), values(0, 20), 1);
    const auto run = [&](const Attention &settings) { return attention(queries(17, 3), pack, settings); };
    check_softmax(run(Attention(2)), plain);
    check_softmax(run(Attention(2).scale(0)), [](double, std::size_t, double) { return 0.0; });
    check_softmax(run(Attention(2).causal().scale(-1)),
                  [](double product, std::size_t, double ahead) { return ahead <= 0 ? -product : hidden; });
    check_softmax(run(Attention(2).window(4, 1)), [](double product, std::size_t, double ahead) {
        return ahead >= -4 && ahead <= 1 ? product / 2 : hidden;
    });
    const Score capped = [](double product, std::size_t head, double ahead) {
        return std::tanh(product * 2) / 4 - (head == 0 ? 0.5 : 0.125) * std::abs(ahead);
    };
    check_softmax(run(Attention(2).soft_cap(0.25).slopes({0.5, 0.125}).sinks({1, 1})), capped, 1);

    const u1 even[3] = {{0x55}, {0x55}, {0x55}}, odd[3] = {{0xAA}, {0xAA}, {0xAA}};
    Attended<> shards[] = {run(Attention(2).mask(View(even, 1, 20))), run(Attention(2).mask(View(odd, 1, 20)))};
    check_softmax(merge_attention(shards), plain);
    merge_attention_into(shards, shards[0].output, shards[0].log_sum_exp);
    check_softmax(shards[0], plain);

    Matrix<f16> narrow(3, 6);
    attention_into(queries(17, 3), pack.view(), Attention(2), narrow, nullptr);
    CHECK(decoded(narrow) == decoded(convert<f16>(run(Attention(2)).output)));
    const AttentionPackedMatrix<bf16> rounded(keys(0, 1), values(0, 1), 1);
    CHECK(attention(queries(0, 1), rounded, Attention(2), Flag::round_to_bf16).output(0, 5) ==
          decoded(convert<bf16>(values(0, 1)))[2]);

    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, run(Attention(2).query_offsets({0, 1, 3})));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, run(Attention(2).sinks({1})));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, run(Attention(2).slopes({1, 2, 3})));
}

TEST_CASE("an attention pack is reused, saved and loaded") {
    const AttentionShape room{1, 4, 3, 2, 40};
    Packed pack = Packed::with_capacity(room);
    const std::byte *const address = pack.bytes().data;
    CHECK(pack.tokens() == 0);
    pack.pack_into(keys(0, 40), values(0, 40), 1, Slots::equal(2));
    pack.pack_into(keys(0, 64), values(0, 64), 1, Slots::offsets({0, 30, 64}, {20, 7}));
    CHECK(pack.bytes().data == address);

    const auto repack = [&](const Slots &slots, const Options &options) {
        pack.pack_into(keys(0, 64), values(0, 64), 1, slots, options);
    };
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, repack(Slots::offsets({9, 3}), {}));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, repack(Slots::equal(2, {1}), {}));
    CHECK_STATUS(NK_ERROR_INVALID_OPTION, repack(Slots::equal(1), Options().part(0, 2)));
    CHECK_STATUS(NK_ERROR_INVALID_OPTION, repack(Slots::equal(1), Options().progress([](double) {})));
    pack.reserve({1, 4, 3, 2, 400});
    CHECK(pack.capacity() >= Packed::pack_size({1, 4, 3, 2, 400}));
    CHECK(pack.lengths() == Lengths{20, 7});

    const Bytes saved = pack.bytes();
    CHECK(Packed::peek_shape(saved.data, saved.size).tokens == 27);
    CHECK_STATUS(NK_ERROR_PACK_UNSEALED, Packed::from_bytes(saved.data, saved.size));
    pack.seal();
    CHECK_STATUS(NK_ERROR_TYPE_MISMATCH, AttentionPackedView<i8>(saved.data, saved.size));
    CHECK_STATUS(NK_ERROR_TYPE_MISMATCH, PackView<f32>(saved.data, saved.size));
    const Pack matrix(points);
    CHECK_STATUS(NK_ERROR_TYPE_MISMATCH, Packed::peek_shape(matrix.bytes().data, matrix.bytes().size));

    std::pmr::monotonic_buffer_resource resource;
    using PmrPacked = AttentionPackedMatrix<f32, std::pmr::polymorphic_allocator<std::byte>>;
    const PmrPacked loaded = PmrPacked::from_bytes(saved.data, saved.size, {}, &resource);
    pack.clear();
    CHECK(pack.lengths().empty());
    CHECK(loaded.get_allocator().resource() == &resource);
    check_softmax(attention(queries(17, 3), loaded, Attention(2).query_offsets({0, 3, 3})), plain);
}

TEST_CASE("a paged cache shares, copies and takes back its pages") {
    PagedCache<f32> cache({2, 4, 16, 1, 4, 3});
    const auto begin = [&](const std::vector<Growth> &batch, std::size_t first, std::size_t count, std::size_t layers) {
        auto step = cache.step(batch);
        for (std::size_t layer = 0; layer < layers; ++layer)
            step.append(layer, keys(first + layer, count), values(first + layer, count));
        return step;
    };
    const auto grow = [&](const std::vector<Growth> &batch, std::size_t first, std::size_t count) {
        return attention(queries(first, count), begin(batch, first, count, 2).layer(0), Attention(2).causal());
    };
    const Sequence parent = cache.add(), other = cache.add();
    grow({{parent, 17}}, 0, 17);
    check_softmax(grow({{parent, 3}}, 17, 3),
                  [](double product, std::size_t, double ahead) { return ahead <= 0 ? product / 2 : hidden; });

    const Sequence child = cache.fork(parent);
    cache.truncate(child, 18);
    CHECK(cache.free_pages() == 2);
    (void)begin({{parent, 1}, {child, 2}}, 50, 3, 1); // dropped after one layer of two
    CHECK_STATUS(NK_ERROR_BUFFER_TOO_SMALL, cache.step({{child, 1}, {other, 17}}));
    CHECK(cache.free_pages() == 2);
    check_holds(cache, parent, counted(20));

    // Decode beside prefill. Of the two holders of a page, only the first copies it.
    const Attended<> mixed = grow({{child, 1}, {other, 2}, {parent, 1}}, 30, 4);
    CHECK(mixed.output(1, 0) == values(31, 1)(0, 0));
    CHECK(cache.free_pages() == 0);
    check_holds(cache, child, counted(18, {30}));
    check_holds(cache, other, {31, 32});
    check_holds(cache, parent, counted(20, {33}));

    cache.free(parent);
    CHECK(cache.free_pages() == 1);
    grow({{other, 15}}, 40, 15);
    check_holds(cache, child, counted(18, {30}));
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, cache.fork(parent));
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, cache.layer(2, {child}));
    CHECK_STATUS(NK_ERROR_OVERLAP, cache.step({{child, 1}, {child, 1}}));
    CHECK_STATUS(NK_ERROR_SIZE_OVERFLOW, cache.step({{child, SIZE_MAX}}));
    CHECK_STATUS(NK_ERROR_INVALID_OPTION, cache.append({{child, 1}}, keys(0, 1), values(0, 1)));

    auto step = begin({{child, 1}}, 0, 1, 1);
    CHECK_STATUS(NK_ERROR_INVALID_OPTION, step.layer(1));
    CHECK_STATUS(NK_ERROR_INVALID_OPTION, step.append(0, keys(0, 1), values(0, 1)));
    cache.free(child);
    CHECK_STATUS(NK_ERROR_INVALID_OPTION, step.append(1, keys(0, 1), values(0, 1)));
    cache.free(other);
    CHECK(cache.free_pages() == 4);

    PagedCache<f32> single({1, 1, 16, 1, 4, 3});
    const Sequence only = single.add();
    single.append({{only, 5}}, keys(0, 5), values(0, 5));
    CHECK(single.length(only) == 5);
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, PagedCache<f32>({0, 4, 16, 1, 4, 3}));
    CHECK_STATUS(NK_ERROR_SIZE_OVERFLOW, PagedCache<f32>({SIZE_MAX, 4, 16, 1, 4, 3}));
}

TEST_CASE("a paged cache releases the pages behind a window") {
    PagedCache<f32> cache({1, 2, 16, 1, 4, 3});
    const Sequence sequence = cache.add();
    const Attention window = Attention(2).window(9, 0);
    for (std::size_t token = 0; token < 64; ++token) {
        cache.release_before(sequence, std::max<std::size_t>(token, 9) - 9);
        cache.append({{sequence, 1}}, keys(token, 1), values(token, 1));
        const Packed whole(keys(0, token + 1), values(0, token + 1), 1);
        CHECK(numbers(attention(queries(token, 1), cache.layer(0, {sequence}), window).output) ==
              numbers(attention(queries(token, 1), whole, window).output));
    }
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, attention(queries(0, 1), cache.layer(0, {sequence}), Attention(2)));
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, cache.truncate(cache.fork(sequence), 47));

    auto step = cache.step({{sequence, 0}});
    cache.release_before(sequence, 64);
    CHECK_STATUS(NK_ERROR_INVALID_OPTION, step.append(0, keys(0, 0), values(0, 0)));
    CHECK(cache.free_pages() == 1); // the fork holds the other
}

TEST_CASE("RoPE and its angles") {
    check_close(rope_angles({100}, 2, 2).cosines, {1, 1, std::cos(1.0), std::cos(0.1)});
    check_close(rope_angles({100, {-3}, {1, 4}, 2}, 1, 2).sines, {2 * std::sin(-3.0), 2 * std::sin(-0.075)});
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, rope_angles({100, {-3}}, 2, 2));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, rope_angles({100, {}, {1}}, 2, 2));

    // A quarter turn and a half turn.
    const f32 cosines[] = {0, -1}, sines[] = {1, 0};
    Floats x = {9, 1, 2, 3, 4, 5, 6, 7, 8};
    rope(View(x, 1, 9).column_range(1, 8), View(cosines, 1, 2), View(sines, 1, 2), {2});
    CHECK(x == Floats{9, -3, -2, 1, -4, -7, -6, 5, -8});
    rope(View(x, 1, 9).column_range(1, 8), View(cosines, 1, 2), View(sines, 1, 2), {1, Pairing::interleaved, 4});
    CHECK(x == Floats{9, -3, -2, 1, -4, 6, -7, -5, 8});
}

TEST_CASE("attention from tiles") {
    Attended<> result{{3, 6}, {3, 2}};
    Matrix<f32> scores(3, 10), accumulator(3, 3);
    for (std::size_t head = 0; head < 2; ++head) {
        Floats maxima(3, -HUGE_VALF), sums(3), alphas(3);
        tile::zero(accumulator);
        for (std::size_t first = 0; first < 20; first += 10) {
            tile::zero(scores);
            tile::multiply_add(queries(17, 3).column_range(head * 4, 4), keys(first, 10), scores);
            tile::scale_band(scores, 0.5, 17 - static_cast<i64>(first), 9, 1);
            tile::softmax_step(scores, maxima, sums, scores, alphas);
            tile::multiply_rows(accumulator, alphas);
            tile::multiply_add(scores, values(first, 10).transposed(), accumulator);
        }
        tile::write_results(accumulator, maxima, sums, result.output.view().column_range(head * 3, 3),
                            result.log_sum_exp.view().column_range(head, 1));
    }
    check_softmax(result, [](double product, std::size_t, double ahead) {
        return ahead >= -9 && ahead <= 1 ? product / 2 : hidden;
    });
}

TEST_CASE("row-wise tile calls") {
    Matrix<f32> scores(3, 2);
    Floats list(3);
    const f32 mask[] = {1, -HUGE_VALF};
    tile::copy(points, scores);
    tile::row_sum(scores, list);
    CHECK(list == Floats{1, 7, 2});
    tile::scale_mask(scores, 2, View(mask, 1, 2));
    tile::row_max(scores, list, list);
    CHECK(list == Floats{3, 7, 2});
    tile::row_max(scores, list);
    CHECK(list == Floats{3, 7, 1});
    tile::exp_difference(scores, list);
    tile::divide_rows(scores, Floats{2, 0, 4});
    check_close(scores, {0.5, 0, 0, 0, 0.25, 0});
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, tile::divide_rows(scores, Floats(2)));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, tile::row_sum(scores, Floats(4)));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, tile::write_results(points, list, Floats(2), scores));
}

TEST_CASE("tiles are filled, multiplied in any type, and masked in the softmax step") {
    Matrix<i32> sums(3, 3);
    const Matrix<i8> bytes = convert<i8>(points);
    tile::fill(sums, -1);
    tile::multiply_add(bytes, bytes, sums);
    CHECK(numbers(sums) == Numbers{0, 2, -1, 2, 24, 7, -1, 7, 3});

    Matrix<f32> weights(3, 2);
    Floats maxima(3, -HUGE_VALF), totals(3), alphas(3);
    const u8 mask[] = {0, 1};
    tile::masked_softmax_step(points, {2, 0, SIZE_MAX, 0}, View(mask, 1, 2), maxima, totals, weights, alphas);
    CHECK(maxima == Floats{-HUGE_VALF, 8, 4});
    CHECK(numbers(weights) == Numbers{0, 0, 0, 1, 0, 1});
    tile::masked_softmax_step(points, {}, nullptr, maxima, totals, weights, alphas);
    CHECK(maxima == Floats{1, 8, 4});
}

TEST_CASE("a strided cache is read where it lies") {
    // Two sequences of three tokens. Keys of 0 weigh the visible values equally.
    const Floats zeros(6), values = {1, 2, 6, 10, 20, 60};
    const KvStrides strides{3 * sizeof(f32), sizeof(f32), 0};
    StridedCache cache(KvRows(zeros.data(), 1, strides), KvRows(values.data(), 1, strides), 2, 3, 1);
    const Rows queries(zeros.data(), 2, 1);
    CHECK(numbers(attention(queries, cache, Attention(1)).output) == Numbers{3, 30});
    CHECK(numbers(attention(queries, cache.key_lengths({1, 2}), Attention(1)).output) == Numbers{1, 15});
    CHECK(numbers(attention(queries, cache.rows({2, 0, -1, 1}), Attention(1)).output) == Numbers{6, 20});
    CHECK(numbers(attention(queries, StridedCache(cache).key_lengths({}).rows({}), Attention(1)).output) ==
          Numbers{0, 0});
    std::vector<u8> shared(cache.shared_size(Attention(1), 1));
    CHECK_STATUS(NK_ERROR_BUFFER_TOO_SMALL, attention(queries, cache.shared(shared.data(), 64), Attention(1)));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, cache.rows({0, 1, 2}).descriptor());

    std::array<u8, 34> block = {0x00, 0x38, 6}; // a scale of 0.5
    const StridedCache blocks(KvRows(zeros.data(), 1, {}), KvRows(Gguf::Q8_0, block.data(), 32, {}), 1, 1, 1);
    CHECK(attention(Rows(zeros.data(), 1, 1), blocks, Attention(1)).output(0, 0) == 3);
}
