// The strides of each order, and the walk over a strided matrix's elements.
#include "support/stored.hpp"

#include <nkernels/compressed.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

namespace support {
namespace {

using reference::Format;

constexpr std::size_t rows_before_range = 21;
constexpr std::size_t rows_after_range = 14;

// Elements narrower than a byte share one, and strides step over such units.
std::size_t row_units(const Format &format, std::size_t columns) { return format.bytes(columns) / format.bytes(1); }

nk_matrix_t without_data(const Matrix &matrix, Order order) {
    const auto unit = static_cast<std::ptrdiff_t>(matrix.format().bytes(1));
    const auto units = static_cast<std::ptrdiff_t>(row_units(matrix.format(), matrix.columns));
    const auto strided = [&](std::ptrdiff_t row_stride, std::ptrdiff_t column_stride) {
        return nk_matrix_t{nullptr,        matrix.type, NK_STORAGE_STRIDED, matrix.rows,
                           matrix.columns, row_stride,  column_stride,      0};
    };
    const auto packed = [&](std::size_t first_row) {
        return nk_matrix_t{nullptr, matrix.type, NK_STORAGE_PACKED, matrix.rows, matrix.columns, 0, 0, first_row};
    };
    if (matrix.format().bits < 8) {
        if (order == Order::padded) return strided(units + 13, 0);
        if (order == Order::transposed || order == Order::spread) return strided(2 * units + 1, 0);
        if (order == Order::columns_reversed) return strided(-units - 3, 0);
    }
    switch (order) {
    case Order::compact: return strided(units * unit, 0);
    case Order::padded: return strided(units * unit + 13, unit);
    case Order::transposed: return strided(unit, static_cast<std::ptrdiff_t>(matrix.rows) * unit);
    case Order::rows_reversed: return strided(-units * unit, 0);
    case Order::columns_reversed: return strided(units * unit, -unit);
    case Order::spread: return strided(units * (unit + 3), unit + 3);
    case Order::pack: return packed(0);
    case Order::pack_range: return packed(rows_before_range);
    }
    throw std::logic_error("unknown order");
}

// Where the units of a strided matrix lie, counted from its lowest byte.
struct Addressing {
    std::ptrdiff_t row_stride;
    std::ptrdiff_t unit_stride;
    std::ptrdiff_t origin = 0;
    std::size_t span = 0;

