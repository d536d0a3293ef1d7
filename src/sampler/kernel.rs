//! What every sampler implements, what it is built from, and what it says about itself.

use super::{Chains, Envelope, Observer, Sampler, Settings};
use crate::Result;
use crate::finding::Finding;
use crate::graph::Compiler;
use crate::input::Input;
use crate::target::exact::Exact;
use crate::target::{Given, LogDensity, Slider, Target};

pub trait Kernel {
    /// Called once, with the chains at their starts. It may put them elsewhere, and its evaluations count.
    fn start(&mut self, _chains: &mut Chains, _target: &mut dyn LogDensity) -> Result<()> {
        Ok(())
    }

    /// Moves every chain by one iteration, and writes one record for each, unless the chains are a population.
    fn transition(
        &mut self,
        chains: &mut Chains,
        target: &mut dyn LogDensity,
        records: &mut [Transition],
        observer: &mut Observer,
    ) -> Result<()>;

    /// Called after each iteration of warm-up, for settings that are [`super::Fallback::Adapted`].
    fn adapt(&mut self, _chains: &mut Chains, _records: &[Transition]) {}

    /// Called before the first kept iteration, so that the report leaves warm-up out.
    fn end_warmup(&mut self) {}

    /// All that it keeps for the chain with this number, so that the chain can go on in another worker.
    /// `None` if the chains depend on one another.
    fn pack(&self, _chain: usize) -> Option<Vec<u8>> {
        None
    }

    fn unpack(&mut self, _chain: usize, _bytes: &[u8]) -> Result<()> {
        Ok(())
    }

    fn phase(&self) -> Phase {
        Phase::Sampling
    }

    fn report(&self, _chains: &Chains) -> Report {
        Report::default()
    }

    /// Whether it can draw no more. The run then stops, without the iteration in hand, and the report says why.
    fn is_halted(&self) -> bool {
        false
    }

    /// For a kernel that draws from a proposal distribution.
    fn envelope(&mut self) -> Option<&mut Envelope> {
        None
    }

    /// The sliders that the sampler's own code declares.
    fn sliders(&self) -> &[Slider] {
        &[]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    /// The chains are still on their way from some other law, so they are not draws.
    Approaching,
    Sampling,
    /// The chains are the draws, and further iterations do nothing.
    Finished,
}

/// Everything that a kernel may be built from.
pub struct Setup<'a> {
    pub settings: &'a Settings,
    pub target: &'a Target,
    pub given: &'a Given,
    pub exact: &'a Exact,
    pub compile: Compiler,
    pub chains: usize,
    pub warmup: u64,
}

impl Setup<'_> {
    pub fn dimension(&self) -> usize {
        self.target.dimension()
    }

    /// Where quadrature puts each unknown, less this share at each end, on the sampler's scale.
    pub fn spans(&self, tail: f64) -> Option<Vec<[f64; 2]>> {
        let known = self.exact.answer()?.marginals.iter().zip(self.target.unknowns());
        known
            .map(|(marginal, unknown)| {
                let [from, to] =
                    [tail, 1.0 - tail].map(|at| unknown.bounds.to_sampler_scale(marginal.quantile(at)));
                (to - from).is_normal().then_some([from, to])
            })
            .collect()
    }

    /// A first guess at each unknown's sd.
    pub fn widths(&self) -> Vec<f64> {
        let spans = self.spans(0.16).unwrap_or(vec![[-1.0, 1.0]; self.dimension()]);
        spans.iter().map(|[from, to]| (to - from).abs() / 2.0).collect()
    }

    /// Another sampler's kernel on the same target, for a kernel to use as a part of its own work.
    pub fn helper(
        &self,
        sampler: &Sampler,
        mut settings: Vec<(&str, Input)>,
        chains: usize,
        warmup: u64,
    ) -> Result<Box<dyn Kernel>> {
        settings.push(("kind", Input::Text(sampler.kind.into())));
        (sampler.build)(&Setup {
            settings: &Settings::read(&Input::fields(settings))?,
            chains,
            warmup,
            ..*self
        })
    }
}

/// What happened to one chain in one iteration.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Transition {
    pub accepted: bool,
    /// The chance that the proposal had of being accepted.
    pub probability: f64,
    pub divergent: bool,
}

impl Transition {
    pub const MOVED: Transition = Transition { accepted: true, probability: 1.0, divergent: false };
}

/// An estimate of the log of an integral, and its variance.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    pub log: f64,
    pub variance: f64,
}

impl Evidence {
    pub const UNKNOWN: Evidence = Evidence { log: f64::NAN, variance: f64::NAN };

    /// By an independent factor.
    pub fn multiply(&mut self, log: f64, variance: f64) {
        self.log += log;
        self.variance += variance;
    }
}

/// What only the kernel knows of a run. Where chains differ, a value is their median.
#[derive(Default)]
pub struct Report {
    /// For a kernel whose iteration is not one proposal.
    pub acceptance: Option<f64>,
    pub acceptance_by_unknown: Option<Vec<f64>>,
    /// The values that adapted settings have reached.
    pub tuned: Vec<(&'static str, Vec<f64>)>,
    /// A Metropolis sampler's, one for each unknown.
    pub proposal_sds: Option<Vec<f64>>,
    /// The integral of the target's density.
    pub evidence: Option<Evidence>,
    /// For random particles, the number of the first particle from which each descends.
    pub families: Vec<usize>,
    pub readings: Vec<Reading>,
    pub course: Option<Course>,
    pub findings: Vec<Finding>,
    /// What to try when trajectories diverge, and when the chains mix badly.
    pub against_divergence: Option<&'static str>,
    pub against_slow_mixing: Option<String>,
    pub causes: Option<Causes>,
}

/// Why a chain may leave the finite numbers, stop moving or miss the target, where the usual reasons do not apply.
#[derive(Clone, Copy)]
pub struct Causes {
    pub lost: &'static str,
    pub stuck: &'static str,
    pub biased: &'static str,
}

/// A figure that is particular to one sampler.
#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Reading {
    pub label: &'static str,
    /// One sentence.
    pub meaning: &'static str,
    pub value: f64,
}

/// A curve that shows how far a method has come.
#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Course {
    pub title: &'static str,
    /// One sentence.
    pub meaning: &'static str,
    pub across: &'static str,
    pub up: &'static str,
    /// Heights from 0 to 1, at 0, `spacing`, 2 `spacing`, …
    pub heights: Vec<f64>,
    pub spacing: f64,
}
