// The rules of a ledger that random histories do not reach: its tables, the life of a plan, and bad input.
#include "ops/kv_cache/managed_cache.hpp"
#include "support/expect.hpp"
#include "support/threads.hpp"

#include <cstring>

using namespace support;

TEST_CASE("A ledger reads and writes arrays at any address, and pads its tables", "[kv_cache][once]") {
    ManagedCache cache(4, 16, 1);
    const Ids ids{cache.add(), cache.add()};
    CHECK(ids == Ids{0, 1});
    succeed(cache.append(0, ids, TokenList(36, 1), {0, 3, 36}));
    succeed(nk_kv_ledger_keep(cache.ledger(), 1, 31, SIZE_MAX, nullptr));

    const std::uint32_t lengths[] = {3, 33};
    const std::int32_t page_ids[] = {0, -1, -1, -1, -1, 2, 3, -1};
    const Buffer given(2 * sizeof ids[0], 1), found_lengths(sizeof lengths, 1), found_ids(sizeof page_ids, 3);
    std::memcpy(given.data(), ids.data(), given.size());
    const auto write_table = [&](std::size_t width) {
        return nk_kv_ledger_table(cache.ledger(), 0, reinterpret_cast<nk_kv_sequence_t *>(given.data()), 2,
                                  reinterpret_cast<std::uint32_t *>(found_lengths.data()),
                                  reinterpret_cast<std::int32_t *>(found_ids.data()), width, nullptr);
    };
    expect_error(write_table(2), NK_ERROR_BUFFER_TOO_SMALL, "pages_per_sequence");
    CHECK((is_poison(found_lengths.read()) && is_poison(found_ids.read())));
    succeed(write_table(4));
    CHECK(std::memcmp(found_lengths.read().data(), lengths, sizeof lengths) == 0);
    CHECK(std::memcmp(found_ids.read().data(), page_ids, sizeof page_ids) == 0);
}

TEST_CASE("A ledger finds its sequences after any of them have been removed", "[kv_cache][once]") {
    ManagedCache cache(0, 16, 1);
    constexpr nk_kv_sequence_t count = 101; // a prime, so that multiples of 37 visit every id
    for (nk_kv_sequence_t id = 0; id < count; ++id) REQUIRE(cache.add() == id);
    for (nk_kv_sequence_t turn = 0; turn < count; ++turn) {
        succeed(nk_kv_ledger_remove(cache.ledger(), turn * 37 % count, nullptr));
        expect_error(nk_kv_ledger_remove(cache.ledger(), turn * 37 % count, nullptr), NK_ERROR_OUT_OF_RANGE, "freed");
    }
    CHECK(cache.add() == count);
}

TEST_CASE("A plan is committed once, outlasts a refused plan, and lapses when pages move", "[kv_cache][once]") {
    ManagedCache cache(4, 16, 1);
    nk_kv_ledger_t *const ledger = cache.ledger();
    const nk_kv_sequence_t grown = cache.add(), other = cache.add();
    const auto check_no_plan = [&] {
        CHECK(nk_kv_ledger_current_plan(ledger) == 0);
        expect_error(cache.commit(), NK_ERROR_INVALID_OPTION, "plan");
    };
    nk_kv_table_t table{}, refused{};
    check_no_plan();
    succeed(cache.plan({other}, {0, 1}, table));
    const nk_kv_plan_t lapsed = cache.latest_plan;
    succeed(cache.plan({grown}, {0, 17}, table));
    expect_error(nk_kv_ledger_commit(ledger, lapsed, nullptr), NK_ERROR_INVALID_OPTION, "lapsed");
    CHECK(nk_kv_ledger_current_plan(ledger) == cache.latest_plan);
    cache.add();
    expect_error(cache.plan({other, grown}, {0, 64, 65}, refused), NK_ERROR_BUFFER_TOO_SMALL, "pages");
    CHECK((table.lengths[0] == 17 && refused.lengths == nullptr && cache.free_pages() == 4));
    succeed(cache.commit());
    check_no_plan();

    const std::function<void()> edits[] = {
        [&] { cache.add(&other); },
        [&] { succeed(nk_kv_ledger_keep(ledger, other, 0, 0, nullptr)); },
        [&] { succeed(cache.append(0, {other}, {}, {})); },
        [&] {
            expect_error(cache.append(0, {other}, {1, 2}, {0, 1}), NK_ERROR_OUT_OF_RANGE, "token_offsets");
        },
        [&] { succeed(nk_kv_ledger_remove(ledger, other, nullptr)); },
    };
    for (const auto &edit : edits) {
        succeed(cache.plan({grown}, {0, 16}, table));
        edit();
        check_no_plan();
    }
    CHECK((cache.row(grown, 0).length == 17 && cache.free_pages() == 2));
}

