//! Checks that every name a target reads is defined above, and finds the undeclared unknowns.

use super::{Given, builtins, distributions};
use crate::error::{Error, Result, Span};
use crate::language::syntax::{Name, Statement};
use crate::words;
use std::collections::{BTreeMap, BTreeSet};

/// The names by which a target gives its density.
pub const DENSITIES: [&str; 3] = ["logp", "density", "energy"];

/// How other languages spell `inf`. Like `e`, each is a constant only where it is not defined.
const INFINITIES: [&str; 3] = ["Inf", "Infinity", "infinity"];

/// `x`, and `y` if it appears, unless the target has a `param` line.
pub fn implicit_unknowns(statements: &[Statement], given: &Given) -> Result<Vec<&'static str>> {
    if statements.iter().any(|statement| matches!(statement, Statement::Param { .. })) {
        return Ok(Vec::new());
    }
    let definition =
        |wanted: &str| statements.iter().flat_map(Statement::defines).find(|name| name.text == wanted);
    if let Some(name) = definition("x") {
        return Err(Error::at(
            name.span,
            "`x` is the unknown, so it cannot be defined. To use other unknowns, declare them with `param`.",
        ));
    }
    if given.data.contains_key("x") {
        return Err(Error::at(
            Span::START,
            "`x` is a data column, so declare the unknowns with `param`, as in `param mu`.",
        ));
    }
    let reads_y = statements.iter().flat_map(Statement::reads).any(|(name, _)| name == "y");
    let y_is_free = definition("y").is_none() && !given.data.contains_key("y");
    Ok(if reads_y && y_is_free { vec!["x", "y"] } else { vec!["x"] })
}

pub fn check(statements: &[Statement], given: &Given, implicit: &[&str]) -> Result<()> {
    let (mut lines, mut known) = (BTreeMap::new(), BTreeSet::new());
    lines.extend(
        statements.iter().rev().flat_map(Statement::defines).map(|name| (&*name.text, name.span.line)),
    );
    known.extend(implicit.iter().copied().chain(given.data.keys().map(|name| &**name)));
    known.extend(["pi", "inf"]);
    known.extend(["e"].into_iter().chain(INFINITIES).filter(|name| !lines.contains_key(name)));
    for statement in statements {
        if let Some((name, span)) = statement.reads().into_iter().find(|(name, _)| !known.contains(name)) {
            return Err(Error::at(
                span,
                undefined(name, lines.get(name).copied(), span, &known, implicit.is_empty()),
            ));
        }
        for name in statement.defines() {
            let text = &*name.text;
            if DENSITIES.contains(&text) && matches!(statement, Statement::Define { .. })
                || known.insert(text)
            {
                continue;
            }
            let clash = match text {
                "pi" | "inf" => "is a constant".into(),
                _ if given.data.contains_key(text) => "is a data column".into(),
                _ => format!("is already defined on line {}", lines[text]),
            };
            return Err(Error::at(name.span, format!("`{text}` {clash}. Choose another name.")));
        }
    }
    Ok(())
}

fn undefined(
    name: &str,
    defined_on: Option<usize>,
    span: Span,
    known: &BTreeSet<&str>,
    declared: bool,
) -> String {
    if DENSITIES.contains(&name) {
        return format!("`{name}` can be set but not read. To add a term, write `logp += …`.");
    }
    match defined_on {
        Some(line) if line == span.line => return format!("`{name}` cannot be defined in terms of itself."),
        Some(line) => {
            return format!("`{name}` is not defined until line {line}. Move that line above this one.");
        }
        None => {}
    }
    if builtins::names().any(|function| function == name) && !matches!(name, "Gamma") {
        return format!("`{name}` is a function, so it needs brackets: `{name}(…)`.");
    }
    // `y` becomes an unknown by appearing, so `xy` should suggest `x*y` even where it has not yet.
    let exists = |part: &str| known.contains(part) || (!declared && part == "y");
    let hint = hint(name, &known.iter().copied().collect::<Vec<_>>(), &exists);
    if hint.is_empty() {
        format!(
            "`{name}` is not defined. Give it a value with `{name} = …` or `slider {name} = 1 in [0, 5]`, make it an unknown with `param {name}`, or open a table that has such a column."
        )
    } else {
        format!("`{name}` is not defined.{hint}")
    }
}

/// What may have been meant by a name that is not defined: a product, or a `known` name like it.
pub fn hint(name: &str, known: &[&str], exists: &dyn Fn(&str) -> bool) -> String {
    let product =
        name.char_indices().skip(1).map(|(at, _)| name.split_at(at)).find(|(a, b)| exists(a) && exists(b));
    // Every single letter is one slip away from every other.
    let close = |candidate: &&str| name.len() > 1 || candidate.eq_ignore_ascii_case(name);
    match product {
        Some((a, b)) => format!(" For a product, write `{a}*{b}`."),
        None => words::suggestion(name, known.iter().copied().filter(close)),
    }
}

pub fn constant(name: &str) -> Option<f64> {
    match name {
        "pi" => Some(std::f64::consts::PI),
        "e" => Some(std::f64::consts::E),
        _ if name == "inf" || INFINITIES.contains(&name) => Some(f64::INFINITY),
        _ => None,
    }
}

/// Whether both formulas and code have this function.
pub fn is_function(name: &str) -> bool {
    builtins::names().any(|known| known == name) || distributions::of_lpdf(name).is_some()
}

/// `others` are the functions that there are besides those of [`is_function`].
pub fn no_function(name: &str, others: &[&str]) -> String {
    if name == "pow" {
        return "There is no function called `pow`. Write a power as `a^b`.".into();
    }
    let densities: Vec<String> = distributions::names().map(|name| format!("{name}_lpdf")).collect();
    let mut candidates: Vec<&str> = builtins::names().collect();
    candidates.extend(others.iter().copied().chain(densities.iter().map(|name| &**name)));
    format!("There is no function called `{name}` above this line.{}", words::suggestion(name, candidates))
}

pub fn check_parameters(parameters: &[Name]) -> Result<()> {
    let mut seen = BTreeSet::new();
    match parameters.iter().find(|parameter| !seen.insert(&*parameter.text)) {
        Some(twice) => Err(Error::at(twice.span, format!("`{}` names two of the arguments.", twice.text))),
        None => Ok(()),
    }
}

pub fn check_column(name: &str, column: &[f64]) -> Result<()> {
    match column.iter().position(|value| !value.is_finite()) {
        Some(row) => Err(Error::new(format!(
            "Row {} of the data column `{name}` is empty or not a finite number.",
            row + 1
        ))),
        None if column.is_empty() => Err(Error::new(format!("The data column `{name}` has no rows."))),
        None => Ok(()),
    }
}
