//! A module: first everything that a body may refer to, then the initializers and the bodies.

use super::items::{self, Item, ItemKind};
use super::lexer::{self, Kind, Token};
use super::types::NamedType;
use super::{Parse, ParseError, Parsed, Parser, SkippedFunction, Stop, Symbol, unsupported};
use crate::attributes::table::Position;
use crate::module::STACK_GUARD;
use crate::{
    Attributes, ByteOrder, Constant, Function, Global, Initializer, Layout, Linkage, Param,
    Passing, Scalar, Signature, Variable,
};

/// The size of a declared global whose type does not give one, such as `extern char table[]`.
const UNSIZED_BYTES: u32 = 512;

/// A function's header, and the name of each parameter.
pub(super) struct Header {
    pub(super) function: Function,
    pub(super) param_names: Vec<Option<Token>>,
}

/// The outer error stops the whole file. The inner one only skips an item.
fn split_error<T>(result: Parse<T>) -> Result<Result<T, String>, ParseError> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Stop::Unsupported(reason)) => Ok(Err(reason)),
        Err(Stop::Invalid(error)) => Err(error),
    }
}

fn is_32_bit_arm(triple: &str) -> bool {
    triple.starts_with("thumb") || (triple.starts_with("arm") && !triple.starts_with("arm64"))
}

