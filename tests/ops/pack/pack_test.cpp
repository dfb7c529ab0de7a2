// nk_pack against the reference packer: the same bytes on every path, from every source, with any threads.
#include "support/expect.hpp"
#include "support/float_mode.hpp"

#include <algorithm>

using namespace support;
using reference::header_bytes;
using reference::packable_types;
using reference::panel_rows;

namespace {

void expect_layout(const Bytes &packed, const Matrix &source, std::size_t capacity) {
    REQUIRE(packed.size() >= header_bytes);
    Bytes expected = reference::panels(source, capacity);
    expected.insert(expected.begin(), packed.begin(), packed.begin() + header_bytes);
    expected.resize(std::max(expected.size(), packed.size())); // the checksum table is zero
    expect_same(packed, expected);
}

} // namespace

TEST_CASE("A pack has the reference's bytes", "[pack]") {
    Random random(40);
    for (const nk_type_t type : packable_types()) {
        for (const std::size_t rows : {0, 1, 15, 16, 17, 50}) {
            for (const std::size_t depth : {0, 1, 2, 3, 4, 5, 15, 16, 17, 31, 32, 33, 63, 64, 65, 259}) {
                // Any bits make most float norms NaN, which must have one spelling.
                for (const Fill fill : {Fill::ordinary, Fill::any_bits}) {
                    const Matrix source = random.matrix(type, rows, depth, fill);
                    CAPTURE(describe(source), fill);
                    expect_layout(pack(Stored(source)), source, rows);
                }
            }
        }
    }
}

TEST_CASE("A deep pack has the reference's bytes", "[pack][slow]") {
    Random random(41);
    for (const nk_type_t type : packable_types()) {
        const Matrix source = random.matrix(type, 17, 4501);
        CAPTURE(describe(source));
        for (const Order order : {Order::compact, Order::transposed})
            expect_layout(pack(Stored(source, {order})), source, source.rows);
    }
}

TEST_CASE("Packing from any layout and type equals packing the converted matrix", "[pack]") {
    Random random(42);
    const std::vector<Order> orders(input_orders.begin(), input_orders.end());
    for (const nk_type_t from : packable_types()) {
        for (const nk_type_t to : packable_types()) {
            for (const Order order : share(orders, from == to ? 1 : 3, from + to)) {
                const std::size_t rows = random.extent(70);
                const Fill fill = random.below(2) == 0 ? Fill::ordinary : Fill::any_bits;
                const Matrix source = random.matrix(from, rows, random.extent(300), fill);
                const Matrix converted = source.converted(to);
                CAPTURE(describe(source), describe(converted), describe(Layout{order}));
                expect_same(pack(Stored(source, {order}), to), pack(Stored(converted)));
            }
        }
    }
}

TEST_CASE("Packing writes every byte, at every byte offset", "[pack]") {
    Random random(43);
    for (const nk_type_t type : packable_types()) {
        const Matrix matrix = random.matrix(type, 19, 67);
        const Bytes expected = pack(Stored(matrix));
        for (std::size_t offset = 0; offset < 64; ++offset) {
            CAPTURE(describe(matrix), offset);
            const Stored source(matrix, {offset % 2 == 0 ? Order::transposed : Order::compact, offset});
            const Buffer packed(Bytes(expected.size(), 0xA5), offset);
            succeed(nk_pack(source.input(), type, 0, packed.data(), packed.size(), nullptr));
            expect_same(packed.read(), expected);
        }
    }
}

TEST_CASE("Packing leaves the rest of a larger buffer", "[pack]") {
    const Stored source(Matrix(NK_TYPE_I8, 3, 5, {1, 2}));
    Bytes expected = pack(source);
    expected.resize(expected.size() + 100, poison);
    const Buffer packed(expected.size());
    succeed(nk_pack(source.input(), NK_TYPE_NONE, 0, packed.data(), packed.size(), nullptr));
    expect_same(packed.read(), expected);
}

TEST_CASE("Packing gives the same bytes with any form of threads", "[pack][same-bits]") {
    Random random(44);
    const std::vector<Threading> all = threadings();
    for (const nk_type_t type : packable_types()) {
        for (const std::size_t rows : {0, 5, 300}) {
            constexpr std::size_t capacity = 350;
            const Stored source(random.matrix(type, rows, 131));
            const Bytes expected = pack(source, type, capacity);
            for (const Threading &threading : share(all, 3, random.below(3))) {
                CAPTURE(type, rows, threading.name);
                const Buffer packed(expected.size());
                threading.run(
                    [&](const nk_options_t *options) {
                        return nk_pack(source.input(), type, capacity, packed.data(), packed.size(), options);
                    },
                    0);
                expect_same(packed.read(), expected);
            }
        }
    }
}

TEST_CASE("Packing neither heeds nor changes the caller's floating-point mode", "[pack][same-bits]") {
    Random random(45);
    for (const nk_type_t from : packable_types()) {
        Matrix matrix = random.matrix(from, 20, 40);
        matrix.put_rows(0, random.matrix(from, 5, 40, Fill::any_bits));
        std::fill_n(matrix.codes.begin(), matrix.columns, 1); // the smallest subnormal
        const Stored source(matrix);
        for (const nk_type_t to : packable_types()) {
            const Bytes expected = pack(source, to);
            for (const FloatMode mode : unusual_float_modes()) {
                CAPTURE(from, to, mode);
                Bytes packed;
                run_in_float_mode(mode, [&] { packed = pack(source, to); });
                expect_same(packed, expected);
            }
        }
    }
}

TEST_CASE("A moved pack with spare capacity describes itself and multiplies", "[pack]") {
    Random random(46);
    for (const Kernel &kernel : kernels()) {
        for (const std::size_t capacity : {19, 20, 32, 100}) {
            CAPTURE(describe(kernel), capacity);
            const Product product = random_product(random, kernel, {5, 19, 33});
            const Bytes bytes = pack(Stored(product.b), NK_TYPE_NONE, capacity);
            expect_layout(bytes, product.b, capacity);

            const Buffer moved(bytes, 3);
            nk_packed_info_t info{};
            info.size = sizeof info;
            succeed(nk_packed_info(moved.data(), &info));
            CHECK(info.format_version == 1);
            CHECK(info.kind == NK_PACK_MATRIX);
            CHECK(info.type == kernel.right);
            CHECK(info.rows == 19);
            CHECK(info.depth == 33);
            CHECK(info.capacity == capacity);
            CHECK(info.bytes == bytes.size());

            nk_matrix_t view{};
            succeed(nk_packed_view(moved.data(), &view));
            const Stored c(product.unwritten_result());
            const nk_options_t options = make_options(kernel.flags);
            succeed(nk_dots(Stored(product.a).input(), &view, c.output(), &options));
            expect_same(c.read(), product.multiply());
            expect_same(moved.read(), bytes);
        }
    }
}

TEST_CASE("A pack takes at most 1.1 times its padded source, 16 bytes a row and the header", "[pack][once]") {
    for (const nk_type_t type : packable_types()) {
        for (const std::size_t rows : {0, 1, 16, 17, 1000, 1'000'003}) {
            for (const std::size_t depth : {0, 1, 3, 64, 785, 60'000}) {
                CAPTURE(type, rows, depth);
                const std::size_t padded = reference::padded_bytes(type, rows, depth);
                const std::size_t padded_rows = (rows + panel_rows - 1) / panel_rows * panel_rows;
                const std::size_t size = pack_size(type, rows, depth);
                CHECK(size >= padded + header_bytes);
                CHECK(size <= padded + padded / 10 + 16 * padded_rows + header_bytes);
            }
        }
    }
}
