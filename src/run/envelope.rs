//! The envelope of a run whose sampler has a proposal distribution.

use super::Run;
use crate::sampler::{Chances, EnvelopeView};

impl Run {
    pub fn envelope(&mut self, range: [f64; 2], cells: usize) -> Option<EnvelopeView> {
        Some(self.kernel.envelope().filter(|_| crate::IS_WHOLE)?.view(range, cells))
    }

    pub fn chances(&mut self, range: [f64; 2], cells: usize, state: f64) -> Option<Chances> {
        Some(self.kernel.envelope().filter(|_| crate::IS_WHOLE)?.chances(range, cells, state))
    }
}
