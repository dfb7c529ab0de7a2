// The keys and values of a ragged batch, packed once for attention: owned, or borrowed from bytes from outside.
#pragma once

#include <nkernels/cpp/attention.hpp>
#include <nkernels/cpp/pack_bytes.hpp>

#include <algorithm>
#include <numeric>

namespace nkernels {

// What a pack holds, or is to have room for.
struct AttentionShape {
    std::size_t kv_heads, key_depth, value_depth, segments;
    std::size_t tokens; // of all the segments
};

// How the rows of keys and values divide into segments. With lengths, only the first lengths[s] rows of slot s are
// read.
class Slots {
  public:
    static Slots equal(std::size_t count, std::vector<u32> lengths = {}) { return {count, {}, std::move(lengths)}; }

    // Slot s is the rows [bounds[s], bounds[s + 1]).
    static Slots offsets(std::vector<u32> bounds, std::vector<u32> lengths = {}) {
        if (bounds.empty()) detail::require_length("offsets", 0, 1);
        const std::size_t count = bounds.size() - 1;
        return {count, std::move(bounds), std::move(lengths)};
    }

  private:
    template <class, class>
    friend class AttentionPackedMatrix;

    Slots(std::size_t count, std::vector<u32> bounds, std::vector<u32> lengths)
        : count_(count), offsets_(std::move(bounds)), lengths_(std::move(lengths)) {}

    // The shape of the pack. Whatever is wrong with the arguments is left for nk_attention_pack to name.
    AttentionShape shape(const nk_matrix_t &keys, const nk_matrix_t &values, std::size_t kv_heads) const {
        std::size_t tokens = offsets_.empty() ? keys.rows : offsets_.back() - offsets_.front();
        if (!lengths_.empty()) tokens = std::accumulate(lengths_.begin(), lengths_.end(), std::size_t{0});
        const std::size_t divisor = std::max<std::size_t>(kv_heads, 1);
        return {kv_heads, keys.columns / divisor, values.columns / divisor, count_, std::min(tokens, keys.rows)};
    }

    std::size_t count_;
    std::vector<u32> offsets_, lengths_;
};

template <class T>
class AttentionPackedView {
    static_assert(is_cacheable(type_id<T>) && !std::is_const_v<T>, "a cache holds f32, bf16, f16, e4m3 or i8");

  public:
    using value_type = T;

    // Verifies the bytes, checksums included unless Flag::structure_only is given, and that they are a cache of T.
    AttentionPackedView(const void *data, std::size_t bytes, const Options &options = {})
        : AttentionPackedView(detail::verified_pack(data, bytes, type_id<T>, options)) {}

    AttentionShape shape() const noexcept { return shape_; }
    std::size_t tokens() const noexcept { return shape_.tokens; }

    // The keys of each segment.
    std::vector<u32> lengths() const {
        std::vector<u32> result(shape_.segments);
        check(nk_attention_packed_lengths(packed_, result.data(), result.size()));
        return result;
    }

    // For the C ABI.
    CacheDescriptor cache_descriptor() const noexcept {
        return {packed_, {}, {}, shape_.segments, shape_.value_depth, nullptr};
    }

  private:
    template <class, class>
    friend class AttentionPackedMatrix;

    explicit AttentionPackedView(const void *trusted) : packed_(trusted) {
        nk_attention_info_t info{};
        info.size = sizeof info;
        check(nk_attention_packed_info(trusted, &info));
        shape_ = {info.kv_heads, info.key_depth, info.value_depth, info.segments, info.tokens};
    }

    const void *packed_;
    AttentionShape shape_{};
};

// Copies, moves and allocators behave as for Pack. One that was moved from has no bytes, and reading it throws. Views
// end with any edit, during which no other thread may use the pack. An edit that fails leaves the contents.
template <class T, class Allocator = std::allocator<std::byte>>
class AttentionPackedMatrix : public detail::PackBytes<Allocator> {
    static_assert(is_cacheable(type_id<T>) && !std::is_const_v<T>, "a cache holds f32, bf16, f16, e4m3 or i8");
    using Base = detail::PackBytes<Allocator>;
    using Lines = detail::Lines<Allocator>;
    using Base::lines_, Base::packed;

  public:
    using value_type = T;

    // Packs keys [tokens, kv_heads x key_depth] and values [tokens, kv_heads x value_depth], converted to T.
    template <class Keys, class Values>
    AttentionPackedMatrix(const Keys &keys, const Values &values, std::size_t kv_heads,
                          const Slots &slots = Slots::equal(1), const Options &options = {},
                          const Allocator &allocator = Allocator())
        : Base(Lines(allocator)) {
        pack(detail::input_of<is_token>(keys), detail::input_of<is_token>(values), kv_heads, slots, options);
    }

