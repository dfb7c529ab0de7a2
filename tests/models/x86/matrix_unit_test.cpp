// The model of AMX itself: what it refuses, how it rounds, and that real instructions reach it.
#include "matrix_unit.hpp"
#include "support/catch.hpp"
#include "support/products.hpp"
#include "tile_traps.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <bit>
#include <csignal>

namespace {

using model::Configuration;
using model::MatrixUnit;
using model::TileProduct;

// Tile 0 is the 2 x 1 product of tiles 1 and 2, three groups deep.
constexpr Configuration small = {1, 0, {}, {4, 12, 4}, {2, 2, 3}};

template <class Value>
std::byte *bytes_of(Value &value) {
    return reinterpret_cast<std::byte *>(&value);
}

void multiply(MatrixUnit &unit) { unit.multiply_add(TileProduct::ss, 0, 1, 2); }

void load(MatrixUnit &unit) {
    MatrixUnit::Tile memory{};
    unit.load(0, bytes_of(memory), MatrixUnit::most_row_bytes);
}

// Why `use` faults after a change to the small configuration.
std::string fault_of(void (*change)(Configuration &), void (*use)(MatrixUnit &) = multiply) {
    Configuration shapes = small;
    change(shapes);
    MatrixUnit unit;
    try {
        unit.configure(shapes);
        use(unit);
    } catch (const model::Fault &fault) {
        return fault.reason;
    }
    return "none";
}

void unchanged(Configuration &) {}

// `start` plus the products of six bf16 values with `factor`.
float bf16_sum(float start, const float (&values)[6], float factor = 1) {
    uint16_t left[6];
    for (std::size_t index = 0; index < 6; ++index) left[index] = std::bit_cast<uint32_t>(values[index]) >> 16;
    uint32_t right = (std::bit_cast<uint32_t>(factor) >> 16) * 0x10001;
    MatrixUnit unit;
    unit.configure(small);
    unit.load(0, bytes_of(start), 0);
    unit.load(1, bytes_of(left), 0);
    unit.load(2, bytes_of(right), 0);
    unit.multiply_add(TileProduct::bf16, 0, 1, 2);
    unit.store(0, bytes_of(start), 0);
    return start;
}

void load_small() { __asm__ volatile("ldtilecfg %0" : : "m"(small)); }

// Whether a program that runs `body` and exits is aborted.
bool aborts(void (*body)()) {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) {
        const rlimit no_core{};
        setrlimit(RLIMIT_CORE, &no_core);
        std::signal(SIGABRT, SIG_DFL); // Catch2 would report it
        close(STDERR_FILENO);
        body();
        std::exit(0);
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT;
}

} // namespace

TEST_CASE("The model refuses the configurations that the hardware does", "[matrix-unit][once]") {
    CHECK(fault_of(unchanged) == "none");
    CHECK(fault_of([](auto &shapes) { shapes.palette = 2; }) == "no such palette");
    CHECK(fault_of([](auto &shapes) { shapes.reserved[13] = 1; }) == "a reserved byte is set");
    CHECK(fault_of([](auto &shapes) { shapes.rows[8] = 1; }) == "a reserved byte is set");
    CHECK(fault_of([](auto &shapes) { shapes.row_bytes[15] = 4; }) == "a reserved byte is set");
    CHECK(fault_of([](auto &shapes) { shapes.rows[0] = 17; }) == "too many rows");
    CHECK(fault_of([](auto &shapes) { shapes.row_bytes[0] = 68; }) == "too many bytes in a row");
    CHECK(fault_of([](auto &shapes) { shapes.rows[7] = 1; }) == "a tile is empty in only one direction");
    CHECK(fault_of([](auto &shapes) { shapes.row_bytes[7] = 4; }) == "a tile is empty in only one direction");
}

TEST_CASE("The model refuses the operands that the hardware does", "[matrix-unit][once]") {
    CHECK(fault_of([](auto &shapes) { shapes.palette = 0; }) == "no configuration is loaded");
    CHECK(fault_of(unchanged, [](auto &unit) { unit.release(), load(unit); }) == "no configuration is loaded");
    CHECK(fault_of(unchanged, [](auto &unit) { unit.zero(3); }) == "the tile is not configured");
    CHECK(fault_of([](auto &shapes) { shapes.row_bytes[0] = 6; }, load) == "a row is not whole words");
    CHECK(fault_of([](auto &shapes) { shapes.start_row = 1; }, load) == "none");
    CHECK(fault_of([](auto &shapes) { shapes.start_row = 2; }, load) == "the start row is outside the tile");
    CHECK(fault_of([](auto &shapes) { shapes.rows[0] = 3; }) == "the rows disagree");
    CHECK(fault_of([](auto &shapes) { shapes.row_bytes[0] = 8; }) == "the columns disagree");
    CHECK(fault_of([](auto &shapes) { shapes.rows[2] = 4; }) == "the depths disagree");
    CHECK(fault_of(unchanged, [](auto &unit) { unit.multiply_add(TileProduct::ss, 0, 1, 1); }) ==
          "the three tiles are not distinct");
}

TEST_CASE("The model sums bf16 in the hardware's order, without subnormals", "[matrix-unit][once]") {
    constexpr float big = 0x1p24F; // adding 1 to it is lost
    CHECK(bf16_sum(0, {big, 1, 0, 1}) == big + 2);
    CHECK(bf16_sum(0, {big, 0, 1, 0, 1}) == big);
    CHECK(bf16_sum(big, {1, 1}) == big + 2);
    CHECK(bf16_sum(0, {0x1p-127F}, 4) == 0);
    CHECK(bf16_sum(0, {0x1p-126F, 0x1p-126F}, 0.5F) == 0);
    CHECK(bf16_sum(0x1p-127F, {0x1p-126F}) == 0x1p-126F);
}

TEST_CASE("Trapped instructions follow scaled indices and displacements", "[matrix-unit][once]") {
    uint32_t words[] = {1, 2, 3, 4, 5, 6};
    load_small();
    __asm__ volatile("lea -1000(%0), %%r13\n\tmov $2, %%r12\n\t"
                     "tileloadd 1000(%%r13,%%r12,4), %%tmm0\n\ttilestored %%tmm0, 20(%0,%1,1)\n\ttilerelease"
                     :
                     : "r"(words), "r"(-4L)
                     : "r12", "r13", "memory");
    CHECK(std::vector(words, words + 6) == std::vector<uint32_t>{1, 2, 3, 4, 3, 1});
}

TEST_CASE("A fault or a configuration that stays loaded ends the program", "[matrix-unit][once]") {
    CHECK_FALSE(aborts([] {
        load_small();
        __asm__ volatile("tilezero %tmm0\n\ttilerelease");
    }));
    CHECK(aborts([] { __asm__ volatile("tilezero %tmm0"); }));
    CHECK(aborts(load_small));
    CHECK(aborts([] {
        load_small();
        load_small();
        __asm__ volatile("tilerelease");
    }));
}

TEST_CASE("Every kernel that names the matrix unit reaches the model", "[matrix-unit][once]") {
    support::Random random(1);
    std::size_t reached = 0;
    for (const support::Kernel &kernel : support::kernels()) {
        if (!std::string(kernel.engine).starts_with("amx")) continue;
        CAPTURE(support::describe(kernel));
        const std::size_t before = model::tile_product_count();
        (void)support::random_product(random, kernel, {32, 32, 64}).multiply();
        CHECK(model::tile_product_count() > before);
        ++reached;
    }
    CHECK(reached >= 5); // bf16, and bytes of every pair of signs
}
