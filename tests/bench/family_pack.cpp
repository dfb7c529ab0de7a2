// pack/  packing against memcpy of the same bytes, from a [rows, depth] source and from a [depth, rows] one.
#include "families.hpp"
#include "product.hpp"

#include <cstring>
#include <set>
#include <stdexcept>

namespace bench {
namespace {

void verify_pack(const Buffer &packed, const nk_matrix_t &source) {
    nk_matrix_t view = view_of_pack(packed.data());
    // The first two panels and more: reading every row back would take longer than the case.
    nk_matrix_t head = source;
    view.rows = head.rows = 40;
    const Matrix expected = converted(head, head.type);
    if (std::memcmp(converted(view, view.type).bytes().data(), expected.bytes().data(), expected.bytes().size()) != 0)
        throw std::runtime_error("a pack does not hold its source's rows");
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
    verify_pack(packed, source);

    session.run({.name = name,
                 .bytes = static_cast<double>(matrix.bytes().size()),
                 .ours = {[&] { check(nk_pack(&source, NK_TYPE_NONE, 0, packed.data(), packed.size(), nullptr)); }},
                 .rival = memcpy_of(matrix.bytes())});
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
}

} // namespace bench
