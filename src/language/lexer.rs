//! Text to tokens.

use super::unicode::{canonical_name, lowered, plain};
use crate::error::{Error, Result, Span};
use crate::{limits, words};

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Number(f64),
    /// An exponent written as in `x²`.
    Superscript(f64),
    Name(String),
    /// Punctuation, an operator or a keyword.
    Symbol(&'static str),
    LineEnd,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    /// The token as it was typed, for messages.
    pub text: String,
    pub span: Span,
}

/// A target is a formula. Code may also branch, loop and assign again.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Formula,
    Code,
}

const KEYWORDS: [&str; 6] = ["and", "or", "not", "in", "param", "slider"];
/// In a formula these are ordinary names, as a data column's may be.
const CODE_KEYWORDS: [&str; 6] = ["if", "else", "for", "while", "break", "continue"];
const CODE_SYMBOLS: [&str; 6] = ["-=", "*=", "/=", "{", "}", ";"];
/// Longer symbols come first, so that they win.
const SYMBOLS: [&str; 20] =
    ["<=", ">=", "==", "!=", "+=", "+", "-", "*", "/", "^", "<", ">", "=", "~", ":", ",", "(", ")", "[", "]"];
const ALIASES: [(&str, &str); 5] = [("**", "^"), ("≤", "<="), ("≥", ">="), ("≠", "!="), ("∈", "in")];

/// Every statement, the last one too, is followed by exactly one [`Kind::LineEnd`].
pub fn tokenize(text: &str, dialect: Dialect) -> Result<Vec<Token>> {
    if text.chars().count() > limits::TEXT_LENGTH {
        let limit = words::count(limits::TEXT_LENGTH as u64);
        return Err(Error::at(
            Span::START,
            format!("The text is longer than the limit of {limit} characters."),
        ));
    }
    let mut tokens: Vec<Token> = Vec::new();
    let mut open: Vec<Token> = Vec::new();
    for (index, line) in text.replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
        let typed: Vec<char> = line.chars().take_while(|&character| character != '#').collect();
        let characters: Vec<char> = typed.iter().copied().map(plain).collect();
        let mut at = 0;
        while at < characters.len() {
            if characters[at].is_whitespace() {
                at += 1;
                continue;
            }
            let span = Span { line: index + 1, column: at + 1, length: 1 };
            let (kind, length) = scan(&characters[at..], dialect).map_err(|error| error.or_at(span))?;
            if kind == Kind::Symbol(";") && open.is_empty() {
                end_statement(&mut tokens);
                at += length;
                continue;
            }
            let token =
                Token { kind, text: typed[at..at + length].iter().collect(), span: Span { length, ..span } };
            refuse_control_flow(&tokens, &token)?;
            match_bracket(&token, &mut open)?;
            tokens.push(token);
            at += length;
        }
        let complete = |token: &Token| match token.kind {
            Kind::Symbol(symbol) => matches!(symbol, ")" | "]" | "}" | "break" | "continue"),
            Kind::LineEnd => false,
            _ => true,
        };
        if open.is_empty() && tokens.last().is_some_and(complete) {
            end_statement(&mut tokens);
        }
    }
    if let Some(bracket) = open.pop() {
        return Err(Error::at(bracket.span, format!("This `{}` is never closed.", bracket.text)));
    }
    end_statement(&mut tokens);
    Ok(tokens)
}

/// Refuses a formula's statement that starts as `if …` or `for …` does in code.
fn refuse_control_flow(before: &[Token], next: &Token) -> Result<()> {
    let Some((Token { kind: Kind::Name(word), span, .. }, earlier)) = before.split_last() else {
        return Ok(());
    };
    let starts = earlier.last().is_none_or(|token| token.kind == Kind::LineEnd);
    if starts
        && CODE_KEYWORDS.contains(&&**word)
        && matches!(next.kind, Kind::Name(_) | Kind::Number(_) | Kind::Symbol("not"))
    {
        return Err(Error::at(*span, format!("`{word}` is for a sampler's code. {NO_CONTROL_FLOW}")));
    }
    Ok(())
}

const NO_CONTROL_FLOW: &str = "A formula has no branches or loops: write `ifelse(x > 0, a, b)` for a condition, and use vectors and `sum(…)` for a loop.";

fn end_statement(tokens: &mut Vec<Token>) {
    if let Some(last) = tokens.last().filter(|last| last.kind != Kind::LineEnd) {
        tokens.push(Token { kind: Kind::LineEnd, text: String::new(), span: last.span });
    }
}

