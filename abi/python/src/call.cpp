#include "call.hpp"

#include "messages.hpp"

#include <unistd.h>

namespace nk::python {
namespace {

nb::object exception_for(nk_status_t status) {
    switch (status) {
    case NK_ERROR_TYPE_MISMATCH:
    case NK_ERROR_UNSUPPORTED_TYPE: return nb::borrow(PyExc_TypeError);
    case NK_ERROR_OUT_OF_RANGE: return range_error();
    case NK_ERROR_OVERFLOW: return nb::borrow(PyExc_OverflowError);
    case NK_ERROR_OUT_OF_MEMORY: return nb::borrow(PyExc_MemoryError);
    case NK_ERROR_THREAD_START: return nb::borrow(PyExc_RuntimeError);
    case NK_ERROR_NOT_A_PACK:
    case NK_ERROR_PACK_VERSION:
    case NK_ERROR_PACK_CORRUPT:
    case NK_ERROR_PACK_TRUNCATED:
    case NK_ERROR_PACK_UNSEALED: return imported("nkernels._errors", "PackError");
    default: return nb::borrow(PyExc_ValueError);
    }
}

// One pool for each thread count, guarded by the GIL. None is ever destroyed, since a daemon thread may still be using
// it at exit. A pool restarts its own threads after a fork.
const nk_executor_t *executor_for(int64_t threads) {
    static nk_pool_t *pools[NK_MAX_THREADS + 1];
    if (threads < 0 || threads > NK_MAX_THREADS)
        fail(PyExc_ValueError, "threads must be from 1 to %d, or 0 for every CPU, not %lld", int{NK_MAX_THREADS},
             static_cast<long long>(threads));
    if (threads == 1) return nullptr;
    if (pools[threads] == nullptr) check(nk_pool_create(static_cast<size_t>(threads), &pools[threads]));
    return nk_pool_executor(pools[threads]);
}

// Throws the error of a conversion, if it left one.
void rename_type_error(nb::handle value, const char *name, const char *expected) {
    if (PyErr_Occurred() == nullptr) return;
    if (PyErr_ExceptionMatches(PyExc_TypeError) == 0) throw nb::python_error();
    PyErr_Clear();
    fail(PyExc_TypeError, "%s must be %s, not %s", name, expected, Py_TYPE(value.ptr())->tp_name);
}

} // namespace

// At exit Python ends a daemon thread that asks for the GIL, by unwinding its stack. That would drop references without
// the GIL, and abort at the first noexcept frame. So the thread stays here, as Python itself has it do from 3.14 on.
void retake_gil(PyThreadState *thread) {
    try {
        PyEval_RestoreThread(thread);
    } catch (...) {
        for (;;) pause();
    }
}

void check(nk_status_t status) {
    if (status == NK_SUCCESS) return;
    const std::string message = in_python_terms(nk_last_error()); // before any Python, which could fail in another call
    fail(exception_for(status), "%s", message.c_str());
}

int64_t read_integer(nb::handle value, const char *name) {
    int overflow = 0;
    const int64_t number = PyLong_AsLongLongAndOverflow(value.ptr(), &overflow);
    if (overflow != 0) fail(PyExc_ValueError, "%s must fit 64 bits, which %R does not", name, value.ptr());
    if (number == -1) rename_type_error(value, name, "an integer");
    return number;
}

double read_real(nb::handle value, const char *name) {
    const double number = PyFloat_AsDouble(value.ptr());
    rename_type_error(value, name, "a number");
    return number;
}

size_t read_count(nb::handle value, const char *name) {
    const int64_t count = read_integer(value, name);
    if (count < 0) fail(PyExc_ValueError, "%s must be 0 or more, not %lld", name, static_cast<long long>(count));
    return static_cast<size_t>(count);
}

bool read_flag(nb::handle value, const char *name) {
    if (PyBool_Check(value.ptr())) return value.ptr() == Py_True;
    if (nb::isinstance(value, reinterpret_cast<PyObject *>(&PyBoolArrType_Type)))
        return PyObject_IsTrue(value.ptr()) == 1;
    int64_t number = 0;
    if (!nb::try_cast(value, number) || (number != 0 && number != 1))
        fail(PyExc_TypeError, "%s must be True or False, not %R", name, value.ptr());
    return number == 1;
}

nk_options_t options_for(Threads threads) {
    nk_options_t options{};
    options.size = sizeof options;
    options.executor = threads.is_none() ? nullptr : executor_for(read_integer(threads, "threads"));
    return options;
}

Call::Call(Threads threads, nk_flags_t flags, nb::handle progress)
    : options_(options_for(threads)), progress_(progress) {
    options_.flags = flags;
    if (!progress.is_none() && PyCallable_Check(progress.ptr()) == 0)
        fail(PyExc_TypeError, "progress must be a callable or None, not %s", Py_TYPE(progress.ptr())->tp_name);
}

int32_t Call::report(void *context, double done) {
    Call &call = *static_cast<Call *>(context);
    const bool has_listener = !call.progress_.is_none();
    if (done >= 1 ? !has_listener : Clock::now() < call.due_) return 0;
    retake_gil(call.thread_);
    try {
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
        if (has_listener) call.progress_(done);
    } catch (const std::exception &) {
        call.interruption_ = std::current_exception();
    }
    call.thread_ = PyEval_SaveThread();
    call.due_ = Clock::now() + report_interval;
    return call.interruption_ ? 1 : 0;
}

} // namespace nk::python
