// Copies through layouts move the elements that the definitions name, and the queries give the defined answers.
#include "ops/layout/refuser.hpp"
#include "support/expect.hpp"
#include "support/layout_random.hpp"

#include <algorithm>

using namespace support;

namespace {

void expect_fine(const std::string &problem) {
    INFO(problem);
    REQUIRE(problem.empty());
}

void expect_numbers(const Extents &actual, const Extents &expected, unsigned line = __builtin_LINE()) {
    CAPTURE(line);
    CHECK(actual == expected);
}

// Gathers from a buffer in which each element is its own address. The fill is 99.
Extents addresses_read(Box box) {
    box.fill = 99;
    Matrix addresses(NK_TYPE_U32, 1, reference::needed_elements(box.layout));
    for (std::size_t at = 0; at < addresses.columns; ++at) addresses.codes[at] = at;
    const Stored buffer(addresses);
    const Stored target(unwritten(NK_TYPE_U32, 1, reference::volume(box.extents)));
    const nk_box_t source = box_in(box, buffer);
    succeed(nk_layout_gather(&source, target.output(), nullptr));
    const Matrix read = target.read();
    return {read.codes.begin(), read.codes.end()};
}

nk_layout_t split(nk_layout_t layout, std::size_t dimension, std::size_t block) {
    succeed(nk_layout_split(&layout, dimension, block));
    return layout;
}

nk_layout_t paged(nk_layout_t layout, std::size_t page_size, std::size_t pages) {
    succeed(nk_layout_set_paging(&layout, 0, 1, page_size, pages));
    return layout;
}

// Two sequences of rows of 5, whose pages lie in a random order.
Box in_pages(Random &random, std::size_t positions, std::size_t page_size, std::int64_t step, std::int64_t offset) {
    const std::size_t each = (positions + page_size - 1) / page_size;
    const nk_layout_t layout =
        make_layout(3, {make_dimension(2, {1, 0, 0}), make_dimension(positions, {0, step, 0}, offset),
                        make_dimension(5, {0, 0, 1})});
    Box box{paged(layout, page_size, 2 * each), {2, positions / std::abs(step), 5}};
    for (const std::size_t page : shuffled(random, 2 * each)) box.page_ids.push_back(static_cast<std::int32_t>(page));
    box.pages_per_sequence = each;
    return box;
}

void expect_copies(Random &random, const Box &box, nk_type_t type, std::size_t row_axes, const Layout &layout = {}) {
    const BoxCopies copies(random, box, type, row_axes);
    expect_fine(copies.gather_error(type, layout) + copies.scatter_error(type, layout));
}

// The step, the cells and the first of a single dimension.
Extents compacted(const nk_dimension_t &dimension, const Extents &tile, const std::int64_t *origin = nullptr) {
    const nk_layout_t layout = make_layout(tile.size(), {dimension});
    nk_compaction_t compaction{sizeof compaction, {}, {}, {}};
    succeed(nk_layout_compaction(&layout, tile.data(), origin, nullptr, 0, &compaction, nullptr));
    return {compaction.steps[0], compaction.cells[0], static_cast<std::size_t>(compaction.firsts[0])};
}

std::size_t alignment(const nk_layout_t &layout) {
    std::size_t result = 0;
    succeed(nk_layout_alignment(&layout, &result));
    return result;
}

// The dimension and the reason of a misfit, or nothing.
Extents misfit_of(const std::function<nk_status_t(nk_misfit_t *)> &question) {
    nk_misfit_t misfit{sizeof misfit, SIZE_MAX, 0, 0};
    const nk_status_t status = question(&misfit);
    if (status == NK_SUCCESS) return {};
    expect_error(question(nullptr), NK_ERROR_MISFIT, "dimension " + std::to_string(misfit.dimension));
    return {misfit.dimension, static_cast<std::size_t>(misfit.reason)};
}

// Nothing for a misfit.
Extents vector_tile(const nk_layout_t &layout, std::size_t width) {
    Extents tile(layout.axes);
    return nk_layout_vector_tile(&layout, width, tile.data(), nullptr) == NK_SUCCESS ? tile : Extents{};
}

Extents load_misfit(const nk_layout_t &layout, std::size_t width) {
    Extents tile(layout.axes);
    return misfit_of([&](nk_misfit_t *misfit) { return nk_layout_vector_tile(&layout, width, tile.data(), misfit); });
}

const nk_partitioning_t nchw16c = make_partitioning({{1, 16}}, {3, 2, 1, 0});
const nk_partitioning_t oi4i16o4i = make_partitioning({{1, 4}, {0, 16}, {1, 4}}, {1, 0});

} // namespace

