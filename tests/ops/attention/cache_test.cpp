// The two homes of keys and values, packs and pages: their bytes, their life cycle, and the memory that calls need.
#include "ops/pack/saved.hpp"
#include "support/attention_typed.hpp"
#include "support/checksum.hpp"
#include "support/expect.hpp"
#include "support/scarcity.hpp"

#include <algorithm>
#include <cstring>

using namespace support;

namespace {

void expect_equal(const Attended &actual, const Attended &expected) { CHECK(difference(actual, expected) == ""); }

// Attends to other bytes than the problem's own pack.
nk_status_t attend_to(const Buffer &packed, const StoredAttention &stored, const StoredAttended &results) {
    return nk_attention(stored.queries.input(), packed.data(), &stored.settings, results.output.output(),
                        results.log_sum_exp.output(), nullptr);
}

// One token of 16 heads against 300 spans of 512 keys, made of three pages that repeat. Threads keep 16 KiB of results
// for each span, in all more than the few MiB of scratch that a call may take.
struct LongDecode {
    Random random{529};
    StoredAttention stored{random_attention(random, {NK_TYPE_BF16}, {16, 1, 2, 256}, {{1, 768}}, causal)};
    PagedCache cache{stored.problem, 256, random};
    std::vector<std::int32_t> page_ids = std::vector<std::int32_t>(1200); // enough for twice the length

    LongDecode() {
        cache.grow(stored.problem, {768});
        for (std::int32_t &id : page_ids) id = static_cast<std::int32_t>(random.below(3));
        cache.table.page_ids = page_ids.data();
        cache.table.pages_per_sequence = page_ids.size();
        cache.lengths[0] = 300 * 512 - 7;
    }
};

} // namespace

TEST_CASE("Packs and pages have the same bytes on every path, whatever their sources' layout", "[attention]") {
    Random random(520);
    std::uint32_t packs = 0;
    std::uint32_t pages = 0;
    for (const nk_type_t type : cache_types) {
        for (const nk_type_t source : {type, nk_type_t{NK_TYPE_F32}, nk_type_t{NK_TYPE_F16}}) {
            Attention problem =
                random_attention(random, {type, type, source}, {2, 2, 37, 19}, {{0, 35, 2}, {0, 0}, {0, 3}});
            problem.keys.put_rows(4, random.matrix(source, 3, problem.keys.columns, Fill::any_bits));
            problem.values.put_rows(17, random.matrix(source, 3, problem.values.columns, Fill::any_bits));
            spoil_row(problem.values, 1);
            INFO(describe(problem));
            const StoredAttention stored(problem, &random);
            const Bytes expected = StoredAttention(problem).packed.read();
            const Buffer zeroed(Bytes(expected.size(), 0), 1);
            succeed(stored.pack_into(zeroed, nullptr));
            expect_same(zeroed.read(), expected);
            packs = crc32(packs, expected);

            PagedCache cache(problem, 16, random);
            cache.grow(problem, problem.key_lengths);
            pages = crc32(pages, cache.pages.read());
        }
    }
    // Saved packs and pages must stay readable, so these change only with a new format version.
    CHECK(packs == 0x0136E8B3);
    CHECK(pages == 0x972B3029);
}

TEST_CASE("An attention pack describes itself, and fits the size that was promised", "[attention][once]") {
    Random random(521);
    for (const nk_type_t type : cache_types) {
        for (const Offsets &lengths : {Offsets{1, 1, 1, 65}, Offsets{17, 17, 17, 17}, Offsets{0, 68, 0, 0}}) {
            std::vector<Segment> batch;
            for (const std::uint32_t length : lengths) batch.push_back({1, length, 3});
            const StoredAttention stored(random_attention(random, {type}, {3, 3, 5}, batch));
            const void *packed = stored.packed.data();
            nk_attention_info_t info{};
            info.size = sizeof info;
            nk_packed_info_t any{};
            any.size = sizeof any;
            Offsets found(4);
            std::vector<std::size_t> typed(4);
            succeed(nk_attention_packed_info(packed, &info));
            succeed(nk_packed_info(packed, &any));
            succeed(nk_attention_packed_lengths(packed, found.data(), 4));
            succeed(nk_attention_packed_shape(packed, &typed[0], &typed[1], &typed[2]));
            succeed(TypedAttention(stored, stored.make_results()).pack_size(68, &typed[3]));
            const std::size_t bytes = stored.packed.size();
            CHECK((info.type == type && info.kv_heads == 3 && info.key_depth == 5 && info.value_depth == 5 &&
                   info.segments == 4 && info.tokens == 68 && info.bytes == bytes));
            CHECK((any.kind == NK_PACK_ATTENTION && any.type == type && any.rows == 68 && any.bytes == bytes));
            CHECK((found == lengths && typed == std::vector<std::size_t>{3, 5, 4, bytes}));

            const Buffer roomy(bytes + 100);
            succeed(stored.pack_into(roomy, nullptr));
            Bytes expected = stored.packed.read();
            expected.resize(roomy.size(), poison);
            expect_same(roomy.read(), expected);
        }
    }
}