TEST_CASE("A ledger refuses bad input, names the cause and changes nothing", "[kv_cache][once]") {
    ManagedCache cache(4, 16, 2);
    nk_kv_ledger_t *const ledger = cache.ledger();
    Ids ids{cache.add()};
    for (const std::size_t layer : {0, 1}) succeed(cache.append(layer, ids, TokenList(20, 1), {}));
    ids.push_back(cache.add(ids.data()));
    const auto before = cache.state(ids);
    const auto refuses = [&](nk_status_t status, nk_status_t expected, const std::string &word) {
        expect_error(status, expected, word);
        CHECK(cache.state(ids) == before);
    };

    const nk_kv_pool_t pool = cache.pool();
    const auto changed = [&](auto field, auto value) {
        nk_kv_pool_t result = pool;
        result.*field = value;
        return result;
    };
    nk_kv_ledger_t *made = nullptr;
    const auto create = [&](const nk_kv_pool_t &shape, std::size_t layers) {
        return nk_kv_ledger_create(&shape, layers, &made, nullptr);
    };
    refuses(nk_kv_ledger_create(nullptr, 1, &made, nullptr), NK_ERROR_NULL_POINTER, "pool");
    refuses(nk_kv_ledger_create(&pool, 1, nullptr, nullptr), NK_ERROR_NULL_POINTER, "ledger");
    refuses(create(pool, 0), NK_ERROR_OUT_OF_RANGE, "layers");
    refuses(create(pool, SIZE_MAX), NK_ERROR_SIZE_OVERFLOW, "layers");
    refuses(create(changed(&nk_kv_pool_t::pages, 1U << 31), 1), NK_ERROR_SIZE_OVERFLOW, "pages");
    refuses(create(changed(&nk_kv_pool_t::page_size, 10U), 1), NK_ERROR_INVALID_OPTION, "page_size");
    CHECK(made == nullptr);
    CHECK(nk_kv_ledger_free_pages(nullptr) == 0);
    nk_kv_ledger_destroy(nullptr);

    nk_kv_sequence_t stranger = 9;
    refuses(nk_kv_ledger_add(nullptr, nullptr, &stranger, nullptr), NK_ERROR_NULL_POINTER, "ledger");
    refuses(nk_kv_ledger_add(ledger, ids.data(), nullptr, nullptr), NK_ERROR_NULL_POINTER, "sequence");
    refuses(nk_kv_ledger_add(ledger, &stranger, &stranger, nullptr), NK_ERROR_OUT_OF_RANGE, "9");
    refuses(nk_kv_ledger_keep(ledger, stranger, 0, 0, nullptr), NK_ERROR_OUT_OF_RANGE, "9");
    refuses(nk_kv_ledger_keep(ledger, ids[0], 2, 1, nullptr), NK_ERROR_OUT_OF_RANGE, "first");

    std::uint32_t lengths[2] = {};
    const auto write_table = [&](std::size_t layer, std::size_t count, void *to, void *page_ids, std::size_t width) {
        return nk_kv_ledger_table(ledger, layer, ids.data(), count, static_cast<std::uint32_t *>(to),
                                  static_cast<std::int32_t *>(page_ids), width, nullptr);
    };
    refuses(write_table(2, 1, lengths, nullptr, 0), NK_ERROR_OUT_OF_RANGE, "layer");
    refuses(write_table(0, SIZE_MAX, lengths, nullptr, 0), NK_ERROR_SIZE_OVERFLOW, "count");
    refuses(write_table(0, 1, nullptr, nullptr, 0), NK_ERROR_NULL_POINTER, "lengths");
    refuses(write_table(0, 1, lengths, &stranger, SIZE_MAX), NK_ERROR_SIZE_OVERFLOW, "pages_per_sequence");
    refuses(write_table(0, 2, ids.data(), nullptr, 0), NK_ERROR_OVERLAP, "sequences");
    refuses(write_table(0, 1, lengths, lengths, 2), NK_ERROR_OVERLAP, "page_ids");

    nk_kv_table_t table{};
    const Offsets one{0, 1};
    const auto plan = [&](const nk_kv_pool_t &given, const nk_kv_sequence_t *batch, const std::uint32_t *offsets) {
        return nk_kv_ledger_plan(ledger, &given, batch, 1, offsets, &table, &cache.latest_plan, nullptr);
    };
    refuses(plan(pool, ids.data(), one.data()), NK_ERROR_INVALID_OPTION, "table");
    refuses(plan(pool, nullptr, one.data()), NK_ERROR_NULL_POINTER, "sequences");
    refuses(plan(pool, ids.data(), nullptr), NK_ERROR_NULL_POINTER, "token_offsets");
    refuses(plan(changed(&nk_kv_pool_t::pages, 3U), ids.data(), one.data()), NK_ERROR_SHAPE_MISMATCH, "pool");
    refuses(plan(changed(&nk_kv_pool_t::type, NK_TYPE_F16), ids.data(), one.data()), NK_ERROR_TYPE_MISMATCH, "pool");
    for (const auto extent : {&nk_kv_pool_t::kv_heads, &nk_kv_pool_t::key_depth, &nk_kv_pool_t::value_depth})
        refuses(plan(changed(extent, 2U), ids.data(), one.data()), NK_ERROR_SHAPE_MISMATCH, "pool");
    refuses(plan(changed(&nk_kv_pool_t::data, nullptr), ids.data(), one.data()), NK_ERROR_NULL_POINTER, "data");
    refuses(cache.plan(ids, {0, 2, 1}, table), NK_ERROR_OUT_OF_RANGE, "token_offsets");
    refuses(nk_kv_ledger_plan(ledger, &pool, ids.data(), 1, one.data(), &table, nullptr, nullptr),
            NK_ERROR_NULL_POINTER, "plan");
    refuses(cache.plan({ids[0], ids[0]}, {0, 1, 2}, table), NK_ERROR_OVERLAP, "twice");
    refuses(cache.plan({ids[0]}, {0, UINT32_MAX}, table), NK_ERROR_SIZE_OVERFLOW, "tokens");
    refuses(cache.plan({ids[0]}, {0, UINT32_MAX - 20}, table), NK_ERROR_BUFFER_TOO_SMALL, "pages");

    const TokenList two{1, 2};
    const nk_matrix_t wide{two.data(), NK_TYPE_F32, NK_STORAGE_STRIDED, 1, 2, 2 * sizeof(float), 0, 0};
    const auto append = [&](nk_kv_ledger_t *to, const nk_matrix_t *keys) {
        return nk_kv_ledger_append(to, &pool, 0, ids.data(), 1, keys, &wide, nullptr, nullptr);
    };
    refuses(append(nullptr, &wide), NK_ERROR_NULL_POINTER, "ledger");
    refuses(append(ledger, nullptr), NK_ERROR_NULL_POINTER, "keys");
    refuses(append(ledger, &wide), NK_ERROR_SHAPE_MISMATCH, "keys");
    refuses(cache.append(2, ids, two, {}), NK_ERROR_OUT_OF_RANGE, "layer");
    refuses(cache.append(0, ids, {1, 2, 3}, {}), NK_ERROR_SHAPE_MISMATCH, "token_offsets");

    char message[256] = "";
    nk_options_t options = make_options();
    options.parts = 2;
    options.error = message;
    options.error_size = sizeof message;
    refuses(cache.append(0, ids, two, {}, &options), NK_ERROR_INVALID_OPTION, "parts");
    refuses(nk_kv_ledger_remove(ledger, ids[0], &options), NK_ERROR_INVALID_OPTION, "parts");
    CHECK(std::string(message) == nk_last_error());
}
