//! Reads from a formula the functions whose zeros border its support. A thin ring or band is zero
//! at nearly every node of a scan, but `x^2 + y^2 - 1` changes sign on the way into it.

use crate::graph::{Id, Node, Op, Routine, Term};

const MOST: usize = 32;

/// The two sides' difference for each comparison, and the sums within them. With `domains`, also the
/// arguments of functions that clip or turn NaN, as `sqrt` does.
pub fn of(logp: Term, domains: bool) -> Vec<Term> {
    let graph = logp.graph;
    let mut direct: Vec<Id> = Vec::new();
    for id in graph.needed_for(&[logp.id]) {
        let Node::Apply(op, operands) = graph.term(id).node() else { continue };
        let (a, b) = (graph.term(operands[0]), graph.term(operands[operands.len() - 1]));
        match op {
            _ if b.as_number().is_some_and(f64::is_infinite) => {}
            Op::Less | Op::LessOrEqual => direct.push((b - a).id),
            Op::Max if domains => direct.push((b - a).id),
            Op::Sqrt | Op::Log | Op::Call(Routine::Power) if domains => direct.push(a.id),
            Op::Log1p if domains => direct.push((1.0 + a).id),
            _ => {}
        }
    }
    let changes_sign = |term: &Term| match term.node() {
        Node::Apply(Op::Add | Op::Subtract, _) => true,
        Node::Apply(op, _) => op != Op::Exp && direct.contains(&term.id),
        _ => false,
    };
    let mut room = MOST;
    let fits = |term: &Term| room.checked_sub(term.length()).inspect(|&left| room = left).is_some();
    graph
        .needed_for(&direct)
        .into_iter()
        .rev()
        .map(|id| graph.term(id))
        .filter(changes_sign)
        .filter(fits)
        .collect()
}
