// A layout is plain data that may hold anything. This target builds one, overwrites parts of it, asks every question,
// and copies boxes through it to and from buffers of just the size that it claims to need.
#include "targets.hpp"

#include <cstring>

namespace fuzz {
namespace {

using std::int64_t;

constexpr size_t binding_count = 3;

// From `lowest` to `highest`, or spoiled.
int64_t number(Choices &choices, int64_t lowest, int64_t highest) {
    return choices.spoiled(lowest + static_cast<int64_t>(choices.below(static_cast<size_t>(highest - lowest + 1))));
}

size_t any_size(Choices &choices, size_t limit) { return choices.spoiled(1 + choices.below(1 + choices.below(limit))); }

nk_term_t make_term(Choices &choices, int64_t lowest, int64_t highest) {
    const int64_t value = number(choices, lowest, highest);
    return {value, value > 0 && choices.one_in(8) ? choices.spoiled(1 + choices.below(binding_count)) : 0};
}

void add_dimension(Choices &choices, nk_layout_t &layout, size_t axis) {
    const size_t extent = any_size(choices, 20);
    if (!choices.one_in(2)) {
        CALL(nk_layout_add_axis, &layout, choices.spoiled(axis), extent);
        return;
    }
    nk_dimension_t dimension{extent, {}, make_term(choices, -3, 3), {1, 0}, choices.one_in(6) ? 1 : 0, 0};
    dimension.scales[axis] = make_term(choices, -2, 4);
    if (choices.one_in(2)) dimension.scales[choices.below(layout.axes)] = make_term(choices, -2, 4);
    if (choices.one_in(3)) dimension.divisor = make_term(choices, 1, 4);
    CALL(nk_layout_add_dimension, &layout, &dimension);
}

// What the storage sees of each dimension.
Array<size_t> stored_extents(Choices &choices, const nk_layout_t &layout) {
    return {choices, layout.dimension_count, [&](size_t index) {
                if (layout.page_size != 0 && index == layout.sequence_dimension) return layout.pages;
                if (layout.page_size != 0 && index == layout.position_dimension) return layout.page_size;
                return layout.dimensions[index].extent;
            }};
}

void set_strides(Choices &choices, nk_layout_t &layout) {
    const Array<size_t> extents = stored_extents(choices, layout);
    size_t span = 1;
    size_t start = choices.below(4);
    const Array<int64_t> strides(choices, layout.dimension_count, [&](size_t index) {
        const size_t step = choices.spoiled(choices.one_in(8) ? 1 + choices.below(span) : span + choices.below(2));
        span += step * (extents[index] - 1);
        if (!choices.one_in(4)) return step;
        start += step * (extents[index] - 1);
        return -step;
    });
    CALL(nk_layout_set_strides, &layout, strides.get(), choices.spoiled(start));
}

void set_partitioning(Choices &choices, nk_layout_t &layout) {
    const size_t count = layout.dimension_count;
    const Array<size_t> extents = stored_extents(choices, layout);
    const Array<size_t> left = stored_extents(choices, layout);
    const Array<size_t> tile(choices, count, [&](size_t) { return choices.spoiled(size_t{1}, 16); });
    nk_partitioning_t partitioning{count, count != 0 ? choices.extent(NK_MAX_PIECES) : 0, {}, {}};
    const size_t tile_pieces = choices.below(partitioning.piece_count + 1);
    for (size_t index = 0; index < partitioning.piece_count; ++index) {
        const size_t dimension = choices.below(count);
        size_t piece = 1 + choices.below(8);
        while (left[dimension] % piece != 0) --piece;
        left[dimension] /= piece;
        if (index < tile_pieces) tile[dimension] *= piece;
        partitioning.pieces[index] = {choices.spoiled(dimension), choices.spoiled(piece)};
    }
    for (size_t index = 0; index < count; ++index) {
        const size_t place = choices.below(index + 1);
        partitioning.order[index] = partitioning.order[place];
        partitioning.order[place] = choices.spoiled(index);
    }
    partitioning.piece_count = choices.spoiled(partitioning.piece_count);
    CALL(nk_layout_set_partitioning, &layout, &partitioning, choices.spoiled(choices.below(4)), nullptr);

    if (count != 0) tile[choices.below(count)] *= choices.among<size_t>({1, 1, 2, 3});
    if (count != 0) extents[0] = choices.spoiled(extents[0], 16);
    nk_misfit_t misfit{sizeof misfit, 0, 0, 0};
    CALL(nk_layout_stores, &partitioning, extents.get(), &misfit);
    CALL(nk_layout_holds, &partitioning, extents.get(), tile.get(), &misfit);
    CALL(nk_layout_serves, &partitioning, extents.get(), tile.get(), &misfit);
}

bool build(Choices &choices, nk_layout_t &layout) {
    layout.size = sizeof layout;
    if (!CALL(nk_layout_init, &layout, any_size(choices, choices.one_in(4) ? NK_MAX_AXES : 4))) return false;
    for (size_t axis = 0; axis < layout.axes; ++axis)
        if (!choices.one_in(8)) add_dimension(choices, layout, axis);
    while (choices.one_in(6)) add_dimension(choices, layout, choices.below(layout.axes));
    const auto any_dimension = [&] { return choices.spoiled(choices.below(layout.dimension_count)); };
    while (choices.one_in(4)) {
        const size_t dimension = any_dimension();
        CALL(nk_layout_split, &layout, dimension, any_size(choices, 16));
    }
    if (choices.one_in(3)) {
        const size_t paging[] = {any_dimension(), any_dimension(), any_size(choices, 8), any_size(choices, 12)};
        CALL(nk_layout_set_paging, &layout, paging[0], paging[1], paging[2], paging[3]);
    }
    if (!choices.one_in(3)) choices.among({set_strides, set_partitioning})(choices, layout);
    return true;
}

// Leaves `size`, which the library must trust.
void overwrite(Choices &choices, nk_layout_t &layout) {
    constexpr size_t words = sizeof layout / sizeof(std::uint64_t);
    while (choices.one_in(6)) {
        const std::uint64_t value = choices.wild();
        std::memcpy(reinterpret_cast<std::uint8_t *>(&layout) + (1 + choices.below(words - 1)) * sizeof value, &value,
                    sizeof value);
    }
}

// A box of a sound layout, with the arrays that it points to.
struct Box {
    Array<int64_t> origin;
    Array<size_t> extents;
    Array<int64_t> bindings;

