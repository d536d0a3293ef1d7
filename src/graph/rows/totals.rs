//! Sums of vectors, taken apart so that as little as possible is computed for each element.

use super::linear::Linear;
use super::{GROUP, LONG, MANY, pairwise};
use crate::graph::{Id, Node, Op, Term};
use std::collections::HashMap;

/// Deeper than this, a sum is left as it is.
const DEEPEST: usize = 24;

pub struct Totals<'g> {
    known: HashMap<Id, Term<'g>>,
    joins_logs: bool,
}

impl<'g> Totals<'g> {
    pub fn new(joins_logs: bool) -> Totals<'g> {
        Totals { known: HashMap::new(), joins_logs }
    }

    /// A single number stands for `length` copies of itself.
    pub fn of(&mut self, term: Term<'g>, length: usize) -> Term<'g> {
        self.within(term, length, DEEPEST)
    }

    fn within(&mut self, term: Term<'g>, length: usize, depth: usize) -> Term<'g> {
        if term.length() == 1 {
            return term * length as f64;
        }
        if let Some(&total) = self.known.get(&term.id) {
            return total;
        }
        let total = (depth > 0 && length >= LONG).then(|| self.taken_apart(term, depth - 1)).flatten();
        *self.known.entry(term.id).or_insert(total.unwrap_or_else(|| term.sum()))
    }

    fn taken_apart(&mut self, term: Term<'g>, depth: usize) -> Option<Term<'g>> {
        let Node::Apply(op, ids) = term.node() else { return None };
        let operands: Vec<Term> = ids.iter().map(|&id| term.graph.term(id)).collect();
        let (a, b, joins_logs) = (operands[0], operands[operands.len() - 1], self.joins_logs);
        let mut total = |operand| self.within(operand, term.length(), depth);
        Some(match op {
            Op::Add | Op::Subtract => Term::apply(op, &[total(a), total(b)]),
            Op::Multiply | Op::Gate if a.length() == 1 => Term::apply(op, &[a, total(b)]),
            Op::Negate => -total(a),
            Op::Choose if a.length() == 1 => a.choose(total(operands[1]), total(b)),
            Op::Multiply if a.id == b.id => Linear::of(a)?.sum_of_squares(),
            Op::Multiply => Linear::of(term)?.sum(),
            Op::Log1p if joins_logs && term.length() >= MANY && is_never_negative(a, DEEPEST / 3) => {
                sum_of_logs(a)
            }
            _ => return None,
        })
    }
}

fn is_never_negative(term: Term, depth: usize) -> bool {
    match term.node() {
        Node::Apply(Op::Exp | Op::Abs, _) => true,
        Node::Apply(Op::Multiply, ids) if ids[0] == ids[1] => true,
        Node::Apply(Op::Add | Op::Multiply | Op::Divide, ids) => {
            depth > 0 && ids.iter().all(|&id| is_never_negative(term.graph.term(id), depth - 1))
        }
        _ => term.values().is_some_and(|values| values.iter().all(|&value| value >= 0.0)),
    }
}

/// Σ log(1 + u), with one log for the product of several. The 1 is kept out of the product, so that small values keep their digits.
fn sum_of_logs(u: Term) -> Term {
    let (length, each) = (u.length(), u.length() / GROUP);
    let slice = |from: usize, to: usize| u.gather((from as u32..to as u32).collect());
    let slices: Vec<Term> = (0..GROUP).map(|at| slice(at * each, (at + 1) * each)).collect();
    let most = pairwise(&slices, &|a, b| a + b + a * b).map(Op::Log1p).sum();
    if GROUP * each == length { most } else { most + slice(GROUP * each, length).map(Op::Log1p).sum() }
}
