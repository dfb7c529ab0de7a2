// Quantizing to scaled and affine formats or to Q8_0 and Q4_0, into a matrix that owns its parts or into the caller's.
#pragma once

#include <nkernels/cpp/encoded_view.hpp>
#include <nkernels/cpp/matrix.hpp>
#include <nkernels/cpp/options.hpp>

#include <algorithm>

namespace nkernels {

// The parts are shaped as encoded.h says, and nullptr where they do not apply.
template <class Source, class Codes, class Scales, class Zeros, class GlobalScales>
void quantize_into(const Source &source, const Format &format, Codes &&codes, Scales &&scales, Zeros &&zeros,
                   GlobalScales &&global_scales, const Options &options = {}) {
    const nk_matrix_t input = detail::input_of<is_element>(source);
    const nk_format_t described = format.descriptor();
    const nk_output_t output = detail::output_of<is_element>(codes);
    const auto factors = detail::optional_output<is_element>(scales), offsets = detail::optional_output<is_f32>(zeros);
    const auto globals = detail::optional_output<is_f32>(global_scales);
    using detail::address;
    options.call(nk_quantize, &input, &described, &output, address(factors), address(offsets), address(globals));
}

// The settings, to which a Format converts. NVFP4 always gets global scales, and unsigned integers zero points.
class Quantize {
  public:
    Quantize(const Format &format) noexcept : format_(format.descriptor()) {
        has_zeros_ = is_affine() && (format_.code == NK_TYPE_U4 || format_.code == NK_TYPE_U8);
    }

    // Gives signed integers zero points too.
    Quantize &zeros() noexcept {
        has_zeros_ = true;
        return *this;
    }

    // Gives each of `count` equal runs of rows, such as the experts of a bank, its own tensor or global scale.
    Quantize &slabs(std::size_t count) noexcept {
        slabs_ = count;
        return *this;
    }

  private:
    friend class Quantized;

    bool is_affine() const noexcept { return format_.encoding == NK_ENCODING_AFFINE; }

    nk_type_t code_type() const {
        if (is_affine()) return format_.code;
        if (format_.encoding != NK_ENCODING_SCALED) return NK_TYPE_U8;
        const bool is_narrow = format_.code == NK_FLOAT_CUSTOM ? i64{format_.exponent_bits} + format_.mantissa_bits < 4
                                                               : format_.code == NK_FLOAT_E2M1;
        return is_narrow ? NK_TYPE_U4 : NK_TYPE_U8;
    }

    // For GGUF, these are the bytes of a row's blocks. nk_quantize refuses a depth that leaves a part of one.
    std::size_t code_columns(std::size_t depth) const {
        if (format_.encoding != NK_ENCODING_GGUF) return depth;
        const nk_gguf_info_t info = gguf_info(static_cast<Gguf>(format_.code));
        return depth / info.block_elements * info.block_bytes;
    }

    std::size_t blocks(std::size_t depth) const noexcept {
        const std::size_t scaled = format_.scaling == NK_SCALING_NVFP4 ? NK_NVFP4_BLOCK : NK_MX_BLOCK;
        const std::size_t usual = is_affine() ? std::max<std::size_t>(depth, 1) : scaled;
        const std::size_t block = format_.block != 0 ? format_.block : usual;
        return depth / block + (depth % block != 0 ? 1 : 0);
    }

    nk_format_t format_;
    bool has_zeros_;
    std::size_t slabs_ = 1;
};

// What a Quantized matrix holds, for saving. A part that its format lacks is empty.
struct QuantizedParts {
    View<const u8> codes;                         // GGUF blocks, or codes; those of up to 4 bits share a byte
    std::optional<View<const f32>> scales;        // of a tensor, of rows or of affine blocks
    std::optional<View<const u8>> scale_codes;    // of MX or NVFP4 blocks
    std::optional<View<const f32>> zeros;         // of affine blocks
    std::optional<View<const f32>> global_scales; // of NVFP4
};

// An EncodedView that owns its parts. They never change, so copies and ranges share them and keep them alive.
class Quantized : public EncodedView {
  public:
    // The format with which an EncodedView reads the parts.
    const Format &format() const noexcept { return format_; }
    const QuantizedParts &parts() const noexcept { return parts_; }

