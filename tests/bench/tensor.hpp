// Operands of BLAS, linear algebra and sorting, and the check that a product of them is what it should be.
#pragma once

#include "data.hpp"

#include <initializer_list>

namespace bench {

/// A dense vector, matrix or batch of matrices. A vector counts as one column.
class Tensor {
  public:
    /// Zeroed. A `column_major` matrix is the transpose of what its memory holds in rows.
    Tensor(nk_type_t type, std::initializer_list<size_t> shape, bool column_major = false);

    /// Floats in [-1, 1), each drawn on its own: the repeats of Matrix::random would be ties for a sort or a pivot.
    static Tensor random(nk_type_t type, std::initializer_list<size_t> shape, unsigned seed, bool column_major = false);

    [[nodiscard]] const nk_tensor_t &view() const { return view_; }
    [[nodiscard]] nk_output_tensor_t output() const;
    [[nodiscard]] const Buffer &bytes() const { return bytes_; }
    [[nodiscard]] bool column_major() const { return column_major_; }
    [[nodiscard]] size_t items() const { return view_.rank == 3 ? view_.shape[0] : 1; }
    [[nodiscard]] size_t rows() const { return view_.shape[view_.rank == 3 ? 1 : 0]; }
    [[nodiscard]] size_t columns() const { return view_.rank == 1 ? 1 : view_.shape[view_.rank - 1]; }

    template <typename Element>
    [[nodiscard]] Element *elements() const {
        return reinterpret_cast<Element *>(bytes_.data());
    }

    // Of f32 or f64. The rows of a batch are counted on from one item to the next.
    [[nodiscard]] double at(size_t row, size_t column) const;
    void set(size_t row, size_t column, double value);

  private:
    [[nodiscard]] size_t place(size_t row, size_t column) const;

    Buffer bytes_;
    nk_tensor_t view_{};
    bool column_major_;
};

/// One factor of a product: a tensor, or the matrix that some of it stands for.
struct Factor {
    enum Form { whole, transposed, upper, unit_lower, diagonal /* of a vector */ };
    const Tensor &tensor;
    Form form = whole;
};

/// Whether two products are equal but for rounding, in every item of the batch. One of no factors is the identity.
/// Each is applied to the same random vector, which involves every element and takes no product of matrices.
bool equal_products(std::initializer_list<Factor> first, std::initializer_list<Factor> second);

} // namespace bench
