// These two functions have a file to themselves, so that a test can link a made-up CPU in their place.
#include "runtime/system.hpp"
#include "runtime/x86/cpuid.hpp"

#include <sys/syscall.h>
#include <unistd.h>

nk::Features nk::system::detect_features() { return x86::features_of(x86::read_registers()); }

// Linux saves the tiles' 8 KiB only for a process that has asked. It refuses if a signal stack is too small for them.
bool nk::system::request_features(Features features) {
    constexpr long request_permission = 0x1023; // ARCH_REQ_XCOMP_PERM, which headers before Linux 5.16 lack
    constexpr long tile_data = 18;              // its bit in XCR0
    return !includes(features, feature::amx) || syscall(SYS_arch_prctl, request_permission, tile_data) == 0;
}
