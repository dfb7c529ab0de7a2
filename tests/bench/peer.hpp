// The peer for dense products and convolutions: oneDNN, if the build found it.
#pragma once

#include "convolution.hpp"
#include "product.hpp"

namespace bench {

/// Caps the peer at the library's path if NK_ISA is set, and returns its name and version. Call it first.
std::string start_peer();

/// The peer's product of operands that outlive it, written to `result`. Nothing if the peer refuses the types or has
/// only reference code for them. It runs on `threads` threads until the next one is made.
std::optional<Rival> peer_product(const Operands &operands, const Matrix &result, size_t threads);

/// Likewise for a convolution, on one thread. A call includes the reorders of the image and of the result, if any.
std::optional<Rival> peer_convolution(const Convolution &layer, const Matrix &result);

} // namespace bench
