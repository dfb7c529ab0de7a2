// Rotary position embedding. Nothing is fused, so that rotated keys have the same bits on every path.
#include "contract/kernels.hpp"
#include "contract/rope.hpp"
#include "kernels/codecs/elements.hpp"
#include "kernels/lanes/lanes.hpp"

namespace nk::NK_ISA {
namespace {

template <size_t half>
struct RepeatHalf {
    static constexpr size_t source(size_t lane) { return (half * lanes + lane) / 2; }
};

// Rotates a vector's worth of pairs, whose elements are at `low` and `high`.
template <nk_type_t type, bool is_interleaved>
NK_INLINE void rotate_pairs(Byte *low, Byte *high, F32 cosines, F32 sines) {
    const F32 a = Codec<type>::read(low, 0);
    const F32 b = Codec<type>::read(high, 0);
    if constexpr (is_interleaved) {
        const auto turn = [&]<class Half>(F32 pairs, Half) {
            const U32 signs = ~lane_numbers<U32>() << 31;
            return pairs * shuffle<Half>(cosines, cosines) +
                   shuffle<SwapAt<1>>(pairs, pairs) * as<F32>(as<U32>(shuffle<Half>(sines, sines)) ^ signs);
        };
        Codec<type>::write(low, 0, turn(a, RepeatHalf<0>{}));
        Codec<type>::write(high, 0, turn(b, RepeatHalf<1>{}));
    } else {
        Codec<type>::write(low, 0, a * cosines - b * sines);
        Codec<type>::write(high, 0, a * sines + b * cosines);
    }
}

template <nk_type_t type, bool is_interleaved>
void rotate(Byte *row, size_t heads, size_t head_bytes, size_t pairs, const Byte *cosines, const Byte *sines) {
    constexpr size_t size = bytes_of(type, 1);
    for_vectors(pairs, [&]<class Place>(Place place) {
        const F32 cosine = place.read(cosines);
        const F32 sine = place.read(sines);
        Byte *low = row + (is_interleaved ? 2 : 1) * place.index * size;
        for (size_t head = 0; head < heads; ++head, low += head_bytes) {
            if constexpr (std::is_same_v<Place, WholeVector>)
                rotate_pairs<type, is_interleaved>(low, low + (is_interleaved ? lanes : pairs) * size, cosine, sine);
            else {
                Byte padded[2 * lanes * size] = {};
                const size_t bytes = place.count * size;
                Byte *const high = low + (is_interleaved ? bytes : pairs * size);
                Byte *const padded_high = padded + (is_interleaved ? bytes : lanes * size);
                __builtin_memcpy(padded, low, bytes);
                __builtin_memcpy(padded_high, high, bytes);
                rotate_pairs<type, is_interleaved>(padded, padded + lanes * size, cosine, sine);
                __builtin_memcpy(low, padded, bytes);
                __builtin_memcpy(high, padded_high, bytes);
            }
        }
    });
}

template <nk_type_t... types>
constexpr RopeKernels make_kernels() {
    RopeKernels made{};
    ((made.rotate[types][0] = rotate<types, false>, made.rotate[types][1] = rotate<types, true>), ...);
    return made;
}

constexpr RopeKernels kernels = make_kernels<NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16, NK_TYPE_E4M3>();

} // namespace

extern constinit const KernelSet rope_kernels = {.needs = needed_features, .families = {.rope = &kernels}};

} // namespace nk::NK_ISA
