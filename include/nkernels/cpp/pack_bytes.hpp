// What packs of every kind share: owning their bytes, and verifying, copying and sealing them.
#pragma once

#include <nkernels/cpp/aligned.hpp>
#include <nkernels/cpp/options.hpp>
#include <nkernels/pack.h>

#include <cstring>

namespace nkernels {

struct Bytes {
    const std::byte *data;
    std::size_t size;
};

namespace detail {

inline nk_packed_info_t info_of(const void *packed) {
    nk_packed_info_t info{};
    info.size = sizeof info;
    check(nk_packed_info(packed, &info));
    return info;
}

// Returns `data` if it is a sound pack of `type`. Its kind is left to the first call that reads it as one.
inline const void *verified_pack(const void *data, std::size_t bytes, nk_type_t type, const Options &options) {
    options.call(nk_packed_verify, data, bytes);
    const nk_type_t found = info_of(data).type;
    if (found == type) return data;
    throw Error(NK_ERROR_TYPE_MISMATCH,
                std::string("the bytes are a pack of ") + nk_type_name(found) + ", not of " + nk_type_name(type));
}

// The base of the owners. Its lines start with a whole pack, unless it was moved from and has none.
template <class Allocator>
class PackBytes {
    static_assert(std::is_same_v<typename Allocator::value_type, std::byte>, "a pack's allocator allocates std::byte");

  public:
    using allocator_type = Allocator;

    Allocator get_allocator() const noexcept { return lines_.get_allocator().base; }

    // What to save, after seal().
    Bytes bytes() const { return {static_cast<const std::byte *>(packed()), info().bytes}; }

    // Stores the checksums that views and from_bytes check. After an edit, seal again.
    void seal(const Options &options = {}) { options.call(nk_packed_seal, packed()); }

  protected:
    explicit PackBytes(Lines<Allocator> lines) : lines_(std::move(lines)) {}
    PackBytes(const PackBytes &other, const Allocator &allocator) : lines_(other.lines_, allocator) {}
    PackBytes(PackBytes &&other, const Allocator &allocator) : lines_(std::move(other.lines_), allocator) {
        other.lines_.clear();
    }

    // The pack at `trusted`, in lines that have at least `room` bytes.
    static Lines<Allocator> copy_of(const void *trusted, const Allocator &allocator, std::size_t room = 0) {
        const std::size_t used = info_of(trusted).bytes;
        Lines<Allocator> lines = lines_for(used > room ? used : room, allocator);
        std::memcpy(static_cast<void *>(lines.data()), trusted, used);
        return lines;
    }

    void *packed() noexcept { return lines_.empty() ? nullptr : lines_.data(); }
    const void *packed() const noexcept { return lines_.empty() ? nullptr : lines_.data(); }
    nk_packed_info_t info() const { return lines_.empty() ? nk_packed_info_t{} : info_of(packed()); }

    Lines<Allocator> lines_;
};

} // namespace detail
} // namespace nkernels