TEST_CASE("Small layouts read the addresses that are worked out by hand", "[layout]") {
    expect_numbers(addresses_read({strided_layout({2, 3}, {1, 2}), {2, 3}}), {0, 2, 4, 1, 3, 5});
    expect_numbers(addresses_read({strided_layout({2, 2}, {-3, 1}, 4), {2, 3}}), {4, 5, 99, 1, 2, 99});
    expect_numbers(addresses_read({make_layout(2, {make_dimension(3, {0, -1}, 2)}), {2, 3}}), {2, 1, 0, 2, 1, 0});
    expect_numbers(addresses_read({make_layout(2, {make_dimension(4, {2, 1}, -1)}), {3, 3}}),
                   {99, 0, 1, 1, 2, 3, 3, 99, 99});
    expect_numbers(addresses_read({make_layout(1, {make_dimension(2, {1}, 0, 2)}), {6}, {-1}}), {99, 0, 0, 1, 1, 99});
    expect_numbers(addresses_read({partitioned_layout({2, 4}, make_partitioning({{1, 2}}, {0, 1})), {2, 4}}),
                   {0, 1, 4, 5, 2, 3, 6, 7});
    expect_numbers(addresses_read({split(dense_layout({3, 2}), 0, 2), {6, 2}, {-1, 0}}),
                   {99, 99, 0, 2, 1, 3, 4, 6, 5, 7, 99, 99});
    expect_numbers(addresses_read({split(make_layout(1, {make_dimension(4, {3}, 1, 2)}), 0, 3), {5}}),
                   {0, 2, 3, 5, 99});
    expect_numbers(addresses_read({paged(dense_layout({2, 3}), 2, 4), {2, 4}, {0, 0}, {}, {3, 0, 1, 2}, 2}),
                   {6, 7, 0, 99, 2, 3, 4, 99});
}

TEST_CASE("Random boxes of random layouts are gathered, scattered and packed", "[layout][quick]") {
    Random random(700);
    for (int turn = 0; turn < 600; ++turn) {
        Box box = random_box(random, turn % 8 == 0 ? 3000 : 200);
        if (turn % 50 == 1) box.extents[random.below(box.extents.size())] = 0;
        expect_fine(copies_error(random, box));
    }
}

TEST_CASE("Copies are the same with any executor and in parts", "[layout][threads][slow]") {
    Random random(701);
    const Box blocked{partitioned_layout({2, 48, 11, 13}, nchw16c), {2, 50, 13, 15}, {0, -1, -1, -1}};
    for (const Threading &threading : threadings()) {
        for (int turn = 0; turn < 2; ++turn) expect_fine(copies_error(random, random_box(random, 400), &threading));
        const BoxCopies copies(random, blocked, NK_TYPE_F32, 2, &threading);
        expect_fine(copies.gather_error(NK_TYPE_F32, {}) + copies.scatter_error(NK_TYPE_F32, {}) +
                    copies.pack_error(NK_TYPE_NONE, 0));
    }
}

