// The calls on tiles.
#include "api/attention_arguments.hpp"
#include "api/metrics.hpp"
#include "dispatch/table.hpp"
#include "ops/distances/distances.hpp"
#include "ops/tile/tiles.hpp"

#include <cmath>
#include <nkernels/tile.h>
#include <utility>

using namespace nk;

namespace {

template <class Body>
Status with_tiles(const nk_options_t *options, const Body &body) {
    return with_options(options, 0, [&](const Call &call) {
        NK_TRY(require_one_part(call));
        return body(tile::Tiles(kernel_table()));
    });
}

// Checks an array that has an entry for each row of a tile, and must not overlap it.
Status require_row_values(const float *values, const Matrix &tile, const char *name) {
    if (tile.rows == 0) return NK_SUCCESS;
    NK_TRY(require_pointer(values, name));
    return Accesses().writes(View::of_array(values, tile.rows), name).reads(tile, "the tile").status();
}

Status read_tile_mask(const nk_matrix_t *given, const Matrix &scores, Matrix &mask) {
    NK_TRY(read_mask_matrix(given, mask));
    if (mask.columns == scores.columns && (mask.rows == scores.rows || mask.rows == 1)) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "mask is %zu x %zu, but scores is %zu x %zu", mask.rows, mask.columns,
                   scores.rows, scores.columns);
}

bool is_short_float(nk_type_t type) { return type == NK_TYPE_BF16 || type == NK_TYPE_F16; }

void set_entry(float *values, size_t row, float value) {
    store(reinterpret_cast<Byte *>(values) + row * sizeof value, value);
}

// Calls change(tiles, tile, row, value) on each row.
template <class Change>
Status change_rows(const nk_output_t *given, const float *values, const char *name, const nk_options_t *options,
                   const Change &change) {
    return with_tiles(options, [&](const tile::Tiles &tiles) {
        Output tile;
        NK_TRY(read_output_of(given, "tile", NK_TYPE_F32, tile));
        NK_TRY(require_row_values(values, tile.read_only(), name));
        for (size_t row = 0; row < tile.rows; ++row) change(tiles, tile, row, entry_of(values, row));
        return Status{NK_SUCCESS};
    });
}

// Stores reduce(tiles, tile, row) for each row.
template <class Reduce>
Status reduce_rows(const nk_matrix_t *given, float *results, const char *name, const nk_options_t *options,
                   const Reduce &reduce) {
    return with_tiles(options, [&](const tile::Tiles &tiles) {
        Matrix tile;
        NK_TRY(read_matrix_of(given, "tile", NK_TYPE_F32, tile));
        NK_TRY(require_row_values(results, tile, name));
        for (size_t row = 0; row < tile.rows; ++row) set_entry(results, row, reduce(tiles, tile, row));
        return Status{NK_SUCCESS};
    });
}

} // namespace

nk_status_t nk_tile_multiply_add(const nk_matrix_t *a, const nk_matrix_t *b, const nk_output_t *c,
                                 const nk_options_t *options) {
    return with_tiles(options, [&](const tile::Tiles &) {
        Matrix left;
        Matrix right;
        Output sums;
        NK_TRY(read_matrix(a, "a", left));
        NK_TRY(read_matrix(b, "b", right));
        NK_TRY(read_output(c, "c", sums));
        // nk_dots has no kernel for bf16 or f16 left rows against another float type, so those are widened to f32.
        const bool widens_left = sums.type == NK_TYPE_F32 && is_short_float(left.type) && left.type != right.type &&
                                 (is_short_float(right.type) || right.type == NK_TYPE_F32);
        Matrix as_multiplied = left;
        if (widens_left) as_multiplied.type = NK_TYPE_F32;
        const ProductKernel *kernel = nullptr;
        NK_TRY(find_kernel(NK_METRIC_DOT, as_multiplied, right, sums.type, 0, {"a", "b", "c"}, kernel));
        NK_TRY(require_shape(sums, "c", left.rows, right.rows));
        NK_TRY(Accesses().writes(sums, "c").reads(left, "a").reads(right, "b").status());
        const dots::Region region{{{0, left.rows}, {0, right.rows}}};
        if (region.empty()) return Status{NK_SUCCESS};
        return distances::distances({kernel_table(), dots::fastest_form(*kernel, left), left, right}, NK_METRIC_DOT,
                                    region, sums, NK_FLAG_ACCUMULATE, {});
    });
}

nk_status_t nk_tile_copy(const nk_matrix_t *source, const nk_output_t *target, const nk_options_t *options) {
    return with_tiles(options, [&](const tile::Tiles &) { return nk_convert(source, target, nullptr); });
}

nk_status_t nk_tile_zero(const nk_output_t *tile, const nk_options_t *options) {
    return nk_tile_fill(tile, 0, options);
}

nk_status_t nk_tile_fill(const nk_output_t *tile, double value, const nk_options_t *options) {
    return with_tiles(options, [&](const tile::Tiles &tiles) {
        Output target;
        NK_TRY(read_output(tile, "tile", target));
        tiles.fill(target, value);
        return Status{NK_SUCCESS};
    });
}

nk_status_t nk_tile_scale_band(const nk_output_t *scores, float scale, int64_t position, size_t keys_before,
                               size_t keys_after, const nk_options_t *options) {
    return with_tiles(options, [&](const tile::Tiles &tiles) {
        Output tile;
        NK_TRY(read_output_of(scores, "scores", NK_TYPE_F32, tile));
        tiles.score(tile, {scale, position, {keys_before, keys_after}, {}});
        return Status{NK_SUCCESS};
    });
}

