//! Carries single numbers that multiply a vector out through its products, so that they are applied once, after its sum.

use super::totals::Totals;
use crate::graph::{Id, Node, Op, Reduction, Routine, Term};

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    BeforeGradient,
    /// Nothing more will be differentiated, so functions can be taken apart to share their pieces.
    Last,
}

/// `factor` × `core`, or zero if `gate` is. Only the core can be a vector.
#[derive(Clone, Copy)]
struct Scaled<'g> {
    gate: Term<'g>,
    factor: Term<'g>,
    core: Term<'g>,
    /// Whether it comes from a choice, whose zeros mark a branch not taken.
    branches: bool,
}

fn gated<'g>(gate: Term<'g>, value: Term<'g>) -> Term<'g> {
    if gate.id == value.id { value } else { Term::apply(Op::Gate, &[gate, value]) }
}

/// Zero if either gate is.
fn both<'g>(a: Term<'g>, b: Term<'g>) -> Term<'g> {
    if b.as_number().is_some_and(|b| b != 0.0) { a } else { gated(a, b) }
}

impl<'g> Scaled<'g> {
    fn of(term: Term<'g>) -> Scaled<'g> {
        let one = term.graph.number(1.0);
        let (factor, core) = if term.length() == 1 { (term, one) } else { (one, term) };
        Scaled { gate: one, factor, core, branches: false }
    }

    fn whole(self) -> Term<'g> {
        gated(self.gate, self.factor * self.core)
    }
}

/// Terms with the same values as `roots`, up to rounding.
pub fn hoist<'g>(roots: &[Term<'g>], stage: Stage) -> Vec<Term<'g>> {
    let graph = roots[0].graph;
    let needed = graph.needed_for(&roots.iter().map(|root| root.id).collect::<Vec<Id>>());
    let mut done = vec![Scaled::of(graph.number(0.0)); needed.last().map_or(0, |last| last + 1)];
    let mut totals = Totals::new(stage == Stage::Last);
    let whole = |done: &[Scaled<'g>], id: Id| done[id].whole().spread(graph.term(id).length());
    // Dividing by a column that has a zero leaves infinities, which any product may then meet.
    let is_tame = needed
        .iter()
        .map(|&id| graph.term(id))
        .filter(|term| term.length() > 1)
        .filter_map(Term::values)
        .flatten()
        .all(f64::is_finite);
    for id in needed {
        let (term, length) = (graph.term(id), graph.term(id).length());
        done[id] = match term.node() {
            Node::Constant(_) | Node::Input { .. } => Scaled::of(term),
            // Scales and rates are often exponentials.
            Node::Apply(Op::Log, ids) if let Node::Apply(Op::Exp, inner) = graph.term(ids[0]).node() => {
                done[inner[0]]
            }
            Node::Apply(op, ids) if length == 1 => {
                Scaled::of(Term::apply(op, &ids.iter().map(|&id| whole(&done, id)).collect::<Vec<_>>()))
            }
            Node::Apply(op, ids) => {
                let operands: Vec<Scaled> = ids.iter().map(|&id| done[id]).collect();
                let is_product =
                    is_tame && matches!(graph.term(ids[ids.len() - 1]).node(), Node::Apply(Op::Multiply, _));
                let branches = op == Op::Choose || operands.iter().any(|operand| operand.branches);
                Scaled { branches, ..apply(op, &operands, is_product, stage) }
            }
            Node::Reduce(Reduction::Sum, source) => {
                let Scaled { gate, factor, core, .. } = done[source];
                Scaled::of(gated(gate, factor * totals.of(core, graph.term(source).length())))
            }
            Node::Reduce(reduction, source) => Scaled::of(whole(&done, source).reduce(reduction)),
            Node::Gather(source, _) if graph.term(source).length() == 1 => done[source],
            Node::Gather(source, indices) => {
                Scaled { branches: done[source].branches, ..Scaled::of(whole(&done, source).gather(indices)) }
            }
            // A scatter leaves zeros where nothing lands, and they are like a branch not taken.
            Node::Scatter { sources, length } => match &sources[..] {
                [(source, indices)] => Scaled {
                    core: done[*source].core.scatter(indices.clone(), length),
                    branches: true,
                    ..done[*source]
                },
                _ => {
                    let sources =
                        sources.into_iter().map(|(id, indices)| (whole(&done, id).id, indices)).collect();
                    Scaled {
                        branches: true,
                        ..Scaled::of(graph.insert(Node::Scatter { sources, length }, length))
                    }
                }
            },
        };
    }
    roots.iter().map(|root| whole(&done, root.id)).collect()
}

