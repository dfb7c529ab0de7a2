// libFuzzer's entry points. The variable NK_FUZZ_TARGET names the target.
#include "targets.hpp"

#include <cstdlib>
#include <cstring>

namespace {

const fuzz::Target &chosen_target() {
    const char *const name = std::getenv("NK_FUZZ_TARGET");
    for (const fuzz::Target &target : fuzz::targets)
        if (name != nullptr && std::strcmp(name, target.name) == 0) return target;
    fuzz::fail("NK_FUZZ_TARGET", "must be packs, layouts or offsets");
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
    static const fuzz::Target &target = chosen_target();
    target.run(data, size);
    return 0;
}
