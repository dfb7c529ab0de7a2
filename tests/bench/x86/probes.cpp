// The probes for x86-64. The peak loops are assembly, so that they hold exactly an engine's instructions whatever a
// compiler would make of products that never change. The read loops are inlined into one entry point per width.
#include "../probes.hpp"

#include "../read_streams.hpp"

#include <array>
#include <cstdint>

namespace bench {
namespace {

// Registers 0 to 11 are the sums, enough for a latency of 6 cycles on 2 ports. 12 and 13 are the operands, 14 is a
// constant, and 15 a product. `step` is the instructions that add to the sum whose number is \n. The branch is
// aligned because Skylake does not cache the decoded instructions around one that crosses a 32-byte boundary.
#define NK_PEAK_LOOP(move, prefix, step, finish)                                                                       \
    [](const std::byte *operands, size_t iterations) {                                                                 \
        asm volatile(".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14\n" move " 64*\\n(%1), %%" prefix "\\n\n.endr\n"        \
                     ".p2align 6\n1:\n.rept 8\n.irp n,0,1,2,3,4,5,6,7,8,9,10,11\n" step "\n.endr\n.endr\n"             \
                     ".p2align 4\ndec %0\njnz 1b\n" finish                                                             \
                     : "+&r"(iterations)                                                                               \
                     : "r"(operands)                                                                                   \
                     : "cc", "memory", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", \
                       "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "rax", "rdx");                            \
    }
#define NK_SSE_LOOP(move, multiply, add)                                                                               \
    NK_PEAK_LOOP(move, "xmm", move " %%xmm12, %%xmm15;" multiply " %%xmm13, %%xmm15;" add " %%xmm15, %%xmm\\n", "")
#define NK_AVX_LOOP(prefix, step) NK_PEAK_LOOP("vmovups", prefix, step, "vzeroupper")
#define NK_APPLY(instruction, prefix, first, second, target)                                                           \
    instruction " %%" prefix first ", %%" prefix second ", %%" prefix target ";"
#define NK_FUSED_LOOP(prefix, instruction) NK_AVX_LOOP(prefix, NK_APPLY(instruction, prefix, "12", "13", "\\n"))
#define NK_WORDS(prefix, first, second)                                                                                \
    NK_APPLY("vpmaddwd", prefix, first, second, "15") NK_APPLY("vpaddd", prefix, "15", "\\n", "\\n")
#define NK_BYTES(prefix) NK_APPLY("vpmaddubsw", prefix, "12", "13", "15") NK_WORDS(prefix, "14", "15")
#define NK_SHORT_BYTES(prefix)                                                                                         \
    NK_APPLY("vpmaddubsw", prefix, "12", "13", "15") NK_APPLY("vpaddw", prefix, "15", "\\n", "\\n")
#define NK_LOOK_UP NK_APPLY("vpermd", "zmm", "12", "13", "15") NK_APPLY("vpaddd", "zmm", "15", "\\n", "\\n")
#define NK_LOOK_UP_PAIRS NK_APPLY("vpermilps", "ymm", "12", "13", "15") NK_APPLY("vaddps", "ymm", "15", "\\n", "\\n")

// The ways to count the bits of an AND. With three-input logic, a carry-save adder takes 2 instructions for a vector
// and is about as fast as looking nibbles up. Without, it takes 5 and loses to that: three lookups serve two rows each,
// and five more instructions sum them.
#define NK_COUNT_BITS "vpandq %%zmm12, %%zmm13, %%zmm15; vpopcntq %%zmm15, %%zmm15; vpaddq %%zmm15, %%zmm\\n, %%zmm\\n"
#define NK_CARRY_SAVE_TERNARY                                                                                          \
    "vpandq %%zmm12, %%zmm13, %%zmm15; vpternlogq $0x96, %%zmm14, %%zmm15, %%zmm\\n;"                                  \
    "vpternlogq $0xe8, %%zmm14, %%zmm\\n, %%zmm15"
#define NK_COUNT_NIBBLES                                                                                               \
    "vpshufb %%ymm12, %%ymm13, %%ymm15; vpshufb %%ymm13, %%ymm12, %%ymm14; vpaddb %%ymm14, %%ymm15, %%ymm15;"          \
    "vpshufb %%ymm12, %%ymm12, %%ymm14; vpaddb %%ymm14, %%ymm15, %%ymm15; vpaddb %%ymm15, %%ymm\\n, %%ymm\\n;"         \
    "vpsrlw $4, %%ymm15, %%ymm15; vpaddb %%ymm15, %%ymm\\n, %%ymm\\n"
#define NK_CARRY_SAVE_SSE                                                                                              \
    "movdqa %%xmm12, %%xmm15; pand %%xmm13, %%xmm15; pxor %%xmm14, %%xmm15; pxor %%xmm15, %%xmm\\n;"                   \
    "pand %%xmm\\n, %%xmm15; pand %%xmm14, %%xmm15; por %%xmm13, %%xmm15"

// The low 64 bits of a product of 64-bit integers, added to a sum. Some cores would make vpmullq wait for its target,
// so that is cleared. Without vpmullq it takes three products of halves, and on 128 bits those lose to one scalar imul.
#define NK_QUADWORDS                                                                                                   \
    "vpxor %%xmm15, %%xmm15, %%xmm15; vpmullq %%zmm12, %%zmm13, %%zmm15; vpaddq %%zmm15, %%zmm\\n, %%zmm\\n"
#define NK_HALVES "vpmuludq %%ymm12, %%ymm13, %%ymm15; vpaddq %%ymm15, %%ymm\\n, %%ymm\\n"
#define NK_SCALAR_QUADWORD "mov %1, %%rax; imul %0, %%rax; add %%rax, %%rdx"

// Eight tiles of 16 rows of 64 bytes. Tiles 0 to 3 are the sums, enough for a latency of 52 cycles at one instruction
// in 16, and 4 and 5 are the operands. The library has asked the kernel for the permission, since its path is amx.
struct alignas(64) TileShapes {
    std::array<uint8_t, 16> palette{1};
    std::array<uint16_t, 16> row_bytes{64, 64, 64, 64, 64, 64, 64, 64};
    std::array<uint8_t, 16> rows{16, 16, 16, 16, 16, 16, 16, 16};
};
constexpr TileShapes full_tiles;
#define NK_TILE_LOOP(instruction)                                                                                      \
    [](const std::byte *operands, size_t iterations) {                                                                 \
        asm volatile("ldtilecfg %3\ntileloadd (%1,%2), %%tmm4\ntileloadd (%1,%2), %%tmm5\n"                            \
                     "1:\n.irp n,0,1,2,3\n" instruction " %%tmm4, %%tmm5, %%tmm\\n\n.endr\n"                           \
                     "dec %0\njnz 1b\ntilerelease"                                                                     \
                     : "+&r"(iterations)                                                                               \
                     : "r"(operands), "r"(size_t{64}), "m"(full_tiles)                                                 \
                     : "cc", "memory");                                                                                \
    }

constexpr double steps_per_iteration = 8 * 12;
constexpr double tile_share = 4 / steps_per_iteration; // a loop on tiles has only four steps
constexpr double carry_save_share = 3 / 3.1;           // the rest of the time goes to counting the last carries

// The AVX-512 paths lack avxvnni's instruction, so they must have an engine of their own for each of its engines.
enum class Path { portable, avx2, avxvnni, avx512, avx512vnni, avx512bf16, amx };

Path path_named(std::string_view name) {
    if (name == "amx") return Path::amx;
    if (name == "avx512bf16") return Path::avx512bf16;
    if (name == "avx512vnni") return Path::avx512vnni;
    if (name == "avx512") return Path::avx512;
    if (name == "avxvnni") return Path::avxvnni;
    return name == "avx2" ? Path::avx2 : Path::portable;
}

struct Engine {
    Path path; // the first path that has it
    std::string_view name;
    double products; // in one step
    decltype(PeakProbe::run) run;
    bool counts_bits = false; // needs VPOPCNTDQ, which not every CPU of its path has
};

// From the fastest down: the first that a path has is its peak.
constexpr std::array engines{
    Engine{Path::amx, "amxi8", 16 * 16 * 64 * tile_share, NK_TILE_LOOP("tdpbssd")},
    Engine{Path::amx, "amxbf16", 16 * 16 * 32 * tile_share, NK_TILE_LOOP("tdpbf16ps")},
    Engine{Path::avx512bf16, "bf16", 32, NK_FUSED_LOOP("zmm", "vdpbf16ps")},
    Engine{Path::avx512vnni, "i8", 64, NK_FUSED_LOOP("zmm", "vpdpbusd")},
    Engine{Path::avx512vnni, "bits", 512, NK_AVX_LOOP("zmm", NK_COUNT_BITS), true},
    Engine{Path::avx512, "bits", 512 * carry_save_share, NK_AVX_LOOP("zmm", NK_CARRY_SAVE_TERNARY)},
    Engine{Path::avx512, "i8short", 64, NK_AVX_LOOP("zmm", NK_SHORT_BYTES("zmm"))},
    Engine{Path::avx512, "lookup", 64, NK_AVX_LOOP("zmm", NK_LOOK_UP)},
    Engine{Path::avx512, "f64", 8, NK_FUSED_LOOP("zmm", "vfmadd231pd")},
    Engine{Path::avx512, "f32", 16, NK_FUSED_LOOP("zmm", "vfmadd231ps")},
    Engine{Path::avx512, "i64", 8, NK_AVX_LOOP("zmm", NK_QUADWORDS)},
    Engine{Path::avx512, "i16", 32, NK_AVX_LOOP("zmm", NK_WORDS("zmm", "12", "13"))},
    Engine{Path::avx512, "i8", 64, NK_AVX_LOOP("zmm", NK_BYTES("zmm"))},
    Engine{Path::avxvnni, "i8", 32, NK_FUSED_LOOP("ymm", "%{vex%} vpdpbusd")},
    Engine{Path::avx2, "bits", 3 * 2 * 128, NK_AVX_LOOP("ymm", NK_COUNT_NIBBLES)},
    Engine{Path::avx2, "lookup", 16, NK_AVX_LOOP("ymm", NK_LOOK_UP_PAIRS)},
    Engine{Path::avx2, "i8short", 32, NK_AVX_LOOP("ymm", NK_SHORT_BYTES("ymm"))},
    Engine{Path::avx2, "f64", 4, NK_FUSED_LOOP("ymm", "vfmadd231pd")},
    Engine{Path::avx2, "f32", 8, NK_FUSED_LOOP("ymm", "vfmadd231ps")},
    Engine{Path::avx2, "i64", 4.0 / 3, NK_AVX_LOOP("ymm", NK_HALVES)},
    Engine{Path::avx2, "i16", 16, NK_AVX_LOOP("ymm", NK_WORDS("ymm", "12", "13"))},
    Engine{Path::avx2, "i8", 32, NK_AVX_LOOP("ymm", NK_BYTES("ymm"))},
    Engine{Path::portable, "bits", 128 * carry_save_share, NK_PEAK_LOOP("movdqu", "xmm", NK_CARRY_SAVE_SSE, "")},
    Engine{Path::portable, "f64", 2, NK_SSE_LOOP("movupd", "mulpd", "addpd")},
    Engine{Path::portable, "f32", 4, NK_SSE_LOOP("movups", "mulps", "addps")},
    Engine{Path::portable, "i64", 1, NK_PEAK_LOOP("movdqu", "xmm", NK_SCALAR_QUADWORD, "")},
    Engine{Path::portable, "i16", 8, NK_SSE_LOOP("movdqu", "pmaddwd", "paddd")},
};

template <size_t streams, size_t ahead>
struct Reader {
    using Vector16 = std::int64_t __attribute__((vector_size(16)));
    using Vector32 = std::int64_t __attribute__((vector_size(32)));
    using Vector64 = std::int64_t __attribute__((vector_size(64)));

