// Requantized products and convolutions equal the reference exactly, and packs of filters can be saved.
#include "ops/layout/refuser.hpp"
#include "ops/pack/saved.hpp"
#include "support/checksum.hpp"
#include "support/convolution.hpp"
#include "support/expect.hpp"
#include "support/float_mode.hpp"
#include "support/scarcity.hpp"

#include <cstring>

using namespace support;
using reference::Requantization;

namespace {

void expect_fine(const std::string &problem) {
    INFO(problem);
    REQUIRE(problem.empty());
}

Solved random_matmul(Random &random, const Shape &shape, Values values) {
    return random_convolution(random, {{shape.rows, shape.depth, 1, 1}, shape.columns}, values);
}

// As a product, as a convolution of single pixels, and at depth 1 also as a depthwise convolution.
void expect_everywhere(Random &random, Solved solved) {
    expect_fine(q_matmul_error(random, solved) + q_conv2d_error(random, solved));
    Convolution &problem = solved.problem;
    if (problem.x.values.codes.size() != 1) return;
    problem.groups = problem.w.shape[0];
    problem.x = {{1, problem.groups, 1, 1},
                 Matrix(problem.x.values.type, 1, problem.groups, {problem.x.values.value(0, 0)})};
    expect_fine(q_conv2d_error(random, solved));
}

// Sums that are the given biases, against the given results.
void expect_requantized(Requantization requantization, const std::vector<std::int32_t> &sums,
                        const std::vector<long double> &results) {
    Random random(710);
    constexpr std::size_t columns = 37;
    for (std::size_t column = 0; column < columns; ++column) requantization.bias.push_back(sums[column % sums.size()]);
    expect_everywhere(random, {as_convolution(Matrix(NK_TYPE_I8, 1, 1), Matrix(NK_TYPE_I8, columns, 1), requantization),
                               Matrix(requantization.y_type, 1, columns, results)});
}

// Plain, grouped and depthwise filters; the second with small weights.
std::vector<Convolution> sample_filters() {
    Random random(711);
    return {random_convolution(random, {{1, 5, 3, 3}, 19, {3, 2}}, Values::any).problem,
            random_convolution(random, {{1, 12, 3, 3}, 9, {1, 3}, 3}, Values::small_weights).problem,
            random_convolution(random, {{1, 21, 3, 3}, 21, {3, 3}, 21}, Values::any).problem};
}

} // namespace

TEST_CASE("Requantizing rounds an f32 product, breaks ties as asked, and clamps", "[q_matmul][quick]") {
    expect_requantized({.multipliers = {0.5F}}, {1, 3, 5, -1, -5}, {1, 2, 3, -1, -3});
    expect_requantized({.multipliers = {0.5F}, .flags = NK_FLAG_TIES_TO_EVEN}, {1, 3, 5, -1, -5}, {0, 2, 2, 0, -2});
    // The zero point comes after rounding, so it moves no tie.
    expect_requantized({NK_TYPE_U8, 0, 0, 101, {}, {0.5F}}, {1, -1, -5, 309, -203}, {102, 100, 98, 255, 0});
    expect_requantized({NK_TYPE_U8, 0, 0, 101, {}, {0.5F}, NK_FLAG_TIES_TO_EVEN}, {1, 3, -5}, {101, 103, 99});
    // Adding a half to the float below it would round up.
    expect_requantized({.multipliers = {0x1.fffffep-2F}}, {1, -1}, {0, 0});
    // The first sum becomes a tie only when it is rounded to f32.
    expect_requantized({.multipliers = {0x1p-27F}}, {(1 << 26) - 1, (1 << 26) - 4}, {1, 0});
    // 5 x 0.7F is below 3.5, but not in f32.
    expect_requantized({.multipliers = {0.7F}}, {5, -5}, {4, -4});
    for (const nk_flags_t flags : {nk_flags_t{0}, nk_flags_t{NK_FLAG_TIES_TO_EVEN}})
        for (const float multiplier : {1.0F, 4.0F, 3e38F})
            expect_requantized({NK_TYPE_I8, 0, 0, 5, {}, {multiplier}, flags},
                               {2'000'000'000, -2'000'000'000, 0, 65536}, {127, -128, 5, 127});
    expect_requantized({.y_zero = -7, .multipliers = {0}}, {1000, -1000}, {-7, -7});
}

