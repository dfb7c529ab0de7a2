// A grouped product at precision int8. Its shape is rows x ids for each x experts x columns x depth.
//
//     moe-matrix/  against as many products with one expert's matrix, each of the rows that an expert gets on average
//     moe-ggml/    against ggml_mul_mat_id
#include "families.hpp"
#include "multiplier.hpp"
#include "peer_ggml.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace bench {
namespace {

constexpr size_t slots = 4;

/// Different experts for each row, as a router picks them.
Matrix random_ids(size_t rows, size_t experts) {
    Matrix ids(NK_TYPE_I32, rows, slots);
    auto *next = static_cast<int32_t *>(ids.output().data);
    std::vector<int32_t> order(experts);
    std::iota(order.begin(), order.end(), 0);
    std::minstd_rand generator;
    for (size_t row = 0; row < rows; ++row)
        for (size_t slot = 0; slot < slots; ++slot) {
            std::swap(order[slot], order[slot + generator() % (experts - slot)]);
            *next++ = order[slot];
        }
    return ids;
}

void grouped(Session &session, nk_gguf_t type, const Shape &shape, size_t experts) {
    const Shape share{shape.rows * slots / experts, shape.columns, shape.depth};
    const std::string sizes = std::to_string(shape.rows) + "x" + std::to_string(slots) + "x" +
                              Shape{experts, shape.columns, shape.depth}.name();
    const std::string against_matrix = case_name("moe-matrix", gguf_info(type).name, sizes, 1);
    const std::string against_ggml = case_name("moe-ggml", gguf_info(type).name, sizes, 1);
    const bool wants_ggml = session.wants(against_ggml) && ggml_description();
    if (!session.wants(against_matrix) && !wants_ggml) return;

    const Encoded bank(type, experts * shape.columns, shape.depth);
    const Matrix x = Matrix::random(NK_TYPE_F32, shape.rows, shape.depth, 1);
    const Matrix ids = random_ids(shape.rows, experts);
    const Matrix y(NK_TYPE_F32, shape.rows * slots, shape.columns);
    const nk_matmul_t matmul = at_precision(NK_PRECISION_INT8);
    Contender ours{[&, packed = bank.packed(), output = y.output()] {
        const nk_matrix_t w = packed();
        check(nk_grouped_matmul(&x.view(), &w, &ids.view(), nullptr, &matmul, &output, nullptr));
    }};
    ours.run_first();
    const auto expected = [&, product = product_of(x.view(), bank.view())](size_t row, size_t column) {
        return product(row / slots, static_cast<size_t>(ids.row(row / slots)[row % slots]) * shape.columns + column);
    };
    verify_close(y, expected, int8_tolerance, against_matrix + ": our");
    const auto run = [&](const std::string &name, const Rival &rival) {
        session.run(
            {.name = name, .operations = slots * shape.operations(), .engine = "i8", .ours = ours, .rival = rival});
    };

    if (session.wants(against_matrix)) {
        const Encoded w(type, shape.columns, shape.depth);
        Multiplier multiplier(session, share);
        const Contender one =
            multiplier.contender(against_matrix, w.packed(), matmul, product_of(multiplier.x.view(), w.view()));
        const auto all = [&] {
            for (size_t expert = 0; expert < experts; ++expert) one.call();
        };
        run(against_matrix, {"one matrix at " + std::to_string(share.rows) + " rows", {all}, "i8"});
    }
    if (wants_ggml) {
        const Matrix peer_result(NK_TYPE_F32, shape.rows * slots, shape.columns);
        const Rival rival = ggml_grouped_matmul(x, bank, ids, peer_result);
        verify_close(peer_result, y, int8_tolerance, against_ggml + ": ggml's");
        run(against_ggml, rival);
    }
}

} // namespace

void bench_moe(Session &session) {
    const bool quick = session.settings().quick;
    for (const nk_gguf_t type : {NK_GGUF_Q4_0, NK_GGUF_Q4_K, NK_GGUF_MXFP4})
        grouped(session, type, quick ? Shape{64, 32, 256} : Shape{512, 1024, 2048}, quick ? 8 : 64);
}

} // namespace bench
