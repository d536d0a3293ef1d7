//! The one error type: a message for the user and, for typed text, where it applies.

use crate::words::shortened;
use std::fmt;

/// A stretch of one line of typed text. Lines and columns count characters, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub line: usize,
    pub column: usize,
    pub length: usize,
}

impl Span {
    pub const START: Span = Span { line: 1, column: 1, length: 1 };

    /// Stretches to the end of `last`, if that is on the same line.
    pub fn to(self, last: Span) -> Span {
        if last.line != self.line || last.column < self.column {
            return self;
        }
        Span { length: last.column + last.length - self.column, ..self }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    pub message: String,
    pub span: Option<Span>,
    /// The field whose text is at fault, such as a sampler's `code`, unless that is the target.
    pub field: Option<&'static str>,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(message: impl Into<String>) -> Error {
        Error { message: shortened(&message.into()), span: None, field: None }
    }

    pub fn at(span: Span, message: impl Into<String>) -> Error {
        Error::new(message).or_at(span)
    }

    pub fn about(self, field: &'static str) -> Error {
        Error { field: Some(field), ..self }
    }

    /// Gives the error a place, unless it has a more precise one already.
    pub fn or_at(self, span: Span) -> Error {
        Error { span: self.span.or(Some(span)), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.span {
            Some(span) => write!(out, "Line {}, column {}: {}", span.line, span.column, self.message),
            None => out.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}
