// nk_matmul against encoded and plain weights: the precisions exact and int8, what is fused into it, and its same bits.
#include "support/catalog.hpp"
#include "support/expect.hpp"
#include "support/matmul.hpp"

#include <cmath>

using namespace support;
using reference::gguf_types;
using reference::known;

namespace {

void expect_within(const Matrix &actual, const Estimate &expected) { CHECK(expected.error(actual) == ""); }

// The bits of the dequantized product, in place and packed, for a whole batch and for one row against a range.
void expect_exact(const Encoded &w, std::size_t rows, Random &random, nk_precision_t precision = NK_PRECISION_EXACT) {
    CAPTURE(describe(w), rows);
    const Matrix x = random.matrix(NK_TYPE_F32, rows, w.depth);
    const Stored left(x, random.input_layout());
    const Matrix values = w.values();
    const Matrix expected = matmul(*left.input(), *Stored(values).input());
    expect_within(expected.row_range(0, 1), product(known(x.row_range(0, 1)), values));
    const Forms forms(w, random);
    const nk_matmul_t settings = make_matmul(precision);
    const std::size_t first = w.rows() / 3;
    for (const nk_matrix_t &right : forms.both) {
        CAPTURE(right.storage);
        expect_same(matmul(*left.input(), right, settings, {NK_TYPE_F32, random.output_layout()}), expected);
        expect_same(matmul(rows_of(*left.input(), rows - 1, 1), rows_of(right, first, w.rows() - first), settings),
                    expected.block(rows - 1, 1, first, w.rows() - first));
    }
}

// Within the bound for the rounded rows, and the same bits by every route.
void expect_int8(const Encoded &w, const Matrix &x, Random &random) {
    CAPTURE(describe(w), x.rows);
    const nk_matmul_t settings = make_matmul(NK_PRECISION_INT8);
    const Encoded rounded = rounded_rows(x, reference::gguf_type(w.format.code).left_block());
    const Stored left(x, random.input_layout());
    const Operand ready(rounded, &random);
    const Forms forms(w, random);
    const Matrix y = matmul(*left.input(), forms.packed.matrix, settings, {NK_TYPE_F32, random.output_layout()});
    expect_within(y, integer_product(rounded, w));
    const std::size_t first = w.rows() / 3;
    for (const nk_matrix_t &right : forms.both) {
        CAPTURE(right.storage);
        expect_same(matmul(ready.matrix, right, settings), y);
        expect_same(matmul(rows_of(ready.matrix, x.rows - 1, 1), rows_of(right, first, w.rows() - first), settings),
                    y.block(x.rows - 1, 1, first, w.rows() - first));
    }
    expect_same(matmul(*left.input(), forms.in_place.matrix, settings), y);
}

std::vector<GgufType> block_types() {
    std::vector<GgufType> types;
    for (const nk_gguf_t type : catalog::gguf_block_types()) types.push_back(reference::gguf_type(type));
    return types;
}

Estimate with_bias(Estimate sums, const Matrix &bias) {
    const Estimate terms = known(bias);
    for (std::size_t row = 0; row < sums.rows; ++row) sums.add(row, terms, 0, 1);
    return sums;
}

// Each later step of the epilogue follows from the bits of the one before.
void expect_epilogue(const nk_matrix_t &x, const nk_matrix_t &w, nk_matmul_t settings, nk_activation_t activation,
                     Random &random) {
    CAPTURE(activation, settings.precision);
    const Matrix finished = with_plain_nans(activated(activation, matmul(x, w, settings)));
    settings.activation = activation;
    for (const nk_type_t type : {NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16}) {
        const Matrix start = random.matrix(type, x.rows, w.rows);
        expect_same(with_plain_nans(matmul(x, w, settings, {type, random.output_layout()})), finished.converted(type));
        expect_same(with_plain_nans(matmul(x, w, settings, {type, random.output_layout(), &start})),
                    accumulated(start, finished));
    }
}

// Weights of 1, from blocks of zeros in which the f16 scale is 1 and some bytes are set.
Encoded gguf_ones(nk_gguf_t type, std::size_t first_code_byte) {
    Encoded w = uniform_gguf(type, {0}, 256);
    const std::size_t bytes = reference::gguf_type(type).bytes;
    for (std::size_t at = 0; at < w.codes.columns; ++at) {
        const std::size_t place = at % bytes;
        const bool is_group_scale = type != NK_GGUF_Q4_1 && place >= 4 && place < 16 && place / 4 != 2;
        w.codes.codes[at] = place == 1 ? 0x3C : place >= first_code_byte ? 0x11 : is_group_scale ? 1 : 0;
    }
    return w;
}

// The rows of `x` give the same results as a batch of one, of many, and in parts on a pool.
void expect_on_each_route(const Matrix &x, const nk_matrix_t &w, nk_precision_t precision) {
    const nk_matmul_t settings = make_matmul(precision);
    const Matrix expected = matmul(*Stored(x).input(), w, settings);
    for (const Threading &way : share(threadings(), 3, 0))
        for (const std::size_t rows : {1, 40})
            expect_same(matmul(*Stored(x.cycled(rows)).input(), w, settings, {.threading = &way}),
                        expected.cycled(rows));
}

} // namespace

