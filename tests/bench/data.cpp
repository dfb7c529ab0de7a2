// Random matrices of any element type, and the checks that contenders compute what they are timed for.
#include "data.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>
#include <stdexcept>

namespace bench {
namespace {

size_t row_bytes(nk_type_t type, size_t columns) { return (columns * nk_type_bits(type) + 7) / 8; }

/// A row of `count` random elements.
Matrix random_row(nk_type_t type, size_t count, unsigned seed, Range range) {
    std::mt19937 generator(seed);
    if (is_integer(type)) {
        Matrix row(type, 1, count);
        const int divisor = range == Range::seven_bit ? 2 : 1;
        std::uniform_int_distribution<int> values(-128 / divisor, 127 / divisor);
        std::generate_n(row.bytes().data(), row.bytes().size(),
                        [&] { return static_cast<std::byte>(values(generator)); });
        return row;
    }
    const Matrix floats(NK_TYPE_F32, 1, count);
    const float center = range == Range::offset ? 100 : 0;
    std::uniform_real_distribution<float> values(center - 1, center + 1);
    std::generate_n(static_cast<float *>(floats.output().data), count, [&] { return values(generator); });
    return converted(floats.view(), type);
}

template <typename Element>
std::vector<double> widen(const void *data, size_t count) {
    const auto *elements = static_cast<const Element *>(data);
    return {elements, elements + count};
}

/// Rounding errors in f32 sums of products in [-1, 1) add up to about depth x 2^-26, and a missed product is about 1/4.
double tolerance(nk_type_t result, size_t depth) {
    return is_integer(result) ? 0 : std::ldexp(static_cast<double>(depth), -20);
}

/// Memory that no other rotation holds. Blocks are kept, because faulting one in takes longer than most cases.
std::shared_ptr<Buffer> spare_block(size_t size) {
    static std::vector<std::shared_ptr<Buffer>> blocks;
    for (std::shared_ptr<Buffer> &block : blocks) {
        if (block.use_count() > 1) continue;
        if (block->size() < size) block = std::make_shared<Buffer>(size);
        return block;
    }
    return blocks.emplace_back(std::make_shared<Buffer>(size));
}

using Row = std::vector<double>;

double dot(const Row &one, const Row &other) { return std::inner_product(one.begin(), one.end(), other.begin(), 0.0); }

double distance(nk_metric_t metric, const Row &one, const Row &other) {
    double squares = 0;
    for (size_t index = 0; index < one.size(); ++index) squares += std::pow(one[index] - other[index], 2);
    const double shared = dot(one, other);
    switch (metric) {
    case NK_METRIC_ANGULAR: return 1 - shared / std::sqrt(dot(one, one) * dot(other, other));
    case NK_METRIC_EUCLIDEAN: return std::sqrt(squares);
    case NK_METRIC_JACCARD: return squares / (squares + shared);
    default: return squares; // of bits, this is the Hamming distance
    }
}

/// Throws unless `holds(left row, right row, result)` on a grid of 5 x 5 results, corners included.
template <typename Check>
void verify_sample(const Matrix &left, const Matrix &right, const Matrix &results, Check holds) {
    constexpr size_t steps = 4;
    const nk_matrix_t &shape = results.view();
    for (size_t down = 0; down <= steps; ++down) {
        const size_t row = down * (shape.rows - 1) / steps;
        const size_t first_column = shape.rows == shape.columns ? row : 0;
        const Row factors = left.row(row);
        const Row values = results.row(row);
        for (size_t across = 0; across <= steps; ++across) {
            const size_t column = first_column + across * (shape.columns - 1 - first_column) / steps;
            if (!holds(factors, right.row(column), values[column]))
                throw std::runtime_error("the result is wrong at row " + std::to_string(row) + ", column " +
                                         std::to_string(column));
        }
    }
}

} // namespace

void check(nk_status_t status) {
    if (status != NK_SUCCESS) throw std::runtime_error(nk_last_error());
}

bool is_integer(nk_type_t type) {
    const char initial = *nk_type_name(type);
    return initial == 'i' || initial == 'u';
}

Buffer copy_of(const Buffer &original) {
    Buffer copy(original.size());
    std::memcpy(copy.data(), original.data(), original.size());
    return copy;
}

Rotation::Rotation(Buffer original, size_t total_bytes)
    : original_(std::move(original)), stride_((original_.size() + 63) / 64 * 64) {
    if (total_bytes <= stride_) return;
    copies_ = (total_bytes - 1) / stride_;
    block_ = spare_block(total_bytes);
    for (size_t copy = 0; copy < copies_; ++copy)
        std::memcpy(block_->data() + copy * stride_, original_.data(), original_.size());
}

std::byte *Rotation::next() {
    turn_ = turn_ == copies_ ? 0 : turn_ + 1;
    return turn_ == copies_ ? original_.data() : block_->data() + turn_ * stride_;
}

Matrix::Matrix(nk_type_t type, size_t rows, size_t columns) : bytes_(rows * row_bytes(type, columns)) {
    std::memset(bytes_.data(), 0, bytes_.size());
    view_.data = bytes_.data();
    view_.type = type;
    view_.rows = rows;
    view_.columns = columns;
    view_.row_stride = static_cast<ptrdiff_t>(row_bytes(type, columns));
}

Matrix Matrix::random(nk_type_t type, size_t rows, size_t columns, unsigned seed, Range range) {
    // Copying short pieces from random places in a random run is much faster than drawing every element, and unlike
    // repeating the run it makes no equal rows, which would spare a search its work.
    constexpr size_t piece = 16;
    constexpr size_t place_bits = 12;
    const Matrix run = random_row(type, (8 * piece << place_bits) / nk_type_bits(type), seed, range);
    Matrix matrix(type, rows, columns);
    std::byte *bytes = matrix.bytes_.data();
    std::uint64_t state = seed;
    const auto next_piece = [&state, pieces = run.bytes_.data()] {
        state = state * 6364136223846793005U + 1442695040888963407U; // Knuth's MMIX generator
        return pieces + piece * (state >> (64 - place_bits));
    };
    size_t left = matrix.bytes_.size();
    for (; left >= piece; left -= piece, bytes += piece) std::memcpy(bytes, next_piece(), piece);
    std::memcpy(bytes, next_piece(), left);
    return matrix;
}

nk_output_t Matrix::output() const {
    return {bytes_.data(), view_.type, 0, view_.rows, view_.columns, view_.row_stride, 0};
}

std::vector<double> Matrix::row(size_t index) const {
    nk_matrix_t source = view_;
    source.data = bytes_.data() + index * static_cast<size_t>(view_.row_stride);
    source.rows = 1;
    switch (source.type) {
    case NK_TYPE_F32: return widen<nk_f32_t>(source.data, source.columns);
    case NK_TYPE_I32: return widen<nk_i32_t>(source.data, source.columns);
    case NK_TYPE_U32: return widen<nk_u32_t>(source.data, source.columns);
    default: break;
    }
    std::vector<double> values(source.columns);
    const nk_output_t target{values.data(), NK_TYPE_F64, 0, 1, source.columns, 0, 0};
    check(nk_convert(&source, &target, nullptr));
    return values;
}

Matrix converted(const nk_matrix_t &source, nk_type_t type) {
    Matrix matrix(type, source.rows, source.columns);
    const nk_output_t output = matrix.output();
    check(nk_convert(&source, &output, nullptr));
    return matrix;
}

Buffer pack(const nk_matrix_t &source) {
    size_t size = 0;
    check(nk_pack_size(source.type, source.rows, source.columns, &size));
    Buffer packed(size);
    check(nk_pack(&source, NK_TYPE_NONE, 0, packed.data(), size, nullptr));
    return packed;
}

nk_matrix_t view_of_pack(const std::byte *packed) {
    nk_matrix_t view{};
    check(nk_packed_view(packed, &view));
    return view;
}

bool agree(const Matrix &first, const Matrix &second, size_t depth) {
    const double allowed = tolerance(first.view().type, depth);
    const auto close = [allowed](double one, double other) { return std::abs(one - other) <= allowed; };
    for (size_t index = 0; index < first.view().rows; ++index)
        if (!std::ranges::equal(first.row(index), second.row(index), close)) return false;
    return true;
}

void verify_product(const Matrix &left, const Matrix &right, const Matrix &product, nk_flags_t flags) {
    verify_sample(left, right, product, [&](const Row &factors, Row others, double result) {
        if ((flags & NK_FLAG_SIGNED_BITS) != 0)
            for (double &bit : others) bit = 2 * bit - 1;
        // The tolerance is for products up to 1 that mostly cancel. Integers and offsets make larger ones.
        const double largest = std::max(1.0, std::ranges::max(factors)) * std::max(1.0, std::ranges::max(others));
        const double growth = std::ranges::min(factors) > 0 ? std::sqrt(static_cast<double>(factors.size())) : 1;
        return std::abs(result - dot(factors, others)) <=
               largest * growth * tolerance(product.view().type, factors.size());
    });
}

void verify_distances(nk_metric_t metric, const Matrix &left, const Matrix &right, const Matrix &distances) {
    verify_sample(left, right, distances, [&](const Row &one, const Row &other, double result) {
        const double expected = distance(metric, one, other);
        // The library's bound for f32 is relative, but 1 - cos keeps the absolute error of a dot product.
        const nk_type_t type = distances.view().type;
        if (metric == NK_METRIC_ANGULAR) return std::abs(result - expected) <= tolerance(type, one.size()) / 16;
        return std::abs(result - expected) <= (is_integer(type) ? 0 : 1e-3 * expected);
    });
}

} // namespace bench
