// Encoded matrices stand for exactly their specified values, quantizers choose the specified parts, and packs keep
// both.
#include "ops/pack/saved.hpp"
#include "support/catalog.hpp"
#include "support/checksum.hpp"
#include "support/expect.hpp"
#include "support/matmul.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

using namespace support;
using reference::gguf_types;
using reference::SmallFloat;

namespace {

void expect_alike(const Matrix &actual, const Matrix &expected) {
    expect_same(with_plain_nans(actual), with_plain_nans(expected));
}

// Whole, as a range across panels, and as chosen rows; in place and packed. There are at least 20 rows.
void expect_values(const Encoded &encoded, Random &random) {
    INFO(describe(encoded));
    const Matrix values = encoded.values();
    const std::size_t count = values.rows - 7;
    Matrix chosen = values.row_range(5, 4);
    chosen.put_rows(0, values.row_range(count + 4, 1));
    chosen.put_rows(2, values.row_range(5, 1));
    chosen.put_rows(3, values.row_range(6, 1));
    const Forms forms(encoded, random);
    for (const nk_matrix_t &matrix : forms.both) {
        CAPTURE(matrix.storage);
        expect_alike(dequantized(matrix, NK_TYPE_F32, random.output_layout()), values);
        const nk_matrix_t range = rows_of(matrix, 5, count);
        expect_alike(dequantized(range), values.row_range(5, count));
        expect_alike(gathered(range, {static_cast<std::int64_t>(count) - 1, 1, 0, 1}), chosen);
        expect_alike(dequantized(rows_of(matrix, 17, 1), NK_TYPE_BF16),
                     values.row_range(17, 1).converted(NK_TYPE_BF16));
    }
    expect_alike(dequantized(Packed(rows_of(forms.in_place.matrix, 5, count)).matrix), values.row_range(5, count));
}

Encoded expect_quantized(const Matrix &source, const nk_format_t &format, Random &random, const Quantizing &how = {}) {
    Encoded expected = quantize(source, format, how);
    INFO(describe(expected));
    CHECK(difference(library_quantize(source, format, expected, random), expected) == "");
    return expected;
}

// Row r starts at code r, so each code comes at each place of a vector.
Encoded every_code(const nk_format_t &format, std::size_t depth) {
    const SmallFloat small(format);
    Encoded encoded(Matrix(small.storage(), 256, depth));
    encoded.format = format;
    for (std::size_t row = 0; row < encoded.rows(); ++row)
        for (std::size_t k = 0; k < depth; ++k) encoded.codes.code(row, k) = (row + k) % small.values.size();
    return encoded;
}

// Every value, every tie between two and its neighbours, and what lies beyond the ends.
Matrix rounding_cases(const SmallFloat &small) {
    std::vector<long double> cases = {NAN, INFINITY, 0x1p-149, 0x1p127, small.max() * 1.01F, small.max() * 2};
    for (std::size_t code = 0; code < small.largest; ++code) {
        const float tie = (small.values[code] + small.values[code + 1]) / 2;
        cases.insert(cases.end(), {small.values[code], std::nextafter(tie, 0.0F), tie, std::nextafter(tie, INFINITY)});
    }
    cases.push_back(small.max());
    const std::size_t count = cases.size();
    for (std::size_t at = 0; at < count; ++at) cases.push_back(-cases[at]);
    return {NK_TYPE_F32, 2, count, cases};
}

// The zeros that unsigned codes need are optional for signed ones, as global scales are for NVFP4.
std::vector<Quantizing> ways_to_quantize(const nk_format_t &format, std::size_t slabs) {
    const bool optional = format.encoding == NK_ENCODING_AFFINE ? reference::format_of(format.code).is_signed
                                                                : format.scaling == NK_SCALING_NVFP4;
    std::vector<Quantizing> ways = {{slabs, true}};
    if (optional) ways.push_back({slabs, false});
    return ways;
}

Packed small_pack(const Encoded &encoded) { return Packed(Operand(encoded).matrix, 0); }

// Reads all of a pack that has passed verification, whatever it holds. Forged shapes may be too large to try.
void use_if_verified(const Buffer &packed) {
    nk_matrix_t view{};
    if (verify(packed, NK_FLAG_STRUCTURE_ONLY) != NK_SUCCESS || nk_packed_view(packed.data(), &view) != NK_SUCCESS)
        return;
    REQUIRE((view.rows <= 8 * packed.size() && (view.rows == 0 || view.columns <= 256 * packed.size())));
    if (view.rows == 0) return;
    dequantized(view);
    matmul(*Stored(Matrix(NK_TYPE_F32, 2, view.columns, {1})).input(), view, make_matmul(NK_PRECISION_INT8));
}

} // namespace

