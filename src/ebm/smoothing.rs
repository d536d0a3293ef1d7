//! The settings that are chosen from the data: σ, and the smoothing that keeps small data from
//! being learnt as spikes.

use super::data::{Data, column};
use super::jumps::kernel_sums;
use super::model::Normal;
use crate::math::{quantile, sorted, square};
use libm::{exp, log};

/// The jitter and the decay are at half strength with these many distinct points, and soon negligible with more.
const PLENTY: [f64; 2] = [3_000.0, 10_000.0];
/// The jitter at full strength, as a share of the leave-one-out bandwidth.
const BANDWIDTH_SHARE: f64 = 0.75;
/// The decay at full strength, as a multiple of the bandwidth. It falls as 1/√n beyond [`FEW`] points.
const DECAY: f64 = 5.0;
const FEW: f64 = 300.0;
/// The sine features' frequency times the bandwidth: finer detail than that would be noise.
const DETAIL: f64 = 0.2;
const FREQUENCIES: [f64; 2] = [0.3, 2.5];
/// The furthest point lies at most this many σ from μ, so the network need not undo a huge normal term.
const FURTHEST_SIGMAS: f64 = 3.5;
const PAINTED_SIGMA: f64 = 1.5;

pub fn sigma(data: &Data, mu: [f64; 2]) -> f64 {
    if data.is_painted() {
        return PAINTED_SIGMA;
    }
    let offsets = data.span().into_iter().zip(mu).flat_map(|(ends, mu)| ends.map(|end| (end - mu).abs()));
    offsets.fold(FURTHEST_SIGMAS, f64::max) / FURTHEST_SIGMAS
}

pub struct Smoothing {
    /// The sd of the noise that is added to each coordinate of a batch.
    pub jitter: [f64; 2],
    pub decay: f64,
    pub frequency: f64,
}

impl Smoothing {
    pub fn of(data: &Data) -> Smoothing {
        if data.is_painted() {
            return Smoothing { jitter: [0.0; 2], decay: 0.0, frequency: FREQUENCIES[1] };
        }
        let points = &data.training;
        // Points that differ almost surely differ along a line of irrational slope.
        let count =
            distinct(points.chunks(2).map(|point| point[0] + std::f64::consts::E * point[1]).collect()).len();
        let strengths = PLENTY.map(|plenty| 1.0 / (1.0 + square(count as f64 / plenty)));
        let bandwidth = bandwidth(points);
        let jitter = strengths[0] * BANDWIDTH_SHARE * bandwidth;
        Smoothing {
            jitter: [0, 1].map(|axis| jitter.max(0.5 * spacing(column(points, axis)))),
            decay: strengths[1] * DECAY * bandwidth * (FEW / count as f64).min(1.0).sqrt(),
            frequency: (DETAIL / bandwidth).clamp(FREQUENCIES[0], FREQUENCIES[1]),
        }
    }
}

fn distinct(values: Vec<f64>) -> Vec<f64> {
    let mut values = sorted(values);
    values.dedup();
    values
}

/// The usual gap between a column's values. It matters for counts and rounded values, which lie on lines.
fn spacing(values: Vec<f64>) -> f64 {
    quantile(&sorted(distinct(values).array_windows().map(|[low, high]| high - low).collect()), 0.5)
}

/// The bandwidth of the kernel density estimate that best predicts each point from the others.
/// It is found on a part of a large set, and falls as n^(−1/6) from there (Silverman, 1986).
fn bandwidth(points: &[f64]) -> f64 {
    let part = &points[..points.len().min(2 * 1_000)];
    let probes = &part[..part.len().min(2 * 400)];
    let copies: Vec<f64> =
        probes.chunks(2).map(|probe| part.chunks(2).filter(|&point| point == probe).count() as f64).collect();
    let (mut best, mut best_score) = (1.0, f64::MIN);
    for sd in (0..36).map(|at| exp(-0.14 * f64::from(at))) {
        let kernels: Vec<Normal> = part.as_chunks().0.iter().map(|&mu| Normal { mu, sigma: sd }).collect();
        let sums = kernel_sums(&kernels, probes);
        // A point's own copies are left out with it. The floor keeps one outlier from deciding.
        let density =
            |(sum, copies): (&f64, &f64)| (sum - copies / square(sd)).max(0.0) / part.len() as f64 + 1e-4;
        let score: f64 = sums.iter().zip(&copies).map(|pair| log(density(pair))).sum();
        if score > best_score {
            (best, best_score) = (sd, score);
        }
    }
    best * exp(log(part.len() as f64 / points.len() as f64) / 6.0)
}
