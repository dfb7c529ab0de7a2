// Layouts, as the bytes of an nk_layout_t. nkernels._layout checks that each list has an entry for each axis or
// dimension, and gives buffers as contiguous arrays of one axis.
#include "names.hpp"
#include "operand.hpp"
#include "traps.hpp"

#include <cstring>

namespace nk::python {
namespace {

nk_layout_t read_layout(nb::handle given) {
    const auto bytes = nb::cast<nb::bytes>(given);
    nk_layout_t layout;
    if (bytes.size() != sizeof layout) throw nb::value_error("the layout comes from another version of nkernels");
    std::memcpy(&layout, bytes.c_str(), sizeof layout);
    return layout;
}

// The layout that a call with this status has left.
nb::bytes bytes_after(nk_status_t status, const nk_layout_t &layout) {
    check(status);
    return nb::bytes(&layout, sizeof layout);
}

nk_term_t read_term(nb::handle given) { return {read_integer(given[0], "a term"), read_count(given[1], "a binding")}; }

nb::tuple fields_of(const nk_term_t &term) { return nb::make_tuple(term.value, term.binding); }

// From (the pieces' dimensions, their counts, the order).
nk_partitioning_t read_partitioning(nb::handle given) {
    size_t dimensions[NK_MAX_PIECES]{};
    size_t counts[NK_MAX_PIECES]{};
    nk_partitioning_t partitioning{};
    partitioning.piece_count = read_into(dimensions, given[0], "pieces");
    read_into(counts, given[1], "pieces");
    for (size_t piece = 0; piece < partitioning.piece_count; ++piece)
        partitioning.pieces[piece] = {dimensions[piece], counts[piece]};
    partitioning.dimensions = read_into(partitioning.order, given[2], "order");
    return partitioning;
}

void check_fit(nk_status_t status, const nk_misfit_t &misfit) {
    if (status != NK_ERROR_MISFIT) return check(status);
    const nb::str message(nk_last_error());
    const nb::object error =
        imported("nkernels._partitioning", "misfit_error")(message, misfit.dimension, misfit.reason);
    PyErr_SetObject(error.type().ptr(), error.ptr());
    throw nb::python_error();
}

nb::bytes start(size_t axes) {
    nk_layout_t layout{};
    layout.size = sizeof layout;
    return bytes_after(nk_layout_init(&layout, axes), layout);
}

// `terms` holds (value, binding) for the offset, the divisor and then each scale.
nb::bytes add_dimension(nb::handle given, size_t extent, const nb::tuple &terms, nb::handle wraps) {
    nk_layout_t layout = read_layout(given);
    nk_dimension_t dimension{extent, {}, read_term(terms[0]), read_term(terms[1]), read_flag(wraps, "wraps"), 0};
    for (size_t axis = 0; axis < layout.axes; ++axis) dimension.scales[axis] = read_term(terms[2 + axis]);
    return bytes_after(nk_layout_add_dimension(&layout, &dimension), layout);
}

nb::bytes split(nb::handle given, size_t dimension, size_t block) {
    nk_layout_t layout = read_layout(given);
    return bytes_after(nk_layout_split(&layout, dimension, block), layout);
}

nb::bytes set_paging(nb::handle given, size_t sequence, size_t position, size_t page_size, size_t pages) {
    nk_layout_t layout = read_layout(given);
    return bytes_after(nk_layout_set_paging(&layout, sequence, position, page_size, pages), layout);
}

nb::bytes set_strides(nb::handle given, nb::handle strides_given, size_t first) {
    nk_layout_t layout = read_layout(given);
    int64_t strides[NK_MAX_DIMENSIONS]{};
    read_into(strides, strides_given, "strides");
    return bytes_after(nk_layout_set_strides(&layout, strides, first), layout);
}

nb::bytes set_partitioning(nb::handle given, nb::handle fields, size_t first) {
    nk_layout_t layout = read_layout(given);
    const nk_partitioning_t partitioning = read_partitioning(fields);
    nk_misfit_t misfit{sizeof misfit, 0, 0, 0};
    check_fit(nk_layout_set_partitioning(&layout, &partitioning, first, &misfit), misfit);
    return nb::bytes(&layout, sizeof layout);
}

// Returns (axes, [(extent, terms as add_dimension takes them, wraps)], the arguments of set_paging or None).
nb::tuple describe(nb::handle given) {
    const nk_layout_t layout = read_layout(given);
    nb::list dimensions;
    for (size_t index = 0; index < layout.dimension_count; ++index) {
        const nk_dimension_t &dimension = layout.dimensions[index];
        nb::list terms;
        terms.append(fields_of(dimension.offset));
        terms.append(fields_of(dimension.divisor));
        for (size_t axis = 0; axis < layout.axes; ++axis) terms.append(fields_of(dimension.scales[axis]));
        dimensions.append(nb::make_tuple(dimension.extent, terms, dimension.wraps != 0));
    }
    const nb::object paging =
        nb::make_tuple(layout.sequence_dimension, layout.position_dimension, layout.page_size, layout.pages);
    return nb::make_tuple(layout.axes, dimensions, layout.page_size == 0 ? nb::none() : paging);
}

template <nk_status_t (*query)(const nk_layout_t *, size_t *)>
size_t measure(nb::handle given) {
    const nk_layout_t layout = read_layout(given);
    size_t answer = 0;
    check(query(&layout, &answer));
    return answer;
}

// Returns (steps, cells, firsts, the box's layout).
nb::tuple compact(nb::handle given, nb::handle tile_given, nb::handle origin_given, nb::handle bindings_given) {
    const nk_layout_t layout = read_layout(given);
    size_t tile[NK_MAX_AXES]{};
    int64_t origin[NK_MAX_AXES]{};
    read_into(tile, tile_given, "tile");
    read_into(origin, origin_given, "origin");
    const std::vector<int64_t> bindings = read_list(bindings_given, "bindings");
    nk_compaction_t found{};
    found.size = sizeof found;
    nk_layout_t box{};
    box.size = sizeof box;
    check(nk_layout_compaction(&layout, tile, origin, data_or_null(bindings), bindings.size(), &found, &box));
    const size_t count = layout.dimension_count;
    return nb::make_tuple(tuple_of(found.steps, count), tuple_of(found.cells, count), tuple_of(found.firsts, count),
                          nb::bytes(&box, sizeof box));
}

nb::object vector_tile(nb::handle given, size_t width) {
    const nk_layout_t layout = read_layout(given);
    size_t tile[NK_MAX_AXES]{};
    nk_misfit_t misfit{sizeof misfit, 0, 0, 0};
    check_fit(nk_layout_vector_tile(&layout, width, tile, &misfit), misfit);
    return tuple_of(tile, layout.axes);
}

// Without a tile, asks whether the partitioning stores the extents.
void require_fit(nb::handle fields, nb::handle extents_given, nb::handle tile_given, bool is_vector) {
    const nk_partitioning_t partitioning = read_partitioning(fields);
    size_t extents[NK_MAX_DIMENSIONS]{};
    size_t tile[NK_MAX_DIMENSIONS]{};
    read_into(extents, extents_given, "extents");
    nk_misfit_t misfit{sizeof misfit, 0, 0, 0};
    if (tile_given.is_none()) return check_fit(nk_layout_stores(&partitioning, extents, &misfit), misfit);
    read_into(tile, tile_given, "tile");
    check_fit((is_vector ? nk_layout_serves : nk_layout_holds)(&partitioning, extents, tile, &misfit), misfit);
}

// From (layout, the buffer's type, extents, origin, fill, bindings, page table). The table is a contiguous copy in
// int32 with a row for each sequence, or None.
class Box {
  public:
    explicit Box(const nb::tuple &given) : layout_(read_layout(given[0])), bindings_(read_list(given[5], "bindings")) {
        read_into(extents_, given[2], "shape");
        read_into(origin_, given[3], "origin");
        box_.size = sizeof box_;
        box_.layout = &layout_;
        box_.type = read_type(given[1], NK_TYPE_NONE);
        box_.origin = origin_;
        box_.extents = extents_;
        box_.fill = read_real(given[4], "fill");
        box_.bindings = data_or_null(bindings_);
        box_.binding_count = bindings_.size();
        if (given[6].is_none()) return;
        box_.page_ids = static_cast<const int32_t *>(PyArray_DATA(as_array(given[6])));
        box_.pages_per_sequence = static_cast<size_t>(PyArray_DIM(as_array(given[6]), 1));
    }

