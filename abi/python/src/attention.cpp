// Attention against a KeyStore, Pages or plain arrays, and the merge of its results. nkernels._attention brings the
// queries to two axes, and plain keys and values to four.
#include "key_store.hpp"
#include "names.hpp"
#include "operand.hpp"
#include "pages.hpp"
#include "traps.hpp"

#include <optional>

namespace nk::python {
namespace {

// An nk_attention_t and what it points to, from (keys_before, keys_after, scale, soft_cap, sinks, slopes, mask).
class Scoring {
  public:
    Scoring(const nb::tuple &given, size_t heads)
        : sinks_(read_optional_floats(given[4], "sinks", heads)),
          slopes_(read_optional_floats(given[5], "alibi_slopes", heads)) {
        settings_.size = sizeof settings_;
        settings_.heads = heads;
        settings_.band = NK_BAND_WINDOW;
        settings_.keys_before = read_reach(given[0], "window");
        settings_.keys_after = read_reach(given[1], "window");
        if (!given[2].is_none()) {
            // To the library +0 means the default, and -0 is a true zero.
            const auto scale = static_cast<float>(read_real(given[2], "scale"));
            settings_.scale = scale == 0 ? -0.0F : scale;
        }
        if (!given[3].is_none()) settings_.soft_cap = static_cast<float>(read_real(given[3], "soft_cap"));
        if (!given[6].is_none()) mask_.emplace(given[6], "mask");
    }

    void keep_apart_from(const Result &result) {
        if (mask_) result.keep_apart(*mask_);
    }

    const nk_attention_t *for_batch(nb::handle query_offsets, size_t segments, size_t tokens) {
        offsets_ = read_bounds(query_offsets, "query_offsets", segments, tokens);
        settings_.query_offsets = data_or_null(offsets_);
        settings_.segments = segments;
        settings_.sinks = data_or_null(sinks_);
        settings_.slopes = data_or_null(slopes_);
        settings_.mask = mask_ ? &mask_->matrix : nullptr;
        return &settings_;
    }

  private:
    nk_attention_t settings_{};
    std::vector<uint32_t> offsets_;
    std::vector<float> sinks_;
    std::vector<float> slopes_;
    std::optional<Operand> mask_;
};

// From (an array [segments or 1, tokens, kv_heads, columns], its type, its GGUF type or 0, its depth).
nk_kv_rows_t read_rows(nb::handle given) {
    PyArrayObject *const array = as_array(given[0]);
    return {.data = PyArray_DATA(array),
            .type = read_type(given[1], NK_TYPE_NONE),
            .blocks = nb::cast<nk_gguf_t>(given[2]),
            .depth = nb::cast<size_t>(given[3]),
            .segment_stride = PyArray_DIM(array, 0) == 1 ? 0 : PyArray_STRIDE(array, 0),
            .token_stride = PyArray_STRIDE(array, 1),
            .head_stride = PyArray_STRIDE(array, 2),
            .channel_stride = PyArray_DIM(array, 3) <= 1 ? 0 : PyArray_STRIDE(array, 3)};
}

// An nk_kv_strided_t and its lists, from the fields of nkernels._plain_cache.PlainCache.
struct PlainCache {
    std::vector<uint32_t> offsets;
    std::vector<uint32_t> lengths;
    nk_kv_strided_t cache{};

    explicit PlainCache(nb::handle given)
        : offsets(read_counts(given[3], "key_offsets")), lengths(read_counts(given[4], "key_lengths")) {
        PyArrayObject *const keys = as_array(given[0][0]);
        cache = {.size = sizeof cache,
                 .keys = read_rows(given[0]),
                 .values = read_rows(given[1]),
                 .segments = nb::cast<size_t>(given[2]),
                 .tokens = static_cast<size_t>(PyArray_DIM(keys, 1)),
                 .kv_heads = static_cast<size_t>(PyArray_DIM(keys, 2)),
                 .key_offsets = data_or_null(offsets),
                 .rows = nullptr,
                 .listed = 0,
                 .key_lengths = data_or_null(lengths),
                 .shared = nullptr,
                 .shared_bytes = 0};
        if (given[5].is_none()) return;
        cache.rows = static_cast<const int32_t *>(PyArray_DATA(as_array(given[5])));
        cache.listed = static_cast<size_t>(PyArray_DIM(as_array(given[5]), 1));
    }

