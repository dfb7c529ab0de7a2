// Attention against packed, paged or strided keys and values, and merging shards of keys. attention.h has the
// definitions.
//
//     auto [output, log_sum_exp] = attention(queries, cache, Attention(heads).causal(), pool);
//
// A cache is an AttentionPackedMatrix, an AttentionPackedView, a PagedLayer or a StridedCache.
#pragma once

#include <nkernels/attention_strided.h>
#include <nkernels/cpp/matrix.hpp>
#include <nkernels/cpp/options.hpp>
#include <nkernels/kv_cache.h>

#include <cstring>
#include <optional>

namespace nkernels {

// What a cache shows to the C ABI: a pack, strided rows, or else a pool and a table.
struct CacheDescriptor {
    const void *packed;
    nk_kv_pool_t pool;
    nk_kv_table_t table;
    std::size_t segments;
    std::size_t value_depth;
    const u32 *query_offsets; // null, or for settings that have none
    std::optional<nk_kv_strided_t> strided = std::nullopt;
};

// The settings. At first they are bidirectional, with a scale of 1 / sqrt(key depth). They own their lists, of which an
// empty one means none, and borrow their mask.
class Attention {
  public:
    explicit Attention(std::size_t heads) noexcept {
        settings_.size = sizeof settings_;
        settings_.heads = heads;
    }

    std::size_t heads() const noexcept { return settings_.heads; }

    // Segment s has the queries [offsets[s], offsets[s + 1]). Without them, the layer of a step has a query for each
    // new token, and any other cache equally many for each segment.
    Attention &query_offsets(std::vector<u32> offsets) noexcept { return set(query_offsets_, std::move(offsets)); }

    Attention &causal() noexcept { return window(SIZE_MAX, 0); }

    // A query at p sees the keys from p - keys_before to p + keys_after. SIZE_MAX is unbounded.
    Attention &window(std::size_t keys_before, std::size_t keys_after) noexcept {
        settings_.band = NK_BAND_WINDOW;
        settings_.keys_before = keys_before;
        return set(settings_.keys_after, keys_after);
    }

    // Even 0 is taken as it is. C spells that -0, which is copied as bits because -ffast-math drops a zero's sign.
    Attention &scale(f32 factor) noexcept {
        u32 bits = 0;
        std::memcpy(&bits, &factor, sizeof bits);
        if (bits == 0) bits = u32{1} << 31;
        std::memcpy(&settings_.scale, &bits, sizeof bits);
        return *this;
    }

    Attention &soft_cap(f32 cap) noexcept { return set(settings_.soft_cap, cap); }

    // One for each head.
    Attention &sinks(std::vector<f32> scores) noexcept { return set(sinks_, std::move(scores)); }
    Attention &slopes(std::vector<f32> alibi) noexcept { return set(slopes_, std::move(alibi)); }

    // A column for each key of a segment; one row, or one for each token, or one for each token x heads + head.
    template <class T>
    Attention &mask(View<T> view) noexcept {
        mask_ = detail::input_of<is_mask>(view);
        return *this;
    }

    // For the C ABI. It points into these settings.
    nk_attention_t descriptor(std::size_t segments) const {
        nk_attention_t result = settings_;
        result.segments = segments;
        result.query_offsets = detail::optional_list("query_offsets", query_offsets_, segments + 1);
        result.sinks = detail::optional_list("sinks", sinks_, heads());
        result.slopes = detail::optional_list("slopes", slopes_, heads());
        result.mask = detail::address(mask_);
        return result;
    }

  private:
    template <class T>
    Attention &set(T &setting, T value) noexcept {
        setting = std::move(value);
        return *this;
    }

    nk_attention_t settings_{};
    std::vector<u32> query_offsets_;
    std::vector<f32> sinks_, slopes_;
    std::optional<nk_matrix_t> mask_;
};

template <class T = f32, class Allocator = DefaultAllocator>
struct Attended {
    MatrixFor<T, Allocator> output;        // [tokens, heads x value_depth]
    MatrixFor<f32, Allocator> log_sum_exp; // [tokens, heads]
};

namespace detail {

inline void attend(const nk_matrix_t &queries, const CacheDescriptor &cache, const Attention &settings,
                   const nk_output_t &output, const std::optional<nk_output_t> &log_sum_exp, const Options &options) {
    nk_attention_t described = settings.descriptor(cache.segments);
    if (described.query_offsets == nullptr) described.query_offsets = cache.query_offsets;
    if (cache.packed != nullptr)
        options.call(nk_attention, &queries, cache.packed, &described, &output, address(log_sum_exp));
    else if (cache.strided)
        options.call(nk_attention_strided, &queries, &*cache.strided, &described, &output, address(log_sum_exp));
    else
        options.call(nk_attention_paged, &queries, &cache.pool, &cache.table, &described, &output,
                     address(log_sum_exp));
}

} // namespace detail

// `output` is f32, bf16 or f16, and `log_sum_exp` f32 or nullptr.
template <class Queries, class Cache, class Output, class Sums>
void attention_into(const Queries &queries, const Cache &cache, const Attention &settings, Output &&output,
                    Sums &&log_sum_exp, const Options &options = {}) {
    detail::attend(detail::input_of<is_token>(queries), cache.cache_descriptor(), settings,
                   detail::output_of<is_activation>(output), detail::optional_output<is_f32>(log_sum_exp), options);
}

template <class T = f32, class Queries, class Cache, class Allocator = DefaultAllocator>
Attended<T, Allocator> attention(const Queries &queries, const Cache &cache, const Attention &settings,
                                 const Options &options = {}, const Allocator &allocator = {}) {
    const std::size_t columns = detail::object_count<T>(settings.heads(), cache.cache_descriptor().value_depth);
    Attended<T, Allocator> result{{queries.rows(), columns, allocator}, {queries.rows(), settings.heads(), allocator}};
    attention_into(queries, cache, settings, result.output, result.log_sum_exp, options);
    return result;
}

// `shards` is a range of at least one Attended, or any struct with such members. Each saw different keys, and only one
// the sinks. The results may be exactly the matrices of a shard.
template <class Shards, class Output, class Sums>
void merge_attention_into(const Shards &shards, Output &&output, Sums &&log_sum_exp, const Options &options = {}) {
    std::vector<nk_matrix_t> outputs, sums;
    for (const auto &shard : shards) {
        outputs.push_back(detail::input_of<is_activation>(shard.output));
        sums.push_back(detail::input_of<is_f32>(shard.log_sum_exp));
    }
    const nk_output_t merged = detail::output_of<is_activation>(output);
    const auto merged_sums = detail::optional_output<is_f32>(log_sum_exp);
    options.call(nk_attention_merge, outputs.data(), sums.data(), sums.size(), &merged, detail::address(merged_sums));
}

template <class T = f32, class Shards, class Allocator = DefaultAllocator>
Attended<T, Allocator> merge_attention(const Shards &shards, const Options &options = {},
                                       const Allocator &allocator = {}) {
    if (std::empty(shards)) detail::require_length("shards", 0, 1);
    const auto &first = *std::begin(shards);
    Attended<T, Allocator> result{{first.output.rows(), first.output.columns(), allocator},
                                  {first.output.rows(), first.log_sum_exp.columns(), allocator}};
    merge_attention_into(shards, result.output, result.log_sum_exp, options);
    return result;
}

} // namespace nkernels
