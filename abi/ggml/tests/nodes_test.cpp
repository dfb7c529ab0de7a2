// The nodes that the plug-in takes, against ggml's reference on a copy of the same tensors. Run it with LD_PRELOAD.
#include "graph.hpp"
#include "support/catch.hpp"

#include <cmath>
#include <cstring>

namespace {

using Build = std::function<ggml_tensor *(Graph &)>;

constexpr double ggml_tolerance = 5e-4; // that of its test-backend-ops, for all three operations

// Returns the plug-in's result, which has the same bits on any number of threads.
Floats expect_like_ggml(const Build &build, bool should_be_taken = true, bool packs = true,
                        double tolerance = ggml_tolerance) {
    Graph reference(1, false);
    const Floats expected = reference.compute(build(reference), 1, true);
    Graph graph(1, packs);
    ggml_tensor *const node = build(graph);
    Floats actual = graph.compute(node, 1);
    CHECK(relative_error(actual, expected) <= tolerance);
    CHECK(is_taken(node) == should_be_taken);
    for (const int threads : {2, 3})
        if (const Floats again = graph.compute(node, threads); should_be_taken)
            CHECK(again == actual);
        else
            CHECK(relative_error(again, expected) <= tolerance);
    return actual;
}

std::vector<ggml_type> weight_types() {
    std::vector<ggml_type> types;
    for (int number = 0; number < GGML_TYPE_COUNT; ++number)
        if (const auto type = static_cast<ggml_type>(number);
            type == GGML_TYPE_F32 || (ggml_get_type_traits(type)->to_float != nullptr && type != GGML_TYPE_Q8_1))
            types.push_back(type);
    return types;
}

ggml_tensor *layer(Graph &graph, ggml_type type, int64_t columns, int64_t depth = 512) {
    ggml_tensor *const x = ggml_new_tensor_2d(graph.context(), GGML_TYPE_F32, depth, 512);
    return graph.weight(type, {depth, columns, 1, 1},
                        [&](ggml_tensor *w) { return ggml_mul_mat(graph.context(), w, x); });
}

Build product(ggml_type type, int64_t rows, int64_t columns = 75) {
    return [=](Graph &graph) {
        ggml_tensor *const w = layer(graph, type, columns);
        return ggml_mul_mat(graph.context(), w, graph.random(GGML_TYPE_F32, {512, rows, 1, 1}));
    };
}

bool is_packed(ggml_type type) {
    Graph graph(1, true);
    return is_in_the_plugin(layer(graph, type, 16));
}

struct Attention {
    int64_t tokens = 5;
    int64_t keys = 300;
    int64_t depth = 64;
    int64_t streams = 1;
    int64_t mask_streams = streams; // or 0 for no mask
    int64_t mask_heads = 1;
    int64_t window = 1000;
    ggml_type key_type = GGML_TYPE_F16;
    ggml_type value_type = key_type;
    float soft_cap = 0;
    float alibi_bias = 0;
    bool has_sinks = false;
    bool has_rows = false;
    bool is_by_head = false; // llama.cpp has the tokens outside the heads

    ggml_tensor *operator()(Graph &graph) const {
        constexpr int64_t heads = 6;
        const auto rows = [&](ggml_type type, int64_t length, int64_t count, int64_t outer) {
            return is_by_head
                       ? graph.random(type, {depth, length, count, outer})
                       : ggml_permute(graph.context(), graph.random(type, {depth, count, length, outer}), 0, 2, 1, 3);
        };
        ggml_tensor *const q = rows(GGML_TYPE_F32, tokens, heads, streams);
        ggml_tensor *const k = rows(key_type, keys, 2, has_rows ? 1 : streams);
        ggml_tensor *const v = rows(value_type, keys, 2, has_rows ? 1 : streams);
        // A causal window with holes, as other sequences leave them, and a bias on some keys.
        const auto entry = [&](int64_t key, int64_t row) {
            const int64_t age = keys - 10 - tokens + row % tokens - key;
            const bool is_hidden = age < 0 || age >= window || key % 7 == 3 || (key / 40 + row / tokens) % 5 == 1;
            return is_hidden ? -INFINITY : key % 50 == 0 ? 0.5F : 0;
        };
        ggml_tensor *const mask =
            mask_streams == 0 ? nullptr : graph.filled(GGML_TYPE_F16, {keys, tokens, mask_heads, mask_streams}, entry);
        const auto listed = [&](int64_t key, int64_t stream) {
            return static_cast<float>(key % 7 == 3 ? -1 : (key + 90 * stream) % keys);
        };
        ggml_tensor *const node =
            has_rows ? ggml_flash_attn_ext_rows(graph.context(), q, k, v, mask,
                                                graph.filled(GGML_TYPE_I32, {keys, streams, 1, 1}, listed), 0.4F,
                                                alibi_bias, soft_cap)
                     : ggml_flash_attn_ext(graph.context(), q, k, v, mask, 0.4F, alibi_bias, soft_cap);
        if (has_sinks) ggml_flash_attn_ext_add_sinks(node, graph.random(GGML_TYPE_F32, {heads, 1, 1, 1}));
        return node;
    }
};

} // namespace