TEST_CASE("Precision exact gives the bits of the dequantized GGUF weights", "[matmul][quick]") {
    Random random(620);
    for (const GgufType &type : gguf_types()) {
        expect_exact(random_gguf(random, type.id, 37, type.elements * (type.elements == 256 ? 2 : 11)), 19, random);
        expect_exact(random_gguf(random, type.id, 5, type.elements, Scales::tiny), 1 + random.below(6), random);
        if (type.elements == 1) expect_exact(random_gguf(random, type.id, 17, 64), 3, random, NK_PRECISION_INT8);
    }
}

TEST_CASE("Scaled, affine and codebook weights give the bits of their values at either precision", "[matmul][quick]") {
    Random random(621);
    for (const nk_format_t &format : block_formats()) {
        const Matrix source = uneven_matrix(random, 3 * random.extent(24), 1 + random.below(150));
        expect_exact(quantize(source, format, Quantizing{3}), random.extent(30), random, precisions[random.below(2)]);
    }
    for (const std::size_t width : {1, 2, 3, 4, 8}) {
        const Matrix book = random.matrix(NK_TYPE_F32, width == 1 ? 16 : 256 / (width - 1), width);
        expect_exact(random_codebook(random, book, 35, 67 * width), 14, random);
        const Encoded scaled = quantize(book, scaled_format(NK_FLOAT_E2M1, NK_SCALING_MX, 2));
        expect_exact(random_codebook(random, scaled, 17, 5 * width), 2, random);
    }
}

TEST_CASE("Precision int8 multiplies the rounded rows by the unrounded weights", "[matmul][quick]") {
    Random random(622);
    for (const GgufType &type : block_types()) {
        const std::size_t depth = type.elements * (type.elements == 256 ? 2 : 9);
        expect_int8(random_gguf(random, type.id, 53, depth), uneven_matrix(random, 15, depth), random);
        for (const std::size_t rows : {1, 2, 3, 4, 5, 7}) {
            const Encoded w = random_gguf(random, type.id, 1 + random.below(20), type.elements,
                                          rows % 2 == 0 ? Scales::tiny : Scales::moderate);
            expect_int8(w, uneven_matrix(random, rows, type.elements), random);
        }
    }
}

TEST_CASE("Extreme codes against rows of 127 and -127 do not saturate", "[matmul]") {
    Random random(623);
    Matrix x(NK_TYPE_F32, 9, 256, {127});
    x.put_rows(1, Matrix(NK_TYPE_F32, 1, 256, {-127}));
    x.put_rows(2, Matrix(NK_TYPE_F32, 1, 256, {127, -127}));
    x.put_rows(3, Matrix(NK_TYPE_F32, 1, 256, {127, 127, -127, -127}));
    for (const GgufType &type : block_types()) {
        const Encoded w = uniform_gguf(type.id, {0x00, 0xFF, 0x80, 0x7F, 0x77, 0x88, 0x0F, 0xF0, 0xAA, 0xF2}, 256);
        expect_int8(w, x, random);
        expect_int8(w, x.row_range(1, 1), random);
    }
}

