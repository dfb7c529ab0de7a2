// The fuzz targets, and the uses that they share.
#pragma once

#include "checks.hpp"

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

// Valid packs of the given rows. The compressed one has that many bits, and a center of its own or the rows' mean.
Heap pack_plainly(Choices &choices, const nk_matrix_t &source);
Heap compress(Choices &choices, const nk_matrix_t &source, size_t bits);

// A scaled or affine format.
nk_format_t make_quantized_format(Choices &choices);

// Makes the calls that take a matrix with offsets or ids into it: search, MaxSim, candidates, experts and gathering.
void use_with_ids(Choices &choices, const nk_matrix_t &matrix);

// Makes the other calls that read a matrix, with it in each place where a pack may stand.
void use_whole(Choices &choices, const nk_matrix_t &matrix);

// The numbers in a forged pack may contradict each other, so two calls need not agree on its results.
enum class Contents { genuine, forged };

// Searches lists that are ranges of the sources, with queries that suit the first.
void use_lists(Choices &choices, const std::vector<nk_matrix_t> &sources, Contents contents);

void use_radius(Choices &choices, const nk_matrix_t &vectors, Contents contents);

// Makes each kind of edit to a plain or compressed pack.
void use_edits(Choices &choices, const Heap &pack, const nk_packed_info_t &info, Contents contents);

// The other side of a product with `right`: a few rows of its depth, of a type that usually has a kernel.
Dense make_partner(Choices &choices, const nk_matrix_t &right);

inline constexpr nk_flags_t kernel_flags = NK_FLAG_COMPENSATED | NK_FLAG_SIGNED_BITS;

// The arguments of attention other than its cache. The two results have no gaps.
struct AttentionCall {
    const nk_matrix_t *queries;
    const nk_attention_t *attention;
    const nk_output_t *output;
    const nk_output_t *log_sum_exp;
    const nk_options_t *options;
};

// Makes such arguments for a cache of this shape. `keys` is the most that a segment should have.
void with_queries(Choices &choices, const nk_attention_info_t &cache, size_t keys,
                  const std::function<void(const AttentionCall &)> &attend);

// Attends to a pack, with the general and the typed call.
void use_attention_pack(Choices &choices, const void *packed);

void use_pages(Choices &choices, const nk_kv_pool_t &pool, const nk_kv_table_t &table);

// Makes a strided cache, and attends to it.
void use_strided_cache(Choices &choices);

} // namespace fuzz
