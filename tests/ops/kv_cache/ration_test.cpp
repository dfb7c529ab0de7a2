// Each request that a ledger makes for memory is refused in turn.
#include "ops/kv_cache/managed_cache.hpp"
#include "runtime/ration.hpp"
#include "support/expect.hpp"

using namespace support;

TEST_CASE("A ledger is not made if any of its memory is refused", "[kv_cache][resources]") {
    const nk_kv_pool_t pool = ManagedCache(4, 16, 1).pool();
    nk_kv_ledger_t *ledger = nullptr;
    const std::function create = [&] { return nk_kv_ledger_create(&pool, 1, &ledger, nullptr); };
    std::size_t granted = 0;
    for (nk_status_t status = 0; (status = with_ration(granted, create).status) != NK_SUCCESS; ++granted) {
        expect_error(status, NK_ERROR_OUT_OF_MEMORY, "allocate");
        REQUIRE(ledger == nullptr);
    }
    CHECK(granted > 0);
    nk_kv_ledger_destroy(ledger);
}

TEST_CASE("An edit of a ledger that is refused memory changes nothing, and works later", "[kv_cache][resources]") {
    const Ids ids{0, 1};
    const Offsets offsets{0, 1, 61};
    const TokenList tokens(61, 1);
    nk_kv_sequence_t added = 0;
    nk_kv_table_t table{};
    const std::function<nk_status_t(ManagedCache &)> edits[] = {
        [&](ManagedCache &cache) { return nk_kv_ledger_add(cache.ledger(), nullptr, &added, nullptr); },
        [&](ManagedCache &cache) { return nk_kv_ledger_add(cache.ledger(), ids.data(), &added, nullptr); },
        [&](ManagedCache &cache) { return cache.append(0, ids, tokens, offsets); },
        [&](ManagedCache &cache) { return cache.plan(ids, offsets, table); },
    };
    for (const auto &edit : edits) {
        // A refused call keeps the memory that it was granted, so each ration starts from a new cache.
        for (std::size_t granted = 0;; ++granted) {
            CAPTURE(&edit - edits, granted);
            ManagedCache cache(8, 16, 1);
            succeed(cache.append(0, {cache.add()}, TokenList(20, 1), {}));
            cache.add(ids.data());
            const auto before = cache.state(ids);
            nk_release_scratch();
            const nk_status_t status = with_ration(granted, [&] { return edit(cache); }).status;
            if (status == NK_SUCCESS && granted > 0) break;
            expect_error(status, NK_ERROR_OUT_OF_MEMORY, "allocate");
            REQUIRE(cache.state(ids) == before);
            REQUIRE(cache.add() == 2);
            succeed(edit(cache));
        }
    }
}

TEST_CASE("A ledger commits and lets go of pages without allocating", "[kv_cache][resources]") {
    ManagedCache cache(8, 16, 1);
    nk_kv_table_t table{};
    const nk_kv_sequence_t id = cache.add();
    succeed(cache.plan({id}, {0, 128}, table));
    CHECK(with_ration(0, [&] { return cache.commit(); }).requests == 0);
    CHECK(with_ration(0, [&] { return nk_kv_ledger_keep(cache.ledger(), id, 40, 90, nullptr); }).requests == 0);
    CHECK(cache.free_pages() == 4);
    CHECK(with_ration(0, [&] { return nk_kv_ledger_remove(cache.ledger(), id, nullptr); }).requests == 0);
    CHECK(cache.free_pages() == 8);
}
