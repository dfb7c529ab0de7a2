// A reference matrix laid out in guarded memory, in any of the ways that a descriptor can describe.
#pragma once

#include "support/buffer.hpp"

#include <array>

namespace support {

using reference::Matrix;

// Elements narrower than a byte must be adjacent, so for them the orders that part them only vary the row stride.
enum class Order {
    compact,
    padded,           // an odd number of bytes between rows
    transposed,       // stored [columns, rows]
    rows_reversed,    // a negative row stride
    columns_reversed, // a negative column stride
    spread,           // bytes between the elements too
    pack,
    pack_range, // rows of a larger pack, from the middle of a panel
};

inline constexpr std::array output_orders = {Order::compact,       Order::padded,           Order::transposed,
                                             Order::rows_reversed, Order::columns_reversed, Order::spread};
inline constexpr std::array input_orders = {Order::compact,       Order::padded,           Order::transposed,
                                            Order::rows_reversed, Order::columns_reversed, Order::spread,
                                            Order::pack,          Order::pack_range};

struct Layout {
    Order order = Order::compact;
    std::size_t offset = at_end;
};

std::string describe(const Layout &layout);

// What an output holds where nothing was written.
Matrix unwritten(nk_type_t type, std::size_t rows, std::size_t columns);

class Stored {
  public:
    explicit Stored(const Matrix &matrix, const Layout &layout = {});

    [[nodiscard]] const nk_matrix_t *input() const { return &input_; }
    [[nodiscard]] const nk_output_t *output() const { return &output_; }
    [[nodiscard]] void *data() const { return output_.data; }
    [[nodiscard]] std::size_t stride() const { return static_cast<std::size_t>(input_.row_stride); }

    // The elements of a strided matrix. Throws if anything was written between or around them, other than
    // zeros in all of a row's spare bits.
    [[nodiscard]] Matrix read() const;

  private:
    nk_matrix_t input_;
    Buffer buffer_;
    nk_output_t output_{};
};

// Throws the status and the library's message unless the call succeeded.
void succeed(nk_status_t status);

std::size_t pack_size(nk_type_t type, std::size_t capacity, std::size_t depth);

// The bytes that nk_pack writes into a guarded buffer of just the size that it needs.
Bytes pack(const Stored &source, nk_type_t type = NK_TYPE_NONE, std::size_t capacity = 0,
           const nk_options_t *options = nullptr);

// The same for nk_compressed_pack.
std::size_t compressed_size(std::size_t bits, std::size_t capacity, std::size_t depth);
Bytes compress(const Stored &source, std::size_t bits, const Stored *center = nullptr, std::size_t capacity = 0);

} // namespace support
