#include "ops/encoded/quantizer.hpp"

#include "contract/encoded.hpp"
#include "contract/rows.hpp"
#include "formats/scale.hpp"
#include "ops/convert/blocks.hpp"
#include "runtime/scratch.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace nk::encoded {
namespace {

constexpr float not_a_number = std::bit_cast<float>(f32_nan);
constexpr float largest_e4m3 = FloatArithmetic(small_float(NK_TYPE_E4M3)).largest;

// Makes an f32 scale safe to store and divide by: 0 becomes 1, and any NaN becomes the canonical one.
float usable(float scale) { return scale == 0 ? 1 : std::isnan(scale) ? not_a_number : scale; }

// The scale that takes a largest magnitude to the largest code. In a custom format, the ratio may not fit f32.
float scale_for(float magnitude, float largest_code) {
    using Limits = std::numeric_limits<float>;
    const float ratio = magnitude / largest_code;
    return magnitude > 0 && std::isfinite(magnitude)
               ? without_overflow(std::clamp(ratio, Limits::denorm_min(), Limits::max()), largest_code)
               : usable(ratio);
}

Byte *bytes_at(float *values) { return reinterpret_cast<Byte *>(values); }

} // namespace

QuantizerPlan::QuantizerPlan(const Format &any_format, bool with_zeros, size_t rows, size_t row_depth)
    : format(any_format), depth(row_depth), has_zeros(with_zeros), block(format.block_in(depth)),
      blocks(format.blocks_in(depth)),
      code_stride(bytes_of(format.code_type(), round_up(format.code_columns(depth), sub_block_elements))),
      scale_stride(bytes_of(format.scale_type(), blocks)) {
    ScratchLayout scratch;
    floats = scratch.add(depth * sizeof(float));
    divisors = scratch.add((blocks + 1) * sizeof(float));
    lows = scratch.add(has_zeros ? scale_stride : 0);
    codes = scratch.add(rows * code_stride);
    scales = scratch.add(rows * scale_stride);
    zeros = scratch.add(has_zeros ? rows * scale_stride : 0);
    row_scales = scratch.add(rows * sizeof(float));
    scratch_bytes = scratch.bytes();
}

TensorScale TensorScale::measure(const KernelTable &table, const Format &format, const Matrix &source, Worker *worker) {
    if (!format.has_tensor_scale()) return {};
    if (format.global_scale != 0) return {format.global_scale};
    const FloatArithmetic codes(format.small_float());
    const bool is_global = format.scaling == NK_SCALING_NVFP4;
    constexpr size_t length = 256;
    alignas(line_bytes) Byte buffer[panel_lanes * length * sizeof(float)];
    const bool is_plain = source.has_plain_rows() && source.type == NK_TYPE_F32;
    const size_t step = is_plain ? source.columns : length;
    uint32_t largest = 0; // compared as bits, so that a NaN beats every number
    for (size_t row = 0; row < source.rows && source.columns != 0; row += panel_lanes)
        for (size_t column = 0; column < source.columns; column += step) {
            if (worker != nullptr && !worker->carry_on(static_cast<double>(panel_lanes * step))) return {};
            const Range rows = Range{0, source.rows}.from(row, panel_lanes);
            const Range columns = Range{0, source.columns}.from(column, step);
            const Grid copy = plain_rows(buffer, length * sizeof(float), NK_TYPE_F32);
            if (!is_plain) convert::read_block(table, source, rows, columns, NK_TYPE_F32, copy);
            const ConstGrid values = is_plain ? source.grid.at(row, 0) : copy.read_only();
            for (size_t index = 0; index < rows.size(); ++index) {
                float found = 0;
                // Under a global scale, a NaN affects only its own block's scale, so it is passed over here.
                table.encoded->measure(values.at(index, 0).data, columns.size(), columns.size(), Side::both,
                                       codes.nan == 0 && !is_global, &found);
                largest = std::max(largest, std::bit_cast<uint32_t>(found));
            }
        }
    return {scale_for(std::bit_cast<float>(largest), is_global ? largest_e4m3 * codes.largest : codes.largest),
            largest == 0};
}

