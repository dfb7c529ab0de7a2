// The peers that run in Python, as contenders: NumKong, FAISS, NumPy and SciPy in worker.py, because NumKong exports
// some of the library's own names, and PyTorch in worker_pytorch.py.
//
// The worker times its own calls, on the core that asked, so the exchange costs it nothing. It holds one job: making a
// contender ends the one before.
#pragma once

#include "attention_problem.hpp"
#include "harness.hpp"
#include "tensor.hpp"

#include <string>
#include <sys/types.h>

namespace bench {

/// Sets what the peers and OpenMP read as they load, for this process and its workers. Call it before any thread
/// starts.
void prepare_peer_environment();

/// For how long a peer's idle threads may spin in that environment.
inline double peer_cool_down(size_t threads) { return threads > 1 ? 0.025 : 0; }

class Worker {
  public:
    Worker(const std::string &python, const std::string &script, size_t threads);
    Worker(const Worker &) = delete;
    Worker &operator=(const Worker &) = delete;
    ~Worker();

    /// "versions" gives the peers' names and versions.
    std::string ask(const std::string &question);

    /// NumKong's packed product, going through `rotation_bytes` of packs. Its first result is left in `result`.
    Contender dots(const Matrix &left, const Matrix &right, size_t rotation_bytes, const Matrix &result);

    /// FAISS's flat index: of f32 by squared Euclidean distance, or of u1 by Hamming distance. The values that it first
    /// finds are left in `values`, [queries, k] of f32, and the name of its fastest way to search in `author`.
    Contender search(const Matrix &queries, const Matrix &vectors, const Matrix &values, std::string &author);

    /// PyTorch's attention in `type`, for causal segments that are all alike, going through `rotation_bytes` of caches.
    /// Its first result is left in `output`.
    Contender attention(const AttentionProblem &problem, nk_type_t type, size_t rotation_bytes, const Matrix &output);

    /// One of PyTorch's layer operations. Its first result is left in `output`, which is f32.
    Contender layer(const std::string &operation, std::initializer_list<const Matrix *> operands, const Matrix &output);

    /// One of the script's operations on tensors, going through `rotation_bytes` of the first input. Its first results
    /// are left in `outputs`, and the name of the peer that computed them in `author`.
    Contender tensors(const std::string &operation, size_t rotation_bytes, const std::vector<Tensor> &inputs,
                      const std::vector<Tensor> &outputs, std::string &author);

  private:
    /// `author` is given for a job whose result begins with a name.
    Contender start(const std::string &request, std::initializer_list<const Matrix *> operands, const Matrix &result,
                    std::string *author = nullptr);

    /// Runs the job that was sent once, and asks for its result.
    Contender run_first();
    [[nodiscard]] std::string receive_line() const;
    void send_line(const std::string &line) const;
    void send_bytes(const void *bytes, size_t size) const;
    void receive(void *bytes, size_t size) const;

    size_t threads_;
    int socket_ = -1;
    pid_t process_ = 0;
};

} // namespace bench
