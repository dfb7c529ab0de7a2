// The rounded products of affine integers, MXFP4 and NVFP4. See rounded_tile.hpp for their idea.
#include "contract/kernels.hpp"
#include "kernels/codecs/scales.hpp"
#include "kernels/matmul/rounded_tile.hpp"

namespace nk::NK_ISA {
namespace {

// Codes of 8 or 4 bits. They are integers under f32 scales, and e2m1 under any others.
template <size_t bits, ScaleType scale_type>
struct CodeWalk {
    static constexpr bool is_affine = scale_type == ScaleType::f32;
    static constexpr size_t parts = scale_type == ScaleType::e4m3 ? 2 : 1;
    static constexpr size_t per_byte = 8 / bits;
    static constexpr size_t sub_block_bytes = 8 / per_byte * line_bytes;
    using Doubled = DoubledE2m1<parts>;
    using CodeForm = Form<code_class(is_affine ? (1 << bits) - 1 : Doubled::largest), parts, Scaling::converted>;

    // Inverting the top bit of a signed code adds this much to it.
    static constexpr int signed_offset = 1 << (bits - 1);

    template <size_t width>
    struct Reader {
        static constexpr size_t together = per_byte;
        const CodePiece::Panel *panels;
        size_t column;
        size_t first; // the run's first sub-block
        size_t scale; // the number of its first scale
        U32 flip;
        Fetcher &fetcher;

        NK_INLINE const CodePiece::Panel &panel(size_t vector) const {
            return panels[(column + vector * lanes) / panel_lanes];
        }
        NK_INLINE size_t lane_offset(size_t vector) const { return (column + vector * lanes) % panel_lanes * 4; }

        NK_INLINE void begin(size_t) const { fetcher.take_turn(); }

        NK_INLINE void read(size_t index, size_t step, size_t vector, U32 (*planes)[CodeForm::planes]) const {
            const Byte *const sub_block = panel(vector).codes + (first + index) * sub_block_bytes + lane_offset(vector);
            U32 word = load<U32>(sub_block + step / per_byte * line_bytes);
            if constexpr (is_affine) word ^= flip;
            NK_UNROLL
            for (size_t at = 0; at < per_byte * CodeForm::planes; ++at) {
                const size_t field = at / CodeForm::planes;
                const U32 codes = bits == 8 ? word : word >> static_cast<int>(4 * field) & 0x0F0F0F0F;
                planes[field][at % CodeForm::planes] =
                    CodeForm::plane(is_affine ? codes : Doubled::levels_of(codes), at % CodeForm::planes);
            }
        }

        NK_INLINE Factors factors(size_t part, size_t vector) const {
            const CodePiece::Panel &own = panel(vector);
            const size_t at = lane_offset(vector);
            const F32 stored = read_scale<scale_type>(own.scales + at, scale + part);
            if constexpr (is_affine)
                return {stored, own.zeros != nullptr ? read_scale<scale_type>(own.zeros + at, scale) : F32{}, F32{}};
            else if constexpr (scale_type == ScaleType::e8m0) // a subnormal half would slow every row down
                return {(stored < 2 * __FLT_MIN__ ? F32{} : stored) * 0.5F, F32{}, F32{}};
            else
                return {stored * 0.5F * load<F32>(own.row_scales + at), F32{}, F32{}};
        }
    };

    template <class Sink>
    NK_INLINE static void walk(const RightPiece &piece, const Runs &given, const Sink &sink, Fetcher &fetcher) {
        const Runs runs = given; // copies that the stores cannot alias
        const CodePiece::Panel panels[2] = {piece.codes.panels[0], piece.codes.panels[1]};
        const size_t block = piece.codes.block;
        const U32 flip = splat<U32>(!runs.is_signed ? 0 : bits == 8 ? 0x80808080 : 0x88888888);
        size_t scale = piece.codes.skipped / block;
        size_t used = piece.codes.skipped % block;
        for (size_t first = 0, end = piece.sub_blocks; first < end;) {
            const size_t count = is_affine ? smaller(runs.length, end - first) : 1;
            NK_UNROLL
            for (size_t column = 0; column < rounded_strip_columns; column += Sink::width * lanes) {
                auto pass = sink.open(column, first);
                Reader<Sink::width> reader{panels, column, first, scale, flip, fetcher};
                pass.add_run(reader, count, is_affine && runs.has_zeros);
                pass.close();
            }
            first += count;
            if (is_affine && (used += count * sub_block_elements) < block) continue;
            used = 0;
            scale += parts;
        }
    }
};

template <class Walk, int offset = Walk::is_affine ? 0 : Walk::Doubled::offset>
constexpr RoundedKernel kernel_of = make_rounded_kernel<typename Walk::CodeForm, Walk>(
    lay_records<typename Walk::CodeForm, Walk::per_byte, offset, Walk::signed_offset>);

constexpr RoundedKernels kernels = {.bytes = kernel_of<CodeWalk<8, ScaleType::f32>>,
                                    .nibbles = kernel_of<CodeWalk<4, ScaleType::f32>>,
                                    .mxfp4 = kernel_of<CodeWalk<4, ScaleType::e8m0>>,
                                    .nvfp4 = kernel_of<CodeWalk<4, ScaleType::e4m3>>};

} // namespace

extern constinit const KernelSet code_products = {.needs = needed_features, .families = {.rounded = &kernels}};

} // namespace nk::NK_ISA
