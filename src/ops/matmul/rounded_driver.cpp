#include "ops/matmul/rounded_driver.hpp"

#include "ops/convert/blocks.hpp"
#include "ops/encoded/pieces.hpp"
#include "runtime/scratch.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace nk::matmul {
namespace {

constexpr size_t longest_run_elements = longest_run * sub_block_elements;
// Staging a piece takes about as long as multiplying it by this many rows.
constexpr size_t staging_rows = 3;

// The longest run that stays within each block of a format.
size_t run_within(const encoded::Format &format, size_t depth) {
    return format.blocks_in(depth) == 1 ? longest_run_elements : std::gcd(format.block, longest_run_elements);
}

encoded::Format left_format(const encoded::Format &right, size_t depth) {
    nk_format_t format{};
    format.size = sizeof format;
    format.encoding = NK_ENCODING_AFFINE;
    format.code = NK_TYPE_I8;
    format.block = right.encoding == NK_ENCODING_GGUF     ? gguf_types[gguf_index(right.code)].left_block()
                   : right.encoding == NK_ENCODING_AFFINE ? run_within(right, depth)
                                                          : sub_block_elements;
    return {format};
}

// The codes of the strip at `lane`, if the matrix has one and its bytes lie together. In a pack they include the
// scales.
Upcoming strip_bytes(const Matrix &right, size_t lane) {
    const size_t end = right.first_lane + right.rows;
    const Matrix &codes = right.encoded->codes;
    const auto stride = static_cast<size_t>(codes.grid.row_stride);
    if (lane >= end || (!codes.packed && (!codes.has_plain_rows() || stride > codes.columns + line_bytes))) return {};
    const size_t rows = smaller(rounded_strip_columns, end - lane);
    const size_t bytes = stride * (codes.packed ? divide_up(rows, panel_lanes) : rows) / fetch_streams;
    const size_t row = encoded::rows_at(right, lane).begin;
    const Byte *const first = codes.packed ? codes.panel(row / panel_lanes) : codes.grid.at(row, 0).data;
    return {reinterpret_cast<uintptr_t>(first), bytes, bytes};
}

// Splits off the first `bytes` of each stream.
Upcoming take(Upcoming &upcoming, size_t bytes) {
    const Upcoming some{upcoming.first, upcoming.stride, smaller(bytes, upcoming.bytes)};
    upcoming.first += some.bytes;
    upcoming.bytes -= some.bytes;
    return some;
}

} // namespace

const RoundedKernel *RoundedPlan::kernel_for(const KernelTable &table, const encoded::Format &right, size_t depth) {
    const RoundedKernels &kernels = *table.rounded;
    if (depth == 0) return nullptr;
    if (right.encoding == NK_ENCODING_GGUF) return table.gguf_products + gguf_index(right.code);
    if (right.encoding == NK_ENCODING_AFFINE && run_within(right, depth) >= sub_block_elements)
        return elements[right.code].bits == 8 ? &kernels.bytes : &kernels.nibbles;
    if (right.encoding != NK_ENCODING_SCALED || right.code != NK_FLOAT_E2M1) return nullptr;
    if (right.is_mx()) return right.block == NK_MX_BLOCK ? &kernels.mxfp4 : nullptr;
    return right.scaling == NK_SCALING_NVFP4 && right.block == NK_NVFP4_BLOCK ? &kernels.nvfp4 : nullptr;
}

RoundedPlan::RoundedPlan(const KernelTable &table, const RoundedKernel &any_kernel, const encoded::Format &right,
                         size_t depth, const encoded::Format *left)
    : kernel(any_kernel), sub_blocks(divide_up(depth, sub_block_elements)),
      piece_sub_blocks(std::clamp(round_down(table.tuning.staged_piece_bytes / kernel.staged_bytes, longest_run),
                                  longest_run, encoded::PieceReader::most_copied / sub_block_elements)),
      quantizer(left != nullptr && suits(*left, depth) ? *left : left_format(right, depth), false, 1, depth) {
    if (right.encoding != NK_ENCODING_AFFINE) return;
    runs.length = smaller(run_within(right, depth), run_within(quantizer.format, depth)) / sub_block_elements;
    runs.is_signed = elements[right.code].lowest < 0;
}

size_t RoundedPlan::most_rows(const Tuning &tuning) const {
    return std::clamp(tuning.rounded_block_bytes / (sub_blocks * kernel.record_bytes), max_tile_rows,
                      tuning.most_rounded_rows);
}

void RoundedPlan::reserve(size_t block_rows) {
    ScratchLayout scratch;
    scratch.add(quantizer.scratch_bytes);
    records = scratch.add(block_rows * sub_blocks * kernel.record_bytes);
    totals = scratch.add(block_rows * rounded_strip_columns * sizeof(float));
    staged = scratch.add(block_rows > 1 ? piece_sub_blocks * kernel.staged_bytes : 0);
    pieces = scratch.add(encoded::PieceReader::scratch_bytes(2));
    scratch_bytes = scratch.bytes();
}

bool RoundedPlan::takes_as_it_is(const Matrix &left) {
    const encoded::Encoded *encoded = left.encoded;
    return encoded != nullptr && encoded->zeros.type == NK_TYPE_NONE && suits(encoded->format, left.columns);
}

bool RoundedPlan::suits(const encoded::Format &format, size_t depth) {
    return format.encoding == NK_ENCODING_AFFINE && format.code == NK_TYPE_I8 &&
           run_within(format, depth) >= sub_block_elements;
}

