// Formats, random encoded matrices, and their parts or packs in guarded memory.
#pragma once

#include "reference/encoded.hpp"
#include "support/random.hpp"

#include <nkernels/pack.h>

namespace support {

using reference::Encoded;
using reference::GgufType;
using reference::Quantizing;

nk_format_t gguf_format(nk_gguf_t type);
nk_format_t scaled_format(nk_small_float_t code, nk_scaling_t scaling = NK_SCALING_NONE, std::size_t block = 0);
nk_format_t custom_format(int exponent_bits, int mantissa_bits, int bias_offset = 0);
nk_format_t affine_format(nk_type_t code, std::size_t block);

// The seven named small floats and several custom ones, unscaled.
std::vector<nk_format_t> small_floats();

// Every scaling and affine type, with default, odd and oversized blocks. The small floats take turns.
std::vector<nk_format_t> block_formats();

enum class Scales {
    moderate,
    tiny,   // subnormal where the scale's type has those
    finite, // any
};

Encoded random_gguf(Random &random, nk_gguf_t type, std::size_t rows, std::size_t depth,
                    Scales scales = Scales::moderate);

// Every byte of a row that is not a floating-point scale takes one value, and the rows go through `bytes`.
Encoded uniform_gguf(nk_gguf_t type, const Bytes &bytes, std::size_t depth);

Encoded random_codebook(Random &random, const Encoded &codebook, std::size_t rows, std::size_t depth);

// Ordinary values, whose magnitudes vary from row to row and along a row.
Matrix uneven_matrix(Random &random, std::size_t rows, std::size_t columns);

// A plain matrix, and one for each kind of codec and of scale. `depth` is a multiple of 256 and `slabs` divides `rows`.
std::vector<Encoded> assorted_weights(Random &random, std::size_t rows, std::size_t depth, std::size_t slabs = 1);

// What nk_quantize writes into parts of the shapes of `like`, each in a random layout.
Encoded library_quantize(const Matrix &source, const nk_format_t &format, const Encoded &like, Random &layouts,
                         const nk_options_t *options = nullptr);

// An operand in place, with its parts in random layouts if there is a generator. The descriptors may be changed.
class Operand {
  public:
    explicit Operand(const Encoded &encoded, Random *layouts = nullptr);
    Operand(const Operand &) = delete;

    nk_format_t format;
    nk_matrix_t codes{};
    nk_matrix_t scales{};
    nk_matrix_t zeros{};
    nk_matrix_t global_scales{};
    nk_encoded_t parts{};
    nk_matrix_t matrix{};

  private:
    std::vector<Stored> owned_;
    std::unique_ptr<Operand> codebook_;
};

// The pack of a plain or encoded matrix, in a buffer of just its size.
struct Packed {
    Buffer bytes;
    nk_matrix_t matrix{};

    explicit Packed(const nk_matrix_t &source, std::size_t offset = at_end);
};

// An operand both ways, to loop over.
struct Forms {
    Operand in_place;
    Packed packed;
    std::array<nk_matrix_t, 2> both = {in_place.matrix, packed.matrix};

    Forms(const Encoded &encoded, Random &layouts);
};

nk_matrix_t rows_of(nk_matrix_t matrix, std::size_t first, std::size_t count);

// Through nk_convert and nk_gather_rows.
Matrix dequantized(const nk_matrix_t &source, nk_type_t type = NK_TYPE_F32, const Layout &layout = {});
Matrix gathered(const nk_matrix_t &source, const std::vector<std::int64_t> &ids);

} // namespace support
