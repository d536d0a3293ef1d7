//! A deduplicated graph of operations on numbers and vectors, its gradients and its two back ends.

mod emit;
mod gradient;
mod interpret;
mod logarithm;
mod module;
mod op;
mod program;
pub mod rows;
mod schedule;
mod simplify;
mod term;
mod wire;

pub use crate::math::lanes::Routine;
pub use emit::emit;
pub use gradient::gradient;
pub use interpret::interpret;
pub use logarithm::stable_log;
pub use module::Module;
pub use op::{Op, Reduction};
pub use program::{Compiler, Evaluator, Program};
pub use term::Term;

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// A node's place in its graph. Operands always come before the nodes that use them.
pub type Id = usize;
pub type Indices = Rc<[u32]>;

/// A number is a vector of length 1, and combines with a vector of any length.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    /// Held as bits, so that constants can be compared.
    Constant(Rc<[u64]>),
    /// Consecutive coordinates of the point at which the graph is evaluated.
    Input {
        start: usize,
        length: usize,
    },
    Apply(Op, Vec<Id>),
    Reduce(Reduction, Id),
    /// `result[i] = source[indices[i]]`
    Gather(Id, Indices),
    /// From zeros, `result[indices[i]] += source[i]` for each source. No two sources share an index.
    Scatter {
        sources: Vec<(Id, Indices)>,
        length: usize,
    },
}

impl Node {
    pub fn operands(&self) -> Vec<Id> {
        match self {
            Node::Constant(_) | Node::Input { .. } => Vec::new(),
            Node::Apply(_, operands) => operands.clone(),
            Node::Reduce(_, source) | Node::Gather(source, _) => vec![*source],
            Node::Scatter { sources, .. } => sources.iter().map(|(source, _)| *source).collect(),
        }
    }
}

/// Long vectors are folded first: the standard hasher on all their bytes would be most of the time that a graph takes to build.
impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let fold =
            |so_far: u64, next: u64| (so_far.rotate_left(29) ^ next).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        match self {
            Node::Constant(bits) => bits.iter().copied().fold(1, fold).hash(state),
            Node::Input { start, .. } => start.hash(state),
            Node::Apply(op, operands) => (op, operands).hash(state),
            Node::Reduce(_, source) => source.hash(state),
            Node::Gather(source, indices) => {
                (source, indices.iter().map(|&at| at.into()).fold(1, fold)).hash(state)
            }
            Node::Scatter { .. } => self.operands().hash(state),
        }
    }
}

/// How large a graph has grown.
#[derive(Clone, Copy, Default)]
pub struct Size {
    /// Nodes that are not constants.
    pub operations: usize,
    /// The lengths of all nodes, added up.
    pub elements: usize,
}

#[derive(Default)]
struct Nodes {
    list: Vec<(Node, usize)>,
    ids: HashMap<Node, Id>,
    size: Size,
}

/// Shared rather than borrowed mutably, so that formulas over [`Term`]s can use operators.
#[derive(Default)]
pub struct Graph(RefCell<Nodes>);

impl Graph {
    pub fn term(&self, id: Id) -> Term<'_> {
        Term { graph: self, id }
    }

    pub fn size(&self) -> Size {
        self.0.borrow().size
    }

    pub fn number(&self, value: f64) -> Term<'_> {
        self.constant(&[value])
    }

    pub fn constant(&self, values: &[f64]) -> Term<'_> {
        self.insert(Node::Constant(values.iter().map(|value| value.to_bits()).collect()), values.len())
    }

    pub fn input(&self, start: usize, length: usize) -> Term<'_> {
        self.insert(Node::Input { start, length }, length)
    }

    fn insert(&self, node: Node, length: usize) -> Term<'_> {
        let Nodes { list, ids, size } = &mut *self.0.borrow_mut();
        self.term(*ids.entry(node).or_insert_with_key(|node| {
            size.operations += usize::from(!matches!(node, Node::Constant(_)));
            size.elements += length;
            list.push((node.clone(), length));
            list.len() - 1
        }))
    }

    /// The nodes that `roots` depend on, themselves included, operands first.
    pub fn needed_for(&self, roots: &[Id]) -> Vec<Id> {
        let nodes = self.0.borrow();
        let mut needed = vec![false; nodes.list.len()];
        roots.iter().for_each(|&root| needed[root] = true);
        for id in (0..needed.len()).rev() {
            if needed[id] {
                nodes.list[id].0.operands().into_iter().for_each(|operand| needed[operand] = true);
            }
        }
        (0..needed.len()).filter(|&id| needed[id]).collect()
    }
}
