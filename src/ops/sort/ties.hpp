// Keeps a sort of bare keys stable. The only floats that are equal and yet differ are the zeros and the NaNs. If a row
// has any whose bits its keys lose, all of them are set aside in their order, and later written over their two runs in
// the sorted row.
#pragma once

#include "ops/sort/radix.hpp"
#include "ops/tensor.hpp"

#include <limits>

namespace nk::sort {

template <class Key>
class Ties {
  public:
    // `room` holds a row. The zeros fill it from the front and the NaNs from the back.
    explicit Ties(Key *room) : room_(room) {}

    void set_aside(const Dense &source, Worker &worker) {
        using Float = std::conditional_t<sizeof(Key) == sizeof(float), float, double>;
        constexpr auto infinity = std::bit_cast<Key>(std::numeric_limits<Float>::infinity());
        for_pieces(source.columns, worker, [this, source](Range piece) {
            Counts counts = counts_; // a copy that stays in registers
            for (size_t index = piece.begin; index < piece.end; ++index) {
                const auto bits = load<Key>(source.at(0, index));
                const Key magnitude = bits & std::numeric_limits<Key>::max();
                // Both places are free, so writing to them every time saves a branch.
                room_[counts.zeros] = room_[source.columns - 1 - counts.nans] = bits;
                counts.zeros += static_cast<size_t>(magnitude == 0);
                counts.nans += static_cast<size_t>(magnitude > infinity);
                counts.positives += static_cast<size_t>(bits > 0) & static_cast<size_t>(bits <= infinity);
            }
            counts_ = counts;
        });
    }

    void put_back(const Dense &target, bool descends) const {
        const auto [zeros, nans, positives] = counts_;
        const size_t length = target.columns;
        const size_t first_zero = descends ? nans + positives : length - nans - positives - zeros;
        const size_t first_nan = descends ? 0 : length - nans;
        for (size_t index = 0; index < zeros; ++index) store(target.at(0, first_zero + index), room_[index]);
        for (size_t index = 0; index < nans; ++index) store(target.at(0, first_nan + index), room_[length - 1 - index]);
    }

  private:
    struct Counts {
        size_t zeros = 0;
        size_t nans = 0;
        size_t positives = 0;
    };

    Key *room_;
    Counts counts_;
};

} // namespace nk::sort
