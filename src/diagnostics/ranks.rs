//! Rank normalisation, and the split R-hat that is built on it.

use super::Series;
use crate::math::{normal_quantile, ranked};

/// NaN for a single chain, and for chains that cannot be diagnosed.
pub fn rhat(chains: &[Vec<f64>]) -> f64 {
    let Some(halves) = Series::halves(chains).filter(|_| chains.len() > 1) else { return f64::NAN };
    let ranks = Ranks::new(&halves);
    ranks.rhat(&ranks.normal_scores())
}

pub(super) struct Ranks {
    /// Each value with its position in the series, in increasing order.
    order: Vec<(f64, usize)>,
    length: usize,
}

impl Ranks {
    pub fn new(series: &Series) -> Ranks {
        Ranks { order: ranked(series.values.iter().copied()), length: series.length }
    }

    pub fn sorted(&self) -> Vec<f64> {
        self.order.iter().map(|&(value, _)| value).collect()
    }

    /// Replaces each value by the normal quantile of its rank. Ties share their average rank.
    pub fn normal_scores(&self) -> Series {
        let count = self.order.len();
        let (mut values, mut below) = (vec![0.0; count], 0.0);
        for ties in self.order.chunk_by(|a, b| a.0 == b.0) {
            let rank = below + (ties.len() as f64 + 1.0) / 2.0;
            let score = normal_quantile((rank - 0.375) / (count as f64 + 0.25));
            ties.iter().for_each(|&(_, at)| values[at] = score);
            below += ties.len() as f64;
        }
        Series { values, length: self.length }
    }

    /// The ranks of the distances from the median. Merging the two sides saves a second sort.
    fn folded(&self) -> Ranks {
        let (lower, upper) = self.order.split_at(self.order.len() / 2);
        let median = (lower[lower.len() - 1].0 + upper[0].0) / 2.0;
        let distance = |&(value, at): &(f64, usize)| ((value - median).abs(), at);
        let (mut lower, mut upper) =
            (lower.iter().rev().map(distance).peekable(), upper.iter().map(distance).peekable());
        let nearest = || {
            lower
                .next_if(|below| upper.peek().is_none_or(|above| below.0 <= above.0))
                .or_else(|| upper.next())
        };
        Ranks { order: std::iter::from_fn(nearest).collect(), length: self.length }
    }

    /// The worse of two: one for the chains' locations, and one, on folded draws, for their spreads.
    pub fn rhat(&self, scores: &Series) -> f64 {
        classic_rhat(scores).max(classic_rhat(&self.folded().normal_scores()))
    }
}

fn classic_rhat(series: &Series) -> f64 {
    let (within, between) = series.within_and_between();
    let length = series.length as f64;
    (between / within + (length - 1.0) / length).sqrt()
}