    explicit Addressing(const nk_matrix_t &matrix) : row_stride(matrix.row_stride), unit_stride(matrix.column_stride) {
        const Format &format = reference::format_of(matrix.type);
        if (unit_stride == 0) unit_stride = static_cast<std::ptrdiff_t>(format.bytes(1));
        if (matrix.rows == 0 || matrix.columns == 0) return;
        const std::ptrdiff_t down = static_cast<std::ptrdiff_t>(matrix.rows - 1) * row_stride;
        const std::ptrdiff_t across = static_cast<std::ptrdiff_t>(row_units(format, matrix.columns) - 1) * unit_stride;
        origin = std::max<std::ptrdiff_t>(-down, 0) + std::max<std::ptrdiff_t>(-across, 0);
        span = std::abs(down) + std::abs(across) + format.bytes(1);
    }
};

// Calls visit(address of the row's first unit, stride of its units, row) for each row.
template <class Visit>
void for_each_row(const nk_matrix_t &matrix, std::uint8_t *lowest, Visit visit) {
    const Addressing addressing(matrix);
    for (std::size_t i = 0; i < matrix.rows && matrix.columns != 0; ++i)
        visit(lowest + addressing.origin + static_cast<std::ptrdiff_t>(i) * addressing.row_stride,
              addressing.unit_stride, i);
}

// Calls visit(address, code, a zero as wide as the element) for each element of whole bytes. Copies of a variable
// width would take much of the suite's time.
template <class Code, class Visit>
void for_each_word(const nk_matrix_t &matrix, std::uint8_t *lowest, Code *codes, Visit visit) {
    const auto walk = [&](auto word) {
        for_each_row(matrix, lowest, [=](std::uint8_t *row, std::ptrdiff_t stride, std::size_t i) {
            for (std::size_t j = 0; j < matrix.columns; ++j)
                visit(row + static_cast<std::ptrdiff_t>(j) * stride, codes[i * matrix.columns + j], word);
        });
    };
    switch (reference::format_of(matrix.type).bits) {
    case 8: return walk(std::uint8_t{});
    case 16: return walk(std::uint16_t{});
    case 32: return walk(std::uint32_t{});
    default: return walk(std::uint64_t{});
    }
}

Buffer strided_buffer(const Matrix &matrix, const nk_matrix_t &shape, std::size_t offset) {
    Buffer buffer(Addressing(shape).span, offset);
    const Format format = matrix.format();
    if (format.bits < 8) {
        for_each_row(shape, buffer.data(), [&](std::uint8_t *row, std::ptrdiff_t, std::size_t i) {
            for (std::size_t j = 0; j < matrix.columns; ++j) store_code(format, row, j, matrix.code(i, j));
        });
    } else {
        for_each_word(
            shape, buffer.data(), matrix.codes.data(),
            [](std::uint8_t *address, reference::Code code, auto word) { std::memcpy(address, &code, sizeof word); });
    }
    return buffer;
}

Buffer packed_buffer(const Matrix &matrix, const nk_matrix_t &shape, std::size_t offset) {
    const std::size_t extra_rows = shape.first_row == 0 ? 0 : rows_before_range + rows_after_range;
    Matrix whole = unwritten(matrix.type, matrix.rows + extra_rows, matrix.columns);
    whole.put_rows(shape.first_row, matrix);
    nk_matrix_t source = without_data(whole, Order::compact);
    const Buffer rows = strided_buffer(whole, source, at_end);
    source.data = rows.data();
    Buffer buffer(pack_size(whole.type, whole.rows, whole.columns), offset);
    succeed(nk_pack(&source, NK_TYPE_NONE, 0, buffer.data(), buffer.size(), nullptr));
    return buffer;
}

} // namespace

std::string describe(const Layout &layout) {
    constexpr std::array names = {"compact",          "padded", "transposed", "rows reversed",
                                  "columns reversed", "spread", "pack",       "pack range"};
    const std::string name = names.at(static_cast<std::size_t>(layout.order));
    return layout.offset == at_end ? name : name + " at offset " + std::to_string(layout.offset);
}

Matrix unwritten(nk_type_t type, std::size_t rows, std::size_t columns) {
    Matrix matrix(type, rows, columns);
    std::fill(matrix.codes.begin(), matrix.codes.end(), matrix.format().mask());
    return matrix;
}

Stored::Stored(const Matrix &matrix, const Layout &layout)
    : input_(without_data(matrix, layout.order)),
      buffer_((input_.storage == NK_STORAGE_PACKED ? packed_buffer : strided_buffer)(matrix, input_, layout.offset)) {
    std::uint8_t *data = buffer_.data() + Addressing(input_).origin;
    input_.data = data;
    output_ = {data, input_.type, 0, input_.rows, input_.columns, input_.row_stride, input_.column_stride};
}

Matrix Stored::read() const {
    Matrix matrix(input_.type, input_.rows, input_.columns);
    const Format &format = matrix.format();
    Bytes bytes = buffer_.read();
    if (format.bits < 8) {
        const std::size_t used = format.bytes(matrix.columns);
        const std::size_t last_bits = (matrix.columns * format.bits - 1) % 8 + 1;
        for_each_row(input_, bytes.data(), [&](std::uint8_t *row, std::ptrdiff_t, std::size_t i) {
            for (std::size_t j = 0; j < matrix.columns; ++j) matrix.code(i, j) = load_code(format, row, j);
            const int spare = row[used - 1] >> last_bits;
            if (spare == 0 || spare == poison >> last_bits) std::fill_n(row, used, poison);
        });
    } else {
        for_each_word(input_, bytes.data(), matrix.codes.data(),
                      [](std::uint8_t *address, reference::Code &code, auto word) {
                          std::memcpy(&word, address, sizeof word);
                          code = word;
                          std::fill_n(address, sizeof word, poison);
                      });
    }
    if (!is_poison(bytes)) throw std::runtime_error("bytes between the elements of an output were written");
    return matrix;
}

void succeed(nk_status_t status) {
    if (status != NK_SUCCESS) throw std::runtime_error(std::string(nk_status_name(status)) + ": " + nk_last_error());
}

std::size_t pack_size(nk_type_t type, std::size_t capacity, std::size_t depth) {
    std::size_t bytes = 0;
    succeed(nk_pack_size(type, capacity, depth, &bytes));
    return bytes;
}

Bytes pack(const Stored &source, nk_type_t type, std::size_t capacity, const nk_options_t *options) {
    const nk_matrix_t &shape = *source.input();
    const Buffer buffer(
        pack_size(type == NK_TYPE_NONE ? shape.type : type, std::max(capacity, shape.rows), shape.columns));
    succeed(nk_pack(&shape, type, capacity, buffer.data(), buffer.size(), options));
    return buffer.read();
}

std::size_t compressed_size(std::size_t bits, std::size_t capacity, std::size_t depth) {
    std::size_t bytes = 0;
    const nk_compression_t compression{sizeof compression, bits, nullptr};
    succeed(nk_compressed_pack_size(&compression, capacity, depth, &bytes));
    return bytes;
}

Bytes compress(const Stored &source, std::size_t bits, const Stored *center, std::size_t capacity) {
    const nk_matrix_t *rows = source.input();
    const Buffer packed(compressed_size(bits, capacity != 0 ? capacity : rows->rows, rows->columns));
    const nk_compression_t compression{sizeof compression, bits, center != nullptr ? center->input() : nullptr};
    succeed(nk_compressed_pack(rows, &compression, capacity, packed.data(), packed.size(), nullptr));
    return packed.read();
}

} // namespace support
