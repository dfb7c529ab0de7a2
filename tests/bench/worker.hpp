// NumKong and FAISS, as contenders. They run in worker.py, because NumKong exports some of the library's own names.
//
// The worker times its own calls, on the core that asked, so the exchange costs it nothing. It holds one job: making a
// contender ends the one before.
#pragma once

#include "data.hpp"
#include "harness.hpp"

#include <string>
#include <sys/types.h>

namespace bench {

class Worker {
  public:
    Worker(const std::string &python, const std::string &script);
    Worker(const Worker &) = delete;
    Worker &operator=(const Worker &) = delete;
    ~Worker();

    /// The peers' names and versions.
    std::string versions();

    /// NumKong's packed product, going through `rotation_bytes` of packs. Its first result is left in `result`.
    Contender dots(const Matrix &left, const Matrix &right, size_t rotation_bytes, const Matrix &result);

    /// FAISS's flat index: of f32 by squared Euclidean distance, or of u1 by Hamming distance. The values that it first
    /// finds are left in `values`, [queries, k] of f32.
    Contender search(const Matrix &queries, const Matrix &vectors, const Matrix &values);

  private:
    Contender start(const std::string &request, const Matrix &left, const Matrix &right, const Matrix &result);
    void send_line(const std::string &line) const;
    void send_bytes(const void *bytes, size_t size) const;
    void receive(void *bytes, size_t size) const;

    int socket_ = -1;
    pid_t process_ = 0;
};

} // namespace bench
