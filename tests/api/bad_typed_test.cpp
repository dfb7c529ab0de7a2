// Bad arguments of the typed calls, and bytes that are not the pack that they should be.
#include "support/expect.hpp"
#include "support/typed.hpp"

using namespace support;

namespace {

constexpr std::size_t count = 20; // the rows, columns and depth of the valid calls
constexpr std::size_t huge = std::size_t{1} << 40;

struct TypedOperands {
    Stored input;
    Stored packed;
    Stored output;

    explicit TypedOperands(const Kernel &kernel)
        : input(Matrix(kernel.left, count, count, {1})), packed(input.read(), {Order::pack}),
          output(unwritten(kernel.result, count, count)) {}

    void expect_untouched() const { expect_same(output.read(), unwritten(output.output()->type, count, count)); }
};

// Every call that reads a header gives `status`.
void expect_unreadable(const Bytes &bytes, nk_status_t status) {
    const Buffer packed(bytes);
    nk_packed_info_t info{};
    info.size = sizeof info;
    nk_matrix_t view{};
    std::size_t extent = 0;
    const TypedOperands operands(kernel_for(NK_TYPE_I8, NK_TYPE_I8, NK_TYPE_I32));
    expect_error(nk_packed_info(packed.data(), &info), status, "packed");
    expect_error(nk_packed_view(packed.data(), &view), status, "packed");
    expect_error(nk_dots_packed_shape(packed.data(), &extent, &extent), status, "packed");
    expect_error(nk_dots_packed_i8(static_cast<const nk_i8_t *>(operands.input.data()), packed.data(),
                                   static_cast<nk_i32_t *>(operands.output.data()), count, count, count, count,
                                   operands.output.stride()),
                 status, "packed");
    CHECK(info.bytes == 0);
    CHECK(view.data == nullptr);
    CHECK(extent == 0);
    operands.expect_untouched();
}

} // namespace

TEST_CASE("Typed packing refuses bad arguments", "[bad-input][typed][once]") {
    for (const TypedCalls &calls : typed_calls()) {
        CAPTURE(describe(calls.kernel));
        const TypedOperands operands(calls.kernel);
        const void *b = operands.input.data();
        const std::size_t stride = operands.input.stride();
        const Buffer packed(pack_size(calls.kernel.right, count, count));
        std::size_t bytes = 7;
        expect_error(calls.pack_size(count, count, nullptr), NK_ERROR_NULL_POINTER, "bytes");
        expect_error(calls.pack_size(huge, huge, &bytes), NK_ERROR_SIZE_OVERFLOW, "depth");
        expect_error(calls.pack(nullptr, count, count, stride, packed.data(), 0, count), NK_ERROR_NULL_POINTER, "b");
        expect_error(calls.pack(b, count, count, stride, nullptr, 0, count), NK_ERROR_NULL_POINTER, "packed");
        expect_error(calls.pack(b, count, count, stride - 1, packed.data(), 0, count), NK_ERROR_STRIDE, "b");
        expect_error(calls.pack(b, count, count, SIZE_MAX - stride + 1, packed.data(), 0, count),
                     NK_ERROR_SIZE_OVERFLOW, "b");
        expect_error(calls.pack(packed.data(), count, count, stride, packed.data(), 0, count), NK_ERROR_OVERLAP,
                     "packed");
        CHECK(bytes == 7);
        CHECK(is_poison(packed.read()));
    }
}

TEST_CASE("Typed packed products refuse bad arguments", "[bad-input][typed][once]") {
    for (const TypedCalls &calls : typed_calls_of_every_metric()) {
        CAPTURE(describe(calls.kernel));
        const TypedOperands operands(calls.kernel);
        const void *a = operands.input.data();
        const void *packed = operands.packed.data();
        void *c = operands.output.data();
        const std::size_t a_stride = operands.input.stride();
        const std::size_t c_stride = operands.output.stride();
        const auto with_pointers = [&](const void *left, const void *right, void *result) {
            return calls.packed(left, right, result, count, count, count, a_stride, c_stride);
        };
        expect_error(with_pointers(nullptr, packed, c), NK_ERROR_NULL_POINTER, "a");
        expect_error(with_pointers(a, nullptr, c), NK_ERROR_NULL_POINTER, "packed");
        expect_error(with_pointers(a, packed, nullptr), NK_ERROR_NULL_POINTER, "c");
        expect_error(with_pointers(a, a, c), NK_ERROR_NOT_A_PACK, "packed");
        for (const nk_type_t type : reference::packable_types()) {
            const Stored other(Matrix(type, count, count), {Order::pack});
            if (type != calls.kernel.right)
                expect_error(with_pointers(a, other.data(), c), NK_ERROR_TYPE_MISMATCH, "packed");
        }
        expect_error(calls.packed(a, packed, c, count, count - 1, count, a_stride, c_stride), NK_ERROR_SHAPE_MISMATCH,
                     "packed");
        expect_error(calls.packed(a, packed, c, 1, count + 1, count, a_stride, c_stride), NK_ERROR_SHAPE_MISMATCH,
                     "packed");
        expect_error(calls.packed(a, packed, c, count, count, count - 1, a_stride, c_stride), NK_ERROR_SHAPE_MISMATCH,
                     "packed");
        expect_error(calls.packed(a, packed, c, count, count, count, a_stride - 1, c_stride), NK_ERROR_STRIDE, "a");
        expect_error(calls.packed(a, packed, c, count, count, count, a_stride, c_stride - 1), NK_ERROR_STRIDE, "c");
        expect_error(calls.packed(a, packed, c, SIZE_MAX, count, count, a_stride, c_stride), NK_ERROR_SIZE_OVERFLOW,
                     "a");
        expect_error(calls.packed(a, packed, c, count, count, count, a_stride, SIZE_MAX - c_stride + 1),
                     NK_ERROR_SIZE_OVERFLOW, "c");
        operands.expect_untouched();
    }
}

