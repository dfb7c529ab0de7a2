// The memory that contenders work on. All of it comes from Buffer, so none has better alignment or pages than another.
#pragma once

#include <nkernels/nkernels.h>

#include <cstddef>
#include <memory>
#include <new>
#include <vector>

namespace bench {

/// Throws the library's message unless the status is success.
void check(nk_status_t status);

/// Uninitialized bytes that start on a cache line.
class Buffer {
  public:
    explicit Buffer(size_t size) : bytes_(static_cast<std::byte *>(::operator new(size, alignment))), size_(size) {}
    [[nodiscard]] std::byte *data() const { return bytes_.get(); }
    [[nodiscard]] size_t size() const { return size_; }

  private:
    static constexpr std::align_val_t alignment{64};
    struct Free {
        void operator()(std::byte *bytes) const { ::operator delete(bytes, alignment); }
    };
    std::unique_ptr<std::byte, Free> bytes_;
    size_t size_;
};

/// Copies of a buffer that are handed out in turn, so that each has left the caches before it is read again.
class Rotation {
  public:
    /// Adds copies until there are `total_bytes` in all.
    Rotation(Buffer original, size_t total_bytes);
    std::byte *next();

  private:
    Buffer original_;
    size_t stride_;
    size_t copies_ = 0;
    std::shared_ptr<Buffer> block_; // holds the copies
    size_t turn_ = 0;
};

enum class Range {
    full,     // floats in [-1, 1), integers with any bits
    offset,   // floats in [99, 101), whose distances cancel when taken from norms and dot products
    seven_bit // i8 in [-64, 63], on which 16-bit sums of two products cannot saturate
};

bool is_integer(nk_type_t type);

/// A matrix whose rows are adjacent.
class Matrix {
  public:
    /// Zeroed.
    Matrix(nk_type_t type, size_t rows, size_t columns);
    static Matrix random(nk_type_t type, size_t rows, size_t columns, unsigned seed, Range range = Range::full);

    [[nodiscard]] const nk_matrix_t &view() const { return view_; }
    [[nodiscard]] nk_output_t output() const;
    [[nodiscard]] const Buffer &bytes() const { return bytes_; }
    [[nodiscard]] std::vector<double> row(size_t index) const;

  private:
    Buffer bytes_;
    nk_matrix_t view_{};
};

Buffer copy_of(const Buffer &original);
Matrix converted(const nk_matrix_t &source, nk_type_t type);
Buffer pack(const nk_matrix_t &source);
nk_matrix_t view_of_pack(const std::byte *packed);

/// Whether two results of sums of `depth` random products differ by no more than rounding explains.
bool agree(const Matrix &first, const Matrix &second, size_t depth);

/// Throws unless a sample of `product` is that of left x right^T. Of a square, only the upper triangle is sampled.
void verify_product(const Matrix &left, const Matrix &right, const Matrix &product, nk_flags_t flags = 0);

/// Likewise for distances, against sums in double of the elements' own differences and products.
void verify_distances(nk_metric_t metric, const Matrix &left, const Matrix &right, const Matrix &distances);

} // namespace bench
