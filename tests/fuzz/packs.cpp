// Bytes that pass nk_packed_verify must be safe in every call. This target damages a valid pack, covers its tracks as a
// forger would, and uses whatever passes.
#include "targets.hpp"

#include <cstring>

namespace fuzz {
namespace {

// The header, in words of 8 bytes, as docs/packs.md has it.
enum Word : size_t {
    version_and_layout = 1,
    kind_and_type,
    rows_word,
    depth_word,
    capacity_word,
    bytes_word,
    details,
    seal_word = 15
};
constexpr size_t header_bytes = 128;
constexpr size_t checksum_bytes = 8;
constexpr size_t line_bytes = 64;

bool is_editable(nk_pack_kind_t kind) { return kind == NK_PACK_MATRIX || kind == NK_PACK_COMPRESSED; }

// Changes a few fields, and makes those agree that follow from them. The size is found by trying every small one, so
// the library's own arithmetic decides it, even where that has wrapped around.
void forge_header(Choices &choices, std::uint64_t *header) {
    for (size_t edits = 1 + choices.below(3); edits != 0; --edits) {
        const size_t index = kind_and_type + choices.below(seal_word - kind_and_type);
        if (index == kind_and_type)
            header[index] = choices.below(20) << 32 | (header[index] & UINT32_MAX);
        else
            header[index] = choices.one_in(4) ? 0 : choices.spoiled(header[index], 1);
    }
    const auto kind = static_cast<nk_pack_kind_t>(header[kind_and_type]);
    // Plain and compressed packs have the same fields, so either can pass for the other.
    if (is_editable(kind) && choices.one_in(4)) {
        constexpr std::uint64_t other_kind = NK_PACK_MATRIX ^ NK_PACK_COMPRESSED;
        header[version_and_layout] ^= other_kind << 32;
        header[kind_and_type] ^= other_kind;
    }
    if (!is_editable(kind) || header[capacity_word] < header[rows_word]) header[capacity_word] = header[rows_word];
    if (kind == NK_PACK_FILTERS) header[depth_word] = header[details] * header[details + 1] * header[details + 2];
    if (has_structure(header, SIZE_MAX)) return;
    constexpr size_t most_lines = 200;
    for (size_t lines = 0; lines < most_lines; ++lines) {
        header[bytes_word] = header_bytes + (lines != 0 ? lines * line_bytes + checksum_bytes : 0);
        if (has_structure(header, SIZE_MAX)) return;
    }
}

// Aims a good share at the start, where attention has its table of segments and compressed vectors their center.
void damage_contents(Choices &choices, const Heap &pack) {
    const size_t size = pack.size() - header_bytes;
    for (size_t edits = choices.below(4); edits != 0 && size != 0; --edits) {
        const size_t width = choices.among<size_t>({4, 8, 1});
        const size_t at = choices.below((choices.one_in(2) ? size : line_bytes / 2) / width) * width;
        std::uint8_t *const place = pack.data() + header_bytes + at;
        if (choices.one_in(2)) {
            const Heap noise(choices, 1 + choices.below(size - at));
            std::memcpy(place, noise.data(), noise.size());
        } else {
            const std::uint64_t value = choices.wild();
            std::memcpy(place, &value, width);
        }
    }
}

// Makes an attention pack's table add up to its header again, however many keys that claims.
void forge_segments(Choices &choices, const Heap &pack) {
    nk_attention_info_t info{};
    info.size = sizeof info;
    if (nk_attention_packed_info(pack.data(), &info) != NK_SUCCESS) return;
    auto *const table = reinterpret_cast<std::uint32_t *>(pack.data() + header_bytes);
    size_t left = info.tokens;
    size_t blocks = 0;
    for (size_t segment = 0; segment < info.segments; ++segment) {
        const size_t length = segment + 1 == info.segments ? left : choices.below(left + 1);
        table[segment] = static_cast<std::uint32_t>(length);
        table[info.segments + segment] = static_cast<std::uint32_t>(blocks);
        left -= length;
        blocks += (length + 15) / 16;
    }
}

Heap forge(Choices &choices, const Heap &valid) {
    std::uint64_t header[header_bytes / sizeof(std::uint64_t)];
    std::memcpy(header, valid.data(), header_bytes);
    if (choices.one_in(2)) forge_header(choices, header);
    Heap pack(choices, choices.spoiled(header[bytes_word]));
    std::memcpy(pack.data(), valid.data(), pack.size() < valid.size() ? pack.size() : valid.size());
    if (pack.size() >= header_bytes) std::memcpy(pack.data(), header, header_bytes);
    if (choices.one_in(32) && pack.size() >= header_bytes) pack.data()[choices.below(header_bytes)] = choices.byte();
    if (pack.size() >= header_bytes + line_bytes) damage_contents(choices, pack);
    return pack;
}

// Sealing computes the checksums that are zero.
void reseal(const Heap &pack, const nk_packed_info_t &info) {
    std::memset(pack.data() + header_bytes - checksum_bytes, 0, checksum_bytes);
    if (info.bytes != header_bytes) std::memset(pack.data() + info.bytes - checksum_bytes, 0, checksum_bytes);
    if (!CALL(nk_packed_seal, pack.data(), nullptr) || !CALL(nk_packed_verify, pack.data(), pack.size(), nullptr))
        fail("nk_packed_verify", "refused a sealed pack whose structure it had passed");
}

// Lists mix the pack with the one from which it was forged, whose type, depth or rotation may now be another.
void use_as_index(Choices &choices, const void *packed, const void *valid, Contents contents) {
    std::vector<nk_matrix_t> views(choices.one_in(2) ? 2 : 1);
    if (!CALL(nk_packed_view, packed, &views.front()) ||
        (views.size() > 1 && !CALL(nk_packed_view, valid, &views.back())))
        fail("nk_packed_view", "refused a verified pack");
    attempt([&] { use_lists(choices, views, contents); }, [&] { use_radius(choices, views.front(), contents); });
}

void use_view(Choices &choices, const void *packed) {
    nk_matrix_t view{};
    if (!CALL(nk_packed_view, packed, &view)) fail("nk_packed_view", "refused a verified pack");
    if (choices.one_in(3)) {
        view.first_row = choices.below(view.rows + 1);
        view.rows = choices.below(view.rows - view.first_row + 1);
    }
    use_whole(choices, view);
    use_with_ids(choices, view);
}

template <class Element, class Result>
void use_typed(Choices &choices, const void *packed, const nk_packed_info_t &info,
               nk_status_t (*call)(const Element *, const void *, Result *, size_t, size_t, size_t, size_t, size_t)) {
    const Dense left(choices, info.type, choices.extent(8), info.depth);
    const Array<Result> results(choices, times(left.in.rows, info.rows));
    judge("a typed product",
          call(static_cast<const Element *>(left.in.data), packed, results.get(), left.in.rows, info.rows, info.depth,
               static_cast<size_t>(left.in.row_stride), info.rows * sizeof(Result)));
}

// The typed calls are stamped from one template, so one for each metric stands for them all.
void use_typed(Choices &choices, const void *packed, const nk_packed_info_t &info) {
    size_t columns = 0;
    size_t depth = 0;
    CALL(nk_dots_packed_shape, packed, &columns, &depth);
    if (info.type == NK_TYPE_I8) use_typed(choices, packed, info, nk_dots_packed_i8);
    if (info.type == NK_TYPE_F32) use_typed(choices, packed, info, nk_euclideans_packed_f32);
    if (info.type == NK_TYPE_BF16) use_typed(choices, packed, info, nk_angulars_packed_bf16);
    if (info.type == NK_TYPE_U1)
        choices.one_in(2) ? use_typed(choices, packed, info, nk_hammings_packed_u1)
                          : use_typed(choices, packed, info, nk_jaccards_packed_u1);
}

Heap make_images(Choices &choices, nk_images_t &images) {
    images.type = choices.among({NK_TYPE_U8, NK_TYPE_I8});
    images.order = choices.among({NK_ORDER_NCHW, NK_ORDER_NHWC});
    Heap pixels(choices,
                times(times(images.extents[0], images.extents[1]), times(images.extents[2], images.extents[3])));
    images.data = pixels.data();
    return pixels;
}

void use_filters(Choices &choices, const void *packed) {
    nk_images_t filters{};
    size_t groups = 0;
    if (!CALL(nk_q_conv2d_packed_shape, packed, &filters, &groups))
        fail("nk_q_conv2d_packed_shape", "refused a verified pack");
    const nk_convolution_t convolution{sizeof convolution,
                                       {1 + choices.below(3), 1 + choices.below(3)},
                                       {1 + choices.below(2), 1 + choices.below(2)},
                                       {choices.below(3), choices.below(3), choices.below(3), choices.below(3)}};
    nk_images_t x{nullptr,
                  0,
                  0,
                  {choices.extent(2), groups * filters.extents[1], filters.extents[2] + choices.below(6),
                   filters.extents[3] + choices.below(12)},
                  {}};
    nk_images_t y{};
    if (!CALL(nk_q_conv2d_shape, x.extents, filters.extents, groups, &convolution, y.extents)) return;
    const Heap input = make_images(choices, x);
    const Heap output = make_images(choices, y);
    const float multiplier = 0.01F;
    const nk_requantization_t requantization{
        sizeof requantization, choices.byte() % 3, choices.byte() % 3, 0, 0, nullptr, &multiplier, 1};
    CALL(nk_q_conv2d, &x, packed, &convolution, &requantization, &y, Options(choices, NK_FLAG_TIES_TO_EVEN).get());
}

} // namespace

void fuzz_packs(Choices &choices) {
    const Heap valid = make_pack(choices);
    const Heap pack = forge(choices, valid);
    const Contents contents = region_of(pack).read() == region_of(valid).read() ? Contents::genuine : Contents::forged;
    void *const packed = pack.data();
    CALL(nk_packed_verify, packed, pack.size(), nullptr);
    if (!has_structure(packed, pack.size())) return;
    nk_packed_info_t info{};
    info.size = sizeof info;
    if (!CALL(nk_packed_info, packed, &info) || info.bytes > pack.size())
        fail("nk_packed_info", "disagrees with nk_packed_verify");
    if (choices.one_in(2)) forge_segments(choices, pack);
    if (!choices.one_in(4)) reseal(pack, info);

    nk_format_t format{};
    format.size = sizeof format;
    CALL(nk_packed_format, packed, &format);
    if (info.kind == NK_PACK_ATTENTION) return use_attention_pack(choices, packed);
    if (info.kind == NK_PACK_FILTERS) return use_filters(choices, packed);
    if (choices.one_in(2)) {
        use_as_index(choices, packed, valid.data(), contents);
    } else {
        use_view(choices, packed);
        attempt([&] { use_typed(choices, packed, info); });
    }
    if (!is_editable(info.kind)) {
        require(!judge_writes("nk_packed_truncate", {region_of(pack)}, [&] { return nk_packed_truncate(packed, 0); }),
                "nk_packed_truncate", "edited an encoded pack");
        return;
    }
    attempt([&] { use_edits(choices, pack, info, contents); });
    use_as_index(choices, packed, valid.data(), contents);
}

} // namespace fuzz
