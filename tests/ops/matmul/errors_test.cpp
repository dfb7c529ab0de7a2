// Bad arguments, empty shapes, cancelling and unusual hosts, for the calls that take encoded matrices.
#include "ops/matmul/refusals.hpp"
#include "support/expect.hpp"
#include "support/float_mode.hpp"
#include "support/scarcity.hpp"

#include <algorithm>
#include <cstring>
#include <set>

using namespace support;

namespace {

// One of each call that a decode loop makes, on outputs that exist already.
struct Workload {
    Random random{660};
    Stored x{uneven_matrix(random, 20, 256)};
    Forms w{random_gguf(random, NK_GGUF_Q4_K, 96, 256), random};
    Stored dense{uneven_matrix(random, 96, 256)};
    Adapters adapters{random, {4, 8}, 20, 96, 256};
    Stored ids{random_ids(random, 20, 2, 3)};
    Stored weights{random.matrix(NK_TYPE_F32, 20, 2)};
    Stored y{unwritten(NK_TYPE_F32, 20, 96)};
    Stored sums{unwritten(NK_TYPE_BF16, 20, 32)};
    Stored codes{unwritten(NK_TYPE_I8, 20, 256)};
    Stored scales{unwritten(NK_TYPE_F32, 20, 1)};
    nk_format_t format = affine_format(NK_TYPE_I8, 256);

    [[nodiscard]] std::vector<Call> calls() const {
        const auto product = [this](const nk_matrix_t &right, const nk_matmul_t &settings) -> Call {
            return [=, this](const nk_options_t *options) {
                return nk_matmul(x.input(), &right, &settings, y.output(), options);
            };
        };
        const nk_matmul_t int8 = make_matmul(NK_PRECISION_INT8);
        nk_matmul_t rounding = make_matmul();
        rounding.x_format = rounding.w_format = &format;
        return {product(w.packed.matrix, adapters.attached(int8)), product(w.in_place.matrix, make_matmul()),
                product(*dense.input(), rounding),
                [=, this](const nk_options_t *options) {
                    return nk_grouped_matmul(x.input(), &w.in_place.matrix, ids.input(), weights.input(), &int8,
                                             sums.output(), options);
                },
                [this](const nk_options_t *options) {
                    return nk_quantize(x.input(), &format, codes.output(), scales.output(), nullptr, nullptr, options);
                }};
    }

    // Allocates nothing.
    [[nodiscard]] bool is_unwritten() const {
        const auto is_blank = [](const Stored *output) {
            const auto *bytes = static_cast<const std::uint8_t *>(output->data());
            const auto size = static_cast<std::ptrdiff_t>(output->input()->rows * output->stride());
            return std::count(bytes, bytes + size, poison) == size;
        };
        return std::ranges::all_of(std::array{&y, &sums, &codes, &scales}, is_blank);
    }
};

} // namespace

TEST_CASE("Products, quantizing and encoded packs refuse each bad argument", "[matmul][bad-input][once]") {
    std::set<std::pair<const Encoded *, Layer::Entry>> tried;
    for (const LayerFault &fault : layer_faults()) {
        CAPTURE(fault.line);
        if (tried.emplace(fault.weights, fault.entry).second) {
            Layer unspoiled(*fault.weights);
            succeed(fault.entry(unspoiled));
        }
        Layer layer(*fault.weights);
        fault.spoil(layer);
        const std::vector<Matrix> before = layer.contents();
        expect_error(fault.entry(layer), fault.status, fault.argument);
        CHECK((layer.contents() == before));
    }
}

