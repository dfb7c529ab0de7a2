// A build without ggml, whose cases are then left out.
#include "peer_ggml.hpp"

#include <stdexcept>

namespace bench {
namespace {

[[noreturn]] void refuse() { throw std::logic_error("this build has no ggml"); }

} // namespace

std::optional<std::string> ggml_description() { return std::nullopt; }

Contender ggml_attention(const AttentionProblem & /*problem*/, const std::string & /*cache_type*/,
                         size_t /*rotation_bytes*/, const Matrix & /*output*/) {
    refuse();
}

Rival ggml_matmul(const Matrix & /*x*/, const Encoded & /*w*/, size_t /*rotation_bytes*/, size_t /*threads*/,
                  const Matrix & /*output*/) {
    refuse();
}

Rival ggml_grouped_matmul(const Matrix & /*x*/, const Encoded & /*bank*/, const Matrix & /*ids*/,
                          const Matrix & /*output*/) {
    refuse();
}

Rival ggml_stack(const Stack & /*stack*/, const std::function<void()> & /*next_token*/, size_t /*threads*/,
                 const Matrix & /*states*/) {
    refuse();
}

} // namespace bench
