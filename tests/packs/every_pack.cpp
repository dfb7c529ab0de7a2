// No call here has two arguments that draw random numbers: compilers for x86-64 and AArch64 take them in other orders.
#include "packs/every_pack.hpp"

#include "packs/awkward.hpp"
#include "support/encoded.hpp"

#include <nkernels/kv_cache.h>
#include <nkernels/q_matmul.h>

#include <numeric>

namespace packs {
namespace {

using namespace support;
using reference::format_of;
using reference::packable_types;

constexpr std::size_t depth = 77; // whole vectors and a tail, in every type

std::string conversion(const Matrix &source, nk_type_t type) {
    return describe(source) + " as " + format_of(type).name;
}

class Maker {
  public:
    explicit Maker(const Sink &sink) : sink_(sink) {}

    void matrices() {
        for (const nk_type_t from : packable_types()) {
            const Matrix source = awkward_matrix(random_, from, depth);
            const Stored rows(source);
            for (const nk_type_t type : packable_types()) plain(conversion(source, type), *rows.input(), type);
            plain("transposed " + describe(source), *Stored(source, {Order::transposed}).input(), from);
            const Matrix deep = random_.matrix(from, 17, 1100); // the order of a norm's terms shows in its rounding
            plain(describe(deep), *Stored(deep).input(), from);
            edited(source, rows);
        }
    }

    void compressed() {
        const Stored awkward(awkward_matrix(random_, NK_TYPE_F32, depth));
        const Stored deep(random_.matrix(NK_TYPE_F32, 70, 1100));
        for (const std::size_t bits : {1, 4, 8})
            for (const Stored *rows : {&awkward, &deep})
                emit("compressed to " + std::to_string(bits) + " bits", Buffer(compress(*rows, bits)));
    }

    void caches() {
        constexpr std::size_t heads = 2;
        for (const nk_type_t from : packable_types()) {
            if (format_of(from).bits < 8) continue;
            const Matrix keys = awkward_matrix(random_, from, heads * 37);
            const Matrix values = keys.block(0, keys.rows, 3, heads * 20);
            const Stored stored_keys(keys);
            const Stored stored_values(values);
            for (const nk_type_t type : {NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16, NK_TYPE_E4M3, NK_TYPE_I8})
                cache(conversion(keys, type), *stored_keys.input(), *stored_values.input(), heads, type);
        }
    }

    // Any bytes are a block, with any scales.
    void gguf() {
        for (const GgufType &type : reference::gguf_types()) {
            Encoded blocks = random_gguf(random_, type.id, 19, type.elements == 1 ? depth : 512);
            encoded("moderate", blocks);
            for (std::size_t at = 0; at < blocks.codes.codes.size(); ++at) {
                constexpr std::array<std::uint8_t, 6> special = {0x00, 0x00, 0x7C, 0xFC, 0x80, 0xFF};
                const bool is_special = at / blocks.codes.columns % 2 == 0;
                blocks.codes.codes[at] = is_special ? special[random_.below(special.size())] : random_.below(256);
            }
            encoded("awkward", blocks);
        }
    }

    void quantized() {
        const Matrix awkward = awkward_matrix(random_, NK_TYPE_F32, depth);
        const Matrix uneven = uneven_matrix(random_, awkward.rows, depth);
        std::vector<Matrix> others;
        for (const nk_type_t type : {NK_TYPE_F64, NK_TYPE_BF16, NK_TYPE_F16, NK_TYPE_E5M2, NK_TYPE_I8})
            others.push_back(awkward_matrix(random_, type, depth));
        const Matrix finite = finite_part(awkward);
        std::size_t turn = 0;
        for (const std::vector<nk_format_t> &formats : {small_floats(), block_formats()}) {
            for (const nk_format_t &format : formats) {
                const bool needs_zeros = format.encoding == NK_ENCODING_AFFINE && !format_of(format.code).is_signed;
                const Encoded shapes = quantize(Matrix(NK_TYPE_F32, awkward.rows, depth), format,
                                                Quantizing{1, needs_zeros || turn % 2 == 0});
                const Matrix &other = others[turn++ % others.size()];
                encoded("awkward f32", library_quantize(awkward, format, shapes, random_));
                encoded("awkward " + describe(other), library_quantize(other, format, shapes, random_));
                encoded("finite f32", library_quantize(finite, format, shapes, random_));
                encoded("ordinary f32", library_quantize(uneven, format, shapes, random_));
            }
        }
    }

