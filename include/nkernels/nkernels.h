/* nkernels: pack a matrix or a KV cache once, then multiply, measure, search or attend. Includes every other header. */
#ifndef NKERNELS_NKERNELS_H
#define NKERNELS_NKERNELS_H

#include <nkernels/attention.h>
#include <nkernels/attention_typed.h>
#include <nkernels/blas.h>
#include <nkernels/distances.h>
#include <nkernels/distances_typed.h>
#include <nkernels/dots.h>
#include <nkernels/dots_typed.h>
#include <nkernels/encoded.h>
#include <nkernels/info.h>
#include <nkernels/kv_cache.h>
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
#include <nkernels/search.h>
#include <nkernels/sort.h>
#include <nkernels/status.h>
#include <nkernels/tensor.h>
#include <nkernels/threads.h>
#include <nkernels/tile.h>

#endif
