//! A density along one line, sketched by straight pieces of its logarithm.
//!
//! Nodes are added outwards until the tails are negligible, and inwards wherever a piece holds
//! much of the mass and is not straight. A narrow mode shows from afar as a summit between nodes.

use crate::math::{exp, log, sorted, square};
use crate::sampler::Random;
use std::f64::consts::PI;

/// A piece is split if its share of the mass, times the error in its logarithm, may be above this.
const TOLERANCE: f64 = 0.004;
/// The share of the mass that may lie beyond an outermost node.
const TAIL: f64 = 1e-6;
const MOST_NODES: usize = 400;
/// The share of draws from a Cauchy distribution, which reaches wherever the pieces are too low or absent.
const DEFENCE: f64 = 1e-3;

/// Where the search for nodes starts, and how far it may go.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Frame {
    pub centre: f64,
    pub scale: f64,
    pub limit: f64,
}

impl Frame {
    /// The scale is kept large enough for nodes to differ.
    pub fn new(centre: f64, scale: f64, limit: f64) -> Frame {
        Frame { centre, scale: scale.max(1e-14 * centre.abs()).max(1e-300), limit }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Found,
    /// The density had not fallen off at the limit.
    Endless,
    /// The density was zero at every node.
    Missed,
}

#[derive(Default)]
pub struct Sketch {
    /// Positions in increasing order, each with its log-density.
    nodes: Vec<(f64, f64)>,
    /// The density at each node and the mass below it, in units of the highest density.
    heights: Vec<f64>,
    below: Vec<f64>,
    highest: f64,
    /// The Cauchy distribution's location and scale.
    defence: [f64; 2],
}

impl Sketch {
    /// `evaluate` gives the log-density at each of some positions.
    pub fn build(
        &mut self,
        first: Vec<f64>,
        frame: Frame,
        evaluate: &mut dyn FnMut(&[f64]) -> Vec<f64>,
    ) -> Outcome {
        self.nodes.clear();
        let mut wanted = sorted(first);
        wanted.retain(|at| at.abs() <= frame.limit);
        wanted.dedup();
        while !wanted.is_empty() && self.nodes.len() < MOST_NODES {
            self.insert(&wanted, &evaluate(&wanted));
            if !self.mass().is_normal() {
                return Outcome::Missed;
            }
            wanted.clear();
            let [before, after] = [-1.0, 1.0].map(|side| self.further(side, frame));
            for (end, node) in [(before, self.nodes[0]), (after, self.nodes[self.nodes.len() - 1])] {
                if end == Some(node.0) {
                    return Outcome::Endless;
                }
            }
            wanted.extend(before);
            wanted.extend((1..self.nodes.len()).filter_map(|piece| self.split(piece, frame.scale)));
            wanted.extend(after);
        }
        if self.nodes.is_empty() {
            return Outcome::Missed;
        }
        let [low, middle, high] = [0.1, 0.5, 0.9].map(|probability| self.quantile(probability));
        self.defence = [middle, (high - low).max(f64::EPSILON * middle.abs()).max(f64::MIN_POSITIVE)];
        Outcome::Found
    }

    /// Merges in new nodes, which are in order too. As in the Metropolis test, NaN and +∞ count as zero density.
    fn insert(&mut self, positions: &[f64], logs: &[f64]) {
        let mut old = self.nodes.len();
        self.nodes.resize(old + positions.len(), (0.0, 0.0));
        for (new, (&position, &value)) in positions.iter().zip(logs).enumerate().rev() {
            while old > 0 && self.nodes[old - 1].0 > position {
                old -= 1;
                self.nodes[old + new + 1] = self.nodes[old];
            }
            self.nodes[old + new] = (position, if value.is_finite() { value } else { f64::NEG_INFINITY });
        }
        self.highest = self.nodes.iter().fold(f64::NEG_INFINITY, |highest, node| highest.max(node.1));
        self.heights.clear();
        self.heights.extend(self.nodes.iter().map(|node| exp(node.1 - self.highest)));
        self.below.clear();
        self.below.push(0.0);
        for end in 1..self.nodes.len() {
            let ((width, _, rise), [first, last]) =
                (self.piece(end), [self.heights[end - 1], self.heights[end]]);
            let average = match rise.abs() {
                0.0 => first.max(last),
                ..1e-5 => first.midpoint(last),
                _ => (last - first) / rise,
            };
            self.below.push(self.below[end - 1] + width * average);
        }
    }

    fn mass(&self) -> f64 {
        self.below[self.below.len() - 1]
    }

    /// The piece that ends at this node: its width, its higher end, and its rise. It is level if the support ends in it.
    fn piece(&self, end: usize) -> (f64, f64, f64) {
        let ((from, first), (to, last)) = (self.nodes[end - 1], self.nodes[end]);
        (to - from, first.max(last), if (last - first).is_finite() { last - first } else { 0.0 })
    }

