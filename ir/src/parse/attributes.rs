//! Attributes and metadata: the few that are kept, and how to step over the rest.

use super::lexer::Kind;
use super::{Parse, Parser, instruction, types, unsupported};
use crate::{Align, Attributes, Extension, Linkage, Param, Type};

/// Parameter attributes that only promise something, so that dropping them is safe.
const PROMISES: &str = "align alignstack allocalign allocptr captures dead_on_return dead_on_unwind \
    dereferenceable dereferenceable_or_null elementtype immarg initializes inreg noalias nocapture \
    noext nofpclass nofree nonnull noundef range readnone readonly returned sret writable writeonly";

/// Words that may stand before a function's result type or a global's `global`, and say only how
/// it is linked or called. Every function is tested with the target's default convention.
const LINKING: &str = "appending available_externally cc common default dllexport dllimport \
    dso_local dso_preemptable extern_weak external externally_initialized hidden linkonce \
    linkonce_odr local_unnamed_addr protected thread_local unnamed_addr weak weak_odr";

/// The function attributes that are recognized at the start of a line. Any other word there starts
/// a new statement.
const COMMON_ATTRIBUTES: &str = "alwaysinline cold memory minsize mustprogress nofree noinline \
    noreturn nosync nounwind optsize readnone readonly speculatable uwtable willreturn";

const VALUE_WORDS: &str = "ptrauth true false null none undef poison zeroinitializer splat asm blockaddress dso_local_equivalent no_cfi";

pub(super) fn is_among(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|known| known == word)
}

pub(super) fn param(ty: Type, extension: Extension) -> Param {
    let extends = ty.is_scalar() && ty.is_int();
    Param { ty, extension: if extends { extension } else { Extension::None } }
}

/// What the attributes of one parameter, argument or result say.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ParamAttributes {
    pub(super) extension: Extension,
    pub(super) align: Option<Align>,
}

impl Parser<'_> {
    /// Whether the next token belongs to the statement before it, which has no end mark.
    pub(super) fn continues_statement(&self) -> bool {
        let previous = self.tokens[self.position.saturating_sub(1)];
        !self.peek().starts_line
            || self.text(previous) == ","
            || matches!(self.peek().kind, Kind::Hash | Kind::String | Kind::Punctuation)
            || is_among(COMMON_ATTRIBUTES, self.peek_text())
    }

    /// Linkage, visibility and calling convention.
    pub(super) fn linkage(&mut self) -> Linkage {
        let mut linkage = Linkage::External;
        while self.peek().kind == Kind::Word {
            match self.peek_text() {
                "internal" | "private" => linkage = Linkage::Internal,
                word if is_among(LINKING, word) || word.ends_with("cc") => {}
                word if word.strip_prefix("cc").is_some_and(|n| n.parse::<u32>().is_ok()) => {}
                _ => break,
            }
            self.advance();
            self.skip_argument();
            self.eat_kind(Kind::Integer);
        }
        linkage
    }

    fn skip_argument(&mut self) {
        if self.peek_text() == "(" {
            self.skip_group();
        }
    }

    /// Reads up to the type or the value that follows.
    pub(super) fn param_attributes(&mut self) -> Parse<ParamAttributes> {
        let mut attributes = ParamAttributes::default();
        loop {
            match (self.peek().kind, self.peek_text()) {
                (Kind::String, _) => {
                    self.string_attribute();
                    continue;
                }
                (Kind::Word, "zeroext") => attributes.extension = Extension::Zero,
                (Kind::Word, "signext") => attributes.extension = Extension::Sign,
                (Kind::Word, "align") if self.peek_ahead(1).kind == Kind::Integer => {
                    self.advance();
                    attributes.align = Some(self.alignment()?);
                    continue;
                }
                (Kind::Word, word) if is_among(PROMISES, word) => {}
                (Kind::Word, word)
                    if !(types::is_type_word(word)
                        || is_among(VALUE_WORDS, word)
                        || instruction::is_opcode(word)) =>
                {
                    return unsupported(format!("the attribute {word:.40}"));
                }
                _ => return Ok(attributes),
            }
            self.advance();
            self.skip_argument();
        }
    }

    pub(super) fn alignment(&mut self) -> Parse<Align> {
        let token = self.peek();
        match Align::new(self.number()?) {
            None => token.invalid("an alignment is a power of two"),
            // LLVM 13 accepts no larger alignment.
            Some(align) if align.bytes() > 1 << 29 => unsupported("an alignment of over 512 MiB"),
            Some(align) => Ok(align),
        }
    }

    /// Reads `"key"` or `"key"="value"`, and says whether it asks for a frame pointer.
    fn string_attribute(&mut self) -> bool {
        let key = self.advance();
        let value = self.eat("=").then(|| self.advance());
        self.text(key) == "\"frame-pointer\""
            && value.is_some_and(|value| self.text(value) == "\"all\"")
    }

    /// Reads what follows a parameter list or a call's arguments, while `goes_on` holds.
    pub(super) fn function_attributes(&mut self, goes_on: impl Fn(&Self) -> bool) -> Attributes {
        let mut attributes = Attributes::default();
        while goes_on(self) {
            match (self.peek().kind, self.peek_text()) {
                (Kind::String, _) => {
                    if self.string_attribute() {
                        attributes.set("frame-pointer", "all");
                    }
                    continue;
                }
                (Kind::Word, word @ ("optsize" | "minsize" | "noinline")) => {
                    _ = attributes.add(word)
                }
                (Kind::Hash, name) => {
                    self.attribute_groups.get(name).inspect(|group| attributes.add_missing(group));
                }
                (Kind::Metadata, _) => {
                    self.metadata_attachment();
                    continue;
                }
                (Kind::Close | Kind::End, _) => break,
                (Kind::Open, _) => {
                    self.skip_group();
                    continue;
                }
                _ => {}
            }
            self.advance();
        }
        attributes
    }

    /// Steps over `!name !node`.
    pub(super) fn metadata_attachment(&mut self) {
        self.advance();
        if let Some(node) = self.eat_kind(Kind::Metadata) {
            if self.text(node) == "!" {
                self.skip_group();
            }
            self.skip_argument();
        }
    }

    /// Steps over any number of `, !name !node`.
    pub(super) fn trailing_metadata(&mut self) {
        while self.peek_text() == "," && self.peek_ahead(1).kind == Kind::Metadata {
            self.advance();
            self.metadata_attachment();
        }
    }

    /// Takes a comma that more operands follow, rather than metadata.
    pub(super) fn eat_operand_comma(&mut self) -> bool {
        self.peek_ahead(1).kind != Kind::Metadata && self.eat(",")
    }
}
