#include "ops/encoded/pack.hpp"

#include <cstring>

namespace nk::encoded {
namespace {

size_t codebook_bytes(const Format &format) {
    return format.encoding == NK_ENCODING_CODEBOOK ? max_codebook_entries * format.block * sizeof(float) : 0;
}

bool lay_out(EncodedLayout &layout) {
    const Format &format = layout.format;
    // No encoding takes more than 9 bytes for an element, in each of 16 lanes.
    if (!(Checked(layout.depth) * 16 * panel_lanes).fits() || !Checked(layout.rows).fits()) return false;
    if (format.encoding == NK_ENCODING_GGUF) {
        const size_t index = gguf_index(format.code);
        if (index == gguf_type_count || layout.depth % gguf_types[index].elements != 0) return false;
        const size_t blocks = layout.depth / gguf_types[index].elements;
        layout.scales_offset = blocks * gguf_types[index].words() * line_bytes;
        layout.zeros_offset =
            layout.scales_offset + round_up(blocks * gguf_types[index].heads * head_bytes, line_bytes);
    } else {
        if (format.encoding == NK_ENCODING_CODEBOOK &&
            (format.block == 0 || format.block > max_codebook_depth || layout.depth % format.block != 0))
            return false;
        layout.scales_offset = panel_data_bytes(format.code_type(), format.code_columns(layout.depth));
        layout.zeros_offset =
            layout.scales_offset + panel_data_bytes(format.scale_type(), format.blocks_in(layout.depth));
    }
    layout.row_scales_offset =
        layout.zeros_offset + (layout.has_zeros ? layout.zeros_offset - layout.scales_offset : 0);
    const bool has_row_scales = format.has_tensor_scale() || format.scaling == NK_SCALING_ROW;
    layout.panel_bytes = layout.row_scales_offset + (has_row_scales ? line_bytes : 0);
    const Checked panels = Checked(divide_up(layout.rows, panel_lanes)) * layout.panel_bytes;
    layout.codebook_offset = sizeof(PackHeader) + panels.value();
    return layout.enclose(panels + codebook_bytes(format));
}

void pack_gguf_panel(const KernelTable &table, const Matrix &source, const EncodedLayout &layout, size_t row,
                     Byte *panel) {
    const size_t index = gguf_index(layout.format.code);
    const GgufType &type = gguf_types[index];
    const GgufPanel rows = gguf_panel(source, row);
    Byte *heads = panel + layout.scales_offset;
    for (size_t block = 0; block < layout.depth / type.elements; ++block, heads += type.heads * head_bytes)
        table.gguf[index].transpose(rows, block, panel + block * type.words() * line_bytes, heads);
    std::memset(heads, 0, static_cast<size_t>(panel + layout.panel_bytes - heads));
}

void pack_parts(const KernelTable &table, const Matrix &source, const EncodedLayout &layout, size_t row, Byte *panel) {
    const Encoded &encoded = *source.encoded;
    const Range rows = Range{0, source.base_row + source.rows}.from(source.base_row + row, panel_lanes);
    groups_of(table, encoded.codes, rows, {0, encoded.codes.columns}, encoded.codes.type, panel);
    groups_of(table, encoded.scales, rows, {0, encoded.scales.columns}, layout.format.scale_type(),
              panel + layout.scales_offset);
    groups_of(table, encoded.zeros, rows, {0, encoded.zeros.columns}, NK_TYPE_F32, panel + layout.zeros_offset);
    if (layout.panel_bytes != layout.row_scales_offset)
        read_row_scales(encoded, rows, panel + layout.row_scales_offset);
}

} // namespace

Status EncodedLayout::plan(const Matrix &source, EncodedLayout &layout) {
    layout = {{}, source.encoded->format, source.rows, source.columns, source.encoded->zeros.type != NK_TYPE_NONE};
    layout.format.global_scale = 0;
    if (lay_out(layout)) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "a pack of source, %zu x %zu, overflows size_t", source.rows,
                   source.columns);
}

Status EncodedLayout::read(const void *packed, const char *name, EncodedLayout &layout) {
    PackHeader header;
    NK_TRY(pack::read_header_of(NK_PACK_ENCODED, packed, name, header));
    const auto field = [&](size_t index) { return static_cast<int32_t>(header.details[index]); };
    const Format format{{.size = sizeof(nk_format_t),
                         .encoding = field(0),
                         .code = field(1),
                         .scaling = field(2),
                         .exponent_bits = field(3),
                         .mantissa_bits = field(4),
                         .bias_offset = field(5),
                         .block = header.details[6],
                         .global_scale = 0,
                         .reserved = 0}};
    layout = {{}, format, header.rows, header.depth, header.details[7] != 0 && format.encoding == NK_ENCODING_AFFINE};
    const bool is_sound = layout.format.check(name) == NK_SUCCESS && lay_out(layout);
    return pack::require_same_header(header, is_sound ? layout.header() : PackHeader{}, name);
}

