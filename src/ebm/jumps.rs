//! Where chains propose to jump. Langevin steps cannot cross between modes, so it is the jumps that
//! get the modes' weights right.

use super::model::Normal;
use super::vector::{self, LANES, Vector};
use crate::math::square;
use crate::sampler::{Proposal, Random};
use libm::{exp, log};

/// Data points that carry a kernel. They are new in each iteration.
const ANCHORS: usize = 32;
/// A kernel's sd is twice the distance to the nearest other one, within these limits. Wide kernels
/// alone would miss a sharp peak, which would then grow unchecked.
const KERNEL_SDS: [f64; 2] = [0.002, 0.25];
/// The weights of the near normal, the wide one and the kernels.
const SHARES: [f64; 3] = [0.4, 0.15, 0.45];

/// The sum of the normals' densities at each point, times 2π.
pub fn kernel_sums(kernels: &[Normal], points: &[f64]) -> Vec<f64> {
    let single =
        |&Normal { mu, sigma }: &Normal| [mu[0], mu[1], 1.0 / square(sigma)].map(|value| value as f32);
    let kernels: Vec<[f32; 3]> = kernels.iter().map(single).collect();
    let (mut sums, exp) = (Vec::with_capacity(points.len() / 2), vector::Exp::new(80.0));
    for points in points.chunks(2 * LANES) {
        let [x, y] = [0, 1].map(|axis| vector::coordinate(points, axis));
        let sum = kernels.iter().fold(Vector::ZERO, |sum, &[centre_x, centre_y, precision]| {
            let (across, up) = (x - centre_x, y - centre_y);
            sum + exp.of((across * across + up * up) * (-0.5 * precision)) * precision
        });
        sums.extend(sum.to_array()[..points.len() / 2].iter().map(|&sum| f64::from(sum)));
    }
    sums
}

/// A mixture. The near normal covers standardised data, the wide one finds mass that the model has put
/// where it should not, and the kernels reach outliers, on which the model would otherwise pile its mass.
pub struct Jumps {
    normals: [Normal; 2],
    kernels: Vec<Normal>,
}

impl Jumps {
    pub fn new(normal: Normal, batch: &[f64]) -> Jumps {
        let anchors = &batch.as_chunks::<2>().0[..ANCHORS.min(batch.len() / 2)];
        let kernel = |(index, &mu): (usize, &[f64; 2])| {
            let others = anchors.iter().enumerate().filter(|(other, _)| *other != index);
            let nearest =
                others.map(|(_, [x, y])| square(x - mu[0]) + square(y - mu[1])).fold(f64::MAX, f64::min);
            Normal { mu, sigma: (2.0 * nearest.sqrt()).clamp(KERNEL_SDS[0], KERNEL_SDS[1]) }
        };
        Jumps {
            normals: [
                Normal { mu: [0.0; 2], sigma: 1.5 },
                Normal { sigma: (2.0 * normal.sigma).max(3.0), ..normal },
            ],
            kernels: anchors.iter().enumerate().map(kernel).collect(),
        }
    }
}

impl Proposal for Jumps {
    fn draw(&self, random: &mut Random, point: &mut [f64]) {
        let part = match random.uniform() {
            share if share < SHARES[0] => self.normals[0],
            share if share < SHARES[0] + SHARES[1] => self.normals[1],
            _ => self.kernels[random.below(self.kernels.len())],
        };
        point.copy_from_slice(&part.draw(random));
    }

    fn log_densities(&self, points: &[f64]) -> Vec<f64> {
        let each_kernel = SHARES[2] / self.kernels.len() as f64;
        let density = |(point, kernels): (&[f64], f64)| {
            let normal = |at: usize| {
                SHARES[at] / square(self.normals[at].sigma) * exp(-self.normals[at].energy(point))
            };
            log(normal(0) + normal(1) + each_kernel * kernels)
        };
        points.chunks(2).zip(kernel_sums(&self.kernels, points)).map(density).collect()
    }
}
