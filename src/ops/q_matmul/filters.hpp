// A pack of filters holds the header, the panels of each bank, and the checksums. A bank is a matrix with a row for
// each filter, in the order [height][width][channels]. Each group of the convolution is one bank, except that depthwise
// filters all share one.
#pragma once

#include "contract/table.hpp"
#include "ops/matrix.hpp"
#include "ops/pack/frame.hpp"
#include "runtime/work.hpp"

namespace nk::q_matmul {

// Indices into the extents and the strides of Images.
enum ImageAxis : uint8_t { batch_axis, channel_axis, row_axis, column_axis };

// An nk_images_t that has been checked, with its strides filled in.
struct Images {
    Byte *data = nullptr;
    nk_type_t type = NK_TYPE_NONE;
    size_t extents[4] = {};
    ptrdiff_t strides[4] = {};
};

struct FilterLayout : pack::Frame {
    nk_type_t type = NK_TYPE_NONE;
    size_t extents[4] = {};
    size_t groups = 1;
    bool is_small = false; // i8 within [-64, 64], whose pairs of products with unsigned bytes fit an int16

    size_t panel_bytes = 0;

    static Status plan(const Images &filters, size_t groups, FilterLayout &layout);

    // Reads and checks the header of a pack that the argument `name` points to.
    static Status read(const void *packed, const char *name, FilterLayout &layout);

    [[nodiscard]] PackHeader header() const;
    [[nodiscard]] size_t outputs() const { return extents[batch_axis]; }
    [[nodiscard]] size_t depth() const { return extents[channel_axis] * extents[row_axis] * extents[column_axis]; }
    [[nodiscard]] bool is_depthwise() const;
    [[nodiscard]] size_t banks() const { return is_depthwise() ? 1 : groups; }
    [[nodiscard]] size_t bank_rows() const { return outputs() / banks(); }
    [[nodiscard]] size_t bank_panels() const { return divide_up(bank_rows(), panel_lanes); }
    [[nodiscard]] Matrix bank(const void *packed, size_t index) const;
};

Status pack_filters(const KernelTable &table, const Images &filters, FilterLayout layout, Byte *packed,
                    const Execution &execution);

} // namespace nk::q_matmul
