// Attention on the caller's own cache: any strides and types, lists of rows, hidden tiles, and keys shared among parts.
#include "support/attention.hpp"
#include "support/encoded.hpp"
#include "support/expect.hpp"
#include "support/statuses.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

using namespace support;

namespace {

// The rows of a matrix [tokens, kv_heads x depth], the same for every segment.
nk_kv_rows_t heads_of(const nk_matrix_t &matrix, std::size_t kv_heads) {
    const std::size_t depth = matrix.columns / kv_heads;
    const auto size = static_cast<std::ptrdiff_t>(nk_type_bits(matrix.type) / 8);
    const std::ptrdiff_t head_stride =
        static_cast<std::ptrdiff_t>(depth) * (matrix.column_stride != 0 ? matrix.column_stride : size);
    return {matrix.data, matrix.type, 0, depth, 0, matrix.row_stride, head_stride, matrix.column_stride};
}

nk_kv_strided_t cache_of(const StoredAttention &stored) {
    const Attention &problem = stored.problem;
    nk_kv_strided_t cache{};
    cache.size = sizeof cache;
    cache.keys = heads_of(*stored.keys.input(), problem.kv_heads);
    cache.values = heads_of(*stored.values.input(), problem.kv_heads);
    cache.segments = problem.segments();
    cache.tokens = problem.keys.rows;
    cache.kv_heads = problem.kv_heads;
    cache.key_offsets = problem.key_offsets.data();
    cache.key_lengths = problem.key_lengths.data();
    return cache;
}

Attended attend(const StoredAttention &stored, const nk_kv_strided_t &cache, const Threading *threading = nullptr) {
    const StoredAttended results = stored.make_results();
    const Call call = [&](const nk_options_t *options) {
        return nk_attention_strided(stored.queries.input(), &cache, &stored.settings, results.output.output(),
                                    results.log_sum_exp.output(), options);
    };
    const nk_options_t options = make_options(stored.problem.flags);
    if (threading != nullptr)
        threading->run(call, options.flags);
    else
        succeed(call(&options));
    return results.read();
}

void expect_alike(const Attended &actual, const Attended &expected) {
    expect_same(with_plain_nans(actual.output), with_plain_nans(expected.output));
    expect_same(with_plain_nans(actual.log_sum_exp), with_plain_nans(expected.log_sum_exp));
}

// The pack that gives the same bits. An 8-bit pack would not do: a bf16 engine pairs its channels in another order.
Attention with_matching_cache(Attention problem) {
    const nk_type_t type = problem.keys.type == problem.values.type ? problem.keys.type : NK_TYPE_F32;
    const bool is_bf16 = type == NK_TYPE_BF16 || type == NK_TYPE_E4M3 || type == NK_TYPE_I8;
    problem.cache = is_bf16 ? NK_TYPE_BF16 : type == NK_TYPE_F16 ? NK_TYPE_F16 : NK_TYPE_F32;
    return problem;
}

// Rows of `matrix`, in the given order. A negative entry gives a row of NaN.
Matrix chosen_rows(const Matrix &matrix, const std::vector<std::int32_t> &rows) {
    Matrix result(matrix.type, rows.size(), matrix.columns);
    for (std::size_t row = 0; row < rows.size(); ++row)
        if (rows[row] < 0)
            spoil_row(result, row);
        else
            result.put_rows(row, matrix.row_range(static_cast<std::size_t>(rows[row]), 1));
    return result;
}

std::size_t shared_size(const nk_kv_strided_t &cache, std::size_t heads, std::size_t queries) {
    nk_attention_t settings{};
    settings.size = sizeof settings;
    settings.heads = heads;
    std::size_t bytes = 0;
    succeed(nk_attention_shared_size(&cache, &settings, queries, nullptr, &bytes));
    return bytes;
}

} // namespace

TEST_CASE("A strided cache gives the bits of its pack at every depth", "[attention][quick]") {
    Random random(760);
    for (const nk_type_t type : {NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16, NK_TYPE_E4M3, NK_TYPE_I8})
        for (const std::size_t depth : {5, 16, 48, 64, 80}) {
            const StoredAttention stored(with_matching_cache(random_attention(
                random, {type}, {4, 2, depth, 96 - depth}, {{1, 150, 3}, {depth == 64 ? 30U : 2U, 37}}, causal)));
            CAPTURE(type, depth);
            const Attended actual = attend(stored, cache_of(stored));
            CHECK(accuracy_error(stored.problem, actual) == "");
            expect_alike(actual, stored.attend());
        }
}