TEST_CASE("Queries refuse bad arguments, and other calls refuse encoded matrices", "[matmul][bad-input][once]") {
    Random random(661);
    Forms w(random_gguf(random, NK_GGUF_Q8_0, 4, 32), random);
    const Stored x(random.matrix(NK_TYPE_F32, 4, 32));
    const Stored y(unwritten(NK_TYPE_F32, 4, 4));
    void *packed = w.packed.bytes.data();
    const Bytes before = w.packed.bytes.read();
    nk_gguf_info_t info{};
    nk_gguf_t type = 0;
    nk_format_t format{};
    std::size_t bytes = 0;
    expect_error(nk_gguf_info(NK_GGUF_Q4_0, nullptr), NK_ERROR_NULL_POINTER, "info");
    expect_error(nk_gguf_info(NK_GGUF_Q4_0, &info), NK_ERROR_INVALID_OPTION, "size");
    expect_error(nk_gguf_type(nullptr, &type), NK_ERROR_NULL_POINTER, "name");
    expect_error(nk_gguf_type("Q4_0", nullptr), NK_ERROR_NULL_POINTER, "type");
    expect_error(nk_encoded_pack_size(nullptr, &bytes), NK_ERROR_NULL_POINTER, "source");
    expect_error(nk_encoded_pack_size(&w.in_place.matrix, nullptr), NK_ERROR_NULL_POINTER, "bytes");
    expect_error(nk_packed_format(packed, nullptr), NK_ERROR_NULL_POINTER, "format");
    expect_error(nk_packed_format(packed, &format), NK_ERROR_INVALID_OPTION, "size");
    format.size = sizeof format;
    expect_error(nk_packed_format(nullptr, &format), NK_ERROR_NULL_POINTER, "packed");
    expect_error(nk_packed_format(x.data(), &format), NK_ERROR_NOT_A_PACK, "packed");
    expect_error(nk_packed_format(Packed(*x.input()).bytes.data(), &format), NK_ERROR_TYPE_MISMATCH, "packed");

    expect_error(nk_packed_append(packed, x.input(), nullptr), NK_ERROR_TYPE_MISMATCH, "packed");
    expect_error(nk_packed_replace(packed, 0, x.input(), nullptr), NK_ERROR_TYPE_MISMATCH, "packed");
    expect_error(nk_packed_swap_remove(packed, 0), NK_ERROR_TYPE_MISMATCH, "packed");
    expect_error(nk_packed_truncate(packed, 1), NK_ERROR_TYPE_MISMATCH, "packed");
    expect_error(nk_packed_reserve(packed, 4, packed, before.size()), NK_ERROR_TYPE_MISMATCH, "packed");
    for (const nk_matrix_t &matrix : w.both) {
        const nk_status_t status =
            matrix.storage == NK_STORAGE_PACKED ? NK_ERROR_TYPE_MISMATCH : NK_ERROR_INVALID_OPTION;
        expect_error(nk_dots(x.input(), &matrix, y.output(), nullptr), status, "b");
        expect_error(nk_distances(NK_METRIC_ANGULAR, &matrix, x.input(), y.output(), nullptr), status, "a");
    }

    const nk_matrix_t beyond = rows_of(w.packed.matrix, 1, 4);
    expect_error(nk_matmul(x.input(), &beyond, nullptr, y.output(), nullptr), NK_ERROR_OUT_OF_RANGE, "w");
    nk_matrix_t shallow = w.packed.matrix;
    shallow.columns = 16;
    expect_error(nk_matmul(&shallow, &shallow, nullptr, y.output(), nullptr), NK_ERROR_SHAPE_MISMATCH, "x");
    w.in_place.matrix.rows = w.in_place.matrix.columns = w.in_place.parts.rows = std::size_t{1} << 40;
    w.in_place.codes.rows = 1;
    CHECK(nk_encoded_pack_size(&w.in_place.matrix, &bytes) != NK_SUCCESS);
    expect_same(y.read(), unwritten(NK_TYPE_F32, 4, 4));
    expect_same(w.packed.bytes.read(), before);
}

TEST_CASE("Empty shapes write nothing, and depth 0 gives the bias", "[matmul]") {
    Random random(662);
    for (const Shape shape : {Shape{0, 6, 256}, Shape{3, 0, 256}, Shape{3, 6, 0}, Shape{0, 0, 0}}) {
        const Stored x(random.matrix(NK_TYPE_F32, shape.rows, shape.depth));
        const Matrix bias = random.matrix(NK_TYPE_F32, 1, shape.columns);
        const Stored stored_bias(bias);
        const Matrix expected = activated(NK_ACTIVATION_RELU, bias.cycled(shape.rows));
        for (const Encoded &w : assorted_weights(random, shape.columns, shape.depth)) {
            CAPTURE(describe(w), shape.rows);
            const Forms forms(w, random);
            if (w.scales) CHECK(difference(library_quantize(w.values(), w.format, w, random).codes, w.codes) == "");
            for (const nk_matrix_t &right : forms.both) {
                const nk_matmul_t settings = make_matmul(NK_PRECISION_INT8, NK_ACTIVATION_RELU, stored_bias.input());
                expect_same(dequantized(right), w.values());
                expect_same(matmul(*x.input(), right, settings), expected);
                if (shape.columns == 0) continue;
                Routing routing{shape.columns, Matrix(NK_TYPE_I32, shape.rows, 1)};
                expect_same(routing.grouped(*x.input(), right, settings), expected);
                routing.ids = Matrix(NK_TYPE_I32, shape.rows, 0);
                routing.weights = Matrix(NK_TYPE_F32, shape.rows, 0);
                expect_same(routing.grouped(*x.input(), right, settings),
                            Matrix(NK_TYPE_F32, shape.rows, shape.columns));
            }
        }
    }
    const Stored none(Matrix(NK_TYPE_F32, 0, 8));
    const Routing no_columns{0, Matrix(NK_TYPE_I32, 2, 1, {-1})};
    expect_same(no_columns.grouped(*Stored(Matrix(NK_TYPE_F32, 2, 8)).input(), *none.input(), make_matmul()),
                Matrix(NK_TYPE_F32, 2, 0));
}

