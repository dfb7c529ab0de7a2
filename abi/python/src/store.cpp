#include "store.hpp"

#include "call.hpp"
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

nk_packed_info_t Buffer::info() const {
    nk_packed_info_t info{};
    info.size = sizeof info;
    check(nk_packed_info(data, &info));
    return info;
}

nb::object array_of(std::shared_ptr<Buffer> buffer) {
    auto held = std::make_unique<std::shared_ptr<Buffer>>(std::move(buffer));
    npy_intp size = static_cast<npy_intp>((*held)->info().bytes);
    nb::object array = own(PyArray_New(&PyArray_Type, 1, &size, NPY_UINT8, nullptr, (*held)->data, 0, 0, nullptr));
    nb::capsule owner(held.release(), [](void *kept) noexcept { delete static_cast<std::shared_ptr<Buffer> *>(kept); });
    if (PyArray_SetBaseObject(as_array(array), owner.release().ptr()) != 0) throw nb::python_error();
    return array;
}

size_t pack_bytes(nk_type_t type, size_t capacity, size_t depth) {
    size_t bytes = 0;
    check(nk_pack_size(type, capacity, depth, &bytes));
    return bytes;
}

std::shared_ptr<Buffer> Store::for_reading() {
    retired_.reset();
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

void Store::reallocate(size_t capacity) {
    const nk_packed_info_t now = info();
    // An encoded pack is never edited, so it comes here only to be sealed.
    const bool is_encoded = now.kind == NK_PACK_ENCODED;
    const size_t bytes = is_encoded ? now.bytes : pack_bytes(now.type, capacity, now.depth);
    std::shared_ptr<Buffer> other = Buffer::allocate(bytes);
    if (is_encoded)
        std::memcpy(other->data, buffer_->data, bytes);
    else
        check(nk_packed_reserve(buffer_->data, capacity, other->data, bytes));
    // Python releases the GIL to unmap a file, and the caller counts on keeping it. The next reader drops the mapping.
    if (buffer_->is_mapped) retired_ = buffer_;
    buffer_ = std::move(other);
}

} // namespace nk::python
