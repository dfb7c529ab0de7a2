// Attention problems: making them, laying them out in guarded memory, and every route by which to compute one.
#pragma once

#include "reference/attention.hpp"
#include "support/random.hpp"
#include "support/threads.hpp"

#include <nkernels/nkernels.h>

namespace support {

using reference::Attended;
using reference::Attention;
using reference::Band;
using reference::causal;
using reference::Offsets;
using reference::unbounded;

inline constexpr std::array<nk_type_t, 5> cache_types = {NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16, NK_TYPE_E4M3,
                                                         NK_TYPE_I8};
inline constexpr std::array<nk_type_t, 3> result_types = {NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16};
inline constexpr std::array<nk_type_t, 7> mask_types = {NK_TYPE_U8,  NK_TYPE_I8,   NK_TYPE_U1, NK_TYPE_F64,
                                                        NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16};

struct Segment {
    std::uint32_t queries;
    std::uint32_t keys;
    std::uint32_t spare = 0; // rows of its slot after the keys, full of NaN
};

struct Heads {
    std::size_t heads;
    std::size_t kv_heads;
    std::size_t key_depth;
    std::size_t value_depth = key_depth;
};

// NK_TYPE_NONE stands for the cache's type.
struct AttentionTypes {
    nk_type_t cache;
    nk_type_t queries = NK_TYPE_NONE;
    nk_type_t source = NK_TYPE_NONE; // of the keys and values
};

// The scale gives the scores a deviation near 1, so that every key has a say in the result.
Attention random_attention(Random &random, const AttentionTypes &types, const Heads &heads,
                           const std::vector<Segment> &segments, const Band &band = {});

// Hides about a third of the keys.
Matrix random_mask(Random &random, nk_type_t type, std::size_t rows, std::size_t columns);

// Adds a soft cap, sinks, slopes and a mask with a row for each token.
void add_every_feature(Random &random, Attention &problem);

// Any types, shapes, band and features, within a small amount of work.
Attention any_attention(Random &random);

// Fills a row with NaN, infinity or -infinity in turn, as far as its type has them.
void spoil_row(Matrix &matrix, std::size_t row);

// The reference's verdict for the engines of this path, with a description of the problem, or "".
std::string accuracy_error(const Attention &problem, const Attended &actual);

struct StoredAttended {
    Stored output;
    Stored log_sum_exp;

    [[nodiscard]] Attended read() const { return {output.read(), log_sum_exp.read()}; }
};

// A problem with its pack. With `layouts`, every matrix gets a random order and offset.
struct StoredAttention {
    Attention problem;
    Stored queries;
    Stored keys;
    Stored values;
    std::optional<Stored> mask;
    nk_attention_t settings;
    Buffer packed;

    explicit StoredAttention(Attention given, Random *layouts = nullptr);
    StoredAttention(const StoredAttention &) = delete;

    nk_status_t pack_into(const Buffer &buffer, const nk_options_t *options) const;
    [[nodiscard]] StoredAttended make_results(nk_type_t type = NK_TYPE_F32, Random *layouts = nullptr) const;
    nk_status_t call(const StoredAttended &results, const nk_options_t *options) const;
    [[nodiscard]] Attended attend(const nk_executor_t *executor = nullptr) const;
};

Attended attend(const Attention &problem);

// A pool of 0xFF bytes, and a table that gives each segment enough pages in a shuffled order, then ids of -1. The last
// page of the pool is in no sequence.
struct PagedCache {
    Offsets lengths;
    std::vector<std::int32_t> page_ids;
    nk_kv_pool_t pool;
    nk_kv_table_t table;
    Buffer pages;

    PagedCache(const Attention &problem, std::size_t page_size, Random &random);
    PagedCache(const PagedCache &) = delete;

    std::int32_t &page_id(std::size_t sequence, std::size_t index);

    // Appends, in one call, the keys that bring each sequence to its target length.
    void grow(const Attention &problem, const Offsets &targets, const Threading *threading = nullptr);

    nk_status_t call(const StoredAttention &stored, const StoredAttended &results, const nk_options_t *options) const;
    [[nodiscard]] Attended attend(const StoredAttention &stored, const nk_executor_t *executor = nullptr) const;
};

// Feeds the queries of one segment in chunks whose sizes cycle through `steps`, each against the keys up to its last
// position: appended to pages, or packed anew if `page_size` is 0.
Attended attend_in_steps(const StoredAttention &stored, std::size_t page_size, const std::vector<std::size_t> &steps,
                         const nk_executor_t *executor = nullptr);

// The first way of threading, packed or paged, whose bits are not those of the plain call, or "".
std::string threading_error(const StoredAttention &stored, const std::vector<Threading> &ways, Random &random);

} // namespace support
