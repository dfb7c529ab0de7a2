// The typed calls give the bytes of the general ones, window by window.
#include "support/expect.hpp"
#include "support/typed.hpp"

#include <algorithm>

using namespace support;
using reference::header_bytes;

namespace {

using Window = std::pair<std::size_t, std::size_t>;

// Random windows that cover [0, extent) in random order. Two are empty, and the last one's end needs clipping.
std::vector<Window> random_windows(Random &random, std::size_t extent) {
    std::vector<Window> windows = {{5, 2}, {extent + 1, SIZE_MAX}};
    std::size_t begin = 0;
    do {
        const std::size_t end = begin + random.extent(40);
        windows.emplace_back(begin, end < extent ? end : SIZE_MAX);
        std::swap(windows.back(), windows[random.below(windows.size())]);
        begin = end;
    } while (begin < extent);
    return windows;
}

void run_windows(const std::vector<Window> &windows, bool at_once,
                 const std::function<nk_status_t(const Window &)> &call) {
    if (at_once) return run_at_once(windows.size(), [&](std::size_t index) { succeed(call(windows[index])); });
    for (const Window &window : windows) succeed(call(window));
}

nk_status_t pack_window(const TypedCalls &calls, const Stored &b, const Buffer &packed, const Window &window) {
    return calls.pack(b.data(), b.input()->rows, b.input()->columns, b.stride(), packed.data(), window.first,
                      window.second);
}

const std::vector<Shape> &shapes() {
    static const std::vector<Shape> all = {{1, 1, 1}, {3, 0, 5}, {0, 3, 5}, {3, 5, 0}, {1, 32, 64}, {14, 83, 67}};
    return all;
}

} // namespace

TEST_CASE("Typed pack windows give nk_pack's bytes in any order or at once", "[typed][races]") {
    Random random(60);
    for (const TypedCalls &calls : typed_calls()) {
        for (const Shape &shape : shapes()) {
            const Stored b(random.matrix(calls.kernel.right, shape.columns, shape.depth), {Order::padded});
            const Bytes expected = pack(b);
            std::size_t size = 0;
            succeed(calls.pack_size(shape.columns, shape.depth, &size));
            REQUIRE(size == expected.size());
            for (const std::uint8_t before : {0x00, 0xFF}) {
                for (const bool at_once : {false, true}) {
                    // Without rows every window writes the header, so they would race.
                    if (at_once && shape.columns == 0) continue;
                    CAPTURE(describe(calls.kernel), shape.columns, shape.depth, before, at_once);
                    const Buffer packed(Bytes(size, before));
                    run_windows(random_windows(random, shape.columns), at_once,
                                [&](const Window &window) { return pack_window(calls, b, packed, window); });
                    expect_same(packed.read(), expected);
                }
            }
        }
    }
}

TEST_CASE("A typed pack window writes its own lanes and no others", "[typed]") {
    constexpr std::size_t columns = 53;
    constexpr std::size_t depth = 67;
    Random random(61);
    for (const TypedCalls &calls : typed_calls()) {
        const Stored b(random.matrix(calls.kernel.right, columns, depth));
        const Bytes complete = pack(b);
        // The header goes with the first row; the padding and the checksum table go with the last.
        std::vector<std::size_t> owners = reference::panel_owners(calls.kernel.right, columns, depth);
        owners.insert(owners.begin(), header_bytes, 0);
        owners.resize(complete.size(), columns);
        for (const Window &window : std::initializer_list<Window>{
                 {0, 0}, {0, 1}, {1, 2}, {3, 15}, {16, 32}, {7, 50}, {48, 52}, {52, 53}, {20, 99}, {53, 99}, {9, 4}}) {
            CAPTURE(describe(calls.kernel), window.first, window.second);
            Bytes expected(complete.size(), poison);
            for (std::size_t byte = 0; byte < expected.size(); ++byte) {
                const std::size_t owner = std::min(owners[byte], columns - 1);
                if (window.first <= owner && owner < window.second) expected[byte] = complete[byte];
            }
            const Buffer packed(expected.size());
            succeed(pack_window(calls, b, packed, window));
            expect_same(packed.read(), expected);
        }
    }
}

TEST_CASE("Typed packed products have the bits of the general calls", "[typed]") {
    Random random(62);
    for (const TypedCalls &calls : typed_calls_of_every_metric()) {
        for (const Shape &shape : shapes()) {
            CAPTURE(describe(calls.kernel), shape.rows, shape.columns, shape.depth);
            const Product product = random_product(random, calls.kernel, shape);
            const Stored a(product.a, {Order::padded});
            const Stored b(product.b, {Order::pack});
            const Stored c(product.unwritten_result(), {Order::padded});
            std::size_t columns = SIZE_MAX;
            std::size_t depth = SIZE_MAX;
            succeed(nk_dots_packed_shape(b.data(), &columns, &depth));
            REQUIRE(columns == shape.columns);
            REQUIRE(depth == shape.depth);
            succeed(calls.packed(a.data(), b.data(), c.data(), shape.rows, columns, depth, a.stride(), c.stride()));
            expect_same(c.read(), product.multiply());
        }
    }
}

TEST_CASE("Typed symmetric windows write their own rows of the upper triangle", "[typed][races]") {
    Random random(63);
    for (const TypedCalls &calls : typed_calls_of_every_metric()) {
        for (const Shape &shape : shapes()) {
            CAPTURE(describe(calls.kernel), shape.columns, shape.depth);
            const Matrix matrix = random_product(random, calls.kernel, shape).b;
            const Product product{calls.kernel, matrix, matrix};
            const Matrix full = symmetric_result(calls.kernel, matrix);
            const Stored vectors(matrix, {Order::padded});
            const auto result_of = [&](const std::vector<Window> &windows, bool at_once) {
                const Stored c(product.unwritten_result(), {Order::padded});
                run_windows(windows, at_once, [&](const Window &window) {
                    return calls.symmetric(vectors.data(), matrix.rows, matrix.columns, vectors.stride(), c.data(),
                                           c.stride(), window.first, window.second);
                });
                return c.read();
            };
            const std::vector<Window> windows = random_windows(random, matrix.rows);
            for (const Window &window : share(windows, 2, random.below(2)))
                expect_same(result_of({window}, false), upper_triangle(full, window.first, window.second));
            expect_same(result_of(windows, true), upper_triangle(full));
        }
    }
}
