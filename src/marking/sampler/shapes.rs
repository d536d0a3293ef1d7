//! The checker's own targets, at any scale and in any dimension, with exact draws and scores in closed form.
//!
//! No gradient grows faster than x, so that a sound trajectory does not overflow.

use super::features::{FURTHEST, Feature};
use super::ground::{Expectation, Ground, Known};
use super::verdict::counted;
use super::work::{Tried, Work};
use crate::math::{exp, log, log_add_exp, normal_cdf, normal_quantile, square};
use crate::random::Random;
use crate::target::LogDensity;
use crate::words::number;

const CORRELATION: f64 = 0.8;
const ACROSS_RIDGE: f64 = 0.6;
/// The weight and the place of each of two modes, which have sd 1/2.
const MODES: [[f64; 2]; 2] = [[0.35, -0.8], [0.65, 0.8]];

/// Independent coordinates of one law, but for the second of `Correlated` and `Bent`, which follows the first.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Normal,
    Correlated,
    Bent,
    /// Normal, off centre, with sds from 1 to 1.6.
    Uneven,
    /// The largest of four logistic draws.
    Skewed,
    /// gamma(3, 1)
    Positive,
    /// Student's t with 4 degrees of freedom.
    Heavy,
    TwoModes,
}

impl Shape {
    /// The log-density, up to a constant, and its slope.
    #[inline]
    fn at(self, w: f64) -> (f64, f64) {
        match self {
            Shape::Skewed => {
                let softplus = log_add_exp(0.0, -w);
                (4.0 - w - 5.0 * softplus, 4.0 - 5.0 * exp(-softplus))
            }
            Shape::Positive if w > 0.0 => (2.0 * log(w) - w, 2.0 / w - 1.0),
            Shape::Positive => (f64::NEG_INFINITY, 0.0),
            Shape::Heavy => (-2.5 * log(4.0 + w * w), -5.0 * w / (4.0 + w * w)),
            Shape::TwoModes => {
                let [left, right] = MODES.map(|[weight, place]| log(weight) - 2.0 * square(w - place));
                let total = log_add_exp(left, right);
                (total, -4.0 * (w - MODES[1][1] - exp(left - total) * (MODES[0][1] - MODES[1][1])))
            }
            _ => (-0.5 * w * w, -w),
        }
    }

    fn draw(self, random: &mut Random) -> f64 {
        let mut gamma = |shape: usize| -log((0..shape).map(|_| 1.0 - random.uniform()).product::<f64>());
        match self {
            Shape::Skewed => -log(libm::expm1(gamma(1) / 4.0)),
            Shape::Positive => gamma(3),
            Shape::Heavy => (2.0 / gamma(2)).sqrt() * random.normal(),
            Shape::TwoModes => MODES[usize::from(random.uniform() >= MODES[0][0])][1] + 0.5 * random.normal(),
            _ => random.normal(),
        }
    }

    #[inline]
    fn score(self, w: f64) -> f64 {
        let below = match self {
            Shape::Skewed => 1.0 / square(square(1.0 + exp(-w))),
            Shape::Positive if w > 0.0 => 1.0 - exp(-w) * (1.0 + w + 0.5 * w * w),
            Shape::Positive => 0.0,
            Shape::Heavy => {
                let t = w / (4.0 + w * w).sqrt();
                0.5 + 0.25 * t * (3.0 - t * t)
            }
            Shape::TwoModes => {
                MODES.iter().map(|[weight, place]| weight * normal_cdf(2.0 * (w - place))).sum()
            }
            _ => return w,
        };
        score_of(below)
    }

    fn is_normal(self) -> bool {
        matches!(self, Shape::Normal | Shape::Correlated | Shape::Bent | Shape::Uneven)
    }

    pub fn fits(self, dimension: usize) -> bool {
        dimension > 1 || !matches!(self, Shape::Correlated | Shape::Bent)
    }
}

/// The standard normal value with this probability below it, kept finite.
pub fn score_of(below: f64) -> f64 {
    normal_quantile(below.clamp(1e-15, 1.0 - 1e-15))
}

#[derive(Clone, Copy)]
pub struct Shaped {
    pub shape: Shape,
    pub dimension: usize,
    pub scale: f64,
}

impl Shaped {
    pub fn scaled(self, factor: f64) -> Shaped {
        Shaped { scale: self.scale * factor, ..self }
    }

    /// The centre and the width of an axis's view.
    #[inline]
    fn frame(&self, axis: usize) -> (f64, f64) {
        match (self.shape, axis) {
            (Shape::Correlated | Shape::Bent, 1) => (0.0, ACROSS_RIDGE * self.scale),
            (Shape::Uneven, _) => {
                ([1.0, -2.0, 0.5][axis % 3] * self.scale, [1.0, 1.6, 1.2, 1.4, 1.1][axis % 5] * self.scale)
            }
            _ => (0.0, self.scale),
        }
    }

