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

const KEYWORDS: [&str; 6] = ["and", "or", "not", "in", "param", "slider"];
/// Longer symbols come first, so that they win.
const SYMBOLS: [&str; 20] =
    ["<=", ">=", "==", "!=", "+=", "+", "-", "*", "/", "^", "<", ">", "=", "~", ":", ",", "(", ")", "[", "]"];
const ALIASES: [(&str, &str); 5] = [("**", "^"), ("≤", "<="), ("≥", ">="), ("≠", "!="), ("∈", "in")];

/// Every statement, the last one too, is followed by exactly one [`Kind::LineEnd`].
pub fn tokenize(text: &str) -> Result<Vec<Token>> {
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
            let (kind, length) = scan(&characters[at..]).map_err(|error| error.or_at(span))?;
            let token =
                Token { kind, text: typed[at..at + length].iter().collect(), span: Span { length, ..span } };
            match_bracket(&token, &mut open)?;
            tokens.push(token);
            at += length;
        }
        let complete = |token: &Token| match token.kind {
            Kind::Symbol(symbol) => matches!(symbol, ")" | "]"),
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
fn scan(rest: &[char]) -> Result<(Kind, usize)> {
    let first = rest[0];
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
        let name = canonical_name(&rest[..length].iter().collect::<String>());
        let keyword = KEYWORDS.into_iter().find(|keyword| *keyword == name);
        return Ok((keyword.map_or(Kind::Name(name), Kind::Symbol), length));
    }
    ALIASES
        .into_iter()
        .chain(SYMBOLS.map(|symbol| (symbol, symbol)))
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
        '{' | '}' => " Use round brackets, as in `e^(-x)`.",
        '\\' => " Formulas are plain text rather than LaTeX: write `exp(-x^2/2)`.",
        '√' => " Write `sqrt(…)`.",
        '∑' => " Write `sum(…)`.",
        '∝' => " Write `density = …`: it need only be right up to a constant.",
        '.' => " Functions have plain names, such as `exp`, and operators already work element by element.",
        _ => "",
    };
    Error::new(format!("`{character}` has no meaning in a formula.{advice}"))
}
