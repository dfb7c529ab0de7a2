// cast/  conversions to and from f32, against memcpy of the wider of the two matrices, whose bytes are the ones
// counted.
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

} // namespace

void bench_cast(Session &session) {
    std::set<nk_type_t> types;
    for (const Kernel &kernel : kernel_table()) types.insert(kernel.right);
    types.erase(NK_TYPE_F32);
    for (const nk_type_t type : types)
        for (const bool to_f32 : {true, false}) against_memcpy(session, type, to_f32);
}

} // namespace bench
