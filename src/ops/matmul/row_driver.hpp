// The loop for a single left row against scaled or affine weights at precision exact. The ordinary driver would decode
// the weights into scratch and use each value once. Here the kernel multiplies them as it decodes, with the same bits.
#pragma once

#include "ops/dots/driver.hpp"
#include "ops/encoded/pieces.hpp"

namespace nk::matmul {

class RowDriver {
  public:
    [[nodiscard]] static bool suits(const Matrix &right);
    [[nodiscard]] static size_t scratch_bytes(size_t depth) { return pieces_bytes + depth * sizeof(float); }

    RowDriver(const KernelTable &table, const Matrix &left, Worker &worker);

    void multiply(const Matrix &right, dots::Client &client) const;

  private:
    static constexpr size_t pieces_bytes = encoded::PieceReader::scratch_bytes(max_strip_panels);

    const KernelTable &table_;
    Worker &worker_;
    const Byte *row_;
};

} // namespace nk::matmul
