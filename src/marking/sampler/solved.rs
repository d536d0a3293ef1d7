//! A typed target of one or two unknowns, with exact draws from quadrature.
//!
//! The first unknown is drawn from its marginal, and the second from the slice at that value.

use super::features::{Average, FURTHEST, Feature};
use super::ground::{Expectation, Ground, Known};
use super::shapes::score_of;
use super::typed::{Typed, heights};
use super::work::{BUDGET, Tried, Work};
use crate::Error;
use crate::graph::Compiler;
use crate::math::{normal_cdf, normal_density, quantile, sorted};
use crate::target::Target;
use crate::target::exact::{Marginal, Slices};

/// Allows for the error of quadrature in the mean of a feature.
const SLACK: f64 = 1e-3;
const QUANTILE_PRICE: f64 = 600.0;
/// The means of joint features come from this many grids of scores, whose differences show the error.
const GRIDS: usize = 8;
const GRID_REACH: f64 = 4.5;
const NODES_IN_SLICE: usize = 48;

pub struct Solved {
    typed: Typed,
    marginals: Vec<Marginal>,
    slices: Option<Slices>,
    draw_price: f64,
    /// A typical log-density. How far a chain lies from it shows errors across a thin ridge.
    level: f64,
    expectations: Vec<Expectation>,
}

pub fn no_exact_draws(reason: &str) -> Error {
    Error::new(format!(
        "The check starts from exact draws, and this target has none. {reason} Check the code on another target, or against a built-in sampler."
    ))
}

impl Solved {
    pub fn new(
        target: &Target,
        marginals: Vec<Marginal>,
        compile: Compiler,
        work: &mut Work,
    ) -> Tried<Solved> {
        let dimension = target.dimension();
        let mut features = Feature::all(dimension);
        features.extend((dimension == 2).then_some(Feature::Extra(2)));
        let expected = |feature: Feature| Expectation { feature, mean: feature.mean(), slack: SLACK };
        let mut solved = Solved {
            typed: Typed::new(target, compile)?,
            marginals,
            slices: (dimension == 2).then(|| Slices::new(target, compile)).transpose()?,
            draw_price: 0.0,
            level: 0.0,
            expectations: features.into_iter().map(expected).collect(),
        };
        let before = work.spent;
        let some = solved.draw(16, work)?;
        solved.draw_price = (work.spent - before) / 16.0;
        solved.level = quantile(&sorted(heights(&mut solved.typed, &some)), 0.5);
        if dimension == 2 {
            solved.integrate_joint_features(work)?;
        }
        Ok(solved)
    }

    /// Whether so much mass is within rounding of a value that right draws can land on it, though it is a border.
    fn is_crowded(&self, axis: usize, value: f64) -> bool {
        let (marginal, reach) = (&self.marginals[axis], 1e-12 * value.abs() + 1e-50);
        marginal.cdf(value + reach) - marginal.cdf(value - reach) > 1e-8
    }

    fn slice(&mut self, first: f64, work: &mut Work) -> Tried<Option<Marginal>> {
        let Some(slices) = &mut self.slices else { return Ok(None) };
        let (slice, operations) = slices.at(1, first);
        work.charge(operations).map(|()| slice)
    }

