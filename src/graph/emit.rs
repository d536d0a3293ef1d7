//! Writes a program as a WebAssembly module whose SIMD lanes run over points.

use super::module::{ARRAYS, COUNT, Module, assemble};
use super::schedule::{Pass, Schedule, Task};
use super::wire::{Code, WORKSPACE, Wire, offset};
use super::{Id, Node, Program};
use std::cell::RefCell;
use wasm_encoder::{BlockType, InstructionSink};

/// The first point of the group being evaluated.
const POINT: u32 = 5;
/// Eight times the index of the element that a loop is at.
const ELEMENT: u32 = 6;
const ADDRESS: u32 = 7;
/// Repeats still to do.
const LEFT: u32 = 8;
/// For each array, the address of each lane's row.
const ROWS: u32 = 9;
const MOST_LANES: u32 = 8;
const VECTORS: u32 = ROWS + 3 * MOST_LANES;

/// Beyond this many nodes, interleaving would make the stack frame too large.
const MOST_NODES_INTERLEAVED: usize = 1_000;

struct Emitter<'a> {
    program: &'a Program,
    schedule: &'a Schedule,
    code: &'a RefCell<Code>,
    pairs: u32,
    /// Each node's own locals, which outlive the temporaries of one operation.
    locals: Vec<u32>,
    /// Each vector's offset in the workspace, if it has one.
    memory: Vec<usize>,
    /// For a program that repeats, where its inputs are between repeats.
    carried: Vec<Carried>,
}

/// A single number stays in `locals`, and a vector at the offset `memory`.
#[derive(Clone, Copy)]
struct Carried {
    start: usize,
    length: usize,
    locals: u32,
    memory: usize,
}

pub fn emit(program: &Program, batch: usize) -> Module {
    if crate::IS_WHOLE && program.over_rows {
        return super::rows::emit(program);
    }
    let pairs = match batch {
        _ if program.steps().count() > MOST_NODES_INTERLEAVED => 1,
        ..=2 => 1,
        // Each repeat waits for the last, so only more points can keep the processor busy.
        16.. if program.repeats > 1 => MOST_LANES / 2,
        _ => 2,
    };
    let schedule = Schedule::new(program);
    let mut code = Code::new(pairs, VECTORS);
    let (mut locals, mut memory) = (vec![0; program.nodes.len()], vec![0; program.nodes.len()]);
    let mut carried = Vec::new();
    for (id, node, length) in program.steps() {
        match node {
            Node::Constant(bits) => memory[id] = code.table(bits.iter().copied()),
            _ => locals[id] = code.reserve_locals(),
        }
        let zeros = || std::iter::repeat_n(0, length * 2 * pairs as usize);
        if schedule.stored[id] {
            memory[id] = code.table(zeros());
        }
        if let (&Node::Input { start, .. }, 2..) = (node, program.repeats) {
            carried.push(Carried {
                start,
                length,
                locals: code.reserve_locals(),
                memory: code.table(zeros()),
            });
        }
    }
    let code = RefCell::new(code);
    Emitter { program, schedule: &schedule, code: &code, pairs, locals, memory, carried }.function();
    assemble(code.into_inner(), VECTORS)
}

impl<'a> Emitter<'a> {
    fn write(&self, instructions: impl FnOnce(&mut InstructionSink)) {
        instructions(&mut self.code.borrow_mut().sink());
    }

