// Reads an entry of a caller's array, which need not be aligned.
#pragma once

#include "base/basics.hpp"

namespace nk {

template <class Value>
Value entry_of(const Value *array, size_t index) {
    return load<Value>(reinterpret_cast<const Byte *>(array) + index * sizeof(Value));
}

} // namespace nk
