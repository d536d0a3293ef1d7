//! Tests that chains which start from exact draws keep the target's law.
//!
//! For a feature f with mean 0, each chain gives S = f(last) − f(first) + λ Σ f(each but the last), where λ is
//! the share of f that is forgotten between readings. If the law is kept, S has mean 0, however slow the chain.
//! If not, the first term shows it while the chain drifts, and the second once it has settled.

use super::features::Feature;
use super::ground::{Expectation, Known};
use super::mover::Mover;
use super::pace::Pace;
use super::verdict::{Attempt, Outcome};
use super::work::{BUDGET, Tried, Work};
use super::{GUILTY, SUSPECT};
use crate::math::square;

const READINGS: usize = 12;
const MOST_STEPS: f64 = 4_000.0;
/// Chains are shortened to keep the first number of them. Fewer than the second are too few for a standard error.
const CHAINS: [f64; 2] = [400.0, 100.0];
const FEATURE_PRICE: f64 = 7.0;
/// A retest that has not come this far is dropped.
const HOPELESS: f64 = 1.5;
/// A retest that is as large as its screen ends early to leave this much for the other trials.
const RESERVE: f64 = 0.45 * BUDGET;
/// An error of this many standard errors is found 19 times in 20.
const FOUND: f64 = 4.7;
/// A share below this is of a tail.
const RARE: f64 = 0.1;

pub enum Fault {
    /// In one step or a few, a chain went from this position to one that is impossible.
    Lost { from: Vec<f64>, to: Vec<f64>, steps: usize },
    /// The feature that is furthest off.
    Drift(Feature),
}

pub struct Trial {
    pub attempt: Attempt,
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy)]
struct Plan {
    chains: usize,
    stride: usize,
    readings: usize,
}

/// Sums over chains of the products of 1, the change in f, its total, and its first value.
#[derive(Clone, Copy, Default)]
struct Sums {
    products: [[f64; 4]; 4],
    jumps: f64,
}

impl Sums {
    fn mean(&self, weights: [f64; 4]) -> f64 {
        (0..4).map(|at| weights[at] * self.products[0][at]).sum::<f64>() / self.products[0][0]
    }

    fn covariance(&self, a: [f64; 4], b: [f64; 4]) -> f64 {
        let sum: f64 = (0..16).map(|at| a[at / 4] * b[at % 4] * self.products[at / 4][at % 4]).sum();
        sum / self.products[0][0] - self.mean(a) * self.mean(b)
    }
}

/// The statistic S of one feature, as the screen found it.
struct Statistic {
    weights: [f64; 4],
    variance: f64,
    slack: f64,
    /// How far S moves for each unit of error in the feature's limit.
    gain: f64,
    /// Whether the feature counts the few chains that are in a tail.
    is_rare: bool,
}

impl Statistic {
    fn new(sums: &Sums, expected: &Expectation, readings: usize) -> Statistic {
        const FIRST: [f64; 4] = [0.0, 0.0, 0.0, 1.0];
        let (spread, readings) = (sums.covariance(FIRST, FIRST).max(1e-3), readings as f64);
        let forgotten = (sums.jumps / (2.0 * spread * readings * sums.products[0][0])).min(1.0);
        let weights = [0.0, 1.0, forgotten, 0.0];
        Statistic {
            weights,
            variance: sums.covariance(weights, weights),
            // The last term is for rounding, in chains that all but stand still.
            slack: expected.slack * forgotten * readings + 1e-9,
            is_rare: matches!(expected.feature, Feature::Share(..)) && expected.mean < RARE,
            gain: forgotten * readings - sums.covariance(weights, FIRST) / spread,
        }
    }

    /// In standard errors. A sample that lacks the rare large values has both a low mean and a low variance,
    /// so the variance is never taken to be below the screen's. A screen that finds a tail short lacks them too,
    /// so the missing chains are added to the variance, as they would be for a count.
    fn surprise(&self, sums: &Sums) -> f64 {
        let (mean, variance) = (sums.mean(self.weights), sums.covariance(self.weights, self.weights));
        let missing = if self.is_rare { (-mean).max(0.0) } else { 0.0 };
        let error = ((variance.max(self.variance) + missing).max(1e-300) / sums.products[0][0]).sqrt();
        (mean.abs() - self.slack).max(0.0).copysign(mean) / error
    }

    fn resolution(&self, chains: usize) -> f64 {
        if self.gain > 0.0 {
            (FOUND * (self.variance / chains as f64).sqrt() + self.slack) / self.gain
        } else {
            f64::INFINITY
        }
    }
}

struct Sampling<'a> {
    mover: &'a mut Mover,
    known: &'a mut dyn Known,
    plan: Plan,
    chains: usize,
    moves: f64,
}

