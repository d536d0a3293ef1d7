//! Fuses a program's operations into loops, so that most vectors never reach memory.

use super::{Id, Node, Program};
use std::collections::BTreeMap;

/// Lengths at which a loop is worth splitting. Beyond them, what passes between the parts falls out of the cache.
const SPLIT: std::ops::RangeInclusive<usize> = 64..=16_384;

/// A loop over `length` elements, or straight-line code when that is 1. Passes run in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pass {
    stage: usize,
    pub length: usize,
}

/// What a pass does for one element.
#[derive(Clone, Copy)]
pub enum Task {
    /// Computes the node's element or, for a reduction, takes in one element of its source.
    Compute(Id),
    /// Adds an element of one source into a scatter.
    Deposit {
        scatter: Id,
        source: usize,
    },
    Write {
        output: usize,
        column: usize,
        node: Id,
    },
}

pub struct Schedule {
    pub passes: BTreeMap<Pass, Vec<Task>>,
    /// The pass that produces each node element by element, if one does.
    pub home: Vec<Option<Pass>>,
    /// Vectors that are read outside their home pass, and so need memory.
    pub stored: Vec<bool>,
}

impl Schedule {
    pub fn new(program: &Program) -> Schedule {
        let count = program.nodes.len();
        let mut schedule =
            Schedule { passes: BTreeMap::new(), home: vec![None; count], stored: vec![false; count] };
        // The first stage at which a node can be read in order.
        let mut ready = vec![0; count];
        for (id, node, length) in program.steps() {
            let operands = node.operands();
            let stage = operands.iter().map(|&operand| ready[operand]).max().unwrap_or(0);
            ready[id] = match node {
                Node::Constant(_) => 0,
                // A processor overlaps short chains of operations better than long ones, so a slow one ends its loop.
                Node::Apply(op, _) if program.over_rows && SPLIT.contains(&length) && op.is_slow() => {
                    schedule.stream(program, id, Pass { stage, length }) + 1
                }
                Node::Input { .. } | Node::Apply(..) => schedule.stream(program, id, Pass { stage, length }),
                // Reading out of order must wait until the source is whole.
                Node::Gather(source, _) => {
                    let whole = stage + usize::from(schedule.home[*source].is_some());
                    schedule.stream(program, id, Pass { stage: whole, length })
                }
                Node::Reduce(_, source) => {
                    schedule.add(
                        program,
                        Pass { stage, length: program.length(*source) },
                        Task::Compute(id),
                        &operands,
                    );
                    stage + 1
                }
                Node::Scatter { .. } => {
                    for (position, &source) in operands.iter().enumerate() {
                        let pass = Pass { stage: ready[source], length: program.length(source) };
                        schedule.add(
                            program,
                            pass,
                            Task::Deposit { scatter: id, source: position },
                            &[source],
                        );
                    }
                    schedule.stored[id] = true;
                    stage + 1
                }
            };
        }
        for (output, nodes) in program.outputs.iter().enumerate() {
            let mut column = 0;
            for &node in nodes {
                let pass = Pass { stage: ready[node], length: program.length(node) };
                schedule.add(program, pass, Task::Write { output, column, node }, &[node]);
                column += pass.length;
            }
        }
        schedule
    }

    fn stream(&mut self, program: &Program, id: Id, pass: Pass) -> usize {
        self.home[id] = Some(pass);
        self.add(program, pass, Task::Compute(id), &program.node(id).operands());
        pass.stage
    }

    fn add(&mut self, program: &Program, pass: Pass, task: Task, reads: &[Id]) {
        for &operand in reads {
            self.stored[operand] |=
                program.length(operand) > 1 && self.home[operand].is_some_and(|home| home != pass);
        }
        self.passes.entry(pass).or_default().push(task);
    }
}