TEST_CASE("The library's GGUF block types are the reference's", "[matmul][once]") {
    std::vector<nk_gguf_t> expected;
    for (const GgufType &type : gguf_types())
        if (type.plain == NK_TYPE_NONE) expected.push_back(type.id);
    std::ranges::sort(expected);
    CHECK(catalog::gguf_block_types() == expected);
}

TEST_CASE("GGUF types are known by number and by name", "[matmul][once]") {
    nk_gguf_info_t info{};
    info.size = sizeof info;
    nk_gguf_t id = -1;
    for (const GgufType &type : gguf_types()) {
        INFO(type.name);
        succeed(nk_gguf_info(type.id, &info));
        succeed(nk_gguf_type(type.name, &id));
        CHECK((std::string(info.name) == type.name && id == type.id && info.block_elements == type.elements &&
               info.block_bytes == type.bytes && info.left_block == type.left_block()));
    }
    Random random(600);
    Operand weights(random_gguf(random, NK_GGUF_Q4_K, 1, 256));
    const Stored y(unwritten(NK_TYPE_F32, 1, 256));
    const std::vector<std::pair<nk_gguf_t, const char *>> others = {{9, "Q8_1"}, {15, "Q8_K"}, {24, "I8"},
                                                                    {26, "I32"}, {28, "F64"},  {1000, "1000"}};
    for (const auto &[number, name] : others) {
        weights.format.code = number;
        expect_error(nk_gguf_info(number, &info), NK_ERROR_UNSUPPORTED_TYPE, name);
        expect_error(nk_gguf_type(name, &id), NK_ERROR_UNSUPPORTED_TYPE, name);
        expect_error(nk_convert(&weights.matrix, y.output(), nullptr), NK_ERROR_UNSUPPORTED_TYPE, name);
    }
}

TEST_CASE("GGUF blocks dequantize to their formulas", "[matmul]") {
    Random random(601);
    for (const GgufType &type : gguf_types()) {
        const std::size_t depth = type.elements == 1 ? 37 : type.elements * (type.elements == 256 ? 2 : 3);
        for (const Scales scales : {Scales::tiny, Scales::finite})
            expect_values(random_gguf(random, type.id, 21, depth, scales), random);

        const Encoded encoded = random_gguf(random, type.id, 3, depth);
        INFO(describe(encoded));
        Operand flat(encoded);
        flat.codes.columns *= flat.codes.rows;
        flat.codes.rows = 1;
        expect_same(dequantized(rows_of(flat.matrix, 1, 2)), encoded.values().row_range(1, 2));
        const Buffer plain(pack_size(NK_TYPE_F16, 3, depth));
        succeed(nk_pack(&flat.matrix, NK_TYPE_F16, 0, plain.data(), plain.size(), nullptr));
        expect_same(plain.read(), pack(Stored(encoded.values()), NK_TYPE_F16));
    }
}

TEST_CASE("Every code of every small float has its value, in dequantizing and in products", "[matmul]") {
    Random random(602);
    for (const nk_format_t &format : small_floats()) {
        Encoded codes = every_code(format, 19);
        expect_values(codes, random);

        // One code in a row of zeros, against ones.
        for (std::size_t row = 0; row < codes.rows(); ++row)
            for (std::size_t k = 0; k < codes.depth; ++k) codes.codes.code(row, k) *= k == row % codes.depth ? 1 : 0;
        INFO(describe(codes));
        const std::vector<float> table = SmallFloat(format).values;
        std::vector<long double> sums;
        for (std::size_t row = 0; row < codes.rows(); ++row)
            sums.push_back(table[codes.codes.code(row, row % codes.depth)] + 0.0F);
        const Forms forms(codes, random);
        for (const std::size_t rows : {1, 17}) {
            const Stored ones(Matrix(NK_TYPE_F32, rows, codes.depth, {1}));
            for (const nk_matrix_t &w : forms.both)
                expect_alike(matmul(*ones.input(), w), Matrix(NK_TYPE_F32, rows, codes.rows(), sums));
        }
        expect_alike(matmul(forms.in_place.matrix, *Stored(Matrix(NK_TYPE_F32, 1, codes.depth, {1})).input()),
                     Matrix(NK_TYPE_F32, codes.rows(), 1, sums));
    }
}

