//! Finds where each top-level item starts and ends, so that items can be parsed in any order and
//! an unsupported one can be left half-way.

use super::ParseError;
use super::lexer::{Kind, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ItemKind {
    Type,
    Variable,
    Declaration,
    Definition,
    AttributeGroup,
    /// Metadata, the target, comdats and the like.
    Other,
}

#[derive(Clone, Debug)]
pub(super) struct Item {
    pub(super) kind: ItemKind,
    pub(super) tokens: std::ops::Range<usize>,
}

pub(super) fn split(source: &str, tokens: &[Token]) -> Result<Vec<Item>, ParseError> {
    let text = |token: &Token| &source[token.span()];
    let mut items: Vec<Item> = Vec::new();
    let mut open: Vec<Token> = Vec::new();
    let never_closed =
        |token: &Token| token.error(format!("this `{}` is never closed", text(token)));
    for (index, (token, next)) in tokens.iter().zip(&tokens[1..]).enumerate() {
        let starts = item_kind(*token, text(token), text(next));
        match (open.last(), starts, items.last_mut()) {
            (Some(bracket), Some(ItemKind::Definition | ItemKind::Declaration), _) => {
                return Err(never_closed(bracket));
            }
            (None, Some(kind), _) => items.push(Item { kind, tokens: index..index + 1 }),
            // An `Other` item is never parsed, so a stray line after one must be caught here.
            (_, _, Some(item))
                if !(item.kind == ItemKind::Other
                    && token.starts_line
                    && open.is_empty()
                    && text(&tokens[index - 1]) != "=") =>
            {
                item.tokens.end += 1;
            }
            _ => return Err(stray(*token, text(token))),
        }
        if token.kind == Kind::Open {
            open.push(*token);
        } else if token.kind == Kind::Close {
            match open.pop() {
                Some(bracket) if closes(text(&bracket), text(token)) => {}
                Some(bracket) => return Err(never_closed(&bracket)),
                None => return Err(token.error(format!("this `{}` closes nothing", text(token)))),
            }
        }
    }
    open.last().map_or(Ok(items), |bracket| Err(never_closed(bracket)))
}

pub(super) fn stray(token: Token, text: &str) -> ParseError {
    token.error(format!("expected `define`, `declare`, a global or a type, found `{text:.40}`"))
}

fn item_kind(token: Token, text: &str, next: &str) -> Option<ItemKind> {
    Some(match (token.kind, text, next) {
        (Kind::Word, "define", _) => ItemKind::Definition,
        (Kind::Word, "declare", _) => ItemKind::Declaration,
        (Kind::Word, "attributes", _) => ItemKind::AttributeGroup,
        (Kind::Word, "target", "datalayout" | "triple")
        | (Kind::Word, "source_filename" | "module", _)
        | (Kind::Word, "uselistorder" | "uselistorder_bb", _)
        | (Kind::Metadata | Kind::Ignored, _, "=") => ItemKind::Other,
        (Kind::Local, _, "=") => ItemKind::Type,
        (Kind::Global, _, "=") => ItemKind::Variable,
        _ => return None,
    })
}

fn closes(open: &str, close: &str) -> bool {
    matches!((open, close), ("(", ")") | ("[", "]") | ("{", "}") | ("<", ">"))
}