fn apply<'g>(op: Op, operands: &[Scaled<'g>], last_is_product: bool, stage: Stage) -> Scaled<'g> {
    let (a, b) = (operands[0], operands[operands.len() - 1]);
    // exp(−|x|) is the costly part both of log(1 + eˣ) and of its derivative.
    let small = |x: Term<'g>| (-x.map(Op::Abs)).exp();
    match op {
        Op::Negate => Scaled { factor: -a.factor, ..a },
        Op::Multiply => {
            Scaled { gate: both(a.gate, b.gate), factor: a.factor * b.factor, core: a.core * b.core, ..a }
        }
        Op::Divide if b.gate.is_constant() => {
            let core = if b.core.is_constant() { a.core * (1.0 / b.core) } else { a.core / b.core };
            Scaled { factor: a.factor / gated(b.gate, b.factor), core, ..a }
        }
        Op::Add | Op::Subtract if a.gate.id == b.gate.id && a.core.id == b.core.id => {
            Scaled { factor: Term::apply(op, &[a.factor, b.factor]), ..a }
        }
        // Shares of a total, such as a beta law's two counts, add up to it in every row.
        Op::Add
            if a.gate.id == b.gate.id && a.factor.id == b.factor.id && are_complements(a.core, b.core) =>
        {
            Scaled { core: a.core.graph.number(1.0), ..a }
        }
        Op::Add | Op::Subtract if a.gate.id == b.gate.id && a.factor.id == b.factor.id => {
            Scaled { core: Term::apply(op, &[a.core, b.core]), ..a }
        }
        // The factor may be the very thing that is undefined on the branch not taken.
        Op::Gate if a.branches => Scaled::of(gated(a.whole(), b.whole())),
        Op::Gate => {
            // A product with an ordinary zero is zero already, short of an overflow.
            let is_idle = a.core.length() == 1 || last_is_product;
            let core = if is_idle { b.core } else { gated(a.core, b.core) };
            Scaled { gate: both(both(a.gate, a.factor), b.gate), core, ..b }
        }
        Op::LogAddExp if stage == Stage::Last && b.whole().as_number() == Some(0.0) => {
            Scaled::of(a.whole().max(0.0) + small(a.whole()).map(Op::Log1p))
        }
        Op::Call(Routine::LogGamma) => Scaled::of(a.whole().map(Op::Stirling)),
        Op::InvLogit if stage == Stage::Last => {
            let (x, small) = (a.whole(), small(a.whole()));
            Scaled::of(x.less(0.0).choose(small, 1.0) / (small + 1.0))
        }
        _ => Scaled::of(Term::apply(op, &operands.iter().map(|operand| operand.whole()).collect::<Vec<_>>())),
    }
}

/// Whether one is a probability, and the other is 1 minus it.
fn are_complements(a: Term, b: Term) -> bool {
    [(a, b), (b, a)].iter().any(|(share, rest)| {
        matches!(share.node(), Node::Apply(Op::InvLogit, _))
            && matches!(rest.node(), Node::Apply(Op::Subtract, ids)
                if ids[1] == share.id && rest.graph.term(ids[0]).as_number() == Some(1.0))
    })
}
