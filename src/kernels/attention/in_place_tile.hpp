// QK and PV for a few query rows, straight from the caller's rows of keys and values. With so few rows, gathering a
// tile into blocks would take as long as multiplying it.
//
//     QK   [key 0: channels ->]                            PV   [token 0: channels ->] x weight
//          [key 1             ]  transposed in registers        [token 1             ] x weight
//          ...                   to [16 keys] per channel       ...                    summed down
//
// Both add the same products in the same order as tile.hpp does on the f32 engine, so they give the same bits.
#pragma once

#include "contract/attention.hpp"
#include "kernels/attention/gather.hpp"
#include "kernels/engines/engines.hpp"

namespace nk::NK_ISA {

template <nk_type_t type>
struct FloatRow {
    static constexpr size_t offset_of(size_t index) { return bytes_of(type, index); }
    NK_INLINE static F32 read(const Byte *row, size_t index) { return Codec<type>::read(row, index); }
};

// `AnyRow` is a FloatRow or a BlockRow.
template <class AnyRow, size_t height>
class InPlaceTile {
  public:
    static void score(const AttentionStep &step, const RowsInPlace &given) {
        const RowsInPlace keys = given; // a copy that the stores cannot alias
        Fetcher fetcher(step, keys, lanes, keys.depth / lanes);
        for (size_t key = step.first_block * block_tokens; key < step.end_block * block_tokens; key += lanes) {
            const Byte *const first = keys.data + offset(key, keys.stride);
            F32 sums[height][1] = {};
#pragma GCC unroll 1
            for (size_t channel = 0; channel < keys.depth; channel += lanes) {
                fetcher.take_turn();
                F32 columns[lanes];
                const Byte *row = first;
                transpose_words(
                    [&](size_t index) __attribute__((always_inline)) {
                        if (index != 0) row = opaque(row + keys.stride);
                        return AnyRow::read(row, channel);
                    },
                    columns);
                const Byte *const queries = step.queries + place_in_slots(channel);
                NK_UNROLL
                for (size_t at = 0; at < lanes * height; ++at)
                    add_row<F32Engine>(sums[at % height],
                                       queries + at % height * line_bytes + at / height * sizeof(float),
                                       {columns[at / height]});
            }
            NK_UNROLL
            for (size_t row = 0; row < height; ++row)
                store(step.scores + place_in_slots(key) + row * line_bytes,
                      sums[row][0] * load<F32>(step.key_factors + key));
        }
    }

    // It goes block by block, so that the rows are read in the order in which they lie.
    static void add_values(const AttentionStep &given_step, const RowsInPlace &given) {
        constexpr size_t widest = larger(panel_lanes / lanes, smaller(4, vector_registers / 2 / height));
        const AttentionStep step = given_step;
        const RowsInPlace values = given;
        for (size_t row = 0; row < height; ++row)
            for (size_t channel = 0; channel < values.depth; channel += lanes) {
                Byte *const results = step.partial.rows + row * step.partial.stride + channel * sizeof(float);
                store(results, load<F32>(results) * step.alphas[row]);
            }
        const size_t wide = round_down(values.depth, widest * lanes);
        const size_t turns = (wide / (widest * lanes) + (values.depth - wide) / panel_lanes) * (block_tokens / 4);
        Fetcher fetcher(step, values, block_tokens, turns);
        for (size_t block = step.first_block; block < step.end_block; ++block) {
            for (size_t channel = 0; channel < wide; channel += widest * lanes)
                add_block<widest>(step, values, block, channel, fetcher);
            for (size_t channel = wide; channel < values.depth; channel += panel_lanes)
                add_block<panel_lanes / lanes>(step, values, block, channel, fetcher);
        }
    }

  private:
    NK_INLINE static size_t place_in_slots(size_t index) {
        return index / slot_elements * slot_stride + index % slot_elements * sizeof(float);
    }

