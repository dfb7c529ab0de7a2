// Makes KV blocks in scratch from the rows of a strided cache, so that the kernels of a pack can read them.
//
// Sixteen evenly spaced rows of the block's own type go straight through the kernel that rearranges them. All others
// are first copied to plain rows: converted, dequantized or padded with zeros, as they need.
#pragma once

#include "ops/attention/problem.hpp"

namespace nk::attention {

class Gatherer {
  public:
    // The keys of a gathered block have room for a depth that is padded to a multiple of 32.
    static size_t values_offset(const KvBlock &block) {
        return block_tokens * bytes_of(block.type, padded(block.key_depth));
    }
    static size_t block_bytes(const KvBlock &block) {
        return values_offset(block) + block_tokens * bytes_of(block.type, padded(block.value_depth));
    }
    static size_t scratch_bytes(const KvBlock &block) { return block_bytes(block); }

    Gatherer(const KernelTable &table, const AttentionKernel &kernel, const Cache &cache, Byte *scratch)
        : table_(table), kernel_(kernel), cache_(cache), rows_(scratch) {}

    // The first of `keys`, which are not empty, and those after it that lie in consecutive tokens. Keys that a list
    // of rows leaves out stand alone.
    [[nodiscard]] Range first_run(size_t segment, Range keys) const;

    // Each writes its half of the block that begins at key `first` of a head.
    void gather_keys(size_t segment, size_t head, size_t first, Byte *block) const;
    void gather_values(size_t segment, size_t head, size_t first, Byte *block) const;

  private:
    static size_t padded(size_t depth) { return round_up(depth, 32); }

    void gather(const StridedRows &source, size_t segment, size_t head, size_t first, Byte *target,
                decltype(AttentionKernel::lay_keys) lay) const;

    const KernelTable &table_;
    const AttentionKernel &kernel_;
    const Cache &cache_;
    Byte *rows_;
};

} // namespace nk::attention
