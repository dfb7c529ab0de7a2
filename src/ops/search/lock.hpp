// A lock of four bytes, for sections that are short and seldom contended. Unlike std::mutex it needs no destructor, so
// many can live in scratch.
#pragma once

#include <atomic>
#include <cstdint>

namespace nk::search {

class Lock {
  public:
    bool try_lock() { return is_locked_.exchange(1) == 0; }
    void lock() {
        while (!try_lock()) is_locked_.wait(1);
    }
    void unlock() {
        is_locked_ = 0;
        is_locked_.notify_one();
    }

  private:
    std::atomic<uint32_t> is_locked_{0};
};

} // namespace nk::search
