//! The exact answer for a run. The latest is kept, since a sweep or a sampler's slider asks for it again and again.

use super::Experiment;
use super::Source;
use crate::Result;
use crate::graph::Compiler;
use crate::target::Target;
use crate::target::exact::Exact;
use std::cell::RefCell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

thread_local! {
    static LATEST: RefCell<Option<(u64, Rc<Exact>)>> = const { RefCell::new(None) };
}

pub fn exact_answer(experiment: &Experiment, target: &Target, compile: Compiler) -> Result<Rc<Exact>> {
    let (power, hints) = (experiment.settings.power(), experiment.start.as_deref().unwrap_or(&[]));
    let integrate = |target: &Target| Exact::of(target, power, hints, compile).map(Rc::new);
    let text = match &experiment.target {
        Source::Text(text) if target.dimension() <= 2 => text,
        _ => return integrate(target),
    };

    let mut hasher = DefaultHasher::new();
    let mut include = |name: &str, values: &[f64]| {
        (name, values.len()).hash(&mut hasher);
        values.iter().for_each(|value| hasher.write_u64(value.to_bits()));
    };
    include(text, &[power]);
    hints.iter().for_each(|point| include("", point));
    experiment.given.data.iter().for_each(|(name, column)| include(name, column));
    for slider in &target.description.sliders {
        include(&slider.name, &[*experiment.given.sliders.get(&slider.name).unwrap_or(&slider.written)]);
    }
    let key = hasher.finish();
    if let Some((_, exact)) = LATEST.with_borrow(Clone::clone).filter(|(latest, _)| *latest == key) {
        return Ok(exact);
    }
    // Integrating adds to a graph, whose order decides how gradients round. The run's own must not depend on this memory.
    let exact = integrate(&Target::new(text, &experiment.given)?)?;
    LATEST.set(Some((key, exact.clone())));
    Ok(exact)
}
