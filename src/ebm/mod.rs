//! An energy-based model of points in the plane, p(x) ∝ exp f(x) with
//! f(x) = network(x) − ‖x − μ‖²/2σ², and its training by maximum likelihood.
//!
//! Inside this module points are in standardised units, as rows of a flat array. [`Trainer`] and
//! a [`Model`] used as a target speak the data's units.

mod activation;
mod data;
mod datasets;
mod draws;
mod file;
mod grid;
mod health;
mod jumps;
mod likelihood;
mod model;
mod network;
mod optimizer;
mod options;
mod own_loss;
mod own_step;
mod samples;
mod settings;
mod smoothing;
mod snapshots;
mod strokes;
mod trainer;
mod vector;

pub use activation::Activation;
pub use datasets::{DATASETS, Dataset};
pub use draws::{Comparison, ShortRun};
pub use likelihood::Likelihood;
pub use model::{Energy, Model, Scaling};
pub use network::Shape;
pub use options::{TrainingOptions, options};
pub use trainer::{Trainer, TrainingProgress};

use crate::random::Random;

/// Each use of random numbers has streams of its own, so that none disturbs another.
#[derive(Clone, Copy)]
enum Stream {
    Data,
    HeldOut,
    Weights,
    Batches,
    Samples,
    Chains,
    Draws,
    Comparison,
}

/// Out of line, because each inlined copy adds about a kilobyte to the download.
#[inline(never)]
fn noise(sd: f64, random: &mut Random) -> f64 {
    sd * random.normal()
}

impl Stream {
    fn of(self, seed: u32) -> Random {
        Random::new(seed, self as u32)
    }
}
