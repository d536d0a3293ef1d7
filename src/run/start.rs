//! Where chains begin. Points are returned as rows, on the sampler's scale.

use crate::math::{exp, log, sorted};
use crate::random::Random;
use crate::target::exact::Answer;
use crate::target::{LogDensity, Target};
use crate::{Error, Result, words};

/// Separates these random numbers from the chains' own, which then do not depend on how they start.
const START_STREAMS: u32 = 1 << 31;
/// Tries at each way of choosing a point.
const TRIES: usize = 30;

pub fn given(
    target: &Target,
    density: &mut dyn LogDensity,
    points: &[Vec<f64>],
    chains: usize,
) -> Result<Vec<f64>> {
    if points.len() != 1 && points.len() != chains {
        return Err(Error::new(format!(
            "`start` has {} points, but needs one for all chains or one for each of the {chains}.",
            points.len()
        )));
    }
    let mut rows = Vec::new();
    for point in points {
        let place = || words::point(point, 0.0);
        if point.len() != target.dimension() {
            return Err(Error::new(format!(
                "A point in `start` has {} coordinates, but needs one for each unknown: {}.",
                point.len(),
                target.dimension()
            )));
        }
        if let Some((unknown, _)) =
            target.unknowns().iter().zip(point).find(|(unknown, value)| !unknown.bounds.contains(**value))
        {
            let [low, high] = [unknown.bounds.low, unknown.bounds.high].map(words::number);
            return Err(Error::new(format!(
                "A chain cannot start at {}: `{}` must be between {low} and {high}.",
                place(),
                unknown.name
            )));
        }
        let row: Vec<f64> = target
            .unknowns()
            .iter()
            .zip(point)
            .map(|(unknown, &value)| unknown.bounds.to_sampler_scale(value))
            .collect();
        let logp = values_at(&row, 1, density);
        if !logp[0].is_finite() {
            return Err(Error::new(format!(
                "A chain cannot start at {}: the density there is {}.",
                place(),
                not_finite(logp[0])
            )));
        }
        rows.extend(row);
    }
    Ok(rows.repeat(chains / points.len()))
}

/// By way of the gradient's program, which every run has. Most never compile the other.
fn values_at(points: &[f64], count: usize, density: &mut dyn LogDensity) -> Vec<f64> {
    let mut logp = vec![0.0; count];
    density.values_and_gradients(points, &mut logp, &mut vec![0.0; points.len()]);
    logp
}

fn not_finite(logp: f64) -> &'static str {
    match logp {
        f64::NEG_INFINITY => "zero",
        f64::INFINITY => "infinite",
        _ => "undefined (NaN)",
    }
}

/// Where quadrature found the mass.
pub struct Region<'a> {
    answer: &'a Answer,
    sides: Vec<[f64; 2]>,
    /// A point is a fair start if its log-density is above this.
    level: f64,
    /// Roughly the sd of the narrowest unknown.
    pub scale: f64,
}