    /// A node beyond the outermost on this side, if the tail may still matter. Steps grow faster and faster.
    fn further(&self, side: f64, Frame { centre, scale, limit }: Frame) -> Option<f64> {
        let last = self.nodes.len() - 1;
        let [(end, value), (_, inner)] =
            if side < 0.0 { [0, 1] } else { [last, last - 1] }.map(|at| self.nodes[at]);
        let distance = (end - centre).abs().max(scale);
        let matters = distance * exp(value - self.highest) > TAIL * self.mass();
        let is_rising = value > inner && end.abs() < limit;
        (matters || is_rising)
            .then(|| (end + side * distance * (distance / scale).sqrt()).clamp(-limit, limit))
    }

    fn split(&self, end: usize, scale: f64) -> Option<f64> {
        let ((from, first), (to, last)) = (self.nodes[end - 1], self.nodes[end]);
        let (width, top, rise) = self.piece(end);
        // What each neighbour would rise across this piece. For a concave logarithm they bound it from above.
        let continued = |piece: usize| match self.nodes.get(piece.wrapping_sub(1)).zip(self.nodes.get(piece))
        {
            Some((a, b)) if (b.1 - a.1).is_finite() => Some((b.1 - a.1) * (width / (b.0 - a.0))),
            _ => None,
        };
        let (left, right) = (continued(end - 1), continued(end + 1));
        let from_left = left.map_or(f64::INFINITY, |left| first + left.max(0.0));
        let from_right = right.map_or(f64::INFINITY, |right| last - right.min(0.0));
        let height = match from_left.min(from_right) {
            summit if summit > top && summit.is_finite() => exp(summit - self.highest),
            _ => self.heights[end - 1].max(self.heights[end]),
        };
        let error = match (left.or(right), right.or(left)) {
            (Some(left), Some(right)) if (last - first).is_finite() => {
                ((left - rise).abs() + (right - rise).abs()) / 8.0
            }
            _ => 1.0,
        };
        let matters = width * height * error.min(1.0) > TOLERANCE * self.mass();
        matters.then(|| middle(from, to, scale)).filter(|&middle| from < middle && middle < to)
    }

    /// Of the pieces alone.
    pub fn quantile(&self, probability: f64) -> f64 {
        let wanted = probability * self.mass();
        let end = self.below.partition_point(|&below| below <= wanted).clamp(1, self.nodes.len() - 1);
        let share = (wanted - self.below[end - 1]) / (self.below[end] - self.below[end - 1]);
        let (width, _, rise) = self.piece(end);
        // Measured from the higher end, so that nothing overflows.
        let downhill = |share: f64| libm::log1p(share * libm::expm1(-rise.abs())) / -rise.abs();
        match rise {
            0.0 => self.nodes[end - 1].0 + width * share,
            ..0.0 => self.nodes[end - 1].0 + width * downhill(share).min(1.0),
            _ => self.nodes[end].0 - width * downhill(1.0 - share).min(1.0),
        }
    }

    pub fn draw(&self, random: &mut Random) -> f64 {
        let (defends, uniform) = (random.uniform() < DEFENCE, random.uniform());
        if defends {
            self.defence[0] + self.defence[1] * libm::tan(PI * (uniform - 0.5))
        } else {
            self.quantile(uniform)
        }
    }

    /// The normalised density of [`Sketch::draw`].
    pub fn density(&self, at: f64) -> f64 {
        let end = self.nodes.partition_point(|node| node.0 <= at);
        let mut pieces = 0.0;
        if (1..self.nodes.len()).contains(&end) {
            let (width, top, rise) = self.piece(end);
            let summit = self.nodes[if rise > 0.0 { end } else { end - 1 }].0;
            pieces = exp(top - self.highest - (rise * ((at - summit) / width)).abs()) / self.mass();
        }
        let [location, scale] = self.defence;
        (1.0 - DEFENCE) * pieces + DEFENCE / (PI * scale * (1.0 + square((at - location) / scale)))
    }

    /// The log of the true density over the sketch's. It is near 0 where the sketch is good.
    pub fn log_weight(&self, at: f64, logp: f64) -> f64 {
        logp - self.highest - log(self.mass()) - log(self.density(at).max(f64::MIN_POSITIVE))
    }
}

/// Half way, or half way on a log scale where the ends are orders of magnitude apart.
fn middle(from: f64, to: f64, scale: f64) -> f64 {
    let (near, far) = if from.abs() < to.abs() { (from, to) } else { (to, from) };
    if near == 0.0 {
        far * (far.abs() / scale).sqrt().min(0.5)
    } else if far / near > 16.0 {
        (near.abs().sqrt() * far.abs().sqrt()).copysign(far)
    } else {
        from + (to - from) / 2.0
    }
}
