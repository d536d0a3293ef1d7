//! The stretch of each axis that a plot shows at first.

use crate::Run;
use crate::math::{quantile, sorted};

impl Run {
    /// Where quadrature found the mass or, failing that, where the draws and the chains are.
    pub fn window(&self, coordinate: usize) -> [f64; 2] {
        let ([from, to], margin) = match self.exact.answer() {
            Some(answer) => (answer.marginals[coordinate].extent(), 0.1),
            None => (self.occupied(coordinate), 0.25),
        };
        let margin = (margin * (to - from)).max(1e-13 * from.abs().max(to.abs()));
        if margin.is_normal() { [from - margin, to + margin] } else { [-4.0, 4.0] }
    }

    fn occupied(&self, coordinate: usize) -> [f64; 2] {
        let store = &self.record.store;
        let mut values = store.pooled(coordinate, store.rows().len(), 2_048);
        values.extend(self.positions()[coordinate..].iter().step_by(store.dimension));
        values.retain(|value| value.abs() < 1e300);
        let values = sorted(values);
        let [from, to] = [0.01, 0.99].map(|probability| quantile(&values, probability));
        if values.len() < 50 || from == to { [from - 2.0, to + 2.0] } else { [from, to] }
    }
}
