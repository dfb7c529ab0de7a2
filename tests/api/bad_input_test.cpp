// Each bad argument of a general call has its own status and a message that names it, and nothing is written.
#include "support/expect.hpp"
#include "support/general.hpp"

using namespace support;

namespace {

constexpr std::size_t huge = std::size_t{1} << 40;

void expect_refusal(const GeneralCall &call, nk_status_t status, const std::string &argument,
                    const std::function<void(Arguments &)> &spoil) {
    CAPTURE(call.name);
    Operands operands;
    spoil(operands.arguments);
    expect_error(call(operands.arguments), status, argument);
    CHECK(is_poison(operands.output.read()));
}

// The faults that any input can have.
void check_input(const GeneralCall &call, nk_matrix_t Arguments::*input, const std::string &name) {
    const auto refuse = [&](const char *fault, nk_status_t status, const std::function<void(nk_matrix_t &)> &spoil) {
        CAPTURE(fault);
        expect_refusal(call, status, name, [&](Arguments &given) { spoil(given.*input); });
    };
    refuse("no data", NK_ERROR_NULL_POINTER, [](nk_matrix_t &matrix) { matrix.data = nullptr; });
    refuse("short rows", NK_ERROR_STRIDE, [](nk_matrix_t &matrix) { matrix.row_stride -= 1; });
    refuse("short negative rows", NK_ERROR_STRIDE, [](nk_matrix_t &matrix) { matrix.row_stride = -4; });
    refuse("no row stride", NK_ERROR_STRIDE, [](nk_matrix_t &matrix) { matrix.row_stride = 0; });
    refuse("short elements", NK_ERROR_STRIDE, [](nk_matrix_t &matrix) { matrix.column_stride = 3; });
    refuse("colliding axes", NK_ERROR_STRIDE, [](nk_matrix_t &matrix) { matrix.column_stride = matrix.row_stride; });
    refuse("huge rows", NK_ERROR_SIZE_OVERFLOW, [](nk_matrix_t &matrix) { matrix.row_stride = PTRDIFF_MAX; });
    refuse("huge negative rows", NK_ERROR_SIZE_OVERFLOW, [](nk_matrix_t &matrix) { matrix.row_stride = PTRDIFF_MIN; });
    refuse("huge shape", NK_ERROR_SIZE_OVERFLOW, [](nk_matrix_t &matrix) {
        matrix.rows = matrix.columns = huge;
        matrix.row_stride = huge * sizeof(float);
    });
    for (const nk_type_t type : {nk_type_t{NK_TYPE_I32}, nk_type_t{NK_TYPE_I64}, 0, -1, 1000})
        refuse("no element type", NK_ERROR_UNSUPPORTED_TYPE, [=](nk_matrix_t &matrix) { matrix.type = type; });
    refuse("unknown storage", NK_ERROR_INVALID_OPTION, [](nk_matrix_t &matrix) { matrix.storage = 1000; });
    refuse("range of no pack", NK_ERROR_INVALID_OPTION, [](nk_matrix_t &matrix) { matrix.first_row = 1; });

    const Operands other;
    const auto refuse_pack = [&](const char *fault, nk_status_t status,
                                 const std::function<void(nk_matrix_t &)> &spoil) {
        refuse(fault, status, [&](nk_matrix_t &matrix) { spoil(matrix = *other.packed.input()); });
    };
    refuse_pack("no pack", NK_ERROR_NULL_POINTER, [](nk_matrix_t &view) { view.data = nullptr; });
    refuse_pack("other bytes", NK_ERROR_NOT_A_PACK, [&](nk_matrix_t &view) { view.data = other.first.data(); });
    refuse_pack("other type", NK_ERROR_TYPE_MISMATCH, [](nk_matrix_t &view) { view.type = NK_TYPE_BF16; });
    refuse_pack("other depth", NK_ERROR_SHAPE_MISMATCH, [](nk_matrix_t &view) { view.columns -= 1; });
    refuse_pack("late range", NK_ERROR_OUT_OF_RANGE, [](nk_matrix_t &view) { view.first_row = 1; });
    refuse_pack("wrapping range", NK_ERROR_OUT_OF_RANGE, [](nk_matrix_t &view) { view.first_row = SIZE_MAX; });
}

} // namespace

