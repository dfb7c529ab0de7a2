//! Rotary position embedding, in place, and its grids of cosines and sines.

use crate::error::{entries, require_length, Result};
use crate::{sys, AttentionRope, Matrix, Options, Rows, ViewMut};

/// The settings of a rotation, in which each pair `(a, b)` becomes `(a cos - b sin, a sin + b cos)`.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Rope(sys::nk_rope_t);

impl Rope {
    /// Rotates `heads` heads from their first element on, in split halves: of `n` pairs, pair `i` is `i` and `n + i`.
    /// That suits Llama's weights from Hugging Face, but not those from a GGUF file.
    pub fn new(heads: usize) -> Self {
        let size = std::mem::size_of::<sys::nk_rope_t>();
        Self(sys::nk_rope_t { size, heads, pairing: sys::NK_PAIRING_SPLIT_HALF, reserved: 0, first: 0 })
    }

    /// Pair `i` is the elements `2i` and `2i + 1`, as Llama's weights from a GGUF file need.
    pub fn interleaved(self) -> Self {
        Self(sys::nk_rope_t { pairing: sys::NK_PAIRING_INTERLEAVED, ..self.0 })
    }

    /// The element of each head at which the rotated part begins.
    pub fn first(self, first: usize) -> Self {
        Self(sys::nk_rope_t { first, ..self.0 })
    }

    /// Rotates `x`, `[rows, heads x depth]`, by grids of `[rows, pairs]`. The rest of each head keeps its bits.
    pub fn run(
        &self,
        x: ViewMut<impl AttentionRope>,
        cosines: &impl Rows<Element = f32>,
        sines: &impl Rows<Element = f32>,
        options: Options,
    ) -> Result<()> {
        let (x, cosines, sines) = (x.describe(), cosines.describe(), sines.describe());
        // SAFETY: the descriptors are those of borrowed matrices.
        options.call(|options| unsafe { sys::nk_rope(&x, &cosines, &sines, &self.0, options) })
    }
}

/// The angles `positions[row] * base^(-i / pairs) / factors[i]`, computed in `f64`.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct RopeAngles<'a> {
    base: f64,
    positions: Option<&'a [i64]>,
    factors: Option<&'a [f64]>,
    magnitude: f64,
}

impl<'a> RopeAngles<'a> {
    /// The positions 0, 1, 2 and so on, with factors and a magnitude of 1.
    pub fn new(base: f64) -> Self {
        Self { base, positions: None, factors: None, magnitude: 1.0 }
    }

    /// A position for each row.
    pub fn positions(self, positions: &'a [i64]) -> Self {
        Self { positions: Some(positions), ..self }
    }

    /// A divisor for the frequency of each pair.
    pub fn factors(self, factors: &'a [f64]) -> Self {
        Self { factors: Some(factors), ..self }
    }

    /// Multiplies the cosines and the sines.
    pub fn magnitude(self, magnitude: f64) -> Self {
        Self { magnitude, ..self }
    }

    /// The cosines and the sines, `[rows, pairs]` each.
    pub fn run(&self, rows: usize, pairs: usize, options: Options) -> Result<(Matrix<f32>, Matrix<f32>)> {
        let (mut cosines, mut sines) = (Matrix::zeros(rows, pairs)?, Matrix::zeros(rows, pairs)?);
        self.run_into(cosines.view_mut(), sines.view_mut(), options)?;
        Ok((cosines, sines))
    }

    /// [`run`](Self::run) into two matrices of one shape.
    pub fn run_into(&self, cosines: ViewMut<f32>, sines: ViewMut<f32>, options: Options) -> Result<()> {
        let (cosines, sines) = (cosines.describe(), sines.describe());
        require_length("a column of sines", sines.rows, cosines.rows)?;
        require_length("a row of sines", sines.columns, cosines.columns)?;
        let positions = entries("positions", self.positions, cosines.rows)?;
        let factors = entries("factors", self.factors, cosines.columns)?;
        // SAFETY: the descriptors are those of borrowed matrices, and the lists cover their rows and columns.
        options.call(|options| unsafe {
            sys::nk_rope_angles(positions, self.base, factors, self.magnitude, &cosines, &sines, options)
        })
    }
}
