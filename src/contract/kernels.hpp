// Kernel records: all that the rest of the library knows about code compiled for an instruction set. They are plain
// data.
#pragma once

#include "base/features.hpp"
#include "contract/panel.hpp"
#include "contract/tile_values.hpp"

#include <nkernels/options.h>

namespace nk {

// A strip is the adjacent panels of the right operand that one call of a tile multiplies.
inline constexpr size_t max_strip_panels = 4;
inline constexpr size_t max_strip_columns = max_strip_panels * panel_lanes;

// One call of a micro-kernel: up to MR prepared left rows against a strip of panels, over one block of depth (KC).
struct Tile {
    const Byte *left; // [line][tile height][64 bytes], from ProductKernel::prepare
    size_t rows;      // at most the tile's height

    const Byte *right;
    size_t panel_stride; // bytes from one panel to the next
    size_t panels;       // at most max_strip_panels
    size_t groups;       // the depth, in groups of a panel

    const Byte *start; // the sums so far, or null for zeros
    ptrdiff_t start_stride;
    Byte *sums;
    ptrdiff_t sums_stride;
    const Byte *offsets; // integer engines: an int32 for each column, added to the stored sums; or null

    // While it multiplies, the tile prefetches a later strip, whose panels start at `upcoming` and are
    // `upcoming_stride` bytes apart. For every 16 groups that it multiplies, it asks for `upcoming_step` bytes of each
    // panel.
    const Byte *upcoming;
    size_t upcoming_stride;
    size_t upcoming_step;
};

// A micro-kernel is compiled for a few heights (MR). Entry n is the shortest one that holds n rows.
struct TileSet {
    struct Entry {
        void (*multiply)(const Tile &);
        size_t height;
    };
    Entry by_rows[max_tile_rows + 1];
    size_t rows;    // the height of the tallest, or 0 if the kernel has no such set
    size_t columns; // the columns that the tallest keeps in registers (NR)

    // The last entry also serves larger counts, since the AMX tile is taller than max_tile_rows.
    [[nodiscard]] NK_INLINE const Entry &entry(size_t count) const { return by_rows[smaller(count, max_tile_rows)]; }
};

// Flags of kernels that the library uses only for itself. Their bits lie above all the flags of the ABI.
inline constexpr nk_flags_t words_flag = nk_flags_t{1} << 61;       // its operands are i64 that fit i32
inline constexpr nk_flags_t differences_flag = nk_flags_t{1} << 62; // sums (a - b)^2 rather than a b
inline constexpr nk_flags_t bounds_flag = nk_flags_t{1} << 63;      // gives upper bounds on the dot products
inline constexpr nk_flags_t internal_flags = words_flag | differences_flag | bounds_flag;

// All that the driver needs to multiply one pair of types: a codec joined to an engine.
struct ProductKernel {
    nk_type_t left;
    nk_type_t right;
    nk_type_t result;
    nk_flags_t flags;
    const char *isa;
    const char *engine;
    size_t max_depth; // beyond which an integer sum could overflow
    size_t sum_bytes; // of one running sum

    // Converts `depth` elements of `rows` left rows to the engine's format, and interleaves them for a tile of
    // `height`. Depth is padded with zeros to a whole number of units.
    void (*prepare)(const Byte *source, ptrdiff_t stride, size_t rows, size_t height, size_t depth, Byte *lines);
    size_t unit_shift; // a unit is 2^unit_shift elements
    size_t unit_bytes; // that one unit of one row takes when it is prepared
    int left_offset;   // added to each left element to give it the signedness that the engine needs

    // The direct tiles decode the stored panels in registers. From `staged_from` left rows on, it is cheaper for
    // `stage` to decode each strip once into scratch, in the engine's own format, which the staged tiles read. Both
    // ways give the same bits.
    TileSet direct;
    TileSet staged;
    size_t (*stage)(const Byte *panel, size_t groups, Byte *decoded); // returns the groups that it wrote
    size_t staged_from;
    size_t stage_group_bytes; // the bytes that one stored group becomes
    size_t stage_extra_bytes; // the bytes that `stage` may write after a panel's groups, in whole lines

