// A symmetric product is the upper triangle of the full one, bit for bit, and touches the lower only to mirror.
#include "support/expect.hpp"

using namespace support;

namespace {

struct Symmetric {
    Product product;
    Matrix full;

    Symmetric(Random &random, const Kernel &kernel, std::size_t count, std::size_t depth)
        : product(twins(kernel, random_product(random, kernel, {0, count, depth}).b)),
          full(symmetric_result(kernel, product.a)) {}

    void check(const Threading &threading, const Layout &input = {}, const Layout &output = {}) const {
        const Stored vectors(product.a, input);
        for (const nk_flags_t flags : {nk_flags_t{0}, nk_flags_t{NK_FLAG_MIRROR}}) {
            CAPTURE(describe(product.kernel), describe(product.a), threading.name, describe(input), describe(output),
                    flags);
            const Stored c(product.unwritten_result(), output);
            threading.run(
                [&](const nk_options_t *options) { return call_symmetric(product.kernel.metric, vectors, c, options); },
                product.kernel.flags | flags);
            expect_same(c.read(), flags == 0 ? upper_triangle(full) : full);
        }
    }
};

void check_sizes(const std::vector<std::pair<std::size_t, std::size_t>> &sizes, std::size_t step) {
    Random random(20);
    const Threading alone = threadings().front();
    for (const Kernel &kernel : symmetric_kernels(kernels_and_distances(0)))
        for (const auto &[count, depth] : share(sizes, step, random.below(step)))
            Symmetric(random, kernel, count, depth).check(alone);
}

} // namespace

TEST_CASE("Symmetric products equal the full product around each tile edge", "[symmetric]") {
    check_sizes({{0, 5},
                 {5, 0},
                 {1, 1},
                 {2, 3},
                 {7, 4099},
                 {15, 16},
                 {16, 17},
                 {17, 64},
                 {33, 1025},
                 {63, 5},
                 {64, 4},
                 {65, 257},
                 {131, 9}},
                2);
}

TEST_CASE("Symmetric products equal the full product over many blocks", "[symmetric][slow]") {
    check_sizes({{613, 7}, {150, 1100}, {230, 70}}, 5);
}

TEST_CASE("Symmetric products have the same bits with any form of threads", "[symmetric][same-bits]") {
    Random random(21);
    const std::vector<Threading> all = threadings();
    for (const Kernel &kernel : symmetric_kernels(kernels_and_distances(1))) {
        const Symmetric symmetric(random, kernel, 110, 70);
        for (const Threading &threading : share(all, 3, random.below(3))) symmetric.check(threading);
    }
}

TEST_CASE("Symmetric products are accurate in random shapes and layouts", "[symmetric]") {
    Random random(22);
    const std::vector<Threading> all = threadings();
    for (const Kernel &kernel : symmetric_kernels(kernels_and_distances(2))) {
        for (const Order order : input_orders) {
            const std::size_t count = random.extent(100);
            const Symmetric symmetric(random, kernel, count, random.extent(150));
            expect_accurate(symmetric.product, symmetric.full);
            const Layout input{order, random.below(64)};
            const Layout output = random.output_layout();
            symmetric.check(all[random.below(all.size())], input, output);
        }
    }
}
