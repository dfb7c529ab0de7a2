#include "tile_traps.hpp"

#include "matrix_unit.hpp"

#include <ucontext.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

// Catch2 takes SIGILL for the length of each test. The linker's --wrap sends its calls here, and ours past this.
extern "C" int real_sigaction(int, const struct sigaction *, struct sigaction *) __asm__("__real_sigaction");
extern "C" int wrapped_sigaction(int, const struct sigaction *, struct sigaction *) __asm__("__wrap_sigaction");

namespace model {
namespace {

constinit thread_local MatrixUnit unit;
constinit thread_local std::size_t product_count = 0;
constinit std::atomic<int> configured_units = 0;
constinit bool is_trapping = false;

[[noreturn]] void fail(const char *reason) {
    std::fprintf(stderr, "The model of AMX faults: %s.\n", reason);
    std::abort();
}

// The prefix that VEX.pp stands for. On byte products, the four are in the order of TileProduct.
enum Prefix : unsigned { no_prefix, prefix_66, prefix_f3, prefix_f2 };

struct Instruction {
    unsigned opcode = 0;
    unsigned prefix = no_prefix;
    unsigned first = 0;  // ModRM.reg
    unsigned second = 0; // ModRM.rm, unless that is memory
    unsigned third = 0;  // VEX.vvvv
    bool has_memory = false;
    bool has_index_byte = false;
    greg_t base = 0;  // with the displacement
    greg_t index = 0; // scaled; a tile's load or store takes it as the stride
    const uint8_t *end = nullptr;
};

template <class Value>
Value take(const uint8_t *&code) {
    Value value;
    std::memcpy(&value, code, sizeof value);
    code += sizeof value;
    return value;
}

greg_t general_register(const greg_t *registers, unsigned number) {
    constexpr int slots[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                             REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    return registers[slots[number]];
}

// Every tile instruction is VEX.128.0F38.W0 in three bytes, an opcode and ModRM. Others come back without an `end`.
Instruction decode(const greg_t *registers) {
    const auto *code = reinterpret_cast<const uint8_t *>(registers[REG_RIP]);
    while (*code == 0x2E) ++code; // the assembler aligns branches with CS prefixes, which do nothing
    if (code[0] != 0xC4 || (code[1] & 0x1F) != 2 || (code[2] & 0x84) != 0) return {};
    if (code[3] != 0x49 && code[3] != 0x4B && code[3] != 0x5C && code[3] != 0x5E) return {};
    // VEX holds the fourth bits of three register numbers, inverted.
    const unsigned first_high = ~code[1] >> 4 & 8;
    const unsigned index_high = ~code[1] >> 3 & 8;
    const unsigned base_high = ~code[1] >> 2 & 8;
    const unsigned mode = code[4] >> 6;
    unsigned base = code[4] & 7;
    Instruction instruction{.opcode = code[3],
                            .prefix = code[2] & 3U,
                            .first = first_high | (code[4] >> 3 & 7),
                            .second = base_high | base,
                            .third = ~code[2] >> 3 & 15U,
                            .has_memory = mode != 3,
                            .has_index_byte = mode != 3 && base == 4};
    code += 5;
    if (instruction.has_index_byte) {
        const unsigned byte = take<uint8_t>(code);
        const unsigned index = index_high | (byte >> 3 & 7);
        if (index != 4) instruction.index = general_register(registers, index) << (byte >> 6); // rsp means none
        base = byte & 7;
    }
    if (mode == 0 && base == 5) { // no base register: absolute after an index byte, and otherwise relative to the end
        instruction.base = take<int32_t>(code);
        if (!instruction.has_index_byte) instruction.base += reinterpret_cast<greg_t>(code);
    } else if (instruction.has_memory) {
        instruction.base = general_register(registers, base_high | base);
        if (mode == 1) instruction.base += take<int8_t>(code);
        if (mode == 2) instruction.base += take<int32_t>(code);
    }
    instruction.end = code;
    return instruction;
}

void configure(const Configuration &shapes) {
    if (unit.is_configured() && shapes.palette != 0) fail("the previous configuration was not released");
    configured_units -= unit.is_configured();
    unit.configure(shapes);
    configured_units += unit.is_configured();
}

void execute(const Instruction &instruction) {
    const auto &[opcode, prefix, first, second, third, has_memory, has_index_byte, base, index, end] = instruction;
    if (!has_memory && (opcode == 0x5E || (opcode == 0x5C && prefix == prefix_f3))) {
        ++product_count;
        return unit.multiply_add(opcode == 0x5E ? TileProduct(prefix) : TileProduct::bf16, first, second, third);
    }
    if (opcode == 0x4B && has_index_byte && third == 0) {
        auto *memory = reinterpret_cast<std::byte *>(base);
        if (prefix == prefix_f2 || prefix == prefix_66) return unit.load(first, memory, index); // 66 is a cache hint
        if (prefix == prefix_f3) return unit.store(first, memory, index);
    }
    if (opcode == 0x49 && third == 0) {
        if (prefix == prefix_f2 && !has_memory && second == 0) return unit.zero(first);
        if (prefix == no_prefix && first == 0 && !has_memory && second == 0) return configure({}); // tilerelease
        if (prefix == no_prefix && first == 0 && has_memory) {
            const auto *memory = reinterpret_cast<const uint8_t *>(base + index);
            return configure(take<Configuration>(memory));
        }
    }
    fail("the instruction is not modelled");
}

void on_illegal_instruction(int, siginfo_t *, void *context) {
    greg_t *registers = static_cast<ucontext_t *>(context)->uc_mcontext.gregs;
    Instruction instruction = decode(registers);
    if (instruction.end == nullptr) fail("the illegal instruction is not one on tiles");
    try {
        // A trap costs far more than an instruction, so it takes all those that follow directly.
        for (; instruction.end != nullptr; instruction = decode(registers)) {
            execute(instruction);
            registers[REG_RIP] = reinterpret_cast<greg_t>(instruction.end);
        }
    } catch (const Fault &fault) {
        fail(fault.reason);
    }
}

[[gnu::destructor]] void check_released() {
    if (configured_units != 0) fail("a configuration is still loaded at the end");
}

} // namespace

void trap_tile_instructions() {
    struct sigaction action {};
    action.sa_sigaction = on_illegal_instruction;
    action.sa_flags = SA_SIGINFO;
    real_sigaction(SIGILL, &action, nullptr);
    is_trapping = true;
}

std::size_t tile_product_count() { return product_count; }

} // namespace model

int wrapped_sigaction(int number, const struct sigaction *action, struct sigaction *previous) {
    return real_sigaction(number, number == SIGILL && model::is_trapping ? nullptr : action, previous);
}
