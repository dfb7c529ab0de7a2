// What every kind of pack has: the header, then its contents, then a checksum for each chunk of those.
#pragma once

#include "base/checked.hpp"
#include "base/status.hpp"
#include "contract/pack_header.hpp"

#include <nkernels/pack.h>

namespace nk::pack {

inline constexpr size_t checksum_bytes = 8;
// The bytes that one checksum covers. Sealing after one change is then quick, and the checksums of a gigabyte take only
// 32 KiB.
inline constexpr size_t usual_chunk_bytes = size_t{256} << 10;

struct Frame {
    size_t chunk_bytes = usual_chunk_bytes;
    size_t checksums_offset = 0;
    size_t bytes = 0;

    // Sets checksums_offset and bytes for so many bytes of contents. Returns false if the size overflows.
    bool enclose(Checked contents);

    [[nodiscard]] size_t chunks() const { return divide_up(checksums_offset - sizeof(PackHeader), chunk_bytes); }
    [[nodiscard]] size_t checksum_offset(size_t chunk) const { return checksums_offset + chunk * checksum_bytes; }
};

// Whether the header's count of rows can be stored and read atomically.
bool counts_atomically(const void *packed);

// The kind that a header claims, unchecked: it only chooses the layout that reads the header. 0 for what is no pack.
nk_pack_kind_t claimed_kind(const void *packed);

// Refuses a header of a known kind that is not this one.
Status require_kind(nk_pack_kind_t kind, const PackHeader &header, const char *name);

// Reads the header, without its seal, that the argument `name` points to, and checks its version and kind.
Status read_header_of(nk_pack_kind_t kind, const void *packed, const char *name, PackHeader &header);

// The failure for a header that differs from the one that its shape implies.
Status require_same_header(const PackHeader &stored, const PackHeader &implied, const char *name);

} // namespace nk::pack
