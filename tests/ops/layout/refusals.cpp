// What the builders, queries and copies of layouts must refuse.
#include "ops/layout/refuser.hpp"
#include "support/layout.hpp"

namespace support {
namespace {

using namespace statuses;

constexpr std::int64_t huge = std::int64_t{1} << 61;

// All of a dense f32 tensor [4, 6], which can also be 4 sequences in 12 pages of 2.
struct Arguments : Omission {
    nk_layout_t layout = dense_layout({4, 6});
    nk_dimension_t dimension = make_dimension(3, {0, 1});
    nk_partitioning_t partitioning = make_partitioning({{1, 2}}, {1, 0});
    std::array<std::int64_t, 2> strides = {1, 4};
    std::array<std::size_t, 2> extents = {4, 6};
    std::array<std::size_t, 2> tile = {1, 2};
    std::array<std::int64_t, 2> origin = {};
    std::array<std::int32_t, 12> page_ids = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    std::int64_t binding = 1;
    std::size_t index = 1; // an axis, a dimension, or the row axes
    std::size_t count = 2; // of axes, or an extent, a block, a page size or a width
    std::size_t pages = 12;
    std::size_t start = 0;

    std::size_t answer = 0;
    nk_compaction_t compaction{sizeof compaction, {}, {}, {}};
    nk_layout_t cells = layout;
    nk_misfit_t misfit{sizeof misfit, 0, 0, 0};

    std::array<float, 24> tensor = {1, 2, 3};
    std::array<float, 24> values = {4, 5, 6};
    std::array<std::uint8_t, 1024> pack = {};
    nk_box_t box{sizeof box,
                 &layout,
                 tensor.data(),
                 sizeof tensor,
                 NK_TYPE_F32,
                 0,
                 origin.data(),
                 extents.data(),
                 0,
                 &binding,
                 1,
                 nullptr,
                 0};
    nk_output_t matrix{values.data(), NK_TYPE_F32, 0, 4, 6, 24, 0};
    nk_type_t pack_type = NK_TYPE_NONE;
    std::size_t capacity = 0;
    std::size_t bytes = pack_size(NK_TYPE_F32, 4, 6);
    void *packed = pack.data();
    nk_options_t options = make_options();

    [[nodiscard]] Bytes outputs() const {
        return bytes_of(layout, tile, answer, compaction, cells, tensor, values, pack);
    }

    nk_dimension_t &row() { return layout.dimensions[0]; }

    nk_layout_t &paged() {
        succeed(nk_layout_set_paging(&layout, 0, 1, 2, pages));
        box.page_ids = page_ids.data();
        box.pages_per_sequence = 3;
        return layout;
    }

