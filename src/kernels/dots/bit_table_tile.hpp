// The micro-kernel of bit products for many rows on AVX2, where bit_tile.hpp's carry-save adders are slow because there
// is no three-input logic instruction. It counts with table lookups instead.
//
// A panel is staged as nibbles, one to a byte. A nibble from each of two left rows, a and b, selects one of 256 tables.
// Entry n of that table holds popcount(a & n) in its low four bits and popcount(b & n) in its high four:
//
//     staged vector   [ low nibbles of 16 columns ][ high nibbles of 16 columns ]   one byte of depth
//     looked up in    [ table of (a low, b low)   ][ table of (a high, b high)  ]
//
// So one lookup instruction serves two rows, 16 columns and 8 bits of depth. That is one step.
#pragma once

#include "kernels/dots/tile.hpp"
#include "kernels/lanes/transpose.hpp"

namespace nk::NK_ISA {

class BitTableTile {
  public:
    static constexpr size_t height = max_tile_rows;
    static constexpr size_t group_size = 4 * vector_bytes; // the bytes of one staged group
    static constexpr size_t padding_bytes =
        2 * vector_bytes; // after a staged panel, since the last round reads past it

    // See ProductKernel::stage.
    static size_t stage(const Byte *panel, size_t groups, Byte *staged) {
        for (size_t group = 0; group < groups; ++group, panel += line_bytes, staged += group_size) {
            U8 bytes[4];
            NK_UNROLL
            for (size_t index = 0; index < 4; ++index)
                bytes[index] = load_blocks<vector_bytes>(panel + index * block_bytes, 0);
            // Twice over, this transposes 16 lanes of 4 bytes.
            interleave<block_bytes>(bytes);
            interleave<block_bytes>(bytes);
            NK_UNROLL
            for (size_t index = 0; index < 4; ++index)
                store(staged + index * vector_bytes, as<U8>(as<U64>(bytes[index]) >> lane_numbers<U64>() / 2 * 4) & 15);
        }
        __builtin_memset(staged, 0, padding_bytes); // or memory checkers would take the results for undefined
        return groups;
    }

    static void multiply(const Tile &tile) {
        in_stints<height, 1, line_bytes / 4, group_size>(tile, [](const Tile &stint) {
            if (stint.panels > 2)
                multiply_line<4>(stint);
            else
                multiply_line<2>(stint);
        });
    }

  private:
    // A round adds three counts of at most 4, which still fit a nibble. The last round of a line reads past the line's
    // steps, and looks those bytes up in the table of zeros.
    static constexpr size_t round_steps = 3;
    static constexpr size_t padded_steps = round_up(line_bytes, round_steps);

    struct Tables {
        alignas(line_bytes) ByteTable of_nibbles[256];
    };
    static constexpr Tables tables = [] {
        Tables made{};
        for (int left = 0; left < 256; ++left)
            made.of_nibbles[left] = make_byte_table([left](int right) {
                return __builtin_popcount(left & right) + 16 * __builtin_popcount(left >> 4 & right);
            });
        return made;
    }();

    // The numbers of the two tables for each step of one line of two left rows.
    struct Choices {
        uint8_t of_step[padded_steps][2];
        // How many steps may be summed in bytes: the whole line, or if that could overflow, a multiple of a round below
        // 64.
        size_t most_steps;

        NK_INLINE void make(const Byte *first, const Byte *second, bool is_empty) {
            NK_UNROLL
            for (size_t nibble = 0; nibble < 2 * line_bytes; nibble += vector_bytes)
                store(of_step[nibble / 2], as<U16>(read_code_pieces<I8, 4>(first, nibble)) |
                                               as<U16>(read_code_pieces<I8, 4>(second, nibble)) << 4);
            __builtin_memset(of_step[line_bytes], 0, sizeof of_step - 2 * line_bytes);
            most_steps = is_empty || might_be_full(first) || might_be_full(second) ? 48 : padded_steps;
        }

        // The sum over a whole line reaches 256, and overflows, only if all its low or all its high nibbles are ones.
        // Its first eight bytes nearly always rule that out.
        NK_INLINE static bool might_be_full(const Byte *line) {
            constexpr uint64_t low = 0x0F0F0F0F0F0F0F0F;
            const uint64_t clear = ~load<uint64_t>(line);
            return (clear & low) == 0 || (clear & ~low) == 0;
        }
    };

