#include "traps.hpp"

#include "call.hpp"
#include "names.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

namespace nk::python {
namespace {

// The sample of a matrix is so small that it costs microseconds, however large the matrix is.
constexpr size_t sampled_rows = 16;
constexpr size_t sampled_columns = 8192;

bool is_integer(nk_type_t type) {
    return type == NK_TYPE_I8 || type == NK_TYPE_U8 || type == NK_TYPE_I4 || type == NK_TYPE_U4;
}

// Whether evenly spaced rows hold a fraction, and nothing beyond -1 and 1. Scaled rows end the search at the first.
bool holds_only_fractions(nk_matrix_t source) {
    if (source.storage == NK_STORAGE_STRIDED) source.columns = std::min(source.columns, sampled_columns);
    if (source.columns == 0 || source.columns > sampled_columns) return false;
    std::vector<float> values(source.columns);
    const nk_output_t row{values.data(), NK_TYPE_F32, 0, 1, values.size(), 0, 0};
    bool has_fraction = false;
    for (size_t index = 0; index < source.rows; index += (source.rows + sampled_rows - 1) / sampled_rows) {
        const auto id = static_cast<int64_t>(index);
        check(nk_gather_rows(&source, &id, &row, nullptr));
        for (const float value : values) {
            if (std::abs(value) > 1) return false;
            has_fraction = has_fraction || (value != 0 && std::abs(value) < 1);
        }
    }
    return has_fraction;
}

bool holds_gguf_blocks(const nk_matrix_t &matrix) {
    nk_format_t format{};
    format.size = sizeof format;
    if (matrix.storage == NK_STORAGE_ENCODED)
        format = *static_cast<const nk_encoded_t *>(matrix.data)->format;
    else if (matrix.storage != NK_STORAGE_PACKED || nk_packed_format(matrix.data, &format) != NK_SUCCESS)
        return false;
    nk_gguf_info_t info{};
    info.size = sizeof info;
    return format.encoding == NK_ENCODING_GGUF && nk_gguf_info(format.code, &info) == NK_SUCCESS &&
           info.left_block != 0;
}

} // namespace

void check_that_int8_applies(const nk_matrix_t &weights, const nk_format_t *w_format) {
    if (w_format != nullptr || !holds_gguf_blocks(weights)) imported("nkernels._traps", "warn_of_idle_int8")();
}

void check_for_lost_fractions(const nk_matrix_t &source, nk_type_t type) {
    if (!is_integer(type) || is_integer(source.type) || is_result_only(source.type) || source.type == NK_TYPE_U1)
        return;
    if (holds_only_fractions(source)) imported("nkernels._traps", "warn_of_lost_fractions")(nk_type_name(type));
}

void check_equal_shares(size_t queries, std::span<const uint32_t> key_lengths, bool has_unequal_slots) {
    // One query for each segment is a step of decoding.
    if (queries <= key_lengths.size()) return;
    const bool is_ragged_self_attention =
        queries == std::accumulate(key_lengths.begin(), key_lengths.end(), size_t{0}) &&
        std::ranges::adjacent_find(key_lengths, std::not_equal_to()) != key_lengths.end();
    if (has_unequal_slots || is_ragged_self_attention)
        imported("nkernels._traps", "warn_of_equal_shares")(queries, key_lengths.size());
}

} // namespace nk::python
