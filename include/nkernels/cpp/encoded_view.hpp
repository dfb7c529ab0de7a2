// An encoded matrix in borrowed memory, which stands for its values in f32. encoded.h gives the shapes of its parts.
//
// convert and gather_rows dequantize it, Pack and EncodedPack pack it, and matmul takes it as either operand.
#pragma once

#include <nkernels/cpp/format.hpp>
#include <nkernels/cpp/row_range.hpp>
#include <nkernels/cpp/view.hpp>

#include <memory>

namespace nkernels {

// The borrowed parts of a scaled or affine matrix: views or matrices.
class EncodedParts {
  public:
    template <class Codes, class = ElementOf<Codes>>
    explicit EncodedParts(Codes &&codes) : codes_(detail::borrowed<is_element>(std::forward<Codes>(codes))) {}

    template <class Scales>
    EncodedParts &scales(Scales &&part) {
        return set(scales_, detail::borrowed<is_element>(std::forward<Scales>(part)));
    }

    template <class Zeros>
    EncodedParts &zeros(Zeros &&part) {
        return set(zeros_, detail::borrowed<is_element>(std::forward<Zeros>(part)));
    }

    template <class Scales>
    EncodedParts &global_scales(Scales &&part) {
        return set(global_scales_, detail::borrowed<is_f32>(std::forward<Scales>(part)));
    }

  private:
    friend class EncodedView;
    friend class Quantized;

    EncodedParts &set(std::optional<nk_matrix_t> &part, const nk_matrix_t &described) noexcept {
        part = described;
        return *this;
    }

    nk_matrix_t codes_;
    std::optional<nk_matrix_t> scales_, zeros_, global_scales_, codebook_;
};

// Its shapes are checked when it is made. Copies and ranges share the descriptors, which point to each other, so a
// descriptor() lasts as long as any of them.
class EncodedView : public detail::RowRange<EncodedView> {
  public:
    using value_type = f32;

    // A scaled or affine matrix, in the shape of its codes.
    EncodedView(const Format &format, const EncodedParts &parts) : EncodedView(format, parts, nullptr) {}

    // The GGUF tensor that fills the bytes exactly, such as those of a mapped file.
    EncodedView(Gguf type, const void *data, std::size_t bytes, std::size_t rows, std::size_t columns)
        : EncodedView(Format(type), EncodedParts(View(static_cast<const u8 *>(data), 1, bytes)), rows, columns,
                      nullptr) {}

    // Rows made of those of `entries`, [count, d], as named by the u8 `indices`, [rows, depth / d]. The entries are any
    // operand but another codebook matrix.
    template <class Indices, class Entries>
    static EncodedView codebook(Indices &&indices, Entries &&entries) {
        static_assert(is_u8(type_id<ElementOf<Indices>>), "a codebook's indices are u8");
        EncodedParts parts(std::forward<Indices>(indices));
        std::shared_ptr<const void> kept;
        if constexpr (std::is_base_of_v<EncodedView, std::decay_t<Entries>>) {
            parts.codebook_ = entries.descriptor();
            kept = entries.shared_;
        } else {
            parts.codebook_ = detail::borrowed<is_element>(std::forward<Entries>(entries));
        }
        const std::size_t depth = detail::object_count<u8>(parts.codes_.columns, parts.codebook_->columns);
        return {Format(NK_ENCODING_CODEBOOK, 0), parts, parts.codes_.rows, depth, std::move(kept)};
    }

    // A move copies too: it would otherwise leave a descriptor that points to nothing.
    EncodedView(const EncodedView &) = default;
    EncodedView &operator=(const EncodedView &) = default;

    // The bytes of its EncodedPack.
    std::size_t pack_size() const {
        std::size_t bytes = 0;
        check(nk_encoded_pack_size(&matrix_, &bytes));
        return bytes;
    }

  protected:
    // `kept` lives as long as the view and its copies.
    EncodedView(const Format &format, const EncodedParts &parts, std::shared_ptr<const void> kept)
        : EncodedView(format, parts, parts.codes_.rows, parts.codes_.columns, std::move(kept)) {}

    EncodedView(const Format &format, const EncodedParts &parts, std::size_t rows, std::size_t columns,
                std::shared_ptr<const void> kept) {
        const auto shared = std::make_shared<Shared>(Shared{format.descriptor(), parts, std::move(kept), {}});
        const EncodedParts &held = shared->parts;
        using detail::address;
        shared->encoded = {sizeof(nk_encoded_t),
                           rows,
                           &shared->format,
                           &held.codes_,
                           address(held.scales_),
                           address(held.zeros_),
                           address(held.global_scales_),
                           address(held.codebook_)};
        matrix_ = {&shared->encoded, NK_TYPE_F32, NK_STORAGE_ENCODED, rows, columns, 0, 0, 0};
        shared_ = shared;
        pack_size(); // holds the parts against the format and the shape
    }

  private:
    struct Shared {
        nk_format_t format;
        EncodedParts parts;
        std::shared_ptr<const void> kept;
        nk_encoded_t encoded;
    };

    std::shared_ptr<const void> shared_;
};

} // namespace nkernels
