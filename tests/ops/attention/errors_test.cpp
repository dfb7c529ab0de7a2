// Each bad argument of attention has its status and a message that names it, and nothing is written.
#include "ops/attention/refusals.hpp"
#include "support/attention_typed.hpp"
#include "support/expect.hpp"

#include <algorithm>
#include <thread>
#include <utility>

using namespace support;

namespace {

constexpr nk_status_t null = NK_ERROR_NULL_POINTER;
constexpr nk_status_t mismatch = NK_ERROR_TYPE_MISMATCH;
constexpr std::size_t huge = std::size_t{1} << 40;

// Reports from another thread than the test's count as -1.
struct Progress {
    std::vector<double> reports;
    std::size_t allowed = SIZE_MAX;
    std::thread::id caller = std::this_thread::get_id();

    static std::int32_t hear(void *context, double done) {
        auto *self = static_cast<Progress *>(context);
        self->reports.push_back(std::this_thread::get_id() == self->caller ? done : -1);
        return self->reports.size() > self->allowed ? 1 : 0;
    }

    nk_options_t options(const nk_executor_t *executor) {
        nk_options_t result = make_options(0, executor);
        result.progress = hear;
        result.progress_context = this;
        return result;
    }
};

} // namespace

TEST_CASE("The general calls of attention refuse each bad argument", "[attention][bad-input][once]") {
    for (const SceneCall &call : scene_calls()) {
        const Scene scene;
        const Bytes before = scene.memory();
        succeed(call.invoke(scene));
        CHECK((scene.memory() != before));
    }
    for (const Refusal &refusal : refusals()) {
        CAPTURE(refusal.call->name, refusal.line);
        Scene scene;
        refusal.spoil(scene);
        const Bytes before = scene.memory();
        expect_error(refusal.call->invoke(scene), refusal.status, refusal.argument);
        CHECK((scene.memory() == before));
    }
}

TEST_CASE("The typed calls of attention refuse each bad argument", "[attention][bad-input][once]") {
    Random random(541);
    for (const nk_type_t type : cache_types) {
        const StoredAttention stored(random_attention(random, {type}, {4, 2, 8}, {{2, 20}, {4, 33}}));
        const StoredAttended results = stored.make_results();
        const Buffer target(stored.packed.size());
        using Typed = TypedAttention;
        const auto refuse = [&](bool packing, nk_status_t status, const char *argument, void (*spoil)(Typed &)) {
            Typed typed(stored, results);
            if (packing) typed.packed = target.data();
            spoil(typed);
            expect_error(packing ? typed.pack() : typed.attend(), status, argument);
        };
        static const Offsets falling = {5, 2, 6};
        static const Offsets overlong = {21, 33};
        refuse(true, NK_ERROR_OUT_OF_RANGE, "key_offsets", [](Typed &t) { t.key_offsets = falling.data(); });
        refuse(true, NK_ERROR_OUT_OF_RANGE, "key_lengths", [](Typed &t) { t.key_lengths = overlong.data(); });
        refuse(true, NK_ERROR_OUT_OF_RANGE, "depth",
               [](Typed &t) { t.depth = 1025, t.key_stride = t.value_stride = 9000; });
        refuse(true, null, "key_offsets", [](Typed &t) { t.key_offsets = nullptr; });
        refuse(true, null, "keys", [](Typed &t) { t.keys = nullptr; });
        refuse(true, null, "values", [](Typed &t) { t.values = nullptr; });
        refuse(true, null, "packed", [](Typed &t) { t.packed = nullptr; });
        refuse(true, NK_ERROR_STRIDE, "values", [](Typed &t) { t.value_stride -= 1; });
        refuse(false, NK_ERROR_OUT_OF_RANGE, "query_offsets", [](Typed &t) { t.query_offsets = falling.data(); });
        refuse(false, NK_ERROR_OUT_OF_RANGE, "query_offsets", [](Typed &t) { t.tokens = 5; });
        refuse(false, NK_ERROR_SHAPE_MISMATCH, "heads", [](Typed &t) { t.heads = 3; });
        refuse(false, NK_ERROR_SHAPE_MISMATCH, "kv_heads", [](Typed &t) { t.kv_heads = 1; });
        refuse(false, NK_ERROR_SHAPE_MISMATCH, "depth", [](Typed &t) { t.depth = 4; });
        refuse(false, mismatch, "packed", [](Typed &t) { t.type = t.type == NK_TYPE_I8 ? NK_TYPE_E4M3 : NK_TYPE_I8; });
        refuse(false, null, "queries", [](Typed &t) { t.queries = nullptr; });
        refuse(false, null, "packed", [](Typed &t) { t.packed = nullptr; });
        refuse(false, null, "output", [](Typed &t) { t.output = nullptr; });
        refuse(false, NK_ERROR_STRIDE, "queries", [](Typed &t) { t.query_stride -= 1; });
        refuse(false, NK_ERROR_STRIDE, "output", [](Typed &t) { t.output_stride -= 1; });
        expect_error(Typed(stored, results).pack_size(1, nullptr), null, "bytes");
        CHECK((is_poison(target.read()) && difference(results.read(), stored.make_results().read()).empty()));

        if (type == NK_TYPE_I8) continue;
        const Stored grid(Matrix(NK_TYPE_F32, 6, 16, {2}));
        const nk_output_t x = *stored.queries.output();
        expect_error(typed_rope(x, 32, grid.data(), grid.data()), NK_ERROR_SHAPE_MISMATCH, "depth");
        expect_error(typed_rope(x, 4, nullptr, grid.data()), null, "cos");
        expect_error(typed_rope(x, 4, grid.data(), nullptr), null, "sin");
        expect_same(stored.queries.read(), stored.problem.queries);
    }
}

