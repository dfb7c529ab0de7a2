// What the Pack class shares with the free functions.
#pragma once

#include "call.hpp"

namespace nk::python {

nb::object convert(nb::handle x, nb::handle dtype, nb::handle out, Threads threads);

} // namespace nk::python
