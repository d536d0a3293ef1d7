//! Tunes each chain's step during warm-up, by stochastic approximation.

use super::{Chains, Transition};
use crate::math::{exp, log};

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

#[derive(Clone)]
struct Search {
    log_step: f64,
    /// How often the acceptance has crossed its goal.
    crossings: f64,
    was_above: bool,
    late_total: f64,
    unstable: bool,
}

/// The gain falls only when the acceptance crosses its goal (Kesten, 1958), so a first guess that
/// is wrong by many orders of magnitude is left quickly. The final step is the average over the
/// second half of warm-up (Polyak and Juditsky, 1992).
pub struct StepTuner {
    goal: f64,
    unstable_below: f64,
    searches: Vec<Search>,
    iteration: u64,
    warmup: u64,
}

impl StepTuner {
    pub fn new(tuning: Tuning, chains: &Chains, warmup: u64) -> StepTuner {
        let search = |&step: &f64| Search {
            log_step: log(step),
            crossings: 0.0,
            was_above: false,
            late_total: 0.0,
            unstable: false,
        };
        StepTuner {
            goal: (tuning.acceptance)(chains.current.dimension),
            unstable_below: tuning.unstable_below,
            searches: chains.step.iter().map(search).collect(),
            iteration: 0,
            warmup,
        }
    }

    /// Call once after each iteration of warm-up.
    pub fn learn(&mut self, chains: &mut Chains, records: &[Transition]) {
        self.iteration += 1;
        let late = self.iteration.saturating_sub(self.warmup / 2);
        for ((step, &id), record) in chains.step.iter_mut().zip(&chains.ids).zip(records) {
            let search = &mut self.searches[id];

            let above = record.probability > self.goal;
            search.crossings += f64::from(above != search.was_above);
            search.was_above = above;
            let gain = 2.0 / (2.0 + search.crossings).sqrt().max(0.15 * search.crossings);
            search.log_step = (search.log_step + gain * (record.probability - self.goal))
                .clamp(-LARGEST_LOG_STEP, LARGEST_LOG_STEP);
            if late > 0 {
                search.late_total += search.log_step;
                search.unstable |= record.probability < self.unstable_below;
            }
            *step = exp(if self.iteration == self.warmup { search.result(late) } else { search.log_step });
        }
    }
}

impl Search {
    fn result(&self, late_iterations: u64) -> f64 {
        self.late_total / late_iterations as f64 - if self.unstable { std::f64::consts::LN_2 } else { 0.0 }
    }
}
