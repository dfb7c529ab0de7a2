// What every call on tensors promises, whatever it computes. Linear algebra and sorting are held to it too.
#pragma once

#include "support/expect.hpp"
#include "support/tensor.hpp"

namespace support {

void expect_no_problem(const std::string &problem);
void expect_outputs(const std::vector<Tensor> &actual, const std::vector<Tensor> &expected);

// The statuses, and the bits of a call that succeeds, are those of the calling thread alone. One that fails without
// item statuses leaves its outputs as they were.
void expect_same_on_any_threads(const TensorCall &call, const Layout &layout = {});

void expect_same_in_any_layout(const TensorCall &call);

// Workers compute as their caller does, and leave its floating-point mode as it is.
void expect_same_in_float_modes(const TensorCall &call);

// Progress rises to 1 on the calling thread, and can cancel the call.
void expect_progress(const TensorCall &call);

// Without memory a call writes nothing, unless it needs none. With a workspace it needs none.
void expect_thrift(const std::vector<TensorCall> &calls);

// The call, as it has been spoiled, fails with a message that names `argument`, and writes nothing.
void expect_refusal(const StoredCall &stored, nk_status_t expected, const char *argument,
                    const nk_options_t *options = nullptr);

// Spoils each operand and option in turn. The operands must be 8-byte types, or pivots, with no extent under 3.
void expect_refusals(const TensorCall &call);

} // namespace support