TEST_CASE("General calls refuse a bad input matrix", "[bad-input][once]") {
    for (const GeneralCall &call : general_calls()) check_input(call, &Arguments::first, call.first_name);
    for (const char *name : {"nk_dots", "nk_distances"}) check_input(general_call(name), &Arguments::second, "b");
}

TEST_CASE("General calls refuse a bad output matrix", "[bad-input][once]") {
    for (const GeneralCall &call : general_calls()) {
        const auto refuse = [&](const char *fault, nk_status_t status,
                                const std::function<void(nk_output_t &)> &spoil) {
            CAPTURE(fault);
            expect_refusal(call, status, call.output_name, [&](Arguments &given) { spoil(given.output); });
        };
        refuse("no data", NK_ERROR_NULL_POINTER, [](nk_output_t &output) { output.data = nullptr; });
        if (call.name == "nk_pack") continue; // its output is plain bytes
        refuse("short rows", NK_ERROR_STRIDE, [](nk_output_t &output) { output.row_stride -= 1; });
        refuse("short elements", NK_ERROR_STRIDE, [](nk_output_t &output) { output.column_stride = 2; });
        refuse("huge rows", NK_ERROR_SIZE_OVERFLOW, [](nk_output_t &output) { output.row_stride = PTRDIFF_MAX; });
        refuse("unknown type", NK_ERROR_UNSUPPORTED_TYPE, [](nk_output_t &output) { output.type = 1000; });
        refuse("unsuitable type", NK_ERROR_UNSUPPORTED_TYPE, [](nk_output_t &output) { output.type = NK_TYPE_U32; });
        refuse("reserved", NK_ERROR_INVALID_OPTION, [](nk_output_t &output) { output.reserved = 1; });
        refuse("few columns", NK_ERROR_SHAPE_MISMATCH, [](nk_output_t &output) { output.columns -= 1; });
        if (call.name != "nk_gather_rows")
            refuse("few rows", NK_ERROR_SHAPE_MISMATCH, [](nk_output_t &output) { output.rows -= 1; });
    }
}

TEST_CASE("General calls refuse null descriptors", "[bad-input][once]") {
    const Operands operands;
    const Arguments &given = operands.arguments;
    constexpr nk_status_t null = NK_ERROR_NULL_POINTER;
    expect_error(nk_dots(nullptr, &given.second, &given.output, nullptr), null, "a");
    expect_error(nk_dots(&given.first, nullptr, &given.output, nullptr), null, "b");
    expect_error(nk_dots(&given.first, &given.second, nullptr, nullptr), null, "c");
    expect_error(nk_dots_symmetric(nullptr, &given.output, nullptr), null, "vectors");
    expect_error(nk_dots_symmetric(&given.first, nullptr, nullptr), null, "c");
    constexpr nk_metric_t metric = NK_METRIC_EUCLIDEAN;
    expect_error(nk_distances(metric, nullptr, &given.second, &given.output, nullptr), null, "a");
    expect_error(nk_distances(metric, &given.first, nullptr, &given.output, nullptr), null, "b");
    expect_error(nk_distances(metric, &given.first, &given.second, nullptr, nullptr), null, "c");
    expect_error(nk_distances_symmetric(metric, nullptr, &given.output, nullptr), null, "vectors");
    expect_error(nk_distances_symmetric(metric, &given.first, nullptr, nullptr), null, "c");
    expect_error(nk_pack(nullptr, NK_TYPE_F32, 0, given.output.data, given.bytes, nullptr), null, "source");
    expect_error(nk_convert(nullptr, &given.output, nullptr), null, "source");
    expect_error(nk_convert(&given.first, nullptr, nullptr), null, "target");
    expect_error(nk_gather_rows(nullptr, given.ids, &given.output, nullptr), null, "source");
    expect_error(nk_gather_rows(&given.first, nullptr, &given.output, nullptr), null, "ids");
    expect_error(nk_gather_rows(&given.first, given.ids, nullptr, nullptr), null, "target");
    CHECK(is_poison(operands.output.read()));
}

