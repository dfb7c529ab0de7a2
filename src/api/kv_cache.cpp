// The paged cache's calls.
#include "api/attention_arguments.hpp"
#include "base/checked.hpp"
#include "dispatch/table.hpp"
#include "runtime/scratch.hpp"

#include <algorithm>
#include <nkernels/kv_cache.h>

using namespace nk;

namespace {

struct Pages {
    nk_kv_pool_t pool{};
    size_t page_bytes = 0;
    attention::Cache cache;

    [[nodiscard]] size_t bytes() const { return pool.pages * page_bytes; }
    [[nodiscard]] Byte *data() const { return static_cast<Byte *>(pool.data); }

    // The entries of the table that hold some positions.
    [[nodiscard]] Range entries(Range positions) const {
        return positions.empty() ? Range{}
                                 : Range{positions.begin / pool.page_size, divide_up(positions.end, pool.page_size)};
    }
};

Status read_page_shape(const nk_kv_pool_t *given, Pages &pages) {
    const nk_kv_pool_t &pool = pages.pool;
    NK_TRY(read_settings(given, pages.pool, "pool"));
    const KvBlock block{pool.type, pool.key_depth, pool.value_depth};
    NK_TRY(require_block(block));
    if (pool.page_size == 0 || pool.page_size % block_tokens != 0)
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "pool->page_size is %zu, but must be a positive multiple of %zu",
                       pool.page_size, block_tokens);
    const Checked bytes = Checked(pool.page_size / block_tokens) * pool.kv_heads * attention::room_for(block);
    if (!bytes.fits() || pool.page_size > UINT32_MAX)
        return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "a page with a page_size of %zu and %zu kv_heads is too large",
                       pool.page_size, pool.kv_heads);
    pages.page_bytes = bytes.value();
    pages.cache = {block, block.bytes(), pool.kv_heads, pages.data()};
    pages.cache.page_blocks = static_cast<uint32_t>(pool.page_size / block_tokens);
    return NK_SUCCESS;
}

Status read_pool(const nk_kv_pool_t *given, Pages &pages) {
    NK_TRY(read_page_shape(given, pages));
    if (!(Checked(pages.pool.pages) * pages.page_bytes).fits())
        return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "pool->pages, %zu of %zu bytes, overflow size_t", pages.pool.pages,
                       pages.page_bytes);
    return pages.bytes() != 0 ? require_pointer(pages.pool.data, "pool->data") : NK_SUCCESS;
}

Status read_pages(const nk_kv_pool_t *pool, const nk_kv_table_t *given, Pages &pages) {
    nk_kv_table_t table{};
    NK_TRY(read_pool(pool, pages));
    NK_TRY(require_pointer(given, "table"));
    NK_TRY(read_sized(given, &table, sizeof table, "table"));
    if (table.sequences > UINT32_MAX || !(Checked(table.sequences) * table.pages_per_sequence * sizeof(int32_t)).fits())
        return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "a table of %zu sequences and %zu pages_per_sequence is too large",
                       table.sequences, table.pages_per_sequence);
    if (table.sequences != 0) NK_TRY(require_pointer(table.lengths, "table->lengths"));
    if (table.sequences * table.pages_per_sequence != 0) NK_TRY(require_pointer(table.page_ids, "table->page_ids"));
    attention::Cache &cache = pages.cache;
    cache.segments = table.sequences;
    cache.lengths = table.lengths;
    cache.page_ids = table.page_ids;
    cache.pages_per_sequence = table.pages_per_sequence;
    for (size_t sequence = 0; sequence < table.sequences; ++sequence)
        if (pages.entries({0, cache.length(sequence)}).end > table.pages_per_sequence)
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE,
                           "table->lengths[%zu] is %zu, but a sequence has %zu pages of %zu tokens", sequence,
                           cache.length(sequence), table.pages_per_sequence, pages.pool.page_size);
    return NK_SUCCESS;
}

Status require_pages(const Pages &pages, size_t sequence, Range positions) {
    const Range entries = pages.entries(positions);
    for (size_t entry = entries.begin; entry < entries.end; ++entry)
        if (const int32_t id = pages.cache.page_id(sequence, entry);
            id < 0 || static_cast<size_t>(id) >= pages.pool.pages)
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "table->page_ids[%zu][%zu] is %d, but the pool has %zu pages%s",
                           sequence, entry, id, pages.pool.pages,
                           id == -1 ? "; -1 stands for a page that was released or never given" : "");
    return NK_SUCCESS;
}

