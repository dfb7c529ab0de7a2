// The jobs of attention against the caller's own cache: rows that it reads in place, rows that it must gather, and
// keys that parts share out.
#include "runtime/jobs.hpp"

#include <cstring>

namespace support {

void add_strided_jobs(Jobs &jobs, const Shape &shape) {
    constexpr std::size_t heads = 4;
    const nk_matrix_t queries = jobs.input(NK_TYPE_F32, shape.rows, heads * shape.depth);
    auto settings = sized<nk_attention_t>();
    settings.heads = heads;
    settings.segments = 1;
    settings.band = NK_BAND_CAUSAL;
    const auto add = [&](const std::string &form, const nk_kv_strided_t &cache) {
        jobs.add("strided attention" + form, Sharing::parts_too,
                 [=, y = jobs.output(NK_TYPE_F32, shape.rows, queries.columns),
                  sums = jobs.output(NK_TYPE_F32, shape.rows, heads)](const nk_options_t *options) {
                     return nk_attention_strided(&queries, &cache, &settings, &y, &sums, options);
                 });
    };
    const auto rows_of = [&](const nk_matrix_t &rows, nk_gguf_t blocks) {
        return nk_kv_rows_t{rows.data, rows.type, blocks, shape.depth, 0, rows.row_stride, 0, 0};
    };
    auto cache = sized<nk_kv_strided_t>();
    cache.keys = cache.values = rows_of(jobs.input(NK_TYPE_F32, shape.columns, shape.depth), 0);
    cache.segments = cache.kv_heads = 1;
    cache.tokens = shape.columns;
    add("", cache);

    // The list goes backwards and leaves a few keys out. These bytes make every scale of a block finite.
    auto *const listed = static_cast<std::int32_t *>(jobs.memory(shape.columns * sizeof(std::int32_t)));
    for (std::size_t key = 0; key < shape.columns; ++key)
        listed[key] = key % 50 == 1 ? -1 : static_cast<std::int32_t>(shape.columns - 1 - key);
    cache.rows = listed;
    cache.listed = shape.columns;
    cache.keys =
        rows_of(jobs.input(NK_TYPE_U8, shape.columns, shape.depth / 32 * 34, {17, 14, 3, 20, 29}), NK_GGUF_Q8_0);
    succeed(nk_attention_shared_size(&cache, &settings, shape.rows, nullptr, &cache.shared_bytes));
    cache.shared = std::memset(jobs.memory(cache.shared_bytes), 0, cache.shared_bytes);
    add(" of listed blocks, with shared memory", cache);
}

} // namespace support
