// What an nk_format_t means: its codes, its blocks, and which parts a matrix of it has.
#pragma once

#include "base/status.hpp"
#include "formats/gguf.hpp"
#include "formats/small_float.hpp"

namespace nk::encoded {

inline constexpr size_t max_codebook_entries = 256;
inline constexpr size_t max_codebook_depth = 256;

struct Format : nk_format_t {
    // Checks every field, and fills in the default block. GGUF's plain types pass.
    Status check(const char *name);

    [[nodiscard]] bool is_mx() const { return scaling == NK_SCALING_MX || scaling == NK_SCALING_MX_CEILING; }
    [[nodiscard]] bool has_tensor_scale() const { return scaling == NK_SCALING_TENSOR || scaling == NK_SCALING_NVFP4; }

    [[nodiscard]] bool needs_zeros() const {
        return encoding == NK_ENCODING_AFFINE && (code == NK_TYPE_U4 || code == NK_TYPE_U8);
    }

    // For scaled formats. The element type is NK_TYPE_NONE for those that have none.
    [[nodiscard]] SmallFloat small_float() const;
    [[nodiscard]] nk_type_t element_type() const;

    // The types as which codes and block scales are moved about; NK_TYPE_NONE without such scales.
    [[nodiscard]] nk_type_t code_type() const;
    [[nodiscard]] nk_type_t scale_type() const;

    // The columns of the codes, for rows of this depth.
    [[nodiscard]] size_t code_columns(size_t depth) const;

    // The elements that share a scale in rows of this depth, and the number of such blocks.
    [[nodiscard]] size_t block_in(size_t depth) const { return larger(1, block != 0 ? smaller(block, depth) : depth); }
    [[nodiscard]] size_t blocks_in(size_t depth) const { return divide_up(depth, block_in(depth)); }
};

// The name of any type of GGUF files, whether we take it or not; or null.
const char *gguf_name(nk_gguf_t type);
inline constexpr nk_gguf_t gguf_name_count = 256; // far above GGUF's highest number, so new types fit

// The element type of GGUF's F32, F16, BF16 and F8_E4M3; otherwise NK_TYPE_NONE.
nk_type_t plain_gguf_type(nk_gguf_t type);

Status require_gguf(nk_gguf_t type, const char *name);

} // namespace nk::encoded
