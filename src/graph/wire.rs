//! The emitting back end: arithmetic on a [`Wire`] writes WebAssembly SIMD instructions.

use super::Op;
use crate::math::lanes::{Lanes, MANTISSA_BITS, Routine};
use std::cell::RefCell;
use std::collections::HashMap;
use std::ops;
use wasm_encoder::{BlockType, InstructionSink, MemArg, ValType};

/// The function's first parameter: the address of its workspace.
pub const WORKSPACE: u32 = 0;

/// This many constants are loaded once. An engine repeats a load wherever it is written, and spills what it loads.
const HELD_CONSTANTS: usize = 96;

pub fn offset(bytes: usize) -> MemArg {
    MemArg { offset: bytes as u64, align: 2, target: Default::default(), ordering: None }
}

/// The function being written.
#[derive(Default)]
pub struct Code {
    pub bytes: Vec<u8>,
    /// The workspace's first contents: scratch space, then constants and tables of indices.
    pub workspace: Vec<u64>,
    constants: HashMap<u64, Place>,
    /// Instructions that load the first constants into locals, and the next such local.
    pub prologue: Vec<u8>,
    constant_local: u32,
    /// Vectors computed side by side. Interleaving two hides the latency of exp and log.
    pub pairs: u32,
    /// The next free vector local, and the end of those ever used.
    pub free_local: u32,
    pub locals_end: u32,
    /// The functions that the module imports, in order.
    pub routines: Vec<Routine>,
}

impl Code {
    pub fn new(pairs: u32, first_local: u32) -> Code {
        let free_local = first_local + HELD_CONSTANTS as u32;
        Code { pairs, free_local, locals_end: free_local, constant_local: first_local, ..Code::default() }
    }

    pub fn sink(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.bytes)
    }

    pub fn reserve_locals(&mut self) -> u32 {
        self.free_local += self.pairs;
        self.locals_end = self.locals_end.max(self.free_local);
        self.free_local - self.pairs
    }

    fn import(&mut self, routine: Routine) -> u32 {
        if !self.routines.contains(&routine) {
            self.routines.push(routine);
        }
        self.routines.iter().take_while(|&&known| known != routine).count() as u32
    }

    fn constant(&mut self, bits: u64) -> Place {
        if let Some(&place) = self.constants.get(&bits) {
            return place;
        }
        let at = self.table([bits]);
        let mut place = Place::Constant(at);
        if self.constants.len() < HELD_CONSTANTS {
            place = Place::Shared(self.constant_local);
            InstructionSink::new(&mut self.prologue)
                .local_get(WORKSPACE)
                .v128_load64_splat(offset(at))
                .local_set(self.constant_local);
            self.constant_local += 1;
        }
        self.constants.insert(bits, place);
        place
    }

    /// Appends to the workspace and returns the offset in bytes.
    pub fn table(&mut self, words: impl IntoIterator<Item = u64>) -> usize {
        let at = 8 * self.workspace.len();
        self.workspace.extend(words);
        at
    }

    /// Each index is stored as its offset in bytes.
    pub fn index_table(&mut self, indices: &[u32]) -> usize {
        self.table(indices.iter().map(|&index| 8 * u64::from(index)))
    }
}

#[derive(Clone, Copy)]
enum Place {
    /// The first of `pairs` consecutive locals.
    Locals(u32),
    /// One local for every pair.
    Shared(u32),
    /// An offset in the workspace. Engines build vector literals far more slowly than they load them.
    Constant(usize),
}

/// One value for each of the points, or elements, being evaluated together.
#[derive(Clone, Copy)]
pub struct Wire<'c> {
    code: &'c RefCell<Code>,
    place: Place,
    /// Its bits, if it is a constant.
    known: Option<u64>,
}

impl<'c> Wire<'c> {
    pub fn locals(code: &'c RefCell<Code>, first: u32) -> Self {
        Wire { code, place: Place::Locals(first), known: None }
    }

    pub fn shared(code: &'c RefCell<Code>, local: u32) -> Self {
        Wire { code, place: Place::Shared(local), known: None }
    }

    // Out of line, since it holds every operation's code.
    #[inline(never)]
    pub fn apply(op: Op, operands: Vec<Self>) -> Self {
        op.compute(std::array::from_fn(|which| operands[which.min(operands.len() - 1)]))
    }

    pub fn copy_to(self, first_local: u32) {
        let mut writing = self.code.borrow_mut();
        for pair in 0..writing.pairs {
            self.push(&mut writing.sink(), pair);
            writing.sink().local_set(first_local + pair);
        }
    }

    pub fn constant(code: &'c RefCell<Code>, bits: u64) -> Self {
        Wire { code, place: code.borrow_mut().constant(bits), known: Some(bits) }
    }

