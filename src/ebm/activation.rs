//! The network's nonlinearities, each with its derivative.

use super::vector::{Exp, Vector, sin_cos};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activation {
    Silu,
    Tanh,
    Relu,
    Sine,
}

/// As [`each`], with the sigmoid of `argument(value)` at hand. It takes three loops, since a processor overlaps
/// short chains of operations far better than long ones.
#[inline(always)]
fn each_with_sigmoid(
    [values, slopes, powers]: [&mut [Vector]; 3],
    argument: impl Fn(Vector) -> Vector,
    function: impl Fn(Vector, Vector) -> (Vector, Vector),
) {
    let exp = Exp::new(30.0);
    for ((&value, small), power) in values.iter().zip(&mut *slopes).zip(&mut *powers) {
        (*small, *power) = exp.reduce(-argument(value));
    }
    slopes.iter_mut().for_each(|small| *small = exp.of_small(*small));
    for ((value, slope), &power) in values.iter_mut().zip(slopes).zip(&*powers) {
        (*value, *slope) = function(*value, Vector::ONE / (*slope * power + 1.0));
    }
}

#[inline(always)]
fn each(values: &mut [Vector], slopes: &mut [Vector], function: impl Fn(Vector) -> (Vector, Vector)) {
    for (value, slope) in values.iter_mut().zip(slopes) {
        (*value, *slope) = function(*value);
    }
}

impl Activation {
    /// Replaces each of `values` by its activation, and writes the derivative to `slopes`.
    #[inline(never)]
    pub(super) fn apply(self, values: &mut [Vector], slopes: &mut [Vector], scratch: &mut [Vector]) {
        match self {
            Activation::Silu => each_with_sigmoid(
                [values, slopes, scratch],
                |z| z,
                |z, gate| (z * gate, gate + z * gate * (Vector::ONE - gate)),
            ),
            Activation::Tanh => each_with_sigmoid(
                [values, slopes, scratch],
                |z| z + z,
                |_, gate| {
                    let tanh = gate * 2.0 - 1.0;
                    (tanh, Vector::ONE - tanh * tanh)
                },
            ),
            Activation::Relu => each(values, slopes, |z| {
                let positive = z.simd_gt(Vector::ZERO);
                (z & positive, Vector::ONE & positive)
            }),
            Activation::Sine => each(values, slopes, sin_cos),
        }
    }
}
