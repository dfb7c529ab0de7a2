// Memory between two inaccessible pages, so that an access outside it faults, and filled with poison, so that a stray
// read spoils the result and a stray write shows.
#pragma once

#include "reference/pack.hpp"

#include <memory>

namespace support {

using reference::Bytes;

// All ones are a NaN in every float type.
constexpr std::uint8_t poison = 0xFF;

// The offset of a buffer whose last byte is the last before the upper guard page.
constexpr std::size_t at_end = SIZE_MAX;

// Address space of which only the opened parts can be touched.
class Reservation {
  public:
    explicit Reservation(std::size_t size);

    // `offset` is a multiple of the page size.
    std::uint8_t *open(std::size_t offset, std::size_t size);

  private:
    std::shared_ptr<std::uint8_t> base_;
};

class Buffer {
  public:
    // Starts `offset` bytes after the lower guard page.
    explicit Buffer(std::size_t size, std::size_t offset = at_end);
    explicit Buffer(const Bytes &contents, std::size_t offset = at_end);

    [[nodiscard]] std::uint8_t *data() const { return data_; }
    [[nodiscard]] std::size_t size() const { return size_; }

    // Throws if anything was written between the buffer and its guard pages.
    [[nodiscard]] Bytes read() const;

  private:
    std::size_t size_;
    std::size_t open_size_;
    Reservation reservation_;
    std::uint8_t *open_;
    std::uint8_t *data_;
};

bool is_poison(const Bytes &bytes);

} // namespace support
