// Encoded matrices, matmul and the layer calls, against numbers worked out by hand.
#include "cpp/common.hpp"

#include <cmath>

using namespace wrapper_test;

namespace {

using Rows = View<const f32>;

static_assert(std::is_nothrow_move_constructible_v<EncodedPack<>>);

// Each row is a power of two times values of E2M1 that include its largest, so MXFP4 holds them exactly.
constexpr std::array<f32, 4> weight_values = {6, 1, -12, 4};
const Rows weights(weight_values, 2, 2);
const Numbers weight_numbers = numbers(weight_values);
const Numbers products = {6, -12, 22, -20, 2, 8}; // of `points` and `weights`

// Two rows of one Q8_0 block: an f16 scale of 0.5 or 2, and the codes 0, 1, 2 and so on.
std::vector<u8> q8_0_bytes() {
    std::vector<u8> bytes;
    for (const u8 scale : {u8{0x38}, u8{0x40}}) {
        bytes.insert(bytes.end(), {0, scale});
        for (u8 code = 0; code < 32; ++code) bytes.push_back(code);
    }
    return bytes;
}

// The tolerance is about a hundred roundings of 2^-24, for a few steps on terms near 1.
void check_near(const Matrix<f32> &found, const Numbers &expected) {
    const auto is_near = [](f32 left, double right) { return std::abs(left - right) <= 1e-5; };
    CAPTURE(numbers(found), expected);
    CHECK(std::equal(found.begin(), found.end(), expected.begin(), expected.end(), is_near));
}

} // namespace

TEST_CASE("GGUF bytes are read in place, packed, sealed and loaded") {
    CHECK(gguf_info(gguf_type("Q8_0")).block_bytes == 34);
    const std::vector<u8> bytes = q8_0_bytes();
    const EncodedView view(Gguf::Q8_0, bytes.data(), bytes.size(), 2, 32);
    CHECK(gather_rows(view, {1, 0})(0, 31) == 62);
    CHECK(decoded(view.row_range(1, 1))[3] == 6);
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, EncodedView(Gguf::Q8_0, bytes.data(), 67, 2, 32));
    CHECK_STATUS(NK_ERROR_UNSUPPORTED_TYPE, EncodedView(Gguf{9}, bytes.data(), 36, 1, 32));

    EncodedPack pack(view);
    CHECK_STATUS(NK_ERROR_PACK_UNSEALED, EncodedPackView(pack.bytes().data, pack.bytes().size));
    pack.seal();
    const Bytes saved = pack.bytes();
    const auto loaded = EncodedPack<>::from_bytes(saved.data, saved.size);
    CHECK(decoded(loaded) == decoded(view));
    CHECK(loaded.format().descriptor().code == NK_GGUF_Q8_0);
    CHECK_STATUS(NK_ERROR_TYPE_MISMATCH, PackView<f32>(saved.data, saved.size));

    // With a largest value of 127, int8 rounds 1.25 to 1.
    const std::array<f32, 32> values = {127, 0, 1.25f};
    const Rows x(values, 1, 32);
    CHECK(numbers(matmul(x, loaded)) == Numbers{1.25, 5});
    CHECK(numbers(matmul(x, loaded, Matmul().precision(Precision::int8))) == Numbers{1, 4});

    const Quantized blocks = quantize(x, Format(Gguf::Q8_0));
    CHECK(blocks.parts().codes.columns() == 34);
    CHECK(numbers(matmul(x, blocks)) == Numbers{127 * 127 + 1.25});
    const Quantized channels = quantize(x, Format::affine<i8>());
    CHECK(numbers(matmul(x, channels, Matmul().precision(Precision::fast))) == Numbers{127 * 127 + 1});

    const std::array<u8, 1> byte = {0x40};
    const EncodedPack narrow(EncodedView(Gguf::F8_E4M3, byte.data(), 1, 1, 1));
    CHECK((narrow.format().descriptor().code == NK_GGUF_F8_E4M3 && decoded(narrow) == Numbers{2}));

    const std::array<u8, 2> half = {0, 0x40};
    const EncodedPack plain(EncodedView(Gguf::F16, half.data(), 2, 1, 1));
    const EncodedPackView borrowed(plain.bytes().data, plain.bytes().size, Flag::structure_only);
    CHECK(borrowed.format().descriptor().code == NK_GGUF_F16);
    CHECK(decoded(EncodedPack<>::from_bytes(plain.bytes().data, plain.bytes().size, Flag::structure_only)) ==
          Numbers{2});
}

