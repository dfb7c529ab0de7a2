// Each check compares a call under some hardship with the same call on dense operands and one thread.
#include "ops/blas/contract.hpp"

#include "support/float_mode.hpp"
#include "support/scarcity.hpp"
#include "support/statuses.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <list>

namespace support {
namespace {

using namespace statuses;

struct Listener {
    std::int32_t answer;
    pthread_t caller = pthread_self();
    double done = 0;
    bool orderly = true;
};

std::int32_t hear(void *context, double done) {
    Listener &listener = *static_cast<Listener *>(context);
    listener.orderly &= done >= listener.done && done <= 1 && pthread_equal(listener.caller, pthread_self()) != 0;
    listener.done = done;
    return listener.answer;
}

bool is_unchanged(const Outcome &before, const Outcome &after) {
    return before.outputs == after.outputs && before.statuses == after.statuses;
}

// A call to make without memory: with a workspace for the threads of `executor`, or else with none.
class Hardship {
  public:
    Hardship(const TensorCall &call, Outcome expected, const nk_executor_t *executor, bool with_workspace)
        : name_(describe(call)), stored_(call), before_(stored_.read(NK_SUCCESS)), expected_(std::move(expected)),
          options_(make_options(call.flags, executor)) {
        if (!with_workspace) return;
        std::size_t size = 0;
        succeed(call.workspace_size(stored_.arguments, &options_, &size));
        options_.workspace = workspace_.emplace(size, executor == nullptr ? at_end : 1).data();
        options_.workspace_size = 1;
        expect_refusal(stored_, too_small, "workspace", &options_);
        options_.workspace_size = size;
    }

    void undergo() { status_ = stored_.invoke(&options_); }

    // Runs in a child process, which has only its standard error to say which call went wrong.
    [[nodiscard]] bool went_well() const {
        const Outcome outcome = stored_.read(status_);
        const bool well = status_ == NK_ERROR_OUT_OF_MEMORY && !workspace_
                              ? is_unchanged(before_, outcome) && is_unchanged(expected_, stored_.run())
                              : status_ == NK_SUCCESS && is_unchanged(expected_, outcome);
        if (!well) std::fprintf(stderr, "%s, without memory: %s\n", name_.c_str(), nk_status_name(status_));
        return well && (!workspace_ || workspace_->read().size() == options_.workspace_size);
    }

