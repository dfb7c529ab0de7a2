// The typed calls of every element type behind one set of signatures.
#pragma once

#include "support/products.hpp"

namespace support {

struct TypedCalls {
    using Size = std::size_t;

    Kernel kernel;
    std::function<nk_status_t(Size columns, Size depth, Size *bytes)> pack_size;
    std::function<nk_status_t(const void *b, Size columns, Size depth, Size stride, void *packed, Size begin, Size end)>
        pack;
    std::function<nk_status_t(const void *a, const void *packed, void *c, Size rows, Size columns, Size depth,
                              Size a_stride, Size c_stride)>
        packed;
    std::function<nk_status_t(const void *vectors, Size count, Size depth, Size stride, void *c, Size c_stride,
                              Size begin, Size end)>
        symmetric;
};

// Those of dots alone.
std::vector<TypedCalls> typed_calls();

std::vector<TypedCalls> typed_calls_of_every_metric();

} // namespace support
