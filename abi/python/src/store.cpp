#include "store.hpp"

#include "names.hpp"

#include <algorithm>
#include <cstring>
#include <thread>

namespace nk::python {
namespace {

constexpr size_t line_bytes = 64;

// Copying into fresh pages runs at about this speed.
constexpr size_t copied_bytes_per_microsecond = 2000;

void let_others_run() {
    PyThreadState *thread = PyEval_SaveThread();
    std::this_thread::sleep_for(std::chrono::microseconds(50));
    retake_gil(thread);
}

} // namespace

// NumPy's allocator asks for huge pages, and reports to tracemalloc.
std::shared_ptr<Buffer> Buffer::allocate(size_t bytes) {
    size_t room = bytes + line_bytes;
    const auto length = static_cast<npy_intp>(room);
    nb::object owner = new_array(NK_TYPE_U8, 1, &length);
    void *data = PyArray_DATA(as_array(owner));
    std::align(line_bytes, bytes, data, room);
    return std::make_shared<Buffer>(Buffer{std::move(owner), data, false, false});
}

std::shared_ptr<Buffer> Buffer::pack(const nk_matrix_t &source, nk_type_t type, size_t capacity, Threads threads) {
    const size_t bytes = pack_bytes(type, capacity, source.columns);
    std::shared_ptr<Buffer> buffer = allocate(bytes);
    Call(threads).run(
        [&](const nk_options_t *options) { return nk_pack(&source, type, capacity, buffer->data, bytes, options); });
    return buffer;
}

nk_packed_info_t Buffer::info() const {
    nk_packed_info_t info{};
    info.size = sizeof info;
    check(nk_packed_info(data, &info));
    return info;
}

nb::object array_of(std::shared_ptr<Buffer> buffer) {
    const Buffer &held = *buffer;
    return array_over(held.data, held.info().bytes, std::move(buffer));
}

size_t pack_bytes(nk_type_t type, size_t capacity, size_t depth) {
    size_t bytes = 0;
    check(nk_pack_size(type, capacity, depth, &bytes));
    return bytes;
}

size_t pack_bytes(const nk_packed_info_t &like, size_t capacity) {
    if (like.kind == NK_PACK_MATRIX) return pack_bytes(like.type, capacity, like.depth);
    size_t bytes = like.bytes;
    const nk_compression_t compression{sizeof compression, nk_type_bits(like.type), nullptr};
    if (like.kind == NK_PACK_COMPRESSED) check(nk_compressed_pack_size(&compression, capacity, like.depth, &bytes));
    return bytes;
}

std::shared_ptr<Buffer> Store::for_reading() {
    while (edit_waits_until_ != Clock::time_point{} && Clock::now() < edit_waits_until_) let_others_run();
    return buffer_;
}

std::shared_ptr<Buffer> Store::sealed() {
    if (!buffer_->is_sealed) {
        check(nk_packed_seal(for_editing(), nullptr));
        buffer_->is_sealed = true;
    }
    return buffer_;
}

void *Store::for_editing() {
    const auto deadline = Clock::now() + std::chrono::microseconds(info().bytes / copied_bytes_per_microsecond);
    while (!buffer_->is_mapped && buffer_.use_count() > 1 && Clock::now() < deadline) {
        edit_waits_until_ = deadline;
        let_others_run();
    }
    edit_waits_until_ = {};
    if (buffer_->is_mapped || buffer_.use_count() > 1) reallocate(info().capacity);
    buffer_->is_sealed = false;
    return buffer_->data;
}

void *Store::for_appending(size_t rows, const void *source) {
    const nk_packed_info_t now = info();
    // Growing by half keeps the copying to a constant for each row. A sealed buffer that is held may be being saved.
    if (rows > now.capacity - now.rows)
        reallocate(std::max(now.rows + rows, now.capacity + now.capacity / 2));
    else if (buffer_->is_mapped || source == buffer_->data || (buffer_->is_sealed && buffer_.use_count() > 1))
        reallocate(now.capacity);
    buffer_->is_sealed = false;
    return buffer_->data;
}

void Store::overwrite(const nk_matrix_t &source, nk_type_t type, size_t capacity, Threads threads) {
    const nk_options_t held_options = options_for(threads);
    const size_t bytes = pack_bytes(type, capacity, source.columns);
    if (bytes <= info().bytes && buffer_.use_count() == 1 && !buffer_->is_mapped) {
        check(nk_pack(&source, type, capacity, buffer_->data, bytes, &held_options));
        buffer_->is_sealed = false;
    } else {
        buffer_ = Buffer::pack(source, type, capacity, threads);
    }
}

void Store::reallocate(size_t capacity) {
    const nk_packed_info_t now = info();
    const size_t bytes = pack_bytes(now, capacity);
    std::shared_ptr<Buffer> other = Buffer::allocate(bytes);
    // An encoded pack is never edited, so it comes here only to be sealed.
    if (now.kind == NK_PACK_ENCODED)
        std::memcpy(other->data, buffer_->data, bytes);
    else
        check(nk_packed_reserve(buffer_->data, capacity, other->data, bytes));
    buffer_ = std::move(other);
}

} // namespace nk::python
