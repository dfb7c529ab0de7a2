// What the tests of editing and of sealing both ask of a pack.
#pragma once

#include "support/stored.hpp"
#include "support/threads.hpp"

#include <nkernels/pack.h>

namespace support {

inline Bytes sealed(const Bytes &packed) {
    const Buffer copy(packed);
    succeed(nk_packed_seal(copy.data(), nullptr));
    return copy.read();
}

inline nk_status_t verify(const Buffer &packed, nk_flags_t flags = 0) {
    const nk_options_t options = make_options(flags);
    return nk_packed_verify(packed.data(), packed.size(), &options);
}

inline nk_matrix_t view_of(const void *packed) {
    nk_matrix_t view{};
    succeed(nk_packed_view(packed, &view));
    return view;
}

} // namespace support