impl Parser<'_> {
    pub(super) fn module(mut self, items: &[Item]) -> Result<Parsed, ParseError> {
        let of_kind = |kind| items.iter().filter(move |item| item.kind == kind);
        let triple = self.index(of_kind(ItemKind::Other));
        self.is_for_another_architecture = triple.as_deref().is_some_and(|it| !is_32_bit_arm(it));
        let from_flags = split_error(self.module_flags())?.unwrap_or_default();
        let lost_flags = self.take_removed();
        for item in of_kind(ItemKind::Type) {
            let name = self.tokens[item.tokens.start];
            let body = NamedType::Unread(item.tokens.start + 3);
            if self.named_types.insert(lexer::name(self.text(name)), body).is_some() {
                return Err(self.defined_twice(name));
            }
        }
        for item in of_kind(ItemKind::Type) {
            self.item(item, Self::type_definition)?.ok();
        }
        for item in of_kind(ItemKind::AttributeGroup) {
            self.item(item, Self::attribute_group)?.ok();
        }
        for item in items {
            self.declare(item)?;
        }
        for item in of_kind(ItemKind::Variable) {
            self.resolve_alias(item);
        }
        for item in of_kind(ItemKind::Variable) {
            self.initialize(item)?;
        }
        let mut skipped = Vec::new();
        for item in of_kind(ItemKind::Definition) {
            if let Err(reason) = self.item(item, |parser| parser.definition(item))? {
                skipped.push(SkippedFunction { name: self.name_of(item)?.0, reason });
            }
        }
        self.call_variadic_definitions();
        let symbols =
            self.module.functions.values_mut().filter(|it| it.linkage != Linkage::Prototype);
        for function in symbols {
            if function.is_declaration() {
                function.remove_convention();
            } else {
                function.attributes.add_missing(&from_flags);
                lost_flags.iter().for_each(|removed| removed.clone().add_to(&mut function.removed));
            }
        }
        self.module.release_tail_calls();
        Ok(Parsed { module: self.module, skipped, triple })
    }

    /// Notes where the metadata nodes are and what the byte order is, and gives the triple.
    fn index<'i>(&mut self, items: impl Iterator<Item = &'i Item>) -> Option<String> {
        let mut triple = None;
        for item in items {
            match self.tokens[item.tokens.clone()] {
                [name, ..] if name.kind == Kind::Metadata => {
                    self.metadata_nodes.insert(self.text(name), item.tokens.start + 2);
                }
                [_, key, _, value] if self.text(key) == "triple" => {
                    triple = Some(lexer::name(self.text(value)));
                }
                [_, key, _, value]
                    if self.text(key) == "datalayout"
                        && lexer::name(self.text(value)).split('-').any(|part| part == "E") =>
                {
                    self.module.byte_order = ByteOrder::Big;
                }
                _ => {}
            }
        }
        triple.filter(|triple| !triple.is_empty())
    }

    /// Whether the item is `@__stack_chk_guard = external global`, and nothing else names that.
    fn only_declares_stack_guard(&self, item: &Item) -> bool {
        let is_guard = |token: &&Token| self.text(**token).strip_prefix('@') == Some(STACK_GUARD);
        matches!(&self.tokens[item.tokens.clone()], [name, _, linkage, kind, ..]
            if is_guard(&name) && self.text(*linkage) == "external" && self.text(*kind) != "dso_local")
            && self.tokens.iter().filter(is_guard).count() == 1
    }

    /// Parses a whole item.
    fn item<T>(
        &mut self,
        item: &Item,
        parse: impl FnOnce(&mut Self) -> Parse<T>,
    ) -> Result<Result<T, String>, ParseError> {
        self.position = item.tokens.start;
        self.removed.clear();
        let result = split_error(parse(self))?;
        if result.is_ok() && self.position < item.tokens.end {
            return Err(items::stray(self.peek(), self.peek_text()));
        }
        Ok(result)
    }

    fn defined_twice(&self, name: Token) -> ParseError {
        name.error(format!("`{:.80}` is defined twice", self.text(name)))
    }

    fn name_of(&self, item: &Item) -> Result<(String, Token), ParseError> {
        let tokens = &self.tokens[item.tokens.clone()];
        let header = tokens.iter().take_while(|token| token.kind != Kind::Label);
        match header.copied().find(|token| token.kind == Kind::Global) {
            Some(token) => Ok((lexer::name(self.text(token)), token)),
            None => Err(tokens[0].error("this function has no `@name`")),
        }
    }

    fn type_definition(&mut self) -> Parse<()> {
        self.position += 2;
        self.expect("type")?;
        self.any_type().map(drop)
    }

    fn attribute_group(&mut self) -> Parse<()> {
        self.advance();
        let name = self.expect_kind(Kind::Hash, "a group such as `#0`")?;
        self.expect("=")?;
        self.expect("{")?;
        let mut attributes = Attributes::default();
        let read = self.function_attributes(&mut attributes, |_| true);
        let group = read.clone().map(|()| (attributes, self.take_removed()));
        self.attribute_groups.insert(self.text(name), group);
        read?;
        self.expect("}")
    }

    /// Enters a global or a function into the module and the symbol table.
    fn declare(&mut self, item: &Item) -> Result<(), ParseError> {
        if !matches!(item.kind, ItemKind::Variable | ItemKind::Declaration | ItemKind::Definition) {
            return Ok(());
        }
        if self.only_declares_stack_guard(item) {
            self.module.declares_stack_guard = true;
            return Ok(());
        }
        let (name, token) = self.name_of(item)?;
        self.position = item.tokens.start;
        self.removed.clear();
        let symbol = if item.kind == ItemKind::Variable {
            split_error(self.variable_header())?
                .map(|(variable, _)| Symbol::Variable(self.module.globals.push(variable)))
        } else if item.kind == ItemKind::Declaration && name.starts_with("llvm.") {
            // Calls to intrinsics are recognized by name alone.
            Err("an intrinsic's address".to_owned())
        } else {
            let header = if item.kind == ItemKind::Declaration {
                self.item(item, |parser| parser.header(item))?
            } else {
                split_error(self.header(item))?
            };
            header.map(|Header { mut function, .. }| {
                function.linkage = Linkage::External;
                function.removed = self.take_removed();
                Symbol::Function(self.module.functions.push(function))
            })
        };
        match self.symbols.insert(name, symbol.unwrap_or_else(Symbol::Unsupported)) {
            Some(_) => Err(self.defined_twice(token)),
            None => Ok(()),
        }
    }

    /// Makes `@name = alias TYPE, ptr @function` another name of that function.
    fn resolve_alias(&mut self, item: &Item) {
        if let [name, ref words @ .., comma, _, target] = self.tokens[item.tokens.clone()]
            && self.text(comma) == ","
            && words.iter().any(|&word| self.text(word) == "alias")
            && let Ok(&Symbol::Function(func)) = self.symbol(target)
        {
            self.symbols.insert(lexer::name(self.text(name)), Symbol::Function(func));
        }
    }

    /// Reads up to the initializer, and says whether there is one.
    fn variable_header(&mut self) -> Parse<(Variable, bool)> {
        let name = lexer::name(self.peek_text());
        self.position += 2;
        let is_defined = !matches!(self.peek_text(), "external" | "extern_weak");
        let (linkage, mut attributes) = self.linkage()?;
        let read_only = match self.peek_text() {
            "constant" => is_defined,
            "global" => false,
            word @ ("alias" | "ifunc" | "addrspace") => return unsupported(format!("`{word}`")),
            _ => return self.expected("`global` or `constant`"),
        };
        self.advance();
        // Such constants may share an address, but the interpreter gives each its own.
        for name in ["local_unnamed_addr", "unnamed_addr"] {
            if read_only && attributes.get(name).is_some() {
                attributes.remove(name);
                self.note_removed(format!("{name} on a constant"), false);
            }
        }
        let layout = match self.layout() {
            Ok(layout) if is_defined || layout.size() > 0 => layout,
            Ok(_) | Err(Stop::Unsupported(_)) if !is_defined => {
                Layout::array(UNSIZED_BYTES / 8, Scalar::I64)
            }
            other => other?,
        };
        Ok((Variable { linkage, read_only, attributes, ..Variable::new(name, layout) }, is_defined))
    }

    fn initialize(&mut self, item: &Item) -> Result<(), ParseError> {
        let (name, _) = self.name_of(item)?;
        let Some(&Symbol::Variable(global)) = self.symbols.get(&name) else { return Ok(()) };
        if let Err(reason) = self.item(item, |parser| parser.variable(global, item))? {
            // Its users are skipped. One that gets here through another global reads `undef`.
            self.module.globals[global].initializer = Initializer::Constant(Constant::UNDEF);
            self.symbols.insert(name, Symbol::Unsupported(reason));
        }
        Ok(())
    }

    fn variable(&mut self, global: Global, item: &Item) -> Parse<()> {
        let (mut variable, is_defined) = self.variable_header()?;
        if is_defined {
            variable.initializer = self.initializer(&variable.layout)?;
        }
        while self.position < item.tokens.end && self.continues_statement() {
            if self.eat("align") {
                variable.align = self.alignment()?;
            } else if !self.eat(",") {
                let (start, mut lost) = (self.position, Attributes::default());
                self.function_attributes(&mut lost, |parser| parser.position == start)?;
                self.position = self.position.max(start + 1);
                lost.keys().for_each(|name| self.note_removed(name, false));
            }
        }
        variable.removed = self.take_removed();
        self.module.globals[global] = variable;
        Ok(())
    }

    /// Reads a declaration, or a definition up to its body.
    fn header(&mut self, item: &Item) -> Parse<Header> {
        self.advance();
        while self.peek().kind == Kind::Metadata {
            let attachment = self.metadata_attachment();
            self.remove(Position::Metadata, attachment.name)?;
        }
        let (linkage, attributes) = self.linkage()?;
        let written = self.param_attributes()?;
        let ty = self.any_type()?.value_type()?;
        let promises = self.modelled_of_result(written.promises, ty);
        let result = Param { promises, passing: Passing::Plain, ..written.param(ty) };
        let name = self.expect_kind(Kind::Global, "the function's `@name`")?;
        self.expect("(")?;
        let mut signature = Signature::new([], result);
        let mut param_names = Vec::new();
        self.list(")", |parser| {
            if parser.eat("...") {
                signature.variadic_after = Some(signature.params.len());
            } else {
                let ty = parser.value_type()?;
                if signature.variadic_after.is_some() {
                    return parser.peek().invalid("nothing may follow `...`");
                }
                let written = parser.param_attributes()?;
                let promises = parser.modelled(written.promises, ty);
                signature.params.push(Param { promises, ..written.param(ty) });
                param_names.push(parser.eat_kind(Kind::Local));
            }
            Ok(())
        })?;
        let mut rest = self.tokens[self.position..item.tokens.end]
            .iter()
            .take_while(|token| self.text(**token) != "{");
        if rest.any(|token| matches!(self.text(*token), "prefix" | "prologue")) {
            return unsupported("data before the code");
        }
        let mut function = Function::new(lexer::name(self.text(name)), signature);
        (function.linkage, function.attributes) = (linkage, attributes);
        self.function_attributes(&mut function.attributes, |parser| {
            let is_definition = item.kind == ItemKind::Definition;
            parser.position < item.tokens.end
                && if is_definition {
                    parser.peek_text() != "{"
                } else {
                    parser.continues_statement()
                }
        })?;
        Ok(Header { function, param_names })
    }

    fn definition(&mut self, item: &Item) -> Parse<()> {
        let header = self.header(item)?;
        let mut function = self.body(header)?;
        function.removed = self.take_removed();
        if let Some(&Symbol::Function(func)) = self.symbols.get(&function.name) {
            self.module.functions[func] = function;
        }
        Ok(())
    }
}
