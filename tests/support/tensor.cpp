// A stored tensor keeps the offset of each row, so one loop serves every rank.
#include "support/tensor.hpp"

#include "reference/blas.hpp"
#include "support/threads.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace support {
namespace {

std::size_t element_size(nk_type_t type) { return type == NK_TYPE_F32 || type == NK_TYPE_I32 ? 4 : 8; }

// Fills in the strides of an order, and returns the offset of each row from the lowest.
std::vector<std::size_t> lay_out(const Tensor &tensor, Order order, std::ptrdiff_t *strides) {
    const std::size_t rank = tensor.shape.size();
    const bool gaps = order == Order::padded || order == Order::spread;
    std::size_t span = element_size(tensor.type) + (order == Order::spread ? 3 : 0);
    std::size_t first = 0;
    for (std::size_t finer = 0; finer < rank; ++finer) {
        const bool swapped = order == Order::transposed && rank > 1 && finer < 2;
        const std::size_t axis = rank - 1 - (swapped ? 1 - finer : finer);
        const std::size_t extent = std::max<std::size_t>(tensor.shape[axis], 1);
        const bool reversed = order == (finer == 0 ? Order::columns_reversed : Order::rows_reversed);
        strides[axis] = static_cast<std::ptrdiff_t>(reversed ? -span : span);
        if (reversed) first += (extent - 1) * span;
        span = span * extent + (gaps ? 5 : 0);
    }
    std::vector<std::size_t> offsets(tensor.codes.empty() ? 0 : 1, first);
    for (std::size_t axis = 0; axis + 1 < rank; ++axis) {
        const std::size_t extent = tensor.shape[axis];
        std::vector<std::size_t> finer(offsets.size() * extent);
        for (std::size_t outer = 0; outer < offsets.size(); ++outer)
            for (std::size_t index = 0; index < extent; ++index)
                finer[outer * extent + index] = offsets[outer] + index * static_cast<std::size_t>(strides[axis]);
        offsets.swap(finer);
    }
    return offsets;
}

// The bytes from the lowest element to the end of the highest.
std::size_t span_of(const std::vector<std::size_t> &rows, const Tensor &tensor, std::ptrdiff_t step) {
    if (rows.empty()) return 0;
    const std::size_t steps = step > 0 ? tensor.shape.back() - 1 : 0;
    return *std::max_element(rows.begin(), rows.end()) + steps * static_cast<std::size_t>(step) +
           element_size(tensor.type);
}

// Calls visit(code, bytes, size) for each element. The size is a constant, so that copying it is one instruction.
template <class AnyTensor, class Visit>
void for_each_element(AnyTensor &tensor, const std::vector<std::size_t> &rows, std::ptrdiff_t step,
                      std::uint8_t *lowest, Visit visit) {
    const auto length = static_cast<std::ptrdiff_t>(tensor.shape.empty() ? 1 : tensor.shape.back());
    const bool narrow = element_size(tensor.type) == 4;
    auto *code = tensor.codes.data();
    for (const std::size_t row : rows) {
        for (std::ptrdiff_t index = 0; index < length; ++index, ++code) {
            std::uint8_t *bytes = lowest + row + index * step;
            narrow ? visit(code, bytes, 4) : visit(code, bytes, 8);
        }
    }
}

std::string describe(const Tensor &tensor) {
    std::string text = std::string(" ") + reference::format_of(tensor.type).name + "[";
    for (const std::size_t extent : tensor.shape) text.append(" ").append(std::to_string(extent));
    return text.append(" ]");
}

} // namespace

Axes operator+(Axes leading, const Axes &trailing) {
    for (const std::size_t extent : trailing) leading.push_back(extent);
    return leading;
}

std::size_t count_of(const Axes &shape) {
    std::size_t count = 1;
    for (const std::size_t extent : shape) count *= extent;
    return count;
}

Tensor::Tensor(nk_type_t element, Axes extents)
    : type(element), shape(std::move(extents)),
      codes(count_of(shape), element_size(type) == 4 ? UINT32_MAX : UINT64_MAX) {}

Tensor::Tensor(const Matrix &matrix, Axes extents)
    : type(matrix.type), shape(std::move(extents)), codes(matrix.codes) {}

Matrix Tensor::item(std::size_t index, std::size_t rank) const {
    rank = std::min(rank, shape.size());
    Matrix matrix(type, rank == 0 ? 1 : shape[shape.size() - rank], rank == 2 ? shape.back() : 1);
    std::copy_n(codes.data() + index * matrix.codes.size(), matrix.codes.size(), matrix.codes.data());
    return matrix;
}

void Tensor::put(std::size_t index, const Matrix &matrix) {
    std::copy(matrix.codes.begin(), matrix.codes.end(), codes.data() + index * matrix.codes.size());
}

Tensor as_vector(const Matrix &matrix) { return {matrix, {matrix.codes.size()}}; }

Tensor random_tensor(Random &random, nk_type_t type, const Axes &shape) {
    return {random.matrix(type, 1, count_of(shape)), shape};
}

std::string difference(const std::vector<Tensor> &actual, const std::vector<Tensor> &expected) {
    const auto flat = [](const Tensor &tensor) {
        Matrix matrix(tensor.type, 1, tensor.codes.size());
        matrix.codes = tensor.codes;
        return matrix;
    };
    for (std::size_t index = 0; index < expected.size(); ++index) {
        if (actual.at(index) == expected[index]) continue;
        return "output " + std::to_string(index) + describe(actual[index]) + ": " +
               reference::difference(flat(actual[index]), flat(expected[index]));
    }
    return "";
}

