//! Radius search: every pair of a query and a row whose value is at least as good as a given one.

use crate::error::{Result, Status};
use crate::{sys, Element, Measures, Metric, Options, Rows, Scalar, Search, Vectors};
use std::any::Any;
use std::ops::ControlFlow;
use std::os::raw::c_void;
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};
use std::ptr;

/// A pair that a radius search found.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct RadiusMatch {
    /// The row of the queries.
    pub query: i64,
    /// The id of the row of the vectors.
    pub id: i64,
    /// The value of the metric, which an `f64` holds exactly whatever its type.
    pub value: f64,
}

impl<M: Metric> Search<'_, M> {
    /// Finds the pairs whose value is at most `radius`, or for [`Dot`](crate::Dot) at least it, and returns their
    /// number. They fill the start of `matches`, by query and then best first.
    ///
    /// If they do not fit, the error is [`Status::BufferTooSmall`] and has
    /// [`matches_needed`](crate::Error::matches_needed).
    pub fn run_radius_into<L: Element, R>(
        &self,
        queries: &impl Rows<Element = L>,
        vectors: &impl Vectors<Element = R>,
        radius: f64,
        matches: &mut [RadiusMatch],
        options: Options,
    ) -> Result<usize>
    where
        M: Measures<L, R>,
    {
        self.within(Some(queries), vectors, radius, Outlet::Slice(matches), options)
    }

    /// [`run_radius_into`](Self::run_radius_into) for any number of matches. `each` gets them in no particular order,
    /// on any of the call's threads but never on two at once. `Break` ends the call with [`Status::Cancelled`]. A panic
    /// ends it too, and continues on the calling thread once the library has returned.
    pub fn run_radius_each<L: Element, R>(
        &self,
        queries: &impl Rows<Element = L>,
        vectors: &impl Vectors<Element = R>,
        radius: f64,
        mut each: impl FnMut(RadiusMatch) -> ControlFlow<()> + Send,
        options: Options,
    ) -> Result<usize>
    where
        M: Measures<L, R>,
    {
        self.within(Some(queries), vectors, radius, Outlet::Closure(&mut each), options)
    }

    /// [`run_radius_into`](Self::run_radius_into) of `vectors` against themselves. Each pair of different rows comes
    /// once, with the earlier row as the query, and only if the filter keeps both.
    pub fn run_radius_symmetric_into<T: Element, V: Rows<Element = T>>(
        &self,
        vectors: &V,
        radius: f64,
        matches: &mut [RadiusMatch],
        options: Options,
    ) -> Result<usize>
    where
        M: Measures<T>,
    {
        self.within(None::<&V>, vectors, radius, Outlet::Slice(matches), options)
    }

    /// The pairs of [`run_radius_symmetric_into`](Self::run_radius_symmetric_into), handed over as by
    /// [`run_radius_each`](Self::run_radius_each).
    pub fn run_radius_symmetric_each<T: Element, V: Rows<Element = T>>(
        &self,
        vectors: &V,
        radius: f64,
        mut each: impl FnMut(RadiusMatch) -> ControlFlow<()> + Send,
        options: Options,
    ) -> Result<usize>
    where
        M: Measures<T>,
    {
        self.within(None::<&V>, vectors, radius, Outlet::Closure(&mut each), options)
    }

    fn within<L: Element, R>(
        &self,
        queries: Option<&impl Rows<Element = L>>,
        vectors: &impl Vectors<Element = R>,
        radius: f64,
        outlet: Outlet,
        options: Options,
    ) -> Result<usize>
    where
        M: Measures<L, R>,
    {
        let (queries, vectors) = (queries.map(|queries| queries.describe()), vectors.describe());
        let search = self.settings(queries.unwrap_or(vectors).rows, vectors.rows)?;
        let mut wanted = sys::nk_radius_t {
            size: std::mem::size_of::<sys::nk_radius_t>(),
            radius,
            r#type: M::Output::TYPE,
            reserved: 0,
            sink: None,
            sink_context: ptr::null_mut(),
        };
        let (mut sink, mut array, mut capacity, mut count) = (None, ptr::null_mut(), 0, 0);
        match outlet {
            Outlet::Slice(matches) => (array, capacity) = (matches.as_mut_ptr().cast(), matches.len()),
            Outlet::Closure(each) => {
                wanted.sink = Some(take);
                wanted.sink_context = (sink.insert(Sink { each, panic: None }) as *mut Sink).cast();
            }
        }
        // SAFETY: the descriptors are those of borrowed matrices, the filter covers them, a `RadiusMatch` is laid out
        // as an `nk_match_t`, and the slice or the sink outlives the call.
        let result = options.call(|options| unsafe {
            match &queries {
                Some(queries) => {
                    sys::nk_search_radius(queries, &vectors, &search, &wanted, array, capacity, &mut count, options)
                }
                None => {
                    sys::nk_search_radius_symmetric(&vectors, &search, &wanted, array, capacity, &mut count, options)
                }
            }
        });
        if let Some(panic) = sink.and_then(|sink| sink.panic) {
            resume_unwind(panic);
        }
        result.map(|()| count).map_err(|mut error| {
            let overflowed = error.status() == Status::BufferTooSmall && count > capacity;
            error.matches_needed = overflowed.then_some(count);
            error
        })
    }
}

type Each<'a> = &'a mut (dyn FnMut(RadiusMatch) -> ControlFlow<()> + Send);

/// Where the matches go.
enum Outlet<'a> {
    Slice(&'a mut [RadiusMatch]),
    Closure(Each<'a>),
}

/// Keeps a panic from unwinding through the library.
struct Sink<'a> {
    each: Each<'a>,
    panic: Option<Box<dyn Any + Send>>,
}

unsafe extern "C" fn take(context: *mut c_void, matches: *const sys::nk_match_t, count: usize) -> i32 {
    // SAFETY: `within` passes its `Sink`, whose contents are `Send`. The library makes one such call at a time, with
    // `count` matches.
    let (sink, matches) = unsafe { (&mut *context.cast::<Sink>(), std::slice::from_raw_parts(matches.cast(), count)) };
    match catch_unwind(AssertUnwindSafe(|| matches.iter().copied().try_for_each(&mut sink.each))) {
        Ok(flow) => i32::from(flow.is_break()),
        Err(panic) => {
            sink.panic = Some(panic);
            1
        }
    }
}
