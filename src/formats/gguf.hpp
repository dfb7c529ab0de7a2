// The names and sizes of GGUF's block types, and how a pack cuts a block: into words of codes, and 16-bit heads that
// hold scales.
#pragma once

#include "base/basics.hpp"

#include <nkernels/encoded.h>

namespace nk {

struct GgufType {
    nk_gguf_t id;
    size_t elements; // in one block
    size_t bytes;    // of one block
    // The byte at which the words begin. If that is 0, the heads end the block; otherwise they begin it.
    size_t first_word;
    size_t heads; // how many 16-bit heads a block has
    const char *name = nullptr;

    [[nodiscard]] constexpr size_t words() const { return (bytes - (first_word != 0 ? first_word : 2 * heads)) / 4; }
    // The elements of a left row that share one scale when the row is rounded to int8 for this type.
    [[nodiscard]] constexpr size_t left_block() const { return elements == 256 ? 256 : 32; }
};

// The columns are: id, elements, bytes, first_word, heads, name.
constexpr GgufType gguf_types[] = {
    {NK_GGUF_Q4_0, 32, 18, 2, 1, "Q4_0"},        {NK_GGUF_Q4_1, 32, 20, 4, 2, "Q4_1"},
    {NK_GGUF_Q5_0, 32, 22, 2, 1, "Q5_0"},        {NK_GGUF_Q5_1, 32, 24, 4, 2, "Q5_1"},
    {NK_GGUF_Q8_0, 32, 34, 2, 1, "Q8_0"},        {NK_GGUF_Q2_K, 256, 84, 0, 2, "Q2_K"},
    {NK_GGUF_Q3_K, 256, 110, 0, 1, "Q3_K"},      {NK_GGUF_Q4_K, 256, 144, 4, 2, "Q4_K"},
    {NK_GGUF_Q5_K, 256, 176, 4, 2, "Q5_K"},      {NK_GGUF_Q6_K, 256, 210, 0, 1, "Q6_K"},
    {NK_GGUF_IQ4_NL, 32, 18, 2, 1, "IQ4_NL"},    {NK_GGUF_IQ4_XS, 256, 136, 4, 2, "IQ4_XS"},
    {NK_GGUF_TQ1_0, 256, 54, 0, 1, "TQ1_0"},     {NK_GGUF_TQ2_0, 256, 66, 0, 1, "TQ2_0"},
    {NK_GGUF_MXFP4, 32, 17, 1, 1, "MXFP4"},      {NK_GGUF_NVFP4, 64, 36, 0, 0, "NVFP4"},
    {NK_GGUF_Q1_0, 128, 18, 2, 1, "Q1_0"},       {NK_GGUF_Q2_0, 64, 18, 2, 1, "Q2_0"},
    {NK_GGUF_IQ1_S, 256, 50, 2, 1, "IQ1_S"},     {NK_GGUF_IQ1_M, 256, 56, 0, 0, "IQ1_M"},
    {NK_GGUF_IQ2_XXS, 256, 66, 2, 1, "IQ2_XXS"}, {NK_GGUF_IQ2_XS, 256, 74, 2, 1, "IQ2_XS"},
    {NK_GGUF_IQ2_S, 256, 82, 2, 1, "IQ2_S"},     {NK_GGUF_IQ3_XXS, 256, 98, 2, 1, "IQ3_XXS"},
    {NK_GGUF_IQ3_S, 256, 110, 2, 1, "IQ3_S"},
};
inline constexpr size_t gguf_type_count = sizeof gguf_types / sizeof gguf_types[0];

// The place of a type in that list, or gguf_type_count.
constexpr size_t gguf_index(nk_gguf_t id) {
    size_t index = 0;
    while (index < gguf_type_count && gguf_types[index].id != id) ++index;
    return index;
}

} // namespace nk
