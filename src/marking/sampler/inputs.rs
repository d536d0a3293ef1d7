//! The `given` inputs, which the code may read and the checker varies.

use crate::input::Input;
use crate::marking::variable::Variable;
use crate::math::{exp, log};
use crate::random::Random;
use crate::{Error, Result, words};

const MOST: usize = 50;

pub type Values = Vec<(String, Vec<f64>)>;

pub struct Inputs(Vec<Variable>);

impl Variable {
    /// The value `share` of the way along the range, in few digits so that a message can quote it.
    fn at(&self, share: f64) -> f64 {
        let [low, high] = self.range;
        let value = match () {
            _ if self.integer => return (low + share * (high - low + 1.0)).floor().min(high),
            _ if low > 0.0 => exp(log(low) + share * (log(high) - log(low))),
            _ => low + share * (high - low),
        };
        let rounded = rounded(value, value.abs().min(high - low) / 10.0);
        if low < rounded && rounded < high { rounded } else { value.clamp(low, high) }
    }
}

/// To the leading digit of `unit`.
pub fn rounded(value: f64, unit: f64) -> f64 {
    let parts = libm::pow(10.0, -libm::log10(unit).floor());
    if parts.is_normal() { (value * parts).round() / parts } else { value }
}

impl Inputs {
    pub fn read(input: &Input) -> Result<Inputs> {
        let entries = input.entries("given")?;
        if entries.len() > MOST {
            return Err(Error::new(format!("`given` can have up to {MOST} inputs.")));
        }
        let read = |(name, input)| match Variable::read("given", name, input)? {
            taken if matches!(&*taken.name, "x" | "dim") => {
                Err(Error::new(format!("`{}` cannot be given: the code has it already.", taken.name)))
            }
            variable => Ok(variable),
        };
        entries.into_iter().map(read).collect::<Result<_>>().map(Inputs)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The length of a vector whose length is fixed.
    pub fn vector_length(&self) -> Option<usize> {
        self.0.iter().filter_map(|varied| varied.length).find(|&length| length > 1)
    }

    /// The values for one round. Successive rounds spread over each range, as steps of an irrational size do.
    pub fn values(&self, round: usize, dimension: usize, seed: u32) -> Values {
        const STRIDES: [f64; 5] = [0.618_034, 0.414_214, 0.732_051, 0.302_776, 0.549_510];
        let draw = |(which, varied): (usize, &Variable)| {
            let mut random = Random::new(seed, u32::MAX - which as u32);
            let element = |at: usize| {
                varied
                    .at((random.uniform() + round as f64 * STRIDES[(which + 2 * at) % STRIDES.len()]).fract())
            };
            (varied.name.clone(), (0..varied.length.unwrap_or(dimension)).map(element).collect())
        };
        self.0.iter().enumerate().map(draw).collect()
    }
}

pub fn describe(values: &Values) -> String {
    let write = |(name, values): &(String, Vec<f64>)| {
        let numbers: Vec<String> = values.iter().take(5).map(|&value| words::number(value)).collect();
        match (values.len(), numbers.join(", ")) {
            (1, number) => format!("`{name} = {number}`"),
            (..=5, listed) => format!("`{name} = [{listed}]`"),
            (_, listed) => format!("`{name} = [{listed}, …]`"),
        }
    };
    words::list(values.iter().map(write).collect::<Vec<_>>().iter().map(String::as_str))
}
