//! exp, sin and cos on eight numbers at once, from plain arithmetic that rounds alike everywhere.

use std::f32::consts::{LN_2, LOG2_E, PI, TAU};
use wide::bytemuck::cast;
use wide::{f32x8, u32x8};

pub type Vector = f32x8;
pub const LANES: usize = 8;

/// Adding this leaves a whole number in the lowest bits.
const ROUNDER: f32 = 1.5 * (1 << 23) as f32;

#[inline(always)]
fn polynomial<const TERMS: usize>(x: Vector, terms: [f32; TERMS]) -> Vector {
    terms[..TERMS - 1].iter().rev().fold(Vector::splat(terms[TERMS - 1]), |higher, &term| higher * x + term)
}

#[inline(always)]
fn within(x: Vector, limit: f32) -> Vector {
    x.fast_max(Vector::splat(-limit)).fast_min(Vector::splat(limit))
}

/// Constant beyond ±`limit`, at most 87. A low limit keeps later products clear of the slow subnormals.
#[inline(always)]
pub fn exp(x: Vector, limit: f32) -> Vector {
    let x = within(x, limit);
    let shifted = x * LOG2_E + (ROUNDER + 127.0);
    let rest = x - (shifted - (ROUNDER + 127.0)) * LN_2;
    let power_of_two: Vector = cast(cast::<Vector, u32x8>(shifted) << 23u32);
    polynomial(rest, [1.0, 1.0, 1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0]) * power_of_two
}

/// From the series of the half angle, which needs no cases.
#[inline(always)]
pub fn sin_cos(x: Vector) -> (Vector, Vector) {
    const SIN: [f32; 6] =
        [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5_040.0, 1.0 / 362_880.0, -1.0 / 39_916_800.0];
    const COS: [f32; 6] = [1.0, -1.0 / 2.0, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0, -1.0 / 3_628_800.0];
    let turns = x * (1.0 / TAU);
    let half = within(turns - ((turns + ROUNDER) - ROUNDER), 0.5) * PI;
    let (sin, cos) = (half * polynomial(half * half, SIN), polynomial(half * half, COS));
    ((sin + sin) * cos, (cos - sin) * (cos + sin))
}

/// In a fixed order, which `wide`'s own sum does not promise.
#[inline(always)]
pub fn sum(x: Vector) -> f32 {
    let [a, b, c, d, e, f, g, h] = x.to_array();
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

/// One coordinate of up to eight points.
#[inline(always)]
pub fn coordinate(points: &[f64], axis: usize) -> Vector {
    let mut lanes = [0.0; LANES];
    for (lane, point) in lanes.iter_mut().zip(points.as_chunks::<2>().0) {
        *lane = point[axis] as f32;
    }
    // Its square must stay finite.
    within(Vector::from_array(lanes), 1e15)
}
