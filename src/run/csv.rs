//! The stored draws as CSV.

use super::Run;

impl Run {
    /// One row per draw, chain by chain, with the columns that R's `posterior` expects.
    /// `.iteration` counts from 1 after warm-up, and skips what the store has thinned away.
    pub fn csv(&self) -> String {
        let store = &self.record.store;
        let mut text = String::from(".chain,.iteration");
        self.names.iter().for_each(|name| text.extend([",", name]));
        text.push('\n');
        // Room for typical digits, since growing by doubling would take three times the memory.
        text.reserve_exact(21 * store.values().len() + 12 * store.chains * store.rows().len());
        let mut digits = zmij::Buffer::new();
        for chain in (0..store.chains).filter(|_| !self.is_warming_up()) {
            let points = store.rows().map(|row| &row[chain * store.dimension..][..store.dimension]);
            let label = format!("{},", chain + 1);
            for (point, row) in points.take_while(|point| !point[0].is_nan()).zip(0u64..) {
                text.push_str(&label);
                text.push_str(digits.format((row * store.stride + 1) as f64).trim_end_matches(".0"));
                point.iter().for_each(|&value| text.extend([",", digits.format(value)]));
                text.push('\n');
            }
        }
        text
    }
}
