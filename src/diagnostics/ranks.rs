//! Rank normalisation, and the split R-hat that is built on it.

use super::Series;
use crate::math::normal_quantile;

/// NaN for a single chain, and for chains that cannot be diagnosed.
pub fn rhat(chains: &[Vec<f64>]) -> f64 {
    let Some(halves) = Series::halves(chains).filter(|_| chains.len() > 1) else { return f64::NAN };
    let ranks = Ranks::new(&halves);
    let scores = ranks.normal_scores();
    ranks.rhat(&scores)
}

pub(super) struct Ranks {
    /// The values in increasing order, and the position of each in the series.
    pub sorted: Vec<f64>,
    positions: Vec<u32>,
    length: usize,
}

impl Ranks {
    /// Whole numbers sort fastest. So each value's leading bits go in front of its position, and the few
    /// values that agree in those bits are put in order afterwards.
    pub fn new(Series { values, length }: &Series) -> Ranks {
        let position_bits = values.len().next_power_of_two() as u64 - 1;
        let key = |(value, at): (&f64, u64)| {
            let bits = value.to_bits();
            (bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)) & !position_bits | at
        };
        let mut keys: Vec<u64> = values.iter().zip(0..).map(key).collect();
        keys.sort_unstable();
        let value = |key: u64| values[(key & position_bits) as usize];
        for close in keys.chunk_by_mut(|a, b| a ^ b <= position_bits).filter(|close| close.len() > 1) {
            close.sort_unstable_by(|&a, &b| value(a).total_cmp(&value(b)));
        }
        let positions = keys.iter().map(|key| (key & position_bits) as u32).collect();
        Ranks { sorted: keys.into_iter().map(value).collect(), positions, length: *length }
    }

    /// Replaces each value by the normal quantile of its rank. Ties share their average rank.
    pub fn normal_scores(&self) -> Series {
        let count = self.sorted.len();
        let (mut values, mut below) = (vec![0.0; count], 0);
        for ties in self.sorted.chunk_by(|a, b| a == b) {
            let rank = below as f64 + (ties.len() as f64 + 1.0) / 2.0;
            let score = normal_quantile((rank - 0.375) / (count as f64 + 0.25));
            self.positions[below..][..ties.len()].iter().for_each(|&at| values[at as usize] = score);
            below += ties.len();
        }
        Series { values, length: self.length }
    }

    /// The ranks of the distances from the median. Merging the two sides saves a second sort.
    fn folded(self) -> Ranks {
        let count = self.sorted.len();
        let (mut lower, mut upper) = (count / 2 - 1, count / 2);
        let median = (self.sorted[lower] + self.sorted[upper]) / 2.0;
        let distance = |at: usize| self.sorted.get(at).map_or(f64::NAN, |value| (value - median).abs());
        let nearest = |_| {
            let is_lower = (upper == count) | (distance(lower) <= distance(upper));
            let at = if is_lower { lower } else { upper };
            (lower, upper) = (lower.wrapping_sub(usize::from(is_lower)), upper + usize::from(!is_lower));
            (distance(at), self.positions[at])
        };
        let (sorted, positions) = (0..count).map(nearest).unzip();
        Ranks { sorted, positions, length: self.length }
    }

    /// The worse of two: one for the chains' locations, and one, on folded draws, for their spreads.
    pub fn rhat(self, scores: &Series) -> f64 {
        classic_rhat(scores).max(classic_rhat(&self.folded().normal_scores()))
    }
}

fn classic_rhat(series: &Series) -> f64 {
    let (within, between) = series.within_and_between();
    let length = series.length as f64;
    (between / within + (length - 1.0) / length).sqrt()
}
