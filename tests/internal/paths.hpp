// What the tests of each architecture's paths share.
#pragma once

#include "dispatch/paths.hpp"

// A system that permits whatever the CPU has.
inline bool grant(nk::Features /*features*/) { return true; }
