//! The Metropolis–Hastings test, shared by every kernel that has one.

use super::{Chains, Event, Observer, Points, Random, Shape, Transition, each_row};
use crate::math::{copy, exp, exp_each};
use crate::words::number;

#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    log_ratio: f64,
    pub uniform: f64,
    pub probability: f64,
    pub accepted: bool,
}

/// A random walk's optimal rate falls from 0.44 in one dimension to 0.234 in many (Gelman, Roberts and Gilks, 1996).
pub fn best_rate(dimension: usize) -> f64 {
    0.234 + 0.206 / dimension as f64
}

/// Where the target is NaN or infinite it counts as zero: a chain could never leave +∞.
#[inline(always)]
fn admitted(logp: f64, log_ratio: f64) -> f64 {
    if logp.is_finite() & !log_ratio.is_nan() { log_ratio } else { f64::NEG_INFINITY }
}

#[inline(always)]
fn judge(log_ratio: f64, ratio: f64, random: &mut Random) -> Verdict {
    let (uniform, probability) = (random.uniform(), if log_ratio < 0.0 { ratio } else { 1.0 });
    Verdict { log_ratio, uniform, probability, accepted: uniform < probability }
}

/// Accepts with probability min(1, exp(`log_ratio`)) a proposal whose log-density is `logp`.
#[inline]
pub fn decide(logp: f64, log_ratio: f64, random: &mut Random) -> Verdict {
    let log_ratio = admitted(logp, log_ratio);
    judge(log_ratio, exp(log_ratio), random)
}

/// The test for a batch of chains.
#[derive(Default)]
pub struct Test {
    /// One for each chain, which the kernel writes.
    pub log_ratios: Vec<f64>,
    ratios: Vec<f64>,
}

impl Test {
    /// Starts each log-ratio as log p(proposal) − log p(current), which is all of it for a symmetric proposal.
    #[inline]
    pub fn compare(&mut self, proposal: &Points, current: &Points) -> &mut [f64] {
        self.log_ratios.clear();
        self.log_ratios.extend(proposal.logp.iter().zip(&current.logp).map(|(new, old)| new - old));
        &mut self.log_ratios
    }

    /// Moves each chain to its proposal if that is accepted.
    pub fn apply(
        &mut self,
        chains: &mut Chains,
        proposal: &Points,
        records: &mut [Transition],
        observer: &mut Observer,
    ) {
        let (Test { log_ratios, ratios }, Chains { current, random, .. }) = (self, chains);
        log_ratios
            .iter_mut()
            .zip(&proposal.logp)
            .for_each(|(log_ratio, &logp)| *log_ratio = admitted(logp, *log_ratio));
        ratios.resize(log_ratios.len(), 0.0);
        copy(ratios, log_ratios);
        exp_each(ratios);
        if let Some(chain) = observer.watched {
            observer.events.push(Event::Test(judge(
                log_ratios[chain],
                ratios[chain],
                &mut random[chain].clone(),
            )));
        }
        for (((record, random), &log_ratio), &ratio) in
            records.iter_mut().zip(random).zip(&*log_ratios).zip(&*ratios)
        {
            let Verdict { accepted, probability, .. } = judge(log_ratio, ratio, random);
            *record = Transition { accepted, probability, divergent: false };
        }
        let (position, gradient, logp) =
            (&mut current.position[..], &mut current.gradient[..], &mut current.logp[..]);
        let (new_position, new_gradient, new_logp) =
            (&proposal.position[..], &proposal.gradient[..], &proposal.logp[..]);
        each_row!(records.len(), proposal.dimension, |chain, row| {
            // A branch here would be mispredicted as often as the test is a surprise.
            let mask = u64::from(records[chain].accepted).wrapping_neg();
            let take =
                |old: &mut f64, new: f64| *old = f64::from_bits(new.to_bits() & mask | old.to_bits() & !mask);
            take(&mut logp[chain], new_logp[chain]);
            for (_, at) in row.places() {
                take(&mut position[at], new_position[at]);
                take(&mut gradient[at], new_gradient[at]);
            }
        });
    }
}

impl Verdict {
    pub fn shape(&self) -> Shape {
        if self.accepted { Shape::Accepted } else { Shape::Rejected }
    }

    /// With two decimals, or as many as it takes to tell which number is the larger.
    pub fn in_words(&self) -> String {
        let (ratio, uniform) = (exp(self.log_ratio), self.uniform);
        let fixed = |value: f64, decimals: usize| format!("{value:.decimals$}");
        let decimals =
            (2..16).find(|&decimals| fixed(ratio, decimals) != fixed(uniform, decimals)).unwrap_or(16);
        let ratio = if (0.01..100.0).contains(&ratio) { fixed(ratio, decimals) } else { number(ratio) };
        let outcome = if self.accepted { "accepted" } else { "rejected" };
        format!("ratio {ratio}, u = {}, {outcome}", fixed(uniform, decimals))
    }
}
