// Copies the rows that assignment searches into the forms that its kernels read (contract/assign.hpp).
#pragma once

#include "contract/assign.hpp"
#include "contract/table.hpp"
#include "ops/matrix.hpp"

namespace nk::search {

class CentroidCopy {
  public:
    CentroidCopy(const KernelTable &table, const Matrix &source, nk_metric_t metric, bool in_f64, bool in_shorts);

    [[nodiscard]] size_t bytes() const { return bytes_; }

    // Returns false if a centroid is too long or too short for the kernels' proof.
    [[nodiscard]] bool fill(Byte *memory);

    // Only its shape is set before `fill`.
    Centroids centroids;

  private:
    void drop_copies(float *biases, int32_t *table) const;
    void round_directions(Byte *memory, float *biases);

    const KernelTable &table_;
    const Matrix &source_;
    bool is_angular_;
    bool is_euclidean_;
    bool in_shorts_;
    size_t padded_count_;

    // Offsets into the memory, which starts with the rows.
    size_t directions_;
    size_t shorts_;
    size_t mean_;
    size_t biases_;
    size_t numbers_;
    size_t norms_;
    size_t bytes_;
};

} // namespace nk::search
