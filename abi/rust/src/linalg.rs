//! Dense linear algebra in `f32` and `f64`. `<nkernels/linalg.h>` has the definitions.
//!
//! A matrix is the last two axes, and those before them are a batch. A call returns the error of the first item that
//! failed, such as [`Status::Singular`]. That item's outputs are unspecified, and the others are still computed.

use crate::error::require_length;
use crate::matrix::product;
use crate::view::address;
use crate::{sys, Float, Options, Result, Status, TensorView, TensorViewMut};

/// What became of one item of a batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct ItemStatus(sys::nk_status_t);

impl ItemStatus {
    /// Why the item failed, if it did.
    pub fn failure(self) -> Option<Status> {
        (self.0 != sys::NK_SUCCESS).then(|| Status::from_code(self.0))
    }
}

/// Room for exactly one status for each item, in row-major order. A call that fails on its arguments writes none.
pub type Statuses<'a> = Option<&'a mut [ItemStatus]>;

/// The address of the statuses, which the library writes on trust. Each output comes with the axes of one item of it.
fn room_for(statuses: Statuses, outputs: &[(Option<sys::nk_output_tensor_t>, u32)]) -> Result<*mut sys::nk_status_t> {
    let statuses = match statuses {
        Some(statuses) => statuses,
        None => return Ok(std::ptr::null_mut()),
    };
    for (output, item_rank) in outputs {
        if let Some(output) = output {
            let batch = &output.shape[..output.rank.saturating_sub(*item_rank) as usize];
            require_length("statuses", statuses.len(), product(batch)?)?;
        }
    }
    Ok(statuses.as_mut_ptr().cast())
}

fn room_for_solutions(
    statuses: Statuses,
    b: &sys::nk_tensor_t,
    x: sys::nk_output_tensor_t,
    options: &Options,
) -> Result<*mut sys::nk_status_t> {
    let item_rank = if options.has(sys::NK_FLAG_VECTORS) { 1 } else { b.rank.min(2) };
    room_for(statuses, &[(Some(x), item_rank)])
}

fn optional<T: Float>(output: Option<TensorViewMut<T>>) -> Option<sys::nk_output_tensor_t> {
    output.map(|output| output.describe())
}

/// Solves a x = b, for `a` `[.., n, n]`. `b` and `x` are `[.., n, count]`, or `b` is one vector and `x` is `[.., n]`.
/// With [`Options::vectors`], both are `[.., n]`: one vector for each system.
pub fn solve<'a, T: Float>(
    a: impl Into<TensorView<'a, T>>,
    b: impl Into<TensorView<'a, T>>,
    x: impl Into<TensorViewMut<'a, T>>,
    statuses: Statuses,
    options: Options,
) -> Result<()> {
    let (a, b, x) = (a.into().describe(), b.into().describe(), x.into().describe());
    let statuses = room_for_solutions(statuses, &b, x, &options)?;
    // SAFETY: the descriptors are those of borrowed tensors, and there is a status for each item or none.
    options.call(|options| unsafe { sys::nk_linalg_solve(&a, &b, &x, statuses, options) })
}

/// As [`solve`], with the solutions over `b`.
pub fn solve_in_place<'a, T: Float>(
    a: impl Into<TensorView<'a, T>>,
    b: impl Into<TensorViewMut<'a, T>>,
    statuses: Statuses,
    options: Options,
) -> Result<()> {
    let (b, x) = b.into().in_place();
    solve(a, b, x, statuses, options)
}

/// P a = L U, for `a` and `lu` `[.., n, n]` and `pivots` `[.., n]`, in the form of SciPy's `lu_factor`.
pub fn lu<'a, T: Float>(
    a: impl Into<TensorView<'a, T>>,
    lu: impl Into<TensorViewMut<'a, T>>,
    pivots: impl Into<TensorViewMut<'a, i32>>,
    statuses: Statuses,
    options: Options,
) -> Result<()> {
    let (a, lu, pivots) = (a.into().describe(), lu.into().describe(), pivots.into().describe());
    let statuses = room_for(statuses, &[(Some(lu), 2), (Some(pivots), 1)])?;
    // SAFETY: as in `solve`.
    options.call(|options| unsafe { sys::nk_linalg_lu(&a, &lu, &pivots, statuses, options) })
}