    Box(const Box &) = delete;

    [[nodiscard]] nk_type_t type() const { return box_.type; }

    const nk_box_t *over(nb::handle buffer) {
        box_.data = PyArray_DATA(as_array(buffer));
        box_.bytes = static_cast<size_t>(PyArray_SIZE(as_array(buffer))) * row_bytes(box_.type, 1);
        return &box_;
    }

  private:
    nk_layout_t layout_;
    std::vector<int64_t> bindings_;
    size_t extents_[NK_MAX_AXES]{};
    int64_t origin_[NK_MAX_AXES]{};
    nk_box_t box_{};
};

nb::object gather(nb::handle out, nb::handle buffer, const nb::tuple &given, size_t rows, size_t columns,
                  nb::handle dtype, Threads threads) {
    Box box(given);
    Operand elements(nb::borrow(buffer), box.type(), 0);
    Result result(out, dtype);
    result.prepare(box.type(), {rows}, {columns});
    result.keep_apart(elements);
    const nk_box_t *source = box.over(elements.array);
    Call(threads).run([&](const nk_options_t *options) { return nk_layout_gather(source, result.output(), options); });
    return result.finish();
}

// `values` shares no memory with the buffer. For a buffer of wide integers it is contiguous, and of the same type.
void scatter(nb::handle buffer, const nb::tuple &given, nb::handle values, Threads threads) {
    Box box(given);
    const Operand source =
        is_result_only(box.type()) ? Operand(nb::borrow(values), box.type(), 0) : Operand(values, "values");
    const nk_box_t *target = box.over(buffer);
    Call(threads).run([&](const nk_options_t *options) { return nk_layout_scatter(&source.matrix, target, options); });
}

Pack pack(nb::handle buffer, const nb::tuple &given, size_t row_axes, size_t capacity, size_t depth, nb::handle dtype,
          Threads threads) {
    Box box(given);
    const nk_box_t *source = box.over(buffer);
    const nk_type_t type = read_type(dtype, box.type());
    const size_t bytes = pack_bytes(type, capacity, depth);
    check_for_lost_fractions(Operand(nb::borrow(buffer), box.type(), 0).matrix, type);
    std::shared_ptr<Buffer> packed = Buffer::allocate(bytes);
    Call(threads).run([&](const nk_options_t *options) {
        return nk_layout_pack(source, row_axes, type, capacity, packed->data, bytes, options);
    });
    return {std::make_shared<Store>(std::move(packed))};
}

} // namespace

void bind_layout(nb::module_ &module) {
    bind_internal(module, "layout_start", start);
    bind_internal(module, "layout_add_dimension", add_dimension);
    bind_internal(module, "layout_split", split);
    bind_internal(module, "layout_set_paging", set_paging);
    bind_internal(module, "layout_set_strides", set_strides);
    bind_internal(module, "layout_set_partitioning", set_partitioning);
    bind_internal(module, "layout_describe", describe);
    bind_internal(module, "layout_elements", measure<nk_layout_elements>);
    bind_internal(module, "layout_alignment", measure<nk_layout_alignment>);
    bind_internal(module, "layout_compaction", compact);
    bind_internal(module, "layout_vector_tile", vector_tile);
    bind_internal(module, "layout_require_fit", require_fit);
    bind_internal(module, "layout_gather", gather);
    bind_internal(module, "layout_scatter", scatter);
    bind_internal(module, "layout_pack", pack);
}

} // namespace nk::python
