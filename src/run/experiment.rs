//! An experiment: everything that decides a run's draws.

use super::Source;
use crate::input::Input;
use crate::language::canonical_name;
use crate::sampler::Settings;
use crate::target::Given;
use crate::{Error, Result, limits, words};
use std::collections::BTreeMap;

const FIELDS: [&str; 8] = ["target", "data", "sliders", "sampler", "chains", "warmup", "seed", "start"];
/// The limits on a target keep this many evaluations within the limit on work, so it need not be read twice.
const FEW_EVALUATIONS: u64 = 100;

#[derive(Clone)]
pub struct Experiment {
    pub target: Source,
    pub given: Given,
    pub settings: Settings,
    pub chains: usize,
    pub warmup: u64,
    pub seed: u32,
    /// On the user's scale: one point per chain, or one for all.
    pub start: Option<Vec<Vec<f64>>>,
}

impl Experiment {
    pub fn read(input: &Input) -> Result<Experiment> {
        input.allow_only("experiment", &FIELDS)?;
        let whole = |field, default, least, most| input.get(field).whole_or(default, field, least, most);
        let start = input.get("start");
        let experiment = Experiment {
            target: Source::read(input.get("target"))?,
            given: read_given(input)?,
            settings: Settings::read(input.get("sampler"))?,
            chains: whole("chains", 4, 1, limits::CHAINS)?,
            warmup: whole("warmup", 1000, 0, limits::ITERATIONS)? as u64,
            seed: whole("seed", 1, 0, u32::MAX as usize)? as u32,
            start: (!start.is_missing())
                .then(|| start.rows("start", "a list of points, such as [[0, 1]]"))
                .transpose()?,
        };
        experiment.check_work()?;
        Ok(experiment)
    }

    /// Sizes that are each within their limit can still multiply to an iteration that never ends.
    fn check_work(&self) -> Result<()> {
        let each_sweep = self.chains as u64 * self.settings.least_evaluations();
        if each_sweep <= FEW_EVALUATIONS && !self.settings.sweeps() {
            return Ok(());
        }
        let target = self.target.target(&self.given)?;
        let evaluations = each_sweep * if self.settings.sweeps() { target.dimension() as u64 } else { 1 };
        let cost = match &self.target {
            _ if evaluations <= FEW_EVALUATIONS => 0,
            Source::Text(_) => target.sampler_density(false).cost(),
            Source::Trained(model) => model.weights.len(),
        } as u64;
        if evaluations.saturating_mul(cost) <= limits::ITERATION_WORK {
            return Ok(());
        }
        let [evaluations, cost, limit] = [evaluations, cost, limits::ITERATION_WORK].map(words::count);
        Err(Error::new(format!(
            "One iteration would evaluate the target {evaluations} times at {cost} operations each, which is past the limit of {limit} operations. Use fewer chains, or fewer steps in an iteration."
        )))
    }
}

/// The `data` and `sliders` of an experiment.
pub fn read_given(input: &Input) -> Result<Given> {
    let column = |name: &str, column: &Input| match column {
        Input::Number(value) => Ok(vec![*value]),
        _ if column.numbers(name)?.len() <= limits::VECTOR_LENGTH => Ok(column.numbers(name)?.to_vec()),
        _ => Err(Error::new(format!(
            "`{name}` is past the limit of {} rows.",
            words::count(limits::VECTOR_LENGTH as u64)
        ))),
    };
    if input.get("data").entries("data")?.len() > limits::COLUMNS {
        let limit = words::count(limits::COLUMNS as u64);
        return Err(Error::new(format!("`data` is past the limit of {limit} columns.")));
    }
    Ok(Given {
        data: by_name(input, "data", column)?,
        sliders: by_name(input, "sliders", |name, value| value.finite(name))?,
    })
}

fn by_name<T>(
    input: &Input,
    field: &str,
    read: impl Fn(&str, &Input) -> Result<T>,
) -> Result<BTreeMap<String, T>> {
    let mut values = BTreeMap::new();
    for (name, value) in input.get(field).entries(field)? {
        if values.insert(canonical_name(name), read(&format!("{field}.{name}"), value)?).is_some() {
            return Err(Error::new(format!(
                "`{field}` gives `{}` twice, in two spellings.",
                canonical_name(name)
            )));
        }
    }
    Ok(values)
}
