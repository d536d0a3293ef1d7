//! Markov kernels. Each moves a batch of chains against any [`LogDensity`].
//!
//! To add a sampler, write one file with its [`Kernel`] and its [`Sampler`] description, and list
//! it in [`SAMPLERS`]. The description drives validation, the page's controls and the link.

mod chains;
mod hmc;
mod independence;
pub mod langevin;
pub mod leapfrog;
mod mala;
pub mod metropolis;
mod observer;
mod rwm;
mod settings;
mod tuning;
mod ula;

pub use chains::{Chains, Points, Random};
pub use independence::{Independence, Proposal};
pub use mala::Mala;
pub use observer::{Event, Observer};
pub use settings::{Fallback, Form, Setting, Settings};
pub use tuning::{StepTuner, Tuning};
pub use ula::Ula;

use crate::Result;
use crate::target::LogDensity;

pub const SAMPLERS: &[&Sampler] = &[&ula::ULA, &mala::MALA, &rwm::RWM, &hmc::HMC];

pub trait Kernel {
    /// Moves every chain by one iteration, and writes one record for each.
    fn transition(
        &mut self,
        chains: &mut Chains,
        target: &mut dyn LogDensity,
        records: &mut [Transition],
        observer: &mut Observer,
    );

    /// The kernel aims at the target raised to this power.
    fn power(&self) -> f64 {
        1.0
    }
}

/// What happened to one chain in one iteration.
#[derive(Clone, Copy, Debug, Default)]
pub struct Transition {
    pub accepted: bool,
    /// The chance that the proposal had of being accepted.
    pub probability: f64,
    pub divergent: bool,
}

#[derive(serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Sampler {
    pub kind: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    /// One iteration, as lines of LaTeX.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string[]"))]
    pub update: &'static [&'static str],
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Setting[]"))]
    pub settings: &'static [Setting],
    /// Why the sampler's draws differ from the target in the long run, if they do, and what to try.
    #[serde(skip)]
    pub bias: Option<&'static str>,
    /// Makes the kernel for a target of the given dimension.
    #[serde(skip)]
    pub build: fn(&Settings, usize) -> Result<Box<dyn Kernel>>,
}
