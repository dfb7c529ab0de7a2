// types/  each element type's products against NumKong's.
//
// NumKong sums f32 in f64, so that is the f32 kernel here. It always compensates f64 sums, and it has no e2m1.
#include "families.hpp"
#include "product.hpp"

namespace bench {
namespace {

void against_numkong(Session &session, const Kernel &kernel, const Shape &shape) {
    const std::string name = case_name("types", kernel.name(), shape.name(), 1);
    if (!session.wants(name)) return;
    const Operands operands(kernel, shape, session.settings());
    Product product(operands, Product::Right::packed);
    Case timed = product.as_case(session, name, 1);
    if (session.worker() != nullptr && kernel.left != NK_TYPE_E2M1) {
        const Matrix result(kernel.result, shape.rows, shape.columns);
        timed.rival =
            Rival{"NumKong", session.worker()->dots(operands.left, operands.right, operands.rotation_bytes, result)};
        if (!agree(operands.result, result, shape.depth)) throw std::runtime_error(name + ": NumKong disagrees");
    }
    session.run(timed);
}

} // namespace

void bench_types(Session &session) {
    for (const Kernel &kernel : kernel_table())
        if (kernel.same_types() && kernel.name() != "f32.f32.f32")
            for (const Shape &shape : {weights_by(1), weights_by(16), weights_by(256), weights_by(512), cached_shape})
                against_numkong(session, kernel, shape.sized_for(session.settings()));
}

} // namespace bench