void Quantizer::quantize_affine(const Byte *row, size_t index) const {
    const EncodedKernels &kernels = *table_.encoded;
    const auto lowest = static_cast<float>(elements[plan_.format.code].lowest);
    const auto highest = static_cast<float>(elements[plan_.format.code].highest);
    const size_t blocks = plan_.blocks;
    float *const scales = array(plan_.scales + index * plan_.scale_stride);
    float *const zeros = plan_.has_zeros ? array(plan_.zeros + index * plan_.scale_stride) : nullptr;
    float *const lows = array(plan_.lows);
    Byte *const codes = scratch_ + plan_.codes + index * plan_.code_stride;
    const bool has_whole_blocks = plan_.block % panel_lanes == 0 && blocks != 0 && blocks * plan_.block == plan_.depth;
    if (plan_.format.code == NK_TYPE_I8 && zeros == nullptr && has_whole_blocks &&
        kernels.round_to_i8(row, plan_.depth, plan_.block, scales, codes))
        return;
    kernels.measure(row, plan_.depth, plan_.block, zeros != nullptr ? Side::positive : Side::both, true, scales);
    if (zeros != nullptr) {
        kernels.measure(row, plan_.depth, plan_.block, Side::negative, true, lows);
        for (size_t block = 0; block < blocks; ++block) {
            const float range = scales[block] + lows[block];
            const float steps = highest - lowest;
            scales[block] = std::isinf(range) ? scales[block] / steps + lows[block] / steps : range / steps;
        }
    } else
        table_.rows->divide(bytes_at(scales), blocks, highest, bytes_at(scales));
    for (size_t block = 0; block < blocks; ++block)
        scales[block] = std::isinf(scales[block]) ? not_a_number : usable(scales[block]);
    for (size_t block = 0; block < blocks && zeros != nullptr; ++block)
        zeros[block] = std::isnan(scales[block])
                           ? 0
                           : std::min(highest, std::nearbyint(lowest + lows[block] / scales[block])) + 0.0F;
    for (size_t block = 0; block < blocks; ++block)
        scales[block] = without_overflow(
            scales[block], zeros != nullptr ? std::max(zeros[block] - lowest, highest - zeros[block]) : highest);
    kernels.divide(row, plan_.depth, plan_.block, scales, zeros, scratch_ + plan_.floats);
    table_.elements[plan_.format.code]->from_f32(scratch_ + plan_.floats, plan_.depth, codes);
}

// This and find_small_scales replace each block's largest magnitude, in `divisors`, by its scale, and write the scale's
// byte. MX scales are powers of two. As f64, no magnitude is subnormal, so subtracting bit patterns gives the exponent
// of a ratio exactly.
void Quantizer::find_powers(float largest, Byte *scales) const {
    constexpr int mantissa_bits = 52;
    const auto limit = std::bit_cast<int64_t>(double{largest});
    const int highest_finite = std::min(127, 127 - std::ilogb(largest)); // under which the largest code is finite
    float *const divisors = array(plan_.divisors);
    for (size_t block = 0; block < plan_.blocks; ++block) {
        const float magnitude = divisors[block];
        const auto bits = std::bit_cast<int64_t>(double{magnitude});
        const int64_t exponent = plan_.format.scaling == NK_SCALING_MX
                                     ? (bits >> mantissa_bits) - (limit >> mantissa_bits)
                                     : ((bits - limit - 1) >> mantissa_bits) + 1;
        const int64_t highest = std::isinf(magnitude) ? 127 : highest_finite;
        const auto byte = static_cast<uint32_t>(std::clamp<int64_t>(exponent, -127, highest) + 127);
        scales[block] = std::isnan(magnitude) ? 0xFF : static_cast<Byte>(byte);
        if (magnitude > 0) divisors[block] = byte == 0 ? 0x1p-127F : std::bit_cast<float>(byte << f32_mantissa_bits);
    }
}

void Quantizer::find_small_scales(float largest, float global, Byte *scales) const {
    Byte *const divisors = scratch_ + plan_.divisors;
    table_.rows->divide(divisors, plan_.blocks, largest, divisors);
    table_.rows->divide(divisors, plan_.blocks, global, divisors);
    table_.elements[NK_TYPE_E4M3]->from_f32(divisors, plan_.blocks, scales);
    table_.elements[NK_TYPE_E4M3]->to_f32(scales, plan_.blocks, divisors);
    // Only under a global scale that the caller gave can a block's scale, rounded up, make the largest code overflow.
    for (size_t block = 0; block < plan_.blocks && std::isinf(largest * largest_e4m3 * global); ++block)
        for (float &scale = array(plan_.divisors)[block]; scale > 0 && std::isinf(largest * scale * global);)
            scale = small_float(NK_TYPE_E4M3).decode(--scales[block]);
    table_.rows->multiply(divisors, plan_.blocks, global, divisors);
}

void Quantizer::quantize_scaled(const Byte *row, size_t index, TensorScale tensor) const {
    const Format &format = plan_.format;
    const SmallFloat codes = format.small_float();
    const float largest = FloatArithmetic(codes).largest;
    float *const divisors = array(plan_.divisors);
    Byte *const scales = scratch_ + plan_.scales + index * plan_.scale_stride;
    float &row_scale = array(plan_.row_scales)[index] = tensor.scale;
    divisors[0] = tensor.is_zero || format.scaling == NK_SCALING_ROW ? 0 : tensor.scale;
    if (format.scaling > NK_SCALING_TENSOR)
        table_.encoded->measure(row, plan_.depth, plan_.block, Side::both, codes.nan == 0, divisors);
    if (format.is_mx()) find_powers(largest, scales);
    if (format.scaling == NK_SCALING_NVFP4) find_small_scales(largest, tensor.scale, scales);
    if (format.scaling == NK_SCALING_ROW) {
        row_scale = scale_for(divisors[0], largest);
        if (divisors[0] != 0) divisors[0] = row_scale;
    }
    table_.encoded->divide(row, plan_.depth, plan_.block, divisors, nullptr, scratch_ + plan_.floats);
    table_.encoded->encode[format.code_type() == NK_TYPE_U8 ? 1 : 0](
        scratch_ + plan_.floats, plan_.depth, codes, scratch_ + plan_.codes + index * plan_.code_stride);
}

