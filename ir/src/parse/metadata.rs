//! Metadata: the promises on loads and calls, branch weights and module flags.

use super::lexer::{self, Kind};
use super::{Parse, Parser, constant};
use crate::attributes::table::Position;
use crate::{Align, Attributes, IntRange, Op, Promise, Promises, Terminator, Type};

/// `!name !node`.
#[derive(Clone, Copy)]
pub(super) struct Attachment<'a> {
    pub(super) name: &'a str,
    /// The position of the node's first token.
    node: usize,
}

/// One operand of a node.
enum Field {
    Number(u128),
    Text(String),
    /// Anything else, by the position of its first token.
    Other(usize),
}

impl<'a> Parser<'a> {
    pub(super) fn metadata_attachment(&mut self) -> Attachment<'a> {
        let name = self.peek_text().trim_start_matches('!');
        self.advance();
        let attachment = Attachment { name, node: self.position };
        if let Some(node) = self.eat_kind(Kind::Metadata) {
            if self.text(node) == "!" {
                self.skip_group();
            }
            self.skip_argument();
        }
        attachment
    }

    /// Reads any number of `, !name !node`.
    pub(super) fn trailing_metadata(&mut self) -> Vec<Attachment<'a>> {
        let mut attachments = Vec::new();
        while self.peek_text() == "," && self.peek_ahead(1).kind == Kind::Metadata {
            self.advance();
            attachments.push(self.metadata_attachment());
        }
        attachments
    }

    /// Takes a comma that more operands follow, rather than metadata.
    pub(super) fn eat_operand_comma(&mut self) -> bool {
        self.peek_ahead(1).kind != Kind::Metadata && self.eat(",")
    }

    /// The operands of the `!{...}` that is written or named at a position.
    fn fields(&mut self, node: usize) -> Vec<Field> {
        let resume = std::mem::replace(&mut self.position, node);
        self.position = self.metadata_nodes.get(self.peek_text()).copied().unwrap_or(node);
        self.eat("distinct");
        let mut fields = Vec::new();
        let mut goes_on = self.eat("!") && self.eat("{") && self.peek_text() != "}";
        while goes_on {
            let second = self.peek_ahead(1);
            fields.push(match (second.kind, self.text(second)) {
                (Kind::Integer, digits) => Field::Number(constant::wrapping_integer(digits)),
                (Kind::Word, word @ ("true" | "false")) => Field::Number((word == "true").into()),
                (Kind::String, text) => Field::Text(lexer::name(text)),
                _ => Field::Other(self.position),
            });
            while self.peek_text() != "," && !matches!(self.peek().kind, Kind::Close | Kind::End) {
                if self.peek().kind == Kind::Open { self.skip_group() } else { _ = self.advance() }
            }
            goes_on = self.eat(",");
        }
        self.position = resume;
        fields
    }

    /// Gives a load or a call the promises among its metadata, and removes the rest.
    pub(super) fn attach(
        &mut self,
        attachments: &[Attachment<'a>],
        mut instruction: Option<&mut (Type, Op)>,
    ) -> Parse<()> {
        for &attachment in attachments {
            let is_kept = match instruction.as_deref_mut() {
                Some((ty, Op::Load { promises, .. })) => self.promised(attachment, *ty, promises),
                Some((ty, Op::Call { site, .. })) if attachment.name == "range" => {
                    self.promised(attachment, *ty, &mut site.result)
                }
                _ => false,
            };
            if !is_kept {
                self.remove(Position::Metadata, attachment.name)?;
            }
        }
        Ok(())
    }

    /// Adds what an attachment promises, and says whether that is modelled.
    fn promised(&mut self, attachment: Attachment<'a>, ty: Type, promises: &mut Promises) -> bool {
        let Ok(promise) = attachment.name.parse() else { return false };
        let fields = self.fields(attachment.node);
        let bytes = match fields[..] {
            [Field::Number(bytes)] if bytes <= Promises::MAX_BYTES.into() => bytes as u32,
            _ => 0,
        };
        let mut more = *promises;
        match (promise, &fields[..]) {
            (Promise::Noundef, _) => more.noundef = true,
            (Promise::Nonnull, _) => more.nonnull = true,
            (Promise::Align, _) => more.align = Align::new(bytes).unwrap_or_default(),
            (Promise::Dereferenceable, _) => more.dereferenceable = bytes,
            (Promise::DereferenceableOrNull, _) => more.dereferenceable_or_null = bytes,
            (Promise::Range, &[Field::Number(start), Field::Number(end)]) => {
                more.range = more.range.or(IntRange::new(ty.width(), start, end));
            }
            // `!noalias` names scopes, and a `!range` may have several intervals.
            (Promise::Noalias | Promise::Range, _) => {}
        }
        let more = more.fitting(ty);
        std::mem::replace(promises, more) != more || (promise, bytes) == (Promise::Align, 1)
    }

    /// Reads a terminator's metadata, and gives the weight of each edge if it has them.
    pub(super) fn branch_weights(&mut self, terminator: &Terminator) -> Parse<Vec<u32>> {
        let mut kept = Vec::new();
        for Attachment { name, node } in self.trailing_metadata() {
            let fields = if name == "prof" { self.fields(node) } else { Vec::new() };
            let weights = fields.iter().filter_map(|field| match field {
                Field::Number(weight) => Some(*weight as u32),
                Field::Text(_) | Field::Other(_) => None,
            });
            let weights: Vec<u32> = weights.collect();
            if weights.len() > 1 && weights.len() == terminator.successors().len() {
                kept = weights;
            } else {
                self.remove(Position::Metadata, name)?;
            }
        }
        Ok(kept)
    }

    /// The attributes that the module flags give each function. The other flags are removed.
    pub(super) fn module_flags(&mut self) -> Parse<Attributes> {
        let mut attributes = Attributes::default();
        let Some(&list) = self.metadata_nodes.get("!llvm.module.flags") else {
            return Ok(attributes);
        };
        let (mut signs, mut signs_all) = (false, false);
        for flag in self.fields(list) {
            let Field::Other(node) = flag else { continue };
            let [_, Field::Text(name), value] = &self.fields(node)[..] else { continue };
            // A 2 says that the functions have their own attributes already.
            let is_set = matches!(value, Field::Number(1));
            match name.as_str() {
                "branch-target-enforcement" => _ = is_set && attributes.add(name),
                "sign-return-address" => signs = is_set,
                "sign-return-address-all" => signs_all = is_set,
                _ => self.remove(Position::ModuleFlag, &name.replace(' ', "_"))?,
            }
        }
        if signs {
            attributes.set("sign-return-address", if signs_all { "all" } else { "non-leaf" });
        }
        Ok(attributes)
    }
}
