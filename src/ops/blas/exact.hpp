// Exact arithmetic for i64 BLAS: sums that cannot overflow, and their scaling by Q10 factors.
#pragma once

#include "contract/blas.hpp"
#include "ops/blas/blas.hpp"

#include <atomic>
#include <bit>
#include <nkernels/blas.h>

namespace nk::blas {

__extension__ using Unsigned128 = unsigned __int128;
__extension__ using Signed128 = __int128;

// Whether `count` products of such magnitudes always sum to at most `most`.
inline bool sums_within(uint64_t left, uint64_t right, size_t count, uint64_t most = INT64_MAX) {
    return !__builtin_mul_overflow(left, right, &left) && !__builtin_mul_overflow(left, count, &left) && left <= most;
}

// 192 bits of two's complement, which hold any sum of 2^63 products of i64.
struct ExactSum {
    uint64_t words[3]; // the lowest first

    void add(Signed128 term, int shift = 0) {
        const auto top = static_cast<uint64_t>(term >> (shift == 0 ? 127 : 128 - shift));
        const Unsigned128 low = static_cast<Unsigned128>(term) << shift;
        *this += {{static_cast<uint64_t>(low), static_cast<uint64_t>(low >> 64), top}};
    }
    void operator+=(const ExactSum &other) {
        const Unsigned128 sum = low() + other.low();
        *this = {{static_cast<uint64_t>(sum), static_cast<uint64_t>(sum >> 64),
                  words[2] + other.words[2] + (sum < low() ? 1 : 0)}};
    }
    [[nodiscard]] Unsigned128 low() const { return Unsigned128{words[1]} << 64 | words[0]; }
};

// Computes (alpha source + beta target) / 1024, rounded toward zero, plus the target if `adds`.
class Scaling {
  public:
    // A power of two that the factors share with 1024 cancels, which leaves more room below 2^63.
    Scaling(const void *alpha, const void *beta, bool adds)
        : factors_{alpha != nullptr ? load<int64_t>(alpha) : int64_t{NK_Q10_ONE},
                   beta != nullptr ? load<int64_t>(beta) : 0, 0, adds} {
        const int common = std::countr_zero(static_cast<uint64_t>(factors_.alpha | factors_.beta | NK_Q10_ONE));
        factors_ = {factors_.alpha >> common, factors_.beta >> common, 10 - common, adds};
    }

    [[nodiscard]] const IntegerFactors &factors() const { return factors_; }
    [[nodiscard]] bool reads_target() const { return factors_.beta != 0 || factors_.adds; }

    // Whether nothing overflows i64 on the way, for operands within these bounds.
    [[nodiscard]] bool is_narrow(uint64_t source, uint64_t target) const {
        const Unsigned128 scaled = Unsigned128{source} * magnitude(factors_.alpha);
        const Unsigned128 old = Unsigned128{target} * (magnitude(factors_.beta) + (factors_.adds ? 1 : 0));
        return scaled <= INT64_MAX && scaled + old <= INT64_MAX;
    }

    // Computes the new value of the target's element at `old`. Returns false if that does not fit i64.
    bool apply(const ExactSum &source, const Byte *old, int64_t &result) const {
        const int64_t target = reads_target() ? load<int64_t>(old) : 0;
        Signed128 total = Signed128{target} * factors_.beta;
        if (factors_.alpha != 0) {
            // The other term is at most 2^126, so it cannot bring back a product of 2^127 or more.
            const bool is_negative = static_cast<int64_t>(source.words[1]) < 0;
            Unsigned128 product = is_negative ? 0 - source.low() : source.low();
            if (source.words[2] != (is_negative ? UINT64_MAX : 0) ||
                __builtin_mul_overflow(product, Unsigned128{magnitude(factors_.alpha)}, &product) ||
                product >> 127 != 0)
                return false;
            const auto term = static_cast<Signed128>(is_negative != (factors_.alpha < 0) ? 0 - product : product);
            if (__builtin_add_overflow(total, term, &total)) return false;
        }
        total = (total + (total < 0 ? (1 << factors_.shift) - 1 : 0)) >> factors_.shift;
        return !__builtin_add_overflow(total, factors_.adds ? target : 0, &result);
    }

    // Does `apply` to a row of i64 or of exact sums, and stores the results if `writes`. Returns the index of the first
    // that does not fit, or `count` if all do.
    template <class Source>
    size_t apply_to_row(const Byte *source, size_t count, Byte *target, bool writes) const {
        for (size_t index = 0; index < count; ++index) {
            ExactSum sum{};
            if constexpr (std::is_same_v<Source, ExactSum>)
                sum = load<ExactSum>(source + index * sizeof sum);
            else
                sum.add(load<int64_t>(source + 8 * index));
            int64_t result = 0;
            if (!apply(sum, target + 8 * index, result)) return index;
            if (writes) store(target + 8 * index, result);
        }
        return count;
    }

  private:
    IntegerFactors factors_;
};

// The first element, in row-major order, that any worker found not to fit.
class FirstOverflow {
  public:
    void note(size_t index) {
        for (size_t seen = first_; index < seen && !first_.compare_exchange_weak(seen, index);) {
        }
    }
    [[nodiscard]] Status status(const char *name) const {
        if (first_ == SIZE_MAX) return NK_SUCCESS;
        return NK_FAIL(NK_ERROR_OVERFLOW, "element %zu of %s overflows i64, so nothing was written", first_.load(),
                       name);
    }

  private:
    std::atomic<size_t> first_{SIZE_MAX};
};

Status integer_gemm(const Blas &blas, const Gemm &job);

} // namespace nk::blas
