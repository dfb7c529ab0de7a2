// Joins an engine and two element types into a kernel record.
#pragma once

#include "kernels/dots/tile.hpp"
#include "kernels/engines/operands.hpp"

namespace nk::NK_ISA {

// A record with everything but its tiles. `Left` prepares the left rows.
template <class Engine, nk_type_t left, nk_type_t right, class Left>
constexpr ProductKernel describe_product(nk_type_t result, nk_flags_t flags) {
    ProductKernel kernel{};
    kernel.left = left;
    kernel.right = right;
    kernel.result = result;
    kernel.flags = flags;
    kernel.isa = isa_name;
    kernel.engine = Engine::name;
    kernel.max_depth = SIZE_MAX;
    if constexpr (std::is_same_v<typename Engine::Sum, U32>)
        kernel.max_depth = (result == NK_TYPE_U32 ? size_t{UINT32_MAX} : size_t{INT32_MAX}) /
                           (largest_integer(left) * largest_integer(right));
    kernel.sum_bytes = sizeof(typename Engine::Sum) / Engine::results;
    kernel.prepare = Left::prepare;
    kernel.unit_shift = __builtin_ctzll(Left::unit);
    kernel.unit_bytes = Left::unit_bytes;
    kernel.staged_from = SIZE_MAX;
    return kernel;
}

template <class Engine>
constexpr void add_staging(ProductKernel &kernel, decltype(ProductKernel::stage) function, size_t steps,
                           size_t from_rows) {
    kernel.staged = make_decoded_tiles<Engine>();
    kernel.stage = function;
    kernel.staged_from = from_rows;
    kernel.stage_group_bytes = steps * panel_lanes * Engine::step_bytes;
}

// Chooses between decoding panels in registers and staging them. `cost` is the engine's decode_cost, and `steps` is the
// number of operands in one lane.
struct Decoding {
    size_t tallest; // the largest MR of the tiles that decode in registers
    size_t staged_from;

    // Staging an operand costs about as much as 16 instructions, once. Decoding it in registers costs `cost`
    // instructions in every tile of rows.
    constexpr Decoding(size_t engine_tallest, size_t cost, size_t steps, bool stages_wide) : tallest(engine_tallest) {
        // A costly codec needs registers of its own, and many steps in a lane make a tile's code long. Both call for
        // fewer rows.
        if (cost > 2) tallest = steps > 4 || vector_registers < 32 ? 2 : 8;
        staged_from = larger(1, (vector_registers < 32 ? 8 : 16) / cost) * tallest + 1;
        // A single instruction hides among a 12-row tile's multiply-adds, so staging pays only if its tiles are better.
        if (cost == 1 && tallest >= 12) staged_from = stages_wide ? staged_from / 2 : SIZE_MAX;
    }
};

template <class Engine, nk_type_t left, nk_type_t right, int left_offset = 0, class RightCodec = Codec<right>>
constexpr ProductKernel make_product(nk_type_t result, nk_flags_t flags = 0,
                                     decltype(ProductKernel::settle) settle = nullptr) {
    using Reader = Decoder<Engine, right, RightCodec>;
    ProductKernel kernel =
        describe_product<Engine, left, right, LeftRows<Engine, left, Reader::steps, left_offset>>(result, flags);
    kernel.left_offset = left_offset;
    kernel.settle = settle;
    constexpr bool is_native =
        Reader::steps == 1 && Reader::lane_size == Engine::step_bytes && elements[right].scale == 1;
    if constexpr (is_native)
        kernel.direct = make_decoded_tiles<Engine>();
    else {
        constexpr Decoding decoding(Engine::tallest, Engine::decode_cost(elements[right].bits), Reader::steps,
                                    has_wide_tiles<Engine, Decoded<Engine>>);
        kernel.direct = make_tiles<Engine, Reader, decoding.tallest>();
        if constexpr (decoding.staged_from != SIZE_MAX)
            add_staging<Engine>(kernel, stage<Engine, Reader>, Reader::steps, decoding.staged_from);
    }
    return kernel;
}

template <size_t count>
constexpr KernelSet set_of(const ProductKernel (&products)[count]) {
    return {.needs = needed_features, .products = products, .product_count = count};
}

} // namespace nk::NK_ISA
