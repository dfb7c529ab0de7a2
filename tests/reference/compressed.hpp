// Reads a pack of compressed vectors as docs/packs.md describes it, one element at a time and in long double.
#pragma once

#include "reference/pack.hpp"

namespace reference {

class CompressedPack {
  public:
    using Vector = std::vector<long double>;

    explicit CompressedPack(Bytes packed);

    // One row of a matrix, padded and rotated.
    [[nodiscard]] Vector rotated(const Matrix &matrix, std::size_t row) const;

    // These are rotated too.
    [[nodiscard]] Vector center() const;
    [[nodiscard]] Vector grid_point(std::size_t row) const; // the codes less their middle

    [[nodiscard]] long double factor(std::size_t row) const { return term(row, 0); }
    [[nodiscard]] long double residual_square(std::size_t row) const { return term(row, 1); }
    [[nodiscard]] long double square(std::size_t row) const { return term(row, 2); }

  private:
    [[nodiscard]] long double float_at(std::size_t offset) const;
    [[nodiscard]] long double term(std::size_t row, std::size_t which) const;

    Bytes bytes_;
    std::size_t bits_;
    std::size_t depth_; // after padding
    std::size_t first_panel_;
    std::size_t panel_bytes_;
};

long double dot(const CompressedPack::Vector &left, const CompressedPack::Vector &right);
CompressedPack::Vector minus(CompressedPack::Vector left, const CompressedPack::Vector &right);

} // namespace reference
