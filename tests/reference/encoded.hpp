// An encoded matrix as a value: its parts, what they stand for, and how a quantizer must choose them.
#pragma once

#include "reference/gguf.hpp"
#include "reference/matrix.hpp"

#include <memory>
#include <optional>

namespace reference {

// A small float as the table of its codes' values.
struct SmallFloat {
    std::vector<float> values; // the second half has the sign bit
    Code largest;              // the code of the largest finite value
    std::optional<Code> nan;

    explicit SmallFloat(const nk_format_t &format);

    [[nodiscard]] float max() const { return values[largest]; }
    [[nodiscard]] nk_type_t storage() const { return values.size() <= 16 ? NK_TYPE_U4 : NK_TYPE_U8; }
    [[nodiscard]] Code nearest(float value) const;
};

struct Encoded {
    nk_format_t format{}; // all zero for a plain matrix, which is its codes
    std::size_t depth;
    Matrix codes;
    std::optional<Matrix> scales;
    std::optional<Matrix> zeros;
    std::optional<Matrix> global_scales;
    std::shared_ptr<const Encoded> codebook;

    Encoded(const Matrix &plain) : depth(plain.columns), codes(plain) {} // a plain matrix serves wherever this does

    [[nodiscard]] std::size_t rows() const { return codes.rows; }
    [[nodiscard]] bool is_plain() const { return format.encoding == 0; }

    // The elements that share a scale, or a codebook's entry.
    [[nodiscard]] std::size_t block() const;

    // In f32.
    [[nodiscard]] Matrix values() const;

    // For each element, a bound on the terms from which any code of its group is made.
    [[nodiscard]] Matrix reaches() const;
};

struct Quantizing {
    std::size_t slabs = 1;
    bool optional_part = true; // the zeros of affine integers, or NVFP4's global scales
};

Encoded quantize(const Matrix &source, const nk_format_t &format, const Quantizing &how = {});

// Where two quantized matrices first differ, or "". Codes and zeros under a scale that is not finite may be anything.
std::string difference(const Encoded &actual, const Encoded &expected);

std::string describe(const Encoded &encoded);

} // namespace reference
