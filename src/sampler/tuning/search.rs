//! Tunes each chain's step during warm-up, by stochastic approximation.

use crate::math::{exp, log};
use crate::sampler::{Chains, Transition};

/// What a sampler's step is tuned towards.
#[derive(Clone, Copy, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Tuning {
    /// The acceptance rate to aim for, given the dimension.
    #[serde(skip)]
    pub acceptance: fn(usize) -> f64,
    /// A step to start from, given the target's rough width.
    #[serde(skip)]
    pub first_guess: fn(f64) -> f64,
    /// A good average can hide rare blow-ups. One acceptance probability below this, late in warm-up, halves the step.
    #[serde(skip)]
    pub unstable_below: f64,
}

/// Keeps the step finite on a flat target, which accepts everything.
const LARGEST_LOG_STEP: f64 = 200.0;

/// The gain falls only when the acceptance crosses its goal (Kesten, 1958), so a first guess that
/// is wrong by many orders of magnitude is left quickly. The final step is the average over the
/// second half of warm-up (Polyak and Juditsky, 1992).
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Search {
    log_step: f64,
    /// How often the acceptance has crossed its goal.
    crossings: f64,
    was_above: bool,
    late_total: f64,
    unstable: bool,
}

impl Search {
    pub fn new(step: f64) -> Search {
        Search { log_step: log(step), crossings: 0.0, was_above: false, late_total: 0.0, unstable: false }
    }

    /// The step to use after this iteration of warm-up, in which acceptance had this `probability`.
    #[inline]
    pub fn learn(&mut self, probability: f64, goal: f64, iteration: u64, warmup: u64) -> f64 {
        let above = probability > goal;
        self.crossings += f64::from(above != self.was_above);
        self.was_above = above;
        let gain = 2.0 / (2.0 + self.crossings).sqrt().max(0.15 * self.crossings);
        self.log_step =
            (self.log_step + gain * (probability - goal)).clamp(-LARGEST_LOG_STEP, LARGEST_LOG_STEP);
        let late = iteration.saturating_sub(warmup / 2);
        if late > 0 {
            self.late_total += self.log_step;
        }
        let caution = if self.unstable { std::f64::consts::LN_2 } else { 0.0 };
        exp(if iteration == warmup { self.late_total / late as f64 - caution } else { self.log_step })
    }
}

/// Tunes [`Chains::step`], for any kernel that has one proposal an iteration.
pub struct StepTuner {
    goal: f64,
    unstable_below: f64,
    /// One for each chain, by its number.
    pub searches: Vec<Search>,
    warmup: u64,
}

impl StepTuner {
    pub fn new(tuning: Tuning, chains: &Chains, warmup: u64) -> StepTuner {
        StepTuner {
            goal: (tuning.acceptance)(chains.current.dimension),
            unstable_below: tuning.unstable_below,
            searches: chains.step.iter().copied().map(Search::new).collect(),
            warmup,
        }
    }

    /// Call once after each iteration of warm-up.
    pub fn learn(&mut self, chains: &mut Chains, records: &[Transition], iteration: u64) {
        for ((step, &id), record) in chains.step.iter_mut().zip(&chains.ids).zip(records) {
            let search = &mut self.searches[id];
            search.unstable |= iteration > self.warmup / 2 && record.probability < self.unstable_below;
            *step = search.learn(record.probability, self.goal, iteration, self.warmup);
        }
    }
}
