// Attention's kernel records. One step takes a group of up to 12 query rows through a tile of up to 128 keys, in three
// stages: the scores (QK), their weights (the online softmax), and the weighted values (PV). The group's queries,
// scores and results stay in the first-level cache meanwhile.
//
// Queries and scores lie in slots, each a cache line that holds 16 elements of one row: [slot][max_tile_rows][64
// bytes]. Every left operand is therefore at a constant offset from one pointer. Weights overwrite their scores.
#pragma once

#include "contract/kv_block.hpp"
#include "contract/tile_values.hpp"

namespace nk {

inline constexpr size_t tile_blocks = 8;
inline constexpr size_t tile_keys = tile_blocks * block_tokens;
inline constexpr size_t slot_elements = 16;
inline constexpr size_t slot_stride = max_tile_rows * line_bytes; // bytes from one slot of a row to its next

// Where a row's running maximum starts. It is finite, so that a masked score less the maximum is never NaN.
inline constexpr float lowest_maximum = -__FLT_MAX__;

// The state of the online softmax for some rows: their running maxima and their unnormalized results. A row holds its
// value panels in f32 and then one more line, the sum of its weights, whose lanes are added up only at the end.
struct Partial {
    float *maxima; // one for each row, then room for 4 more, rounded up to a multiple of 16
    Byte *rows;
    size_t stride; // bytes from one row to the next
};

// The addresses of some contiguous bytes, and of as many bytes at each of `repeats` further places.
struct Stretch {
    uintptr_t begin;
    size_t bytes;
    size_t repeats = 0;
    uintptr_t stride = 0; // from each place to the next
};

// Memory that later steps need. The tiles prefetch it at an even pace while they multiply.
struct Fetch {
    Stretch current;
    uintptr_t next;        // the next address to prefetch, within `current`
    const Stretch *others; // those after `current`; an empty one ends the list
    size_t rate;           // the bytes to prefetch for every 1024 key or value elements that are multiplied
};

// The arguments of every stage of one step.
struct AttentionStep {
    size_t rows;
    size_t first_block; // the step covers the tile's KV blocks [first_block, end_block)
    size_t end_block;
    const Byte *const *blocks; // the address of each block of the tile, as stored or as staged
    size_t key_groups;         // in one block
    size_t values_offset;      // bytes from the start of a block to its values
    size_t value_panels;

    const Byte *queries;
    Byte *scores;
    const float *key_factors;  // what the score of each key of the tile is multiplied by
    const float *value_scales; // for each key of the tile; read only for 8-bit caches
    float *alphas;             // room for 16: exp(old maximum - new maximum), which rescales a row's earlier results
    Partial partial;
    Fetch *fetch;
};

// What happens to scores before the softmax, in this order.
struct ScoreChanges {
    float soft_cap;                         // a score s becomes soft_cap tanh(s / soft_cap); 0 for no cap
    const float *slopes;                    // ALiBi's slope for each row, or null
    const float *positions;                 // of each row, counted from the tile's first key
    const float *biases;                    // [rows][tile_keys], or null
    uint32_t masked_blocks;                 // a bit for each block in which some row does not see some key
    const uint16_t (*visible)[tile_blocks]; // for each row and block, a bit for each key that the row sees
};

// The micro-kernels of the two products. Entry n is the shortest one that holds n rows.
struct AttentionTiles {
    struct Entry {
        void (*score)(const AttentionStep &);      // QK
        void (*add_values)(const AttentionStep &); // PV
        size_t height; // the rows that it reads and writes, which may be more than the step has
    };
    Entry by_rows[max_tile_rows + 1];
    size_t rows; // of the tallest entry
};

// The rows to prefetch while a tile is read in place, one for each row of the tile. They come in runs.
struct Lookahead {
    uintptr_t first;
    size_t reach;     // the bytes to prefetch for each row
    uintptr_t stride; // from a row to the next of its run
    size_t run;       // the rows of a run
    size_t left;      // the rows of the first run
    uintptr_t gap;    // added to the stride at the end of a run
};

// One head's keys or values in a strided cache, from the first key of a tile on.
struct RowsInPlace {
    const Byte *data;
    ptrdiff_t stride;
    size_t depth; // a multiple of 16
    Lookahead ahead;
};

// The two products on such rows. Entry n holds n rows, and is null where there are too few registers for that.
struct InPlaceTiles {
    using Product = void (*)(const AttentionStep &, const RowsInPlace &);
    struct Entry {
        Product score;
        Product add_values;
    };
    Entry by_rows[max_tile_rows + 1];
};

enum class RowFormat : uint8_t { f32, bf16, f16, q8_0, q4_0, other };

// A cache type joined to an engine.
struct AttentionKernel {
    nk_type_t type;
    bool rounds; // whether it rounds the queries and the weights to bf16

    // Writes one f32 query into its slots, in the engine's format.
    void (*lay_query)(const Byte *floats, size_t depth, Byte *slots);
    // `change` edits the scores in place. `weigh` is the online softmax: it turns them into weights, and updates the
    // alphas and the partial's maxima and sums.
    void (*change)(const AttentionStep &, const ScoreChanges &);
    void (*weigh)(const AttentionStep &);

    // As in ProductKernel, the direct tiles decode blocks in registers, the staged tiles read what `stage` decoded
    // beforehand, and both give the same bits.
    AttentionTiles direct;
    AttentionTiles staged;
    size_t (*stage)(const Byte *groups, size_t count, Byte *decoded); // returns the lines that it wrote
    size_t staged_from;                                               // the fewest rows for which staging pays
    size_t stage_steps;                                               // the lines that one stored group becomes

    const InPlaceTiles *in_place; // for each RowFormat but the last; null on the bf16 engine
    // These make the two halves of a block from 16 plain rows of the cache's type. The depth is a multiple of 16, and
    // for keys a row has at least 64 bytes.
    void (*lay_keys)(const Byte *rows, ptrdiff_t stride, size_t depth, Byte *groups);
    void (*lay_values)(const Byte *rows, ptrdiff_t stride, size_t depth, Byte *panels);
    // Writes `count` rows of Q8_0 or Q4_0 blocks as adjacent rows of f32.
    void (*expand_q8_0)(const Byte *rows, ptrdiff_t stride, size_t count, size_t depth, Byte *floats);
    void (*expand_q4_0)(const Byte *rows, ptrdiff_t stride, size_t count, size_t depth, Byte *floats);

    // Whether all the elements in some whole lines of the cache's type are finite.
    bool (*is_finite)(const Byte *lines, size_t bytes);

    // Adds `rows` rows of `part` to `total`, after rescaling both to the larger of their maxima.
    void (*merge)(const Partial &total, const Partial &part, size_t rows);
};

} // namespace nk
