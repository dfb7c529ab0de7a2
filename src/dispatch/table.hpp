// Builds the kernel table once, at load. It starts portable and complete; each instruction set that the CPU has then
// overwrites what it improves.
#pragma once

#include "contract/table.hpp"

namespace nk {

const KernelTable &kernel_table();

} // namespace nk
