//! Statements as LaTeX, so that students see how their text was read.

use super::syntax::{Declared, Expr, Head, Name, Operator, Statement};
use super::unicode::GREEK;

/// Sets a name of several letters, which needs a dot between it and its neighbours in a product.
const WORD: &str = r"\textrm";

/// One formula per statement. Sliders have none: the page shows them as controls.
/// `unknowns` are the arguments written in p(…).
pub fn typeset(statements: &[Statement], unknowns: &[&str]) -> Vec<String> {
    let arguments =
        if unknowns.len() > 3 { r"\cdot".into() } else { commas(unknowns.iter().map(|text| name(text))) };
    let defined = |defined: &Name| match &*defined.text {
        "logp" => format!(r"\log p({arguments})"),
        "density" => format!("p({arguments})"),
        "energy" => format!("E({arguments})"),
        other => name(other),
    };
    let formula = |statement: &Statement| {
        Some(match statement {
            Statement::Slider { .. } => return None,
            Statement::Define { name, value } => {
                let relation = if name.text == "density" { r"\propto" } else { "=" };
                format!("{} {relation} {}", defined(name), at_least(value, Operator::Range.precedence()))
            }
            Statement::Add { name, value } => format!(r"{} \mathrel{{+}}= {}", defined(name), latex(value)),
            Statement::Function { name: function, parameters, body } => {
                let parameters = commas(parameters.iter().map(|parameter| name(&parameter.text)));
                format!("{}({parameters}) = {}", function_name(&function.text), latex(body))
            }
            Statement::Param { names, low, high } => {
                let range = match (low, high) {
                    (None, None) => r"\in \mathbb{R}".into(),
                    (Some(low), None) => format!("> {}", latex(low)),
                    (None, Some(high)) => format!("< {}", latex(high)),
                    (Some(low), Some(high)) => format!(r"\in ({}, {})", latex(low), latex(high)),
                };
                format!("{} {range}", commas(names.iter().map(declared)))
            }
            Statement::Follows { value, distribution, arguments } => {
                format!(
                    r"{} \sim {}{}",
                    latex(value),
                    upright(&distribution.text),
                    bracketed(&commas(arguments.iter().map(latex)))
                )
            }
        })
    };
    statements.iter().filter_map(formula).collect()
}

fn declared(declared: &Declared) -> String {
    let name = name(&declared.name.text);
    declared.length.as_ref().map_or(name.clone(), |length| format!("{{{name}}}_{{1:{}}}", latex(length)))
}

