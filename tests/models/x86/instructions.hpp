// Software models of the extensions of AVX2 and AVX-512, for CPUs that have only the base sets. This header is forced
// in ahead of the real kernel sources: they are compiled as if the extensions were there, and each such intrinsic
// becomes a call, or the older instructions that it joins.
#pragma once
#pragma GCC system_header // it stands in for the compiler's own, reserved names

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

__m256i model_dpbusd_avx(__m256i sum, __m256i unsigned_bytes, __m256i signed_bytes);
__m512i model_popcnt(__m512i words);
__m512i model_dpbusd(__m512i sum, __m512i unsigned_bytes, __m512i signed_bytes);
__m512 model_dpbf16ps(__m512 sum, __m512i a, __m512i b);

#ifdef MODEL_avxvnni
#define __AVXVNNI__ 1
#define _mm256_dpbusd_avx_epi32 model_dpbusd_avx
#define _mm256_dpwssd_avx_epi32(sum, a, b) _mm256_add_epi32(sum, _mm256_madd_epi16(a, b))
#endif
#ifdef MODEL_avx512popcount
#define __AVX512VPOPCNTDQ__ 1
#define _mm512_popcnt_epi32 model_popcnt
#endif
#ifdef MODEL_avx512vnni
#define __AVX512VNNI__ 1
#define _mm512_dpbusd_epi32 model_dpbusd
#define _mm512_dpwssd_epi32(sum, a, b) _mm512_add_epi32(sum, _mm512_madd_epi16(a, b))
#endif
#ifdef MODEL_avx512bf16
#define __AVX512BF16__ 1
#define _mm512_dpbf16_ps(sum, a, b) model_dpbf16ps(sum, (__m512i)(a), (__m512i)(b))
#endif
