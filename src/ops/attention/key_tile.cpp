#include "ops/attention/key_tile.hpp"

#include "contract/rows.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace nk::attention {
namespace {

KeyBits bits_below(size_t count) { return count >= tile_keys ? ~KeyBits{0} : (KeyBits{1} << count) - 1; }

template <class Visit>
void for_blocks(uint32_t blocks, const Visit &visit) {
    for (; blocks != 0; blocks &= blocks - 1) visit(static_cast<size_t>(std::countr_zero(blocks)));
}

// Turns a bit for each key into a bit for each block of 16 keys, which is set if any of them is.
uint32_t blocks_with(KeyBits keys) {
    uint32_t blocks = 0;
    for (size_t half = 0; half < 2; ++half) {
        constexpr uint64_t low_bits = 0x7FFF7FFF7FFF7FFF;
        const auto word = static_cast<uint64_t>(keys >> 64 * half);
        const uint64_t tops = (((word & low_bits) + low_bits) | word) & ~low_bits;
        // The product moves bits 15, 31, 47 and 63 to the top.
        blocks |= static_cast<uint32_t>(tops * 0x200040008001 >> 60) << 4 * half;
    }
    return blocks;
}

// Copies a block's values, with zeros for the tokens that are not visible.
void copy_visible(const KvBlock &layout, const Byte *values, uint16_t visible, Byte *target) {
    const size_t groups = group_count(layout.type, block_tokens);
    const size_t size = bytes_of(layout.type, 1);
    const size_t lane = lane_bytes(layout.type);
    uint32_t masks[block_tokens] = {};
    for (size_t group = 0; group < groups; ++group)
        for (size_t byte = 0; byte < sizeof masks[0]; ++byte)
            if ((visible >> (group * lane + byte % lane) / size & 1) != 0) masks[group] |= 0xFFU << 8 * byte;
    const size_t bytes = group_bytes(layout.type);
    for (size_t group = 0; group < layout.value_groups(); ++group)
        for (size_t at = group * bytes; at < (group + 1) * bytes; at += sizeof masks[0])
            store(target + at, load<uint32_t>(values + at) & masks[group & (groups - 1)]);
}

} // namespace

KeyTile::KeyTile(const KernelTable &table, const AttentionKernel &kernel, const AttentionProblem &problem,
                 const Memory &memory, Byte *scratch)
    : table_(table), kernel_(kernel), problem_(problem), layout_(problem.cache.block), scores_(scratch + memory.scores),
      biases_(reinterpret_cast<float *>(scratch + memory.biases)), staged_memory_(scratch + memory.staged),
      cleaned_(scratch + memory.cleaned), gathered_(scratch + memory.gathered),
      gatherer_(table, kernel, problem.cache, scratch + memory.gatherer),
      values_offset_(problem.cache.strided != nullptr ? Gatherer::values_offset(layout_) : layout_.values_offset()) {
    std::fill_n(key_factors_, tile_keys, problem.scale);
    std::fill_n(value_scales_, tile_keys, 1.0F);
}

uint32_t KeyTile::blocks_in(Range keys) const {
    keys = keys.within({first_, first_ + tile_keys});
    if (keys.empty()) return 0;
    return (1U << divide_up(keys.end - first_, block_tokens)) - (1U << (keys.begin - first_) / block_tokens);
}

void KeyTile::find_next_tile(const RowBlock &block) {
    const Cache &cache = problem_.cache;
    const Range keys = Range{first_ + tile_keys, first_ + 2 * tile_keys}.within(block.keys);
    unfetched_ = keys;
    if (cache.strided != nullptr) return;
    size_t count = 0;
    for (size_t key = keys.begin; key < keys.end; key += block_tokens)
        upcoming_[count++] = cache.data + cache.block_offset(block.segment, block.kv_head, key / block_tokens);
    unfetched_ = {0, count * cache.block_bytes};
}

