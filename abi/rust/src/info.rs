//! What the loaded library is, and what it chose on this CPU.

use crate::error::{check, text, Result};
use crate::sys;

/// The library's version, as "major.minor.patch".
pub fn version() -> &'static str {
    // SAFETY: the string lives as long as the library.
    unsafe { text(sys::nk_version()) }
}

/// The CPU path in use, such as "avx2". The environment variable `NK_ISA` caps it.
pub fn isa_name() -> &'static str {
    // SAFETY: the string lives as long as the library.
    unsafe { text(sys::nk_isa_name()) }
}

/// The CPU's own name for itself.
pub fn cpu_name() -> &'static str {
    // SAFETY: the string lives as long as the library.
    unsafe { text(sys::nk_cpu_name()) }
}

/// The name of a [`Scalar::TYPE`](crate::Scalar::TYPE), such as "bf16", or "unknown" for a number that is none.
pub fn type_name(code: sys::nk_type_t) -> &'static str {
    // SAFETY: any number is allowed, and names are literals.
    unsafe { sys::nk_type_name(code).as_ref().map_or("unknown", |_| text(sys::nk_type_name(code))) }
}

/// The report that `nk-info` prints.
pub fn describe() -> String {
    // SAFETY: each call writes at most the size that it is given.
    let mut report = vec![0u8; unsafe { sys::nk_describe(std::ptr::null_mut(), 0) } + 1];
    let length = unsafe { sys::nk_describe(report.as_mut_ptr().cast(), report.len()) };
    String::from_utf8_lossy(&report[..length.min(report.len() - 1)]).into_owned()
}

/// One product kernel of the table in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kernel {
    /// The name of the left operand's type.
    pub left: &'static str,
    /// The name of the right operand's type.
    pub right: &'static str,
    /// The name of the result's type.
    pub result: &'static str,
    /// The `NK_FLAG_` bits that select it among kernels of the same types.
    pub flags: sys::nk_flags_t,
    /// The instruction set that it was compiled for.
    pub isa: &'static str,
    /// What its multiply-add works on.
    pub engine: &'static str,
    /// The rows and columns of its tile.
    pub tile: (usize, usize),
    /// The depth past which an exact sum could overflow, if there is one.
    pub max_depth: Option<usize>,
}

/// Every product kernel of the table in use.
pub fn kernels() -> Result<Vec<Kernel>> {
    // SAFETY: the call has no preconditions.
    (0..unsafe { sys::nk_kernel_count() }).map(kernel).collect()
}

fn kernel(index: usize) -> Result<Kernel> {
    // SAFETY: zeros are valid in every field, the size is set, and the strings live as long as the library.
    unsafe {
        let mut info: sys::nk_kernel_info_t = std::mem::zeroed();
        info.size = std::mem::size_of_val(&info);
        check(sys::nk_kernel_info(index, &mut info))?;
        Ok(Kernel {
            left: type_name(info.left),
            right: type_name(info.right),
            result: type_name(info.result),
            flags: info.flags,
            isa: text(info.isa),
            engine: text(info.engine),
            tile: (info.tile_rows, info.tile_columns),
            max_depth: Some(info.max_depth).filter(|&depth| depth != usize::MAX),
        })
    }
}
