//! Past weights, in bounded memory: evenly spaced, but closer at the start, where most changes.

const MOST: usize = 160;

pub struct Snapshots {
    stride: u64,
    /// In order. The first is never dropped.
    kept: Vec<(u64, Vec<f32>)>,
}

fn is_due(iteration: u64, stride: u64) -> bool {
    iteration.is_multiple_of(stride.min(1 << iteration.max(4).ilog2() >> 2))
}

impl Snapshots {
    pub fn new(iteration: u64, weights: &[f32]) -> Snapshots {
        Snapshots { stride: 1, kept: vec![(iteration, weights.to_vec())] }
    }

    pub fn offer(&mut self, iteration: u64, weights: &[f32]) {
        let first = self.kept[0].0;
        if is_due(iteration - first, self.stride) {
            self.kept.push((iteration, weights.to_vec()));
        }
        if self.kept.len() > MOST {
            self.stride *= 2;
            self.kept.retain(|(iteration, _)| is_due(iteration - first, self.stride));
        }
    }

    pub fn drop_after(&mut self, last: u64) {
        self.kept.truncate(self.kept.partition_point(|(iteration, _)| *iteration <= last));
    }

    pub fn iterations(&self) -> impl Iterator<Item = u64> {
        self.kept.iter().map(|(iteration, _)| *iteration)
    }

    pub fn get(&self, wanted: u64) -> Option<&[f32]> {
        self.kept.iter().find(|(iteration, _)| *iteration == wanted).map(|(_, weights)| &weights[..])
    }
}
