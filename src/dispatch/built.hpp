// What the build contains, which meson_options.txt decides.
#pragma once

#include "contract/kernels.hpp"

#include <span>

namespace nk {

// From the weakest instruction set to the strongest.
std::span<const KernelSet *const> built_sets();
std::span<const char *const> built_paths();

} // namespace nk
