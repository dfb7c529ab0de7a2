// Starts a script on one end of a socket pair, and speaks the protocol that it and serving.py describe.
#include "worker.hpp"

#include <array>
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

Worker::Worker(const std::string &python, const std::string &script) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot make a socket pair");
    socket_ = ends[0];

    // The libraries read these as they load. The first two would keep OpenBLAS from choosing its best kernels.
    const std::array<const char *, 12> command{"env",
                                               "-u",
                                               "OPENBLAS_CORETYPE",
                                               "-u",
                                               "OPENBLAS_L2_SIZE",
                                               "OMP_NUM_THREADS=1",
                                               "OPENBLAS_NUM_THREADS=1",
                                               "MKL_NUM_THREADS=1",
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

std::string Worker::versions() {
    send_line("versions");
    std::string line;
    for (char letter = 0; receive(&letter, 1), letter != '\n';) line += letter;
    return line;
}

Contender Worker::start(const std::string &request, std::initializer_list<const Matrix *> operands,
                        const Matrix &result) {
    send_line("job " + request);
    for (const Matrix *matrix : operands) send_bytes(matrix->bytes().data(), matrix->bytes().size());
    Contender contender;
    contender.timed_calls = [this](size_t calls) {
        send_line("time " + std::to_string(calls) + " " + std::to_string(sched_getcpu()));
        double seconds = 0;
        receive(&seconds, sizeof seconds);
        return seconds;
    };
    contender.run_first();
    send_line("result");
    receive(result.bytes().data(), result.bytes().size());
    return contender;
}

Contender Worker::dots(const Matrix &left, const Matrix &right, size_t rotation_bytes, const Matrix &result) {
    return start("dots " + std::to_string(rotation_bytes) + shapes_of(left, right), {&left, &right}, result);
}

Contender Worker::search(const Matrix &queries, const Matrix &vectors, const Matrix &values) {
    return start("search " + std::to_string(values.view().columns) + shapes_of(queries, vectors), {&queries, &vectors},
                 values);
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
