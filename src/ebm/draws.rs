//! Draws from a model, by the grid or by Langevin steps, and how far apart the two kinds are.

use super::own_step::OwnStep;
use super::samples::{chains_at, from_normal, unadjusted};
use super::settings::{Method, pair};
use super::{Stream, Trainer, health};
use crate::input::Input;
use crate::random::Random;
use crate::{Error, Result, limits, words};

/// Steps from the normal term, when training itself takes no such runs.
const DEFAULT_STEPS: usize = 300;

/// Unadjusted Langevin steps x′ = x + (ε/2)∇f + √ε ξ from N(μ, σ²I), in standardised units.
#[derive(Clone, Copy)]
pub struct ShortRun {
    pub epsilon: f64,
    pub steps: usize,
}

impl ShortRun {
    /// A chain that flew off is NaN. A student's own step takes the place of the built-in one.
    fn draw(self, trainer: &Trainer, count: usize, random: &mut Random) -> Result<Vec<f64>> {
        let model = trainer.model();
        let mut energy = model.energy();
        let mut chains = chains_at(from_normal(count, &energy, random), &mut energy, random);
        if let Some(code) = &trainer.settings.code {
            OwnStep::new(code, model.normal, self.epsilon)?.advance(&mut chains, &mut energy, self.steps)?;
        } else {
            unadjusted(&mut chains, &mut energy, self.epsilon, self.steps);
        }
        let mut points = chains.current.position;
        let lost = points.chunks_mut(2).filter(|point| !health::are_moderate(point.iter().copied()));
        lost.for_each(|point| point.fill(f64::NAN));
        Ok(points)
    }
}

pub struct Comparison {
    pub langevin: Vec<f64>,
    pub grid: Vec<f64>,
    /// Between the two, from 0 to 1: see [`distance`].
    pub distance: f64,
    /// Between two grid samples of that size: what chance alone gives.
    pub baseline: f64,
    /// Langevin chains that flew off.
    pub diverged: usize,
}

impl Trainer {
    /// Reads `step` and `steps` for `count` chains. What is left out is as in training.
    pub fn short_run(&self, count: usize, options: &Input) -> Result<ShortRun> {
        options.allow_only("options", &["step", "steps"])?;
        let number = |name, default| match options.get(name) {
            Input::Missing => Ok(default),
            _ => pair(options, name).map(|[value, _]| value),
        };
        let steps = if self.settings.method == Method::Fresh { self.settings.steps } else { DEFAULT_STEPS };
        let steps = number("steps", steps as f64)? as usize;
        if count.saturating_mul(steps) > limits::LANGEVIN_WORK {
            let limit = words::count(limits::LANGEVIN_WORK as u64);
            return Err(Error::new(format!("Draws times steps is past the limit of {limit}.")));
        }
        Ok(ShortRun { epsilon: number("step", self.settings.step)?, steps })
    }

    /// New draws at each call, in the data's units: by Langevin steps, or without them from the grid.
    pub fn sample(&mut self, count: usize, langevin: Option<ShortRun>) -> Result<Vec<f64>> {
        let mut random = self.draws.clone();
        let points = match langevin {
            Some(run) => run.draw(self, count, &mut random)?,
            None => self.shown().grid().draw(count, None, &mut random),
        };
        self.draws = random;
        Ok(self.data.scaling.restored(&points))
    }

    /// The random numbers are the same at each call, so that only ε and the steps make a difference.
    pub fn compare(&self, count: usize, run: ShortRun) -> Result<Comparison> {
        let mut random = Stream::Comparison.of(self.seed);
        let [grid, second] = [(); 2].map(|_| self.shown().grid().draw(count, None, &mut random));
        let (langevin, window) = (run.draw(self, count, &mut random)?, self.data.window());
        Ok(Comparison {
            distance: distance(&langevin, &grid, window),
            baseline: distance(&second, &grid, window),
            diverged: langevin.chunks(2).filter(|point| point[0].is_nan()).count(),
            langevin: self.data.scaling.restored(&langevin),
            grid: self.data.scaling.restored(&grid),
        })
    }
}

/// The total variation between two histograms on the window: the share of one sample that would have
/// to change cells to match the other. Everything outside the window is one more cell.
fn distance(first: &[f64], second: &[f64], window: [[f64; 2]; 2]) -> f64 {
    let count = (first.len() / 2) as f64;
    let cells = (0.6 * count.sqrt()).clamp(4.0, 64.0) as usize;
    let mut excess = vec![0.0_f64; cells * cells + 1];
    for (points, sign) in [(first, 1.0), (second, -1.0)] {
        for point in points.chunks(2) {
            let [column, row] = [0, 1].map(|axis| {
                let share = (point[axis] - window[axis][0]) / (window[axis][1] - window[axis][0]);
                (0.0..1.0).contains(&share).then_some((share * cells as f64) as usize)
            });
            excess[row.zip(column).map_or(cells * cells, |(row, column)| row * cells + column)] += sign;
        }
    }
    excess.iter().map(|excess| excess.abs()).sum::<f64>() / (2.0 * count)
}
