//! Running statistics of one variable, whose size and cost do not grow with the run.
//!
//! Draws are counted in cells: one for each group of chains and block of iterations. A cell holds
//! their sum and a coarse histogram. Any average's Monte Carlo error then follows from the series of
//! its cell means, whose remaining autocorrelation is allowed for. When the cells fill up,
//! neighbouring blocks merge.

use super::{Diagnostics, Series, TAILS, ess};
use crate::math::{normal_density, normal_quantile, quantile, square};
use std::ops::Range;

const BINS: usize = 32;
const MOST_GROUPS: usize = 32;
/// Fewer blocks than this say too little about autocorrelation.
const FEWEST_BLOCKS: usize = 12;

/// The share of the pilot draws below each edge between bins. It includes [`TAILS`].
const LEVELS: [f64; BINS - 1] = [
    0.002, 0.01, 0.025, 0.05, 0.08, 0.12, 0.16, 0.2, 0.25, 0.3, 0.34, 0.38, 0.41, 0.44, 0.47, 0.5, 0.53,
    0.56, 0.59, 0.62, 0.66, 0.7, 0.75, 0.8, 0.84, 0.88, 0.92, 0.95, 0.975, 0.99, 0.998,
];

#[derive(Clone, Copy, Default)]
struct Cell {
    counts: [u32; BINS],
    sum: f64,
}

impl Cell {
    fn weighted(&self, weights: &[f64; BINS]) -> f64 {
        self.counts.iter().zip(weights).map(|(&count, weight)| f64::from(count) * weight).sum()
    }
}

pub struct Tally {
    edges: [f64; BINS - 1],
    /// Sums are taken about this, so that a mean of 10⁶ does not swamp an sd of 10⁻⁶.
    centre: f64,
    sum_of_squares: f64,
    chains: usize,
    groups: usize,
    most_blocks: usize,
    block_length: u64,
    iterations: u64,
    /// Block after block, a cell for each group. The last block may be partly filled.
    cells: Vec<Cell>,
}

/// The share of draws in an interval, which is open below and closed above.
pub struct Share {
    pub from: f64,
    pub to: f64,
    pub share: f64,
    /// A cautious effective sample size for this share.
    pub ess: f64,
}

impl Tally {
    /// `pilot` is a sorted sample of the draws, which places the bins.
    pub fn new(pilot: &[f64], chains: usize, most_cells: usize) -> Tally {
        let groups = chains.min(MOST_GROUPS).min(most_cells / 32);
        Tally {
            edges: LEVELS.map(|level| quantile(pilot, level)),
            centre: quantile(pilot, 0.5),
            sum_of_squares: 0.0,
            chains,
            groups,
            most_blocks: most_cells / groups / 2 * 2,
            block_length: 1,
            iterations: 0,
            cells: Vec::new(),
        }
    }

    /// Adds one iteration: a draw from each chain, in order.
    #[inline]
    pub fn add(&mut self, draws: impl Iterator<Item = f64>) {
        if self.iterations * self.groups as u64 == self.cells.len() as u64 * self.block_length {
            self.begin_block();
        }
        let first = self.cells.len() - self.groups;
        let (block, mut group) = (&mut self.cells[first..], 0);
        for draw in draws {
            let bin = [16, 8, 4, 2, 1]
                .iter()
                .fold(0, |bin, half| bin + half * usize::from(self.edges[bin + half - 1] < draw));
            block[group].counts[bin] += 1;
            block[group].sum += draw - self.centre;
            self.sum_of_squares += square(draw - self.centre);
            group = if group + 1 == block.len() { 0 } else { group + 1 };
        }
        self.iterations += 1;
    }

    fn begin_block(&mut self) {
        if self.cells.len() == self.most_blocks * self.groups {
            for at in 0..self.cells.len() / 2 {
                let earlier = at + at / self.groups * self.groups;
                let (a, b) = (self.cells[earlier], self.cells[earlier + self.groups]);
                self.cells[at] = Cell {
                    counts: std::array::from_fn(|bin| a.counts[bin] + b.counts[bin]),
                    sum: a.sum + b.sum,
                };
            }
            self.cells.truncate(self.cells.len() / 2);
            self.block_length *= 2;
        }
        self.cells.resize(self.cells.len() + self.groups, Cell::default());
    }

    fn count(&self) -> f64 {
        self.iterations as f64 * self.chains as f64
    }

    fn bin_shares(&self) -> [f64; BINS] {
        let mut counts = [0.0; BINS];
        for cell in &self.cells {
            counts.iter_mut().zip(cell.counts).for_each(|(total, count)| *total += f64::from(count));
        }
        counts.map(|count| count / self.count())
    }

    /// For each group, the deviation from `mean` of a quantity's total in each full block.
    fn deviations(&self, mean: f64, total: impl Fn(&Cell) -> f64) -> Vec<Vec<f64>> {
        let blocks = (self.iterations / self.block_length) as usize;
        let series = |group: usize| {
            let draws = (self.chains - group).div_ceil(self.groups) as f64 * self.block_length as f64;
            self.cells[group..]
                .iter()
                .step_by(self.groups)
                .take(blocks)
                .map(|cell| total(cell) - mean * draws)
                .collect()
        };
        (0..self.groups).map(series).collect()
    }

