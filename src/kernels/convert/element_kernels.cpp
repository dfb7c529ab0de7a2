// What each element type needs outside a product: casts to and from f32, and the norms and sums that a pack stores.
#include "contract/kernels.hpp"
#include "kernels/codecs/elements.hpp"
#include "kernels/lanes/popcount.hpp"

namespace nk::NK_ISA {
namespace {

// Casts take this many elements at a time, which are whole bytes of every type and whole vectors of every width.
constexpr size_t chunk = 16;

template <class Reader, nk_type_t type>
void to_f32(const Byte *source, size_t count, Byte *target) {
    const auto cast_chunk = [](const Byte *from, Byte *to) {
        NK_UNROLL
        for (size_t index = 0; index < chunk; index += lanes) store(to + 4 * index, Reader::read(from, index));
    };
    for (; count >= chunk; count -= chunk, source += bytes_of(type, chunk), target += 4 * chunk)
        cast_chunk(source, target);
    if (count == 0) return;
    Byte written[4 * chunk];
    cast_chunk(Padded<bytes_of(type, chunk)>(source, count * elements[type].bits).data, written);
    __builtin_memcpy(target, written, 4 * count);
}

template <nk_type_t type>
void from_f32(const Byte *source, size_t count, Byte *target) {
    const auto cast_chunk = [](const Byte *from, Byte *to) {
        NK_UNROLL
        for (size_t index = 0; index < chunk; index += lanes)
            Codec<type>::write(to, index, load<F32>(from + 4 * index));
    };
    for (; count >= chunk; count -= chunk, source += 4 * chunk, target += bytes_of(type, chunk))
        cast_chunk(source, target);
    if (count == 0) return;
    Byte written[bytes_of(type, chunk)];
    cast_chunk(Padded<4 * chunk>(source, count * 32).data, written);
    __builtin_memcpy(target, written, bytes_of(type, count));
}

// Norms are summed in f64, in depth order and unfused, so that they have the same bits on every CPU.
template <nk_type_t type>
void measure_floats(const Byte *panel, size_t groups, Byte *trailer) {
    constexpr size_t vectors = panel_lanes / lanes_of<F64>;
    F64 norms[vectors];
    __builtin_memcpy(norms, trailer, sizeof norms);
    for (size_t group = 0; group < groups; ++group, panel += group_bytes(type)) {
        NK_UNROLL
        for (size_t step = 0; step < lane_elements<type>; ++step) {
            NK_UNROLL
            for (size_t vector = 0; vector < vectors; ++vector) {
                F64 values;
                if constexpr (type == NK_TYPE_F64)
                    values = load<F64>(panel + vector * vector_bytes);
                else if constexpr (type == NK_TYPE_F32)
                    values = load_f32_as_f64(panel + vector * sizeof(HalfF32));
                else
                    values =
                        widen_half(Codec<type>::value(panel + vector / 2 * lanes * lane_bytes(type), step), vector % 2);
                // The square of anything narrower is exact, so fusing it changes no bit.
                if constexpr (type == NK_TYPE_F64)
                    norms[vector] += values * values;
                else
                    norms[vector] = multiply_add(values, values, norms[vector]);
            }
        }
    }
    for (size_t vector = 0; vector < vectors; ++vector)
        store(trailer + vector * vector_bytes, with_one_nan(norms[vector]));
}

template <nk_type_t type>
NK_INLINE void add_integers(const Byte *lanes, U32 &sums, U32 &norms) {
    // Nibbles are looked up as bytes, twice as many at a time.
    constexpr bool as_bytes = has.byte_pairs && elements[type].bits == 4;
    NK_UNROLL
    for (size_t step = 0; step < lane_elements<type> / (as_bytes ? 4 : 2); ++step) {
        if constexpr (as_bytes) {
            const auto quads = Codec<type>::template integers<I8>(lanes, step);
            const I8 magnitudes = quads < 0 ? -quads : quads;
            sums = multiply_add_small_quads(splat<U8>(1), quads, sums);
            norms = multiply_add_small_quads(as<U8>(magnitudes), magnitudes, norms);
        } else {
            const auto pairs = Codec<type>::template integers<I16>(lanes, step);
            sums += multiply_pairs(pairs, splat<I16>(1));
            norms += multiply_pairs(pairs, pairs);
        }
    }
}

template <nk_type_t type>
void measure_integers(const Byte *panel, size_t groups, Byte *trailer) {
    for (size_t first = 0; first < panel_lanes; first += lanes) {
        Byte *const stored_sums = trailer + norms_bytes(type) + 4 * first;
        U32 sums = load<U32>(stored_sums);
        U32 norms{};
        for (size_t group = 0; group < groups; ++group)
            add_integers<type>(panel + group * group_bytes(type) + 4 * first, sums, norms);
        store(stored_sums, sums);
        for (size_t lane = 0; lane < lanes; ++lane) {
            Byte *const norm = trailer + 8 * (first + lane);
            store(norm, load<double>(norm) + norms[lane] / double{elements[type].scale * elements[type].scale});
        }
    }
}

void measure_bits(const Byte *panel, size_t groups, Byte *trailer) {
    for (size_t at = 0; at < line_bytes; at += vector_bytes) {
        U32 counts = load<U32>(trailer + at);
        for (size_t group = 0; group < groups; ++group)
            counts += sum_bytes(count_byte_bits<1>(load<U32>(panel + group * line_bytes + at)));
        store(trailer + at, counts);
    }
}

template <nk_type_t type, class Sticky = Codec<type>>
constexpr ElementKernel make_element() {
    ElementKernel kernel{
        .type = type,
        .to_f32 = to_f32<Codec<type>, type>,
        .to_f32_sticky = to_f32<Sticky, type>,
        .from_f32 = from_f32<type>,
        .measure = nullptr,
    };
    if constexpr (type == NK_TYPE_U1)
        kernel.measure = measure_bits;
    else if constexpr (has_integer_form(type))
        kernel.measure = measure_integers<type>;
    else
        kernel.measure = measure_floats<type>;
    return kernel;
}

constexpr ElementKernel kernels[] = {
    make_element<NK_TYPE_F64, StickyF64>(),
    make_element<NK_TYPE_F32>(),
    make_element<NK_TYPE_BF16>(),
    make_element<NK_TYPE_F16>(),
    make_element<NK_TYPE_I8>(),
    make_element<NK_TYPE_U8>(),
    make_element<NK_TYPE_E4M3>(),
    make_element<NK_TYPE_E5M2>(),
    make_element<NK_TYPE_E2M3>(),
    make_element<NK_TYPE_E3M2>(),
    make_element<NK_TYPE_E2M1>(),
    make_element<NK_TYPE_I4>(),
    make_element<NK_TYPE_U4>(),
    make_element<NK_TYPE_U1>(),
};

} // namespace

extern constinit const KernelSet element_kernels = {
    .needs = needed_features, .elements = kernels, .element_count = sizeof kernels / sizeof kernels[0]};

} // namespace nk::NK_ISA
