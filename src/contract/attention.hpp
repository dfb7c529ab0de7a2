// Attention's kernel records. One step takes a group of up to 12 rows through a tile of up to 128 keys: scores, then
// weights, then values. The group's queries, scores and results stay in the first-level cache meanwhile.
//
// Queries and scores lie in slots of 16 elements, [run][max_tile_rows][64 bytes], so that every left operand is at a
// constant offset from one pointer. Weights replace their scores.
#pragma once

#include "contract/kv_block.hpp"
#include "contract/tile_values.hpp"

namespace nk {

inline constexpr size_t tile_blocks = 8;
inline constexpr size_t tile_keys = tile_blocks * block_tokens;
inline constexpr size_t slot_elements = 16;
inline constexpr size_t run_bytes = max_tile_rows * line_bytes;

// Where a row's running maximum starts. It is finite, so that a masked score less the maximum is never NaN.
inline constexpr float lowest_maximum = -__FLT_MAX__;

// Rows of unnormalized results. Each is its value panels in f32, and then one more line: the sum of its weights, which
// stays a vector until the end.
struct Partial {
    float *maxima; // padded to 4 rows more, and then to a multiple of 16
    Byte *rows;
    size_t stride;
};

struct Stretch {
    uintptr_t begin;
    uintptr_t end;
};

// Memory that later steps need, which is fetched evenly while this one multiplies.
struct Fetch {
    Stretch current;
    uintptr_t next;
    const Stretch *others; // ends with an empty one
    size_t rate;           // bytes for every 1024 key or value elements
};

struct AttentionStep {
    size_t rows;
    size_t first_block; // within the tile
    size_t end_block;
    const Byte *const *blocks; // as stored, or staged
    size_t key_groups;
    size_t values_offset;
    size_t value_panels;

    const Byte *queries;
    Byte *scores;
    const float *key_factors;  // for each key of the tile
    const float *value_scales; // likewise, or null
    float *alphas;             // 16: what the rows' earlier results shrink by
    Partial partial;
    Fetch *fetch;
};

// What happens to scores before the softmax, in this order.
struct ScoreChanges {
    float soft_cap;         // or 0
    const float *slopes;    // for each row, or null
    const float *positions; // for each row, from the tile's first key
    const float *biases;    // [rows][tile_keys], or null
    uint32_t masked_blocks; // a bit for each block in which some row does not see some key
    const uint16_t (*visible)[tile_blocks];
};

struct AttentionTiles {
    struct Entry {
        void (*score)(const AttentionStep &);
        void (*gather)(const AttentionStep &);
        size_t height; // the rows that it reads and writes
    };
    Entry by_rows[max_tile_rows + 1];
    size_t rows;
};

// A cache type joined to an engine.
struct AttentionKernel {
    nk_type_t type;
    bool rounds; // queries and weights, to bf16

    void (*lay_query)(const Byte *floats, size_t depth, Byte *slots);
    void (*change)(const AttentionStep &, const ScoreChanges &);
    void (*weigh)(const AttentionStep &);

    // As in ProductKernel, both sets give the same bits. A staged group is `stage_steps` lines.
    AttentionTiles direct;
    AttentionTiles staged;
    size_t (*stage)(const Byte *groups, size_t count, Byte *decoded);
    size_t staged_from;
    size_t stage_steps;

    bool (*is_finite)(const Byte *lines, size_t bytes);

    // Adds `rows` rows of `part` to `total`.
    void (*merge)(const Partial &total, const Partial &part, size_t rows);
};

} // namespace nk
