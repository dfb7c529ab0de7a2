// How each call picks its arguments from a scene, and the list of what each must refuse.
#include "ops/attention/refusals.hpp"

#include <cmath>

namespace support {
namespace {

constexpr nk_status_t null = NK_ERROR_NULL_POINTER;
constexpr nk_status_t shape = NK_ERROR_SHAPE_MISMATCH;
constexpr nk_status_t range = NK_ERROR_OUT_OF_RANGE;
constexpr nk_status_t invalid = NK_ERROR_INVALID_OPTION;
constexpr nk_status_t unsupported = NK_ERROR_UNSUPPORTED_TYPE;
constexpr nk_status_t overlap = NK_ERROR_OVERLAP;

// Collects refusals for the calls that were last chosen.
struct Listing {
    std::vector<Refusal> all;
    std::vector<const SceneCall *> chosen;

    void choose(const std::vector<std::string> &names) {
        chosen.clear();
        for (const SceneCall &call : scene_calls())
            for (const std::string &name : names)
                if (call.name == name) chosen.push_back(&call);
    }

    template <class Spoil>
    void add(nk_status_t status, const char *argument, const Spoil &spoil, unsigned line = __builtin_LINE()) {
        for (const SceneCall *call : chosen) all.push_back({call, status, argument, spoil, line});
    }