    // Bytes from one staged panel to the next. A spare line between them keeps them from competing for the same cache
    // sets.
    [[nodiscard]] NK_INLINE size_t staged_stride(size_t groups) const {
        return round_up(groups * stage_group_bytes, line_bytes) + stage_extra_bytes + line_bytes;
    }

    // Turns a row of finished sums into results, in place. It is null where the sums are the results already.
    void (*settle)(Byte *sums, size_t columns);

    // A faster kernel with the same results, for left rows that `suits_shortcut` accepts; or null.
    const ProductKernel *shortcut;
    bool (*suits_shortcut)(const Byte *source, ptrdiff_t stride, size_t rows, size_t depth);
};

using CastFunction = void (*)(const Byte *source, size_t count, Byte *target);

struct ElementKernel {
    nk_type_t type;
    CastFunction to_f32;
    CastFunction to_f32_sticky; // rounds to odd, so that a second rounding to a narrower type is still correct
    CastFunction from_f32;
    // Adds the next `groups` groups of a panel, at most measured_groups, to the norms and sums in the panel's trailer.
    void (*measure)(const Byte *panel, size_t groups, Byte *trailer);
};

// This many groups of 4 bytes keep an integer norm inside 32 bits: 4096 x 4 x 255^2 < 2^31.
inline constexpr size_t measured_groups = 4096;

// Element (i, j) of `source`, [rows, columns], becomes element (j, i) of `target`.
using TransposeFunction = void (*)(const Byte *source, ptrdiff_t source_stride, size_t rows, size_t columns,
                                   Byte *target, ptrdiff_t target_stride);
struct TransposeKernels {
    TransposeFunction by_size[7]; // for elements of 1, 2, 4 and so on up to 64 bytes
    // Does not transpose: copies rows of `columns` bytes that are too short to repay a call of memcpy each.
    TransposeFunction copy_runs;

    // Packs a source whose memory is [depth, panel rows], for elements of 1 and of 2 bytes. `rows` must fill whole
    // lanes of 4 bytes. Every 16 columns become the groups of one panel, and `target_stride` leads from one panel to
    // the next.
    TransposeFunction to_panels[2];
};

// For each family, the record that its header in contract/ defines. It holds nothing but pointers, which lets
// dispatch/table.cpp merge two of these without naming the families.
struct FamilyKernels {
    const struct AssignKernels *assign = nullptr;
    const struct ScorerKernel *bit_scorers = nullptr; // three lists, since different extensions improve each
    const struct ScorerKernel *byte_scorers = nullptr;
    const struct ScorerKernel *float_scorers = nullptr;
    const struct OrderedKernel *ordered_dots = nullptr;
    const struct BlasKernels *blas = nullptr; // for f64, then for f32
    const struct CompressedKernels *compressed = nullptr;
    const struct DistanceKernels *distances = nullptr;
    const struct EncodedKernels *encoded = nullptr;
    const struct GgufKernel *gguf = nullptr;             // one for each block type
    const struct RoundedKernel *gguf_products = nullptr; // likewise
    const struct IntegerBlasKernels *integer_blas = nullptr;
    const struct LayerKernels *layers = nullptr;
    const struct LinalgKernels *linalg = nullptr; // for f64, then for f32
    const struct QMatmulKernels *q_matmul = nullptr;
    const struct RoundedKernels *rounded = nullptr;
    const struct RopeKernels *rope = nullptr;
    const struct RowKernels *rows = nullptr;
    const struct SearchKernels *search = nullptr;
    const TransposeKernels *transposes = nullptr;
};

// The kernels that one object file offers, and the CPU features that they need. What it does not offer stays empty.
struct KernelSet {
    Features needs = 0;
    const ProductKernel *products = nullptr;
    size_t product_count = 0;
    const ElementKernel *elements = nullptr;
    size_t element_count = 0;
    const struct AttentionKernel *attention = nullptr;
    size_t attention_count = 0;
    FamilyKernels families = {};
};

} // namespace nk