void KeyTile::fetch(const Byte *data, size_t bytes) {
    const auto begin = reinterpret_cast<uintptr_t>(data);
    assert(stretch_count_ + 1 < std::size(stretches_)); // the last one ends the list
    stretch_bytes_ += bytes;
    Stretch &last = stretches_[stretch_count_ == 0 ? 0 : stretch_count_ - 1];
    if (stretch_count_ != 0 && last.repeats == 0 && last.begin + last.bytes == begin)
        last.bytes += bytes;
    else if (bytes != 0)
        stretches_[stretch_count_++] = {begin, bytes};
}

// A list of rows may scatter the keys so much that only some of their runs find room.
void KeyTile::fetch_strided(const StridedRows &source, Range keys) {
    const size_t bytes = source.row_bytes();
    if (!source.has_plain_rows() || bytes == 0) return;
    for (size_t room = 2 * tile_blocks; !keys.empty() && room != 0; --room) {
        const Range run = gatherer_.first_run(segment_, keys);
        keys.begin = run.end;
        const int64_t token = problem_.cache.strided->token(segment_, run.begin);
        if (token < 0) continue;
        const Byte *const data = source.at(segment_, kv_head_, static_cast<size_t>(token));
        if (source.token_stride == as_stride(bytes)) {
            fetch(data, run.size() * bytes);
            continue;
        }
        stretches_[stretch_count_++] = {reinterpret_cast<uintptr_t>(data), source.reach(data), run.size() - 1,
                                        static_cast<uintptr_t>(source.token_stride)};
        stretch_bytes_ += run.size() * source.reach(data);
    }
}

// A tile's bytes fit 32 bits, which divide faster.
void KeyTile::fetch_next_tile(size_t groups) {
    if (unfetched_.empty() || in_place_.score != nullptr) return;
    if (const StridedCache *strided = problem_.cache.strided; strided != nullptr) {
        const Range keys = unfetched_.from(unfetched_.begin, divide_up(unfetched_.size(), groups));
        unfetched_.begin = keys.end;
        fetch_strided(strided->keys, keys);
        fetch_strided(strided->values, keys);
        return;
    }
    const auto block_bytes = static_cast<uint32_t>(problem_.cache.block_bytes);
    const size_t end = unfetched_.begin + static_cast<uint32_t>(unfetched_.size()) / static_cast<uint32_t>(groups);
    for (size_t index = static_cast<uint32_t>(unfetched_.begin) / block_bytes; unfetched_.begin < end; ++index) {
        const size_t stop = smaller(end, (index + 1) * block_bytes);
        fetch(upcoming_[index] + (unfetched_.begin - index * block_bytes), stop - unfetched_.begin);
        unfetched_.begin = stop;
    }
}

void KeyTile::read_scales(uint32_t blocks) {
    const size_t offset = layout_.scales_offset();
    const float scale = problem_.scale;
    for_blocks(blocks, [&](size_t index) {
        float scales[2][block_tokens];
        std::memcpy(scales, stored_[index] + offset, sizeof scales);
        for (size_t lane = 0; lane < block_tokens; ++lane)
            key_factors_[index * block_tokens + lane] = scales[0][lane] * scale;
        std::memcpy(value_scales_ + index * block_tokens, scales[1], sizeof scales[1]);
    });
}

