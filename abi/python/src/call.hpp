// One call into the library: its threads, the GIL, Ctrl-C and progress, and its status as an exception.
#pragma once

#include "python.hpp"

#include <chrono>
#include <exception>

namespace nk::python {

using Threads = nb::handle; // an integer, or None

void retake_gil(PyThreadState *thread);

// Throws the exception that stands for a failure, with the library's message.
void check(nk_status_t status);

// Numbers come as handles, because nanobind's own error for a wrong type does not say which argument has it.
int64_t read_integer(nb::handle value, const char *name);
size_t read_count(nb::handle value, const char *name);
double read_real(nb::handle value, const char *name);

// A count of keys, or SIZE_MAX for None.
inline size_t read_reach(nb::handle value, const char *name) {
    return value.is_none() ? SIZE_MAX : read_count(value, name);
}

// Takes NumPy's bool, 0 and 1 too, which nanobind's bool refuses.
bool read_flag(nb::handle value, const char *name);

inline nk_flags_t kernel_flags(nb::handle compensated, nb::handle signed_bits) {
    return (read_flag(compensated, "compensated") ? NK_FLAG_COMPENSATED : 0) |
           (read_flag(signed_bits, "signed_bits") ? NK_FLAG_SIGNED_BITS : 0);
}

// Options with just an executor, for a call that keeps the GIL.
nk_options_t options_for(Threads threads);

class Call {
  public:
    explicit Call(Threads threads, nk_flags_t flags = 0, nb::handle progress = nb::none());

    [[nodiscard]] nk_flags_t flags() const { return options_.flags; }

    // Runs body(options), which returns a status, without the GIL.
    template <class Body>
    void run(const Body &body) {
        options_.progress = report;
        options_.progress_context = this;
        due_ = Clock::now() + report_interval;
        thread_ = PyEval_SaveThread();
        const nk_status_t status = body(&options_);
        retake_gil(thread_);
        if (interruption_) std::rethrow_exception(interruption_);
        check(status);
    }

  private:
    using Clock = std::chrono::steady_clock;

    // Taking the GIL from a busy thread costs Python's switch interval of 5 ms: a tenth of this.
    static constexpr std::chrono::milliseconds report_interval{50};

    static int32_t report(void *context, double done);

    nk_options_t options_;
    nb::handle progress_;
    Clock::time_point due_;
    PyThreadState *thread_ = nullptr;
    std::exception_ptr interruption_;
};

} // namespace nk::python
