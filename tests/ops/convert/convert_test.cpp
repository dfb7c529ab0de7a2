// nk_convert and nk_gather_rows against the reference codecs.
#include "support/edge_values.hpp"
#include "support/expect.hpp"
#include "support/float_mode.hpp"

#include <cmath>
#include <limits>
#include <numeric>

using namespace support;
using reference::Code;
using reference::Format;
using reference::format_of;

namespace {

Matrix convert(const Stored &source, nk_type_t type, const Layout &layout = {}) {
    const Stored target(unwritten(type, source.input()->rows, source.input()->columns), layout);
    succeed(nk_convert(source.input(), target.output(), nullptr));
    return target.read();
}

void check_to_every_type(const Matrix &matrix) {
    const Stored source(matrix);
    for (const Format &to : element_formats()) {
        CAPTURE(describe(matrix), to.name);
        expect_same(convert(source, to.type), matrix.converted(to.type));
    }
}

// Every value of `format` and every tie, up to that with the code that would follow the largest.
std::vector<long double> every_tie(const Format &format) {
    std::vector<long double> values;
    long double half_step = 0;
    for (Code code = 1; code <= format.largest(); ++code) {
        half_step = (decode(format, code) - decode(format, code - 1)) / 2;
        values.push_back(decode(format, code) - half_step);
        if (format.bits <= 8) values.push_back(decode(format, code));
    }
    values.push_back(decode(format, format.largest()) + half_step);
    return values;
}

void check_every_tie(nk_type_t narrow, std::initializer_list<nk_type_t> sources) {
    for (const nk_type_t wide : sources) {
        const Matrix matrix = with_neighbours(wide, every_tie(format_of(narrow)));
        CAPTURE(describe(matrix));
        expect_same(convert(Stored(matrix), narrow), matrix.converted(narrow));
    }
}

} // namespace

TEST_CASE("Conversions give the codes that the standards name", "[convert]") {
    struct Case {
        double value;
        nk_type_t type;
        Code code;
    };
    const double nan = -std::nan("");
    const double infinity = std::numeric_limits<double>::infinity();
    const std::vector<Case> cases = {
        {0.1, NK_TYPE_F64, 0x3FB999999999999A},
        {0.1, NK_TYPE_F32, 0x3DCCCCCD},
        {nan, NK_TYPE_F32, 0x7FC00000},
        {-2, NK_TYPE_BF16, 0xC000},
        {1 + 0x1p-8, NK_TYPE_BF16, 0x3F80},
        {1 + 0x1p-8 + 0x1p-40, NK_TYPE_BF16, 0x3F81},
        {1e39, NK_TYPE_BF16, 0x7F80},
        {nan, NK_TYPE_BF16, 0x7FC0},
        {65519, NK_TYPE_F16, 0x7BFF},
        {65520, NK_TYPE_F16, 0x7C00},
        {0x1p-25, NK_TYPE_F16, 0},
        {0x1p-25 + 0x1p-70, NK_TYPE_F16, 1},
        {nan, NK_TYPE_F16, 0x7E00},
        {2.5, NK_TYPE_I8, 2},
        {-3.5, NK_TYPE_I8, 0xFC},
        {-1e9, NK_TYPE_I8, 0x80},
        {nan, NK_TYPE_I8, 0},
        {-1, NK_TYPE_U8, 0},
        {255.5, NK_TYPE_U8, 255},
        {1, NK_TYPE_E4M3, 0x38},
        {0x1p-9, NK_TYPE_E4M3, 1},
        {448, NK_TYPE_E4M3, 0x7E},
        {480, NK_TYPE_E4M3, 0x7E},
        {-infinity, NK_TYPE_E4M3, 0xFE},
        {nan, NK_TYPE_E4M3, 0x7F},
        {1, NK_TYPE_E5M2, 0x3C},
        {0x1p-16, NK_TYPE_E5M2, 1},
        {57344, NK_TYPE_E5M2, 0x7B},
        {1e300, NK_TYPE_E5M2, 0x7B},
        {-infinity, NK_TYPE_E5M2, 0xFC},
        {nan, NK_TYPE_E5M2, 0x7E},
        {0.125, NK_TYPE_E2M3, 1},
        {7.5, NK_TYPE_E2M3, 0x1F},
        {-infinity, NK_TYPE_E2M3, 0x3F},
        {nan, NK_TYPE_E2M3, 0},
        {0.0625, NK_TYPE_E3M2, 1},
        {28, NK_TYPE_E3M2, 0x1F},
        {-1, NK_TYPE_E3M2, 0x2C},
        {nan, NK_TYPE_E3M2, 0},
        {-0.25, NK_TYPE_E2M1, 8},
        {0.75, NK_TYPE_E2M1, 2},
        {5, NK_TYPE_E2M1, 6},
        {5 + 0x1p-40, NK_TYPE_E2M1, 7},
        {nan, NK_TYPE_E2M1, 0},
        {-9, NK_TYPE_I4, 8},
        {7.5, NK_TYPE_I4, 7},
        {15.5, NK_TYPE_U4, 15},
        {1e-300, NK_TYPE_U1, 1},
        {-1, NK_TYPE_U1, 0},
        {nan, NK_TYPE_U1, 0},
    };
    for (const auto &[value, type, code] : cases) {
        CAPTURE(value, type);
        CHECK(encode(format_of(type), value) == code);
        CHECK(convert(Stored(Matrix(NK_TYPE_F64, 1, 1, {value})), type).code(0, 0) == code);
    }
}

