// The rounded products of each GGUF block type, built from its codec. See rounded_tile.hpp for their idea.
#include "contract/kernels.hpp"
#include "kernels/codecs/gguf_grids.hpp"
#include "kernels/matmul/rounded_tile.hpp"

namespace nk::NK_ISA {
namespace {

template <size_t index>
struct BlockWalk {
    static constexpr GgufType type = gguf_types[index];
    static constexpr size_t sub_blocks = type.elements / sub_block_elements;
    using Codes = GgufCodec<type.id>;
    using CodeForm = Form<code_class(Codes::largest), Codes::parts,
                          Codes::has_minimum ? Scaling::with_minimum : Scaling::from_origin>;

    // Every run is one sub-block.
    template <size_t width>
    struct Reader {
        static constexpr size_t together = Codes::together;
        const GgufBlock (&blocks)[width];
        size_t sub_block;
        Fetcher &fetcher;

        NK_INLINE void begin(size_t) const { fetcher.take_turn(); }

        NK_INLINE void read(size_t, size_t first, size_t vector, U32 (*planes)[CodeForm::planes]) const {
            U32 codes[together];
            read_steps<Codes>(blocks[vector], sub_block, first, codes);
            NK_UNROLL
            for (size_t at = 0; at < together * CodeForm::planes; ++at) {
                const size_t which = at % CodeForm::planes;
                if constexpr (CodeForm::planes == 2 && has.byte_pairs && requires { Codes::code_nibbles; })
                    (*planes)[which] = Codes::code_nibbles(blocks[vector], sub_block, first, which);
                else
                    planes[at / CodeForm::planes][which] = CodeForm::plane(codes[at / CodeForm::planes], which);
            }
        }

        NK_INLINE Factors factors(size_t part, size_t vector) const {
            F32 scale = Codes::scale(blocks[vector], sub_block * Codes::parts + part);
            // A block of zeros has a subnormal scale in MXFP4, which would slow every row down.
            if constexpr (type.id == NK_GGUF_MXFP4) scale = scale < __FLT_MIN__ ? F32{} : scale;
            return {scale, scale * -sum_origin,
                    Codes::has_minimum ? Codes::minimum(blocks[vector], sub_block * Codes::parts + part) : F32{}};
        }
    };

    template <class Sink>
    NK_INLINE static void add_block(const GgufBlock (&panels)[2], size_t first, const Sink &sink, Fetcher &fetcher) {
#pragma GCC unroll 1
        for (size_t column = 0; column < rounded_strip_columns; column += Sink::width * lanes) {
            GgufBlock blocks[Sink::width];
            NK_UNROLL
            for (size_t vector = 0; vector < Sink::width; ++vector) {
                const size_t row = column + vector * lanes;
                blocks[vector] = (row < panel_lanes ? panels[0] : panels[1]).from_row(row % panel_lanes);
            }
            auto pass = sink.open(column, first);
            const auto add = [&](size_t sub_block) __attribute__((always_inline)) {
                Reader<Sink::width> reader{blocks, sub_block, fetcher};
                pass.add_run(reader, 1, false);
            };
            // A single row's time goes mostly to decoding. Unrolling makes every shift a constant, and lets the
            // sub-blocks share the decoding of their scales. An IQ type's lookups would make that too long.
            if constexpr (Sink::is_one_row && has.byte_pairs && Codes::together == 1) {
                NK_UNROLL
                for (size_t sub_block = 0; sub_block < sub_blocks; ++sub_block) add(sub_block);
            } else {
#pragma GCC unroll 1
                for (size_t sub_block = 0; sub_block < sub_blocks; ++sub_block) add(sub_block);
            }
            pass.close();
        }
    }

    template <class Sink>
    NK_INLINE static void walk(const RightPiece &piece, const Runs &, const Sink &sink, Fetcher &fetcher) {
        TransposedBlock<index> rooms[2];
        for (size_t done = 0, count = piece.sub_blocks; done < count; done += sub_blocks) {
            const size_t number = (piece.first + done) / sub_blocks;
            const GgufBlock panels[2] = {rooms[0].open(piece.blocks[0], number, piece.transpose),
                                         rooms[1].open(piece.blocks[1], number, piece.transpose)};
            add_block(panels, done, sink, fetcher);
        }
    }
};

template <class Walk>
constexpr RoundedKernel kernel_of = make_rounded_kernel<typename Walk::CodeForm, Walk>(
    lay_records<typename Walk::CodeForm, Walk::Codes::interleave, Walk::Codes::offset>);

template <class Indices>
struct AllKernels;
template <size_t... index>
struct AllKernels<std::index_sequence<index...>> {
    static constexpr RoundedKernel records[] = {kernel_of<BlockWalk<index>>...};
};

} // namespace

extern constinit const KernelSet gguf_products = {
    .needs = needed_features,
    .families = {.gguf_products = AllKernels<std::make_index_sequence<gguf_type_count>>::records}};

} // namespace nk::NK_ISA
