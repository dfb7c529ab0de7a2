// Starts a script on one end of a socket pair, and speaks the protocol that it and serving.py describe.
#include "worker.hpp"

#include <array>
#include <cstdlib>
#include <cstring>
#include <sched.h>
#include <spawn.h>
#include <sstream>
#include <stdexcept>
#include <sys/socket.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace bench {
namespace {

[[noreturn]] void worker_ended() { throw std::runtime_error("the Python worker of a peer has ended"); }

std::string shapes_of(const Matrix &left, const Matrix &right) {
    return std::string(" ") + nk_type_name(left.view().type) + " " + std::to_string(left.view().rows) + " " +
           std::to_string(right.view().rows) + " " + std::to_string(left.view().row_stride);
}

} // namespace

void prepare_peer_environment() {
    // These would keep a peer from choosing its best kernels. faiss_jobs.py sets the first for FAISS's OpenBLAS alone.
    for (const char *name : {"OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "FAISS_OPT_LEVEL", "FAISS_SIMD_LEVEL",
                             "NPY_DISABLE_CPU_FEATURES", "NPY_ENABLE_CPU_FEATURES", "MKL_CBWR"})
        unsetenv(name);
    // NumPy's sort for AVX-512 uses a compressing store, which Zen 4 does in microcode. Its sort for AVX2 is ten times
    // as fast there.
    std::array<char, 512> report{};
    nk_describe(report.data(), report.size());
    if (std::strstr(report.data(), "Zen 4") != nullptr) setenv("NPY_DISABLE_CPU_FEATURES", "X86_V4 AVX512_ICL", 1);
    // These would cap a peer too, which is fair only when the library is capped too.
    if (std::getenv("NK_ISA") == nullptr)
        for (const char *name :
             {"ONEDNN_MAX_CPU_ISA", "DNNL_MAX_CPU_ISA", "MKL_ENABLE_INSTRUCTIONS", "ATEN_CPU_CAPABILITY"})
            unsetenv(name);
    // By default idle threads spin for 100 ms or more, in the next contender's way. About 10 ms still spans every gap
    // between a peer's own calls.
    setenv("OPENBLAS_THREAD_TIMEOUT", "25", 1); // 2^25 cycles
    setenv("KMP_BLOCKTIME", "10", 1);
}

Worker::Worker(const std::string &python, const std::string &script, size_t threads) : threads_(threads) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot make a socket pair");
    socket_ = ends[0];

    const std::string count = "_NUM_THREADS=" + std::to_string(threads);
    const std::array<std::string, 3> counts{"OMP" + count, "OPENBLAS" + count, "MKL" + count};
    const std::array<const char *, 8> command{"env",
                                              counts[0].c_str(),
                                              counts[1].c_str(),
                                              counts[2].c_str(),
                                              "PYTHONDONTWRITEBYTECODE=1",
                                              python.c_str(),
                                              script.c_str(),
                                              nullptr};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    const int error =
        posix_spawnp(&process_, command[0], &actions, nullptr, const_cast<char **>(command.data()), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error == 0) return;
    close(socket_);
    throw std::system_error(error, std::generic_category(), "cannot start " + python);
}

Worker::~Worker() {
    close(socket_);
    waitpid(process_, nullptr, 0);
}

void Worker::send_bytes(const void *bytes, size_t size) const {
    for (size_t done = 0; done < size;) {
        const ssize_t sent = send(socket_, static_cast<const char *>(bytes) + done, size - done, MSG_NOSIGNAL);
        if (sent <= 0) worker_ended();
        done += static_cast<size_t>(sent);
    }
}

void Worker::send_line(const std::string &line) const { send_bytes((line + '\n').c_str(), line.size() + 1); }

void Worker::receive(void *bytes, size_t size) const {
    for (size_t done = 0; done < size;) {
        const ssize_t received = recv(socket_, static_cast<char *>(bytes) + done, size - done, MSG_WAITALL);
        if (received <= 0) worker_ended();
        done += static_cast<size_t>(received);
    }
}

