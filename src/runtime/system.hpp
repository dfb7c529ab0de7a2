// All that the library asks of the operating system beyond POSIX. The folder linux/ implements it, with any C library.
// A port to another system adds a folder beside that one, and changes nothing else.
#pragma once

#include "base/basics.hpp"
#include "base/core.hpp"
#include "base/features.hpp"

#include <atomic>

namespace nk::system {

// The features that both the CPU and the system support.
Features detect_features();

// Asks for those of the features that need the system's permission, and returns whether it gave that.
bool request_features(Features features);

// These describe the CPU. On AArch64 only the system can.
const char *cpu_name();
Core detect_core();
long level2_bytes(); // of one core's second-level cache; 0 if that is unknown

// How many threads are worth running: in a container, far fewer than the machine has cores.
size_t usable_cpus();

// Sleeps until `wake` is called on the word, unless the word no longer has that value. It may also return early.
void sleep_while(const std::atomic<uint32_t> &word, uint32_t value);
void wake(const std::atomic<uint32_t> &word, size_t threads);

// These two are hints, which a system may ignore.
void name_this_thread(const char *name);
void prefer_huge_pages(void *block, size_t bytes);

} // namespace nk::system
