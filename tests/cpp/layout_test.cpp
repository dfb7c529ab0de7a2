// Layouts against index formulas written out, and the integer operations against plain loops.
#include "cpp/common.hpp"

#include <cmath>
#include <numeric>

using namespace wrapper_test;

namespace {

static_assert(std::is_nothrow_move_constructible_v<FilterPack<i8>>);

Numbers grid(int rows, int columns, const std::function<int(int, int)> &value) {
    Numbers values;
    for (int at = 0; at < rows * columns; ++at) values.push_back(value(at / columns, at % columns));
    return values;
}

// Each element holds its own address.
const Numbers addresses = grid(1, 40, [](int, int at) { return at; });

Numbers gathered(const Region<const f64> &region) { return numbers(gather(region, 1)); }

void check_storage(const Layout &layout, int (*address)(int, int)) {
    const Numbers expected = grid(4, 6, [&](int i, int j) { return i < 3 && j > 0 ? address(i + 1, j - 1) : -1; });
    CHECK(gathered(Region(layout, addresses, {4, 6}).origin({1, -1}).fill(-1)) == expected);
}

u8 requantized(i32 sum, f32 multiplier, f32 zero) {
    return static_cast<u8>(std::clamp(std::round(static_cast<f32>(sum) * multiplier) + zero, 0.0F, 255.0F));
}

} // namespace

TEST_CASE("A region is gathered through every storage") {
    check_storage(Layout(2).axis(1, 6).axis(0, 4), [](int i, int j) { return i + 4 * j; });
    check_storage(Layout::row_major({4, 6}).strided({-1, 5}, 3), [](int i, int j) { return 3 - i + 5 * j; });
    check_storage(Layout::row_major({4, 6}).split(0, 2), [](int i, int j) { return i / 2 * 12 + 2 * j + i % 2; });
    check_storage(Layout::row_major({4, 6}).partitioned({{{1, 3}}, {0, 1}}, 7),
                  [](int i, int j) { return 7 + j % 3 + 3 * i + j / 3 * 12; });

    const Dimension ring =
        Dimension(7).scale(0, Term::bound(0, 4)).scale(1, 1).offset(Term::bound(1)).divisor(2).wrapping();
    Region region(Layout(2).dimension(ring), addresses, {5, 4});
    CHECK(gathered(region.bindings({3, 5})) == grid(5, 4, [](int i, int j) { return (3 * i + j + 5) / 2 % 7; }));
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, gathered(region.bindings({3})));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, gathered(region.bindings({3, 5}).origin({0})));
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, region.shape(3));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, Region(Layout(2), addresses, {5}));
    CHECK_STATUS(NK_ERROR_BUFFER_TOO_SMALL, gathered(Region(Layout::row_major({6}), addresses.data(), 5, {6})));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, Layout::row_major({2, 3}).strided({1}));
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, Dimension(1).scale(8, 1));
}

TEST_CASE("Pages are scattered to and packed from") {
    const Layout layout = Layout::row_major({3, 2}).paged(0, 1, 2, 4);
    Numbers buffer(layout.elements(), -1);
    Region region(layout, buffer, {3, 2});
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, scatter(points, region.page_table({3, 0}, 1)));
    CHECK_STATUS(NK_ERROR_OVERLAP, scatter(points, region.page_table({3, 0, 3}, 1)));
    scatter(points, region.page_table({3, 0, 1}, 1));
    CHECK(buffer == Numbers{3, 4, 0, 2, -1, -1, 1, 0});

    const Pack<f32> pack = Pack<f32>::from_region(region, 1);
    CHECK(pack.rows() == 3);
    CHECK(decoded(pack) == numbers(point_values));
}

