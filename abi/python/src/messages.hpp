// The library's messages name the functions, structs and arguments of C. Here they get the names that Python has.
#pragma once

#include <string>

namespace nk::python {

std::string in_python_terms(std::string message);

} // namespace nk::python
