//! The model's own samples, which estimate E_model[∇f] in each iteration.
//!
//! Langevin steps here are x′ = x + (ε/2)∇f + √ε ξ, so the kernels' γ is ε/2.

use super::grid::{Axis, Grid};
use super::jumps::Jumps;
use super::own_step::OwnStep;
use super::settings::{Method, Settings};
use super::{Energy, Model, Stream};
use crate::Result;
use crate::sampler::{Chains, Independence, Kernel, Mala, Observer, Points, Random, Transition, Ula};
use crate::target::LogDensity;
use libm::exp;

const GRID_CELLS: usize = 64;
/// MALA's ε is adapted towards this acceptance.
const ACCEPTANCE: f64 = 0.6;

pub struct Samples {
    chains: Chains,
    random: Random,
    axes: [Axis; 2],
    own_step: Option<OwnStep>,
    pub epsilon: f64,
    /// The shares of MALA's or a student's steps and of jumps that the last iteration accepted, or NaN.
    pub acceptance: [f64; 2],
}

/// Chains at these points, with random numbers that `random` decides.
pub fn chains_at(points: Vec<f64>, energy: &mut Energy, random: &mut Random) -> Chains {
    let seed = (random.uniform() * f64::from(u32::MAX)) as u32;
    Chains::new(Points::new(2, points, energy), 0.0, seed)
}

pub fn from_normal(count: usize, energy: &Energy, random: &mut Random) -> Vec<f64> {
    (0..count).flat_map(|_| energy.normal.draw(random)).collect()
}

/// Takes `steps` steps with `kernel`, and returns the share that was accepted.
fn advance(kernel: &mut dyn Kernel, chains: &mut Chains, energy: &mut dyn LogDensity, steps: usize) -> f64 {
    let mut records = vec![Transition::default(); chains.count()];
    let mut accepted = 0;
    for _ in 0..steps {
        kernel
            .transition(chains, energy, &mut records, &mut Observer::default())
            .expect("built-in kernels do not fail");
        accepted += records.iter().filter(|record| record.accepted).count();
    }
    accepted as f64 / (steps * chains.count()) as f64
}

/// For a step whose log-density and gradient nothing will read.
struct Unread;

impl LogDensity for Unread {
    fn values(&mut self, _: &[f64], logp: &mut [f64]) {
        logp.fill(f64::NAN);
    }

    fn values_and_gradients(&mut self, points: &[f64], logp: &mut [f64], gradients: &mut [f64]) {
        self.values(points, logp);
        gradients.fill(f64::NAN);
    }
}

/// It leaves only the positions current.
pub fn unadjusted(chains: &mut Chains, energy: &mut Energy, epsilon: f64, steps: usize) {
    let mut kernel = Ula::new(1.0);
    chains.step.fill(epsilon / 2.0);
    advance(&mut kernel, chains, energy, steps.saturating_sub(1));
    advance(&mut kernel, chains, &mut Unread, steps.min(1));
}

impl Samples {
    /// The chains start in the model's own law: the normal term, unless it has been `trained`.
    pub fn new(settings: &Settings, model: &Model, trained: bool, seed: u32) -> Result<Samples> {
        let (mut energy, mut random) = (model.energy(), Stream::Samples.of(seed));
        let mut own_step = settings
            .code
            .as_ref()
            .map(|code| OwnStep::new(code, settings.normal, settings.step))
            .transpose()?;
        if let Some(step) = &mut own_step {
            // Most mistakes show in the first step, and are better refused now than met in training.
            let mut trial = chains_at(settings.normal.mu.to_vec(), &mut energy, &mut random.clone());
            step.advance(&mut trial, &mut energy, 1)?;
        }
        let points = if trained {
            Grid::quick(model).draw(settings.chains, None, &mut random)
        } else {
            from_normal(settings.chains, &energy, &mut random)
        };
        Ok(Samples {
            own_step,
            chains: chains_at(points, &mut energy, &mut Stream::Chains.of(seed)),
            random,
            axes: Grid::first_axes(model),
            epsilon: if settings.method == Method::Grid { f64::NAN } else { settings.step },
            acceptance: [f64::NAN; 2],
        })
    }

    pub fn points(&self) -> &[f64] {
        &self.chains.current.position
    }

    /// Moves the samples to follow `energy`, whose weights have changed. `batch` guides the jumps.
    pub fn renew(&mut self, settings: &Settings, energy: &mut Energy, batch: &[f64]) -> Result<()> {
        let Samples { chains, random, own_step, .. } = self;
        match settings.method {
            Method::Fresh | Method::Persistent => {
                if settings.method == Method::Fresh {
                    chains.current.position = from_normal(chains.count(), energy, random);
                }
                if let Some(step) = own_step {
                    self.acceptance[0] = step.advance(chains, energy, settings.steps)?;
                } else {
                    chains.current.evaluate(energy);
                    unadjusted(chains, energy, self.epsilon, settings.steps);
                }
            }
            Method::Jumps => {
                if let Some(step) = own_step {
                    // Its ε is not adapted, since it may have no test to fail.
                    self.acceptance[0] = step.advance(chains, energy, settings.steps)?;
                    energy.values(&chains.current.position, &mut chains.current.logp);
                } else {
                    chains.current.evaluate(energy);
                    chains.step.fill(self.epsilon / 2.0);
                    self.acceptance[0] = advance(&mut Mala::default(), chains, energy, settings.steps);
                    self.epsilon *= exp(0.2 * (self.acceptance[0] - ACCEPTANCE));
                }
                // The jumps come last, because they need no gradient and leave it stale.
                let mut jumps = Independence::new(Jumps::new(energy.normal, batch));
                self.acceptance[1] = advance(&mut jumps, chains, energy, settings.jumps);
            }
            Method::Grid => {
                // A grid that stood still would let the model hide mass between its nodes.
                let offset = [random.uniform(), random.uniform()];
                let grid = Grid::new(energy, 1.0, self.axes, GRID_CELLS, offset);
                chains.current.position = grid.draw(chains.count(), Some(offset), random);
            }
        }
        Ok(())
    }
}
