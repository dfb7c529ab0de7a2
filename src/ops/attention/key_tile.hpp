// One tile of 128 keys, which each group of rows attends to in turn. It finds the tile's blocks in the cache, or
// gathers them from a strided one once a group needs them. It decodes them into scratch if enough rows repay that, and
// works out which keys each group sees.
//
// A weight of 0 leaves a sum as it is, so skipping masked blocks and tiles changes no bit. But 0 x NaN is NaN: where a
// masked block's values are not all finite, each row gets a copy without those that it does not see.
#pragma once

#include "ops/attention/gatherer.hpp"

#include <span>

namespace nk::attention {

__extension__ using KeyBits = unsigned __int128; // a bit for each key of a tile
static_assert(sizeof(KeyBits) * 8 == tile_keys);

class KeyTile {
  public:
    // Offsets into a worker's scratch.
    struct Memory {
        size_t scores;
        size_t biases;
        size_t staged;
        size_t cleaned;
        size_t gathered;
        size_t gatherer;
    };
    static size_t staged_block_bytes(const AttentionKernel &kernel, const KvBlock &block) {
        return (block.key_groups() + block.value_groups()) * kernel.stage_steps * line_bytes + line_bytes;
    }

    KeyTile(const KernelTable &table, const AttentionKernel &kernel, const AttentionProblem &problem,
            const Memory &memory, Byte *scratch);

    // Starts on the tile from key `first` on.
    void open(const RowBlock &block, size_t first, bool is_staged);

    // Turns to a group of rows. Returns whether any of them sees a key.
    bool select(std::span<const Row> rows);

    // These two list memory for the next `attend` to prefetch. `fetch` may be called twice for each row of a group.
    // `fetch_next_tile` adds an equal share of the next tile, where `groups` is how many groups are still to come, with
    // this one.
    void fetch(const Byte *data, size_t bytes);
    void fetch_next_tile(size_t groups);

    // Adds the tile to the group's results.
    void attend(const Byte *queries, const Partial &partial);

  private:
    [[nodiscard]] uint32_t blocks_in(Range keys) const;
    void find_next_tile(const RowBlock &block);
    void fetch_strided(const StridedRows &source, Range keys);
    [[nodiscard]] InPlaceTiles::Entry in_place_tiles(const RowBlock &block) const;
    [[nodiscard]] RowsInPlace in_place(const StridedRows &source) const;
    void gather_keys(uint32_t blocks);
    void gather_values(uint32_t blocks);
    void read_scales(uint32_t blocks);
    void read_mask(Range keys);
    void stage(uint32_t blocks);
    bool are_finite(uint32_t blocks);
    void add_values_row_by_row(AttentionStep step);

    const KernelTable &table_;
    const AttentionKernel &kernel_;
    const AttentionProblem &problem_;
    const KvBlock &layout_;
    Byte *scores_;
    float *biases_;
    Byte *staged_memory_;
    Byte *cleaned_;
    Byte *gathered_;
    Gatherer gatherer_;
    size_t values_offset_; // in a block of stored_

    size_t segment_ = 0;
    size_t kv_head_ = 0;
    size_t first_ = 0;
    KeyBits unlisted_ = 0;           // the keys that a list of rows leaves out
    InPlaceTiles::Entry in_place_{}; // null unless the tile is read without gathering
    bool is_staged_ = false;
    uint32_t staged_blocks_ = 0; // a bit for each block, here and below
    uint32_t ungathered_keys_ = 0;
    uint32_t ungathered_values_ = 0;
    uint32_t examined_blocks_ = 0; // whose values have been checked for infinities and NaN
    uint32_t tainted_blocks_ = 0;  // in which that found any
    const Byte *stored_[tile_blocks] = {};
    const Byte *staged_[tile_blocks] = {};
    const Byte *upcoming_[tile_blocks] = {};
    // The bytes of upcoming_ that remain to be prefetched, counted as if the blocks were adjacent. In a strided cache
    // these are the keys of the next tile instead.
    Range unfetched_;

    // The group of rows that `select` chose.
    std::span<const Row> rows_;
    uint32_t seen_blocks_ = 0;   // from the first to the last of which any row sees a key
    uint32_t masked_blocks_ = 0; // those of them in which some row does not see some key
    bool has_biases_ = false;    // whether the mask adds anything but 0 to a key that it does not hide
    Stretch stretches_[2 * max_tile_rows + 4 * tile_blocks + 1] = {};
    size_t stretch_count_ = 0;
    size_t stretch_bytes_ = 0;
    alignas(line_bytes) float key_factors_[tile_keys];
    alignas(line_bytes) float value_scales_[tile_keys];
    alignas(line_bytes) float alphas_[slot_elements] = {};
    uint16_t visible_[max_tile_rows][tile_blocks] = {};
};

} // namespace nk::attention