impl Sampling<'_> {
    /// Adds one batch of fresh chains to `sums`, unless one of them is lost.
    fn batch(
        &mut self,
        expected: &[Expectation],
        sums: &mut [Sums],
        work: &mut Work,
    ) -> Tried<Option<Fault>> {
        let (Plan { chains, stride, readings }, known) = (self.plan, &mut *self.known);
        let (starts, dimension) = (known.draw(chains, work)?, known.ground().dimension());
        let mut walk = self.mover.start(known.ground(), starts.clone(), work);
        // For each feature of each chain: its first value, its latest, and the total of those before.
        let mut states = vec![[0.0; 3]; chains * expected.len()];
        for reading in 0..=readings {
            self.mover.advance(&mut walk, known.ground(), stride.min(stride * reading), work)?;
            work.charge(chains as f64 * (known.prices()[1] + FEATURE_PRICE * expected.len() as f64))?;
            let scores = known.scores(walk.positions());
            let width = scores.len() / chains;
            if let Some(at) = scores.iter().position(|score| score.is_nan()) {
                let row = |rows: &[f64]| rows[at / width * dimension..][..dimension].to_vec();
                return Ok(Some(Fault::Lost {
                    from: row(&starts),
                    to: row(walk.positions()),
                    steps: walk.steps,
                }));
            }
            for ((expected, sums), states) in
                expected.iter().zip(&mut *sums).zip(states.chunks_exact_mut(chains))
            {
                for (state, row) in states.iter_mut().zip(scores.chunks_exact(width)) {
                    let (value, [first, latest, total]) = (expected.feature.of(row) - expected.mean, *state);
                    *state = if reading == 0 { [value, value, 0.0] } else { [first, value, total + latest] };
                    sums.jumps += if reading == 0 { 0.0 } else { square(value - latest) };
                }
            }
        }
        for (sums, states) in sums.iter_mut().zip(states.chunks_exact(chains)) {
            for &[first, last, total] in states {
                let terms = [1.0, last - first, total, first];
                (0..16).for_each(|at| sums.products[at / 4][at % 4] += terms[at / 4] * terms[at % 4]);
            }
        }
        self.chains += chains;
        self.moves += walk.moved() * chains as f64;
        Ok(None)
    }

    /// Screens every feature until `goal` is resolved or `allowance` is spent, then retests the suspects.
    fn test(
        &mut self,
        goal: f64,
        allowance: f64,
        resolution: &mut f64,
        work: &mut Work,
    ) -> Tried<Option<Fault>> {
        let (expected, before) = (self.known.expectations(), work.spent);
        let (mut sums, mut batches) = (vec![Sums::default(); expected.len()], 0);
        let suspects = loop {
            if let Some(lost) = self.batch(&expected, &mut sums, work)? {
                return Ok(Some(lost));
            }
            batches += 1;
            let (mut suspects, mut is_plain) = (Vec::new(), false);
            *resolution = 0.0;
            for (sums, expected) in sums.iter().zip(&expected) {
                let statistic = Statistic::new(sums, expected, self.plan.readings);
                if matches!(expected.feature, Feature::Spread(_)) {
                    *resolution = resolution.max(statistic.resolution(self.chains));
                }
                let surprise = statistic.surprise(sums);
                is_plain |= surprise.abs() > 2.0 * GUILTY;
                suspects.extend((surprise.abs() > SUSPECT).then_some((
                    *expected,
                    statistic,
                    surprise.signum(),
                )));
            }
            let with_next = (work.spent - before) * (1.0 + 0.5 / batches as f64);
            if is_plain || *resolution <= goal || with_next > allowance {
                break suspects;
            }
        };
        let expected: Vec<Expectation> = suspects.iter().map(|(expected, ..)| *expected).collect();
        let mut sums = vec![Sums::default(); expected.len()];
        for more in [batches, batches, 2 * batches].into_iter().filter(|_| !suspects.is_empty()) {
            for _ in 0..more {
                if self.chains >= 2 * batches * self.plan.chains && work.room() < RESERVE {
                    break;
                }
                if let Some(lost) = self.batch(&expected, &mut sums, work)? {
                    return Ok(Some(lost));
                }
            }
            // Of two faults, that in a single unknown is the easier to describe.
            let (mut most, mut guilty) = (0.0, None);
            for ((expected, statistic, sign), sums) in suspects.iter().zip(&sums) {
                let surprise = sign * statistic.surprise(sums);
                let rank = (expected.feature.axis().is_some(), surprise);
                most = surprise.max(most);
                if surprise > GUILTY && guilty.is_none_or(|(_, best)| rank > best) {
                    guilty = Some((expected.feature, rank));
                }
            }
            if guilty.is_some() || most < HOPELESS {
                return Ok(guilty.map(|(feature, _)| Fault::Drift(feature)));
            }
        }
        Ok(None)
    }
}

/// None if the code is too costly for even a small trial.
pub fn try_out(
    mover: &mut Mover,
    known: &mut dyn Known,
    pace: Pace,
    [goal, allowance]: [f64; 2],
    work: &mut Work,
) -> Tried<Option<Trial>> {
    let [draw_price, score_price] = known.prices();
    let stride = (0.35 / pace.movement).clamp(1.0, 16.0).floor();
    let price = pace.price + (score_price + FEATURE_PRICE * known.expectations().len() as f64) / stride;
    let wanted = (stride * READINGS as f64).max(2.0 * draw_price / price);
    let kept = if draw_price * CHAINS[0] > allowance / 2.0 { 2.0 * CHAINS[1] } else { CHAINS[0] };
    let steps = wanted.min(allowance / (kept * price)).clamp(1.0, MOST_STEPS).floor();
    let chains = (allowance / (draw_price + steps * price)).min(CHAINS[0]);
    if chains < CHAINS[1] / 2.0 {
        return Ok(None);
    }
    let (chains, stride) = (chains.max(CHAINS[1]) as usize, stride.min(steps) as usize);
    let plan = Plan { chains, stride, readings: steps as usize / stride };
    let (mut sampling, mut resolution) = (Sampling { mover, known, plan, chains: 0, moves: 0.0 }, f64::NAN);
    let fault = sampling.test(goal, allowance, &mut resolution, work)?;
    let attempt = Attempt {
        test: "keeps the target",
        target: sampling.known.ground().title(),
        inputs: sampling.mover.inputs.clone(),
        chains: sampling.chains.max(chains),
        steps: stride * plan.readings,
        moved: sampling.moves / sampling.chains as f64,
        resolution: if fault.is_some() { f64::NAN } else { resolution },
        outcome: if fault.is_some() { Outcome::Failed } else { Outcome::Passed },
    };
    Ok(Some(Trial { attempt, fault }))
}
