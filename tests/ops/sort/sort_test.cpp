// sort and argsort give exactly what a stable comparison sort does, bits of zeros and NaNs included.
#include "ops/blas/contract.hpp"
#include "reference/sort.hpp"
#include "support/float_mode.hpp"

#include <cmath>

using namespace support;
using reference::Keys;
using reference::keys_count;

namespace {

constexpr std::array<nk_type_t, 4> types = {NK_TYPE_F32, NK_TYPE_F64, NK_TYPE_I32, NK_TYPE_I64};

// nk_sort and nk_argsort.
std::array<TensorCall, 2> both_calls(const Tensor &source, std::int32_t axis, bool descending = false) {
    TensorCall sort{{"sort", "source", "sorted"}, {source}, {{source.type, source.shape}}, nullptr};
    sort.invoke = [](const TensorArguments &with, const nk_options_t *options) {
        return nk_sort(with.in[0], with.axis, with.out[0], options);
    };
    sort.workspace_size = [](const TensorArguments &with, const nk_options_t *options, std::size_t *bytes) {
        return nk_sort_workspace_size(with.in[0], with.axis, options, bytes);
    };
    sort.flags = descending ? NK_FLAG_DESCENDING : 0;
    sort.axis = axis;
    TensorCall argsort = sort;
    argsort.names = {"argsort", "source", "indices"};
    argsort.outputs = {{NK_TYPE_I64, source.shape}};
    argsort.invoke = [](const TensorArguments &with, const nk_options_t *options) {
        return nk_argsort(with.in[0], with.axis, with.out[0], options);
    };
    return {sort, argsort};
}

Tensor sample(Random &random, Keys keys, nk_type_t type, const Axes &shape) {
    Tensor source(type, shape);
    source.codes = sample_keys(keys, type, source.codes.size(), random.below(SIZE_MAX));
    return source;
}

void expect_sorted(Random &random, Keys keys, nk_type_t type, const Axes &shape, std::size_t axis, bool descending) {
    const Tensor source = sample(random, keys, type, shape);
    const std::size_t step = count_of({shape.data() + axis + 1, shape.data() + shape.size()});
    reference::Sorted expected = reference::sort_along(type, source.codes, shape[axis], step, descending);
    const auto named_axis = static_cast<std::int32_t>(axis - random.below(2) * shape.size());
    const std::array<TensorCall, 2> calls = both_calls(source, named_axis, descending);
    const std::string call = describe(calls[0]);
    CAPTURE(call, keys, named_axis);
    std::vector<Tensor> tensors = {calls[0].outputs[0], calls[1].outputs[0]};
    tensors[0].codes.swap(expected.values);
    tensors[1].codes.swap(expected.indices);
    const bool in_place = random.below(3) == 0;
    expect_outputs({in_place ? StoredCall(calls[0], random).run_in_place() : results(calls[0], random)[0],
                    results(calls[1], random)[0]},
                   tensors);
}

Keys any_keys(Random &random) { return static_cast<Keys>(random.below(keys_count)); }

} // namespace

TEST_CASE("Zeros of either sign are equal, NaNs come last, and equals keep their order", "[sort][edges][once]") {
    Random random(880);
    for (const nk_type_t type : {NK_TYPE_F32, NK_TYPE_F64}) {
        const Tensor source = as_vector(Matrix(type, 1, 7, {NAN, 0.0, INFINITY, -0.0, -NAN, -1, 0.0}));
        expect_outputs(results(both_calls(source, 0)[1], random),
                       {as_vector(Matrix(NK_TYPE_I64, 1, 7, {5, 1, 3, 6, 2, 0, 4}))});
        expect_outputs(results(both_calls(source, 0, true)[1], random),
                       {as_vector(Matrix(NK_TYPE_I64, 1, 7, {0, 4, 2, 1, 3, 6, 5}))});
    }
}

TEST_CASE("Rows of every short length are sorted", "[sort]") {
    Random random(881);
    for (const nk_type_t type : types)
        for (std::size_t length = 0; length <= 260; ++length)
            expect_sorted(random, any_keys(random), type, {3, length}, 1, random.below(2) == 0);
}

TEST_CASE("Each distribution of keys is sorted in either direction", "[sort]") {
    Random random(882);
    for (const nk_type_t type : types) {
        for (std::size_t keys = 0; keys < keys_count; ++keys) {
            for (const bool descending : {false, true}) {
                expect_sorted(random, static_cast<Keys>(keys), type, {100 + random.extent(500)}, 0, descending);
                expect_sorted(random, static_cast<Keys>(keys), type, {1000 + random.below(4000)}, 0, descending);
            }
        }
    }
}