TEST_CASE("A caller's own codes of -128 do not overflow against extreme weights", "[matmul][quick]") {
    Random random(641);
    Encoded rounded = rounded_rows(Matrix(NK_TYPE_F32, 2, 256, {127}), 32);
    rounded.codes = Matrix(NK_TYPE_I8, 2, 256, {-128});
    const Operand left(rounded);
    for (const GgufType &type : block_types()) {
        const Encoded w = uniform_gguf(type.id, {0x00, 0xFF, 0x80, 0x7F}, 256);
        CAPTURE(describe(w));
        expect_within(matmul(left.matrix, Operand(w).matrix, make_matmul(NK_PRECISION_INT8)),
                      integer_product(rounded, w));
    }
}

TEST_CASE("Rows that are quantized already serve in blocks of any multiple of 32", "[matmul]") {
    Random random(624);
    const Matrix x = uneven_matrix(random, 6, 512);
    for (const GgufType &type : block_types()) {
        const Encoded w = random_gguf(random, type.id, 19, 512);
        const Forms forms(w, random);
        for (const std::size_t block : {32, 96, 256, 512}) {
            CAPTURE(describe(w), block);
            const Encoded rounded = rounded_rows(x, block);
            const Forms left(rounded, random);
            const Matrix y = matmul(left.in_place.matrix, forms.packed.matrix, make_matmul(NK_PRECISION_INT8));
            expect_within(y, integer_product(rounded, w));
            expect_same(matmul(left.packed.matrix, forms.in_place.matrix, make_matmul(NK_PRECISION_INT8)), y);
        }
    }
}

TEST_CASE("Tall, wide and deep products cross every block of the loops", "[matmul][slow]") {
    Random random(625);
    for (const GgufType &type : block_types()) {
        const Encoded w = random_gguf(random, type.id, type.id % 8 == 4 ? 17 : 2, 8448);
        expect_int8(w, uneven_matrix(random, 1 + random.below(5), w.depth), random);
    }
    for (const nk_gguf_t type : {NK_GGUF_Q5_1, NK_GGUF_Q4_K}) {
        expect_int8(random_gguf(random, type, 35, 256), uneven_matrix(random, 300, 256), random);
        expect_int8(random_gguf(random, type, 601, 256), uneven_matrix(random, 13, 256), random);
    }
    for (const Encoded &w : assorted_weights(random, 17, 2304)) expect_exact(w, 13, random);
    expect_exact(random_gguf(random, NK_GGUF_Q8_0, 270, 64), 300, random);
    expect_exact(quantize(uneven_matrix(random, 18, 4099), scaled_format(NK_FLOAT_E2M1, NK_SCALING_MX, 33)), 7, random);
    expect_exact(random_codebook(random, random.matrix(NK_TYPE_F32, 200, 3), 18, 4101), 7, random);
}

TEST_CASE("Sums are wide, tiny scales count, and NaN stays in its row", "[matmul]") {
    Random random(626);
    Matrix x(NK_TYPE_F32, 3, 256);
    for (std::size_t k = 0; k < 32; ++k) x.set(0, k, 4096);
    x.set(2, 200, NAN);
    for (const Encoded &w : {gguf_ones(NK_GGUF_Q4_1, 4), gguf_ones(NK_GGUF_Q4_K, 16), gguf_ones(NK_GGUF_Q5_K, 48)}) {
        INFO(describe(w));
        expect_same(w.values(), Matrix(NK_TYPE_F32, 1, 256, {1}));
        const Forms forms(w, random);
        for (const nk_matrix_t &right : forms.both) {
            const std::vector<double> y = matmul(*Stored(x).input(), right, make_matmul(NK_PRECISION_INT8)).values();
            CAPTURE(y);
            CHECK((std::fabs(y[0] - 131072) < 0.1 && y[1] == 0 && std::isnan(y[2])));
            expect_on_each_route(x.row_range(0, 2), right, NK_PRECISION_INT8);
        }
    }

    // The scale 2^-9 over 16 weights of 6.
    Encoded blocks = uniform_gguf(NK_GGUF_NVFP4, {0x77}, 64);
    for (std::size_t group = 0; group < 4; ++group) blocks.codes.codes[group] = group == 0 ? 1 : 0;
    Encoded scaled =
        quantize(Matrix(NK_TYPE_F32, 1, 16, {6}), scaled_format(NK_FLOAT_E2M1, NK_SCALING_NVFP4), {1, false});
    scaled.scales->codes = {1};
    for (const Encoded &w : {blocks, scaled}) {
        const Forms forms(w, random);
        const Stored ones(Matrix(NK_TYPE_F32, 1, w.depth, {1}));
        for (const nk_matrix_t &right : forms.both) {
            CHECK(matmul(*ones.input(), right).value(0, 0) == 0.1875);
            CHECK(std::fabs(matmul(*ones.input(), right, make_matmul(NK_PRECISION_INT8)).value(0, 0) - 0.1875) < 1e-7);
            for (const nk_precision_t precision : precisions) expect_on_each_route(ones.read(), right, precision);
        }
    }

    // The outputs of these helpers start as NaNs.
    expect_same(
        matmul(*Stored(Matrix(NK_TYPE_F32, 7, 3, {1})).input(), *Stored(Matrix(NK_TYPE_F32, 17, 3, {1})).input()),
        Matrix(NK_TYPE_F32, 7, 17, {3}));
    const Stored ones(Matrix(NK_TYPE_BF16, 1, 4096, {1}));
    expect_same(matmul(*ones.input(), *ones.input(), make_matmul(), {NK_TYPE_BF16}),
                Matrix(NK_TYPE_BF16, 1, 1, {4096}));
}

