// Each replacement asks for its ration, and then calls glibc's own function, whose parameter names it keeps.
#include "runtime/ration.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>

namespace {

std::atomic<std::size_t> requests = 0;
std::atomic<std::size_t> limit = SIZE_MAX;

bool is_granted() {
    if (requests++ < limit) return true;
    errno = ENOMEM; // glibc asserts this when an allocation of its own fails
    return false;
}

} // namespace

support::Rationed support::with_ration(std::size_t granted, const std::function<nk_status_t()> &call) {
    requests = 0;
    limit = granted;
    const nk_status_t status = call();
    limit = SIZE_MAX;
    return {status, requests};
}

extern "C" {

// The C library's own allocator, under the second names that it exports.
void *real_malloc(std::size_t size) __asm__("__libc_malloc");
void *real_calloc(std::size_t count, std::size_t size) __asm__("__libc_calloc");
void *real_realloc(void *block, std::size_t size) __asm__("__libc_realloc");
void *real_memalign(std::size_t alignment, std::size_t size) __asm__("__libc_memalign");

void *malloc(std::size_t size) noexcept { return is_granted() ? real_malloc(size) : nullptr; }

void *calloc(std::size_t nmemb, std::size_t size) noexcept { return is_granted() ? real_calloc(nmemb, size) : nullptr; }

void *realloc(void *ptr, std::size_t size) noexcept { return is_granted() ? real_realloc(ptr, size) : nullptr; }

void *aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    return is_granted() ? real_memalign(alignment, size) : nullptr;
}

int posix_memalign(void **memptr, std::size_t alignment, std::size_t size) noexcept {
    *memptr = aligned_alloc(alignment, size);
    return *memptr != nullptr ? 0 : ENOMEM;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attr, void *(*routine)(void *), void *arg) noexcept {
    static const auto create = reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
    return is_granted() ? create(thread, attr, routine, arg) : EAGAIN;
}
}
