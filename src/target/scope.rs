//! Turns expressions into graph terms, given the values and functions defined so far.

use super::{Given, builtins, distributions, names};
use crate::graph::{Graph, Node, Op, Size, Term};
use crate::language::syntax::{Expr, Head, Name, Operator};
use crate::{Error, Result, limits, words};
use std::collections::BTreeMap;
use std::f64::consts::E;

pub struct Scope<'a> {
    graph: &'a Graph,
    given: &'a Given,
    pub values: BTreeMap<&'a str, Term<'a>>,
    functions: BTreeMap<&'a str, (&'a [Name], &'a Expr)>,
    /// The arguments of the call being expanded.
    arguments: Vec<(&'a str, Term<'a>)>,
    depth: usize,
    visits: usize,
    folded: usize,
    listed: usize,
    size_before: Size,
}

impl<'a> Scope<'a> {
    pub fn new(graph: &'a Graph, given: &'a Given) -> Self {
        let (values, functions, arguments, depth, visits, folded, listed) = Default::default();
        Scope {
            graph,
            given,
            values,
            functions,
            arguments,
            depth,
            visits,
            folded,
            listed,
            size_before: graph.size(),
        }
    }

    pub fn define_function(&mut self, name: &'a Name, parameters: &'a [Name], body: &'a Expr) -> Result<()> {
        if self.is_function(&name.text) {
            return Err(Error::at(
                name.span,
                format!("There is already a function called `{}`. Choose another name.", name.text),
            ));
        }
        names::check_parameters(parameters)?;
        // A body may only call what is defined above it, which rules out recursion.
        for expr in body.walk() {
            match &expr.head {
                Head::Call(called) if called.text == name.text => {
                    return Err(Error::at(called.span, "A function cannot call itself."));
                }
                Head::Call(called) if !self.is_function(&called.text) => {
                    return Err(self.no_function(called, parameters));
                }
                _ => {}
            }
        }
        self.functions.insert(&name.text, (parameters, body));
        Ok(())
    }

    fn is_function(&self, name: &str) -> bool {
        self.functions.contains_key(name) || names::is_function(name)
    }

    fn no_function(&self, name: &Name, parameters: &[Name]) -> Error {
        let text = &*name.text;
        let is_value = self.values.contains_key(text)
            || text == "pi"
            || parameters.iter().any(|parameter| parameter.text == text);
        let message = if is_value {
            format!("`{text}` is a value, not a function. For a product, write `{text}*(…)`.")
        } else if distributions::named(text).is_some() {
            let special = if text == "gamma" { " The gamma function is `Gamma`." } else { "" };
            format!(
                "`{text}` is a distribution. Write `x ~ {text}(…)`, or `{text}_lpdf(x, …)` for its log-density.{special}"
            )
        } else if matches!(text, "rand" | "randn") || distributions::of_rng(text).is_some() {
            format!("`{text}` is for a sampler's code: a formula cannot be random.")
        } else {
            names::no_function(text, &self.functions.keys().copied().collect::<Vec<_>>())
        };
        Error::at(name.span, message)
    }

