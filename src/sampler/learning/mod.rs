//! Metropolis samplers that learn a symmetric proposal from the chains' past.
//!
//! The chains learn together, and only during warm-up. After it the proposal is fixed, so the
//! kernel is exact and the chains are independent.

mod adaptive;
mod differential;

pub use adaptive::ADAPTIVE;
pub use differential::DIFFERENTIAL;

use super::componentwise::COMPONENTWISE;
use super::tuning::{Schedule, Search};
use super::{Chains, Event, Kernel, Observer, Points, Random, Report, Setup, Transition, metropolis};
use crate::Result;
use crate::math::median;
use crate::target::LogDensity;

/// The best proposal sd for a normal target, in its sds, is this over √d (Gelman, Roberts and Gilks, 1996).
const BEST_SCALE: f64 = 2.38;
const MOST_SCOUTING: u64 = 100;
/// More chains than this would teach little more.
const MOST_TEACHERS: usize = 64;

trait Learner {
    /// Starts from a rough sd for each unknown.
    fn begin(&mut self, chains: &mut Chains, widths: &[f64]);

    /// Moves `point` to a proposal. There is an observer if this chain is watched.
    fn propose(&mut self, point: &mut [f64], step: f64, random: &mut Random, observer: Option<&mut Observer>);

    /// Takes in one iteration of warm-up.
    fn observe(&mut self, current: &Points);

    /// A window has ended, in which the steps came to this multiple of the best.
    fn revise(&mut self, _stretch: f64) {}
}

struct Learning {
    learner: Box<dyn Learner>,
    /// Where quadrature cannot give the unknowns' scales, single-variable Metropolis finds them in the
    /// first iterations of warm-up. A joint proposal would take thousands to learn scales that differ widely.
    scout: Option<(Box<dyn Kernel>, u64)>,
    /// Until the learner has begun.
    widths: Option<Vec<f64>>,
    /// `None` if the step was given.
    best_step: Option<f64>,
    /// One for each chain, by its number.
    searches: Vec<Search>,
    schedule: Schedule,
    proposal: Points,
    test: metropolis::Test,
}

fn build(setup: &Setup, learner: Box<dyn Learner>, best_step: f64) -> Result<Box<dyn Kernel>> {
    let scouting = if setup.exact.answer().is_some() { 0 } else { MOST_SCOUTING.min(setup.warmup / 5) };
    let scout = || Ok((setup.helper(&COMPONENTWISE, Vec::new(), setup.chains, scouting)?, scouting));
    Ok(Box::new(Learning {
        learner,
        scout: (scouting > 0).then(scout).transpose()?,
        widths: Some(setup.widths()),
        best_step: (!setup.settings.is_given("step")).then_some(best_step),
        searches: vec![Search::new(best_step); setup.chains],
        schedule: Schedule::new(setup.warmup - scouting),
        proposal: Points::default(),
        test: Default::default(),
    }))
}

impl Learning {
    fn restart_steps(&mut self, chains: &mut Chains) {
        if let Some(step) = self.best_step {
            chains.step.fill(step);
            self.searches.fill(Search::new(step));
        }
    }
}

impl Kernel for Learning {
    fn transition(
        &mut self,
        chains: &mut Chains,
        target: &mut dyn LogDensity,
        records: &mut [Transition],
        observer: &mut Observer,
    ) -> Result<()> {
        if let Some((scout, _)) = &mut self.scout {
            return scout.transition(chains, target, records, observer);
        }
        if let Some(widths) = self.widths.take() {
            self.learner.begin(chains, &widths);
            self.restart_steps(chains);
        }
        let proposal = &mut self.proposal;
        proposal.shape_like(&chains.current);
        proposal.position.copy_from_slice(&chains.current.position);
        for (row, point) in proposal.position.chunks_mut(proposal.dimension).enumerate() {
            let watcher = (observer.watched == Some(row)).then_some(&mut *observer);
            self.learner.propose(point, chains.step[row], &mut chains.random[row], watcher);
            observer.see(row, || Event::Proposal { point: point.to_vec() });
        }
        target.values(&proposal.position, &mut proposal.logp);
        self.test.compare(proposal, &chains.current);
        self.test.apply(chains, proposal, records, observer);
        Ok(())
    }

    fn adapt(&mut self, chains: &mut Chains, records: &[Transition]) {
        if let Some((scout, left)) = &mut self.scout {
            scout.adapt(chains, records);
            *left -= 1;
            if *left == 0 {
                let sds = scout.report(chains).proposal_sds;
                self.widths = sds.map(|sds| sds.iter().map(|sd| sd / BEST_SCALE).collect());
                self.scout = None;
            }
            return;
        }
        self.learner.observe(&chains.current);
        self.schedule.done += 1;
        let (goal, Schedule { done, length, .. }) =
            (metropolis::best_rate(chains.current.dimension), self.schedule);
        if self.best_step.is_some() {
            for ((step, &id), record) in chains.step.iter_mut().zip(&chains.ids).zip(records) {
                *step = self.searches[id].learn(record.probability, goal, done, length);
            }
        }
        if self.schedule.turn() {
            self.learner.revise(self.best_step.map_or(1.0, |best| median(chains.step.clone()) / best));
            self.restart_steps(chains);
        }
    }

    fn report(&self, chains: &Chains) -> Report {
        let step = |&best| if self.widths.is_some() { best } else { median(chains.step.clone()) };
        Report {
            tuned: self.best_step.iter().map(|best| ("step", vec![step(best)])).collect(),
            against_slow_mixing: Some(
                "The proposal is learnt during warm-up, so try a longer one, and run for longer. With many unknowns, try NUTS."
                    .into(),
            ),
            ..Report::default()
        }
    }
}
