// Scratch memory, borrowed for a call and kept for the next.
//
// Blocks live in a process-wide list of slots, and a thread returns to the slot that it used last. That behaves like
// thread-local storage, but also serves a call made from inside another, needs no thread-exit destructor and holds no
// lock across a fork.
#pragma once

#include "base/basics.hpp"
#include "base/status.hpp"

namespace nk {

struct Workspace {
    void *data = nullptr;
    size_t bytes = 0;
};

class Scratch {
  public:
    Scratch() = default;
    ~Scratch();
    Scratch(const Scratch &) = delete;
    Scratch &operator=(const Scratch &) = delete;

    // Borrows `bytes` at a multiple of 64. Call it once.
    Status borrow(size_t bytes);
    // Takes the caller's workspace instead, if there is one. It must have workspace_bytes(bytes).
    Status borrow(size_t bytes, Workspace workspace);
    [[nodiscard]] Byte *data() const { return data_; }

    // What a size query reports for that much scratch: a workspace also needs room to be aligned.
    static size_t workspace_bytes(size_t bytes) { return bytes + line_bytes; }

    // Frees every block that is not borrowed.
    static void release_idle();

    struct Slot;

  private:
    Slot *slot_ = nullptr;
    Byte *data_ = nullptr;
    bool is_callers_ = false;
};

// Hands out the parts of one block of scratch as offsets, each on a cache line of its own.
class ScratchLayout {
  public:
    size_t add(size_t bytes) {
        const size_t start = bytes_;
        bytes_ += round_up(bytes, line_bytes);
        return start;
    }
    [[nodiscard]] size_t bytes() const { return bytes_; }

  private:
    size_t bytes_ = 0;
};

} // namespace nk
