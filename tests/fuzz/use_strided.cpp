// Attention against the caller's own cache, with a few strides, offsets, listed rows, lengths and blocks spoiled. Each
// buffer spans just what its strides reach. A result must have the bits that a pack of the same keys gives.
#include "targets.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace fuzz {
namespace {

constexpr const char *name = "nk_attention_strided";

// Parts share out the keys of a head in spans of this many.
constexpr size_t span_keys = 512;

// A stride of 0 lets a few bytes hold any number of keys, and attention rightly takes time for each of them.
constexpr size_t most_keys = 8 * span_keys;

size_t bytes_of(nk_type_t type) { return nk_type_bits(type) / 8; }

// The bytes of a row of blocks, or else its elements.
size_t columns_of(const nk_kv_rows_t &rows) {
    nk_gguf_info_t info{sizeof info, nullptr, 0, 0, 0};
    if (rows.blocks == 0 || nk_gguf_info(rows.blocks, &info) != NK_SUCCESS) return rows.depth;
    return times(rows.depth / info.block_elements, info.block_bytes);
}

nk_kv_rows_t any_format(Choices &choices, size_t deepest) {
    nk_kv_rows_t rows{};
    if (choices.one_in(5)) {
        rows.type = choices.spoiled<nk_type_t>(NK_TYPE_U8);
        rows.blocks = choices.spoiled<nk_gguf_t>(choices.among({NK_GGUF_Q8_0, NK_GGUF_Q4_0}), 16);
        rows.depth = choices.spoiled(32 * choices.extent(1 + deepest / 32), 16);
    } else {
        rows.type = choices.spoiled(choices.one_in(3) ? any_byte_type(choices) : any_real_type(choices));
        // Whole vectors of adjacent channels are read in place.
        rows.depth = choices.spoiled(choices.one_in(2) ? 16 * choices.extent(deepest / 16) : choices.extent(deepest));
    }
    return rows;
}

// Lays the axes out in any order and direction, with gaps or repeated, and returns the memory that they reach.
Heap lay_out(Choices &choices, const nk_kv_strided_t &cache, nk_kv_rows_t &rows) {
    struct Axis {
        size_t count;
        std::ptrdiff_t *stride;
    };
    std::array<Axis, 4> axes = {{{columns_of(rows), &rows.channel_stride},
                                 {cache.kv_heads, &rows.head_stride},
                                 {cache.tokens, &rows.token_stride},
                                 {cache.segments, &rows.segment_stride}}};
    const bool is_plain = !choices.one_in(rows.blocks != 0 ? 32 : 4);
    for (size_t place = is_plain ? 1 : 0; place < axes.size(); ++place)
        std::swap(axes[place], axes[place + choices.below(axes.size() - place)]);

    size_t span = bytes_of(rows.type);
    size_t below = 0; // how far the negative strides reach
    bool overflows = false;
    for (const auto &[count, stride] : axes) {
        const bool is_channel = stride == &rows.channel_stride;
        size_t step = span;
        if (!is_channel || !is_plain) {
            step = choices.among({span, span, span, span + 1, span + 16, -span, -span - 3, size_t{0}});
            step = choices.spoiled(step, 48);
        }
        *stride = static_cast<std::ptrdiff_t>(step);
        if (is_channel && step == 0) step = bytes_of(rows.type);
        const bool is_negative = step > PTRDIFF_MAX;
        size_t reach = 0;
        overflows |= __builtin_mul_overflow(is_negative ? -step : step, count - (count != 0 ? 1 : 0), &reach);
        overflows |= __builtin_add_overflow(span, reach, &span) || span > PTRDIFF_MAX;
        if (is_negative) below += reach;
    }
    // No memory is that large, so the library must refuse such strides without reading anything.
    const bool is_unread =
        overflows || std::any_of(axes.begin(), axes.end(), [](Axis axis) { return axis.count == 0; });
    Heap memory(choices, is_unread ? 0 : span);
    rows.data = is_unread ? (choices.one_in(2) ? nullptr : memory.data()) : memory.data() + below;
    return memory;
}

// Runs of consecutive tokens, some of which begin below 0.
Array<std::int32_t> any_rows(Choices &choices, size_t count, size_t tokens) {
    const size_t longest_run = choices.among<size_t>({40, 3, 300});
    const size_t lead = tokens == 0 || choices.one_in(3) ? 3 : 0;
    std::int64_t token = 0;
    size_t left = 0;
    Array<std::int32_t> rows(choices, count, [&](size_t) {
        if (left-- == 0 || ++token == static_cast<std::int64_t>(tokens)) {
            left = choices.below(longest_run);
            token = static_cast<std::int64_t>(choices.below(tokens + lead) - lead);
        }
        return token;
    });
    if (count != 0 && choices.one_in(8))
        rows[choices.below(count)] = static_cast<std::int32_t>(choices.one_in(2) ? tokens : choices.wild());
    return rows;
}

size_t slot_of(const nk_kv_strided_t &cache, size_t segment) {
    if (cache.key_offsets != nullptr) return cache.key_offsets[segment + 1] - cache.key_offsets[segment];
    return cache.rows != nullptr ? cache.listed : cache.tokens;
}

// The token of each key of one segment, in a cache that the library has taken.
std::vector<std::int64_t> tokens_of(const nk_kv_strided_t &cache, size_t segment) {
    std::vector<std::int64_t> tokens(cache.key_lengths != nullptr ? cache.key_lengths[segment]
                                                                  : slot_of(cache, segment));
    const size_t first = cache.key_offsets != nullptr ? cache.key_offsets[segment] : 0;
    for (size_t key = 0; key < tokens.size(); ++key) {
        tokens[key] =
            cache.rows != nullptr ? cache.rows[segment * cache.listed + key] : static_cast<std::int64_t>(first + key);
        require(tokens[key] < static_cast<std::int64_t>(cache.tokens), name, "took a key beyond the last token");
    }
    return tokens;
}

// Appends all the heads of one token as f32, or zeros for a negative token.
void append_token(const nk_kv_rows_t &rows, size_t heads, size_t segment, std::int64_t token, std::vector<float> &to) {
    to.resize(to.size() + heads * rows.depth);
    for (size_t head = 0; head < heads && token >= 0 && rows.depth != 0; ++head) {
        const std::ptrdiff_t offset = static_cast<std::ptrdiff_t>(segment) * rows.segment_stride +
                                      token * rows.token_stride + static_cast<std::ptrdiff_t>(head) * rows.head_stride;
        const nk_matrix_t row{static_cast<const std::uint8_t *>(rows.data) + offset,
                              rows.type,
                              NK_STORAGE_STRIDED,
                              1,
                              columns_of(rows),
                              0,
                              rows.channel_stride,
                              0};
        const nk_format_t format{sizeof format, NK_ENCODING_GGUF, rows.blocks, 0, 0, 0, 0, 0, 0, 0};
        const nk_encoded_t parts{sizeof parts, 1, &format, &row, nullptr, nullptr, nullptr, nullptr};
        const nk_matrix_t blocks{&parts, NK_TYPE_F32, NK_STORAGE_ENCODED, 1, rows.depth, 0, 0, 0};
        const nk_output_t target{&to[to.size() - (heads - head) * rows.depth], NK_TYPE_F32, 0, 1, rows.depth, 0, 0};
        require(nk_convert(rows.blocks != 0 ? &blocks : &row, &target, nullptr) == NK_SUCCESS, name,
                "took a row that nk_convert refuses");
    }
}

// That of the pack whose bits attention_strided.h promises.
nk_type_t pack_type(const nk_kv_strided_t &cache) {
    const nk_type_t type = cache.keys.type == cache.values.type ? cache.keys.type : NK_TYPE_F32;
    if (type == NK_TYPE_BF16 || type == NK_TYPE_E4M3 || type == NK_TYPE_I8) return NK_TYPE_BF16;
    return type == NK_TYPE_F16 ? NK_TYPE_F16 : NK_TYPE_F32;
}

Bytes pack_of(const nk_kv_strided_t &cache) {
    std::vector<float> keys;
    std::vector<float> values;
    std::vector<std::uint32_t> offsets = {0};
    for (size_t segment = 0; segment < cache.segments; ++segment) {
        const std::vector<std::int64_t> tokens = tokens_of(cache, segment);
        offsets.push_back(offsets.back() + static_cast<std::uint32_t>(tokens.size()));
        if (times(times(offsets.back(), cache.kv_heads), 1 + cache.keys.depth + cache.values.depth) > 2 * most_checked)
            throw TooLarge{};
        for (const std::int64_t token : tokens) {
            append_token(cache.keys, cache.kv_heads, segment, token, keys);
            append_token(cache.values, cache.kv_heads, segment, token, values);
        }
    }
    const auto matrix_of = [&](const std::vector<float> &elements, size_t depth) {
        const size_t columns = times(cache.kv_heads, depth);
        return nk_matrix_t{elements.data(),
                           NK_TYPE_F32,
                           NK_STORAGE_STRIDED,
                           offsets.back(),
                           columns,
                           static_cast<std::ptrdiff_t>(columns * sizeof(float)),
                           0,
                           0};
    };
    const nk_matrix_t key_matrix = matrix_of(keys, cache.keys.depth);
    const nk_matrix_t value_matrix = matrix_of(values, cache.values.depth);
    size_t bytes = 0;
    if (!CALL(nk_attention_pack_size, pack_type(cache), cache.kv_heads, cache.keys.depth, cache.values.depth,
              offsets.back(), cache.segments, &bytes) ||
        bytes > 16 * largest_buffer)
        throw TooLarge{};
    Bytes pack(bytes);
    if (!CALL(nk_attention_pack, &key_matrix, &value_matrix, cache.kv_heads, offsets.data(), nullptr, cache.segments,
              pack_type(cache), pack.data(), bytes, nullptr))
        throw TooLarge{};
    return pack;
}

// A row for each query token, of `listed` bytes, which hides the keys that the list of rows leaves out.
Bytes mask_of(const nk_kv_strided_t &cache, const nk_attention_t &attention, size_t queries) {
    Bytes mask(queries * cache.listed, 1);
    const auto boundary = [&](size_t segment) -> size_t {
        return attention.query_offsets != nullptr ? attention.query_offsets[segment]
                                                  : queries / cache.segments * segment;
    };
    for (size_t segment = 0; segment < cache.segments; ++segment) {
        const std::vector<std::int64_t> tokens = tokens_of(cache, segment);
        for (size_t query = boundary(segment); query < boundary(segment + 1); ++query)
            for (size_t key = 0; key < tokens.size(); ++key)
                mask[query * cache.listed + key] = tokens[key] >= 0 ? 1 : 0;
    }
    return mask;
}

// The pack's results go over the call's own, so the rows that both must leave alone stay equal.
void compare_with_pack(const nk_kv_strided_t &cache, const AttentionCall &call) {
    if (call.queries->rows > most_keys || cache.segments > most_keys) return;
    nk_attention_t attention = *call.attention;
    const Bytes hidden = cache.rows != nullptr ? mask_of(cache, attention, call.queries->rows) : Bytes();
    const nk_matrix_t mask{hidden.data(),
                           NK_TYPE_U8,
                           NK_STORAGE_STRIDED,
                           call.queries->rows,
                           cache.listed,
                           static_cast<std::ptrdiff_t>(cache.listed),
                           0,
                           0};
    if (std::count(hidden.begin(), hidden.end(), 0) != 0) {
        if (attention.mask != nullptr) return; // a pack takes only one mask
        attention.mask = &mask;
    }
    const auto results = [&] {
        std::vector<double> all = numbers_of(*call.output);
        if (call.log_sum_exp != nullptr)
            for (const double number : numbers_of(*call.log_sum_exp)) all.push_back(number);
        return all;
    };
    const std::vector<double> found = results();
    nk_options_t whole = *call.options;
    whole.part = whole.parts = 0;
    require(CALL(nk_attention, call.queries, pack_of(cache).data(), &attention, call.output, call.log_sum_exp, &whole),
            name, "took arguments that nk_attention refuses");
    require(are_alike(found, results()), name, "disagrees with nk_attention");
}

void attend(Choices &choices, nk_kv_strided_t cache, const AttentionCall &call) {
    nk_options_t options = *call.options;
    const bool shares = choices.one_in(2) && CALL(nk_attention_shared_size, &cache, call.attention, call.queries->rows,
                                                  nullptr, &cache.shared_bytes);
    const size_t misalignment = choices.among<size_t>({0, 1, 16});
    cache.shared_bytes = shares ? choices.spoiled(cache.shared_bytes, 16) : 0;
    const Heap shared(choices, std::max(cache.shared_bytes, cache.shared_bytes + misalignment));
    if (shares) {
        cache.shared = shared.data() + misalignment;
        std::memset(cache.shared, 0, cache.shared_bytes);
        options.parts = 2 + choices.below(7);
        options.part = choices.below(options.parts);
    }
    // The second round finds the shared memory as the first left it.
    for (size_t round = 0; round < (shares ? 2 : 1); ++round) {
        const std::vector<Region> regions = {region_of(call.output), region_of(call.log_sum_exp), region_of(shared)};
        if (round != 0) std::memset(call.output->data, 0x3C, regions[0].size);
        if (!judge_parts(name, options, regions, [&](const nk_options_t *some) {
                return nk_attention_strided(call.queries, &cache, call.attention, call.output, call.log_sum_exp, some);
            }))
            return;
    }
    compare_with_pack(cache, call);
}

} // namespace

