// Requantized products and convolutions: making them, laying them out in guarded memory, and checking the library's
// answer. Each check gives the first thing that is wrong, or "".
#pragma once

#include "reference/convolution.hpp"
#include "support/layout.hpp"

namespace support {

using reference::Convolution;
using reference::Images;
using reference::ImageShape;
using reference::plain_steps;

inline constexpr std::array<nk_type_t, 2> byte_types = {NK_TYPE_I8, NK_TYPE_U8};

// A sum of two products of bytes fits in 16 bits only for some values, and kernels may rely on that.
enum class Values {
    any,
    extreme,       // the ends of each type's range, zero points included
    small_weights, // within 64 of the middle of the range, often at that limit, against extreme images
    almost_small,  // the same but for one pair of weights
    small_images,  // of 7 bits, against extreme weights
};
inline constexpr std::array all_values = {Values::any, Values::extreme, Values::small_weights, Values::almost_small,
                                          Values::small_images};

struct Geometry {
    ImageShape x;
    std::size_t outputs;
    std::array<std::size_t, 2> filter = {1, 1};
    std::size_t groups = 1;
    std::array<std::size_t, 4> padding = {};
    std::array<std::size_t, 2> strides = {1, 1};
    std::array<std::size_t, 2> dilations = {1, 1};
};

// Plain, grouped, depthwise or of one tap, within a small amount of work.
Geometry any_geometry(Random &random);

// A problem with its answer.
struct Solved {
    Convolution problem;
    Matrix y;
};

Solved solve(const Convolution &problem);

// With random types, zero points and tie rule. Biases and multipliers spread the results over the range of y, so that
// neither clamping nor rounding hides a wrong sum. With `symmetric`, the filters are i8 and their zero point is 0.
Solved random_convolution(Random &random, const Geometry &geometry, Values values, bool symmetric = false);

// A product of two matrices.
Convolution as_convolution(const Matrix &x, const Matrix &w, const reference::Requantization &requantization = {});

// It points into `requantization`.
nk_requantization_t settings_of(const reference::Requantization &requantization);

enum class ImageOrder {
    nchw,
    nhwc,
    nchw_with_gaps,
    nhwc_with_gaps,
    scrambled, // any order of the axes, with gaps and negative strides
};

class StoredImages {
  public:
    StoredImages(const Images &images, ImageOrder order, Random &random);

    // Throws if anything was written between or around the elements.
    [[nodiscard]] Matrix read() const;

    nk_images_t descriptor{};

  private:
    Point strides_;
    std::size_t start_;
    Buffer buffer_;
};

// In a buffer of just the size that the pack needs.
Buffer pack_filters(const nk_images_t &filters, std::size_t groups);

std::string q_matmul_error(Random &random, const Solved &solved, const Threading *threading = nullptr);
std::string q_conv2d_error(Random &random, const Solved &solved, ImageOrder x_order, ImageOrder y_order,
                           const Threading *threading = nullptr);

// From NCHW to NCHW, from NHWC to NHWC, and between two random orders.
std::string q_conv2d_error(Random &random, const Solved &solved, const Threading *threading = nullptr);

// Convolves one window with a pack that has passed verification, whatever it holds.
void use_filters(const Buffer &packed);

} // namespace support
