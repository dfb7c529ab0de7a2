// Random encoded matrices, which own their parts, and the ways in which a timed call is given them.
#pragma once

#include "data.hpp"

#include <functional>
#include <optional>
#include <string>

namespace bench {

nk_gguf_info_t gguf_info(nk_gguf_t type);

/// A format that nk_quantize writes.
struct Format {
    const char *name;
    nk_format_t format;
    nk_type_t codes;
    double error; // a bound on the relative root mean square of what rounding does to uniform values

    [[nodiscard]] size_t code_columns(size_t depth) const;
};

std::vector<Format> quantized_formats();

/// Hands out the weights for one call: each time the next of their copies.
using Weights = std::function<nk_matrix_t()>;

Weights strided(const Matrix &matrix, size_t rotation_bytes);

class Encoded {
  public:
    /// Random blocks, whose values are about as large as a model's.
    Encoded(nk_gguf_t type, size_t rows, size_t depth, unsigned seed = 2);
    Encoded(const Matrix &source, const Format &format);

    /// Random indices into a codebook of 256 entries, which outlives this.
    Encoded(const nk_matrix_t &codebook, size_t rows, size_t depth);

    // The descriptors point into the object.
    Encoded(const Encoded &) = delete;
    Encoded &operator=(const Encoded &) = delete;

    [[nodiscard]] const nk_matrix_t &view() const { return view_; }
    [[nodiscard]] const nk_format_t &format() const { return format_; }
    [[nodiscard]] const Matrix &codes() const { return codes_; }

    /// Of the codes, scales and zeros.
    [[nodiscard]] size_t bytes() const;

    /// Fills the parts of a scaled or affine matrix anew.
    void quantize(const Matrix &source) const;

    [[nodiscard]] Buffer pack() const;
    [[nodiscard]] Weights packed(size_t rotation_bytes = 0) const;

    /// Only the codes rotate, which of GGUF blocks is all there is.
    [[nodiscard]] Weights in_place(size_t rotation_bytes = 0) const;

  private:
    void describe(size_t depth, const nk_matrix_t *codebook = nullptr);

    nk_format_t format_{};
    Matrix codes_;
    std::optional<Matrix> scales_;
    std::optional<Matrix> zeros_;
    std::optional<Matrix> global_scales_;
    nk_encoded_t parts_{};
    nk_matrix_t view_{};
};

} // namespace bench
