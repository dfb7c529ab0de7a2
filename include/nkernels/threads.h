/* Executors: how a call gets threads. The library starts none of its own accord.
 *
 * An executor is either the built-in pool or the host's own parallel-for. Results have the same bits with any.
 */
#ifndef NKERNELS_THREADS_H
#define NKERNELS_THREADS_H

#include <nkernels/status.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*nk_task_t)(void *context, size_t index);

/* Calls task(context, i) once for each i in [0, count), and returns when all have returned. The tasks may run on any
 * threads, in any order, at once or one after another: none waits for another.
 */
typedef void (*nk_parallel_for_t)(void *host, size_t count, nk_task_t task, void *context);

typedef struct nk_executor_t {
    nk_parallel_for_t parallel_for;
    void *host;     /* passed to parallel_for */
    size_t threads; /* the most tasks worth running at once; 0 counts as 1 */
} nk_executor_t;

enum { NK_MAX_THREADS = 1024 };

typedef struct nk_pool_t nk_pool_t;

/* The CPUs that the calling thread may use: its affinity mask, capped by the container's CPU quota. At least 1. */
size_t nk_default_threads(void);

/* Makes a pool of `threads` threads (0 for nk_default_threads(), at most NK_MAX_THREADS). Whoever calls into the pool
 * is one of them, so threads - 1 are started. They sleep when idle, and start again on first use after a fork.
 */
nk_status_t nk_pool_create(size_t threads, nk_pool_t **pool);

/* The pool's executor, valid until the pool is destroyed; null for a null pool. Any number of threads may use it at
 * once: a caller that finds the pool busy does its work alone.
 */
const nk_executor_t *nk_pool_executor(nk_pool_t *pool);

/* Joins the pool's threads and frees it. No call may be using it. A null pool is ignored. */
void nk_pool_destroy(nk_pool_t *pool);

/* Frees the scratch memory that no running call holds. Calls keep theirs for reuse, a few MiB for each thread. */
void nk_release_scratch(void);

#ifdef __cplusplus
}
#endif
#endif
