// A status other than success becomes an exception, with the library's message.
#pragma once

#include <nkernels/status.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace nkernels {

// what() is the status's name, then the argument and the cause.
class Error : public std::runtime_error {
  public:
    Error(nk_status_t status, const std::string &message)
        : std::runtime_error(nk_status_name(status) + (": " + message)), status_(status) {}

    nk_status_t status() const noexcept { return status_; }

  private:
    nk_status_t status_;
};

// Throws unless the C call that this thread has just made succeeded.
inline void check(nk_status_t status) {
    if (status != NK_SUCCESS) throw Error(status, nk_last_error());
}

namespace detail {

inline void require_range(size_t first, size_t count, size_t rows) {
    if (first <= rows && count <= rows - first) return;
    throw Error(NK_ERROR_OUT_OF_RANGE, "the range is " + std::to_string(count) + " from number " +
                                           std::to_string(first) + ", but there are " + std::to_string(rows));
}

// For the lists whose length the C ABI takes on trust.
inline void require_length(const char *name, size_t length, size_t needed) {
    if (length == needed) return;
    throw Error(NK_ERROR_SHAPE_MISMATCH,
                name + (" has " + std::to_string(length)) + " entries, but needs " + std::to_string(needed));
}

// The address of such a list, where an empty one stands for null.
template <class T>
const T *optional_list(const char *name, const std::vector<T> &list, size_t needed) {
    if (list.empty()) return nullptr;
    require_length(name, list.size(), needed);
    return list.data();
}

} // namespace detail
} // namespace nkernels
