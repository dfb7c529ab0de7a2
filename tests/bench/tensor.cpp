// Tensors' memory and descriptors, and products of them with a vector in double.
#include "tensor.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <random>

namespace bench {
namespace {

using Vector = std::vector<double>;

/// The generator's top 53 bits, as a number in [-1, 1).
double draw(std::mt19937_64 &generator) { return static_cast<double>(generator() >> 11) * 0x1p-52 - 1; }

double norm(const Vector &vector) {
    return std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0));
}

Vector times(const Factor &factor, size_t item, const Vector &vector) {
    const Tensor &tensor = factor.tensor;
    const size_t rows = tensor.rows();
    const size_t columns = tensor.columns();
    Vector result(factor.form == Factor::transposed ? columns : rows);
    for (size_t row = 0; row < rows; ++row) {
        if (factor.form == Factor::unit_lower) result[row] = vector[row];
        const size_t end = factor.form == Factor::unit_lower ? row : columns;
        for (size_t column = factor.form == Factor::upper ? row : 0; column < end; ++column) {
            const double element = tensor.at(item * rows + row, column);
            if (factor.form == Factor::transposed)
                result[column] += element * vector[row];
            else
                result[row] += element * vector[factor.form == Factor::diagonal ? row : column];
        }
    }
    return result;
}

} // namespace

Tensor::Tensor(nk_type_t type, std::initializer_list<size_t> shape, bool column_major)
    : bytes_(std::accumulate(shape.begin(), shape.end(), size_t{nk_type_bits(type) / 8}, std::multiplies{})),
      column_major_(column_major) {
    std::memset(bytes_.data(), 0, bytes_.size());
    view_.data = bytes_.data();
    view_.type = type;
    for (const size_t extent : shape) view_.shape[view_.rank++] = extent;
    if (!column_major) return;
    view_.strides[0] = static_cast<ptrdiff_t>(nk_type_bits(type) / 8);
    view_.strides[1] = static_cast<ptrdiff_t>(bytes_.size() / columns());
}

Tensor Tensor::random(nk_type_t type, std::initializer_list<size_t> shape, unsigned seed, bool column_major) {
    Tensor tensor(type, shape, column_major);
    std::mt19937_64 generator(seed);
    const size_t count = tensor.items() * tensor.rows() * tensor.columns();
    if (type == NK_TYPE_F64)
        std::generate_n(tensor.elements<double>(), count, [&] { return draw(generator); });
    else
        std::generate_n(tensor.elements<float>(), count, [&] { return static_cast<float>(draw(generator)); });
    return tensor;
}

nk_output_tensor_t Tensor::output() const {
    nk_output_tensor_t output{bytes_.data(), view_.type, view_.rank, {}, {}};
    std::copy_n(view_.shape, view_.rank, output.shape);
    std::copy_n(view_.strides, view_.rank, output.strides);
    return output;
}

size_t Tensor::place(size_t row, size_t column) const {
    return column_major_ ? column * rows() + row : row * columns() + column;
}

double Tensor::at(size_t row, size_t column) const {
    return view_.type == NK_TYPE_F64 ? elements<double>()[place(row, column)] : elements<float>()[place(row, column)];
}

void Tensor::set(size_t row, size_t column, double value) {
    if (view_.type == NK_TYPE_F64)
        elements<double>()[place(row, column)] = value;
    else
        elements<float>()[place(row, column)] = static_cast<float>(value);
}

bool equal_products(std::initializer_list<Factor> first, std::initializer_list<Factor> second) {
    const Tensor &leftmost = first.begin()->tensor;
    const Factor &rightmost = *std::rbegin(first);
    const double epsilon = leftmost.view().type == NK_TYPE_F64 ? std::numeric_limits<double>::epsilon()
                                                               : std::numeric_limits<float>::epsilon();
    // LAPACK allows 30 n eps of a product of the factors' norms. The vectors' norms are a tighter scale than that.
    const double allowed = 30 * static_cast<double>(leftmost.columns()) * epsilon;

    Vector probe(rightmost.form == Factor::transposed ? rightmost.tensor.rows() : rightmost.tensor.columns());
    std::mt19937_64 generator(probe.size());
    for (double &element : probe) element = draw(generator);
    for (size_t item = 0; item < leftmost.items(); ++item) {
        double scale = 0;
        const auto apply = [&](std::initializer_list<Factor> factors) {
            Vector vector = probe;
            for (auto factor = std::rbegin(factors); factor != std::rend(factors); ++factor) {
                vector = times(*factor, item, vector);
                scale = std::max(scale, norm(vector));
            }
            return vector;
        };
        Vector difference = apply(first);
        const Vector expected = apply(second);
        for (size_t index = 0; index < expected.size(); ++index) difference[index] -= expected[index];
        const double error = norm(difference);
        if (!std::isfinite(error) || error > allowed * scale) return false;
    }
    return true;
}

} // namespace bench
