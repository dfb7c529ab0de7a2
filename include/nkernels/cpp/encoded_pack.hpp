// The codes and scales of an encoded matrix, rearranged into panels: owned, or borrowed from bytes from outside.
//
// GGUF's F32, F16, BF16 and F8_E4M3 make a plain pack. These classes admit those too, so one type holds all of a
// file's tensors.
#pragma once

#include <nkernels/cpp/encoded_view.hpp>
#include <nkernels/cpp/pack_bytes.hpp>

namespace nkernels {

class EncodedPackView : public detail::RowRange<EncodedPackView> {
  public:
    using value_type = f32;

    // Verifies the bytes, checksums included unless Flag::structure_only is given, and that they are such a pack.
    EncodedPackView(const void *data, std::size_t bytes, const Options &options = {})
        : EncodedPackView(verified(data, bytes, options)) {}

    // With its block filled in.
    Format format() const {
        if (const std::optional<Gguf> plain = plain_gguf(detail::info_of(matrix_.data))) return Format(*plain);
        nk_format_t described{};
        described.size = sizeof described;
        check(nk_packed_format(matrix_.data, &described));
        return Format(described);
    }

  private:
    template <class>
    friend class EncodedPack;

    explicit EncodedPackView(const void *trusted) { check(nk_packed_view(trusted, &matrix_)); }

    static std::optional<Gguf> plain_gguf(const nk_packed_info_t &info) noexcept {
        if (info.kind == NK_PACK_MATRIX && info.type == NK_TYPE_E4M3) return Gguf::F8_E4M3;
        if (info.kind != NK_PACK_MATRIX || !is_activation(info.type)) return std::nullopt;
        return info.type == NK_TYPE_F32 ? Gguf::F32 : (info.type == NK_TYPE_F16 ? Gguf::F16 : Gguf::BF16);
    }

    static const void *verified(const void *data, std::size_t bytes, const Options &options) {
        options.call(nk_packed_verify, data, bytes);
        const nk_packed_info_t info = detail::info_of(data);
        if (info.kind == NK_PACK_ENCODED || plain_gguf(info)) return data;
        throw Error(NK_ERROR_TYPE_MISMATCH, "the bytes are a pack, but not of an encoded matrix");
    }
};

// Products with it have the bits of its source, and are faster. It cannot be edited. Copies, moves and allocators
// behave as for Pack.
template <class Allocator = std::allocator<std::byte>>
class EncodedPack : public detail::PackBytes<Allocator> {
    using Base = detail::PackBytes<Allocator>;

  public:
    using value_type = f32;

    explicit EncodedPack(const EncodedView &source, const Options &options = {},
                         const Allocator &allocator = Allocator())
        : Base(detail::lines_for(source.pack_size(), allocator)) {
        const nk_matrix_t described = source.descriptor();
        options.call_whole(nk_encoded_pack, &described, this->packed(), this->lines_.size() * detail::line_bytes);
    }

    EncodedPack(const EncodedPack &other, const Allocator &allocator) : Base(other, allocator) {}
    EncodedPack(EncodedPack &&other, const Allocator &allocator) : Base(std::move(other), allocator) {}

    // A copy of saved bytes, verified as by EncodedPackView.
    static EncodedPack from_bytes(const void *data, std::size_t bytes, const Options &options = {},
                                  const Allocator &allocator = Allocator()) {
        return EncodedPack(Base::copy_of(EncodedPackView::verified(data, bytes, options), allocator));
    }

    std::size_t rows() const { return this->info().rows; }
    std::size_t columns() const { return this->info().depth; }
    Format format() const { return view().format(); }

    EncodedPackView view() const { return EncodedPackView(this->packed()); }
    nk_matrix_t descriptor() const { return view().descriptor(); }

    friend void swap(EncodedPack &left, EncodedPack &right) noexcept { left.lines_.swap(right.lines_); }

  private:
    explicit EncodedPack(detail::Lines<Allocator> lines) : Base(std::move(lines)) {}
};

} // namespace nkernels
