// Writes a stored pack, whole or one window of its rows at a time.
#pragma once

#include "contract/table.hpp"
#include "ops/pack/layout.hpp"
#include "runtime/work.hpp"

namespace nk {

// The window with row 0 writes the header, and the one with the last row all that follows it. Without rows, any does.
Status pack(const KernelTable &table, const Matrix &source, const PackLayout &layout, Range window, Byte *packed,
            const Execution &execution);

} // namespace nk
