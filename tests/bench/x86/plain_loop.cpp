// The plain loop at each width of vector.
#include "../plain_loop.hpp"

namespace bench {
namespace {

void in_sse2(const Pairs &pairs) { plain_loop(pairs); }
[[gnu::target("avx2,fma")]] void in_avx2(const Pairs &pairs) { plain_loop(pairs); }
[[gnu::target("avx512f,avx512vl,avx512dq,fma")]] void in_avx512(const Pairs &pairs) { plain_loop(pairs); }

} // namespace

PlainLoop plain_loop_for(std::string_view path) {
    if (path == "portable") return in_sse2;
    return path == "avx2" || path == "avxvnni" ? in_avx2 : in_avx512;
}

} // namespace bench
