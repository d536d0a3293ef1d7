//! Scalar mathematics that gives the same bits on every platform.

pub mod elementary;
pub mod lanes;

pub use elementary::{digamma, exp, log, log_add_exp};

/// Several at once overlap, where one at a time each waits on a long chain of operations.
#[inline(never)]
pub fn exp_each(values: &mut [f64]) {
    values.iter_mut().for_each(|value| *value = exp(*value));
}

pub fn square(x: f64) -> f64 {
    x * x
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The sample variance, with divisor n − 1.
pub fn variance(values: &[f64]) -> f64 {
    let centre = mean(values);
    values.iter().map(|value| square(value - centre)).sum::<f64>() / (values.len() as f64 - 1.0)
}

pub fn sorted(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// Each value with its original position, in increasing order.
pub fn ranked(values: impl Iterator<Item = f64>) -> Vec<(f64, usize)> {
    // Not generic, so that the sort is compiled once.
    fn sort(pairs: &mut [(f64, usize)]) {
        pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    }
    let mut pairs: Vec<(f64, usize)> = values.zip(0..).collect();
    sort(&mut pairs);
    pairs
}

/// The quantile of sorted values, interpolated linearly as R and NumPy do by default.
pub fn quantile(sorted: &[f64], probability: f64) -> f64 {
    let Some(last) = sorted.len().checked_sub(1) else { return f64::NAN };
    let position = probability * last as f64;
    let below = position as usize;
    sorted[below] + (sorted[last.min(below + 1)] - sorted[below]) * (position - below as f64)
}

pub fn normal_cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z / std::f64::consts::SQRT_2)
}

pub fn normal_density(z: f64) -> f64 {
    exp(-0.5 * z * z) / std::f64::consts::TAU.sqrt()
}

/// The inverse of [`normal_cdf`] on (0, 1), to nine digits: Acklam's rational function in the
/// centre, and in the tails Abramowitz and Stegun's 26.2.23 followed by Halley's method.
pub fn normal_quantile(probability: f64) -> f64 {
    let tail = probability.min(1.0 - probability);
    if tail > 0.02425 {
        const ABOVE: [f64; 6] = [
            -39.69683028665376,
            220.9460984245205,
            -275.9285104469687,
            138.357751867269,
            -30.66479806614716,
            2.506628277459239,
        ];
        const BELOW: [f64; 6] = [
            -54.47609879822406,
            161.5858368580409,
            -155.6989798598866,
            66.80131188771972,
            -13.28068155288572,
            1.0,
        ];
        let centred = probability - 0.5;
        let horner = |terms: [f64; 6]| terms.iter().fold(0.0, |higher, term| higher * square(centred) + term);
        return centred * horner(ABOVE) / horner(BELOW);
    }
    let t = (-2.0 * log(tail)).sqrt();
    let mut z = (2.515517 + t * (0.802853 + t * 0.010328))
        / (1.0 + t * (1.432788 + t * (0.189269 + t * 0.001308)))
        - t;
    // The first guess is within 5e-4 and Halley's method triples the digits.
    let newton = (normal_cdf(z) - tail) / normal_density(z);
    z -= newton / (1.0 + 0.5 * z * newton);
    if probability > 0.5 { -z } else { z }
}

/// The derivative of log Γ where [`digamma`]'s series does not serve: by reflection, or as the log of a vast x.
pub fn digamma_elsewhere(x: f64) -> f64 {
    use std::f64::consts::PI;
    match x {
        _ if x > 0.0 => log(x),
        _ if x == x.floor() => f64::NAN,
        _ => digamma(1.0 - x) - PI / libm::tan(PI * x),
    }
}

/// Four running sums, so that the additions can overlap. Their order is the same on every machine.
#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    a.iter().zip(b).for_each(|(a, b)| sums = std::array::from_fn(|at| sums[at] + a[at] * b[at]));
    a_rest.iter().zip(b_rest).fold((sums[0] + sums[2]) + (sums[1] + sums[3]), |sum, (a, b)| sum + a * b)
}

pub fn median(values: Vec<f64>) -> f64 {
    quantile(&sorted(values), 0.5)
}

/// Of the first 64 rows, which is plenty to show a typical chain.
pub fn column_medians<Row: AsRef<[f64]>>(rows: impl Iterator<Item = Row>) -> Vec<f64> {
    let rows: Vec<Row> = rows.take(64).collect();
    let column = |at: usize| median(rows.iter().map(|row| row.as_ref()[at]).collect());
    (0..rows.first().map_or(0, |row| row.as_ref().len())).map(column).collect()
}

/// `copy_from_slice` for a few numbers. In WebAssembly that becomes a call out of the module, which
/// takes longer than a small target's gradient. Adding zero keeps the compiler from making it one.
#[inline]
pub fn copy(to: &mut [f64], from: &[f64]) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to = from + 0.0);
}

/// `extend_from_slice`, as [`copy`] is `copy_from_slice`.
#[inline]
pub fn append(to: &mut Vec<f64>, from: &[f64]) {
    to.extend(from.iter().map(|from| from + 0.0));
}
