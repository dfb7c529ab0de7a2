// The plain loop, whose vectors are the same on every path.
#include "../plain_loop.hpp"

namespace bench {

PlainLoop plain_loop_for(std::string_view) {
    return [](const Pairs &pairs) { plain_loop(pairs); };
}

} // namespace bench
