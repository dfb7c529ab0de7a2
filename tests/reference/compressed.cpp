#include "reference/compressed.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

namespace reference {
namespace {

constexpr std::size_t rounds = 4;
constexpr std::size_t type_offset = 20;
constexpr std::size_t depth_offset = 32;

template <class Value>
Value read_at(const Bytes &bytes, std::size_t offset) {
    Value value{};
    std::memcpy(&value, &bytes.at(offset + sizeof value - 1) + 1 - sizeof value, sizeof value);
    return value;
}

// The definition of the Hadamard matrix, rather than the fast transform.
void hadamard(long double *values, std::size_t length) {
    const CompressedPack::Vector before(values, values + length);
    for (std::size_t row = 0; row < length; ++row) {
        long double sum = 0;
        for (std::size_t column = 0; column < length; ++column)
            sum += std::popcount(row & column) % 2 == 0 ? before[column] : -before[column];
        values[row] = sum / std::sqrt(static_cast<long double>(length));
    }
}

} // namespace

CompressedPack::CompressedPack(Bytes packed)
    : bytes_(std::move(packed)), bits_(format_of(read_at<nk_type_t>(bytes_, type_offset)).bits),
      depth_((std::max<std::size_t>(1, read_at<std::uint64_t>(bytes_, depth_offset)) + 31) / 32 * 32),
      first_panel_(header_bytes + (4 * depth_ + rounds * depth_ / 8 + 63) / 64 * 64),
      panel_bytes_(panel_rows * (depth_ * bits_ / 8 + (bits_ == 1 ? 4 : 12) + 12)) {}

CompressedPack::Vector CompressedPack::rotated(const Matrix &matrix, std::size_t row) const {
    Vector values(depth_);
    for (std::size_t column = 0; column < matrix.columns; ++column) values[column] = matrix.value(row, column);
    const std::size_t length = std::bit_floor(depth_);
    for (std::size_t round = 0; round < rounds; ++round) {
        for (std::size_t index = 0; index < depth_; ++index)
            if ((bytes_.at(header_bytes + 4 * depth_ + (round * depth_ + index) / 8) >> index % 8 & 1) != 0)
                values[index] = -values[index];
        hadamard(values.data() + (round % 2 == 0 ? 0 : depth_ - length), length);
        for (std::size_t index = 0; index < depth_ / 2 && length != depth_; ++index) {
            long double pair[] = {values[index], values[index + depth_ / 2]};
            hadamard(pair, 2);
            values[index] = pair[0];
            values[index + depth_ / 2] = pair[1];
        }
    }
    return values;
}

CompressedPack::Vector CompressedPack::center() const {
    Vector values(depth_);
    for (std::size_t index = 0; index < depth_; ++index) values[index] = float_at(header_bytes + 4 * index);
    return values;
}

CompressedPack::Vector CompressedPack::grid_point(std::size_t row) const {
    const unsigned highest = (1U << bits_) - 1;
    Vector values(depth_);
    for (std::size_t index = 0; index < depth_; ++index) {
        const std::size_t bit = index * bits_;
        const auto lane = read_at<std::uint32_t>(bytes_, first_panel_ + row / panel_rows * panel_bytes_ +
                                                             (bit / 32 * panel_rows + row % panel_rows) * 4);
        values[index] = (lane >> bit % 32 & highest) - highest / 2.0L;
    }
    return values;
}

long double CompressedPack::float_at(std::size_t offset) const { return read_at<float>(bytes_, offset); }

long double CompressedPack::term(std::size_t row, std::size_t which) const {
    const std::size_t end = first_panel_ + (row / panel_rows + 1) * panel_bytes_;
    return float_at(end - (3 - which) * 4 * panel_rows + 4 * (row % panel_rows));
}

long double dot(const CompressedPack::Vector &left, const CompressedPack::Vector &right) {
    return std::inner_product(left.begin(), left.end(), right.begin(), 0.0L);
}

CompressedPack::Vector minus(CompressedPack::Vector left, const CompressedPack::Vector &right) {
    std::ranges::transform(left, right, left.begin(), std::minus());
    return left;
}

} // namespace reference
