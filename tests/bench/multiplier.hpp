// Our side of every case that calls nk_matmul, and the checks of results that are rounded on purpose.
#pragma once

#include "encoded.hpp"
#include "product.hpp"

namespace bench {

// Bounds on the relative root mean square of an error. Rounding uniform values to 8 bits is off by 0.4%.
inline constexpr double exact_tolerance = 1e-4;
inline constexpr double int8_tolerance = 0.02;

/// Throws unless `found` is within a relative root mean square of `tolerance` from `expected`.
void verify_close(const std::vector<double> &found, const std::vector<double> &expected, double tolerance,
                  const std::string &whose);

/// Likewise, for each row of two results.
void verify_close(const Matrix &found, const Matrix &expected, double tolerance, const std::string &whose);

using Expected = std::function<double(size_t row, size_t column)>;

/// Likewise, for a sample of a result that is spread over its rows and columns.
void verify_close(const Matrix &found, const Expected &expected, double tolerance, const std::string &whose);

/// The values of a row of any storage.
std::vector<double> values_of(const nk_matrix_t &matrix, size_t row);

/// The elements of x w^T, summed in double.
Expected product_of(const nk_matrix_t &x, const nk_matrix_t &w);

/// GELU, SiLU or exp, in double.
double activated(nk_activation_t activation, double value);

nk_matmul_t at_precision(nk_precision_t precision);

/// That many rows by 4096 x 4096, or in a quick run by a few columns of one whole block.
Shape layer_shape(size_t rows, const Settings &settings);

/// Random rows, and room for their product with weights of the shape.
class Multiplier {
  public:
    Multiplier(Session &session, const Shape &shape, size_t threads = 1);

    /// A call that has been made once, and whose result was near `expected`. It multiplies `left`, or else `x`.
    Contender contender(const std::string &name, const Weights &weights, const nk_matmul_t &matmul,
                        const Expected &expected, const nk_matrix_t *left = nullptr,
                        decltype(nk_matmul) *call = nk_matmul);

    /// The case that times such a call against the limits, on weights of that many bytes.
    [[nodiscard]] Case as_case(const std::string &name, const Contender &ours, nk_precision_t precision,
                               size_t bytes) const;

    const size_t rotation_bytes; // how much of the weights' copies a contender must go through
    const Matrix x;
    const Matrix y;

  private:
    Shape shape_;
    size_t threads_;
    nk_options_t options_;
};

} // namespace bench
