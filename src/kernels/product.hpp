// Joins an engine and two element types into a kernel record.
#pragma once

#include "kernels/operands.hpp"
#include "kernels/tile.hpp"

namespace nk::NK_ISA {

// The greatest depth at which no exact sum can leave the result type.
constexpr size_t deepest_sum(nk_type_t left, nk_type_t right, nk_type_t result) {
    if (result != NK_TYPE_I32 && result != NK_TYPE_U32) return SIZE_MAX;
    const size_t limit = result == NK_TYPE_I32 ? size_t{INT32_MAX} : size_t{UINT32_MAX};
    return limit / (largest_integer(left) * largest_integer(right));
}

// Staging an operand costs about as much as 16 instructions, and decoding in registers `cost` for every tile. A single
// instruction hides among a 12-row tile's multiply-adds, so staging never wins there.
constexpr size_t rows_worth_staging(size_t cost) {
    if (tallest_tile < 12) return 8 / cost * tallest_tile + 1;
    return cost == 1 ? SIZE_MAX : larger(1, 16 / cost) * tallest_tile + 1;
}

template <class Engine, nk_type_t left, nk_type_t right, int left_offset = 0>
constexpr ProductKernel make_product(nk_type_t result) {
    using Reader = Decoder<Engine, right>;
    using Left = LeftRows<Engine, left, Reader::steps, left_offset>;
    ProductKernel kernel{};
    kernel.left = left;
    kernel.right = right;
    kernel.result = result;
    kernel.isa = isa_name;
    kernel.engine = Engine::name;
    kernel.max_depth = deepest_sum(left, right, result);
    kernel.sum_bytes = sizeof(typename Engine::Sum) / engine_lanes<Engine>;
    kernel.prepare = Left::prepare;
    kernel.unit_shift = __builtin_ctzll(Left::unit);
    kernel.unit_bytes = Left::unit_lines * line_bytes;
    kernel.left_offset = left_offset;

    constexpr bool is_native = Reader::steps == 1 && Reader::lane_size == step_bytes<Engine>;
    kernel.direct = make_tiles<Engine, std::conditional_t<is_native, Decoded<Engine>, Reader>, tallest_tile>();
    kernel.staged_from = is_native ? SIZE_MAX : rows_worth_staging(Engine::template decode_cost<right>);
    if constexpr (!is_native && rows_worth_staging(Engine::template decode_cost<right>) != SIZE_MAX) {
        kernel.staged = make_tiles<Engine, Decoded<Engine>, tallest_tile>();
        kernel.stage = stage<Engine, Reader>;
        kernel.stage_steps = Reader::steps;
        kernel.stage_step_bytes = panel_lanes * step_bytes<Engine>;
    }
    return kernel;
}

template <size_t count>
constexpr KernelSet set_of(const ProductKernel (&products)[count]) {
    return {.needs = needed_features, .products = products, .product_count = count};
}

} // namespace nk::NK_ISA