    fn integrate_joint_features(&mut self, work: &mut Work) -> Tried<()> {
        let slice_count = ((0.1 * BUDGET / self.draw_price) as usize / GRIDS).clamp(10, 32);
        let (mut random, mut averages) = (work.random(), vec![Average::default(); self.expectations.len()]);
        let node = |at: usize, shift: f64, count: usize| {
            GRID_REACH * (2.0 * (at as f64 + shift) / count as f64 - 1.0)
        };
        for grid in 0..GRIDS {
            let (mut points, mut weights) = (Vec::new(), Vec::new());
            for outer in (0..slice_count).map(|at| node(at, (grid as f64 + 0.5) / GRIDS as f64, slice_count))
            {
                let (first, shift) = (self.marginals[0].quantile(normal_cdf(outer)), random.uniform());
                let Some(slice) = self.slice(first, work)? else { continue };
                for inner in (0..NODES_IN_SLICE).map(|at| node(at, shift, NODES_IN_SLICE)) {
                    points.extend([first, slice.quantile(normal_cdf(inner))]);
                    weights.push(normal_density(outer) * normal_density(inner));
                }
            }
            work.charge(weights.len() as f64 * (QUANTILE_PRICE + self.prices()[1]))?;
            let scores = self.scores(&self.typed.positions(&points));
            let rows = || scores.as_chunks::<3>().0.iter().zip(&weights).filter(|(row, _)| !row[0].is_nan());
            let total: f64 = rows().map(|(_, weight)| weight).sum();
            for (average, expected) in averages.iter_mut().zip(&self.expectations) {
                average.add(
                    rows().map(|(row, weight)| weight * expected.feature.of(&row[..])).sum::<f64>() / total,
                );
            }
        }
        for (expected, average) in self.expectations.iter_mut().zip(averages) {
            if matches!(expected.feature, Feature::Pair(..) | Feature::Extra(_)) {
                (expected.mean, expected.slack) = (average.mean(), SLACK + 4.0 * average.error());
            }
        }
        Ok(())
    }
}

impl Known for Solved {
    fn ground(&mut self) -> &mut dyn Ground {
        &mut self.typed
    }

    fn draw(&mut self, count: usize, work: &mut Work) -> Tried<Vec<f64>> {
        let (mut random, dimension) = (work.random(), self.marginals.len());
        let (mut positions, mut misses) = (Vec::new(), 0);
        while positions.len() < count * dimension {
            work.charge(QUANTILE_PRICE * dimension as f64 + self.typed.price())?;
            let mut point = vec![self.marginals[0].quantile(random.uniform())];
            point.extend(self.slice(point[0], work)?.map(|slice| slice.quantile(random.uniform())));
            let position = self.typed.positions(&point);
            // A draw can round onto a border, but too many such would leave the rest inexact.
            if point.len() == dimension && heights(&mut self.typed, &position)[0].is_finite() {
                positions.extend(position);
            } else if misses > 2 + count / 500 {
                return Err(no_exact_draws("Quadrature cannot resolve it everywhere.").into());
            } else {
                misses += 1;
            }
        }
        Ok(positions)
    }

    fn prices(&self) -> [f64; 2] {
        [self.draw_price, 120.0 * self.marginals.len() as f64 + self.typed.price() / 2.0]
    }

    fn views(&mut self, positions: &[f64]) -> Vec<f64> {
        self.typed.coordinates(positions)
    }

    fn view_name(&self, axis: usize) -> String {
        self.typed.name(axis)
    }

    fn score(&self, axis: usize, value: f64) -> f64 {
        score_of(self.marginals[axis].cdf(value))
    }

    fn scores(&mut self, positions: &[f64]) -> Vec<f64> {
        let (views, dimension) = (self.views(positions), self.marginals.len());
        let mut scores = Vec::new();
        for (view, logp) in views.chunks_exact(dimension).zip(heights(&mut self.typed, positions)) {
            let is_rounded = |axis: usize| self.is_crowded(axis, view[axis]);
            let is_possible = (logp > f64::NEG_INFINITY || (0..dimension).any(is_rounded))
                && view.iter().all(|value| value.is_finite());
            let row = (0..dimension)
                .map(|axis| self.score(axis, view[axis]))
                .chain([(logp - self.level).min(FURTHEST)]);
            scores.extend(
                row.map(|score| if is_possible { score.clamp(-FURTHEST, FURTHEST) } else { f64::NAN }),
            );
        }
        scores
    }

    fn expectations(&self) -> Vec<Expectation> {
        self.expectations.clone()
    }
}
