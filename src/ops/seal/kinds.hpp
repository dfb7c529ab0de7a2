// The one place that knows every kind of pack.
#pragma once

#include "ops/pack/frame.hpp"

namespace nk {

// Reads and checks the header of a pack of any kind.
Status read_any_pack(const void *packed, const char *name, PackHeader &header, Frame &frame);

} // namespace nk