TEST_CASE("No sum of extreme values saturates, for any types and zero points", "[q_matmul][quick]") {
    Random random(712);
    const auto end_of = [](nk_type_t type, unsigned high) {
        return (type == NK_TYPE_I8 ? -128 : 0) + (high ? 255 : 0);
    };
    for (unsigned bits = 0; bits < 64; ++bits) {
        const nk_type_t x_type = byte_types.at(bits & 1);
        const nk_type_t w_type = byte_types.at(bits >> 1 & 1);
        const int x = end_of(x_type, bits & 4);
        const int w = end_of(w_type, bits & 8);
        const int x_zero = end_of(x_type, bits & 16);
        const int w_zero = end_of(w_type, bits & 32);
        constexpr int depth = 70;
        const Requantization requantization{NK_TYPE_I8, x_zero, w_zero, 0,
                                            std::vector(17, 42 - depth * (x - x_zero) * (w - w_zero))};
        expect_everywhere(random, {as_convolution(Matrix(x_type, 3, depth, {1.0L * x}),
                                                  Matrix(w_type, 17, depth, {1.0L * w}), requantization),
                                   Matrix(NK_TYPE_I8, 3, 17, {42})});
    }
}

TEST_CASE("The greatest depth that cannot overflow is exact, and the next is refused", "[q_matmul][slow]") {
    struct Limit {
        nk_type_t type;
        int value;
        int zero;
        std::size_t depth;
    };
    Random random(713);
    for (const Limit &limit : {Limit{NK_TYPE_U8, 255, 0, 33'025}, Limit{NK_TYPE_I8, -128, 127, 33'025},
                               Limit{NK_TYPE_I8, -128, 0, 131'071}, Limit{NK_TYPE_U8, 255, 128, 131'071}}) {
        CAPTURE(limit.type, limit.zero);
        const Requantization requantization{NK_TYPE_U8, limit.zero, limit.zero, 0, {}, {0x1p-24F}};
        const Matrix deepest(limit.type, 1, limit.depth, {1.0L * limit.value});
        const Solved solved = solve(as_convolution(deepest, deepest, requantization));
        expect_fine(q_matmul_error(random, solved) +
                    q_conv2d_error(random, solved, ImageOrder::nchw, ImageOrder::nchw));

        const Stored deeper(Matrix(limit.type, 1, limit.depth + 1));
        const Stored y(unwritten(NK_TYPE_U8, 1, 1));
        const nk_requantization_t settings = settings_of(requantization);
        expect_error(nk_q_matmul(deeper.input(), deeper.input(), &settings, y.output(), nullptr),
                     NK_ERROR_DEPTH_OVERFLOW, "depth");
    }
}

TEST_CASE("Products of any shape, types and values are exact", "[q_matmul]") {
    Random random(714);
    for (std::size_t turn = 0; turn < 80; ++turn) {
        const Shape shape = {random.extent(40), random.extent(150), random.extent(300)};
        expect_fine(q_matmul_error(random, random_matmul(random, shape, all_values.at(turn % all_values.size()))));
    }
    for (const Values values : all_values)
        for (const Shape &shape : {Shape{0, 5, 7}, {5, 0, 7}, {5, 19, 0}, {1, 70, 1031}, {7, 19, 4099}, {301, 66, 21}})
            expect_fine(q_matmul_error(random, random_matmul(random, shape, values)));
}

TEST_CASE("Convolutions of any geometry, types, values and orders are exact", "[q_matmul][quick]") {
    Random random(715);
    for (std::size_t turn = 0; turn < 150; ++turn) {
        const Geometry geometry = any_geometry(random);
        expect_fine(
            q_conv2d_error(random, random_convolution(random, geometry, all_values.at(turn % all_values.size()))));
    }
}

// Such filters take the indirect kernels; without VNNI, only if their weights are small.
TEST_CASE("Convolutions with symmetric filters are exact in every shape of tile", "[q_matmul][quick]") {
    Random random(721);
    std::vector<Geometry> geometries = {
        {{2, 16, 7, 7}, 119, {3, 3}, 1, {1, 1, 1, 1}},        // four panels, and then four with the last one partial
        {{1, 20, 5, 9}, 48, {2, 3}, 1, {0, 2, 3, 1}, {1, 2}}, // two panels and one
        {{1, 48, 3, 4}, 60, {3, 3}, 3, {2, 2, 2, 2}, {1, 1}, {2, 2}},
        {{1, 8, 7, 7}, 16, {1, 1}, 1, {}, {2, 2}},
        {{1, 7, 1, 13}, 16}, // a tile with spare rows, and a partial group of depth
        {{1, 3, 9, 9}, 32, {3, 3}, 1, {1, 1, 1, 1}},
        {{2, 112, 5, 7}, 112, {3, 3}, 112, {1, 1, 1, 1}}, // one, two and four pixels in a vector
        {{1, 112, 6, 9}, 112, {5, 2}, 112, {2, 0, 2, 1}, {2, 2}},
        {{1, 16, 2, 2}, 16, {2, 2}, 16, {9, 0, 1, 40}},
    };
    for (std::size_t turn = 0; turn < 20; ++turn) geometries.push_back(any_geometry(random));
    for (const Geometry &geometry : geometries)
        for (const Values values : {Values::any, Values::extreme, Values::small_weights, Values::small_weights})
            expect_fine(q_conv2d_error(random, random_convolution(random, geometry, values, true)));
}

