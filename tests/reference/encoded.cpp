// Small floats by table search, and scales block by block, in the f32 steps that the header prescribes.
#include "reference/encoded.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>
#include <sstream>

namespace reference {
namespace {

constexpr int mx_bias = 127;
constexpr Code mx_nan = 0xFF;
constexpr float e4m3_max = 448;

using Floats = std::span<const float>;

Code bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }

float single(const Matrix &matrix, std::size_t row, std::size_t column) {
    return static_cast<float>(matrix.value(row, column));
}

// The one scale of each slab, or of each row.
float of_slab(const Matrix &scales, std::size_t row, std::size_t rows) {
    return single(scales, row * scales.rows / rows, 0);
}

float global_scale(const Encoded &encoded, std::size_t row) {
    return encoded.global_scales ? of_slab(*encoded.global_scales, row, encoded.rows()) : 1;
}

float block_scale(const Encoded &encoded, std::size_t row, std::size_t block) {
    if (!encoded.scales) return 1;
    const Matrix &scales = *encoded.scales;
    if (encoded.format.encoding == NK_ENCODING_AFFINE) return single(scales, row, block);
    if (encoded.format.scaling <= NK_SCALING_ROW) return of_slab(scales, row, encoded.rows());
    const Code byte = scales.code(row, block);
    if (encoded.format.scaling == NK_SCALING_NVFP4) return static_cast<float>(decode(format_of(NK_TYPE_E4M3), byte));
    return byte == mx_nan ? NAN : std::ldexp(1.0F, static_cast<int>(byte) - mx_bias);
}

template <class Element>
Matrix tabulate(const Encoded &encoded, Element element) {
    Matrix result(NK_TYPE_F32, encoded.rows(), encoded.depth);
    for (std::size_t row = 0; row < result.rows; ++row)
        for (std::size_t k = 0; k < result.columns; ++k) result.code(row, k) = bits_of(element(row, k));
    return result;
}

template <class Combine>
Matrix tabulate_gguf(const Encoded &encoded, Combine combine) {
    const GgufType &type = gguf_type(encoded.format.code);
    const std::vector<std::uint8_t> bytes(encoded.codes.codes.begin(), encoded.codes.codes.end());
    return tabulate(encoded, [&](std::size_t row, std::size_t k) {
        const std::uint8_t *block = &bytes[row * encoded.codes.columns + k / type.elements * type.bytes];
        return combine(gguf_element(type, block, static_cast<int>(k % type.elements)));
    });
}

float amax(Floats values) {
    float result = 0;
    for (const float value : values) result = std::fmax(result, std::fabs(value));
    return result;
}

float or_one(float scale) { return scale == 0 ? 1 : scale; }

// A scale under which the code `limit` would overflow gives way to the largest that is at most FLT_MAX / limit.
float finite_at(float limit, float scale) {
    if (!std::isfinite(scale) || std::isfinite(scale * limit)) return scale;
    for (scale = 0x1.FFFFFEp127F / limit; std::isinf(scale * limit);) scale = std::nextafter(scale, 0.0F);
    return scale;
}

// A ratio of finite numbers that f32 cannot hold becomes the nearest scale that it can.
float ratio_scale(float largest, float limit) {
    if (largest == 0 || !std::isfinite(largest)) return or_one(largest);
    return finite_at(limit, std::fmin(std::fmax(largest / limit, 0x1p-149F), 0x1.FFFFFEp127F));
}

Code mx_byte(float largest, float max, bool ceiling) {
    if (largest == 0) return 0;
    int exponent = std::isinf(largest) ? mx_bias : std::ilogb(largest) - std::ilogb(max);
    if (ceiling && std::ldexp(double{max}, exponent) < largest) ++exponent;
    if (std::isfinite(largest) && std::isinf(std::ldexp(max, exponent))) --exponent;
    return std::clamp(exponent, -mx_bias, mx_bias) + mx_bias;
}

// The stored scale of some values.
Code choose_scale(const SmallFloat &small, nk_scaling_t scaling, Floats values, float global) {
    const bool spoiled = !small.nan && std::any_of(values.begin(), values.end(), [](float v) { return std::isnan(v); });
    if (scaling <= NK_SCALING_ROW) return bits_of(spoiled ? NAN : ratio_scale(amax(values), small.max()));
    if (scaling == NK_SCALING_NVFP4) {
        const Format &e4m3 = format_of(NK_TYPE_E4M3);
        Code code = encode(e4m3, spoiled ? NAN : amax(values) / small.max() / global);
        while (std::isinf(small.max() * static_cast<float>(decode(e4m3, code)) * global)) --code;
        return code;
    }
    return spoiled ? mx_nan : mx_byte(amax(values), small.max(), scaling == NK_SCALING_MX_CEILING);
}

// Calls visit(row, block, first column, values) for each block.
template <class Visit>
void for_each_block(const Encoded &encoded, Floats all, Visit visit) {
    const std::size_t block = encoded.block();
    for (std::size_t row = 0; row < encoded.rows(); ++row)
        for (std::size_t k = 0; k < encoded.depth; k += block)
            visit(row, k / block, k, all.subspan(row * encoded.depth + k, std::min(block, encoded.depth - k)));
}

Matrix per_block(nk_type_t type, const Encoded &encoded) {
    return {type, encoded.rows(), (encoded.depth + encoded.block() - 1) / encoded.block()};
}

template <class Choose>
Matrix per_slab(std::size_t slabs, Floats all, Choose choose) {
    Matrix scales(NK_TYPE_F32, slabs, 1);
    for (std::size_t slab = 0; slab < slabs; ++slab)
        scales.codes[slab] = choose(all.subspan(slab * all.size() / slabs, all.size() / slabs));
    return scales;
}

void quantize_scaled(Encoded &result, Floats all, const Quantizing &how) {
    const SmallFloat small(result.format);
    const nk_scaling_t scaling = result.format.scaling;
    const float given = result.format.global_scale;
    result.codes.type = small.storage();
    if (scaling == NK_SCALING_NVFP4 && how.optional_part) {
        result.global_scales = per_slab(how.slabs, all, [&](Floats slab) {
            return bits_of(given != 0 ? given : ratio_scale(amax(slab), e4m3_max * small.max()));
        });
    }
    if (scaling > NK_SCALING_ROW) {
        result.scales = per_block(NK_TYPE_U8, result);
    } else if (scaling != NK_SCALING_NONE) {
        result.scales = per_slab(scaling == NK_SCALING_ROW ? result.rows() : how.slabs, all,
                                 [&](Floats slab) { return choose_scale(small, scaling, slab, 1); });
    }
    for_each_block(result, all, [&](std::size_t row, std::size_t block, std::size_t k, Floats values) {
        const float global = result.global_scales ? global_scale(result, row) : or_one(given);
        if (scaling > NK_SCALING_ROW) result.scales->code(row, block) = choose_scale(small, scaling, values, global);
        const float scale = block_scale(result, row, block) * global;
        for (const float value : values)
            result.codes.code(row, k++) = scale == 0 && !std::isnan(value) ? 0 : small.nearest(value / scale);
    });
}

void quantize_affine(Encoded &result, Floats all, const Quantizing &how) {
    result.codes.type = result.format.code;
    const Format &integer = result.codes.format();
    const auto highest = static_cast<float>(integer.largest());
    const float lowest = integer.is_signed ? -highest - 1 : 0;
    result.scales = per_block(NK_TYPE_F32, result);
    if (how.optional_part) result.zeros = result.scales;
    for_each_block(result, all, [&](std::size_t row, std::size_t block, std::size_t k, Floats values) {
        const float low = std::min(0.0F, *std::min_element(values.begin(), values.end()));
        const float high = std::max(0.0F, *std::max_element(values.begin(), values.end()));
        const float steps = highest - lowest;
        const float step = std::isinf(high - low) ? high / steps - low / steps : (high - low) / steps;
        const float wanted = or_one(result.zeros ? step : amax(values) / highest);
        const float zero = result.zeros ? lowest + std::rint(-low / wanted) : 0;
        const float scale = finite_at(result.zeros ? std::max(zero - lowest, highest - zero) : highest, wanted);
        const bool finite = std::all_of(values.begin(), values.end(), [](float v) { return std::isfinite(v); });
        result.scales->code(row, block) = bits_of(finite ? scale : NAN);
        if (result.zeros) result.zeros->code(row, block) = bits_of(zero + 0.0F);
        for (const float value : values) result.codes.code(row, k++) = encode(integer, std::rint(value / scale) + zero);
    });
}

// Q8_0 maps the largest magnitude to 127, and Q4_0 the first value of that magnitude to -8.
void quantize_gguf(Encoded &result, Floats all) {
    const GgufType &type = gguf_type(result.format.code);
    result.codes = Matrix(NK_TYPE_U8, result.rows(), result.depth / type.elements * type.bytes);
    for_each_block(result, all, [&](std::size_t row, std::size_t block, std::size_t, Floats values) {
        const float extreme = *std::ranges::max_element(values, {}, [](float value) { return std::fabs(value); });
        const float scale = type.id == NK_GGUF_Q8_0 ? std::fabs(extreme) / 127 : extreme / -8;
        const Code half = encode(format_of(NK_TYPE_F16), scale);
        Code *const bytes = &result.codes.code(row, block * type.bytes);
        bytes[0] = half % 256;
        bytes[1] = half / 256;
        for (std::size_t k = 0; k < values.size(); ++k) {
            const volatile float product = values[k] * (scale == 0 ? 0 : 1 / scale); // rounded before any sum
            if (type.id == NK_GGUF_Q8_0)
                bytes[2 + k] = static_cast<std::uint8_t>(std::lround(product));
            else
                bytes[2 + k % 16] |= static_cast<Code>(std::min(product + 8.5F, 15.0F)) << k / 16 * 4;
        }
    });
}

Encoded without_unspecified(Encoded encoded) {
    const std::size_t block = encoded.block();
    for (std::size_t row = 0; row < encoded.rows(); ++row) {
        for (std::size_t k = 0; k < encoded.depth; ++k) {
            if (std::isfinite(block_scale(encoded, row, k / block) * global_scale(encoded, row))) continue;
            encoded.codes.code(row, k) = 0;
            if (encoded.zeros) encoded.zeros->code(row, k / block) = 0;
        }
    }
    return encoded;
}

} // namespace

