// Building layouts, and the calls on them against the reference. Each check gives the first thing that is wrong, or "".
#pragma once

#include "reference/layout.hpp"
#include "support/random.hpp"
#include "support/threads.hpp"

#include <nkernels/layout_copy.h>

namespace support {

using reference::Box;
using reference::Extents;
using reference::Point;

nk_dimension_t make_dimension(std::size_t extent, const Point &scales, std::int64_t offset = 0,
                              std::int64_t divisor = 1);
nk_layout_t make_layout(std::size_t axes, const std::vector<nk_dimension_t> &dimensions);
nk_partitioning_t make_partitioning(const std::vector<nk_piece_t> &pieces, const Extents &order);

// Row-major, with a dimension for each axis.
nk_layout_t dense_layout(const Extents &extents);
nk_layout_t strided_layout(const Extents &extents, const Point &strides, std::size_t start = 0);
nk_layout_t partitioned_layout(const Extents &extents, const nk_partitioning_t &partitioning);

// It points into `box`.
nk_box_t box_in(const Box &box, const Stored &buffer);

// A box with its addresses, in buffers of just the size that the layout needs. Matrices get random strides.
class BoxCopies {
  public:
    // The matrices have the first `row_axes` axes as their rows. Without a `threading`, options are null.
    BoxCopies(Random &random, Box box, nk_type_t type, std::size_t row_axes, const Threading *threading = nullptr);

    [[nodiscard]] std::string gather_error(nk_type_t target_type, const Layout &layout) const;
    [[nodiscard]] std::string scatter_error(nk_type_t source_type, const Layout &layout) const;
    [[nodiscard]] std::string pack_error(nk_type_t packed_type, std::size_t spare_rows) const;

  private:
    [[nodiscard]] Matrix gathered(nk_type_t target_type) const;
    [[nodiscard]] bool collides() const;
    [[nodiscard]] std::string verdict(const std::string &name, const std::function<std::string()> &check) const;
    void run(const Call &call) const;

    Random &random_;
    Box box_;
    const Threading *threading_;
    Point addresses_;
    std::size_t rows_;
    std::size_t columns_;
    Matrix contents_;
    Stored buffer_;
    std::size_t row_axes_;
};

// Gathers, scatters and packs a box, with random types and matrices.
std::string copies_error(Random &random, const Box &box, const Threading *threading = nullptr);

// The compaction of the box as a tile has the formulas' size, and its own layout addresses every read.
std::string compaction_error(const Box &box);

// The answers about a random tile of a random partitioning, against its addresses. Counts the tiles that are served.
std::string fit_error(Random &random, std::size_t &served);

} // namespace support
