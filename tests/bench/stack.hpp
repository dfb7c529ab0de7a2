// A synthetic stack of mixture-of-experts layers, with the types that a Q4_K_M file gives them. Each layer adds to the
// state the weighted sum of down(silu(gate(n)) x up(n)) over the experts that its router picks, where n is the RMSNorm
// of the state.
#pragma once

#include "encoded.hpp"

#include <deque>

namespace bench {

struct StackShape {
    size_t layers;
    size_t experts;
    size_t slots; // the experts that a token uses in a layer
    size_t hidden;
    size_t width;
};

struct StackLayer {
    static constexpr float epsilon = 1e-6F;

    StackLayer(const StackShape &shape, unsigned index);

    Matrix norm;
    Matrix router;
    Encoded gate;
    Encoded up;
    Encoded down;
};

struct Stack {
    StackShape shape;
    std::deque<StackLayer> layers{};
};

} // namespace bench
