// Runs every target on the same pseudo-random inputs each time. It needs neither clang nor a library that reports its
// coverage, so it runs against any build. It also fails if some call never got past its checks.
#include "targets.hpp"

#include <cstdio>
#include <cstdlib>

int main(int count, char **arguments) {
    const unsigned long runs = count == 2 ? std::strtoul(arguments[1], nullptr, 10) : 0;
    if (runs == 0) {
        std::fputs("usage: nk-fuzz-seeded RUNS\n", stderr);
        return EXIT_FAILURE;
    }
    std::uint64_t state = 1;
    std::uint8_t input[1024];
    for (const fuzz::Target &target : fuzz::targets)
        for (unsigned long run = 0; run < runs; ++run) {
            for (std::uint8_t &byte : input) {
                state = state * 6364136223846793005 + 1442695040888963407; // Knuth's MMIX generator
                byte = static_cast<std::uint8_t>(state >> 56);
            }
            target.run(input, sizeof input);
        }
    return fuzz::report_calls() ? EXIT_SUCCESS : EXIT_FAILURE;
}
