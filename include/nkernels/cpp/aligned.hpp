// Cache lines from any allocator, however it aligns. A std::vector of them then does all the copying and propagating.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace nkernels::detail {

inline constexpr std::size_t line_bytes = 64;

struct alignas(line_bytes) Line {
    Line() {} // not "= default", with which a vector would zero what packing is about to write

    std::byte bytes[line_bytes];
};

// Asks Base for a line more than it needs, and notes how much it skipped in the byte before the aligned address.
template <class T, class Base>
struct AlignedAllocator {
    using Traits = std::allocator_traits<Base>;
    using value_type = T;
    using propagate_on_container_copy_assignment = typename Traits::propagate_on_container_copy_assignment;
    using propagate_on_container_move_assignment = typename Traits::propagate_on_container_move_assignment;
    using propagate_on_container_swap = typename Traits::propagate_on_container_swap;
    using is_always_equal = typename Traits::is_always_equal;

    AlignedAllocator(const Base &from) noexcept : base(from) {}

    template <class U>
    AlignedAllocator(const AlignedAllocator<U, Base> &other) noexcept : base(other.base) {}

    AlignedAllocator select_on_container_copy_construction() const {
        return Traits::select_on_container_copy_construction(base);
    }

    T *allocate(std::size_t count) {
        std::byte *const block = Traits::allocate(base, count * sizeof(T) + line_bytes);
        const std::size_t skipped = line_bytes - reinterpret_cast<std::uintptr_t>(block) % line_bytes;
        block[skipped - 1] = static_cast<std::byte>(skipped);
        return reinterpret_cast<T *>(block + skipped);
    }

    void deallocate(T *objects, std::size_t count) noexcept {
        auto *const aligned = reinterpret_cast<std::byte *>(objects);
        Traits::deallocate(base, aligned - std::to_integer<std::size_t>(aligned[-1]), count * sizeof(T) + line_bytes);
    }

    friend bool operator==(const AlignedAllocator &a, const AlignedAllocator &b) noexcept { return a.base == b.base; }
    friend bool operator!=(const AlignedAllocator &a, const AlignedAllocator &b) noexcept { return !(a == b); }

    Base base;
};

template <class Allocator>
using Lines = std::vector<Line, AlignedAllocator<Line, Allocator>>;

template <class Allocator>
Lines<Allocator> lines_for(std::size_t bytes, const Allocator &allocator) {
    return Lines<Allocator>(bytes / line_bytes + (bytes % line_bytes != 0 ? 1 : 0), allocator);
}

} // namespace nkernels::detail
