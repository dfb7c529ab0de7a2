// Loads the library that its argument names, uses it from several threads and unloads it, again and again.
//
// This program is not linked to the library, which would keep it loaded. Its callers outlive every load, so a
// thread-exit destructor or a fork handler that was left behind would crash it.
#include "support/float_mode.hpp"

#include <nkernels/nkernels.h>

#include <dlfcn.h>
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <barrier>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <thread>

// The loaded library's function of that name.
#define LOADED(name) reinterpret_cast<decltype(&(name))>(dlsym(library, #name))

namespace {

constexpr int rounds = 200;
constexpr int callers = 3;

void require(bool holds, const char *expectation) {
    if (holds) return;
    std::fprintf(stderr, "Expected that %s.\n", expectation);
    std::_Exit(1);
}

// Touches all of the library's state: the pool, scratch and the thread's message.
void use(void *library, nk_pool_t *pool) {
    constexpr std::size_t side = 128;
    const std::vector<float> ones(side * side, 1);
    std::vector<float> products(side * side);
    const nk_matrix_t a{ones.data(), NK_TYPE_F32, NK_STORAGE_STRIDED, side, side, 4 * side, 0, 0};
    const nk_output_t c{products.data(), NK_TYPE_F32, 0, side, side, 4 * side, 0};
    nk_options_t options{};
    options.size = sizeof options;
    options.executor = LOADED(nk_pool_executor)(pool);
    require(*LOADED(nk_last_error)() == '\0', "a new load has no message");
    require(LOADED(nk_dots)(&a, &a, &c, &options) == NK_SUCCESS, "the product succeeds");
    require(products == std::vector<float>(side * side, side), "the product is right");
    require(LOADED(nk_dots)(nullptr, &a, &c, &options) == NK_ERROR_NULL_POINTER, "a null matrix is refused");
    require(std::strstr(LOADED(nk_last_error)(), "null") != nullptr, "the thread has its message");
}

bool can_fork() {
    const pid_t child = fork();
    if (child == 0) _exit(0);
    int status = 1;
    return waitpid(child, &status, 0) == child && status == 0;
}

std::size_t heap_bytes() {
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

std::ptrdiff_t open_files() {
    using std::filesystem::directory_iterator;
    return std::distance(directory_iterator("/proc/self/fd"), directory_iterator());
}

} // namespace

int main(int count, char **arguments) {
    require(count == 2, "the one argument is the library's path");
    mallopt(M_ARENA_MAX, 1); // a new arena would count as growth
    void *library = nullptr;
    nk_pool_t *pool = nullptr;
    std::barrier together(callers + 1);
    const auto call = [&] {
        for (int round = 0; round < rounds; ++round) {
            together.arrive_and_wait();
            use(library, pool);
            together.arrive_and_wait();
        }
        together.arrive_and_wait();
    };
    std::vector<std::jthread> threads(callers);
    for (std::jthread &thread : threads) thread = std::jthread(call);

    const std::ptrdiff_t files = open_files();
    std::vector<support::FloatMode> modes = support::unusual_float_modes();
    modes.push_back(support::default_float_mode());
    std::size_t halfway_bytes = 0;
    for (int round = 0; round < rounds; ++round) {
        const support::FloatMode mode = modes[round % modes.size()];
        support::run_in_float_mode(mode, [&] { library = dlopen(arguments[1], RTLD_NOW); });
        require(library != nullptr, "the library loads");
        require(LOADED(nk_default_threads)() >= 1 && LOADED(nk_pool_create)(3, &pool) == NK_SUCCESS, "a pool starts");
        together.arrive_and_wait();
        use(library, pool);
        together.arrive_and_wait();
        LOADED(nk_pool_destroy)(pool);
        support::run_in_float_mode(mode, [&] { dlclose(library); });
        require(dlopen(arguments[1], RTLD_NOW | RTLD_NOLOAD) == nullptr, "the library is unloaded");
        if (round == rounds / 2) halfway_bytes = heap_bytes(); // the C library's caches are full by now
    }
    // One block of the smallest size in each round would be more.
    constexpr std::size_t smallest_block = 32;
    require(heap_bytes() < halfway_bytes + smallest_block * (rounds / 2 - 1), "the heap does not grow");
    require(open_files() == files, "no file stays open");
    require(can_fork(), "a fork works afterwards");
    together.arrive_and_wait();
}
