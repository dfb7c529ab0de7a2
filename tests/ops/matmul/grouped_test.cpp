// A grouped product gives each slot what nk_matmul gives with its expert, and reads no other expert.
#include "support/expect.hpp"
#include "support/matmul.hpp"

#include <unistd.h>

#include <cmath>
#include <cstring>

using namespace support;

namespace {

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

// Moves each row of a compact matrix to the end of a page of its own. Only those of the odd experts are accessible.
Reservation hide_even_experts(nk_matrix_t &matrix, std::size_t expert_rows) {
    const auto bytes = static_cast<std::size_t>(matrix.row_stride);
    const std::size_t page = page_size();
    Reservation pages((matrix.rows + 1) * page);
    for (std::size_t row = 0; row < matrix.rows; ++row)
        if (row / expert_rows % 2 == 1)
            std::memcpy(pages.open(row * page, page) + page - bytes, rows_of(matrix, row, 1).data, bytes);
    matrix.data = pages.open(0, 0) + page - bytes;
    matrix.row_stride = static_cast<std::ptrdiff_t>(page);
    return pages;
}

// Moves a pack, leaving the pages around its middle inaccessible.
Reservation hide_middle(Packed &packed) {
    const std::size_t size = packed.bytes.size();
    const std::size_t gap = size * 2 / 5 / page_size() * page_size() + page_size();
    const std::size_t rest = size * 3 / 5 / page_size() * page_size();
    REQUIRE(gap < rest);
    Reservation pages(size);
    packed.matrix.data = std::memcpy(pages.open(0, gap), packed.bytes.data(), gap);
    std::memcpy(pages.open(rest, size - rest), packed.bytes.data() + rest, size - rest);
    return pages;
}

} // namespace

TEST_CASE("Scalar experts multiply their rows, and are summed in slot order", "[matmul]") {
    const Stored bank(Matrix(NK_TYPE_F32, 3, 1, {1, 10, 100}));
    const Stored x(Matrix(NK_TYPE_F32, 2, 1, {1, 2}));
    Routing routing{1, Matrix(NK_TYPE_I32, 2, 2, {0, 0, 0, 1})};
    expect_same(routing.grouped(*x.input(), *bank.input(), make_matmul()), Matrix(NK_TYPE_F32, 4, 1, {1, 1, 2, 20}));

    // In f32, 2^40 absorbs the term after it. The weight of an empty slot does not count.
    routing.ids = Matrix(NK_TYPE_I32, 2, 5, {2, 0, 2, -1, 1, -1, -1, -1, -1, -1});
    routing.weights = Matrix(NK_TYPE_F32, 2, 5, {0x1p40, 1, -0x1p40, NAN, 0.5});
    expect_same(routing.grouped(*x.input(), *bank.input(), make_matmul()), Matrix(NK_TYPE_F32, 2, 1, {5, 0}));
}