TEST_CASE("The layers of real networks, and extreme geometries, are exact", "[q_matmul][slow]") {
    constexpr std::size_t most = (std::size_t{1} << 31) - 1;
    const std::vector<Geometry> geometries = {
        {{1, 3, 45, 45}, 64, {7, 7}, 1, {3, 3, 3, 3}, {2, 2}},
        {{1, 64, 14, 14}, 64, {3, 3}, 1, {1, 1, 1, 1}},
        {{1, 512, 5, 5}, 40, {3, 3}, 1, {1, 1, 1, 1}, {2, 2}},
        {{2, 256, 7, 7}, 130},
        {{1, 128, 14, 14}, 48, {1, 1}, 1, {}, {2, 2}},
        {{1, 32, 30, 70}, 32, {3, 3}, 32, {1, 1, 1, 1}},
        {{1, 40, 28, 70}, 40, {3, 3}, 40, {0, 0, 1, 1}, {2, 2}},
        {{2, 300, 7, 7}, 300, {3, 3}, 300, {1, 1, 1, 1}},
        {{1, 17, 14, 14}, 34, {5, 5}, 17, {2, 2, 2, 2}},
        {{1, 3, 12, 20}, 3, {31, 31}, 3, {15, 15, 15, 15}},
        {{1, 2, 40, 40}, 5, {37, 33}},
        {{1, 2, 2, 9001}, 3, {2, 3}, 1, {0, 1, 0, 1}},
        {{1, 2, 9001, 1}, 3, {3, 1}, 1, {1, 0, 1, 0}},
        {{1, 3, 1, 9001}, 3, {1, 3}, 3, {0, 1, 0, 1}},
        {{1, 3, 9001, 2}, 3, {3, 2}, 3, {1, 0, 1, 0}},
        {{1, 4, 2, 2}, 4, {2, 2}, 1, {9, 0, 1, 40}},
        {{1, 4, 2, 2}, 4, {2, 2}, 4, {0, 40, 9, 1}},
        {{1, 4, 3, 3}, 4, {1, 1}, 1, {}, {most, most}, {most, most}},
        {{1, 4, 3, 3}, 5, {2, 2}, 1, {most, 0, 0, most}, {1, 1}, {most, most}},
        {{1, 4, 3, 3}, 4, {2, 2}, 4, {most, 0, 0, most}, {1, 1}, {most, most}},
        {{1, 4, 3, 3}, 4, {2, 2}, 4, {most, most, most, most}, {most, most}},
        {{0, 4, 3, 3}, 5, {2, 2}},
    };
    Random random(716);
    for (const Geometry &geometry : geometries)
        for (const Values values : {Values::any, Values::small_weights})
            expect_fine(q_conv2d_error(random, random_convolution(random, geometry, values, values != Values::any)));
}

TEST_CASE("Requantized results are the same with any executor and in parts", "[q_matmul][threads]") {
    Random random(717);
    const std::vector<Solved> products = {random_matmul(random, {70, 150, 200}, Values::any),
                                          random_matmul(random, {1, 700, 300}, Values::small_weights)};
    const std::vector<Solved> convolutions = {
        random_convolution(random, {{2, 24, 15, 13}, 70, {3, 3}, 2, {1, 1, 1, 1}}, Values::any),
        random_convolution(random, {{2, 37, 19, 18}, 37, {3, 3}, 37, {1, 1, 1, 1}}, Values::any),
        random_convolution(random, {{1, 32, 9, 9}, 150, {3, 3}, 1, {1, 1, 1, 1}}, Values::small_weights, true),
        random_convolution(random, {{1, 144, 19, 18}, 144, {3, 3}, 144, {1, 1, 1, 1}}, Values::small_weights, true)};
    for (const Threading &threading : threadings()) {
        INFO(threading.name);
        for (const Solved &solved : products) expect_fine(q_matmul_error(random, solved, &threading));
        for (const Solved &solved : convolutions) expect_fine(q_conv2d_error(random, solved, &threading));
    }
}