/// As [`solve`], from the results of [`lu`]. Takes [`Options::transpose`].
pub fn lu_solve<'a, T: Float>(
    lu: impl Into<TensorView<'a, T>>,
    pivots: impl Into<TensorView<'a, i32>>,
    b: impl Into<TensorView<'a, T>>,
    x: impl Into<TensorViewMut<'a, T>>,
    statuses: Statuses,
    options: Options,
) -> Result<()> {
    let (lu, pivots) = (lu.into().describe(), pivots.into().describe());
    let (b, x) = (b.into().describe(), x.into().describe());
    let statuses = room_for_solutions(statuses, &b, x, &options)?;
    // SAFETY: as in `solve`. The library checks the pivots before it uses them.
    options.call(|options| unsafe { sys::nk_linalg_lu_solve(&lu, &pivots, &b, &x, statuses, options) })
}

/// As [`lu_solve`], with the solutions over `b`.
pub fn lu_solve_in_place<'a, T: Float>(
    lu: impl Into<TensorView<'a, T>>,
    pivots: impl Into<TensorView<'a, i32>>,
    b: impl Into<TensorViewMut<'a, T>>,
    statuses: Statuses,
    options: Options,
) -> Result<()> {
    let (b, x) = b.into().in_place();
    lu_solve(lu, pivots, b, x, statuses, options)
}

/// As [`solve`], for the lower triangle of `t`. Takes [`Options::upper`], [`Options::transpose`] and
/// [`Options::unit_diagonal`].
pub fn solve_triangular<'a, T: Float>(
    t: impl Into<TensorView<'a, T>>,
    b: impl Into<TensorView<'a, T>>,
    x: impl Into<TensorViewMut<'a, T>>,
    statuses: Statuses,
    options: Options,
) -> Result<()> {
    let (t, b, x) = (t.into().describe(), b.into().describe(), x.into().describe());
    let statuses = room_for_solutions(statuses, &b, x, &options)?;
    // SAFETY: as in `solve`.
    options.call(|options| unsafe { sys::nk_linalg_solve_triangular(&t, &b, &x, statuses, options) })
}

/// As [`solve_triangular`], with the solutions over `b`.
pub fn solve_triangular_in_place<'a, T: Float>(
    t: impl Into<TensorView<'a, T>>,
    b: impl Into<TensorViewMut<'a, T>>,
    statuses: Statuses,
    options: Options,
) -> Result<()> {
    let (b, x) = b.into().in_place();
    solve_triangular(t, b, x, statuses, options)
}

/// a = l l^T. Only the lower triangle of `a` counts, and the upper one of `l` becomes zero.
pub fn cholesky<'a, T: Float>(
    a: impl Into<TensorView<'a, T>>,
    l: impl Into<TensorViewMut<'a, T>>,
    statuses: Statuses,
    options: Options,
) -> Result<()> {
    let (a, l) = (a.into().describe(), l.into().describe());
    let statuses = room_for(statuses, &[(Some(l), 2)])?;
    // SAFETY: as in `solve`.
    options.call(|options| unsafe { sys::nk_linalg_cholesky(&a, &l, statuses, options) })
}

/// The determinant of each matrix. `det` has the shape of the batch, so for one matrix it can be a `&mut T`.
pub fn det<'a, T: Float>(
    a: impl Into<TensorView<'a, T>>,
    det: impl Into<TensorViewMut<'a, T>>,
    statuses: Statuses,
    options: Options,
) -> Result<()> {
    let (a, det) = (a.into().describe(), det.into().describe());
    let statuses = room_for(statuses, &[(Some(det), 0)])?;
    // SAFETY: as in `solve`.
    options.call(|options| unsafe { sys::nk_linalg_det(&a, &det, statuses, options) })
}

