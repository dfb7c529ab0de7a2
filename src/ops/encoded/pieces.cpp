#include "ops/encoded/pieces.hpp"

#include <cstring>

namespace nk::encoded {

PieceReader::PieceReader(const KernelTable &table, const Matrix &matrix, bool whole_sub_blocks, Byte *scratch)
    : table_(table), matrix_(matrix), pads_(whole_sub_blocks && matrix.columns % sub_block_elements != 0),
      rooms_(reinterpret_cast<Room *>(scratch)) {}

void PieceReader::read(size_t lane, size_t panels, Range depth, CodePiece &piece) const {
    const Encoded &encoded = *matrix_.encoded;
    const Format &format = encoded.format;
    const nk_type_t code_type = encoded.codes.type;
    const nk_type_t scale_type = format.scale_type();
    assert(depth.begin % sub_block_elements == 0 && (is_unlimited() || depth.size() <= most_copied));
    piece.count = depth.size();
    piece.block = format.block_in(matrix_.columns);
    piece.scale_type = scale_type == NK_TYPE_NONE  ? ScaleType::none
                       : scale_type == NK_TYPE_F32 ? ScaleType::f32
                       : format.is_mx()            ? ScaleType::e8m0
                                                   : ScaleType::e4m3;
    piece.has_row_scales = encoded.row_scales.type != NK_TYPE_NONE;
    if (format.element_type() == NK_TYPE_NONE) piece.format = format.small_float();
    const Range blocks{round_down(depth.begin / piece.block, 4), divide_up(depth.end, piece.block)};
    piece.skipped = depth.begin - blocks.begin * piece.block;
    for (size_t index = 0; index < panels; ++index) {
        CodePiece::Panel &panel = piece.panels[index];
        if (lane + index * panel_lanes >= matrix_.first_lane + matrix_.rows) {
            panel = piece.panels[index - 1];
            continue;
        }
        const Range rows = rows_at(matrix_, lane + index * panel_lanes);
        Room &room = rooms_[index];
        const auto blocks_of = [&](const Matrix &part, nk_type_t type, Byte *buffer) {
            return part.type != NK_TYPE_NONE ? groups_of(table_, part, rows, blocks, type, buffer) : nullptr;
        };
        read_row_scales(encoded, rows, room.row_scales);
        panel = {.codes = groups_of(table_, encoded.codes, rows, depth, code_type, room.codes),
                 .scales = blocks_of(encoded.scales, scale_type, room.scales),
                 .zeros = blocks_of(encoded.zeros, NK_TYPE_F32, room.zeros),
                 .row_scales = room.row_scales};
        if (!pads_ || depth.end != matrix_.columns) continue;
        const size_t bytes = panel_data_bytes(code_type, depth.size());
        std::memmove(room.codes, panel.codes, bytes);
        std::memset(room.codes + bytes, 0,
                    panel_data_bytes(code_type, round_up(depth.size(), sub_block_elements)) - bytes);
        panel.codes = room.codes;
    }
}

} // namespace nk::encoded
