// One tile of keys, which groups of rows take in turn: its blocks, staged if that pays, and what each group sees of it.
//
// A weight of 0 leaves a sum as it is, so skipping masked blocks and tiles changes no bit. But 0 x NaN is NaN: where a
// masked block's values are not all finite, each row gets a copy without those that it does not see.
#pragma once

#include "ops/attention/problem.hpp"

#include <span>

namespace nk {

class KeyTile {
  public:
    // Offsets into a worker's scratch.
    struct Memory {
        size_t scores;
        size_t biases;
        size_t staged;
        size_t cleaned;
    };
    static size_t staged_block_bytes(const AttentionKernel &kernel, const KvBlock &block) {
        return (block.key_groups() + block.value_groups()) * kernel.stage_steps * line_bytes + line_bytes;
    }

    KeyTile(const KernelTable &table, const AttentionKernel &kernel, const AttentionProblem &problem,
            const Memory &memory, Byte *scratch);

    // Starts on the tile from key `first` on, for `groups` groups of a block's rows.
    void open(const RowBlock &block, size_t first, bool is_staged, size_t groups);

    // Adds the tile to a group's results.
    void attend(std::span<const Row> rows, const Byte *queries, const Partial &partial);

  private:
    [[nodiscard]] uint32_t blocks_in(Range keys) const;
    void plan_fetch(const RowBlock &block, size_t groups);
    void read_scales(uint32_t blocks);
    void read_mask(std::span<const Row> rows, Range keys);
    uint32_t find_visible(std::span<const Row> rows, uint32_t &masked);
    void stage(uint32_t blocks);
    bool are_finite(uint32_t blocks);
    void gather_row_by_row(AttentionStep step);

    const KernelTable &table_;
    const AttentionKernel &kernel_;
    const AttentionProblem &problem_;
    const KvBlock &layout_;
    Byte *scores_;
    float *biases_;
    Byte *staged_memory_;
    Byte *cleaned_;

    size_t first_ = 0;
    bool is_staged_ = false;
    uint32_t staged_blocks_ = 0; // a bit for each block, here and below
    uint32_t examined_blocks_ = 0;
    uint32_t tainted_blocks_ = 0;
    const Byte *stored_[tile_blocks] = {};
    const Byte *staged_[tile_blocks] = {};
    const Byte *upcoming_[tile_blocks + 1] = {};
    Fetch fetch_{};
    alignas(line_bytes) float key_factors_[tile_keys];
    alignas(line_bytes) float value_scales_[tile_keys];
    alignas(line_bytes) float alphas_[slot_elements] = {};
    uint16_t visible_[max_tile_rows][tile_blocks] = {};
};

} // namespace nk
