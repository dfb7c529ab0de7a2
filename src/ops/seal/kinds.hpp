// The one place that knows every kind of pack.
#pragma once

#include "ops/pack/frame.hpp"

namespace nk::seal {

// Reads and checks the header of a pack of any kind.
Status read_any_pack(const void *packed, const char *name, PackHeader &header, pack::Frame &frame);

} // namespace nk::seal