TEST_CASE("Every code of up to 16 bits converts to every type", "[convert][slow]") {
    for (const Format &format : element_formats()) {
        if (format.bits > 16) continue;
        Matrix all(format.type, 2, (format.mask() + 1) / 2);
        for (Code code = 0; code <= format.mask(); ++code) all.codes[code] = code;
        check_to_every_type(all);
    }
}

TEST_CASE("Ties, subnormals, overflows and NaNs are rounded once", "[convert][quick]") {
    for (const Format &format : element_formats()) check_to_every_type(edge_values(format.type));
}

TEST_CASE("Every tie between 16-bit floats is rounded once", "[convert][slow]") {
    for (const nk_type_t narrow : {NK_TYPE_BF16, NK_TYPE_F16}) check_every_tie(narrow, {NK_TYPE_F64, NK_TYPE_F32});
}

TEST_CASE("Every tie between codes of up to 8 bits is rounded once", "[convert]") {
    for (const Format &format : element_formats())
        if (format.bits <= 8) check_every_tie(format.type, {NK_TYPE_F64, NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16});
}

TEST_CASE("Narrow elements fill a byte from its low end, and the spare bits become zero", "[convert]") {
    const auto bytes_of = [](const Stored &stored) {
        const auto *data = static_cast<const std::uint8_t *>(stored.data());
        return Bytes(data, data + stored.input()->rows * stored.stride());
    };
    CHECK(bytes_of(Stored(Matrix(NK_TYPE_I4, 1, 2, {1, -2}))) == Bytes{0xE1});
    CHECK(bytes_of(Stored(Matrix(NK_TYPE_U1, 1, 8, {1, 1, 0, 0, 0, 0, 1, 0}))) == Bytes{0x43});
    Random random(53);
    for (const Format &to : element_formats()) {
        for (std::size_t columns = 1; to.bits < 8 && columns < 150; columns += 1 + columns / 8) {
            const Matrix matrix = random.matrix(to.type, 3, columns);
            Bytes expected(matrix.rows * to.bytes(columns));
            for (std::size_t i = 0; i < matrix.rows; ++i)
                for (std::size_t j = 0; j < columns; ++j)
                    store_code(to, &expected[i * to.bytes(columns)], j, matrix.code(i, j));
            for (const nk_type_t from : {to.type, nk_type_t{NK_TYPE_F32}, nk_type_t{NK_TYPE_F64}}) {
                CAPTURE(from, to.name, columns);
                const Stored target(unwritten(to.type, matrix.rows, columns));
                succeed(nk_convert(Stored(matrix.converted(from)).input(), target.output(), nullptr));
                expect_same(bytes_of(target), expected);
            }
        }
    }
}

TEST_CASE("Conversions neither heed nor change the caller's floating-point mode", "[convert][same-bits]") {
    for (const Format &from : element_formats()) {
        const Matrix matrix = edge_values(from.type);
        const Stored source(matrix);
        for (const Format &to : element_formats()) {
            const Matrix expected = matrix.converted(to.type);
            for (const FloatMode mode : unusual_float_modes()) {
                CAPTURE(from.name, to.name, mode);
                const Stored target(unwritten(to.type, matrix.rows, matrix.columns));
                run_in_float_mode(mode, [&] { succeed(nk_convert(source.input(), target.output(), nullptr)); });
                expect_same(target.read(), expected);
            }
        }
    }
}

