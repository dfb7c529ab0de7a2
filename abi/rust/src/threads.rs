//! Where calls get threads: the library's pool, or the host's own. Results have the same bits with either, or none.

use crate::error::{check, Result};
use crate::sys;

/// The host's own threads, such as those of a Rayon pool.
///
/// The trait is safe to implement: surplus calls of a task do nothing, and the calling thread makes up for missing ones.
/// A panic is held until the library has finished the call, and then continues.
pub trait Executor {
    /// The most tasks worth running at once.
    fn threads(&self) -> usize;

    /// Calls `task` `count` times, on any threads, at once or in turn. No call waits for another.
    fn run(&self, count: usize, task: &(dyn Fn() + Sync));
}

/// The library's thread pool. Any number of threads may share one: a caller that finds it busy works alone.
///
/// It cannot be dropped before a call that uses it:
/// ```compile_fail,E0505
/// let pool = nkernels::Pool::new(2).unwrap();
/// let options = nkernels::Options::new().pool(&pool);
/// drop(pool);
/// options.mirror();
/// ```
#[derive(Debug)]
pub struct Pool(*mut sys::nk_pool_t);

// SAFETY: the library lets any threads use a pool at once, and any thread destroy it.
unsafe impl Send for Pool {}
unsafe impl Sync for Pool {}

impl Pool {
    /// A pool of `threads` threads, counting the caller; 0 asks for [`default_threads`].
    pub fn new(threads: usize) -> Result<Self> {
        let mut pool = std::ptr::null_mut();
        // SAFETY: `pool` is writable.
        check(unsafe { sys::nk_pool_create(threads, &mut pool) })?;
        Ok(Self(pool))
    }

    /// The number of threads, counting the caller.
    pub fn threads(&self) -> usize {
        self.executor().threads
    }

    pub(crate) fn executor(&self) -> &sys::nk_executor_t {
        // SAFETY: a pool's executor lives as long as the pool.
        unsafe { &*sys::nk_pool_executor(self.0) }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // SAFETY: calls borrow the pool, so none is using it.
        unsafe { sys::nk_pool_destroy(self.0) }
    }
}

/// The CPUs that this thread may use: its affinity mask, capped by the container's quota.
pub fn default_threads() -> usize {
    // SAFETY: the call has no preconditions.
    unsafe { sys::nk_default_threads() }
}

/// Frees the scratch memory that finished calls have kept for reuse.
pub fn release_scratch() {
    // SAFETY: the call has no preconditions.
    unsafe { sys::nk_release_scratch() }
}
