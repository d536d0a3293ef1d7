//! Notices chains that have stopped moving. Acceptance cannot tell: a tiny step may round to nothing.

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
        for (chain, still_for) in self.still_for.iter_mut().enumerate() {
            let row = chain * self.dimension..(chain + 1) * self.dimension;
            let moved = positions[row.clone()]
                .iter()
                .zip(&self.previous[row])
                .fold(false, |moved, (a, b)| moved | (a != b));
            *still_for = if moved { 0 } else { *still_for + 1 };
            self.moves += u64::from(moved);
        }
        self.previous.copy_from_slice(positions);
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
