//! Splits a source into tokens.

use std::ops::Range;

use logos::Logos;

use super::{Parse, ParseError, Stop};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\f\u{feff}]+")]
#[logos(skip r";[^\r\n]*")]
#[logos(skip r"/\*[^*]*\*+([^*/][^*]*\*+)*/")]
pub(super) enum Kind {
    #[regex(r#"%([-a-zA-Z$._0-9]+|"[^"]*")"#)]
    Local,
    #[regex(r#"@([-a-zA-Z$._0-9]+|"[^"]*")"#)]
    Global,
    #[regex(r#"([-a-zA-Z$._0-9]+|"[^"]*"):"#)]
    Label,
    #[regex(r"![-a-zA-Z$._0-9\\]*")]
    Metadata,
    /// An attribute group or a debug record.
    #[regex(r"#[a-z_0-9]+")]
    Hash,
    /// A comdat or a summary entry.
    #[regex(r#"\$([-a-zA-Z$._0-9]+|"[^"]*")|\^[0-9]+"#)]
    Ignored,
    #[regex(r"[a-zA-Z_][a-zA-Z_0-9]*")]
    Word,
    #[regex(r"-?[0-9]+")]
    Integer,
    #[regex(r"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?|0x[KLMHR]?[0-9a-fA-F]+")]
    Float,
    #[regex(r#""[^"]*""#)]
    String,
    #[regex(r#"c"[^"]*""#)]
    Bytes,
    #[regex(r"[(\[{<]")]
    Open,
    #[regex(r"[)\]}>]")]
    Close,
    #[regex(r"[=,*|:]|\.\.\.")]
    Punctuation,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) starts_line: bool,
    start: u32,
    end: u32,
}

impl Token {
    pub(super) fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(super) fn error(self, message: impl Into<String>) -> ParseError {
        ParseError { message: message.into(), span: self.span() }
    }

    pub(super) fn invalid<T>(self, message: impl Into<String>) -> Parse<T> {
        Err(Stop::Invalid(self.error(message)))
    }
}

pub(super) fn tokenize(source: &str) -> Result<Vec<Token>, ParseError> {
    let mut tokens = Vec::new();
    let mut previous_end = 0;
    for (kind, span) in Kind::lexer(source).spanned() {
        let Ok(kind) = kind else {
            let found = source[span.start..].chars().next().unwrap_or_default();
            let message = match found {
                '"' => "this string is never closed".to_owned(),
                _ => format!("unexpected character {found:?}"),
            };
            return Err(ParseError { message, span: span.start..span.start + found.len_utf8() });
        };
        let starts_line = source[previous_end..span.start].contains(['\r', '\n']);
        tokens.push(Token { kind, starts_line, start: span.start as u32, end: span.end as u32 });
        previous_end = span.end;
    }
    let end = previous_end as u32;
    tokens.push(Token { kind: Kind::End, starts_line: true, start: end, end });
    Ok(tokens)
}

/// The name in a `%name`, `@name` or `name:` token, without sigil, quotes and escapes.
pub(super) fn name(text: &str) -> String {
    let bare = text.strip_prefix(['%', '@']).or(text.strip_suffix(':')).unwrap_or(text);
    match bare.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => String::from_utf8_lossy(&unescape(quoted)).into_owned(),
        None => bare.to_owned(),
    }
}

/// Resolves `\\` and `\XX`.
pub(super) fn unescape(text: &str) -> Vec<u8> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16).map(|digit| digit as u8);
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    loop {
        let (byte, after) = match rest {
            [] => return bytes,
            [b'\\', b'\\', after @ ..] => (b'\\', after),
            [b'\\', high, low, after @ ..]
                if let Some((high, low)) = digit(high).zip(digit(low)) =>
            {
                (high << 4 | low, after)
            }
            [byte, after @ ..] => (*byte, after),
        };
        bytes.push(byte);
        rest = after;
    }
}
