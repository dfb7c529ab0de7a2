// The typed attention calls, with their element type as data.
#pragma once

#include "support/attention.hpp"

namespace support {

struct Tasks {
    std::size_t begin = 0;
    std::size_t end = SIZE_MAX;
};

// The arguments of all the typed calls, valid until a test spoils one.
struct TypedAttention {
    nk_type_t type;
    std::size_t heads;
    std::size_t kv_heads;
    std::size_t depth;
    std::size_t segments;
    std::size_t tokens;
    const std::uint32_t *key_offsets;
    const std::uint32_t *key_lengths;
    const std::uint32_t *query_offsets;
    float scale;
    Band band;
    void *keys;
    void *values;
    void *queries;
    void *packed;
    void *output;
    void *log_sum_exp;
    std::size_t key_stride;
    std::size_t value_stride;
    std::size_t query_stride;
    std::size_t output_stride;

    TypedAttention(const StoredAttention &stored, const StoredAttended &results);

    nk_status_t pack_size(std::size_t key_count, std::size_t *bytes) const;
    [[nodiscard]] nk_status_t pack(const Tasks &tasks = {}) const;
    [[nodiscard]] nk_status_t attend(const Tasks &tasks = {}) const;
};

nk_status_t typed_rope(const nk_output_t &x, std::size_t heads, const void *cosines, const void *sines);

// Packs and attends in random windows and a random order. The first window that writes anything but its own share of
// the general call's bits, or "".
std::string windows_error(const StoredAttention &stored, Random &random);

} // namespace support