TEST_CASE("Large transposes and blocked tensors of every element size are copied", "[layout][slow]") {
    Random random(702);
    const std::vector<Box> boxes = {
        {strided_layout({263, 135}, {1, 263}), {263, 135}},
        {strided_layout({67, 129}, {1, -70}, 9000), {70, 131}, {-1, -1}},
        {strided_layout({3, 5003}, {1, 3}), {3, 5003}},
        {strided_layout({5003, 7}, {1, 5003}), {5003, 7}},
        {strided_layout({2, 37, 9, 11}, {3663, 1, 407, 37}), {2, 37, 9, 11}},
        {partitioned_layout({2, 48, 9, 13}, nchw16c), {2, 45, 9, 13}, {0, 2, 0, 0}},
        {partitioned_layout({48, 144}, oi4i16o4i), {48, 144}},
        {split(dense_layout({75, 131}), 0, 16), {75, 131}},
        {dense_layout({3, 9001}), {3, 9001}},
    };
    for (const Box &box : boxes) {
        for (const nk_type_t type : {NK_TYPE_U8, NK_TYPE_BF16, NK_TYPE_F32, NK_TYPE_F64}) {
            const BoxCopies copies(random, box, type, box.extents.size() / 2);
            expect_fine(copies.gather_error(type, {}) + copies.scatter_error(type, {}));
            if (type == NK_TYPE_U8) expect_fine(copies.pack_error(type, 0));
            if (type == NK_TYPE_BF16) expect_fine(copies.gather_error(NK_TYPE_F32, {Order::transposed}));
        }
    }
}

TEST_CASE("Blocks of every length are transposed as wholes", "[layout][quick]") {
    Random random(705);
    for (const nk_type_t type : {NK_TYPE_U8, NK_TYPE_F32}) {
        for (const std::size_t run : {2, 4, 8, 12, 16, 32, 64, 128}) {
            for (const std::size_t blocks : {2, 4, 7, 17}) {
                if (run * nk_type_bits(type) / 8 > 128) continue;
                const Extents extents = {17 + random.below(4), blocks * run};
                const Box blocked{partitioned_layout(extents, make_partitioning({{1, run}}, {0, 1})), extents};
                expect_copies(random, blocked, type, 1, {Order::compact, random.below(64)});
                expect_copies(random, blocked, type, 1, {blocks % 2 == 0 ? Order::padded : Order::rows_reversed});
            }
            const auto plane = static_cast<std::int64_t>(9 * run + 1);
            const Extents extents = {9, 5, run};
            expect_copies(random, {strided_layout(extents, {plane / 9, -plane, 1}, 4 * plane), extents}, type, 1);
        }
    }
}

TEST_CASE("Blocked tensors beyond the cache are copied", "[layout][slow]") {
    Random random(706);
    for (const std::size_t run : {2, 4, 8}) {
        const Extents extents = {1901 / run, 35 * run};
        expect_copies(random, {partitioned_layout(extents, make_partitioning({{1, run}}, {0, 1})), extents},
                      NK_TYPE_F64, 1);
    }
}

TEST_CASE("Long paged sequences are copied from any position and in any steps", "[layout]") {
    Random random(707);
    for (const std::size_t page_size : {1, 3, 4}) {
        for (const std::int64_t step : {1, 2, 5, -1, -3}) {
            Box box = in_pages(random, 421, page_size, step, step > 0 ? -2 : 419);
            expect_copies(random, box, NK_TYPE_U8, 2);
            if (page_size != 4) continue;
            const nk_partitioning_t pairs_of_pages = make_partitioning({{1, 2}, {0, 2}}, {2, 1, 0});
            succeed(nk_layout_set_partitioning(&box.layout, &pairs_of_pages, 3, nullptr));
            expect_fine(copies_error(random, box));
        }
    }
    Box shared = in_pages(random, 300, 2, 1, 0);
    shared.page_ids[130] = shared.page_ids[131];
    expect_copies(random, shared, NK_TYPE_U8, 2);

    shared.page_ids[150 + 77] = 300;
    const Stored buffer(Matrix(NK_TYPE_U8, 1, 3000));
    const Stored target(unwritten(NK_TYPE_U8, 600, 5));
    const nk_box_t source = box_in(shared, buffer);
    expect_error(nk_layout_gather(&source, target.output(), nullptr), NK_ERROR_OUT_OF_RANGE, "page_ids[1][77]");
    expect_same(target.read(), unwritten(NK_TYPE_U8, 600, 5));
}

