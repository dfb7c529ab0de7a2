// Shapes beyond the limits are refused, and huge empty ones accepted, at once and under a cap on memory.
//
// Each call runs in a child that can map only a little more memory and that has an alarm. The operands cannot be
// touched, and a loop over one of these extents would outlast the alarm, so no test here reads a clock.
#include "runtime/jobs.hpp"
#include "support/expect.hpp"
#include "support/scarcity.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>

using namespace support;

namespace {

constexpr std::size_t power(int exponent) { return std::size_t{1} << exponent; }
constexpr std::size_t huge = power(40);
constexpr nk_type_t f32 = NK_TYPE_F32;

void cap_memory() {
    constexpr std::size_t room = power(24);
    std::array<std::size_t, 6> pages{}; // the last counts the data
    std::ifstream statistics("/proc/self/statm");
    for (std::size_t &count : pages) statistics >> count;
    const std::size_t most = pages.back() * static_cast<std::size_t>(sysconf(_SC_PAGESIZE)) + room;
    const rlimit cap{most, most};
    if (setrlimit(RLIMIT_DATA, &cap) != 0) throw std::runtime_error("setrlimit failed");
}

void expect_at_once(const std::string &name, nk_status_t expected, const std::function<nk_status_t()> &call) {
    const auto is_expected = [&] {
        cap_memory();
        const nk_status_t status = call();
        if (status != expected) std::fprintf(stderr, "%s: %s\n", nk_status_name(status), nk_last_error());
        return status == expected;
    };
    CAPTURE(name);
    CHECK(run_in_child(is_expected, [] {}));
}

void expect_of_all(const Shape &shape, nk_status_t expected) {
    CAPTURE(shape.rows, shape.columns, shape.depth);
    const nk_options_t threaded = make_options(0, &serial_host);
    for (const Job &job : unprepared_jobs(shape)) {
        expect_at_once(job.name, expected, [&] { return job.call(nullptr); });
        expect_at_once(job.name + " with threads", expected, [&] { return job.call(&threaded); });
    }
}

// `call` succeeds at `most`, and is refused at one more.
void expect_limit(const std::string &name, std::size_t most, nk_status_t refusal,
                  const std::function<nk_status_t(std::size_t)> &call) {
    expect_at_once(name + " at its limit", NK_SUCCESS, [&] { return call(most); });
    expect_at_once(name, refusal, [&] { return call(most + 1); });
}

nk_matrix_t no_rows(nk_type_t type, std::size_t columns) { return {nullptr, type, 0, 0, columns, 0, 0, 0}; }
nk_output_t no_output(nk_type_t type, std::size_t columns = 0) { return {nullptr, type, 0, 0, columns, 0, 0}; }

// Keys and values without depth, which therefore need no memory.
nk_kv_strided_t hollow_cache(std::size_t segments, std::size_t tokens) {
    auto cache = sized<nk_kv_strided_t>();
    cache.keys.type = cache.values.type = f32;
    cache.segments = segments;
    cache.tokens = tokens;
    cache.kv_heads = 1;
    return cache;
}

} // namespace

TEST_CASE("Shapes of 2^40 x 2^40 are refused", "[limits][once][slow][native]") {
    expect_of_all({huge, huge, huge}, NK_ERROR_SIZE_OVERFLOW);
    std::size_t bytes = 0;
    const nk_tensor_t square{nullptr, f32, 2, {huge, huge}, {}};
    const nk_kv_pool_t pool{sizeof pool, nullptr, 0, power(30), f32, 0, huge, 64, 64};
    const auto expect_overflow = [](const std::string &name, const std::function<nk_status_t()> &call) {
        expect_at_once(name, NK_ERROR_SIZE_OVERFLOW, call);
    };
    expect_overflow("pack", [&] { return nk_pack_size(f32, huge, huge, &bytes); });
    expect_overflow("compressed", [&] {
        const nk_compression_t one_bit{sizeof one_bit, 1, nullptr};
        return nk_compressed_pack_size(&one_bit, power(62), 64, &bytes);
    });
    expect_overflow("attention", [&] { return nk_attention_pack_size(f32, huge, 64, 64, power(31), 1, &bytes); });
    expect_overflow("page", [&] { return nk_kv_page_bytes(&pool, &bytes); });
    expect_overflow("sort", [&] { return nk_sort_workspace_size(&square, 0, nullptr, &bytes); });
    expect_overflow("svd", [&] { return nk_linalg_workspace_size(NK_LINALG_SVD, &square, nullptr, nullptr, &bytes); });
}

