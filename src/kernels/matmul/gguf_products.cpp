// The kernels of each GGUF block type, built from its codec. See contract/gguf.hpp, and gguf_tile.hpp for the idea of
// the product.
#include "contract/kernels.hpp"
#include "kernels/lanes/transpose.hpp"
#include "kernels/matmul/gguf_tile.hpp"

namespace nk::NK_ISA {
namespace {

template <size_t index>
struct GgufKernels {
    static constexpr GgufType type = gguf_types[index];
    static constexpr size_t words = type.words();
    static constexpr size_t sub_blocks = type.elements / sub_block_elements;
    static constexpr size_t row_bytes = block_strip_columns * sizeof(float);
    using Codes = GgufCodec<type.id>;
    using SubBlock = DecodedSubBlock<Codes>;

    struct Transposed {
        alignas(line_bytes) Byte bytes[(words + 1) * line_bytes];
    };

    [[gnu::noinline]] static void transpose(const GgufPanel &panel, size_t block, Byte *target, Byte *heads) {
        const Byte *source = panel.data + block * type.bytes;
        ptrdiff_t stride = panel.stride;
        Byte padded[panel_lanes * type.bytes];
        if (panel.rows < panel_lanes) {
            __builtin_memset(padded, 0, sizeof padded);
            for (size_t row = 0; row < panel.rows; ++row)
                __builtin_memcpy(padded + row * type.bytes, source + offset(row, stride), type.bytes);
            source = padded;
            stride = type.bytes;
        }
#pragma GCC unroll 1
        for (size_t row = 0; row < panel_lanes; row += lanes, source += offset(lanes, stride)) {
#pragma GCC unroll 1
            for (size_t next = 0; next < words; next += 4) {
                const size_t word = smaller(next, words - 4);
                transpose_blocks<uint32_t, vector_bytes>(source + type.first_word + 4 * word, stride,
                                                         target + word * line_bytes + 4 * row, line_bytes);
            }
            if constexpr (type.heads != 0) {
                constexpr bool lead = type.first_word != 0;
                U32 ends[4];
                transpose_blocks<uint32_t, vector_bytes>(source + (lead ? 0 : type.bytes - sizeof(uint32_t[4])), stride,
                                                         reinterpret_cast<Byte *>(ends), vector_bytes);
                const U32 both = lead ? ends[0] : ends[3] >> (type.heads == 1 ? 16 : 0);
                store_narrowed<uint16_t>(heads + 2 * row, both);
                if constexpr (type.heads == 2) store_narrowed<uint16_t>(heads + head_bytes + 2 * row, both >> 16);
            }
        }
    }

    // One block of a panel in its transposed form. A panel that is in place is transposed into `buffer` first.
    NK_INLINE static GgufBlock open(const GgufPanel &panel, size_t block, Transposed &buffer) {
        if (panel.heads != nullptr)
            return {panel.data + block * words * line_bytes, panel.heads + block * type.heads * head_bytes};
        transpose(panel, block, buffer.bytes, buffer.bytes + words * line_bytes);
        return {buffer.bytes, buffer.bytes + words * line_bytes};
    }

    NK_INLINE static GgufBlock from_row(GgufBlock block, size_t row) {
        return {block.words + 4 * row, block.heads + 2 * row};
    }

    NK_INLINE static void decode_sub_block(GgufBlock block, size_t sub_block, Byte *floats) {
        NK_UNROLL
        for (size_t part = 0; part < Codes::parts; ++part) {
            const F32 scale = Codes::scale(block, sub_block * Codes::parts + part);
            const F32 minimum = Codes::has_minimum ? Codes::minimum(block, sub_block * Codes::parts + part) : F32{};
            NK_UNROLL
            for (size_t step = part * 8 / Codes::parts; step < (part + 1) * 8 / Codes::parts; ++step) {
                const auto codes = as<I32>(Codes::codes(block, sub_block, step));
                NK_UNROLL
                for (size_t byte = 0; byte < 4; ++byte) {
                    const F32 code = convert<F32>(field<I32, 8, false>(codes, byte) - Codes::offset);
                    store(floats + (4 * step + byte) * line_bytes,
                          Codes::has_minimum ? fused_multiply_add(code, scale, minimum) : code * scale);
                }
            }
        }
    }

    static void decode(const GgufPanel &panel, size_t first, size_t count, Byte *floats) {
        Transposed buffer;
        GgufBlock block{};
        for (size_t sub_block = first; sub_block < first + count;
             ++sub_block, floats += sub_block_elements * line_bytes) {
            if (sub_block == first || sub_block % sub_blocks == 0) block = open(panel, sub_block / sub_blocks, buffer);
#pragma GCC unroll 1
            for (size_t row = 0; row < panel_lanes; row += lanes)
                decode_sub_block(from_row(block, row), sub_block % sub_blocks, floats + 4 * row);
        }
    }

