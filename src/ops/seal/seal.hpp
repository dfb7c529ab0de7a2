// Checksums for packs that leave the process: one for the header, and one for each chunk of the contents.
#pragma once

#include "ops/pack/frame.hpp"
#include "runtime/work.hpp"

namespace nk::seal {

Status seal(const pack::Frame &frame, Byte *packed, const Execution &execution);

// Checks the header and the size. That makes the pack safe to use whatever its contents, because each call checks
// anything else that it relies on.
Status verify_structure(const Byte *packed, size_t bytes, pack::Frame &frame);
Status verify_checksums(const pack::Frame &frame, const Byte *packed, const Execution &execution);

} // namespace nk::seal
