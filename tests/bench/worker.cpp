// Starts worker.py on one end of a socket pair, and speaks the protocol that is described there.
#include "worker.hpp"

#include <array>
#include <sched.h>
#include <spawn.h>
#include <stdexcept>
#include <sys/socket.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace bench {
namespace {

[[noreturn]] void worker_ended() { throw std::runtime_error("the worker of NumKong and FAISS has ended"); }

} // namespace

Worker::Worker(const std::string &python, const std::string &script) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot make a socket pair");
    socket_ = ends[0];

    // The libraries read these as they load. The first two would keep OpenBLAS from choosing its best kernels.
    const std::array<const char *, 10> command{"env",
                                               "-u",
                                               "OPENBLAS_CORETYPE",
                                               "-u",
                                               "OPENBLAS_L2_SIZE",
                                               "OMP_NUM_THREADS=1",
                                               "OPENBLAS_NUM_THREADS=1",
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

Contender Worker::start(const std::string &request, const Matrix &left, const Matrix &right, const Matrix &result) {
    send_line(request + " " + nk_type_name(left.view().type) + " " + std::to_string(left.view().rows) + " " +
              std::to_string(right.view().rows) + " " + std::to_string(left.view().row_stride));
    for (const Matrix *matrix : {&left, &right}) send_bytes(matrix->bytes().data(), matrix->bytes().size());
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
    return start("dots " + std::to_string(rotation_bytes), left, right, result);
}

Contender Worker::search(const Matrix &queries, const Matrix &vectors, const Matrix &values) {
    return start("search " + std::to_string(values.view().columns), queries, vectors, values);
}

} // namespace bench
