//! Follows one run an instruction at a time, and notes the value that each line gives.

use super::faults::in_words;
use super::instruction::Register;
use super::machine::Pause;
use super::{Code, Machine};
use crate::language::syntax::Operator;
use crate::random::Random;
use crate::{Result, limits};

/// The elements of a vector that are noted.
const SHOWN: usize = 6;

/// Something worth showing, once the instruction numbered `after` has run.
pub struct Note {
    pub after: usize,
    pub line: usize,
    /// Empty for a condition.
    pub name: String,
    pub register: Register,
    /// The test and its two sides, for a condition that is a comparison.
    pub comparison: Option<(Operator, [Register; 2])>,
}

/// The last value that a line gave to a variable, or that its condition had.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Noted {
    pub line: usize,
    /// Empty for a condition.
    pub name: String,
    /// The first few elements. A comparison's truth is followed by its two sides.
    pub values: Vec<f64>,
    pub length: usize,
    /// How often the line ran.
    pub times: usize,
    /// The value in words, such as `y = (0.31, −1.2)` or `0.3 < 0.5: true`.
    pub words: String,
}

pub struct Trace {
    /// One for each of the code's notes.
    noted: Vec<Noted>,
    /// For each instruction, the first of the notes that follow it or a later one.
    first_note: Vec<usize>,
}

impl Trace {
    pub fn new(code: &Code) -> Trace {
        let blank = |note: &Note| Noted { line: note.line, name: note.name.clone(), ..Noted::default() };
        let first = |at| code.notes.partition_point(|note| note.after < at);
        Trace {
            noted: code.notes.iter().map(blank).collect(),
            first_note: (0..=code.instructions.len()).map(first).collect(),
        }
    }

    /// Does what [`Machine::resume`] does.
    pub fn follow(&mut self, machine: &mut Machine, random: &mut Random) -> Result<Pause> {
        while machine.spent <= limits::CODE_OPERATIONS {
            let at = machine.at;
            match machine.advance(random, machine.spent).map_err(|fault| machine.explain(fault))? {
                Pause::Spent => {}
                pause => return Ok(pause),
            }
            for which in self.first_note[at]..self.first_note[at + 1] {
                let note = &machine.code.notes[which];
                let values = machine.memory.get(note.register);
                let noted = &mut self.noted[which];
                noted.values.clear();
                noted.values.extend(values.iter().take(SHOWN));
                let sides = note.comparison.iter().flat_map(|(_, sides)| sides);
                noted.values.extend(sides.flat_map(|&side| machine.memory.get(side).first()));
                (noted.length, noted.times) = (values.len(), noted.times + 1);
            }
        }
        machine.resume(random)
    }

    pub fn values(mut self, code: &Code) -> Vec<Noted> {
        for (noted, note) in self.noted.iter_mut().zip(&code.notes) {
            noted.words = match (&*noted.name, &noted.values[..], note.comparison) {
                ("", &[truth, left, right], Some((test, _))) => {
                    let side = |value| crate::words::precisely(value, 100.0 * (left - right));
                    format!("{} {} {}: {}", side(left), symbol(test), side(right), truth != 0.0)
                }
                ("", &[truth], _) => (truth != 0.0).to_string(),
                (name, values, _) => format!("{name} = {}", in_words(values)),
            };
        }
        self.noted.retain(|noted| noted.times > 0);
        self.noted
    }
}

fn symbol(test: Operator) -> &'static str {
    match test {
        Operator::Less => "<",
        Operator::LessOrEqual => "≤",
        Operator::Greater => ">",
        Operator::GreaterOrEqual => "≥",
        Operator::Equal => "=",
        _ => "≠",
    }
}
