//! Markov kernels. Each moves a batch of chains against any [`crate::target::LogDensity`].
//!
//! To add a sampler, write one file with its [`Kernel`] and its [`Sampler`] description, and list
//! it in [`SAMPLERS`]. The description drives validation, the page's controls and the link.

mod bridge;
mod chains;
mod componentwise;
mod custom;
mod direct;
mod gibbs;
mod hmc;
mod independence;
mod interval;
mod kernel;
pub mod langevin;
pub mod leapfrog;
mod learning;
mod mala;
mod mass;
pub mod metropolis;
mod numerical_gibbs;
mod nuts;
mod observer;
pub mod packing;
mod rwm;
mod settings;
mod slice;
pub mod starters;
mod svgd;
mod tuning;
mod ula;
mod underdamped;
mod user_scale;

pub use crate::random::Random;
pub use crate::target::points::Points;
pub(crate) use chains::each_row;
pub use chains::{Chains, Row};
pub use custom::{Custom, Script, Style};
pub use direct::{Chances, Envelope, EnvelopeView};
pub use independence::{Independence, Proposal};
pub use kernel::{Causes, Course, Evidence, Kernel, Phase, Reading, Report, Setup, Transition};
pub use mala::Mala;
pub use observer::{Event, Observer, Shape};
pub use settings::{Fallback, Form, Setting, Settings};
pub use tuning::{Search, StepTuner, Tuning};
pub use ula::Ula;

use crate::Result;

/// The small core describes every sampler, but has the code of only one.
macro_rules! listed {
    ($($sampler:path,)*) => {
        &[$(&Sampler {
            build: if crate::IS_WHOLE || matches!($sampler.kind.as_bytes(), b"hmc") { $sampler.build } else { |_| crate::left_out() },
            ..$sampler
        }),*]
    };
}

pub const SAMPLERS: &[&Sampler] = listed![
    ula::ULA,
    mala::MALA,
    rwm::RWM,
    componentwise::COMPONENTWISE,
    hmc::HMC,
    nuts::NUTS,
    direct::REJECTION,
    direct::INDEPENDENCE,
    gibbs::GIBBS,
    slice::SLICE,
    learning::ADAPTIVE,
    learning::DIFFERENTIAL,
    bridge::TEMPERING,
    underdamped::UNDERDAMPED,
    svgd::SVGD,
    bridge::SMC,
    bridge::NESTED,
    custom::CUSTOM,
];

#[derive(serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Sampler {
    pub kind: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    /// Three sentences on what it is for and where it fails.
    pub notes: &'static str,
    pub paper: &'static str,
    /// One iteration, as lines of LaTeX.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string[]"))]
    pub update: &'static [&'static str],
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Setting[]"))]
    pub settings: &'static [Setting],
    /// Why the sampler's draws differ from the target in the long run, if they do, and what to try.
    pub bias: Option<&'static str>,
    /// For a method whose chains are particles, which stand for the target only all together.
    pub population: Option<Population>,

    #[serde(skip)]
    pub build: fn(&Setup) -> Result<Box<dyn Kernel>>,
}

#[derive(Clone, Copy, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Population {
    /// What one of them is called.
    pub member: &'static str,
    /// How many the page starts with, and at how many iterations a second.
    pub usual: usize,
    pub speed: f64,
    /// Whether it comes to an end by itself.
    pub ends: bool,
    /// The figures of a summary that mean nothing for it, and why.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string[]"))]
    pub meaningless: &'static [&'static str],
    #[serde(skip)]
    pub caveat: &'static str,
}