TEST_CASE("Requantized results are the same in any floating-point mode", "[q_matmul][same-bits]") {
    Random random(718);
    const Solved solved = random_matmul(random, {9, 50, 30}, Values::any);
    for (const FloatMode mode : unusual_float_modes()) {
        std::string problem;
        run_in_float_mode(mode, [&] { problem = q_matmul_error(random, solved) + q_conv2d_error(random, solved); });
        expect_fine(problem);
    }
}

TEST_CASE("A pack of filters has fixed bytes, describes itself, and can be sealed", "[q_matmul][seal][same-bits]") {
    Random random(719);
    const nk_options_t threaded = make_options(0, &serial_host);
    std::uint32_t crc = 0;
    for (const Convolution &sample : sample_filters()) {
        INFO(describe(sample));
        const Buffer packed = pack_filters(StoredImages(sample.w, ImageOrder::nchw, random).descriptor, sample.groups);
        const Bytes bytes = packed.read();
        const StoredImages scrambled(sample.w, ImageOrder::scrambled, random);
        const Buffer zeroed(Bytes(bytes.size()), 3);
        succeed(nk_q_conv2d_pack(&scrambled.descriptor, sample.groups, zeroed.data(), zeroed.size(), &threaded));
        expect_same(zeroed.read(), bytes);

        nk_images_t filters = scrambled.descriptor;
        std::size_t groups = 0;
        nk_packed_info_t info{};
        info.size = sizeof info;
        succeed(nk_q_conv2d_packed_shape(packed.data(), &filters, &groups));
        succeed(nk_packed_info(packed.data(), &info));
        CHECK((filters.data == nullptr && filters.type == sample.w.values.type && groups == sample.groups &&
               std::to_array(filters.extents) == sample.w.shape));
        CHECK((info.kind == NK_PACK_FILTERS && info.rows == sample.w.shape[0] && info.bytes == bytes.size()));
        nk_matrix_t view{};
        expect_error(nk_packed_view(packed.data(), &view), NK_ERROR_TYPE_MISMATCH, "packed");
        expect_error(nk_packed_truncate(packed.data(), 1), NK_ERROR_TYPE_MISMATCH, "packed");

        expect_error(verify(packed), NK_ERROR_PACK_UNSEALED, "packed");
        succeed(nk_packed_seal(packed.data(), nullptr));
        succeed(verify(packed));
        crc = crc32(crc, sealed(bytes));
        expect_error(nk_packed_verify(packed.data(), packed.size() - 1, nullptr), NK_ERROR_PACK_TRUNCATED, "bytes");
        packed.data()[packed.size() / 2] ^= 4;
        expect_error(verify(packed), NK_ERROR_PACK_CORRUPT, "packed");
    }
    CHECK(crc == 0xB2277DF4); // saved packs must stay readable, so a change needs a new format version
}

TEST_CASE("A forged pack of filters causes no stray access", "[q_matmul][seal][slow]") {
    Random random(720);
    for (const Convolution &sample : sample_filters()) {
        const Buffer packed = pack_filters(StoredImages(sample.w, ImageOrder::nchw, random).descriptor, sample.groups);
        const Bytes good = packed.read();
        for (std::size_t at = 0; at < reference::header_bytes; at += 4) {
            for (const std::uint32_t forged : {0U, 1U, 2U, 3U, 4U, 6U, 16U, 21U, 257U, 0x7FFFFFFFU, 0xFFFFFFFFU}) {
                CAPTURE(sample.groups, at, forged);
                std::memcpy(packed.data() + at, &forged, 4);
                if (verify(packed, NK_FLAG_STRUCTURE_ONLY) == NK_SUCCESS) use_filters(packed);
            }
            std::memcpy(packed.data() + at, &good[at], 4);
        }
        std::memset(packed.data() + reference::header_bytes, 0x80, good.size() - reference::header_bytes);
        REQUIRE(verify(packed, NK_FLAG_STRUCTURE_ONLY) == NK_SUCCESS);
        use_filters(packed);
    }
}

TEST_CASE("Requantized calls refuse each bad argument", "[q_matmul][bad-input][once]") {
    try_bad_requantized_calls([](const Refusal &refusal) {
        CAPTURE(refusal.line);
        expect_error(refusal.status, refusal.expected, refusal.argument);
        CHECK_FALSE(refusal.wrote);
    });
}
