//! Checks that every name a target reads is defined above, and finds the undeclared unknowns.

use super::Given;
use crate::error::{Error, Result, Span};
use crate::language::syntax::Statement;
use crate::words;
use std::collections::{BTreeMap, BTreeSet};

/// The names by which a target gives its density.
pub const DENSITIES: [&str; 3] = ["logp", "density", "energy"];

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
    known.extend(["pi", "inf"].into_iter().chain((!lines.contains_key("e")).then_some("e")));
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
    if super::builtins::names().any(|function| function == name) && !matches!(name, "Gamma") {
        return format!("`{name}` is a function, so it needs brackets: `{name}(…)`.");
    }
    // `y` becomes an unknown by appearing, so `xy` should suggest `x*y` even where it has not yet.
    let exists = |part: &str| known.contains(part) || (!declared && part == "y");
    let product =
        name.char_indices().skip(1).map(|(at, _)| name.split_at(at)).find(|(a, b)| exists(a) && exists(b));
    // Every single letter is one slip away from every other.
    let close = |candidate: &&str| name.len() > 1 || candidate.eq_ignore_ascii_case(name);
    let hint = match product {
        Some((a, b)) => format!(" For a product, write `{a}*{b}`."),
        None => words::suggestion(name, known.iter().copied().filter(close)),
    };
    if hint.is_empty() {
        format!(
            "`{name}` is not defined. Give it a value with `{name} = …` or `slider {name} = 1 in [0, 5]`, or make it an unknown with `param {name}`."
        )
    } else {
        format!("`{name}` is not defined.{hint}")
    }
}