TEST_CASE("Rounding an operand on the fly equals quantizing it first", "[matmul]") {
    Random random(627);
    std::vector<nk_format_t> formats = block_formats();
    formats.push_back(scaled_format(NK_FLOAT_E3M2));
    formats.push_back(scaled_format(NK_FLOAT_E2M1, NK_SCALING_NVFP4));
    formats.back().global_scale = 0.01F;
    const auto first = [](const Matrix &source, const nk_format_t &format) {
        const bool symmetric = format.encoding == NK_ENCODING_AFFINE && reference::format_of(format.code).is_signed;
        return quantize(source, format, Quantizing{1, !symmetric});
    };
    for (std::size_t at = 0; at < formats.size(); ++at) {
        const Matrix x = uneven_matrix(random, random.extent(20), 75);
        const Matrix w = uneven_matrix(random, 1 + random.below(50), 75);
        nk_matmul_t settings = make_matmul();
        settings.x_format = &formats[at];
        settings.w_format = &formats[(at + 11) % formats.size()];
        const Encoded left = first(x, *settings.x_format);
        const Encoded right = first(w, *settings.w_format);
        CAPTURE(describe(left), describe(right));
        const Matrix expected = matmul(*Stored(left.values()).input(), *Stored(right.values()).input());
        expect_same(matmul(Forms(left, random).both[at % 2], Operand(right).matrix), expected);
        expect_same(
            matmul(*Stored(x, random.input_layout()).input(), *Stored(w, random.input_layout()).input(), settings),
            expected);
    }
}

TEST_CASE("Bias, activation, accumulation and narrow outputs fuse over plain operands of every type", "[matmul]") {
    Random random(628);
    const std::vector<nk_type_t> types = reference::packable_types();
    for (nk_activation_t activation = NK_ACTIVATION_NONE; activation < catalog::activation_count(); ++activation) {
        const auto turn = static_cast<std::size_t>(activation);
        const nk_type_t left_type = turn < types.size() ? NK_TYPE_F32 : types[random.below(types.size())];
        const Matrix x = random.matrix(left_type, random.extent(20), 1 + random.below(40));
        const Matrix w = random.matrix(types[turn % types.size()], 17 + random.below(40), x.columns);
        const Matrix bias = random.matrix(NK_TYPE_F32 + activation % 3, 1, w.rows);
        CAPTURE(describe(x), describe(w));
        const Stored left(x, random.input_layout());
        const Stored right(w, {turn % 2 == 0 ? Order::pack : Order::pack_range});
        const Stored stored_bias(bias, random.output_layout());
        const nk_matmul_t settings = make_matmul(NK_PRECISION_EXACT, NK_ACTIVATION_NONE, stored_bias.input());
        const Matrix y = matmul(*left.input(), *right.input(), settings);
        expect_within(y, with_bias(product(known(x), w), bias));
        expect_same(matmul(*left.input(), *Stored(w, random.output_layout()).input(), settings), y);
        expect_epilogue(*left.input(), *right.input(), settings, activation, random);
    }
}