TEST_CASE("Products of every weight type agree with ggml, packed and in place") {
    CHECK(is_packed(GGML_TYPE_Q4_K));
    for (const ggml_type type : weight_types()) {
        INFO(ggml_type_name(type));
        expect_like_ggml(product(type, 1, 700), is_packed(type));
        expect_like_ggml(product(type, 9), is_packed(type));
        expect_like_ggml(product(type, 3), false, false);
        CHECK(expect_like_ggml(product(type, 37)) == expect_like_ggml(product(type, 37), true, false));
    }
}

TEST_CASE("Products take batches of left rows in any order, and keep to a node's precision") {
    for (const bool is_permuted : {false, true})
        expect_like_ggml([=](Graph &graph) {
            ggml_tensor *const w = layer(graph, GGML_TYPE_Q8_0, 40);
            ggml_tensor *const x = graph.random(GGML_TYPE_F32, {512, 3, 4, 2});
            return ggml_mul_mat(graph.context(), w, is_permuted ? ggml_permute(graph.context(), x, 0, 2, 1, 3) : x);
        });
    for (const ggml_type type : {GGML_TYPE_Q4_0, GGML_TYPE_BF16}) {
        Graph graph(2, true);
        ggml_tensor *const node = product(type, 4)(graph);
        ggml_prec_set_src(node, GGML_PREC_F32, 1);
        const Floats actual = graph.compute(node, 2);
        ggml_tensor *const wide = ggml_cast(graph.context(), node->src[0], GGML_TYPE_F32);
        CHECK(relative_error(actual, graph.compute(ggml_mul_mat(graph.context(), wide, node->src[1]), 1, true)) <
              1e-11);
    }
}

TEST_CASE("A Hadamard hint and a batch of weights stay with ggml") {
    Graph graph(3, false);
    ggml_tensor *const node = product(GGML_TYPE_F32, 40, 512)(graph);
    CHECK(is_taken(node));
    ggml_mul_mat_set_hint(node, GGML_HINT_SRC0_IS_HADAMARD);
    CHECK(!is_taken(node));
    CHECK(!is_taken(ggml_mul_mat(graph.context(), graph.random(GGML_TYPE_F16, {64, 20, 2, 1}),
                                 graph.random(GGML_TYPE_F32, {64, 40, 2, 1}))));
}

TEST_CASE("Mixtures of experts agree with ggml, with skipped slots too") {
    for (const ggml_type type : {GGML_TYPE_Q4_K, GGML_TYPE_MXFP4, GGML_TYPE_IQ2_XS, GGML_TYPE_F16})
        for (const auto &[tokens, slots] : {std::pair<int64_t, int64_t>{1, 1}, {1, 3}, {50, 1}, {50, 3}}) {
            const Build build = [&, tokens = tokens, slots = slots](Graph &graph) {
                ggml_tensor *const x = graph.random(GGML_TYPE_F32, {256, slots, tokens, 1});
                ggml_tensor *const ranked =
                    graph.filled(GGML_TYPE_I32, {5, tokens, 1, 1}, [](int64_t slot, int64_t token) {
                        return static_cast<float>((slot + token) % 6 - 1);
                    });
                ggml_tensor *const ids = ggml_view_2d(graph.context(), ranked, 3, tokens, ranked->nb[1], 0);
                const auto use = [&](ggml_tensor *bank) { return ggml_mul_mat_id(graph.context(), bank, x, ids); };
                return use(graph.weight(type, {256, 45, 5, 1}, use));
            };
            CAPTURE(ggml_type_name(type), tokens, slots);
            expect_like_ggml(build, tokens > 1 || is_packed(type));
            expect_like_ggml(build, tokens > 1, false);
        }
}