TEST_CASE("Encoded rows may be 2^32 bytes apart, and the caller in any floating-point mode", "[matmul][same-bits]") {
    Random random(663);
    Matrix x = uneven_matrix(random, 3, 256);
    x.put_rows(1, Matrix(NK_TYPE_F32, 1, 256, {0x1p-125, -0x1.3p-127, 0x1p-140}));
    const Stored left(x);
    const Stored y(unwritten(NK_TYPE_F32, 3, 3));
    const nk_matmul_t settings = make_matmul(NK_PRECISION_INT8, NK_ACTIVATION_SILU);
    for (const Encoded &w : assorted_weights(random, 3, 256)) {
        INFO(describe(w));
        Operand operand(w);
        const Matrix expected = matmul(*left.input(), operand.matrix, settings);

        constexpr std::size_t far = std::size_t{1} << 32;
        Reservation sparse(3 * far);
        nk_matrix_t &codes = w.is_plain() ? operand.matrix : operand.codes;
        const auto bytes = static_cast<std::size_t>(codes.row_stride);
        for (std::size_t row = 0; row < 3; ++row)
            std::memcpy(sparse.open(row * far, 128 + bytes) + 64 * row, rows_of(codes, row, 1).data, bytes);
        codes.data = sparse.open(0, 0);
        codes.row_stride = far + 64;
        expect_same(matmul(*left.input(), Packed(operand.matrix).matrix, settings), expected);
        for (const FloatMode mode : unusual_float_modes()) {
            run_in_float_mode(
                mode, [&] { succeed(nk_matmul(left.input(), &operand.matrix, &settings, y.output(), nullptr)); });
            expect_same(y.read(), expected);
        }
    }
}

TEST_CASE("Products and quantizing report their progress, and can be cancelled", "[matmul][once]") {
    const Workload workload;
    for (const Call &call : workload.calls()) {
        for (const nk_executor_t *executor : {&serial_host, static_cast<const nk_executor_t *>(nullptr)}) {
            std::vector<double> heard;
            nk_options_t options = make_options(0, executor);
            options.progress_context = &heard;
            options.progress = [](void *context, double done) {
                static_cast<std::vector<double> *>(context)->push_back(done);
                return 0;
            };
            succeed(call(&options));
            CAPTURE(heard);
            CHECK((!heard.empty() && heard.front() >= 0 && std::ranges::is_sorted(heard) && heard.back() == 1));
            options.progress = [](void *, double) { return 1; };
            expect_error(call(&options), NK_ERROR_CANCELLED, "progress");
        }
    }
}

TEST_CASE("A steady loop of products allocates nothing, and a first one fails cleanly",
          "[matmul][once][slow][native]") {
    const Workload workload;
    const std::vector<Call> calls = workload.calls();
    for (const nk_options_t &options : {make_options(), make_options(0, &serial_host)}) {
        const auto step = [&]() -> nk_status_t {
            const bool done =
                std::ranges::all_of(calls, [&](const Call &call) { return call(&options) == NK_SUCCESS; });
            return done ? NK_SUCCESS : NK_ERROR_OUT_OF_MEMORY;
        };
        const auto is_steady = [&] {
            nk_release_scratch();
            return step() == NK_SUCCESS && with_full_heap(step) == NK_SUCCESS && with_full_heap(step) == NK_SUCCESS;
        };
        CHECK(run_in_child(is_steady, [] {}));
    }
    for (const Call &call : calls) {
        // A call may also need no scratch at all.
        const auto fails_cleanly = [&] {
            const nk_status_t status = without_memory([&] { return call(nullptr); });
            return status == NK_SUCCESS || (status == NK_ERROR_OUT_OF_MEMORY && workload.is_unwritten());
        };
        CHECK(run_in_child(fails_cleanly, [] {}));
    }
}
