// These two functions have a file to themselves, so that a test can link a made-up CPU in their place.
#include "runtime/linux/arm/hwcaps.hpp"
#include "runtime/system.hpp"

#include <sys/auxv.h>

nk::Features nk::system::detect_features() { return arm::features_of({getauxval(AT_HWCAP), getauxval(AT_HWCAP2)}); }

bool nk::system::request_features(Features) { return true; }
