// fused/  a product with a bias and an activation, or with LoRA, against the same without. The base is GGUF at
// precision int8: the faster it is, the more an addition shows.
#include "families.hpp"
#include "multiplier.hpp"

namespace bench {
namespace {

constexpr size_t rank = 16;

class Fused {
  public:
    Fused(Session &session, nk_gguf_t type, const Shape &shape)
        : session_(session), shape_(shape), w_(type, shape.columns, shape.depth), packed_(w_.packed()),
          multiplier_(session, shape), base_(product_of(multiplier_.x.view(), w_.view())) {}

    void bias_and(const std::string &name, nk_activation_t activation) {
        const Matrix bias = Matrix::random(NK_TYPE_F32, 1, shape_.columns, 3);
        nk_matmul_t matmul = plain_;
        matmul.activation = activation;
        matmul.bias = &bias.view();
        run(name, matmul,
            [&](size_t row, size_t column) { return activated(activation, base_(row, column) + bias.row(0)[column]); });
    }

    /// Several adapters take turns from row to row, which is the worst order for gathering their rows.
    void lora(const std::string &name, size_t adapters) {
        std::vector<Buffer> packs;
        const auto random_pack = [&](size_t rows, size_t depth) {
            const auto seed = static_cast<unsigned>(3 + packs.size());
            return view_of_pack(packs.emplace_back(pack(Matrix::random(NK_TYPE_F32, rows, depth, seed).view())).data());
        };
        std::vector<nk_matrix_t> down(adapters);
        std::vector<nk_matrix_t> up(adapters);
        for (nk_matrix_t &matrix : down) matrix = random_pack(rank, shape_.depth);
        for (nk_matrix_t &matrix : up) matrix = random_pack(shape_.columns, rank);
        const std::vector<float> scales(adapters, 1.0F / 32); // which makes the two terms about equally large
        std::vector<int32_t> ids(shape_.rows);
        for (size_t row = 0; row < ids.size(); ++row) ids[row] = static_cast<int32_t>(row % adapters);

        nk_matmul_t matmul = plain_;
        matmul.adapters = adapters;
        matmul.lora_a = down.data();
        matmul.lora_b = up.data();
        matmul.lora_scales = scales.data();
        matmul.lora_ids = ids.data();
        run(name, matmul, [&](size_t row, size_t column) {
            const auto adapter = static_cast<size_t>(ids[row]);
            const Expected reduced = product_of(multiplier_.x.view(), down[adapter]);
            const std::vector<double> factors = values_of(up[adapter], column);
            double sum = base_(row, column);
            for (size_t index = 0; index < rank; ++index) sum += scales[adapter] * reduced(row, index) * factors[index];
            return sum;
        });
    }

  private:
    void run(const std::string &name, const nk_matmul_t &matmul, const Expected &expected) {
        Case timed = multiplier_.as_case(name, multiplier_.contender(name, packed_, matmul, expected), matmul.precision,
                                         w_.bytes());
        timed.rival = Rival{"the product alone", multiplier_.contender(name, packed_, plain_, base_), timed.engine};
        timed.least_seconds = 2; // a difference of a few percent needs more rounds than a slow case gets
        session_.run(timed);
    }

    Session &session_;
    Shape shape_;
    Encoded w_;
    Weights packed_;
    Multiplier multiplier_;
    Expected base_;
    nk_matmul_t plain_ = at_precision(NK_PRECISION_INT8);
};

} // namespace

void bench_fused(Session &session) {
    const Shape shape = layer_shape(512, session.settings());
    for (const nk_gguf_t type : {NK_GGUF_Q4_0, NK_GGUF_Q4_K}) {
        const auto name_with = [&](const std::string &addition) {
            return case_name("fused", gguf_info(type).name + addition, shape.name(), 1);
        };
        for (const nk_activation_t activation : {NK_ACTIVATION_GELU, NK_ACTIVATION_SILU})
            if (const std::string name = name_with(std::string("-bias-") + nk_activation_name(activation));
                session.wants(name))
                Fused(session, type, shape).bias_and(name, activation);
        for (const size_t adapters : {1, 4})
            if (const std::string name = name_with("-lora-" + std::to_string(adapters)); session.wants(name))
                Fused(session, type, shape).lora(name, adapters);
    }
}

} // namespace bench
