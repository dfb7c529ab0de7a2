// Rows and keys without depth take no memory, so a few bytes can claim any number of them. No call may walk them all.
#include "support/expect.hpp"
#include "support/threads.hpp"

#include <cmath>
#include <cstring>

using namespace support;

namespace {

constexpr std::size_t countless = std::size_t{1} << 60;

nk_matrix_t hollow(std::size_t rows) { return {nullptr, NK_TYPE_F32, NK_STORAGE_STRIDED, rows, 0, 0, 0, 0}; }

template <class Element, std::size_t count>
nk_output_t output_of(std::array<Element, count> &elements, nk_type_t type, std::size_t rows) {
    return {elements.data(), type, 0, rows, count / rows, static_cast<std::ptrdiff_t>(sizeof elements / rows), 0};
}

} // namespace

TEST_CASE("Among countless rows without depth, the first k win", "[search][hollow][once]") {
    const nk_matrix_t queries = hollow(2);
    const nk_matrix_t vectors = hollow(countless);
    for (const nk_metric_t metric : {NK_METRIC_DOT, NK_METRIC_ANGULAR, NK_METRIC_EUCLIDEAN}) {
        std::array<float, 6> values = {1, 1, 1, 1, 1, 1};
        std::array<std::int64_t, 6> ids{};
        const nk_output_t value_output = output_of(values, NK_TYPE_F32, 2);
        const nk_output_t id_output = output_of(ids, NK_TYPE_I64, 2);
        const nk_search_t search{sizeof search, metric, 0, 5, nullptr, 0};
        succeed(nk_search(&queries, &vectors, &search, &value_output, &id_output, nullptr));
        CHECK(values == std::array<float, 6>{});
        CHECK(ids == std::array<std::int64_t, 6>{5, 6, 7, 5, 6, 7});

        const nk_matrix_t few = hollow(8);
        const std::uint8_t filter = 0xA0;
        const nk_search_t filtered{sizeof filtered, metric, 0, 0, &filter, 0};
        succeed(nk_search(&queries, &few, &filtered, &value_output, &id_output, nullptr));
        CHECK(ids == std::array<std::int64_t, 6>{5, 7, -1, 5, 7, -1});
    }
}

TEST_CASE("MaxSim scores countless tokens without depth", "[maxsim][hollow][once]") {
    const nk_matrix_t tokens = hollow(countless);
    const std::array<std::size_t, 3> offsets = {0, 0, countless};
    std::array<float, 4> scores = {1, 1, 1, 1};
    const nk_output_t output = output_of(scores, NK_TYPE_F32, 2);
    succeed(nk_maxsim(&tokens, offsets.data(), &tokens, offsets.data(), &output, nullptr));
    CHECK(scores == std::array<float, 4>{0, 0, -INFINITY, 0});
}

TEST_CASE("Keys without depth take room in a pack and in a page", "[attention][hollow][once]") {
    constexpr std::size_t keys = std::size_t{1} << 31;
    for (const nk_type_t type : {NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16, NK_TYPE_E4M3, NK_TYPE_I8}) {
        std::size_t bytes = 0;
        succeed(nk_attention_pack_size(type, 1, 0, 0, keys, 1, &bytes));
        CHECK(bytes > keys);
        const nk_kv_pool_t pool{sizeof pool, nullptr, 1, keys, type, 0, 1, 0, 0};
        succeed(nk_kv_page_bytes(&pool, &bytes));
        CHECK(bytes > keys);

        const nk_matrix_t one = hollow(1);
        succeed(nk_attention_pack_size(type, 1, 0, 0, 1, 1, &bytes));
        const Buffer pack(bytes);
        succeed(nk_attention_pack(&one, &one, 1, nullptr, nullptr, 1, type, pack.data(), bytes, nullptr));
        const nk_options_t options = make_options(NK_FLAG_STRUCTURE_ONLY);
        succeed(nk_packed_verify(pack.data(), bytes, &options));
        for (const std::size_t field : {24, 40}) std::memcpy(pack.data() + field, &keys, sizeof keys); // rows, capacity
        expect_error(nk_packed_verify(pack.data(), bytes, &options), NK_ERROR_PACK_CORRUPT, "packed");
    }
}

TEST_CASE("A box without depth packs whatever its other extents are", "[layout][hollow][once]") {
    nk_layout_t layout{};
    layout.size = sizeof layout;
    succeed(nk_layout_init(&layout, 3));
    succeed(nk_layout_add_axis(&layout, 0, 1));
    float element = 1;
    const std::size_t extents[] = {1, 0, 4 * countless}; // the last one's bytes overflow
    const nk_box_t box{sizeof box, &layout, &element, sizeof element, NK_TYPE_F32, 0, {}, extents, 0, {}, 0, {}, 0};
    const Bytes expected = pack(Stored(Matrix(NK_TYPE_F32, 1, 0)));
    const Buffer packed(expected.size());
    succeed(nk_layout_pack(&box, 1, NK_TYPE_NONE, 0, packed.data(), packed.size(), nullptr));
    expect_same(packed.read(), expected);
}
