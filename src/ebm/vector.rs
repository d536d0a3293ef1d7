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

/// exp in three parts, with its constants. Constant beyond ±`limit`, at most 87: a low limit keeps later products clear of the slow subnormals.
pub struct Exp {
    limits: [Vector; 2],
    log2_e: Vector,
    rounder: Vector,
    ln_2: Vector,
    terms: [Vector; 7],
}

impl Exp {
    /// Engines build a literal vector afresh in every turn of a loop, but keep in a register one that they cannot see into.
    #[inline(always)]
    pub fn new(limit: f32) -> Exp {
        let held = |value: f32| Vector::splat(std::hint::black_box(value));
        let terms = [
            held(1.0),
            held(1.0),
            held(1.0 / 2.0),
            held(1.0 / 6.0),
            held(1.0 / 24.0),
            held(1.0 / 120.0),
            held(1.0 / 720.0),
        ];
        Exp {
            limits: [held(-limit), held(limit)],
            log2_e: held(LOG2_E),
            rounder: held(ROUNDER + 127.0),
            ln_2: held(LN_2),
            terms,
        }
    }

    /// A small number, and the power of two by which its exponential falls short of that of `x`.
    #[inline(always)]
    pub fn reduce(&self, x: Vector) -> (Vector, Vector) {
        let x = x.fast_max(self.limits[0]).fast_min(self.limits[1]);
        let shifted = x * self.log2_e + self.rounder;
        (x - (shifted - self.rounder) * self.ln_2, cast(cast::<Vector, u32x8>(shifted) << 23u32))
    }

    #[inline(always)]
    pub fn of_small(&self, x: Vector) -> Vector {
        self.terms[..6].iter().rev().fold(self.terms[6], |higher, &term| higher * x + term)
    }

    #[inline(always)]
    pub fn of(&self, x: Vector) -> Vector {
        let (small, power_of_two) = self.reduce(x);
        self.of_small(small) * power_of_two
    }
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
