// Rotary position embedding, in place, and its grids of cosines and sines. rope.h has the definitions.
#pragma once

#include <nkernels/cpp/matrix.hpp>
#include <nkernels/cpp/options.hpp>
#include <nkernels/rope.h>

namespace nkernels {

// Llama's weights from Hugging Face need split_half, and those from a GGUF file need interleaved.
enum class Pairing : nk_pairing_t {
    // generate `{lower} = {constant},` for NK_PAIRING_(.*)
    split_half = NK_PAIRING_SPLIT_HALF,
    interleaved = NK_PAIRING_INTERLEAVED,
    // end of generated lines
};

struct Rope {
    std::size_t heads = 1;
    Pairing pairing = Pairing::split_half;
    std::size_t first = 0; // the element of each head at which the rotated part begins
};

// The angles positions[row] base^(-i / pairs) / factors[i].
struct RopeAngles {
    f64 base = 10000;
    std::vector<i64> positions{}; // one for each row, or none for 0, 1, 2 and so on
    std::vector<f64> factors{};   // one for each pair, or none for 1
    f64 magnitude = 1;            // multiplies the cosines and the sines
};

// Both [rows, pairs].
template <class Allocator = DefaultAllocator>
struct RopeGrids {
    MatrixFor<f32, Allocator> cosines, sines;
};

// Rotates 2 x pairs elements in each head of `x`, [rows, heads x depth]. The rest keep their bits.
template <class X, class Cosines, class Sines>
void rope(X &&x, const Cosines &cosines, const Sines &sines, const Rope &settings, const Options &options = {}) {
    const nk_output_t rotated = detail::output_of<is_rotatable>(x);
    const nk_matrix_t cosine_grid = detail::input_of<is_f32>(cosines), sine_grid = detail::input_of<is_f32>(sines);
    const nk_rope_t described{sizeof described, settings.heads, static_cast<nk_pairing_t>(settings.pairing), 0,
                              settings.first};
    options.call(nk_rope, &rotated, &cosine_grid, &sine_grid, &described);
}

template <class Cosines, class Sines>
void rope_angles_into(const RopeAngles &angles, Cosines &&cosines, Sines &&sines, const Options &options = {}) {
    const nk_output_t cosine_grid = detail::output_of<is_f32>(cosines), sine_grid = detail::output_of<is_f32>(sines);
    options.call(nk_rope_angles, detail::optional_list("positions", angles.positions, cosine_grid.rows), angles.base,
                 detail::optional_list("factors", angles.factors, cosine_grid.columns), angles.magnitude, &cosine_grid,
                 &sine_grid);
}

template <class Allocator = DefaultAllocator>
RopeGrids<Allocator> rope_angles(const RopeAngles &angles, std::size_t rows, std::size_t pairs,
                                 const Options &options = {}, const Allocator &allocator = {}) {
    RopeGrids<Allocator> grids{{rows, pairs, allocator}, {rows, pairs, allocator}};
    rope_angles_into(angles, grids.cosines, grids.sines, options);
    return grids;
}

} // namespace nkernels
