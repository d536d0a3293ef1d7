//! The pull and the push that particles exert on one another through the kernel.

use crate::math::{exp, exp_each, log, mean, median, square};
use crate::sampler::{Observer, Points, Row, Shape, each_row};
use crate::words::number;
use std::ops::Range;

/// The median distance is taken among this many.
const MOST_MEASURED: usize = 48;

pub struct Forces {
    pub bandwidth: f64,
    /// Distances along each axis are in units of the particles' spread there, so that units do not matter.
    pub spreads: Vec<f64>,
    /// The two parts of nφ, for each coordinate of each particle.
    pub pull: Vec<f64>,
    pub push: Vec<f64>,
}

impl Forces {
    pub fn measure_spreads(&mut self, current: &Points) {
        for (axis, spread) in self.spreads.iter_mut().enumerate() {
            let values = current.column(axis);
            let centre = mean(&values);
            let deviation =
                values.iter().map(|value| (value - centre).abs()).sum::<f64>() / values.len() as f64;
            if deviation > 1e-14 * centre.abs() {
                *spread = deviation;
            }
        }
    }

    /// Fills `pull` and `push` for one swarm. Returns the watched particle's k with each member, if it is one.
    pub fn interact(&mut self, current: &Points, swarm: Range<usize>, watched: Option<usize>) -> Vec<f64> {
        let dimension = current.dimension;
        let values = swarm.start * dimension..swarm.end * dimension;
        let (points, gradients) = (&current.position[values.clone()], &current.gradient[values.clone()]);
        let scaled: Vec<f64> =
            points.iter().zip(self.spreads.iter().cycle()).map(|(value, spread)| value / spread).collect();
        let scaled = &scaled[..];
        let distance =
            |a: usize, b: usize| squared_distance(scaled, a, Row { start: b * dimension, length: dimension });
        let measured = (0..swarm.len().min(MOST_MEASURED)).flat_map(|a| (0..a).map(move |b| (a, b)));
        let typical =
            Some(median(measured.map(|(a, b)| distance(a, b)).collect())).filter(|one| one.is_normal());
        let sharpness = log(swarm.len() as f64 + 1.0) / (self.bandwidth * typical.unwrap_or(1.0));

        let (pull, push) = (&mut self.pull[values.clone()], &mut self.push[values]);
        pull.copy_from_slice(gradients);
        push.fill(0.0);
        let mut kernels = vec![0.0; swarm.len()];
        for a in 0..swarm.len() {
            each_row!(a, dimension, |b, row| {
                kernels[b] = -sharpness * squared_distance(scaled, a, row);
            });
            exp_each(&mut kernels[..a]);
            each_row!(a, dimension, |other, row| {
                let kernel = kernels[other];
                for (a, b) in row.places().map(|(axis, at)| (a * row.length + axis, at)) {
                    pull[a] += kernel * gradients[b];
                    pull[b] += kernel * gradients[a];
                    let apart = kernel * (scaled[a] - scaled[b]);
                    push[a] += apart;
                    push[b] -= apart;
                }
            });
        }
        push.iter_mut()
            .zip(self.spreads.iter().cycle())
            .for_each(|(push, spread)| *push *= 2.0 * sharpness / spread);
        let Some(watched) = watched.filter(|row| swarm.contains(row)) else { return Vec::new() };
        (0..swarm.len()).map(|other| exp(-sharpness * distance(watched - swarm.start, other))).collect()
    }

    pub fn tell(
        &self,
        current: &Points,
        row: usize,
        swarm: Range<usize>,
        kernels: Vec<f64>,
        observer: &mut Observer,
    ) {
        let (dimension, total) = (current.dimension, kernels.iter().sum::<f64>());
        let words = format!("its neighbours weigh {}", number(total - 1.0));
        observer.show_crowd(
            current.position[swarm.start * dimension..swarm.end * dimension].to_vec(),
            kernels,
            words,
        );
        // Both arrows have one scale, on which the longer reaches most of a spread.
        let relative = |force: &[f64]| -> Vec<f64> {
            force[current.row(row)].iter().zip(&self.spreads).map(|(force, spread)| force * spread).collect()
        };
        let forces = [relative(&self.pull), relative(&self.push)];
        let longest = forces.iter().flatten().fold(f64::MIN_POSITIVE, |most, part| part.abs().max(most));
        let from = &current.position[current.row(row)];
        for (force, words) in forces.iter().zip(["their gradients pull it uphill", "they push it away"]) {
            let tip = from
                .iter()
                .zip(force)
                .zip(&self.spreads)
                .map(|((x, part), spread)| x + 0.8 * spread * part / longest);
            observer.show(Shape::Arrow, from.iter().copied().chain(tip).collect(), words.into());
        }
    }
}

#[inline(always)]
fn squared_distance(points: &[f64], from: usize, to: Row) -> f64 {
    to.places().map(|(axis, at)| square(points[from * to.length + axis] - points[at])).sum()
}
