// Guarded buffers from anonymous mappings.
#include "support/buffer.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <stdexcept>
#include <system_error>

namespace support {
namespace {

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

std::size_t whole_pages(std::size_t size) { return (size + page_size() - 1) / page_size() * page_size(); }

} // namespace

Reservation::Reservation(std::size_t size) {
    // Unlike a real CPU, qemu faults on the lanes that an AVX masked load leaves out. There the guards stop only
    // writes.
    static const int closed = std::getenv("NK_TEST_READABLE_GUARDS") != nullptr ? PROT_READ : PROT_NONE;
    void *base = mmap(nullptr, size, closed, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (base == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
    base_.reset(static_cast<std::uint8_t *>(base), [size](std::uint8_t *address) { munmap(address, size); });
}

std::uint8_t *Reservation::open(std::size_t offset, std::size_t size) {
    std::uint8_t *start = base_.get() + offset;
    if (size == 0) return start; // qemu refuses to protect an empty range
    if (mprotect(start, size, PROT_READ | PROT_WRITE) != 0)
        throw std::system_error(errno, std::generic_category(), "mprotect");
    std::fill_n(start, size, poison);
    return start;
}

Buffer::Buffer(std::size_t size, std::size_t offset)
    : size_(size), open_size_(whole_pages(offset == at_end ? size : size + offset)),
      reservation_(open_size_ + 2 * page_size()), open_(reservation_.open(page_size(), open_size_)),
      data_(open_ + (offset == at_end ? open_size_ - size : offset)) {}

Buffer::Buffer(const Bytes &contents, std::size_t offset) : Buffer(contents.size(), offset) {
    std::copy(contents.begin(), contents.end(), data_);
}

Bytes Buffer::read() const {
    if (!is_poison({open_, data_})) throw std::runtime_error("bytes before a buffer were written");
    if (!is_poison({data_ + size_, open_ + open_size_})) throw std::runtime_error("bytes after a buffer were written");
    return {data_, data_ + size_};
}

bool is_poison(const Bytes &bytes) { return bytes == Bytes(bytes.size(), poison); }

} // namespace support
