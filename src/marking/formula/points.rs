//! The variables of a formula, and the points at which it is tried.

use crate::input::Input;
use crate::language::canonical_name;
use crate::marking::variable::Variable;
use crate::math::{exp, log};
use crate::random::Random;
use crate::sheet::Program;
use crate::{Error, Result, words};

const POINTS: usize = 200;
const ROUND_POINTS: usize = 20;
const MOST_VARIABLES: usize = 50;

/// A value for each variable.
pub type Point = Vec<Vec<f64>>;

#[derive(Clone, Copy, PartialEq)]
enum Spread {
    Even,
    /// Even in the logarithm, where the range allows, so that a wide range's small values are tried too.
    ByRatio,
    Round,
}

impl Variable {
    fn draw(&self, spread: Spread, random: &mut Random) -> f64 {
        let ([low, high], share) = (self.range, random.uniform());
        let even = low + share * (high - low);
        let value = if self.integer {
            (even + share).floor()
        } else if spread == Spread::ByRatio && low > 0.0 {
            exp(log(low) + share * (log(high) - log(low)))
        } else if spread == Spread::Round {
            let roundings = [1.0, 2.0, 10.0, 100.0].map(|parts| (even * parts).round() / parts);
            roundings.into_iter().find(|&round| low < round && round < high && round != 0.0).unwrap_or(even)
        } else {
            even
        };
        value.clamp(low, high)
    }
}

pub struct Space {
    /// The variables' names, and then the derived ones.
    pub names: Vec<String>,
    variables: Vec<Variable>,
    derived: Vec<Program>,
    random: Random,
    spread: Spread,
}

impl Space {
    pub fn read(variables: &Input, derived: &Input) -> Result<Space> {
        let mut space = Space {
            names: Vec::new(),
            variables: Vec::new(),
            derived: Vec::new(),
            random: Random::new(1, 0),
            spread: Spread::Even,
        };
        let (variables, derived) = (variables.entries("variables")?, derived.entries("derived")?);
        if variables.len() + derived.len() > MOST_VARIABLES {
            return Err(Error::new(format!("A formula can have up to {MOST_VARIABLES} variables.")));
        }
        for (name, input) in variables {
            let variable = Variable::read("variables", name, input)?;
            if variable.length.is_none() {
                return input.get("length").refuse("length", "a number, since a formula has no unknowns");
            }
            space.names.push(variable.name.clone());
            space.variables.push(variable);
        }
        for (name, code) in derived {
            let program = Program::exact(code.text(name)?, &space.names[..space.variables.len()], Vec::new());
            space.derived.push(program.map_err(|error| Error::new(format!("In `{name}`: {error}")))?);
            space.names.push(canonical_name(name));
        }
        Ok(space)
    }

    fn position(&self, name: &str) -> Result<usize> {
        let names = &self.names[..self.variables.len()];
        names.iter().position(|known| known == name).ok_or_else(|| {
            let hint = words::suggestion(name, names.iter().map(String::as_str));
            Error::new(format!("`{name}` is not one of the variables.{hint}"))
        })
    }

    /// For each variable, whether it is among `names`.
    pub fn select(&self, names: &[String]) -> Result<Vec<bool>> {
        let mut selected = vec![false; self.variables.len()];
        for name in names {
            selected[self.position(name)?] = true;
        }
        Ok(selected)
    }

    fn draw(&mut self, variable: usize, length: usize) -> Vec<f64> {
        (0..length).map(|_| self.variables[variable].draw(self.spread, &mut self.random)).collect()
    }

    fn point(&mut self, spread: Spread) -> Point {
        self.spread = spread;
        (0..self.variables.len()).map(|at| self.draw(at, self.variables[at].length.unwrap_or(1))).collect()
    }

    pub fn scattered(&mut self) -> Vec<Point> {
        let count = if self.variables.is_empty() { 1 } else { POINTS };
        (0..count).map(|at| self.point(if at % 4 == 3 { Spread::ByRatio } else { Spread::Even })).collect()
    }

    pub fn round(&mut self) -> Vec<Point> {
        (0..ROUND_POINTS).map(|_| self.point(Spread::Round)).collect()
    }

    /// The points in `at`. A variable that one leaves out is drawn from its range.
    pub fn chosen(&mut self, at: &Input) -> Result<Vec<Point>> {
        let items =
            if at.is_missing() { &[] } else { at.items("at", "a list of points, each { name: value }")? };
        let read = |item: &Input| {
            let mut point = self.point(Spread::Even);
            for (name, value) in item.entries("at[…]")? {
                point[self.position(&canonical_name(name))?] = crate::sheet::values(name, value)?;
            }
            Ok(point)
        };
        items.iter().map(read).collect()
    }

    /// The point with the `varied` variables drawn afresh.
    pub fn moved(&mut self, point: &Point, varied: &[bool]) -> Point {
        (0..point.len())
            .map(|at| if varied[at] { self.draw(at, point[at].len()) } else { point[at].clone() })
            .collect()
    }

    /// A value for each of `names`.
    pub fn inputs(&mut self, point: &Point) -> Result<Point> {
        let mut inputs = point.clone();
        for program in &mut self.derived {
            inputs.push(program.run(point, 0).map_err(|error| Error::new(error.message))?.to_vec());
        }
        Ok(inputs)
    }

    pub fn describe(&self, point: &Point, only: Option<&[bool]>) -> String {
        let write = |at: usize| {
            let numbers: Vec<String> =
                point[at].iter().take(8).map(|&value| words::precisely(value, value / 10.0)).collect();
            let (name, listed) = (&self.names[at], numbers.join(", "));
            match point[at].len() {
                1 => format!("`{name} = {listed}`"),
                ..=8 => format!("`{name} = [{listed}]`"),
                _ => format!("`{name} = [{listed}, …]`"),
            }
        };
        let parts: Vec<String> =
            (0..point.len()).filter(|&at| only.is_none_or(|only| only[at])).map(write).collect();
        words::list(parts.iter().map(String::as_str))
    }
}