impl<'a> Region<'a> {
    pub fn new(target: &Target, answer: &'a Answer, power: f64) -> Region<'a> {
        let (mut sides, mut scale) = (Vec::new(), f64::INFINITY);
        for (unknown, marginal) in target.unknowns().iter().zip(&answer.marginals) {
            let [low, high] = marginal.extent();
            let free = |value| unknown.bounds.to_sampler_scale(value);
            sides.push([low.max(marginal.quantile(0.005)), high.min(marginal.quantile(0.995))].map(free));
            scale = scale.min((free(marginal.quantile(0.84)) - free(marginal.quantile(0.16))).abs() / 2.0);
        }
        let log_volume: f64 = sides.iter().map(|[from, to]| log((to - from).abs())).sum();
        // A twentieth of the density that the mass would have if it filled the box.
        let level = (answer.log_mass - log_volume - 3.0) / power;
        Region { answer, sides, level, scale: if scale.is_normal() { scale } else { 1.0 } }
    }
}

/// Spreads the chains more widely than the target, so that their agreement later means something.
pub fn scattered(
    target: &Target,
    density: &mut dyn LogDensity,
    region: Option<&Region>,
    chains: usize,
    seed: u32,
) -> Result<Vec<f64>> {
    let dimension = target.dimension();
    let random = (0..chains as u32).map(|chain| Random::new(seed, START_STREAMS | chain)).collect();
    let mut search = Search {
        density,
        dimension,
        random,
        best: vec![0.0; chains * dimension],
        logp: vec![f64::NEG_INFINITY; chains],
        last_logp: 0.0,
    };
    let bounds = |axis: usize| target.unknowns()[axis].bounds;
    let between = |[from, to]: [f64; 2], random: &mut Random| from + (to - from) * random.uniform();

    if let Some(region) = region {
        search.improve(region.level, |axis, random| between(region.sides[axis], random));
        // Narrow, distant modes are too small a part of the box to hit.
        search.improve(region.level, |axis, random| {
            bounds(axis).to_sampler_scale(region.answer.marginals[axis].quantile(random.uniform()))
        });
    }
    for interval in [[-2.0, 2.0], [0.0, 1.0], [-1.0, 0.0]] {
        search.improve(f64::MIN, |_, random| between(interval, random));
    }
    if search.logp.iter().any(|logp| !logp.is_finite()) {
        let landmarks: Vec<Vec<f64>> = (0..dimension).map(|axis| sorted(target.landmarks(axis))).collect();
        search.improve(f64::MIN, |axis, random| match landmarks[axis].last() {
            Some(&last) if bounds(axis).is_free() => {
                between([landmarks[axis][0] - 1e-3, last + 1e-3], random)
            }
            _ => between([-2.0, 2.0], random),
        });
        search.improve(f64::MIN, |_, random| exp(between([-14.0, 28.0], random)).copysign(random.normal()));
    }
    search.finish()
}

struct Search<'a> {
    density: &'a mut dyn LogDensity,
    dimension: usize,
    random: Vec<Random>,
    best: Vec<f64>,
    logp: Vec<f64>,
    last_logp: f64,
}

impl Search<'_> {
    /// Offers new points to the chains whose best is below `level`.
    fn improve(&mut self, level: f64, coordinate: impl Fn(usize, &mut Random) -> f64) {
        let dimension = self.dimension;
        // Fewer tries for a huge batch keep a refusal quick.
        for _ in 0..TRIES.min(1 + 2_000_000 / self.best.len()) {
            let waiting: Vec<usize> =
                (0..self.logp.len()).filter(|&chain| self.logp[chain] < level).collect();
            let mut points = Vec::new();
            for &chain in &waiting {
                points.extend((0..dimension).map(|axis| coordinate(axis, &mut self.random[chain])));
            }
            let values = values_at(&points, waiting.len(), self.density);
            for ((chain, point), logp) in waiting.into_iter().zip(points.chunks(dimension)).zip(values) {
                self.last_logp = logp;
                if logp.is_finite() && logp > self.logp[chain] && point.iter().all(|value| value.is_finite())
                {
                    self.logp[chain] = logp;
                    self.best[chain * dimension..][..dimension].copy_from_slice(point);
                }
            }
        }
    }

    /// A chain that found nowhere to start joins one that did.
    fn finish(mut self) -> Result<Vec<f64>> {
        let Some(found) = self.logp.iter().position(|logp| logp.is_finite()) else {
            return Err(Error::new(format!(
                "The target is nowhere finite: wherever a start was sought, the density was {}. \
                 Check the formula or, if its mass is in one small place, give a `start` there.",
                not_finite(self.last_logp)
            )));
        };
        for chain in (0..self.logp.len()).filter(|&chain| !self.logp[chain].is_finite()) {
            self.best
                .copy_within(found * self.dimension..(found + 1) * self.dimension, chain * self.dimension);
        }
        Ok(self.best)
    }
}
