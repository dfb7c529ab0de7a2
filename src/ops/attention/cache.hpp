// Where a batch's tokens are: segments of a matrix's rows, and a cache, whether packed, paged or strided.
#pragma once

#include "base/array.hpp"
#include "base/range.hpp"
#include "contract/attention.hpp"
#include "formats/gguf.hpp"

#include <nkernels/attention_strided.h>

namespace nk::attention {

struct Segments {
    size_t count = 0;
    const uint32_t *offsets = nullptr; // or null for slots of `each` rows
    size_t each = 0;
    const uint32_t *lengths = nullptr; // or null for full slots

    [[nodiscard]] size_t boundary(size_t index) const {
        return offsets != nullptr ? entry_of(offsets, index) : index * each;
    }
    // The leading segments among which every length occurs. Equal slots take no memory, so there may be billions.
    [[nodiscard]] size_t distinct() const {
        return offsets == nullptr && lengths == nullptr ? smaller(count, 1) : count;
    }
    [[nodiscard]] Range rows(size_t index) const {
        const size_t begin = boundary(index);
        return {begin, lengths != nullptr ? begin + entry_of(lengths, index) : boundary(index + 1)};
    }
};

// The bytes that a pack or a page sets aside for a block. Even a block of depth 0 takes a line. Attention visits its
// keys all the same, so otherwise a forged pack of a few bytes could make it visit billions.
inline size_t room_for(const KvBlock &block) { return larger(block.bytes(), line_bytes); }

// The keys or the values of a strided cache. Their channel stride is never 0.
struct StridedRows : nk_kv_rows_t {
    // The stored elements of a row, which for blocks are bytes.
    [[nodiscard]] size_t columns() const {
        if (blocks == 0) return depth;
        const GgufType &gguf = gguf_types[gguf_index(blocks)];
        return depth / gguf.elements * gguf.bytes;
    }
    [[nodiscard]] size_t row_bytes() const { return bytes_of(type, columns()); }
    [[nodiscard]] bool has_plain_rows() const { return channel_stride == as_stride(bytes_of(type, 1)); }
    [[nodiscard]] RowFormat format() const {
        if (!has_plain_rows() || depth % panel_lanes != 0 || depth == 0) return RowFormat::other;
        if (blocks != 0) return blocks == NK_GGUF_Q8_0 ? RowFormat::q8_0 : RowFormat::q4_0;
        return type == NK_TYPE_F32    ? RowFormat::f32
               : type == NK_TYPE_BF16 ? RowFormat::bf16
               : type == NK_TYPE_F16  ? RowFormat::f16
                                      : RowFormat::other;
    }
    // The bytes to prefetch for each row. One that does not begin a line may reach into one more.
    [[nodiscard]] size_t reach(const Byte *row) const {
        const size_t lead =
            token_stride % as_stride(line_bytes) == 0 ? reinterpret_cast<uintptr_t>(row) % line_bytes : line_bytes - 1;
        return round_up(row_bytes() + lead, line_bytes);
    }
    [[nodiscard]] const Byte *at(size_t segment, size_t head, size_t token) const {
        return static_cast<const Byte *>(data) + offset(segment, segment_stride) + offset(head, head_stride) +
               offset(token, token_stride);
    }
};

// The caller's own keys and values. Attention gathers them into blocks, a tile at a time.
struct StridedCache {
    StridedRows keys{};
    StridedRows values{};
    // Each segment's keys: among the tokens if there are offsets, and otherwise counted from its own first.
    Segments slots;
    const int32_t *rows = nullptr; // null, or [segments][slots.each]

    // The token that holds a key. It is negative where a list of rows names none.
    [[nodiscard]] int64_t token(size_t segment, size_t key) const {
        if (rows != nullptr) return entry_of(rows, segment * slots.each + key);
        return static_cast<int64_t>(key + (slots.offsets != nullptr ? slots.boundary(segment) : 0));
    }
};

struct Cache {
    KvBlock block;
    size_t block_bytes = 0;
    size_t kv_heads = 0;
    const Byte *data = nullptr;
    size_t segments = 0;
    const uint32_t *lengths = nullptr;

    // A pack is ordered [segment][head][block], and pages are ordered [page][head][block].
    const uint32_t *first_blocks = nullptr; // packed: how many blocks a head has in the segments before
    const int32_t *page_ids = nullptr;
    size_t pages_per_sequence = 0;
    uint32_t page_blocks = 0; // of one head; 0 for a pack

    const StridedCache *strided = nullptr; // if this is set, the cache has no `data` or `lengths`

    [[nodiscard]] size_t length(size_t segment) const {
        return strided != nullptr ? strided->slots.rows(segment).size() : entry_of(lengths, segment);
    }
    [[nodiscard]] size_t distinct_segments() const { return strided != nullptr ? strided->slots.distinct() : segments; }
    [[nodiscard]] int32_t page_id(size_t segment, size_t index) const {
        return entry_of(page_ids, segment * pages_per_sequence + index);
    }

    // The offset from `data` of block `index` of a head.
    [[nodiscard]] size_t block_offset(size_t segment, size_t head, size_t index) const {
        if (page_blocks == 0)
            return (entry_of(first_blocks, segment) * kv_heads + head * divide_up(length(segment), block_tokens) +
                    index) *
                   block_bytes;
        const auto short_index = static_cast<uint32_t>(index); // 32-bit division is three times as fast
        const auto page = static_cast<size_t>(page_id(segment, short_index / page_blocks));
        return ((page * kv_heads + head) * page_blocks + short_index % page_blocks) * block_bytes;
    }
};

// The keys that a query sees: from `before` positions before its own to `after` positions after it.
struct Band {
    size_t before = SIZE_MAX;
    size_t after = SIZE_MAX;

    // Of the keys [0, count), for a query at `position`.
    [[nodiscard]] Range keys(int64_t position, size_t count) const {
        __extension__ using Wide = __int128;
        const auto clip = [&](Wide key) { return key < 0 ? 0 : key > Wide{count} ? count : static_cast<size_t>(key); };
        return {clip(Wide{position} - before), clip(Wide{position} + after + 1)};
    }

    // Those that any of the last `queries` positions sees.
    [[nodiscard]] Range reach(size_t queries, size_t count) const {
        return queries == 0 ? Range{} : Range{keys(static_cast<int64_t>(count - queries), count).begin, count};
    }
};

} // namespace nk::attention
