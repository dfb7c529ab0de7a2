#include "api/view.hpp"

#include "base/checked.hpp"

#include <algorithm>
#include <utility>

namespace nk {
namespace {

__extension__ using Address = __int128; // may be moved below zero

// Lists the axes that have several elements, from the shortest stride to the longest, and returns how many there are.
size_t sort_axes(const View::Axis *axes, size_t rank, size_t *order) {
    size_t count = 0;
    for (size_t axis = 0; axis < rank; ++axis) {
        if (axes[axis].count <= 1) continue;
        size_t place = count++;
        for (; place != 0 && magnitude(axes[order[place - 1]].stride) > magnitude(axes[axis].stride); --place)
            order[place] = order[place - 1];
        order[place] = axis;
    }
    return count;
}

} // namespace

// A view in its simplest form: a run of adjacent bytes, repeated along axes whose strides are positive and increase.
struct View::Runs {
    Address begin;
    size_t rank = 0;
    Address spans[NK_MAX_RANK + 1] = {}; // spans[n]: the bytes that the run and the first n axes cover
    Address strides[NK_MAX_RANK + 1] = {};
    Address counts[NK_MAX_RANK + 1] = {};

    explicit Runs(const View &view) : begin(view.begin_) {
        spans[0] = view.element_bytes_;
        size_t order[NK_MAX_RANK];
        for (size_t place = 0, count = sort_axes(view.axes_, view.rank_, order); place < count; ++place) {
            const Axis &axis = view.axes_[order[place]];
            const Address stride = magnitude(axis.stride);
            const Address span = spans[rank] + stride * (axis.count - 1);
            if (rank != 0 || stride != spans[0]) {
                strides[++rank] = stride;
                counts[rank] = axis.count;
            }
            spans[rank] = span;
        }
    }

    // Cuts the view with the longer outermost stride into slices, and tries those that reach into the other's span.
    static bool meet(Runs a, Runs b) { // NOLINT(misc-no-recursion): each call has one axis fewer
        if (a.begin + a.spans[a.rank] <= b.begin || b.begin + b.spans[b.rank] <= a.begin) return false;
        if (a.strides[a.rank] < b.strides[b.rank]) std::swap(a, b);
        if (a.rank == 0) return true;
        const Address stride = a.strides[a.rank];
        Address count = a.counts[a.rank--];
        // With equal strides, only the difference of two slices' numbers matters. So one slice stands for all of `b`.
        if (b.strides[b.rank] == stride) {
            const Address others = b.counts[b.rank--] - 1;
            a.begin -= others * stride;
            count += others;
        }
        Address slice = std::max<Address>(0, (b.begin - a.begin - a.spans[a.rank]) / stride);
        for (a.begin += slice * stride; slice < count && a.begin < b.begin + b.spans[b.rank];
             ++slice, a.begin += stride)
            if (meet(a, b)) return true;
        return false;
    }
};

Status View::check(const char *name, std::initializer_list<const char *> strides) const {
    size_t order[NK_MAX_RANK];
    const size_t count = sort_axes(axes_, rank_, order);
    Checked bytes = element_bytes_;
    Checked reach = element_bytes_;
    for (size_t place = 0; place < count; ++place) {
        bytes = bytes * axes_[order[place]].count;
        reach = reach + Checked(axes_[order[place]].count - 1) * magnitude(axes_[order[place]].stride);
    }
    if (!bytes.fits() || !reach.fits())
        return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "the extent of %s, with its strides, overflows size_t", name);
    size_t span = element_bytes_;
    for (size_t place = 0; place < count; ++place) {
        const size_t axis = order[place];
        const auto [elements, stride] = axes_[axis];
        if (magnitude(stride) >= span) {
            span += (elements - 1) * magnitude(stride);
            continue;
        }
        // A stride of 0 was most likely forgotten, so its message names all that the other axes span.
        if (stride == 0) span = reach.value();
        if (axis < strides.size())
            return NK_FAIL(NK_ERROR_STRIDE, "the %s of %s is %td bytes, but it must step over %zu",
                           strides.begin()[axis], name, stride, span);
        return NK_FAIL(NK_ERROR_STRIDE, "the stride of axis %zu of %s is %td bytes, but it must step over %zu", axis,
                       name, stride, span);
    }
    return NK_SUCCESS;
}

bool View::shares_a_byte(const View &other) const { return Runs::meet(Runs(*this), Runs(other)); }

bool View::is_same(const View &other) const {
    return data_ == other.data_ && type_ == other.type_ && element_bytes_ == other.element_bytes_ &&
           std::equal(axes_, axes_ + rank_, other.axes_, other.axes_ + other.rank_);
}

View View::first_run() const {
    View run = *this;
    run.begin_ = data_;
    run.end_ = data_ + element_bytes_;
    run.rank_ = 0;
    size_t order[NK_MAX_RANK];
    for (size_t place = 0, count = sort_axes(axes_, rank_, order); place < count; ++place)
        if (const Axis &axis = axes_[order[place]]; axis.stride == as_stride(run.end_ - run.begin_))
            run.along(axis.count, axis.stride);
    return run;
}

} // namespace nk
