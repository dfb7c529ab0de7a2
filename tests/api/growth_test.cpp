// Every struct that starts with its size, as an earlier or a later version of the headers would pass it. Each ends at a
// guard page, so an access beyond its size faults.
#include "support/encoded.hpp"
#include "support/expect.hpp"
#include "support/layout.hpp"

#include <cstring>

using namespace support;

namespace {

constexpr std::size_t word = sizeof(std::size_t);
constexpr std::size_t added = 2 * word; // by the later version

std::vector<std::size_t> unset_sizes(std::size_t known) { return {0, known + 4, 4096 + word, SIZE_MAX}; }

// The bytes of a struct, cut or padded with zeros to `length`, with `size` as its first field.
Bytes resized(Bytes bytes, std::size_t length, std::size_t size) {
    bytes.resize(length);
    std::memcpy(bytes.data(), &size, word);
    return bytes;
}

// Small operands for calls of every family. Each byte 0x3F is an ordinary value in any type.
struct Scene {
    const Bytes start = Bytes(2048, 0x3F);
    const Buffer input{start};
    const Buffer output{start};

    [[nodiscard]] nk_matrix_t in(nk_type_t type = NK_TYPE_F32, std::size_t columns = 4) const {
        return {input.data(), type, NK_STORAGE_STRIDED, 2, columns, 32, 0, 0};
    }

    [[nodiscard]] nk_output_t out(nk_type_t type = NK_TYPE_F32, std::size_t columns = 4, std::size_t at = 0) const {
        return {output.data() + at, type, 0, 2, columns, 32, 0};
    }

    // `call` passes the struct, and writes to the output.
    void check_reading(const std::string &name, const Bytes &whole,
                       const std::function<nk_status_t(const void *)> &call) const {
        CAPTURE(name);
        const auto outcome = [&](const Bytes &given) {
            std::memcpy(output.data(), start.data(), start.size());
            const nk_status_t status = call(Buffer(given).data());
            return std::pair(status, output.read());
        };
        const auto refuses = [&](const Bytes &given) {
            const auto [status, written] = outcome(given);
            expect_error(status, NK_ERROR_INVALID_OPTION, name);
            expect_same(written, start);
        };
        const auto usual = outcome(whole);
        succeed(usual.first);
        CHECK((usual.second != start));

        for (std::size_t size = word; size < whole.size(); size += word) {
            CAPTURE(size);
            const Bytes earlier = resized(whole, size, size);
            CHECK((outcome(earlier) == outcome(resized(earlier, whole.size(), whole.size()))));
        }
        Bytes later = resized(whole, whole.size() + added, whole.size() + added);
        CHECK((outcome(later) == usual));
        for (const std::size_t at : {whole.size(), later.size() - 1}) {
            later[at] = 1;
            refuses(later);
            later[at] = 0;
        }
        for (const std::size_t size : unset_sizes(whole.size())) refuses(resized(whole, whole.size(), size));
    }

    template <class Struct, class Call>
    void reads(const std::string &name, const Struct &value, const Call &call) const {
        const auto *bytes = reinterpret_cast<const std::uint8_t *>(&value);
        check_reading(name, {bytes, bytes + sizeof value},
                      [&](const void *given) { return call(static_cast<const Struct *>(given)); });
    }
};

void check_filling(const std::string &name, std::size_t known, const std::function<nk_status_t(void *)> &call,
                   nk_status_t expected) {
    CAPTURE(name);
    const auto blank = [](std::size_t length, std::size_t size) {
        return resized(Bytes(length, poison), length, size);
    };
    const Buffer whole(blank(known, known));
    REQUIRE(call(whole.data()) == expected);
    for (std::size_t size = 2 * word; size <= known + added; size += word) {
        CAPTURE(size);
        const Buffer given(blank(size, size));
        CHECK(call(given.data()) == expected);
        expect_same(given.read(), resized(whole.read(), size, size));
    }
    for (const std::size_t size : unset_sizes(known)) {
        const Buffer given(blank(known, size));
        expect_error(call(given.data()), NK_ERROR_INVALID_OPTION, name);
        expect_same(given.read(), blank(known, size));
    }
}

template <class Struct, class Call>
void fills(const std::string &name, const Call &call, nk_status_t expected = NK_SUCCESS) {
    check_filling(
        name, sizeof(Struct), [&](void *given) { return call(static_cast<Struct *>(given)); }, expected);
}

Buffer attention_pack(const nk_matrix_t &tokens) {
    std::size_t bytes = 0;
    succeed(nk_attention_pack_size(tokens.type, 1, tokens.columns, tokens.columns, tokens.rows, 1, &bytes));
    Buffer packed(bytes);
    succeed(nk_attention_pack(&tokens, &tokens, 1, nullptr, nullptr, 1, NK_TYPE_NONE, packed.data(), bytes, nullptr));
    return packed;
}

} // namespace