TEST_CASE("Conversions work between any layouts, and out of packs", "[convert]") {
    Random random(50);
    const std::vector<Order> orders(input_orders.begin(), input_orders.end());
    for (const nk_type_t from : reference::packable_types()) {
        for (const Format &to : element_formats()) {
            for (const Order order : share(orders, from == to.type ? 1 : 3, from + to.type)) {
                const std::size_t rows = random.extent(41) - 1;
                const std::size_t columns = random.extent(rows < 4 ? 3000 : 100) - 1;
                const Matrix matrix = random.matrix(from, rows, columns, Fill::any_bits);
                const Layout layout = random.output_layout();
                CAPTURE(describe(matrix), to.name, describe(Layout{order}), describe(layout));
                expect_same(convert(Stored(matrix, {order}), to.type, layout), matrix.converted(to.type));
            }
        }
    }
}

TEST_CASE("Many short rows are converted and gathered, whether or not they follow each other", "[convert]") {
    Random random(54);
    for (const nk_type_t from : {NK_TYPE_F64, NK_TYPE_F32, NK_TYPE_F16, NK_TYPE_I4}) {
        for (const std::size_t columns : {1U, 2U, 3U, 8U, 127U}) {
            const Matrix matrix = random.matrix(from, 9000 / columns + 1, columns, Fill::any_bits);
            std::vector<std::int64_t> ids(matrix.rows);
            std::iota(ids.begin(), ids.end(), 0);
            for (const nk_type_t to : {NK_TYPE_F32, NK_TYPE_F16, NK_TYPE_U1}) {
                const Matrix expected = matrix.converted(to);
                for (const Order order : {Order::compact, Order::padded, Order::transposed}) {
                    const Stored source(matrix, {order});
                    for (const Order target_order : {Order::compact, Order::padded, Order::transposed}) {
                        CAPTURE(from, to, columns, order, target_order);
                        expect_same(convert(source, to, {target_order}), expected);
                        const Stored target(unwritten(to, matrix.rows, columns), {target_order});
                        succeed(nk_gather_rows(source.input(), ids.data(), target.output(), nullptr));
                        expect_same(target.read(), expected);
                    }
                }
            }
        }
    }
}

TEST_CASE("Gathering takes rows in any order, with repeats", "[convert]") {
    Random random(51);
    for (const nk_type_t from : reference::packable_types()) {
        const Matrix matrix = random.matrix(from, 37, 21, Fill::any_bits);
        std::vector<std::int64_t> ids = {36, 0, 0, 16, 15};
        while (ids.size() < 50) ids.push_back(static_cast<std::int64_t>(random.below(matrix.rows)));
        Matrix expected(from, ids.size(), matrix.columns);
        for (std::size_t row = 0; row < ids.size(); ++row) expected.put_rows(row, matrix.row_range(ids[row], 1));
        for (const Order order : input_orders) {
            const Stored source(matrix, {order});
            for (const nk_type_t to : {from, nk_type_t{NK_TYPE_F32}, nk_type_t{NK_TYPE_BF16}}) {
                CAPTURE(from, to, describe(Layout{order}));
                const Stored target(unwritten(to, expected.rows, expected.columns), random.output_layout());
                succeed(nk_gather_rows(source.input(), ids.data(), target.output(), nullptr));
                expect_same(target.read(), expected.converted(to));
            }
            succeed(nk_gather_rows(source.input(), nullptr, Stored(Matrix(from, 0, matrix.columns)).output(), nullptr));
        }
    }
}

TEST_CASE("Converting and gathering give the same bits with any form of threads", "[convert][same-bits]") {
    Random random(52);
    const Matrix matrix = random.matrix(NK_TYPE_F32, 500, 131);
    const Matrix expected = matrix.converted(NK_TYPE_F16);
    std::vector<std::int64_t> ids(matrix.rows);
    for (std::size_t row = 0; row < ids.size(); ++row) ids[row] = static_cast<std::int64_t>(row);
    const Stored source(matrix, {Order::pack});
    for (const Threading &threading : threadings()) {
        for (const bool gather : {false, true}) {
            CAPTURE(threading.name, gather);
            const Stored target(unwritten(expected.type, expected.rows, expected.columns));
            threading.run(
                [&](const nk_options_t *options) {
                    return gather ? nk_gather_rows(source.input(), ids.data(), target.output(), options)
                                  : nk_convert(source.input(), target.output(), options);
                },
                0);
            expect_same(target.read(), expected);
        }
    }
}
