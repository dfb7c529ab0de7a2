// pack/  packing against memcpy of the same bytes, from a [rows, depth] source and from a [depth, rows] one.
#include "families.hpp"
#include "growth.hpp"

#include <cstring>
#include <set>
#include <stdexcept>

namespace bench {
namespace {

/// A call that fills `packed` again, once that has been seen to hold the source.
Contender verified_packing(const nk_matrix_t &source, const Buffer &packed) {
    nk_matrix_t view = view_of_pack(packed.data());
    // The first two panels and more: reading every row back would take longer than the case.
    nk_matrix_t head = source;
    view.rows = head.rows = 40;
    const Matrix expected = converted(head, head.type);
    if (std::memcmp(converted(view, view.type).bytes().data(), expected.bytes().data(), expected.bytes().size()) != 0)
        throw std::runtime_error("a pack does not hold its source's rows");
    return {[&] { check(nk_pack(&source, NK_TYPE_NONE, 0, packed.data(), packed.size(), nullptr)); }};
}

void against_memcpy(Session &session, nk_type_t type, size_t side, bool transposed) {
    const std::string subject = std::string(nk_type_name(type)) + (transposed ? "-transposed" : "");
    const std::string name = case_name("pack", subject, std::to_string(side) + "x" + std::to_string(side), 1);
    if (!session.wants(name)) return;

    const Matrix matrix = Matrix::random(type, side, side, 1);
    nk_matrix_t source = matrix.view();
    if (transposed) {
        source.column_stride = source.row_stride;
        source.row_stride = static_cast<ptrdiff_t>(nk_type_bits(type) / 8);
    }
    const Buffer packed = pack(source);
    session.run({.name = name,
                 .bytes = static_cast<double>(matrix.bytes().size()),
                 .ours = verified_packing(source, packed),
                 .rival = memcpy_of(matrix.bytes())});
}

void packing(size_t rows, size_t depth, const Visit &visit) {
    const Matrix matrix = Matrix::random(NK_TYPE_BF16, rows, depth, 1);
    const Buffer packed = pack(matrix.view());
    visit(verified_packing(matrix.view(), packed));
}

} // namespace

void bench_pack(Session &session) {
    std::set<nk_type_t> types;
    for (const Kernel &kernel : kernel_table()) types.insert(kernel.right);
    const size_t side = session.settings().quick ? 128 : 4096;
    for (const nk_type_t type : types) {
        against_memcpy(session, type, side, false);
        // A stride in bytes cannot step between elements that share one.
        if (nk_type_bits(type) % 8 == 0) against_memcpy(session, type, side, true);
    }
    const std::string shape = std::to_string(side) + "x" + std::to_string(side);
    run_growth(session, "pack-rows", shape,
               [=](size_t factor, const Visit &visit) { packing(factor * side, side, visit); });
    run_growth(session, "pack-depth", shape,
               [=](size_t factor, const Visit &visit) { packing(side, factor * side, visit); });
}

} // namespace bench