TEST_CASE("Column-major matrices of narrow types pack as the reference does", "[layout][pack][quick]") {
    Random random(708);
    for (const nk_type_t type : {NK_TYPE_I8, NK_TYPE_E4M3, NK_TYPE_BF16, NK_TYPE_F16}) {
        for (const auto &[rows, depth] : {std::array<std::size_t, 2>{16, 4}, {48, 66}, {117, 300}, {608, 67}}) {
            const Matrix source = random.matrix(type, rows, depth, Fill::any_bits);
            const Bytes panels = reference::panels(source, rows);
            const Stored stored(source, {Order::transposed, rows == 48 ? 1 : at_end});
            const Bytes packed = pack(stored);
            CAPTURE(describe(source));
            REQUIRE(packed.size() >= reference::header_bytes + panels.size());
            CHECK(std::equal(panels.begin(), panels.end(), packed.begin() + reference::header_bytes));
        }
    }
}

TEST_CASE("A layout's elements may be 2^32 bytes apart", "[layout]") {
    constexpr std::size_t far = (std::size_t{1} << 32) + 64;
    Reservation sparse(3 * far);
    const Matrix expected = Random(703).matrix(NK_TYPE_U8, 3, 40);
    const Stored source(expected);
    const Stored target(unwritten(NK_TYPE_U8, 3, 40));
    const Box box{strided_layout({3, 40}, {far, 1}), {3, 40}};
    nk_box_t rows = box_in(box, target);
    rows.data = sparse.open(0, 256);
    rows.bytes = 2 * far + 40;
    sparse.open(far - 64, 256);
    const std::uint8_t *last = sparse.open(2 * far - 128, 256) + 128;
    succeed(nk_layout_scatter(source.input(), &rows, nullptr));
    succeed(nk_layout_gather(&rows, target.output(), nullptr));
    expect_same(target.read(), expected);
    CHECK(last[39] == expected.code(2, 39));
}

TEST_CASE("A compaction has the defined size", "[layout][once]") {
    const std::array<std::int64_t, 2> origin = {5, 1};
    expect_numbers(compacted(make_dimension(99, {1, 1}), {8, 3}), {1, 10, 0});
    expect_numbers(compacted(make_dimension(99, {2, 1}), {8, 3}), {1, 17, 0});
    expect_numbers(compacted(make_dimension(99, {4, 6}, 3), {8, 3}, origin.data()), {2, 21, 29});
    expect_numbers(compacted(make_dimension(99, {4, 1}), {8, 1}), {4, 8, 0});
    expect_numbers(compacted(make_dimension(99, {-3, 0}, 50), {8, 3}), {3, 8, 29});
    expect_numbers(compacted(make_dimension(99, {4, 6}), {1, 1}), {1, 1, 0});
    expect_numbers(compacted(make_dimension(99, {2, 2}, 0, 4), {8, 3}, origin.data()), {1, 6, 3});

    // Without bindings the box keeps its bound terms, and serves any of their values.
    nk_dimension_t bound = make_dimension(99, {4, 2}, 7);
    bound.scales[0].binding = 1;
    bound.offset.binding = 2;
    expect_numbers(compacted(bound, {3, 2}, origin.data()), {1, 11, 22});
    const nk_layout_t layout = make_layout(2, {bound});
    Box cells{layout, {3, 2}, {0, 0}, {3, 40}};
    nk_compaction_t compaction{sizeof compaction, {}, {}, {}};
    succeed(nk_layout_compaction(&layout, cells.extents.data(), nullptr, nullptr, 0, &compaction, &cells.layout));
    expect_numbers(addresses_read(cells), {0, 2, 3, 5, 6, 8});
}

