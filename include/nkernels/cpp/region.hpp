// Copies a box of a tensor out of a buffer, or into it, through its layout. layout_copy.h has the definitions.
//
//     auto patch = gather<f32>(Region(layout, buffer, {3, 3}).origin({-1, -1}).fill(0.5), 1);
//
// The other side is a matrix with the box's elements in row-major order, whose rows are some leading axes. Both have
// types of 8 bits or more; i32, u32 and i64 go only to themselves.
#pragma once

#include <nkernels/cpp/layout.hpp>
#include <nkernels/cpp/matrix.hpp>
#include <nkernels/cpp/options.hpp>
#include <nkernels/layout_copy.h>

namespace nkernels {

// Borrows the buffer, and owns a copy of the layout and its lists. Region<T> may be written, Region<const T> only read.
template <class T>
class Region {
    static_assert(type_id<T> != NK_TYPE_NONE && elements_per_object<T> == 1, "a region holds a type of 8 bits or more");

  public:
    // A buffer of `size` elements, and an extent for each axis. The origin is zeros.
    Region(const Layout &layout, T *data, std::size_t size, Extents extents)
        : layout_(layout), data_(data), bytes_(detail::object_count<T>(1, size) * sizeof(T)),
          extents_(std::move(extents)) {
        detail::require_length("extents", extents_.size(), layout.axes());
    }

    // The buffer is all of a contiguous container.
    template <class Container, detail::IfSameOrLessConst<detail::Stored<Container>, T> = 0>
    Region(const Layout &layout, Container &container, Extents extents)
        : Region(layout, std::data(container), std::size(container), std::move(extents)) {}

    Region &origin(std::vector<i64> coordinates) noexcept { return set(origin_, std::move(coordinates)); }

    // What lies out of bounds reads as this, rather than as 0. It is never written.
    Region &fill(double value) noexcept { return set(fill_, value); }

    // The values of the layout's bound terms.
    Region &bindings(std::vector<i64> values) noexcept { return set(bindings_, std::move(values)); }

    // For a paged layout: `pages_per_sequence` ids for each index of the sequence dimension.
    Region &page_table(std::vector<i32> ids, std::size_t pages_per_sequence) noexcept {
        pages_per_sequence_ = pages_per_sequence;
        return set(page_ids_, std::move(ids));
    }

    // The rows and columns of the matrix whose rows are the first `row_axes` axes.
    std::pair<std::size_t, std::size_t> shape(std::size_t row_axes) const {
        detail::require_at_most("row_axes", row_axes, extents_.size());
        return {detail::product(extents_.data(), row_axes),
                detail::product(extents_.data() + row_axes, extents_.size() - row_axes)};
    }

    // For the C ABI. It points into this region.
    nk_box_t box() const {
        const nk_layout_t &layout = layout_.descriptor();
        const std::size_t sequences = layout.page_size == 0 ? 0 : layout.dimensions[layout.sequence_dimension].extent;
        const std::size_t pages = detail::object_count<i32>(sequences, pages_per_sequence_);
        return {sizeof(nk_box_t),
                &layout,
                const_cast<std::remove_const_t<T> *>(data_),
                bytes_,
                type_id<T>,
                0,
                detail::optional_list("origin", origin_, layout.axes),
                extents_.data(),
                fill_,
                bindings_.data(),
                bindings_.size(),
                detail::optional_list("the page table", page_ids_, pages),
                pages_per_sequence_};
    }

  private:
    template <class Setting>
    Region &set(Setting &setting, Setting value) noexcept {
        setting = std::move(value);
        return *this;
    }

    Layout layout_;
    T *data_;
    std::size_t bytes_;
    Extents extents_;
    std::vector<i64> origin_, bindings_;
    double fill_ = 0;
    std::vector<i32> page_ids_;
    std::size_t pages_per_sequence_ = 0;
};

template <class Container>
Region(const Layout &, Container &, Extents) -> Region<detail::Stored<Container>>;

template <class Stored, class Target>
void gather_into(const Region<Stored> &source, Target &&target, const Options &options = {}) {
    const nk_box_t box = source.box();
    const nk_output_t output = target.output();
    options.call(nk_layout_gather, &box, &output);
}

// Keeps the region's element type unless T is given.
template <class T = void, class Stored, class Allocator = DefaultAllocator>
auto gather(const Region<Stored> &source, std::size_t row_axes, const Options &options = {},
            const Allocator &allocator = {}) {
    const auto [rows, columns] = source.shape(row_axes);
    MatrixFor<std::conditional_t<std::is_void_v<T>, std::remove_const_t<Stored>, T>, Allocator> target(rows, columns,
                                                                                                       allocator);
    gather_into(source, target, options);
    return target;
}

// Two elements with one address are NK_ERROR_OVERLAP.
template <class Source, class Stored>
void scatter(const Source &source, const Region<Stored> &target, const Options &options = {}) {
    static_assert(!std::is_const_v<Stored>, "a region of const elements cannot be written");
    const nk_matrix_t input = source.descriptor();
    const nk_box_t box = target.box();
    options.call(nk_layout_scatter, &input, &box);
}

} // namespace nkernels