TEST_CASE("Small floats round to the nearest code, ties to the even one, and saturate", "[matmul]") {
    Random random(603);
    for (const nk_format_t &format : small_floats())
        expect_quantized(rounding_cases(SmallFloat(format)), format, random);
    CHECK(SmallFloat(custom_format(3, 0)).values[1] == 0.25F);
    CHECK(SmallFloat(custom_format(3, 0)).max() == 16);
}

TEST_CASE("Every scaling quantizes and dequantizes as specified, in any blocks and slabs", "[matmul]") {
    Random random(604);
    for (const nk_format_t &format : block_formats()) {
        const Matrix source = uneven_matrix(random, 21, 67 + random.below(4));
        for (const Quantizing &how : ways_to_quantize(format, random.below(2) == 0 ? 1 : 3))
            expect_values(expect_quantized(source, format, random, how), random);
    }
    nk_format_t given = scaled_format(NK_FLOAT_E2M1, NK_SCALING_NVFP4);
    for (const float global : {1e-4F, 0.3F, 2000.0F}) { // block scales that saturate, fit, and are subnormal or 0
        given.global_scale = global;
        for (const Quantizing &how : ways_to_quantize(given, 2))
            expect_quantized(uneven_matrix(random, 10, 40).converted(NK_TYPE_BF16), given, random, how);
    }
}

TEST_CASE("Q8_0 and Q4_0 blocks have the specified bytes, from a source of any type", "[matmul]") {
    Random random(609);
    Matrix source = uneven_matrix(random, 21, 608);
    source.put_rows(0, Matrix(NK_TYPE_F32, 1, source.columns));
    source.put_rows(1, Matrix(NK_TYPE_F32, 1, source.columns, {127, 0.5, -0.5, 1.5, 2.5, -2.5, 0x1.FFFFFEp-2}));
    source.put_rows(2, Matrix(NK_TYPE_F32, 1, source.columns, {8, -8, 0.5, -0.5, 7.5, -7.5, 3})); // the first decides
    source.put_rows(3, Matrix(NK_TYPE_F32, 1, source.columns, {0x1p-20, -0x1.8p-22, 0x1p-30}));
    for (const nk_gguf_t type : {NK_GGUF_Q8_0, NK_GGUF_Q4_0}) {
        for (const nk_type_t given : {NK_TYPE_F32, NK_TYPE_BF16}) {
            const Encoded expected = quantize(source.converted(given), gguf_format(type));
            INFO(describe(expected));
            expect_same(library_quantize(source.converted(given), expected.format, expected, random).codes,
                        expected.codes);
        }
        for (const long double spoiler : {static_cast<long double>(NAN), HUGE_VALL, -1e7L}) {
            Matrix row(NK_TYPE_F32, 1, 64, {8});
            row.set(0, 37, spoiler);
            const Encoded like = quantize(Matrix(NK_TYPE_F32, 1, 64), gguf_format(type));
            const std::vector<double> values = library_quantize(row, like.format, like, random).values().values();
            CHECK(std::ranges::count_if(values, [](double value) { return std::isfinite(value); }) == 32);
            CHECK(std::fabs(values[31] - 8) < 0.01);
        }
    }
}

TEST_CASE("Quantizing a GGUF matrix to its own type gives back the bytes of its file", "[matmul]") {
    Random random(610);
    for (const nk_gguf_t type : catalog::gguf_block_types()) {
        const Encoded encoded = random_gguf(random, type, 37, 512);
        INFO(describe(encoded));
        const Forms forms(encoded, random);
        for (const nk_matrix_t &matrix : forms.both) {
            const nk_matrix_t some = rows_of(matrix, 5, 30);
            const Stored codes(unwritten(NK_TYPE_U8, 30, encoded.codes.columns), random.output_layout());
            succeed(nk_quantize(&some, &encoded.format, codes.output(), nullptr, nullptr, nullptr, nullptr));
            expect_same(codes.read(), encoded.codes.row_range(5, 30));
            const nk_format_t other = gguf_format(type == NK_GGUF_Q8_0 ? NK_GGUF_Q4_0 : NK_GGUF_Q8_0);
            expect_error(nk_quantize(&some, &other, codes.output(), nullptr, nullptr, nullptr, nullptr),
                         NK_ERROR_UNSUPPORTED_TYPE, "source");
        }
    }
}