  private:
    template <class Source, class Allocator>
    friend Quantized quantize(const Source &, const Quantize &, const Options &, const Allocator &);

    template <class Allocator>
    struct Owned {
        std::optional<MatrixFor<u8, Allocator>> codes, scale_codes;
        std::optional<MatrixFor<f32, Allocator>> scales, zeros, global_scales;
    };

    Quantized(const Format &format, const QuantizedParts &parts, const EncodedParts &typed, std::size_t depth,
              std::shared_ptr<const void> owned)
        : EncodedView(format, typed, typed.codes_.rows, depth, std::move(owned)), format_(format), parts_(parts) {}

    template <class Allocator>
    static void allocate(Owned<Allocator> &owned, const Quantize &settings, std::size_t rows, std::size_t depth,
                         const Allocator &allocator) {
        const std::size_t blocks = settings.blocks(depth);
        const nk_scaling_t scaling = settings.format_.scaling;
        owned.codes.emplace(
            rows, nk_type_bits(settings.code_type()) == 4 ? objects_per_row<u4>(depth) : settings.code_columns(depth),
            allocator);
        if (settings.is_affine())
            owned.scales.emplace(rows, blocks, allocator);
        else if (scaling == NK_SCALING_TENSOR || scaling == NK_SCALING_ROW)
            owned.scales.emplace(scaling == NK_SCALING_ROW ? rows : settings.slabs_, 1, allocator);
        else if (scaling != NK_SCALING_NONE)
            owned.scale_codes.emplace(rows, blocks, allocator);
        if (settings.has_zeros_) owned.zeros.emplace(rows, blocks, allocator);
        if (scaling == NK_SCALING_NVFP4) owned.global_scales.emplace(settings.slabs_, 1, allocator);
    }

    template <class Allocator>
    static Quantized made_of(const nk_matrix_t &source, const Quantize &settings, const Options &options,
                             const Allocator &allocator) {
        const auto owned = std::make_shared<Owned<Allocator>>();
        allocate(*owned, settings, source.rows, source.columns, allocator);
        const auto output = [](auto &part) { return part ? std::optional(part->output()) : std::nullopt; };
        nk_output_t codes = owned->codes->output();
        codes.type = settings.code_type();
        codes.columns = settings.code_columns(source.columns);
        const auto scales = owned->scales ? output(owned->scales) : output(owned->scale_codes);
        const auto zeros = output(owned->zeros), globals = output(owned->global_scales);
        using detail::address;
        options.call_whole(nk_quantize, &source, &settings.format_, &codes, address(scales), address(zeros),
                           address(globals));

        const auto view = [](const auto &part) { return part ? std::optional(part->view()) : std::nullopt; };
        const QuantizedParts parts{*view(owned->codes), view(owned->scales), view(owned->scale_codes),
                                   view(owned->zeros), view(owned->global_scales)};
        // From here on the global scale is a part.
        return {Format(settings.format_).global_scale(0), parts, typed(parts, codes), source.columns, owned};
    }

    static EncodedParts typed(const QuantizedParts &parts, const nk_output_t &codes) {
        EncodedParts result(parts.codes);
        result.codes_.type = codes.type;
        result.codes_.columns = codes.columns;
        if (parts.scales) result.scales(*parts.scales);
        if (parts.scale_codes) result.scales(*parts.scale_codes);
        if (parts.zeros) result.zeros(*parts.zeros);
        if (parts.global_scales) result.global_scales(*parts.global_scales);
        return result;
    }

    Format format_;
    QuantizedParts parts_;
};

template <class Source, class Allocator>
Quantized quantize(const Source &source, const Quantize &settings, const Options &options, const Allocator &allocator) {
    return Quantized::made_of(detail::input_of<is_element>(source), settings, options, allocator);
}

template <class Source>
Quantized quantize(const Source &source, const Quantize &settings, const Options &options = {}) {
    return quantize(source, settings, options, DefaultAllocator());
}

} // namespace nkernels
