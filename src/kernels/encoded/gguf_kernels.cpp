// Transposes and dequantizes each GGUF block type, through its codec. See contract/gguf.hpp.
#include "contract/kernels.hpp"
#include "kernels/codecs/gguf_grids.hpp"
#include "kernels/lanes/transpose.hpp"

namespace nk::NK_ISA {
namespace {

template <size_t index>
struct BlockKernels {
    static constexpr GgufType type = gguf_types[index];
    static constexpr size_t words = type.words();
    static constexpr size_t sub_blocks = type.elements / sub_block_elements;
    using Codes = GgufCodec<type.id>;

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

    NK_INLINE static void decode_sub_block(GgufBlock block, size_t sub_block, Byte *floats) {
        U32 codes[Codes::together];
        NK_UNROLL
        for (size_t part = 0; part < Codes::parts; ++part) {
            const F32 scale = Codes::scale(block, sub_block * Codes::parts + part);
            const F32 minimum = Codes::has_minimum ? Codes::minimum(block, sub_block * Codes::parts + part) : F32{};
            NK_UNROLL
            for (size_t step = part * 8 / Codes::parts; step < (part + 1) * 8 / Codes::parts; ++step) {
                if (step % Codes::together == 0) read_steps<Codes>(block, sub_block, step, codes);
                NK_UNROLL
                for (size_t byte = 0; byte < 4; ++byte) {
                    const I32 stored = field<I32, 8, false>(as<I32>(codes[step % Codes::together]), byte);
                    const F32 code = convert<F32>(stored - Codes::offset);
                    store(floats + element_of(Codes::interleave, step, byte) * line_bytes,
                          Codes::has_minimum ? fused_multiply_add(code, scale, minimum) : code * scale);
                }
            }
        }
    }

    static void decode(const GgufPanel &panel, size_t first, size_t count, Byte *floats) {
        TransposedBlock<index> room;
        GgufBlock block{};
        for (size_t sub_block = first; sub_block < first + count;
             ++sub_block, floats += sub_block_elements * line_bytes) {
            if (sub_block == first || sub_block % sub_blocks == 0)
                block = room.open(panel, sub_block / sub_blocks, transpose);
#pragma GCC unroll 1
            for (size_t row = 0; row < panel_lanes; row += lanes)
                decode_sub_block(block.from_row(row), sub_block % sub_blocks, floats + 4 * row);
        }
    }
};

template <class Indices>
struct AllKernels;
template <size_t... index>
struct AllKernels<std::index_sequence<index...>> {
    static constexpr GgufKernel records[] = {{BlockKernels<index>::transpose, BlockKernels<index>::decode}...};
};

} // namespace

extern constinit const KernelSet gguf_kernels = {
    .needs = needed_features, .families = {.gguf = AllKernels<std::make_index_sequence<gguf_type_count>>::records}};

} // namespace nk::NK_ISA
