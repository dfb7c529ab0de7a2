// Runs the tests, unless NK_TEST_PATH names a path that the library did not choose on this CPU.
#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <nkernels/info.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

int main(int count, char **arguments) {
    constexpr int skipped = 77; // the exit status that Meson reports as a skip
    const char *wanted = std::getenv("NK_TEST_PATH");
    if (wanted != nullptr && std::strcmp(wanted, nk_isa_name()) != 0) {
        std::printf("This CPU has no %s path; the library chose %s.\n", wanted, nk_isa_name());
        return skipped;
    }
    return Catch::Session().run(count, arguments);
}
