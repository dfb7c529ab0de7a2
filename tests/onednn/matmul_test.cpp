// oneDNN as a second opinion, on data whose sums are exact in any order, so that the two must agree bit for bit.
#include "support/expect.hpp"

#include <oneapi/dnnl/dnnl.hpp>

#include <map>
#include <optional>

using namespace support;

namespace {

using DataType = dnnl::memory::data_type;

const std::map<nk_type_t, DataType> &data_types() {
    static const std::map<nk_type_t, DataType> types = {{NK_TYPE_F32, DataType::f32}, {NK_TYPE_BF16, DataType::bf16},
                                                        {NK_TYPE_F16, DataType::f16}, {NK_TYPE_I8, DataType::s8},
                                                        {NK_TYPE_U8, DataType::u8},   {NK_TYPE_I32, DataType::s32}};
    return types;
}

dnnl::memory wrap(const Stored &stored, const dnnl::engine &engine, bool transposed) {
    using Tag = dnnl::memory::format_tag;
    const auto rows = static_cast<dnnl::memory::dim>(stored.input()->rows);
    const auto columns = static_cast<dnnl::memory::dim>(stored.input()->columns);
    const DataType type = data_types().at(stored.input()->type);
    const auto description = transposed ? dnnl::memory::desc({columns, rows}, type, Tag::ba)
                                        : dnnl::memory::desc({rows, columns}, type, Tag::ab);
    return {description, engine, stored.data()};
}

// Nothing, if oneDNN does not offer these types on this CPU.
std::optional<Matrix> onednn_product(const Product &product) {
    for (const nk_type_t type : {product.kernel.left, product.kernel.right, product.kernel.result})
        if (!data_types().contains(type)) return std::nullopt;
    const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
    const Layout aligned{Order::compact, 0};
    const Stored a(product.a, aligned);
    const Stored b(product.b, aligned);
    const Stored c(product.unwritten_result(), aligned);
    const dnnl::memory left = wrap(a, engine, false);
    const dnnl::memory right = wrap(b, engine, true);
    const dnnl::memory result = wrap(c, engine, false);
    dnnl::matmul::primitive_desc description;
    try {
#if DNNL_VERSION_MAJOR >= 3
        description = {engine, left.get_desc(), right.get_desc(), result.get_desc()};
#else
        description = {dnnl::matmul::desc(left.get_desc(), right.get_desc(), result.get_desc()), engine};
#endif
    } catch (const dnnl::error &error) {
        if (error.status != dnnl_unimplemented && error.status != dnnl_invalid_arguments) throw;
        return std::nullopt;
    }
    dnnl::stream stream(engine);
    dnnl::matmul(description)
        .execute(stream, {{DNNL_ARG_SRC, left}, {DNNL_ARG_WEIGHTS, right}, {DNNL_ARG_DST, result}});
    stream.wait();
    return c.read();
}

// Without VNNI, oneDNN adds pairs of byte products in saturating 16 bits, which only 7-bit data cannot fill.
void halve_integers(Matrix &matrix) {
    if (matrix.format().is_float()) return;
    for (std::size_t i = 0; i < matrix.rows; ++i)
        for (std::size_t j = 0; j < matrix.columns; ++j) matrix.set(i, j, static_cast<int>(matrix.value(i, j)) >> 1);
}

} // namespace

TEST_CASE("oneDNN gives the same products", "[onednn]") {
    Random random(80);
    std::map<std::string, int> compared;
    for (const Kernel &kernel : kernels()) {
        for (const Shape &shape : {Shape{1, 130, 257}, Shape{7, 33, 5}, Shape{64, 64, 64}, Shape{101, 203, 785}}) {
            Product product = random_product(random, kernel, shape, Fill::whole);
            halve_integers(product.a);
            halve_integers(product.b);
            const std::optional<Matrix> expected = onednn_product(product);
            if (!expected) break;
            CAPTURE(describe(kernel), shape.depth);
            expect_same(product.multiply(), *expected);
            ++compared[describe(kernel)];
        }
    }
    for (const char *everywhere : {"f32 x f32 -> f32", "i8 x i8 -> i32", "u8 x i8 -> i32"})
        CHECK(compared[everywhere] > 0);
}