fn commas(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn bracketed(inner: &str) -> String {
    // Plain brackets let a long line wrap inside them; stretchy ones do not.
    if inner.contains(r"\frac") {
        format!(r"\mathopen{{}}\left({inner}\right)")
    } else {
        format!("({inner})")
    }
}

fn upright(text: &str) -> String {
    format!(r"\operatorname{{{}}}", text.replace('_', r"\_"))
}

pub fn name(text: &str) -> String {
    let stem = text.trim_end_matches(|character: char| character.is_ascii_digit());
    let (stem, subscript) = match text.split_once('_') {
        Some((stem, subscript)) if !stem.is_empty() && !subscript.is_empty() => (stem, subscript),
        _ => (stem, &text[stem.len()..]),
    };
    let symbol = |part: &str| match part {
        "inf" | "Inf" | "Infinity" | "infinity" => r"\infty ".into(),
        "epsilon" | "eps" => r"\varepsilon ".into(),
        _ if GREEK.iter().any(|(_, spelling)| *spelling == part) => format!(r"\{part} "),
        _ if part.len() == 1 && part != "_" || part.bytes().all(|byte| byte.is_ascii_digit()) => part.into(),
        _ => format!("{WORD}{{{}}}", part.replace('_', r"\_")),
    };
    if subscript.is_empty() { symbol(stem) } else { format!("{}_{{{}}}", symbol(stem), symbol(subscript)) }
}

fn function_name(text: &str) -> String {
    match text {
        "lgamma" => r"\log\Gamma".into(),
        "log10" => r"\log_{10}".into(),
        _ if text.len() == 1 || GREEK.iter().any(|(_, spelling)| *spelling == text) => name(text),
        _ => upright(text),
    }
}

fn number(value: f64) -> String {
    match format!("{value:?}").split_once('e') {
        _ if value.is_infinite() => r"\infty ".into(),
        Some(("1", exponent)) => format!("10^{{{exponent}}}"),
        Some((digits, exponent)) => format!(r"{digits}{{\times}}10^{{{exponent}}}"),
        None => value.to_string(),
    }
}

/// How tightly the typeset form holds together. A fraction bar groups by itself.
fn precedence(expr: &Expr) -> u8 {
    match expr.head {
        Head::Operator(Operator::Divide) => Operator::Negate.precedence(),
        Head::Operator(Operator::Negate) => Operator::Add.precedence(),
        Head::Operator(operator) => operator.precedence(),
        Head::Comparison(_) => Operator::Less.precedence(),
        Head::Number(value) if number(value).contains('^') => Operator::Multiply.precedence(),
        _ => u8::MAX,
    }
}

fn at_least(expr: &Expr, needed: u8) -> String {
    if precedence(expr) < needed { bracketed(&latex(expr)) } else { latex(expr) }
}

pub fn latex(expr: &Expr) -> String {
    let listed = || commas(expr.operands.iter().map(latex));
    match &expr.head {
        Head::Number(value) => number(*value),
        Head::Name(text) => name(text),
        Head::Vector => format!("[{}]", listed()),
        Head::Call(function) => match &*function.text {
            "sqrt" => format!(r"\sqrt{{{}}}", listed()),
            "abs" => format!(r"\left|{}\right|", listed()),
            "floor" => format!(r"\left\lfloor {}\right\rfloor ", listed()),
            other => function_name(other) + &bracketed(&listed()),
        },
        Head::Comparison(operators) => {
            let side = |operand| at_least(operand, Operator::Range.precedence());
            let rest = operators.iter().zip(&expr.operands[1..]);
            rest.fold(side(&expr.operands[0]), |left, (operator, right)| {
                left + symbol(*operator) + &side(right)
            })
        }
        Head::Operator(operator) => {
            operation(*operator, &expr.operands[0], &expr.operands[expr.operands.len() - 1])
        }
    }
}

fn operation(operator: Operator, left: &Expr, right: &Expr) -> String {
    let own = operator.precedence();
    let product = Operator::Multiply.precedence();
    match operator {
        Operator::Negate => format!("-{}", at_least(left, product)),
        Operator::Not => format!(r"\lnot {}", at_least(left, Operator::Range.precedence())),
        Operator::Divide => match left.head {
            Head::Operator(Operator::Negate) => format!("-{}", operation(operator, &left.operands[0], right)),
            _ => format!(r"\frac{{{}}}{{{}}}", latex(left), latex(right)),
        },
        Operator::Power => format!("{{{}}}^{{{}}}", at_least(left, own + 1), latex(right)),
        Operator::Index => format!("{{{}}}_{{{}}}", at_least(left, own), latex(right)),
        Operator::Multiply => {
            let negated = matches!(left.head, Head::Operator(Operator::Negate));
            let (left, right) =
                (if negated { latex(left) } else { at_least(left, own) }, at_least(right, own));
            let factor = right.trim_start_matches('{');
            if factor.starts_with('-') {
                format!(r"{left}\,{}", bracketed(&right))
            } else if factor.starts_with(|first: char| first.is_ascii_digit())
                || factor.starts_with(r"\frac")
                || factor.starts_with(WORD)
                || left
                    .rsplit(r"\,")
                    .next()
                    .is_some_and(|last| last.trim_start_matches(['-', '{']).starts_with(WORD))
            {
                format!(r"{left} \cdot {right}")
            } else {
                format!(r"{left}\,{right}")
            }
        }
        _ => at_least(left, own) + symbol(operator) + &at_least(right, own + 1),
    }
}

fn symbol(operator: Operator) -> &'static str {
    match operator {
        Operator::Or => r" \lor ",
        Operator::And => r" \land ",
        Operator::Less => " < ",
        Operator::LessOrEqual => r" \le ",
        Operator::Greater => " > ",
        Operator::GreaterOrEqual => r" \ge ",
        Operator::Equal => " = ",
        Operator::NotEqual => r" \ne ",
        Operator::Range => "{:}",
        Operator::Subtract => " - ",
        _ => " + ",
    }
}
