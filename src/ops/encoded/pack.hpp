// An encoded pack: the header, a panel for every 16 rows, any codebook, and the checksums. A panel holds the groups of
// each part of the matrix, one part after the other.
#pragma once

#include "ops/encoded/encoded.hpp"
#include "ops/pack/frame.hpp"
#include "runtime/work.hpp"

namespace nk::encoded {

struct EncodedLayout : pack::Frame {
    Format format{};
    size_t rows = 0;
    size_t depth = 0;
    bool has_zeros = false;

    // Within a panel. GGUF's heads take the place of the scales.
    size_t scales_offset = 0;
    size_t zeros_offset = 0;
    size_t row_scales_offset = 0;
    size_t panel_bytes = 0;
    size_t codebook_offset = 0; // within the pack

    static Status plan(const Matrix &source, EncodedLayout &layout);

    // Reads and checks the header of a pack that the argument `name` points to.
    static Status read(const void *packed, const char *name, EncodedLayout &layout);

    [[nodiscard]] PackHeader header() const;
    [[nodiscard]] Encoded open(const void *packed) const;
};

Status pack_encoded(const KernelTable &table, const Matrix &source, const EncodedLayout &layout, Byte *packed,
                    const Execution &execution);

// Writes the bytes of a GGUF matrix, packed or in place, as a file has them.
Status copy_blocks(const Matrix &source, const Output &codes, const Execution &execution);

} // namespace nk::encoded