fn match_bracket(token: &Token, open: &mut Vec<Token>) -> Result<()> {
    let partner = match token.kind {
        Kind::Symbol("(" | "[") => {
            open.push(token.clone());
            return Ok(());
        }
        Kind::Symbol(")") => "(",
        Kind::Symbol("]") => "[",
        _ => return Ok(()),
    };
    match open.pop() {
        Some(opener) if opener.text == partner => Ok(()),
        Some(opener) => Err(Error::at(
            token.span,
            format!("This `{}` does not match the `{}` before it.", token.text, opener.text),
        )),
        None => Err(Error::at(token.span, format!("This `{}` has no `{partner}` before it.", token.text))),
    }
}

/// The token at the start of `rest`, and its length.
fn scan(rest: &[char], dialect: Dialect) -> Result<(Kind, usize)> {
    let first = rest[0];
    let in_code =
        |words: &'static [&'static str]| words.iter().copied().filter(move |_| dialect == Dialect::Code);
    if first.is_ascii_digit() || (first == '.' && rest.get(1).is_some_and(char::is_ascii_digit)) {
        return scan_number(rest);
    }
    if first == '∞' {
        return Ok((Kind::Name("inf".into()), 1));
    }
    if lowered(first).is_some() {
        let digits: String = rest.iter().map_while(|&character| lowered(character)).collect();
        let power =
            digits.parse().map_err(|_| Error::new("This exponent is not a number. Write it with `^`."))?;
        return Ok((Kind::Superscript(power), digits.len()));
    }
    if first.is_alphabetic() || first == '_' {
        let length = rest
            .iter()
            .take_while(|&&next| next.is_alphabetic() || next.is_ascii_digit() || next == '_')
            .count();
        if length > limits::NAME_LENGTH {
            let limit = limits::NAME_LENGTH;
            return Err(Error::new(format!("This name is past the limit of {limit} characters.")));
        }
        let name = canonical_name(&rest[..length].iter().collect::<String>());
        let keyword = KEYWORDS.into_iter().chain(in_code(&CODE_KEYWORDS)).find(|keyword| *keyword == name);
        return Ok((keyword.map_or(Kind::Name(name), Kind::Symbol), length));
    }
    ALIASES
        .into_iter()
        .chain(in_code(&CODE_SYMBOLS).chain(SYMBOLS).map(|symbol| (symbol, symbol)))
        .find(|(typed, _)| typed.chars().enumerate().all(|(at, character)| rest.get(at) == Some(&character)))
        .map(|(typed, symbol)| (Kind::Symbol(symbol), typed.chars().count()))
        .ok_or_else(|| stray(first))
}

fn scan_number(rest: &[char]) -> Result<(Kind, usize)> {
    let digits_from = |at: usize| rest.iter().skip(at).take_while(|next| next.is_ascii_digit()).count();
    let mut length = rest.iter().take_while(|&&next| next.is_ascii_digit() || next == '.').count();
    if matches!(rest.get(length), Some('e' | 'E')) {
        let exponent = length + 1 + usize::from(matches!(rest.get(length + 1), Some('+' | '-')));
        if digits_from(exponent) > 0 {
            length = exponent + digits_from(exponent);
        }
    }
    let text: String = rest[..length].iter().collect();
    let value = text.parse().map_err(|_| Error::new(format!("`{text}` is not a number.")))?;
    Ok((Kind::Number(value), length))
}

fn stray(character: char) -> Error {
    let advice = match character {
        '|' => " For an absolute value write `abs(x)`, and for either of two conditions write `or`.",
        '&' => " For both of two conditions write `and`.",
        '!' => " Write `factorial(n)` for a factorial, or `not` to reverse a condition.",
        ';' => " Put each statement on a line of its own.",
        '{' | '}' => {
            " Use round brackets, as in `e^(-x)`. Blocks after `if`, `for` and `while` are for a sampler's code."
        }
        '%' => " Write a percentage as a fraction, such as `0.25`, and a remainder as `a - b*floor(a/b)`.",
        '\\' => " Formulas are plain text rather than LaTeX: write `exp(-x^2/2)`.",
        '√' => " Write `sqrt(…)`.",
        '∑' => " Write `sum(…)`.",
        '∝' => " Write `density = …`: it need only be right up to a constant.",
        '.' => " Functions have plain names, such as `exp`, and operators already work element by element.",
        _ => "",
    };
    Error::new(format!("`{character}` has no meaning in a formula.{advice}"))
}
