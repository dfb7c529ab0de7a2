// The micro-kernel for bytes and bf16 on Intel's AMX. A tile register holds 16 rows of 64 bytes. Sixteen groups of a
// panel, just as they are stored, fill a right register, and one line of each of 16 prepared rows fills a left one. Two
// of each give a 32 x 32 block of sums, which uses all eight registers:
//
//                              panel 0   panel 1
//                              [ tmm6 ]  [ tmm7 ]
//     rows  0 to 15  [ tmm4 ]  [ tmm0 ]  [ tmm1 ]
//     rows 16 to 31  [ tmm5 ]  [ tmm2 ]  [ tmm3 ]
//
// Each call configures the unit and then releases it, so it leaves no state behind, but it also discards any
// configuration that the host program had loaded. Every instruction sums one line of depth, and lines begin at fixed
// depths, so the bits of a result do not depend on the shape of the product.
#include "kernels/dots/product.hpp"
#include "simd/amx.hpp"

namespace nk::NK_ISA {
namespace {

constexpr size_t tallest = 2 * matrix_rows;
constexpr size_t matrix_bytes = matrix_rows * line_bytes;

// The height for which left rows are prepared. TileSet's last entry serves every count from max_tile_rows to `tallest`.
constexpr size_t height_for(size_t rows) { return rows < max_tile_rows ? rows : tallest; }

// In the member templates, `height` and `width` count tile registers of sums: 1 or 2 each.
template <class Left, class Right>
class MatrixTile {
  public:
    static void multiply(const Tile &tile) {
        MatrixShapes shapes;
        const size_t upper = smaller(tile.rows, matrix_rows);
        const size_t lower = tile.rows - upper;
        const size_t rows[] = {upper, upper, lower, lower, upper, lower, matrix_rows, matrix_rows};
        NK_UNROLL
        for (size_t index = 0; index < 8; ++index) {
            shapes.rows[index] = static_cast<uint8_t>(rows[index]);
            shapes.row_bytes[index] = rows[index] != 0 ? line_bytes : 0;
        }
        configure_matrices(shapes);
        for (size_t panel = 0; panel < tile.panels; panel += 2) {
            const bool is_wide = panel + 1 < tile.panels;
            if (lower != 0)
                is_wide ? multiply_panels<2, 2>(tile, panel) : multiply_panels<2, 1>(tile, panel);
            else
                is_wide ? multiply_panels<1, 2>(tile, panel) : multiply_panels<1, 1>(tile, panel);
        }
        release_matrices();
    }

  private:
    // Calls visit(register number, first row, first byte within a row) for each tile register of sums.
    template <size_t height, size_t width, class Visit>
    NK_INLINE static void for_sums(const Visit &visit) {
        visit(std::integral_constant<int, 0>{}, 0, 0);
        if constexpr (width == 2) visit(std::integral_constant<int, 1>{}, 0, line_bytes);
        if constexpr (height == 2) visit(std::integral_constant<int, 2>{}, matrix_rows, 0);
        if constexpr (height == 2 && width == 2) visit(std::integral_constant<int, 3>{}, matrix_rows, line_bytes);
    }

    // Each load comes just before its first use, so that it overlaps the products before it.
    template <size_t height, size_t width>
    NK_INLINE static void add_line(const Byte *left, const Byte *right, size_t panel_stride) {
        load_matrix<6>(right, line_bytes);
        load_matrix<4>(left, line_bytes);
        multiply_add_matrices<Left, Right, 0, 4, 6>();
        if constexpr (height == 2) {
            load_matrix<5>(left + matrix_bytes, line_bytes);
            multiply_add_matrices<Left, Right, 2, 5, 6>();
        }
        if constexpr (width == 2) {
            load_matrix<7>(right + panel_stride, line_bytes);
            multiply_add_matrices<Left, Right, 1, 4, 7>();
            if constexpr (height == 2) multiply_add_matrices<Left, Right, 3, 5, 7>();
        }
    }

