//! Each instruction as an expression, or as statements.

use super::body::Body;
use super::expr::{Expr, Rank};
use super::signature::{parameter_list, parameter_types, passed_type, result_type};
use super::statement::Statement;
use super::types::{CType, Sign, declarator, is_mask};
use super::{NotInC, Printed};
use crate::{Constant, Func, Op, Type, Value};

impl Body<'_, '_> {
    fn pair(&mut self, lhs: Value, rhs: Value) -> Printed<[Expr; 2]> {
        Ok([self.operand(lhs)?, self.operand(rhs)?])
    }

    fn lanes_of(&mut self, value: Value) -> Printed<Vec<Expr>> {
        let whole = self.operand(value)?;
        self.lanes(whole, self.function.ty(value))
    }

    /// Its value, if it has one that is not there yet.
    pub(super) fn operation(&mut self, inst: Value, op: &Op) -> Printed<Option<Expr>> {
        let (function, ty) = (self.function, self.function.ty(inst));
        let source = op.operands().next().map_or(Type::Void, |first| function.ty(first));
        if let Some(field) = self.read_bit_field(inst)? {
            return Ok(Some(field));
        }
        Ok(Some(match *op {
            Op::Binary { op, flags, lhs, rhs } => match self.pair(lhs, rhs)? {
                operands if ty.is_vector() => self.vector_binary(op, flags, operands, ty)?,
                [lhs, rhs] => self.binary(op, flags, lhs, rhs)?,
            },
            Op::FNeg { value, .. } => self.operand(value)?.prefixed("-", CType::signed(ty)),
            Op::ICmp { predicate, lhs, rhs, .. } => match self.pair(lhs, rhs)? {
                operands if ty.is_vector() => self.vector_icmp(predicate, operands, source)?,
                [lhs, rhs] => self.icmp(predicate, lhs, rhs)?,
            },
            Op::FCmp { predicate, lhs, rhs, .. } => match self.pair(lhs, rhs)? {
                operands if ty.is_vector() => self.vector_fcmp(predicate, operands, source)?,
                [lhs, rhs] => self.fcmp(predicate, lhs, rhs)?,
            },
            Op::Cast { op, value, .. } => match self.operand(value)? {
                value if ty.is_vector() || source.is_vector() => {
                    self.vector_cast(op, value, [source, ty])?
                }
                value => self.cast(op, value, ty)?,
            },
            Op::Select { condition, if_true, if_false, .. } => {
                let (condition, arms) = (self.operand(condition)?, self.pair(if_true, if_false)?);
                if source.is_vector() {
                    self.blend(condition, arms)?
                } else {
                    self.choice(&condition, arms)?
                }
            }
            Op::Freeze { value } => self.operand(value)?,
            Op::Gep { flags, ref layout, base, ref indices } => {
                self.pointer_arithmetic(flags, layout, base, indices)?
            }
            Op::Load { address, align, volatile, .. } => {
                self.load(address, CType::new(ty, self.signs.of(inst)), ty, align, volatile)?
            }
            Op::ExtractValue { aggregate, index } => {
                self.members(aggregate)?.swap_remove(index.into())
            }
            Op::InsertValue { aggregate, element, index } => {
                let (mut members, value) = (self.members(aggregate)?, self.operand(element)?);
                members[usize::from(index)] =
                    self.coerce(value, CType::signed(function.ty(element)))?;
                self.prelude().compound(CType::signed(ty), members)?
            }
            Op::ExtractElement { vector, index } => self.extract(vector, index)?,
            Op::InsertElement { vector, element, index } => self.insert(vector, element, index)?,
            Op::Shuffle { lhs, rhs, ref mask } => {
                let lanes = [self.lanes_of(lhs)?, self.lanes_of(rhs)?].concat();
                self.of_lanes(
                    mask.iter()
                        .map(|index| lanes[usize::from(index.unwrap_or(0))].clone())
                        .collect(),
                    ty,
                )?
            }
            Op::Intrinsic { intrinsic, ref args } => {
                let args = args
                    .iter()
                    .map(|&arg| Ok((self.operand(arg)?, function.ty(arg))))
                    .collect::<Printed<_>>()?;
                self.intrinsic(intrinsic, args, ty)?
            }
            Op::Call { callee, pointer, ref args, .. } => {
                return self.call(inst, callee, pointer, args);
            }
            Op::Store { value, address, align, volatile } => {
                return self.store(inst, value, address, align, volatile).map(|()| None);
            }
            Op::Assume { condition } => {
                let fails = self.operand(condition)?.prefixed("!", CType::BOOL);
                if self.prelude().is_gnu() {
                    self.statements
                        .push(Statement::Simple(format!("if ({fails}) __builtin_unreachable();")));
                }
                return Ok(None);
            }
            Op::MemCopy { volatile: true, .. } | Op::MemSet { volatile: true, .. } => {
                return Err(NotInC("a volatile copy"));
            }
            Op::MemCopy { dest, source, length, .. } => {
                // The IR lets `memcpy` copy an object onto itself, and C does not.
                let base = function.as_constant(self.origins.of(source).base);
                let is_apart = matches!(base, Some(&Constant::Address { global, .. }) if self.unit.module.globals[global].read_only);
                return self.string_call(
                    if is_apart { "memcpy" } else { "memmove" },
                    [dest, source, length],
                );
            }
            Op::MemSet { dest, byte, length, .. } => {
                return self.string_call("memset", [dest, byte, length]);
            }
            Op::Phi { .. }
            | Op::Alloca { .. }
            | Op::LifetimeStart { .. }
            | Op::LifetimeEnd { .. } => return Ok(None),
            Op::DynamicAlloca { .. } => return Err(NotInC("an `alloca` of variable size")),
            Op::Atomic { .. } => return Err(NotInC("an atomic access")),
            Op::Stateful { .. } | Op::Opaque { .. } => {
                return Err(NotInC("inline assembly, or an intrinsic that only LLVM has"));
            }
        }))
    }

