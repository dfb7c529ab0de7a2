// Queries, offsets, bands and masks shaped to suit a cache, and attention with them against a pack or pages.
#include "targets.hpp"

namespace fuzz {
namespace {

// The typed calls are stamped from one template, so that of f32 stands for them all.
void attend_typed(Choices &choices, const void *packed, const nk_attention_info_t &info) {
    size_t kv_heads = 0;
    size_t depth = 0;
    size_t segments = 0;
    CALL(nk_attention_packed_shape, packed, &kv_heads, &depth, &segments);
    const size_t heads = times(kv_heads, choices.extent(3));
    const size_t tokens = choices.extent(8);
    const auto offsets = make_offsets<std::uint32_t>(choices, segments, tokens);
    const size_t columns = times(heads, info.key_depth);
    const Array<float> queries(choices, times(tokens, columns));
    const Array<float> output(choices, tokens * columns);
    const Array<float> logarithms(choices, times(tokens, heads));
    const size_t first = choices.spoiled(choices.below(tokens * heads));
    const size_t end = choices.spoiled(SIZE_MAX, 2);
    CALL(nk_attention_packed_f32, heads, kv_heads, depth, offsets.get(), tokens, 1, choices.spoiled(SIZE_MAX, 2), 0,
         queries.get(), columns * sizeof(float), packed, output.get(), columns * sizeof(float), logarithms.get(), first,
         end);
}

} // namespace

void with_queries(Choices &choices, const nk_attention_info_t &cache, size_t keys,
                  const std::function<void(const AttentionCall &)> &attend) {
    nk_attention_t attention{};
    attention.size = sizeof attention;
    attention.heads = choices.spoiled(times(cache.kv_heads, choices.extent(4)));
    attention.segments = cache.segments;
    const size_t tokens = choices.spoiled(choices.extent(choices.one_in(8) ? 60 : 8));
    const auto offsets = make_offsets<std::uint32_t>(choices, cache.segments, tokens);
    if (!choices.one_in(8)) attention.query_offsets = offsets.get();
    attention.band = choices.among({NK_BAND_ALL, NK_BAND_CAUSAL, NK_BAND_WINDOW});
    if (attention.band == NK_BAND_WINDOW) {
        attention.keys_before = choices.spoiled(choices.below(40), 4);
        attention.keys_after = choices.spoiled(choices.below(40), 4);
    }
    attention.soft_cap = choices.among({0.0F, 0.0F, 30.0F});

    const bool has_extras = choices.one_in(3);
    const Array<float> per_head(choices, has_extras ? attention.heads : 0);
    const Dense mask(choices, choices.among({NK_TYPE_U8, NK_TYPE_U1, NK_TYPE_F32, NK_TYPE_F16}),
                     has_extras ? choices.among({size_t{1}, tokens, tokens * attention.heads}) : 0,
                     choices.spoiled(keys, 8));
    if (has_extras && choices.one_in(2)) attention.sinks = per_head.get();
    if (has_extras && choices.one_in(2)) attention.slopes = per_head.get();
    if (has_extras && choices.one_in(2)) attention.mask = &mask.in;

    const Dense queries(choices, choices.one_in(2) ? any_byte_type(choices) : cache.type, tokens,
                        times(attention.heads, cache.key_depth));
    const Dense output(choices, any_real_type(choices), tokens, times(attention.heads, cache.value_depth));
    const bool has_logarithms = choices.one_in(2);
    const Dense logarithms(choices, NK_TYPE_F32, has_logarithms ? tokens : 0, attention.heads);
    attend({&queries.in, &attention, &output.out, has_logarithms ? &logarithms.out : nullptr,
            Options(choices, NK_FLAG_ROUND_TO_BF16).get()});
}

void use_attention_pack(Choices &choices, const void *packed) {
    nk_attention_info_t info{};
    info.size = sizeof info;
    if (!CALL(nk_attention_packed_info, packed, &info)) fail("nk_attention_packed_info", "refused a sound pack");
    const Array<std::uint32_t> lengths(choices, info.segments);
    CALL(nk_attention_packed_lengths, packed, lengths.get(), info.segments);
    const auto attend = [&](const AttentionCall &call) {
        CALL(nk_attention, call.queries, packed, call.attention, call.output, call.log_sum_exp, call.options);
    };
    attempt([&] { with_queries(choices, info, info.tokens, attend); }, [&] { attend_typed(choices, packed, info); });
}

void use_pages(Choices &choices, const nk_kv_pool_t &pool, const nk_kv_table_t &table) {
    const nk_attention_info_t shape{0, pool.type, 0, pool.kv_heads, pool.key_depth, pool.value_depth, table.sequences,
                                    0, 0};
    with_queries(choices, shape, table.pages_per_sequence * pool.page_size, [&](const AttentionCall &call) {
        CALL(nk_attention_paged, call.queries, &pool, &table, call.attention, call.output, call.log_sum_exp,
             call.options);
    });
}

} // namespace fuzz