TEST_CASE("quantized matrices own parts that views can borrow") {
    const Quantized mx = quantize(weights, Format::mxfp4());
    CHECK(decoded(mx.parts().codes) == Numbers{0x27, 0x4F});
    CHECK(decoded(*mx.parts().scale_codes) == Numbers{127, 128});
    const EncodedView outlives = quantize(weights, Format(CustomFloat{2, 1}, Scaling::row)).row_range(1, 1);
    CHECK(decoded(outlives) == Numbers{-12, 4});
    CHECK(decoded(*quantize(weights, Quantize(Format(SmallFloat::E2M1, Scaling::tensor)).slabs(2)).parts().scales) ==
          Numbers{1, 2});
    const Quantized nv = quantize(weights, Format::nvfp4().global_scale(0.25f));
    CHECK(decoded(*nv.parts().global_scales) == Numbers{0.25});
    CHECK(decoded(nv) == weight_numbers);
    CHECK_STATUS(NK_ERROR_UNSUPPORTED_TYPE, quantize(weights, Format(Gguf::Q4_K)));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, quantize(weights, Format(Gguf::Q4_0)));

    // The range of 15 gives a scale of 1.
    const std::array<f32, 2> ends = {-3, 12};
    const Rows range(ends, 1, 2);
    CHECK(decoded(*quantize(range, Format::affine<u4>()).parts().zeros) == Numbers{3});
    CHECK(decoded(*quantize(range, Quantize(Format::affine<i4>()).zeros()).parts().zeros) == Numbers{-5});
    Matrix<u4> codes(1, 2);
    Matrix<f32> scales(1, 1), zeros(1, 1);
    quantize_into(range, Format::affine<u4>(), codes, scales, zeros, nullptr);
    CHECK(decoded(EncodedView(Format::affine<u4>(), EncodedParts(codes).scales(scales).zeros(zeros))) == numbers(ends));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, EncodedView(Format::affine<u4>(1), EncodedParts(codes).scales(scales)));

    const std::array<u8, 2> indices = {1, 0};
    const EncodedView coded = EncodedView::codebook(View(indices, 1, 2), quantize(weights, Format::mxfp4()));
    CHECK(decoded(coded) == Numbers{-12, 4, 6, 1});
    CHECK(decoded(EncodedView::codebook(View(indices, 2, 1), points)) == Numbers{3, 4, 1, 0});
}

TEST_CASE("matmul applies each setting") {
    const Quantized w = quantize(weights, Format::mxfp4());
    CHECK(numbers(matmul(points, w)) == products);
    const Matmul fused = Matmul().bias(points.row_range(1, 1)).activation(Activation::relu);
    Matrix<bf16> y = matmul<bf16>(points, w, fused);
    matmul_into(points, w, fused, y, Flag::accumulate);
    CHECK(decoded(y) == Numbers{18, 0, 50, 0, 10, 24});

    // E2M1 rounds 5 to 4.
    const std::array<f32, 2> inexact = {5, 1};
    const Rows five(inexact, 1, 2);
    const Format narrow(SmallFloat::E2M1, Scaling::none);
    CHECK(numbers(matmul(five, weights, Matmul().x_format(narrow))) == Numbers{25, -44});
    CHECK(numbers(matmul(weights, five, Matmul().w_format(narrow))) == Numbers{25, -44});

    Matmul lora = Matmul().adapter(points.row_range(0, 1), five.transposed(), 2).adapter(weights, weights);
    CHECK(numbers(matmul(points, w, lora.lora_ids({0, -1, 1}))) == Numbers{16, -10, 22, -20, 22, 16});
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, matmul(points, w, lora.lora_ids({0, 1})));
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, matmul(points, w, lora.lora_ids({0, 1, 2})));
}

