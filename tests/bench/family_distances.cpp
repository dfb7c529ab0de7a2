// Distances against the dot products that they are finished from:
//
//     distances/  on zero-mean data
//     offset/     on data with a large common offset, where every pair cancels
#include "families.hpp"
#include "product.hpp"

namespace bench {
namespace {

struct Metric {
    nk_metric_t number;
    std::string name;
};

void against_dots(Session &session, const Metric &metric, const Kernel &kernel, size_t depth, Range range) {
    const Shape shape = session.settings().quick ? Shape{20, 48, depth / 4} : Shape{256, 1024, depth};
    const std::string name =
        case_name(range == Range::offset ? "offset" : "distances", metric.name + "-" + kernel.name(), shape.name(), 1);
    if (!session.wants(name)) return;

    const Operands operands(kernel, shape, session.settings(), range);
    const Buffer packed = pack(operands.right.view());
    nk_matrix_t right{};
    check(nk_packed_view(packed.data(), &right));
    nk_type_t type = kernel.result;
    if (is_integer(type)) check(nk_result_type(metric.number, kernel.left, kernel.right, &type));
    const Matrix results(type, shape.rows, shape.columns);
    const nk_matrix_t &left = operands.left.view();

    Contender distances{
        [&, output = results.output()] { check(nk_distances(metric.number, &left, &right, &output, nullptr)); }};
    Contender dots{[&, output = operands.result.output()] { check(nk_dots(&left, &right, &output, nullptr)); }};
    distances.run_first();
    verify_distances(metric.number, operands.left, operands.right, results);
    dots.run_first();
    verify_product(operands.left, operands.right, operands.result);
    session.run({.name = name,
                 .operations = shape.operations(),
                 .engine = kernel.engine,
                 .ours = distances,
                 .rival = Rival{"dots", dots, kernel.engine}});
}

} // namespace

void bench_distances(Session &session) {
    const auto sweep = [&](const std::vector<Metric> &metrics, const std::vector<std::string> &kernels,
                           const std::vector<size_t> &depths, Range range) {
        for (const std::string &kernel : kernels)
            for (const Metric &metric : metrics)
                for (const size_t depth : depths) against_dots(session, metric, kernel_named(kernel), depth, range);
    };
    const std::vector<Metric> numeric{{NK_METRIC_ANGULAR, "angular"}, {NK_METRIC_EUCLIDEAN, "euclidean"}};
    const std::vector<size_t> depths{256, 1024, 4096};
    sweep(numeric, {"f32.f32.f64", "f32.f32.f32", "bf16.bf16.f32", "i8.i8.i32", "e4m3.e4m3.f32"}, depths, Range::full);
    sweep({{NK_METRIC_HAMMING, "hamming"}, {NK_METRIC_JACCARD, "jaccard"}}, {"u1.u1.u32"}, depths, Range::full);
    sweep(numeric, {"f32.f32.f64", "f32.f32.f32", "bf16.bf16.f32", "f16.f16.f32"}, {256, 2048}, Range::offset);
}

} // namespace bench
