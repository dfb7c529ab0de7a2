// Seeded test data. The generator's raw output is fixed by the standard, so a failure repeats on any machine.
#pragma once

#include "support/stored.hpp"

#include <random>

namespace support {

enum class Fill {
    ordinary, // integers over their full range; floats of either sign from 1/8 to 8, with every mantissa bit in use;
              // any bits for the floats of 6 and 4 bits
    whole,    // floats from -3 to 3 without fractions: sums are exact, so no error bound can hide a lost term
    any_bits, // subnormals, infinities and NaNs too
};

class Random {
  public:
    explicit Random(std::uint64_t seed) : generator_(seed) {}

    std::size_t below(std::size_t limit) { return generator_() % limit; }

    // From 1 to `limit`, small values being likelier.
    std::size_t extent(std::size_t limit) { return 1 + below(1 + below(limit)); }

    Matrix matrix(nk_type_t type, std::size_t rows, std::size_t columns, Fill fill = Fill::ordinary);
    Layout input_layout();
    Layout output_layout();

  private:
    std::size_t offset();

    std::mt19937_64 generator_;
};

} // namespace support
