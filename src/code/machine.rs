//! Runs code for one chain, until it ends or asks about a new point.

use super::Code;
use super::answers::Answers;
use super::faults::Fault;
use super::instruction::{Filling, Instruction, Register};
use super::memory::{Memory, common_length};
use crate::graph::Op;
use crate::random::Random;
use crate::target::distributions::Distribution;
use crate::{Error, Result, limits};
use std::rc::Rc;

/// What an instruction and a draw count against the budget, where adding two numbers counts 1.
const INSTRUCTION_COST: usize = 8;
const FILL_COST: usize = 8;
const DRAW_COST: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pause {
    Ended,
    /// It waits for [`Answers::tell`].
    Asking,
    /// It has spent what it was allowed.
    Spent,
}

pub struct Machine {
    pub(super) code: Rc<Code>,
    pub(super) memory: Memory,
    pub(super) answers: Answers,
    /// The next instruction.
    pub(super) at: usize,
    /// Operations so far in this run.
    pub(super) spent: usize,
}

impl Machine {
    pub fn new(code: Rc<Code>) -> Machine {
        let mut machine =
            Machine { memory: code.memory.clone(), answers: Answers::new(&code), at: 0, spent: 0, code };
        machine.reset();
        machine
    }

    /// Runs code that has no target from start to end. `inputs` follow [`super::Context::inputs`].
    pub fn run(&mut self, inputs: &[&[f64]], random: &mut Random) -> Result<()> {
        if inputs.len() != self.code.inputs.len() {
            return Err(Error::new("The code needs one value for each of its inputs."));
        }
        self.reset();
        for (&(register, _), values) in self.code.inputs.iter().zip(inputs) {
            self.memory.set(register, values).map_err(|fault| self.explain(fault))?;
        }
        match self.resume(random)? {
            Pause::Ended => Ok(()),
            _ => Err(Error::new("This code needs a target.")),
        }
    }

    /// A variable's value after a run, if it was given one.
    pub fn get(&self, name: &str) -> Option<&[f64]> {
        let (_, register) = self.code.variables.iter().find(|(known, _)| known == name)?;
        self.memory.if_set(*register)
    }

    /// The last line's value after a run. Empty without [`super::Context::has_value`].
    pub fn value(&self) -> &[f64] {
        self.code.value.and_then(|register| self.memory.if_set(register)).unwrap_or(&[])
    }

    /// The operations that the last run took, for a caller with a budget of its own.
    pub fn operations(&self) -> usize {
        self.spent
    }

    /// Forgets the last run. The inputs are still to be set.
    #[inline]
    pub(super) fn reset(&mut self) {
        (self.at, self.spent) = (self.code.entry, 0);
        for &(_, register) in &self.code.variables[self.code.inputs.len()..] {
            self.memory.unset(register);
        }
    }

    #[inline]
    pub(super) fn resume(&mut self, random: &mut Random) -> Result<Pause> {
        match self.advance(random, limits::CODE_OPERATIONS) {
            Ok(Pause::Spent) => Err(self.explain(Fault::Budget)),
            Ok(pause) => Ok(pause),
            Err(fault) => Err(self.explain(fault)),
        }
    }

    /// Goes on while it has spent no more than `allowed`. After a fault, `at` is the instruction at fault.
    pub(super) fn advance(
        &mut self,
        random: &mut Random,
        allowed: usize,
    ) -> std::result::Result<Pause, Fault> {
        use Instruction::*;
        let Machine { code, memory, answers, at, spent } = self;
        let instructions = &code.instructions[..];
        while *spent <= allowed {
            let mut next = *at + 1;
            let cost = match instructions[*at] {
                Add(to, operands) => memory.pair(to, operands, |[a, b]| Op::Add.compute([a, b, b]))?,
                Subtract(to, operands) => {
                    memory.pair(to, operands, |[a, b]| Op::Subtract.compute([a, b, b]))?
                }
                Multiply(to, operands) => {
                    memory.pair(to, operands, |[a, b]| Op::Multiply.compute([a, b, b]))?
                }
                Divide(to, operands) => memory.pair(to, operands, |[a, b]| Op::Divide.compute([a, b, b]))?,
                Apply(to, op, operands) => {
                    (1 + op.cost()) * memory.map(to, operands, |values| compute(op, values))?
                }
                Copy(to, from) => memory.pair(to, [from; 2], |[a, _]| a)?,
                Reduce(to, reduction, from) => {
                    let values = memory.get(from);
                    let (length, result) = (values.len(), reduction.over(values.iter().copied()));
                    memory.set_number(to, result);
                    length
                }
                Length(to, from) => {
                    memory.set_number(to, memory.get(from).len() as f64);
                    0
                }
                Join(to, ref parts) => join(memory, to, parts)?,
                Range(to, ends) => range(memory, to, ends)?,
                Index { to, vector, indices } => index(memory, to, vector, indices)?,
                Store { vector, indices, values } => store(memory, vector, indices, values)?,
                Fill { to, count, with } => FILL_COST * fill(memory, to, count, with, random)?,
                Draw(to, distribution, ref operands) => draw(memory, to, distribution, operands, random)?,
                Ask { to, point, gradient } => match answers.ask(memory, &code.inputs, point, gradient)? {
                    Some(answer) => memory.set(to, answer).map(|()| INSTRUCTION_COST + answers.dimension)?,
                    None => return Ok(Pause::Asking),
                },
                CheckSet(variable) => memory.if_set(variable).map(|_| 0).ok_or(Fault::Unset(variable))?,
                CheckLength(variable, length) if memory.place(variable).1 == length => 0,
                CheckLength(variable, length) => return Err(Fault::Resized(variable, length as u32)),
                Jump(to) => {
                    next = to;
                    0
                }
                Branch { condition, when, to } => {
                    let &[truth] = memory.get(condition) else { return Err(Fault::Condition(condition)) };
                    next = if (truth != 0.0) == when { to } else { next };
                    0
                }
                Next { variable, passes, ends, exit } => {
                    let ([first, last], done) = (range_ends(memory, ends)?, memory.get(passes)[0]);
                    if first + done <= last {
                        memory.set_number(passes, done + 1.0);
                        memory.set_number(variable, first + done);
                    } else {
                        next = exit;
                    }
                    0
                }
                Stop => return Ok(Pause::Ended),
            };
            *spent += INSTRUCTION_COST + cost;
            *at = next;
        }
        Ok(Pause::Spent)
    }
}

