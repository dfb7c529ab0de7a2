// What the library says that it has. The suite, the fuzzers and the benchmark walk these lists, so a new type reaches
// all three without an edit. The references keep tables of their own, and a test fails if one lacks an entry of these.
#pragma once

#include <nkernels/encoded.h>
#include <nkernels/layers.h>
#include <nkernels/pack.h>

#include <vector>

namespace catalog {

// Types are numbered from 1 without gaps.
inline std::vector<nk_type_t> element_types() {
    std::vector<nk_type_t> types;
    for (nk_type_t type = 1; nk_type_name(type) != nullptr; ++type) types.push_back(type);
    return types;
}

// The types that a pack can hold, which leaves out those of results and ids.
inline std::vector<nk_type_t> packable_types() {
    std::vector<nk_type_t> types = element_types();
    size_t bytes = 0;
    std::erase_if(types, [&](nk_type_t type) { return nk_pack_size(type, 1, 1, &bytes) != NK_SUCCESS; });
    return types;
}

// Those of `types` whose elements are whole bytes.
inline std::vector<nk_type_t> whole_bytes(std::vector<nk_type_t> types) {
    std::erase_if(types, [](nk_type_t type) { return nk_type_bits(type) < 8; });
    return types;
}

// The GGUF types that have blocks, which are all but F32, F16 and BF16. GGUF's numbers have gaps, so each is tried.
inline std::vector<nk_gguf_t> gguf_block_types() {
    constexpr nk_gguf_t beyond_any_type = 1024;
    std::vector<nk_gguf_t> types;
    nk_gguf_info_t info{};
    info.size = sizeof info;
    for (nk_gguf_t type = 0; type < beyond_any_type; ++type)
        if (nk_gguf_info(type, &info) == NK_SUCCESS && info.block_elements > 1) types.push_back(type);
    return types;
}

// Activations are numbered from 0 without gaps, so this is also the first number that is none of them.
inline nk_activation_t activation_count() {
    nk_activation_t count = 0;
    while (nk_activation_name(count) != nullptr) ++count;
    return count;
}

} // namespace catalog
