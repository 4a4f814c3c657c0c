//! Attributes, calling conventions and flags, each sent to its fate.

use super::lexer::{self, Kind};
use super::{Parse, Parser, instruction, types, unsupported};
use crate::attributes::table::{self, Fate, Key, Position};
use crate::{
    Align, Attributes, Extension, Flags, IntRange, Linkage, Param, Passing, Promise, Promises,
    Removed, Type,
};

const VALUE_WORDS: &str = "ptrauth true false null none undef poison zeroinitializer splat asm blockaddress dso_local_equivalent no_cfi";

pub(super) fn is_among(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|known| known == word)
}

/// What the attributes of one parameter, argument or result say.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ParamAttributes {
    pub(super) extension: Extension,
    pub(super) promises: Promises,
    pub(super) passing: Passing,
}

impl ParamAttributes {
    /// A parameter that is passed as they say, and promises nothing.
    pub(super) fn param(self, ty: Type) -> Param {
        let extension =
            if ty.is_scalar() && ty.is_int() { self.extension } else { Extension::None };
        Param { extension, passing: self.passing, ..ty.into() }
    }
}

/// What an attribute group keeps, and what it loses.
pub(super) type Group = Parse<(Attributes, Vec<Removed>)>;

impl Parser<'_> {
    /// Notes that the item being read loses a name, or skips the item if it cannot do without.
    pub(super) fn remove(&mut self, position: Position, name: &str) -> Parse<()> {
        let fate = table::fate_if_not_kept(position, name);
        let name = match position {
            Position::Quoted => format!("\"{:.60}\"", name.escape_debug()),
            Position::Metadata => format!("!{name:.60}"),
            Position::ModuleFlag => format!("the module flag {:.60}", name.escape_debug()),
            Position::Binding
            | Position::Convention
            | Position::Address
            | Position::Keyword
            | Position::Value
            | Position::Flag => format!("{name:.60}"),
        };
        match fate {
            Fate::Skipped => return unsupported(format!("the attribute {name}")),
            Fate::Unlisted => {}
            Fate::Permission => self.note_removed(name, true),
            Fate::Passed | Fate::PassedOnArm | Fate::Modelled | Fate::Removed => {
                self.note_removed(name, false);
            }
        }
        Ok(())
    }

    pub(super) fn note_removed(&mut self, name: impl Into<String>, is_permission: bool) {
        self.removed.insert(Removed { name: name.into(), is_permission });
    }

    /// What has been removed since this was last called.
    pub(super) fn take_removed(&mut self) -> Vec<Removed> {
        std::mem::take(&mut self.removed).into_iter().collect()
    }

    fn keep_or_remove(
        &mut self,
        attributes: &mut Attributes,
        position: Position,
        name: &str,
        value: &str,
    ) -> Parse<()> {
        let key = Key::find(&[position], name)
            .filter(|key| key.fate() != Fate::PassedOnArm || !self.is_for_another_architecture);
        if key.is_some_and(|key| attributes.insert(key, value)) {
            return Ok(());
        }
        self.remove(position, name)
    }

    /// Whether the next token belongs to the statement before it, which has no end mark.
    pub(super) fn continues_statement(&self) -> bool {
        let previous = self.tokens[self.position.saturating_sub(1)];
        !self.peek().starts_line
            || self.text(previous) == ","
            || matches!(self.peek().kind, Kind::Hash | Kind::String | Kind::Punctuation)
            || Key::find(&[Position::Keyword], self.peek_text()).is_some()
    }

    /// Reads the words before a function's result or a global's `global`.
    pub(super) fn linkage(&mut self) -> Parse<(Linkage, Attributes)> {
        let (mut linkage, mut attributes) = (Linkage::External, Attributes::default());
        while self.peek().kind == Kind::Word {
            let word = self.peek_text();
            let position = match Key::find(&[Position::Binding, Position::Address], word) {
                Some(key) => key.position(),
                None if word.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with("cc") => {
                    Position::Convention
                }
                None => break,
            };
            if matches!(word, "internal" | "private") {
                linkage = Linkage::Internal;
            }
            let has_value = self.text(self.peek_ahead(1)) == "(";
            let value = if has_value { self.text(self.peek_ahead(2)) } else { "" };
            self.keep_or_remove(&mut attributes, position, word, value)?;
            self.advance();
            self.skip_argument();
            self.eat_kind(Kind::Integer);
        }
        Ok((linkage, attributes))
    }

    pub(super) fn skip_argument(&mut self) {
        if self.peek_text() == "(" {
            self.skip_group();
        }
    }

    /// Reads the flags after an opcode, and gives those that are modelled.
    pub(super) fn flags(&mut self) -> Parse<Flags> {
        let mut flags = Flags::NONE;
        loop {
            let word = self.peek_text();
            match Flags::SPELLINGS.iter().find(|(_, spelling)| *spelling == word) {
                Some((flag, _)) => flags = flags | *flag,
                None if word == "fast" => {
                    flags = flags | Flags::FLOAT;
                    for implied in ["afn", "arcp", "contract", "reassoc"] {
                        self.remove(Position::Flag, implied)?;
                    }
                }
                None if Key::find(&[Position::Flag], word).is_some() => {
                    self.remove(Position::Flag, word)?;
                }
                None => return Ok(flags),
            }
            self.advance();
        }
    }

    /// Notes flags that are modelled, but not on this kind of instruction.
    pub(super) fn remove_flags(&mut self, flags: Flags, instruction: &str) {
        for (flag, spelling) in Flags::SPELLINGS {
            if flags.contains(flag) {
                self.note_removed(format!("{spelling} on {instruction}"), flag == Flags::NSZ);
            }
        }
    }

    /// The same for promises.
    pub(super) fn remove_promises(&mut self, promises: impl Iterator<Item = Promise>, place: &str) {
        for promise in promises {
            self.note_removed(format!("{} on {place}", <&str>::from(promise)), false);
        }
    }

    /// The promises that are modelled for this type. The others are removed.
    pub(super) fn modelled(&mut self, written: Promises, ty: Type) -> Promises {
        let mut kept = written.fitting(ty);
        for (promise, bytes) in [
            (Promise::Align, kept.align.bytes()),
            (Promise::Dereferenceable, kept.dereferenceable),
            (Promise::DereferenceableOrNull, kept.dereferenceable_or_null),
        ] {
            if bytes > Promises::MAX_BYTES {
                kept = kept.without(promise);
            }
        }
        for promise in written.iter().filter(|&promise| kept.without(promise) == kept) {
            self.note_removed(<&str>::from(promise), false);
        }
        kept
    }

    /// The same for a result. There `noalias` promises new memory, which no stand-in can return.
    pub(super) fn modelled_of_result(&mut self, written: Promises, ty: Type) -> Promises {
        self.remove_promises(written.noalias.then_some(Promise::Noalias).into_iter(), "a result");
        self.modelled(written.without(Promise::Noalias), ty)
    }

    /// Reads up to the type or the value that follows.
    pub(super) fn param_attributes(&mut self) -> Parse<ParamAttributes> {
        let (mut attributes, mut has_align) = (ParamAttributes::default(), false);
        loop {
            let word = self.peek_text();
            if self.peek().kind == Kind::String {
                let (name, _) = self.string_attribute();
                self.remove(Position::Quoted, &name)?;
                continue;
            }
            if self.peek().kind != Kind::Word
                || types::is_type_word(word)
                || is_among(VALUE_WORDS, word)
                || instruction::is_opcode(word)
            {
                // There `align` is part of how the copy is made.
                if let Passing::ByValue { align, .. } = &mut attributes.passing
                    && has_align
                {
                    *align = std::mem::take(&mut attributes.promises.align);
                }
                return Ok(attributes);
            }
            has_align |= word == "align";
            self.advance();
            match (word, word.parse()) {
                (_, Ok(promise)) => self.promise(promise, &mut attributes.promises)?,
                ("zeroext", _) => attributes.extension = Extension::Zero,
                ("signext", _) => attributes.extension = Extension::Sign,
                ("returned", _) => attributes.passing = Passing::Returned,
                ("byval" | "sret", _) => attributes.passing = self.passing(word)?,
                // An unknown word here may be a new type, or a new way to pass the value.
                _ if Key::find(&[Position::Value], word).is_none() => {
                    return unsupported(format!("the attribute {word:.40}"));
                }
                _ => self.remove(Position::Value, word)?,
            }
            self.skip_argument();
        }
    }

    /// Reads the type after `byval` or `sret`, of which only the size and the alignment matter.
    fn passing(&mut self, word: &str) -> Parse<Passing> {
        if !self.eat("(") {
            return unsupported(format!("`{word}` without a type"));
        }
        let layout = self.layout()?;
        self.expect(")")?;
        match (word, layout.size()) {
            (_, bytes) if bytes > Promises::MAX_BYTES => {
                unsupported(format!("`{word}` of over {} bytes", Promises::MAX_BYTES))
            }
            ("byval", bytes) => Ok(Passing::ByValue { bytes, align: layout.align() }),
            (_, bytes) => Ok(Passing::StructReturn { bytes }),
        }
    }

    /// Reads what follows the name of a promise.
    fn promise(&mut self, promise: Promise, promises: &mut Promises) -> Parse<()> {
        let has_parentheses = self.eat("(");
        match promise {
            Promise::Noalias => promises.noalias = true,
            Promise::Noundef => promises.noundef = true,
            Promise::Nonnull => promises.nonnull = true,
            Promise::Align => promises.align = self.alignment()?,
            Promise::Dereferenceable => promises.dereferenceable = self.number()?,
            Promise::DereferenceableOrNull => promises.dereferenceable_or_null = self.number()?,
            Promise::Range => {
                let scalar = self.value_type()?.element();
                let start = self.literal(scalar)?;
                self.expect(",")?;
                promises.range = IntRange::new(scalar.width(), start, self.literal(scalar)?);
                if promises.range.is_none() {
                    self.remove(Position::Value, "range")?;
                }
            }
        }
        if has_parentheses { self.expect(")") } else { Ok(()) }
    }

    pub(super) fn alignment(&mut self) -> Parse<Align> {
        let token = self.peek();
        let bytes = self.number()?;
        // A device's address can have more, but LLVM 13 does not accept it, and no code needs it.
        match Align::new(bytes).and(Align::new(bytes.min(1 << 29))) {
            None => token.invalid("an alignment is a power of two"),
            Some(align) => Ok(align),
        }
    }

    /// Reads `"key"` or `"key"="value"`.
    fn string_attribute(&mut self) -> (String, String) {
        let key = self.advance();
        let value = self.eat("=").then(|| self.advance());
        (
            lexer::name(self.text(key)),
            value.map(|it| lexer::name(self.text(it))).unwrap_or_default(),
        )
    }

    /// Reads what follows a parameter list or a call's arguments, while `goes_on` holds.
    pub(super) fn function_attributes(
        &mut self,
        attributes: &mut Attributes,
        goes_on: impl Fn(&Self) -> bool,
    ) -> Parse<()> {
        while goes_on(self) {
            match (self.peek().kind, self.peek_text()) {
                (Kind::String, _) => {
                    let (name, value) = self.string_attribute();
                    self.keep_or_remove(attributes, Position::Quoted, &name, &value)?;
                }
                (Kind::Word, "personality") => {
                    self.remove(Position::Keyword, "personality")?;
                    while goes_on(self) && !matches!(self.peek().kind, Kind::Metadata | Kind::End) {
                        self.advance();
                    }
                }
                (Kind::Word, _) => self.keyword_attribute(attributes)?,
                (Kind::Hash, name) => {
                    self.advance();
                    if let Some(group) = self.attribute_groups.get(name) {
                        let (kept, removed) = group.as_ref().map_err(Clone::clone)?;
                        kept.iter().for_each(|(key, value)| _ = attributes.insert(key, value));
                        self.removed.extend(removed.iter().cloned());
                    }
                }
                (Kind::Metadata, _) => {
                    let attachment = self.metadata_attachment();
                    self.remove(Position::Metadata, attachment.name)?;
                }
                (Kind::Close | Kind::End, _) => break,
                (Kind::Open, _) => {
                    self.note_removed("operand bundles", false);
                    self.skip_group();
                }
                _ => _ = self.advance(),
            }
        }
        Ok(())
    }

    /// Reads `word`, `word(value)`, `word=value`, `align N` or such as `section "name"`.
    pub(super) fn keyword_attribute(&mut self, attributes: &mut Attributes) -> Parse<()> {
        let name = self.peek_text();
        self.advance();
        let has_value = matches!(self.peek_text(), "(" | "=");
        let value = if has_value { self.text(self.peek_ahead(1)) } else { "" };
        if self.eat("=") || is_among("align code_model gc partition section", name) {
            self.advance();
        }
        self.skip_argument();
        let position = Key::find(&[Position::Address], name).map(Key::position);
        self.keep_or_remove(attributes, position.unwrap_or(Position::Keyword), name, value)
    }
}
