// The squared distance as a user would write it, inlined into the loop over the pairs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace bench {

struct Pairs {
    const float *query;
    const float *vectors;
    size_t depth;
    const int64_t *ids;
    size_t count;
    float *values;
};

[[gnu::always_inline]] inline void plain_loop(const Pairs &pairs) {
    for (size_t pair = 0; pair < pairs.count; ++pair) {
        const float *row = pairs.vectors + static_cast<size_t>(pairs.ids[pair]) * pairs.depth;
        float sum = 0;
        for (size_t at = 0; at < pairs.depth; ++at) sum += (pairs.query[at] - row[at]) * (pairs.query[at] - row[at]);
        pairs.values[pair] = sum;
    }
}

using PlainLoop = void (*)(const Pairs &);

/// That loop, compiled for the vectors of one of the library's paths. Each architecture's folder implements this.
PlainLoop plain_loop_for(std::string_view path);

} // namespace bench
