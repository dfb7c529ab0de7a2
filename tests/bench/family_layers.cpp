// Stand-alone calls on rows, whose bytes are the ones counted. The smaller shapes stay in the caches.
//
//     layers/          activations and RMSNorm of f32, against memcpy
//     quantize/        f32 to scaled and affine formats, Q8_0 and Q4_0, against memcpy
//     layers-pytorch/  layer norm, the softmax, the clamped SwiGLU and the sigmoid router, against PyTorch
#include "families.hpp"
#include "multiplier.hpp"

#include <cmath>

namespace bench {
namespace {

class Rows {
  public:
    Rows(Session &session, size_t rows, size_t columns) : session_(session), rows_(rows), columns_(columns) {}

    void activate(nk_activation_t activation) {
        run("layers", nk_activation_name(activation), [&](const Matrix &x, const std::string &whose) {
            const auto y = std::make_shared<Matrix>(NK_TYPE_F32, rows_, columns_);
            const auto call = [&x, y, activation, output = y->output()] {
                check(nk_activate(activation, &x.view(), &output, nullptr));
            };
            call();
            verify_close(
                *y, [&](size_t row, size_t column) { return activated(activation, x.row(row)[column]); },
                exact_tolerance, whose);
            return call;
        });
    }

    void normalize() {
        run("layers", "rms_norm", [&](const Matrix &x, const std::string &whose) {
            constexpr float epsilon = 1e-6F;
            const auto y = std::make_shared<Matrix>(NK_TYPE_F32, rows_, columns_);
            const auto weight = std::make_shared<Matrix>(Matrix::random(NK_TYPE_F32, 1, columns_, 2));
            const auto call = [&x, y, weight, output = y->output()] {
                check(nk_rms_norm(&x.view(), 1, &weight->view(), epsilon, &output, nullptr));
            };
            call();
            const auto expected = [&, squares = product_of(x.view(), x.view())](size_t row, size_t column) {
                const double mean = squares(row, row) / static_cast<double>(columns_);
                return x.row(row)[column] / std::sqrt(mean + epsilon) * weight->row(0)[column];
            };
            verify_close(*y, expected, exact_tolerance, whose);
            return call;
        });
    }

    void quantize(const Format &format) {
        run("quantize", format.name, [&](const Matrix &x, const std::string &whose) {
            const auto encoded = std::make_shared<Encoded>(x, format);
            for (const size_t row : {size_t{0}, rows_ - 1})
                verify_close(values_of(encoded->view(), row), x.row(row), format.error, whose);
            return [&x, encoded] { encoded->quantize(x); };
        });
    }

  private:
    /// `prepare` returns the call, once it has checked a result.
    void run(const std::string &family, const std::string &subject,
             const std::function<std::function<void()>(const Matrix &, const std::string &)> &prepare) {
        const std::string name = case_name(family, subject, std::to_string(rows_) + "x" + std::to_string(columns_), 1);
        if (!session_.wants(name)) return;
        const Matrix x = Matrix::random(NK_TYPE_F32, rows_, columns_, 1);
        session_.run({.name = name,
                      .bytes = static_cast<double>(x.bytes().size()),
                      .ours = {prepare(x, name + ": our")},
                      .rival = memcpy_of(x.bytes())});
    }

    Session &session_;
    size_t rows_;
    size_t columns_;
};

constexpr double bf16_tolerance = 0.01; // PyTorch rounds to bf16 after each step, by up to 0.4%

/// Each case's result is checked against PyTorch's, so a run without PyTorch has none of them.
class BesidePyTorch {
  public:
    BesidePyTorch(Session &session, nk_type_t type, size_t rows, size_t columns)
        : session_(session), type_(type), rows_(rows), columns_(columns) {}

    void layer_norm(bool has_residual) {
        if (!wants(has_residual ? "residual_layer_norm" : "layer_norm")) return;
        const Matrix x = random(rows_, 1);
        const Matrix weight = random(1, 2);
        const Matrix bias = random(1, 3);
        const Matrix residual = random(rows_, 4);
        const Matrix y(type_, rows_, columns_);
        nk_norm_t norm{sizeof norm, NK_NORM_LAYER, 1e-5F, 1, &weight.view(), &bias.view(), nullptr, nullptr};
        const auto call = [&, output = y.output()] { check(nk_normalize(&x.view(), &norm, &output, nullptr)); };
        if (has_residual) {
            norm.residual = &residual.view();
            run({&x, &weight, &bias, &residual}, y, call);
        } else {
            run({&x, &weight, &bias}, y, call);
        }
    }

