#include "ops/matmul/row_driver.hpp"

#include "ops/convert/blocks.hpp"

namespace nk::matmul {

bool RowDriver::suits(const Matrix &right) {
    if (right.encoded == nullptr || right.columns == 0 || right.columns > dots::deepest_single_sum) return false;
    const encoded::Format &format = right.encoded->format;
    return (format.encoding == NK_ENCODING_SCALED || format.encoding == NK_ENCODING_AFFINE) &&
           (format.blocks_in(right.columns) == 1 || format.block % encoded::PieceReader::shortest_block == 0);
}

RowDriver::RowDriver(const KernelTable &table, const Matrix &left, Worker &worker)
    : table_(table), worker_(worker),
      row_(convert::row_as_f32(table, left, 0, {0, left.columns}, worker.scratch() + pieces_bytes)) {}

void RowDriver::multiply(const Matrix &right, dots::Client &client) const {
    const encoded::PieceReader reader(table_, right, false, worker_.scratch());
    const nk_type_t element = right.encoded->format.element_type();
    const RowProductFunction kernel =
        element != NK_TYPE_NONE ? table_.encoded->multiply_row[element]
                                : table_.encoded->multiply_row_any[right.encoded->codes.type == NK_TYPE_U8 ? 1 : 0];
    const Range depth{0, right.columns};
    const size_t length = reader.is_unlimited() ? depth.end : encoded::PieceReader::most_copied;
    const auto strip_cycles = static_cast<double>(depth.end * max_strip_columns) / 4;
    CodePiece piece{};
    for (size_t lane = 0; lane < right.first_lane + right.rows && worker_.carry_on(strip_cycles);
         lane += max_strip_columns) {
        alignas(line_bytes) Byte sums[max_strip_columns * sizeof(float)] = {};
        for (size_t first = 0; first < depth.end; first += length) {
            reader.read(lane, max_strip_panels, depth.from(first, length), piece);
            kernel(piece, row_ + first * sizeof(float), sums);
        }
        const dots::Strip strip = dots::Strip::at(right, lane, max_strip_columns);
        client.open_strip(strip);
        client.finish(strip, {0, 1}, plain_rows(sums, sizeof sums, NK_TYPE_F32));
    }
}

} // namespace nk::matmul
