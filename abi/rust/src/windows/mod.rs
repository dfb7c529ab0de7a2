//! Packing and attention in windows, for a host that shares out the work among its own threads.
//!
//! The typed calls of the C ABI each do one window of rows or tasks. Windows may run at once unless they overlap, and a
//! pack is only whole once they have covered everything. C leaves both rules to the caller; [`Windows`] enforces them.

mod attention;
mod matrix;
mod typed;

use crate::error::{check, fail, Result, Status};
use crate::view::Describe;
use crate::{convert, sys, Element, Matrix, Options, Rows};
use std::collections::BTreeMap;
use std::ops::Range;
use std::os::raw::c_void;
use std::sync::{Mutex, MutexGuard};

/// The work of one call, as items that can be done in windows: in any order, and from any threads at once.
///
/// ```
/// # use nkernels::*;
/// let rows = View::new(&[1i8, 2, 3, 4, 5, 6], 3, 2)?;
/// let packed = DotsPackedMatrix::by_windows(&rows, |windows| {
///     std::thread::scope(|scope| {
///         let other = scope.spawn(|| windows.run(2..windows.items()));
///         windows.run(0..2).and(other.join().unwrap())
///     })
/// })?;
/// assert_eq!(packed.shape(), (3, 2));
/// # Ok::<(), Error>(())
/// ```
pub struct Windows<'a> {
    items: usize,
    call: &'a dyn Fn(Range<usize>) -> sys::nk_status_t,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    /// The end of each window that has begun, by its start.
    begun: BTreeMap<usize, usize>,
    items_done: usize,
}

// SAFETY: `Windows::new` demands that `call` may run on any threads at once.
unsafe impl Sync for Windows<'_> {}

impl<'a> Windows<'a> {
    /// # Safety
    /// `call` is safe for any windows within `0..items` that do not overlap, on any threads at once.
    unsafe fn new(items: usize, call: &'a dyn Fn(Range<usize>) -> sys::nk_status_t) -> Self {
        Self { items, call, progress: Mutex::default() }
    }

    /// The number of rows or tasks.
    pub fn items(&self) -> usize {
        self.items
    }

    /// Does the items of `window` on the calling thread. Its end is clipped to [`items`](Self::items), and an empty one
    /// does nothing. One that overlaps an earlier window is [`Status::Overlap`].
    pub fn run(&self, window: Range<usize>) -> Result<()> {
        let window = window.start..window.end.min(self.items);
        if window.is_empty() {
            return Ok(());
        }
        self.begin(&window)?;
        check((self.call)(window.clone()))?;
        self.progress().items_done += window.len();
        Ok(())
    }

    fn begin(&self, window: &Range<usize>) -> Result<()> {
        let begun = &mut self.progress().begun;
        if let Some((start, end)) = begun.range(..window.end).next_back().filter(|(_, &end)| end > window.start) {
            return fail(Status::Overlap, format!("the window {window:?} overlaps the earlier one {start}..{end}"));
        }
        begun.insert(window.start, window.end);
        Ok(())
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().expect("nothing panics while it holds this lock")
    }

    /// Succeeds only if `cover` has done every item.
    fn complete(self, cover: impl FnOnce(&Windows) -> Result<()>) -> Result<()> {
        if self.items == 0 {
            // Without items, any window writes the header.
            check((self.call)(0..0))?;
        }
        cover(&self)?;
        match (self.progress().items_done, self.items) {
            (done, items) if done == items => Ok(()),
            (done, items) => fail(Status::OutOfRange, format!("the windows packed only {done} of {items} items")),
        }
    }
}

/// An operand as the typed calls read it: rows of adjacent elements, at ascending addresses.
struct PlainRows<T> {
    data: *const c_void,
    stride: usize,
    /// Holds the rows if the operand has another form.
    _copy: Option<Matrix<T>>,
}

impl<T: Element> PlainRows<T> {
    /// The result points into `rows`, or into a copy of its own.
    fn of(rows: &impl Rows<Element = T>) -> Result<Self> {
        let given = rows.describe();
        let is_plain =
            given.storage == sys::NK_STORAGE_STRIDED && are_plain::<T>(given.row_stride, given.column_stride);
        let copy = if is_plain { None } else { Some(convert::<T>(rows, Options::new())?) };
        let plain = copy.as_ref().map_or(given, Matrix::describe);
        Ok(Self { data: plain.data, stride: plain.row_stride as usize, _copy: copy })
    }
}

/// For the strides of a descriptor, in bytes.
fn are_plain<T>(row_stride: isize, column_stride: isize) -> bool {
    row_stride >= 0 && (column_stride == 0 || column_stride == std::mem::size_of::<T>() as isize)
}
