// The other encoded weights, beside the limits. All but the last are at precision exact.
//
//     scaled/    small floats: both operands from codes, the rows rounded on the fly, or both from f32 on the fly
//     affine/    f32 rows against integer blocks
//     codebook/  f32 rows against indices into an f32 or an e4m3 codebook, with the length of an entry
//     fast/      those that precision fast rounds the rows for; at 512 rows, beside our dots of i8
#include "families.hpp"
#include "multiplier.hpp"

namespace bench {
namespace {

const nk_matmul_t exact = at_precision(NK_PRECISION_EXACT);

void against_limits(Session &session, const std::string &name, const Shape &shape, const Encoded &w) {
    Multiplier multiplier(session, shape);
    const Contender ours = multiplier.contender(name, w.packed(multiplier.rotation_bytes), exact,
                                                product_of(multiplier.x.view(), w.view()));
    session.run(multiplier.as_case(name, ours, exact.precision, w.bytes()));
}

void scaled(Session &session, const Format &format, const Shape &shape) {
    const auto name = [&](const std::string &way) { return case_name("scaled", format.name + way, shape.name(), 1); };
    const std::string from_codes = name("-codes");
    const std::string rows_on_the_fly = name("-fly-rows");
    const std::string both_on_the_fly = name("-fly-both");
    if (!session.wants(from_codes) && !session.wants(rows_on_the_fly) && !session.wants(both_on_the_fly)) return;

    Multiplier multiplier(session, shape);
    const Matrix floats = Matrix::random(NK_TYPE_F32, shape.columns, shape.depth, 2);
    const Encoded x(multiplier.x, format);
    const Encoded w(floats, format);
    const Weights packed = w.packed(multiplier.rotation_bytes);
    nk_matmul_t matmul = exact;
    const auto run = [&](const std::string &way, const Weights &weights, size_t bytes, const nk_matrix_t *left) {
        const Contender ours = multiplier.contender(way, weights, matmul, product_of(x.view(), w.view()), left);
        session.run(multiplier.as_case(way, ours, matmul.precision, bytes));
    };
    if (session.wants(from_codes)) run(from_codes, packed, w.bytes(), &x.view());
    matmul.x_format = &format.format;
    if (session.wants(rows_on_the_fly)) run(rows_on_the_fly, packed, w.bytes(), nullptr);
    matmul.w_format = &format.format;
    if (session.wants(both_on_the_fly))
        run(both_on_the_fly, strided(floats, multiplier.rotation_bytes), floats.bytes().size(), nullptr);
}

void affine(Session &session, const Format &format, const Shape &shape) {
    const std::string name = case_name("affine", format.name, shape.name(), 1);
    if (session.wants(name))
        against_limits(session, name, shape,
                       Encoded(Matrix::random(NK_TYPE_F32, shape.columns, shape.depth, 2), format));
}

void fast(Session &session, const Format &format, const Shape &shape) {
    const std::string name = case_name("fast", format.name, shape.name(), 1);
    if (!session.wants(name)) return;
    const Encoded w(Matrix::random(NK_TYPE_F32, shape.columns, shape.depth, 2), format);
    Multiplier multiplier(session, shape);
    const Contender ours =
        multiplier.contender(name, w.packed(multiplier.rotation_bytes), at_precision(NK_PRECISION_FAST),
                             product_of(multiplier.x.view(), w.view()));
    Case timed = multiplier.as_case(name, ours, NK_PRECISION_FAST, w.bytes());
    std::optional<Operands> bytes;
    std::optional<Product> dots;
    if (!shape.streams()) {
        dots.emplace(bytes.emplace(kernel_named("i8.i8.i32"), shape, session.settings()), Product::Right::packed);
        timed.rival = Rival{"i8 dots", dots->contender(session.options(1))};
    }
    session.run(timed);
}

/// With a format, the codebook is rounded to it.
void codebook(Session &session, const Format *format, size_t length, const Shape &shape) {
    const std::string subject = std::string(format != nullptr ? format->name : "f32") + "-" + std::to_string(length);
    const std::string name = case_name("codebook", subject, shape.name(), 1);
    if (!session.wants(name)) return;
    const Matrix entries = Matrix::random(NK_TYPE_F32, 256, length, 3);
    std::optional<Encoded> rounded;
    if (format != nullptr) rounded.emplace(entries, *format);
    against_limits(session, name, shape,
                   Encoded(rounded ? rounded->view() : entries.view(), shape.columns, shape.depth));
}

} // namespace

void bench_scaled(Session &session) {
    for (const size_t rows : {1, 512}) {
        const Shape shape = layer_shape(rows, session.settings());
        for (const Format &format : quantized_formats()) {
            if (format.format.encoding == NK_ENCODING_GGUF) continue; // those have a family of their own
            (format.format.encoding == NK_ENCODING_SCALED ? scaled : affine)(session, format, shape);
            if (format.codes == NK_TYPE_E4M3)
                codebook(session, &format, 8, shape);
            else
                fast(session, format, shape);
        }
        codebook(session, nullptr, 4, shape);
    }
}

} // namespace bench
