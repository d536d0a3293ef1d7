//! The numbers behind the figures and goals of exercise sheets: formulas with named inputs.

mod plots;
mod terms;

pub use terms::{Term, typeset_answer};

use crate::code::{Code, Context, Machine, Variable};
use crate::input::Input;
use crate::language::syntax::Command;
use crate::language::{canonical_name, parse_code};
use crate::random::Random;
use crate::{Error, Result, limits};

/// Code whose last line is its value. All its runs share one budget.
pub struct Program {
    machine: Machine,
    spent: usize,
}

impl Program {
    fn new(commands: &[Command], names: &[String], context: Context) -> Result<Program> {
        let inputs = names.iter().map(|name| Variable::any(name)).collect();
        let code = Code::from_commands(commands, &Context { inputs, has_value: true, ..context })?;
        Ok(Program { machine: Machine::new(code), spent: 0 })
    }

    /// One that draws no random numbers.
    pub fn exact(text: &str, names: &[String], forbid: Vec<String>) -> Result<Program> {
        Program::new(&parse_code(text)?, names, Context { forbid, ..Context::default() })
    }

    /// Every run with one seed draws the same random numbers, which keeps a simulated curve smooth.
    pub fn run(&mut self, inputs: &[Vec<f64>], seed: u32) -> Result<&[f64]> {
        if self.spent > limits::CODE_OPERATIONS {
            return Err(Error::new("This takes too long to work out at so many points."));
        }
        let inputs: Vec<&[f64]> = inputs.iter().map(Vec::as_slice).collect();
        self.machine.run(&inputs, &mut Random::new(seed, 0))?;
        self.spent += self.machine.operations();
        Ok(self.machine.value())
    }
}

pub fn values(name: &str, input: &Input) -> Result<Vec<f64>> {
    match input {
        Input::Number(value) => Ok(vec![*value]),
        _ => Ok(input.numbers(name)?.to_vec()),
    }
}

/// Code, and the values of the names that it may read.
pub struct Formula {
    commands: Vec<Command>,
    /// The `over` names come first.
    names: Vec<String>,
    inputs: Vec<Vec<f64>>,
    over: usize,
    forbid: Vec<String>,
    seed: u32,
}

/// The canonical names in a field that holds one or several.
pub fn names(input: &Input, field: &str) -> Result<Vec<String>> {
    let items = match input.get(field) {
        Input::Missing => &[],
        one @ Input::Text(_) => std::slice::from_ref(one),
        list => list.items(field, "a list of names")?,
    };
    items.iter().map(|item| Ok(canonical_name(item.text(field)?))).collect()
}

impl Formula {
    /// From `{ code, values, over, forbid, seed }`, where `over` names the inputs that a plot varies.
    pub fn read(input: &Input) -> Result<Formula> {
        input.allow_only("formula", &["code", "values", "over", "forbid", "seed"])?;
        let mut known = names(input, "over")?;
        let over = known.len();
        let mut inputs = vec![vec![0.0]; over];
        for (name, value) in input.get("values").entries("values")? {
            if !known.contains(&canonical_name(name)) {
                known.push(canonical_name(name));
                inputs.push(values(name, value)?);
            }
        }
        Ok(Formula {
            commands: parse_code(input.get("code").text("code")?)?,
            names: known,
            inputs,
            over,
            forbid: names(input, "forbid")?,
            seed: input.get("seed").whole_or(1, "seed", 0, u32::MAX as usize)? as u32,
        })
    }

    fn compile(&self) -> Result<Program> {
        let context = Context { has_random: true, forbid: self.forbid.clone(), ..Context::default() };
        Program::new(&self.commands, &self.names, context)
    }

    pub fn value(&self) -> Result<Vec<f64>> {
        Ok(self.compile()?.run(&self.inputs, self.seed)?.to_vec())
    }
}
