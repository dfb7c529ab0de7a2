// What the requantized product, the convolution and its packing must refuse.
#include "ops/layout/refuser.hpp"
#include "support/convolution.hpp"

#include <algorithm>
#include <cmath>

namespace support {
namespace {

using namespace statuses;

constexpr std::size_t limit = std::size_t{1} << 31;

// Four channels of 5 x 5 through six 3 x 3 filters in two groups, and the same memory as a product [4, 18] x [6, 18].
struct Arguments : Omission {
    std::array<std::uint8_t, 100> pixels = {1, 2, 3};
    std::array<std::int8_t, 108> weights = {4, 5, 6};
    std::array<std::int8_t, 54> results = {7, 8, 9};
    std::array<std::int32_t, 6> bias = {};
    std::array<float, 6> multipliers = {1, 1, 1, 1, 1, 1};
    nk_requantization_t requantization{sizeof requantization, 0, 0, 0, 0, bias.data(), multipliers.data(), 6};
    nk_options_t options = make_options();

    nk_matrix_t left{pixels.data(), NK_TYPE_U8, NK_STORAGE_STRIDED, 4, 18, 18, 0, 0};
    nk_matrix_t right{weights.data(), NK_TYPE_I8, NK_STORAGE_STRIDED, 6, 18, 18, 0, 0};
    nk_output_t product{results.data(), NK_TYPE_I8, 0, 4, 6, 6, 0};

    nk_images_t x{pixels.data(), NK_TYPE_U8, NK_ORDER_NCHW, {1, 4, 5, 5}, {}};
    nk_images_t filters{weights.data(), NK_TYPE_I8, NK_ORDER_NCHW, {6, 2, 3, 3}, {}};
    nk_images_t y{results.data(), NK_TYPE_I8, NK_ORDER_NHWC, {1, 6, 3, 3}, {}};
    std::size_t groups = 2;
    nk_convolution_t steps = plain_steps;
    Buffer pack = pack_filters(filters, groups);
    void *packed = pack.data();
    std::size_t bytes = pack.size();

    [[nodiscard]] Bytes outputs() const {
        Bytes all = pack.read();
        for (const std::uint8_t byte : bytes_of(pixels, weights, results, filters, y, groups, bytes))
            all.push_back(byte);
        return all;
    }

    void pack_a_matrix() {
        pack = Buffer(support::pack(Stored(Matrix(NK_TYPE_I8, 6, 18))));
        packed = pack.data();
    }