TEST_CASE("Few rows read whole blocks in place, with the bits of a pack and no harm from hidden NaN", "[attention]") {
    Random random(769);
    for (const nk_type_t type : result_types)
        for (std::size_t heads = 1; heads <= 9; ++heads) {
            const std::size_t depth = 16 * (1 + random.below(9));
            Attention problem =
                random_attention(random, {type, NK_TYPE_F32}, {heads, 1, 160 - depth, depth}, {{1, 688}}, {500, 0});
            add_every_feature(random, problem);
            problem.mask = Matrix(NK_TYPE_U8, 1, 688, {1, 1, 1, 0, 1});
            spoil_row(problem.values, 303);
            spoil_row(problem.keys, 608);
            if (heads % 3 == 0) problem.keys = problem.keys.converted(NK_TYPE_F16);
            const StoredAttention stored(with_matching_cache(problem));
            CAPTURE(type, heads, depth);
            expect_alike(attend(stored, cache_of(stored)), stored.attend());
        }
}

TEST_CASE("Any strides, types, masks and features give the bits of a pack", "[attention]") {
    Random random(761);
    for (std::size_t turn = 0; turn < 150; ++turn) {
        Attention problem = any_attention(random);
        if (turn % 5 == 0) problem.values = problem.values.converted(result_types[random.below(3)]);
        const StoredAttention stored(with_matching_cache(problem), turn % 2 == 0 ? &random : nullptr);
        CAPTURE(turn, describe(problem.keys), describe(problem.values));
        expect_alike(attend(stored, cache_of(stored)), stored.attend());
    }
}

TEST_CASE("A cache may be ordered by batch, head and token, or share its tokens among the batch", "[attention]") {
    Random random(762);
    constexpr std::size_t tokens = 140, depth = 32;
    Attention problem = random_attention(random, {NK_TYPE_F16}, {6, 3, depth}, {{2, tokens}, {2, 99, tokens - 99}});
    const StoredAttention stored(problem);
    const auto by_head = [&](const Matrix &matrix) {
        Matrix result(matrix.type, 6 * tokens, depth);
        for (std::size_t head = 0; head < 6; ++head)
            result.put_rows(head * tokens, matrix.block(head / 3 * tokens, tokens, head % 3 * depth, depth));
        return result;
    };
    const Stored keys(by_head(problem.keys)), values(by_head(problem.values));
    nk_kv_strided_t cache = cache_of(stored);
    cache.keys = {keys.data(), NK_TYPE_F16, 0, depth, 3 * tokens * 2 * depth, 2 * depth, tokens * 2 * depth, 0};
    cache.values = cache.keys;
    cache.values.data = values.data();
    cache.tokens = tokens;
    cache.key_offsets = nullptr;
    expect_alike(attend(stored, cache), stored.attend());

    problem.keys.put_rows(tokens, problem.keys.row_range(0, tokens));
    problem.values.put_rows(tokens, problem.values.row_range(0, tokens));
    cache.keys.segment_stride = cache.values.segment_stride = 0;
    expect_alike(attend(stored, cache), support::attend(problem));
}

TEST_CASE("Rows of Q8_0 and Q4_0 give the bits of their values", "[attention][quick]") {
    Random random(763);
    Attention problem = random_attention(random, {NK_TYPE_F32}, {4, 2, 64, 96}, {{1, 200}, {20, 21}}, causal);
    const Encoded keys = quantize(problem.keys, gguf_format(NK_GGUF_Q8_0));
    const Encoded values = quantize(problem.values, gguf_format(NK_GGUF_Q4_0));
    problem.keys = keys.values();
    problem.values = values.values();
    const StoredAttention stored(problem);
    const Stored key_bytes(keys.codes, {Order::padded}), value_bytes(values.codes);
    nk_kv_strided_t cache = cache_of(stored);
    cache.keys = heads_of(*key_bytes.input(), 2);
    cache.keys.blocks = NK_GGUF_Q8_0;
    cache.keys.depth = 64;
    expect_alike(attend(stored, cache), stored.attend());
    cache.values = heads_of(*value_bytes.input(), 2);
    cache.values.blocks = NK_GGUF_Q4_0;
    cache.values.depth = 96;
    expect_alike(attend(stored, cache), stored.attend());
}

