// The micro-kernel of bit products for CPUs without a vector popcount instruction. See also bit_table_tile.hpp.
//
// It is the Harley-Seal method. Each bit position has a counter, whose binary digits are kept in the vectors `ones`,
// `twos` and `fours`. A round feeds eight words through carry-save adders, and counts only the one word that carries
// out:
//
//     8 words of left & right --> [ones] -- 4 carries --> [twos] -- 2 carries --> [fours] -- 1 carry --> popcount
//
// That takes about 3 instructions for a word rather than 8. The counters need four registers for each vector of
// results, so MR is only 2 rows with 32 registers, and 1 with 16.
#pragma once

#include "kernels/dots/tile.hpp"
#include "kernels/lanes/popcount.hpp"

namespace nk::NK_ISA {

class BitTile {
  public:
    // Left lines are always laid out for the tallest tile.
    static constexpr size_t height = max_tile_rows;

    static void multiply(const Tile &tile) {
        // A byte of `eights` gains up to 8 in each round, so it holds 30 rounds, which are 15 lines.
        constexpr size_t lines = 15;
        in_stints<height, lines, lines * line_words, line_bytes>(tile,
                                                                 [](const Tile &stint) { multiply_stint(stint); });
    }

  private:
    static constexpr size_t line_words = line_bytes / 4;
    static constexpr size_t round_words = 8;
    static constexpr size_t rows_at_once = vector_registers / 16;

    struct Counter {
        U32 ones;
        U32 twos;
        U32 fours;
        U8 eights;
    };

    NK_INLINE static const Byte *word_at(const Byte *row, size_t word) {
        return row + word / line_words * height * line_bytes + word % line_words * 4;
    }

    NK_INLINE static void add_round(Counter &counter, const Byte *left, const U32 (&right)[round_words]) {
        const auto twos = [&](size_t word) __attribute__((always_inline)) {
            return carry_save_products(counter.ones,
                                       {load_repeated<4>(left + 4 * word), load_repeated<4>(left + 4 * word + 4)},
                                       {right[word], right[word + 1]});
        };
        const auto fours = [&](size_t word) __attribute__((always_inline)) {
            const U32 first = twos(word);
            return carry_save(counter.twos, first, twos(word + 2));
        };
        const U32 first = fours(0);
        counter.eights += count_byte_bits<1>(carry_save(counter.fours, first, fours(4)));
    }

    // `rows` rows from `row` on, against the vector at byte `at` of a panel's groups.
    template <size_t rows>
    NK_INLINE static void multiply_vector(const Tile &tile, size_t row, size_t panel, size_t at) {
        // The first pass over a panel fetches the upcoming one, a little in each round.
        const size_t advance = row == 0 && at == 0 ? divide_up(tile.upcoming_step * round_words, 16) : 0;
        uintptr_t upcoming = reinterpret_cast<uintptr_t>(tile.upcoming) + panel * tile.upcoming_stride;
        const Byte *left = tile.left + row * line_bytes;
        const Byte *right = tile.right + panel * tile.panel_stride + at;
        const size_t whole = round_down(tile.groups, round_words);
        Counter counters[rows] = {};
        for (size_t word = 0; word < whole; word += round_words) {
            for (size_t done = 0; done < advance; done += line_bytes) prefetch(upcoming + done);
            upcoming += advance;
            U32 words[round_words];
            NK_UNROLL
            for (size_t index = 0; index < round_words; ++index)
                words[index] = load<U32>(right + (word + index) * line_bytes);
            NK_UNROLL
            for (size_t index = 0; index < rows; ++index)
                add_round(counters[index], word_at(left, word) + index * line_bytes, words);
        }
        NK_UNROLL
        for (size_t index = 0; index < rows; ++index) {
            const Counter &counter = counters[index];
            U8 rest{}; // at most 8 x (1 + 2 + 4) from the counter's digits, and 8 x 7 from the last words
            if (whole != 0)
                rest = count_byte_bits<1>(counter.ones) + count_byte_bits<2>(counter.twos) +
                       count_byte_bits<4>(counter.fours);
            for (size_t word = whole; word < tile.groups; ++word)
                rest += count_byte_bits<1>(load_repeated<4>(word_at(left, word) + index * line_bytes) &
                                           load<U32>(right + word * line_bytes));
            U32 sum = sum_bytes(rest) + sum_bytes<8>(counter.eights);
            const size_t column = panel * line_bytes + at;
            if (tile.start != nullptr) sum += load<U32>(tile.start + offset(row + index, tile.start_stride) + column);
            store(tile.sums + offset(row + index, tile.sums_stride) + column, sum);
        }
    }

    NK_INLINE static void multiply_stint(const Tile &given) {
        const Tile tile = given; // a copy that no store can change
        for (size_t panel = 0; panel < tile.panels; ++panel) {
            for (size_t at = 0; at < line_bytes; at += vector_bytes) {
                size_t row = 0;
                for (; row + rows_at_once <= tile.rows; row += rows_at_once)
                    multiply_vector<rows_at_once>(tile, row, panel, at);
                if (rows_at_once > 1 && row < tile.rows) multiply_vector<1>(tile, row, panel, at);
            }
        }
    }
};

} // namespace nk::NK_ISA