    /// A `select` by one condition.
    fn choice(&mut self, condition: &Expr, [if_true, mut if_false]: [Expr; 2]) -> Printed<Expr> {
        if if_true.ty.ir.is_vector() {
            if_false = self.coerce(if_false, if_true.ty)?;
        }
        if !self.spelling.selects_by_if {
            return self.select(condition, if_true, if_false);
        }
        let variable =
            self.new_variable(if if_true.literal().is_some() { if_false.ty } else { if_true.ty })?;
        let (then, otherwise) =
            (self.assign(&variable, if_true)?, self.assign(&variable, if_false)?);
        self.statements.push(Statement::If(condition.to_string(), vec![then], vec![otherwise]));
        Ok(variable)
    }

    pub(super) fn members(&mut self, aggregate: Value) -> Printed<Vec<Expr>> {
        if let Some(items) = self.items(aggregate).map(<[Expr]>::to_vec) {
            self.note_use(aggregate);
            return Ok(items);
        }
        let whole = self.operand(aggregate)?;
        self.members_of(whole)
    }

    pub(super) fn members_of(&mut self, whole: Expr) -> Printed<Vec<Expr>> {
        if let super::expr::Form::Items(items) = whole.form {
            return Ok(items);
        }
        let whole = self.simple(whole)?;
        let members = whole.ty.ir.members().iter().enumerate();
        Ok(members
            .map(|(index, it)| whole.suffixed(&format!(".m{index}"), CType::signed(it.ty)))
            .collect())
    }

    fn constant_lane(&self, vector: Value, index: Value) -> Option<usize> {
        Some(self.function.as_bits(index)?.min(self.function.ty(vector).lane_count() as u128 - 1)
            as usize)
    }

    fn lane_at(&mut self, vector: &Expr, index: Value) -> Printed<Expr> {
        let index = self.operand(index)?;
        let index = self.prelude().with_sign(index, Sign::Unsigned)?;
        Ok(Expr::new(format!("{vector}[{index}]"), Rank::Primary, vector.ty.lane(), &[&index]))
    }

    fn extract(&mut self, vector: Value, index: Value) -> Printed<Expr> {
        if let Some(lane) = self.constant_lane(vector, index) {
            return Ok(self.lanes_of(vector)?.swap_remove(lane));
        }
        let whole = self.operand(vector)?;
        let whole = self.simple(whole)?;
        let lane = self.lane_at(&whole, index)?;
        if is_mask(self.function.ty(vector)) {
            self.resize(lane, Type::I1, Sign::Unsigned)
        } else {
            Ok(lane)
        }
    }

    fn insert(&mut self, vector: Value, element: Value, index: Value) -> Printed<Expr> {
        let (ty, mut element) = (self.function.ty(vector), self.operand(element)?);
        let is_literal =
            self.items(vector).is_some() || self.function.as_constant(vector).is_some();
        if let Some(lane) = self.constant_lane(vector, index).filter(|_| is_literal) {
            let mut lanes = self.lanes_of(vector)?;
            lanes[lane] = element;
            return self.of_lanes(lanes, ty);
        }
        let old = self.operand(vector)?;
        let copy = self.bind(old)?;
        let place = self.lane_at(&copy, index)?;
        if is_mask(ty) {
            element = self.resize(element, place.ty.ir, Sign::Signed)?;
        }
        let statement = self.assign(&place, element)?;
        self.statements.push(statement);
        Ok(copy)
    }

    fn string_call(&mut self, name: &str, args: [Value; 3]) -> Printed<Option<Expr>> {
        let [dest, source, length] = args.map(|arg| self.operand(arg));
        let length = self.resize(length?, Type::I32, Sign::Unsigned)?;
        let call = Expr::call(
            &self.prelude().string_function(name),
            &[dest?, source?, length],
            CType::POINTER,
        );
        self.effect(call.to_string()).map(|()| None)
    }

    fn call(
        &mut self,
        inst: Value,
        callee: Func,
        pointer: Option<Value>,
        args: &[Value],
    ) -> Printed<Option<Expr>> {
        let callee = &self.unit.module.functions[callee];
        let (result, types) = (result_type(callee), parameter_types(&self.unit.prelude, callee));
        let mut passed = Vec::new();
        for (index, &arg) in args.iter().enumerate() {
            let param = callee
                .signature()
                .params
                .get(index)
                .copied()
                .unwrap_or(self.function.ty(arg).into());
            passed.push(match types.get(index) {
                Some(&ty) => self.passed(arg, param, ty)?.assigned().clone(),
                None if param.ty == Type::FLOAT => {
                    return Err(NotInC("a `float` among variadic arguments"));
                }
                None => self.passed(arg, param, passed_type(param, Sign::Signed))?,
            });
        }
        let name = match pointer {
            Some(pointer) => {
                self.prelude().require_gnu("a call through a pointer")?;
                let (list, pointer) =
                    (parameter_list(self.prelude(), callee, None)?, self.operand(pointer)?);
                let ty = declarator(&self.prelude().name(result)?, &format!("(*)({list})"));
                format!("(({ty}){})", pointer.within(Rank::Unary))
            }
            None => callee.name.clone(),
        };
        let call = Expr::call(&name, &passed, result);
        if self.uses[inst] == 0 {
            return self.effect(call.to_string()).map(|()| None);
        }
        self.settle()?;
        let value = self.bind(call)?;
        self.received(value, self.function.ty(inst)).map(Some)
    }
}