StoredTensor::StoredTensor(const Tensor &tensor, const Layout &layout)
    : type_(tensor.type), shape_(tensor.shape), rows_(lay_out(tensor, layout.order, output.strides)),
      step_(shape_.empty() ? 0 : output.strides[shape_.size() - 1]),
      buffer_(span_of(rows_, tensor, step_), layout.offset) {
    for_each_element(
        tensor, rows_, step_, buffer_.data(),
        [](const reference::Code *code, std::uint8_t *bytes, std::size_t size) { std::memcpy(bytes, code, size); });
    input.data = output.data = rows_.empty() ? nullptr : buffer_.data() + rows_[0];
    input.type = output.type = type_;
    input.rank = output.rank = static_cast<std::uint32_t>(shape_.size());
    for (std::size_t axis = 0; axis < NK_MAX_RANK; ++axis) {
        const bool used = axis < shape_.size();
        if (layout.order == Order::compact) output.strides[axis] = 0;
        input.shape[axis] = output.shape[axis] = used ? shape_[axis] : SIZE_MAX;
        input.strides[axis] = output.strides[axis] = used ? output.strides[axis] : PTRDIFF_MIN;
    }
}

Tensor StoredTensor::read() const {
    Tensor tensor(type_, shape_);
    Bytes bytes = buffer_.read();
    for_each_element(tensor, rows_, step_, bytes.data(),
                     [](reference::Code *code, std::uint8_t *element, std::size_t size) {
                         std::memcpy(code, element, size);
                         std::memset(element, poison, size);
                     });
    if (!is_poison(bytes)) throw std::runtime_error("bytes between a tensor's elements were written");
    return tensor;
}

std::string describe(const TensorCall &call) {
    std::string text = call.names[0];
    for (const Tensor &input : call.inputs) text.append(describe(input));
    for (const Tensor &output : call.outputs) text.append(" ->").append(describe(output));
    if (call.alpha) text.append(", alpha ").append(std::to_string(*call.alpha));
    if (call.beta) text.append(", beta ").append(std::to_string(*call.beta));
    return text.append(", flags ").append(std::to_string(call.flags));
}

StoredCall::StoredCall(const TensorCall &call, const Layout &layout) : StoredCall(call, layout, nullptr) {}

StoredCall::StoredCall(const TensorCall &call, Random &layouts) : StoredCall(call, {}, &layouts) {}

StoredCall::StoredCall(const TensorCall &call, const Layout &layout, Random *layouts)
    : call_(call), scalars_{reference::code_of(call.outputs[0].type, call.alpha.value_or(0)),
                            reference::code_of(call.outputs[0].type, call.beta.value_or(0))},
      statuses_(call.items + 1, -1) {
    const std::size_t inputs = call.inputs.size();
    operands.reserve(inputs + call.outputs.size());
    for (std::size_t index = 0; index < inputs + call.outputs.size(); ++index) {
        const Tensor &tensor = index < inputs ? call.inputs[index] : call.outputs[index - inputs];
        Layout chosen = layouts != nullptr ? layouts->output_layout() : layout;
        if (call.contiguous_rows && tensor.shape.size() > 1 && chosen.order != Order::rows_reversed &&
            chosen.order != Order::padded)
            chosen.order = Order::compact;
        const StoredTensor &stored = operands.emplace_back(tensor, chosen);
        if (index < inputs) arguments.in[index] = &stored.input;
        if (index >= inputs) arguments.out[index - inputs] = &stored.output;
    }
    arguments.alpha = call.alpha ? &scalars_[0] : nullptr;
    arguments.beta = call.beta ? &scalars_[1] : nullptr;
    arguments.axis = call.axis;
    arguments.statuses = statuses_.data();
}

nk_status_t StoredCall::invoke(const nk_options_t *options) const {
    const nk_options_t flagged = make_options(call_.flags);
    return call_.invoke(arguments, options == nullptr && call_.flags != 0 ? &flagged : options);
}

Outcome StoredCall::read(nk_status_t status) const {
    if (statuses_.back() != -1) throw std::runtime_error("a status was written past the last item");
    Outcome outcome{status, {}, {statuses_.begin(), statuses_.end() - 1}};
    for (std::size_t index = 0; index < operands.size(); ++index) {
        Tensor tensor = operands[index].read();
        if (index >= call_.inputs.size())
            outcome.outputs.push_back(std::move(tensor));
        else if (tensor != call_.inputs[index])
            throw std::runtime_error("an input has changed");
    }
    return outcome;
}

Tensor StoredCall::run_in_place() {
    const StoredTensor &shared = operands[call_.inputs.size() - 1];
    arguments.out[0] = &shared.output;
    succeed(invoke());
    return shared.read();
}

std::vector<Tensor> results(const TensorCall &call, Random &layouts) {
    Outcome outcome = StoredCall(call, layouts).run();
    succeed(outcome.status);
    if (outcome.statuses != std::vector<nk_status_t>(call.items, NK_SUCCESS))
        throw std::runtime_error("a successful call left an item without that status");
    return std::move(outcome.outputs);
}

} // namespace support
