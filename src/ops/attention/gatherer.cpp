#include "ops/attention/gatherer.hpp"

#include "ops/convert/blocks.hpp"

#include <cstring>

namespace nk::attention {

Range Gatherer::first_run(size_t segment, Range keys) const {
    const StridedCache &cache = *cache_.strided;
    if (cache.rows == nullptr) return keys;
    Range run{keys.begin, keys.begin + 1};
    int64_t token = cache.token(segment, keys.begin);
    while (token >= 0 && run.end < keys.end && cache.token(segment, run.end) == ++token) ++run.end;
    return run;
}

void Gatherer::gather(const StridedRows &source, size_t segment, size_t head, size_t first, Byte *target,
                      decltype(AttentionKernel::lay_keys) lay) const {
    if (source.depth == 0) return;
    const nk_type_t type = cache_.block.type;
    const Range keys = Range{0, cache_.length(segment)}.from(first, block_tokens);
    const size_t bytes = bytes_of(type, padded(source.depth));
    const bool is_ready = source.type == type && source.has_plain_rows() && source.depth % panel_lanes == 0 &&
                          bytes_of(type, source.depth) >= line_bytes;
    if (keys.size() != block_tokens || (!is_ready && source.depth != padded(source.depth)))
        std::memset(rows_, 0, block_tokens * bytes);
    for (Range run, rest = keys; !rest.empty(); rest.begin = run.end) {
        run = first_run(segment, rest);
        Byte *const copy = rows_ + (run.begin - first) * bytes;
        const int64_t token = cache_.strided->token(segment, run.begin);
        if (token < 0) {
            std::memset(copy, 0, bytes);
            continue;
        }
        const Byte *const data = source.at(segment, head, static_cast<size_t>(token));
        if (is_ready && run.size() == block_tokens) return lay(data, source.token_stride, source.depth, target);
        if (source.blocks != 0)
            (source.blocks == NK_GGUF_Q8_0 ? kernel_.expand_q8_0 : kernel_.expand_q4_0)(data, source.token_stride,
                                                                                        run.size(), source.depth, copy);
        else
            convert::read_all(
                table_, {{data, source.token_stride, source.channel_stride}, source.type, run.size(), source.depth},
                type, plain_rows(copy, bytes, type));
    }
    lay(rows_, as_stride(bytes), is_ready ? source.depth : padded(source.depth), target);
}

void Gatherer::gather_keys(size_t segment, size_t head, size_t first, Byte *block) const {
    gather(cache_.strided->keys, segment, head, first, block, kernel_.lay_keys);
}

void Gatherer::gather_values(size_t segment, size_t head, size_t first, Byte *block) const {
    gather(cache_.strided->values, segment, head, first, block + values_offset(cache_.block), kernel_.lay_values);
}

} // namespace nk::attention