TEST_CASE("Zero, NaN, infinite, huge and tiny blocks get the specified scales", "[matmul]") {
    Random random(605);
    Matrix source = uneven_matrix(random, 21, 35);
    source.put_rows(0, Matrix(NK_TYPE_F32, 3, 35));
    source.put_rows(3, Matrix(NK_TYPE_F32, 1, 35, {0x1p-140, -0x1.8p-138, 0x1p-149}));
    source.put_rows(4, Matrix(NK_TYPE_F32, 1, 35, {0x1.8p126, -0x1p120, 1}));
    source.put_rows(5, Matrix(NK_TYPE_F32, 1, 35, {1, 2, 3, 6, 7}));
    source.put_rows(6, Matrix(NK_TYPE_F32, 1, 35, {-1, -448, -449}));
    source.set(2, 3, NAN);
    source.set(7, 0, NAN);
    source.set(8, 34, NAN);
    source.set(9, 17, INFINITY);
    source.set(10, 33, -HUGE_VALL);
    for (const nk_format_t &format : block_formats())
        for (const Quantizing &how : ways_to_quantize(format, source.rows))
            expect_values(expect_quantized(source, format, random, how), random);
}

TEST_CASE("Finite values near the largest f32 come back finite and near", "[matmul][edges]") {
    Random random(620);
    constexpr long double most = 0x1.FFFFFEp127L;
    Matrix source(NK_TYPE_F32, 4, 35, {most, 1});
    source.put_rows(1, Matrix(NK_TYPE_F32, 1, 35, {3.4e38L, -3.4e38L}));
    source.put_rows(2, Matrix(NK_TYPE_F32, 1, 35, {-most, most / 3}));
    source.put_rows(3, Matrix(NK_TYPE_F32, 1, 35, {-most, most}));
    std::vector<nk_format_t> formats = block_formats();
    for (const nk_format_t &small : small_floats())
        for (const nk_scaling_t scaling : {NK_SCALING_ROW, NK_SCALING_MX_CEILING, NK_SCALING_NVFP4})
            formats.emplace_back(small).scaling = scaling;
    formats.emplace_back(scaled_format(NK_FLOAT_E2M1, NK_SCALING_NVFP4)).global_scale = 0x1.1p120F;
    for (const nk_format_t &format : formats)
        for (const Quantizing &how : ways_to_quantize(format, source.rows)) {
            const Encoded encoded = expect_quantized(source, format, random, how);
            INFO(describe(encoded));
            const std::vector<double> values = dequantized(Operand(encoded).matrix).values();
            CHECK(std::ranges::all_of(values, [](double value) { return std::isfinite(value); }));
            if (format.encoding == NK_ENCODING_AFFINE) CHECK(values[0] > 0.99 * most);
        }
}

TEST_CASE("Stored scales may be any bytes, and affine ones of any type of whole bytes", "[matmul]") {
    Random random(606);
    const Matrix source = uneven_matrix(random, 32, 64);
    for (const nk_scaling_t scaling : {NK_SCALING_MX, NK_SCALING_NVFP4}) {
        for (const nk_small_float_t code : {NK_FLOAT_E2M1, NK_FLOAT_E3M2, NK_FLOAT_E5M2}) {
            Encoded encoded = quantize(source, scaled_format(code, scaling, 8));
            encoded.codes = random.matrix(code == NK_FLOAT_E2M1 ? NK_TYPE_E2M1 : NK_TYPE_I8, 32, 64, Fill::any_bits);
            encoded.scales->type = NK_TYPE_E4M3;
            for (std::size_t byte = 0; byte < 256; ++byte) encoded.scales->codes[byte] = byte;
            expect_values(encoded, random);
        }
    }
    for (const nk_type_t code : {NK_TYPE_I4, NK_TYPE_U4, NK_TYPE_I8, NK_TYPE_U8}) {
        Encoded encoded(random.matrix(code, 21, 45));
        encoded.format = affine_format(code, 16);
        encoded.scales = random.matrix(NK_TYPE_F16, 21, 3);
        expect_values(encoded, random);
        for (const nk_type_t zeros : {NK_TYPE_I8, NK_TYPE_U8, NK_TYPE_BF16}) {
            encoded.zeros = random.matrix(zeros, 21, 3);
            expect_values(encoded, random);
        }
    }
}