TEST_CASE("The settings of products and search may be of any version", "[growth][once]") {
    const Scene scene;
    const nk_matrix_t x = scene.in();
    const nk_output_t y = scene.out(NK_TYPE_F32, 2);
    scene.reads("options", make_options(NK_FLAG_ACCUMULATE), [&](auto *given) { return nk_dots(&x, &x, &y, given); });

    const std::uint8_t filter = 2;
    const nk_output_t ids = scene.out(NK_TYPE_I64, 2, 64);
    scene.reads("search", nk_search_t{sizeof(nk_search_t), NK_METRIC_DOT, 0, 7, &filter, 0},
                [&](auto *given) { return nk_search(&x, &x, given, &y, &ids, nullptr); });

    const nk_matrix_t bias = rows_of(scene.in(NK_TYPE_F32, 2), 0, 1);
    nk_matmul_t matmul{};
    matmul.size = sizeof matmul;
    matmul.activation = NK_ACTIVATION_NEG;
    matmul.bias = &bias;
    scene.reads("matmul", matmul, [&](auto *given) { return nk_matmul(&x, &x, given, &y, nullptr); });
}

TEST_CASE("The settings of norms and routers may be of any version", "[growth][once]") {
    const Scene scene;
    const nk_matrix_t x = scene.in();
    const nk_matrix_t row = rows_of(x, 0, 1);
    const nk_output_t y = scene.out();
    const nk_output_t sum = scene.out(NK_TYPE_F32, 4, 64);
    scene.reads("norm", nk_norm_t{sizeof(nk_norm_t), NK_NORM_RMS, 1, 2, &row, &row, &x, &sum},
                [&](auto *given) { return nk_normalize(&x, given, &y, nullptr); });

    const nk_output_t ids = scene.out(NK_TYPE_I32, 2);
    const nk_output_t weights = scene.out(NK_TYPE_F32, 2, 64);
    scene.reads("router", nk_router_t{sizeof(nk_router_t), &row, 2, 1, 3, 0},
                [&](auto *given) { return nk_route_sigmoid(&x, given, &ids, &weights, nullptr); });
}

TEST_CASE("Formats and encoded matrices may be of any version", "[growth][once]") {
    const Scene scene;
    const nk_matrix_t x = scene.in();
    const nk_format_t format = affine_format(NK_TYPE_I8, 4);
    const nk_output_t codes = scene.out(NK_TYPE_I8);
    const nk_output_t scales = scene.out(NK_TYPE_F32, 1, 64);
    scene.reads("format", format,
                [&](auto *given) { return nk_quantize(&x, given, &codes, &scales, nullptr, nullptr, nullptr); });

    const Operand operand(quantize(Matrix(NK_TYPE_F32, 2, 4, {1, 2, 3}), format));
    const nk_output_t y = scene.out();
    scene.reads("encoded", operand.parts, [&](auto *given) {
        nk_matrix_t source = operand.matrix;
        source.data = given;
        return nk_convert(&source, &y, nullptr);
    });

    const Packed packed(operand.matrix);
    fills<nk_format_t>("format", [&](auto *given) { return nk_packed_format(packed.bytes.data(), given); });
    fills<nk_packed_info_t>("info", [&](auto *given) { return nk_packed_info(packed.bytes.data(), given); });
    fills<nk_gguf_info_t>("info", [](auto *given) { return nk_gguf_info(NK_GGUF_Q4_K, given); });
    fills<nk_kernel_info_t>("info", [](auto *given) { return nk_kernel_info(0, given); });
}

TEST_CASE("The settings of attention may be of any version", "[growth][once]") {
    const Scene scene;
    const nk_matrix_t x = scene.in();
    const nk_output_t y = scene.out();
    const Buffer packed = attention_pack(x);
    const float sink = 1;
    nk_attention_t attention{};
    attention.size = sizeof attention;
    attention.heads = attention.segments = 1;
    attention.sinks = &sink;
    scene.reads("attention", attention,
                [&](auto *given) { return nk_attention(&x, packed.data(), given, &y, nullptr, nullptr); });
    fills<nk_attention_info_t>("info", [&](auto *given) { return nk_attention_packed_info(packed.data(), given); });

    const std::uint32_t length = 2;
    const std::int32_t page = 0;
    const nk_kv_pool_t pool{sizeof pool, scene.output.data(), 1, 16, NK_TYPE_F16, 0, 1, 4, 4};
    const nk_kv_table_t table{sizeof table, 1, &length, &page, 1};
    scene.reads("pool", pool, [&](auto *given) { return nk_kv_append(given, &table, &x, &x, nullptr, nullptr); });
    scene.reads("table", table, [&](auto *given) { return nk_kv_append(&pool, given, &x, &x, nullptr, nullptr); });

    const nk_matrix_t angles = scene.in(NK_TYPE_F32, 1);
    scene.reads("rope", nk_rope_t{sizeof(nk_rope_t), 1, NK_PAIRING_INTERLEAVED, 0, 2},
                [&](auto *given) { return nk_rope(&y, &angles, &angles, given, nullptr); });
}

