// The first 128 bytes of every pack, little-endian. docs/packs.md specifies them.
#pragma once

#include "base/basics.hpp"

namespace nk {

// The magic is "\x89NKPACK\n". Its high bit and its line feed reveal a transfer that treated the bytes as text.
inline constexpr uint64_t pack_magic = 0x0A4B4341504B4E89;
inline constexpr uint32_t pack_version = 1;
inline constexpr uint32_t panel_layout = 1;
inline constexpr uint32_t kv_block_layout = 2;
inline constexpr uint32_t encoded_layout = 3;
inline constexpr uint32_t filter_layout = 4;
inline constexpr uint32_t compressed_layout = 5;

struct PackHeader {
    uint64_t magic;
    uint32_t version;
    uint32_t layout;
    int32_t kind;
    int32_t type;
    uint64_t rows;
    uint64_t depth;
    uint64_t capacity;
    uint64_t bytes;
    uint64_t details[8]; // fields that depend on the kind, and then zeros
    uint64_t seal;
};
static_assert(sizeof(PackHeader) == 128);

} // namespace nk