    void softmax() {
        if (!wants("softmax")) return;
        const Matrix x = random(rows_, 1);
        const Matrix y(type_, rows_, columns_);
        const nk_norm_t norm{sizeof norm, NK_NORM_SOFTMAX, 0, 1, nullptr, nullptr, nullptr, nullptr};
        run({&x}, y, [&, output = y.output()] { check(nk_normalize(&x.view(), &norm, &output, nullptr)); });
    }

    /// Of interleaved columns, as in gpt-oss.
    void clamped_swiglu() {
        if (!wants("clamped_swiglu")) return;
        const Matrix both = random(rows_, 1);
        const Matrix y(type_, rows_, columns_ / 2);
        const auto size = static_cast<ptrdiff_t>(nk_type_bits(type_) / 8);
        nk_matrix_t gate = both.view();
        gate.columns /= 2;
        gate.column_stride = 2 * size;
        nk_matrix_t up = gate;
        up.data = both.bytes().data() + size;
        run({&both}, y,
            [&, output = y.output()] { check(nk_clamped_swiglu(&gate, &up, 1.702F, 7, 1, &output, nullptr)); });
    }

    /// With the settings of DeepSeek-V3.
    void route_sigmoid() {
        if (!wants("route_sigmoid")) return;
        const Matrix logits = random(rows_, 1);
        const Matrix bias = random(1, 2);
        const Matrix ids(NK_TYPE_I32, rows_, 8);
        const Matrix weights(NK_TYPE_F32, rows_, 8);
        const nk_router_t router{sizeof router, &bias.view(), 8, 4, 2.5F, 0};
        nk_options_t options = session_.options(1);
        options.flags = NK_FLAG_RENORMALIZE;
        run({&logits, &bias}, weights, [&, chosen = ids.output(), shares = weights.output()] {
            check(nk_route_sigmoid(&logits.view(), &router, &chosen, &shares, &options));
        });
    }

  private:
    [[nodiscard]] Matrix random(size_t rows, unsigned seed) const {
        return Matrix::random(type_, rows, columns_, seed);
    }

    /// Names the next case.
    bool wants(const std::string &operation) {
        operation_ = operation;
        name_ = case_name("layers-pytorch", operation + "-" + nk_type_name(type_),
                          std::to_string(rows_) + "x" + std::to_string(columns_), 1);
        return !session_.settings().pytorch_command.empty() && session_.wants(name_);
    }

    void run(std::initializer_list<const Matrix *> operands, const Matrix &result, const std::function<void()> &call) {
        Worker &pytorch = *session_.pytorch();
        const std::string peer = pytorch.ask("versions");
        const Matrix theirs(NK_TYPE_F32, rows_, result.view().columns);
        const Contender contender = pytorch.layer(operation_, operands, theirs);
        call();
        for (const size_t row : {size_t{0}, rows_ - 1})
            verify_close(result.row(row), theirs.row(row), type_ == NK_TYPE_F32 ? exact_tolerance : bf16_tolerance,
                         name_ + ": our");
        session_.run({.name = name_,
                      .bytes = static_cast<double>((*operands.begin())->bytes().size()),
                      .ours = {call},
                      .rival = Rival{peer, contender}});
    }

    Session &session_;
    nk_type_t type_;
    size_t rows_;
    size_t columns_;
    std::string operation_;
    std::string name_;
};

void bench_beside_pytorch(Session &session) {
    for (const size_t rows : {size_t{1}, size_t{session.settings().quick ? 16U : 2048U}}) {
        for (const nk_type_t type : {NK_TYPE_F32, NK_TYPE_BF16}) {
            for (const size_t columns : {384, 768, 4096})
                for (const bool has_residual : {false, true})
                    BesidePyTorch(session, type, rows, columns).layer_norm(has_residual);
            BesidePyTorch(session, type, rows, 128).softmax();
            BesidePyTorch(session, type, 1 + rows / 128, 50257).softmax(); // the vocabulary of GPT-2
            BesidePyTorch(session, type, 1 + rows / 16, 5760).clamped_swiglu();
        }
        BesidePyTorch(session, NK_TYPE_F32, rows, 256).route_sigmoid();
    }
}

} // namespace

void bench_layers(Session &session) {
    const bool quick = session.settings().quick;
    for (const size_t rows : {size_t{8}, size_t{quick ? 16U : 2048U}}) {
        Rows cases(session, rows, quick ? 256 : 4096);
        for (const nk_activation_t activation : {NK_ACTIVATION_GELU, NK_ACTIVATION_SILU, NK_ACTIVATION_EXP})
            cases.activate(activation);
        cases.normalize();
        for (const Format &format : quantized_formats()) cases.quantize(format);
    }
    Rows(session, quick ? 16 : 4096, 40).normalize(); // short rows that end within a vector
    bench_beside_pytorch(session);
}

} // namespace bench
