// The mask and the results that the searches share.
#pragma once

#include "operand.hpp"

namespace nk::python {

// A mask as the filter of the C ABI, which is null for None.
struct Mask {
    nb::object bits;
    const uint8_t *filter = nullptr;
    size_t stride = 0;

    Mask(nb::handle mask, size_t queries, size_t rows) {
        if (mask.is_none()) return;
        bits = imported("nkernels._inputs", "mask_bits")(mask, queries, rows);
        filter = static_cast<const uint8_t *>(PyArray_DATA(as_array(bits)));
        if (PyArray_NDIM(as_array(bits)) == 2) stride = static_cast<size_t>(PyArray_DIM(as_array(bits), 1));
    }
};

// The (values, ids) of a search or a merge.
struct Best {
    Result values;
    Result ids{nb::none(), nb::none()};

    explicit Best(nb::handle dtype) : values(nb::none(), dtype) {}

    void prepare(nk_type_t type, Axis queries, nb::handle k) {
        values.prepare(type, queries, {read_count(k, "k")});
        ids.prepare(NK_TYPE_I64, queries, {read_count(k, "k")});
    }

    nb::tuple finish() { return nb::make_tuple(values.finish(), ids.finish()); }
};

} // namespace nk::python
