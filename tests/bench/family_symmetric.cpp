// symmetric/  the upper triangle of V x V^T against the full product, both from unpacked rows.
#include "families.hpp"
#include "product.hpp"

namespace bench {
namespace {

void against_full(Session &session, const Kernel &kernel, const Shape &shape) {
    const std::string name = case_name("symmetric", kernel.name(), shape.name(), 1);
    if (!session.wants(name)) return;
    const Matrix vectors = Matrix::random(kernel.left, shape.rows, shape.depth, 1);
    const Matrix triangle(kernel.result, shape.rows, shape.rows);
    const Matrix square(kernel.result, shape.rows, shape.rows);
    nk_options_t options = session.options(1);
    options.flags = kernel.flags;

    Contender symmetric{
        [&, output = triangle.output()] { check(nk_dots_symmetric(&vectors.view(), &output, &options)); }};
    Contender full{
        [&, output = square.output()] { check(nk_dots(&vectors.view(), &vectors.view(), &output, &options)); }};
    symmetric.run_first();
    verify_product(vectors, vectors, triangle);
    full.run_first();
    verify_product(vectors, vectors, square);

    session.run({.name = name,
                 .operations = static_cast<double>(shape.rows * (shape.rows + 1) * shape.depth),
                 .engine = kernel.engine,
                 .ours = symmetric,
                 .rival = Rival{"full product", full}});
}

} // namespace

void bench_symmetric(Session &session) {
    const size_t divisor = session.settings().quick ? 16 : 1;
    for (const Kernel &kernel : kernel_table())
        if (kernel.same_types())
            for (const size_t count : {1024 / divisor, 2048 / divisor})
                if (kernel.dense() || count == 1024 / divisor)
                    against_full(session, kernel, {count, count, 512 / divisor});
}

} // namespace bench
