// Rotary position embedding. Nothing is fused, so that rotated keys have the same bits on every path.
#include "contract/kernels.hpp"
#include "contract/rope.hpp"
#include "kernels/codecs/elements.hpp"
#include "kernels/lanes/lanes.hpp"
#include "kernels/lanes/runs.hpp"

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

// Rotates each head's last `count` pairs, which do not fill a vector, in a padded copy. Several heads are copied at
// once, since a load that follows narrower stores to the same bytes would wait for them.
template <nk_type_t type, bool is_interleaved>
void rotate_rest(Byte *low, size_t heads, size_t head_bytes, size_t pairs, size_t count, F32 cosines, F32 sines) {
    constexpr size_t size = bytes_of(type, 1);
    constexpr size_t half = lanes * size;
    constexpr size_t heads_at_once = 16;
    alignas(line_bytes) Byte padded[heads_at_once * 2 * half];
    const size_t bytes = (is_interleaved ? 2 : 1) * count * size;
    for (size_t first = 0; first < heads; first += heads_at_once) {
        const size_t some = smaller(heads_at_once, heads - first);
        Byte *const stored = low + first * head_bytes;
        for (size_t at = 0; at < 2 * some * half; at += half) store(opaque(padded + at), Vector<uint8_t, half>{});
        for (size_t side = 0; side < (is_interleaved ? 1 : 2); ++side)
            copy_runs(stored + side * pairs * size, as_stride(head_bytes), some, bytes, padded + side * half, 2 * half);
        for (size_t at = 0; at < 2 * some * half; at += 2 * half)
            rotate_pairs<type, is_interleaved>(padded + at, padded + at + half, cosines, sines);
        for (size_t side = 0; side < (is_interleaved ? 1 : 2); ++side)
            copy_runs(padded + side * half, 2 * half, some, bytes, stored + side * pairs * size, as_stride(head_bytes));
    }
}

template <nk_type_t type, bool is_interleaved>
void rotate(Byte *row, size_t heads, size_t head_bytes, size_t pairs, const Byte *cosines, const Byte *sines) {
    constexpr size_t size = bytes_of(type, 1);
    for_vectors(pairs, [&]<class Place>(Place place) {
        const F32 cosine = place.read(cosines);
        const F32 sine = place.read(sines);
        Byte *low = row + (is_interleaved ? 2 : 1) * place.index * size;
        if constexpr (std::is_same_v<Place, WholeVector>)
            for (size_t head = 0; head < heads; ++head, low += head_bytes)
                rotate_pairs<type, is_interleaved>(low, low + (is_interleaved ? lanes : pairs) * size, cosine, sine);
        else
            rotate_rest<type, is_interleaved>(low, heads, head_bytes, pairs, place.count, cosine, sine);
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