    fn function(&self) {
        let lanes = 2 * self.pairs;
        let [first, second] = self.program.widths();
        self.write(|sink| {
            sink.loop_(BlockType::Empty);
            // Lanes past the last point repeat it, so a batch needs no padding.
            for lane in 0..lanes {
                sink.local_get(POINT).i32_const(lane as i32).i32_add().local_tee(ADDRESS);
                sink.local_get(COUNT).i32_const(1).i32_sub();
                sink.local_get(ADDRESS).local_get(COUNT).i32_lt_u().select().local_set(ADDRESS);
                for (array, width) in (0..).zip([self.program.dimension, first, second]) {
                    sink.local_get(ADDRESS)
                        .i32_const(8 * width as i32)
                        .i32_mul()
                        .local_get(ARRAYS + array)
                        .i32_add();
                    sink.local_set(ROWS + array * MOST_LANES + lane);
                }
            }
        });
        if self.program.repeats > 1 {
            self.repeated_body()
        } else {
            self.body()
        }
        self.write(|sink| {
            sink.local_get(POINT).i32_const(lanes as i32).i32_add().local_tee(POINT);
            sink.local_get(COUNT).i32_lt_u().br_if(0).end().end();
        });
    }

    fn body(&self) {
        self.clear_totals();
        for (&pass, tasks) in &self.schedule.passes {
            self.pass(pass, tasks);
        }
    }

    fn repeated_body(&self) {
        for &input in &self.carried {
            self.each_element(input.length, || self.carry(input, self.load_input(input.start)));
        }
        let repeats = self.code.borrow_mut().table([self.program.repeats as u64]);
        self.write(|sink| {
            sink.local_get(WORKSPACE).i32_load(offset(repeats)).local_set(LEFT).loop_(BlockType::Empty);
        });
        self.body();
        self.write(|sink| {
            sink.local_get(LEFT).i32_const(1).i32_sub().local_tee(LEFT).br_if(0).end();
        });
        for &input in self.carried.iter().filter(|input| input.start < self.program.widths()[0]) {
            self.each_element(input.length, || self.write_output(0, input.start, self.recall(input)));
        }
    }

    fn carried_at(&self, column: usize) -> Option<Carried> {
        self.carried.iter().copied().find(|input| input.start == column)
    }

    fn carry(&self, input: Carried, value: Wire) {
        if input.length == 1 { value.copy_to(input.locals) } else { self.store(input.memory, None, value) }
    }

