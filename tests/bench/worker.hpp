// The peers that run in Python, as contenders: NumKong and FAISS in worker.py, because NumKong exports some of the
// library's own names, and PyTorch in worker_pytorch.py.
//
// The worker times its own calls, on the core that asked, so the exchange costs it nothing. It holds one job: making a
// contender ends the one before.
#pragma once

#include "attention_problem.hpp"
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

    /// PyTorch's attention in `type`, for causal segments that are all alike, going through `rotation_bytes` of caches.
    /// Its first result is left in `output`.
    Contender attention(const AttentionProblem &problem, nk_type_t type, size_t rotation_bytes, const Matrix &output);

  private:
    Contender start(const std::string &request, std::initializer_list<const Matrix *> operands, const Matrix &result);
    void send_line(const std::string &line) const;
    void send_bytes(const void *bytes, size_t size) const;
    void receive(void *bytes, size_t size) const;

    int socket_ = -1;
    pid_t process_ = 0;
};

} // namespace bench