TEST_CASE("Huge shapes without elements return at once", "[limits][once][slow][native]") {
    for (const Shape &shape : {Shape{huge, 0, 0}, Shape{0, huge, 0}, Shape{0, 0, power(32)}})
        expect_of_all(shape, NK_SUCCESS);

    const auto expect_success = [](const std::string &name, const std::function<nk_status_t()> &call) {
        expect_at_once(name, NK_SUCCESS, call);
    };
    const nk_matrix_t x{nullptr, f32, 0, huge, 0, 0, 0, 0};
    const nk_matrix_t none = no_rows(f32, 0);
    const nk_matrix_t ids{nullptr, NK_TYPE_I64, 0, huge, 0, 0, 0, 0};
    const nk_output_t y{nullptr, f32, 0, huge, 0, 0, 0};
    const auto output = [&](nk_type_t type) { return nk_output_t{nullptr, type, 0, huge, 0, 0, 0}; };
    const nk_output_t best = output(NK_TYPE_I64);
    const nk_output_t chosen = output(NK_TYPE_I32);
    expect_success("candidates", [&] { return nk_score_candidates(NK_METRIC_DOT, &x, &x, &ids, &y, nullptr); });
    expect_success("merge", [&] { return nk_search_merge(NK_METRIC_DOT, &x, &ids, 1, &y, &best, nullptr); });
    expect_success("route", [&] { return nk_route(&x, &chosen, &y, nullptr); });
    expect_success("route by sigmoids", [&] { return nk_route_sigmoid(&x, nullptr, &chosen, &y, nullptr); });
    expect_success("normalize", [&] { return nk_normalize(&x, nullptr, &y, nullptr); });
    expect_success("clamped swiglu", [&] { return nk_clamped_swiglu(&x, &x, 1, 1, 1, &y, nullptr); });
    expect_success("spline", [&] { return nk_spline(&x, &none, 0, 1, &y, nullptr); });
    expect_success("angles", [&] { return nk_rope_angles(nullptr, 10, nullptr, 1, &y, &y, nullptr); });
    expect_success("rope", [&] {
        const nk_rope_t rope{sizeof rope, 1, NK_PAIRING_SPLIT_HALF, 0, 0};
        return nk_rope(&y, &x, &x, &rope, nullptr);
    });
    expect_success("attention merge", [&] { return nk_attention_merge(&x, &x, 1, &y, nullptr, nullptr); });
    expect_success("grouped", [&] {
        const nk_matrix_t slots{nullptr, NK_TYPE_I32, 0, huge, 0, 0, 0, 0};
        return nk_grouped_matmul(&x, &none, &slots, &x, nullptr, &y, nullptr);
    });
    expect_success("q_matmul", [&] {
        const float one = 1;
        const nk_requantization_t settings{sizeof settings, 0, 0, 0, 0, nullptr, &one, 1};
        const nk_matrix_t bytes{nullptr, NK_TYPE_I8, 0, huge, 0, 0, 0, 0};
        const nk_matrix_t weights = no_rows(NK_TYPE_I8, 0);
        const nk_output_t result = output(NK_TYPE_I8);
        return nk_q_matmul(&bytes, &weights, &settings, &result, nullptr);
    });
    expect_success("layout", [&] {
        auto layout = sized<nk_layout_t>();
        succeed(nk_layout_init(&layout, 2));
        succeed(nk_layout_add_axis(&layout, 1, 1));
        float element = 0;
        const std::size_t extents[] = {huge, 0};
        const nk_box_t box{sizeof box, &layout, &element, sizeof element, f32, 0, {}, extents, 0, {}, 0, {}, 0};
        const nk_status_t status = nk_layout_gather(&box, &y, nullptr);
        return status != NK_SUCCESS ? status : nk_layout_scatter(&x, &box, nullptr);
    });
    expect_success("pack", [&] {
        std::array<std::uint8_t, 1024> packed{};
        const nk_matrix_t deep = no_rows(f32, huge);
        const nk_status_t status = nk_pack(&deep, f32, 0, packed.data(), packed.size(), nullptr);
        return status != NK_SUCCESS ? status : nk_packed_seal(packed.data(), nullptr);
    });
}

