//! Notices chains that have stopped moving. Acceptance cannot tell: a tiny step may round to nothing.

use crate::sampler::each_row;

#[derive(Default)]
pub struct Movement {
    dimension: usize,
    previous: Vec<f64>,
    /// For each chain, the iterations since it last moved.
    still_for: Vec<u64>,
    iterations: u64,
    moves: u64,
}

impl Movement {
    pub fn new(positions: &[f64], dimension: usize) -> Movement {
        Movement {
            dimension,
            previous: positions.to_vec(),
            still_for: vec![0; positions.len() / dimension],
            iterations: 0,
            moves: 0,
        }
    }

    #[inline]
    pub fn observe(&mut self, positions: &[f64]) {
        let (previous, still_for, mut moves) = (&mut self.previous[..], &mut self.still_for[..], 0);
        each_row!(still_for.len(), self.dimension, |chain, row| {
            let mut moved = false;
            for (_, at) in row.places() {
                moved |= std::mem::replace(&mut previous[at], positions[at]) != positions[at];
            }
            still_for[chain] = (still_for[chain] + 1) * u64::from(!moved);
            moves += u64::from(moved);
        });
        self.moves += moves;
        self.iterations += 1;
    }

    /// The chains that have been still for most of the run, and for too long to be bad luck,
    /// with the length of each one's wait.
    pub fn stuck(&self) -> Vec<(usize, u64)> {
        let chains = self.still_for.len() as f64;
        let rate = self.moves as f64 / (chains * self.iterations as f64);
        let unlucky =
            if self.moves == 0 { 20.0 } else { (crate::math::log(1e4 * chains) / rate).clamp(100.0, 1000.0) };
        let patience = (unlucky as u64).max(self.iterations / 2);
        self.still_for.iter().copied().enumerate().filter(|&(_, wait)| wait >= patience).collect()
    }
}
