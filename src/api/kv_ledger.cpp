// The calls of the managed KV cache.
#include "api/accesses.hpp"
#include "api/attention_arguments.hpp"
#include "ops/kv_cache/ledger.hpp"

#include <memory>
#include <new>
#include <nkernels/kv_ledger.h>

using namespace nk;
using kv_cache::Batch;
using kv_cache::Growth;
using kv_cache::Ledger;

struct nk_kv_ledger_t : Ledger {
    nk_kv_pool_t shape{}; // of the pools that it was made for
};

namespace {

// The pools of all layers, which follow each other.
struct Pools {
    nk_kv_pool_t first{};
    size_t page_bytes = 0;

    [[nodiscard]] Byte *data() const { return static_cast<Byte *>(first.data); }
    [[nodiscard]] nk_kv_pool_t of_layer(size_t layer) const {
        nk_kv_pool_t pool = first;
        pool.data = data() + layer * first.pages * page_bytes;
        return pool;
    }
};

// Calls body(), for a call that needs a ledger and takes neither flags nor parts.
template <class Body>
Status with_ledger(const void *ledger, const nk_options_t *options, const Body &body) {
    return with_options(options, 0, [&](const Call &call) {
        NK_TRY(require_one_part(call));
        NK_TRY(require_pointer(ledger, "ledger"));
        return body();
    });
}

Status read_shape(const nk_kv_pool_t *given, size_t layers, Pools &pools) {
    NK_TRY(nk_kv_page_bytes(given, &pools.page_bytes));
    NK_TRY(read_settings(given, pools.first, "pool"));
    if ((Checked(layers) * pools.first.pages * pools.page_bytes).fits()) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "%zu layers of %zu pages of %zu bytes overflow size_t", layers,
                   pools.first.pages, pools.page_bytes);
}

Status read_pools(const nk_kv_pool_t *given, const nk_kv_ledger_t &ledger, Pools &pools) {
    NK_TRY(read_shape(given, ledger.layers(), pools));
    const nk_kv_pool_t &pool = pools.first;
    if (pool.pages != ledger.pages() || pool.page_size != ledger.page_size())
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "pool has %zu pages of %zu tokens, but the ledger has %zu of %zu",
                       pool.pages, pool.page_size, ledger.pages(), ledger.page_size());
    const nk_kv_pool_t &own = ledger.shape;
    if (pool.type != own.type)
        return NK_FAIL(NK_ERROR_TYPE_MISMATCH, "pool has type %s, but the ledger was made for %s",
                       type_label(pool.type), type_label(own.type));
    if (pool.kv_heads != own.kv_heads || pool.key_depth != own.key_depth || pool.value_depth != own.value_depth)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH,
                       "pool has %zu heads of depths %zu and %zu, but the ledger was made for %zu of %zu and %zu",
                       pool.kv_heads, pool.key_depth, pool.value_depth, own.kv_heads, own.key_depth, own.value_depth);
    return pool.pages * pools.page_bytes != 0 ? require_pointer(pool.data, "pool->data") : NK_SUCCESS;
}

Status require_layer(const Ledger &ledger, size_t layer) {
    if (layer < ledger.layers()) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "layer is %zu, but the cache has %zu", layer, ledger.layers());
}

Status read_batch(const nk_kv_sequence_t *sequences, size_t count, Batch &batch) {
    if (count > UINT32_MAX)
        return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "count is %zu, but a batch has fewer than 2^32 sequences", count);
    batch = {sequences, count};
    return count != 0 ? require_pointer(sequences, "sequences") : NK_SUCCESS;
}

// Cuts `rows` tokens among the growth's batch.
Status read_tokens(const uint32_t *token_offsets, size_t rows, Growth &growth) {
    attention::Segments segments;
    NK_TRY(read_segments(token_offsets, nullptr, growth.batch.count, rows, false, "token_offsets", segments));
    growth.token_offsets = token_offsets;
    growth.tokens_each = segments.each;
    return NK_SUCCESS;
}

} // namespace

nk_status_t nk_kv_ledger_create(const nk_kv_pool_t *pool, size_t layers, nk_kv_ledger_t **ledger,
                                const nk_options_t *options) {
    return with_ledger(ledger, options, [&] {
        Pools pools;
        NK_TRY(read_shape(pool, layers, pools));
        if (layers == 0) return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "layers is 0, but a cache has at least one");
        if (pools.first.pages > INT32_MAX)
            return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "pool->pages is %zu, but a page id must fit an int32_t",
                           pools.first.pages);
        std::unique_ptr<nk_kv_ledger_t> made(new (std::nothrow) nk_kv_ledger_t);
        if (made == nullptr) return NK_FAIL(NK_ERROR_OUT_OF_MEMORY, "could not allocate a ledger");
        made->shape = pools.first;
        NK_TRY(made->open(pools.first.pages, pools.first.page_size, layers));
        store(ledger, made.release());
        return Status{NK_SUCCESS};
    });
}

void nk_kv_ledger_destroy(nk_kv_ledger_t *ledger) { delete ledger; }

size_t nk_kv_ledger_free_pages(const nk_kv_ledger_t *ledger) { return ledger != nullptr ? ledger->free_pages() : 0; }

