// The bytes of an AttentionPackedMatrix, shared among threads as a Store's are.
//
// A call that reads holds the Buffer it started with. An edit writes in place, keeping the GIL, only if nobody holds
// it. Since an edit replaces everything, there is nothing to wait for: otherwise it fills a new Buffer.
#pragma once

#include "call.hpp"
#include "store.hpp"

#include <vector>

namespace nk::python {

struct KeyStore {
    std::shared_ptr<Buffer> buffer; // null until the first packing
    size_t room = 0;                // in bytes

    KeyStore() = default;
    explicit KeyStore(std::shared_ptr<Buffer> adopted) : buffer(std::move(adopted)), room(buffer->info().bytes) {}

    [[nodiscard]] nk_attention_info_t info() const;
    [[nodiscard]] std::vector<uint32_t> lengths() const; // the keys in each segment
};

} // namespace nk::python
