// Reads and checks a layout of any version.
#pragma once

#include "api/call.hpp"
#include "ops/layout/layout.hpp"

namespace nk {

inline Status read_layout(const nk_layout_t *given, nk_layout_t &layout, size_t &elements,
                          nk_misfit_t *misfit = nullptr) {
    layout = {};
    NK_TRY(read_settings(given, layout, "layout"));
    return layout::check_layout(layout, elements, misfit);
}

} // namespace nk
