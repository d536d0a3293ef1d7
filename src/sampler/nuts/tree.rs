//! One chain's trajectory, grown a leaf at a time.

use super::end::End;
use super::narration::Narration;
use super::pairs::Pairs;
use super::stretch::Stretch;

use crate::sampler::leapfrog::diverges;
use crate::sampler::mass::Mass;
use crate::sampler::{Chains, Observer};
use std::mem::swap;

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    /// The whole trajectory turned.
    Turned,
    /// Part of the last doubling turned, so that doubling is discarded.
    TurnedWithin,
    Diverged,
    Deepest,
}

#[derive(Clone)]
struct Leaf {
    position: Pairs,
    gradient: Pairs,
    logp: f64,
}

pub struct Tree {
    /// The chain's row.
    pub row: usize,
    pub leapfrogs: u32,
    /// The sum over the leaves of the chance that a Metropolis test would accept each.
    pub acceptance: f64,
    pub moved: bool,
    start_energy: f64,
    tip: End,
    other_end: End,
    /// The whole trajectory before this doubling, then the doubling's complete subtrees, largest first.
    stretches: Vec<Stretch>,
    open_stretches: usize,
    depth: u32,
    leaves: u32,
    /// Sums of exp(`least_energy` − H), before this doubling and within it.
    weights: [f64; 2],
    start_weight: f64,
    least_energy: f64,
    /// The newest leaf and its energy.
    newest: Leaf,
    energy: f64,
    /// The leaves chosen so far from this doubling, and from those before it.
    candidate: Leaf,
    chosen: Leaf,
    narration: Option<Narration>,
}

impl Tree {
    pub fn new(dimension: usize) -> Tree {
        let leaf = Leaf { position: Pairs::new(dimension), gradient: Pairs::new(dimension), logp: 0.0 };
        Tree {
            row: 0,
            leapfrogs: 0,
            acceptance: 0.0,
            moved: false,
            start_energy: 0.0,
            tip: End::new(dimension),
            other_end: End::new(dimension),
            stretches: vec![Stretch::new(dimension)],
            open_stretches: 1,
            depth: 0,
            leaves: 0,
            weights: [1.0, 0.0],
            start_weight: 1.0,
            least_energy: 0.0,
            newest: leaf.clone(),
            energy: 0.0,
            candidate: leaf.clone(),
            chosen: leaf,
            narration: None,
        }
    }

    /// Starts from a chain's point, with a fresh momentum.
    pub fn plant(&mut self, row: usize, mass: &Mass, chains: &mut Chains, observer: &mut Observer) {
        let (current, random) = (&chains.current, &mut chains.random[row]);
        random.fill_normal(self.tip.momentum.numbers_mut());
        self.newest.gradient.load(&current.gradient[current.row(row)]);
        self.tip.place(current.point(row), &self.newest.gradient, chains.step[row], mass);
        self.other_end.mirror(&self.tip);
        self.stretches[0].start(&self.tip.momentum);
        self.start_energy = self.tip.energy(current.logp[row]);
        (self.row, self.least_energy, self.start_weight) = (row, self.start_energy, 1.0);
        (self.leapfrogs, self.acceptance, self.moved, self.depth, self.weights) =
            (0, 0.0, false, 0, [1.0, 0.0]);
        if observer.watched == Some(row) {
            let (from, energy) = (current.point(row), [-current.logp[row], self.start_energy]);
            let mut heading = from.to_vec();
            mass.drift(&mut heading, self.tip.momentum.numbers(), self.tip.step);
            self.narration = Some(Narration::new(from, &heading, energy, observer));
        }
        self.begin_doubling(chains);
    }

    #[inline(always)]
    fn begin_doubling(&mut self, chains: &mut Chains) {
        if chains.random[self.row].uniform() < 0.5 {
            swap(&mut self.tip, &mut self.other_end);
            self.stretches[0].reverse();
        }
        (self.leaves, self.open_stretches) = (0, 1);
        if let Some(narration) = &mut self.narration {
            narration.begin_doubling(self.tip.position.numbers(), self.tip.step);
        }
    }

    /// The first half of a leapfrog step. [`Tree::land`] needs the target at the `point` that it writes.
    #[inline(always)]
    pub fn reach(&mut self, mass: &Mass, point: &mut [f64]) {
        self.tip.take_off(mass);
        self.tip.position.store(point);
    }

