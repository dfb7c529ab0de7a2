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
    Matrix row(type, 1, count);
    if (is_integer(type)) {
        const int divisor = range == Range::seven_bit ? 2 : 1;
        std::uniform_int_distribution<int> values(-128 / divisor, 127 / divisor);
        std::generate_n(row.bytes().data(), row.bytes().size(),
                        [&] { return static_cast<std::byte>(values(generator)); });
        return row;
    }
    const Matrix floats(NK_TYPE_F32, 1, count);
    std::uniform_real_distribution<float> values(-1, 1);
    std::generate_n(static_cast<float *>(floats.output().data), count, [&] { return values(generator); });
    const nk_output_t target = row.output();
    check(nk_convert(&floats.view(), &target, nullptr));
    return row;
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

Rotation::Rotation(Buffer original, size_t total_bytes) {
    const size_t size = original.size();
    copies_.push_back(std::move(original));
    while (copies_.size() * size < total_bytes) copies_.push_back(copy_of(copies_.front()));
}

std::byte *Rotation::next() {
    if (++turn_ == copies_.size()) turn_ = 0;
    return copies_[turn_].data();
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
    // Repeating a random run is much faster than drawing every element. Its length is 8 times a prime, so it ends on
    // a whole byte, and no two of the first 25,013 rows start at the same place in it.
    constexpr size_t run_length = size_t{8} * 25013;
    const Matrix run = random_row(type, std::min(run_length, 8 * rows * columns), seed, range);
    Matrix matrix(type, rows, columns);
    const size_t size = matrix.bytes_.size();
    for (size_t offset = 0; offset < size; offset += run.bytes_.size())
        std::memcpy(matrix.bytes_.data() + offset, run.bytes_.data(), std::min(run.bytes_.size(), size - offset));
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

Buffer pack(const nk_matrix_t &source) {
    size_t size = 0;
    check(nk_pack_size(source.type, source.rows, source.columns, &size));
    Buffer packed(size);
    check(nk_pack(&source, NK_TYPE_NONE, 0, packed.data(), size, nullptr));
    return packed;
}

bool agree(const Matrix &first, const Matrix &second, size_t depth) {
    const double allowed = tolerance(first.view().type, depth);
    const auto close = [allowed](double one, double other) { return std::abs(one - other) <= allowed; };
    for (size_t index = 0; index < first.view().rows; ++index)
        if (!std::ranges::equal(first.row(index), second.row(index), close)) return false;
    return true;
}

void verify_product(const Matrix &left, const Matrix &right, const Matrix &product) {
    constexpr size_t steps = 4; // a grid of 5 x 5 entries, corners included
    const nk_matrix_t &shape = product.view();
    for (size_t down = 0; down <= steps; ++down) {
        const size_t row = down * (shape.rows - 1) / steps;
        const size_t first_column = shape.rows == shape.columns ? row : 0;
        const std::vector<double> factors = left.row(row);
        const std::vector<double> results = product.row(row);
        for (size_t across = 0; across <= steps; ++across) {
            const size_t column = first_column + across * (shape.columns - 1 - first_column) / steps;
            const std::vector<double> others = right.row(column);
            const double expected = std::inner_product(factors.begin(), factors.end(), others.begin(), 0.0);
            if (!(std::abs(results[column] - expected) <= tolerance(shape.type, factors.size())))
                throw std::runtime_error("the product is wrong at row " + std::to_string(row) + ", column " +
                                         std::to_string(column));
        }
    }
}

} // namespace bench
