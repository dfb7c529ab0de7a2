//! Failures: a status to match on, and a message that names the argument and the cause.

use crate::{sys, Misfit};
use std::{ffi::CStr, fmt, os::raw::c_char};

/// The result of every call that can fail.
pub type Result<T> = std::result::Result<T, Error>;

macro_rules! statuses {
    ($($name:ident = $code:ident,)*) => {
        /// The kind of a failure. `<nkernels/status.h>` describes each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Status {
            $(#[doc = concat!("`", stringify!($code), "`")] $name,)*
            /// A status from a later version of the library.
            Other(i32),
        }

        impl Status {
            pub(crate) fn from_code(code: sys::nk_status_t) -> Self {
                match code {
                    $(sys::$code => Self::$name,)*
                    _ => Self::Other(code),
                }
            }

            /// The number that the C ABI uses.
            pub fn code(self) -> i32 {
                match self {
                    $(Self::$name => sys::$code,)*
                    Self::Other(code) => code,
                }
            }
        }
    };
}

statuses! {
    // generate `{camel} = {constant},` for NK_ERROR_(.*)
    NullPointer = NK_ERROR_NULL_POINTER,
    Stride = NK_ERROR_STRIDE,
    SizeOverflow = NK_ERROR_SIZE_OVERFLOW,
    DepthOverflow = NK_ERROR_DEPTH_OVERFLOW,
    TypeMismatch = NK_ERROR_TYPE_MISMATCH,
    ShapeMismatch = NK_ERROR_SHAPE_MISMATCH,
    NotAPack = NK_ERROR_NOT_A_PACK,
    UnsupportedType = NK_ERROR_UNSUPPORTED_TYPE,
    BufferTooSmall = NK_ERROR_BUFFER_TOO_SMALL,
    OutOfRange = NK_ERROR_OUT_OF_RANGE,
    InvalidOption = NK_ERROR_INVALID_OPTION,
    Overlap = NK_ERROR_OVERLAP,
    OutOfMemory = NK_ERROR_OUT_OF_MEMORY,
    ThreadStart = NK_ERROR_THREAD_START,
    Cancelled = NK_ERROR_CANCELLED,
    PackVersion = NK_ERROR_PACK_VERSION,
    PackCorrupt = NK_ERROR_PACK_CORRUPT,
    PackTruncated = NK_ERROR_PACK_TRUNCATED,
    PackUnsealed = NK_ERROR_PACK_UNSEALED,
    Misfit = NK_ERROR_MISFIT,
    Rank = NK_ERROR_RANK,
    NotContiguous = NK_ERROR_NOT_CONTIGUOUS,
    Overflow = NK_ERROR_OVERFLOW,
    Singular = NK_ERROR_SINGULAR,
    NotPositiveDefinite = NK_ERROR_NOT_POSITIVE_DEFINITE,
    NotFinite = NK_ERROR_NOT_FINITE,
    // end of generated lines
}

/// A failed call. Unless it was cancelled, a radius search had too many matches, or an item of a
/// [`linalg`](crate::linalg) call failed, it has written nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    status: Status,
    message: String,
    pub(crate) misfit: Option<Misfit>,
    pub(crate) matches_needed: Option<usize>,
}

impl Error {
    /// The kind of failure.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Which argument was wrong, and why.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The dimension and the reason, if the status is [`Status::Misfit`].
    pub fn misfit(&self) -> Option<Misfit> {
        self.misfit
    }

    /// The length that would do, if a radius search had more matches than its slice holds.
    pub fn matches_needed(&self) -> Option<usize> {
        self.matches_needed
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // SAFETY: every number has a name, which is a literal.
        let name = unsafe { text(sys::nk_status_name(self.status.code())) };
        write!(formatter, "{} ({name})", self.message)
    }
}

impl std::error::Error for Error {}

pub(crate) fn fail<T>(status: Status, message: impl Into<String>) -> Result<T> {
    Err(Error { status, message: message.into(), misfit: None, matches_needed: None })
}

/// The address of a list of which the library will read `needed` entries on trust, or null for no list.
pub(crate) fn entries<T>(name: &str, list: Option<&[T]>, needed: usize) -> Result<*const T> {
    list.map_or(Ok(std::ptr::null()), |list| require_length(name, list.len(), needed).map(|()| list.as_ptr()))
}

pub(crate) fn require_length(name: &str, length: usize, needed: usize) -> Result<()> {
    if length == needed {
        return Ok(());
    }
    fail(Status::ShapeMismatch, format!("{name} has {length} entries, but needs {needed}"))
}

/// Turns the status of this thread's latest call into a result.
pub(crate) fn check(code: sys::nk_status_t) -> Result<()> {
    if code == sys::NK_SUCCESS {
        return Ok(());
    }
    // SAFETY: the message is terminated, and lasts until this thread's next failure.
    fail(Status::from_code(code), unsafe { CStr::from_ptr(sys::nk_last_error()) }.to_string_lossy())
}

/// # Safety
/// `string` is terminated, and lives unchanged as long as the library.
pub(crate) unsafe fn text(string: *const c_char) -> &'static str {
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(string) }.to_str().unwrap_or("(not UTF-8)")
}
