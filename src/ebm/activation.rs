//! The network's nonlinearities, each with its derivative.

use super::vector::{Vector, exp, sin_cos};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activation {
    Silu,
    Tanh,
    Relu,
    Sine,
}

#[inline(always)]
fn sigmoid(z: Vector) -> Vector {
    Vector::ONE / (exp(-z, 30.0) + 1.0)
}

#[inline(always)]
fn each(values: &mut [Vector], slopes: &mut [Vector], function: impl Fn(Vector) -> (Vector, Vector)) {
    for (value, slope) in values.iter_mut().zip(slopes) {
        (*value, *slope) = function(*value);
    }
}

impl Activation {
    /// Replaces each of `values` by its activation, and writes the derivative to `slopes`.
    pub(super) fn apply(self, values: &mut [Vector], slopes: &mut [Vector]) {
        match self {
            Activation::Silu => each(values, slopes, |z| {
                let gate = sigmoid(z);
                (z * gate, gate + z * gate * (Vector::ONE - gate))
            }),
            Activation::Tanh => each(values, slopes, |z| {
                let tanh = sigmoid(z + z) * 2.0 - 1.0;
                (tanh, Vector::ONE - tanh * tanh)
            }),
            Activation::Relu => each(values, slopes, |z| {
                let positive = z.simd_gt(Vector::ZERO);
                (z & positive, Vector::ONE & positive)
            }),
            Activation::Sine => each(values, slopes, sin_cos),
        }
    }
}