TEST_CASE("Codebooks of any width, plain, scaled or packed, give their entries", "[matmul]") {
    Random random(607);
    for (const std::size_t width : {1, 2, 3, 4, 8, 256}) {
        for (const std::size_t entries : {1, 17, 256}) {
            if (width * entries > 5000) continue;
            const Matrix book = random.matrix(NK_TYPE_F32, entries, width);
            const std::size_t depth = width * (width == 256 ? 1 : 13);
            expect_values(random_codebook(random, book, 20, depth), random);
            const Encoded scaled =
                random_codebook(random, quantize(book, scaled_format(NK_FLOAT_E4M3, NK_SCALING_ROW)), 20, depth);
            expect_values(scaled, random);
            Operand operand(scaled);
            const Packed packed_book(*operand.parts.codebook);
            operand.parts.codebook = &packed_book.matrix;
            expect_same(dequantized(operand.matrix), scaled.values());
        }
    }
}

TEST_CASE("Quantizing and packing give the same bytes on any threads", "[matmul][same-bits][slow]") {
    Random random(608);
    const Pool pool = make_pool(3);
    const nk_options_t options = make_options(0, nk_pool_executor(pool.get()));
    const Matrix source = uneven_matrix(random, 150, 1000);
    for (const nk_format_t &format : {scaled_format(NK_FLOAT_E2M1, NK_SCALING_NVFP4), affine_format(NK_TYPE_U8, 64)}) {
        const Encoded expected = quantize(source, format, Quantizing{2});
        CHECK(difference(library_quantize(source, format, expected, random, &options), expected) == "");
        const Forms forms(expected, random);
        const Buffer again(forms.packed.bytes.size());
        succeed(nk_encoded_pack(&forms.in_place.matrix, again.data(), again.size(), &options));
        expect_same(again.read(), forms.packed.bytes.read());
    }
}

// Saved packs must stay readable, so these checksums change only with a new format version. The sources must not change
// either: a later release adds a list and a checksum of its own.
TEST_CASE("An encoded pack has the same bytes on every path, whatever its buffer held", "[matmul][same-bits]") {
    Random random(609);
    const auto checksum_of = [&](const std::vector<Encoded> &sources) {
        std::uint32_t crc = 0;
        for (const Encoded &source : sources) {
            if (source.is_plain()) continue;
            INFO(describe(source));
            const Bytes expected = small_pack(source).bytes.read();
            const Buffer zeroed(Bytes(expected.size(), 0), 1);
            const Operand scattered(source, &random);
            succeed(nk_encoded_pack(&scattered.matrix, zeroed.data(), zeroed.size(), nullptr));
            expect_same(zeroed.read(), expected);
            crc = crc32(crc, expected);
        }
        return crc;
    };
    const std::vector<nk_gguf_t> added_in_1_1 = {NK_GGUF_Q1_0,    NK_GGUF_Q2_0,   NK_GGUF_IQ1_S, NK_GGUF_IQ1_M,
                                                 NK_GGUF_IQ2_XXS, NK_GGUF_IQ2_XS, NK_GGUF_IQ2_S, NK_GGUF_IQ3_XXS,
                                                 NK_GGUF_IQ3_S,   NK_GGUF_F8_E4M3};
    std::vector<Encoded> sources = assorted_weights(random, 18, 256, 2);
    for (const GgufType &type : gguf_types())
        if (std::ranges::count(added_in_1_1, type.id) == 0)
            sources.push_back(random_gguf(random, type.id, 17, 256, Scales::finite));
    for (const nk_format_t &format : block_formats()) sources.push_back(quantize(uneven_matrix(random, 3, 37), format));
    CHECK(checksum_of(sources) == 0x04E8B0C5);

    sources.clear();
    for (const nk_gguf_t type : added_in_1_1) sources.push_back(random_gguf(random, type, 17, 256, Scales::finite));
    CHECK(checksum_of(sources) == 0xFC37835C);
}

