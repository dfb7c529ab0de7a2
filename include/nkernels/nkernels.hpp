// nkernels for C++17: typed views, owners and exceptions over the C ABI. This header includes all the others.
#pragma once

#include <nkernels/cpp/attention.hpp>
#include <nkernels/cpp/attention_pack.hpp>
#include <nkernels/cpp/convert.hpp>
#include <nkernels/cpp/distances.hpp>
#include <nkernels/cpp/encoded_pack.hpp>
#include <nkernels/cpp/encoded_view.hpp>
#include <nkernels/cpp/error.hpp>
#include <nkernels/cpp/format.hpp>
#include <nkernels/cpp/layers.hpp>
#include <nkernels/cpp/matmul.hpp>
#include <nkernels/cpp/matrix.hpp>
#include <nkernels/cpp/metrics.hpp>
#include <nkernels/cpp/options.hpp>
#include <nkernels/cpp/pack.hpp>
#include <nkernels/cpp/pack_view.hpp>
#include <nkernels/cpp/paged_cache.hpp>
#include <nkernels/cpp/quantize.hpp>
#include <nkernels/cpp/rope.hpp>
#include <nkernels/cpp/search.hpp>
#include <nkernels/cpp/threads.hpp>
#include <nkernels/cpp/tile.hpp>
#include <nkernels/cpp/types.hpp>
#include <nkernels/cpp/view.hpp>
#include <nkernels/nkernels.h>