  private:
    std::string name_;
    StoredCall stored_;
    Outcome before_;
    Outcome expected_;
    nk_options_t options_;
    std::optional<Buffer> workspace_;
    nk_status_t status_ = NK_SUCCESS;
};

// When two operands disagree, either may be the one that the message names. Null if it names none.
const char *blamed(const TensorCall &call, const StoredCall &stored) {
    stored.invoke();
    const std::string message = std::string(" ") + nk_last_error();
    for (const char *name : call.names)
        if (message.find(std::string(" ") + name + " ") != std::string::npos) return name;
    return nullptr;
}

template <class Descriptor>
void spoil_descriptor(const TensorCall &call, const StoredCall &stored, Descriptor &descriptor, const char *name) {
    const Descriptor good = descriptor;
    const auto refuse = [&](nk_status_t expected, const char *argument = nullptr) {
        expect_refusal(stored, expected, argument != nullptr ? argument : name);
        descriptor = good;
    };
    INFO(name);
    descriptor.data = nullptr;
    refuse(null);
    if (good.rank == 0) return; // the result of a dot product has no descriptor
    descriptor.rank = NK_MAX_RANK + 1;
    refuse(NK_ERROR_RANK);
    descriptor.strides[0] = 1;
    refuse(NK_ERROR_STRIDE);
    descriptor.strides[0] = PTRDIFF_MAX;
    refuse(overflow);
    descriptor.shape[0] = SIZE_MAX / 4;
    refuse(overflow);
    descriptor.type = -1;
    refuse(unsupported);
    if (stored.operands.size() == 1) return;
    descriptor.shape[good.rank - 1] -= 1;
    refuse(shape, blamed(call, stored));
    if (call.inputs.size() == 1 && call.inputs[0].type != call.outputs[0].type) return; // argsort takes any source
    descriptor.type = NK_TYPE_F32;
    refuse(NK_ERROR_TYPE_MISMATCH, blamed(call, stored));
}

void spoil_options(const TensorCall &call) {
    const StoredCall stored(call);
    std::array<char, 300> message{};
    nk_options_t options = make_options(NK_FLAG_ACCUMULATE);
    options.error = message.data();
    options.error_size = message.size();
    expect_refusal(stored, invalid, "flags", &options);
    CHECK(std::strcmp(message.data(), nk_last_error()) == 0);
    options.flags = call.flags;
    options.parts = 2;
    if (!call.in_parts) expect_refusal(stored, invalid, "parts", &options);
    if (call.workspace_size != nullptr)
        expect_error(call.workspace_size(stored.arguments, nullptr, nullptr), null, "bytes");
}

} // namespace

void expect_no_problem(const std::string &problem) {
    INFO(problem);
    CHECK(problem.empty());
}

void expect_outputs(const std::vector<Tensor> &actual, const std::vector<Tensor> &expected) {
    expect_no_problem(difference(actual, expected));
}

void expect_same_on_any_threads(const TensorCall &call, const Layout &layout) {
    const Outcome expected = StoredCall(call, layout).run();
    const bool in_parts = call.in_parts && expected.status == NK_SUCCESS;
    for (const Threading &threading : threadings()) {
        INFO(describe(call) + ", " + threading.name);
        const StoredCall stored(call, layout);
        std::atomic<nk_status_t> status = NK_SUCCESS;
        const auto make_part = [&](const nk_options_t *given) -> nk_status_t {
            nk_options_t options = *given;
            if (in_parts) return stored.invoke(&options);
            options.parts = 0;
            if (options.part == 0) status = stored.invoke(&options);
            return NK_SUCCESS;
        };
        threading.run(make_part, call.flags);
        const Outcome outcome = stored.read(status);
        CHECK((outcome.status == expected.status && outcome.statuses == expected.statuses));
        if (expected.status == NK_SUCCESS) expect_outputs(outcome.outputs, expected.outputs);
        if (expected.status != NK_SUCCESS && call.items == 0) expect_outputs(outcome.outputs, call.outputs);
    }
}

void expect_same_in_any_layout(const TensorCall &call) {
    const Outcome expected = StoredCall(call).run();
    succeed(expected.status);
    for (const Order order : output_orders) {
        const Layout layout{order, order == Order::compact ? 1 : at_end};
        INFO(describe(call) + ", " + describe(layout));
        expect_outputs(StoredCall(call, layout).run().outputs, expected.outputs);
    }
}

void expect_same_in_float_modes(const TensorCall &call) {
    INFO(describe(call));
    const Pool pool = make_pool(3);
    const nk_options_t options = make_options(call.flags, nk_pool_executor(pool.get()));
    for (const FloatMode mode : unusual_float_modes()) {
        const StoredCall alone(call);
        const StoredCall threaded(call);
        run_in_float_mode(mode, [&] {
            succeed(alone.invoke());
            succeed(threaded.invoke(&options));
        });
        expect_outputs(threaded.read(NK_SUCCESS).outputs, alone.read(NK_SUCCESS).outputs);
    }
}

void expect_progress(const TensorCall &call) {
    INFO(describe(call));
    const Pool pool = make_pool(3);
    const Outcome expected = StoredCall(call).run();
    for (const nk_executor_t *executor : {static_cast<const nk_executor_t *>(nullptr), nk_pool_executor(pool.get())}) {
        Listener listener{1};
        nk_options_t options = make_options(call.flags, executor);
        options.progress = hear;
        options.progress_context = &listener;
        expect_error(StoredCall(call).run(&options).status, NK_ERROR_CANCELLED, "progress");
        listener = {0};
        expect_outputs(StoredCall(call).run(&options).outputs, expected.outputs);
        CHECK((listener.orderly && listener.done == 1));
    }
}

// Filling the heap is slow, so all the calls share one child.
void expect_thrift(const std::vector<TensorCall> &calls) {
    std::list<Hardship> hardships;
    for (const TensorCall &call : calls) {
        INFO(describe(call));
        const Outcome expected = StoredCall(call).run();
        hardships.emplace_back(call, expected, nullptr, false);
        if (call.workspace_size == nullptr) continue;
        hardships.emplace_back(call, expected, nullptr, true);
        hardships.emplace_back(call, expected, &serial_host, true);
    }
    const auto all_go_well = [&] {
        without_memory([&] {
            for (Hardship &hardship : hardships) hardship.undergo();
            return NK_SUCCESS;
        });
        return std::all_of(hardships.begin(), hardships.end(), std::mem_fn(&Hardship::went_well));
    };
    CHECK(run_in_child(all_go_well, [] {}));
}

void expect_refusal(const StoredCall &stored, nk_status_t expected, const char *argument, const nk_options_t *options) {
    const Outcome before = stored.read(NK_SUCCESS);
    const Outcome after = stored.run(options);
    expect_error(after.status, expected, argument);
    CHECK(is_unchanged(before, after));
}

void expect_refusals(const TensorCall &call) {
    INFO(describe(call));
    succeed(StoredCall(call).invoke());
    const std::size_t inputs = call.inputs.size();
    for (std::size_t index = 0; index < inputs; ++index) {
        StoredCall stored(call);
        spoil_descriptor(call, stored, stored.operands[index].input, call.names[1 + index]);
        stored.arguments.in[index] = nullptr;
        expect_refusal(stored, null, call.names[1 + index]);
    }
    for (std::size_t index = 0; index < call.outputs.size(); ++index) {
        StoredCall stored(call);
        const char *name = call.names[1 + inputs + index];
        nk_output_tensor_t &output = stored.operands[inputs + index].output;
        spoil_descriptor(call, stored, output, name);
        if (output.rank == 0) continue;
        for (std::size_t other = 0; other < inputs + index; ++other) {
            output.data = static_cast<std::uint8_t *>(stored.operands[other].output.data) + 4;
            expect_refusal(stored, overlap, name);
        }
        stored.arguments.out[index] = nullptr;
        if ((call.optional_outputs >> index & 1) == 0) expect_refusal(stored, null, name);
    }
    StoredCall halves(call);
    for (StoredTensor &operand : halves.operands) operand.input.type = operand.output.type = NK_TYPE_F16;
    const char *name = blamed(call, halves);
    expect_refusal(halves, unsupported, name != nullptr ? name : call.names[1]);
    spoil_options(call);
}

} // namespace support
