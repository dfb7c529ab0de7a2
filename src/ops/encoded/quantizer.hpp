// Rounds rows to a scaled or affine format, or to Q8_0 or Q4_0, into a worker's scratch. Every step is an IEEE
// operation or exact, so the codes are the same on every path.
#pragma once

#include "ops/encoded/encoded.hpp"
#include "runtime/work.hpp"

namespace nk::encoded {

struct QuantizerPlan {
    Format format{};
    size_t depth = 0;
    bool has_zeros = false;
    size_t block = 1;
    size_t blocks = 0;
    size_t code_stride = 0;
    size_t scale_stride = 0;

    // Offsets into scratch.
    size_t floats = 0;
    size_t divisors = 0;
    size_t lows = 0;
    size_t codes = 0;
    size_t scales = 0;
    size_t zeros = 0;
    size_t row_scales = 0;
    size_t scratch_bytes = 0;

    QuantizerPlan() = default;
    // With room for the results of `rows` rows.
    QuantizerPlan(const Format &format, bool with_zeros, size_t rows, size_t depth);

    // Roughly what a row costs.
    [[nodiscard]] double cycles() const { return static_cast<double>(depth) + 20 * static_cast<double>(blocks + 4); }
};

// What the rows of one tensor share.
struct TensorScale {
    float scale = 1;
    bool is_zero = false; // whether every value of the tensor is zero

    // Finds the scale for all of `source`. With a worker, it stops when the call is cancelled.
    static TensorScale measure(const KernelTable &table, const Format &format, const Matrix &source,
                               Worker *worker = nullptr);
};

class Quantizer {
  public:
    Quantizer(const KernelTable &table, const QuantizerPlan &plan, Byte *scratch)
        : table_(table), plan_(plan), scratch_(scratch) {}

    // The result lasts until the next call.
    const Encoded &quantize(const Matrix &source, Range rows, TensorScale tensor);

  private:
    [[nodiscard]] float *array(size_t offset) const { return reinterpret_cast<float *>(scratch_ + offset); }
    void quantize_affine(const Byte *row, size_t index) const;
    void quantize_scaled(const Byte *row, size_t index, TensorScale tensor) const;
    void find_powers(float largest, Byte *scales) const;
    void find_small_scales(float largest, float global, Byte *scales) const;

    const KernelTable &table_;
    const QuantizerPlan &plan_;
    Byte *scratch_;
    Encoded result_;
};

// The parts that nk_quantize writes. Those that are absent have no type.
struct QuantizedParts {
    Output codes;
    Output scales;
    Output zeros;
    Output row_scales; // for each row, or for each slab: a range of rows that shares a tensor scale
};

Status quantize(const KernelTable &table, const Matrix &source, const Format &format, const QuantizedParts &parts,
                const Execution &execution);

} // namespace nk::encoded
