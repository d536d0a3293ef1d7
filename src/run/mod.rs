//! A run: the chains of one experiment, stepped in batches, and what they have drawn.

mod bias;
mod csv;
mod derived;
mod draws;
mod envelope;
mod experiment;
mod figures;
mod findings;
mod integration;
mod lending;
mod measures;
mod mixing;
mod movement;
mod particles;
mod recent;
mod record;
mod runaway;
mod source;
mod start;
mod store;
mod story;
mod summary;
mod trace;
mod variables;
mod watching;

pub use crate::finding::{Finding, FindingKind};
pub use draws::Draws;
pub use experiment::{Experiment, read_given};
pub use figures::{Effort, Quantile};
pub use recent::RECENT_CHAINS;
pub use record::Record;
pub use source::Source;
pub use story::{Part, Story};
pub use summary::Summary;
pub use trace::{TRACE_POINTS, Trace};
pub use variables::coordinate_among;

use crate::graph::{Compiler, Evaluator, interpret};
use crate::sampler::{Chains, Kernel, Observer, Phase, Points, Sampler, Setup, StepTuner, Transition};
use crate::target::exact::Exact;
use crate::target::{Formula, Slider, Target};
use crate::{Error, Result};
use derived::Derived;
use movement::Movement;
use std::rc::Rc;

pub struct Run {
    pub target: Target,
    /// The law that the draws should follow: the target, to the kernel's power.
    pub exact: Rc<Exact>,
    sampler: &'static Sampler,
    power: f64,
    compile: Compiler,
    density: Formula,
    to_user_scale: Option<Box<dyn Evaluator>>,
    /// The log-density on the user's scale, once a finding has needed it.
    probe: Option<Box<dyn Evaluator>>,
    kernel: Box<dyn Kernel>,
    tuner: Option<StepTuner>,
    chains: Chains,
    transitions: Vec<Transition>,
    observer: Observer,
    warmup: u64,
    iteration: u64,
    warmup_evaluations: u64,
    failure: Option<Error>,
    /// Every chain's point on the user's scale. NaN once the chain has diverged.
    positions: Vec<f64>,
    /// The unknowns, then any derived values that are recorded with them.
    names: Vec<String>,
    derived: Option<Derived>,
    /// The iteration in which each chain left the finite numbers, if it has.
    diverged_at: Vec<Option<u64>>,
    /// These three cover warm-up while it lasts, so that it can be watched, and then start afresh.
    pub record: Record,
    movement: Movement,
    counts: Counts,
}

#[derive(Default)]
struct Counts {
    proposed: u64,
    accepted: u64,
    divergent: u64,
}

impl Run {
    /// A run on the native back end.
    pub fn new(experiment: &Experiment) -> Result<Run> {
        Run::compiled_by(interpret, experiment)
    }

    pub fn compiled_by(compile: Compiler, experiment: &Experiment) -> Result<Run> {
        let &Experiment { chains: count, warmup, seed, .. } = experiment;
        let target = experiment.target.target(&experiment.given)?;
        let (dimension, settings, given) = (target.dimension(), &experiment.settings, &experiment.given);
        let (sampler, power) = (settings.sampler, settings.power());
        let warmup = if sampler.population.is_some() { 0 } else { warmup };
        let exact = integration::exact_answer(experiment, &target, compile)?;
        let mut kernel = (sampler.build)(&Setup {
            settings,
            target: &target,
            given,
            exact: &exact,
            compile,
            chains: count,
            warmup,
        })?;
        target.check_sliders(given, kernel.sliders())?;

        let mut density = Formula::new(&target, compile, count)?;
        let region = exact.answer().map(|answer| start::Region::new(&target, answer, power));
        let start = match &experiment.start {
            Some(points) => start::given(&target, &mut density, points, count)?,
            None => start::scattered(&target, &mut density, region.as_ref(), count, seed)?,
        };
        // Looking for a start is not part of sampling.
        density.evaluations = 0;
        let step = experiment.settings.step();
        let first_step =
            step.unwrap_or_else(|tuning| (tuning.first_guess)(region.map_or(1.0, |region| region.scale)));
        let mut chains = Chains::new(Points::new(dimension, start, &mut density), first_step, seed);
        kernel.start(&mut chains, &mut density)?;

        let mut run = Run {
            to_user_scale: target.is_bounded().then(|| compile(target.to_user_scale(), count)).transpose()?,
            tuner: step.err().map(|tuning| StepTuner::new(tuning, &chains, warmup)),
            transitions: vec![Transition::default(); count],
            observer: Observer::default(),
            iteration: 0,
            warmup_evaluations: 0,
            failure: None,
            probe: None,
            positions: vec![0.0; count * dimension],
            names: target.unknowns().iter().map(|unknown| unknown.name.clone()).collect(),
            derived: None,
            diverged_at: vec![None; count],
            record: Record::new(count, dimension),
            movement: Movement::default(),
            counts: Counts::default(),
            target,
            exact,
            sampler,
            power,
            compile,
            density,
            kernel,
            chains,
            warmup,
        };
        if run.population().is_none() {
            run.update_positions();
        }
        run.record_particles();
        run.movement = Movement::new(&run.positions, dimension);
        Ok(run)
    }

    /// Advances every chain by `iterations`, warm-up included. After an error, the run goes no further.
    pub fn step(&mut self, iterations: u64) -> Result<()> {
        self.step_within(iterations, u64::MAX)
    }