TEST_CASE("The flag for bf16 rows rounds them or leaves them, and null settings are the defaults", "[matmul][quick]") {
    Random random(629);
    const Matrix x = random.matrix(NK_TYPE_F32, 18, 70);
    const Matrix w = random.matrix(NK_TYPE_BF16, 21, 70);
    const Stored left(x);
    const Stored right(w);
    const Stored y(unwritten(NK_TYPE_F32, 18, 21));
    succeed(nk_matmul(left.input(), right.input(), nullptr, y.output(), nullptr));
    const Matrix unrounded = y.read();
    expect_same(unrounded, matmul(*left.input(), *right.input()));
    const nk_options_t options = make_options(NK_FLAG_ROUND_TO_BF16);
    succeed(nk_matmul(left.input(), right.input(), nullptr, y.output(), &options));
    if (y.read() != unrounded) expect_within(y.read(), product(known(x.converted(NK_TYPE_BF16)), w));
}

TEST_CASE("Each row gets its own adapter or none, before the activation, on any base", "[matmul]") {
    Random random(630);
    const Matrix x = uneven_matrix(random, 23, 256);
    const Matrix bias = random.matrix(NK_TYPE_F32, 1, 37);
    const Stored stored_bias(bias);
    for (const Encoded &w : assorted_weights(random, 37, 256)) {
        const Forms forms(w, random);
        const Stored left(x, random.input_layout());
        for (const nk_precision_t precision : precisions) {
            if (repeats_another(precision, w)) continue;
            CAPTURE(describe(w), precision);
            Adapters adapters(random, {16, 1, 0, 35}, x.rows, w.rows(), w.depth);
            nk_matmul_t settings = make_matmul(precision, NK_ACTIVATION_NONE, stored_bias.input());
            const Matrix base = matmul(*left.input(), forms.packed.matrix, settings);
            settings = adapters.attached(settings);
            const Matrix y = matmul(*left.input(), forms.packed.matrix, settings);
            Estimate expected = adapters.added(known(base), x);
            expect_within(y, expected);
            expect_epilogue(*left.input(), forms.in_place.matrix, settings, NK_ACTIVATION_GELU, random);
            for (std::size_t row = 0; row < x.rows; ++row) {
                if (adapters.ids[row] == -1) expect_same(y.row_range(row, 1), base.row_range(row, 1));
                settings.lora_ids = &adapters.ids[row];
                expect_same(matmul(rows_of(*left.input(), row, 1), forms.in_place.matrix, settings),
                            y.row_range(row, 1));
            }

            settings.lora_ids = nullptr;
            settings.lora_scales = nullptr;
            adapters.ids.assign(x.rows, 0);
            adapters.scales[0] = 1;
            expect_within(matmul(*left.input(), forms.packed.matrix, settings), adapters.added(known(base), x));
        }
    }
}

TEST_CASE("An adapter sees the rows before x_format rounds them", "[matmul]") {
    Random random(631);
    const Matrix x = uneven_matrix(random, 9, 50);
    const Matrix w = uneven_matrix(random, 20, 50);
    const Adapters adapters(random, {3, 4}, 9, 20, 50);
    const nk_format_t coarse = scaled_format(NK_FLOAT_E2M1, NK_SCALING_MX);
    nk_matmul_t settings = adapters.attached(make_matmul());
    settings.x_format = &coarse;
    expect_within(matmul(*Stored(x).input(), *Stored(w).input(), settings),
                  adapters.added(product(known(quantize(x, coarse).values()), w), x));
}

