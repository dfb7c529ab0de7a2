// The weights that are not GGUF: precision fast, and the kernels that decode them in registers for one exact row.
#include "support/expect.hpp"
#include "support/matmul.hpp"

#include <cmath>

using namespace support;

namespace {

const nk_matmul_t fast = make_matmul(NK_PRECISION_FAST);

// The product is within the bound for rows rounded in blocks of `left_block`, and has the same bits by every route.
void expect_fast(const Encoded &w, std::size_t left_block, const Matrix &x, Random &random) {
    CAPTURE(describe(w), x.rows);
    const Encoded rounded = rounded_rows(x, left_block);
    const Stored left(x, random.input_layout());
    const Operand ready(rounded, &random);
    const Forms forms(w, random);
    const Matrix y = matmul(*left.input(), forms.packed.matrix, fast, {NK_TYPE_F32, random.output_layout()});
    CHECK(integer_product(rounded, w).error(y) == "");
    const std::size_t first = w.rows() / 3;
    for (const nk_matrix_t &right : forms.both) {
        CAPTURE(right.storage);
        expect_same(matmul(ready.matrix, right, fast), y);
        expect_same(matmul(rows_of(*left.input(), x.rows - 1, 1), rows_of(right, first, w.rows() - first), fast),
                    y.block(x.rows - 1, 1, first, w.rows() - first));
    }
}

// Formats that integer instructions can take, each with the block in which the header says that x is rounded.
std::vector<std::pair<nk_format_t, std::size_t>> fast_formats() {
    std::vector<std::pair<nk_format_t, std::size_t>> formats = {
        {scaled_format(NK_FLOAT_E2M1, NK_SCALING_MX), 32},
        {scaled_format(NK_FLOAT_E2M1, NK_SCALING_MX_CEILING), 32},
        {scaled_format(NK_FLOAT_E2M1, NK_SCALING_NVFP4), 32}};
    for (const nk_type_t code : {NK_TYPE_I4, NK_TYPE_U4, NK_TYPE_I8, NK_TYPE_U8})
        for (const auto &[block, left] : {std::pair{0, 256}, {32, 32}, {96, 32}, {128, 128}, {192, 64}, {512, 256}})
            formats.emplace_back(affine_format(code, block), left);
    return formats;
}

// Signed codes take turns with and without zeros, and NVFP4 with and without its global scale.
Encoded random_weights(Random &random, const nk_format_t &format, std::size_t rows, std::size_t depth) {
    const bool needs_zeros = format.encoding == NK_ENCODING_AFFINE && !reference::format_of(format.code).is_signed;
    return quantize(uneven_matrix(random, rows, depth), format, Quantizing{1, needs_zeros || random.below(2) == 0});
}

} // namespace

TEST_CASE("Precision fast multiplies the rounded rows by the unrounded weights", "[matmul][quick]") {
    Random random(650);
    for (const auto &[format, left_block] : fast_formats()) {
        const std::size_t depth = 513 + random.below(100);
        expect_fast(random_weights(random, format, random.extent(50), depth), left_block,
                    uneven_matrix(random, 2 + random.below(13), depth), random);
    }
}

TEST_CASE("Precision fast takes any depth, and crosses every block of its loops", "[matmul][slow]") {
    Random random(651);
    for (const auto &[format, left_block] : fast_formats()) {
        // A row with a single scale is rounded in the largest blocks, whatever its format says.
        for (const std::size_t depth : {1, 31, 32, 33, 255, 256, 257, 4200})
            expect_fast(random_weights(random, format, random.extent(depth < 4000 ? 70 : 20), depth),
                        format.encoding == NK_ENCODING_AFFINE && depth <= format.block ? 256 : left_block,
                        uneven_matrix(random, 1 + random.below(7), depth), random);
    }
    expect_fast(random_weights(random, affine_format(NK_TYPE_U4, 64), 35, 200), 64, uneven_matrix(random, 800, 200),
                random);
}

