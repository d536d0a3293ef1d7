//! Effective sample size, by Geyer's initial monotone sequence over all the series.

use super::Series;
use super::autocovariance::Autocovariance;

/// `None` if the values are constant.
pub(super) fn ess(series: Series) -> Option<f64> {
    series.values.iter().find(|&&value| value != series.values[0])?;
    let (within, between) = series.within_and_between();
    let (lags, length, count) = (series.length, series.length as f64, series.values.len() as f64);
    let total_variance = within * (length - 1.0) / length + between;
    let mut autocovariance = Autocovariance::new(series);
    let mut correlation = |lag| 1.0 - (within - autocovariance.at(lag)) / total_variance;

    // Sums of neighbouring lags are positive and falling for a reversible chain. The rest is noise.
    let (mut even, mut odd) = (1.0, correlation(1));
    let (mut sum, mut smallest_pair, mut lag) = (0.0, f64::INFINITY, 2);
    while lag + 2 < lags && even + odd > 0.0 {
        smallest_pair = smallest_pair.min(even + odd);
        sum += smallest_pair;
        (even, odd) = (correlation(lag), correlation(lag + 1));
        lag += 2;
    }
    let last = if even + odd >= 0.0 { even } else { even.max(0.0) };

    // Antithetic draws can bring the time near 0, where its estimate is unstable.
    let shortest = 1.0 / libm::log10(count);
    let time = 2.0 * sum - 1.0 + last;
    Some(count / if time < shortest { shortest } else { time })
}