    /// What the second coordinate follows, and its slope along the first.
    #[inline]
    fn ridge(&self, first: f64) -> Option<(f64, f64)> {
        match self.shape {
            Shape::Correlated => Some((CORRELATION * first, CORRELATION)),
            Shape::Bent => {
                let height = (square(self.scale) + square(first)).sqrt();
                Some((1.5 * height, 1.5 * first / height))
            }
            _ => None,
        }
    }
}

impl LogDensity for Shaped {
    fn values(&mut self, points: &[f64], logp: &mut [f64]) {
        self.values_and_gradients(points, logp, &mut []);
    }

    fn values_and_gradients(&mut self, points: &[f64], logp: &mut [f64], gradients: &mut [f64]) {
        let dimension = self.dimension;
        for (row, (point, logp)) in points.chunks_exact(dimension).zip(logp).enumerate() {
            *logp = 0.0;
            for (axis, value) in point.iter().enumerate() {
                let (ridge, tilt) = self.ridge(point[0]).filter(|_| axis == 1).unwrap_or((0.0, 0.0));
                let (centre, width) = self.frame(axis);
                let (term, slope) = self.shape.at((value - ridge - centre) / width);
                *logp += term;
                if !gradients.is_empty() {
                    gradients[row * dimension + axis] = slope / width;
                    gradients[row * dimension] -= if tilt == 0.0 { 0.0 } else { tilt * slope / width };
                }
            }
        }
    }
}

impl Ground for Shaped {
    fn dimension(&self) -> usize {
        self.dimension
    }

    fn title(&self) -> String {
        let scale = number(self.scale);
        let law = match self.shape {
            Shape::Normal => format!("normal(0, {scale})"),
            Shape::Positive => format!("gamma(3, {})", number(1.0 / self.scale)),
            Shape::Heavy => format!("student_t(4, 0, {scale})"),
            Shape::Correlated => format!("a normal with sd {scale} and correlation {}", number(CORRELATION)),
            Shape::Bent => format!("a banana of scale {scale}"),
            Shape::Uneven => format!("an off-centre normal of scale {scale}"),
            Shape::Skewed => format!("a skewed target of scale {scale}"),
            Shape::TwoModes => format!("a two-mode target of scale {scale}"),
        };
        if self.dimension == 1 { law } else { format!("{law} in {}", counted(self.dimension, "dimension")) }
    }

    fn name(&self, axis: usize) -> String {
        if self.dimension == 1 { "x".into() } else { format!("x[{}]", axis + 1) }
    }

    fn price(&self) -> f64 {
        self.dimension as f64 * if self.shape.is_normal() { 8.0 } else { 45.0 }
    }

    fn coordinates(&mut self, positions: &[f64]) -> Vec<f64> {
        positions.to_vec()
    }
}

impl Known for Shaped {
    fn ground(&mut self) -> &mut dyn Ground {
        self
    }

    fn draw(&mut self, count: usize, work: &mut Work) -> Tried<Vec<f64>> {
        work.charge(count as f64 * self.prices()[0])?;
        let (mut random, mut points) = (work.random(), vec![0.0; count * self.dimension]);
        for point in points.chunks_exact_mut(self.dimension) {
            for (axis, value) in point.iter_mut().enumerate() {
                let (centre, width) = self.frame(axis);
                *value = centre + width * self.shape.draw(&mut random);
            }
            if let Some((ridge, _)) = self.ridge(point[0]) {
                point[1] += ridge;
            }
        }
        Ok(points)
    }

    fn prices(&self) -> [f64; 2] {
        [20.0 + self.price(), 1.5 * self.price()]
    }

    fn views(&mut self, positions: &[f64]) -> Vec<f64> {
        let mut views = positions.to_vec();
        for view in views.chunks_exact_mut(self.dimension) {
            if let Some((ridge, _)) = self.ridge(view[0]) {
                view[1] -= ridge;
            }
        }
        views
    }

    fn view_name(&self, axis: usize) -> String {
        match (self.shape, axis) {
            (Shape::Correlated, 1) => format!("x[2] − {} x[1]", number(CORRELATION)),
            (Shape::Bent, 1) => "the height of x[2] above the ridge".into(),
            _ => self.name(axis),
        }
    }

    #[inline]
    fn score(&self, axis: usize, value: f64) -> f64 {
        let (centre, width) = self.frame(axis);
        self.shape.score((value - centre) / width)
    }

    fn scores(&mut self, positions: &[f64]) -> Vec<f64> {
        let mut scores = self.views(positions);
        for (value, axis) in scores.iter_mut().zip((0..self.dimension).cycle()) {
            let is_possible = value.is_finite() && (self.shape != Shape::Positive || *value > 0.0);
            *value = if is_possible { self.score(axis, *value).clamp(-FURTHEST, FURTHEST) } else { f64::NAN };
        }
        scores
    }

    fn expectations(&self) -> Vec<Expectation> {
        let exact = |feature: Feature| Expectation { feature, mean: feature.mean(), slack: 1e-5 };
        Feature::all(self.dimension).into_iter().map(exact).collect()
    }
}