TEST_CASE("A GGUF pack takes at most a tenth more than its blocks", "[matmul][once]") {
    for (const GgufType &type : gguf_types()) {
        INFO(type.name);
        const Operand operand(uniform_gguf(type.id, Bytes(64), 1024));
        std::size_t bytes = 0;
        succeed(nk_encoded_pack_size(&operand.matrix, &bytes));
        CHECK(10 * bytes <= 11 * operand.codes.rows * operand.codes.columns);
    }
}

TEST_CASE("An encoded pack describes itself, and verifies only if it is whole", "[matmul][seal][once]") {
    Random random(610);
    std::vector<Encoded> sources = assorted_weights(random, 18, 256, 2);
    sources.front() = random_gguf(random, NK_GGUF_F16, 18, 256);
    sources.push_back(quantize(uneven_matrix(random, 18, 256), custom_format(2, 2, 9)));
    for (const Encoded &source : sources) {
        INFO(describe(source));
        const Packed packed = small_pack(source);
        const bool plain = &source == &sources.front();
        nk_packed_info_t info{};
        info.size = sizeof info;
        succeed(nk_packed_info(packed.bytes.data(), &info));
        CHECK((info.kind == (plain ? NK_PACK_MATRIX : NK_PACK_ENCODED) && info.rows == 18 && info.depth == 256 &&
               info.type == (plain ? NK_TYPE_F16 : NK_TYPE_F32) && info.bytes == packed.bytes.size()));
        if (plain) continue;

        nk_format_t found = gguf_format(0);
        const nk_format_t &given = source.format;
        succeed(nk_packed_format(packed.bytes.data(), &found));
        CHECK((found.encoding == given.encoding && found.code == given.code && found.scaling == given.scaling &&
               found.exponent_bits == given.exponent_bits && found.mantissa_bits == given.mantissa_bits &&
               found.bias_offset == given.bias_offset));
        if (given.encoding == NK_ENCODING_GGUF)
            CHECK(found.block == 0); // the field does not apply
        else if (given.encoding != NK_ENCODING_SCALED || given.scaling > NK_SCALING_ROW)
            CHECK(found.block == source.block());

        CHECK(verify(packed.bytes) == NK_ERROR_PACK_UNSEALED);
        const Bytes good = sealed(packed.bytes.read());
        const Buffer moved(good, 3);
        succeed(verify(moved));
        expect_same(dequantized(view_of(moved.data())), source.values());
        std::size_t accepted = 0;
        for (std::size_t at = 0; at < good.size(); at += at < 256 || at + 64 > good.size() ? 1 : 7) {
            moved.data()[at] ^= 1U << at % 8;
            accepted += verify(moved) == NK_SUCCESS ? 1 : 0;
            moved.data()[at] = good[at];
        }
        CHECK(accepted == 0);
        CHECK(verify(Buffer(Bytes(good.begin(), good.end() - 1)), NK_FLAG_STRUCTURE_ONLY) == NK_ERROR_PACK_TRUNCATED);
        ++moved.data()[reference::version_offset];
        CHECK(verify(moved) == NK_ERROR_PACK_VERSION);
    }
}

TEST_CASE("A forged header, scale or index in an encoded pack causes no stray access", "[matmul][seal][slow]") {
    Random random(611);
    for (const Encoded &source : assorted_weights(random, 2, 256, 2)) {
        if (source.is_plain()) continue;
        INFO(describe(source));
        const Bytes good = small_pack(source).bytes.read();
        const Buffer packed(good);
        for (std::size_t at = 0; at < reference::header_bytes; at += 4) {
            for (const std::uint32_t forged : {0U, 1U, 2U, 3U, 16U, 257U, 0x7FFFFFFFU, 0xFFFFFFFFU}) {
                CAPTURE(at, forged);
                std::memcpy(packed.data() + at, &forged, 4);
                use_if_verified(packed);
            }
            std::memcpy(packed.data() + at, &good[at], 4);
        }
        std::memset(packed.data() + reference::header_bytes, poison, good.size() - reference::header_bytes);
        succeed(verify(packed, NK_FLAG_STRUCTURE_ONLY));
        use_if_verified(packed);
    }
}