TEST_CASE("Extreme integer codes and zeros neither saturate nor cancel at precision fast", "[matmul][quick]") {
    Random random(652);
    Matrix x(NK_TYPE_F32, 3, 512, {127});
    x.put_rows(1, Matrix(NK_TYPE_F32, 1, 512, {-127}));
    x.put_rows(2, Matrix(NK_TYPE_F32, 1, 512, {127, 127, -127, -127}));
    for (const nk_type_t code : {NK_TYPE_I4, NK_TYPE_U4, NK_TYPE_I8, NK_TYPE_U8}) {
        const reference::Format &integer = reference::format_of(code);
        const long double highest = integer.largest();
        const long double lowest = integer.is_signed ? -highest - 1 : 0;
        Encoded w(Matrix(code, 2, 512, {highest}));
        w.codes.put_rows(1, Matrix(code, 1, 512, {lowest}));
        w.format = affine_format(code, 0);
        w.scales = Matrix(NK_TYPE_F32, 2, 1, {1});
        const auto expect_the_integers = [&] {
            const Matrix exact = matmul(*Stored(x).input(), *Stored(w.values()).input());
            for (const std::size_t rows : {1, 3})
                CHECK(matmul(*Stored(x.row_range(0, rows)).input(), Forms(w, random).packed.matrix, fast).values() ==
                      exact.row_range(0, rows).values());
        };
        INFO(describe(w));
        expect_the_integers();
        w.zeros = Matrix(NK_TYPE_F32, 2, 1, {highest});
        expect_the_integers();
    }
}

TEST_CASE("Precision fast is int8 for GGUF, and exact for weights that no integer holds", "[matmul]") {
    Random random(653);
    const Stored x(uneven_matrix(random, 5, 256));
    const Operand blocks(random_gguf(random, NK_GGUF_IQ2_XS, 19, 256));
    expect_same(matmul(*x.input(), blocks.matrix, fast),
                matmul(*x.input(), blocks.matrix, make_matmul(NK_PRECISION_INT8)));
    const Matrix source = uneven_matrix(random, 19, 256);
    for (const Encoded &w : {Encoded(source), quantize(source, affine_format(NK_TYPE_I8, 16)),
                             quantize(source, affine_format(NK_TYPE_U4, 48)),
                             quantize(source, scaled_format(NK_FLOAT_E4M3, NK_SCALING_MX)),
                             quantize(source, scaled_format(NK_FLOAT_E2M1, NK_SCALING_MX, 64))}) {
        INFO(describe(w));
        expect_same(matmul(*x.input(), Operand(w).matrix, fast), matmul(*x.input(), Operand(w).matrix));
    }
}

TEST_CASE("Precision fast takes weights that are rounded on the fly, and keeps NaN in its row", "[matmul]") {
    Random random(654);
    Matrix x = uneven_matrix(random, 4, 300);
    x.set(1, 299, NAN);
    x.set(2, 0, INFINITY);
    const Matrix w = uneven_matrix(random, 70, 300);
    for (const nk_format_t &format : {affine_format(NK_TYPE_U4, 64), scaled_format(NK_FLOAT_E2M1, NK_SCALING_NVFP4)}) {
        nk_matmul_t settings = fast;
        settings.w_format = &format;
        const Matrix y = with_plain_nans(matmul(*Stored(x).input(), *Stored(w).input(), settings));
        expect_same(y, with_plain_nans(matmul(*Stored(x).input(), Operand(quantize(w, format)).matrix, fast)));
        for (std::size_t row = 0; row < y.rows; ++row) CHECK(std::isnan(y.value(row, 69)) == (row == 1 || row == 2));
    }
}

TEST_CASE("One exact row has the bits of the dequantized weights, at any depth", "[matmul][quick]") {
    Random random(655);
    std::vector<nk_format_t> formats;
    for (const auto &[format, left_block] : fast_formats()) formats.push_back(format);
    for (const nk_format_t &small : small_floats())
        for (const nk_scaling_t scaling : {NK_SCALING_NONE, NK_SCALING_ROW, NK_SCALING_MX, NK_SCALING_NVFP4})
            formats.emplace_back(small).scaling = scaling;
    for (const nk_format_t &format : formats) {
        const bool is_deep = random.below(16) == 0;
        const Encoded w =
            random_weights(random, format, random.extent(is_deep ? 5 : 70), (is_deep ? 4200 : 1) + random.below(150));
        INFO(describe(w));
        const Stored x(random.matrix(NK_TYPE_F32, 1, w.depth), random.input_layout());
        const Matrix expected = matmul(*x.input(), *Stored(w.values()).input());
        const Forms forms(w, random);
        for (const nk_matrix_t &right : forms.both) expect_same(matmul(*x.input(), right), expected);
    }
}