// The records are [pieces][tiles][sub-blocks of the piece][rows of the tile].
void RoundedDriver::open_rows(const Matrix &left, bool is_rounded) {
    rows_ = left.rows;
    encoded::Quantizer quantizer(table_, plan_.quantizer, scratch_);
    const RoundedKernel &kernel = plan_.kernel;
    assert(plan_.records + rows_ * plan_.sub_blocks * kernel.record_bytes <= plan_.totals);
    Byte *const codes = scratch_ + plan_.quantizer.codes;
    Byte *const scales = scratch_ + plan_.quantizer.scales;
    const Range all{0, plan_.sub_blocks};
    const size_t length = rows_ == 1 ? all.end : plan_.piece_sub_blocks;
    for (size_t index = 0; index < rows_; ++index) {
        if (is_rounded) {
            const Matrix &source = left.gathered_from != nullptr ? *left.gathered_from : left;
            const encoded::Encoded &encoded = *source.encoded;
            const size_t row = source.base_row + source.first_lane +
                               (left.gathered_from != nullptr ? load<size_t>(left.ids.at(0, index).data) : index);
            convert::read_all(table_, encoded.codes.rows_from(row, 1), NK_TYPE_I8, plain_rows(codes, 0, NK_TYPE_I8));
            convert::read_all(table_, encoded.scales.rows_from(row, 1), NK_TYPE_F32,
                              plain_rows(scales, 0, NK_TYPE_F32));
        } else
            quantizer.quantize(left, {index, index + 1}, {});
        std::memset(codes + left.columns, 0, all.end * sub_block_elements - left.columns);
        const Range tile = Range{0, rows_}.from(index / kernel.tile_rows * kernel.tile_rows, kernel.tile_rows);
        for (size_t first = 0; first < all.end; first += length) {
            const size_t count = all.from(first, length).size();
            const size_t record = first * rows_ + tile.begin * count + index - tile.begin;
            kernel.lay({codes, scales, divide_up(plan_.quantizer.block, sub_block_elements), first, count}, plan_.runs,
                       scratch_ + plan_.records + record * kernel.record_bytes, tile.size() * kernel.record_bytes);
        }
    }
}

void RoundedDriver::multiply_piece(const RightPiece &piece, const Runs &runs, const dots::Strip &strip,
                                   Upcoming upcoming, dots::Client &client) const {
    const RoundedKernel &kernel = plan_.kernel;
    const Grid totals = plain_rows(scratch_ + plan_.totals, rounded_strip_columns * sizeof(float), NK_TYPE_F32);
    const Byte *const records = scratch_ + plan_.records + piece.first * rows_ * kernel.record_bytes;
    const bool is_last = piece.first + piece.sub_blocks == plan_.sub_blocks;
    if (rows_ == 1) {
        if (piece.first == 0) std::memset(totals.data, 0, rounded_strip_columns * sizeof(float));
        kernel.multiply_row(piece, runs, records, totals.data, upcoming);
        if (is_last) client.finish(strip, {0, 1}, totals);
        return;
    }
    const size_t row_share = divide_up(upcoming.bytes, rows_ + staging_rows);
    kernel.stage(piece, runs, scratch_ + plan_.staged, take(upcoming, staging_rows * row_share));
    for (size_t row = 0; row < rows_; row += max_tile_rows) {
        const Range rows = Range{0, rows_}.from(row, max_tile_rows);
        const Grid some = totals.at(piece.sub_blocks == plan_.sub_blocks ? 0 : row, 0);
        kernel.multiply_staged({.records = records + row * piece.sub_blocks * kernel.record_bytes,
                                .rows = rows.size(),
                                .staged = scratch_ + plan_.staged,
                                .sub_blocks = piece.sub_blocks,
                                .totals = some.data,
                                .continues = piece.first != 0},
                               runs, take(upcoming, rows.size() * row_share));
        if (is_last) client.finish(strip, rows, some);
    }
}

void RoundedDriver::multiply(const Matrix &right, dots::Client &client) const {
    const encoded::Encoded &encoded = *right.encoded;
    const encoded::PieceReader reader(table_, right, true, scratch_ + plan_.pieces);
    Runs runs = plan_.runs;
    runs.has_zeros = encoded.zeros.type != NK_TYPE_NONE;
    const Range all{0, plan_.sub_blocks};
    const size_t length = rows_ == 1 && (encoded.is_gguf() || reader.is_unlimited()) ? all.end : plan_.piece_sub_blocks;
    const auto piece_cycles = static_cast<double>((rows_ + staging_rows) * length * rounded_strip_columns) / 2;
    RightPiece piece{};
    if (encoded.is_gguf()) piece.transpose = table_.gguf[gguf_index(encoded.format.code)].transpose;
    for (size_t lane = 0; lane < right.first_lane + right.rows; lane += rounded_strip_columns) {
        const dots::Strip strip = dots::Strip::at(right, lane, rounded_strip_columns);
        Upcoming upcoming = strip_bytes(right, lane + rounded_strip_columns);
        const size_t share = divide_up(upcoming.bytes, all.end);
        for (size_t panel = 0; panel < 2 && encoded.is_gguf(); ++panel)
            piece.blocks[panel] = encoded::gguf_panel(right, lane + smaller(panel, strip.panels - 1) * panel_lanes);
        client.open_strip(strip);
        for (piece.first = 0; piece.first < all.end; piece.first += length) {
            if (!worker_.carry_on(piece_cycles)) return;
            piece.sub_blocks = all.from(piece.first, length).size();
            if (!encoded.is_gguf())
                reader.read(lane, 2,
                            Range{0, right.columns}.from(piece.first * sub_block_elements, length * sub_block_elements),
                            piece.codes);
            multiply_piece(piece, runs, strip, take(upcoming, piece.sub_blocks * share), client);
        }
    }
}

} // namespace nk::matmul
