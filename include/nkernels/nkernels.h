/* nkernels: pack a matrix once, then multiply, measure or search against it. This header includes all the others. */
#ifndef NKERNELS_NKERNELS_H
#define NKERNELS_NKERNELS_H

#include <nkernels/distances.h>
#include <nkernels/distances_typed.h>
#include <nkernels/dots.h>
#include <nkernels/dots_typed.h>
#include <nkernels/info.h>
#include <nkernels/matrix.h>
#include <nkernels/options.h>
#include <nkernels/pack.h>
#include <nkernels/search.h>
#include <nkernels/status.h>
#include <nkernels/threads.h>

#endif