TEST_CASE("A layout answers questions, and a misfit names its dimension and reason") {
    const Layout window = Layout(2).dimension(Dimension(40).scale(0, 2).scale(1, 2).offset(Term::bound(0)));
    const Compaction found = window.compaction({8, 3}, {4, 0}, {-1});
    CHECK((found.steps == Extents{2} && found.cells == Extents{10} && found.firsts == std::vector<i64>{7}));
    CHECK(gathered(Region(found.layout, addresses, {8, 3})) == grid(8, 3, std::plus<>()));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, window.compaction({8}));

    const Partitioning blocked({{1, 16}}, {3, 2, 1, 0});
    const Extents extents = {2, 32, 4, 6};
    const Layout layout = Layout::row_major(extents).partitioned(blocked);
    CHECK((layout.alignment() == 16 && layout.vector_tile(32) == Extents{1, 16, 1, 2}));
    CHECK((blocked.stores(extents) && blocked.holds(extents, {1, 16, 2, 6}) && blocked.serves(extents, {1, 16, 1, 3})));
    const Misfit cut = blocked.holds(extents, {1, 8, 1, 1}).misfit.value();
    CHECK((cut.dimension() == 1 && cut.reason() == Reason::cuts_piece));
    CHECK((blocked.serves(extents, {1, 16, 2, 6}).misfit.value().reason() == Reason::crosses_row));
    CHECK_THROWS_AS(layout.vector_tile(64), Misfit);
    CHECK_THROWS_AS(Layout::row_major({2, 24, 4, 6}).partitioned(blocked), Misfit);
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, blocked.holds(extents, {1}));
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, blocked.stores({2, 0, 4, 6}));
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, Partitioning({}, Extents(13)));
}

TEST_CASE("q_matmul requantizes its sums") {
    const std::array<i8, 4> x_values = {3, 1, -1, 2}, w_values = {4, 2, 1, 5};
    const View x(x_values, 2, 2), w(w_values, 2, 2);
    // The sums are 5, -3, -3 and 4, with the bias.
    Requantization settings = Requantization({0.5F, 2}).zeros(1, 2, 10).bias({1, -1});
    CHECK(numbers(q_matmul(x, w, settings)) == Numbers{13, 4, 8, 18});
    CHECK(numbers(q_matmul(x, w, settings, Flag::ties_to_even)) == Numbers{12, 4, 8, 18});
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, q_matmul(x, w, settings.bias({1})));
}

TEST_CASE("q_conv2d takes any order, and filters that were saved") {
    // Two groups of one channel, with filters of 3 x 2 on an image of 7 x 5.
    std::array<u8, 70> planes{};
    std::array<i8, 12> taps{};
    std::iota(planes.begin(), planes.end(), u8{90});
    std::iota(taps.begin(), taps.end(), i8{-6});
    const Convolution convolution = Convolution().strides(2, 1).dilations(1, 2).padding(1, 2, 0, 3);
    const Requantization settings = Requantization(0.3F).zeros(120, -1, 100);
    const auto pixel = [&](int channel, int at) {
        i32 sum = 0;
        for (int tap = 0; tap < 6; ++tap) {
            const int i = at / 8 * 2 + tap / 2 - 1, j = at % 8 + tap % 2 * 2 - 2;
            if (i >= 0 && i < 7 && j >= 0 && j < 5)
                sum += (planes[channel * 35 + i * 5 + j] - 120) * (taps[channel * 6 + tap] + 1);
        }
        return requantized(sum, 0.3F, 100);
    };

    FilterPack pack(ImageView(taps, {2, 1, 3, 2}, Order::nchw), 2);
    const ImageView x(planes, {1, 2, 7, 5}, Order::nchw);
    const Images<u8> y = q_conv2d(x, pack, convolution, settings);
    CHECK((y.extents() == ImageExtents{1, 2, 3, 8} && numbers(y) == grid(2, 24, pixel)));

    CHECK_STATUS(NK_ERROR_PACK_UNSEALED, FilterPackView<i8>(pack.bytes().data, pack.bytes().size));
    pack.seal();
    const FilterPack<i8> loaded = FilterPack<i8>::from_bytes(pack.bytes().data, pack.bytes().size);
    Images<u8> pixels(convolution.output_shape(x.extents(), loaded.shape()), Order::nhwc);
    std::reverse(planes.begin(), planes.end());
    q_conv2d_into(ImageView(&planes.back(), x.extents(), {0, -35, -5, -1}), loaded.view(), convolution, settings,
                  pixels);
    std::reverse(planes.begin(), planes.end());
    CHECK(numbers(pixels) == grid(24, 2, [&](int at, int channel) { return pixel(channel, at); }));

    CHECK_STATUS(NK_ERROR_TYPE_MISMATCH, FilterPackView<u8>(pack.bytes().data, pack.bytes().size));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, q_conv2d(x, pack, convolution, Requantization(1).bias({1})));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, ImageView(planes, {1, 2, 7, 6}, Order::nhwc));
    CHECK_STATUS(NK_ERROR_STRIDE, ImageView(planes.data(), x.extents(), {0, 0, 0, 0}));
}
