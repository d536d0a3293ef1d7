//! Where chains propose to jump. Langevin steps cannot cross between modes, so it is the jumps that
//! get the modes' weights right.

use super::model::Normal;
use super::vector::{self, LANES, Vector};
use crate::math::square;
use crate::sampler::{Proposal, Random};
use libm::{exp, log};

/// Data points that carry a kernel. They are new in each iteration.
const ANCHORS: usize = 32;
const KERNEL_SD: f64 = 0.25;
/// The weights of the near normal, the wide one and the kernels.
const SHARES: [f64; 3] = [0.4, 0.15, 0.45];

/// Normal kernels of one sd, each of height 1.
pub struct Kernels<'a> {
    centres: &'a [[f64; 2]],
    sd: f64,
}

impl Kernels<'_> {
    pub fn new(centres: &[f64], sd: f64) -> Kernels<'_> {
        Kernels { centres: centres.as_chunks().0, sd }
    }

    pub fn sums(&self, points: &[f64]) -> Vec<f64> {
        let factor = (-0.5 / square(self.sd)) as f32;
        let mut sums = Vec::with_capacity(points.len() / 2);
        for points in points.chunks(2 * LANES) {
            let [x, y] = [0, 1].map(|axis| vector::coordinate(points, axis));
            let sum = self.centres.iter().fold(Vector::ZERO, |sum, centre| {
                let (across, up) = (x - centre[0] as f32, y - centre[1] as f32);
                sum + vector::exp((across * across + up * up) * factor, 80.0)
            });
            sums.extend(sum.to_array()[..points.len() / 2].iter().map(|&sum| f64::from(sum)));
        }
        sums
    }
}

/// A mixture. The near normal covers standardised data, the wide one finds mass that the model has put
/// where it should not, and the kernels reach outliers, on which the model would otherwise pile its mass.
pub struct Jumps<'a> {
    normals: [Normal; 2],
    kernels: Kernels<'a>,
}

impl Jumps<'_> {
    pub fn new(normal: Normal, batch: &[f64]) -> Jumps<'_> {
        Jumps {
            normals: [
                Normal { mu: [0.0; 2], sigma: 1.5 },
                Normal { sigma: (2.0 * normal.sigma).max(3.0), ..normal },
            ],
            kernels: Kernels::new(&batch[..batch.len().min(2 * ANCHORS)], KERNEL_SD),
        }
    }
}

impl Proposal for Jumps<'_> {
    fn draw(&self, random: &mut Random, point: &mut [f64]) {
        let Kernels { centres, sd } = self.kernels;
        let part = match random.uniform() {
            share if share < SHARES[0] => self.normals[0],
            share if share < SHARES[0] + SHARES[1] => self.normals[1],
            _ => Normal { mu: centres[random.below(centres.len())], sigma: sd },
        };
        point.copy_from_slice(&part.draw(random));
    }

    fn log_densities(&self, points: &[f64]) -> Vec<f64> {
        let each_kernel = SHARES[2] / (self.kernels.centres.len() as f64 * square(self.kernels.sd));
        let density = |(point, kernels): (&[f64], f64)| {
            let normal = |at: usize| {
                SHARES[at] / square(self.normals[at].sigma) * exp(-self.normals[at].energy(point))
            };
            log(normal(0) + normal(1) + each_kernel * kernels)
        };
        points.chunks(2).zip(self.kernels.sums(points)).map(density).collect()
    }
}
