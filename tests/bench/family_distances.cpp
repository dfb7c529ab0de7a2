// Distances against the dot products that they are finished from:
//
//     distances/  on zero-mean data
//     offset/     on data with a large common offset, where every pair cancels
#include "families.hpp"
#include "growth.hpp"

namespace bench {
namespace {

struct Metric {
    nk_metric_t number;
    std::string name;
};

/// A verified call on the operands, with `right` as the pack of theirs. It owns its results.
Contender distances_of(nk_metric_t metric, const Operands &operands, const nk_matrix_t &right) {
    const Kernel &kernel = operands.kernel;
    nk_type_t type = kernel.result;
    if (is_integer(type)) check(nk_result_type(metric, kernel.left, kernel.right, &type));
    const auto results = std::make_shared<Matrix>(type, operands.shape.rows, operands.shape.columns);
    Contender distances{[=, &left = operands.left.view()] {
        const nk_output_t output = results->output();
        check(nk_distances(metric, &left, &right, &output, nullptr));
    }};
    distances.run_first();
    verify_distances(metric, operands.left, operands.right, *results);
    return distances;
}

Shape pairs_at(size_t depth, const Settings &settings) {
    return settings.quick ? Shape{20, 48, depth / 4} : Shape{256, 1024, depth};
}

void against_dots(Session &session, const Metric &metric, const Kernel &kernel, size_t depth, Range range) {
    const Shape shape = pairs_at(depth, session.settings());
    const std::string name =
        case_name(range == Range::offset ? "offset" : "distances", metric.name + "-" + kernel.name(), shape.name(), 1);
    if (!session.wants(name)) return;

    const Operands operands(kernel, shape, session.settings(), range);
    const Buffer packed = pack(operands.right.view());
    const nk_matrix_t right = view_of_pack(packed.data());
    const nk_matrix_t &left = operands.left.view();

    const Contender distances = distances_of(metric.number, operands, right);
    Contender dots{[&, output = operands.result.output()] { check(nk_dots(&left, &right, &output, nullptr)); }};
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
    run_growth(session, "distances", pairs_at(1024, session.settings()), [&](const Shape &shape, const Visit &visit) {
        const Operands operands(kernel_named("f32.f32.f32"), shape, session.settings());
        const Buffer packed = pack(operands.right.view());
        visit(distances_of(NK_METRIC_EUCLIDEAN, operands, view_of_pack(packed.data())));
    });
}

} // namespace bench