TEST_CASE("Sizes, descriptions and page copies refuse bad arguments", "[attention][bad-input][once]") {
    const Scene scene;
    const Bytes before = scene.memory();
    std::size_t bytes = 7;
    constexpr nk_status_t range = NK_ERROR_OUT_OF_RANGE;
    expect_error(nk_attention_pack_size(NK_TYPE_U8, 1, 1, 1, 1, 1, &bytes), NK_ERROR_UNSUPPORTED_TYPE, "type");
    expect_error(nk_attention_pack_size(NK_TYPE_F32, 1, 1025, 1, 1, 1, &bytes), range, "key_depth");
    expect_error(nk_attention_pack_size(NK_TYPE_F32, 1, 1, 1025, 1, 1, &bytes), range, "value_depth");
    expect_error(nk_attention_pack_size(NK_TYPE_F32, 1, 1, 1, huge, 1, &bytes), NK_ERROR_SIZE_OVERFLOW, "tokens");
    expect_error(nk_attention_pack_size(NK_TYPE_F32, 1, 1, 1, 1, huge, &bytes), NK_ERROR_SIZE_OVERFLOW, "segments");
    expect_error(nk_attention_pack_size(NK_TYPE_F32, huge, 1024, 1024, UINT32_MAX, 1, &bytes), NK_ERROR_SIZE_OVERFLOW,
                 "kv_heads");
    expect_error(nk_attention_pack_size(NK_TYPE_F32, 1, 1, 1, 1, 1, nullptr), null, "bytes");

    nk_kv_pool_t pool = scene.cache.pool;
    expect_error(nk_kv_copy_page(&pool, pool.pages, 0), range, "source");
    expect_error(nk_kv_copy_page(&pool, 0, SIZE_MAX), range, "target");
    expect_error(nk_kv_copy_page(nullptr, 0, 1), null, "pool");
    expect_error(nk_kv_page_bytes(nullptr, &bytes), null, "pool");
    expect_error(nk_kv_page_bytes(&pool, nullptr), null, "bytes");
    pool.page_size = SIZE_MAX - 15;
    expect_error(nk_kv_page_bytes(&pool, &bytes), NK_ERROR_SIZE_OVERFLOW, "page_size");

    nk_attention_info_t info{};
    Offsets lengths = {7, 7, 7};
    expect_error(nk_attention_packed_info(scene.packed, &info), NK_ERROR_INVALID_OPTION, "size");
    expect_error(nk_attention_packed_info(scene.packed, nullptr), null, "info");
    expect_error(nk_attention_packed_lengths(scene.packed, lengths.data(), 3), NK_ERROR_SHAPE_MISMATCH, "segments");
    expect_error(nk_attention_packed_lengths(scene.packed, nullptr, 2), null, "lengths");
    expect_error(nk_attention_packed_shape(nullptr, &bytes, &bytes, &bytes), null, "packed");
    CHECK((bytes == 7 && lengths == Offsets{7, 7, 7} && info.bytes == 0 && scene.memory() == before));

    const Stored wide(Matrix(NK_TYPE_F32, 1, 1026));
    const Stored grid(Matrix(NK_TYPE_F32, 1, 513));
    const nk_rope_t rope{sizeof rope, 1, NK_PAIRING_SPLIT_HALF, 0, 0};
    expect_error(nk_rope(wide.output(), grid.input(), grid.input(), &rope, nullptr), range, "pairs");
    expect_error(nk_attention_pack(wide.input(), grid.input(), 1, nullptr, nullptr, 1, NK_TYPE_F32, scene.target,
                                   scene.bytes, nullptr),
                 range, "depth");
}