TEST_CASE("routed rows meet their experts") {
    const Routed<> routed = route(points, 1, Flag::renormalize);
    CHECK(numbers(routed.ids) == Numbers{0, 1, 1});
    check_near(route(points.row_range(0, 1), 1).weights, {1 / (1 + std::exp(-1.0))});
    check_near(grouped_matmul(points, weights, 1, routed.ids, routed.weights), {6, -20, 8});
    const std::array<i32, 6> ids = {1, 0, -1, 0, 1, 1};
    CHECK(numbers(grouped_matmul(points, weights, 1, View(ids, 3, 2), nullptr)) == Numbers{-12, 6, 0, 22, 8, 8});
}

TEST_CASE("a bank may share one tensor scale") {
    // Under the second expert's scale of 1, E2M1 rounds 5 to 4.
    const std::array<f32, 2> bank = {5, 6};
    const std::array<i32, 1> first = {0};
    const Matmul rounding = Matmul().w_format(Format(SmallFloat::E2M1, Scaling::tensor));
    CHECK(numbers(grouped_matmul(Rows(point_values.data(), 1, 1), Rows(bank, 2, 1), 1, View(first, 1, 1), nullptr,
                                 rounding, Flag::bank_scale)) == Numbers{4});
}

TEST_CASE("the layer calls follow their formulas") {
    CHECK(std::string(activation_name(Activation::gelu_tanh)) == "gelu_tanh");
    Matrix<f32> y = activate(Activation::neg, weights);
    activate_into(Activation::relu, y, y);
    CHECK(numbers(y) == Numbers{0, 0, 12, 0});
    CHECK(numbers(gated(Activation::sign, weights, y)) == Numbers{0, 0, -12, 0});

    const Rows row = points.row_range(1, 1);
    check_near(rms_norm(row, nullptr, {3.5f}), {0.75, 1});
    check_near(rms_norm(row, weights.row_range(0, 1), {0, 2}), {6, 1});
    check_near(spline(row, weights, {3, 4}), {6 + std::exp(-1.0), 4 - 12 * std::exp(-1.0)});
}

TEST_CASE("norms take their operands, and write the residual sum") {
    const Rows row = points.row_range(1, 1), first = weights.row_range(0, 1), second = weights.row_range(1, 1);
    check_near(normalize(row, Norm::layer(0).weight(first).bias(second)), {-18, 5});
    check_near(normalize(row, Norm::rms(0).heads(2)), {1, 1});
    check_near(normalize(row, Norm::softmax()), {1 / (1 + std::exp(1.0)), 1 / (1 + std::exp(-1.0))});
    Matrix<f32> stream = activate(Activation::none, first);
    check_near(normalize(row, Norm::layer(12).residual(stream)), {0.5, -0.5});
    check_near(normalize(row, Norm::layer(0).residual(stream, stream)), {1, -1});
    CHECK(numbers(stream) == Numbers{9, 5});
}

TEST_CASE("the clamped SwiGLU and the sigmoid router take their settings") {
    const auto sigmoid = [](double x) { return 1 / (1 + std::exp(-x)); };
    const Rows first = weights.row_range(0, 1), second = weights.row_range(1, 1);
    check_near(clamped_swiglu(first, second), {-36 * sigmoid(1.702 * 6), 5 * sigmoid(1.702)});
    check_near(clamped_swiglu(first, second, {1, 2, 0}), {-4 * sigmoid(2), 2 * sigmoid(1)});

    const Routed<> biased = route_sigmoid(first, second, 1, {2, 1, 3});
    CHECK(numbers(biased.ids) == Numbers{1});
    check_near(biased.weights, {3 * sigmoid(1)});
    const Routed<> plain = route_sigmoid(first, nullptr, 1, {}, Flag::renormalize);
    CHECK(numbers(plain.ids) == Numbers{0});
    check_near(plain.weights, {1});
}
