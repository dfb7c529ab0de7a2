#include "ops/attention/store.hpp"

#include "contract/rows.hpp"
#include "formats/ieee.hpp"
#include "formats/scale.hpp"
#include "formats/small_float.hpp"
#include "ops/convert/blocks.hpp"

#include <bit>
#include <cmath>
#include <cstring>

namespace nk::attention {
namespace {

// Puts the channels of a whole group of tokens side by side. Its fixed bounds let the compiler vectorize it.
template <class Element, size_t group_tokens>
void interleave(ConstGrid rows, size_t panels, Byte *__restrict target) {
    for (size_t panel = 0; panel < panels; ++panel, target += block_tokens * panel_lanes * sizeof(Element)) {
        Element tokens[group_tokens][panel_lanes];
        Element group[panel_lanes][group_tokens];
        for (size_t token = 0; token < group_tokens; ++token)
            std::memcpy(tokens[token], rows.at(token, panel * panel_lanes).data, sizeof tokens[token]);
        for (size_t lane = 0; lane < panel_lanes; ++lane)
            for (size_t token = 0; token < group_tokens; ++token) group[lane][token] = tokens[token][lane];
        std::memcpy(target, group, sizeof group);
    }
}

// One token's channels go beside those of others.
template <class Element, size_t group_tokens>
void scatter(const Byte *row, size_t panels, Byte *target) {
    for (size_t panel = 0; panel < panels; ++panel, target += block_tokens * panel_lanes * sizeof(Element))
        for (size_t lane = 0; lane < panel_lanes; ++lane, row += sizeof(Element))
            store(target + lane * group_tokens * sizeof(Element), load<Element>(row));
}

template <class Element, size_t group_tokens>
void place_values(ConstGrid rows, Range lanes, size_t panels, Byte *values) {
    for (size_t lane = lanes.begin; lane < lanes.end;) {
        Byte *const target =
            values + (round_down(lane, group_tokens) * panel_lanes + lane % group_tokens) * sizeof(Element);
        const bool is_whole = lane % group_tokens == 0 && lane + group_tokens <= lanes.end;
        if (is_whole)
            interleave<Element, group_tokens>(rows.at(lane - lanes.begin, 0), panels, target);
        else
            scatter<Element, group_tokens>(rows.at(lane - lanes.begin, 0).data, panels, target);
        lane += is_whole ? group_tokens : 1;
    }
}

class BlockWriter {
  public:
    static size_t scratch_bytes(const KvBlock &block) { return (block_tokens + 1) * row_bytes(block); }

    BlockWriter(const KernelTable &table, const KvBlock &block, Byte *scratch)
        : table_(table), block_(block), rows_(plain_rows(scratch + row_bytes(block), row_bytes(block), block.type)),
          floats_(scratch) {}

    // Writes one head's keys and values to some lanes of a block.
    void write(const Matrix &keys, const Matrix &values, Range lanes, Byte *block) const {
        const size_t lane = lane_bytes(block_.type);
        Byte *const scales = block + block_.scales_offset() + lanes.begin * sizeof(float);
        const ConstGrid key_rows = convert(keys, block_.key_groups() * lane, scales);
        convert::copy_elements(table_, {key_rows.data, key_rows.row_stride, as_stride(lane)},
                               {block + lanes.begin * lane, as_stride(lane), as_stride(group_bytes(block_.type))},
                               lanes.size(), block_.key_groups(), lane);

        const size_t panels = block_.value_panels();
        const ConstGrid value_rows =
            convert(values, bytes_of(block_.type, panels * panel_lanes), scales + block_tokens * sizeof(float));
        const auto place = block_.type == NK_TYPE_F32    ? place_values<uint32_t, 1>
                           : block_.type == NK_TYPE_F16  ? place_values<uint16_t, 1>
                           : block_.type == NK_TYPE_BF16 ? place_values<uint16_t, 2>
                                                         : place_values<uint8_t, 4>;
        place(value_rows, lanes, panels, block + block_.values_offset());
    }

  private:
    static size_t row_bytes(const KvBlock &block) {
        return round_up(larger(block.key_depth, block.value_depth), panel_lanes) * sizeof(float);
    }

    // Quantizes one row into rows_, and returns its scale.
    float quantize(const Matrix &source, size_t row) const {
        constexpr SmallFloat e4m3 = small_float(NK_TYPE_E4M3);
        const float largest_code = block_.type == NK_TYPE_I8 ? INT8_MAX : e4m3.decode(e4m3.largest_code());
        const Byte *floats = convert::row_as_f32(table_, source, row, {0, source.columns}, floats_);
        float scale =
            without_overflow(table_.rows->largest_magnitude(floats, source.columns) / largest_code, largest_code);
        if (scale == 0) scale = 1;
        if (!std::isfinite(scale)) scale = std::bit_cast<float>(f32_nan);
        table_.rows->divide(floats, source.columns, scale, floats_);
        table_.elements[block_.type]->from_f32(floats_, source.columns, rows_.at(row, 0).data);
        return scale;
    }

