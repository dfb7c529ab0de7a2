// Ordinary jobs on which a kernel library easily falls off a cliff, each beside the same job done another way:
//
//     thin/       many plain rows against one, beside NumPy's product of the matrix and the vector
//     awkward/    a batched search of rows of which 5% are zero, NaN or infinite, or of which each is nearer than the
//                 last, beside the same search of random rows
//     long-list/  a search or a router that keeps thousands of entries, beside NumPy's partition and sort
//
// The cliffs of conversion, sorting, gemm and bits are with their own families.
#include "families.hpp"
#include "searcher.hpp"
#include "tensor_problem.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace bench {
namespace {

using Tensors = TensorProblem::Tensors;

void against_matrix_vector(Session &session, const std::string &subject, const Shape &shape) {
    const std::string name = case_name("thin", subject, shape.name(), 1);
    if (!session.wants(name)) return;
    const Matrix many = Matrix::random(NK_TYPE_F32, shape.rows, shape.depth, 1);
    const Matrix one = Matrix::random(NK_TYPE_F32, 1, shape.depth, 2);
    const Matrix result(NK_TYPE_F32, shape.rows, 1);
    const nk_metric_t metric = subject == "cdist" ? NK_METRIC_EUCLIDEAN : NK_METRIC_DOT;
    Contender ours{[&, output = result.output(), is_matmul = subject == "matmul"] {
        check(is_matmul ? nk_matmul(&many.view(), &one.view(), nullptr, &output, nullptr)
                        : nk_distances(metric, &many.view(), &one.view(), &output, nullptr));
    }};
    ours.run_first();
    if (metric == NK_METRIC_DOT)
        verify_product(many, one, result);
    else
        verify_distances(metric, many, one, result);
    Case timed{.name = name, .bytes = static_cast<double>(many.bytes().size()), .ours = ours};
    Tensors inputs;
    Tensors outputs;
    if (Worker *worker = session.worker()) {
        inputs.push_back(Tensor::random(NK_TYPE_F32, {shape.rows, shape.depth}, 1));
        inputs.push_back(Tensor::random(NK_TYPE_F32, {shape.depth}, 2));
        outputs.push_back({NK_TYPE_F32, {shape.rows}});
        Rival &rival = timed.rival.emplace();
        rival.contender = worker->tensors("matmul", 0, inputs, outputs, rival.name);
    }
    session.run(timed);
}

Matrix awkward_rows(const std::string &kind, size_t rows, size_t depth) {
    Matrix vectors = Matrix::random(NK_TYPE_F32, rows, depth, 2);
    auto *const values = reinterpret_cast<float *>(vectors.bytes().data());
    if (kind == "improving") { // the rows approach the queries along one line
        for (size_t row = rows; row-- != 0;)
            for (size_t index = 0; index < depth; ++index)
                values[row * depth + index] =
                    values[index] * (2 - static_cast<float>(row) / static_cast<float>(rows)) * 10;
        return vectors;
    }
    for (size_t row = 7; row < rows; row += 20) {
        if (kind == "zero")
            std::fill_n(values + row * depth, depth, 0.0F);
        else
            values[row * depth + row % depth] = kind == "nan" ? NAN : INFINITY;
    }
    return vectors;
}

void awkward_searches(Session &session) {
    const Shape shape = Shape{256, 50000, 256}.sized_for(session.settings());
    std::optional<Collection> clean;
    for (const std::string kind : {"zero", "nan", "infinite", "improving"}) {
        std::optional<Collection> awkward;
        for (const auto &[metric, suffix] : {std::pair{NK_METRIC_DOT, "-dot"},
                                             {NK_METRIC_ANGULAR, "-angular"},
                                             {NK_METRIC_SQUARED_EUCLIDEAN, "-euclidean"}}) {
            const std::string name = case_name("awkward", kind + suffix, shape.name(), 1);
            // Rows on one line all have the same angle.
            if (!session.wants(name) || (kind == "improving" && metric == NK_METRIC_ANGULAR)) continue;
            if (!clean) clean.emplace(NK_TYPE_F32, shape.columns, shape.depth, session.settings());
            if (!awkward) awkward.emplace(awkward_rows(kind, shape.columns, shape.depth), 0);
            Searcher ours(*awkward, shape.rows, 10, NK_TYPE_F32);
            Searcher usual(*clean, shape.rows, 10, NK_TYPE_F32);
            session.run({.name = name,
                         .operations = shape.operations(),
                         .ours = ours.contender(metric),
                         .rival = Rival{"random rows", usual.contender(metric)}});
        }
    }
}

/// The last two axes of a dense tensor.
template <class Descriptor, class AnyTensor>
Descriptor matrix_of(const AnyTensor &tensor) {
    Descriptor matrix{};
    matrix.data = tensor.data;
    matrix.type = tensor.type;
    matrix.rows = tensor.shape[tensor.rank - 2];
    matrix.columns = tensor.shape[tensor.rank - 1];
    matrix.row_stride = static_cast<ptrdiff_t>(matrix.columns * nk_type_bits(tensor.type) / 8);
    return matrix;
}

nk_status_t search(const nk_tensor_t *inputs, const nk_output_tensor_t *outputs, const nk_options_t *options) {
    const auto queries = matrix_of<nk_matrix_t>(inputs[0]);
    const auto vectors = matrix_of<nk_matrix_t>(inputs[1]);
    const auto values = matrix_of<nk_output_t>(outputs[0]);
    const auto ids = matrix_of<nk_output_t>(outputs[1]);
    nk_search_t settings{};
    settings.size = sizeof settings;
    settings.metric = NK_METRIC_DOT;
    return nk_search(&queries, &vectors, &settings, &values, &ids, options);
}

nk_status_t route(const nk_tensor_t *inputs, const nk_output_tensor_t *outputs, const nk_options_t *options) {
    const auto logits = matrix_of<nk_matrix_t>(inputs[0]);
    const auto weights = matrix_of<nk_output_t>(outputs[0]);
    const auto ids = matrix_of<nk_output_t>(outputs[1]);
    return nk_route(&logits, &ids, &weights, options);
}

/// Whether the first row's ids are those of its best scores, in order, to within the rounding of a dot product.
bool has_best_ids(const Tensors &inputs, const Tensors &outputs) {
    const bool is_search = inputs.size() == 2;
    std::vector<double> scores(is_search ? inputs[1].rows() : inputs[0].columns());
    for (size_t id = 0; id < scores.size(); ++id) {
        if (!is_search) scores[id] = inputs[0].at(0, id);
        for (size_t index = 0; is_search && index < inputs[0].columns(); ++index)
            scores[id] += inputs[0].at(0, index) * inputs[1].at(id, index);
    }
    std::vector<double> sorted = scores;
    std::ranges::sort(sorted, std::greater());
    for (size_t rank = 0; rank < outputs[1].columns(); ++rank) {
        const int64_t id = is_search ? outputs[1].elements<int64_t>()[rank] : outputs[1].elements<int32_t>()[rank];
        if (std::abs(scores.at(static_cast<size_t>(id)) - sorted[rank]) > 1e-4) return false;
    }
    return true;
}

// The inputs are batches of one matrix, because the worker would hand NumPy a plain matrix in columns.
void long_list(Session &session, bool is_search, size_t rows, size_t entries, size_t k) {
    if (session.settings().quick) {
        entries /= 64;
        k /= 64;
    }
    const std::string subject = is_search ? "search" : "route";
    const std::string name = case_name("long-list", subject + "-k" + std::to_string(k),
                                       std::to_string(rows) + "x" + std::to_string(entries), 1);
    if (!session.wants(name)) return;
    constexpr size_t depth = 64;
    TensorProblem problem{subject + ":" + std::to_string(k), is_search ? search : route, has_best_ids};
    problem.inputs.push_back(Tensor::random(NK_TYPE_F32, {1, rows, is_search ? depth : entries}, 1));
    if (is_search) problem.inputs.push_back(Tensor::random(NK_TYPE_F32, {1, entries, depth}, 2));
    problem.outputs.push_back({NK_TYPE_F32, {rows, k}});
    problem.outputs.push_back({is_search ? NK_TYPE_I64 : NK_TYPE_I32, {rows, k}});
    run_beside(session, name, 1, problem, TensorPeer::numpy);
}

} // namespace

void bench_cliffs(Session &session) {
    for (const Shape &shape : {Shape{100000, 1, 128}, Shape{20000, 1, 768}, Shape{4096, 1, 4096}})
        for (const char *subject : {"dots", "cdist", "matmul"})
            against_matrix_vector(session, subject, session.settings().quick ? Shape{100, 1, shape.depth / 16} : shape);
    awkward_searches(session);
    for (const size_t rows : {1U, 16U}) {
        long_list(session, true, rows, 100000, 10000);
        long_list(session, false, rows, 32768, 2048);
    }
}

} // namespace bench