TEST_CASE("A list of rows names the keys, and no query sees a negative entry", "[attention]") {
    Random random(764);
    constexpr std::uint32_t listed = 300;
    for (const nk_type_t type : result_types) {
        const Attention whole = random_attention(random, {type}, {4, 2, 32}, {{3, 200}, {20, 200}}, causal);
        std::vector<std::int32_t> rows(std::size_t{2} * listed);
        for (std::size_t at = 0; at < rows.size();) { // runs of consecutive rows, and gaps
            auto row = static_cast<std::int32_t>(random.below(450)) - 100;
            for (std::size_t count = random.extent(50); count != 0 && at < rows.size(); --count) rows[at++] = row++;
        }
        Attention problem = whole;
        problem.keys = chosen_rows(whole.keys, rows);
        problem.values = chosen_rows(whole.values, rows);
        problem.key_offsets = {0, listed, 2 * listed};
        problem.key_lengths = {listed, listed - 31};
        problem.mask = Matrix(NK_TYPE_U8, 23, listed);
        for (std::size_t token = 0; token < 23; ++token)
            for (std::size_t key = 0; key < listed; ++key)
                problem.mask->code(token, key) = rows[key + (token < 3 ? 0 : listed)] >= 0 ? 1 : 0;

        const StoredAttention stored(whole);
        nk_kv_strided_t cache = cache_of(stored);
        cache.key_offsets = nullptr;
        cache.key_lengths = problem.key_lengths.data();
        cache.rows = rows.data();
        cache.listed = listed;
        expect_alike(attend(stored, cache), support::attend(problem));
    }
}

TEST_CASE("Tiles that the mask hides are not read", "[attention]") {
    Random random(765);
    // The memory ends after the first tile, where the guard page begins.
    const Attention present = random_attention(random, {NK_TYPE_F16}, {4, 2, 64}, {{20, 128}});
    Attention problem = present;
    problem.mask = Matrix(NK_TYPE_F16, 1, 144, {-HUGE_VALL});
    for (std::size_t key = 0; key < 128; ++key) problem.mask->set(0, key, 0);
    const StoredAttention stored(problem);
    nk_kv_strided_t cache = cache_of(stored);
    cache.tokens = 144;
    cache.key_offsets = cache.key_lengths = nullptr;
    expect_alike(attend(stored, cache), support::attend(present));
}

TEST_CASE("Parts share out the keys of few queries, with the same bits", "[attention][same-bits]") {
    Random random(766);
    Attention problem =
        random_attention(random, {NK_TYPE_F16}, {4, 2, 32}, {{1, 2700}, {0, 50}, {2, 0}, {7, 1100}}, causal);
    add_every_feature(random, problem);
    const StoredAttention stored(problem);
    const Attended expected = stored.attend();
    nk_kv_strided_t cache = cache_of(stored);
    cache.shared_bytes = shared_size(cache, problem.heads, 7);
    nk_kv_strided_t full = cache;
    full.key_lengths = nullptr;
    CHECK(shared_size(full, problem.heads, 7) == cache.shared_bytes);
    const Buffer shared(cache.shared_bytes, 3);
    std::memset(shared.data(), 0, shared.size());
    cache.shared = shared.data();
    for (const Threading &threading : threadings()) {
        INFO(threading.name);
        expect_alike(attend(stored, cache, &threading), expected);
    }
    for (const std::size_t parts : {2, 7, 23, 1500}) {
        const Threading backwards{"", [&](const Call &call, nk_flags_t) {
                                      nk_options_t options = make_options();
                                      options.parts = parts;
                                      for (options.part = parts; options.part-- != 0;) succeed(call(&options));
                                  }};
        CAPTURE(parts);
        expect_alike(attend(stored, cache, &backwards), expected);
    }
}

TEST_CASE("Adjacent KV heads that pass the tiles together keep the bits of a pack", "[attention][same-bits]") {
    Random random(770);
    for (const auto &[kv_heads, group, queries] :
         {std::tuple<std::size_t, std::size_t, std::uint32_t>{3, 3, 1}, {6, 1, 2}, {8, 1, 1}}) {
        Attention problem = random_attention(random, {NK_TYPE_F16}, {kv_heads * group, kv_heads, 16},
                                             {{queries, 8400}, {0, 50}, {1, 0}, {1, 700}}, causal);
        add_every_feature(random, problem);
        const StoredAttention stored(problem);
        const Attended expected = stored.attend();
        nk_kv_strided_t cache = cache_of(stored);
        const Buffer shared(Bytes(shared_size(cache, problem.heads, queries)));
        for (const bool shares : {false, true}) {
            cache.shared = shares ? shared.data() : nullptr;
            cache.shared_bytes = shares ? shared.size() : 0;
            for (const Threading &threading : threadings()) {
                CAPTURE(kv_heads, shares, threading.name);
                expect_alike(attend(stored, cache, &threading), expected);
            }
        }
    }
}