TEST_CASE("Each slot gets its expert's product, bias and activation, from any bank", "[matmul]") {
    Random random(640);
    constexpr std::size_t experts = 4;
    for (const std::size_t columns : {21, 32}) {
        std::vector<Encoded> banks = assorted_weights(random, experts * columns, 256, experts);
        banks.push_back(random_gguf(random, columns == 21 ? NK_GGUF_IQ3_S : NK_GGUF_IQ1_M, experts * columns, 256));
        banks.push_back(quantize(uneven_matrix(random, experts * columns, 256), affine_format(NK_TYPE_U4, 128)));
        for (const Encoded &bank : banks) {
            const Forms forms(bank, random);
            for (const nk_precision_t precision : precisions) {
                if (repeats_another(precision, bank)) continue;
                Routing routing{columns, random_ids(random, random.extent(40), 1 + random.below(3), experts)};
                const Matrix &ids = routing.ids;
                const Stored x(uneven_matrix(random, random.below(2) == 0 ? ids.rows : ids.codes.size(), 256),
                               random.input_layout());
                const Stored bias(random.matrix(NK_TYPE_BF16, random.below(3) == 0 ? 1 : experts, columns),
                                  random.output_layout());
                CAPTURE(describe(bank), precision, describe(ids), x.input()->rows, bias.input()->rows);
                const nk_matmul_t settings = make_matmul(precision, NK_ACTIVATION_SOFTSIGN, bias.input());
                const Matrix slots = routing.one_by_one(*x.input(), forms.packed.matrix, settings);
                const auto expect_deliveries = [&](const Matrix &expected) {
                    for (const nk_matrix_t &matrix : forms.both) {
                        const auto type = static_cast<nk_type_t>(NK_TYPE_F32 + random.below(3));
                        const Matrix start = random.matrix(type, expected.rows, columns);
                        const Layout layout = random.output_layout();
                        expect_same(routing.grouped(*x.input(), matrix, settings, {NK_TYPE_F32, layout}), expected);
                        expect_same(routing.grouped(*x.input(), matrix, settings, {type}), expected.converted(type));
                        expect_same(routing.grouped(*x.input(), matrix, settings, {type, layout, &start}),
                                    accumulated(start, expected));
                    }
                };
                expect_deliveries(slots);
                routing.weights = random.matrix(NK_TYPE_F32, ids.rows, ids.columns);
                const Matrix sums = routing.grouped(*x.input(), forms.packed.matrix, settings);
                CHECK(routing.weighted_sum(slots).error(sums) == "");
                expect_deliveries(sums);
            }
        }
    }
}

TEST_CASE("Every GGUF type serves as a bank, also as a range and for rows quantized before", "[matmul]") {
    Random random(641);
    const Matrix x = uneven_matrix(random, 9, 256);
    const Stored left(x);
    const Routing routing{7, random_ids(random, 9, 2, 3)};
    const nk_matmul_t settings = make_matmul(NK_PRECISION_INT8);
    for (const GgufType &type : reference::gguf_types()) {
        INFO(type.name);
        const Forms forms(random_gguf(random, type.id, 30, 256), random);
        const Operand ready(type.elements == 1 ? Encoded(x) : rounded_rows(x, type.left_block()));
        const Matrix expected = routing.one_by_one(*left.input(), rows_of(forms.in_place.matrix, 5, 21), settings);
        for (const nk_matrix_t &matrix : forms.both) {
            expect_same(routing.grouped(*left.input(), rows_of(matrix, 5, 21), settings), expected);
            expect_same(routing.grouped(ready.matrix, rows_of(matrix, 5, 21), settings), expected);
        }
    }
}

TEST_CASE("A bank is rounded on the fly one expert at a time", "[matmul]") {
    Random random(642);
    const Matrix x = uneven_matrix(random, 11, 50);
    const Matrix bank = uneven_matrix(random, 57, 50);
    const Routing routing{19, random_ids(random, 11, 2, 3)};
    const nk_format_t left = scaled_format(NK_FLOAT_E5M2, NK_SCALING_ROW);
    for (const nk_scaling_t scaling : {NK_SCALING_TENSOR, NK_SCALING_MX, NK_SCALING_NVFP4}) {
        CAPTURE(scaling);
        const nk_format_t right = scaled_format(NK_FLOAT_E2M1, scaling);
        nk_matmul_t settings = make_matmul();
        const Matrix expected = routing.one_by_one(Operand(quantize(x, left)).matrix,
                                                   Operand(quantize(bank, right, Quantizing{3})).matrix, settings);
        settings.x_format = &left;
        settings.w_format = &right;
        expect_same(routing.grouped(*Stored(x).input(), *Stored(bank, random.input_layout()).input(), settings),
                    expected);
    }
}