TEST_CASE("Null offsets, lengths, type and log-sum-exp mean their defaults", "[attention][once]") {
    Random random(522);
    const StoredAttention stored(random_attention(random, {NK_TYPE_F16}, {4, 2, 8}, {{2, 21}, {2, 21}, {2, 21}}));
    const Buffer packed(stored.packed.size());
    succeed(nk_attention_pack(stored.keys.input(), stored.values.input(), 2, nullptr, nullptr, 3, NK_TYPE_NONE,
                              packed.data(), packed.size(), nullptr));
    expect_same(packed.read(), stored.packed.read());

    const StoredAttended results = stored.make_results();
    nk_attention_t settings = stored.settings;
    settings.query_offsets = nullptr;
    succeed(nk_attention(stored.queries.input(), packed.data(), &settings, results.output.output(), nullptr, nullptr));
    expect_same(results.output.read(), stored.attend().output);

    const StoredAttended typed_results = stored.make_results();
    const Buffer typed_pack(packed.size());
    TypedAttention typed(stored, typed_results);
    typed.key_lengths = nullptr;
    typed.log_sum_exp = nullptr;
    typed.packed = typed_pack.data();
    succeed(typed.pack());
    succeed(typed.attend());
    expect_same(typed_results.output.read(), results.output.read());

    PagedCache cache(stored.problem, 16, random);
    std::fill(cache.lengths.begin(), cache.lengths.end(), 21);
    succeed(nk_kv_append(&cache.pool, &cache.table, stored.keys.input(), stored.values.input(), nullptr, nullptr));
    expect_equal(cache.attend(stored), stored.attend());
}

TEST_CASE("A sealed attention pack verifies, and no damaged or shortened one does", "[attention][seal][once]") {
    Random random(523);
    const StoredAttention stored(random_attention(random, {NK_TYPE_I8}, {2, 1, 3}, {{1, 17}, {2, 5}}));
    CHECK(verify(stored.packed) == NK_ERROR_PACK_UNSEALED);
    succeed(verify(stored.packed, NK_FLAG_STRUCTURE_ONLY));
    const Bytes good = sealed(stored.packed.read());
    const Buffer moved(good, 3);
    succeed(verify(moved));
    const StoredAttended results = stored.make_results();
    succeed(attend_to(moved, stored, results));
    expect_equal(results.read(), stored.attend());

    std::size_t accepted = 0;
    for (std::size_t at = 0; at < good.size(); ++at) {
        moved.data()[at] ^= 1U << at % 8;
        accepted += verify(moved) == NK_SUCCESS ? 1 : 0;
        moved.data()[at] = good[at];
    }
    CHECK(accepted == 0);
    for (const std::size_t size : {std::size_t{64}, reference::header_bytes, good.size() / 2, good.size() - 1}) {
        const Buffer cut(Bytes(good.data(), good.data() + size));
        CHECK((verify(cut) == NK_ERROR_PACK_TRUNCATED && verify(cut, NK_FLAG_STRUCTURE_ONLY) == verify(cut)));
    }
    ++moved.data()[reference::version_offset];
    CHECK(verify(moved) == NK_ERROR_PACK_VERSION);

    // More than one chunk of checksums.
    const StoredAttention large(random_attention(random, {NK_TYPE_F32}, {1, 1, 64}, {{0, 1100}}));
    succeed(nk_packed_seal(large.packed.data(), nullptr));
    succeed(verify(large.packed));
    large.packed.data()[large.packed.size() * 19 / 20] ^= 1;
    expect_error(verify(large.packed), NK_ERROR_PACK_CORRUPT, "checksum");
}

