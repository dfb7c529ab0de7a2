// Arguments on the heap, each of just its size so that the address sanitizer sees any access past it, and the judging
// of a call's status.
#pragma once

#include "choices.hpp"

#include <nkernels/nkernels.h>

namespace fuzz {

// Keeps a run short, and a pack within one checksum's chunk.
inline constexpr size_t largest_buffer = size_t{96} << 10;

// Thrown for an argument beyond largest_buffer.
struct TooLarge {};

// Runs the steps one by one, and gives up each at an argument that is too large.
template <class... Step>
void attempt(const Step &...steps) {
    const auto run = [](const auto &step) {
        try {
            step();
        } catch (const TooLarge &) {
        }
    };
    (run(steps), ...);
}

// Throws TooLarge on overflow.
size_t times(size_t a, size_t b);

// Starts with noise, of a kind that `choices` picks.
class Heap {
  public:
    Heap(Choices &choices, size_t bytes);
    Heap(Heap &&other) noexcept;
    ~Heap();

    [[nodiscard]] std::uint8_t *data() const { return data_; }
    [[nodiscard]] size_t size() const { return size_; }

  private:
    size_t size_;
    std::uint8_t *data_;
};

template <class Element>
class Array : public Heap {
  public:
    Array(Choices &choices, size_t count) : Heap(choices, times(count, sizeof(Element))) {}

    template <class Make>
    Array(Choices &choices, size_t count, const Make &make) : Array(choices, count) {
        for (size_t index = 0; index < count; ++index) get()[index] = static_cast<Element>(make(index));
    }

    [[nodiscard]] Element *get() const { return reinterpret_cast<Element *>(data()); }
    Element &operator[](size_t index) const { return get()[index]; }
};

// The boundaries of `count` segments that end at `total`, of which a few are spoiled.
template <class Offset>
Array<Offset> make_offsets(Choices &choices, size_t count, size_t total) {
    size_t reached = 0;
    return {choices, count + 1, [&](size_t index) {
                if (index != 0 || choices.one_in(8)) reached += choices.below(total - reached + 1);
                return choices.spoiled(index == count ? total : reached, 32);
            }};
}

// A matrix without gaps, for reading or writing.
struct Dense {
    Heap bytes;
    nk_matrix_t in;
    nk_output_t out;

    Dense(Choices &choices, nk_type_t type, size_t rows, size_t columns);
};

// Ids of i32 or i64 from `lowest` to below `end`, of which a few are spoiled.
Dense make_ids(Choices &choices, nk_type_t type, size_t rows, size_t columns, std::int64_t lowest, size_t end);

nk_type_t any_element_type(Choices &choices);
nk_type_t any_byte_type(Choices &choices); // of 8 bits or more
nk_type_t any_real_type(Choices &choices); // f32, bf16 or f16
nk_type_t any_cache_type(Choices &choices);

// Some of the `allowed` flags, and some way to share out the work. No thread starts, so every run can be repeated.
struct Options : nk_options_t {
    explicit Options(Choices &choices, nk_flags_t allowed = 0);
    [[nodiscard]] const nk_options_t *get() const { return this; }
};

[[noreturn]] void fail(const char *call, const char *why);

// Whether the call succeeded. Fails on a status that no small arguments may cause.
bool judge(const char *call, nk_status_t status);

// Prints how often each call has succeeded. Whether they all have, at least once.
bool report_calls();

} // namespace fuzz

#define CALL(function, ...) fuzz::judge(#function, function(__VA_ARGS__))