TEST_CASE("Each part reads its own keys, even for one query of one head", "[attention]") {
    Random random(767);
    const StoredAttention stored(random_attention(random, {NK_TYPE_F32}, {1, 1, 16}, {{1, 2048}}));
    const Attended expected = stored.attend();
    nk_kv_strided_t cache = cache_of(stored);
    cache.shared_bytes = shared_size(cache, 1, 1);
    const Buffer shared(Bytes(cache.shared_bytes, 0));
    cache.shared = shared.data();
    const Threading each_on_its_own_keys{"", [&](const Call &call, nk_flags_t) {
                                             nk_options_t options = make_options();
                                             for (options.parts = 4; options.part < 4; ++options.part) {
                                                 Matrix own(NK_TYPE_F32, 2048, 16, {NAN});
                                                 own.put_rows(512 * options.part,
                                                              stored.problem.values.row_range(512 * options.part, 512));
                                                 const Stored values(own);
                                                 cache.values.data = values.data();
                                                 succeed(call(&options));
                                             }
                                         }};
    expect_alike(attend(stored, cache, &each_on_its_own_keys), expected);
}

TEST_CASE("A bad strided cache is refused by name, and nothing is written", "[attention][once]") {
    using namespace statuses;
    Random random(768);
    const StoredAttention stored(random_attention(random, {NK_TYPE_F32}, {2, 2, 16}, {{1, 8}}));
    const StoredAttended results = stored.make_results();
    const Attended before = results.read();
    const std::array<std::int32_t, 8> rows = {0, 1, 2, 3, 4, 5, 6, 8};
    const Buffer shared(64);
    const auto refuse = [&](nk_status_t status, const char *word, const std::function<void(nk_kv_strided_t &)> &spoil) {
        nk_kv_strided_t cache = cache_of(stored);
        spoil(cache);
        expect_error(nk_attention_strided(stored.queries.input(), &cache, &stored.settings, results.output.output(),
                                          nullptr, nullptr),
                     status, word);
    };
    const auto as_blocks = [](nk_kv_rows_t &given) {
        given.type = NK_TYPE_U8, given.blocks = NK_GGUF_Q8_0, given.channel_stride = 0;
    };
    refuse(invalid, "size", [](auto &cache) { cache.size = 0; });
    refuse(null, "keys", [](auto &cache) { cache.keys.data = nullptr; });
    refuse(null, "rows", [](auto &cache) { cache.listed = 8; });
    refuse(unsupported, "values", [](auto &cache) { cache.values.type = NK_TYPE_U4; });
    refuse(unsupported, "values", [](auto &cache) { cache.values.type = 1000; });
    refuse(unsupported, "blocks", [](auto &cache) { cache.keys.blocks = NK_GGUF_Q8_0; });
    refuse(unsupported, "blocks", [&](auto &cache) { as_blocks(cache.keys), cache.keys.blocks = NK_GGUF_Q4_K; });
    refuse(shape, "Q8_0", [&](auto &cache) { as_blocks(cache.keys); });
    refuse(shape, "queries", [](auto &cache) { cache.keys.depth = 8; });
    refuse(shape, "kv_heads", [](auto &cache) { cache.kv_heads = 0; });
    refuse(range, "keys", [](auto &cache) { cache.keys.depth = NK_MAX_HEAD_DEPTH + 1; });
    refuse(range, "key_offsets", [](auto &cache) { cache.tokens = 7; });
    refuse(range, "key_lengths", [](auto &cache) { cache.tokens = 7, cache.key_offsets = nullptr; });
    refuse(range, "rows",
           [&](auto &cache) { cache.key_offsets = nullptr, cache.rows = rows.data(), cache.listed = 8; });
    refuse(invalid, "rows", [&](auto &cache) { cache.rows = rows.data(), cache.listed = 8; });
    refuse(overflow, "tokens", [](auto &cache) { cache.tokens = SIZE_MAX; });
    refuse(overflow, "keys", [](auto &cache) { cache.keys.token_stride = PTRDIFF_MAX; });
    refuse(NK_ERROR_STRIDE, "keys", [](auto &cache) { cache.keys.head_stride = 4; });
    refuse(overlap, "values", [&](auto &cache) { cache.values.data = results.output.data(); });
    refuse(too_small, "shared_bytes",
           [&](auto &cache) { cache.shared = shared.data(), cache.shared_bytes = shared.size(); });
    expect_error(nk_attention_shared_size(nullptr, nullptr, 1, nullptr, nullptr), null, "cache");
    expect_alike(results.read(), before);
}
