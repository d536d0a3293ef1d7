//! The budget of operations that one verdict may take, and its supply of random numbers.

use crate::Error;
use crate::random::Random;

/// About a second's work, in the units of code's own budget.
pub const BUDGET: f64 = 1.2e9;

pub enum Stop {
    Error(Error),
    /// The work passed the limit of [`Work::within`].
    Spent,
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Error(error)
    }
}

pub type Tried<T> = Result<T, Stop>;

pub struct Work {
    pub spent: f64,
    limit: f64,
    seed: u32,
    /// The streams handed out so far. Setting it back repeats them.
    pub streams: u32,
}

impl Work {
    /// Plans keep to [`BUDGET`]. The limit is for code whose cost is erratic.
    pub fn new(seed: u32) -> Work {
        Work { spent: 0.0, limit: 1.6 * BUDGET, seed, streams: 0 }
    }

    pub fn random(&mut self) -> Random {
        self.streams += 1;
        Random::new(self.seed, self.streams)
    }

    /// Never quite nothing, so that the last trials still take place.
    pub fn left(&self) -> f64 {
        (BUDGET - self.spent).max(0.05 * BUDGET)
    }

    pub fn room(&self) -> f64 {
        self.limit - self.spent
    }

    pub fn charge(&mut self, operations: f64) -> Tried<()> {
        self.spent += operations;
        if self.spent < self.limit { Ok(()) } else { Err(Stop::Spent) }
    }

    /// None if the task would take more than `allowance`.
    pub fn within<T>(
        &mut self,
        allowance: f64,
        task: impl FnOnce(&mut Work) -> Tried<T>,
    ) -> Tried<Option<T>> {
        let outer = self.limit;
        self.limit = outer.min(self.spent + allowance);
        let result = task(self);
        self.limit = outer;
        match result {
            Err(Stop::Spent) => Ok(None),
            other => other.map(Some),
        }
    }
}