TEST_CASE("A forged header or segment table gives an error and no stray access", "[attention][seal][once]") {
    // With keys and values of zeros, two packs differ only in their segment tables.
    Random random(524);
    const auto of_zeros = [&](const std::vector<Segment> &batch) {
        Attention problem = random_attention(random, {NK_TYPE_F32}, {2, 2, 4}, batch);
        problem.keys = problem.values = Matrix(NK_TYPE_F32, 90, 8);
        return problem;
    };
    const StoredAttention stored(of_zeros({{1, 50}, {1, 3}, {1, 37}}));
    const Bytes good = stored.packed.read();
    const Bytes other = StoredAttention(of_zeros({{1, 2}, {1, 20}, {1, 68}})).packed.read();
    const StoredAttended results = stored.make_results();
    std::size_t table_words = 0;
    for (std::size_t at = 0; at < 2 * reference::header_bytes; at += 4) {
        const bool in_table = std::memcmp(&good[at], &other[at], 4) != 0;
        table_words += in_table ? 1 : 0;
        for (const std::uint32_t forged : {0U, 1U, 16U, 90U, 1000U, 0x7FFFFFFFU, 0xFFFFFFFFU}) {
            const Buffer packed(good);
            std::memcpy(packed.data() + at, &forged, 4);
            nk_status_t status = verify(packed, NK_FLAG_STRUCTURE_ONLY);
            if (status == NK_SUCCESS) status = attend_to(packed, stored, results);
            if (!in_table || forged < 1000) continue;
            CAPTURE(at, forged);
            CHECK(status == NK_ERROR_PACK_CORRUPT);
            // Fresh checksums do not make it good.
            CHECK((nk_packed_seal(packed.data(), nullptr) != NK_SUCCESS || verify(packed) == NK_ERROR_PACK_CORRUPT ||
                   attend_to(packed, stored, results) == NK_ERROR_PACK_CORRUPT));
        }
    }
    CHECK(table_words >= 2);
}

TEST_CASE("Pages grow by any steps, and a batch mixes prefill and decode", "[attention]") {
    Random random(525);
    for (const nk_type_t type : cache_types) {
        const StoredAttention stored(random_attention(random, {type, NK_TYPE_F32, NK_TYPE_F32}, {4, 2, 21, 35},
                                                      {{1, 257}, {33, 33}, {0, 48}, {1, 1}, {7, 100}}, causal));
        const Attention &problem = stored.problem;
        INFO(describe(problem));
        const Attended expected = stored.attend();
        for (const std::size_t page_size : {16, 48, 256}) {
            PagedCache cache(problem, page_size, random);
            for (const Offsets &lengths : {Offsets{15, 0, 1, 0, 47}, {17, 0, 48, 0, 93}, {256, 0, 48, 0, 93}})
                cache.grow(problem, lengths);
            cache.grow(problem, problem.key_lengths);
            const Bytes before = cache.pages.read();
            expect_equal(cache.attend(stored), expected);
            CHECK((cache.pages.read() == before &&
                   is_poison({&before[before.size() - before.size() / cache.pool.pages], &before.back() + 1})));
        }
    }
}

TEST_CASE("Sequences share a prefix, copy its last page and go their own ways", "[attention]") {
    Random random(526);
    for (const nk_type_t type : cache_types) {
        for (const std::uint32_t page_size : {16, 48}) {
            const std::uint32_t prefix = 2 * page_size + 5;
            Attention problem = random_attention(random, {type, type, NK_TYPE_BF16}, {2, 1, 12},
                                                 {{3, prefix + 3}, {20, prefix + 20}}, causal);
            problem.keys.put_rows(prefix + 3, problem.keys.row_range(0, prefix));
            problem.values.put_rows(prefix + 3, problem.values.row_range(0, prefix));
            PagedCache cache(problem, page_size, random);
            cache.grow(problem, {prefix, 0});
            for (const std::size_t index : {0, 1}) cache.page_id(1, index) = cache.page_id(0, index);
            succeed(nk_kv_copy_page(&cache.pool, cache.page_id(0, 2), cache.page_id(1, 2)));
            succeed(nk_kv_copy_page(&cache.pool, cache.page_id(0, 2), cache.page_id(0, 2)));
            cache.lengths[1] = prefix;
            cache.grow(problem, problem.key_lengths);
            const StoredAttention stored(problem);
            expect_equal(cache.attend(stored), stored.attend());
        }
    }
}

