// The families of cases, one source each. A new one is declared here and listed in main.cpp.
#pragma once

#include "session.hpp"

namespace bench {

void bench_dots(Session &session);
void bench_types(Session &session);
void bench_distances(Session &session);
void bench_search(Session &session);
void bench_index(Session &session);
void bench_scorer(Session &session);
void bench_symmetric(Session &session);
void bench_pack(Session &session);
void bench_cast(Session &session);
void bench_saved(Session &session);
void bench_pool(Session &session);
void bench_crowded(Session &session);
void bench_cliffs(Session &session);
void bench_cores(Session &session);
void bench_attention(Session &session);
void bench_append(Session &session);
void bench_rope(Session &session);
void bench_gguf(Session &session);
void bench_scaled(Session &session);
void bench_fused(Session &session);
void bench_moe(Session &session);
void bench_stack(Session &session);
void bench_layers(Session &session);
void bench_gather(Session &session);
void bench_q_matmul(Session &session);
void bench_convolution(Session &session);
void bench_blas(Session &session);
void bench_linalg(Session &session);
void bench_sort(Session &session);
void bench_paths(Session &session);

} // namespace bench