void use_strided_cache(Choices &choices) {
    const bool is_long = choices.one_in(4);
    nk_kv_strided_t cache{};
    cache.size = sizeof cache;
    cache.segments = choices.spoiled(choices.extent(is_long ? 2 : 4));
    cache.tokens = choices.spoiled(is_long ? span_keys + choices.below(2 * span_keys) : choices.extent(200), 32);
    cache.kv_heads = choices.spoiled(choices.extent(is_long ? 2 : 3));
    cache.keys = any_format(choices, is_long ? 16 : 64);
    cache.values = choices.one_in(2) ? any_format(choices, is_long ? 16 : 64) : cache.keys;
    const Heap keys = lay_out(choices, cache, cache.keys);
    const Heap values = lay_out(choices, cache, cache.values);

    const bool has_list = choices.one_in(3);
    const bool has_offsets = choices.one_in(has_list ? 32 : 2);
    const bool has_lengths = choices.one_in(2);
    if (has_list || choices.one_in(64)) cache.listed = choices.spoiled(choices.extent(is_long ? 3 * span_keys : 200));
    const auto rows = any_rows(choices, has_list ? times(cache.segments, cache.listed) : 0, cache.tokens);
    const auto offsets = make_offsets<std::uint32_t>(choices, has_offsets ? cache.segments : 0, cache.tokens);
    if (has_list) cache.rows = rows.get();
    if (has_offsets) cache.key_offsets = offsets.get();
    const Array<std::uint32_t> lengths(choices, has_lengths ? cache.segments : 0, [&](size_t segment) {
        const size_t slot = slot_of(cache, segment);
        return choices.spoiled(slot - choices.below(1 + choices.below(slot + 1)), 32);
    });
    if (has_lengths) cache.key_lengths = lengths.get();

    const size_t longest = has_list ? cache.listed : cache.tokens;
    if (longest > most_keys && longest <= UINT32_MAX) throw TooLarge{};
    const nk_type_t query_type =
        bytes_of(cache.keys.type) != 0 && cache.keys.blocks == 0 ? cache.keys.type : NK_TYPE_F32;
    with_queries(choices,
                 {0, query_type, 0, cache.kv_heads, cache.keys.depth, cache.values.depth, cache.segments, 0, 0},
                 longest, [&](const AttentionCall &call) { attend(choices, cache, call); });
}

} // namespace fuzz