TEST_CASE("A truncated sequence forgets its tail, and pages behind a window are free", "[attention]") {
    Random random(527);
    for (const nk_type_t type : cache_types) {
        for (const std::uint32_t tokens : {1, 30}) {
            Attention problem =
                random_attention(random, {type, type, NK_TYPE_F32}, {2, 1, 7}, {{tokens, 200}}, {40, 0});
            Attention rejected = problem;
            for (std::size_t row = 171; row < 200; ++row) {
                spoil_row(rejected.keys, row);
                spoil_row(rejected.values, row);
            }
            PagedCache cache(problem, 16, random);
            cache.grow(rejected, {200});
            cache.lengths[0] = 171;
            for (const std::uint32_t length : {171, 174, 200}) {
                for (std::size_t index = 0; index < (length - tokens - 40) / 16; ++index)
                    cache.page_id(0, index) = index % 2 == 0 ? -1 : INT32_MAX;
                cache.grow(problem, {length});
                problem.key_lengths[0] = length;
                const StoredAttention stored(problem);
                expect_equal(cache.attend(stored), stored.attend());
            }
        }
    }
}

TEST_CASE("A steady loop allocates nothing, and a longer sequence needs no more", "[attention][once][slow][native]") {
    Random random(528);
    const nk_options_t threaded = make_options(0, &serial_host);
    for (const std::uint32_t tokens : {1, 24}) {
        const auto make = [&](std::uint32_t keys) {
            return random_attention(random, {NK_TYPE_BF16}, {2, 1, 2}, {{tokens, keys}}, causal);
        };
        const nk_options_t *options = tokens == 1 ? &threaded : nullptr;
        const StoredAttention first(make(2100));
        const StoredAttention longer(make(20'000));
        const StoredAttended results = first.make_results();
        PagedCache cache(first.problem, 256, random);
        cache.lengths[0] = first.problem.key_lengths[0];
        const auto step = [&] {
            return first.pack_into(first.packed, options) == NK_SUCCESS && first.call(results, options) == NK_SUCCESS &&
                   nk_kv_append(&cache.pool, &cache.table, first.keys.input(), first.values.input(), nullptr,
                                options) == NK_SUCCESS &&
                   cache.call(first, results, options) == NK_SUCCESS;
        };
        const auto is_steady = [&] {
            nk_release_scratch();
            const bool warmed = step() && first.call(results, nullptr) == NK_SUCCESS;
            const auto go_on = [&] {
                for (int round = 0; round < 2; ++round)
                    if (!step()) return nk_status_t{NK_ERROR_OUT_OF_MEMORY};
                return longer.call(results, nullptr);
            };
            return warmed && with_full_heap(go_on) == NK_SUCCESS;
        };
        const auto fails_cleanly = [&] {
            const auto *output = static_cast<const std::uint8_t *>(results.output.data());
            return without_memory([&] { return first.call(results, options); }) == NK_ERROR_OUT_OF_MEMORY &&
                   std::all_of(output, output + tokens * results.output.stride(),
                               [](std::uint8_t byte) { return byte == poison; });
        };
        CAPTURE(tokens);
        CHECK(run_in_child(is_steady, [] {}));
        CHECK(run_in_child(fails_cleanly, [] {}));
    }
}

TEST_CASE("Threads that cannot hold every span at once give the same bits", "[attention][same-bits][slow]") {
    const LongDecode decode;
    const Pool pool = make_pool(7);
    expect_equal(decode.cache.attend(decode.stored, nk_pool_executor(pool.get())), decode.cache.attend(decode.stored));
}

TEST_CASE("The scratch for sharing a sequence among threads is bounded", "[attention][once][slow][native]") {
    LongDecode decode;
    const StoredAttended results = decode.stored.make_results();
    const nk_options_t options = make_options(0, &serial_host);
    const auto is_bounded = [&] {
        nk_release_scratch();
        succeed(decode.cache.call(decode.stored, results, &options));
        decode.cache.lengths[0] *= 2;
        return with_full_heap([&] { return decode.cache.call(decode.stored, results, &options); }) == NK_SUCCESS;
    };
    CHECK(run_in_child(is_bounded, [] {}));
}
