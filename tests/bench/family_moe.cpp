// A grouped product at precision int8. Its shape is rows x ids for each x experts x columns x depth.
//
//     moe-matrix/  against as many products with one expert's matrix, each of the rows that an expert gets on average
//     moe-ggml/    against ggml_mul_mat_id
#include "families.hpp"
#include "growth.hpp"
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

std::string name_of(const Shape &shape, size_t experts) {
    return std::to_string(shape.rows) + "x" + std::to_string(slots) + "x" +
           Shape{experts, shape.columns, shape.depth}.name();
}

/// Random operands, and room for the result.
struct Mixture {
    Mixture(nk_gguf_t type, const Shape &shape, size_t experts)
        : bank(type, experts * shape.columns, shape.depth), x(Matrix::random(NK_TYPE_F32, shape.rows, shape.depth, 1)),
          ids(random_ids(shape.rows, experts)), y(NK_TYPE_F32, shape.rows * slots, shape.columns) {}

    /// A call whose result has been verified and is in `y`.
    [[nodiscard]] Contender contender(const std::string &name) const {
        Contender ours{[this, packed = bank.packed(), matmul = at_precision(NK_PRECISION_INT8), output = y.output()] {
            const nk_matrix_t w = packed();
            check(nk_grouped_matmul(&x.view(), &w, &ids.view(), nullptr, &matmul, &output, nullptr));
        }};
        ours.run_first();
        const auto expected = [this, product = product_of(x.view(), bank.view())](size_t row, size_t column) {
            const auto expert = static_cast<size_t>(ids.row(row / slots)[row % slots]);
            return product(row / slots, expert * y.view().columns + column);
        };
        verify_close(y, expected, int8_tolerance, name + ": our");
        return ours;
    }

    Encoded bank;
    Matrix x;
    Matrix ids;
    Matrix y;
};

void grouped(Session &session, nk_gguf_t type, const Shape &shape, size_t experts) {
    const Shape share{shape.rows * slots / experts, shape.columns, shape.depth};
    const std::string sizes = name_of(shape, experts);
    const std::string against_matrix = case_name("moe-matrix", gguf_info(type).name, sizes, 1);
    const std::string against_ggml = case_name("moe-ggml", gguf_info(type).name, sizes, 1);
    const bool wants_ggml = session.wants(against_ggml) && ggml_description();
    if (!session.wants(against_matrix) && !wants_ggml) return;

    const Mixture mixture(type, shape, experts);
    const Contender ours = mixture.contender(against_matrix);
    const auto run = [&](const std::string &name, const Rival &rival) {
        session.run(
            {.name = name, .operations = slots * shape.operations(), .engine = "i8", .ours = ours, .rival = rival});
    };

    if (session.wants(against_matrix)) {
        const Encoded w(type, shape.columns, shape.depth);
        Multiplier multiplier(session, share);
        const Contender one = multiplier.contender(against_matrix, w.packed(), at_precision(NK_PRECISION_INT8),
                                                   product_of(multiplier.x.view(), w.view()));
        const auto all = [&] {
            for (size_t expert = 0; expert < experts; ++expert) one.call();
        };
        run(against_matrix, {"one matrix at " + std::to_string(share.rows) + " rows", {all}, "i8"});
    }
    if (wants_ggml) {
        const Matrix peer_result(NK_TYPE_F32, shape.rows * slots, shape.columns);
        const Rival rival = ggml_grouped_matmul(mixture.x, mixture.bank, mixture.ids, peer_result);
        verify_close(peer_result, mixture.y, int8_tolerance, against_ggml + ": ggml's");
        run(against_ggml, rival);
    }
}

/// More rows go to the same experts, or else to as many more.
void grow_rows(Session &session, const Shape &shape, size_t experts, bool more_experts) {
    const std::string subject = more_experts ? "moe-experts" : "moe-rows";
    run_growth(session, subject, name_of(shape, experts), [&](size_t factor, const Visit &visit) {
        const Shape grown{factor * shape.rows, shape.columns, shape.depth};
        visit(Mixture(NK_GGUF_Q4_K, grown, more_experts ? factor * experts : experts).contender(subject));
    });
}

} // namespace

void bench_moe(Session &session) {
    const bool quick = session.settings().quick;
    for (const nk_gguf_t type : {NK_GGUF_Q4_0, NK_GGUF_Q4_K, NK_GGUF_MXFP4})
        grouped(session, type, quick ? Shape{64, 32, 256} : Shape{512, 1024, 2048}, quick ? 8 : 64);
    for (const bool more_experts : {false, true})
        grow_rows(session, quick ? Shape{8, 32, 256} : Shape{512, 256, 2048}, quick ? 8 : 64, more_experts);
}

} // namespace bench
