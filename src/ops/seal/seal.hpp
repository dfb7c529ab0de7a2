// Checksums for packs that leave the process: one for the header, and one for each chunk of the contents.
#pragma once

#include "ops/pack/frame.hpp"
#include "runtime/work.hpp"

namespace nk::seal {

Status seal(const pack::Frame &frame, Byte *packed, const Execution &execution);

// Calls check whatever they rely on beyond the header, so a pack whose structure is sound is safe whatever it holds.
Status verify_structure(const Byte *packed, size_t bytes, pack::Frame &frame);
Status verify_checksums(const pack::Frame &frame, const Byte *packed, const Execution &execution);

} // namespace nk::seal