TEST_CASE("General calls refuse an output that overlaps an input", "[bad-input][once]") {
    for (const GeneralCall &call : general_calls())
        expect_refusal(call, NK_ERROR_OVERLAP, call.output_name,
                       [](Arguments &given) { given.first.data = given.output.data; });
    expect_refusal(general_call("nk_dots"), NK_ERROR_OVERLAP, "b",
                   [](Arguments &given) { given.second.data = given.output.data; });

    const Operands operands;
    Arguments given = operands.arguments;
    given.second = *operands.packed.input();
    given.output.data = static_cast<std::uint8_t *>(operands.packed.data()) + reference::header_bytes;
    expect_error(general_call("nk_dots")(given), NK_ERROR_OVERLAP, "b");
}

TEST_CASE("An output may touch an input, but not share a byte with it", "[bad-input][once]") {
    const Stored both(Matrix(NK_TYPE_U8, 2, 8, {1, 2, 3}));
    nk_matrix_t source = *both.input();
    nk_output_t target = *both.output();
    source.rows = target.rows = 1;
    target.data = static_cast<std::uint8_t *>(both.data()) + 7;
    expect_error(nk_convert(&source, &target, nullptr), NK_ERROR_OVERLAP, "target");
    target.data = static_cast<std::uint8_t *>(both.data()) + 8;
    succeed(nk_convert(&source, &target, nullptr));
    expect_same(both.read(), Matrix(NK_TYPE_U8, 2, 8, {1, 2, 3, 1, 2, 3, 1, 2}));
}

TEST_CASE("The stride of an axis of length 1 is ignored", "[bad-input][once]") {
    const Stored row(Matrix(NK_TYPE_F32, 1, 3, {1, 2, 3}));
    for (const std::ptrdiff_t stride : {std::ptrdiff_t{0}, std::ptrdiff_t{1}, PTRDIFF_MIN, PTRDIFF_MAX}) {
        CAPTURE(stride);
        const Stored c(unwritten(NK_TYPE_F32, 1, 1));
        nk_matrix_t a = *row.input();
        nk_output_t output = *c.output();
        a.row_stride = output.row_stride = output.column_stride = stride;
        succeed(nk_dots(&a, &a, &output, nullptr));
        CHECK(c.read().value(0, 0) == 14);
    }
}

TEST_CASE("Products refuse depths and types that do not go together", "[bad-input][once]") {
    for (const char *name : {"nk_dots", "nk_distances"}) {
        const GeneralCall &call = general_call(name);
        expect_refusal(call, NK_ERROR_SHAPE_MISMATCH, "b", [](Arguments &given) { given.second.columns -= 1; });
        expect_refusal(call, NK_ERROR_UNSUPPORTED_TYPE, "i8", [](Arguments &given) { given.first.type = NK_TYPE_I8; });
    }
}

TEST_CASE("Elements narrower than a byte must be adjacent, in rows that share no byte", "[bad-input][once]") {
    const GeneralCall &call = general_call("nk_convert");
    for (const nk_type_t type : {NK_TYPE_E2M1, NK_TYPE_I4, NK_TYPE_U4, NK_TYPE_U1}) {
        const auto short_row = static_cast<std::ptrdiff_t>(reference::format_of(type).bytes(19)) - 1;
        for (const auto &strides :
             {std::pair<std::ptrdiff_t, std::ptrdiff_t>{80, 2}, {80, -1}, {1, 20}, {short_row, 0}}) {
            CAPTURE(type, strides.first, strides.second);
            const auto spoil = [&](auto &matrix, Arguments &given) {
                given.first.columns = given.output.columns = 19;
                matrix.type = type;
                std::tie(matrix.row_stride, matrix.column_stride) = strides;
            };
            expect_refusal(call, NK_ERROR_STRIDE, "source", [&](Arguments &given) { spoil(given.first, given); });
            expect_refusal(call, NK_ERROR_STRIDE, "target", [&](Arguments &given) { spoil(given.output, given); });
        }
    }
}

