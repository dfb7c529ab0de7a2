// Valid arguments for every call that takes an encoded matrix, and the ways in which to spoil one of them.
#pragma once

#include "support/matmul.hpp"

namespace support {

// Four rows against six of depth 64, which are also three experts of two. The descriptors are public, and point at the
// layer's own memory.
struct Layer {
    using Entry = nk_status_t (*)(Layer &);

    Random random{650};
    Operand w; // also the bank, and the source to dequantize or pack
    Adapters adapters{random, {2, 3}, 4, 6, 64};
    std::vector<Stored> owned;
    Buffer target{1 << 13};

    nk_matrix_t x = *own(random.matrix(NK_TYPE_F32, 4, 64)).input(); // also the source to quantize
    nk_matrix_t bias = *own(random.matrix(NK_TYPE_F32, 3, 6)).input();
    nk_matrix_t ids = *own(Matrix(NK_TYPE_I32, 4, 2, {0, 1, 2, -1})).input();
    nk_matrix_t weights = *own(random.matrix(NK_TYPE_F32, 4, 2)).input();
    std::array<std::int64_t, 6> rows = {5, 4, 3, 2, 1, 0};
    nk_matmul_t matmul = make_matmul();
    std::array<nk_matrix_t, 2> lora_a{};
    std::array<nk_matrix_t, 2> lora_b{};
    nk_format_t format = affine_format(NK_TYPE_U8, 32); // to quantize to
    nk_options_t options = make_options();

    nk_output_t y = output(NK_TYPE_F32, 4, 6);
    nk_output_t sums = output(NK_TYPE_F32, 4, 2);
    nk_output_t values = output(NK_TYPE_F32, 6, 64);
    nk_output_t codes = output(NK_TYPE_U8, 4, 64);
    nk_output_t scales = output(NK_TYPE_F32, 4, 2);
    nk_output_t zeros = output(NK_TYPE_F32, 4, 2);
    nk_output_t global_scales{};
    void *packed = target.data();
    std::size_t bytes = target.size();
    const void *missing = nullptr; // the descriptor that is passed as null

    explicit Layer(const Encoded &weights) : w(weights) {}

    template <class Descriptor>
    const Descriptor *unless_missing(const Descriptor &descriptor) {
        return &descriptor != missing ? &descriptor : nullptr;
    }

    nk_matmul_t &with_bias(std::size_t height, std::size_t width);
    nk_matmul_t &with_adapters();

    // Every byte of the matrices and of the target.
    [[nodiscard]] std::vector<Matrix> contents() const;

  private:
    const Stored &own(const Matrix &matrix) { return owned.emplace_back(matrix); }
    nk_output_t output(nk_type_t type, std::size_t rows, std::size_t columns);
};

struct LayerFault {
    const Encoded *weights;
    Layer::Entry entry;
    nk_status_t status;
    const char *argument;
    void (*spoil)(Layer &);
    unsigned line; // where it is listed
};

const std::vector<LayerFault> &layer_faults();

} // namespace support
