// growth/  a job of ten times the size against ten calls of the usual one, with the memory that each takes
//
// A subject is an operation and the axis that grows, and the shape is the usual job's. Each family's source has its
// own cases. Jobs hand their call to a visitor, so that both sizes' operands can live on the stack at once.
#pragma once

#include "product.hpp"

namespace bench {

/// Receives a call whose result has been verified, and whose operands last until it returns.
using Visit = std::function<void(const Contender &)>;

/// Sets up a call with `factor` times the usual work.
using Job = std::function<void(size_t factor, const Visit &)>;

void run_growth(Session &session, const std::string &subject, const std::string &shape, const Job &job);

/// A case for each of the rows, the columns and the depth.
void run_growth(Session &session, const std::string &operation, const Shape &shape,
                const std::function<void(const Shape &, const Visit &)> &job);

/// The side with `factor` times the work, where the work is that power of the side.
size_t grown_side(size_t side, size_t factor, int power);

} // namespace bench