    // The keys of each segment, or nothing if neither list was given.
    [[nodiscard]] std::vector<uint32_t> listed_lengths() const {
        if (!lengths.empty() || offsets.empty()) return lengths;
        std::vector<uint32_t> slots(cache.segments);
        for (size_t segment = 0; segment < slots.size(); ++segment)
            slots[segment] = offsets[segment + 1] - offsets[segment];
        return slots;
    }
};

// Returns (output, log-sum-exp or None).
nb::tuple attend(nb::handle source, nb::handle sequences, nb::handle layer_given, nb::handle q, size_t heads,
                 nb::handle query_offsets, bool has_unequal_slots, const nb::tuple &scoring_given, nb::handle out,
                 nb::handle dtype, nb::handle log_sum_exp, nb::handle round_to_bf16, Threads threads) {
    Call call(threads, read_flag(round_to_bf16, "round_to_bf16") ? NK_FLAG_ROUND_TO_BF16 : 0);
    Operand queries(q, "q");
    Scoring scoring(scoring_given, heads);
    const size_t tokens = queries.matrix.rows;
    Result output(out, dtype);
    Result sums{nb::none(), nb::none()};
    const bool wants_sums = read_flag(log_sum_exp, "log_sum_exp");
    if (wants_sums) sums.prepare(NK_TYPE_F32, {tokens}, {heads});
    const nk_output_t *sums_output = wants_sums ? sums.output() : nullptr;
    const auto prepare = [&](size_t segments, size_t value_depth) {
        output.prepare(NK_TYPE_F32, {tokens}, {heads * value_depth});
        output.keep_apart(queries);
        scoring.keep_apart_from(output);
        return scoring.for_batch(query_offsets, segments, tokens);
    };

    if (nb::isinstance<KeyStore>(source)) {
        const KeyStore held = nb::cast<const KeyStore &>(source);
        const nk_attention_info_t info = held.info();
        const nk_attention_t *settings = prepare(info.segments, info.value_depth);
        if (query_offsets.is_none()) check_equal_shares(tokens, held.lengths(), has_unequal_slots);
        call.run([&](const nk_options_t *options) {
            return nk_attention(&queries.matrix, held.buffer->data, settings, output.output(), sums_output, options);
        });
    } else if (nb::isinstance<nb::tuple>(source)) {
        const PlainCache plain(source);
        const nk_attention_t *settings = prepare(plain.cache.segments, plain.cache.values.depth);
        if (query_offsets.is_none()) check_equal_shares(tokens, plain.listed_lengths(), has_unequal_slots);
        call.run([&](const nk_options_t *options) {
            return nk_attention_strided(&queries.matrix, &plain.cache, settings, output.output(), sums_output, options);
        });
    } else {
        Pages &pages = nb::cast<Pages &>(source);
        const size_t layer = pages.read_layer(layer_given);
        const std::vector<int64_t> ids = sequences.is_none() ? pages.sequences() : read_list(sequences, "sequences");
        const nk_kv_pool_t pool = pages.pool(layer);
        const nk_attention_t *settings = prepare(ids.size(), pool.value_depth);
        const Pages::Snapshot held(pages, ids, layer);
        const nk_kv_table_t table = held.view();
        if (query_offsets.is_none()) check_equal_shares(tokens, {table.lengths, ids.size()}, false);
        call.run([&](const nk_options_t *options) {
            return nk_attention_paged(&queries.matrix, &pool, &table, settings, output.output(), sums_output, options);
        });
    }
    return nb::make_tuple(output.finish(), wants_sums ? sums.finish() : nb::none());
}

// `shards` holds at least one pair of an output and its log-sum-exp.
nb::tuple merge_shards(const nb::list &shards, nb::handle out, nb::handle dtype, Threads threads) {
    Result output(out, dtype);
    Result sums{nb::none(), nb::none()};
    std::vector<Operand> held;
    std::vector<nk_matrix_t> outputs;
    std::vector<nk_matrix_t> shard_sums;
    const auto read = [&](nb::handle given, const char *name) {
        Operand &operand = held.emplace_back(given, name);
        if (operand.matrix.type == NK_TYPE_F64) operand.convert_to(NK_TYPE_F32, threads);
        output.keep_apart(operand);
        return operand.matrix;
    };
    for (const nb::handle shard : shards) {
        outputs.push_back(read(shard[0], "an output"));
        shard_sums.push_back(read(shard[1], "a log-sum-exp"));
    }
    output.prepare(NK_TYPE_F32, {outputs.at(0).rows}, {outputs[0].columns});
    sums.prepare(NK_TYPE_F32, {shard_sums[0].rows}, {shard_sums[0].columns});
    Call(threads).run([&](const nk_options_t *options) {
        return nk_attention_merge(outputs.data(), shard_sums.data(), outputs.size(), output.output(), sums.output(),
                                  options);
    });
    return nb::make_tuple(output.finish(), sums.finish());
}

} // namespace

void bind_attention(nb::module_ &module) {
    bind_internal(module, "attend", attend);
    bind_internal(module, "merge_shards", merge_shards);
}

} // namespace nk::python
