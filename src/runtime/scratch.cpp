#include "runtime/scratch.hpp"

#include "runtime/system.hpp"

#include <atomic>
#include <cstdlib>
#include <memory>

namespace nk {

struct alignas(line_bytes) Scratch::Slot {
    std::atomic<bool> borrowed;
    Byte *data;
    size_t bytes;

    bool try_borrow() {
        return !borrowed.load(std::memory_order_relaxed) && !borrowed.exchange(true, std::memory_order_acquire);
    }
    void give_back() { borrowed.store(false, std::memory_order_release); }
};

namespace {

constexpr size_t slot_count = 1024; // if all are borrowed, a call allocates and frees its own block
constexpr size_t huge_page_bytes = size_t{2} << 20;

Scratch::Slot slots[slot_count];
thread_local size_t last_slot = 0;

// Large blocks go on huge pages: on small ones their lines fall unevenly into the sets of the second-level cache.
size_t alignment_for(size_t bytes) { return bytes >= huge_page_bytes / 8 ? huge_page_bytes : line_bytes; }

Byte *allocate(size_t bytes) {
    void *block = std::aligned_alloc(alignment_for(bytes), bytes);
    if (block != nullptr && alignment_for(bytes) == huge_page_bytes) system::prefer_huge_pages(block, bytes);
    return static_cast<Byte *>(block);
}

[[gnu::destructor]] void release_at_unload() { Scratch::release_idle(); }

} // namespace

Status Scratch::borrow(size_t bytes) {
    assert(data_ == nullptr && slot_ == nullptr);
    if (bytes == 0) return NK_SUCCESS;
    size_t &last = last_slot;
    for (size_t tried = 0; tried < slot_count && slot_ == nullptr; ++tried) {
        if (slots[last].try_borrow())
            slot_ = &slots[last];
        else
            last = (last + 1) % slot_count;
    }
    if (slot_ != nullptr && slot_->bytes >= bytes) {
        data_ = slot_->data;
        return NK_SUCCESS;
    }
    bytes = round_up(bytes, line_bytes);
    bytes = round_up(bytes, alignment_for(bytes));
    data_ = allocate(bytes);
    if (data_ == nullptr) return NK_FAIL(NK_ERROR_OUT_OF_MEMORY, "could not allocate %zu bytes of scratch", bytes);
    if (slot_ != nullptr) {
        std::free(slot_->data);
        slot_->data = data_;
        slot_->bytes = bytes;
    }
    return NK_SUCCESS;
}

Status Scratch::borrow(size_t bytes, Workspace workspace) {
    if (workspace.data == nullptr || bytes == 0) return borrow(bytes);
    if (workspace.bytes < workspace_bytes(bytes))
        return NK_FAIL(NK_ERROR_BUFFER_TOO_SMALL, "options->workspace_size is %zu, but this call needs %zu",
                       workspace.bytes, workspace_bytes(bytes));
    data_ = static_cast<Byte *>(std::align(line_bytes, bytes, workspace.data, workspace.bytes));
    is_callers_ = true;
    return NK_SUCCESS;
}

Scratch::~Scratch() {
    if (slot_ == nullptr) {
        if (!is_callers_) std::free(data_);
        return;
    }
    // After nested borrows this leaves the outermost slot, so that the next call finds the same ones in the same order.
    last_slot = static_cast<size_t>(slot_ - slots);
    slot_->give_back();
}

void Scratch::release_idle() {
    for (Slot &slot : slots) {
        if (!slot.try_borrow()) continue;
        std::free(slot.data);
        slot.data = nullptr;
        slot.bytes = 0;
        slot.give_back();
    }
}

} // namespace nk