TEST_CASE("The settings of integer products may be of any version", "[growth][once]") {
    const Scene scene;
    const nk_matrix_t x = scene.in(NK_TYPE_I8);
    const nk_output_t y = scene.out(NK_TYPE_I8, 2);
    const float multiplier = 0x1p-10;
    scene.reads("requantization", nk_requantization_t{sizeof(nk_requantization_t), 1, 2, 3, 0, nullptr, &multiplier, 1},
                [&](auto *given) { return nk_q_matmul(&x, &x, given, &y, nullptr); });

    const std::array<std::size_t, 4> extents = {1, 1, 3, 3};
    auto *shape = reinterpret_cast<std::size_t *>(scene.output.data());
    scene.reads("convolution", nk_convolution_t{sizeof(nk_convolution_t), {1, 2}, {1, 1}, {1, 2, 3, 4}},
                [&](auto *given) { return nk_q_conv2d_shape(extents.data(), extents.data(), 1, given, shape); });
}

TEST_CASE("Layouts, boxes and the answers about them may be of any version", "[growth][once]") {
    const Scene scene;
    const nk_layout_t layout = strided_layout({2, 4}, {8, 1});
    auto *elements = reinterpret_cast<std::size_t *>(scene.output.data());
    scene.reads("layout", layout, [&](auto *given) { return nk_layout_elements(given, elements); });

    const std::array<std::size_t, 2> extents = {2, 4};
    const std::array<std::int64_t, 2> origin = {1, 0};
    const nk_box_t box{
        sizeof box, &layout, scene.input.data(), 64, NK_TYPE_F32, 0, origin.data(), extents.data(), 5, nullptr, 0,
        nullptr,    0};
    const nk_output_t y = scene.out();
    scene.reads("source", box, [&](auto *given) { return nk_layout_gather(given, &y, nullptr); });

    fills<nk_layout_t>("layout", [](auto *given) { return nk_layout_init(given, 2); });
    fills<nk_compaction_t>("compaction", [&](auto *given) {
        return nk_layout_compaction(&layout, extents.data(), origin.data(), nullptr, 0, given, nullptr);
    });
    std::array<std::size_t, 2> tile{};
    fills<nk_misfit_t>(
        "misfit", [&](auto *given) { return nk_layout_vector_tile(&layout, 3, tile.data(), given); }, NK_ERROR_MISFIT);
}

TEST_CASE("A layout of any version can be built on, but never loses a field", "[growth][once]") {
    const nk_layout_t source = dense_layout({2, 4});
    const std::array<std::size_t, 2> tile = {2, 2};
    nk_compaction_t compaction{sizeof compaction, {}, {}, {}};
    const auto compact_into = [&](nk_layout_t *box) {
        return nk_layout_compaction(&source, tile.data(), nullptr, nullptr, 0, &compaction, box);
    };
    for (const std::size_t size : {offsetof(nk_layout_t, page_size), sizeof(nk_layout_t) + added}) {
        const Buffer memory(resized(Bytes(size, poison), size, size));
        auto *layout = reinterpret_cast<nk_layout_t *>(memory.data());
        std::size_t elements = 0;
        succeed(compact_into(layout));
        succeed(nk_layout_add_axis(layout, 0, 5));
        const nk_status_t paging = nk_layout_set_paging(layout, 0, 1, 1, 7);
        const bool has_paging = size >= sizeof(nk_layout_t);
        CHECK(paging == (has_paging ? NK_SUCCESS : NK_ERROR_INVALID_OPTION));
        succeed(nk_layout_elements(layout, &elements));
        CHECK(elements == (has_paging ? 7 * 1 * 5 : 2 * 2 * 5));
    }
    nk_layout_t without_dimensions = source;
    without_dimensions.size = offsetof(nk_layout_t, dimensions);
    expect_error(compact_into(&without_dimensions), NK_ERROR_INVALID_OPTION, "box");
}
