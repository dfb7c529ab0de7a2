// The checksum with which tests pin bytes and check seals, one bit at a time.
#pragma once

#include <cstdint>
#include <span>

namespace support {

// The CRC-32 of RFC 1952, continued from `crc`.
std::uint32_t crc32(std::uint32_t crc, std::span<const std::uint8_t> bytes);

} // namespace support
