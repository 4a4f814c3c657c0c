//! One function: which values get a variable, and which are written where they are used.

use std::collections::{BTreeMap, BTreeSet};

use cranelift_entity::SecondaryMap;

use super::bit_field::BitField;
use super::expr::{Expr, Form};
use super::flow::Flow;
use super::object::Object;
use super::signature::{self, Signs};
use super::spelling::Spelling;
use super::statement::{Statement, Writer};
use super::types::{CType, Prelude, Sign, declarator};
use super::{NotInC, Printed, Unit};
use crate::{Block, Constant, Def, Extension, Function, Op, Origins, Param, Type, Value};

/// An expression of more characters gets a variable.
const LONGEST_NESTED: usize = 110;
/// The same, if it would be written more than once.
const LONGEST_REPEATED: usize = 28;

pub(super) struct Body<'a, 'm> {
    pub(super) unit: &'a mut Unit<'m>,
    pub(super) function: &'a Function,
    pub(super) spelling: Spelling,
    pub(super) origins: Origins<'a>,
    pub(super) signs: Signs,
    pub(super) allocas: BTreeMap<Value, Object>,
    /// By the instruction that reads or writes each.
    pub(super) bit_fields: BTreeMap<Value, BitField>,
    pub(super) uses: SecondaryMap<Value, u32>,
    /// Whether a block other than its own uses it. An edge belongs to the block that it leaves.
    pub(super) is_used_elsewhere: SecondaryMap<Value, bool>,
    /// Instructions that are written as part of something else.
    pub(super) is_absorbed: SecondaryMap<Value, bool>,
    values: SecondaryMap<Value, Option<Expr>>,
    /// The values of this block whose expressions read memory, with how many uses each has left.
    unread: BTreeMap<Value, u32>,
    /// The names of the variables, by the name of their type.
    variables: BTreeMap<String, Vec<String>>,
    names: usize,
    /// Those of the current block.
    pub(super) statements: Vec<Statement>,
    /// The blocks that have been nested in their predecessors.
    pub(super) written: BTreeSet<Block>,
    pub(super) goto_targets: BTreeSet<Block>,
}

fn used_elsewhere(function: &Function) -> SecondaryMap<Value, bool> {
    let (mut home, mut elsewhere) =
        (SecondaryMap::<Value, Option<Block>>::new(), SecondaryMap::new());
    for &block in function.blocks() {
        function.insts(block).iter().for_each(|&inst| home[inst] = Some(block));
    }
    for &block in function.blocks() {
        let mut note = |value: Value, block| elsewhere[value] |= home[value] != Some(block);
        for (_, op) in function.ops(block) {
            if let Op::Phi { incoming } = op {
                incoming.iter().for_each(|&(from, value)| note(value, from));
            } else {
                op.operands().for_each(|value| note(value, block));
            }
        }
        function.terminator(block).operand().into_iter().for_each(|value| note(value, block));
    }
    elsewhere
}

impl<'a, 'm> Body<'a, 'm> {
    pub(super) fn print(unit: &'a mut Unit<'m>, function: &'a Function) -> Printed<String> {
        let mut body = Self {
            allocas: Object::of_allocas(function, unit.module.byte_order),
            unit,
            function,
            spelling: Spelling::of(function),
            origins: Origins::new(function),
            signs: Signs::new(function),
            bit_fields: BTreeMap::new(),
            written: BTreeSet::new(),
            uses: function.use_counts(),
            is_used_elsewhere: used_elsewhere(function),
            is_absorbed: SecondaryMap::new(),
            values: SecondaryMap::new(),
            unread: BTreeMap::new(),
            variables: BTreeMap::new(),
            names: 0,
            statements: Vec::new(),
            goto_targets: BTreeSet::new(),
        };
        let names = body.name_parameters_and_phis()?;
        body.absorb_parts_of_accesses();
        let statements = Flow::new(function).write(&mut body)?;

        let mut text =
            format!("\n{} {{\n", signature::heading(body.prelude(), function, Some(&names))?);
        for object in body.allocas.values() {
            text += &format!("  {};\n", object.declaration(&mut body.unit.prelude)?);
        }
        for (type_name, names) in &body.variables {
            let separator = if type_name.ends_with('*') { ", *" } else { ", " };
            text += &format!("  {};\n", declarator(type_name, &names.join(separator)));
        }
        Writer { text: &mut text, targets: &body.goto_targets }.write(1, &statements);
        Ok(text + "}\n")
    }

