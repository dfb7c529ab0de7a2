// The seeds of the pack target: small valid packs of every kind, type and format.
#include "support/catalog.hpp"
#include "targets.hpp"

namespace fuzz {
namespace {

// Mostly a few panels, but sometimes a size at which only an empty matrix is small.
size_t any_rows(Choices &choices) { return choices.spoiled(choices.extent(70), 32); }

size_t any_depth(Choices &choices) { return choices.spoiled(choices.extent(choices.one_in(16) ? 1200 : 140), 32); }

// A shape that the library refuses ends the run, as one that is too large does.
void go_on_if(bool succeeded) {
    if (!succeeded) throw TooLarge{};
}

Heap make_plain(Choices &choices) {
    // Search screens f32 rows by their stored norms, but only among 512 for each neighbour.
    const bool is_tall = choices.one_in(12);
    const size_t rows = is_tall ? 512 + choices.below(600) : any_rows(choices);
    const size_t depth = is_tall ? choices.extent(8) : any_depth(choices);
    return pack_plainly(choices, Dense(choices, is_tall ? NK_TYPE_F32 : any_element_type(choices), rows, depth).in);
}

Heap make_compressed(Choices &choices) {
    const size_t rows = any_rows(choices);
    const size_t depth = any_depth(choices);
    const Dense source(choices, choices.one_in(2) ? any_element_type(choices) : NK_TYPE_F32, rows, depth);
    return compress(choices, source.in, choices.spoiled(choices.among<size_t>({1, 4, 8})));
}

Heap make_attention(Choices &choices) {
    const nk_type_t type = any_cache_type(choices);
    const size_t heads = choices.spoiled(choices.extent(3));
    const size_t key_depth = choices.extent(40);
    const size_t value_depth = choices.one_in(2) ? choices.extent(40) : key_depth;
    const size_t tokens = choices.spoiled(choices.extent(200), 32);
    const size_t segments = choices.extent(4);
    const Dense keys(choices, any_byte_type(choices), tokens, times(heads, key_depth));
    const Dense values(choices, keys.in.type, tokens, times(heads, value_depth));
    const auto offsets = make_offsets<std::uint32_t>(choices, segments, tokens);
    size_t bytes = 0;
    go_on_if(CALL(nk_attention_pack_size, type, heads, key_depth, value_depth, tokens, segments, &bytes));
    Heap pack(choices, bytes);
    go_on_if(CALL(nk_attention_pack, &keys.in, &values.in, heads, offsets.get(), nullptr, segments, type, pack.data(),
                  bytes, nullptr));
    return pack;
}

Heap pack_parts(Choices &choices, const nk_encoded_t &parts, size_t depth) {
    const nk_matrix_t source{&parts, NK_TYPE_F32, NK_STORAGE_ENCODED, parts.rows, depth, 0, 0, 0};
    size_t bytes = 0;
    go_on_if(CALL(nk_encoded_pack_size, &source, &bytes));
    Heap pack(choices, bytes);
    go_on_if(CALL(nk_encoded_pack, &source, pack.data(), bytes, nullptr));
    return pack;
}

Heap make_gguf(Choices &choices) {
    nk_format_t format{sizeof format, NK_ENCODING_GGUF, 0, 0, 0, 0, 0, 0, 0, 0};
    static const std::vector<nk_gguf_t> types = catalog::gguf_block_types();
    format.code = choices.among(types);
    nk_gguf_info_t info{sizeof info, nullptr, 0, 0, 0};
    go_on_if(CALL(nk_gguf_info, format.code, &info));
    const size_t blocks = choices.spoiled(choices.extent(3));
    const Dense codes(choices, NK_TYPE_U8, any_rows(choices), times(blocks, info.block_bytes));
    return pack_parts(choices,
                      {sizeof(nk_encoded_t), codes.in.rows, &format, &codes.in, nullptr, nullptr, nullptr, nullptr},
                      times(blocks, info.block_elements));
}

Heap make_quantized(Choices &choices) {
    const nk_format_t format = make_quantized_format(choices);
    const size_t rows = any_rows(choices);
    const size_t depth = any_depth(choices);
    const bool is_affine = format.encoding == NK_ENCODING_AFFINE;
    const bool is_narrow = format.code == NK_FLOAT_E2M1 ||
                           (format.code == NK_FLOAT_CUSTOM && format.exponent_bits + format.mantissa_bits < 4);
    const Dense codes(choices, is_affine ? format.code : is_narrow ? NK_TYPE_U4 : NK_TYPE_U8, rows, depth);
    const size_t blocks = format.block == 0 ? 1 : depth / format.block + (depth % format.block != 0 ? 1 : 0);
    const Dense scales(choices, format.scaling >= NK_SCALING_MX ? NK_TYPE_U8 : NK_TYPE_F32,
                       format.scaling == NK_SCALING_TENSOR ? 1 : rows, blocks);
    return pack_parts(choices,
                      {sizeof(nk_encoded_t), rows, &format, &codes.in,
                       is_affine || format.scaling != NK_SCALING_NONE ? &scales.in : nullptr,
                       is_affine && choices.one_in(2) ? &scales.in : nullptr, nullptr, nullptr},
                      depth);
}

Heap make_codebook(Choices &choices) {
    const nk_format_t format{sizeof format, NK_ENCODING_CODEBOOK, 0, 0, 0, 0, 0, 0, 0, 0};
    const Dense book(choices, NK_TYPE_F32, 256, 1 + choices.below(9));
    const size_t rows = any_rows(choices);
    const Dense codes(choices, NK_TYPE_U8, rows, choices.extent(20));
    return pack_parts(choices, {sizeof(nk_encoded_t), rows, &format, &codes.in, nullptr, nullptr, nullptr, &book.in},
                      codes.in.columns * book.in.columns);
}

Heap make_filters(Choices &choices) {
    const size_t groups = 1 + choices.extent(20) * choices.below(2);
    nk_images_t filters{
        nullptr,
        choices.among({NK_TYPE_I8, NK_TYPE_U8}),
        choices.among({NK_ORDER_NCHW, NK_ORDER_NHWC}),
        {groups * choices.extent(36 / groups), choices.extent(12), choices.extent(3), choices.extent(5)},
        {}};
    const size_t *const extents = filters.extents;
    const Heap weights(choices, extents[0] * extents[1] * extents[2] * extents[3]);
    filters.data = weights.data();
    size_t bytes = 0;
    go_on_if(CALL(nk_q_conv2d_pack_size, &filters, groups, &bytes));
    Heap pack(choices, bytes);
    go_on_if(CALL(nk_q_conv2d_pack, &filters, groups, pack.data(), bytes, nullptr));
    return pack;
}

} // namespace

Heap pack_plainly(Choices &choices, const nk_matrix_t &source) {
    const size_t capacity = source.rows + choices.below(20);
    size_t bytes = 0;
    go_on_if(CALL(nk_pack_size, source.type, capacity, source.columns, &bytes));
    Heap pack(choices, bytes);
    go_on_if(CALL(nk_pack, &source, NK_TYPE_NONE, capacity, pack.data(), bytes, nullptr));
    return pack;
}

Heap compress(Choices &choices, const nk_matrix_t &source, size_t bits) {
    const size_t capacity = choices.spoiled(source.rows + choices.below(20));
    size_t bytes = 0;
    nk_compression_t compression{sizeof compression, bits, nullptr};
    go_on_if(
        CALL(nk_compressed_pack_size, &compression, capacity != 0 ? capacity : source.rows, source.columns, &bytes));
    const bool has_center = choices.one_in(2);
    const Dense center(choices, any_element_type(choices), has_center ? choices.spoiled(size_t{1}) : 0, source.columns);
    Heap pack(choices, bytes);
    Options options(choices);
    options.part = options.parts = 0;
    if (has_center) compression.center = &center.in;
    go_on_if(judge_writes("nk_compressed_pack", {region_of(pack)}, [&] {
        return nk_compressed_pack(&source, &compression, capacity, pack.data(), bytes, &options);
    }));
    return pack;
}

nk_format_t make_quantized_format(Choices &choices) {
    nk_format_t format{sizeof format, NK_ENCODING_AFFINE, 0, 0, 0, 0, 0, 0, 0, 0};
    if (choices.one_in(3)) {
        format.code = choices.among({NK_TYPE_I4, NK_TYPE_U4, NK_TYPE_I8, NK_TYPE_U8});
    } else {
        format.encoding = NK_ENCODING_SCALED;
        format.code = NK_FLOAT_E4M3 + static_cast<std::int32_t>(choices.below(NK_FLOAT_CUSTOM));
        format.scaling = static_cast<std::int32_t>(choices.below(NK_SCALING_NVFP4 + 1));
        if (format.code == NK_FLOAT_CUSTOM) {
            format.exponent_bits = 1 + choices.byte() % 7;
            format.mantissa_bits = choices.byte() % (8 - format.exponent_bits);
            format.bias_offset = choices.spoiled(0, 4);
        }
        if (format.scaling < NK_SCALING_MX) return format;
    }
    format.block = choices.spoiled(choices.one_in(2) ? 1 + choices.below(70) : 32, 8);
    return format;
}

Heap make_pack(Choices &choices) {
    return choices.among({make_plain, make_plain, make_plain, make_attention, make_attention, make_gguf, make_quantized,
                          make_quantized, make_codebook, make_filters, make_compressed, make_compressed,
                          make_compressed})(choices);
}

} // namespace fuzz