TEST_CASE("Typed symmetric products refuse bad arguments", "[bad-input][typed][once]") {
    for (const TypedCalls &calls : typed_calls_of_every_metric()) {
        CAPTURE(describe(calls.kernel));
        const TypedOperands operands(calls.kernel);
        const void *vectors = operands.input.data();
        void *c = operands.output.data();
        const std::size_t stride = operands.input.stride();
        const std::size_t c_stride = operands.output.stride();
        expect_error(calls.symmetric(nullptr, count, count, stride, c, c_stride, 0, count), NK_ERROR_NULL_POINTER,
                     "vectors");
        expect_error(calls.symmetric(vectors, count, count, stride, nullptr, c_stride, 0, count), NK_ERROR_NULL_POINTER,
                     "c");
        expect_error(calls.symmetric(vectors, count, count, stride - 1, c, c_stride, 0, count), NK_ERROR_STRIDE,
                     "vectors");
        expect_error(calls.symmetric(vectors, count, count, stride, c, c_stride - 1, 0, count), NK_ERROR_STRIDE, "c");
        expect_error(calls.symmetric(vectors, SIZE_MAX, count, stride, c, c_stride, 0, 1), NK_ERROR_SIZE_OVERFLOW,
                     "vectors");
        if (calls.kernel.max_depth != SIZE_MAX) {
            const std::size_t depth = calls.kernel.max_depth + 1;
            const std::size_t bytes = reference::format_of(calls.kernel.left).bytes(depth);
            Reservation unreadable(bytes);
            expect_error(calls.symmetric(unreadable.open(0, 0), 1, depth, bytes, c, c_stride, 0, 1),
                         NK_ERROR_DEPTH_OVERFLOW, "depth");
        }
        operands.expect_untouched();
    }
}

TEST_CASE("Bytes that are no pack, or a later version's, are refused", "[bad-input][pack][once]") {
    const Bytes valid = pack(Stored(Matrix(NK_TYPE_I8, count, count)));
    expect_unreadable(Bytes(valid.size(), 0), NK_ERROR_NOT_A_PACK);
    expect_unreadable(Bytes(valid.size(), poison), NK_ERROR_NOT_A_PACK);
    for (std::size_t byte = 0; byte <= reference::version_offset; ++byte) {
        CAPTURE(byte);
        Bytes changed = valid;
        ++changed[byte];
        expect_unreadable(changed, byte < reference::version_offset ? NK_ERROR_NOT_A_PACK : NK_ERROR_PACK_VERSION);
    }
}

TEST_CASE("No flipped bit of a header leads a read outside the pack", "[bad-input][pack][once]") {
    const Matrix matrix(NK_TYPE_I8, count, count, {1, 2, 3});
    const Bytes valid = pack(Stored(matrix));
    std::size_t corrupt = 0;
    for (std::size_t bit = 0; bit < 8 * reference::header_bytes; ++bit) {
        CAPTURE(bit);
        Bytes changed = valid;
        changed[bit / 8] ^= 1U << bit % 8;
        const Buffer packed(changed);
        nk_matrix_t view{};
        const nk_status_t status = nk_packed_view(packed.data(), &view);
        corrupt += status == NK_ERROR_PACK_CORRUPT ? 1 : 0;
        if (status != NK_SUCCESS) continue;
        REQUIRE(pack_size(view.type, view.rows, view.columns) <= valid.size());
        succeed(nk_convert(&view, Stored(Matrix(view.type, view.rows, view.columns)).output(), nullptr));
    }
    CHECK(corrupt > 0);
}

TEST_CASE("Header queries refuse null pointers and an unset size", "[bad-input][pack][once]") {
    const Stored packed(Matrix(NK_TYPE_I8, count, count), {Order::pack});
    nk_packed_info_t info{};
    nk_matrix_t view{};
    std::size_t extent = 0;
    expect_error(nk_packed_info(packed.data(), &info), NK_ERROR_INVALID_OPTION, "size");
    info.size = sizeof info;
    expect_error(nk_packed_info(nullptr, &info), NK_ERROR_NULL_POINTER, "packed");
    expect_error(nk_packed_info(packed.data(), nullptr), NK_ERROR_NULL_POINTER, "info");
    expect_error(nk_packed_view(nullptr, &view), NK_ERROR_NULL_POINTER, "packed");
    expect_error(nk_packed_view(packed.data(), nullptr), NK_ERROR_NULL_POINTER, "view");
    expect_error(nk_dots_packed_shape(nullptr, &extent, &extent), NK_ERROR_NULL_POINTER, "packed");
    expect_error(nk_dots_packed_shape(packed.data(), nullptr, &extent), NK_ERROR_NULL_POINTER, "columns");
    expect_error(nk_dots_packed_shape(packed.data(), &extent, nullptr), NK_ERROR_NULL_POINTER, "depth");
    CHECK(extent == 0);
}
