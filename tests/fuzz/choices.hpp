// A fuzzer's input, read as a series of decisions. Every input builds arguments that are valid but for the few that it
// chooses to spoil, so any bytes are a seed. Once they run out, each decision takes its first and plainest option.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <vector>

namespace fuzz {

using std::size_t;

class Choices {
  public:
    Choices(const std::uint8_t *data, size_t size) : next_(data), end_(data + size) {}

    std::uint8_t byte() { return next_ != end_ ? *next_++ : 0; }

    // 0 if `limit` is.
    size_t below(size_t limit) {
        size_t value = 0;
        for (size_t rest = limit - 1; limit != 0 && rest != 0; rest >>= 8) value = value << 8 | byte();
        return limit != 0 ? value % limit : 0;
    }

    bool one_in(size_t count) { return below(count) == count - 1; }

    template <class Value>
    Value among(std::initializer_list<Value> values) {
        return values.begin()[below(values.size())];
    }

    template <class Value>
    Value among(const std::vector<Value> &values) {
        return values[below(values.size())];
    }

    // From 1 to `limit`, small values being likelier, and now and then 0.
    size_t extent(size_t limit) { return one_in(16) ? 0 : 1 + below(1 + below(limit)); }

    // A number at which arithmetic goes wrong: a small one, a neighbour of a power of two, or the negative of either.
    std::uint64_t wild() {
        const std::uint64_t base = one_in(4) ? below(40) : std::uint64_t{1} << below(64);
        const std::uint64_t near = base + among<std::uint64_t>({0, 1, UINT64_MAX});
        return one_in(4) ? -near : near;
    }

    // Usually `value`. One call has dozens of such arguments, and most calls should get past their checks.
    template <class Integer>
    Integer spoiled(Integer value, size_t odds = 64) {
        if (!one_in(odds)) return value;
        return static_cast<Integer>(one_in(2) ? wild() : static_cast<std::uint64_t>(value) + below(5) - 2);
    }

  private:
    const std::uint8_t *next_;
    const std::uint8_t *end_;
};

} // namespace fuzz
