// A growing array whose allocation can fail. The library is built without exceptions, so a std::vector would abort.
//
// Only reserve() allocates. An edit reserves all that it needs first, and then cannot fail halfway.
#pragma once

#include "base/checked.hpp"
#include "base/status.hpp"

#include <algorithm>
#include <cstdlib>
#include <type_traits>
#include <utility>

namespace nk::kv_cache {

template <class Value>
class List {
    static_assert(std::is_trivially_copyable_v<Value>, "realloc moves the values");

  public:
    List() = default;
    List(const List &) = delete;
    List &operator=(const List &) = delete;
    ~List() { std::free(values_); }

    // The capacity at least doubles, so that growing by one value at a time takes linear time.
    Status reserve(Checked count) {
        if (count.fits() && count.value() <= capacity_) return NK_SUCCESS;
        if (!(count * sizeof(Value)).fits())
            return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "a list of the ledger would overflow size_t");
        const size_t capacity = larger(count.value(), 2 * capacity_);
        void *const grown = std::realloc(values_, capacity * sizeof(Value));
        if (grown == nullptr)
            return NK_FAIL(NK_ERROR_OUT_OF_MEMORY, "could not allocate %zu bytes for the ledger",
                           capacity * sizeof(Value));
        values_ = static_cast<Value *>(grown);
        capacity_ = capacity;
        return NK_SUCCESS;
    }

    // Replaces the contents with `count` copies of a value.
    Status assign(Checked count, Value value) {
        NK_TRY(reserve(count));
        size_ = 0;
        resize(count.value(), value);
        return NK_SUCCESS;
    }

    Status assign(const List &other) {
        NK_TRY(reserve(other.size_));
        size_ = other.size_;
        std::copy(other.begin(), other.end(), values_);
        return NK_SUCCESS;
    }

    // These two stay within the reserved capacity.
    void push_back(Value value) { values_[size_++] = value; }
    void resize(size_t count, Value added = {}) {
        if (count > size_) std::fill(end(), values_ + count, added);
        size_ = count;
    }

    [[nodiscard]] size_t size() const { return size_; }
    Value &operator[](size_t index) { return values_[index]; }
    const Value &operator[](size_t index) const { return values_[index]; }
    [[nodiscard]] Value *begin() { return values_; }
    [[nodiscard]] Value *end() { return values_ + size_; }
    [[nodiscard]] const Value *begin() const { return values_; }
    [[nodiscard]] const Value *end() const { return values_ + size_; }

  private:
    Value *values_ = nullptr;
    size_t size_ = 0;
    size_t capacity_ = 0;
};

} // namespace nk::kv_cache
