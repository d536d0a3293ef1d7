//! What a sampler's code can see of a target.

use super::{Target, Trained};

impl Target {
    /// The declared unknowns in order, each with its number of elements.
    pub fn declared(&self) -> Vec<(&str, usize)> {
        self.user.blocks.iter().map(|block| (&*block.name, self.graph.term(block.input).length())).collect()
    }

    /// The sliders, and the defined values that do not depend on the unknowns.
    pub fn fixed_values(&self) -> Vec<(String, Vec<f64>)> {
        let named = self.user.values.iter().filter(|(name, _)| !super::names::DENSITIES.contains(&&***name));
        named.filter_map(|(name, &id)| Some((name.clone(), self.graph.term(id).values()?))).collect()
    }

    /// Roughly the operations in one evaluation with its gradient.
    pub fn cost(&self) -> usize {
        self.trained().map_or_else(|| self.sampler_density(true).cost(), Trained::cost)
    }
}