    fn recall(&self, input: Carried) -> Wire<'a> {
        if input.length == 1 { Wire::locals(self.code, input.locals) } else { self.load(input.memory, None) }
    }

    fn load_input(&self, start: usize) -> Wire<'a> {
        Wire::new(self.code, |sink, pair| {
            row_address(sink, 0, 2 * pair + 1);
            row_address(sink, 0, 2 * pair);
            sink.v128_load64_splat(offset(8 * start)).v128_load64_lane(offset(8 * start), 1);
        })
    }

    fn write_output(&self, output: usize, column: usize, value: Wire) {
        self.write(|sink| {
            for lane in 0..2 * self.pairs {
                row_address(sink, 1 + output as u32, lane);
                value.push(sink, lane / 2);
                sink.v128_store64_lane(offset(8 * column), (lane % 2) as u8);
            }
        });
    }

    fn clear_totals(&self) {
        for (id, node, length) in self.program.steps() {
            match node {
                Node::Reduce(reduction, _) => {
                    self.assign(id, Wire::constant(self.code, reduction.identity().to_bits()))
                }
                Node::Scatter { .. } => self
                    .each_element(length, || self.store(self.memory[id], None, Wire::constant(self.code, 0))),
                _ => {}
            }
        }
    }

    fn each_element(&self, length: usize, body: impl FnOnce()) {
        self.write(|sink| {
            sink.i32_const(0).local_set(ELEMENT);
        });
        if length == 1 {
            return body();
        }
        self.write(|sink| {
            sink.loop_(BlockType::Empty);
        });
        body();
        self.write(|sink| {
            sink.local_get(ELEMENT).i32_const(8).i32_add().local_tee(ELEMENT);
            sink.i32_const(8 * length as i32).i32_lt_u().br_if(0).end();
        });
    }

    fn pass(&self, pass: Pass, tasks: &[Task]) {
        self.each_element(pass.length, || {
            for &task in tasks {
                let temporaries = self.code.borrow().free_local;
                self.task(pass, task);
                self.code.borrow_mut().free_local = temporaries;
            }
        });
    }

    fn task(&self, pass: Pass, task: Task) {
        match task {
            Task::Compute(id) => {
                let value = self.compute(id, pass);
                self.assign(id, value);
                if self.schedule.stored[id] {
                    self.store(self.memory[id], None, value);
                }
            }
            Task::Deposit { scatter, source } => {
                let Node::Scatter { sources, .. } = self.program.node(scatter) else { unreachable!() };
                let (source, indices) = &sources[source];
                let table = Some(self.index_table(indices));
                self.store(
                    self.memory[scatter],
                    table,
                    self.load(self.memory[scatter], table) + self.read(*source, pass),
                );
            }
            Task::Write { output, column, node } => match self.carried_at(column) {
                Some(input) => self.carry(input, self.read(node, pass)),
                None => self.write_output(output, column, self.read(node, pass)),
            },
        }
    }

    fn compute(&self, id: Id, pass: Pass) -> Wire<'a> {
        match self.program.node(id) {
            Node::Input { start, .. } => {
                self.carried_at(*start).map_or_else(|| self.load_input(*start), |input| self.recall(input))
            }
            Node::Apply(op, operands) => {
                Wire::apply(*op, operands.iter().map(|&operand| self.read(operand, pass)).collect())
            }
            Node::Reduce(reduction, source) => {
                reduction.combine(Wire::locals(self.code, self.locals[id]), self.read(*source, pass))
            }
            Node::Gather(source, _) if self.program.length(*source) == 1 => self.read(*source, pass),
            Node::Gather(source, indices) => self.load(self.memory[*source], Some(self.index_table(indices))),
            Node::Constant(_) | Node::Scatter { .. } => unreachable!("these have no task of their own"),
        }
    }

    /// The current element of a node.
    fn read(&self, id: Id, pass: Pass) -> Wire<'a> {
        match self.program.node(id) {
            Node::Constant(bits) if bits.len() == 1 => Wire::constant(self.code, bits[0]),
            Node::Constant(_) => Wire::new(self.code, |sink, _| {
                sink.local_get(WORKSPACE)
                    .local_get(ELEMENT)
                    .i32_add()
                    .v128_load64_splat(offset(self.memory[id]));
            }),
            _ if self.program.length(id) == 1 || self.schedule.home[id] == Some(pass) => {
                Wire::locals(self.code, self.locals[id])
            }
            _ => self.load(self.memory[id], None),
        }
    }

    fn assign(&self, id: Id, value: Wire) {
        value.copy_to(self.locals[id]);
    }

    fn index_table(&self, indices: &[u32]) -> usize {
        self.code.borrow_mut().index_table(indices)
    }

    /// Pushes the address of the current element of a stored vector, or of the one that `table` maps it to.
    fn stored_address(&self, sink: &mut InstructionSink, table: Option<usize>) {
        sink.local_get(ELEMENT);
        if let Some(table) = table {
            sink.local_get(WORKSPACE).i32_add().i32_load(offset(table));
        }
        sink.i32_const(2 * self.pairs as i32).i32_mul().local_get(WORKSPACE).i32_add();
    }

    fn load(&self, memory: usize, table: Option<usize>) -> Wire<'a> {
        Wire::new(self.code, |sink, pair| {
            self.stored_address(sink, table);
            sink.v128_load(offset(memory + 16 * pair as usize));
        })
    }

    fn store(&self, memory: usize, table: Option<usize>, value: Wire) {
        self.write(|sink| {
            for pair in 0..self.pairs {
                self.stored_address(sink, table);
                value.push(sink, pair);
                sink.v128_store(offset(memory + 16 * pair as usize));
            }
        });
    }
}

fn row_address(sink: &mut InstructionSink, array: u32, lane: u32) {
    sink.local_get(ROWS + array * MOST_LANES + lane).local_get(ELEMENT).i32_add();
}
