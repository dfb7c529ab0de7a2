// Sources for packs on which two CPUs might disagree. They are drawn as codes, so that they are the same on both.
#pragma once

#include "support/random.hpp"

namespace packs {

using support::Matrix;

// Every tie and limit, then rows of: any bits, NaNs with payloads and signs, infinities, subnormals, -0, the largest
// magnitudes and halves. Some rows are finite, so that not every norm and scale is NaN.
Matrix awkward_matrix(support::Random &random, nk_type_t type, std::size_t columns);

// With zeros for the NaNs and infinities.
Matrix finite_part(Matrix matrix);

} // namespace packs
