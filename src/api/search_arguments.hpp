// The arguments that the searches share: vectors that may be compressed, the settings, and the outputs.
#pragma once

#include "api/arguments.hpp"
#include "api/metrics.hpp"
#include "ops/search/search.hpp"

#include <nkernels/search.h>

namespace nk {

inline constexpr Names search_names{"queries", "vectors", "values"};

// Reads a matrix that is strided, packed or compressed.
Status read_vectors(const nk_matrix_t *given, const char *name, search::Vectors &vectors);

// Adds all that a search reads of the vectors to an overlap check.
Accesses &reads_vectors(Accesses &accesses, const search::Vectors &vectors, const char *name);

// As find_kernel. `depth` is that of the vectors' descriptor, which their codes may exceed.
Status find_search_kernel(nk_metric_t metric, const Matrix &queries, const search::Vectors &vectors, size_t depth,
                          nk_type_t result, nk_flags_t flags, const Names &names, const ProductKernel *&kernel);

// Checks filters of `bits` bits for so many queries, and gives their bytes. `name` is that of their stride.
Status read_filter(const search::Filter &filter, size_t bits, size_t queries, const char *name, View &bytes);

// Checks the settings of a search of `rows` rows, and gives the bytes of its filters.
Status read_search_settings(const nk_search_t *given, size_t queries, size_t rows, nk_search_t &settings,
                            View &filters);

// Reads the values and the ids of a call whose inputs may not tell the values' type.
Status read_ranked_output(const nk_output_t *given, Output &values);
Status read_ids(const nk_output_t *given, const Output &values, Output &ids);

} // namespace nk
