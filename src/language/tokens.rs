//! A cursor over the tokens of one statement.

use super::lexer::{Kind, Token};
use super::syntax::Name;
use crate::{Error, Result};

pub struct Tokens<'a> {
    /// Ends with the statement's [`Kind::LineEnd`], which the cursor never passes.
    tokens: &'a [Token],
    at: usize,
    pub depth: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(tokens: &'a [Token]) -> Self {
        Tokens { tokens, at: 0, depth: 0 }
    }

    pub fn peek(&self) -> &'a Token {
        &self.tokens[self.at]
    }

    /// The tokens already taken.
    pub fn taken(&self) -> &'a [Token] {
        &self.tokens[..self.at]
    }

    pub fn last(&self) -> &'a Token {
        &self.tokens[self.at.saturating_sub(1)]
    }

    pub fn take(&mut self) -> &'a Token {
        let token = self.peek();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        token
    }

    pub fn sees(&self, symbol: &'static str) -> bool {
        self.peek().kind == Kind::Symbol(symbol)
    }

    pub fn accept(&mut self, symbol: &'static str) -> bool {
        let seen = self.sees(symbol);
        if seen {
            self.take();
        }
        seen
    }

    pub fn require(&mut self, symbol: &'static str, example: &str) -> Result<()> {
        if self.accept(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`{example}"))) }
    }

    pub fn name(&mut self, example: &str) -> Result<Name> {
        match &self.peek().kind {
            Kind::Name(text) => Ok(Name { text: text.clone(), span: self.take().span }),
            _ => Err(self.expected(&format!("a name{example}"))),
        }
    }

    pub fn expected(&self, wanted: &str) -> Error {
        let token = self.peek();
        let found = match token.kind {
            Kind::LineEnd => "the line ends".into(),
            _ => format!("found `{}`", token.text),
        };
        Error::at(token.span, format!("Expected {wanted}, but {found}."))
    }
}
