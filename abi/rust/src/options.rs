//! The options of a call, and the callbacks through which the library reaches Rust code. No panic crosses those.

use crate::error::{check, fail, Result, Status};
use crate::{sys, Executor, Pool};
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::mem::{size_of, MaybeUninit};
use std::ops::ControlFlow;
use std::os::raw::c_void;
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering};

type Progress<'a> = &'a mut dyn FnMut(f64) -> ControlFlow<()>;

/// Threads, progress and flags for one call. The default is the most accurate result, on the calling thread.
///
/// A flag that does not apply to a call is [`Status::InvalidOption`].
#[derive(Default)]
#[must_use]
pub struct Options<'a> {
    flags: sys::nk_flags_t,
    pool: Option<&'a Pool>,
    executor: Option<&'a dyn Executor>,
    progress: Option<Progress<'a>>,
    part: usize,
    parts: usize,
    workspace: &'a mut [MaybeUninit<u8>],
}

impl<'a> Options<'a> {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs on the threads of `pool`.
    pub fn pool(self, pool: &'a Pool) -> Self {
        Self { pool: Some(pool), executor: None, ..self }
    }

    /// Runs on the host's own threads.
    pub fn executor(self, executor: &'a dyn Executor) -> Self {
        Self { pool: None, executor: Some(executor), ..self }
    }

    /// Reports the share done, from 0 to 1, every few milliseconds and on the calling thread. `Break` ends the call
    /// with [`Status::Cancelled`]. A panic ends it too, and continues once the library has returned.
    pub fn progress(self, progress: &'a mut dyn FnMut(f64) -> ControlFlow<()>) -> Self {
        Self { progress: Some(progress), ..self }
    }

    /// Writes only share `part` of `parts` of the output. Packs and pages are never written in parts. To let
    /// running threads write one output at once, give each its rows with
    /// [`ViewMut::split_at_row`](crate::ViewMut::split_at_row).
    pub fn part(self, part: usize, parts: usize) -> Self {
        Self { part, parts, ..self }
    }

    /// Memory with which a call allocates nothing: [`Search::workspace_size`](crate::Search::workspace_size),
    /// [`linalg::workspace_size`](crate::linalg::workspace_size) or
    /// [`sort_workspace_size`](crate::sort_workspace_size) bytes.
    pub fn workspace(self, workspace: &'a mut [MaybeUninit<u8>]) -> Self {
        Self { workspace, ..self }
    }

    /// Starts each dot product from the value already in the output. Integers wrap around. Matmul adds its
    /// finished value instead.
    pub fn accumulate(self) -> Self {
        self.flag(sys::NK_FLAG_ACCUMULATE)
    }

    /// Makes a symmetric call write the lower triangle too.
    pub fn mirror(self) -> Self {
        self.flag(sys::NK_FLAG_MIRROR)
    }

    /// Sums `f64` products as if in twice the precision, at a tenth of the speed.
    pub fn compensated(self) -> Self {
        self.flag(sys::NK_FLAG_COMPENSATED)
    }

    /// Counts bits as -1 and +1 against wider rows, rather than as 0 and 1.
    pub fn signed_bits(self) -> Self {
        self.flag(sys::NK_FLAG_SIGNED_BITS)
    }

    /// Lets wider rows be rounded to `Bf16` against `Bf16` weights, or a `Bf16` or 8-bit cache, where that is faster.
    pub fn round_to_bf16(self) -> Self {
        self.flag(sys::NK_FLAG_ROUND_TO_BF16)
    }

    /// Scales the weights that [`route`](crate::route) gives each row to sum to 1.
    pub fn renormalize(self) -> Self {
        self.flag(sys::NK_FLAG_RENORMALIZE)
    }

    /// Makes a [`Requantization`](crate::Requantization) round ties to even, as ONNX does.
    pub fn ties_to_even(self) -> Self {
        self.flag(sys::NK_FLAG_TIES_TO_EVEN)
    }

    /// Says that a triangular matrix is upper, as it is given and before any transposition.
    pub fn upper(self) -> Self {
        self.flag(sys::NK_FLAG_UPPER)
    }

    /// Solves with the transpose of a triangular or factored matrix.
    pub fn transpose(self) -> Self {
        self.flag(sys::NK_FLAG_TRANSPOSE)
    }

    /// Takes the diagonal of a triangular matrix for ones, whatever is stored there.
    pub fn unit_diagonal(self) -> Self {
        self.flag(sys::NK_FLAG_UNIT_DIAGONAL)
    }

    /// Gives each system of a solver its own vector: `b` and `x` are both `[.., n]`.
    pub fn vectors(self) -> Self {
        self.flag(sys::NK_FLAG_VECTORS)
    }

    /// Makes the tensor scale of [`Matmul::w_format`](crate::Matmul::w_format) that of the whole bank in a grouped
    /// call, which then reads every expert.
    pub fn bank_scale(self) -> Self {
        self.flag(sys::NK_FLAG_BANK_SCALE)
    }

    /// Has the parts of a product or a matmul share out both rows and columns, which is faster from about 8 parts on.
    pub fn grid_of_parts(self) -> Self {
        self.flag(sys::NK_FLAG_GRID_OF_PARTS)
    }

