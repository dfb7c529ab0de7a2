// Checksums for packs that leave the process: one for the header, and one for each chunk of the contents.
#pragma once

#include "ops/pack/frame.hpp"
#include "runtime/work.hpp"

namespace nk {

Status seal(const Frame &frame, Byte *packed, const Execution &execution);

// Calls check whatever they rely on beyond the header, so a pack whose structure is sound is safe whatever it holds.
Status verify_structure(const Byte *packed, size_t bytes, Frame &frame);
Status verify_checksums(const Frame &frame, const Byte *packed, const Execution &execution);

} // namespace nk