void KeyTile::open(const RowBlock &block, size_t first, bool is_staged) {
    assert(first % tile_keys == 0); // fixed tiles give the same bits however a prompt is chunked
    segment_ = block.segment;
    kv_head_ = block.kv_head;
    first_ = first;
    is_staged_ = is_staged;
    staged_blocks_ = examined_blocks_ = tainted_blocks_ = 0;
    const Cache &cache = problem_.cache;
    const uint32_t blocks = blocks_in(block.keys);
    for_blocks(blocks, [&](size_t index) {
        stored_[index] = cache.strided != nullptr
                             ? gathered_ + index * Gatherer::block_bytes(layout_)
                             : cache.data + cache.block_offset(segment_, kv_head_, first / block_tokens + index);
    });
    ungathered_keys_ = ungathered_values_ = cache.strided != nullptr ? blocks : 0;
    unlisted_ = 0;
    if (cache.strided != nullptr && cache.strided->rows != nullptr)
        for (size_t key = first; key < smaller(first + tile_keys, block.keys.end); ++key)
            if (cache.strided->token(segment_, key) < 0) unlisted_ |= KeyBits{1} << (key - first);
    if (layout_.has_scales()) read_scales(blocks);
    find_next_tile(block);
    in_place_ = in_place_tiles(block);
}

// These read whole blocks of consecutive tokens, and are for a block of rows that is a single group.
InPlaceTiles::Entry KeyTile::in_place_tiles(const RowBlock &block) const {
    const StridedCache *const cache = problem_.cache.strided;
    if (cache == nullptr || kernel_.in_place == nullptr || block.rows.size() > kernel_.direct.rows) return {};
    const RowFormat keys = cache->keys.format();
    const RowFormat values = cache->values.format();
    const Range read{first_, smaller(first_ + tile_keys, round_up(block.keys.end, block_tokens))};
    if (keys == RowFormat::other || values == RowFormat::other || read.end > problem_.cache.length(segment_) ||
        unlisted_ != 0 || gatherer_.first_run(segment_, read) != read)
        return {};
    return {kernel_.in_place[static_cast<size_t>(keys)].by_rows[block.rows.size()].score,
            kernel_.in_place[static_cast<size_t>(values)].by_rows[block.rows.size()].add_values};
}

RowsInPlace KeyTile::in_place(const StridedRows &source) const {
    const auto token = static_cast<size_t>(problem_.cache.strided->token(segment_, first_));
    const Byte *const data = source.at(segment_, kv_head_, token);
    const auto stride = static_cast<uintptr_t>(source.token_stride);
    const size_t bundle = problem_.bundle;
    Lookahead ahead{reinterpret_cast<uintptr_t>(data), source.reach(data), stride, SIZE_MAX, SIZE_MAX, 0};
    if (bundle == 1) {
        constexpr size_t rows_ahead = 64; // on Zen 5, 48 and 64 are the fastest; 32 and 128 are up to a tenth slower
        ahead.first += (rows_ahead + block_tokens * static_cast<size_t>(std::countr_zero(seen_blocks_))) * stride;
    } else {
        // The bundle's rows of the next tile are taken in the order in which they lie, and each head has its share.
        const size_t head = kv_head_ % bundle;
        const size_t row = head * tile_keys;
        ahead.stride = static_cast<uintptr_t>(source.head_stride);
        ahead.first += (tile_keys + row / bundle) * stride + (row % bundle - head) * ahead.stride;
        ahead.run = bundle;
        ahead.left = bundle - row % bundle;
        ahead.gap = stride - bundle * ahead.stride;
    }
    return {data, source.token_stride, source.depth, ahead};
}

// Clears the bits of visible_ for the keys that the mask hides. Rows that share a row of the mask read it once.
void KeyTile::read_mask(Range keys) {
    const Matrix &mask = problem_.mask;
    const auto row_of = [&](const Row &row) {
        return mask.rows == problem_.queries.rows ? row.token
               : mask.rows == 1                   ? 0
                                                  : row.token * problem_.heads + row.head;
    };
    const Range columns{first_, smaller(keys.end, first_ + tile_keys)};
    const auto repeats = [&](size_t index) { return index != 0 && row_of(rows_[index]) == row_of(rows_[index - 1]); };
    uint16_t shown[tile_blocks];
    for (size_t index = 0; index < rows_.size(); ++index) {
        if (!repeats(index)) {
            auto *const entries = reinterpret_cast<Byte *>(biases_ + index * tile_keys);
            read_mask_entries(table_, mask, row_of(rows_[index]), columns, entries);
            std::memset(entries + columns.size() * sizeof(float), 0, (tile_keys - columns.size()) * sizeof(float));
            has_biases_ |= table_.rows->find_shown(entries, tile_blocks, hidden_value(mask.type), shown);
        }
        store(visible_[index], load<KeyBits>(visible_[index]) & load<KeyBits>(shown));
    }
    has_biases_ &= hidden_value(mask.type) != 0;
    for (size_t index = 1; index < rows_.size() && has_biases_; ++index)
        if (repeats(index))
            std::memcpy(biases_ + index * tile_keys, biases_ + (index - 1) * tile_keys, tile_keys * sizeof(float));
}

