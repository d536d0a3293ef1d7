//! Programs over many rows of data, where nearly all the time goes on long vectors.
//!
//! Their sums are rearranged to need less arithmetic per row, and SIMD lanes run over the rows of
//! one point. The rearranging changes only rounding, and does so alike on every back end.

mod emit;
mod hoist;
mod linear;
mod totals;

pub use emit::emit;

use super::{Program, Reduction, Term, gradient};
use hoist::{Stage, hoist};

/// A vector this long is worth the rearranging.
pub const LONG: usize = 8;
/// With a vector this long, lanes are better spent on its elements than on several points.
const MANY: usize = 32;
/// Elements that are worked on together: four vectors of two lanes.
const GROUP: usize = 8;

/// The program for `logp` and, if there are `inputs`, its gradient in them.
pub fn program(dimension: usize, logp: Term, inputs: &[Term]) -> Program {
    let logp = hoist(&[logp], Stage::BeforeGradient)[0];
    let outputs = hoist(&[vec![logp], gradient(logp, inputs)].concat(), Stage::Last);
    let program = Program::new(dimension, &outputs[..1], &outputs[1..]);
    // Rearranging may have left nothing long.
    let over_rows = program.steps().any(|(_, node, length)| length >= MANY && !node.operands().is_empty());
    Program { over_rows, ..program }
}

/// Combines values in the order that the emitted code does: each lane apart, a group at a time.
pub(super) fn reduce(reduction: Reduction, mut values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let combine = |a: [f64; 2], b: [f64; 2]| [0, 1].map(|lane| reduction.combine(a[lane], b[lane]));
    let mut totals = [reduction.identity(); 2];
    while values.len() > 0 {
        let (count, mut pairs) =
            (values.len().min(GROUP).div_ceil(2), [[reduction.identity(); 2]; GROUP / 2]);
        pairs.as_flattened_mut().iter_mut().zip(values.by_ref()).for_each(|(lane, value)| *lane = value);
        totals = combine(totals, pairwise(&pairs[..count], &combine));
    }
    reduction.combine(totals[0], totals[1])
}

/// A balanced tree, whose branches the processor can work on at once.
fn pairwise<T: Copy>(items: &[T], combine: &dyn Fn(T, T) -> T) -> T {
    let (left, right) = items.split_at(items.len().div_ceil(2));
    if right.is_empty() { left[0] } else { combine(pairwise(left, combine), pairwise(right, combine)) }
}