nk_status_t nk_tile_scale_mask(const nk_output_t *scores, float scale, const nk_matrix_t *mask,
                               const nk_options_t *options) {
    return with_tiles(options, [&](const tile::Tiles &tiles) {
        Output tile;
        Matrix entries;
        NK_TRY(read_output_of(scores, "scores", NK_TYPE_F32, tile));
        NK_TRY(read_tile_mask(mask, tile.read_only(), entries));
        NK_TRY(Accesses().writes(tile, "scores").reads(entries, "mask").status());
        tiles.score(tile, {scale, 0, {}, entries});
        return Status{NK_SUCCESS};
    });
}

nk_status_t nk_tile_row_max(const nk_matrix_t *tile, const float *base, float *maxima, const nk_options_t *options) {
    return reduce_rows(tile, maxima, "maxima", options,
                       [&](const tile::Tiles &tiles, const Matrix &values, size_t row) {
                           return tiles.largest(values, row, base != nullptr ? entry_of(base, row) : -HUGE_VALF);
                       });
}

nk_status_t nk_tile_row_sum(const nk_matrix_t *tile, float *sums, const nk_options_t *options) {
    return reduce_rows(tile, sums, "sums", options, [](const tile::Tiles &tiles, const Matrix &values, size_t row) {
        return tiles.sum(values, row);
    });
}

nk_status_t nk_tile_exp_difference(const nk_output_t *tile, const float *bases, const nk_options_t *options) {
    return change_rows(tile, bases, "bases", options,
                       [](const tile::Tiles &tiles, const Output &values, size_t row, float base) {
                           tiles.exponentiate(values, row, base);
                       });
}

nk_status_t nk_tile_multiply_rows(const nk_output_t *tile, const float *factors, const nk_options_t *options) {
    return change_rows(tile, factors, "factors", options,
                       [](const tile::Tiles &tiles, const Output &values, size_t row, float factor) {
                           if (factor != 1) tiles.multiply(values, row, factor);
                       });
}

nk_status_t nk_tile_divide_rows(const nk_output_t *tile, const float *divisors, const nk_options_t *options) {
    return change_rows(tile, divisors, "divisors", options,
                       [](const tile::Tiles &tiles, const Output &values, size_t row, float divisor) {
                           tiles.divide(values.read_only(), row, divisor, values);
                       });
}

nk_status_t nk_tile_softmax_step(const nk_matrix_t *scores, float *maxima, float *sums, const nk_output_t *weights,
                                 float *alphas, const nk_options_t *options) {
    return nk_tile_masked_softmax_step(scores, 1, 0, SIZE_MAX, SIZE_MAX, nullptr, maxima, sums, weights, alphas,
                                       options);
}

nk_status_t nk_tile_masked_softmax_step(const nk_matrix_t *scores, float scale, int64_t position, size_t keys_before,
                                        size_t keys_after, const nk_matrix_t *mask, float *maxima, float *sums,
                                        const nk_output_t *weights, float *alphas, const nk_options_t *options) {
    return with_tiles(options, [&](const tile::Tiles &tiles) {
        Matrix tile;
        Output target;
        tile::Scoring scoring{scale, position, {keys_before, keys_after}, {}};
        NK_TRY(read_matrix_of(scores, "scores", NK_TYPE_F32, tile));
        if (mask != nullptr) NK_TRY(read_tile_mask(mask, tile, scoring.mask));
        NK_TRY(read_real_output(weights, "weights", target));
        NK_TRY(require_shape(target, "weights", tile.rows, tile.columns));
        Accesses accesses;
        accesses.writes(target, "weights");
        for (const auto &[values, name] : {std::pair{maxima, "maxima"}, {sums, "sums"}, {alphas, "alphas"}}) {
            if (tile.rows != 0) NK_TRY(require_pointer(values, name));
            accesses.writes(View::of_array(values, tile.rows), name);
        }
        NK_TRY(accesses.reads_in_place(tile, "scores", "weights").reads(scoring.mask, "mask").status());
        for (size_t row = 0; row < tile.rows; ++row) {
            float maximum = entry_of(maxima, row);
            float sum = entry_of(sums, row);
            set_entry(alphas, row, tiles.softmax_step(tile, scoring, row, maximum, sum, target));
            set_entry(maxima, row, maximum);
            set_entry(sums, row, sum);
        }
        return Status{NK_SUCCESS};
    });
}

nk_status_t nk_tile_write_results(const nk_matrix_t *accumulator, const float *maxima, const float *sums,
                                  const nk_output_t *output, const nk_output_t *log_sum_exp,
                                  const nk_options_t *options) {
    return with_tiles(options, [&](const tile::Tiles &tiles) {
        Matrix tile;
        Output target;
        Output logarithms;
        NK_TRY(read_matrix_of(accumulator, "accumulator", NK_TYPE_F32, tile));
        NK_TRY(read_real_output(output, "output", target));
        NK_TRY(require_shape(target, "output", tile.rows, tile.columns));
        NK_TRY(read_log_sum_exp(log_sum_exp, tile.rows, 1, logarithms));
        Accesses accesses;
        accesses.writes(target, "output").writes(logarithms, "log_sum_exp");
        NK_TRY(accesses.reads_in_place(tile, "accumulator", "output").status());
        NK_TRY(require_row_values(sums, tile, "sums"));
        if (log_sum_exp != nullptr) NK_TRY(require_row_values(maxima, tile, "maxima"));
        for (size_t row = 0; row < tile.rows; ++row) {
            const float sum = entry_of(sums, row);
            tiles.divide(tile, row, sum, target);
            if (log_sum_exp != nullptr)
                store(logarithms.grid.at(row, 0).data,
                      static_cast<float>(entry_of(maxima, row) + std::log(double{sum})));
        }
        return Status{NK_SUCCESS};
    });
}
