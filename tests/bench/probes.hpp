// The loops that find the machine's limits, with the instructions of the library's path. One source per architecture.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

namespace bench {

/// Independent multiply-adds in registers.
struct PeakProbe {
    /// Reads its registers' first values from `operands`, which has `peak_operand_bytes` of the engine's type.
    void (*run)(const std::byte *operands, size_t iterations);
    double operations_per_iteration;
};

inline constexpr size_t peak_operand_bytes = 1024; // 16 registers of 64 bytes, or one AMX tile

/// Nothing if the path has no such engine.
std::optional<PeakProbe> peak_probe(std::string_view path, std::string_view engine);

/// Reads `size` bytes, a multiple of `read_granule`, and does next to nothing with them.
using ReadProbe = void (*)(const std::byte *bytes, size_t size);

inline constexpr size_t read_granule = 512; // a cache line for each of 8 streams

/// Ways to read memory. Which is the fastest depends on the machine.
std::vector<ReadProbe> read_probes(std::string_view path);

} // namespace bench
