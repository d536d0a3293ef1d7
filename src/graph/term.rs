//! A handle on a node, with the operators and functions that build larger ones.

use super::{Graph, Id, Indices, Node, Op, Reduction, Routine, simplify};
use std::ops;

#[derive(Clone, Copy)]
pub struct Term<'g> {
    pub graph: &'g Graph,
    pub id: Id,
}

/// A term, or a plain number standing for one.
pub trait Operand<'g> {
    fn on(self, graph: &'g Graph) -> Term<'g>;
}

impl<'g> Operand<'g> for Term<'g> {
    fn on(self, _: &'g Graph) -> Term<'g> {
        self
    }
}

impl<'g> Operand<'g> for f64 {
    fn on(self, graph: &'g Graph) -> Term<'g> {
        graph.number(self)
    }
}

macro_rules! binary_methods {
    ($($method:ident => $op:ident),*) => {$(
        pub fn $method(self, other: impl Operand<'g>) -> Self {
            Term::apply(Op::$op, &[self, other.on(self.graph)])
        }
    )*};
}

impl<'g> Term<'g> {
    pub fn node(self) -> Node {
        self.graph.0.borrow().list[self.id].0.clone()
    }

    pub fn length(self) -> usize {
        self.graph.0.borrow().list[self.id].1
    }

    /// The values, if the term does not depend on the point.
    pub fn values(self) -> Option<Vec<f64>> {
        match &self.graph.0.borrow().list[self.id].0 {
            Node::Constant(bits) => Some(bits.iter().map(|&bits| f64::from_bits(bits)).collect()),
            _ => None,
        }
    }

    pub fn is_constant(self) -> bool {
        matches!(self.graph.0.borrow().list[self.id].0, Node::Constant(_))
    }

    /// The value, if the term is a single constant number.
    pub fn as_number(self) -> Option<f64> {
        if self.length() == 1 { self.values().map(|values| values[0]) } else { None }
    }

    /// Operands must be single numbers or vectors of one length.
    pub fn apply(op: Op, operands: &[Self]) -> Self {
        let length = operands.iter().map(|operand| operand.length()).max().unwrap_or(1);
        match simplify::simpler(op, operands, length) {
            Some(simpler) => simpler.spread(length),
            None => operands[0]
                .graph
                .insert(Node::Apply(op, operands.iter().map(|operand| operand.id).collect()), length),
        }
    }

    pub fn map(self, op: Op) -> Self {
        Term::apply(op, &[self])
    }

    pub fn exp(self) -> Self {
        self.map(Op::Exp)
    }

    pub fn log(self) -> Self {
        self.map(Op::Log)
    }

    pub fn square(self) -> Self {
        self * self
    }

    /// log(1 + eˣ)
    pub fn softplus(self) -> Self {
        self.log_add_exp(0.0)
    }

    pub fn pow(self, exponent: impl Operand<'g>) -> Self {
        Term::apply(Op::Call(Routine::Power), &[self, exponent.on(self.graph)])
    }

    pub fn call(self, routine: Routine) -> Self {
        self.map(Op::Call(routine))
    }

    binary_methods!(max => Max, log_add_exp => LogAddExp,
        less => Less, at_most => LessOrEqual, equals => Equal);

    pub fn greater(self, other: impl Operand<'g>) -> Self {
        other.on(self.graph).less(self)
    }

    pub fn at_least(self, other: impl Operand<'g>) -> Self {
        other.on(self.graph).at_most(self)
    }

    pub fn is_finite(self) -> Self {
        self.map(Op::Abs).less(f64::INFINITY)
    }

    /// `yes` where this term is not zero, and `no` elsewhere.
    pub fn choose(self, yes: impl Operand<'g>, no: impl Operand<'g>) -> Self {
        Term::apply(Op::Choose, &[self, yes.on(self.graph), no.on(self.graph)])
    }

    pub fn sum(self) -> Self {
        self.reduce(Reduction::Sum)
    }

    pub fn reduce(self, reduction: Reduction) -> Self {
        match self.values() {
            _ if self.length() == 1 => self,
            Some(values) => self.graph.number(reduction.over(values)),
            None => self.graph.insert(Node::Reduce(reduction, self.id), 1),
        }
    }

    /// Repeats a single number to make a vector.
    pub fn spread(self, length: usize) -> Self {
        if self.length() == length { self } else { self.gather(vec![0; length].into()) }
    }

    /// The elements at `indices`, which count from 0 and must be in range.
    pub fn gather(self, indices: Indices) -> Self {
        if indices.iter().copied().eq(0..self.length() as u32) {
            return self;
        }
        match self.node() {
            Node::Constant(bits) => self
                .graph
                .insert(Node::Constant(indices.iter().map(|&at| bits[at as usize]).collect()), indices.len()),
            _ => self.graph.insert(Node::Gather(self.id, indices.clone()), indices.len()),
        }
    }

    /// The transpose of [`Term::gather`].
    pub(super) fn scatter(self, indices: Indices, length: usize) -> Self {
        let source = self.spread(indices.len());
        if length == 1 {
            return source.sum();
        }
        self.graph.insert(Node::Scatter { sources: vec![(source.id, indices)], length }, length)
    }

    /// Joins one or more terms end to end.
    pub fn join(parts: &[Self]) -> Self {
        let graph = parts[0].graph;
        if let [only] = parts {
            return *only;
        }
        if let Some(values) = parts.iter().map(|part| part.values()).collect::<Option<Vec<_>>>() {
            return graph.constant(&values.concat());
        }
        let (mut sources, mut length) = (Vec::new(), 0);
        for part in parts {
            sources.push((part.id, (length as u32..(length + part.length()) as u32).collect()));
            length += part.length();
        }
        graph.insert(Node::Scatter { sources, length }, length)
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $op:ident),*) => {$(
        impl<'g, Other: Operand<'g>> ops::$trait<Other> for Term<'g> {
            type Output = Term<'g>;
            fn $method(self, other: Other) -> Term<'g> {
                Term::apply(Op::$op, &[self, other.on(self.graph)])
            }
        }

        impl<'g> ops::$trait<Term<'g>> for f64 {
            type Output = Term<'g>;
            fn $method(self, other: Term<'g>) -> Term<'g> {
                Term::apply(Op::$op, &[self.on(other.graph), other])
            }
        }
    )*};
}

operators!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide);

impl ops::Neg for Term<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self.map(Op::Negate)
    }
}
