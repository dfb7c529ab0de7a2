// Keys and values that attention reads where the caller keeps them. attention_strided.h has the definitions.
//
//     const std::ptrdiff_t row = depth * sizeof *k;
//     const KvStrides by_head{heads * tokens * row, row, tokens * row};
//     const StridedCache cache(KvRows(k, depth, by_head), KvRows(v, depth, by_head), batch, tokens, heads);
#pragma once

#include <nkernels/cpp/attention.hpp>
#include <nkernels/cpp/format.hpp>

#include <algorithm>

namespace nkernels {

// In bytes, as the strides of a View are.
struct KvStrides {
    std::ptrdiff_t segment;
    std::ptrdiff_t token;
    std::ptrdiff_t head;
    std::ptrdiff_t channel = 0; // for adjacent elements
};

// Borrowed keys or values.
class KvRows {
  public:
    template <class T>
    KvRows(const T *data, std::size_t depth, const KvStrides &strides) noexcept {
        static_assert(is_token(type_id<T>), "keys and values have elements of 8 bits or more");
        rows_ = {data, type_id<T>, 0, depth, strides.segment, strides.token, strides.head, strides.channel};
    }

    // Rows of Q8_0 or Q4_0 blocks.
    KvRows(Gguf type, const void *data, std::size_t depth, const KvStrides &strides)
        : KvRows(static_cast<const u8 *>(data), depth, strides) {
        rows_.blocks = static_cast<nk_gguf_t>(type);
        if (type == Gguf::F32) throw Error(NK_ERROR_UNSUPPORTED_TYPE, "blocks must be Q8_0 or Q4_0, not F32");
    }

    const nk_kv_rows_t &descriptor() const noexcept { return rows_; }

  private:
    nk_kv_rows_t rows_{};
};

// It borrows the keys and values, and owns its lists. Empty offsets or lengths count as not given.
class StridedCache {
  public:
    StridedCache(const KvRows &keys, const KvRows &values, std::size_t segments, std::size_t tokens,
                 std::size_t kv_heads) noexcept
        : cache_{sizeof cache_,
                 keys.descriptor(),
                 values.descriptor(),
                 segments,
                 tokens,
                 kv_heads,
                 nullptr,
                 nullptr,
                 0,
                 nullptr,
                 nullptr,
                 0} {}

    // Segment s has the tokens [offsets[s], offsets[s + 1]), rather than all.
    StridedCache &key_offsets(std::vector<u32> offsets) noexcept {
        key_offsets_ = std::move(offsets);
        return *this;
    }

    // Each segment has the tokens that its equal share of this list names. No query sees a negative entry.
    StridedCache &rows(std::vector<i32> list) noexcept {
        rows_ = std::move(list);
        return *this;
    }

    // How many of each segment's first tokens are keys.
    StridedCache &key_lengths(std::vector<u32> lengths) noexcept {
        key_lengths_ = std::move(lengths);
        return *this;
    }

    // The memory through which parts share out keys, for up to `queries` tokens in each segment.
    std::size_t shared_size(const Attention &settings, std::size_t queries, const Options &options = {}) const {
        const nk_kv_strided_t described = descriptor();
        std::size_t bytes = 0;
        const nk_attention_t attention = settings.descriptor(cache_.segments);
        options.call([&](const nk_options_t *given) {
            return nk_attention_shared_size(&described, &attention, queries, given, &bytes);
        });
        return bytes;
    }
    StridedCache &shared(void *zeroed, std::size_t bytes) noexcept {
        cache_.shared = zeroed;
        cache_.shared_bytes = bytes;
        return *this;
    }

    // For the C ABI. It points into this cache.
    nk_kv_strided_t descriptor() const {
        nk_kv_strided_t result = cache_;
        result.key_offsets = detail::optional_list("key_offsets", key_offsets_, cache_.segments + 1);
        result.key_lengths = detail::optional_list("key_lengths", key_lengths_, cache_.segments);
        if (!rows_) return result;
        static constexpr i32 no_rows = 0; // An empty list names no token, whereas a null one would mean all of them.
        result.listed = rows_->size() / std::max<std::size_t>(cache_.segments, 1);
        result.rows =
            rows_->empty() ? &no_rows : detail::optional_list("rows", *rows_, result.listed * cache_.segments);
        return result;
    }
    CacheDescriptor cache_descriptor() const {
        return {nullptr, {}, {}, cache_.segments, cache_.values.depth, nullptr, descriptor()};
    }

  private:
    nk_kv_strided_t cache_;
    std::vector<u32> key_offsets_, key_lengths_;
    std::optional<std::vector<i32>> rows_;
};

} // namespace nkernels