TEST_CASE("Matrix calls refuse an attention pack, and attention calls a matrix pack", "[attention][bad-input][once]") {
    const Scene scene;
    const Bytes before = scene.memory();
    void *attention = scene.stored.packed.data();
    nk_matrix_t view{attention, NK_TYPE_F32, NK_STORAGE_PACKED, 32, 32, 0, 0, 0};
    std::size_t extent = 0;
    expect_error(nk_dots(&scene.tile, &view, &scene.output, nullptr), mismatch, "b");
    expect_error(nk_tile_multiply_add(&scene.tile, &view, &scene.output, nullptr), mismatch, "b");
    for (const auto &call : std::vector<std::function<nk_status_t()>>{
             [&] { return nk_packed_view(attention, &view); },
             [&] { return nk_dots_packed_shape(attention, &extent, &extent); },
             [&] { return nk_packed_append(attention, &scene.tile, nullptr); },
             [&] { return nk_packed_replace(attention, 0, &scene.tile, nullptr); },
             [&] { return nk_packed_swap_remove(attention, 0); }, [&] { return nk_packed_truncate(attention, 0); },
             [&] { return nk_packed_reserve(attention, 60, scene.target, scene.bytes); }})
        expect_error(call(), mismatch, "packed");

    const Stored matrix(scene.stored.problem.keys, {Order::pack});
    nk_attention_info_t info{};
    info.size = sizeof info;
    Offsets lengths(2);
    TypedAttention typed(scene.stored, scene.results);
    typed.packed = matrix.data();
    expect_error(typed.attend(), mismatch, "packed");
    expect_error(nk_attention(&scene.queries, matrix.data(), &scene.attention, &scene.output, nullptr, nullptr),
                 mismatch, "packed");
    expect_error(nk_attention_packed_info(matrix.data(), &info), mismatch, "packed");
    expect_error(nk_attention_packed_lengths(matrix.data(), lengths.data(), 2), mismatch, "packed");
    expect_error(nk_attention_packed_shape(matrix.data(), &extent, &extent, &extent), mismatch, "packed");
    CHECK((extent == 0 && info.bytes == 0 && scene.memory() == before));
}

TEST_CASE("Attention reports progress up to 1 on the calling thread, and can be cancelled", "[attention][once]") {
    const Pool pool = make_pool(3);
    const auto check = [&](const Call &call) {
        for (const nk_executor_t *executor : {nk_pool_executor(nullptr), nk_pool_executor(pool.get())}) {
            Progress progress;
            const nk_options_t options = progress.options(executor);
            succeed(call(&options));
            const std::vector<double> reports = std::exchange(progress.reports, {});
            CHECK((!reports.empty() && reports.front() >= 0 && reports.back() == 1 &&
                   std::is_sorted(reports.begin(), reports.end())));
            progress.allowed = 0;
            expect_error(call(&options), NK_ERROR_CANCELLED, "progress");
            CHECK(progress.reports.size() == 1);
        }
    };
    for (const SceneCall &call : scene_calls()) {
        if (call.name.starts_with("tile")) continue;
        CAPTURE(call.name);
        Scene scene;
        check([&](const nk_options_t *options) {
            scene.options = *options;
            return call.invoke(scene);
        });
    }

    Random random(542);
    for (const Segment &segment : {Segment{1, 60'000}, Segment{300, 2000}}) {
        const StoredAttention stored(random_attention(random, {NK_TYPE_F32}, {2, 1, 4}, {segment}));
        const StoredAttended results = stored.make_results();
        check([&](const nk_options_t *options) { return stored.call(results, options); });
    }
}
