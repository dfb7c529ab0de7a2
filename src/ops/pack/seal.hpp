// Checksums for packs that leave the process: one for the header, and one for each chunk of panels.
#pragma once

#include "ops/pack/layout.hpp"
#include "runtime/work.hpp"

namespace nk {

Status seal(const PackLayout &layout, Byte *packed, const Execution &execution);

// Everything that a call relies on is in the header, so a pack whose structure is sound is safe whatever else it holds.
Status verify_structure(const Byte *packed, size_t bytes, PackLayout &layout);
Status verify_checksums(const PackLayout &layout, const Byte *packed, const Execution &execution);

} // namespace nk