TEST_CASE("A bank is rounded on the fly under one scale, which unused experts share in", "[matmul]") {
    Random random(645);
    const Stored x(uneven_matrix(random, 11, 50));
    Matrix bank = random.matrix(NK_TYPE_F32, 57, 50);
    bank.set(56, 49, 7.3); // in the third expert
    const Routing routing{19, random_ids(random, 11, 2, 2)};
    for (const nk_scaling_t scaling : {NK_SCALING_TENSOR, NK_SCALING_MX, NK_SCALING_NVFP4}) {
        const nk_format_t format = scaled_format(NK_FLOAT_E2M1, scaling);
        nk_matmul_t settings = make_matmul();
        const Matrix expected = routing.one_by_one(*x.input(), Operand(quantize(bank, format)).matrix, settings);
        settings.w_format = &format;
        for (const Threading &way : threadings()) {
            CAPTURE(scaling, way.name);
            expect_same(routing.grouped(*x.input(), *Stored(bank, random.input_layout()).input(), settings,
                                        {.threading = &way, .flags = NK_FLAG_BANK_SCALE}),
                        expected);
        }
        const Matrix by_expert = routing.grouped(*x.input(), *Stored(bank).input(), settings);
        CHECK((by_expert == expected) == (scaling == NK_SCALING_MX));
    }
}

TEST_CASE("Unused experts may lie on inaccessible pages", "[matmul]") {
    Random random(643);
    const Stored x(uneven_matrix(random, 6, 256));
    const Routing odd{5, Matrix(NK_TYPE_I32, 6, 2, {1, 3, -1, 3, 3})};
    const nk_format_t rounding = scaled_format(NK_FLOAT_E4M3, NK_SCALING_TENSOR);
    for (const Encoded &bank : assorted_weights(random, 25, 256, 5)) {
        for (const nk_precision_t precision : precisions) {
            CAPTURE(describe(bank), precision);
            Operand operand(bank);
            nk_matmul_t settings = make_matmul(precision);
            if (bank.is_plain() && precision == NK_PRECISION_INT8) settings.w_format = &rounding;
            const Matrix expected = odd.one_by_one(*x.input(), operand.matrix, settings);
            const Reservation pages = hide_even_experts(bank.is_plain() ? operand.matrix : operand.codes, odd.columns);
            expect_same(odd.grouped(*x.input(), operand.matrix, settings), expected);
        }
    }

    const Routing outer{200, Matrix(NK_TYPE_I32, 6, 1, {0, 2})};
    for (const Encoded &bank :
         {Encoded(random.matrix(NK_TYPE_F16, 600, 256)), random_gguf(random, NK_GGUF_Q6_K, 600, 256)}) {
        Packed packed(Operand(bank).matrix);
        const nk_matmul_t settings = make_matmul(NK_PRECISION_INT8);
        const Matrix expected = outer.one_by_one(*x.input(), packed.matrix, settings);
        const Reservation pages = hide_middle(packed);
        expect_same(outer.grouped(*x.input(), packed.matrix, settings), expected);
    }
}

TEST_CASE("A grouped product has the same bits on any threads and parts", "[matmul][same-bits][slow]") {
    Random random(644);
    const Stored x(uneven_matrix(random, 150, 256));
    const Forms bank(random_gguf(random, NK_GGUF_Q4_K, 225, 256), random);
    const Stored bias(random.matrix(NK_TYPE_F32, 3, 75));
    const std::vector<Threading> ways = threadings();
    for (const nk_precision_t precision : precisions) {
        const nk_matmul_t settings = make_matmul(precision, NK_ACTIVATION_NONE, bias.input());
        Routing routing{75, random_ids(random, 150, 2, 3)};
        Matrix expected = routing.one_by_one(*x.input(), bank.packed.matrix, settings);
        for (const bool summed : {false, true}) {
            if (summed) {
                routing.weights = random.matrix(NK_TYPE_F32, 150, 2);
                expected = routing.grouped(*x.input(), bank.packed.matrix, settings);
            }
            for (std::size_t way = 0; way < ways.size(); ++way) {
                CAPTURE(precision, summed, ways[way].name);
                expect_same(routing.grouped(*x.input(), bank.both[way % 2], settings, {.threading = &ways[way]}),
                            expected);
            }
        }
    }
}
