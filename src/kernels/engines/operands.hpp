// Converts operands to an engine's format before the micro-kernel reads them. Left rows are always converted
// ("prepared"). Right panels are converted ("staged") when enough left rows use them.
#pragma once

#include "kernels/engines/engines.hpp"

namespace nk::NK_ISA {

// The order in which steps take the elements of a lane. A step that takes several gets one from each piece of the lane,
// since that needs only shifts: four bytes read as two int16 give elements 0 and 2, and then 1 and 3. This shuffle puts
// left rows in the same order.
template <size_t depth, size_t steps>
struct StepOrder {
    static constexpr size_t source(size_t index) {
        const size_t within = index % (depth * steps);
        return index - within + within % depth * steps + within / depth;
    }
};

// Prepares left rows (see ProductKernel::prepare) for a right operand whose lanes give `steps` operands each. `shift`
// is the kernel's left_offset.
template <class Engine, nk_type_t type, size_t steps = 1, int shift = 0>
struct LeftRows {
    using Operand = typename Engine::Operand;

    static constexpr size_t vector_elements = Engine::results * Engine::depth;
    static constexpr size_t line_elements = line_bytes / vector_bytes * vector_elements;
    static constexpr size_t group = steps * Engine::depth;
    static constexpr size_t unit = larger(line_elements, group);
    static constexpr size_t unit_lines = unit / line_elements;
    static constexpr size_t unit_bytes = unit_lines * line_bytes;
    static constexpr size_t source_bytes = bytes_of(type, unit);

    NK_INLINE static void prepare_unit(const Byte *source, Byte *lines, size_t height) {
        using Order = StepOrder<Engine::depth, steps>;
        constexpr bool reorders = Engine::depth > 1 && steps > 1;
        // A shuffle cannot reach across vectors, so a group that is longer than a vector is reordered byte by byte
        // first. That happens only for left rows of bytes against panels of bits, whose groups have 32 elements.
        constexpr bool reorders_source = reorders && group > vector_elements;
        [[maybe_unused]] Byte reordered[source_bytes];
        if constexpr (reorders_source) {
            for (size_t index = 0; index < unit; ++index) reordered[index] = source[Order::source(index)];
            source = reordered;
        }
        NK_UNROLL
        for (size_t index = 0; index < unit; index += vector_elements) {
            Operand values = Engine::template read<Codec<type>>(source, index);
            if constexpr (shift != 0) values = as<Operand>(as<U8>(values) + static_cast<uint8_t>(shift));
            if constexpr (reorders && !reorders_source) values = shuffle<Order>(values, values);
            store(lines + index / line_elements * height * line_bytes +
                      index % line_elements / vector_elements * vector_bytes,
                  values);
        }
    }

    static void prepare(const Byte *source, ptrdiff_t stride, size_t rows, size_t height, size_t depth, Byte *lines) {
        assert(rows <= height && reinterpret_cast<uintptr_t>(lines) % line_bytes == 0);
        const size_t units = depth / unit;
        const size_t unit_stride = height * unit_bytes;
        // Rows advance together, so that memory serves several streams at once.
        for (size_t at = 0; at < units; ++at)
            for (size_t row = 0; row < rows; ++row)
                prepare_unit(source + offset(row, stride) + at * source_bytes,
                             lines + at * unit_stride + row * line_bytes, height);
        if (depth % unit != 0)
            for (size_t row = 0; row < rows; ++row) {
                const Padded<source_bytes> tail(source + offset(row, stride) + units * source_bytes,
                                                depth % unit * elements[type].bits);
                prepare_unit(tail.data, lines + units * unit_stride + row * line_bytes, height);
            }
        // Stale bytes in a tile's spare rows could be subnormals, which are slow.
        for (size_t row = rows; row < height && std::is_floating_point_v<LaneOf<Operand>>; ++row)
            for (size_t line = 0; line < divide_up(depth, unit) * unit_lines; ++line)
                __builtin_memset(lines + (line * height + row) * line_bytes, 0, line_bytes);
    }
};

// Decodes the groups of one panel to the engine's format. See ProductKernel::stage.
template <class Engine, class Reader>
size_t stage(const Byte *panel, size_t groups, Byte *decoded) {
    constexpr size_t step_size = panel_lanes * Engine::step_bytes;
    for (size_t group = 0; group < groups; ++group) {
        NK_UNROLL
        for (size_t lane = 0; lane < panel_lanes; lane += Engine::results) {
            typename Engine::Operand operands[Reader::steps];
            NK_UNROLL
            for (size_t step = 0; step < Reader::steps; ++step)
                operands[step] = Reader::operand(panel + lane * Reader::lane_size, step);
            NK_UNROLL
            for (size_t step = 0; step < Reader::steps; ++step)
                store(decoded + step * step_size + lane * Engine::step_bytes, operands[step]);
        }
        panel += panel_lanes * Reader::lane_size;
        decoded += Reader::steps * step_size;
    }
    return groups * Reader::steps;
}

} // namespace nk::NK_ISA