    /// Finishes the step. [`Tree::grow`] needs the exponential of what it returns, which is best taken for many trees at once.
    #[inline(always)]
    pub fn land(&mut self, logp: f64, gradient: &[f64], mass: &Mass) -> f64 {
        self.newest.gradient.load(gradient);
        self.tip.land(&self.newest.gradient, mass);
        (self.newest.logp, self.energy) = (logp, self.tip.energy(logp));
        -(self.energy - self.least_energy).abs()
    }

    /// Adds the new leaf. When that ends the tree, the chain is at its new point.
    #[inline(always)]
    pub fn grow(
        &mut self,
        ratio: f64,
        most_depth: u32,
        chains: &mut Chains,
        observer: &mut Observer,
    ) -> Option<Ending> {
        if let Some(narration) = &mut self.narration {
            narration.leaf(self.tip.position.numbers(), [-self.newest.logp, self.energy], observer);
        }
        (self.leapfrogs, self.leaves) = (self.leapfrogs + 1, self.leaves + 1);
        let ending = if diverges(self.energy - self.start_energy) || !self.newest.logp.is_finite() {
            Ending::Diverged
        } else {
            self.weigh(ratio, chains);
            if self.join_subtrees() {
                Ending::TurnedWithin
            } else if self.leaves < 1 << self.depth {
                return None;
            } else {
                self.end_doubling(most_depth, chains, observer)?
            }
        };
        self.finish(ending, chains, observer);
        Some(ending)
    }

    fn finish(&mut self, ending: Ending, chains: &mut Chains, observer: &mut Observer) {
        let (span, current) = (chains.current.row(self.row), &mut chains.current);
        if self.moved {
            self.chosen.position.store(&mut current.position[span.clone()]);
            self.chosen.gradient.store(&mut current.gradient[span]);
            current.logp[self.row] = self.chosen.logp;
        }
        if let Some(narration) = self.narration.take() {
            narration.end(ending, self.moved, current.point(self.row), observer);
        }
    }

    /// Within a doubling, each leaf ends up as the candidate in proportion to exp(−H).
    /// `ratio` is the lesser of this leaf's weight and the heaviest one's, over the greater.
    #[inline(always)]
    fn weigh(&mut self, ratio: f64, chains: &mut Chains) {
        let is_heaviest = self.energy < self.least_energy;
        let (rescaling, weight) = if is_heaviest { (ratio, 1.0) } else { (1.0, ratio) };
        self.least_energy = if is_heaviest { self.energy } else { self.least_energy };
        self.weights = [self.weights[0] * rescaling, self.weights[1] * rescaling + weight];
        self.start_weight *= rescaling;
        self.acceptance += if weight < self.start_weight { weight / self.start_weight } else { 1.0 };
        if chains.random[self.row].uniform() * self.weights[1] <= weight {
            self.newest.position.set(&self.tip.position);
            swap(&mut self.candidate, &mut self.newest);
        }
    }

    /// Subtrees of equal size are joined as the digits of a binary counter carry. Tells whether one turned.
    #[inline(always)]
    fn join_subtrees(&mut self) -> bool {
        if self.open_stretches == self.stretches.len() {
            self.stretches.push(self.stretches[0].clone());
        }
        self.stretches[self.open_stretches].start(&self.tip.momentum);
        self.open_stretches += 1;
        (0..self.leaves.trailing_zeros()).any(|_| self.join_last())
    }

    #[inline(always)]
    fn join_last(&mut self) -> bool {
        self.open_stretches -= 1;
        let (earlier, later) = self.stretches.split_at_mut(self.open_stretches);
        earlier[self.open_stretches - 1].join(&later[0])
    }

    #[inline(always)]
    fn end_doubling(
        &mut self,
        most_depth: u32,
        chains: &mut Chains,
        observer: &mut Observer,
    ) -> Option<Ending> {
        // The new half is favoured, which keeps the law and carries the chain further.
        let [old, new] = self.weights;
        if chains.random[self.row].uniform() * old < new {
            swap(&mut self.chosen, &mut self.candidate);
            self.moved = true;
        }
        (self.weights, self.depth) = ([old + new, 0.0], self.depth + 1);
        if let Some(narration) = &mut self.narration {
            narration.keep_doubling(observer);
        }
        if self.join_last() {
            return Some(Ending::Turned);
        }
        if self.depth == most_depth {
            return Some(Ending::Deepest);
        }
        self.begin_doubling(chains);
        None
    }
}