    /// A new value. `write` leaves the vector for the given pair on the stack.
    pub fn new(code: &'c RefCell<Code>, write: impl Fn(&mut InstructionSink, u32)) -> Self {
        let mut writing = code.borrow_mut();
        let first = writing.reserve_locals();
        for pair in 0..writing.pairs {
            write(&mut writing.sink(), pair);
            writing.sink().local_set(first + pair);
        }
        Wire::locals(code, first)
    }

    pub fn push(self, sink: &mut InstructionSink, pair: u32) {
        match self.place {
            Place::Locals(first) => sink.local_get(first + pair),
            Place::Shared(local) => sink.local_get(local),
            Place::Constant(at) => sink.local_get(WORKSPACE).v128_load64_splat(offset(at)),
        };
    }

    fn instruction(operands: &[Self], write: impl Fn(&mut InstructionSink)) -> Self {
        Wire::new(operands[0].code, |sink, pair| {
            operands.iter().for_each(|operand| operand.push(sink, pair));
            write(sink);
        })
    }
}

macro_rules! instruction {
    ($operands:expr, $($call:tt)*) => {
        Wire::instruction(&$operands, |sink| {
            sink.$($call)*;
        })
    };
}

impl Lanes for Wire<'_> {
    type Mask = Self;

    fn number(self, value: f64) -> Self {
        Wire::constant(self.code, value.to_bits())
    }
    fn abs(self) -> Self {
        instruction!([self], f64x2_abs())
    }
    fn sqrt(self) -> Self {
        instruction!([self], f64x2_sqrt())
    }
    fn floor(self) -> Self {
        instruction!([self], f64x2_floor())
    }
    fn less(self, other: Self) -> Self {
        instruction!([self, other], f64x2_lt())
    }
    fn at_most(self, other: Self) -> Self {
        instruction!([self, other], f64x2_le())
    }
    fn equals(self, other: Self) -> Self {
        match self.known.zip(other.known) {
            Some((a, b)) if f64::from_bits(a) == f64::from_bits(b) => Wire::constant(self.code, u64::MAX),
            _ => instruction!([self, other], f64x2_eq()),
        }
    }
    fn choose(mask: Self, yes: Self, no: Self) -> Self {
        // A general choice is three machine instructions.
        match (mask.known, yes.known, no.known) {
            (Some(u64::MAX), ..) => yes,
            (_, Some(0), _) => instruction!([no, mask], v128_andnot()),
            (_, _, Some(0)) => instruction!([yes, mask], v128_and()),
            _ => instruction!([yes, no, mask], v128_bitselect()),
        }
    }
    fn lesser_of(self, other: Self) -> Self {
        instruction!([self, other], f64x2_pmin())
    }
    fn greater_of(self, other: Self) -> Self {
        instruction!([self, other], f64x2_pmax())
    }
    fn and_bits(self, bits: u64) -> Self {
        instruction!([self, Wire::constant(self.code, bits)], v128_and())
    }
    fn or_bits(self, bits: u64) -> Self {
        instruction!([self, Wire::constant(self.code, bits)], v128_or())
    }
    fn shift_up(self) -> Self {
        instruction!([self], i32_const(MANTISSA_BITS as i32).i64x2_shl())
    }
    fn shift_down(self) -> Self {
        instruction!([self], i32_const(MANTISSA_BITS as i32).i64x2_shr_u())
    }

    fn call(self, routine: Routine, second: Self) -> Self {
        let import = self.code.borrow_mut().import(routine);
        Wire::new(self.code, |sink, pair| push_call(sink, pair, import, [self, second]))
    }

    fn call_where(self, rare: Self, routine: Routine, usual: Self) -> Self {
        let import = self.code.borrow_mut().import(routine);
        Wire::new(self.code, |sink, pair| {
            rare.push(sink, pair);
            sink.v128_any_true().if_(BlockType::Result(ValType::V128));
            push_call(sink, pair, import, [self, self]);
            [usual, rare].iter().for_each(|operand| operand.push(sink, pair));
            sink.v128_bitselect().else_();
            usual.push(sink, pair);
            sink.end();
        })
    }
}

fn push_call(sink: &mut InstructionSink, pair: u32, import: u32, operands: [Wire; 2]) {
    operands[0].push(sink, pair);
    for lane in 0..2 {
        for operand in operands {
            operand.push(sink, pair);
            sink.f64x2_extract_lane(lane);
        }
        sink.call(import).f64x2_replace_lane(lane);
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $instruction:ident),*) => {$(
        impl ops::$trait for Wire<'_> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                instruction!([self, other], $instruction())
            }
        }

        impl ops::$trait<f64> for Wire<'_> {
            type Output = Self;
            fn $method(self, other: f64) -> Self {
                ops::$trait::$method(self, self.number(other))
            }
        }
    )*};
}

operators!(Add add f64x2_add, Sub sub f64x2_sub, Mul mul f64x2_mul, Div div f64x2_div);

impl ops::Neg for Wire<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        instruction!([self], f64x2_neg())
    }
}
