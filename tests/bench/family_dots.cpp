// Products on the dense kernels, and on those of mixed types:
//
//     dots/      against oneDNN, on one thread and, at 512 rows, on all
//     unpacked/  a right operand that is not packed, against one that is
//     gemm/      a pack of f32 against nk_blas_matmul_f32 on the same matrices
//     scaling/   two threads against one
//     narrow/    a 16-bit float against f32
#include "families.hpp"
#include "growth.hpp"
#include "peer.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace bench {
namespace {

constexpr std::array dense_shapes{weights_by(1),           weights_by(4),        weights_by(16),
                                  weights_by(64),          weights_by(512),      cached_shape,
                                  Shape{256, 100000, 768}, Shape{77, 1001, 333}, Shape{32, 32, 32}};
constexpr std::array mixed_type_shapes{weights_by(1), weights_by(128)};
constexpr std::array extreme_shapes{weights_by(1), weights_by(512)};

void against_peer(Session &session, const Kernel &kernel, const Shape &shape, Range range) {
    const std::string subject = kernel.name() + (range == Range::seven_bit ? "-7bit" : "");
    const auto name = [&](size_t threads) { return case_name("dots", subject, shape.name(), threads); };
    std::vector<size_t> thread_counts = Session::thread_counts();
    if (shape.rows != 512 || kernel.left == NK_TYPE_F16 || range != Range::full) thread_counts = {1};
    std::erase_if(thread_counts, [&](size_t threads) { return !session.wants(name(threads)); });
    if (thread_counts.empty()) return;

    const Operands operands(kernel, shape, session.settings(), range);
    Product product(operands, Product::Right::packed);
    const Matrix peer_result(kernel.result, shape.rows, shape.columns);
    for (const size_t threads : thread_counts) {
        Case timed = product.as_case(session, name(threads), threads);
        timed.engine = kernel.engine_for(range);
        timed.rival = peer_product(operands, peer_result, threads);
        if (timed.rival) {
            timed.rival->contender.run_first();
            timed.rival->inexact = !agree(operands.result, peer_result, shape.depth);
            // Without VNNI, oneDNN sums pairs of byte products in 16 bits, where full-range bytes saturate.
            const bool may_saturate = is_integer(kernel.left) && range == Range::full;
            if (timed.rival->inexact && !may_saturate) throw std::runtime_error(timed.name + ": the peer disagrees");
        }
        session.run(timed);
    }
}

void unpacked_against_packed(Session &session, const Kernel &kernel, const Shape &shape) {
    const std::string name = case_name("unpacked", kernel.name(), shape.name(), 1);
    if (!session.wants(name)) return;
    const Operands operands(kernel, shape, session.settings());
    Product unpacked(operands, Product::Right::unpacked);
    Product packed(operands, Product::Right::packed);
    Case timed = unpacked.as_case(session, name, 1);
    timed.rival = Rival{"packed", packed.contender(session.options(1)), kernel.engine};
    session.run(timed);
}

void packed_against_gemm(Session &session, const Shape &shape) {
    const Kernel kernel = kernel_named("f32.f32.f32");
    const std::string name = case_name("gemm", kernel.name(), shape.name(), 1);
    if (!session.wants(name)) return;
    const Operands operands(kernel, shape, session.settings());
    Product packed(operands, Product::Right::packed);
    const Matrix columns = Matrix::random(NK_TYPE_F32, shape.depth, shape.columns, 2);
    Case timed = packed.as_case(session, name, 1);
    const auto gemm = [&] {
        const auto floats = [](const Matrix &matrix) { return reinterpret_cast<float *>(matrix.bytes().data()); };
        check(nk_blas_matmul_f32(shape.rows, shape.columns, shape.depth, floats(operands.left), 4 * shape.depth,
                                 floats(columns), 4 * shape.columns, floats(operands.result), 4 * shape.columns));
    };
    timed.rival = Rival{"our gemm", {gemm}, kernel.engine};
    session.run(timed);
}

void two_threads_against_one(Session &session, const Kernel &kernel, const Shape &shape) {
    const std::string name = case_name("scaling", kernel.name(), shape.name(), 2);
    if (nk_default_threads() < 2 || !session.wants(name)) return;
    const Operands operands(kernel, shape, session.settings());
    Product product(operands, Product::Right::packed);
    Case timed = product.as_case(session, name, 2);
    timed.rival = Rival{"one thread", product.contender(session.options(1)), kernel.engine};
    session.run(timed);
}

void narrow_against_f32(Session &session, const Kernel &kernel, const Shape &shape) {
    const std::string name = case_name("narrow", kernel.name(), shape.name(), 1);
    if (!session.wants(name)) return;
    const Kernel wide_kernel = kernel_named("f32.f32.f32");
    const Operands narrow_operands(kernel, shape, session.settings());
    const Operands wide_operands(wide_kernel, shape, session.settings());
    Product narrow(narrow_operands, Product::Right::packed);
    Product wide(wide_operands, Product::Right::packed);
    Case timed = narrow.as_case(session, name, 1);
    timed.rival = Rival{"f32", wide.contender(session.options(1)), wide_kernel.engine};
    session.run(timed);
}

void grow_dots(Session &session) {
    const Settings &settings = session.settings();
    run_growth(session, "dots", weights_by(64).sized_for(settings), [&](const Shape &shape, const Visit &visit) {
        const Operands operands(kernel_named("bf16.bf16.f32"), shape, settings);
        visit(Product(operands, Product::Right::packed).contender(session.options(1)));
    });
}

} // namespace

void bench_dots(Session &session) {
    const auto sized = [&](const auto &shapes) {
        std::vector<Shape> result(shapes.begin(), shapes.end());
        for (Shape &shape : result) shape = shape.sized_for(session.settings());
        return result;
    };
    std::vector<Kernel> kernels = kernel_table();
    for (const Kernel &kernel : kernels) {
        if (kernel.same_types() && !kernel.dense()) continue; // timed in types/
        const std::vector<Shape> shapes = kernel.same_types() ? sized(dense_shapes) : sized(mixed_type_shapes);
        for (const Shape &shape : shapes) against_peer(session, kernel, shape, Range::full);
        if (kernel.same_types() && kernel.left == NK_TYPE_I8)
            for (const Shape &shape : shapes) against_peer(session, kernel, shape, Range::seven_bit);
    }

    std::erase_if(kernels, [](const Kernel &kernel) { return !kernel.dense(); });
    for (const auto compare : {unpacked_against_packed, two_threads_against_one})
        for (const Kernel &kernel : kernels)
            for (const Shape &shape : sized(extreme_shapes)) compare(session, kernel, shape);
    for (const Kernel &kernel : kernels)
        if (kernel.left == NK_TYPE_BF16 || kernel.left == NK_TYPE_F16)
            for (const Shape &shape : sized(std::array{weights_by(512), cached_shape}))
                narrow_against_f32(session, kernel, shape);
    for (const Shape &shape : sized(std::array{weights_by(512), cached_shape, Shape{2048, 384, 384}}))
        packed_against_gemm(session, shape);
    grow_dots(session);
}

} // namespace bench