    // Sums the counts of two rows without masking their nibbles apart at each step. It keeps two mixed sums, from which
    // of_row recovers each row's sum modulo 256.
    struct Counter {
        U8 plain;   // the first row's sum, plus 16 times the second's
        U8 shifted; // the second row's sum; in even bytes, plus 16 times the first row's sum of the next byte

        NK_INLINE void add(U8 counts) {
            plain = in_register(plain + counts);
            shifted = in_register(shifted + as<U8>(as<U16>(counts) >> 4));
        }
        [[nodiscard]] NK_INLINE U8 of_row(size_t row) const {
            return row == 0 ? plain - as<U8>(as<U16>(shifted) << 4 & 0xF0F0)
                            : shifted - as<U8>(as<U16>(plain) >> 4 & 0x00F0);
        }
    };

    template <size_t panels>
    NK_INLINE static void add_rounds(Counter (&counters)[panels], const Choices &choices,
                                     const Byte *const (&right)[panels], size_t first, size_t end) {
        for (size_t step = first; step < end; step += round_steps) {
            NK_UNROLL
            for (size_t panel = 0; panel < panels; ++panel) {
                U8 counts{};
                NK_UNROLL
                for (size_t index = 0; index < round_steps; ++index) {
                    const auto [low, high] = choices.of_step[step + index];
                    counts += look_up(tables.of_nibbles[low], tables.of_nibbles[high],
                                      load<U8>(right[panel] + (step + index) * vector_bytes));
                }
                counters[panel].add(counts);
            }
        }
    }

    NK_INLINE static void write_sums(U8 counts, const Byte *start, Byte *sums) {
        // Widening from memory avoids a shuffle across the vector's two 16-byte blocks.
        const Byte *const bytes = opaque(reinterpret_cast<const Byte *>(&counts));
        NK_UNROLL
        for (size_t lane = 0; lane < panel_lanes; lane += lanes) {
            U32 sum = load_widened<U32, uint8_t>(bytes + lane) + load_widened<U32, uint8_t>(bytes + block_bytes + lane);
            if (start != nullptr) sum += load<U32>(start + 4 * lane);
            store(sums + 4 * lane, sum);
        }
    }

    template <size_t panels>
    NK_INLINE static void multiply_pair(const Tile &tile, size_t row, const Choices &choices,
                                        const Byte *const (&right)[panels]) {
        const size_t steps = 4 * tile.groups;
        size_t step = 0;
        do {
            Counter counters[panels] = {};
            add_rounds(counters, choices, right, step, smaller(step + choices.most_steps, steps));
            NK_UNROLL
            for (size_t index = 0; index < 2; ++index) {
                if (row + index == tile.rows) break;
                Byte *const sums = tile.sums + offset(row + index, tile.sums_stride);
                const Byte *const start = step != 0               ? sums
                                          : tile.start != nullptr ? tile.start + offset(row + index, tile.start_stride)
                                                                  : nullptr;
                NK_UNROLL
                for (size_t panel = 0; panel < panels; ++panel)
                    if (panel < tile.panels)
                        write_sums(counters[panel].of_row(index),
                                   start != nullptr ? start + panel * line_bytes : nullptr, sums + panel * line_bytes);
            }
        } while ((step += choices.most_steps) < steps);
    }

    template <size_t panels>
    NK_INLINE static void multiply_line(const Tile &given) {
        const Tile tile = given; // a copy that no store can change
        const Byte *right[panels];
        NK_UNROLL
        for (size_t panel = 0; panel < panels; ++panel)
            right[panel] = tile.right + smaller(panel, tile.panels - 1) * tile.panel_stride;
        Choices choices[height / 2];
        for (size_t row = 0; row < tile.rows; row += 2)
            choices[row / 2].make(tile.left + row * line_bytes,
                                  tile.left + smaller(row + 1, tile.rows - 1) * line_bytes, tile.groups == 0);

        // Each pair of rows prefetches this many bytes of every upcoming panel.
        const size_t share = divide_up(tile.upcoming_step * tile.groups / 16, height / 2);
        uintptr_t upcoming = reinterpret_cast<uintptr_t>(tile.upcoming);
        for (size_t row = 0; row < tile.rows; row += 2, upcoming += share) {
            for (size_t at = 0; at < share; at += line_bytes) {
                NK_UNROLL
                for (size_t panel = 0; panel < panels; ++panel) prefetch(upcoming + panel * tile.upcoming_stride + at);
            }
            multiply_pair(tile, row, choices[row / 2], right);
        }
    }
};

} // namespace nk::NK_ISA