TEST_CASE("Lists and radius search return at once from countless rows without depth", "[limits][once][slow][native]") {
    const auto hollow = [](std::size_t rows, nk_type_t type = f32) {
        return nk_matrix_t{nullptr, type, 0, rows, 0, 0, 0, 0};
    };
    const nk_matrix_t one = hollow(1);
    const nk_matrix_t many = hollow(huge);
    const nk_list_t list{many, nullptr, 0};
    const nk_lists_t lists{sizeof lists, NK_METRIC_DOT, 0, &list, 1, nullptr, 0, 0};
    Jobs jobs;
    const nk_matrix_t probe = jobs.input(NK_TYPE_I64, 1, 1, {0});
    const nk_output_t values = jobs.output(f32, 1, 3);
    const nk_output_t ids = jobs.output(NK_TYPE_I64, 1, 3);
    expect_at_once("long list", NK_SUCCESS,
                   [&] { return nk_search_lists(&one, &lists, &probe, &values, &ids, nullptr); });
    expect_at_once("many queries", NK_SUCCESS, [&] {
        const nk_matrix_t no_probes = hollow(huge, NK_TYPE_I64);
        const nk_output_t no_values{nullptr, f32, 0, huge, 0, 0, 0};
        const nk_output_t no_ids{nullptr, NK_TYPE_I64, 0, huge, 0, 0, 0};
        return nk_search_lists(&many, &lists, &no_probes, &no_values, &no_ids, nullptr);
    });

    // Every distance is 0, so the radius decides whether all the pairs match or none does.
    const auto expect_count = [](const nk_matrix_t *queries, const nk_matrix_t &vectors, double distance,
                                 nk_status_t status, std::size_t expected) {
        expect_at_once("radius with " + std::to_string(expected) + " matches", status, [&] {
            std::array<nk_match_t, 3> matches{};
            const nk_search_t search{sizeof search, NK_METRIC_EUCLIDEAN, 0, 0, nullptr, 0};
            const nk_radius_t radius{sizeof radius, distance, f32, 0, nullptr, nullptr};
            std::size_t count = 7;
            const nk_status_t outcome = queries != nullptr
                                            ? nk_search_radius(queries, &vectors, &search, &radius, matches.data(),
                                                               matches.size(), &count, nullptr)
                                            : nk_search_radius_symmetric(&vectors, &search, &radius, matches.data(),
                                                                         matches.size(), &count, nullptr);
            if (count != expected) throw std::runtime_error("the count is " + std::to_string(count));
            return outcome;
        });
    };
    const nk_matrix_t square = hollow(power(12));
    expect_count(&square, square, -1, NK_SUCCESS, 0);
    expect_count(&square, square, 0, NK_ERROR_BUFFER_TOO_SMALL, power(24));
    expect_count(nullptr, square, 0, NK_ERROR_BUFFER_TOO_SMALL, power(23) - power(11));
    expect_count(&many, hollow(0), 0, NK_SUCCESS, 0);
    expect_count(&one, hollow(power(24) + 1), 0, NK_ERROR_OUT_OF_RANGE, 7);
    expect_count(&many, many, -1, NK_ERROR_OUT_OF_RANGE, 7);
    expect_count(nullptr, many, 0, NK_ERROR_OUT_OF_RANGE, 7);
}

