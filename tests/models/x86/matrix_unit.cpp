// A row of a tile is one AVX-512 vector here.
#include "matrix_unit.hpp"

#include "byte_quads.hpp"
#include "instructions.hpp"

#include <cstring>

namespace model {
namespace {

using Tile = MatrixUnit::Tile;
using Row = uint32_t __attribute__((vector_size(MatrixUnit::most_row_bytes), may_alias));

void require(bool condition, const char *reason) {
    if (!condition) throw Fault{reason};
}

Row row_of(const uint32_t *words) { return *reinterpret_cast<const Row *>(words); }

template <class LeftByte, class RightByte>
__m512i add_bytes(const uint32_t *sums, const uint32_t *left, const Tile &right, unsigned depth) {
    Row total = row_of(sums);
    for (unsigned group = 0; group < depth; ++group)
        total = add_byte_quads<LeftByte, RightByte>(total, Row{} + left[group], row_of(right.words[group]));
    return (__m512i)total;
}

// Even and odd elements are summed apart, each from zero. Then the two are added, and the old sum comes last.
// Out of line, so that the arithmetic cannot move across a change of the floating-point mode.
[[gnu::noinline]] __m512i add_bf16(const uint32_t *sums, const uint32_t *left, const Tile &right, unsigned depth) {
    __m512 even{};
    __m512 odd{};
    for (unsigned group = 0; group < depth; ++group) {
        const Row a = Row{} + left[group];
        const Row b = row_of(right.words[group]);
        even = _mm512_fmadd_ps((__m512)(a << 16), (__m512)(b << 16), even);
        odd = _mm512_fmadd_ps((__m512)(a & 0xFFFF0000), (__m512)(b & 0xFFFF0000), odd);
    }
    return (__m512i)((__m512)row_of(sums) + (even + odd));
}

} // namespace

void MatrixUnit::configure(const Configuration &shapes) {
    require(shapes.palette <= 1, "no such palette");
    if (shapes.palette == 0) return release();
    for (const uint8_t byte : shapes.reserved) require(byte == 0, "a reserved byte is set");
    for (unsigned tile = 0; tile < sizeof shapes.rows; ++tile) {
        const unsigned rows = shapes.rows[tile];
        const unsigned bytes = shapes.row_bytes[tile];
        require(tile < tile_count || (rows == 0 && bytes == 0), "a reserved byte is set");
        require(rows <= most_rows, "too many rows");
        require(bytes <= most_row_bytes, "too many bytes in a row");
        require((rows == 0) == (bytes == 0), "a tile is empty in only one direction");
    }
    release();
    shapes_ = shapes;
}

void MatrixUnit::release() {
    shapes_ = {};
    for (Tile &tile : tiles_) tile = {};
}

void MatrixUnit::zero(unsigned tile) {
    check_configured(tile);
    tiles_[tile] = {};
    shapes_.start_row = 0;
}

void MatrixUnit::load(unsigned tile, const std::byte *memory, std::ptrdiff_t stride) {
    for (unsigned row = take_start_row(tile); row < shapes_.rows[tile]; ++row)
        std::memcpy(tiles_[tile].words[row], memory + row * stride, shapes_.row_bytes[tile]);
}

void MatrixUnit::store(unsigned tile, std::byte *memory, std::ptrdiff_t stride) {
    for (unsigned row = take_start_row(tile); row < shapes_.rows[tile]; ++row)
        std::memcpy(memory + row * stride, tiles_[tile].words[row], shapes_.row_bytes[tile]);
}

void MatrixUnit::multiply_add(TileProduct product, unsigned sums, unsigned left, unsigned right) {
    require(sums != left && sums != right && left != right, "the three tiles are not distinct");
    check_operand(sums);
    check_operand(left);
    check_operand(right);
    const unsigned depth = shapes_.rows[right];
    require(shapes_.rows[sums] == shapes_.rows[left], "the rows disagree");
    require(shapes_.row_bytes[sums] == shapes_.row_bytes[right], "the columns disagree");
    require(shapes_.row_bytes[left] == 4 * depth, "the depths disagree");

    constexpr decltype(&add_bf16) adders[] = {add_bytes<uint8_t, uint8_t>, add_bytes<uint8_t, int8_t>,
                                              add_bytes<int8_t, uint8_t>, add_bytes<int8_t, int8_t>, add_bf16};
    const auto add = adders[static_cast<int>(product)];
    const auto columns = static_cast<__mmask16>((1U << shapes_.row_bytes[sums] / 4) - 1);
    // The unit neither reads nor writes MXCSR: it rounds to nearest, and subnormal inputs and results are zero.
    const unsigned outer_mode = _mm_getcsr();
    _mm_setcsr(_MM_MASK_MASK | _MM_ROUND_NEAREST | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    for (unsigned row = 0; row < shapes_.rows[sums]; ++row) {
        uint32_t *words = tiles_[sums].words[row];
        _mm512_mask_store_epi32(words, columns, add(words, tiles_[left].words[row], tiles_[right], depth));
    }
    _mm_setcsr(outer_mode);
    shapes_.start_row = 0;
}

void MatrixUnit::check_configured(unsigned tile) const {
    require(is_configured(), "no configuration is loaded");
    require(tile < tile_count && shapes_.rows[tile] != 0, "the tile is not configured");
}

void MatrixUnit::check_operand(unsigned tile) const {
    check_configured(tile);
    require(shapes_.row_bytes[tile] % 4 == 0, "a row is not whole words");
}

// A load or a store resumes at the start row, which is then zero again.
unsigned MatrixUnit::take_start_row(unsigned tile) {
    check_operand(tile);
    const unsigned row = shapes_.start_row;
    require(row < shapes_.rows[tile], "the start row is outside the tile");
    shapes_.start_row = 0;
    return row;
}

} // namespace model
