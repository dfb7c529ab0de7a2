//! How one dimension of a buffer follows from the logical coordinates.

use crate::error::{fail, Result, Status};
use crate::sys;

/// A scale, an offset or a divisor. An `i64` converts to a fixed one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    /// Known now.
    Fixed(i64),
    /// Given with each call.
    Bound {
        /// The place in [`Region::bindings`](crate::Region::bindings), from 0.
        binding: usize,
        /// The highest scale, or the lowest divisor. An offset has none, and ignores this.
        limit: i64,
    },
}

impl From<i64> for Term {
    fn from(value: i64) -> Self {
        Self::Fixed(value)
    }
}

impl Term {
    fn describe(self) -> sys::nk_term_t {
        match self {
            Self::Fixed(value) => sys::nk_term_t { value, binding: 0 },
            Self::Bound { binding, limit } => sys::nk_term_t { value: limit, binding: binding.saturating_add(1) },
        }
    }
}

/// `index = floor((sum of scale * coordinate + offset) / divisor)`. An index outside the extent is out of bounds.
#[derive(Clone, Debug)]
#[must_use]
pub struct Dimension {
    described: sys::nk_dimension_t,
    missing_axis: Option<usize>,
}

impl Dimension {
    /// Scales and an offset of 0, and a divisor of 1.
    pub fn new(extent: usize) -> Self {
        Self { described: sys::nk_dimension_t { extent, ..Default::default() }, missing_axis: None }.divisor(1)
    }

    /// The factor of the coordinate along `axis`.
    pub fn scale(mut self, axis: usize, scale: impl Into<Term>) -> Self {
        match self.described.scales.get_mut(axis) {
            Some(term) => *term = scale.into().describe(),
            None => self.missing_axis = Some(axis),
        }
        self
    }

    /// Added before the division.
    pub fn offset(mut self, offset: impl Into<Term>) -> Self {
        self.described.offset = offset.into().describe();
        self
    }

    /// 1 or more.
    pub fn divisor(mut self, divisor: impl Into<Term>) -> Self {
        self.described.divisor = divisor.into().describe();
        self
    }

    /// Takes the index modulo the extent.
    pub fn wrapping(mut self) -> Self {
        self.described.wraps = 1;
        self
    }

    pub(super) fn describe(&self) -> Result<sys::nk_dimension_t> {
        self.missing_axis.map_or(Ok(self.described), |axis| {
            let message = format!("the dimension scales axis {axis}, but a layout has at most {}", sys::NK_MAX_AXES);
            fail(Status::OutOfRange, message)
        })
    }
}
