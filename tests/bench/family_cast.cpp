// cast/  conversions to and from f32, against memcpy of the wider of the two matrices, whose bytes are the ones
// counted; and a matrix of short rows, against the same elements as a square.
#include "families.hpp"
#include "product.hpp"

#include <set>

namespace bench {
namespace {

void against_memcpy(Session &session, nk_type_t type, bool to_f32) {
    const size_t side = session.settings().quick ? 64 : 2048;
    const std::string other = nk_type_name(type);
    const std::string name = case_name("cast", to_f32 ? other + "-to-f32" : "f32-to-" + other,
                                       std::to_string(side) + "x" + std::to_string(side), 1);
    if (!session.wants(name)) return;

    // Both types hold these values exactly, so the cast must keep them.
    const Matrix typed = Matrix::random(type, side, side, 1);
    const Matrix floats = converted(typed.view(), NK_TYPE_F32);
    const Matrix &source = to_f32 ? typed : floats;
    const Matrix target(to_f32 ? NK_TYPE_F32 : type, side, side);
    Contender cast{[&, output = target.output()] { check(nk_convert(&source.view(), &output, nullptr)); }};
    cast.run_first();
    for (const size_t row : {size_t{0}, side - 1})
        if (target.row(row) != typed.row(row)) throw std::runtime_error(name + ": the cast changed a value");

    const Buffer &wider = nk_type_bits(type) > 32 ? typed.bytes() : floats.bytes();
    session.run({.name = name, .bytes = static_cast<double>(wider.size()), .ours = cast, .rival = memcpy_of(wider)});
}

void against_square(Session &session, size_t columns) {
    const size_t side = session.settings().quick ? 40 : 1000;
    const size_t rows = side * side / columns;
    const std::string name = case_name("cast", "f32-to-f16", std::to_string(rows) + "x" + std::to_string(columns), 1);
    if (!session.wants(name)) return;

    const Matrix thin = Matrix::random(NK_TYPE_F32, rows, columns, 1);
    const Matrix square = Matrix::random(NK_TYPE_F32, side, side, 1);
    const Matrix thin_target(NK_TYPE_F16, rows, columns);
    const Matrix square_target(NK_TYPE_F16, side, side);
    const auto cast = [](const Matrix &source, const Matrix &target) {
        return Contender{[&source, output = target.output()] { check(nk_convert(&source.view(), &output, nullptr)); }};
    };
    session.run({.name = name,
                 .bytes = static_cast<double>(thin.bytes().size()),
                 .ours = cast(thin, thin_target),
                 .rival = Rival{"square", cast(square, square_target)}});
}

} // namespace

void bench_cast(Session &session) {
    std::set<nk_type_t> types;
    for (const Kernel &kernel : kernel_table()) types.insert(kernel.right);
    types.erase(NK_TYPE_F32);
    for (const nk_type_t type : types)
        for (const bool to_f32 : {true, false}) against_memcpy(session, type, to_f32);
    for (const size_t columns : {1U, 5U}) against_square(session, columns);
}

} // namespace bench
