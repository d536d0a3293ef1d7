//! Autocovariance averaged over series: directly for the first lags, and by FFT for slow chains.

use super::Series;
use super::fourier::{Complex, Fourier};
use crate::math::{dot, mean};
use wide::f64x2;

/// Past this lag, an FFT for many lags is cheaper than going on one at a time.
const DIRECT_LAGS: usize = 32;

pub(super) struct Autocovariance {
    centred: Series,
    first_lags: Vec<f64>,
}

impl Autocovariance {
    pub fn new(mut series: Series) -> Autocovariance {
        for one in series.values.chunks_exact_mut(series.length) {
            let centre = mean(one);
            one.iter_mut().for_each(|value| *value -= centre);
        }
        Autocovariance { centred: series, first_lags: Vec::new() }
    }

    pub fn at(&mut self, lag: usize) -> f64 {
        if lag >= DIRECT_LAGS.max(self.first_lags.len()) {
            self.first_lags =
                lagged_products(&self.centred, (32 * lag).min(self.centred.length).next_power_of_two());
        }
        let total = self.first_lags.get(lag).copied().unwrap_or_else(|| {
            self.centred.each().map(|one| dot(&one[..one.len() - lag], &one[lag..])).sum()
        });
        total / self.centred.values.len() as f64
    }
}

/// The chains' average autocorrelation at lags 0 to `last_lag`. Empty if it is undefined.
pub fn autocorrelation(chains: &[Vec<f64>], last_lag: usize) -> Vec<f64> {
    let length = chains.first().map_or(0, Vec::len);
    if length < 4 {
        return Vec::new();
    }
    let mut autocovariance = Autocovariance::new(Series { values: chains.concat(), length });
    let variance = autocovariance.at(0);
    (0..=last_lag.min(length / 2))
        .map(|lag| autocovariance.at(lag) / variance)
        .take_while(|value| value.is_finite())
        .collect()
}

/// Σ xₜ xₜ₊ₖ over all series, for each k below `lags`, a power of two. Series are cut into blocks of
/// that length, whose transforms stay in cache. Each block meets itself and the one after it.
fn lagged_products(series: &Series, lags: usize) -> Vec<f64> {
    let (size, fourier) = (2 * lags, Fourier::new(2 * lags));
    let [mut cross, mut spectrum, mut later] = [(); 3].map(|_| vec![Complex::ZERO; size]);
    // Four series go through each transform: two lanes, each with a real and an imaginary part.
    for four in series.values.chunks(4 * series.length) {
        let value = |which: usize, at: usize| four.get(which * series.length + at).copied().unwrap_or(0.0);
        let lanes = |first: usize, at: usize| f64x2::from_array([value(first, at), value(first + 1, at)]);
        later.fill(Complex::ZERO);
        for start in (0..series.length).step_by(lags).rev() {
            spectrum.clear();
            let block = start..series.length.min(start + lags);
            spectrum.extend(block.map(|at| Complex { re: lanes(0, at), im: lanes(2, at) }));
            spectrum.resize(size, Complex::ZERO);
            fourier.transform(&mut spectrum);
            // A shift by half the size negates the odd frequencies, which are the second half.
            for (at, ((total, &own), &next)) in cross.iter_mut().zip(&spectrum).zip(&later).enumerate() {
                *total = *total + own * (if at < lags { own + next } else { own - next }).conjugate();
            }
            std::mem::swap(&mut later, &mut spectrum);
        }
    }
    let mut products: Vec<Complex> = (0..size).map(|frequency| cross[fourier.place(frequency)]).collect();
    fourier.transform(&mut products);
    (0..lags)
        .map(|lag| products[fourier.place(lag)].re.to_array().iter().sum::<f64>() / size as f64)
        .collect()
}