    // In every so many turns, prefetches `count` rows of the lookahead into the second-level cache, and as many of the
    // next block's into the first. Rows that lie far apart share few sets of that cache, so more would evict each
    // other.
    class Fetcher {
      public:
        NK_INLINE Fetcher(const AttentionStep &step, const RowsInPlace &rows, size_t count, size_t turns)
            : far_(rows.ahead), stride_(static_cast<uintptr_t>(rows.stride)),
              near_(reinterpret_cast<uintptr_t>(rows.data) + (step.first_block + 1) * block_tokens * stride_),
              count_(count), turns_(turns) {}

        NK_INLINE void take_turn() {
#pragma GCC unroll 1
            for (due_ += count_; due_ >= turns_; due_ -= turns_) {
#pragma GCC unroll 1
                for (size_t at = 0; at < far_.reach; at += line_bytes) {
                    prefetch(far_.first + at);
                    prefetch_near(near_ + at);
                }
                near_ += stride_;
                far_.first += far_.stride;
                if (--far_.left != 0) continue;
                far_.first += far_.gap;
                far_.left = far_.run;
            }
        }

      private:
        Lookahead far_;
        uintptr_t stride_;
        uintptr_t near_;
        size_t count_;
        size_t turns_;
        size_t due_ = 0;
    };

    template <size_t width>
    NK_INLINE static void add_block(const AttentionStep &step, const RowsInPlace &values, size_t block, size_t channel,
                                    Fetcher &fetcher) {
        Byte *const results = step.partial.rows + channel * sizeof(float);
        F32 sums[height][width];
        NK_UNROLL
        for (size_t at = 0; at < height * width; ++at)
            sums[at / width][at % width] =
                load<F32>(results + at / width * step.partial.stride + at % width * vector_bytes);
        const Byte *row = values.data + offset(block * block_tokens, values.stride);
        const Byte *weights = step.scores + block * slot_stride;
        // A wide tile begins at a whole GGUF block, which makes the places of its vectors constants.
        constexpr bool is_whole = width * lanes % sub_block_elements == 0;
        if constexpr (is_whole) row += AnyRow::offset_of(channel);
#pragma GCC unroll 1
        for (size_t token = 0; token < block_tokens; token += 4) {
            fetcher.take_turn();
            NK_UNROLL
            for (size_t turn = 0; turn < 4; ++turn, weights += sizeof(float), row = opaque(row + values.stride)) {
                F32 columns[width];
                NK_UNROLL
                for (size_t vector = 0; vector < width; ++vector)
                    columns[vector] = AnyRow::read(row, (is_whole ? 0 : channel) + vector * lanes);
                NK_UNROLL
                for (size_t index = 0; index < height; ++index)
                    add_row<F32Engine>(sums[index], weights + index * line_bytes, columns);
            }
        }
        NK_UNROLL
        for (size_t at = 0; at < height * width; ++at)
            store(results + at / width * step.partial.stride + at % width * vector_bytes, sums[at / width][at % width]);
    }
};

// The heights are those of make_attention_tiles, up to a quarter of the registers.
template <class AnyRow, size_t height = 1>
constexpr InPlaceTiles make_in_place_tiles() {
    InPlaceTiles tiles{};
    if constexpr (4 * height < vector_registers) tiles = make_in_place_tiles<AnyRow, 2 * height>();
    for (size_t rows = 1; rows <= height; ++rows)
        tiles.by_rows[rows] = {InPlaceTile<AnyRow, height>::score, InPlaceTile<AnyRow, height>::add_values};
    return tiles;
}

// In the order of RowFormat.
inline constexpr InPlaceTiles in_place_tiles[] = {
    make_in_place_tiles<FloatRow<NK_TYPE_F32>>(), make_in_place_tiles<FloatRow<NK_TYPE_BF16>>(),
    make_in_place_tiles<FloatRow<NK_TYPE_F16>>(), make_in_place_tiles<BlockRow<8>>(),
    make_in_place_tiles<BlockRow<4>>()};

} // namespace nk::NK_ISA
