// The kernel table, and our side of every case that multiplies.
#include "product.hpp"

#include "probes.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace bench {

std::string Shape::name() const {
    return std::to_string(rows) + "x" + std::to_string(columns) + "x" + std::to_string(depth);
}

Shape Shape::sized_for(const Settings &settings) const {
    if (!settings.quick) return *this;
    return {rows, std::min<size_t>(columns, 48), std::min<size_t>(depth, 72)};
}

std::string Kernel::name() const {
    const std::string types = std::string(nk_type_name(left)) + "." + nk_type_name(right) + "." + nk_type_name(result);
    return types + ((flags & NK_FLAG_COMPENSATED) != 0 ? "-compensated" : "") +
           ((flags & NK_FLAG_SIGNED_BITS) != 0 ? "-signed" : "");
}

bool Kernel::dense() const {
    if (!same_types() || result == NK_TYPE_F64) return false;
    return left == NK_TYPE_F32 || left == NK_TYPE_BF16 || left == NK_TYPE_F16 || left == NK_TYPE_I8;
}

std::string Kernel::engine_for(Range range) const {
    const bool widens = std::string_view(engine) == "i16";
    return widens && range == Range::seven_bit && peak_probe(nk_isa_name(), "i8") ? "i8" : engine;
}

std::vector<Kernel> kernel_table() {
    std::vector<Kernel> table(nk_kernel_count());
    for (size_t index = 0; index < table.size(); ++index) {
        table[index].size = sizeof(nk_kernel_info_t);
        check(nk_kernel_info(index, &table[index]));
    }
    return table;
}

Kernel kernel_named(const std::string &name) {
    for (const Kernel &kernel : kernel_table())
        if (kernel.name() == name) return kernel;
    throw std::runtime_error("the table has no kernel " + name);
}

Operands::Operands(const Kernel &kernel, const Shape &shape, const Settings &settings, Range range)
    : kernel(kernel), shape(shape), rotation_bytes(shape.streams() ? settings.memory_bytes : 0),
      left(Matrix::random(kernel.left, shape.rows, shape.depth, 1, range)),
      right(Matrix::random(kernel.right, shape.columns, shape.depth, 2, range)),
      result(kernel.result, shape.rows, shape.columns) {}

Product::Product(const Operands &operands, Right storage)
    : operands_(operands),
      weights_(storage == Right::packed ? pack(operands.right.view()) : copy_of(operands.right.bytes()),
               operands.rotation_bytes),
      right_(operands.right.view()) {
    if (storage == Right::packed) check(nk_packed_view(weights_.next(), &right_));
}

const nk_matrix_t &Product::next_right() {
    right_.data = weights_.next();
    return right_;
}

Contender Product::contender(nk_options_t options, decltype(nk_dots) *call) {
    options.flags = operands_.kernel.flags;
    Contender contender{[this, options, call, output = operands_.result.output()] {
        check(call(&operands_.left.view(), &next_right(), &output, &options));
    }};
    // An earlier contender's result must not pass for this one's.
    std::memset(operands_.result.bytes().data(), 0, operands_.result.bytes().size());
    contender.run_first();
    verify_product(operands_.left, operands_.right, operands_.result, options.flags);
    return contender;
}

Case Product::as_case(Session &session, const std::string &name, size_t threads) {
    const bool streams = operands_.shape.streams();
    return {.name = name,
            .threads = threads,
            .operations = operands_.shape.operations(),
            .engine = operands_.kernel.engine,
            .bytes = streams ? static_cast<double>(operands_.right.bytes().size()) : 0,
            .streams = streams,
            .ours = contender(session.options(threads))};
}

} // namespace bench