    /// Stops sooner once the run has made this many `evaluations`.
    pub fn step_within(&mut self, iterations: u64, evaluations: u64) -> Result<()> {
        for _ in 0..iterations {
            if let Some(error) = &self.failure {
                return Err(error.clone());
            }
            if self.live_chains() == 0 || self.is_finished() || self.evaluations() >= evaluations {
                break;
            }
            self.iterate().inspect_err(|error| self.failure = Some(error.clone()))?;
        }
        self.record_particles();
        Ok(())
    }

    /// Warm-up's record is dropped only with the first kept iteration, so that the page never has an empty one to show.
    fn is_ending_warmup(&self) -> bool {
        self.iteration == self.warmup && self.warmup > 0
    }

    fn iterate(&mut self) -> Result<()> {
        if self.is_ending_warmup() {
            self.record = self.record.after_warmup();
            self.movement = Movement::new(&self.positions, self.target.dimension());
            self.counts = Counts::default();
            self.kernel.end_warmup();
        }
        self.move_chains(self.iteration + 1)?;
        if !self.kernel.is_halted() {
            self.note_iteration();
        }
        Ok(())
    }

    /// Makes the iteration with this number, and learns from it if it is part of warm-up.
    fn move_chains(&mut self, iteration: u64) -> Result<()> {
        let transitions = &mut self.transitions[..self.chains.count()];
        self.kernel.transition(&mut self.chains, &mut self.density, transitions, &mut self.observer)?;
        if iteration <= self.warmup && !self.kernel.is_halted() {
            if let Some(tuner) = &mut self.tuner {
                tuner.learn(&mut self.chains, transitions, iteration);
            }
            self.kernel.adapt(&mut self.chains, transitions);
        }
        Ok(())
    }

    /// Counts and records the iteration that the chains have just made.
    fn note_iteration(&mut self) {
        self.iteration += 1;
        if self.sampler.population.is_some() {
            return;
        }
        if self.iteration <= self.warmup {
            self.warmup_evaluations = self.density.evaluations;
        }
        let transitions = &self.transitions[..self.chains.count()];
        self.counts.proposed += transitions.len() as u64;
        let count = |is: fn(&Transition) -> bool| {
            transitions.iter().filter(|&transition| is(transition)).count() as u64
        };
        self.counts.accepted += count(|transition| transition.accepted);
        let mut divergent = Vec::new();
        if count(|transition| transition.divergent) > 0 {
            let ids = transitions.iter().zip(&self.chains.ids);
            divergent.extend(ids.filter(|(transition, _)| transition.divergent).map(|(_, &id)| id));
        }
        self.counts.divergent += divergent.len() as u64;
        self.update_positions();
        self.movement.observe(&self.positions);
        if let Some(derived) = &mut self.derived {
            derived.update(&self.positions, &self.chains);
        }
        let row = self.derived.as_ref().map_or(&self.positions, |derived| &derived.rows);
        self.record.push(row);
        for chain in divergent.into_iter().filter(|_| self.iteration > self.warmup) {
            self.record.mark_divergence(row, chain);
        }
    }

    /// Converts the chains' points to the user's scale, and stops any that is no longer finite.
    fn update_positions(&mut self) {
        let current = &self.chains.current;
        let live = current.position.len();
        convert(&mut self.to_user_scale, &current.position, &mut self.positions[..live]);

        if live == self.positions.len()
            && is_finite(&self.positions)
            && (self.to_user_scale.is_none() || is_finite(&current.position))
        {
            return;
        }
        let converted = self.positions[..live].to_vec();
        self.positions.fill(f64::NAN);
        let mut keep = vec![true; self.chains.count()];
        for (row, &id) in self.chains.ids.iter().enumerate() {
            keep[row] =
                is_finite(&converted[current.row(row)]) && is_finite(&current.position[current.row(row)]);
            if keep[row] {
                self.positions[current.row(id)].copy_from_slice(&converted[current.row(row)]);
            } else {
                self.diverged_at[id] = Some(self.iteration);
            }
        }
        self.chains.retain(&keep);
    }

    /// Iterations so far, warm-up included. It stops counting once every chain has diverged.
    pub fn iteration(&self) -> u64 {
        self.iteration
    }

    pub fn evaluations(&self) -> u64 {
        self.density.evaluations
    }

    pub fn warmup(&self) -> u64 {
        self.warmup
    }

    /// Whether no iteration has been kept yet.
    pub fn is_warming_up(&self) -> bool {
        self.iteration <= self.warmup || self.kernel.phase() == Phase::Approaching
    }

    /// Whether the method has come to its end.
    pub fn is_finished(&self) -> bool {
        self.kernel.phase() == Phase::Finished
    }

    pub fn chain_count(&self) -> usize {
        self.diverged_at.len()
    }

    /// Chains that can go on.
    pub fn live_chains(&self) -> usize {
        if self.kernel.is_halted() { 0 } else { self.chains.count() }
    }

    pub fn power(&self) -> f64 {
        self.power
    }

    /// The sliders that the sampler's code declares.
    pub fn sampler_sliders(&self) -> &[Slider] {
        self.kernel.sliders()
    }

    pub fn positions(&self) -> &[f64] {
        &self.positions
    }

    /// The log-density that the draws should follow, on the user's scale.
    pub(crate) fn user_evaluator(&self, with_gradient: bool) -> Result<Box<dyn Evaluator>> {
        self.target.user_evaluator(self.power(), with_gradient, self.compile)
    }
}

fn is_finite(values: &[f64]) -> bool {
    values.iter().fold(true, |all, value| all & value.is_finite())
}

fn convert(to_user_scale: &mut Option<Box<dyn Evaluator>>, points: &[f64], converted: &mut [f64]) {
    match to_user_scale {
        Some(transform) => transform.evaluate(points, converted, &mut []),
        None => crate::math::copy(converted, points),
    }
}