    /// Scores candidates as a [`Scorer`](crate::Scorer) does: faster, but floats may differ in their last bits.
    pub fn along_rows(self) -> Self {
        self.flag(sys::NK_FLAG_ALONG_ROWS)
    }

    /// Sorts the largest element first.
    pub fn descending(self) -> Self {
        self.flag(sys::NK_FLAG_DESCENDING)
    }

    pub(crate) fn flag(self, flag: sys::nk_flags_t) -> Self {
        Self { flags: self.flags | flag, ..self }
    }

    pub(crate) fn has(&self, flag: sys::nk_flags_t) -> bool {
        self.flags & flag != 0
    }

    /// Refuses parts, which would leave a pack or a page half written.
    pub(crate) fn whole(self) -> Result<Self> {
        if self.parts > 1 {
            return fail(
                Status::InvalidOption,
                format!("options ask for {} parts, but this is written whole", self.parts),
            );
        }
        Ok(self)
    }

    /// Refuses a progress closure, which could cancel a call that overwrites a pack.
    pub(crate) fn uninterrupted(self) -> Result<Self> {
        if self.progress.is_some() {
            return fail(Status::InvalidOption, "options have a progress closure, but an edit cannot stop halfway");
        }
        Ok(self)
    }

    /// Makes one call of the library with these options.
    pub(crate) fn call(self, call: impl FnOnce(&sys::nk_options_t) -> sys::nk_status_t) -> Result<()> {
        let progress: sys::nk_progress_t = if self.progress.is_some() { Some(report) } else { None };
        let host = Host { executor: self.executor, progress: RefCell::new(self.progress), panic: Cell::new(None) };
        let context = &host as *const Host as *mut c_void;
        let hosted = self.executor.map(|executor| sys::nk_executor_t {
            parallel_for: Some(parallel_for),
            host: context,
            threads: executor.threads(),
        });
        let result = check(call(&sys::nk_options_t {
            size: size_of::<sys::nk_options_t>(),
            flags: self.flags,
            executor: self.pool.map(Pool::executor).or(hosted.as_ref()).map_or(ptr::null(), |executor| executor),
            part: self.part,
            parts: self.parts,
            progress,
            progress_context: context,
            error: ptr::null_mut(),
            error_size: 0,
            workspace: if self.workspace.is_empty() { ptr::null_mut() } else { self.workspace.as_mut_ptr().cast() },
            workspace_size: self.workspace.len(),
        }));
        match host.panic.take() {
            Some(panic) => resume_unwind(panic),
            None => result,
        }
    }
}

/// What the callbacks of one call share. The library makes both on the calling thread alone.
struct Host<'a> {
    executor: Option<&'a dyn Executor>,
    progress: RefCell<Option<Progress<'a>>>,
    panic: Cell<Option<Box<dyn Any + Send>>>,
}

impl Host<'_> {
    /// Runs the user's code and keeps its panic. After one, no more of that code runs.
    fn guard<T>(&self, body: impl FnOnce() -> T) -> Option<T> {
        let outcome = match self.panic.take() {
            Some(panic) => Err(panic),
            None => catch_unwind(AssertUnwindSafe(body)),
        };
        // Progress is reported from inside the executor, so both can panic. Dropping a payload could panic again.
        outcome.map_err(|panic| std::mem::forget(self.panic.replace(Some(panic)))).ok()
    }
}

unsafe extern "C" fn report(context: *mut c_void, done: f64) -> i32 {
    // SAFETY: `Options::call` passes its `Host`, which outlives the call.
    let host = unsafe { &*context.cast::<Host>() };
    // A work-stealing executor can start a task, and so a report, from inside the closure. That one is skipped.
    let flow = host.guard(|| host.progress.try_borrow_mut().ok()?.as_mut().map(|progress| progress(done)));
    i32::from(matches!(flow, None | Some(Some(ControlFlow::Break(())))))
}

/// The tasks of one parallel loop. They hand out their own indices, so each runs once whatever the executor does.
struct Tasks {
    task: sys::nk_task_t,
    context: *mut c_void,
    count: usize,
    claimed: AtomicUsize,
}

// SAFETY: the library's tasks may run on any threads at once.
unsafe impl Sync for Tasks {}

impl Tasks {
    fn run_next(&self) -> bool {
        let index = self.claimed.fetch_add(1, Ordering::Relaxed);
        match self.task {
            // SAFETY: the index is in range and new, and the loop has not returned.
            Some(task) if index < self.count => unsafe { task(self.context, index) },
            _ => return false,
        }
        true
    }
}

unsafe extern "C" fn parallel_for(host: *mut c_void, count: usize, task: sys::nk_task_t, context: *mut c_void) {
    // SAFETY: `Options::call` passes its `Host`, which outlives the call.
    let host = unsafe { &*host.cast::<Host>() };
    let tasks = Tasks { task, context, count, claimed: AtomicUsize::new(0) };
    if let Some(executor) = host.executor {
        host.guard(|| {
            executor.run(count, &|| {
                tasks.run_next();
            })
        });
    }
    while tasks.run_next() {}
}
