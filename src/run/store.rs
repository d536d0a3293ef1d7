//! The draws themselves: all of them up to a limit, and after that evenly thinned.

use crate::limits;
use crate::math::append;

pub struct Store {
    pub chains: usize,
    pub dimension: usize,
    /// A row for each stored iteration, holding each chain's point in turn.
    values: Vec<f64>,
    /// Iterations offered so far. Those numbered 0, `stride`, 2 `stride`, … are stored.
    pub iterations: u64,
    pub stride: u64,
    capacity: usize,
}

impl Store {
    pub fn new(chains: usize, dimension: usize) -> Store {
        let width = chains * dimension;
        let capacity = (limits::STORED_VALUES / width).max(2) * width;
        Store { chains, dimension, values: Vec::new(), iterations: 0, stride: 1, capacity }
    }

    fn width(&self) -> usize {
        self.chains * self.dimension
    }

    pub fn values(&self) -> &[f64] {
        &self.values
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.values.chunks_exact(self.width())
    }

    /// Whether every iteration so far is stored.
    pub fn is_complete(&self) -> bool {
        self.stride == 1
    }

    pub fn is_full(&self) -> bool {
        self.values.len() == self.capacity
    }

    #[inline]
    pub fn push(&mut self, row: &[f64]) {
        let due = |store: &Store| store.iterations & (store.stride - 1) == 0;
        if due(self) && self.is_full() {
            self.thin();
        }
        if due(self) {
            if self.values.len() + row.len() > self.values.capacity() {
                self.values
                    .reserve_exact(self.values.len().max(row.len()).min(self.capacity - self.values.len()));
            }
            append(&mut self.values, row);
        }
        self.iterations += 1;
    }

    fn thin(&mut self) {
        let (width, kept) = (self.width(), self.rows().len().div_ceil(2));
        (1..kept)
            .for_each(|row| self.values.copy_within(2 * row * width..(2 * row + 1) * width, row * width));
        self.values.truncate(kept * width);
        self.stride *= 2;
    }

    /// One coordinate of the first `chains` chains, at no more than `most_rows` evenly spaced rows
    /// among the first `rows`. The spacing is a power of two, so plots keep their points as the run grows.
    pub fn sample(&self, coordinate: usize, chains: usize, rows: usize, most_rows: usize) -> Sample {
        let spacing = rows.div_ceil(most_rows.max(1)).next_power_of_two();
        let chain = |chain: usize| {
            self.rows()
                .take(rows)
                .step_by(spacing)
                .map(|row| row[chain * self.dimension + coordinate])
                .collect()
        };
        Sample {
            chains: (0..chains.min(self.chains)).map(chain).collect(),
            spacing: spacing as u64 * self.stride,
        }
    }

    /// Up to `most` draws of one coordinate, from as many chains and as much of the first `rows` as that allows.
    pub fn pooled(&self, coordinate: usize, rows: usize, most: usize) -> Vec<f64> {
        let chains = self.chains.min((most / rows.clamp(1, 8)).max(1));
        self.sample(coordinate, chains, rows, most / chains).chains.concat()
    }
}

pub struct Sample {
    pub chains: Vec<Vec<f64>>,
    /// Iterations from one value to the next.
    pub spacing: u64,
}