    // For spoilers without captures, which then share one instance of std::function.
    void operator()(nk_status_t status, const char *argument, void (*spoil)(Scene &),
                    unsigned line = __builtin_LINE()) {
        add(status, argument, spoil, line);
    }
};

template <class Descriptor>
void list_descriptor(Listing &refuse, Descriptor Scene::*member, const char *name) {
    if (std::string(name) != "log_sum_exp") refuse.add(null, name, [=](Scene &s) { s.missing = &(s.*member); });
    refuse.add(null, name, [=](Scene &s) { (s.*member).data = nullptr; });
    refuse.add(NK_ERROR_STRIDE, name, [=](Scene &s) { (s.*member).row_stride -= 1; });
    refuse.add(NK_ERROR_SIZE_OVERFLOW, name, [=](Scene &s) { (s.*member).row_stride = PTRDIFF_MAX; });
    refuse.add(unsupported, name, [=](Scene &s) { (s.*member).type = 1000; });
}

void list_common(Listing &refuse) {
    for (const SceneCall &call : scene_calls()) {
        refuse.chosen = {&call};
        for (const auto &input : call.inputs) list_descriptor(refuse, input.first, input.second);
        for (const auto &output : call.outputs) {
            list_descriptor(refuse, output.first, output.second);
            refuse.add(invalid, output.second, [=](Scene &s) { (s.*output.first).reserved = 1; });
            if (call.name == "tile_copy" || call.name == "tile_zero" || call.name == "tile_fill") continue;
            refuse.add(unsupported, output.second, [=](Scene &s) { (s.*output.first).type = NK_TYPE_I8; });
        }
        refuse(invalid, "flags", [](Scene &s) { s.options.flags = NK_FLAG_MIRROR; });
        refuse(invalid, "size", [](Scene &s) { s.options.size = 1; });
        refuse(invalid, "part", [](Scene &s) { s.options.part = 1; });
        if (call.name.starts_with("tile")) refuse(invalid, "parts", [](Scene &s) { s.options.parts = 2; });
    }
}

void list_storing(Listing &refuse) {
    refuse.choose({"attention_pack"});
    refuse(range, "key_offsets", [](Scene &s) { s.key_offsets = {30, 20, 53}; });
    refuse(range, "key_offsets", [](Scene &s) { s.key_offsets[2] = 54; });
    refuse(range, "key_lengths", [](Scene &s) { s.key_lengths[0] = 21; });
    refuse(range, "key_lengths", [](Scene &s) { s.key_lengths[1] = UINT32_MAX; });
    refuse(shape, "kv_heads", [](Scene &s) { s.kv_heads = 3; });
    refuse(shape, "kv_heads", [](Scene &s) { s.kv_heads = 0; });
    refuse(shape, "segments", [](Scene &s) { s.missing = s.key_offsets.data(); }); // 53 rows in equal slots
    refuse(unsupported, "type", [](Scene &s) { s.type = NK_TYPE_F64; });
    refuse(unsupported, "type", [](Scene &s) { s.type = NK_TYPE_E5M2; });
    refuse(NK_ERROR_BUFFER_TOO_SMALL, "bytes", [](Scene &s) { s.bytes -= 1; });
    refuse(null, "packed", [](Scene &s) { s.target = nullptr; });
    refuse(overlap, "keys", [](Scene &s) { s.keys.data = s.target; });
    refuse(overlap, "values", [](Scene &s) { s.values.data = s.target; });

    refuse.choose({"attention_pack", "kv_append"});
    refuse(shape, "values", [](Scene &s) { s.values.rows -= 1; });
    refuse(shape, "values", [](Scene &s) { s.values.columns -= 1; });
    refuse(unsupported, "keys", [](Scene &s) { s.keys.type = NK_TYPE_U4; });

    refuse.choose({"kv_append"});
    refuse(shape, "keys", [](Scene &s) { s.keys.columns -= 2; });
    refuse(range, "token_offsets", [](Scene &s) { s.token_offsets = {21, 20, 53}; });
    refuse(range, "token_offsets", [](Scene &s) { s.token_offsets[2] = 52; });
    refuse(range, "lengths", [](Scene &s) { s.cache.lengths[1] = 32; }); // fewer than its new tokens
    refuse(overlap, "page_ids", [](Scene &s) { s.cache.page_id(1, 2) = s.cache.page_id(0, 1); });
    refuse(overlap, "page_ids", [](Scene &s) { s.cache.page_id(1, 2) = s.cache.page_id(1, 0); });
    refuse(overlap, "keys", [](Scene &s) { s.keys.data = s.cache.pool.data; });

    refuse.choose({"kv_append", "attention_paged"});
    refuse(range, "page_ids", [](Scene &s) { s.cache.page_id(1, 2) = -1; });
    refuse(range, "page_ids", [](Scene &s) { s.cache.page_id(1, 0) = INT32_MIN; });
    refuse(range, "page_ids", [](Scene &s) { s.cache.page_id(0, 1) = static_cast<std::int32_t>(s.cache.pool.pages); });
    refuse(range, "lengths", [](Scene &s) { s.cache.lengths[1] = UINT32_MAX; });
    refuse(null, "pool", [](Scene &s) { s.missing = &s.cache.pool; });
    refuse(null, "pool", [](Scene &s) { s.cache.pool.data = nullptr; });
    refuse(null, "table", [](Scene &s) { s.missing = &s.cache.table; });
    refuse(null, "lengths", [](Scene &s) { s.cache.table.lengths = nullptr; });
    refuse(null, "page_ids", [](Scene &s) { s.cache.table.page_ids = nullptr; });
    refuse(invalid, "size", [](Scene &s) { s.cache.pool.size = 1; });
    refuse(invalid, "size", [](Scene &s) { s.cache.table.size = 1; });
    refuse(invalid, "reserved", [](Scene &s) { s.cache.pool.reserved = 1; });
    refuse(invalid, "page_size", [](Scene &s) { s.cache.pool.page_size = 24; });
    refuse(invalid, "page_size", [](Scene &s) { s.cache.pool.page_size = 0; });
    refuse(unsupported, "type", [](Scene &s) { s.cache.pool.type = NK_TYPE_U8; });
    refuse(range, "key_depth", [](Scene &s) { s.cache.pool.key_depth = 1025; });
    refuse(NK_ERROR_SIZE_OVERFLOW, "pool", [](Scene &s) { s.cache.pool.pages = SIZE_MAX / 2; });
}

void list_attending(Listing &refuse) {
    refuse.choose({"attention"});
    refuse(null, "packed", [](Scene &s) { s.packed = nullptr; });
    refuse(NK_ERROR_NOT_A_PACK, "packed", [](Scene &s) { s.packed = s.square.data; });
    refuse(overlap, "packed", [](Scene &s) { s.output.data = s.stored.packed.data() + 200; });

    refuse.choose({"attention_paged"});
    refuse(overlap, "pool", [](Scene &s) { s.output.data = s.cache.pool.data; });

    refuse.choose({"attention", "attention_paged"});
    refuse(null, "attention", [](Scene &s) { s.missing = &s.attention; });
    refuse(invalid, "size", [](Scene &s) { s.attention.size = 1; });
    refuse(invalid, "reserved", [](Scene &s) { s.attention.reserved = 1; });
    refuse(shape, "heads", [](Scene &s) { s.attention.heads = 3, s.queries.columns = s.output.columns = 24; });
    refuse(shape, "heads", [](Scene &s) { s.attention.heads = 0; });
    refuse(shape, "segments", [](Scene &s) { s.attention.segments = 1, s.query_offsets[1] = 6; });
    refuse(range, "query_offsets", [](Scene &s) { s.query_offsets[0] = 3; });
    refuse(range, "query_offsets", [](Scene &s) { s.query_offsets[2] = 7; });
    refuse(range, "query_offsets", [](Scene &s) { s.query_offsets[2] = 5; });
    refuse(shape, "segments", [](Scene &s) {
        s.attention.query_offsets = nullptr;
        s.queries.rows = s.output.rows = s.log_sum_exp.rows = s.mask.rows = 5;
    });
    refuse(invalid, "band", [](Scene &s) { s.attention.band = 3; });
    refuse(invalid, "keys_before", [](Scene &s) { s.attention.keys_before = 1; });
    refuse(invalid, "keys_after", [](Scene &s) { s.attention.keys_after = 1; });
    refuse(invalid, "scale", [](Scene &s) { s.attention.scale = NAN; });
    refuse(invalid, "scale", [](Scene &s) { s.attention.scale = INFINITY; });
    refuse(invalid, "soft_cap", [](Scene &s) { s.attention.soft_cap = -1; });
    refuse(invalid, "soft_cap", [](Scene &s) { s.attention.soft_cap = INFINITY; });
    refuse(shape, "queries", [](Scene &s) { s.queries.columns -= 4; });
    refuse(unsupported, "queries", [](Scene &s) { s.queries.type = NK_TYPE_I4; });
    refuse(shape, "mask", [](Scene &s) { s.mask.columns = 32; });
    refuse(shape, "mask", [](Scene &s) { s.mask.rows = 4; });
    refuse(null, "mask", [](Scene &s) { s.mask.data = nullptr; });
    refuse(unsupported, "mask", [](Scene &s) { s.mask.type = NK_TYPE_E4M3; });
    refuse(overlap, "queries", [](Scene &s) { s.output.data = s.stored.queries.data(); });
    refuse(overlap, "mask", [](Scene &s) { s.output.data = const_cast<void *>(s.mask.data); });

    refuse.choose({"attention", "attention_paged", "attention_merge"});
    refuse(shape, "output", [](Scene &s) { s.output.rows -= 1; });
    refuse(shape, "output", [](Scene &s) { s.output.columns -= 4; });
    refuse(shape, "log_sum_exp", [](Scene &s) { s.log_sum_exp.columns -= 1; });
    refuse(unsupported, "log_sum_exp", [](Scene &s) { s.log_sum_exp.type = NK_TYPE_F16; });
    refuse(overlap, "log_sum_exp", [](Scene &s) { s.log_sum_exp.data = s.output.data; });

    refuse.choose({"attention_merge"});
    refuse(range, "shards", [](Scene &s) { s.shards = 0; });
    refuse(shape, "shard_log_sum_exps", [](Scene &s) { s.cosines.rows -= 1; });
    refuse(shape, "heads", [](Scene &s) { s.cosines.columns = s.log_sum_exp.columns = 3; });
    refuse(unsupported, "shard_outputs", [](Scene &s) { s.tile.type = NK_TYPE_I8; });
    refuse(unsupported, "shard_log_sum_exps", [](Scene &s) { s.cosines.type = NK_TYPE_BF16; });
    refuse(overlap, "output", [](Scene &s) {
        s.tile.data = s.square.data;
        s.output.data = static_cast<float *>(const_cast<void *>(s.square.data)) + 1;
    });
}

void list_steps(Listing &refuse) {
    refuse.choose({"rope"});
    refuse(null, "rope", [](Scene &s) { s.missing = &s.rope; });
    refuse(invalid, "size", [](Scene &s) { s.rope.size = 1; });
    refuse(invalid, "reserved", [](Scene &s) { s.rope.reserved = 1; });
    refuse(invalid, "pairing", [](Scene &s) { s.rope.pairing = 2; });
    refuse(shape, "heads", [](Scene &s) { s.rope.heads = 3; });
    refuse(shape, "heads", [](Scene &s) { s.rope.heads = 0; });
    refuse(shape, "depth", [](Scene &s) { s.output.columns = 28, s.cosines.columns = s.sines.columns = 3; });
    refuse(shape, "first", [](Scene &s) { s.rope.first = 1; });
    refuse(shape, "first", [](Scene &s) { s.rope.first = SIZE_MAX; });
    refuse(shape, "cosines", [](Scene &s) { s.cosines.rows = s.sines.rows = 5; });
    refuse(shape, "sines", [](Scene &s) { s.sines.columns = 3; });
    refuse(unsupported, "sines", [](Scene &s) { s.sines.type = NK_TYPE_F16; });
    refuse(overlap, "cosines", [](Scene &s) { s.cosines.data = s.output.data; });

    refuse.choose({"rope_angles"});
    refuse(range, "base", [](Scene &s) { s.base = 0; });
    refuse(range, "base", [](Scene &s) { s.base = INFINITY; });
    refuse(range, "factors", [](Scene &s) { s.factors[3] = -1; });
    refuse(range, "factors", [](Scene &s) { s.factors[3] = NAN; });
    refuse(range, "magnitude", [](Scene &s) { s.magnitude = NAN; });
    refuse(shape, "sines", [](Scene &s) { s.grid.rows = 5; });
    refuse(overlap, "sines", [](Scene &s) { s.grid.data = s.log_sum_exp.data; });

    refuse.choose({"tile_multiply_add"});
    refuse(shape, "b", [](Scene &s) { s.square.columns -= 1; });
    refuse(unsupported, "b", [](Scene &s) { s.square.type = NK_TYPE_I32; });
    refuse(unsupported, "c", [](Scene &s) { s.tile.type = s.square.type = NK_TYPE_I8; });
    refuse(unsupported, "a", [](Scene &s) { s.tile.type = NK_TYPE_I8; });
    refuse(shape, "c", [](Scene &s) { s.output.rows -= 1; });
    refuse(overlap, "c", [](Scene &s) { s.tile.data = s.output.data; });
    refuse.choose({"tile_copy"});
    refuse(shape, "target", [](Scene &s) { s.output.rows -= 1; });
    refuse.choose({"tile_scale_mask"});
    refuse(shape, "mask", [](Scene &s) { s.tile.rows = 2; });
    refuse(shape, "mask", [](Scene &s) { s.tile.columns -= 1; });
    refuse(unsupported, "mask", [](Scene &s) { s.tile.type = NK_TYPE_E5M2; });
    refuse.choose({"tile_row_max", "tile_row_sum"});
    refuse(unsupported, "tile", [](Scene &s) { s.queries.type = NK_TYPE_F16; });
    refuse.choose({"tile_row_max", "tile_softmax_step", "tile_masked_softmax_step", "tile_write_results"});
    refuse(null, "maxima", [](Scene &s) { s.maxima = nullptr; });
    refuse.choose({"tile_row_sum", "tile_softmax_step", "tile_masked_softmax_step", "tile_write_results"});
    refuse(null, "sums", [](Scene &s) { s.sums = nullptr; });
    refuse.choose({"tile_exp_difference"});
    refuse(null, "bases", [](Scene &s) { s.maxima = nullptr; });
    refuse.choose({"tile_multiply_rows"});
    refuse(null, "factors", [](Scene &s) { s.alphas = nullptr; });
    refuse.choose({"tile_divide_rows"});
    refuse(null, "divisors", [](Scene &s) { s.sums = nullptr; });
    refuse.choose({"tile_masked_softmax_step"});
    refuse(shape, "mask", [](Scene &s) { s.queries.rows = 2; });
    refuse(unsupported, "mask", [](Scene &s) { s.queries.type = NK_TYPE_E5M2; });
    refuse(overlap, "mask", [](Scene &s) { s.queries.data = s.output.data; });
    refuse.choose({"tile_softmax_step", "tile_masked_softmax_step"});
    refuse(overlap, "sums", [](Scene &s) { s.sums = static_cast<float *>(s.output.data); });
    refuse(null, "alphas", [](Scene &s) { s.alphas = nullptr; });
    refuse(shape, "weights", [](Scene &s) { s.output.columns -= 1; });
    refuse.choose({"tile_write_results"});
    refuse(shape, "output", [](Scene &s) { s.output.columns -= 1; });
    refuse(shape, "log_sum_exp", [](Scene &s) { s.column.rows -= 1; });
}

} // namespace

Scene::Scene()
    : stored(random_attention(random, {NK_TYPE_F32}, {4, 2, 8}, {{2, 20}, {4, 33}}, causal)),
      cache(stored.problem, 16, random),
      new_pack(stored.packed.size()), results{Stored(random.matrix(NK_TYPE_F32, 6, 32)),
                                              Stored(random.matrix(NK_TYPE_F32, 6, 4))} {
    std::copy(key_lengths.begin(), key_lengths.end(), cache.lengths.begin());
    attention.query_offsets = query_offsets.data();
    attention.mask = &mask;
}

const Stored &Scene::own(std::size_t rows, std::size_t columns) {
    return owned.emplace_back(Matrix(NK_TYPE_F32, rows, columns, {2}));
}

Bytes Scene::memory() const {
    Bytes all;
    const auto add = [&](const void *data, std::size_t size) {
        all.insert(all.end(), static_cast<const std::uint8_t *>(data), static_cast<const std::uint8_t *>(data) + size);
    };
    for (const Buffer *buffer : {&new_pack, &stored.packed, &cache.pages}) add(buffer->data(), buffer->size());
    for (const Stored *matrix : {&results.output, &results.log_sum_exp, &stored.queries})
        add(matrix->data(), matrix->input()->rows * matrix->stride());
    for (const Stored &matrix : owned) add(matrix.data(), matrix.input()->rows * matrix.stride());
    return all;
}

const std::vector<SceneCall> &scene_calls() {
    using S = const Scene &;
    static const std::vector<SceneCall> calls = {
        {"attention_pack",
         [](S s) {
             return nk_attention_pack(s.give(s.keys), s.give(s.values), s.kv_heads, s.give(s.key_offsets[0]),
                                      s.key_lengths.data(), s.segments, s.type, s.target, s.bytes, &s.options);
         },
         {{&Scene::keys, "keys"}, {&Scene::values, "values"}},
         {}},
        {"kv_append",
         [](S s) {
             return nk_kv_append(s.give(s.cache.pool), s.give(s.cache.table), s.give(s.keys), s.give(s.values),
                                 s.token_offsets.data(), &s.options);
         },
         {{&Scene::keys, "keys"}, {&Scene::values, "values"}},
         {}},
        {"attention",
         [](S s) {
             return nk_attention(s.give(s.queries), s.packed, s.give(s.attention), s.give(s.output), &s.log_sum_exp,
                                 &s.options);
         },
         {{&Scene::queries, "queries"}},
         {{&Scene::output, "output"}, {&Scene::log_sum_exp, "log_sum_exp"}}},
        {"attention_paged",
         [](S s) {
             return nk_attention_paged(s.give(s.queries), s.give(s.cache.pool), s.give(s.cache.table),
                                       s.give(s.attention), s.give(s.output), &s.log_sum_exp, &s.options);
         },
         {{&Scene::queries, "queries"}},
         {{&Scene::output, "output"}, {&Scene::log_sum_exp, "log_sum_exp"}}},
        {"attention_merge",
         [](S s) {
             return nk_attention_merge(s.give(s.tile), s.give(s.cosines), s.shards, s.give(s.output), &s.log_sum_exp,
                                       &s.options);
         },
         {{&Scene::tile, "shard_outputs"}, {&Scene::cosines, "shard_log_sum_exps"}},
         {{&Scene::output, "output"}, {&Scene::log_sum_exp, "log_sum_exp"}}},
        {"rope",
         [](S s) { return nk_rope(s.give(s.output), s.give(s.cosines), s.give(s.sines), s.give(s.rope), &s.options); },
         {{&Scene::cosines, "cosines"}, {&Scene::sines, "sines"}},
         {{&Scene::output, "x"}}},
        {"rope_angles",
         [](S s) {
             return nk_rope_angles(nullptr, s.base, s.factors.data(), s.magnitude, s.give(s.log_sum_exp),
                                   s.give(s.grid), &s.options);
         },
         {},
         {{&Scene::log_sum_exp, "cosines"}, {&Scene::grid, "sines"}}},
        {"tile_multiply_add",
         [](S s) { return nk_tile_multiply_add(s.give(s.tile), s.give(s.square), s.give(s.output), &s.options); },
         {{&Scene::tile, "a"}, {&Scene::square, "b"}},
         {{&Scene::output, "c"}}},
        {"tile_copy",
         [](S s) { return nk_tile_copy(s.give(s.tile), s.give(s.output), &s.options); },
         {{&Scene::tile, "source"}},
         {{&Scene::output, "target"}}},
        {"tile_zero", [](S s) { return nk_tile_zero(s.give(s.output), &s.options); }, {}, {{&Scene::output, "tile"}}},
        {"tile_fill",
         [](S s) { return nk_tile_fill(s.give(s.output), 2, &s.options); },
         {},
         {{&Scene::output, "tile"}}},
        {"tile_scale_band",
         [](S s) { return nk_tile_scale_band(s.give(s.output), 2, 0, 1, 1, &s.options); },
         {},
         {{&Scene::output, "scores"}}},
        {"tile_scale_mask",
         [](S s) { return nk_tile_scale_mask(s.give(s.output), 2, s.give(s.tile), &s.options); },
         {{&Scene::tile, "mask"}},
         {{&Scene::output, "scores"}}},
        {"tile_row_max",
         [](S s) { return nk_tile_row_max(s.give(s.queries), nullptr, s.maxima, &s.options); },
         {{&Scene::queries, "tile"}},
         {}},
        {"tile_row_sum",
         [](S s) { return nk_tile_row_sum(s.give(s.queries), s.sums, &s.options); },
         {{&Scene::queries, "tile"}},
         {}},
        {"tile_exp_difference",
         [](S s) { return nk_tile_exp_difference(s.give(s.output), s.maxima, &s.options); },
         {},
         {{&Scene::output, "tile"}}},
        {"tile_multiply_rows",
         [](S s) { return nk_tile_multiply_rows(s.give(s.output), s.alphas, &s.options); },
         {},
         {{&Scene::output, "tile"}}},
        {"tile_divide_rows",
         [](S s) { return nk_tile_divide_rows(s.give(s.output), s.sums, &s.options); },
         {},
         {{&Scene::output, "tile"}}},
        {"tile_softmax_step",
         [](S s) {
             return nk_tile_softmax_step(s.give(s.tile), s.maxima, s.sums, s.give(s.output), s.alphas, &s.options);
         },
         {{&Scene::tile, "scores"}},
         {{&Scene::output, "weights"}}},
        {"tile_masked_softmax_step",
         [](S s) {
             return nk_tile_masked_softmax_step(s.give(s.tile), 2, 0, 1, 1, &s.queries, s.maxima, s.sums,
                                                s.give(s.output), s.alphas, &s.options);
         },
         {{&Scene::tile, "scores"}},
         {{&Scene::output, "weights"}}},
        {"tile_write_results",
         [](S s) {
             return nk_tile_write_results(s.give(s.tile), s.maxima, s.sums, s.give(s.output), &s.column, &s.options);
         },
         {{&Scene::tile, "accumulator"}},
         {{&Scene::output, "output"}, {&Scene::column, "log_sum_exp"}}},
    };
    return calls;
}

std::vector<Refusal> refusals() {
    Listing listing;
    for (const auto list : {list_common, list_storing, list_attending, list_steps}) list(listing);
    return listing.all;
}

} // namespace support