/// The natural logarithm of the determinant's magnitude, and its sign. A singular matrix gives -infinity and 0.
pub fn logdet<'a, T: Float>(
    a: impl Into<TensorView<'a, T>>,
    logdet: impl Into<TensorViewMut<'a, T>>,
    sign: Option<TensorViewMut<T>>,
    statuses: Statuses,
    options: Options,
) -> Result<()> {
    let (a, logdet, sign) = (a.into().describe(), logdet.into().describe(), optional(sign));
    let statuses = room_for(statuses, &[(Some(logdet), 0), (sign, 0)])?;
    // SAFETY: as in `solve`.
    options.call(|options| unsafe { sys::nk_linalg_logdet(&a, &logdet, address(&sign), statuses, options) })
}

/// a = q r, for `a` `[.., m, n]`, `q` `[.., m, k]`, `r` `[.., k, n]` and k = min(m, n). One output may be `None`.
pub fn qr<'a, T: Float>(
    a: impl Into<TensorView<'a, T>>,
    q: Option<TensorViewMut<T>>,
    r: Option<TensorViewMut<T>>,
    statuses: Statuses,
    options: Options,
) -> Result<()> {
    let (a, q, r) = (a.into().describe(), optional(q), optional(r));
    let statuses = room_for(statuses, &[(q, 2), (r, 2)])?;
    // SAFETY: as in `solve`.
    options.call(|options| unsafe { sys::nk_linalg_qr(&a, address(&q), address(&r), statuses, options) })
}

/// a = u diag(s) vt, for `a` `[.., m, n]`, `u` `[.., m, k]`, `s` `[.., k]`, `vt` `[.., k, n]` and k = min(m, n). Up to
/// two outputs may be `None`, which saves time.
pub fn svd<'a, T: Float>(
    a: impl Into<TensorView<'a, T>>,
    u: Option<TensorViewMut<T>>,
    s: Option<TensorViewMut<T>>,
    vt: Option<TensorViewMut<T>>,
    statuses: Statuses,
    options: Options,
) -> Result<()> {
    let (a, u, s, vt) = (a.into().describe(), optional(u), optional(s), optional(vt));
    let statuses = room_for(statuses, &[(u, 2), (s, 1), (vt, 2)])?;
    // SAFETY: as in `solve`.
    options.call(|options| unsafe { sys::nk_linalg_svd(&a, address(&u), address(&s), address(&vt), statuses, options) })
}

/// Names a call for [`workspace_size`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum Call {
    /// [`solve`]
    Solve = sys::NK_LINALG_SOLVE,
    /// [`lu`]
    Lu = sys::NK_LINALG_LU,
    /// [`lu_solve`]
    LuSolve = sys::NK_LINALG_LU_SOLVE,
    /// [`solve_triangular`]
    SolveTriangular = sys::NK_LINALG_SOLVE_TRIANGULAR,
    /// [`cholesky`]
    Cholesky = sys::NK_LINALG_CHOLESKY,
    /// [`det`] and [`logdet`]
    Det = sys::NK_LINALG_DET,
    /// [`qr`]
    Qr = sys::NK_LINALG_QR,
    /// [`svd`]
    Svd = sys::NK_LINALG_SVD,
}

/// The bytes of [`Options::workspace`] with which a call allocates nothing. `a` is its first argument, and `b` its
/// right-hand sides, if it has any.
pub fn workspace_size<'a, T: Float>(
    call: Call,
    a: impl Into<TensorView<'a, T>>,
    b: Option<TensorView<T>>,
    options: Options,
) -> Result<usize> {
    let (a, b, mut bytes) = (a.into().describe(), b.map(|b| b.describe()), 0);
    // SAFETY: the descriptors are those of borrowed tensors.
    options
        .call(|options| unsafe { sys::nk_linalg_workspace_size(call as i32, &a, address(&b), options, &mut bytes) })?;
    Ok(bytes)
}