SmallFloat::SmallFloat(const nk_format_t &format) {
    struct Fields {
        int exponent_bits, mantissa_bits, bias;
    };
    constexpr std::array<Fields, 7> named = {
        {{4, 3, 7}, {5, 2, 15}, {4, 3, 8}, {5, 2, 16}, {2, 3, 1}, {3, 2, 3}, {2, 1, 1}}};
    const auto [e, m, bias] = format.code != NK_FLOAT_CUSTOM
                                  ? named.at(format.code - 1)
                                  : Fields{format.exponent_bits, format.mantissa_bits,
                                           (1 << (format.exponent_bits - 1)) - 1 + format.bias_offset};
    const int magnitudes = 1 << (e + m);
    for (int code = 0; code < magnitudes; ++code) {
        const int significand = code % (1 << m) + (code >> m == 0 ? 0 : 1 << m);
        values.push_back(std::ldexp(static_cast<float>(significand), std::max(code >> m, 1) - bias - m));
    }
    largest = magnitudes - 1;
    if (format.code == NK_FLOAT_E4M3) largest = 0x7E, nan = 0x7F;
    if (format.code == NK_FLOAT_E5M2) largest = 0x7B, nan = 0x7E;
    std::fill(values.begin() + static_cast<std::ptrdiff_t>(largest) + 1, values.end(), NAN);
    if (format.code == NK_FLOAT_E5M2) values[largest + 1] = INFINITY;
    for (int code = 0; code < magnitudes; ++code) values.push_back(-values[code]);
    if (format.code == NK_FLOAT_E4M3FNUZ || format.code == NK_FLOAT_E5M2FNUZ) nan = 0x80, values[0x80] = NAN;
}