nk_status_t nk_kv_ledger_add(nk_kv_ledger_t *ledger, const nk_kv_sequence_t *parent, nk_kv_sequence_t *sequence,
                             const nk_options_t *options) {
    return with_ledger(ledger, options, [&] {
        uint64_t id = 0;
        NK_TRY(require_pointer(sequence, "sequence"));
        NK_TRY(parent != nullptr ? ledger->fork(load<uint64_t>(parent), id) : ledger->add(id));
        store(sequence, id);
        return Status{NK_SUCCESS};
    });
}

nk_status_t nk_kv_ledger_keep(nk_kv_ledger_t *ledger, nk_kv_sequence_t sequence, size_t first, size_t end,
                              const nk_options_t *options) {
    return with_ledger(ledger, options, [&] {
        if (first > end) return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "first is %zu, which is after end, %zu", first, end);
        return ledger->keep(sequence, {first, end});
    });
}

nk_status_t nk_kv_ledger_remove(nk_kv_ledger_t *ledger, nk_kv_sequence_t sequence, const nk_options_t *options) {
    return with_ledger(ledger, options, [&] { return ledger->remove(sequence); });
}

nk_status_t nk_kv_ledger_table(const nk_kv_ledger_t *ledger, size_t layer, const nk_kv_sequence_t *sequences,
                               size_t count, uint32_t *lengths, int32_t *page_ids, size_t pages_per_sequence,
                               const nk_options_t *options) {
    return with_ledger(ledger, options, [&] {
        Batch batch;
        NK_TRY(require_layer(*ledger, layer));
        NK_TRY(read_batch(sequences, count, batch));
        if (count != 0) NK_TRY(require_pointer(lengths, "lengths"));
        const Checked id_bytes = Checked(page_ids != nullptr ? count : 0) * pages_per_sequence * sizeof(int32_t);
        if (!id_bytes.fits())
            return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "a table of %zu sequences and %zu pages_per_sequence is too large",
                           count, pages_per_sequence);
        Accesses accesses;
        accesses.writes(View::of_array(lengths, count), "lengths").writes(View(page_ids, id_bytes.value()), "page_ids");
        NK_TRY(accesses.reads(View::of_array(sequences, count), "sequences").status());
        return ledger->write_table(batch, layer, lengths, page_ids, pages_per_sequence);
    });
}

nk_status_t nk_kv_ledger_append(nk_kv_ledger_t *ledger, const nk_kv_pool_t *pool, size_t layer,
                                const nk_kv_sequence_t *sequences, size_t count, const nk_matrix_t *keys,
                                const nk_matrix_t *values, const uint32_t *token_offsets, const nk_options_t *options) {
    Pools pools;
    nk_kv_table_t table{};
    if (ledger != nullptr) ledger->drop_plan();
    NK_TRY(with_options(options, 0, [&](const Call &call) {
        // Once nk_kv_append has begun to write, only a progress callback can make it fail.
        Growth growth{.batch = {},
                      .layers = {layer, layer + 1},
                      .may_be_dropped = call.execution.progress != nullptr,
                      .omits_earlier_pages = true};
        attention::Tokens tokens;
        NK_TRY(require_one_part(call));
        NK_TRY(require_pointer(ledger, "ledger"));
        NK_TRY(read_pools(pool, *ledger, pools));
        NK_TRY(require_layer(*ledger, layer));
        NK_TRY(read_batch(sequences, count, growth.batch));
        NK_TRY(read_keys_and_values(keys, values, tokens));
        NK_TRY(read_tokens(token_offsets, tokens.keys.rows, growth));
        return ledger->plan(growth, table);
    }));
    // The copies go to free pages, so nothing is lost if nk_kv_append refuses its arguments. It is called outside
    // with_options, so that it sees the caller's floating-point mode and can hand that to the caller's callbacks.
    ledger->copy_shared_pages(pools.data(), pools.page_bytes);
    const nk_kv_pool_t written = pools.of_layer(layer);
    const Status status = nk_kv_append(&written, &table, keys, values, token_offsets, options);
    if (status == NK_SUCCESS) return nk_kv_ledger_commit(ledger, ledger->current_plan(), options);
    ledger->drop_plan();
    return status;
}

nk_status_t nk_kv_ledger_plan(nk_kv_ledger_t *ledger, const nk_kv_pool_t *pool, const nk_kv_sequence_t *sequences,
                              size_t count, const uint32_t *token_offsets, nk_kv_table_t *table, nk_kv_plan_t *plan,
                              const nk_options_t *options) {
    return with_ledger(ledger, options, [&] {
        Pools pools;
        Growth growth{.batch = {}, .layers = {0, ledger->layers()}};
        nk_kv_table_t planned{};
        NK_TRY(read_pools(pool, *ledger, pools));
        NK_TRY(read_batch(sequences, count, growth.batch));
        NK_TRY(require_pointer(token_offsets, "token_offsets"));
        NK_TRY(read_tokens(token_offsets, UINT32_MAX, growth));
        NK_TRY(require_sized(table, "table"));
        NK_TRY(require_pointer(plan, "plan"));
        NK_TRY(ledger->plan(growth, planned));
        store(plan, ledger->current_plan());
        ledger->copy_shared_pages(pools.data(), pools.page_bytes);
        return write_sized(table, planned, "table");
    });
}

nk_kv_plan_t nk_kv_ledger_current_plan(const nk_kv_ledger_t *ledger) {
    return ledger != nullptr ? ledger->current_plan() : 0;
}

nk_status_t nk_kv_ledger_commit(nk_kv_ledger_t *ledger, nk_kv_plan_t plan, const nk_options_t *options) {
    return with_ledger(ledger, options, [&] { return ledger->commit(plan); });
}
