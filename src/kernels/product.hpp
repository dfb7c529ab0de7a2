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

    constexpr TileSet native = make_tiles<Engine, Decoded<Engine>, tallest_tile>();
    if constexpr (Reader::steps == 1 && Reader::lane_size == step_bytes<Engine>) {
        kernel.direct = native;
        kernel.staged_from = SIZE_MAX;
    } else {
        kernel.direct = make_tiles<Engine, Reader, tallest_tile>();
        kernel.staged = native;
        kernel.stage = stage<Engine, Reader>;
        kernel.staged_from = 4 * tallest_tile + 1;
        kernel.stage_steps = Reader::steps;
        kernel.stage_step_bytes = panel_lanes * step_bytes<Engine>;
    }
    return kernel;
}

template <nk_type_t left, nk_type_t right>
constexpr ProductKernel make_integer_product(nk_type_t result) {
    if constexpr (has_int8_quads) {
        // Where both sides have the same signedness, the left one is moved into the other range. The stored sums of
        // the right rows take that back out.
        constexpr bool left_is_unsigned = elements[right].highest <= INT8_MAX;
        constexpr int shift = left_is_unsigned ? -elements[left].lowest : elements[left].highest > INT8_MAX ? INT8_MIN : 0;
        return make_product<Int8Engine<left_is_unsigned>, left, right, shift>(result);
    } else {
        return make_product<Int16Engine, left, right>(result);
    }
}

template <size_t count>
constexpr KernelSet set_of(const ProductKernel (&products)[count]) {
    return {.needs = needed_features, .products = products, .product_count = count};
}

} // namespace nk::NK_ISA
