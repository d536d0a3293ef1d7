//! Hamiltonian dynamics for a batch of particles, with kinetic energy K(p) = Σ pᵢ²/2mᵢ.

use super::{Chains, Points, Random, Row, each_row};
use crate::graph::{Program, Term};
use crate::math::copy;
use crate::target::LogDensity;
use std::ops::{Add, Mul};

/// Whether a trajectory with this energy error has left the true dynamics for good.
#[inline]
pub fn diverges(energy_error: f64) -> bool {
    energy_error > 1000.0 || energy_error.is_nan()
}

pub struct Particles {
    pub points: Points,
    pub momentum: Vec<f64>,
    pub mass: Vec<f64>,
    root_mass: Vec<f64>,
    /// ε/2 and ε/m, repeated for every coordinate so that a step is a flat loop over the batch.
    half_step: Vec<f64>,
    step_over_mass: Vec<f64>,
    /// The input and output of [`between_drifts`].
    fused_rows: [Vec<f64>; 2],
}

impl Particles {
    pub fn new(mass: Vec<f64>) -> Particles {
        let (points, momentum, half_step, step_over_mass, fused_rows) = Default::default();
        Particles {
            points,
            momentum,
            root_mass: mass.iter().map(|mass| mass.sqrt()).collect(),
            mass,
            half_step,
            step_over_mass,
            fused_rows,
        }
    }

    /// Puts a particle at each chain's point, with a fresh momentum and the step that `jittered` makes of the chain's.
    #[inline]
    pub fn launch(&mut self, chains: &mut Chains, jittered: impl Fn(f64, &mut Random) -> f64) {
        let start = &chains.current;
        self.points.shape_like(start);
        copy(&mut self.points.position, &start.position);
        copy(&mut self.points.gradient, &start.gradient);
        copy(&mut self.points.logp, &start.logp);
        for values in [&mut self.momentum, &mut self.half_step, &mut self.step_over_mass] {
            values.resize(start.position.len(), 0.0);
        }
        let (momentum, half_step, step_over_mass) =
            (&mut self.momentum[..], &mut self.half_step[..], &mut self.step_over_mass[..]);
        let (mass, root_mass) = (&self.mass[..], &self.root_mass[..]);
        each_row!(chains.random.len(), start.dimension, |chain, row| {
            let random = &mut chains.random[chain];
            let step = jittered(chains.step[chain], random);
            for (axis, at) in row.places() {
                (half_step[at], step_over_mass[at]) = (step / 2.0, step / mass[axis]);
                momentum[at] = root_mass[axis] * random.normal();
            }
        });
    }

    pub fn step(&self, chain: usize) -> f64 {
        2.0 * self.half_step[self.points.row(chain).start]
    }

    pub fn energy(&self, chain: usize) -> f64 {
        let length = self.points.dimension;
        kinetic(&self.momentum, &self.mass, Row { start: chain * length, length }) - self.points.logp[chain]
    }

    /// [`Particles::energy`] for every chain.
    pub fn energies(&self, energies: &mut Vec<f64>) {
        energies.resize(self.points.logp.len(), 0.0);
        let (energies, momentum, mass, logp) =
            (&mut energies[..], &self.momentum[..], &self.mass[..], &self.points.logp[..]);
        each_row!(energies.len(), mass.len(), |chain, row| {
            energies[chain] = kinetic(momentum, mass, row) - logp[chain];
        });
    }

    pub fn leapfrog(&mut self, target: &mut dyn LogDensity, steps: usize) {
        let mut left = steps;
        while left > 0 {
            advance_each(&mut self.momentum, &self.half_step, &self.points.gradient);
            advance_each(&mut self.points.position, &self.step_over_mass, &self.momentum);
            left -= if left > 2 && self.skip_ahead(target, left - 1) { left } else { 1 };
            self.points.evaluate(target);
            advance_each(&mut self.momentum, &self.half_step, &self.points.gradient);
        }
    }

    /// Goes on from one drift to the one `steps` later, with the same bits, if the target can do that in one call.
    fn skip_ahead(&mut self, target: &mut dyn LogDensity, steps: usize) -> bool {
        let (dimension, count) = (self.points.dimension, self.points.logp.len());
        let Some(fused) = target.fused(between_drifts, steps, count) else { return false };
        let [before, after] = &mut self.fused_rows;
        let (position, momentum) = (&mut self.points.position[..], &mut self.momentum[..]);
        let (step_over_mass, half_step) = (&self.step_over_mass[..], &self.half_step[..]);
        before.resize(count * (3 * dimension + 1), 0.0);
        after.resize(count * 2 * dimension, 0.0);
        let (before, after) = (&mut before[..], &mut after[..]);
        each_row!(count, dimension, |chain, row| {
            let packed = &mut before[3 * row.start + chain..][..3 * row.length + 1];
            for (axis, at) in row.places() {
                (packed[axis], packed[row.length + axis]) = (position[at], momentum[at]);
                packed[2 * row.length + axis] = step_over_mass[at];
            }
            packed[3 * row.length] = half_step[row.start];
        });
        fused.evaluate(before, after, &mut []);
        each_row!(count, dimension, |_chain, row| {
            let packed = &after[2 * row.start..][..2 * row.length];
            for (axis, at) in row.places() {
                (position[at], momentum[at]) = (packed[axis], packed[row.length + axis]);
            }
        });
        true
    }
}

/// The end of one leapfrog step and the start of the next. It needs no log-density, and keeps small targets
/// in registers. A row holds the position, the momentum, ε/m and ε/2.
fn between_drifts<'g>(position: &[Term<'g>], gradient: &[Term<'g>], repeats: usize) -> Program {
    let (graph, dimension) = (position[0].graph, position.iter().map(|block| block.length()).sum::<usize>());
    let half_step = graph.input(3 * dimension, 1);
    let (mut positions, mut momenta, mut start) = (Vec::new(), Vec::new(), 0);
    for (&block, &force) in position.iter().zip(gradient) {
        let [momentum, step_over_mass] =
            [1, 2].map(|part| graph.input(part * dimension + start, block.length()));
        let momentum = advanced(advanced(momentum, half_step, force), half_step, force);
        positions.push(advanced(block, step_over_mass, momentum));
        momenta.push(momentum);
        start += block.length();
    }
    let mut program = Program::new(3 * dimension + 1, &[positions, momenta].concat(), &[]);
    program.repeats = repeats;
    program
}

#[inline(always)]
fn kinetic(momentum: &[f64], mass: &[f64], row: Row) -> f64 {
    row.places().map(|(axis, at)| momentum[at] * momentum[at] / (2.0 * mass[axis])).sum()
}

#[inline]
fn advanced<T: Add<Output = T> + Mul<Output = T>>(value: T, time: T, rate: T) -> T {
    value + time * rate
}

#[inline]
fn advance_each(values: &mut [f64], times: &[f64], rates: &[f64]) {
    values
        .iter_mut()
        .zip(times)
        .zip(rates)
        .for_each(|((value, &time), &rate)| *value = advanced(*value, time, rate));
}
