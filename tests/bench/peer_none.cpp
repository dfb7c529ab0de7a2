// The peer of a build without oneDNN: rows then show ours and the limit alone.
#include "peer.hpp"

namespace bench {

std::string start_peer() { return "no oneDNN (built without it)"; }

std::optional<Rival> peer_product(const Operands & /*operands*/, const Matrix & /*result*/, size_t /*threads*/) {
    return std::nullopt;
}

std::optional<Rival> peer_convolution(const Convolution & /*layer*/, const Matrix & /*result*/) { return std::nullopt; }

} // namespace bench
