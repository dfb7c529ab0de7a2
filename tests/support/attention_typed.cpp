// One generic body for each typed call, and the walk over shuffled windows of tasks.
#include "support/attention_typed.hpp"

#include <algorithm>

namespace support {
namespace {

// Becomes a pointer to whichever element type a call takes.
struct Elements {
    void *data;

    template <class Element>
    operator Element *() const {
        return static_cast<Element *>(data);
    }
};

template <class Use>
nk_status_t with_calls(nk_type_t type, Use use) {
    switch (type) {
    case NK_TYPE_F32: return use(nk_attention_pack_size_f32, nk_attention_pack_f32, nk_attention_packed_f32);
    case NK_TYPE_BF16: return use(nk_attention_pack_size_bf16, nk_attention_pack_bf16, nk_attention_packed_bf16);
    case NK_TYPE_F16: return use(nk_attention_pack_size_f16, nk_attention_pack_f16, nk_attention_packed_f16);
    case NK_TYPE_E4M3: return use(nk_attention_pack_size_e4m3, nk_attention_pack_e4m3, nk_attention_packed_e4m3);
    default: return use(nk_attention_pack_size_i8, nk_attention_pack_i8, nk_attention_packed_i8);
    }
}

// They cover `count` tasks; one is empty, and one reaches far past the end.
std::vector<Tasks> shuffled_windows(Random &random, std::size_t count) {
    std::vector<Tasks> windows = {{count / 2, count / 2}};
    for (std::size_t begin = 0; begin < count; begin = windows.back().end) {
        const std::size_t end = begin + random.extent(count);
        windows.push_back({begin, end < count ? end : SIZE_MAX});
    }
    for (std::size_t left = windows.size(); left > 1; --left) std::swap(windows[left - 1], windows[random.below(left)]);
    return windows;
}

std::string describe(const Tasks &tasks) {
    return "the tasks [" + std::to_string(tasks.begin) + ", " + std::to_string(tasks.end) + ")";
}

std::string pack_windows_error(const StoredAttention &stored, TypedAttention typed, Random &random) {
    const Bytes expected = stored.packed.read();
    std::vector<bool> written(expected.size());
    for (const Tasks &tasks : shuffled_windows(random, typed.segments * typed.kv_heads)) {
        Bytes contrary = expected; // so that every byte that the window writes shows
        for (std::uint8_t &byte : contrary) byte ^= poison;
        const Buffer packed(contrary, random.below(64));
        typed.packed = packed.data();
        succeed(typed.pack(tasks));
        const Bytes bytes = packed.read();
        for (std::size_t at = 0; at < bytes.size(); ++at) {
            if (bytes[at] == contrary[at]) continue;
            if (bytes[at] != expected[at] || written[at])
                return describe(tasks) + " pack byte " + std::to_string(at) + (written[at] ? " again" : " wrongly");
            written[at] = true;
        }
    }
    const auto missed = std::find(written.begin(), written.end(), false);
    return missed == written.end() ? "" : "no window packs byte " + std::to_string(missed - written.begin());
}

std::string attention_windows_error(const StoredAttention &stored, Random &random) {
    const Attended whole = stored.attend();
    const std::size_t count = whole.log_sum_exp.codes.size();
    const std::size_t depth = stored.problem.value_depth();
    for (const Tasks &tasks : shuffled_windows(random, count)) {
        Attended expected = stored.make_results().read();
        const StoredAttended results{Stored(expected.output, {Order::padded}), Stored(expected.log_sum_exp)};
        succeed(TypedAttention(stored, results).attend(tasks));
        for (std::size_t task = tasks.begin; task < std::min(tasks.end, count); ++task) {
            expected.log_sum_exp.codes[task] = whole.log_sum_exp.codes[task];
            std::copy_n(whole.output.codes.data() + task * depth, depth, expected.output.codes.data() + task * depth);
        }
        const std::string found = difference(results.read(), expected);
        if (!found.empty()) return found + " after " + describe(tasks);
    }
    return {};
}

} // namespace

TypedAttention::TypedAttention(const StoredAttention &stored, const StoredAttended &results)
    : type(stored.problem.cache), heads(stored.problem.heads), kv_heads(stored.problem.kv_heads),
      depth(stored.problem.key_depth()), segments(stored.problem.segments()), tokens(stored.problem.queries.rows),
      key_offsets(stored.problem.key_offsets.data()), key_lengths(stored.problem.key_lengths.data()),
      query_offsets(stored.problem.query_offsets.data()), scale(stored.problem.scale), band(stored.problem.band),
      keys(stored.keys.data()), values(stored.values.data()), queries(stored.queries.data()),
      packed(stored.packed.data()), output(results.output.data()), log_sum_exp(results.log_sum_exp.data()),
      key_stride(stored.keys.stride()), value_stride(stored.values.stride()), query_stride(stored.queries.stride()),
      output_stride(results.output.stride()) {}

nk_status_t TypedAttention::pack_size(std::size_t key_count, std::size_t *bytes) const {
    return with_calls(type, [&](auto call, auto, auto) { return call(kv_heads, depth, key_count, segments, bytes); });
}

nk_status_t TypedAttention::pack(const Tasks &tasks) const {
    return with_calls(type, [&](auto, auto call, auto) {
        return call(kv_heads, depth, key_offsets, key_lengths, segments, Elements{keys}, key_stride, Elements{values},
                    value_stride, packed, tasks.begin, tasks.end);
    });
}

nk_status_t TypedAttention::attend(const Tasks &tasks) const {
    return with_calls(type, [&](auto, auto, auto call) {
        return call(heads, kv_heads, depth, query_offsets, tokens, scale, band.before, band.after, Elements{queries},
                    query_stride, packed, Elements{output}, output_stride, Elements{log_sum_exp}, tasks.begin,
                    tasks.end);
    });
}

nk_status_t typed_rope(const nk_output_t &x, std::size_t heads, const void *cosines, const void *sines) {
    const auto turn = [&](auto call) {
        return call(Elements{x.data}, x.rows, heads, x.columns / heads, static_cast<std::size_t>(x.row_stride),
                    static_cast<const float *>(cosines), static_cast<const float *>(sines));
    };
    switch (x.type) {
    case NK_TYPE_F32: return turn(nk_attention_rope_f32);
    case NK_TYPE_BF16: return turn(nk_attention_rope_bf16);
    case NK_TYPE_F16: return turn(nk_attention_rope_f16);
    default: return turn(nk_attention_rope_e4m3);
    }
}

std::string windows_error(const StoredAttention &stored, Random &random) {
    std::string error = pack_windows_error(stored, TypedAttention(stored, stored.make_results()), random);
    if (error.empty()) error = attention_windows_error(stored, random);
    return error.empty() ? error : error + ", for a " + describe(stored.problem);
}

} // namespace support
