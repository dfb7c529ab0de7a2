// A build without ggml, whose cases are then left out.
#include "peer_ggml.hpp"

#include <stdexcept>

namespace bench {

std::optional<std::string> ggml_description() { return std::nullopt; }

Contender ggml_attention(const AttentionProblem & /*problem*/, const std::string & /*cache_type*/,
                         size_t /*rotation_bytes*/, const Matrix & /*output*/) {
    throw std::logic_error("this build has no ggml");
}

} // namespace bench
