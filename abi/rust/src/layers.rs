//! What a model needs between its products. `<nkernels/layers.h>` has the definitions. Inputs are views or matrices.

use crate::error::{text, Result};
use crate::view::{AnyRows, Describe};
use crate::{sys, Activation, Element, Matrix, Options, Rows, View, ViewMut};
use std::mem::size_of;
use std::ops::RangeInclusive;
use std::ptr::null;

macro_rules! nonlinearities {
    ($($name:ident = $code:ident,)*) => {
        /// An activation function.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[repr(i32)]
        pub enum Nonlinearity {
            $(#[doc = concat!("`", stringify!($code), "`")] $name = sys::$code,)*
        }

        impl Nonlinearity {
            /// Every one of them.
            pub const ALL: &'static [Self] = &[$(Self::$name),*];
        }
    };
}

nonlinearities! {
    // generate `{camel} = {constant},` for NK_ACTIVATION_(.*)
    None = NK_ACTIVATION_NONE,
    Relu = NK_ACTIVATION_RELU,
    Gelu = NK_ACTIVATION_GELU,
    GeluTanh = NK_ACTIVATION_GELU_TANH,
    Silu = NK_ACTIVATION_SILU,
    Sigmoid = NK_ACTIVATION_SIGMOID,
    Tanh = NK_ACTIVATION_TANH,
    Softplus = NK_ACTIVATION_SOFTPLUS,
    Mish = NK_ACTIVATION_MISH,
    LogSigmoid = NK_ACTIVATION_LOG_SIGMOID,
    Elu = NK_ACTIVATION_ELU,
    Softsign = NK_ACTIVATION_SOFTSIGN,
    HardSigmoid = NK_ACTIVATION_HARD_SIGMOID,
    HardSwish = NK_ACTIVATION_HARD_SWISH,
    Exp = NK_ACTIVATION_EXP,
    Log = NK_ACTIVATION_LOG,
    Sqrt = NK_ACTIVATION_SQRT,
    Rsqrt = NK_ACTIVATION_RSQRT,
    Reciprocal = NK_ACTIVATION_RECIPROCAL,
    Neg = NK_ACTIVATION_NEG,
    Abs = NK_ACTIVATION_ABS,
    Sign = NK_ACTIVATION_SIGN,
    Erf = NK_ACTIVATION_ERF,
    Floor = NK_ACTIVATION_FLOOR,
    Ceil = NK_ACTIVATION_CEIL,
    Round = NK_ACTIVATION_ROUND,
    Sin = NK_ACTIVATION_SIN,
    Cos = NK_ACTIVATION_COS,
    Tan = NK_ACTIVATION_TAN,
    Atan = NK_ACTIVATION_ATAN,
    // end of generated lines
}

impl Nonlinearity {
    /// Such as `gelu_tanh`.
    pub fn name(self) -> &'static str {
        // SAFETY: each of these numbers has a name, which is a literal.
        unsafe { text(sys::nk_activation_name(self as i32)) }
    }
}

/// An `f32` matrix of the shape of `x`.
fn written_like(x: &impl Rows, write: impl FnOnce(ViewMut<f32>) -> Result<()>) -> Result<Matrix<f32>> {
    let (rows, columns) = x.shape();
    Matrix::written_by(rows, columns, write)
}

/// `activation` of each element, with the bits that [`Matmul::activation`](crate::Matmul::activation) gives.
pub fn activate(
    activation: Nonlinearity,
    x: &impl Rows<Element = impl Element>,
    options: Options,
) -> Result<Matrix<f32>> {
    written_like(x, |y| activate_into(activation, x, y, options))
}

/// [`activate`] into `y`.
pub fn activate_into(
    activation: Nonlinearity,
    x: &impl Rows<Element = impl Element>,
    y: ViewMut<impl Activation>,
    options: Options,
) -> Result<()> {
    // SAFETY: the descriptors are those of borrowed matrices.
    options.call(|options| unsafe { sys::nk_activate(activation as i32, &x.describe(), &y.describe(), options) })
}

/// [`activate`] into `x` itself.
pub fn activate_in_place(activation: Nonlinearity, x: ViewMut<impl Activation>, options: Options) -> Result<()> {
    // SAFETY: both descriptors are those of a matrix that is borrowed exclusively, and the call lets them be one.
    options.call(|options| unsafe { sys::nk_activate(activation as i32, &x.view().describe(), &x.describe(), options) })
}

/// `activation(gate) * up`, element by element.
pub fn gated(
    activation: Nonlinearity,
    gate: &impl Rows<Element = impl Element>,
    up: &impl Rows<Element = impl Element>,
    options: Options,
) -> Result<Matrix<f32>> {
    written_like(gate, |y| gated_into(activation, gate, up, y, options))
}

