//! Moves a point over the reference, keeping it above nested sampling's floor.

use super::hops::{HOPS, Hops};
use super::reference::Reference;
use crate::sampler::interval::Interval;
use crate::sampler::{Random, metropolis};
use crate::target::LogDensity;

const MOST_WIDTHS: usize = 20;

/// A point's log(p/q), then a label with an exponential law that breaks ties. Without it, a plateau would
/// have no worst point, and its volume would be miscounted.
pub type Rank = (f64, f64);

pub struct Walker<'a> {
    pub reference: &'a mut Reference,
    pub target: &'a mut dyn LogDensity,
    pub floor: Rank,
    pub point: Vec<f64>,
    pub logp: f64,
    pub logq: f64,
    pub label: f64,
}

impl Walker<'_> {
    fn logq_at(&mut self, point: &[f64]) -> f64 {
        let mut logq = [0.0];
        self.reference.values(point, &mut logq);
        logq[0]
    }

    /// The target's value at a point, if that ranks above the floor.
    fn admit(&mut self, point: &[f64], logq: f64) -> Option<f64> {
        let mut logp = [0.0];
        self.target.values(point, &mut logp);
        ((logp[0] - logq).is_finite() && (logp[0] - logq, self.label) >= self.floor).then_some(logp[0])
    }

    /// Independence Metropolis. The reference is tested first, since that costs no evaluation.
    pub fn hop(&mut self, hops: &Hops, random: &mut Random) {
        let (mut trial, mut weight) = (self.point.clone(), self.logq - hops.log_density(&self.point));
        for _ in 0..HOPS {
            hops.draw(random, &mut trial);
            let logq = self.logq_at(&trial);
            let offered = logq - hops.log_density(&trial);
            if metropolis::decide(offered, offered - weight, random).accepted
                && let Some(logp) = self.admit(&trial, logq)
            {
                self.point.copy_from_slice(&trial);
                (self.logp, self.logq, weight) = (logp, logq, offered);
            }
        }
    }

    /// One slice, and then a fresh label.
    pub fn slice(&mut self, direction: &[f64], random: &mut Random) {
        let level = self.logq - random.exponential();
        let (mut interval, mut trial) = (Interval::new(MOST_WIDTHS, random), self.point.clone());
        loop {
            for ((trial, from), along) in trial.iter_mut().zip(&self.point).zip(direction) {
                *trial = from + interval.trial * along;
            }
            let logq = self.logq_at(&trial);
            let inside = if logq >= level { self.admit(&trial, logq) } else { None };
            if interval.learn(inside.is_some(), random) {
                if let Some(logp) = inside {
                    (self.point, self.logp, self.logq) = (trial, logp, logq);
                }
                break;
            }
        }
        self.label =
            random.exponential() + if self.logp - self.logq > self.floor.0 { 0.0 } else { self.floor.1 };
    }
}
