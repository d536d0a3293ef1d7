//! Writes a program as a WebAssembly module whose SIMD lanes run over the elements of one point's vectors.

use super::{GROUP, pairwise};
use crate::graph::module::{ARRAYS, COUNT, Module, PARAMETERS, assemble};
use crate::graph::schedule::{Pass, Schedule, Task};
use crate::graph::wire::{Code, WORKSPACE, Wire, offset};
use crate::graph::{Id, Indices, Node, Program, Reduction};
use std::cell::{Cell, RefCell};
use wasm_encoder::{BlockType, InstructionSink};

/// Eight times the index of the group's first element.
const ELEMENT: u32 = PARAMETERS;
const ADDRESS: u32 = PARAMETERS + 1;
const VECTORS: u32 = PARAMETERS + 2;

struct Emitter<'a> {
    program: &'a Program,
    schedule: &'a Schedule,
    code: &'a RefCell<Code>,
    /// The elements in the group being written. A pair with only one holds it in both lanes, as a single number does.
    lanes: Cell<u32>,
    locals: Vec<u32>,
    memory: Vec<usize>,
}

pub fn emit(program: &Program) -> Module {
    let (schedule, mut code) = (Schedule::new(program), Code::new(1, VECTORS));
    let (mut locals, mut memory) = (vec![0; program.nodes.len()], vec![0; program.nodes.len()]);
    for (id, node, length) in program.steps() {
        code.pairs = length.min(GROUP).div_ceil(2) as u32;
        match node {
            Node::Constant(bits) => memory[id] = code.table(bits.iter().copied()),
            _ => locals[id] = code.reserve_locals(),
        }
        if schedule.stored[id] {
            memory[id] = code.table(std::iter::repeat_n(0, length));
        }
    }
    let code = RefCell::new(code);
    Emitter { program, schedule: &schedule, code: &code, lanes: Cell::new(1), locals, memory }.function();
    assemble(code.into_inner(), VECTORS)
}

impl<'a> Emitter<'a> {
    fn write(&self, instructions: &dyn Fn(&mut InstructionSink)) {
        instructions(&mut self.code.borrow_mut().sink());
    }

    fn set_lanes(&self, lanes: usize) {
        self.lanes.set(lanes as u32);
        self.code.borrow_mut().pairs = lanes.div_ceil(2) as u32;
    }

    fn function(&self) {
        self.write(&|sink| _ = sink.loop_(BlockType::Empty));
        for (id, node, length) in self.program.steps() {
            self.set_lanes(1);
            match node {
                Node::Reduce(reduction, _) => {
                    self.assign(id, Wire::constant(self.code, reduction.identity().to_bits()))
                }
                Node::Scatter { .. } => self.each_group(length, &|| {
                    self.store(WORKSPACE, self.memory[id], Wire::constant(self.code, 0));
                }),
                _ => {}
            }
        }
        for (&pass, tasks) in &self.schedule.passes {
            self.each_group(pass.length, &|| tasks.iter().for_each(|&task| self.task(pass, task)));
            self.set_lanes(1);
            tasks.iter().for_each(|&task| self.join_lanes(task));
        }
        let [first, second] = self.program.widths();
        self.write(&|sink| {
            for (array, width) in (ARRAYS..).zip([self.program.dimension, first, second]) {
                sink.local_get(array).i32_const(8 * width as i32).i32_add().local_set(array);
            }
            sink.local_get(COUNT).i32_const(1).i32_sub().local_tee(COUNT).br_if(0).end().end();
        });
    }

    /// A loop over the full groups, then the body once more for what is left.
    fn each_group(&self, length: usize, body: &dyn Fn()) {
        self.write(&|sink| _ = sink.i32_const(0).local_set(ELEMENT));
        if length >= GROUP {
            self.set_lanes(GROUP);
            self.write(&|sink| _ = sink.loop_(BlockType::Empty));
            body();
            self.write(&|sink| {
                sink.local_get(ELEMENT).i32_const(8 * GROUP as i32).i32_add().local_tee(ELEMENT);
                sink.i32_const(8 * (length - length % GROUP) as i32).i32_lt_u().br_if(0).end();
            });
        }
        if !length.is_multiple_of(GROUP) {
            self.set_lanes(length % GROUP);
            body();
        }
    }

    fn task(&self, pass: Pass, task: Task) {
        let temporaries = self.code.borrow().free_local;
        match task {
            Task::Compute(id) => match self.program.node(id) {
                Node::Reduce(reduction, source) => self.accumulate(id, *reduction, self.read(*source, pass)),
                node => {
                    let value = self.compute(node, pass);
                    self.assign(id, value);
                    if self.schedule.stored[id] {
                        self.store(WORKSPACE, self.memory[id], value);
                    }
                }
            },
            Task::Deposit { scatter, source } => {
                let Node::Scatter { sources, .. } = self.program.node(scatter) else { unreachable!() };
                self.deposit(self.memory[scatter], &sources[source].1, self.read(sources[source].0, pass));
            }
            Task::Write { output, column, node } => {
                self.store(ARRAYS + 1 + output as u32, 8 * column, self.read(node, pass));
            }
        }
        self.code.borrow_mut().free_local = temporaries;
    }

