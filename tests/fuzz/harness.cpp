#include "harness.hpp"

#include "support/catalog.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace fuzz {
namespace {

constexpr size_t noise_starts = 256;

// Any bits, which have NaNs among them, and bits that are finite in every float type.
struct Noise {
    std::uint8_t any[largest_buffer + noise_starts];
    std::uint8_t finite[largest_buffer + noise_starts];

    Noise() {
        for (size_t index = 0; index < sizeof any; ++index) {
            any[index] = static_cast<std::uint8_t>((index * index * index * 0x9E3779B97F4A7C15) >> 56);
            finite[index] = static_cast<std::uint8_t>((any[index] & 0x8F) | 0x30);
        }
    }
};

size_t require_small(size_t bytes) {
    if (bytes > largest_buffer) throw TooLarge{};
    return bytes;
}

size_t row_bytes(nk_type_t type, size_t columns) {
    const size_t bits = times(columns, nk_type_bits(type));
    return bits / 8 + (bits % 8 != 0 ? 1 : 0);
}

void run_backwards(void * /*host*/, size_t count, nk_task_t task, void *context) {
    while (count != 0) task(context, --count);
}

struct Tally {
    const char *call;
    size_t made;
    size_t succeeded;
};

// More than the library has general calls.
Tally tallies[128];

} // namespace

size_t times(size_t a, size_t b) {
    size_t product = 0;
    if (__builtin_mul_overflow(a, b, &product)) throw TooLarge{};
    return product;
}

Heap::Heap(Choices &choices, size_t bytes) : size_(require_small(bytes)), data_(new std::uint8_t[bytes]) {
    static const Noise noise;
    const size_t kind = choices.below(4);
    if (kind == 3)
        std::memset(data_, choices.among({0x00, 0xFF, 0x7F, 0x80}), bytes);
    else
        std::memcpy(data_, (kind == 2 ? noise.any : noise.finite) + choices.below(noise_starts), bytes);
}

Heap::Heap(Heap &&other) noexcept : size_(other.size_), data_(other.data_) { other.data_ = nullptr; }

Heap::~Heap() { delete[] data_; }

Dense::Dense(Choices &choices, nk_type_t type, size_t rows, size_t columns)
    : bytes(choices, times(rows, row_bytes(type, columns))) {
    const auto stride = static_cast<std::ptrdiff_t>(row_bytes(type, columns));
    in = {bytes.data(), type, NK_STORAGE_STRIDED, rows, columns, stride, 0, 0};
    out = {bytes.data(), type, 0, rows, columns, stride, 0};
}

Dense make_ids(Choices &choices, nk_type_t type, size_t rows, size_t columns, std::int64_t lowest, size_t end) {
    Dense ids(choices, type, rows, columns);
    const size_t width = nk_type_bits(type) / 8;
    const auto first = static_cast<size_t>(lowest);
    for (size_t at = 0; at < ids.bytes.size(); at += width) {
        const size_t id = choices.spoiled(first + choices.below(end - first), 128);
        std::memcpy(ids.bytes.data() + at, &id, width); // the low bytes come first
    }
    return ids;
}

nk_type_t any_element_type(Choices &choices) {
    static const std::vector<nk_type_t> types = catalog::packable_types();
    return choices.among(types);
}

nk_type_t any_byte_type(Choices &choices) {
    static const std::vector<nk_type_t> types = catalog::whole_bytes(catalog::packable_types());
    return choices.among(types);
}

nk_type_t any_real_type(Choices &choices) { return choices.among({NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16}); }

nk_type_t any_cache_type(Choices &choices) {
    return choices.among({NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16, NK_TYPE_E4M3, NK_TYPE_I8});
}

Options::Options(Choices &choices, nk_flags_t allowed) : nk_options_t{} {
    static constexpr nk_executor_t serial{run_backwards, nullptr, 3};
    size = sizeof(nk_options_t);
    if (choices.one_in(4)) flags = allowed & choices.byte();
    if (choices.one_in(4)) executor = &serial;
    if (choices.one_in(8)) progress = [](void *, double) { return 0; };
    if (choices.one_in(8)) {
        parts = 2 + choices.below(4);
        part = choices.below(parts);
    }
}

void fail(const char *call, const char *why) {
    std::fprintf(stderr, "%s %s. The last error: %s\n", call, why, nk_last_error());
    std::abort();
}

bool judge(const char *call, nk_status_t status) {
    if (nk_status_is_valid(status) == 0) fail(call, "gave no status");
    if (status == NK_ERROR_OUT_OF_MEMORY) fail(call, "wanted a huge allocation");
    Tally *tally = tallies;
    while (tally->call != nullptr && tally->call != call && std::strcmp(tally->call, call) != 0) ++tally;
    *tally = {call, tally->made + 1, tally->succeeded + (status == NK_SUCCESS ? 1 : 0)};
    return status == NK_SUCCESS;
}

bool report_calls() {
    bool all_have = true;
    for (const Tally *tally = tallies; tally->call != nullptr; ++tally) {
        std::printf("%-32s %7zu of %7zu succeeded\n", tally->call, tally->succeeded, tally->made);
        all_have &= tally->succeeded != 0;
    }
    return all_have;
}

} // namespace fuzz