TEST_CASE("Zeros and NaNs keep their bits and their order in rows of any length", "[sort][edges]") {
    Random random(888);
    for (const nk_type_t type : {NK_TYPE_F32, NK_TYPE_F64})
        for (const std::size_t length : {1U, 2U, 7U, 32U, 100U, 66'000U})
            for (const bool descending : {false, true})
                expect_sorted(random, Keys::special, type, {length}, 0, descending);
}

TEST_CASE("Any axis of a tensor of any rank is sorted", "[sort][once]") {
    Random random(883);
    for (const nk_type_t type : types)
        for (const Axes &shape : {Axes{70, 33}, {3, 130, 5}, {4, 0, 2}, {2, 1, 3, 2, 1, 5, 2, 3}})
            for (std::size_t axis = 0; axis < shape.size(); ++axis)
                expect_sorted(random, any_keys(random), type, shape, axis, random.below(2) == 0);
}

TEST_CASE("Long rows are sorted, the same on any threads", "[sort][same-bits][once][slow]") {
    Random random(884);
    for (std::size_t keys = 0; keys < keys_count; ++keys)
        expect_sorted(random, static_cast<Keys>(keys), types[keys % 4], {70'001}, 0, keys % 3 == 0);
    expect_sorted(random, Keys::uniform, NK_TYPE_F32, {200'000}, 0, false);
    expect_same_on_any_threads(both_calls(sample(random, Keys::uniform, NK_TYPE_F32, {200'000}), 0)[1]);
    expect_same_on_any_threads(both_calls(sample(random, Keys::special, NK_TYPE_F64, {200'000}), 0, true)[0]);
    for (const TensorCall &call : both_calls(sample(random, Keys::geometric, NK_TYPE_I64, {9, 300, 20}), 1))
        expect_same_on_any_threads(call);
}

TEST_CASE("Sorting does not depend on the floating-point mode", "[sort][same-bits][once]") {
    Random random(885);
    for (const nk_type_t type : {NK_TYPE_F32, NK_TYPE_F64}) {
        for (const std::size_t length : {20U, 2000U}) {
            const TensorCall call = both_calls(sample(random, Keys::special, type, {length}), 0)[1];
            for (const FloatMode mode : unusual_float_modes()) {
                const StoredCall stored(call);
                run_in_float_mode(mode, [&] { succeed(stored.invoke()); });
                expect_outputs(stored.read(NK_SUCCESS).outputs, results(call, random));
            }
        }
    }
}

TEST_CASE("Sorting reports progress, and needs no memory but its workspace", "[sort][resources][once][slow][native]") {
    Random random(886);
    const std::vector<TensorCall> calls = {both_calls(sample(random, Keys::geometric, NK_TYPE_F64, {100'000}), 0)[1],
                                           both_calls(sample(random, Keys::any_bits, NK_TYPE_F32, {500, 60}), 0)[0]};
    for (const TensorCall &call : calls) expect_progress(call);
    expect_thrift(calls);
}

TEST_CASE("Sorting refuses each bad argument", "[sort][bad-input][once]") {
    Random random(887);
    for (const TensorCall &call : both_calls(sample(random, Keys::uniform, NK_TYPE_F64, {3, 4}), 1)) {
        expect_refusals(call);
        StoredCall stored(call);
        std::size_t bytes = 0;
        for (const std::int32_t axis : {2, -3, INT32_MAX, INT32_MIN}) {
            stored.arguments.axis = axis;
            expect_refusal(stored, NK_ERROR_OUT_OF_RANGE, "axis");
            expect_error(call.workspace_size(stored.arguments, nullptr, &bytes), NK_ERROR_OUT_OF_RANGE, "axis");
        }
        stored.arguments.axis = 0;
        stored.operands[1].output.rank = 1;
        expect_refusal(stored, NK_ERROR_RANK, call.names[2]);
    }
    expect_refusal(StoredCall(both_calls(Tensor(NK_TYPE_F32, {}), 0)[0]), NK_ERROR_OUT_OF_RANGE, "axis");
    TensorCall narrow = both_calls(Tensor(NK_TYPE_I32, {4}), 0)[1];
    narrow.outputs[0] = narrow.inputs[0];
    expect_refusal(StoredCall(narrow), NK_ERROR_TYPE_MISMATCH, "indices");
}