/// Not inlined, so that there is one copy of every operation.
#[inline(never)]
pub(super) fn compute(op: Op, operands: [f64; 3]) -> f64 {
    op.compute(operands)
}

/// The work done, or why it could not be.
type Written = std::result::Result<usize, Fault>;

fn join(memory: &mut Memory, to: Register, parts: &[Register]) -> Written {
    let total = parts.iter().fold(0usize, |total, &part| total.saturating_add(memory.place(part).1));
    let mut end = memory.resize(to, total)?;
    for &part in parts {
        let (start, length) = memory.place(part);
        match length {
            1 => memory.numbers[end] = memory.numbers[start],
            _ => memory.numbers.copy_within(start..start + length, end),
        }
        end += length;
    }
    Ok(total + parts.len())
}

/// The last end need not be whole, so that a slider can give it.
#[inline]
fn range_ends(memory: &Memory, ends: [Register; 2]) -> std::result::Result<[f64; 2], Fault> {
    match (memory.get(ends[0]), memory.get(ends[1])) {
        (&[first], &[last]) if first - first.floor() == 0.0 && !last.is_nan() => Ok([first, last]),
        _ => Err(Fault::Range(ends)),
    }
}

fn range(memory: &mut Memory, to: Register, ends: [Register; 2]) -> Written {
    let [first, last] = range_ends(memory, ends)?;
    let length = (last - first + 1.0) as usize;
    let start = memory.resize(to, length)?;
    (0..length).for_each(|at| memory.numbers[start + at] = first + at as f64);
    Ok(length)
}

/// Where an element of `vector` is, given where its index is.
#[inline]
fn element(memory: &Memory, vector: Register, index_at: usize) -> Written {
    let ((start, length), index) = (memory.place(vector), memory.numbers[index_at]);
    let whole = index as usize;
    if whole as f64 == index && (1..=length).contains(&whole) {
        Ok(start + whole - 1)
    } else {
        Err(Fault::Index { vector, index_at: index_at as u32 })
    }
}

fn index(memory: &mut Memory, to: Register, vector: Register, indices: Register) -> Written {
    let (first, count) = memory.place(indices);
    let start = memory.resize(to, count)?;
    for at in 0..count {
        memory.numbers[start + at] = memory.numbers[element(memory, vector, first + at)?];
    }
    Ok(3 * count)
}

fn store(memory: &mut Memory, vector: Register, indices: Register, values: Register) -> Written {
    let ((first, count), (start, length)) = (memory.place(indices), memory.place(values));
    if length != 1 && length != count {
        return Err(Fault::Store { places: count as u32, values: length as u32 });
    }
    for at in 0..count {
        let place = element(memory, vector, first + at)?;
        memory.numbers[place] = memory.numbers[start + at.min(length - 1)];
    }
    Ok(3 * count)
}

#[inline]
fn fill(memory: &mut Memory, to: Register, count: Register, with: Filling, random: &mut Random) -> Written {
    let length = match *memory.get(count) {
        [length] if length >= 0.0 && length == length.floor() => length as usize,
        _ => return Err(Fault::Count(count)),
    };
    let start = memory.resize(to, length)?;
    for value in &mut memory.numbers[start..start + length] {
        *value = match with {
            Filling::Uniform => random.uniform(),
            Filling::Normal => random.normal(),
            Filling::Zeros => 0.0,
            Filling::Ones => 1.0,
        };
    }
    Ok(length)
}

fn draw(
    memory: &mut Memory,
    to: Register,
    law: &Distribution,
    operands: &[Register],
    random: &mut Random,
) -> Written {
    let length = common_length(operands.iter().map(|&operand| memory.place(operand).1))?;
    let start = memory.resize(to, length)?;
    let mut cost = 0;
    for at in 0..length {
        let mut values = [0.0; 4];
        for (value, &operand) in values.iter_mut().zip(operands) {
            let elements = memory.get(operand);
            *value = elements[at.min(elements.len() - 1)];
        }
        let drawn = if values[0] == 0.0 { f64::NAN } else { law.draw(random, &values[1..]) };
        memory.numbers[start + at] = drawn;
        // A count is drawn by halving, in about as many rounds as it has binary digits.
        let rounds = if law.is_discrete() {
            libm::ilogb(drawn.max(values[1]).clamp(2.0, f64::MAX).max(2.0))
        } else {
            1
        };
        cost += DRAW_COST * rounds as usize;
        if cost > limits::CODE_OPERATIONS {
            return Err(Fault::Budget);
        }
    }
    Ok(cost)
}