/// [`gated`] into `y`.
pub fn gated_into(
    activation: Nonlinearity,
    gate: &impl Rows<Element = impl Element>,
    up: &impl Rows<Element = impl Element>,
    y: ViewMut<impl Activation>,
    options: Options,
) -> Result<()> {
    let (gate, up, y) = (gate.describe(), up.describe(), y.describe());
    // SAFETY: the descriptors are those of borrowed matrices.
    options.call(|options| unsafe { sys::nk_gated(activation as i32, &gate, &up, &y, options) })
}

/// [`gated`] into `gate` itself.
pub fn gated_in_place(
    activation: Nonlinearity,
    gate: ViewMut<impl Activation>,
    up: &impl Rows<Element = impl Element>,
    options: Options,
) -> Result<()> {
    let (input, output) = (gate.view().describe(), gate.describe());
    // SAFETY: the descriptors are those of borrowed matrices, and the call lets an input be its output.
    options.call(|options| unsafe { sys::nk_gated(activation as i32, &input, &up.describe(), &output, options) })
}

/// The settings of `g * sigmoid(alpha * g) * (u + offset)`, where `g` is the gate cut off above `limit`, and `u` is `up`
/// kept within `-limit..=limit`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClampedSwiglu {
    /// Finite and positive.
    pub alpha: f32,
    /// Positive, and may be infinite.
    pub limit: f32,
    /// Finite.
    pub offset: f32,
}

impl ClampedSwiglu {
    /// The constants of gpt-oss.
    pub const GPT_OSS: Self = Self { alpha: 1.702, limit: 7.0, offset: 1.0 };

    /// The result for each element of `gate` and `up`.
    pub fn run(
        &self,
        gate: &impl Rows<Element = impl Element>,
        up: &impl Rows<Element = impl Element>,
        options: Options,
    ) -> Result<Matrix<f32>> {
        written_like(gate, |y| self.run_into(gate, up, y, options))
    }

    /// [`run`](Self::run) into `y`.
    pub fn run_into(
        &self,
        gate: &impl Rows<Element = impl Element>,
        up: &impl Rows<Element = impl Element>,
        y: ViewMut<impl Activation>,
        options: Options,
    ) -> Result<()> {
        self.call(gate, up, &y, options)
    }

    /// [`run`](Self::run) into `gate` itself.
    pub fn run_in_place(
        &self,
        gate: ViewMut<impl Activation>,
        up: &impl Rows<Element = impl Element>,
        options: Options,
    ) -> Result<()> {
        self.call(&gate.view(), up, &gate, options)
    }

    fn call(&self, gate: &impl Rows, up: &impl Rows, y: &ViewMut<impl Activation>, options: Options) -> Result<()> {
        let (gate, up, y, Self { alpha, limit, offset }) = (gate.describe(), up.describe(), y.describe(), *self);
        // SAFETY: the descriptors are those of borrowed matrices, and the call lets an input be its output.
        options.call(|options| unsafe { sys::nk_clamped_swiglu(&gate, &up, alpha, limit, offset, &y, options) })
    }
}

/// The spline (KAN) activation of `x`, `[rows, channels]`: Gaussians at knots spread evenly over `grid`, weighted by
/// `coefficients`, `[channels, knots]`.
pub fn spline(
    x: &impl Rows<Element = impl Element>,
    coefficients: &impl Rows<Element = impl Element>,
    grid: RangeInclusive<f32>,
    options: Options,
) -> Result<Matrix<f32>> {
    written_like(x, |y| spline_into(x, coefficients, grid, y, options))
}

/// [`spline`] into `y`.
pub fn spline_into(
    x: &impl Rows<Element = impl Element>,
    coefficients: &impl Rows<Element = impl Element>,
    grid: RangeInclusive<f32>,
    y: ViewMut<impl Activation>,
    options: Options,
) -> Result<()> {
    let (x, coefficients, y) = (x.describe(), coefficients.describe(), y.describe());
    // SAFETY: the descriptors are those of borrowed matrices.
    options.call(|options| unsafe { sys::nk_spline(&x, &coefficients, *grid.start(), *grid.end(), &y, options) })
}

/// [`spline`] into `x` itself.
pub fn spline_in_place(
    x: ViewMut<impl Activation>,
    coefficients: &impl Rows<Element = impl Element>,
    grid: RangeInclusive<f32>,
    options: Options,
) -> Result<()> {
    let (input, output, (low, high)) = (x.view().describe(), x.describe(), grid.into_inner());
    // SAFETY: the descriptors are those of borrowed matrices, and the call lets an input be its output.
    options.call(|options| unsafe { sys::nk_spline(&input, &coefficients.describe(), low, high, &output, options) })
}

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
