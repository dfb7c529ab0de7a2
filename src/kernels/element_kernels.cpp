// What each element type needs outside a product: casts to and from f32, and the norms and sums that a pack stores.
#include "contract/kernels.hpp"
#include "kernels/codecs.hpp"

namespace nk::NK_ISA {
namespace {

template <class Reader, nk_type_t type>
void to_f32(const Byte *source, size_t count, Byte *target) {
    const size_t whole = round_down(count, lanes);
    for (size_t index = 0; index < whole; index += lanes) store(target + 4 * index, Reader::read(source, index));
    if (whole == count) return;
    const Padded<bytes_of(type, lanes)> tail(source + bytes_of(type, whole), (count - whole) * elements[type].bits);
    const F32 values = Reader::read(tail.data, 0);
    __builtin_memcpy(target + 4 * whole, &values, 4 * (count - whole));
}

template <nk_type_t type>
void from_f32(const Byte *source, size_t count, Byte *target) {
    const size_t whole = round_down(count, lanes);
    for (size_t index = 0; index < whole; index += lanes)
        Codec<type>::write(target, index, load<F32>(source + 4 * index));
    if (whole == count) return;
    const Padded<vector_bytes> tail(source + 4 * whole, (count - whole) * 32);
    Byte written[bytes_of(type, lanes)];
    Codec<type>::write(written, 0, load<F32>(tail.data));
    __builtin_memcpy(target + bytes_of(type, whole), written, bytes_of(type, count - whole));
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
void measure_integers(const Byte *panel, size_t groups, Byte *trailer) {
    for (size_t first = 0; first < panel_lanes; first += lanes) {
        Byte *const stored_sums = trailer + norms_bytes(type) + 4 * first;
        U32 sums = load<U32>(stored_sums);
        U32 norms{};
        for (size_t group = 0; group < groups; ++group) {
            NK_UNROLL
            for (size_t step = 0; step < lane_elements<type> / 2; ++step) {
                const auto pairs =
                    Codec<type>::template integers<I16>(panel + group * group_bytes(type) + 4 * first, step);
                sums += multiply_pairs(pairs, splat<I16>(1));
                norms += multiply_pairs(pairs, pairs);
            }
        }
        store(stored_sums, sums);
        for (size_t lane = 0; lane < lanes; ++lane) {
            Byte *const norm = trailer + 8 * (first + lane);
            store(norm, load<double>(norm) + norms[lane]);
        }
    }
}

template <nk_type_t type, class Sticky = Codec<type>>
constexpr ElementKernel make_element() {
    ElementKernel kernel{type, to_f32<Codec<type>, type>, to_f32<Sticky, type>, from_f32<type>, nullptr};
    if constexpr (has_integer_form(type))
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
};

} // namespace

extern constinit const KernelSet element_kernels = {
    .needs = needed_features, .elements = kernels, .element_count = sizeof kernels / sizeof kernels[0]};

} // namespace nk::NK_ISA