bool KeyTile::select(std::span<const Row> rows) {
    assert(!rows.empty() && rows.size() <= max_tile_rows);
    rows_ = rows;
    masked_blocks_ = 0;
    has_biases_ = false;
    stretch_count_ = stretch_bytes_ = 0;
    const Range any{rows.front().keys.begin, rows.back().keys.end};
    const bool sees_all = rows.back().keys.begin <= first_ && rows.front().keys.end >= first_ + tile_keys;
    seen_blocks_ = blocks_in(any);
    if (seen_blocks_ == 0 || (sees_all && unlisted_ == 0 && !problem_.has_mask())) return seen_blocks_ != 0;
    const auto below = [&](size_t key) { return bits_below(larger(key, first_) - first_); };
    KeyBits band = 0;
    for (size_t index = 0; index < rows.size(); ++index) {
        const Row &row = rows[index];
        if (index == 0 || row.token != rows[index - 1].token)
            band = below(row.keys.end) & ~below(row.keys.begin) & ~unlisted_;
        store(visible_[index], band);
    }
    if (problem_.has_mask()) read_mask(any);
    KeyBits seen = 0;
    KeyBits hidden = 0;
    for (size_t index = 0; index < rows.size(); ++index) {
        seen |= load<KeyBits>(visible_[index]);
        hidden |= ~load<KeyBits>(visible_[index]);
    }
    if (seen == 0) return false;
    const uint32_t some = blocks_with(seen);
    seen_blocks_ = (1U << std::bit_width(some)) - (1U << std::countr_zero(some));
    masked_blocks_ = seen_blocks_ & blocks_with(hidden);
    return true;
}

void KeyTile::gather_keys(uint32_t blocks) {
    for_blocks(blocks & ungathered_keys_, [&](size_t index) {
        gatherer_.gather_keys(segment_, kv_head_, first_ + index * block_tokens,
                              gathered_ + index * Gatherer::block_bytes(layout_));
    });
    ungathered_keys_ &= ~blocks;
}

void KeyTile::gather_values(uint32_t blocks) {
    for_blocks(blocks & ungathered_values_, [&](size_t index) {
        gatherer_.gather_values(segment_, kv_head_, first_ + index * block_tokens,
                                gathered_ + index * Gatherer::block_bytes(layout_));
    });
    ungathered_values_ &= ~blocks;
}

void KeyTile::stage(uint32_t blocks) {
    for_blocks(blocks & ~staged_blocks_, [&](size_t index) {
        gather_keys(1U << index);
        gather_values(1U << index);
        Byte *const target = staged_memory_ + index * staged_block_bytes(kernel_, layout_);
        const size_t key_lines = kernel_.stage(stored_[index], layout_.key_groups(), target);
        kernel_.stage(stored_[index] + values_offset_, layout_.value_groups(), target + key_lines * line_bytes);
        staged_[index] = target;
    });
    staged_blocks_ |= blocks;
}

bool KeyTile::are_finite(uint32_t blocks) {
    gather_values(blocks);
    for_blocks(blocks & ~examined_blocks_, [&](size_t index) {
        if (!kernel_.is_finite(stored_[index] + values_offset_, layout_.values_bytes())) tainted_blocks_ |= 1U << index;
    });
    examined_blocks_ |= blocks;
    return (blocks & tainted_blocks_) == 0;
}