    AttentionPackedMatrix(const AttentionPackedMatrix &other, const Allocator &allocator) : Base(other, allocator) {}
    AttentionPackedMatrix(AttentionPackedMatrix &&other, const Allocator &allocator)
        : Base(std::move(other), allocator) {}

    // No segments yet, and room for `room`.
    static AttentionPackedMatrix with_capacity(const AttentionShape &room, const Allocator &allocator = Allocator()) {
        AttentionPackedMatrix result(detail::lines_for(pack_size(room), allocator));
        result.make_empty(room);
        return result;
    }

    // A copy of saved bytes, verified as by AttentionPackedView.
    static AttentionPackedMatrix from_bytes(const void *data, std::size_t bytes, const Options &options = {},
                                            const Allocator &allocator = Allocator()) {
        return AttentionPackedMatrix(Base::copy_of(AttentionPackedView<T>(data, bytes, options).packed_, allocator));
    }

    // The shape of saved bytes, whose checksums are not read.
    static AttentionShape peek_shape(const void *data, std::size_t bytes) {
        return AttentionPackedView<T>(data, bytes, Flag::structure_only).shape();
    }

    // The bytes that suffice for `room`, however its tokens are split.
    static std::size_t pack_size(const AttentionShape &room) {
        std::size_t bytes = 0;
        check(nk_attention_pack_size(type_id<T>, room.kv_heads, room.key_depth, room.value_depth, room.tokens,
                                     room.segments, &bytes));
        return bytes;
    }

    AttentionPackedView<T> view() const { return AttentionPackedView<T>(packed()); }
    AttentionShape shape() const { return view().shape(); }
    std::size_t tokens() const { return view().tokens(); }
    std::vector<u32> lengths() const { return view().lengths(); }
    CacheDescriptor cache_descriptor() const { return view().cache_descriptor(); }

    // In bytes, to compare with pack_size.
    std::size_t capacity() const noexcept { return lines_.size() * detail::line_bytes; }

    // Makes room for pack_into to pack `room`, keeping the contents.
    void reserve(const AttentionShape &room) {
        const std::size_t needed = pack_size(room);
        if (needed > capacity()) Base::copy_of(packed(), this->get_allocator(), needed).swap(lines_);
    }

    // Replaces the contents, in the same bytes if they fit. It takes no progress callback, which could stop it halfway.
    template <class Keys, class Values>
    void pack_into(const Keys &keys, const Values &values, std::size_t kv_heads, const Slots &slots = Slots::equal(1),
                   const Options &options = {}) {
        if (options.has_progress())
            throw Error(NK_ERROR_INVALID_OPTION, "options have a progress callback, but an edit cannot stop halfway");
        pack(detail::input_of<is_token>(keys), detail::input_of<is_token>(values), kv_heads, slots, options);
    }

    // Removes every segment, keeping the heads, the depths and the capacity.
    void clear() { make_empty(shape()); }

    friend void swap(AttentionPackedMatrix &left, AttentionPackedMatrix &right) noexcept {
        left.lines_.swap(right.lines_);
    }

  private:
    explicit AttentionPackedMatrix(Lines lines) : Base(std::move(lines)) {}

    void make_empty(const AttentionShape &like) {
        const auto no_rows = [&](std::size_t depth) { return View<T>(nullptr, 0, like.kv_heads * depth, 0); };
        pack(no_rows(like.key_depth).descriptor(), no_rows(like.value_depth).descriptor(), like.kv_heads,
             Slots::offsets({0}), {});
    }

    void pack(const nk_matrix_t &keys, const nk_matrix_t &values, std::size_t kv_heads, const Slots &slots,
              const Options &options) {
        const u32 *const offsets = detail::optional_list("offsets", slots.offsets_, slots.count_ + 1);
        const u32 *const filled = detail::optional_list("lengths", slots.lengths_, slots.count_);
        const std::size_t needed = pack_size(slots.shape(keys, values, kv_heads));
        const bool fits = needed <= capacity();
        Lines grown = detail::lines_for(fits ? 0 : needed, this->get_allocator());
        options.call_whole(nk_attention_pack, &keys, &values, kv_heads, offsets, filled, slots.count_, type_id<T>,
                           (fits ? lines_ : grown).data(), needed);
        if (!fits) lines_.swap(grown);
    }
};

template <class Keys, class Values>
AttentionPackedMatrix(const Keys &, const Values &, std::size_t, const Slots & = Slots::equal(1), const Options & = {})
    -> AttentionPackedMatrix<ElementOf<Keys>>;

} // namespace nkernels
