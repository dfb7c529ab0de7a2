// An encoded matrix after its descriptor has been checked. Whatever its encoding, and whether strided or packed, it
// can be turned into f32 one panel at a time. That is all that the driver and the conversions need to know of it.
#pragma once

#include "base/range.hpp"
#include "contract/gguf.hpp"
#include "contract/table.hpp"
#include "ops/encoded/format.hpp"
#include "ops/matrix.hpp"

namespace nk::encoded {

// Each part is a strided matrix, or panels within an encoded pack. Those that are absent have no type.
struct Encoded {
    Format format{};
    Matrix codes;
    Matrix scales;
    Matrix zeros;
    Matrix row_scales;
    size_t rows_per_scale = 1;
    const Byte *codebook = nullptr; // f32 [max_codebook_entries][format.block]
    size_t entries = max_codebook_entries;

    [[nodiscard]] bool is_gguf() const { return format.encoding == NK_ENCODING_GGUF; }
    [[nodiscard]] Matrix matrix(size_t depth) const;
};

// The panel at `lane`, which is a multiple of 16 and counts from the start of the matrix's first panel: as rows of the
// parts, and as GGUF blocks.
Range rows_at(const Matrix &matrix, size_t lane);
GgufPanel gguf_panel(const Matrix &matrix, size_t lane);

// Returns some columns of a part as the groups of a panel: in place if it is packed, and otherwise packed into
// `buffer`.
const Byte *groups_of(const KernelTable &table, const Matrix &part, Range rows, Range columns, nk_type_t type,
                      Byte *buffer);
void read_row_scales(const Encoded &encoded, Range rows, Byte *scales);

// Checks that these rows of a codebook matrix name only its entries. Any other matrix passes.
Status require_entries(const Matrix &matrix, Range rows, const char *name);

} // namespace nk::encoded
