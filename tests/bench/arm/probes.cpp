// The probes for AArch64. The peak loops are assembly, so that they hold exactly an engine's instructions whatever a
// compiler would make of products that never change.
#include "../probes.hpp"

#include "../read_streams.hpp"

#include <array>
#include <cstdint>

namespace bench {
namespace {

// Registers 0 to 19 are the sums, enough for a latency of 5 cycles on 4 pipes. 20 to 29 hold what is on its way to a
// sum, and 30 and 31 are the operands. `steps` adds to ten sums, whose numbers start with the digit that it is given.
#define NK_PEAK_LOOP(steps, ...)                                                                                       \
    [](const std::byte *operands, size_t iterations) {                                                                 \
        asm volatile(NK_BEFORE NK_FOUR_TIMES(steps("", __VA_ARGS__) steps("1", __VA_ARGS__)) "subs %0, %0, 1\nb.ne 1b" \
                     : "+&r"(iterations)                                                                               \
                     : "r"(operands)                                                                                   \
                     : "cc", "memory", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11",       \
                       "v12", "v13", "v14", "v15", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24",      \
                       "v25", "v26", "v27", "v28", "v29", "v30", "v31");                                               \
    }
#define NK_FOUR_TIMES(text) text text text text
#define NK_BEFORE                                                                                                      \
    NK_TEN("ldr q\\n, [%1, 16*\\n]\nldr q1\\n, [%1, 16*1\\n]")                                                         \
    "ldp q30, q31, [%1, 16*30]\n.p2align 6\n1:\n"

// Ten independent instructions in a row, so that a core that runs in order never waits for a result. \n is the last
// digit of a register's number, and \() keeps the dot out of that name.
#define NK_TEN(instruction) ".irp n,0,1,2,3,4,5,6,7,8,9\n" instruction "\n.endr\n"
#define NK_VECTOR(tens, lanes) " v" tens "\\n\\()." lanes
#define NK_APPLY(tens, instruction, results, lanes)                                                                    \
    NK_TEN(instruction NK_VECTOR(tens, results) ", v30." lanes ", v31." lanes)
// An extension's instruction on 128 bits, by its encoding: this file is built for every CPU, and clang 14 has no
// directive that allows bfdot in one place.
#define NK_ENCODED(tens, opcode) NK_TEN(".inst " opcode " + (31 << 16) + (30 << 5) + " tens "\\n")
#define NK_BFDOT "0x6e40fc00"
#define NK_SDOT "0x4e809400"
#define NK_UNFUSED(tens, lanes)                                                                                        \
    NK_APPLY("2", "fmul", lanes, lanes)                                                                                \
    NK_TEN("fadd" NK_VECTOR(tens, lanes) "," NK_VECTOR(tens, lanes) "," NK_VECTOR("2", lanes))
#define NK_COUNT_BITS(tens, sums, lanes)                                                                               \
    NK_APPLY("2", "and", lanes, lanes)                                                                                 \
    NK_TEN("cnt" NK_VECTOR("2", lanes) "," NK_VECTOR("2", lanes))                                                      \
    NK_TEN("uadalp" NK_VECTOR(tens, sums) "," NK_VECTOR("2", lanes))

constexpr double steps_per_iteration = 4 * 20;

enum class Path { portable, neon, neondot, neonbf16 };

Path path_named(std::string_view name) {
    if (name == "neonbf16") return Path::neonbf16;
    if (name == "neondot") return Path::neondot;
    return name == "neon" ? Path::neon : Path::portable;
}

struct Engine {
    Path path; // the first path that has it
    std::string_view name;
    double products; // in one step
    decltype(PeakProbe::run) run;
};

// From the fastest down: the first that a path has is its peak.
constexpr std::array engines{
    Engine{Path::neonbf16, "bf16", 8, NK_PEAK_LOOP(NK_ENCODED, NK_BFDOT)},
    Engine{Path::neondot, "i8", 16, NK_PEAK_LOOP(NK_ENCODED, NK_SDOT)},
    Engine{Path::neon, "f64", 2, NK_PEAK_LOOP(NK_APPLY, "fmla", "2d", "2d")},
    Engine{Path::neon, "f32", 4, NK_PEAK_LOOP(NK_APPLY, "fmla", "4s", "4s")},
    Engine{Path::portable, "f64", 2, NK_PEAK_LOOP(NK_UNFUSED, "2d")},
    Engine{Path::portable, "f32", 4, NK_PEAK_LOOP(NK_UNFUSED, "4s")},
    Engine{Path::portable, "bits", 128, NK_PEAK_LOOP(NK_COUNT_BITS, "8h", "16b")},
    Engine{Path::portable, "i16", 4, NK_PEAK_LOOP(NK_APPLY, "smlal", "4s", "4h")},
    // The low 64 bits of a product of 64-bit integers take three products of halves.
    Engine{Path::portable, "i64", 2.0 / 3, NK_PEAK_LOOP(NK_APPLY, "umlal", "2d", "2s")},
};

template <size_t... streams>
std::vector<ReadProbe> readers() {
    using Vector = std::int64_t __attribute__((vector_size(16)));
    return {read_streams<Vector, streams, 0>..., read_streams<Vector, streams, prefetch_bytes / streams>...};
}

} // namespace

std::optional<PeakProbe> peak_probe(std::string_view path, std::string_view engine) {
    for (const Engine &candidate : engines)
        if (candidate.name == engine && candidate.path <= path_named(path))
            return PeakProbe{candidate.run, 2 * steps_per_iteration * candidate.products};
    return std::nullopt;
}

std::vector<ReadProbe> read_probes(std::string_view) { return readers<1, 2, 4, 8>(); }

} // namespace bench
