// Stores the operands, calls nk_dots or nk_distances and reads the result back.
#include "support/products.hpp"

#include <nkernels/dots.h>

#include <stdexcept>

namespace support {
namespace {

void cluster(Random &random, Matrix &matrix, const Matrix &centre) {
    for (std::size_t row = 0; row < matrix.rows && matrix.columns != 0; ++row) {
        const std::size_t kind = random.below(12);
        if (kind < 3) matrix.put_rows(row, centre);
        if (kind < 2) matrix.code(row, random.below(matrix.columns)) ^= 1;
        if (kind == 3) matrix.put_rows(row, Matrix(matrix.type, 1, matrix.columns));
    }
}

} // namespace

std::vector<Kernel> kernels() {
    std::vector<Kernel> table(nk_kernel_count());
    if (table.empty()) throw std::runtime_error("the kernel table is empty");
    for (std::size_t index = 0; index < table.size(); ++index) {
        table[index].size = sizeof(nk_kernel_info_t);
        table[index].index = index;
        succeed(nk_kernel_info(index, &table[index]));
    }
    return table;
}

std::vector<Kernel> distance_kernels() {
    std::vector<Kernel> table;
    for (const Kernel &kernel : kernels())
        for (const Kernel &distance : distances_of(kernel)) table.push_back(distance);
    return table;
}

std::vector<Kernel> kernels_and_distances(std::size_t turn) {
    std::vector<Kernel> table;
    for (const Kernel &kernel : kernels()) {
        const std::vector<Kernel> distances = distances_of(kernel);
        table.insert(table.end(), {kernel, distances[(kernel.index + turn) % distances.size()]});
    }
    return table;
}

std::vector<Kernel> distances_of(const Kernel &kernel) {
    std::vector<Kernel> distances;
    const nk_metric_t last = kernel.left == NK_TYPE_U1 ? NK_METRIC_JACCARD : NK_METRIC_SQUARED_EUCLIDEAN;
    for (nk_metric_t metric = NK_METRIC_ANGULAR; metric <= last; ++metric)
        distances.push_back(with_metric(kernel, metric));
    return distances;
}

Kernel with_metric(Kernel kernel, nk_metric_t metric) {
    kernel.metric = metric;
    if (metric != NK_METRIC_DOT && metric != NK_METRIC_HAMMING && kernel.result != NK_TYPE_F64)
        kernel.result = NK_TYPE_F32;
    return kernel;
}

std::vector<Kernel> symmetric_kernels(std::vector<Kernel> table) {
    std::erase_if(table, [](const Kernel &kernel) { return kernel.left != kernel.right; });
    return table;
}

Kernel kernel_for(nk_type_t left, nk_type_t right, nk_type_t result, nk_flags_t flags) {
    for (const Kernel &kernel : kernels())
        if (kernel.left == left && kernel.right == right && kernel.result == result && kernel.flags == flags)
            return kernel;
    throw std::runtime_error("the table lacks a kernel that the header promises");
}

std::string describe(const Kernel &kernel) {
    using reference::format_of;
    constexpr std::array metrics = {"", " angular", " euclidean", " squared euclidean", " hamming", " jaccard"};
    return std::string(format_of(kernel.left).name) + " x " + format_of(kernel.right).name + " -> " +
           format_of(kernel.result).name + metrics.at(kernel.metric) +
           (kernel.flags == 0 ? "" : " with flags " + std::to_string(kernel.flags));
}

std::string describe(const Layouts &layouts) {
    return "a " + describe(layouts.a) + ", b " + describe(layouts.b) + ", c " + describe(layouts.c);
}

Matrix Product::multiply(const Layouts &layouts, const nk_executor_t *executor, const Matrix *start) const {
    const StoredProduct stored(*this, layouts);
    if (start == nullptr) return stored.multiply(executor);
    const Stored c(*start, layouts.c);
    const nk_options_t options = make_options(kernel.flags | NK_FLAG_ACCUMULATE, executor);
    succeed(stored.call(c, &options));
    return c.read();
}

Product random_product(Random &random, const Kernel &kernel, const Shape &shape, Fill fill) {
    Product product{kernel, random.matrix(kernel.left, shape.rows, shape.depth, fill),
                    random.matrix(kernel.right, shape.columns, shape.depth, fill)};
    if (kernel.metric == NK_METRIC_DOT) return product;
    const Product centre = twins(kernel, random.matrix(kernel.right, 1, shape.depth, fill));
    cluster(random, product.a, centre.a);
    cluster(random, product.b, centre.b);
    return product;
}

Product twins(const Kernel &kernel, const Matrix &b) {
    Product product{kernel, b, b.converted(kernel.left).converted(kernel.right)};
    product.a = product.counted_b().converted(kernel.left);
    return product;
}

StoredProduct::StoredProduct(const Product &product, const Layouts &layouts)
    : a_(product.a, layouts.a), b_(product.b, layouts.b), blank_(product.unwritten_result()), layout_(layouts.c),
      kernel_(product.kernel) {}

nk_status_t StoredProduct::call(const Stored &c, const nk_options_t *options) const {
    return call_product(kernel_.metric, a_.input(), b_.input(), c.output(), options);
}

Matrix StoredProduct::multiply(const nk_executor_t *executor) const {
    const Stored c = make_output();
    const nk_options_t options = make_options(kernel_.flags, executor);
    succeed(call(c, &options));
    return c.read();
}

nk_status_t call_product(nk_metric_t metric, const nk_matrix_t *a, const nk_matrix_t *b, const nk_output_t *c,
                         const nk_options_t *options) {
    return metric == NK_METRIC_DOT ? nk_dots(a, b, c, options) : nk_distances(metric, a, b, c, options);
}

nk_status_t call_symmetric(nk_metric_t metric, const Stored &vectors, const Stored &c, const nk_options_t *options) {
    if (metric == NK_METRIC_DOT) return nk_dots_symmetric(vectors.input(), c.output(), options);
    return nk_distances_symmetric(metric, vectors.input(), c.output(), options);
}

Matrix symmetric_result(const Kernel &kernel, const Matrix &vectors) {
    Matrix full = Product{kernel, vectors, vectors}.multiply();
    for (std::size_t i = 0; i < full.rows && kernel.metric != NK_METRIC_DOT; ++i) full.code(i, i) = 0;
    return full;
}

Matrix upper_triangle(const Matrix &full, std::size_t begin, std::size_t end) {
    Matrix result = unwritten(full.type, full.rows, full.columns);
    for (std::size_t i = begin; i < end && i < full.rows; ++i)
        for (std::size_t j = i; j < full.columns; ++j) result.code(i, j) = full.code(i, j);
    return result;
}

} // namespace support
