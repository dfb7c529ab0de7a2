// The headers that take most of each source's compile time, precompiled once. None of them is the project's own.
#include <algorithm>
#include <chrono>
#include <memory>
#include <nanobind/nanobind.h>
#include <optional>
#include <string>
#include <vector>
