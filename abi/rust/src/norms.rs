//! Layer norm, RMSNorm and the softmax of rows. `<nkernels/layers.h>` has the definitions.

use crate::error::Result;
use crate::layers::written_like;
use crate::view::AnyRows;
use crate::{sys, Activation, Element, Matrix, Options, Rows, View, ViewMut};
use std::mem::size_of;
use std::ptr::null;

/// The settings of `x / sqrt(mean of x^2 + epsilon) * weight`.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct RmsNorm<'a> {
    epsilon: f32,
    heads: usize,
    weight: Option<AnyRows<'a>>,
}

impl<'a> RmsNorm<'a> {
    /// Normalizes whole rows, without a weight.
    pub fn new(epsilon: f32) -> Self {
        Self { epsilon, heads: 1, weight: None }
    }

    /// Normalizes each of `heads` equal sections of a row on its own.
    pub fn heads(self, heads: usize) -> Self {
        Self { heads, ..self }
    }

    /// One row, as long as a section or as a row of `x`.
    pub fn weight(self, weight: View<'a, impl Element>) -> Self {
        Self { weight: Some(weight.into()), ..self }
    }

    /// The normalized rows of `x`.
    pub fn run(&self, x: &impl Rows<Element = impl Element>, options: Options) -> Result<Matrix<f32>> {
        written_like(x, |y| self.run_into(x, y, options))
    }

    /// [`run`](Self::run) into `y`.
    pub fn run_into(
        &self,
        x: &impl Rows<Element = impl Element>,
        y: ViewMut<impl Activation>,
        options: Options,
    ) -> Result<()> {
        self.call(x, &y, options)
    }

    /// [`run`](Self::run) into `x` itself.
    pub fn run_in_place(&self, x: ViewMut<impl Activation>, options: Options) -> Result<()> {
        self.call(&x.view(), &x, options)
    }

    fn call(&self, x: &impl Rows, y: &ViewMut<impl Activation>, options: Options) -> Result<()> {
        let (x, weight, y) = (x.describe(), AnyRows::address(&self.weight), y.describe());
        // SAFETY: the descriptors are those of borrowed matrices, and the call lets an input be its output.
        options.call(|options| unsafe { sys::nk_rms_norm(&x, self.heads, weight, self.epsilon, &y, options) })
    }
}

/// The settings of layer norm, RMSNorm or a softmax, with an optional residual sum in the same pass.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Norm<'a> {
    kind: sys::nk_norm_kind_t,
    epsilon: f32,
    heads: usize,
    weight: Option<AnyRows<'a>>,
    bias: Option<AnyRows<'a>>,
    residual: Option<AnyRows<'a>>,
}

impl<'a> Norm<'a> {
    /// `(x - mean) / sqrt(variance + epsilon) * weight + bias`.
    pub fn layer(epsilon: f32) -> Self {
        Self { kind: sys::NK_NORM_LAYER, epsilon, heads: 1, weight: None, bias: None, residual: None }
    }

    /// `x / sqrt(mean of x^2 + epsilon) * weight + bias`.
    pub fn rms(epsilon: f32) -> Self {
        Self { kind: sys::NK_NORM_RMS, ..Self::layer(epsilon) }
    }

    /// `exp(x) / sum of exp(x)`, or zeros if every `x` is -infinity. It takes no weight or bias.
    pub fn softmax() -> Self {
        Self { kind: sys::NK_NORM_SOFTMAX, ..Self::layer(0.0) }
    }

    /// Normalizes each of `heads` equal sections of a row on its own.
    pub fn heads(self, heads: usize) -> Self {
        Self { heads, ..self }
    }

    /// One row, as long as a section or as a row of `x`.
    pub fn weight(self, weight: View<'a, impl Element>) -> Self {
        Self { weight: Some(weight.into()), ..self }
    }

    /// One row, as long as a section or as a row of `x`.
    pub fn bias(self, bias: View<'a, impl Element>) -> Self {
        Self { bias: Some(bias.into()), ..self }
    }

    /// A matrix that is added to `x` first. For a softmax it is an additive mask.
    pub fn residual(self, residual: View<'a, impl Element>) -> Self {
        Self { residual: Some(residual.into()), ..self }
    }

    /// The normalized rows of `x`.
    pub fn run(&self, x: &impl Rows<Element = impl Element>, options: Options) -> Result<Matrix<f32>> {
        written_like(x, |y| self.run_into(x, y, options))
    }

    /// [`run`](Self::run) into `y`.
    pub fn run_into(
        &self,
        x: &impl Rows<Element = impl Element>,
        y: ViewMut<impl Activation>,
        options: Options,
    ) -> Result<()> {
        self.call(x, None, &y, options)
    }

    /// [`run`](Self::run) into `x` itself.
    pub fn run_in_place(&self, x: ViewMut<impl Activation>, options: Options) -> Result<()> {
        self.call(&x.view(), None, &x, options)
    }

    /// The step of a pre-norm model: adds the [`residual`](Self::residual), which must be set, to `x` in place, and
    /// writes the normalized sum to `y`.
    pub fn run_accumulating(
        &self,
        x: ViewMut<impl Activation>,
        y: ViewMut<impl Activation>,
        options: Options,
    ) -> Result<()> {
        self.call(&x.view(), Some(&x.describe()), &y, options)
    }

    fn call(
        &self,
        x: &impl Rows,
        sum: Option<&sys::nk_output_t>,
        y: &ViewMut<impl Activation>,
        options: Options,
    ) -> Result<()> {
        let norm = sys::nk_norm_t {
            size: size_of::<sys::nk_norm_t>(),
            kind: self.kind,
            epsilon: self.epsilon,
            heads: self.heads,
            weight: AnyRows::address(&self.weight),
            bias: AnyRows::address(&self.bias),
            residual: AnyRows::address(&self.residual),
            sum: sum.map_or(null(), |sum| sum),
        };
        // SAFETY: the descriptors are those of borrowed matrices, and the call lets an input be either output.
        options.call(|options| unsafe { sys::nk_normalize(&x.describe(), &norm, &y.describe(), options) })
    }
}
