//! Activations and gates. `<nkernels/layers.h>` has the definitions. Inputs are views or matrices.

use crate::error::{text, Result};
use crate::view::Describe;
use crate::{sys, Activation, Element, Matrix, Options, Rows, ViewMut};
use std::ops::RangeInclusive;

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
pub(crate) fn written_like(x: &impl Rows, write: impl FnOnce(ViewMut<f32>) -> Result<()>) -> Result<Matrix<f32>> {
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