const Encoded &Quantizer::quantize(const Matrix &source, Range rows, TensorScale tensor) {
    const Format &format = plan_.format;
    const bool is_affine = format.encoding == NK_ENCODING_AFFINE;
    for (size_t row = rows.begin; row < rows.end; ++row) {
        const Byte *values = convert::row_as_f32(table_, source, row, {0, plan_.depth}, scratch_ + plan_.floats);
        if (format.encoding == NK_ENCODING_GGUF)
            (format.code == NK_GGUF_Q8_0 ? table_.encoded->make_q8_0 : table_.encoded->make_q4_0)(
                values, plan_.depth / sub_block_elements,
                scratch_ + plan_.codes + (row - rows.begin) * plan_.code_stride);
        else if (is_affine)
            quantize_affine(values, row - rows.begin);
        else
            quantize_scaled(values, row - rows.begin, tensor);
    }
    const auto part = [&](size_t offset, size_t stride, nk_type_t type, size_t columns) {
        return Matrix{plain_rows(scratch_ + offset, stride, type).read_only(), type, rows.size(), columns};
    };
    result_ = {format, part(plan_.codes, plan_.code_stride, format.code_type(), format.code_columns(plan_.depth)),
               part(plan_.scales, plan_.scale_stride, format.scale_type(), plan_.blocks),
               part(plan_.zeros, plan_.scale_stride, plan_.has_zeros ? NK_TYPE_F32 : NK_TYPE_NONE, plan_.blocks),
               part(plan_.row_scales, sizeof(float), is_affine ? NK_TYPE_NONE : NK_TYPE_F32, 1)};
    return result_;
}

Status quantize(const KernelTable &table, const Matrix &source, const Format &format, const QuantizedParts &parts,
                const Execution &execution) {
    const Output &row_scales = parts.row_scales;
    const size_t slabs = format.has_tensor_scale() ? row_scales.rows : 0;
    const size_t slab_rows = slabs != 0 ? source.rows / slabs : source.rows;
    const size_t length = std::clamp<size_t>((size_t{1} << 16) / (source.columns + 1), 1, 1024); // rows of an item
    const QuantizerPlan plan(format, parts.zeros.type != NK_TYPE_NONE, smaller(length, source.rows),
                             source.rows != 0 ? source.columns : 0);
    const size_t workers = execution.workers_for(plan.cycles() * static_cast<double>(source.rows));
    Scratch scratch;
    const size_t tensors_offset = workers * plan.scratch_bytes;
    NK_TRY(scratch.borrow(tensors_offset + larger(1, slabs) * sizeof(TensorScale)));
    auto *const tensors = reinterpret_cast<TensorScale *>(scratch.data() + tensors_offset);
    tensors[0] = {format.global_scale != 0 ? format.global_scale : 1};
    NK_TRY(run_ranges(execution.stage(0, 0.2), {0, slabs}, 1, plan.cycles() * static_cast<double>(slab_rows) / 4,
                      [&](Range some, Worker &worker) {
                          for (size_t slab = some.begin; slab < some.end; ++slab) {
                              tensors[slab] = TensorScale::measure(
                                  table, format, source.rows_from(slab * slab_rows, slab_rows), &worker);
                              store(row_scales.grid.at(slab, 0).data, tensors[slab].scale);
                          }
                      }));
    const bool has_row_scales = format.scaling == NK_SCALING_ROW;
    const size_t slab_items = source.columns != 0 || has_row_scales ? divide_up(slab_rows, length) : 0;
    return run_workers(
        execution.stage(0.2, 1), {larger(1, slabs) * slab_items, workers, plan.scratch_bytes, scratch.data()},
        [&](Worker &worker) {
            Quantizer quantizer(table, plan, worker.scratch());
            for (size_t item = 0; worker.next(item);) {
                const size_t slab = item / slab_items;
                const Range rows =
                    Range{0, (slab + 1) * slab_rows}.from(slab * slab_rows + item % slab_items * length, length);
                const Encoded &result = quantizer.quantize(source, rows, tensors[slab]);
                const auto write = [&](const Matrix &part, const Output &target) {
                    if (target.type != NK_TYPE_NONE)
                        convert::read_all(table, part, part.type, target.grid.at(rows.begin, 0));
                };
                write(result.codes, parts.codes);
                write(result.scales, parts.scales);
                write(result.zeros, parts.zeros);
                if (has_row_scales) write(result.row_scales, row_scales);
            }
        });
}

} // namespace nk::encoded
