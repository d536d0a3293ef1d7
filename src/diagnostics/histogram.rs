//! Counts of draws in equal bins.

/// Counting is done in this many bins, which are merged while there are few draws.
const FINE_BINS: usize = 240;
const SHOWN_BINS: [usize; 7] = [24, 30, 40, 48, 60, 80, 120];

pub struct Counts {
    pub range: [f64; 2],
    /// The first and the last hold what lies outside the range.
    bins: [f64; FINE_BINS + 2],
}

#[derive(Debug, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Histogram {
    pub range: [f64; 2],
    /// Densities in equal bins across the range, normalised by all the draws, those outside included.
    pub heights: Vec<f64>,
    /// The share of the draws outside the range.
    pub outside: f64,
    pub draws: f64,
}

impl Counts {
    pub fn new(range: [f64; 2]) -> Counts {
        Counts { range, bins: [0.0; FINE_BINS + 2] }
    }

    /// NaN marks a chain that has stopped, and is no draw.
    #[inline]
    pub fn add<'a>(&mut self, draws: impl Iterator<Item = &'a f64>, weight: f64) {
        let [from, to] = self.range;
        let per_unit = FINE_BINS as f64 / (to - from);
        for draw in draws.filter(|draw| !draw.is_nan()) {
            self.bins[(((draw - from) * per_unit + 1.0) as usize).min(FINE_BINS + 1)] += weight;
        }
    }

    pub fn histogram(&self) -> Histogram {
        let draws: f64 = self.bins.iter().sum();
        let wanted = 3.5 * libm::cbrt(draws);
        let bins = SHOWN_BINS.into_iter().rfind(|&bins| bins as f64 <= wanted).unwrap_or(SHOWN_BINS[0]);
        let (total, width) = (draws.max(1.0), (self.range[1] - self.range[0]) / bins as f64);
        Histogram {
            range: self.range,
            heights: self.bins[1..=FINE_BINS]
                .chunks(FINE_BINS / bins)
                .map(|fine| fine.iter().sum::<f64>() / total / width)
                .collect(),
            outside: (self.bins[0] + self.bins[FINE_BINS + 1]) / total,
            draws: draws.round(),
        }
    }
}