TEST_CASE("Strided attention returns at once from countless segments without elements",
          "[limits][once][slow][native]") {
    expect_at_once("strided attention", NK_SUCCESS, [] {
        nk_kv_strided_t cache = hollow_cache(UINT32_MAX, 0);
        const std::int32_t no_token = 0;
        cache.rows = &no_token;
        const nk_matrix_t mask{nullptr, NK_TYPE_U8, 0, 1, 0, 0, 0, 0};
        auto attention = sized<nk_attention_t>();
        attention.segments = cache.segments;
        attention.mask = &mask;
        const nk_matrix_t queries = no_rows(f32, 0);
        const nk_output_t output = no_output(f32);
        cache.kv_heads = 0;
        // One pass over the segments might just beat the alarm, but these many cannot.
        for (int round = 0; round < 100; ++round) {
            succeed(nk_attention_shared_size(&cache, &attention, 0, nullptr, &cache.shared_bytes));
            Bytes shared(cache.shared_bytes);
            cache.shared = shared.data();
            succeed(nk_attention_strided(&queries, &cache, &attention, &output, nullptr, nullptr));
        }
        return NK_SUCCESS;
    });
}

TEST_CASE("A call that needs more memory than there is fails before it reads", "[limits][once][slow][native]") {
    Jobs jobs;
    const auto expect_no_memory = [](const std::string &name, const std::function<nk_status_t()> &call) {
        expect_at_once(name, NK_ERROR_OUT_OF_MEMORY, call);
    };
    constexpr std::size_t side = power(16);
    const nk_tensor_t square = jobs.input_tensor(f32, {side, side});
    const nk_output_tensor_t factor = jobs.output_tensor(f32, {side, side});
    expect_no_memory("solve", [&] { return nk_linalg_solve(&square, &square, &factor, nullptr, nullptr); });
    expect_no_memory("qr", [&] { return nk_linalg_qr(&square, &factor, nullptr, nullptr, nullptr); });
    expect_no_memory("svd", [&] { return nk_linalg_svd(&square, &factor, nullptr, nullptr, nullptr, nullptr); });

    constexpr std::size_t count = power(32);
    const nk_tensor_t keys = jobs.input_tensor(f32, {count});
    const nk_output_tensor_t sorted = jobs.output_tensor(f32, {count});
    expect_no_memory("sort", [&] { return nk_sort(&keys, 0, &sorted, nullptr); });

    const nk_matrix_t query = jobs.input(f32, 1, 1);
    const nk_matrix_t vectors = jobs.input(f32, count, 1);
    const nk_output_t values = jobs.output(f32, 1, count);
    const nk_output_t ids = jobs.output(NK_TYPE_I64, 1, count);
    const auto search = sized<nk_search_t>();
    expect_no_memory("search", [&] { return nk_search(&query, &vectors, &search, &values, &ids, nullptr); });
}

