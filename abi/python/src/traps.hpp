// Tells when a valid call is hardly what its caller meant. nkernels._traps words the warnings.
//
// A warning runs Python and may raise, so these come before a call changes anything.
#pragma once

#include "python.hpp"

#include <span>

namespace nk::python {

// Warns if `source` looks like unit vectors or other fractions, which are about to be rounded to integers of `type`.
void check_for_lost_fractions(const nk_matrix_t &source, nk_type_t type);

// Warns unless the weights, after any rounding to `w_format`, are GGUF blocks. Precision int8 affects no others.
void check_that_int8_applies(const nk_matrix_t &weights, const nk_format_t *w_format);

// Warns if segments with these numbers of keys should not get equal shares of the queries. `has_unequal_slots` says
// that this very call gave ragged key_offsets.
void check_equal_shares(size_t queries, std::span<const uint32_t> key_lengths, bool has_unequal_slots);

} // namespace nk::python
