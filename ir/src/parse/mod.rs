//! Reads textual LLVM IR, as people and tools of any release write it.
//!
//! Wrong IR is an error with a position. Right IR that leaves the subset only skips the function
//! that uses it. An attribute, a flag or metadata is kept or removed as its row in the
//! [table](crate::attributes::table) says. A compiler only ever sees what the printer writes.

mod atomic;
mod attributes;
mod body;
mod call;
mod constant;
mod instruction;
mod intrinsic;
mod items;
mod lexer;
mod metadata;
mod top_level;
mod types;

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use self::lexer::{Kind, Token};
use crate::{Func, Global, Module, Removed};

/// The largest source that [`parse`] reads, in bytes.
pub const MAX_SOURCE_BYTES: usize = 32 << 20;
/// How deep types and constants may nest.
const MAX_NESTING: usize = 64;

/// A parsed and verified module.
#[derive(Debug)]
pub struct Parsed {
    /// The module. A skipped function is a declaration here, if its signature is in the subset.
    pub module: Module,
    /// The defined functions that use something outside the subset.
    pub skipped: Vec<SkippedFunction>,
    /// The `target triple`, if the source has one.
    pub triple: Option<String>,
}

/// A function that uses something outside the subset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SkippedFunction {
    /// Its name, without `@`.
    pub name: String,
    /// What it uses, such as "inline assembly".
    pub reason: String,
}

/// Why a source is not valid IR.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    /// What is wrong.
    pub message: String,
    /// The bytes of the source where it is.
    pub span: Range<usize>,
}

/// Parses and verifies a module.
pub fn parse(source: &str) -> Result<Parsed, ParseError> {
    if source.len() > MAX_SOURCE_BYTES {
        let message =
            format!("the file is larger than the limit of {} MiB", MAX_SOURCE_BYTES >> 20);
        return Err(ParseError { message, span: 0..0 });
    }
    let tokens = lexer::tokenize(source)?;
    let items = items::split(source, &tokens)?;
    Parser { source, tokens: &tokens, ..Parser::default() }.module(&items)
}

/// Why parsing of one item stopped.
#[derive(Clone, Debug)]
enum Stop {
    Invalid(ParseError),
    Unsupported(String),
}

type Parse<T> = Result<T, Stop>;

fn unsupported<T>(what: impl Into<String>) -> Parse<T> {
    Err(Stop::Unsupported(what.into()))
}

/// What an `@name` stands for.
#[derive(Clone, Debug)]
enum Symbol {
    Variable(Global),
    Function(Func),
    Unsupported(String),
}

#[derive(Default)]
struct Parser<'a> {
    source: &'a str,
    /// Ends with [`Kind::End`], which is never passed.
    tokens: &'a [Token],
    position: usize,
    nesting: usize,
    named_types: HashMap<String, types::NamedType>,
    attribute_groups: HashMap<&'a str, attributes::Group>,
    /// The position of what each `!name =` defines.
    metadata_nodes: HashMap<&'a str, usize>,
    is_for_another_architecture: bool,
    /// What the item being read has lost so far.
    removed: BTreeSet<Removed>,
    symbols: HashMap<String, Symbol>,
    variadic_instances: HashMap<(Func, crate::Signature), Func>,
    /// By signature and calling convention.
    prototypes: HashMap<(crate::Signature, Option<&'static str>), Func>,
    module: Module,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token {
        self.peek_ahead(0)
    }

    fn peek_ahead(&self, distance: usize) -> Token {
        self.tokens[(self.position + distance).min(self.tokens.len() - 1)]
    }

    fn text(&self, token: Token) -> &'a str {
        &self.source[token.span()]
    }

    fn peek_text(&self) -> &'a str {
        self.text(self.peek())
    }

    fn advance(&mut self) -> Token {
        let token = self.peek();
        self.position += usize::from(token.kind != Kind::End);
        token
    }

    /// Takes the next token if it is this word or punctuation.
    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek_text() == text;
        self.position += usize::from(found);
        found
    }

    fn eat_kind(&mut self, kind: Kind) -> Option<Token> {
        (self.peek().kind == kind).then(|| self.advance())
    }

    fn expect(&mut self, text: &str) -> Parse<()> {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    fn expect_kind(&mut self, kind: Kind, what: &str) -> Parse<Token> {
        self.eat_kind(kind).map_or_else(|| self.expected(what), Ok)
    }

    fn expected<T>(&self, what: &str) -> Parse<T> {
        let token = self.peek();
        if token.kind == Kind::End {
            return token.invalid(format!("expected {what}, found the end of the file"));
        }
        token.invalid(format!("expected {what}, found `{:.40}`", self.text(token)))
    }

    fn number(&mut self) -> Parse<u32> {
        let token = self.expect_kind(Kind::Integer, "a number")?;
        match self.text(token) {
            negative if negative.starts_with('-') => token.invalid("this cannot be negative"),
            digits => digits.parse().or_else(|_| unsupported("a size of 4 GiB or more")),
        }
    }

    /// Parses `item, item, ...` up to and including `close`.
    fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Parse<T>,
    ) -> Parse<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return self.expected(&format!("`,` or `{close}`"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Skips a bracketed group, if one starts here. Brackets are known to be balanced.
    fn skip_group(&mut self) {
        let mut depth = 0_usize;
        while depth > 0 || self.peek().kind == Kind::Open {
            let kind = self.advance().kind;
            if kind == Kind::Open {
                depth += 1;
            } else if kind == Kind::Close && depth > 1 {
                depth -= 1;
            } else if matches!(kind, Kind::Close | Kind::End) {
                break;
            }
        }
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        if self.nesting == MAX_NESTING {
            return self.peek().invalid(format!("nested deeper than the limit of {MAX_NESTING}"));
        }
        self.nesting += 1;
        let result = inner(self);
        self.nesting -= 1;
        result
    }
}
