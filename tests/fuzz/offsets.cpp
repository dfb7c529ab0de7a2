// Offsets, lengths, ids, probes, strides and page tables come from callers' data. This target spoils a few, beside
// buffers that are just as large as their descriptors say.
#include "targets.hpp"

namespace fuzz {
namespace {

// Keys and values for a cache. Without depth, any number of rows and heads is small.
struct Tokens {
    size_t heads;
    size_t key_depth;
    size_t value_depth;
    Dense keys;
    Dense values;

    Tokens(Choices &choices, size_t rows)
        : heads(choices.spoiled(choices.extent(3))), key_depth(choices.spoiled(choices.extent(36))),
          value_depth(choices.one_in(2) ? choices.spoiled(choices.extent(36)) : key_depth),
          keys(choices, any_byte_type(choices), rows, times(heads, key_depth)),
          values(choices, any_byte_type(choices), rows, times(heads, value_depth)) {}
};

// The typed call has no sizes to check against, so it gets only offsets that the general one has taken.
void pack_in_windows(Choices &choices, const Tokens &tokens, const std::uint32_t *offsets, const std::uint32_t *lengths,
                     size_t segments) {
    const size_t rows = tokens.keys.in.rows;
    const size_t columns = tokens.keys.in.columns;
    const Array<float> both(choices, times(rows, columns));
    size_t bytes = 0;
    if (!CALL(nk_attention_pack_size_f32, tokens.heads, tokens.key_depth, rows, segments, &bytes)) return;
    const Heap pack(choices, bytes);
    const size_t cuts[] = {0, choices.spoiled(choices.below(segments * tokens.heads + 1)), SIZE_MAX};
    for (const size_t window : {1, 0})
        if (!CALL(nk_attention_pack_f32, tokens.heads, tokens.key_depth, offsets, lengths, segments, both.get(),
                  columns * sizeof(float), both.get(), columns * sizeof(float), pack.data(), cuts[window],
                  cuts[window + 1]))
            return;
    use_attention_pack(choices, pack.data());
}

void pack_and_attend(Choices &choices) {
    const size_t rows = choices.spoiled(choices.extent(300), 32);
    const Tokens tokens(choices, rows);
    const size_t segments = choices.extent(5);
    const auto offsets = make_offsets<std::uint32_t>(choices, segments, rows);
    const Array<std::uint32_t> lengths(choices, segments, [&](size_t segment) {
        return choices.spoiled(choices.below(size_t{offsets[segment + 1] - offsets[segment]} + 1), 32);
    });
    const std::uint32_t *const given_offsets = choices.one_in(8) ? nullptr : offsets.get();
    const std::uint32_t *const given_lengths = choices.one_in(2) ? lengths.get() : nullptr;
    size_t held = given_offsets != nullptr ? offsets[segments] - offsets[0] : rows;
    if (given_lengths != nullptr) {
        held = 0;
        for (size_t segment = 0; segment < segments; ++segment) held += lengths[segment];
    }
    const nk_type_t type = any_cache_type(choices);
    size_t bytes = 0;
    CALL(nk_attention_pack_size, type, tokens.heads, tokens.key_depth, tokens.value_depth, held < rows ? held : rows,
         segments, &bytes);
    const Heap pack(choices, choices.spoiled(bytes));
    Options options(choices);
    for (options.part = 0; options.part == 0 || options.part < options.parts; ++options.part)
        if (!CALL(nk_attention_pack, &tokens.keys.in, &tokens.values.in, tokens.heads, given_offsets, given_lengths,
                  segments, type, pack.data(), pack.size(), &options))
            return;
    use_attention_pack(choices, pack.data());
    if (given_offsets != nullptr && choices.one_in(4))
        pack_in_windows(choices, tokens, given_offsets, given_lengths, segments);
}

void append_and_attend(Choices &choices) {
    const size_t rows = choices.spoiled(choices.extent(40));
    const Tokens tokens(choices, rows);
    const size_t sequences = choices.extent(3);
    const size_t each = 1 + choices.extent(10);
    nk_kv_pool_t pool{sizeof pool,
                      nullptr,
                      choices.spoiled(sequences * each),
                      choices.spoiled(16 * (1 + choices.below(2)), 16),
                      any_cache_type(choices),
                      0,
                      tokens.heads,
                      tokens.key_depth,
                      tokens.value_depth};
    size_t page_bytes = 0;
    if (!CALL(nk_kv_page_bytes, &pool, &page_bytes)) return;
    const Heap pages(choices, times(pool.pages, page_bytes));
    pool.data = pages.data();

    const auto offsets = make_offsets<std::uint32_t>(choices, sequences, rows);
    const Array<std::uint32_t> lengths(choices, sequences, [&](size_t sequence) {
        const size_t added = offsets[sequence + 1] - offsets[sequence];
        const size_t room = each * pool.page_size;
        return choices.spoiled(added + choices.below(room > added ? room - added + 1 : 0), 32);
    });
    const size_t turn = choices.byte();
    const Array<std::int32_t> page_ids(choices, sequences * each, [&](size_t entry) {
        return choices.spoiled((entry + turn) % (sequences * each), 32);
    });
    const nk_kv_table_t table{sizeof table, sequences, lengths.get(), page_ids.get(), each};
    CALL(nk_kv_append, &pool, &table, &tokens.keys.in, &tokens.values.in, choices.one_in(8) ? nullptr : offsets.get(),
         Options(choices).get());
    const size_t source = choices.spoiled(choices.below(pool.pages), 16);
    CALL(nk_kv_copy_page, &pool, source, choices.spoiled(choices.below(pool.pages), 16));
    use_pages(choices, pool, table);
}

void reach_into_rows(Choices &choices) {
    const size_t rows = choices.spoiled(choices.extent(300), 8);
    const size_t depth = choices.spoiled(choices.extent(80));
    use_with_ids(choices, Dense(choices, any_element_type(choices), rows, depth).in);
}

// Searches up to three matrices, which may be strided, packed or compressed, and which now and then do not agree.
void search_index(Choices &choices) {
    // Only among hundreds of f32 rows does a search screen them, and only rows without depth can be countless.
    const bool is_tall = choices.one_in(8);
    const size_t depth = choices.extent(is_tall ? 8 : 80);
    const nk_type_t type = is_tall || choices.one_in(3) ? NK_TYPE_F32 : any_element_type(choices);
    const size_t bits = choices.among<size_t>({0, 0, 0, 1, 4, 8}); // 0 for plain rows
    std::vector<Dense> originals;
    std::vector<Heap> packs;
    std::vector<nk_matrix_t> sources;
    for (size_t count = 1 + choices.below(3); count != 0; --count) {
        const size_t rows =
            is_tall ? 512 + choices.below(600) : choices.spoiled(choices.extent(100), depth == 0 ? 2 : 64);
        const nk_type_t own_type = choices.one_in(32) ? any_element_type(choices) : type;
        const size_t own_bits = choices.one_in(32) ? choices.among<size_t>({0, 1, 4, 8}) : bits;
        nk_matrix_t &source =
            sources.emplace_back(originals.emplace_back(choices, own_type, rows, choices.spoiled(depth)).in);
        if (own_bits == 0 && choices.one_in(2)) continue;
        packs.push_back(own_bits != 0 ? compress(choices, source, own_bits) : pack_plainly(choices, source));
        require(CALL(nk_packed_view, packs.back().data(), &source), "nk_packed_view", "refused a new pack");
    }
    if (choices.one_in(2))
        use_lists(choices, sources, Contents::genuine);
    else
        use_radius(choices, sources.front(), Contents::genuine);
}

} // namespace

void fuzz_offsets(Choices &choices) {
    choices.among({pack_and_attend, append_and_attend, reach_into_rows, search_index, search_index, use_strided_cache,
                   use_strided_cache})(choices);
}

} // namespace fuzz
