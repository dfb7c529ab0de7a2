// The tile calls and the angles of RoPE against their definitions. Each check gives the first thing that is wrong, or
// "", and lays every matrix out at random.
#pragma once

#include "support/attention.hpp"

namespace support {

std::string multiply_add_error(Random &random, nk_type_t left, nk_type_t right, std::size_t rows, std::size_t columns,
                               std::size_t depth);
std::string scale_band_error(Random &random, const Matrix &scores, std::int64_t position, const Band &band);
std::string scale_mask_error(Random &random, const Matrix &scores, const Matrix &mask);

// Row max, row sum, and the row-wise product and quotient.
std::string row_calls_error(Random &random, const Matrix &tile);

std::string exp_difference_error(Random &random, const Matrix &tile, const std::vector<float> &bases);

// Two steps from the empty state: on `scores`, then on awkward ones.
std::string softmax_step_error(Random &random, const Matrix &scores, nk_type_t weight_type, bool in_place);

// The masked step against scaling, masking and the plain step, in two steps from the empty state. `mask` may be null.
std::string masked_step_error(Random &random, const Matrix &scores, std::int64_t position, const Band &band,
                              const Matrix *mask, nk_type_t weight_type, bool in_place);

std::string write_results_error(Random &random, const Matrix &accumulator, nk_type_t output_type);

// Empty positions and factors are passed as null.
std::string angles_error(Random &random, const std::vector<std::int64_t> &positions, std::size_t pairs, double base,
                         const std::vector<double> &factors, double magnitude);

// Scores with -infinity here and there, in all of row 1, and with a NaN at the end of row 2.
Matrix awkward_scores(Random &random, std::size_t rows, std::size_t columns);

} // namespace support
