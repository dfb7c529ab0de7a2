// The filters of a convolution, packed once for images of any size: owned, or borrowed from bytes from outside.
#pragma once

#include <nkernels/cpp/images.hpp>
#include <nkernels/cpp/pack_bytes.hpp>

namespace nkernels {

struct FilterShape {
    ImageExtents extents; // outputs, channels of a group, height and width
    std::size_t groups = 1;
};

template <class T>
class FilterPackView {
    static_assert(is_int8(type_id<T>) && !std::is_const_v<T>, "filters hold i8 or u8");

  public:
    using value_type = T;

    // Verifies the bytes, checksums included unless Flag::structure_only is given, and that they are filters of T.
    FilterPackView(const void *data, std::size_t bytes, const Options &options = {})
        : FilterPackView(detail::verified_pack(data, bytes, type_id<T>, options)) {}

    FilterShape shape() const noexcept { return shape_; }

    // For the C ABI.
    const void *filters() const noexcept { return packed_; }

  private:
    template <class, class>
    friend class FilterPack;

    explicit FilterPackView(const void *trusted) : packed_(trusted) {
        nk_images_t found{};
        check(nk_q_conv2d_packed_shape(trusted, &found, &shape_.groups));
        shape_.extents = {found.extents[0], found.extents[1], found.extents[2], found.extents[3]};
    }

    const void *packed_;
    FilterShape shape_{};
};

// It cannot be edited. Copies, moves and allocators behave as for Pack.
template <class T, class Allocator = std::allocator<std::byte>>
class FilterPack : public detail::PackBytes<Allocator> {
    using Base = detail::PackBytes<Allocator>;

  public:
    using value_type = T;

    // `source` is an ImageView or Images: [outputs, channels of a group, height, width].
    template <class Source, class = decltype(std::declval<const Source &>().images())>
    explicit FilterPack(const Source &source, std::size_t groups = 1, const Options &options = {},
                        const Allocator &allocator = Allocator())
        : Base(detail::Lines<Allocator>(allocator)) {
        static_assert(std::is_same_v<ElementOf<Source>, T>, "filters are packed in their own type");
        const nk_images_t described = source.images();
        std::size_t bytes = 0;
        check(nk_q_conv2d_pack_size(&described, groups, &bytes));
        detail::lines_for(bytes, allocator).swap(this->lines_);
        options.call_whole(nk_q_conv2d_pack, &described, groups, this->packed(), bytes);
    }

    FilterPack(const FilterPack &other, const Allocator &allocator) : Base(other, allocator) {}
    FilterPack(FilterPack &&other, const Allocator &allocator) : Base(std::move(other), allocator) {}

    // A copy of saved bytes, verified as by FilterPackView.
    static FilterPack from_bytes(const void *data, std::size_t bytes, const Options &options = {},
                                 const Allocator &allocator = Allocator()) {
        return FilterPack(Base::copy_of(FilterPackView<T>(data, bytes, options).filters(), allocator));
    }

    FilterShape shape() const { return view().shape(); }
    FilterPackView<T> view() const { return FilterPackView<T>(filters()); }
    const void *filters() const noexcept { return this->packed(); }

    friend void swap(FilterPack &left, FilterPack &right) noexcept { left.lines_.swap(right.lines_); }

  private:
    explicit FilterPack(detail::Lines<Allocator> lines) : Base(std::move(lines)) {}
};

template <class Source, class = decltype(std::declval<const Source &>().images())>
FilterPack(const Source &, std::size_t = 1, const Options & = {}) -> FilterPack<ElementOf<Source>>;

} // namespace nkernels