TEST_CASE("Random layouts have their size, compaction and fit", "[layout][once]") {
    Random random(704);
    std::size_t served = 0;
    for (int turn = 0; turn < 1000; ++turn) {
        const Box box = random_box(random, 100);
        std::size_t elements = 0;
        succeed(nk_layout_elements(&box.layout, &elements));
        expect_fine(elements == reference::needed_elements(box.layout) ? compaction_error(box) : describe(box));
        expect_fine(fit_error(random, served));
    }
    CHECK(served > 100);
}

TEST_CASE("The alignment is the gcd of what moves a row's start", "[layout][once]") {
    const auto of_row = [](const nk_dimension_t &row) {
        return alignment(make_layout(2, {make_dimension(5, {1, 0}), row}));
    };
    expect_numbers({alignment(dense_layout({5, 48})), alignment(strided_layout({5, 48}, {56, 1})),
                    alignment(strided_layout({5, 48}, {-64, 1}, 260)), alignment(strided_layout({5, 48}, {96, 2})),
                    alignment(strided_layout({8, 48}, {1, 8})), alignment(partitioned_layout({2, 32, 3, 5}, nchw16c)),
                    alignment(paged(dense_layout({3, 100}), 16, 9))},
                   {48, 8, 4, 1, 1, 16, 16});
    nk_dimension_t bound = make_dimension(48, {0, 1});
    bound.offset.binding = 1;
    expect_numbers({of_row(make_dimension(48, {0, 1}, -6)), of_row(make_dimension(48, {8, 1})),
                    of_row(make_dimension(48, {0, 2})), of_row(make_dimension(48, {0, 1}, 0, 2)), of_row(bound)},
                   {6, 8, 1, 1, 1});
}

TEST_CASE("A load brings a vector tile, or the misfit says why not", "[layout][once]") {
    const nk_layout_t blocked = partitioned_layout({2, 32, 3, 4}, nchw16c);
    expect_numbers(vector_tile(dense_layout({5, 48}), 16), {1, 16});
    expect_numbers(vector_tile(strided_layout({32, 5}, {1, 32}), 8), {8, 1});
    expect_numbers(vector_tile(make_layout(2, {make_dimension(5, {0, 1}), make_dimension(32, {1, 0})}), 8), {8, 1});
    expect_numbers(vector_tile(dense_layout({4, 8}), 16), {2, 8});
    expect_numbers(vector_tile(blocked, 8), {1, 8, 1, 1});
    expect_numbers(vector_tile(blocked, 16), {1, 16, 1, 1});
    expect_numbers(vector_tile(blocked, 32), {1, 16, 1, 2});
    expect_numbers(vector_tile(partitioned_layout({32, 64}, oi4i16o4i), 64), {16, 4});
    expect_numbers(vector_tile(partitioned_layout({32, 64}, oi4i16o4i), 512), {16, 32});
    expect_numbers(vector_tile(split(dense_layout({32, 5}), 0, 16), 16), {16, 1});

    expect_numbers(load_misfit(blocked, 128), {2, NK_REASON_NOT_A_MULTIPLE});
    expect_numbers(load_misfit(dense_layout({4, 12}), 16), {1, NK_REASON_NOT_A_MULTIPLE});
    expect_numbers(load_misfit(strided_layout({4, 8}, {10, 1}), 16), {0, NK_REASON_NOT_CONTIGUOUS});
    expect_numbers(load_misfit(strided_layout({5, 48}, {96, 2}), 4), {1, NK_REASON_NOT_CONTIGUOUS});
    expect_numbers(load_misfit(make_layout(1, {make_dimension(32, {2})}), 4), {0, NK_REASON_NOT_AN_AXIS});
    expect_numbers(load_misfit(make_layout(1, {make_dimension(32, {1}, 0, 2)}), 4), {0, NK_REASON_NOT_AN_AXIS});
    expect_numbers(load_misfit(make_layout(2, {make_dimension(16, {1, 1}), make_dimension(8, {0, 1})}), 8),
                   {0, NK_REASON_NOT_AN_AXIS});
}