Code SmallFloat::nearest(float value) const {
    if (std::isnan(value)) return nan.value_or(0);
    const double magnitude = std::fabs(value);
    Code code = std::lower_bound(values.data(), &values[largest], magnitude) - values.data();
    if (code != 0) {
        const double middle = (double{values[code - 1]} + values[code]) / 2;
        if (magnitude < middle || (magnitude == middle && code % 2 == 1)) --code;
    }
    if (std::isinf(magnitude) && std::isinf(values[largest + 1])) ++code;
    const Code negated = code + values.size() / 2;
    return std::signbit(value) && negated != nan ? negated : code;
}

std::size_t Encoded::block() const {
    if (codebook) return codebook->depth;
    if (format.encoding == NK_ENCODING_GGUF) return gguf_type(format.code).elements;
    if (format.block != 0) return format.block;
    if (format.scaling <= NK_SCALING_ROW) return std::max<std::size_t>(depth, 1);
    return format.scaling == NK_SCALING_NVFP4 ? 16 : 32;
}

Matrix Encoded::values() const {
    const std::size_t width = block();
    switch (format.encoding) {
    case NK_ENCODING_GGUF: return tabulate_gguf(*this, [](GgufElement e) { return e.scale * e.code - e.minimum; });
    case NK_ENCODING_SCALED: {
        const std::vector<float> table = SmallFloat(format).values;
        return tabulate(*this, [&](std::size_t row, std::size_t k) {
            return table[codes.code(row, k) % table.size()] * block_scale(*this, row, k / width) *
                   global_scale(*this, row);
        });
    }
    case NK_ENCODING_AFFINE:
        return tabulate(*this, [&](std::size_t row, std::size_t k) {
            const float zero = zeros ? single(*zeros, row, k / width) : 0;
            return (single(codes, row, k) - zero) * block_scale(*this, row, k / width);
        });
    case NK_ENCODING_CODEBOOK: {
        const Matrix entries = codebook->values();
        return tabulate(*this, [&](std::size_t row, std::size_t k) {
            return single(entries, codes.code(row, k / width), k % width);
        });
    }
    default: return codes.converted(NK_TYPE_F32);
    }
}