    fn compute(&self, node: &Node, pass: Pass) -> Wire<'a> {
        match node {
            Node::Input { start, .. } => self.load(ARRAYS, 8 * start),
            Node::Apply(op, operands) => {
                Wire::apply(*op, operands.iter().map(|&operand| self.read(operand, pass)).collect())
            }
            Node::Gather(source, _) if self.program.length(*source) == 1 => self.read(*source, pass),
            Node::Gather(source, indices) if is_consecutive(indices) => {
                self.load(WORKSPACE, self.memory[*source] + 8 * indices[0] as usize)
            }
            Node::Gather(source, indices) => {
                let (table, at) = (self.code.borrow_mut().index_table(indices), offset(self.memory[*source]));
                Wire::new(self.code, |sink, pair| {
                    indexed_address(sink, table, (2 * pair + 1).min(self.lanes.get() - 1));
                    indexed_address(sink, table, 2 * pair);
                    sink.v128_load64_splat(at).v128_load64_lane(at, 1);
                })
            }
            _ => unreachable!("these have no task of their own"),
        }
    }

    fn read(&self, id: Id, pass: Pass) -> Wire<'a> {
        match (self.program.node(id), self.program.length(id)) {
            (Node::Constant(bits), 1) => Wire::constant(self.code, bits[0]),
            (_, 1) => Wire::shared(self.code, self.locals[id]),
            _ if self.schedule.home[id] == Some(pass) => Wire::locals(self.code, self.locals[id]),
            _ => self.load(WORKSPACE, self.memory[id]),
        }
    }

    fn assign(&self, id: Id, value: Wire) {
        value.copy_to(self.locals[id]);
    }

    fn is_full(&self, pair: u32) -> bool {
        2 * pair + 1 < self.lanes.get()
    }

    fn load(&self, base: u32, start: usize) -> Wire<'a> {
        Wire::new(self.code, |sink, pair| {
            let at = offset(start + 16 * pair as usize);
            sink.local_get(base).local_get(ELEMENT).i32_add();
            _ = if self.is_full(pair) { sink.v128_load(at) } else { sink.v128_load64_splat(at) };
        })
    }

    fn store(&self, base: u32, start: usize, value: Wire) {
        self.write(&|sink| {
            for pair in 0..self.lanes.get().div_ceil(2) {
                let at = offset(start + 16 * pair as usize);
                sink.local_get(base).local_get(ELEMENT).i32_add();
                value.push(sink, pair);
                _ = if self.is_full(pair) { sink.v128_store(at) } else { sink.v128_store64_lane(at, 0) };
            }
        });
    }

    /// One element at a time, since two may land in the same place.
    fn deposit(&self, start: usize, indices: &Indices, value: Wire) {
        let table = self.code.borrow_mut().index_table(indices);
        self.write(&|sink| {
            for lane in 0..self.lanes.get() {
                indexed_address(sink, table, lane);
                sink.local_tee(ADDRESS).local_get(ADDRESS).f64_load(offset(start));
                value.push(sink, lane / 2);
                sink.f64x2_extract_lane((lane % 2) as u8).f64_add().f64_store(offset(start));
            }
        });
    }

    /// In the order of [`super::reduce`].
    fn accumulate(&self, id: Id, reduction: Reduction, value: Wire<'a>) {
        let lanes = self.lanes.get();
        let full: Vec<bool> = (0..lanes.div_ceil(2)).map(|pair| self.is_full(pair)).collect();
        self.set_lanes(2);
        let pair = |(pair, is_full): (u32, bool)| {
            Wire::new(self.code, |sink, _| {
                value.push(sink, pair);
                if !is_full {
                    sink.f64_const(reduction.identity().into()).f64x2_replace_lane(1);
                }
            })
        };
        let group = pairwise(&(0..).zip(full).map(pair).collect::<Vec<_>>(), &|a, b| reduction.combine(a, b));
        self.assign(id, reduction.combine(Wire::shared(self.code, self.locals[id]), group));
        self.set_lanes(lanes as usize);
    }

    /// Turns a finished reduction's two running values into one number.
    fn join_lanes(&self, task: Task) {
        let Task::Compute(id) = task else { return };
        let Node::Reduce(reduction, _) = self.program.node(id) else { return };
        let [even, odd] = [0, 1].map(|lane| {
            Wire::new(self.code, |sink, _| {
                _ = sink.local_get(self.locals[id]).f64x2_extract_lane(lane).f64x2_splat()
            })
        });
        self.assign(id, reduction.combine(even, odd));
    }
}

fn is_consecutive(indices: &Indices) -> bool {
    indices.array_windows().all(|&[index, next]| next == index + 1)
}

/// Pushes the workspace's address plus the offset that `table` holds for one element of the group.
fn indexed_address(sink: &mut InstructionSink, table: usize, lane: u32) {
    sink.local_get(WORKSPACE).local_get(ELEMENT).i32_add().i32_load(offset(table + 8 * lane as usize));
    sink.local_get(WORKSPACE).i32_add();
}