std::string Worker::receive_line() const {
    std::string line;
    for (char letter = 0; receive(&letter, 1), letter != '\n';) line += letter;
    return line;
}

std::string Worker::ask(const std::string &question) {
    send_line("ask " + question);
    return receive_line();
}

Contender Worker::run_first() {
    Contender contender;
    contender.cool_down = peer_cool_down(threads_);
    contender.timed_calls = [this](size_t calls) {
        // Threads that a peer starts would inherit the one core.
        send_line("time " + std::to_string(calls) + " " + std::to_string(threads_ == 1 ? sched_getcpu() : -1));
        double seconds = 0;
        receive(&seconds, sizeof seconds);
        return seconds;
    };
    contender.run_first();
    send_line("result");
    return contender;
}

Contender Worker::start(const std::string &request, std::initializer_list<const Matrix *> operands,
                        const Matrix &result, std::string *author) {
    send_line("job " + request);
    for (const Matrix *matrix : operands) send_bytes(matrix->bytes().data(), matrix->bytes().size());
    Contender contender = run_first();
    if (author != nullptr) *author = receive_line();
    receive(result.bytes().data(), result.bytes().size());
    return contender;
}

Contender Worker::tensors(const std::string &operation, size_t rotation_bytes, const std::vector<Tensor> &inputs,
                          const std::vector<Tensor> &outputs, std::string &author) {
    std::ostringstream request;
    request << "job tensors " << operation << ' ' << rotation_bytes;
    for (const Tensor &input : inputs) {
        const nk_tensor_t &view = input.view();
        request << ' ' << nk_type_name(view.type) << (input.column_major() ? ",F" : ",C");
        for (size_t axis = 0; axis < view.rank; ++axis) request << ',' << view.shape[axis];
    }
    send_line(request.str());
    for (const Tensor &input : inputs) send_bytes(input.bytes().data(), input.bytes().size());
    Contender contender = run_first();
    author = receive_line();
    for (const Tensor &output : outputs) receive(output.bytes().data(), output.bytes().size());
    return contender;
}

Contender Worker::dots(const Matrix &left, const Matrix &right, size_t rotation_bytes, const Matrix &result) {
    return start("dots " + std::to_string(rotation_bytes) + shapes_of(left, right), {&left, &right}, result);
}

Contender Worker::search(const Matrix &queries, const Matrix &vectors, const Matrix &values, std::string &author) {
    return start("search " + std::to_string(values.view().columns) + shapes_of(queries, vectors), {&queries, &vectors},
                 values, &author);
}

Contender Worker::layer(const std::string &operation, std::initializer_list<const Matrix *> operands,
                        const Matrix &output) {
    std::ostringstream request;
    request << "layer " << operation;
    for (const Matrix *operand : operands) {
        const nk_matrix_t &view = operand->view();
        request << ' ' << nk_type_name(view.type) << ',' << view.rows << ',' << view.columns;
    }
    return start(request.str(), operands, output);
}

Contender Worker::attention(const AttentionProblem &problem, nk_type_t type, size_t rotation_bytes,
                            const Matrix &output) {
    const AttentionShape &shape = problem.shape;
    std::ostringstream request;
    request << "attention " << nk_type_name(type) << ' ' << shape.segments() << ' ' << shape.query_offsets[1] << ' '
            << shape.key_offsets[1] << ' ' << shape.heads.query << ' ' << shape.heads.key_value << ' '
            << shape.heads.depth << ' ' << problem.scale << ' ' << rotation_bytes;
    if (type == problem.type) return start(request.str(), {&problem.queries, &problem.keys, &problem.values}, output);
    const Matrix queries = converted(problem.queries.view(), type);
    const Matrix keys = converted(problem.keys.view(), type);
    const Matrix values = converted(problem.values.view(), type);
    return start(request.str(), {&queries, &keys, &values}, output);
}

} // namespace bench