TEST_CASE("Packing refuses too little room and types that no pack holds", "[bad-input][once]") {
    const GeneralCall &call = general_call("nk_pack");
    expect_refusal(call, NK_ERROR_BUFFER_TOO_SMALL, "bytes", [](Arguments &given) { given.bytes -= 1; });
    expect_refusal(call, NK_ERROR_BUFFER_TOO_SMALL, "bytes", [](Arguments &given) { given.capacity = 100; });
    expect_refusal(call, NK_ERROR_BUFFER_TOO_SMALL, "capacity", [](Arguments &given) { given.capacity = 19; });
    expect_refusal(call, NK_ERROR_SIZE_OVERFLOW, "capacity", [](Arguments &given) { given.capacity = SIZE_MAX; });
    std::size_t bytes = 7;
    for (const nk_type_t type : {nk_type_t{NK_TYPE_I32}, nk_type_t{NK_TYPE_I64}, -1, 1000}) {
        expect_refusal(call, NK_ERROR_UNSUPPORTED_TYPE, "type", [=](Arguments &given) { given.pack_type = type; });
        expect_error(nk_pack_size(type, 1, 1, &bytes), NK_ERROR_UNSUPPORTED_TYPE, "type");
    }
    expect_error(nk_pack_size(NK_TYPE_F32, 1, 1, nullptr), NK_ERROR_NULL_POINTER, "bytes");
    expect_error(nk_pack_size(NK_TYPE_F32, huge, huge, &bytes), NK_ERROR_SIZE_OVERFLOW, "depth");
    expect_error(nk_pack_size(NK_TYPE_F32, 1, SIZE_MAX, &bytes), NK_ERROR_SIZE_OVERFLOW, "depth");
    expect_error(nk_pack_size(NK_TYPE_F32, SIZE_MAX, 0, &bytes), NK_ERROR_SIZE_OVERFLOW, "capacity");
    CHECK(bytes == 7);
}

TEST_CASE("Gathering checks every id before it writes", "[bad-input][once]") {
    for (const std::int64_t id : {std::int64_t{-1}, std::int64_t{20}, std::int64_t{1} << 32, INT64_MIN}) {
        CAPTURE(id);
        std::vector<std::int64_t> ids(20);
        ids.back() = id;
        expect_refusal(general_call("nk_gather_rows"), NK_ERROR_OUT_OF_RANGE, "ids",
                       [&](Arguments &given) { given.ids = ids.data(); });
    }
}

TEST_CASE("General calls refuse bad options", "[bad-input][options][once]") {
    static const nk_executor_t empty_executor{nullptr, nullptr, 2};
    for (const GeneralCall &call : general_calls()) {
        const auto refuse = [&](const char *field, const std::function<void(nk_options_t &)> &spoil,
                                nk_status_t status = NK_ERROR_INVALID_OPTION) {
            expect_refusal(call, status, field, [&](Arguments &given) { spoil(given.options); });
        };
        for (const int bit : {0, 1, 2, 3, 4, 31, 63}) {
            const nk_flags_t flag = nk_flags_t{1} << bit;
            if ((call.flags & flag) == 0) refuse("flags", [=](nk_options_t &options) { options.flags = flag; });
        }
        refuse("size", [](nk_options_t &options) { options.size = 1; });
        refuse("part", [](nk_options_t &options) { options.part = 1; });
        refuse("part", [](nk_options_t &options) { options.part = options.parts = 3; });
        refuse(
            "executor", [](nk_options_t &options) { options.executor = &empty_executor; }, NK_ERROR_NULL_POINTER);
    }
}

TEST_CASE("The message about a forgotten row stride names the bytes of a whole row", "[bad-input][once]") {
    const float rows[2][5] = {};
    const nk_matrix_t source{rows, NK_TYPE_F32, NK_STORAGE_STRIDED, 2, 5, 0, 0, 0};
    unsigned char packed[1024];
    REQUIRE(nk_pack(&source, NK_TYPE_F32, 0, packed, sizeof packed, nullptr) == NK_ERROR_STRIDE);
    CHECK(std::string(nk_last_error()).ends_with("must step over 20"));
}
