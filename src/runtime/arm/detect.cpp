// These two functions have a file to themselves, so that a test can link a made-up CPU in their place.
#include "runtime/arm/hwcaps.hpp"
#include "runtime/cpu.hpp"

#include <sys/auxv.h>

nk::Features nk::detect_features() { return arm::features_of({getauxval(AT_HWCAP), getauxval(AT_HWCAP2)}); }

bool nk::request_features(Features) { return true; }