    template <size_t height, size_t width>
    static void multiply_panels(const Tile &given, size_t panel) {
        const Tile tile = given; // a copy that the asm statements' memory clobbers cannot alias
        for_sums<height, width>([&](auto number, size_t row, size_t at) {
            if (tile.start != nullptr)
                load_matrix<number>(tile.start + offset(row, tile.start_stride) + panel * line_bytes + at,
                                    tile.start_stride);
            else
                zero_matrix<number>();
        });
        const Byte *left = tile.left;
        const Byte *right = tile.right + panel * tile.panel_stride;
        uintptr_t upcoming = reinterpret_cast<uintptr_t>(tile.upcoming) + panel * tile.upcoming_stride;
        const size_t left_step = height_for(tile.rows) * line_bytes;
        for (size_t lines = tile.groups / matrix_rows; lines != 0; --lines, left += left_step, right += matrix_bytes) {
            add_line<height, width>(left, right, tile.panel_stride);
            for (size_t at = 0; at < tile.upcoming_step; at += line_bytes)
                for (size_t each = 0; each < width; ++each) prefetch(upcoming + each * tile.upcoming_stride + at);
            upcoming += tile.upcoming_step;
        }
        if (const size_t rest = tile.groups % matrix_rows; rest != 0) {
            // The memory after a panel's last group may hold NaN or be unmapped, so the last groups are copied and
            // padded with zeros.
            alignas(line_bytes) Byte padded[width][matrix_bytes];
            for (size_t each = 0; each < width; ++each)
                for (size_t group = 0; group < matrix_rows; ++group)
                    store(padded[each] + group * line_bytes,
                          group < rest ? load<U32>(right + each * tile.panel_stride + group * line_bytes) : U32{});
            add_line<height, width>(left, padded[0], matrix_bytes);
        }
        for_sums<height, width>([&](auto number, size_t row, size_t at) {
            store_matrix<number>(tile.sums + offset(row, tile.sums_stride) + panel * line_bytes + at, tile.sums_stride);
        });
    }
};

template <nk_type_t type>
using Scalar =
    std::conditional_t<type == NK_TYPE_BF16, uint16_t, std::conditional_t<type == NK_TYPE_I8, int8_t, uint8_t>>;

// Left rows are prepared just as for the vector engine that takes the same types.
template <nk_type_t left, nk_type_t right>
constexpr ProductKernel make_matrix_product(nk_type_t result) {
    using Engine = std::conditional_t<left == NK_TYPE_BF16, Bf16Engine, Int8Engine<true>>;
    ProductKernel kernel = describe_product<Engine, left, right, LeftRows<Engine, left>>(result, 0);
    kernel.engine = left == NK_TYPE_BF16 ? "amxbf16" : "amxi8";
    kernel.direct = {.by_rows = {}, .rows = tallest, .columns = 2 * panel_lanes};
    for (size_t rows = 1; rows <= max_tile_rows; ++rows)
        kernel.direct.by_rows[rows] = {MatrixTile<Scalar<left>, Scalar<right>>::multiply, height_for(rows)};
    return kernel;
}

constexpr ProductKernel products[] = {
    make_matrix_product<NK_TYPE_BF16, NK_TYPE_BF16>(NK_TYPE_F32),
    make_matrix_product<NK_TYPE_I8, NK_TYPE_I8>(NK_TYPE_I32),
    make_matrix_product<NK_TYPE_U8, NK_TYPE_I8>(NK_TYPE_I32),
    make_matrix_product<NK_TYPE_U8, NK_TYPE_U8>(NK_TYPE_U32),
    make_matrix_product<NK_TYPE_I8, NK_TYPE_U8>(NK_TYPE_I32),
};

} // namespace

extern constinit const KernelSet amx_products = {
    .needs = matrix_features, .products = products, .product_count = sizeof products / sizeof *products};

} // namespace nk::NK_ISA