PackHeader EncodedLayout::header() const {
    const auto field = [](int32_t value) { return static_cast<uint64_t>(int64_t{value}); };
    return {.magic = pack_magic,
            .version = pack_version,
            .layout = encoded_layout,
            .kind = NK_PACK_ENCODED,
            .type = NK_TYPE_F32,
            .rows = rows,
            .depth = depth,
            .capacity = rows,
            .bytes = bytes,
            .details = {field(format.encoding), field(format.code), field(format.scaling), field(format.exponent_bits),
                        field(format.mantissa_bits), field(format.bias_offset), format.block, has_zeros ? 1U : 0U},
            .seal = 0};
}

Encoded EncodedLayout::open(const void *packed) const {
    const auto *start = static_cast<const Byte *>(packed);
    const auto part = [&](size_t offset, nk_type_t type, size_t columns) {
        return Matrix{{start + sizeof(PackHeader) + offset, as_stride(panel_bytes), 0},
                      type,
                      rows,
                      columns,
                      type != NK_TYPE_NONE};
    };
    const size_t blocks = format.blocks_in(depth);
    return {.format = format,
            .codes = part(0, format.code_type(), format.code_columns(depth)),
            .scales = part(scales_offset, format.scale_type(), blocks),
            .zeros = part(zeros_offset, has_zeros ? NK_TYPE_F32 : NK_TYPE_NONE, blocks),
            .row_scales = part(row_scales_offset, panel_bytes != row_scales_offset ? NK_TYPE_F32 : NK_TYPE_NONE, 1),
            .codebook = start + codebook_offset};
}

Status pack_encoded(const KernelTable &table, const Matrix &source, const EncodedLayout &layout, Byte *packed,
                    const Execution &execution) {
    const auto pack_panel = source.encoded->is_gguf() ? pack_gguf_panel : pack_parts;
    const Range all = execution.share({0, layout.panel_bytes != 0 ? layout.rows : 0}, panel_lanes);
    NK_TRY(run_ranges(execution, all, panel_lanes, static_cast<double>(layout.panel_bytes) / 32, [&](Range rows) {
        for (size_t row = rows.begin; row < rows.end; row += panel_lanes)
            pack_panel(table, source, layout, row,
                       packed + sizeof(PackHeader) + row / panel_lanes * layout.panel_bytes);
    }));
    if (execution.part != 0) return NK_SUCCESS;
    if (source.encoded->codebook != nullptr)
        std::memcpy(packed + layout.codebook_offset, source.encoded->codebook, codebook_bytes(layout.format));
    std::memset(packed + layout.checksums_offset, 0, layout.bytes - layout.checksums_offset);
    store(packed, layout.header());
    return NK_SUCCESS;
}

Status copy_blocks(const Matrix &source, const Output &codes, const Execution &execution) {
    const GgufType &type = gguf_types[gguf_index(source.encoded->format.code)];
    const size_t first_head = type.first_word != 0 ? 0 : 4 * type.words();
    return run_ranges(execution, {0, source.rows}, 1, static_cast<double>(codes.columns), [&](Range rows) {
        for (size_t row = rows.begin; row < rows.end; ++row) {
            const size_t lane = (source.first_lane + row) % panel_lanes;
            const GgufPanel panel = gguf_panel(source, source.first_lane + row - lane);
            for (size_t block = 0; block < source.columns / type.elements; ++block) {
                const auto copy = [&](size_t place, const Byte *bytes, size_t count) {
                    for (size_t at = 0; at < count; ++at)
                        *codes.grid.at(row, block * type.bytes + place + at).data = bytes[at];
                };
                if (panel.heads == nullptr) {
                    copy(0, panel.data + offset(lane, panel.stride) + block * type.bytes, type.bytes);
                    continue;
                }
                for (size_t head = 0; head < type.heads; ++head)
                    copy(first_head + 2 * head, panel.heads + (block * type.heads + head) * head_bytes + 2 * lane, 2);
                for (size_t word = 0; word < type.words(); ++word)
                    copy(type.first_word + 4 * word, panel.data + (block * type.words() + word) * line_bytes + 4 * lane,
                         4);
            }
        }
    });
}

} // namespace nk::encoded