Status require_written_pages(const Pages &pages, const attention::Segments &added) {
    const attention::Cache &cache = pages.cache;
    const auto positions = [&](size_t sequence) {
        return Range{cache.length(sequence) - added.rows(sequence).size(), cache.length(sequence)};
    };
    size_t count = 0;
    for (size_t sequence = 0; sequence < cache.segments; ++sequence) {
        if (added.rows(sequence).size() > cache.length(sequence))
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "table->lengths[%zu] is %zu, but must count the %zu new tokens",
                           sequence, cache.length(sequence), added.rows(sequence).size());
        NK_TRY(require_pages(pages, sequence, positions(sequence)));
        count += pages.entries(positions(sequence)).size();
    }
    if (count <= 1) return NK_SUCCESS;
    Scratch scratch;
    NK_TRY(scratch.borrow(count * sizeof(int32_t)));
    auto *const ids = reinterpret_cast<int32_t *>(scratch.data());
    int32_t *end = ids;
    for (size_t sequence = 0; sequence < cache.segments; ++sequence)
        for (Range entries = pages.entries(positions(sequence)); !entries.empty(); ++entries.begin)
            *end++ = cache.page_id(sequence, entries.begin);
    std::sort(ids, end);
    const int32_t *const twice = std::adjacent_find(ids, end);
    if (twice == end) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_OVERLAP, "table->page_ids would have page %d written twice: copy a shared page first",
                   *twice);
}

} // namespace

nk_status_t nk_kv_page_bytes(const nk_kv_pool_t *pool, size_t *bytes) {
    Pages pages;
    NK_TRY(read_page_shape(pool, pages));
    NK_TRY(require_pointer(bytes, "bytes"));
    *bytes = pages.page_bytes;
    return NK_SUCCESS;
}

nk_status_t nk_kv_append(const nk_kv_pool_t *pool, const nk_kv_table_t *table, const nk_matrix_t *keys,
                         const nk_matrix_t *values, const uint32_t *token_offsets, const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        Pages pages;
        attention::Tokens tokens;
        const attention::Cache &cache = pages.cache;
        NK_TRY(read_pages(pool, table, pages));
        NK_TRY(read_keys_and_values(keys, values, tokens));
        NK_TRY(require_columns(tokens.keys.columns, cache.kv_heads, cache.block.key_depth, "keys"));
        NK_TRY(require_columns(tokens.values.columns, cache.kv_heads, cache.block.value_depth, "values"));
        NK_TRY(read_segments(token_offsets, nullptr, cache.segments, tokens.keys.rows, true, "token_offsets",
                             tokens.segments));
        NK_TRY(require_written_pages(pages, tokens.segments));
        Accesses accesses;
        accesses.writes(View(pages.data(), pages.bytes()), "pool->data");
        accesses.reads(tokens.keys, "keys").reads(tokens.values, "values");
        accesses.reads(View::of_array(token_offsets, cache.segments + 1), "token_offsets");
        NK_TRY(reads_page_table(accesses, cache).status());
        return attention::store_tokens(kernel_table(), tokens, cache, pages.data(),
                                       call.execution.share({0, cache.segments * cache.kv_heads}, 1), call.execution);
    });
}

nk_status_t nk_kv_copy_page(const nk_kv_pool_t *pool, size_t source, size_t target) {
    Pages pages;
    NK_TRY(read_pool(pool, pages));
    if (larger(source, target) >= pages.pool.pages)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "source is page %zu and target page %zu, but the pool has %zu pages",
                       source, target, pages.pool.pages);
    if (source != target && pages.page_bytes != 0)
        std::memcpy(pages.data() + target * pages.page_bytes, pages.data() + source * pages.page_bytes,
                    pages.page_bytes);
    return NK_SUCCESS;
}

nk_status_t nk_attention_paged(const nk_matrix_t *queries, const nk_kv_pool_t *pool, const nk_kv_table_t *table,
                               const nk_attention_t *attention, const nk_output_t *output,
                               const nk_output_t *log_sum_exp, const nk_options_t *options) {
    return with_options(options, NK_FLAG_ROUND_TO_BF16, [&](const Call &call) {
        Pages pages;
        attention::AttentionProblem problem;
        NK_TRY(read_pages(pool, table, pages));
        const attention::Cache &cache = problem.cache = pages.cache;
        NK_TRY(read_attention(queries, attention, output, log_sum_exp, call, problem));
        for (size_t sequence = 0; sequence < cache.segments; ++sequence)
            NK_TRY(require_pages(pages, sequence,
                                 problem.band.reach(problem.segments.rows(sequence).size(), cache.length(sequence))));
        return run_attention(problem, View(pages.data(), pages.bytes()), "pool->data", call);
    });
}
