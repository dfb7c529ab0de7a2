// Packs of every kind and type, from sources that are the same on every machine.
#pragma once

#include "support/buffer.hpp"

#include <functional>
#include <string>

namespace packs {

using Sink = std::function<void(const std::string &name, const support::Bytes &bytes)>;

// Hands over each pack before and after sealing, and the pages of each KV cache, always in the same order.
void make_every_pack(const Sink &sink);

} // namespace packs
