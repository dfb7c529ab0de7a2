// The operands of jobs, and their runs.
#include "runtime/jobs.hpp"

#include <cstring>

namespace support {
namespace {

constexpr std::size_t four_gibibytes = std::size_t{1} << 32;

std::size_t saturated_product(std::size_t left, std::size_t right) {
    return right != 0 && left > SIZE_MAX / right ? SIZE_MAX : left * right;
}

void run_and_count(void *host, std::size_t count, nk_task_t task, void *context) {
    ++static_cast<CountingHost *>(host)->shared;
    run_at_once(count, [&](std::size_t index) { task(context, index); });
}

} // namespace

CountingHost::CountingHost() : executor{run_and_count, this, 3} {}

Bytes Job::read() const {
    Bytes bytes;
    for (const auto &output : outputs) bytes.insert(bytes.end(), output.data(), output.data() + output.size());
    return bytes;
}

void Job::reset() const {
    const std::uint8_t *from = start.data();
    for (const auto &output : outputs) {
        std::memcpy(output.data(), from, output.size());
        from += output.size();
    }
}

Bytes Job::result(const nk_options_t *options) const {
    reset();
    succeed(call(options));
    return read();
}

Bytes Job::result_in_parts(std::size_t parts) const {
    reset();
    run_at_once(parts, [&](std::size_t part) {
        nk_options_t options = make_options();
        options.part = part;
        options.parts = parts;
        succeed(call(&options));
    });
    return read();
}

void *Jobs::memory(std::size_t bytes) { return buffers_.emplace_back(bytes).data(); }

nk_matrix_t Jobs::make(nk_type_t type, std::size_t rows, std::size_t columns, const std::vector<long double> &values,
                       bool far, Spans &spans) {
    const std::size_t row_bytes = saturated_product(columns, nk_type_bits(type)) / 8;
    const std::size_t bytes = saturated_product(rows, row_bytes);
    nk_matrix_t matrix{nullptr, type, NK_STORAGE_STRIDED, rows, columns, static_cast<std::ptrdiff_t>(row_bytes), 0, 0};
    if (bytes == 0) return matrix;
    if (bytes >= four_gibibytes) {
        // Enough for an operand that is merely large to overlap no other.
        matrix.data = reservations_.emplace_back(bytes <= 64 * four_gibibytes ? bytes : 1).open(0, 0);
        return matrix;
    }

    constexpr std::size_t period = 1009; // a prime, so that rows differ
    const Stored pattern(values.empty() ? random_.matrix(type, 1, period) : Matrix(type, 1, values.size(), values));
    auto *data = static_cast<std::uint8_t *>(memory(bytes));
    for (std::size_t at = 0; at < bytes; at += pattern.stride())
        std::memcpy(data + at, pattern.data(), std::min(pattern.stride(), bytes - at));
    matrix.data = data;
    if (!far) {
        spans.emplace_back(data, bytes);
        return matrix;
    }

    constexpr std::size_t beyond = 64;
    Reservation &mapping = reservations_.emplace_back(rows * four_gibibytes);
    for (std::size_t row = 0; row < rows; ++row) {
        std::uint8_t *place = mapping.open(row * four_gibibytes, row * beyond + row_bytes) + row * beyond;
        std::memcpy(place, data + row * row_bytes, row_bytes);
        spans.emplace_back(place, row_bytes);
    }
    matrix.data = mapping.open(0, 0);
    matrix.row_stride = four_gibibytes + beyond;
    return matrix;
}

nk_tensor_t Jobs::make(nk_type_t type, const std::vector<std::size_t> &shape, const std::vector<long double> &values,
                       Spans &spans) {
    nk_tensor_t tensor{nullptr, type, static_cast<std::uint32_t>(shape.size()), {}, {}};
    std::copy(shape.begin(), shape.end(), tensor.shape);
    std::size_t inner = 1;
    for (std::size_t axis = 1; axis < shape.size(); ++axis) inner = saturated_product(inner, shape[axis]);
    const bool far = shape[0] == far_rows_;
    const nk_matrix_t rows = make(type, shape[0], inner, values, far, spans);
    tensor.data = rows.data;
    if (far) tensor.strides[0] = rows.row_stride;
    return tensor;
}

nk_matrix_t Jobs::input(nk_type_t type, std::size_t rows, std::size_t columns, const std::vector<long double> &values) {
    Spans unused;
    return make(type, rows, columns, values, rows == far_rows_, unused);
}

nk_tensor_t Jobs::input_tensor(nk_type_t type, const std::vector<std::size_t> &shape,
                               const std::vector<long double> &values) {
    Spans unused;
    return make(type, shape, values, unused);
}

nk_output_t Jobs::output(nk_type_t type, std::size_t rows, std::size_t columns) {
    const nk_matrix_t matrix = make(type, rows, columns, {}, rows == far_rows_, next_outputs_);
    return {const_cast<void *>(matrix.data), type, 0, rows, columns, matrix.row_stride, 0};
}

nk_output_tensor_t Jobs::output_tensor(nk_type_t type, const std::vector<std::size_t> &shape) {
    const nk_tensor_t tensor = make(type, shape, {}, next_outputs_);
    nk_output_tensor_t output{const_cast<void *>(tensor.data), type, tensor.rank, {}, {tensor.strides[0]}};
    std::copy(shape.begin(), shape.end(), output.shape);
    return output;
}

void *Jobs::output_bytes(void *data, std::size_t bytes) {
    next_outputs_.emplace_back(static_cast<std::uint8_t *>(data), bytes);
    return data;
}

void Jobs::add(const std::string &name, Sharing sharing, const Call &call) {
    Job &job = jobs_.emplace_back(Job{name, sharing, call, std::move(next_outputs_), {}});
    job.start = job.read();
    next_outputs_.clear();
}

} // namespace support