    nk_layout_t &strided() { return layout = strided_layout({4, 6}, {6, 1}); }
    nk_layout_t &partitioned() { return layout = partitioned_layout({4, 6}, partitioning); }
};

using A = Arguments;

nk_status_t init(A &a) { return nk_layout_init(a.given(a.layout), a.count); }
nk_status_t add(A &a) { return nk_layout_add_dimension(a.given(a.layout), a.given(a.dimension)); }
nk_status_t add_axis(A &a) { return nk_layout_add_axis(a.given(a.layout), a.index, a.count); }
nk_status_t split(A &a) { return nk_layout_split(a.given(a.layout), a.index, a.count); }
nk_status_t page(A &a) { return nk_layout_set_paging(a.given(a.layout), 0, a.index, a.count, a.pages); }
nk_status_t stride(A &a) { return nk_layout_set_strides(a.given(a.layout), a.given(a.strides[0]), a.start); }
nk_status_t partition(A &a) {
    return nk_layout_set_partitioning(a.given(a.layout), a.given(a.partitioning), a.start, &a.misfit);
}
nk_status_t measure(A &a) { return nk_layout_elements(a.given(a.layout), a.given(a.answer)); }
nk_status_t align(A &a) { return nk_layout_alignment(a.given(a.layout), a.given(a.answer)); }
nk_status_t load(A &a) { return nk_layout_vector_tile(a.given(a.layout), a.count, a.given(a.tile[0]), &a.misfit); }
nk_status_t stores(A &a) { return nk_layout_stores(a.given(a.partitioning), a.given(a.extents[0]), &a.misfit); }

nk_status_t holds(A &a) {
    return nk_layout_holds(a.given(a.partitioning), a.given(a.extents[0]), a.given(a.tile[0]), &a.misfit);
}

nk_status_t serves(A &a) {
    return nk_layout_serves(a.given(a.partitioning), a.given(a.extents[0]), a.given(a.tile[0]), &a.misfit);
}

nk_status_t compact(A &a) {
    return nk_layout_compaction(a.given(a.layout), a.given(a.tile[0]), a.origin.data(), &a.binding, 1,
                                a.given(a.compaction), &a.cells);
}

nk_status_t gather(A &a) { return nk_layout_gather(a.given(a.box), a.given(a.matrix), &a.options); }

nk_status_t scatter(A &a) {
    const nk_output_t &m = a.matrix;
    const nk_matrix_t source{m.data, m.type, NK_STORAGE_STRIDED, m.rows, m.columns, m.row_stride, m.column_stride, 0};
    return nk_layout_scatter(a.missing == &a.matrix ? nullptr : &source, a.given(a.box), &a.options);
}

nk_status_t repack(A &a) {
    return nk_layout_pack(a.given(a.box), a.index, a.pack_type, a.capacity, a.packed, a.bytes, &a.options);
}

void list_builders(Refuser<A> &refuse) {
    refuse.calls({init, add, add_axis, split, page, stride, partition, measure, align, load, compact});
    refuse(null, "layout", [](A &a) { a.missing = &a.layout; });
    refuse(invalid, "size", [](A &a) { a.layout.size = 0; });

    refuse.calls({init});
    refuse(range, "axes", [](A &a) { a.count = 0; });
    refuse(range, "axes", [](A &a) { a.count = NK_MAX_AXES + 1; });

    refuse.calls({add});
    refuse(null, "dimension", [](A &a) { a.missing = &a.dimension; });
    refuse(range, "extent", [](A &a) { a.dimension.extent = 0; });
    refuse(range, "divisor", [](A &a) { a.dimension.divisor.value = 0; });
    refuse(range, "scale", [](A &a) { a.dimension.scales[2].value = 1; });
    refuse(overflow, "dimension", [](A &a) { a.dimension.extent = huge; });

    refuse.calls({add, add_axis, split});
    refuse(invalid, "layout", [](A &a) { a.strided(); });
    refuse(invalid, "layout", [](A &a) { a.partitioned(); });
    refuse(invalid, "layout", [](A &a) { a.paged(); });
    refuse(range, "dimensions", [](A &a) { a.layout = make_layout(2, {NK_MAX_DIMENSIONS, a.dimension}); });

    refuse.calls({add_axis});
    refuse(range, "axis", [](A &a) { a.index = 2; });
    refuse(range, "extent", [](A &a) { a.count = 0; });

    refuse.calls({split});
    refuse(range, "dimension", [](A &a) { a.index = 2; });
    refuse(range, "block", [](A &a) { a.count = 0; });
    refuse(overflow, "dimension", [](A &a) { a.count = SIZE_MAX; });
    refuse(invalid, "dimension", [](A &a) { a.layout.dimensions[1].wraps = 1; });
    refuse(invalid, "dimension", [](A &a) { a.layout.dimensions[1].divisor.binding = 1; });

    refuse.calls({page});
    refuse(range, "page_size", [](A &a) { a.count = 0; });
    refuse(range, "pages", [](A &a) { a.pages = 0; });
    refuse(range, "position_dimension", [](A &a) { a.index = 2; });
    refuse(range, "position_dimension", [](A &a) { a.index = 0; });
    refuse(invalid, "dimension", [](A &a) { a.row().wraps = 1; });
    refuse(invalid, "layout", [](A &a) { a.partitioned(); });
    refuse(overflow, "layout", [](A &a) { a.pages = a.count = std::size_t{1} << 31; });

    refuse.calls({stride});
    refuse(null, "strides", [](A &a) { a.missing = &a.strides; });
    refuse(range, "stride", [](A &a) { a.strides[1] = 0; });
    refuse(range, "start", [](A &a) { a.strides[1] = -4, a.start = 19; });
    refuse(overflow, "layout", [](A &a) { a.strides[1] = huge / 4; });
    refuse(overflow, "layout", [](A &a) { a.strides[1] = INT64_MIN; });
    refuse(overflow, "layout", [](A &a) { a.start = SIZE_MAX; });

    refuse.calls({partition, stores, holds, serves});
    refuse(null, "partitioning", [](A &a) { a.missing = &a.partitioning; });
    refuse(range, "partitioning", [](A &a) { a.partitioning.piece_count = NK_MAX_PIECES + 1; });
    refuse(range, "partitioning", [](A &a) { a.partitioning.pieces[0].count = 0; });
    refuse(range, "partitioning", [](A &a) { a.partitioning.pieces[0].dimension = 2; });
    refuse(range, "partitioning", [](A &a) { a.partitioning.order[1] = 2; });
    refuse(range, "partitioning", [](A &a) { a.partitioning.order[1] = 1; });
    refuse(NK_ERROR_MISFIT, "dimension 1", [](A &a) { a.partitioning.pieces[0].count = 4; });
    refuse(NK_ERROR_MISFIT, "dimension 1", [](A &a) {
        const std::size_t count = (std::size_t{1} << 63) + 1; // whose square wraps to 1
        a.partitioning = make_partitioning({{1, count}, {1, count}}, {1, 0});
    });
    refuse.calls({partition});
    refuse(shape, "partitioning", [](A &a) { a.partitioning = make_partitioning({}, {0}); });
}

void list_filled_in_layouts(Refuser<A> &refuse) {
    refuse.calls({measure, align, load, compact, gather, scatter, repack});
    refuse(invalid, "size", [](A &a) { a.layout.size = 0; });
    refuse(invalid, "reserved", [](A &a) { a.layout.reserved = 1; });
    refuse(invalid, "reserved", [](A &a) { a.row().reserved = 1; });
    refuse(invalid, "wraps", [](A &a) { a.row().wraps = 2; });
    refuse(invalid, "arrangement", [](A &a) { a.layout.arrangement = 3; });
    refuse(range, "axes", [](A &a) { a.layout.axes = 0; });
    refuse(range, "axes", [](A &a) { a.layout.axes = NK_MAX_AXES + 1; });
    refuse(range, "layout", [](A &a) { a.layout.dimension_count = NK_MAX_DIMENSIONS + 1; });
    refuse(range, "extent", [](A &a) { a.row().extent = 0; });
    refuse(range, "divisor", [](A &a) { a.row().divisor = {0, 0}; });
    refuse(range, "divisor", [](A &a) { a.row().divisor = {-1, 0}; });
    refuse(range, "divisor", [](A &a) { a.row().divisor = {0, 1}; });
    refuse(range, "scale", [](A &a) { a.row().scales[0] = {-1, 1}; });
    refuse(range, "scale", [](A &a) { a.row().scales[7] = {1, 0}; });
    refuse(overflow, "layout", [](A &a) { a.row().extent = a.layout.dimensions[1].extent = std::size_t{1} << 32; });
    refuse(overflow, "layout", [](A &a) { a.row().scales[0].value = INT64_MIN; });
    refuse(overflow, "layout", [](A &a) { a.row().offset.value = INT64_MAX; });
    refuse(overflow, "layout", [](A &a) { a.layout.start = SIZE_MAX; });
    refuse(range, "stride", [](A &a) { a.strided().strides[0] = 0; });
    refuse(range, "start", [](A &a) { a.strided().strides[0] = -6; });
    refuse(range, "partitioning", [](A &a) { a.partitioned().partitioning.pieces[0].dimension = SIZE_MAX; });
    refuse(NK_ERROR_MISFIT, "dimension 1", [](A &a) { a.partitioned().dimensions[1].extent = 5; });
    refuse(range, "sequence_dimension", [](A &a) { a.paged().sequence_dimension = 2; });
    refuse(range, "pages", [](A &a) { a.paged().pages = 0; });

    refuse.calls({compact, gather, scatter, repack});
    refuse(range, "binding", [](A &a) { a.row().offset.binding = 2; });
    refuse(range, "bindings", [](A &a) { a.row().scales[0] = {1, 1}, a.binding = 2; });
    refuse(range, "bindings", [](A &a) { a.row().scales[0] = {1, 1}, a.binding = -1; });
    refuse(range, "bindings", [](A &a) { a.row().divisor = {2, 1}; });
    refuse(overflow, "layout", [](A &a) { a.row().offset.binding = 1, a.binding = INT64_MIN; });
    refuse(overflow, "origin", [](A &a) { a.origin[0] = INT64_MAX; });
    refuse(overflow, "layout", [](A &a) { a.origin[0] = a.row().scales[0].value = std::int64_t{1} << 32; });
}

void list_queries(Refuser<A> &refuse) {
    refuse.calls({measure});
    refuse(null, "elements", [](A &a) { a.missing = &a.answer; });
    refuse.calls({align});
    refuse(null, "alignment", [](A &a) { a.missing = &a.answer; });
    refuse.calls({load});
    refuse(range, "width", [](A &a) { a.count = 0; });
    refuse.calls({load, holds, serves, compact});
    refuse(null, "tile", [](A &a) { a.missing = &a.tile; });
    refuse.calls({holds, serves, compact});
    refuse(range, "tile", [](A &a) { a.tile[0] = 0; });
    refuse.calls({stores, holds, serves});
    refuse(null, "extents", [](A &a) { a.missing = &a.extents; });
    refuse(range, "extents", [](A &a) { a.extents[0] = 0; });
    refuse(range, "partitioning", [](A &a) { a.partitioning.dimensions = 0; });
    refuse(range, "partitioning", [](A &a) { a.partitioning.dimensions = NK_MAX_DIMENSIONS + 1; });
    refuse.calls({partition, load, stores, holds, serves});
    refuse(invalid, "misfit", [](A &a) { a.misfit.size = 0; });
    refuse.calls({compact});
    refuse(null, "compaction", [](A &a) { a.missing = &a.compaction; });
    refuse(invalid, "compaction", [](A &a) { a.compaction.size = 0; });
    refuse(invalid, "box", [](A &a) { a.cells.size = 0; });
    refuse(overflow, "extents", [](A &a) { a.tile[0] = SIZE_MAX; });
    refuse(overflow, "layout", [](A &a) { a.tile[0] = a.tile[1] = std::size_t{1} << 32; }); // the cells' product wraps
}

// The box and the matrix are each the source of one call and the target of another.
void list_sides(Refuser<A> &refuse, Refuser<A>::Entry entry, const char *box, const char *matrix) {
    refuse.calls({entry});
    refuse(null, box, [](A &a) { a.missing = &a.box; });
    refuse(null, box, [](A &a) { a.box.data = nullptr; });
    refuse(too_small, box, [](A &a) { --a.box.bytes; });
    refuse(too_small, box, [](A &a) { a.layout.start = 1; });
    refuse(too_small, box, [](A &a) { a.pages = 13, a.paged(); });
    refuse(unsupported, box, [](A &a) { a.box.type = NK_TYPE_NONE; });
    refuse(unsupported, box, [](A &a) { a.box.type = NK_TYPE_U4; });
    if (matrix == nullptr) return;
    refuse(null, matrix, [](A &a) { a.missing = &a.matrix; });
    refuse(null, matrix, [](A &a) { a.matrix.data = nullptr; });
    refuse(unsupported, matrix, [](A &a) { a.matrix.type = NK_TYPE_I4; });
    refuse(unsupported, matrix, [](A &a) { a.matrix.type = NK_TYPE_U32; });
    refuse(unsupported, matrix, [](A &a) { a.box.type = NK_TYPE_I32; });
    refuse(shape, matrix, [](A &a) { a.extents = {std::size_t{1} << 32, std::size_t{1} << 32}, a.matrix.rows = 0; });
    refuse(shape, matrix, [](A &a) { a.matrix.rows = 3; });
    refuse(shape, matrix, [](A &a) { a.matrix = {a.values.data(), NK_TYPE_F32, 0, 6, 4, 16, 0}; });
    refuse(NK_ERROR_STRIDE, matrix, [](A &a) { a.matrix.row_stride = 20; });
    refuse(overlap, "target", [](A &a) { a.matrix.data = a.tensor.data(); });
}

void list_copies(Refuser<A> &refuse) {
    list_sides(refuse, gather, "source", "target");
    list_sides(refuse, scatter, "target", "source");
    list_sides(refuse, repack, "source", nullptr);
    refuse(unsupported, "source", [](A &a) { a.box.type = NK_TYPE_I32; });
    refuse(overflow, "source", [](A &a) { a.extents = {std::size_t{1} << 32, std::size_t{1} << 32}; });
    refuse(null, "packed", [](A &a) { a.packed = nullptr; });
    refuse(too_small, "bytes", [](A &a) { --a.bytes; });
    refuse(too_small, "capacity", [](A &a) { a.capacity = 3; });
    refuse(range, "row_axes", [](A &a) { a.index = 3; });
    refuse(unsupported, "type", [](A &a) { a.pack_type = NK_TYPE_I32; });
    refuse(overlap, "packed", [](A &a) { a.box.data = &a.pack[128]; });

    refuse.calls({gather, scatter, repack});
    refuse(invalid, "size", [](A &a) { a.box.size = 0; });
    refuse(invalid, "reserved", [](A &a) { a.box.reserved = 1; });
    refuse(null, "layout", [](A &a) { a.box.layout = nullptr; });
    refuse(null, "extents", [](A &a) { a.box.extents = nullptr; });
    refuse(null, "bindings", [](A &a) { a.row().offset.binding = 1, a.box.bindings = nullptr; });
    refuse(invalid, "page_ids", [](A &a) { a.box.page_ids = a.page_ids.data(); });
    refuse(null, "page_ids", [](A &a) { a.paged(), a.box.page_ids = nullptr; });
    refuse(range, "page_ids", [](A &a) { a.paged(), a.page_ids[11] = 12; });
    refuse(range, "page_ids", [](A &a) { a.paged(), a.page_ids[7] = -1; });
    refuse(range, "pages_per_sequence", [](A &a) { a.paged(), a.box.pages_per_sequence = 2; });
    refuse(invalid, "flags", [](A &a) { a.options.flags = NK_FLAG_ACCUMULATE; });
    refuse(invalid, "part", [](A &a) { a.options.part = a.options.parts = 2; });

    refuse.calls({scatter});
    refuse(overlap, "target", [](A &a) { a.row().scales[0].value = 0; });
    refuse(overlap, "target", [](A &a) { a.row().divisor.value = 2; });
    refuse(overlap, "target", [](A &a) { a.strided().strides[0] = 5; });
    refuse(overlap, "target", [](A &a) { a.paged(), a.page_ids[11] = 0; });
    refuse(overlap, "target", [](A &a) { a.paged(), a.page_ids[11] = 0, a.options.parts = 4; });
}

} // namespace

void try_bad_layouts(const Judge &judge) {
    Refuser<A> refuse(judge);
    list_builders(refuse);
    list_filled_in_layouts(refuse);
    list_queries(refuse);
    list_copies(refuse);
}

} // namespace support
