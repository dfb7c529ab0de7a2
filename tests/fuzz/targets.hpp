// The fuzz targets, and the uses that they share.
#pragma once

#include "harness.hpp"

namespace fuzz {

void fuzz_packs(Choices &choices);
void fuzz_layouts(Choices &choices);
void fuzz_offsets(Choices &choices);

struct Target {
    const char *name;
    void (*body)(Choices &);

    void run(const std::uint8_t *data, size_t size) const {
        Choices choices(data, size);
        attempt([&] { body(choices); });
        nk_release_scratch(); // or a large block would hide an access past a later run's small one
    }
};

inline constexpr Target targets[] = {{"packs", fuzz_packs}, {"layouts", fuzz_layouts}, {"offsets", fuzz_offsets}};

// A valid pack of any kind.
Heap make_pack(Choices &choices);

// A scaled or affine format.
nk_format_t make_quantized_format(Choices &choices);

// Makes the calls that take a matrix with offsets or ids into it: search, MaxSim, candidates, experts and gathering.
void use_with_ids(Choices &choices, const nk_matrix_t &matrix);

// Makes the other calls that read a matrix, with it in each place where a pack may stand.
void use_whole(Choices &choices, const nk_matrix_t &matrix);

// The other side of a product with `right`: a few rows of its depth, of a type that usually has a kernel.
Dense make_partner(Choices &choices, const nk_matrix_t &right);

// Some metric and a result type for it, which usually suit the two types.
struct Measure {
    nk_metric_t metric;
    nk_type_t result = NK_TYPE_F32;

    Measure(Choices &choices, nk_type_t left, nk_type_t right);
};

inline constexpr nk_flags_t kernel_flags = NK_FLAG_COMPENSATED | NK_FLAG_SIGNED_BITS;

// Attends to a pack, with the general and the typed call.
void use_attention_pack(Choices &choices, const void *packed);

void use_pages(Choices &choices, const nk_kv_pool_t &pool, const nk_kv_table_t &table);

} // namespace fuzz
