/* nkernels: pack a matrix or a KV cache once, then multiply, measure, search or attend. Includes every other header.
 *
 * These rules hold for every call, unless its own comment says otherwise.
 *
 * Pointers. None is kept after the call, and only `options` and those with nothing to point to may be null. A call
 * writes through the pointers that are not const, and to the `data` of its output descriptors. It trusts an array to
 * have the length that its comment gives, and a pack without a byte count to be whole: see nk_packed_verify.
 *
 * Results. An nk_status_t is NK_SUCCESS or an error of status.h. The caller frees no string that it gets.
 *
 * Threads. Any calls may run at once, if none writes what another reads or writes. A call with `options` takes an
 * executor, parts and a progress callback; one that names only some of these refuses parts.
 *
 * Growth. The caller sets the `size` with which a struct starts, even for a call that fills it in; the library touches
 * nothing beyond it. Fields that the caller's version lacks count as zero. Those that the library's version lacks must
 * be zero where it reads, and become zero where it writes. A struct without `size` never changes. `reserved` is 0.
 * Later versions may add constants, and return them.
 */
#ifndef NKERNELS_NKERNELS_H
#define NKERNELS_NKERNELS_H

#include <nkernels/attention.h>
#include <nkernels/attention_strided.h>
#include <nkernels/attention_typed.h>
#include <nkernels/blas.h>
#include <nkernels/compressed.h>
#include <nkernels/distances.h>
#include <nkernels/distances_typed.h>
#include <nkernels/dots.h>
#include <nkernels/dots_typed.h>
#include <nkernels/encoded.h>
#include <nkernels/info.h>
#include <nkernels/kv_cache.h>
#include <nkernels/kv_ledger.h>
#include <nkernels/layers.h>
#include <nkernels/layout.h>
#include <nkernels/layout_copy.h>
#include <nkernels/linalg.h>
#include <nkernels/matmul.h>
#include <nkernels/matrix.h>
#include <nkernels/options.h>
#include <nkernels/pack.h>
#include <nkernels/q_matmul.h>
#include <nkernels/rope.h>
#include <nkernels/scorer.h>
#include <nkernels/search.h>
#include <nkernels/search_lists.h>
#include <nkernels/search_radius.h>
#include <nkernels/sort.h>
#include <nkernels/status.h>
#include <nkernels/tensor.h>
#include <nkernels/threads.h>
#include <nkernels/tile.h>

#endif
