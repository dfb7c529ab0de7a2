// Hands out pieces of the depth of a scaled or affine matrix as panels, for the kernels that decode codes in registers.
// A pack is read where it lies. Parts that are in place are transposed into scratch first, so they give the same bits.
#pragma once

#include "contract/encoded.hpp"
#include "ops/encoded/encoded.hpp"

namespace nk::encoded {

class PieceReader {
  public:
    // The most elements of a piece that goes through scratch, and the shortest block that such a piece may have.
    static constexpr size_t most_copied = 512;
    static constexpr size_t shortest_block = 8;

    static constexpr size_t scratch_bytes(size_t panels) { return panels * sizeof(Room); }

    // With `whole_sub_blocks`, the codes of a piece can be read up to the next multiple of 32 elements.
    PieceReader(const KernelTable &table, const Matrix &matrix, bool whole_sub_blocks, Byte *scratch);

    // Whether a piece may be as long as a row.
    [[nodiscard]] bool is_unlimited() const { return matrix_.encoded->codes.packed && !pads_; }

    // Reads `panels` panels from `lane` on, and repeats the last if the matrix has fewer. `depth` starts at a multiple
    // of 32. The result lasts until the next call.
    void read(size_t lane, size_t panels, Range depth, CodePiece &piece) const;

  private:
    struct Room {
        // The scales start at a whole word of four, and the piece may start and end inside a block.
        static constexpr size_t most_blocks = most_copied / shortest_block + 5;
        Byte codes[most_copied * panel_lanes];
        Byte scales[most_blocks * line_bytes];
        Byte zeros[most_blocks * line_bytes];
        Byte row_scales[line_bytes];
    };

    const KernelTable &table_;
    const Matrix &matrix_;
    bool pads_;
    Room *rooms_;
};

} // namespace nk::encoded