    /// The ESS of a quantity whose draws have this variance, from its `deviations`.
    fn effective(&self, variance: f64, deviations: &[Vec<f64>]) -> f64 {
        let Some(halves) = Series::halves(deviations).filter(|_| deviations[0].len() >= FEWEST_BLOCKS) else {
            return f64::NAN;
        };
        let cell_draws = self.chains as f64 / deviations.len() as f64 * self.block_length as f64;
        let (count, cell_variance) = (halves.values.len() as f64, crate::math::variance(&halves.values));
        let long_run_variance = cell_variance * (count / ess(halves).unwrap_or(f64::NAN)) / cell_draws;
        self.count() * variance / long_run_variance
    }

    /// The mean, variance and deviations of the indicator of some bins.
    fn within(&self, shares: &[f64; BINS], bins: Range<usize>) -> (f64, f64, Vec<Vec<f64>>) {
        let share: f64 = shares[bins.clone()].iter().sum();
        let count =
            |cell: &Cell| cell.counts[bins.clone()].iter().map(|&count| u64::from(count)).sum::<u64>() as f64;
        (share, share * (1.0 - share), self.deviations(share, count))
    }

    /// All but R-hat, which needs the chains apart.
    pub fn diagnostics(&self) -> Diagnostics {
        let count = self.count();
        let offset = self.cells.iter().map(|cell| cell.sum).sum::<f64>() / count;
        let variance = (self.sum_of_squares - count * square(offset)).abs() / (count - 1.0);
        let shares = self.bin_shares();
        let tail = |level: f64| {
            let (_, variance, deviations) =
                self.within(&shares, 0..1 + LEVELS.partition_point(|&edge| edge < level));
            self.effective(variance, &deviations)
        };
        // The scores average to zero.
        let scores = normal_scores(&shares);
        let score_variance = shares.iter().zip(scores).map(|(share, score)| share * square(score)).sum();
        Diagnostics {
            mcse: (variance / self.effective(variance, &self.deviations(offset, |cell| cell.sum))).sqrt(),
            ess_bulk: self.effective(score_variance, &self.deviations(0.0, |cell| cell.weighted(&scores))),
            ess_tail: tail(TAILS[0]).min(tail(TAILS[1])),
            ..Diagnostics::of_moments(self.centre + offset, variance.sqrt())
        }
    }

    /// The quantile at `probability`, interpolated between the edges that hold it.
    pub fn quantile(&self, probability: f64) -> f64 {
        let (shares, mut below) = (self.bin_shares(), 0.0);
        for (bin, share) in shares.into_iter().enumerate() {
            if below + share >= probability {
                let (from, to) = (self.edges[bin.max(1) - 1], self.edges[bin.min(BINS - 2)]);
                return from + (to - from) * (probability - below) / share;
            }
            below += share;
        }
        f64::NAN
    }

    /// The shares in some central intervals and below some quantiles. The far tails are left out:
    /// chains visit them so seldom that the error there cannot be estimated.
    pub fn shares(&self) -> Vec<Share> {
        let shares = self.bin_shares();
        let central = [4, 7, 9, 12].map(|outside| outside..BINS - outside);
        let lower = [4, 7, 10, 16, 22, 25, 28].map(|inside| 0..inside);
        let share = |bins: Range<usize>| {
            let from = bins.start.checked_sub(1).map_or(f64::NEG_INFINITY, |edge| self.edges[edge]);
            let to = self.edges[bins.end - 1];
            let (share, variance, deviations) = self.within(&shares, bins);
            Share { from, to, share, ess: self.cautious(variance, &deviations) }
        };
        let mut found: Vec<Share> = central.into_iter().chain(lower).map(share).collect();
        // A chain that has sat in one place can make a lopsided share look precise, but not all of them.
        let least = found.iter().map(|share| share.ess).fold(f64::NAN, f64::min);
        found.iter_mut().for_each(|share| share.ess = least);
        found
    }

    /// The least of three estimates of the ESS, so that no error is claimed to be smaller than it is.
    fn cautious(&self, variance: f64, deviations: &[Vec<f64>]) -> f64 {
        let blocks = deviations[0].len();
        // Groups are independent, so their spread needs no model of autocorrelation.
        let totals: Vec<f64> = deviations.iter().map(|group| group.iter().sum()).collect();
        let group_draws = self.chains as f64 / self.groups as f64 * blocks as f64 * self.block_length as f64;
        let between = if self.groups >= 4 {
            self.count() * variance * group_draws / crate::math::variance(&totals)
        } else {
            f64::NAN
        };
        // A drift that all chains share, such as leaving their start, shows only in their sum.
        let pooled = (0..blocks).map(|block| deviations.iter().map(|group| group[block]).sum()).collect();
        let within = self.effective(variance, deviations);
        if within.is_nan() && self.groups < MOST_GROUPS {
            f64::NAN
        } else {
            within.min(between).min(self.effective(variance, &[pooled]))
        }
    }
}

/// Each bin's mean normal score, which stands in for its draws' rank-normalised values.
fn normal_scores(shares: &[f64; BINS]) -> [f64; BINS] {
    let height = |below: f64| {
        if below > 1e-15 && below < 1.0 - 1e-15 { normal_density(normal_quantile(below)) } else { 0.0 }
    };
    let mut below = 0.0;
    shares.map(|share| {
        below += share;
        if share > 0.0 { (height(below - share) - height(below)) / share } else { 0.0 }
    })
}
