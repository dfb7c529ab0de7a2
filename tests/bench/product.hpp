// A matrix product on one kernel of the library's table, ready to be timed.
#pragma once

#include "session.hpp"

namespace bench {

struct Shape {
    size_t rows;
    size_t columns;
    size_t depth;

    [[nodiscard]] std::string name() const;
    [[nodiscard]] double operations() const { return 2.0 * static_cast<double>(rows * columns * depth); }

    /// With so few rows, real use reads each weight from memory, so the benchmark must too.
    [[nodiscard]] bool streams() const { return rows <= 16; }

    /// This shape, or in a quick run one with the same rows and little else.
    [[nodiscard]] Shape sized_for(const Settings &settings) const;
};

constexpr Shape weights_by(size_t rows) { return {rows, 4096, 4096}; }
inline constexpr Shape cached_shape{1024, 256, 512};

struct Kernel : nk_kernel_info_t {
    /// "left.right.result", and the flags that select it, if any.
    [[nodiscard]] std::string name() const;
    [[nodiscard]] bool same_types() const { return left == right; }

    /// f32 with f32 sums, bf16, f16 or i8: the kernels of neural networks, which are timed on every shape.
    [[nodiscard]] bool dense() const;

    /// The table names the engine for any bytes. Those that cannot saturate run on the faster one.
    [[nodiscard]] std::string engine_for(Range range) const;
};

std::vector<Kernel> kernel_table();

/// Throws if the table has no kernel of that name.
Kernel kernel_named(const std::string &name);

/// Random operands, and room for the result.
struct Operands {
    Operands(const Kernel &kernel, const Shape &shape, const Settings &settings, Range range = Range::full);

    Kernel kernel;
    Shape shape;
    size_t rotation_bytes; // how much of the right operand's copies a contender must go through
    Matrix left;
    Matrix right;
    Matrix result;
};

/// Calls nk_dots on operands that outlive it.
class Product {
  public:
    enum class Right { packed, unpacked };

    Product(const Operands &operands, Right storage);

    /// The right operand, in the copy whose turn it is.
    const nk_matrix_t &next_right();

    /// A call with these options, whose result has been verified and is in the operands.
    Contender contender(nk_options_t options, decltype(nk_dots) *call = nk_dots);

    /// The case that times such a call against its limits.
    Case as_case(Session &session, const std::string &name, size_t threads);

  private:
    const Operands &operands_;
    Rotation weights_;
    nk_matrix_t right_;
};

} // namespace bench