Matrix Encoded::reaches() const {
    if (format.encoding != NK_ENCODING_GGUF) {
        const std::size_t width = block();
        const auto largest = format.encoding == NK_ENCODING_SCALED ? SmallFloat(format).max()
                                                                   : static_cast<float>(codes.format().largest()) + 1;
        return tabulate(*this, [&](std::size_t row, std::size_t k) {
            const float zero = zeros ? std::fabs(single(*zeros, row, k / width)) : 0;
            return (largest + zero) * std::fabs(block_scale(*this, row, k / width) * global_scale(*this, row));
        });
    }
    const auto span = static_cast<float>(gguf_type(format.code).span);
    return tabulate_gguf(*this, [=](GgufElement e) { return std::fabs(e.scale) * span + std::fabs(e.minimum); });
}

Encoded quantize(const Matrix &source, const nk_format_t &format, const Quantizing &how) {
    const std::vector<double> wide = source.values();
    const std::vector<float> all(wide.begin(), wide.end());
    Encoded result(source);
    result.format = format;
    if (format.encoding == NK_ENCODING_GGUF)
        quantize_gguf(result, all);
    else
        (format.encoding == NK_ENCODING_SCALED ? quantize_scaled : quantize_affine)(result, all, how);
    result.format.global_scale = 0;
    return result;
}

std::string difference(const Encoded &actual, const Encoded &expected) {
    const Encoded found = without_unspecified(actual);
    const Encoded wanted = without_unspecified(expected);
    for (const auto &[part, name] : {std::pair{&Encoded::global_scales, "global scales: "},
                                     std::pair{&Encoded::scales, "scales: "}, std::pair{&Encoded::zeros, "zeros: "}}) {
        if (!(wanted.*part)) continue;
        const std::string problem = difference(with_plain_nans(*(found.*part)), with_plain_nans(*(wanted.*part)));
        if (!problem.empty()) return name + problem;
    }
    return difference(found.codes, wanted.codes);
}

std::string describe(const Encoded &encoded) {
    if (encoded.is_plain()) return describe(encoded.codes);
    const nk_format_t &format = encoded.format;
    std::ostringstream text;
    if (format.encoding == NK_ENCODING_GGUF) text << gguf_type(format.code).name;
    if (format.encoding == NK_ENCODING_AFFINE) text << "affine " << format_of(format.code).name;
    if (format.encoding == NK_ENCODING_SCALED)
        text << "small float " << format.code << " (" << format.exponent_bits << ", " << format.mantissa_bits << ", "
             << format.bias_offset << ") with scaling " << format.scaling;
    if (encoded.codebook) text << "codebook of " << describe(*encoded.codebook) << ",";
    text << " [" << encoded.rows() << ", " << encoded.depth << "] in blocks of " << encoded.block();
    if (encoded.scales) text << ", scales " << describe(*encoded.scales);
    if (encoded.zeros) text << ", zeros";
    if (encoded.global_scales) text << ", global scales " << describe(*encoded.global_scales);
    return text.str();
}

} // namespace reference
