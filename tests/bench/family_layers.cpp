// Stand-alone calls on f32 rows, against memcpy of those rows, whose bytes are the ones counted. The smaller shape
// stays in the caches.
//
//     layers/    activations and RMSNorm
//     quantize/  to scaled and affine formats, Q8_0 and Q4_0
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
}

} // namespace bench