TEST_CASE("A packed weight can be read back, and serves any other use") {
    for (const ggml_type type : weight_types()) {
        INFO(ggml_type_name(type));
        Graph plain(4, false), packed(4, true);
        ggml_tensor *const expected = product(type, 2)(plain);
        ggml_tensor *const node = product(type, 2)(packed);
        std::vector<char> bytes(ggml_nbytes(node->src[0]) - 100);
        ggml_backend_tensor_get(node->src[0], bytes.data(), 100, bytes.size());
        CHECK(std::memcmp(bytes.data(), static_cast<char *>(expected->src[0]->data) + 100, bytes.size()) == 0);
        const Floats before = packed.compute(node, 2);
        CHECK(packed.compute(node, 2, true) == plain.compute(expected, 2, true));
        CHECK(packed.compute(node, 2) == before);

        expect_like_ggml(
            [=](Graph &graph) {
                ggml_tensor *const ids = graph.filled(GGML_TYPE_I32, {3, 1, 1, 1},
                                                      [](int64_t at, int64_t) { return static_cast<float>(19 * at); });
                return ggml_get_rows(graph.context(), layer(graph, type, 40), ids);
            },
            false, true, 0);
        expect_like_ggml(
            [=](Graph &graph) {
                ggml_tensor *const w = layer(graph, type, 40);
                ggml_tensor *const some = ggml_view_2d(graph.context(), w, 256, 9, w->nb[1], 3 * w->nb[1]);
                return ggml_mul_mat(graph.context(), some, graph.random(GGML_TYPE_F32, {256, 2, 1, 1}));
            },
            false);
    }
}

TEST_CASE("Attention agrees with ggml over cache types, shapes and masks") {
    for (const ggml_type type : {GGML_TYPE_F16, GGML_TYPE_BF16, GGML_TYPE_F32, GGML_TYPE_Q8_0, GGML_TYPE_Q4_0})
        for (const int64_t tokens : {1, 70}) {
            CAPTURE(ggml_type_name(type), tokens);
            expect_like_ggml(Attention{.tokens = tokens, .keys = tokens == 1 ? 2304 : 256, .key_type = type});
        }
    const Attention variants[] = {{.depth = 80},
                                  {.depth = 576},
                                  {.streams = 3},
                                  {.tokens = 1, .streams = 3},
                                  {.streams = 4, .mask_streams = 1},
                                  {.streams = 2, .is_by_head = true},
                                  {.mask_streams = 0},
                                  {.window = 60},
                                  {.key_type = GGML_TYPE_Q8_0, .value_type = GGML_TYPE_F16},
                                  {.soft_cap = 2, .has_sinks = true},
                                  {.streams = 3, .has_rows = true}};
    for (const Attention &variant : variants) {
        CAPTURE(&variant - variants);
        expect_like_ggml(variant);
    }
}

TEST_CASE("Attention that the library lacks or refuses stays with ggml") {
    expect_like_ggml(Attention{.alibi_bias = 8}, false);
    expect_like_ggml(Attention{.mask_heads = 2}, false);
    expect_like_ggml(Attention{.key_type = GGML_TYPE_Q5_0}, false);
    expect_like_ggml(Attention{.depth = 1088}, false);
}

TEST_CASE("Two graphs run, for loading_test.sh to read the log", "[log]") {
    Graph graph(5, true);
    ggml_tensor *const node = product(GGML_TYPE_Q4_0, 2)(graph);
    CHECK(graph.compute(node, 1) == graph.compute(node, 1));
}