    // Parts that no quantizer writes.
    void given_parts() {
        for (const nk_type_t type : packable_types()) {
            const Matrix awkward = awkward_matrix(random_, type, 64);
            const std::string name = format_of(type).name;
            encoded(name + " entries", random_codebook(random_, awkward, 19, 128));
            if (format_of(type).bits < 8) continue;
            Encoded affine(random_.matrix(NK_TYPE_U4, awkward.rows, depth));
            affine.format = affine_format(NK_TYPE_U4, 8);
            affine.scales = awkward.block(0, awkward.rows, 0, 10);
            affine.zeros = awkward.block(0, awkward.rows, 9, 10);
            encoded(name + " scales and zeros", affine);
        }
        for (const nk_scaling_t scaling : {NK_SCALING_MX, NK_SCALING_NVFP4}) {
            Encoded scaled(random_.matrix(NK_TYPE_U8, 32, 64));
            scaled.format = scaled_format(NK_FLOAT_E5M2, scaling, 8);
            scaled.scales = Matrix(NK_TYPE_U8, 32, 8);
            std::iota(scaled.scales->codes.begin(), scaled.scales->codes.end(), 0);
            encoded("every scale", scaled);
            encoded("scaled entries", random_codebook(random_, scaled, 19, 128));
        }
    }

    void filters() {
        using Extents = std::array<std::size_t, 5>; // outputs, channels of a group, height, width and groups
        for (const nk_type_t type : {NK_TYPE_I8, NK_TYPE_U8})
            for (const nk_image_order_t order : {NK_ORDER_NCHW, NK_ORDER_NHWC})
                for (const auto &[outputs, channels, height, width, groups] :
                     {Extents{37, 19, 3, 3, 1}, {20, 70, 1, 1, 1}, {36, 5, 2, 3, 2}, {21, 1, 3, 3, 21}})
                    filter_bank(random_.matrix(type, outputs, channels * height * width),
                                {nullptr, type, order, {outputs, channels, height, width}, {}}, groups);
    }

  private:
    void emit(const std::string &name, const Buffer &pack) {
        sink_(name, pack.read());
        succeed(nk_packed_seal(pack.data(), nullptr));
        sink_(name + ", sealed", pack.read());
    }

    void plain(const std::string &name, const nk_matrix_t &source, nk_type_t type) {
        const Buffer pack(pack_size(type, source.rows, source.columns));
        succeed(nk_pack(&source, type, 0, pack.data(), pack.size(), nullptr));
        emit("matrix: " + name, pack);
    }

    void edited(const Matrix &source, const Stored &rows) {
        const Buffer packed(pack(rows, NK_TYPE_NONE, 3 * source.rows));
        succeed(nk_packed_append(packed.data(), rows.input(), nullptr));
        succeed(nk_packed_replace(packed.data(), 3, rows.input(), nullptr));
        succeed(nk_packed_swap_remove(packed.data(), 1));
        emit("matrix: edited " + describe(source), packed);
    }

    void cache(const std::string &name, const nk_matrix_t &keys, const nk_matrix_t &values, std::size_t heads,
               nk_type_t type) {
        const auto tokens = static_cast<std::uint32_t>(keys.rows);
        const std::array<std::uint32_t, 3> offsets = {0, 5, tokens};
        nk_kv_pool_t pool{sizeof pool, nullptr, 4, 16, type, 0, heads, keys.columns / heads, values.columns / heads};
        std::size_t bytes = 0;
        succeed(nk_attention_pack_size(type, heads, pool.key_depth, pool.value_depth, tokens, 2, &bytes));
        const Buffer pack(bytes);
        succeed(
            nk_attention_pack(&keys, &values, heads, offsets.data(), nullptr, 2, type, pack.data(), bytes, nullptr));
        emit("attention: " + name, pack);

        succeed(nk_kv_page_bytes(&pool, &bytes));
        const Buffer pages(pool.pages * bytes);
        pool.data = pages.data();
        const std::array<std::uint32_t, 2> lengths = {5, tokens - 5};
        const std::array<std::int32_t, 6> page_ids = {2, -1, -1, 3, 0, 1};
        const nk_kv_table_t table{sizeof table, 2, lengths.data(), page_ids.data(), 3};
        succeed(nk_kv_append(&pool, &table, &keys, &values, offsets.data(), nullptr));
        sink_("pages: " + name, pages.read());
    }

    // As it is, and dequantized into a plain pack.
    void encoded(const std::string &origin, const Encoded &parts) {
        const std::string name = describe(parts) + " from " + origin;
        const Operand operand(parts);
        emit("encoded: " + name, Packed(operand.matrix).bytes);
        plain(name, operand.matrix, NK_TYPE_F32);
    }

    void filter_bank(const Matrix &weights, nk_images_t bank, std::size_t groups) {
        const Stored stored(weights);
        bank.data = stored.data();
        std::size_t bytes = 0;
        succeed(nk_q_conv2d_pack_size(&bank, groups, &bytes));
        const Buffer pack(bytes);
        succeed(nk_q_conv2d_pack(&bank, groups, pack.data(), bytes, nullptr));
        emit("filters: " + describe(weights) + (bank.order == NK_ORDER_NCHW ? " NCHW" : " NHWC"), pack);
    }

    const Sink &sink_;
    Random random_{900};
};

} // namespace

void make_every_pack(const Sink &sink) {
    Maker maker(sink);
    maker.matrices();
    maker.caches();
    maker.gguf();
    maker.quantized();
    maker.given_parts();
    maker.filters();
    maker.compressed();
}

} // namespace packs
