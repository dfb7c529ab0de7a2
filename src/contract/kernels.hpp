// Kernel records: all that the rest of the library knows about code compiled for an instruction set. Plain data.
#pragma once

#include "base/features.hpp"
#include "contract/panel.hpp"
#include "contract/tile_values.hpp"

#include <nkernels/options.h>

namespace nk {

inline constexpr size_t max_strip_panels = 4;
inline constexpr size_t max_strip_columns = max_strip_panels * panel_lanes;

// One call of a tile: a few prepared left rows against a strip of panels, over one block of depth.
struct Tile {
    const Byte *left; // [line][tile height][64 bytes], from ProductKernel::prepare
    size_t rows;      // at most the tile's height

    const Byte *right;
    size_t panel_stride;
    size_t panels; // at most max_strip_panels
    size_t groups;

    const Byte *start; // the sums so far, or null for zeros
    ptrdiff_t start_stride;
    Byte *sums;
    ptrdiff_t sums_stride;
    const Byte *offsets; // integer engines: an int32 for each column, added to the stored sums; or null

    // While it multiplies, the tile fetches `upcoming_step` / 16 bytes for each of its groups from each panel of a
    // later strip, so that memory works during the arithmetic.
    const Byte *upcoming;
    size_t upcoming_stride;
    size_t upcoming_step;
};

// A tile is compiled for a few heights; the entry for a number of rows is the lowest that holds them.
struct TileSet {
    struct Entry {
        void (*multiply)(const Tile &);
        size_t height;
    };
    Entry by_rows[max_tile_rows + 1];
    size_t rows;    // the tallest, or 0 for an absent set
    size_t columns; // that the tallest keeps in registers

    // The last entry also serves a set that is taller than clients take at once.
    [[nodiscard]] NK_INLINE const Entry &entry(size_t count) const { return by_rows[smaller(count, max_tile_rows)]; }
};

// Flags of kernels that the library uses for itself, above any of the ABI's.
inline constexpr nk_flags_t words_flag = nk_flags_t{1} << 61;       // its operands are i64 that fit i32
inline constexpr nk_flags_t differences_flag = nk_flags_t{1} << 62; // sums (a - b)^2 rather than a b
inline constexpr nk_flags_t bounds_flag = nk_flags_t{1} << 63;      // gives upper bounds on the dot products
inline constexpr nk_flags_t internal_flags = words_flag | differences_flag | bounds_flag;

// A codec joined to an engine.
struct ProductKernel {
    nk_type_t left;
    nk_type_t right;
    nk_type_t result;
    nk_flags_t flags;
    const char *isa;
    const char *engine;
    size_t max_depth;
    size_t sum_bytes; // of one running sum

    // Lays `depth` elements of `rows` rows out for a tile of `height`, padded with zeros to whole units.
    void (*prepare)(const Byte *source, ptrdiff_t stride, size_t rows, size_t height, size_t depth, Byte *lines);
    size_t unit_shift; // a unit is 2^unit_shift elements
    size_t unit_bytes; // of one prepared row
    int left_offset;   // added to each left element for an engine that needs one unsigned and one signed operand

    // Few rows decode the panels in registers. From `staged_from` rows on it is cheaper to decode each strip once,
    // into groups of the engine's own format. Both give the same bits.
    TileSet direct;
    TileSet staged;
    size_t (*stage)(const Byte *panel, size_t groups, Byte *decoded); // returns the groups that it wrote
    size_t staged_from;
    size_t stage_group_bytes; // that one stored group becomes
    size_t stage_extra_bytes; // after a panel's groups, in whole lines

    // Panels in scratch are a line apart, so that they do not compete for the same cache sets.
    [[nodiscard]] NK_INLINE size_t staged_stride(size_t groups) const {
        return round_up(groups * stage_group_bytes, line_bytes) + stage_extra_bytes + line_bytes;
    }

    // Turns a row of finished sums into results, in place; or null where they are the same.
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
    // Adds the next `groups` groups of a panel, at most measured_groups, to the norms and sums of its trailer.
    void (*measure)(const Byte *panel, size_t groups, Byte *trailer);
};

// Keeps integer norms inside 32 bits: 4096 x 4 x 255^2 < 2^31.
inline constexpr size_t measured_groups = 4096;

// Element (i, j) of `source`, [rows, columns], becomes element (j, i) of `target`.
using TransposeFunction = void (*)(const Byte *source, ptrdiff_t source_stride, size_t rows, size_t columns,
                                   Byte *target, ptrdiff_t target_stride);
struct TransposeKernels {
    TransposeFunction by_size[7]; // for elements of 1, 2, 4 and so on up to 64 bytes
    TransposeFunction copy_runs;  // no transposition: copies rows of `columns` bytes, which are too short for memcpy

    // For elements of 1 and 2 bytes. The rows fill whole lanes of 4 bytes, and every 16 columns become the groups of
    // one panel. The target's stride leads from one panel to the next.
    TransposeFunction to_panels[2];
};

// For each family, the record that its header in contract/ defines. It holds nothing but pointers, which lets
// dispatch/table.cpp merge two of these without naming the families.
struct FamilyKernels {
    const struct BlasKernels *blas = nullptr; // for f64, then for f32
    const struct DistanceKernels *distances = nullptr;
    const struct EncodedKernels *encoded = nullptr;
    const struct GgufKernel *gguf = nullptr; // one for each block type
    const struct IntegerBlasKernels *integer_blas = nullptr;
    const struct LayerKernels *layers = nullptr;
    const struct LinalgKernels *linalg = nullptr; // for f64, then for f32
    const struct QMatmulKernels *q_matmul = nullptr;
    const struct RopeKernels *rope = nullptr;
    const struct RowKernels *rows = nullptr;
    const struct SearchKernels *search = nullptr;
    const TransposeKernels *transposes = nullptr;
};

// What one object file offers. Whatever it does not improve stays empty.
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
