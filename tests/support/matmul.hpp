// Calls of nk_matmul and nk_grouped_matmul that return their result, and what each must agree with.
#pragma once

#include "reference/matmul.hpp"
#include "support/encoded.hpp"
#include "support/threads.hpp"

#include <nkernels/matmul.h>

namespace support {

using reference::Estimate;

inline constexpr std::array<nk_precision_t, 3> precisions = {NK_PRECISION_EXACT, NK_PRECISION_INT8, NK_PRECISION_FAST};

nk_matmul_t make_matmul(nk_precision_t precision = NK_PRECISION_EXACT, nk_activation_t activation = NK_ACTIVATION_NONE,
                        const nk_matrix_t *bias = nullptr);

// Whether a precision adds nothing to a test that has tried the ones before it on the same weights.
inline bool repeats_another(nk_precision_t precision, const Encoded &w) {
    const bool is_gguf = w.format.encoding == NK_ENCODING_GGUF;
    return precision == (is_gguf ? NK_PRECISION_FAST : NK_PRECISION_INT8);
}

// How a call's output is made.
struct Delivery {
    nk_type_t type = NK_TYPE_F32;
    Layout layout = {};
    const Matrix *start = nullptr; // to accumulate on; otherwise the output starts as NaNs
    const Threading *threading = nullptr;
    nk_flags_t flags = 0; // other than NK_FLAG_ACCUMULATE
};

Matrix matmul(const nk_matrix_t &x, const nk_matrix_t &w, const nk_matmul_t &settings = make_matmul(),
              const Delivery &delivery = {});

// Through nk_activate.
Matrix activated(nk_activation_t activation, const Matrix &x);

// Element by element in f32, then rounded to the type of `start`.
Matrix accumulated(const Matrix &start, const Matrix &finished);

// As precision int8 rounds left rows.
Encoded rounded_rows(const Matrix &x, std::size_t block);

// The slots of some rows, and the experts that they use.
struct Routing {
    std::size_t columns; // of one expert
    Matrix ids;
    std::optional<Matrix> weights = {};

    [[nodiscard]] Matrix grouped(const nk_matrix_t &x, const nk_matrix_t &bank, const nk_matmul_t &settings,
                                 const Delivery &delivery = {}) const;

    // The result of each slot, from one nk_matmul for each expert.
    [[nodiscard]] Matrix one_by_one(const nk_matrix_t &x, const nk_matrix_t &bank, const nk_matmul_t &settings) const;

    [[nodiscard]] Estimate weighted_sum(const Matrix &slots) const;
};

// Ids from -1 to experts - 1.
Matrix random_ids(Random &random, std::size_t rows, std::size_t slots, std::size_t experts);

// Random adapters of the given ranks, in turn f32, bf16 and f16, in random layouts.
struct Adapters {
    std::vector<Matrix> a;
    std::vector<Matrix> b;
    std::vector<float> scales;
    std::vector<std::int32_t> ids;

    Adapters(Random &random, const std::vector<std::size_t> &ranks, std::size_t rows, std::size_t columns,
             std::size_t depth);

    [[nodiscard]] nk_matmul_t attached(nk_matmul_t settings) const;
    [[nodiscard]] Estimate added(Estimate base, const Matrix &x) const;

  private:
    std::vector<Stored> owned_;
    std::vector<nk_matrix_t> stored_a_;
    std::vector<nk_matrix_t> stored_b_;
};

} // namespace support