    /// Gives the names of the parameters.
    fn name_parameters_and_phis(&mut self) -> Printed<Vec<String>> {
        let (function, mut names) = (self.function, Vec::new());
        for (&value, ty) in
            function.params().iter().zip(signature::parameter_types(&self.unit.prelude, function))
        {
            names.push(self.new_name());
            let variable = Expr::variable(names[names.len() - 1].clone(), ty);
            self.values[value] = Some(self.received(variable, function.ty(value))?);
        }
        for (inst, _) in function.all_ops().filter(|(_, op)| matches!(op, Op::Phi { .. })) {
            self.values[inst] =
                Some(self.new_variable(CType::new(function.ty(inst), self.signs.of(inst)))?);
        }
        Ok(names)
    }

    pub(super) fn prelude(&mut self) -> &mut Prelude {
        &mut self.unit.prelude
    }

    fn new_name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names - 1)
    }

    pub(super) fn new_variable(&mut self, ty: CType) -> Printed<Expr> {
        let declared =
            if ty == CType::BOOL && self.spelling.has_int_conditions { CType::INT } else { ty };
        let (type_name, name) = (self.prelude().name(declared)?, self.new_name());
        self.variables.entry(type_name).or_default().push(name.clone());
        Ok(Expr::variable(name, ty))
    }

    /// An assignment without its `;`. The value has the type of the place.
    pub(super) fn assignment(&self, place: &Expr, value: &Expr) -> String {
        let (place, value) = (place.to_string(), value.assigned());
        match &value.form {
            Form::Update(lhs, rest) if *lhs == place && !self.spelling.assigns_in_full => {
                // A postfix operator would bind to the pointer.
                if place.starts_with('*') && rest == "++" {
                    format!("++{place}")
                } else {
                    format!("{place}{rest}")
                }
            }
            Form::Other
            | Form::Variable
            | Form::Literal(_)
            | Form::Converted(_)
            | Form::Update(..)
            | Form::Items(_) => format!("{place} = {value}"),
        }
    }

    pub(super) fn assign(&mut self, place: &Expr, value: Expr) -> Printed<Statement> {
        let value = self.coerce(value, place.ty)?;
        Ok(Statement::Simple(self.assignment(place, &value) + ";"))
    }

    /// A new variable that holds it.
    pub(super) fn bind(&mut self, value: Expr) -> Printed<Expr> {
        let variable = self.new_variable(value.ty)?;
        let statement = self.assign(&variable, value)?;
        self.statements.push(statement);
        Ok(variable)
    }

    /// It, as a variable or a literal.
    pub(super) fn simple(&mut self, value: Expr) -> Printed<Expr> {
        if value.is_simple() { Ok(value) } else { self.bind(value) }
    }

    /// It, in a form that may be written twice.
    pub(super) fn repeatable(&mut self, value: Expr) -> Printed<Expr> {
        if self.spelling.repeats && value.length() <= LONGEST_REPEATED {
            Ok(value)
        } else {
            self.simple(value)
        }
    }

    /// A struct of variables, whose type is only defined if something needs it whole.
    pub(super) fn lazy_struct(&self, ty: Type, items: Vec<Expr>) -> Expr {
        let mut whole = Expr::variable(String::new(), CType::signed(ty));
        whole.form = Form::Items(items);
        whole
    }

    /// Before a statement with a side effect, whose operands have been taken: reads what else waits.
    pub(super) fn settle(&mut self) -> Printed<()> {
        for (value, _) in std::mem::take(&mut self.unread) {
            if let Some(expression) = self.values[value].take() {
                self.values[value] = Some(self.bind(expression)?);
            }
        }
        Ok(())
    }

    pub(super) fn effect(&mut self, text: String) -> Printed<()> {
        self.settle()?;
        self.statements.push(Statement::Simple(text + ";"));
        Ok(())
    }

    /// The members of a struct, if they are at hand.
    pub(super) fn items(&self, value: Value) -> Option<&[Expr]> {
        let Form::Items(items) = &self.values[value].as_ref()?.form else { return None };
        Some(items)
    }

    pub(super) fn note_use(&mut self, value: Value) {
        if let Some(left) = self.unread.get_mut(&value) {
            *left -= 1;
            if *left == 0 {
                self.unread.remove(&value);
            }
        }
    }

    pub(super) fn operand(&mut self, value: Value) -> Printed<Expr> {
        let function = self.function;
        self.note_use(value);
        match (function.def(value), self.values[value].clone()) {
            (Def::Constant(constant), _) => self.constant(function.ty(value), constant, 0),
            (Def::Op(Op::Alloca { .. }), _) => Ok(self.allocas[&value].address(0)),
            (_, Some(Expr { form: Form::Items(items), ty, .. })) => {
                self.prelude().compound(ty, items)
            }
            (_, expression) => expression.ok_or(NotInC("a value that is used before it is made")),
        }
    }

    /// `first` is the index of its first lane. Poison and `undef` become 0.
    fn constant(&mut self, ty: Type, constant: &Constant, first: usize) -> Printed<Expr> {
        if let Some(address) = self.unit.address_constant(constant)? {
            return Ok(address);
        }
        if ty.is_aggregate() {
            let members = ty
                .members()
                .iter()
                .map(|it| self.constant(it.ty, constant, first + it.lanes().start));
            let members = members.collect::<Printed<_>>()?;
            return self.prelude().compound(CType::signed(ty), members);
        }
        let lane = CType::signed(ty.element().into());
        let lanes = (first..first + ty.lane_count()).map(|index| {
            self.prelude().scalar_constant(lane, constant.lane_bits(index).unwrap_or(0))
        });
        let lanes = lanes.collect::<Printed<_>>()?;
        self.of_lanes(lanes, ty)
    }

    /// A value as it crosses a call.
    pub(super) fn passed(&mut self, value: Value, param: Param, ty: CType) -> Printed<Expr> {
        let mut value = self.operand(value)?;
        if param.ty.is_scalar() && param.ty != ty.ir {
            value = self.resize(
                value,
                ty.ir,
                if param.extension == Extension::Sign { Sign::Signed } else { Sign::Unsigned },
            )?;
        }
        self.coerce(value, ty)
    }

    /// The reverse.
    pub(super) fn received(&mut self, value: Expr, ty: Type) -> Printed<Expr> {
        if ty.is_scalar() && ty != value.ty.ir {
            self.resize(value, ty, Sign::Unsigned)
        } else {
            Ok(value)
        }
    }

    /// Writes the instructions of a block, but for those that wait for their use.
    pub(super) fn instructions(&mut self, block: Block) -> Printed<()> {
        self.unread.clear();
        for (inst, op) in self.function.ops(block) {
            let uses = self.uses[inst];
            if self.is_absorbed[inst] || (uses == 0 && !op.has_side_effects()) {
                continue;
            }
            let Some(mut value) = self.operation(inst, op)? else { continue };
            let is_short = match uses {
                1 => value.length() <= LONGEST_NESTED,
                _ => uses == 2 && self.spelling.repeats && value.length() <= LONGEST_REPEATED,
            };
            let is_nested = is_short && !self.spelling.is_flat && !self.is_used_elsewhere[inst];
            // Another block may not share the variable of a phi, which changes on the way there.
            let has_own_variables = value.length() == 0 || (value.is_simple() && !op.is_pure());
            let stays = value.is_simple() && !self.is_used_elsewhere[inst];
            if !is_nested && !has_own_variables && !stays {
                value = self.bind(value)?;
            } else if value.reads {
                self.unread.insert(inst, uses);
            }
            self.values[inst] = Some(value);
        }
        Ok(())
    }
}
