//! Students' own code: the formula language with assignment, branches, loops and random numbers.
//!
//! Text compiles to [`Code`], a list of instructions on registers that each hold a vector. A
//! [`Machine`] runs it exactly as written, and pauses when it asks about the target, so that a
//! [`Batch`] can answer many chains' questions together.
//!
//! ```ignore
//! let context = Context { inputs: vec![Variable::any("t")], has_value: true, ..Context::default() };
//! let mut machine = Machine::new(Code::compile("exp(t)/sum(exp(t))", &context)?);
//! machine.run(&[&[1.0, 2.0]], &mut random)?;
//! machine.value();
//! ```

mod answers;
mod batch;
mod calls;
mod commands;
mod compiler;
mod expressions;
mod faults;
mod instruction;
mod lookup;
mod machine;
mod memory;
mod trace;

pub use batch::{Batch, Watched};
pub use calls::{Signature, signatures};
pub use machine::Machine;
pub use trace::Noted;

use crate::error::{Result, Span};
use crate::language::parse_code;
use crate::language::syntax::Command;
use crate::target::{Given, Slider};
use instruction::{Call, Instruction, Loop, Register};
use memory::Memory;
use std::rc::Rc;

/// A name that has a value when the code starts, and that the code may assign.
#[derive(Clone)]
pub struct Variable {
    pub name: String,
    /// The length that it has to keep, if any.
    pub length: Option<usize>,
}

impl Variable {
    pub fn any(name: &str) -> Variable {
        Variable { name: name.into(), length: None }
    }

    pub fn of_length(name: &str, length: usize) -> Variable {
        Variable { name: name.into(), length: Some(length) }
    }
}

/// What code may use. Names are [canonical](crate::language::canonical_name).
#[derive(Clone, Default)]
pub struct Context<'a> {
    /// Their values are given to each run, in this order.
    pub inputs: Vec<Variable>,
    /// Values that are the same in every run. Of two with one name, the first counts.
    pub constants: Vec<(String, Vec<f64>)>,
    /// Data columns, which come after the constants, and values for the code's sliders.
    pub given: Option<&'a Given>,
    /// Functions that the code may not call. It may define its own with these names.
    pub forbid: Vec<String>,
    /// What to add on being asked for one of these names, which have no value here.
    pub advice: Vec<(String, String)>,
    /// Whether there are `rand`, `randn` and `NAME_rng`.
    pub has_random: bool,
    /// Whether there are `logp` and `grad`. Such code is run by a [`Batch`].
    pub has_target: bool,
    /// Whether the last line gives a [value](Machine::value), as a bare expression or an assignment.
    pub has_value: bool,
}

/// What an editor can offer.
#[derive(serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Vocabulary {
    pub functions: Vec<Signature>,
    pub values: Vec<String>,
}

impl Context<'_> {
    pub fn vocabulary(&self) -> Vocabulary {
        Vocabulary { functions: signatures(self), values: self.value_names().map(String::from).collect() }
    }

    /// The names that have values before the code starts.
    pub fn value_names(&self) -> impl Iterator<Item = &str> {
        let data = self.given.iter().flat_map(|given| given.data.keys());
        let names =
            self.inputs.iter().map(|input| &input.name).chain(self.constants.iter().map(|(name, _)| name));
        names.chain(data).map(|name| &**name).chain(["pi", "inf", "true", "false"])
    }
}

#[derive(Default)]
pub struct Code {
    instructions: Vec<Instruction>,
    /// Where each instruction comes from.
    spans: Vec<Span>,
    entry: usize,
    /// The registers before any run, with the constants in place.
    memory: Memory,
    inputs: Vec<(Register, Option<usize>)>,
    /// The inputs come first.
    variables: Vec<(String, Register)>,
    value: Option<Register>,
    loops: Vec<Loop>,
    /// Inner calls come before those around them.
    own_calls: Vec<Call>,
    notes: Vec<trace::Note>,
    /// The names read on each line, for an error to show.
    reads: Vec<(usize, String, Register)>,
    calls: Vec<String>,
    pub sliders: Vec<Slider>,
}

impl Code {
    pub fn compile(text: &str, context: &Context) -> Result<Rc<Code>> {
        Code::from_commands(&parse_code(text)?, context)
    }

    pub fn from_commands(commands: &[Command], context: &Context) -> Result<Rc<Code>> {
        compiler::compile(commands, context).map(Rc::new)
    }

    /// Whether the code calls this built-in function anywhere.
    pub fn calls(&self, function: &str) -> bool {
        self.calls.iter().any(|called| called == function)
    }

    /// Whether the code assigns this name anywhere.
    pub fn assigns(&self, name: &str) -> bool {
        self.notes.iter().any(|note| note.name == name)
    }

    /// Whether the code reads this name anywhere.
    pub fn reads(&self, name: &str) -> bool {
        self.reads.iter().any(|(_, read, _)| read == name)
    }
}