    Box(Choices &choices, size_t axes)
        : origin(choices, axes, [&](size_t) { return choices.one_in(2) ? number(choices, -3, 6) : 0; }),
          extents(choices, axes,
                  [&](size_t) { return choices.one_in(64) ? 0 : any_size(choices, axes <= 2 ? 80 : 32 / axes); }),
          bindings(choices, binding_count, [&](size_t) { return choices.one_in(2) ? number(choices, 0, 4) : 1; }) {}

    [[nodiscard]] size_t count(size_t first, size_t end) const {
        size_t product = 1;
        for (size_t axis = first; axis < end; ++axis) product = times(product, extents[axis]);
        return product;
    }
};

void ask(Choices &choices, const nk_layout_t &layout, const Box &box) {
    size_t answer = 0;
    CALL(nk_layout_alignment, &layout, &answer);
    const Array<size_t> tile(choices, layout.axes);
    nk_misfit_t misfit{sizeof misfit, 0, 0, 0};
    CALL(nk_layout_vector_tile, &layout, any_size(choices, 16), tile.get(), &misfit);
    nk_compaction_t compaction{sizeof compaction, {}, {}, {}};
    nk_layout_t cells{};
    cells.size = sizeof cells;
    if (CALL(nk_layout_compaction, &layout, box.extents.get(), box.origin.get(),
             choices.one_in(4) ? nullptr : box.bindings.get(), binding_count, &compaction, &cells) &&
        !CALL(nk_layout_elements, &cells, &answer))
        fail("nk_layout_compaction", "made a layout that is not sound");
}

void copy(Choices &choices, const nk_layout_t &layout, size_t elements, const Box &box) {
    const nk_type_t type = choices.one_in(8) ? choices.among({NK_TYPE_I32, NK_TYPE_I64}) : any_byte_type(choices);
    const Heap buffer(choices, choices.spoiled(times(elements, nk_type_bits(type) / 8)));
    const bool is_paged = layout.page_size != 0;
    const size_t each =
        is_paged ? choices.spoiled((layout.dimensions[layout.position_dimension].extent - 1) / layout.page_size + 1)
                 : 0;
    const Dense page_ids =
        make_ids(choices, NK_TYPE_I32, is_paged ? layout.dimensions[layout.sequence_dimension].extent : 0, each, 0,
                 layout.pages);
    const nk_box_t placed{sizeof placed,
                          &layout,
                          buffer.data(),
                          buffer.size(),
                          type,
                          0,
                          choices.one_in(8) ? nullptr : box.origin.get(),
                          box.extents.get(),
                          choices.among({0.0, -1.5, 1e300, __builtin_nan("")}),
                          box.bindings.get(),
                          binding_count,
                          is_paged ? static_cast<const std::int32_t *>(page_ids.in.data) : nullptr,
                          each};

    const size_t row_axes = choices.below(layout.axes + 1);
    const size_t rows = box.count(0, row_axes);
    const size_t depth = box.count(row_axes, layout.axes);
    const Dense matrix(choices, choices.one_in(2) ? any_byte_type(choices) : type, rows, depth);
    CALL(nk_layout_gather, &placed, &matrix.out, Options(choices).get());
    CALL(nk_layout_scatter, &matrix.in, &placed, Options(choices).get());

    const nk_type_t packed_type = any_element_type(choices);
    const size_t capacity = rows + choices.below(20);
    size_t bytes = 0;
    if (!CALL(nk_pack_size, packed_type, capacity, depth, &bytes)) return;
    const Heap pack(choices, choices.spoiled(bytes));
    CALL(nk_layout_pack, &placed, choices.spoiled(row_axes), packed_type, capacity, pack.data(), pack.size(),
         Options(choices).get());
}

} // namespace

void fuzz_layouts(Choices &choices) {
    nk_layout_t layout{};
    size_t elements = 0;
    if (!build(choices, layout)) return;
    if (!CALL(nk_layout_elements, &layout, &elements)) fail("building", "left a layout that is not sound");
    overwrite(choices, layout);
    if (!CALL(nk_layout_elements, &layout, &elements)) return;
    const Box box(choices, layout.axes);
    ask(choices, layout, box);
    copy(choices, layout, elements, box);
}

} // namespace fuzz