    // Prefetches one sub-block's share of the upcoming strip.
    NK_INLINE static void fetch(GgufTile &tile) {
        if (tile.advance == 0) return;
        NK_UNROLL
        for (size_t at = 0; at < block_strip_columns * type.bytes / sub_blocks / fetch_streams; at += line_bytes) {
            NK_UNROLL
            for (size_t stream = 0; stream < fetch_streams; ++stream)
                prefetch(tile.upcoming + stream * tile.stream_bytes + at);
        }
        tile.upcoming += tile.advance;
    }

    NK_INLINE static SubBlock decode_columns(const GgufBlock (&blocks)[2], size_t first, size_t sub_block) {
        SubBlock decoded;
        NK_UNROLL
        for (size_t column = 0; column < SubBlock::width * lanes; column += lanes)
            decoded.decode(column / lanes,
                           from_row(blocks[(first + column) / panel_lanes], (first + column) % panel_lanes), sub_block);
        return decoded;
    }

    // Adds one block of both panels to the sums of every left row.
    NK_INLINE static void add_to_rows(GgufTile &tile, const GgufBlock (&blocks)[2]) {
#pragma GCC unroll 1
        for (size_t sub_block = 0; sub_block < sub_blocks; ++sub_block) {
            fetch(tile);
            const Byte *const end = tile.left + tile.rows * sizeof(typename SubBlock::Record);
#pragma GCC unroll 1
            for (size_t first = 0; first < block_strip_columns; first += SubBlock::width * lanes) {
                const SubBlock decoded = decode_columns(blocks, first, sub_block);
                Byte *sums = tile.sums + first * sizeof(float);
                const Byte *record = tile.left;
                do {
                    decoded.add_to(record, sums);
                    sums += row_bytes;
                } while ((record += sizeof(typename SubBlock::Record)) != end);
            }
            tile.left = end;
        }
    }

    // The same arithmetic for a single left row, whose time goes mostly to decoding. Unrolling the sub-blocks makes
    // every shift a constant, and lets them share the decoding of the block's scales.
    NK_INLINE static void add_to_row(GgufTile &tile, const GgufBlock (&blocks)[2]) {
        constexpr size_t columns = SubBlock::width * lanes;
#pragma GCC unroll 1
        for (size_t first = 0; first < block_strip_columns; first += columns) {
            // Without `opaque`, the compiler would load all the left operands ahead of this loop, and spill them.
            tile.left = opaque(tile.left);
            Byte sums[columns * sizeof(float)];
            __builtin_memcpy(sums, tile.sums + first * sizeof(float), sizeof sums);
            NK_UNROLL
            for (size_t sub_block = 0; sub_block < sub_blocks; ++sub_block) {
                if (sub_block % (block_strip_columns / columns) == 0) fetch(tile);
                decode_columns(blocks, first, sub_block)
                    .add_to(tile.left + sub_block * sizeof(typename SubBlock::Record), sums);
            }
            __builtin_memcpy(tile.sums + first * sizeof(float), sums, sizeof sums);
        }
        tile.left += sub_blocks * sizeof(typename SubBlock::Record);
    }

    template <bool is_one_row>
    [[gnu::noinline]] static void multiply_blocks(const GgufTile &given) {
        GgufTile tile = given; // a copy that the stores cannot alias
        __builtin_memset(tile.sums, 0, tile.rows * row_bytes);
        Transposed buffers[2];
        for (size_t number = 0; number < tile.blocks; ++number) {
            const GgufBlock blocks[2] = {open(given.panels[0], number, buffers[0]),
                                         open(given.panels[1], number, buffers[1])};
            if constexpr (is_one_row)
                add_to_row(tile, blocks);
            else
                add_to_rows(tile, blocks);
        }
    }

    static void multiply(const GgufTile &tile) {
        // add_to_row gains 10% to 20% with 32-byte vectors. Elsewhere its worth has not been measured.
        constexpr bool has_row_loop = sub_blocks == 8 && vector_bytes == 32;
        (tile.rows == 1 ? multiply_blocks<has_row_loop> : multiply_blocks<false>)(tile);
    }

    static constexpr GgufKernel record{
        .transpose = transpose,
        .decode = decode,
        .lay = lay_records<Codes>,
        .record_bytes = sizeof(typename SubBlock::Record),
        .multiply = multiply,
    };
};

template <class Indices>
struct AllKernels;
template <size_t... index>
struct AllKernels<std::index_sequence<index...>> {
    static constexpr GgufKernel records[] = {GgufKernels<index>::record...};
};

} // namespace

extern constinit const KernelSet gguf_products = {
    .needs = needed_features, .families = {.gguf = AllKernels<std::make_index_sequence<gguf_type_count>>::records}};

} // namespace nk::NK_ISA