    static void sse2(const std::byte *bytes, size_t size) { read_streams<Vector16, streams, ahead>(bytes, size); }
    [[gnu::target("avx2")]] static void avx2(const std::byte *bytes, size_t size) {
        read_streams<Vector32, streams, ahead>(bytes, size);
    }
    [[gnu::target("avx512f")]] static void avx512(const std::byte *bytes, size_t size) {
        read_streams<Vector64, streams, ahead>(bytes, size);
    }
    static ReadProbe on(Path path) {
        if (path >= Path::avx512) return avx512;
        return path >= Path::avx2 ? avx2 : sse2;
    }
};

template <size_t... streams>
std::vector<ReadProbe> readers(Path path) {
    return {Reader<streams, 0>::on(path)..., Reader<streams, prefetch_bytes / streams>::on(path)...};
}

} // namespace

std::optional<PeakProbe> peak_probe(std::string_view path, std::string_view engine) {
    for (const Engine &candidate : engines) {
        if (candidate.counts_bits && (path == "avx512" || !__builtin_cpu_supports("avx512vpopcntdq"))) continue;
        if (candidate.name == engine && candidate.path <= path_named(path))
            return PeakProbe{candidate.run, 2 * steps_per_iteration * candidate.products};
    }
    return std::nullopt;
}

std::vector<ReadProbe> read_probes(std::string_view path) { return readers<1, 2, 4, 8>(path_named(path)); }

} // namespace bench
