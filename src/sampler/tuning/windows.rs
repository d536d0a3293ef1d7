//! NUTS's warm-up: the mass is estimated afresh in growing windows, and the step follows it.

use super::dual_averaging::DualAveraging;
use super::fisher::Fisher;
use crate::sampler::mass::Mass;
use crate::sampler::{Points, Transition};
use serde::{Deserialize, Serialize};

const SHORTEST_WINDOW: u64 = 10;
/// This share of warm-up is left at the end, for the step to settle under the final mass.
const SETTLING: f64 = 0.1;

/// One chain's mass, and what tunes it and the chain's step.
#[derive(Clone, Serialize, Deserialize)]
pub struct WindowedTuner {
    pub mass: Mass,
    goal: f64,
    /// These two are `None` if the setting was given.
    averaging: Option<DualAveraging>,
    estimate: Option<Fisher>,
    /// The shortest step that has diverged under the present mass.
    unstable: f64,
    iteration: u64,
    window_end: u64,
    warmup: u64,
}

impl WindowedTuner {
    /// A fair step when the mass fits.
    pub const FIRST_STEP: f64 = 0.25;

    /// `adapted` is for the step and the mass.
    pub fn new(goal: f64, adapted: [bool; 2], mass: Mass, warmup: u64) -> WindowedTuner {
        let mut tuner = WindowedTuner {
            goal,
            averaging: adapted[0].then(|| DualAveraging::new(Self::FIRST_STEP)),
            estimate: adapted[1].then(|| Fisher::new(mass.diagonal().len())),
            unstable: f64::INFINITY,
            mass,
            iteration: 0,
            window_end: 0,
            warmup,
        };
        tuner.open_window();
        tuner
    }

    /// Each window is half as long as all before it. The last is stretched rather than cut short.
    fn open_window(&mut self) {
        let last_end =
            self.warmup.saturating_sub(((SETTLING * self.warmup as f64) as u64).max(2 * SHORTEST_WINDOW));
        let length = SHORTEST_WINDOW.max(self.iteration / 2);
        self.window_end = match last_end.saturating_sub(self.iteration) {
            left if left < SHORTEST_WINDOW => u64::MAX,
            left if left < 2 * length => last_end,
            _ => self.iteration + length,
        };
    }

    /// Far from the mode a steep gradient means a short scale, so it makes a usable first mass.
    pub fn first_mass(gradient: &[f64]) -> Mass {
        let mass = |slope: &f64| if slope.is_finite() { slope.abs().clamp(1.0, 1e100) } else { 1.0 };
        Mass::diagonal_of(&gradient.iter().map(mass).collect::<Vec<f64>>())
    }

    /// Call once after each iteration of warm-up. The chain is at this `row` of `current`.
    pub fn learn(&mut self, current: &Points, row: usize, step: &mut f64, record: Transition) {
        self.iteration += 1;
        let window_ends = self.iteration == self.window_end && self.estimate.is_some();
        if let Some(estimate) = &mut self.estimate {
            estimate.add(current.point(row), &current.gradient[current.row(row)]);
            if window_ends {
                self.mass = std::mem::replace(estimate, Fisher::new(current.dimension)).mass(&self.mass);
            }
        }
        if let Some(averaging) = &mut self.averaging {
            if record.divergent {
                self.unstable = self.unstable.min(*step);
            }
            *step = averaging.learn(self.goal - record.probability);
            if window_ends || self.iteration == self.warmup {
                *step = averaging.settled().min(0.5 * std::mem::replace(&mut self.unstable, f64::INFINITY));
                *averaging = DualAveraging::new(*step);
            }
        }
        if self.iteration == self.warmup {
            self.estimate = None;
        }
        if window_ends {
            self.open_window();
        }
    }
}