TEST_CASE("Each limit on a rank or a count is reached, and not passed", "[limits][once][slow][native]") {
    std::size_t bytes = 0;
    expect_limit("rank", NK_MAX_RANK, NK_ERROR_RANK, [&](std::size_t rank) {
        const nk_tensor_t tensor{nullptr, f32, static_cast<std::uint32_t>(rank), {}, {}};
        return nk_sort_workspace_size(&tensor, 0, nullptr, &bytes);
    });
    expect_limit("an empty tensor", power(61) - 1, NK_ERROR_SIZE_OVERFLOW, [&](std::size_t extent) {
        const nk_output_tensor_t sorted{nullptr, f32, 2, {extent, 0}, {}};
        const nk_tensor_t source{nullptr, f32, 2, {extent, 0}, {}};
        return nk_sort(&source, 1, &sorted, nullptr);
    });

    auto layout = sized<nk_layout_t>();
    expect_limit("axes", NK_MAX_AXES, NK_ERROR_OUT_OF_RANGE, [&](std::size_t n) { return nk_layout_init(&layout, n); });
    succeed(nk_layout_init(&layout, 1));
    expect_limit("dimensions", NK_MAX_DIMENSIONS, NK_ERROR_OUT_OF_RANGE, [&](std::size_t count) {
        while (--count != 0) succeed(nk_layout_add_axis(&layout, 0, 1));
        return nk_layout_add_axis(&layout, 0, 1);
    });
    expect_limit("a layout's extent", power(60) - 1, NK_ERROR_SIZE_OVERFLOW,
                 [&](std::size_t extent) { return nk_layout_add_axis(&layout, 0, extent); });
    expect_limit("pieces", NK_MAX_PIECES, NK_ERROR_OUT_OF_RANGE, [](std::size_t count) {
        nk_partitioning_t partitioning{1, count, {}, {}};
        for (nk_piece_t &piece : partitioning.pieces) piece.count = 2;
        return nk_layout_stores(&partitioning, &huge, nullptr);
    });

    expect_limit("head depth", NK_MAX_HEAD_DEPTH, NK_ERROR_OUT_OF_RANGE,
                 [&](std::size_t depth) { return nk_attention_pack_size(f32, 1, depth, depth, 1, 1, &bytes); });
    expect_limit("tokens", UINT32_MAX, NK_ERROR_SIZE_OVERFLOW,
                 [&](std::size_t tokens) { return nk_attention_pack_size(f32, 1, 1, 1, tokens, 1, &bytes); });
    expect_limit("segments", UINT32_MAX, NK_ERROR_SIZE_OVERFLOW,
                 [&](std::size_t segments) { return nk_attention_pack_size(f32, 1, 1, 1, 1, segments, &bytes); });
    const auto shared_size = [&](const nk_kv_strided_t &cache) {
        auto attention = sized<nk_attention_t>();
        attention.heads = 1;
        return nk_attention_shared_size(&cache, &attention, 1, nullptr, &bytes);
    };
    expect_limit("strided tokens", UINT32_MAX, NK_ERROR_SIZE_OVERFLOW,
                 [&](std::size_t tokens) { return shared_size(hollow_cache(1, tokens)); });
    expect_limit("strided segments", UINT32_MAX, NK_ERROR_SIZE_OVERFLOW,
                 [&](std::size_t segments) { return shared_size(hollow_cache(segments, 1)); });
    expect_limit("listed rows", UINT32_MAX, NK_ERROR_SIZE_OVERFLOW, [&](std::size_t listed) {
        const std::int32_t unread = 0;
        nk_kv_strided_t cache = hollow_cache(1, 1);
        cache.rows = &unread;
        cache.listed = listed;
        return shared_size(cache);
    });
    expect_limit("strided depth", NK_MAX_HEAD_DEPTH, NK_ERROR_OUT_OF_RANGE, [&](std::size_t depth) {
        nk_kv_strided_t cache = hollow_cache(1, 1);
        cache.values.depth = depth;
        return shared_size(cache);
    });
    expect_limit("compressed depth", 65'536, NK_ERROR_DEPTH_OVERFLOW, [&](std::size_t depth) {
        const nk_compression_t eight_bits{sizeof eight_bits, 8, nullptr};
        return nk_compressed_pack_size(&eight_bits, 1, depth, &bytes);
    });
    expect_limit("rotated pairs", NK_MAX_HEAD_DEPTH / 2, NK_ERROR_OUT_OF_RANGE, [](std::size_t pairs) {
        const nk_rope_t rope{sizeof rope, 1, NK_PAIRING_SPLIT_HALF, 0, 0};
        const nk_matrix_t angles = no_rows(f32, pairs);
        const nk_output_t x = no_output(f32, 2 * pairs);
        return nk_rope(&x, &angles, &angles, &rope, nullptr);
    });
    expect_limit("experts", INT32_MAX, NK_ERROR_OUT_OF_RANGE, [](std::size_t experts) {
        const nk_matrix_t logits = no_rows(f32, experts);
        const nk_output_t ids = no_output(NK_TYPE_I32, 2);
        const nk_output_t weights = no_output(f32, 2);
        return nk_route(&logits, &ids, &weights, nullptr);
    });
    expect_limit("an image's side", INT32_MAX, NK_ERROR_OUT_OF_RANGE, [](std::size_t side) {
        const std::size_t images[] = {1, 1, 1, side};
        const std::size_t filters[] = {1, 1, 1, 1};
        std::size_t result[4];
        return nk_q_conv2d_shape(images, filters, 1, nullptr, result);
    });
    expect_limit("the depth of i8", 131'071, NK_ERROR_DEPTH_OVERFLOW, [](std::size_t depth) {
        const nk_matrix_t rows = no_rows(NK_TYPE_I8, depth);
        const nk_output_t c = no_output(NK_TYPE_I32);
        return nk_dots(&rows, &rows, &c, nullptr);
    });
}