TEST_CASE("A row's bits depend neither on its batch nor on the threads", "[matmul][same-bits][slow]") {
    Random random(632);
    const std::vector<Threading> ways = threadings();
    const Stored x(uneven_matrix(random, 257, 512));
    const Stored bias(random.matrix(NK_TYPE_F32, 1, 83));
    const Adapters adapters(random, {8, 3}, 257, 83, 512);
    const Matrix start = random.matrix(NK_TYPE_F16, 17, 83);
    std::size_t turn = 0;
    for (const Encoded &w : assorted_weights(random, 83, 512)) {
        const Forms forms(w, random);
        for (const nk_precision_t precision : precisions) {
            if (repeats_another(precision, w)) continue;
            CAPTURE(describe(w), precision);
            nk_matmul_t settings = adapters.attached(make_matmul(precision, NK_ACTIVATION_SILU, bias.input()));
            const Matrix y = matmul(*x.input(), forms.packed.matrix, settings);
            for (const std::size_t rows : {1, 2, 5, 17, 70}) {
                const std::size_t first = random.below(257 - rows);
                settings.lora_ids = &adapters.ids[first];
                const Matrix expected = y.row_range(first, rows);
                for (const nk_matrix_t &right : forms.both) {
                    Delivery delivery{.start = rows == start.rows ? &start : nullptr};
                    delivery.threading = &ways[turn++ % ways.size()];
                    CAPTURE(rows, right.storage, delivery.threading->name);
                    expect_same(matmul(rows_of(*x.input(), first, rows), right, settings, delivery),
                                rows == start.rows ? accumulated(start, expected) : expected);
                }
            }
        }
    }
}

TEST_CASE("Parts round an operand with the scale of its whole tensor", "[matmul][same-bits]") {
    Random random(633);
    const Stored x(uneven_matrix(random, 40, 33));
    const Stored w(uneven_matrix(random, 150, 33));
    const nk_format_t tensor = scaled_format(NK_FLOAT_E4M3, NK_SCALING_TENSOR);
    const nk_format_t two_levels = scaled_format(NK_FLOAT_E2M1, NK_SCALING_NVFP4);
    nk_matmul_t settings = make_matmul();
    settings.x_format = &tensor;
    settings.w_format = &two_levels;
    const Matrix expected = matmul(*x.input(), *w.input(), settings);
    for (const Threading &threading : threadings()) {
        INFO(threading.name);
        expect_same(matmul(*x.input(), *w.input(), settings, {.threading = &threading}), expected);
    }
}

TEST_CASE("Parts write whole columns, unless they are asked to form a grid", "[matmul][same-bits]") {
    Random random(642);
    const nk_matmul_t settings = make_matmul(NK_PRECISION_INT8);
    const Stored x(uneven_matrix(random, 150, 64));
    const Operand blocks(random_gguf(random, NK_GGUF_Q4_0, 130, 64));
    const Stored narrow(uneven_matrix(random, 3, 64));
    for (const nk_matrix_t &w : {blocks.matrix, *narrow.input()}) {
        const Matrix expected = matmul(*x.input(), w, settings);
        for (const bool forms_grid : {false, true}) {
            CAPTURE(w.rows, forms_grid);
            nk_options_t options = make_options(forms_grid ? NK_FLAG_GRID_OF_PARTS : 0);
            options.parts = 12;
            const Stored y(unwritten(NK_TYPE_F32, 150, w.rows));
            for (; options.part < options.parts; ++options.part) {
                succeed(nk_matmul(x.input(), &w, &settings, y.output(), &options));
                if (options.part == 0) CHECK(std::isnan(y.read().value(149, 0)) == forms_grid);
            }
            expect_same(y.read(), expected);
        }
    }
}

TEST_CASE("A layer of a few columns has the bits of those columns in a wide one", "[matmul][same-bits]") {
    Random random(643);
    for (const nk_type_t left_type : {NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16})
        for (const nk_type_t right_type : {NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16}) {
            const Stored x(random.matrix(left_type, 77, 45), random.input_layout());
            const Matrix w = random.matrix(right_type, 40, 45);
            const Matrix bias = random.matrix(NK_TYPE_F16, 1, 40);
            const Matrix start = random.matrix(NK_TYPE_BF16, 77, 40);
            const auto first_columns = [&](std::size_t count, bool has_bias) {
                const Stored some_bias(bias.block(0, 1, 0, count));
                const Matrix some_start = start.block(0, 77, 0, count);
                return matmul(
                    *x.input(), *Stored(w.row_range(0, count), random.input_layout()).input(),
                    make_matmul(NK_PRECISION_EXACT, NK_ACTIVATION_SILU, has_bias ? some_bias.input() : nullptr),
                    {NK_TYPE_BF16, random.output_layout(), &some_start});
            };
            for (const bool has_bias : {false, true})
                for (const std::size_t count : {1, 5}) {
                    CAPTURE(left_type, right_type, has_bias, count);
                    expect_same(first_columns(count, has_bias), first_columns(40, has_bias).block(0, 77, 0, count));
                }
        }
}
