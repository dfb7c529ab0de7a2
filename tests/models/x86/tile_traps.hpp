// Runs real AMX code on a CPU without AMX: each tile instruction raises SIGILL, and a handler decodes it and carries it
// out on the thread's MatrixUnit.
//
// A fault prints its reason and aborts. So does a configuration that is not released, which the hardware would allow:
// either when its thread loads the next one, or when the program ends.
#pragma once

#include <cstddef>

namespace model {

void trap_tile_instructions();

// How many tile products this thread has carried out.
std::size_t tile_product_count();

} // namespace model
