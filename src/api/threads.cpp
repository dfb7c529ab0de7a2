#include "runtime/pool.hpp"
#include "runtime/scratch.hpp"
#include "runtime/system.hpp"

#include <nkernels/threads.h>

using namespace nk;

size_t nk_default_threads(void) { return smaller(system::usable_cpus(), NK_MAX_THREADS); }

nk_status_t nk_pool_create(size_t threads, nk_pool_t **pool) {
    NK_TRY(require_pointer(pool, "pool"));
    if (threads > NK_MAX_THREADS)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "threads is %zu, but a pool has at most %d", threads, NK_MAX_THREADS);
    Pool *made = nullptr;
    NK_TRY(Pool::create(threads != 0 ? threads : nk_default_threads(), &made));
    *pool = reinterpret_cast<nk_pool_t *>(made);
    return NK_SUCCESS;
}

const nk_executor_t *nk_pool_executor(nk_pool_t *pool) {
    return pool != nullptr ? reinterpret_cast<Pool *>(pool)->executor() : nullptr;
}

void nk_pool_destroy(nk_pool_t *pool) {
    if (pool != nullptr) Pool::destroy(reinterpret_cast<Pool *>(pool));
}

void nk_release_scratch(void) { Scratch::release_idle(); }