    // The source as plain rows of the cache's type, padded with zeros to `bytes`. Stores their scales, if it has any.
    ConstGrid convert(const Matrix &source, size_t bytes, Byte *scales) const {
        const bool quantizes = block_.has_scales() && source.type != block_.type;
        for (size_t row = 0; row < source.rows && block_.has_scales(); ++row)
            store(scales + row * sizeof(float), quantizes ? quantize(source, row) : 1.0F);
        const size_t used = bytes_of(block_.type, source.columns);
        if (source.type == block_.type && source.has_plain_rows() && used == bytes) return source.grid;
        if (!quantizes) convert::read_all(table_, source, block_.type, rows_);
        for (size_t row = 0; row < source.rows && used != bytes; ++row)
            std::memset(rows_.at(row, 0).data + used, 0, bytes - used);
        return rows_.read_only();
    }

    const KernelTable &table_;
    const KvBlock &block_;
    Grid rows_;
    Byte *floats_;
};

// An item is a chunk of up to 128 tokens of one segment. This finds each item's chunk, for items that never decrease. A
// chunk takes all its heads together, so that each source row is read once from end to end.
class Chunks {
  public:
    static constexpr size_t chunk_tokens = 8 * block_tokens;

    Chunks(const Tokens &tokens, const Cache &cache, size_t segment)
        : tokens_(tokens), cache_(cache), segment_(segment) {}

    // The positions that a segment's tokens take.
    [[nodiscard]] Range positions(size_t segment) const {
        return {cache_.length(segment) - tokens_.segments.rows(segment).size(), cache_.length(segment)};
    }
    [[nodiscard]] size_t count(size_t segment) const {
        const Range all = positions(segment);
        return all.empty() ? 0 : divide_up(all.end, chunk_tokens) - all.begin / chunk_tokens;
    }

    Range seek(size_t item) {
        for (; item >= first_ + count(segment_); ++segment_) first_ += count(segment_);
        const Range all = positions(segment_);
        return all.from(round_down(all.begin, chunk_tokens) + (item - first_) * chunk_tokens, chunk_tokens).within(all);
    }
    [[nodiscard]] size_t segment() const { return segment_; }

  private:
    const Tokens &tokens_;
    const Cache &cache_;
    size_t segment_;
    size_t first_ = 0;
};

} // namespace

Status store_tokens(const KernelTable &table, const Tokens &tokens, const Cache &cache, Byte *data, Range tasks,
                    const Execution &execution) {
    const KvBlock &block = cache.block;
    if (tasks.empty() || cache.block_bytes == 0) return NK_SUCCESS;
    const Range segments{tasks.begin / cache.kv_heads, divide_up(tasks.end, cache.kv_heads)};
    const Chunks all(tokens, cache, segments.begin);
    Work work{0, 1, BlockWriter::scratch_bytes(block)};
    size_t rows = 0;
    for (size_t segment = segments.begin; segment < segments.end; ++segment) {
        work.items += all.count(segment);
        rows += all.positions(segment).size();
    }
    work.workers = execution.workers_for(static_cast<double>(rows) * static_cast<double>(cache.kv_heads) *
                                         static_cast<double>(block.key_depth + block.value_depth) / 2);
    // In a pack, only the last block of a segment can be partly filled, and it is zeroed first. So is the half line of
    // padding that f16 keys may leave before the values.
    const bool is_pack = cache.page_blocks == 0;
    const size_t keys_end = block.key_groups() * group_bytes(block.type);
    return run_workers(execution, work, [&](Worker &worker) {
        const BlockWriter writer(table, block, worker.scratch());
        Chunks chunks = all;
        for (size_t item = 0; worker.next(item);) {
            const Range chunk = chunks.seek(item);
            const size_t segment = chunks.segment();
            const Range heads = tasks.within({segment * cache.kv_heads, (segment + 1) * cache.kv_heads});
            for (size_t first = round_down(chunk.begin, block_tokens); first < chunk.end; first += block_tokens) {
                const Range some = chunk.from(first, block_tokens).within(chunk);
                const size_t row = tokens.segments.rows(segment).end - (cache.length(segment) - some.begin);
                for (size_t task = heads.begin; task < heads.end; ++task) {
                    const size_t head = task - segment * cache.kv_heads;
                    Byte *const target = data + cache.block_offset(segment, head, first / block_tokens);
                    if (is_pack && some.size() < block_tokens) std::memset(target, 0, cache.block_bytes);
                    if (is_pack) std::memset(target + keys_end, 0, block.values_offset() - keys_end);
                    writer.write(tokens.keys.part(row, head * block.key_depth, some.size(), block.key_depth),
                                 tokens.values.part(row, head * block.value_depth, some.size(), block.value_depth),
                                 {some.begin - first, some.end - first}, target);
                }
            }
        }
    });
}

} // namespace nk::attention
