//! The routers of a mixture of experts. `<nkernels/layers.h>` has the definitions.

use crate::error::Result;
use crate::view::AnyRows;
use crate::{sys, Element, Matrix, Options, Rows, View, ViewMut};
use std::mem::size_of;

/// The experts chosen for each row, the likeliest first.
#[derive(Clone, Debug, PartialEq)]
pub struct Routed {
    /// `[rows, k]`.
    pub ids: Matrix<i32>,
    /// `[rows, k]`: their softmax over all the experts, or their sigmoids. [`Options::renormalize`] divides by their sum.
    pub weights: Matrix<f32>,
}

/// The `k` largest of the softmax of each row of `logits`, `[rows, experts]`. Ties go to the lower id.
pub fn route(logits: &impl Rows<Element = impl Element>, k: usize, options: Options) -> Result<Routed> {
    let rows = logits.shape().0;
    let mut routed = Routed { ids: Matrix::zeros(rows, k)?, weights: Matrix::zeros(rows, k)? };
    route_into(logits, routed.ids.view_mut(), routed.weights.view_mut(), options)?;
    Ok(routed)
}

/// [`route`] into two matrices of `[rows, k]`.
pub fn route_into(
    logits: &impl Rows<Element = impl Element>,
    ids: ViewMut<i32>,
    weights: ViewMut<f32>,
    options: Options,
) -> Result<()> {
    // SAFETY: the descriptors are those of borrowed matrices.
    options.call(|options| unsafe { sys::nk_route(&logits.describe(), &ids.describe(), &weights.describe(), options) })
}

/// The router of DeepSeek-V3 and GLM. It chooses the experts of the largest merit, `sigmoid(logit) + bias`, and weighs
/// them by their sigmoids alone. Ties go to the lower id.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct SigmoidRouter<'a> {
    bias: Option<AnyRows<'a>>,
    groups: usize,
    chosen_groups: usize,
    scale: f32,
}

impl<'a> SigmoidRouter<'a> {
    /// Without a bias, groups or a scale.
    pub fn new() -> Self {
        Self::default()
    }

    /// `[1, experts]`.
    pub fn bias(self, bias: View<'a, impl Element>) -> Self {
        Self { bias: Some(bias.into()), ..self }
    }

    /// Chooses only from the `chosen_groups` best of `groups` equal groups of consecutive experts. A group is worth the
    /// sum of its two largest merits.
    pub fn groups(self, groups: usize, chosen_groups: usize) -> Self {
        Self { groups, chosen_groups, ..self }
    }

    /// Multiplies the weights last. 0 counts as 1.
    pub fn scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// `k` experts for each row of `logits`, `[rows, experts]`.
    pub fn run(&self, logits: &impl Rows<Element = impl Element>, k: usize, options: Options) -> Result<Routed> {
        let rows = logits.shape().0;
        let mut routed = Routed { ids: Matrix::zeros(rows, k)?, weights: Matrix::zeros(rows, k)? };
        self.run_into(logits, routed.ids.view_mut(), routed.weights.view_mut(), options)?;
        Ok(routed)
    }

    /// [`run`](Self::run) into two matrices of `[rows, k]`.
    pub fn run_into(
        &self,
        logits: &impl Rows<Element = impl Element>,
        ids: ViewMut<i32>,
        weights: ViewMut<f32>,
        options: Options,
    ) -> Result<()> {
        let router = sys::nk_router_t {
            size: size_of::<sys::nk_router_t>(),
            bias: AnyRows::address(&self.bias),
            groups: self.groups,
            chosen_groups: self.chosen_groups,
            scale: self.scale,
            reserved: 0,
        };
        let (logits, ids, weights) = (logits.describe(), ids.describe(), weights.describe());
        // SAFETY: the descriptors are those of borrowed matrices.
        options.call(|options| unsafe { sys::nk_route_sigmoid(&logits, &router, &ids, &weights, options) })
    }
}