TEST_CASE("A partitioning stores, holds and serves, or the misfit says why not", "[layout][once]") {
    const auto ask = [](auto question, const nk_partitioning_t &partitioning, const Extents &extents,
                        const Extents &tile) {
        return misfit_of(
            [&](nk_misfit_t *misfit) { return question(&partitioning, extents.data(), tile.data(), misfit); });
    };
    const auto stores = [](const nk_partitioning_t &partitioning, const Extents &extents) {
        nk_layout_t layout = dense_layout(extents);
        Extents answer =
            misfit_of([&](nk_misfit_t *misfit) { return nk_layout_stores(&partitioning, extents.data(), misfit); });
        expect_numbers(misfit_of([&](nk_misfit_t *misfit) {
                           return nk_layout_set_partitioning(&layout, &partitioning, 0, misfit);
                       }),
                       answer);
        return answer;
    };
    const Extents image = {2, 32, 6, 4};
    expect_numbers(stores(nchw16c, image), {});
    expect_numbers(stores(nchw16c, {2, 24, 6, 4}), {1, NK_REASON_NOT_A_MULTIPLE});
    expect_numbers(stores(oi4i16o4i, {32, 8}), {1, NK_REASON_NOT_A_MULTIPLE});
    for (const auto question : {nk_layout_holds, nk_layout_serves}) {
        for (const Extents &tile : {Extents{1, 1, 1, 1}, {1, 16, 1, 1}, {1, 16, 1, 2}, {1, 16, 1, 4}})
            expect_numbers(ask(question, nchw16c, image, tile), {});
        for (const Extents &tile : {Extents{1, 4}, {16, 4}, {16, 16}, {16, 32}})
            expect_numbers(ask(question, oi4i16o4i, {32, 64}, tile), {});
        expect_numbers(ask(question, nchw16c, {2, 32, 6, 1}, {1, 16, 3, 1}), {});
        expect_numbers(ask(question, nchw16c, {2, 24, 6, 4}, {1, 1, 1, 1}), {1, NK_REASON_NOT_A_MULTIPLE});
        expect_numbers(ask(question, nchw16c, image, {1, 16, 1, 3}), {3, NK_REASON_NOT_A_MULTIPLE});
        expect_numbers(ask(question, nchw16c, image, {1, 8, 1, 1}), {1, NK_REASON_CUTS_PIECE});
        expect_numbers(ask(question, oi4i16o4i, {32, 64}, {8, 4}), {0, NK_REASON_CUTS_PIECE});
        expect_numbers(ask(question, nchw16c, image, {1, 1, 1, 4}), {3, NK_REASON_NOT_CONTIGUOUS});
    }
    expect_numbers(ask(nk_layout_holds, nchw16c, image, {1, 16, 2, 2}), {2, NK_REASON_NOT_CONTIGUOUS});
    expect_numbers(ask(nk_layout_holds, nchw16c, image, image), {});
    expect_numbers(ask(nk_layout_holds, nchw16c, image, {1, 16, 3, 4}), {});
    expect_numbers(ask(nk_layout_serves, nchw16c, image, {1, 16, 3, 4}), {2, NK_REASON_CROSSES_ROW});
}

TEST_CASE("Calls on layouts refuse each bad argument", "[layout][bad-input][once]") {
    try_bad_layouts([](const Refusal &refusal) {
        CAPTURE(refusal.line);
        expect_error(refusal.status, refusal.expected, refusal.argument);
        CHECK_FALSE(refusal.wrote);
    });
}
