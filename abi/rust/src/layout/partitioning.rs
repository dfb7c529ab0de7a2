//! Dense storage, stated from the finest piece up, and the questions that it answers with yes or a misfit.

use crate::error::{check, fail, require_length, Result, Status};
use crate::sys;

/// Why a dimension does not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// An extent is no multiple of its pieces, or of the tile.
    NotAMultiple,
    /// The tile has only part of a stated piece.
    CutsPiece,
    /// The tile's elements are not one run.
    NotContiguous,
    /// A load would go on past the end of a row.
    CrossesRow,
    /// The dimension does not follow one axis, element by element.
    NotAnAxis,
    /// A reason from a later version of the library.
    Other(i32),
}

/// The answer no, which [`Error::misfit`](crate::Error::misfit) gives for [`Status::Misfit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Misfit {
    /// The dimension that does not fit.
    pub dimension: usize,
    /// Why not.
    pub reason: Reason,
}

impl Misfit {
    pub(super) fn ask(question: impl FnOnce(&mut sys::nk_misfit_t) -> sys::nk_status_t) -> Result<()> {
        let mut found = sys::nk_misfit_t { size: std::mem::size_of::<sys::nk_misfit_t>(), ..Default::default() };
        check(question(&mut found)).map_err(|mut error| {
            let reason = match found.reason {
                // generate `sys::{constant} => Reason::{camel},` for NK_REASON_(.*)
                sys::NK_REASON_NOT_A_MULTIPLE => Reason::NotAMultiple,
                sys::NK_REASON_CUTS_PIECE => Reason::CutsPiece,
                sys::NK_REASON_NOT_CONTIGUOUS => Reason::NotContiguous,
                sys::NK_REASON_CROSSES_ROW => Reason::CrossesRow,
                sys::NK_REASON_NOT_AN_AXIS => Reason::NotAnAxis,
                // end of generated lines
                other => Reason::Other(other),
            };
            error.misfit = (error.status() == Status::Misfit).then_some(Self { dimension: found.dimension, reason });
            error
        })
    }
}

/// Pieces, each with the product of the counts before it as its stride, and then what remains of each dimension.
///
/// In its questions, `extents` and `tile` have an entry for each dimension, and no is an error with a [`Misfit`].
#[derive(Clone, Debug)]
pub struct Partitioning(pub(super) sys::nk_partitioning_t);

impl Partitioning {
    /// `pieces` are `(dimension, count)`, and `order` names every dimension once; both have the finest first. NCHW16c
    /// is `new(&[(1, 16)], &[3, 2, 1, 0])`.
    pub fn new(pieces: &[(usize, usize)], order: &[usize]) -> Result<Self> {
        for (name, length, most) in
            [("pieces", pieces.len(), sys::NK_MAX_PIECES), ("order", order.len(), sys::NK_MAX_DIMENSIONS)]
        {
            if length > most {
                return fail(Status::OutOfRange, format!("{name} has {length} entries, but may have at most {most}"));
            }
        }
        let mut stated =
            sys::nk_partitioning_t { dimensions: order.len(), piece_count: pieces.len(), ..Default::default() };
        stated.order[..order.len()].copy_from_slice(order);
        for (piece, &(dimension, count)) in stated.pieces.iter_mut().zip(pieces) {
            *piece = sys::nk_piece_t { dimension, count };
        }
        Ok(Self(stated))
    }

    /// Whether each extent is a multiple of the product of its pieces.
    pub fn stores(&self, extents: &[usize]) -> Result<()> {
        let extents = self.list("extents", extents)?;
        // SAFETY: the list covers the dimensions.
        Misfit::ask(|misfit| unsafe { sys::nk_layout_stores(&self.0, extents, misfit) })
    }

    /// Whether every aligned tile is also one run.
    pub fn holds(&self, extents: &[usize], tile: &[usize]) -> Result<()> {
        let (extents, tile) = (self.list("extents", extents)?, self.list("tile", tile)?);
        // SAFETY: the lists cover the dimensions.
        Misfit::ask(|misfit| unsafe { sys::nk_layout_holds(&self.0, extents, tile, misfit) })
    }

    /// Whether a load of that run also crosses no row end.
    pub fn serves(&self, extents: &[usize], tile: &[usize]) -> Result<()> {
        let (extents, tile) = (self.list("extents", extents)?, self.list("tile", tile)?);
        // SAFETY: the lists cover the dimensions.
        Misfit::ask(|misfit| unsafe { sys::nk_layout_serves(&self.0, extents, tile, misfit) })
    }

    fn list(&self, name: &str, list: &[usize]) -> Result<*const usize> {
        require_length(name, list.len(), self.0.dimensions).map(|()| list.as_ptr())
    }
}
