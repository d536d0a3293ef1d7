//! A model as a value, and f(x) = network(x) − ‖x − μ‖²/2σ² ready to evaluate.

use super::grid::Grid;
use super::network::{Network, Shape};
use super::noise;
use crate::graph::Evaluator;
use crate::math::square;
use crate::target::{LogDensity, Trained};
use libm::log;

/// Roughly the operations in one evaluation of a network.
pub const NETWORK_COST: usize = 5_000;

/// A point in the data's units is `centre + scale × standardised`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scaling {
    pub centre: [f64; 2],
    pub scale: [f64; 2],
}

impl Scaling {
    pub const NONE: Scaling = Scaling { centre: [0.0; 2], scale: [1.0; 2] };

    #[inline(never)]
    pub fn standardised(&self, points: &[f64]) -> Vec<f64> {
        points.iter().enumerate().map(|(at, x)| (x - self.centre[at % 2]) / self.scale[at % 2]).collect()
    }

    #[inline(never)]
    pub fn restored(&self, points: &[f64]) -> Vec<f64> {
        points.iter().enumerate().map(|(at, &x)| self.along(at % 2, x)).collect()
    }

    pub(super) fn along(&self, axis: usize, standardised: f64) -> f64 {
        self.centre[axis] + self.scale[axis] * standardised
    }

    /// The log of a standardised unit square's area in the data's units.
    pub(super) fn log_area(&self) -> f64 {
        log(self.scale[0]) + log(self.scale[1])
    }
}

/// N(μ, σ²I).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Normal {
    pub mu: [f64; 2],
    pub sigma: f64,
}

impl Normal {
    /// ‖x − μ‖²/2σ²
    #[inline]
    pub fn energy(&self, point: &[f64]) -> f64 {
        (square(point[0] - self.mu[0]) + square(point[1] - self.mu[1])) * (0.5 / square(self.sigma))
    }

    pub fn draw(&self, random: &mut crate::sampler::Random) -> [f64; 2] {
        self.mu.map(|mu| mu + noise(self.sigma, random))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub shape: Shape,
    pub weights: Vec<f32>,
    pub normal: Normal,
    pub scaling: Scaling,
    /// The stretch of each axis that holds the data, in standardised units.
    pub span: [[f64; 2]; 2],
}

impl Model {
    pub fn energy(&self) -> Energy {
        Energy { network: Network::new(self.shape, &self.weights), normal: self.normal }
    }
}

/// In the data's units.
impl Trained for Model {
    fn evaluator(&self, power: f64) -> Box<dyn Evaluator> {
        Box::new(InDataUnits { energy: self.energy(), scaling: self.scaling, power })
    }

    fn panels(&self, power: f64) -> Box<dyn Fn(usize) -> [Vec<f64>; 2] + '_> {
        let axes = Grid::fitted_axes(self, power);
        Box::new(move |count| {
            [0, 1].map(|axis| {
                let edge = |at: usize| axes[axis].place(at as f64 / count as f64);
                (0..=count).map(|at| self.scaling.along(axis, edge(at))).collect()
            })
        })
    }

    fn cost(&self) -> usize {
        NETWORK_COST
    }
}

/// f in standardised units.
pub struct Energy {
    pub(super) network: Network,
    pub(super) normal: Normal,
}

impl Energy {
    pub fn at(&mut self, points: &[f64]) -> Vec<f64> {
        let mut values = vec![0.0; points.len() / 2];
        self.values(points, &mut values);
        values
    }

    /// The gradient of a loss with respect to the weights. `slope` is given each point's index and
    /// f there, and returns the loss's derivative with respect to that value of f.
    pub fn weight_gradient(&mut self, points: &[f64], mut slope: impl FnMut(usize, f64) -> f64) -> Vec<f32> {
        let normal = self.normal;
        self.network.weight_gradient(points, &mut |index, value| {
            slope(index, value - normal.energy(&points[2 * index..]))
        })
    }
}

impl LogDensity for Energy {
    fn values(&mut self, points: &[f64], logp: &mut [f64]) {
        self.values_and_gradients(points, logp, &mut []);
    }

    fn values_and_gradients(&mut self, points: &[f64], logp: &mut [f64], gradients: &mut [f64]) {
        self.network.evaluate(points, logp, gradients);
        let Normal { mu, sigma } = self.normal;
        logp.iter_mut()
            .zip(points.as_chunks::<2>().0)
            .for_each(|(logp, point)| *logp -= self.normal.energy(point));
        for (at, (gradient, x)) in gradients.iter_mut().zip(points).enumerate() {
            *gradient -= (x - mu[at % 2]) * (1.0 / square(sigma));
        }
    }
}

struct InDataUnits {
    energy: Energy,
    scaling: Scaling,
    power: f64,
}

impl Evaluator for InDataUnits {
    fn evaluate(&mut self, points: &[f64], logp: &mut [f64], gradients: &mut [f64]) {
        self.energy.values_and_gradients(&self.scaling.standardised(points), logp, gradients);
        logp.iter_mut().for_each(|logp| *logp *= self.power);
        for (at, gradient) in gradients.iter_mut().enumerate() {
            *gradient *= self.power / self.scaling.scale[at % 2];
        }
    }
}
