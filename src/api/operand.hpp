// Reads a matrix that may be encoded, and keeps what that needs for the length of a call.
#pragma once

#include "api/arguments.hpp"
#include "ops/encoded/encoded.hpp"
#include "runtime/scratch.hpp"

namespace nk {

Status read_format(const nk_format_t *given, const char *name, encoded::Format &format);
// The same for a format to which an operand can be rounded on the fly.
Status read_quantized_format(const nk_format_t *given, const char *name, encoded::Format &format);

Status require_whole_blocks(const GgufType &type, size_t depth, const char *name);

// Checks a part of an encoded matrix: its shape, and that its type has the bits of `type`.
Status require_part(const Matrix &part, const char *name, nk_type_t type, size_t rows, size_t columns);

// Checks f32 scales [slabs, 1] for a matrix of so many rows.
Status require_slabs(const Matrix &scales, const char *name, size_t rows);

// Refuses a part that the format does not have.
Status require_absent(const void *part, const char *name);

class Operand {
  public:
    Matrix matrix;

    Status read(const nk_matrix_t *given, const char *name);

    // Also checks every index into a codebook.
    Status read_whole(const nk_matrix_t *given, const char *name) {
        NK_TRY(read(given, name));
        return encoded::require_entries(matrix, {0, matrix.rows}, name);
    }

  private:
    Status read_pack(const void *packed, const char *name);
    Status read_parts(const nk_encoded_t *given, size_t depth, const char *name);
    Status read_gguf(const nk_encoded_t &parts, size_t depth, const char *name);
    Status read_codes_and_scales(const nk_encoded_t &parts, size_t depth);
    Status read_codebook(const nk_encoded_t &parts, size_t depth);

    encoded::Encoded encoded_;
    Scratch codebook_;
    bool is_codebook_ = false; // of another operand
};

} // namespace nk
