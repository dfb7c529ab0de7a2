#include "ops/encoded/encoded.hpp"

#include "contract/encoded.hpp"
#include "ops/pack/panels.hpp"

#include <algorithm>
#include <cstring>

namespace nk::encoded {
namespace {

// The most elements and scale blocks of a row that are decoded at a time, which bounds the buffers on the stack.
constexpr size_t piece_elements = 256;
constexpr size_t piece_blocks = 64;
constexpr size_t word_bytes = 4;

struct Ones {
    float lanes[panel_lanes] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
};
constexpr Ones all_ones;
const Byte *ones() { return reinterpret_cast<const Byte *>(all_ones.lanes); }

// Returns the f32 scales of some blocks, as a panel. Scale bytes are decoded in whole words of four, so `buffer` needs
// room for a word more at each end.
const Byte *block_scales(const KernelTable &table, const Encoded &encoded, Range rows, Range blocks, Byte *buffer) {
    if (encoded.format.scale_type() == NK_TYPE_F32)
        return groups_of(table, encoded.scales, rows, blocks, NK_TYPE_F32, buffer);
    alignas(line_bytes) Byte bytes[(piece_blocks / word_bytes + 2) * line_bytes];
    const Range words{round_down(blocks.begin, word_bytes), blocks.end};
    const DecodeFunction decode =
        encoded.format.is_mx() ? table.encoded->decode_powers : table.encoded->decode[NK_TYPE_E4M3];
    decode({.groups = groups_of(table, encoded.scales, rows, words, NK_TYPE_U8, bytes),
            .count = round_up(words.size(), word_bytes),
            .format = {},
            .scales = ones(),
            .zeros = nullptr,
            .block = 0,
            .first_block = SIZE_MAX,
            .row_scales = ones(),
            .floats = buffer});
    return buffer + (blocks.begin - words.begin) * line_bytes;
}

void decode_codes(const KernelTable &table, const Encoded &encoded, Range rows, Range depth, Byte *floats) {
    const Format &format = encoded.format;
    alignas(line_bytes) Byte codes[piece_elements * panel_lanes];
    alignas(line_bytes) Byte scales[(piece_blocks + 2 * word_bytes) * line_bytes];
    alignas(line_bytes) Byte zeros[(piece_blocks + 1) * line_bytes];
    alignas(line_bytes) Byte row_scales[line_bytes];
    read_row_scales(encoded, rows, row_scales);
    const nk_type_t element = format.element_type();
    const DecodeFunction decode = element != NK_TYPE_NONE
                                      ? table.encoded->decode[element]
                                      : table.encoded->decode_any[encoded.codes.type == NK_TYPE_U8 ? 1 : 0];
    const size_t block = format.block_in(encoded.codes.columns);
    const bool has_blocks = encoded.scales.type != NK_TYPE_NONE;
    const size_t length =
        has_blocks ? smaller(piece_elements, piece_blocks * smaller(block, piece_elements)) : piece_elements;
    DecodeJob decoding{.groups = nullptr,
                       .count = 0,
                       .format = element == NK_TYPE_NONE ? format.small_float() : SmallFloat{},
                       .scales = ones(),
                       .zeros = nullptr,
                       .block = block,
                       .first_block = SIZE_MAX,
                       .row_scales = row_scales,
                       .floats = nullptr};
    for (size_t first = depth.begin; first < depth.end; first += length) {
        const Range piece = depth.from(first, length);
        decoding.groups = groups_of(table, encoded.codes, rows, piece, encoded.codes.type, codes);
        decoding.count = piece.size();
        decoding.floats = floats + (first - depth.begin) * line_bytes;
        if (has_blocks) {
            const Range blocks{first / block, divide_up(piece.end, block)};
            decoding.first_block = block - first % block;
            decoding.scales = block_scales(table, encoded, rows, blocks, scales);
            if (encoded.zeros.type != NK_TYPE_NONE)
                decoding.zeros = groups_of(table, encoded.zeros, rows, blocks, NK_TYPE_F32, zeros);
        }
        decode(decoding);
    }
}

// Looks up one lane's indices in the codebook, and writes `bytes` of their entries as a plain row. It leaves out the
// first `skipped` bytes of the first entry.
void copy_entries(const Byte *codebook, size_t size, const Byte *lane, size_t index, size_t skipped, size_t bytes,
                  Byte *row) {
    for (size_t at = 0; at < bytes; ++index, skipped = 0) {
        const size_t length = smaller(size - skipped, bytes - at);
        std::memcpy(row + at, codebook + lane[index / word_bytes * line_bytes + index % word_bytes] * size + skipped,
                    length);
        at += length;
    }
}

// A faster form for entries of 1, 2, 4 or 8 elements. The row then starts at a whole word of four indices, and has room
// for the last word's entries.
template <size_t size>
void copy_short_entries(const Byte *codebook, size_t, const Byte *lane, size_t, size_t, size_t bytes, Byte *row) {
    for (const Byte *end = row + bytes; row < end; lane += line_bytes, row += word_bytes * size)
        for (size_t index = 0; index < word_bytes; ++index)
            std::memcpy(row + index * size, codebook + lane[index] * size, size);
}

void decode_entries(const KernelTable &table, const Encoded &encoded, Range rows, Range depth, Byte *floats) {
    constexpr size_t length = 128;
    constexpr size_t row_bytes = length * sizeof(float);
    alignas(line_bytes) Byte buffer[(length / word_bytes + 2) * line_bytes];
    alignas(line_bytes) Byte plain[panel_lanes * row_bytes];
    const size_t entry = encoded.format.block;
    const auto copy = entry == 1   ? copy_short_entries<4>
                      : entry == 2 ? copy_short_entries<8>
                      : entry == 4 ? copy_short_entries<16>
                      : entry == 8 ? copy_short_entries<32>
                                   : copy_entries;
    for (size_t first = depth.begin; first < depth.end; first += length) {
        const Range piece = depth.from(first, length);
        const size_t index = first / entry;
        const Range columns{round_down(index, word_bytes), divide_up(piece.end, entry)};
        const Byte *groups = groups_of(table, encoded.codes, rows, columns, NK_TYPE_U8, buffer);
        for (size_t lane = 0; lane < panel_lanes; ++lane)
            copy(encoded.codebook, entry * sizeof(float), groups + lane * word_bytes, index - columns.begin,
                 (first - index * entry) * sizeof(float), piece.size() * sizeof(float), plain + lane * row_bytes);
        table.transpose(sizeof(float))(plain, row_bytes, panel_lanes, piece.size(),
                                       floats + (first - depth.begin) * line_bytes, line_bytes);
    }
}

void decode_panel(const KernelTable &table, const Matrix &matrix, size_t lane, Range depth, Byte *floats) {
    if (depth.empty()) return;
    assert(lane % panel_lanes == 0 && depth.begin % sub_block_elements == 0);
    const Encoded &encoded = *matrix.encoded;
    if (encoded.is_gguf())
        table.gguf[gguf_index(encoded.format.code)].decode(gguf_panel(matrix, lane), depth.begin / sub_block_elements,
                                                           divide_up(depth.size(), sub_block_elements), floats);
    else
        (encoded.format.encoding == NK_ENCODING_CODEBOOK ? decode_entries : decode_codes)(
            table, encoded, rows_at(matrix, lane), depth, floats);
}

} // namespace

Matrix Encoded::matrix(size_t depth) const {
    return {.grid = {},
            .type = NK_TYPE_F32,
            .rows = codes.rows,
            .columns = depth,
            .encoded = this,
            .has_panels = codes.packed,
            .decode_panel = decode_panel};
}

Range rows_at(const Matrix &matrix, size_t lane) {
    return Range{0, matrix.base_row + matrix.first_lane + matrix.rows}.from(matrix.base_row + lane, panel_lanes);
}

const Byte *groups_of(const KernelTable &table, const Matrix &part, Range rows, Range columns, nk_type_t type,
                      Byte *buffer) {
    if (part.packed) return part.panel(rows.begin / panel_lanes) + panel_data_bytes(type, columns.begin);
    pack::pack_groups(table, part, rows, columns, type, buffer, nullptr);
    return buffer;
}

void read_row_scales(const Encoded &encoded, Range rows, Byte *scales) {
    const Matrix &stored = encoded.row_scales;
    std::memcpy(scales, stored.packed ? stored.panel(rows.begin / panel_lanes) : ones(), line_bytes);
    if (stored.packed || stored.type == NK_TYPE_NONE) return;
    size_t slab = rows.begin / encoded.rows_per_scale;
    for (size_t row = rows.begin; row < rows.end; ++row) {
        if (row == (slab + 1) * encoded.rows_per_scale) ++slab;
        std::memcpy(scales + (row - rows.begin) * sizeof(float), stored.grid.at(slab, 0).data, sizeof(float));
    }
}

GgufPanel gguf_panel(const Matrix &matrix, size_t lane) {
    const Matrix &codes = matrix.encoded->codes;
    const Range rows = rows_at(matrix, lane);
    if (!codes.packed) return {codes.grid.at(rows.begin, 0).data, nullptr, codes.grid.row_stride, rows.size()};
    const size_t panel = rows.begin / panel_lanes;
    return {codes.panel(panel), matrix.encoded->scales.panel(panel), 0, panel_lanes};
}

Status require_entries(const Matrix &matrix, Range rows, const char *name) {
    if (matrix.encoded == nullptr || matrix.encoded->entries == max_codebook_entries || matrix.columns == 0)
        return NK_SUCCESS;
    const Matrix &codes = matrix.encoded->codes;
    for (size_t row = matrix.base_row + rows.begin; row < matrix.base_row + rows.end; ++row) {
        const ConstGrid indices = codes.grid.at(row, 0);
        Byte largest = 0;
        for (size_t column = 0; column < codes.columns; ++column)
            largest = std::max(largest, *indices.at(0, column).data);
        if (largest >= matrix.encoded->entries)
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE,
                           "row %zu of the codes of %s has the index %d, but the codebook has %zu entries", row, name,
                           largest, matrix.encoded->entries);
    }
    return NK_SUCCESS;
}

} // namespace nk::encoded
