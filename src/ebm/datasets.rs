//! The built-in data sets, whose true densities are known.

use super::noise;
use crate::math::square;
use crate::random::Random;
use libm::{exp, log};
use std::f64::consts::{PI, TAU};

#[derive(serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Dataset {
    pub name: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    #[serde(skip)]
    law: Law,
}

enum Law {
    /// A curve on (0, 1) or its mirror image through the origin, plus normal noise. The curve's
    /// parameter is uniform, or with `outward` the square root of a uniform.
    Arms {
        curve: fn(f64) -> [f64; 2],
        outward: bool,
        sd: f64,
    },
    /// Eight normals on a circle, with weights in proportion to these.
    Ring([f64; 8]),
    Checkerboard,
}

const RING_SD: f64 = 0.12;
/// Normals that stand in for one arm. They are closer together than their sd.
const ARM_NODES: usize = 400;

pub const DATASETS: &[Dataset] = &[
    Dataset {
        name: "moons",
        title: "Two moons",
        summary: "Two interleaved half circles.",
        law: Law::Arms {
            curve: |t| [1.5 * (libm::cos(PI * t) - 0.5), 1.5 * (libm::sin(PI * t) - 0.25)],
            outward: false,
            sd: 0.12,
        },
    },
    Dataset {
        name: "ring",
        title: "Ring",
        summary: "Eight equal modes, too far apart for Langevin steps to cross between.",
        law: Law::Ring([1.0; 8]),
    },
    Dataset {
        name: "unequal-ring",
        title: "Unequal ring",
        summary: "Eight modes with weights from 1 to 8, which the model must get right as well as their places.",
        law: Law::Ring([1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]),
    },
    Dataset {
        name: "spirals",
        title: "Spirals",
        summary: "Two thin arms that wind round each other.",
        law: Law::Arms { curve: |q| on_circle(2.2 * q, PI - 3.0 * PI * q), outward: true, sd: 0.08 },
    },
    Dataset {
        name: "checkerboard",
        title: "Checkerboard",
        summary: "Eight flat squares, with edges that a smooth network can only approach.",
        law: Law::Checkerboard,
    },
];

fn on_circle(radius: f64, angle: f64) -> [f64; 2] {
    [radius * libm::cos(angle), radius * libm::sin(angle)]
}

fn ring_mode(mode: usize) -> [f64; 2] {
    on_circle(1.6, TAU * mode as f64 / 8.0)
}

impl Dataset {
    pub fn draw(&self, count: usize, random: &mut Random) -> Vec<f64> {
        (0..count).flat_map(|_| self.point(random)).collect()
    }

    fn point(&self, random: &mut Random) -> [f64; 2] {
        let uniform = random.uniform();
        match self.law {
            Law::Arms { curve, outward, sd } => {
                let sign = if random.uniform() < 0.5 { 1.0 } else { -1.0 };
                curve(if outward { uniform.sqrt() } else { uniform }).map(|x| sign * x + noise(sd, random))
            }
            Law::Ring(weights) => {
                let mut left = uniform * weights.iter().sum::<f64>();
                let mode = weights.iter().position(|weight| {
                    left -= weight;
                    left < 0.0
                });
                ring_mode(mode.unwrap_or(7)).map(|x| x + noise(RING_SD, random))
            }
            Law::Checkerboard => {
                let square = (8.0 * uniform) as usize;
                let row = square / 2;
                [2 * (square % 2) + row % 2, row].map(|corner| corner as f64 - 2.0 + random.uniform())
            }
        }
    }

    pub fn log_density(&self, points: &[f64]) -> Vec<f64> {
        match self.law {
            Law::Arms { curve, outward, sd } => {
                let nodes = (0..ARM_NODES).map(|at| (at as f64 + 0.5) / ARM_NODES as f64).flat_map(|t| {
                    let (centre, weight) = (curve(t), if outward { t } else { 1.0 });
                    [(centre, weight), (centre.map(|x| -x), weight)]
                });
                mixture(&nodes.collect::<Vec<_>>(), sd, points)
            }
            Law::Ring(weights) => mixture(
                &std::array::from_fn::<_, 8, _>(|mode| (ring_mode(mode), weights[mode])),
                RING_SD,
                points,
            ),
            Law::Checkerboard => {
                let inside =
                    |x: f64, y: f64| x.abs().max(y.abs()) <= 2.0 && (x.floor() + y.floor()) as i32 % 2 == 0;
                points
                    .chunks(2)
                    .map(|point| log(if inside(point[0], point[1]) { 0.125 } else { 0.0 }))
                    .collect()
            }
        }
    }
}

/// The log-density of normals with these centres and weights. Each ends 8 sds out.
fn mixture(parts: &[([f64; 2], f64)], sd: f64, points: &[f64]) -> Vec<f64> {
    let total = TAU * square(sd) * parts.iter().map(|(_, weight)| weight).sum::<f64>();
    let precision = 0.5 / square(sd);
    let density = |point: &[f64]| {
        let energies = parts
            .iter()
            .map(|([x, y], weight)| (precision * (square(point[0] - x) + square(point[1] - y)), weight));
        energies
            .filter(|&(energy, _)| energy < 32.0)
            .map(|(energy, weight)| weight * exp(-energy))
            .sum::<f64>()
    };
    points.chunks(2).map(|point| log(density(point) / total)).collect()
}