    /// Gives `name` a value, perhaps a new one. `update` is the `+` of `+=`.
    pub fn assign(&mut self, name: &'a Name, update: Option<Operator>, value: &'a Expr) -> Result<Term<'a>> {
        let mut term = self.term(value)?;
        if let Some(operator) = update {
            let old = self.value(&name.text).map_err(|error| error.or_at(name.span))?;
            builtins::same_length(&[old, term]).map_err(|error| error.or_at(value.span))?;
            term = operate(operator, old, term);
        }
        self.values.insert(&name.text, term);
        Ok(term)
    }

    pub fn all(&mut self, exprs: &'a [Expr]) -> Result<Vec<Term<'a>>> {
        exprs.iter().map(|expr| self.term(expr)).collect()
    }

    /// A single number that does not depend on the unknowns.
    pub fn number(&mut self, expr: &'a Expr, role: &str) -> Result<f64> {
        let value = self.term(expr)?.as_number().filter(|value| !value.is_nan());
        value.ok_or_else(|| {
            Error::at(
                expr.span,
                format!("{role} must be a single number that does not depend on the unknowns."),
            )
        })
    }

    pub fn term(&mut self, expr: &'a Expr) -> Result<Term<'a>> {
        self.depth += 1;
        self.visits += 1;
        let term =
            self.within_limits().and_then(|()| self.build(expr)).map_err(|error| error.or_at(expr.span));
        self.depth -= 1;
        self.folded += term.iter().filter(|term| term.is_constant()).map(|term| term.length()).sum::<usize>();
        term
    }

    pub fn within_limits(&self) -> Result<()> {
        let size = self.graph.size();
        let measures = [
            (self.depth, 2 * limits::NESTING, "levels of nesting, once its functions are expanded"),
            (self.visits, limits::EXPANSION, "terms, once its functions are expanded"),
            (
                size.operations - self.size_before.operations,
                limits::OPERATIONS,
                "operations on unknowns. Use vectors: an operation on a whole vector counts once",
            ),
            (size.elements - self.size_before.elements, limits::ELEMENTS, "numbers in all its vectors"),
            (
                self.folded,
                limits::FOLDED_NUMBERS,
                "numbers read to work out its constants. Name any that repeat",
            ),
            (self.listed, limits::LISTED_TERMS, "entries of `[…]` that depend on the unknowns"),
        ];
        match measures.into_iter().find(|(used, limit, _)| used > limit) {
            Some((_, limit, what)) => Err(Error::new(format!(
                "The target is past the limit of {} {what}.",
                words::count(limit as u64)
            ))),
            None => Ok(()),
        }
    }

    fn build(&mut self, expr: &'a Expr) -> Result<Term<'a>> {
        let operands = self.all(&expr.operands)?;
        match &expr.head {
            Head::Number(value) => Ok(self.graph.number(*value)),
            Head::Name(name) => self.value(name),
            Head::Vector => {
                check_length(operands.iter().map(|operand| operand.length() as f64).sum())?;
                self.listed += operands.iter().filter(|operand| !operand.is_constant()).count();
                self.within_limits()?;
                Ok(Term::join(&operands))
            }
            Head::Call(name) => self.call(name, &operands),
            Head::Operator(Operator::Range) => range(operands[0], operands[1]),
            Head::Operator(Operator::Index) => {
                index(operands[0], operands[1]).map_err(|error| error.or_at(expr.operands[1].span))
            }
            Head::Operator(operator) => {
                builtins::same_length(&operands)?;
                Ok(operate(*operator, operands[0], operands[operands.len() - 1]))
            }
            Head::Comparison(operators) => {
                builtins::same_length(&operands)?;
                let tests = operators
                    .iter()
                    .zip(operands.windows(2))
                    .map(|(operator, pair)| operate(*operator, pair[0], pair[1]));
                Ok(tests.fold(self.graph.number(1.0), |all, test| operate(Operator::Multiply, all, test)))
            }
        }
    }

    fn value(&self, name: &str) -> Result<Term<'a>> {
        let argument = self.arguments.iter().find(|(parameter, _)| *parameter == name).map(|(_, term)| term);
        if let Some(&term) = argument.or(self.values.get(name)) {
            return Ok(term);
        }
        if let Some(column) = self.given.data.get(name) {
            return names::check_column(name, column).map(|()| self.graph.constant(column));
        }
        let value = names::constant(name).ok_or_else(|| {
            let hint = words::suggestion(name, self.values.keys().copied());
            Error::new(format!("`{name}` is not defined.{hint}"))
        })?;
        Ok(self.graph.number(value))
    }

    fn call(&mut self, name: &Name, arguments: &[Term<'a>]) -> Result<Term<'a>> {
        if let Some(&(parameters, body)) = self.functions.get(&*name.text) {
            let names: Vec<&str> = parameters.iter().map(|parameter| &*parameter.text).collect();
            builtins::check_count(&name.text, &names, arguments.len())?;
            let callers = std::mem::replace(
                &mut self.arguments,
                names.into_iter().zip(arguments.iter().copied()).collect(),
            );
            let value = self.term(body);
            self.arguments = callers;
            value
        } else if let Some(distribution) = distributions::of_lpdf(&name.text) {
            distribution.call_lpdf(arguments)
        } else {
            builtins::call(&name.text, arguments).unwrap_or_else(|| Err(self.no_function(name, &[])))
        }
    }
}

pub fn operate<'g>(operator: Operator, a: Term<'g>, b: Term<'g>) -> Term<'g> {
    match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => match (switched(a), switched(b)) {
            (Some((on, a)), _) => on.choose(a * b, 0.0),
            (_, Some((on, b))) => on.choose(a * b, 0.0),
            _ => a * b,
        },
        Operator::Divide => switched(a).map_or_else(|| a / b, |(on, a)| on.choose(a / b, 0.0)),
        Operator::Negate => -a,
        Operator::Power if a.as_number() == Some(E) => b.exp(),
        Operator::Power => a.pow(b),
        Operator::Less => a.less(b),
        Operator::LessOrEqual => a.at_most(b),
        Operator::Greater => a.greater(b),
        Operator::GreaterOrEqual => a.at_least(b),
        Operator::Equal => a.equals(b),
        Operator::NotEqual => 1.0 - a.equals(b),
        Operator::Not => a.equals(0.0),
        Operator::And => a.choose(1.0 - b.equals(0.0), 0.0),
        Operator::Or => a.choose(1.0, 1.0 - b.equals(0.0)),
        Operator::Range | Operator::Index => unreachable!("these do not work element by element"),
    }
}

/// The condition and the value of a term that is zero wherever a condition fails. A product with such a
/// factor is zero there too, even if the rest is undefined, as `(x > 0)*sqrt(x)` is meant to be.
fn switched(term: Term) -> Option<(Term, Term)> {
    let graph = term.graph;
    match term.node() {
        Node::Apply(Op::Less | Op::LessOrEqual | Op::Equal, _) => Some((term, graph.number(1.0))),
        Node::Apply(Op::Choose, ids) if graph.term(ids[2]).as_number() == Some(0.0) => {
            Some((graph.term(ids[0]), graph.term(ids[1])))
        }
        _ => None,
    }
}

fn check_length(length: f64) -> Result<()> {
    if (1.0..=limits::VECTOR_LENGTH as f64).contains(&length) {
        return Ok(());
    }
    let limit = words::count(limits::VECTOR_LENGTH as u64);
    let found = if length < 1e15 { words::count(length as u64) } else { words::number(length) };
    Err(Error::new(format!("A vector must have from 1 to {limit} elements, but this has {found}.")))
}

fn range<'g>(first: Term<'g>, last: Term<'g>) -> Result<Term<'g>> {
    let whole = |term: Term| term.as_number().filter(|value| value.fract() == 0.0);
    let (from, to) = whole(first).zip(whole(last)).ok_or_else(|| {
        Error::new("Both ends of a range must be whole numbers that do not depend on the unknowns.")
    })?;
    check_length(to - from + 1.0)?;
    Ok(first
        .graph
        .constant(&(0..=(to - from) as usize).map(|offset| from + offset as f64).collect::<Vec<_>>()))
}

fn index<'g>(vector: Term<'g>, indices: Term<'g>) -> Result<Term<'g>> {
    let indices = indices.values().ok_or_else(|| Error::new("An index cannot depend on the unknowns."))?;
    let length = vector.length();
    match indices.iter().find(|index| index.fract() != 0.0 || !(1.0..=length as f64).contains(index)) {
        Some(&index) => Err(Error::new(format!(
            "Indices here are whole numbers from 1 to {length}, but this is {}.",
            words::precisely(index, 1.0)
        ))),
        None => Ok(vector.gather(indices.iter().map(|&index| index as u32 - 1).collect())),
    }
}
