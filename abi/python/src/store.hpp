// The bytes of a pack, and how threads share them.
//
// A call that reads holds the Buffer it started with, so nothing is freed under it. An edit keeps the GIL, so edits
// never meet each other, a new reader or a fork. That leaves the readers that are already running. The C ABI allows an
// append beside them. Any other edit waits for them about as long as a copy would take, and then edits a copy. Since
// every wait is bounded nothing can deadlock, not even an edit from the progress callback of a search.
#pragma once

#include "call.hpp"

#include <chrono>
#include <memory>

namespace nk::python {

struct Buffer {
    nb::object owner;
    void *data;
    bool is_mapped; // and so read-only
    bool is_sealed;

    static std::shared_ptr<Buffer> allocate(size_t bytes);

    // A new plain pack of `source`. The GIL is released meanwhile.
    static std::shared_ptr<Buffer> pack(const nk_matrix_t &source, nk_type_t type, size_t capacity, Threads threads);

    [[nodiscard]] nk_packed_info_t info() const;
};

// A read-only array of a pack's bytes, which holds the buffer.
nb::object array_of(std::shared_ptr<Buffer> buffer);

size_t pack_bytes(nk_type_t type, size_t capacity, size_t depth);
// The bytes of a pack like this one with another capacity, which an encoded pack ignores.
size_t pack_bytes(const nk_packed_info_t &like, size_t capacity);

class Store {
  public:
    explicit Store(std::shared_ptr<Buffer> buffer) : buffer_(std::move(buffer)) {}

    [[nodiscard]] nk_packed_info_t info() const { return buffer_->info(); }

    // The buffer, whose present rows stay as they are while it is held.
    std::shared_ptr<Buffer> for_reading();

    // The buffer with its checksums. No byte of it changes while it is held.
    std::shared_ptr<Buffer> sealed();

    // Bytes that nobody else is reading, until the GIL is next released.
    void *for_editing();

    // Bytes with room for `rows` more rows, which others may be reading. `source` is where those rows come from.
    void *for_appending(size_t rows, const void *source);

    // Replaces everything. Since no old row is kept, it does not wait for readers, but leaves them the old buffer.
    void overwrite(const nk_matrix_t &source, nk_type_t type, size_t capacity, Threads threads);

    void reallocate(size_t capacity);

  private:
    using Clock = std::chrono::steady_clock;

    std::shared_ptr<Buffer> buffer_;
    Clock::time_point edit_waits_until_; // new readers stand back until then, or the edit would never get its turn
};

// What Python calls a Pack: all the rows of a store, or a range of them.
struct Pack {
    std::shared_ptr<Store> store;
    bool is_view = false;
    size_t first_row = 0;
    size_t view_rows = 0;
    size_t experts = 0; // of a bank, or 0

    [[nodiscard]] bool is_encoded() const { return store->info().kind == NK_PACK_ENCODED; }
    [[nodiscard]] bool is_compressed() const { return store->info().kind == NK_PACK_COMPRESSED; }
    [[nodiscard]] size_t rows() const { return is_view ? view_rows : store->info().rows; }
};

} // namespace nk::python