    void set_strides(nk_images_t &images, const std::array<std::ptrdiff_t, 4> &strides) {
        std::copy(strides.begin(), strides.end(), images.strides);
    }
};

using A = Arguments;

nk_status_t multiply(A &a) {
    return nk_q_matmul(a.given(a.left), a.given(a.right), a.given(a.requantization), a.given(a.product), &a.options);
}

nk_status_t convolve(A &a) {
    return nk_q_conv2d(a.given(a.x), a.packed, &a.steps, a.given(a.requantization), a.given(a.y), &a.options);
}

nk_status_t shape_of(A &a) {
    return nk_q_conv2d_shape(a.given(a.x.extents[0]), a.given(a.filters.extents[0]), a.groups, &a.steps,
                             a.given(a.y.extents[0]));
}

nk_status_t measure(A &a) { return nk_q_conv2d_pack_size(a.given(a.filters), a.groups, a.given(a.bytes)); }
nk_status_t repack(A &a) { return nk_q_conv2d_pack(a.given(a.filters), a.groups, a.packed, a.bytes, &a.options); }
nk_status_t inspect(A &a) { return nk_q_conv2d_packed_shape(a.packed, a.given(a.filters), a.given(a.groups)); }

void list_requantization(Refuser<A> &refuse) {
    refuse.calls({multiply, convolve});
    refuse(null, "requantization", [](A &a) { a.missing = &a.requantization; });
    refuse(invalid, "size", [](A &a) { a.requantization.size = 0; });
    refuse(invalid, "reserved", [](A &a) { a.requantization.reserved = 1; });
    refuse(range, "x_zero", [](A &a) { a.requantization.x_zero = -1; });
    refuse(range, "x_zero", [](A &a) { a.requantization.x_zero = 256; });
    refuse(range, "w_zero", [](A &a) { a.requantization.w_zero = 128; });
    refuse(range, "y_zero", [](A &a) { a.requantization.y_zero = -129; });
    refuse(null, "multipliers", [](A &a) { a.requantization.multipliers = nullptr; });
    refuse(shape, "multiplier_count", [](A &a) { a.requantization.multiplier_count = 0; });
    refuse(shape, "multiplier_count", [](A &a) { a.requantization.multiplier_count = 3; });
    refuse(range, "multipliers", [](A &a) { a.multipliers[5] = NAN; });
    refuse(range, "multipliers", [](A &a) { a.multipliers[0] = -INFINITY; });
    refuse(NK_ERROR_DEPTH_OVERFLOW, "depth", [](A &a) { a.bias[5] = INT32_MAX; });
    refuse(NK_ERROR_DEPTH_OVERFLOW, "depth", [](A &a) { a.bias[2] = INT32_MIN; });

    refuse.calls({multiply, convolve, repack});
    refuse(invalid, "flags", [](A &a) { a.options.flags = NK_FLAG_ACCUMULATE; });
    refuse(invalid, "part", [](A &a) { a.options.part = a.options.parts = 2; });
}

void list_products(Refuser<A> &refuse) {
    refuse.calls({multiply});
    refuse(null, "x", [](A &a) { a.missing = &a.left; });
    refuse(null, "w", [](A &a) { a.missing = &a.right; });
    refuse(null, "y", [](A &a) { a.missing = &a.product; });
    refuse(null, "w", [](A &a) { a.right.data = nullptr; });
    refuse(unsupported, "x", [](A &a) { a.left.type = NK_TYPE_E4M3; });
    refuse(unsupported, "w", [](A &a) { a.right.type = NK_TYPE_I4; });
    refuse(unsupported, "y", [](A &a) { a.product.type = NK_TYPE_E5M2; });
    refuse(shape, "w", [](A &a) { a.right.columns = 17; });
    refuse(shape, "y", [](A &a) { a.product.rows = 3; });
    refuse(shape, "y", [](A &a) { a.product.columns = 5; });
    refuse(NK_ERROR_STRIDE, "y", [](A &a) { a.product.row_stride = 5; });
    refuse(overlap, "y", [](A &a) { a.product.data = a.pixels.data(); });
    refuse(overlap, "y", [](A &a) { a.product.data = a.weights.data(); });
    refuse(NK_ERROR_TYPE_MISMATCH, "w", [](A &a) { a.right.data = a.packed, a.right.storage = NK_STORAGE_PACKED; });
}

void list_filters(Refuser<A> &refuse) {
    refuse.calls({measure, repack, inspect});
    refuse(null, "filters", [](A &a) { a.missing = &a.filters; });
    refuse.calls({measure, repack});
    refuse(unsupported, "filters", [](A &a) { a.filters.type = NK_TYPE_F32; });
    refuse(range, "filters", [](A &a) { a.filters.extents[0] = 0; });
    refuse(range, "filters", [](A &a) { a.filters.extents[3] = 0; });
    refuse(range, "filters", [](A &a) { a.filters.extents[0] = limit; });
    refuse(overflow, "filters", [](A &a) { std::fill_n(a.filters.extents, 4, limit / 2); });
    refuse.calls({measure, repack, shape_of});
    refuse(range, "groups", [](A &a) { a.groups = 0; });
    refuse(shape, "groups", [](A &a) { a.groups = 4, a.x.extents[1] = 8; });
    refuse.calls({measure});
    refuse(null, "bytes", [](A &a) { a.missing = &a.bytes; });
    refuse.calls({repack});
    refuse(null, "filters", [](A &a) { a.filters.data = nullptr; });
    refuse(invalid, "order", [](A &a) { a.filters.order = 2; });
    refuse(NK_ERROR_STRIDE, "filters", [](A &a) { a.set_strides(a.filters, {18, 9, 0, 1}); });
    refuse(too_small, "bytes", [](A &a) { --a.bytes; });
    refuse(overlap, "packed", [](A &a) { a.filters.data = a.packed; });
    refuse.calls({repack, inspect, convolve});
    refuse(null, "packed", [](A &a) { a.packed = nullptr; });
    refuse.calls({inspect, convolve});
    refuse(NK_ERROR_NOT_A_PACK, "packed", [](A &a) { a.pack.data()[1] = 0; });
    refuse(NK_ERROR_TYPE_MISMATCH, "packed", [](A &a) { a.pack_a_matrix(); });
    refuse.calls({inspect});
    refuse(null, "groups", [](A &a) { a.missing = &a.groups; });
}

void list_convolutions(Refuser<A> &refuse) {
    refuse.calls({shape_of, convolve});
    refuse(invalid, "size", [](A &a) { a.steps.size = 0; });
    refuse(range, "strides", [](A &a) { a.steps.strides[0] = 0; });
    refuse(range, "strides", [](A &a) { a.steps.strides[1] = limit; });
    refuse(range, "dilations", [](A &a) { a.steps.dilations[1] = 0; });
    refuse(range, "dilations", [](A &a) { a.steps.dilations[0] = limit; });
    refuse(range, "padding", [](A &a) { a.steps.padding[3] = SIZE_MAX; });
    refuse(range, "x", [](A &a) { a.x.extents[1] = 0; });
    refuse(range, "x", [](A &a) { a.x.extents[2] = 0; });
    refuse(range, "x", [](A &a) { a.x.extents[3] = limit; });
    refuse(shape, "x", [](A &a) { a.x.extents[1] = 2; });
    refuse(shape, "window", [](A &a) { a.x.extents[2] = 2; });
    refuse(shape, "window", [](A &a) { a.steps.dilations[1] = 3, a.steps.padding[1] = 1; });

    refuse.calls({shape_of});
    refuse(null, "x_extents", [](A &a) { a.missing = a.x.extents; });
    refuse(null, "filter_extents", [](A &a) { a.missing = a.filters.extents; });
    refuse(null, "y_extents", [](A &a) { a.missing = a.y.extents; });
    refuse(range, "filter_extents", [](A &a) { a.filters.extents[2] = 0; });

    refuse.calls({convolve});
    refuse(null, "x", [](A &a) { a.missing = &a.x; });
    refuse(null, "y", [](A &a) { a.missing = &a.y; });
    refuse(null, "x", [](A &a) { a.x.data = nullptr; });
    refuse(null, "y", [](A &a) { a.y.data = nullptr; });
    refuse(unsupported, "x", [](A &a) { a.x.type = NK_TYPE_E4M3; });
    refuse(unsupported, "y", [](A &a) { a.y.type = NK_TYPE_I32; });
    refuse(invalid, "order", [](A &a) { a.x.order = -1; });
    refuse(invalid, "order", [](A &a) { a.y.order = 2; });
    refuse(shape, "y", [](A &a) { a.y.extents[0] = 0; });
    refuse(shape, "y", [](A &a) { a.y.extents[1] = 3; });
    refuse(shape, "y", [](A &a) { a.y.extents[3] = 2; });
    refuse(NK_ERROR_STRIDE, "x", [](A &a) { a.set_strides(a.x, {100, 25, 4, 1}); });
    refuse(NK_ERROR_STRIDE, "y", [](A &a) { a.set_strides(a.y, {54, 8, 3, 1}); });
    refuse(overflow, "x", [](A &a) { a.set_strides(a.x, {0, PTRDIFF_MAX, 5, 1}); });
    refuse(overflow, "y", [](A &a) { a.set_strides(a.y, {0, PTRDIFF_MIN, 3, 1}); });
    refuse(overlap, "y", [](A &a) { a.y.data = &a.pixels[40]; });
    refuse(overlap, "y", [](A &a) { a.y.data = a.pack.data() + reference::header_bytes; });
}

} // namespace

void try_bad_requantized_calls(const Judge &judge) {
    Refuser<A> refuse(judge);
    list_requantization(refuse);
    list_products(refuse);
    list_filters(refuse);
    list_convolutions(refuse);
}

} // namespace support
