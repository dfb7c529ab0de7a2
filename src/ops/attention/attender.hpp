// The blocking loop of attention, as in FlashAttention. One worker takes a block of query rows through their keys.
//
//                     span (512 keys)         span
//                  +----+----+----+----+ +----+----+--      for each span: start from empty results
//       group of   |  1 |  3 |  5 |  7 | |    |    |          for each tile of 128 keys
//       rows       +----+----+----+----+ +----+----+--          for each group of up to 12 rows
//       group      |  2 |  4 |  6 |  8 | |    |    |              QK, online softmax, PV (key_tile.hpp)
//                  +----+----+----+----+ +----+----+--        merge the span into the block's totals
//
// The block's queries and results stay in the second-level cache while the tiles of keys pass them.
//
// Tiles and spans of keys begin at fixed positions. Each span starts afresh, and spans are merged in order, whether one
// thread computed them or many. That is why no way of cutting the work changes a bit.
//
// Many caches keep the KV heads of a token side by side. One head's rows are then short and far apart, which memory
// serves slowly. So in decoding, a bundle of adjacent heads takes turns on each tile, and together they prefetch the
// next tile in the order in which it lies. Each head has its own results, one after another in a Partial.
#pragma once

#include "ops/attention/key_tile.hpp"
#include "runtime/work.hpp"

#include <bitset>

namespace nk::attention {

// Short enough to spread a few thousand keys over threads; long enough that merging costs under 1%.
inline constexpr size_t span_keys = 4 * tile_keys;
// A block of at most this many rows is not cut into fewer rows. Threads share out its keys instead.
inline constexpr size_t shared_rows = 4 * max_tile_rows;

struct AttentionPlan {
    static constexpr size_t most_rows = 32 * max_tile_rows;

    const KernelTable &table;
    const AttentionProblem &problem;
    const AttentionKernel &kernel;
    size_t result_stride;
    size_t group_query_bytes;

    // Offsets into a worker's scratch.
    size_t rows = 0;
    size_t queries = 0;
    size_t floats = 0;
    size_t totals = 0;
    size_t span = 0;
    KeyTile::Memory tile{};
    size_t scratch_bytes = 0;

    AttentionPlan(const KernelTable &table, const AttentionProblem &problem);

    // The most rows whose queries and results share the second-level cache with two tiles.
    [[nodiscard]] size_t rows_in_cache() const;

    // An estimate for some rows against one span, at 32 multiply-adds a cycle.
    [[nodiscard]] double span_cycles(size_t count) const {
        return static_cast<double>(count * problem.bundle * span_keys * problem.cache.block.key_depth) / 16;
    }

    // Lays out scratch for blocks of up to so many rows.
    void reserve(size_t block_rows);

    [[nodiscard]] static size_t partial_bytes(const KvBlock &block, size_t count);
    [[nodiscard]] size_t partial_bytes(size_t count) const {
        return problem.bundle * partial_bytes(problem.cache.block, count);
    }
    [[nodiscard]] Partial partial_at(Byte *memory, size_t count) const;
    [[nodiscard]] Partial of_head(const Partial &partial, size_t count, size_t head) const;
    void clear(const Partial &partial, size_t count) const;
    void merge(const Partial &total, const Partial &part, size_t count) const;
};

// The spans that hold some keys, by number.
inline Range spans_of(Range keys) {
    return keys.empty() ? Range{} : Range{keys.begin / span_keys, divide_up(keys.end, span_keys)};
}

class Attender {
  public:
    Attender(const AttentionPlan &plan, Byte *scratch);

    // Takes a block through all its spans and writes its results, unless the call is cancelled.
    void attend_block(const RowBlock &block, Worker &worker);

    // The two steps of attend_block, for a block whose spans are shared among threads.
    void attend_span(const RowBlock &block, size_t span, const Partial &partial);
    void write_results(const RowBlock &block, const Partial &totals);

  private:
    [[nodiscard]] bool is_staged() const { return block_.rows.size() >= plan_.kernel.staged_from; }
    [[nodiscard]] const AttentionTiles &tiles() const {
        return is_staged() ? plan_.kernel.staged : plan_.kernel.direct;
    }
    void open(const RowBlock &block);
    void attend_tile(size_t head, const Partial &partial);
    void write_row(const Row &row, Byte *results, double maximum) const;
    void lay_queries(Range rows, Byte *slots) const;
    void fetch_rows(const Matrix &matrix, size_t depth, Range rows);

    const AttentionPlan &plan_;
    const AttentionProblem &problem_;
    Byte *scratch_;
    Row *rows_;
    RowBlock block_;
    // Marks, at its first row, each group whose queries have been laid out for the kernel.
    std::bitset<AttentionPlan::most_rows> laid_;
    KeyTile tile_;
};

} // namespace nk::attention