// PV for a tile in which a masked block has a value that is not finite.
void KeyTile::add_values_row_by_row(AttentionStep step) {
    const Byte *values[tile_blocks];
    const size_t rows = step.rows;
    step.rows = 1;
    step.blocks = values;
    step.values_offset = 0;
    for (size_t row = 0; row < rows; ++row) {
        for (size_t index = step.first_block; index < step.end_block; ++index) {
            values[index] = stored_[index] + values_offset_;
            if ((tainted_blocks_ >> index & 1) == 0) continue;
            Byte *const copy = cleaned_ + index * layout_.values_bytes();
            copy_visible(layout_, values[index], visible_[row][index], copy);
            values[index] = copy;
        }
        kernel_.direct.by_rows[1].add_values(step);
        step.scores += line_bytes;
        step.partial.rows += step.partial.stride;
        ++step.alphas;
    }
}

void KeyTile::attend(const Byte *queries, const Partial &partial) {
    const Range blocks{static_cast<size_t>(std::countr_zero(seen_blocks_)),
                       static_cast<size_t>(std::bit_width(seen_blocks_))};
    if (is_staged_) stage(seen_blocks_);
    stretches_[stretch_count_] = {};
    const auto elements =
        static_cast<uint32_t>(blocks.size() * block_tokens * (layout_.key_depth + layout_.value_depth));
    Fetch fetch{stretches_[0], stretches_[0].begin, stretches_ + 1,
                (static_cast<uint32_t>(1024 * stretch_bytes_) + elements) / (elements + 1)};
    const size_t key_groups = layout_.key_groups() * (is_staged_ ? kernel_.stage_steps : 1);
    const AttentionStep step{.rows = rows_.size(),
                             .first_block = blocks.begin,
                             .end_block = blocks.end,
                             .blocks = is_staged_ ? staged_ : stored_,
                             .key_groups = key_groups,
                             .values_offset = is_staged_ ? key_groups * line_bytes : values_offset_,
                             .value_panels = layout_.value_panels(),
                             .queries = queries,
                             .scores = scores_,
                             .key_factors = key_factors_,
                             .value_scales = value_scales_,
                             .alphas = alphas_,
                             .partial = partial,
                             .fetch = &fetch};
    const AttentionTiles::Entry &tiles = (is_staged_ ? kernel_.staged : kernel_.direct).by_rows[rows_.size()];
    if (in_place_.score != nullptr)
        in_place_.score(step, in_place(problem_.cache.strided->keys));
    else {
        gather_keys(seen_blocks_);
        tiles.score(step);
    }

    float slopes[max_tile_rows];
    float positions[max_tile_rows];
    for (size_t index = 0; index < rows_.size() && problem_.slopes != nullptr; ++index) {
        slopes[index] = entry_of(problem_.slopes, rows_[index].head);
        positions[index] = static_cast<float>(rows_[index].position - static_cast<int64_t>(first_));
    }
    if (masked_blocks_ != 0 || has_biases_ || problem_.soft_cap != 0 || problem_.slopes != nullptr)
        kernel_.change(step, {.soft_cap = problem_.soft_cap,
                              .slopes = problem_.slopes != nullptr ? slopes : nullptr,
                              .positions = positions,
                              .biases = has_biases_ ? biases_ : nullptr,
                              .masked_blocks = masked_blocks_,
                              .visible = visible_});
    kernel_.weigh(step);
    if (in_place_.add_values != nullptr && are_finite(masked_blocks_))
        return in_place_.add_values(step, in_place(problem_.cache.strided->values));
    gather_values(seen_blocks_); // only now, so that they are still in the first-level cache
    if (are_finite(masked_blocks_))
        tiles.add_values(step);
    else
        add_values_row_by_row(step);
}

} // namespace nk::attention
