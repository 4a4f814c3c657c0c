//! Loads, stores and pointer arithmetic.

use super::bit_field::BitField;
use super::body::Body;
use super::expr::{Expr, Rank};
use super::object::{Member, Object, element_address};
use super::types::{CType, Sign, is_mask};
use super::{NotInC, Printed};
use crate::{Align, BinaryOp, Constant, Flags, Layout, Op, Type, Value};

/// The type in which memory holds a value.
fn in_memory(ty: CType, ir: Type) -> Printed<CType> {
    match ir {
        Type::I1 => Ok(CType::unsigned(Type::I8)),
        _ if is_mask(ir) => Err(NotInC("a vector of `i1` in memory")),
        Type::Void | Type::Scalar(_) | Type::Vector(..) | Type::Aggregate(_) => Ok(ty),
    }
}

impl Body<'_, '_> {
    fn object(&self, pointer: Value) -> Option<&Object> {
        match self.function.as_constant(pointer) {
            Some(Constant::Address { global, .. }) => Some(&self.unit.globals[*global]),
            _ => self.allocas.get(&pointer),
        }
    }

    fn member(
        &self,
        address: Value,
        ty: CType,
        bits: Option<std::ops::Range<u32>>,
    ) -> Option<Expr> {
        let origin = self.origins.of(address);
        self.object(origin.base)?.member(&Member {
            offset: origin.offset?.try_into().ok()?,
            ty,
            bits,
        })
    }

    /// The array and the index, if the access is written so.
    fn indexed(&self, address: Value, ty: Type) -> Option<(Value, Value)> {
        let (base, layout, index) = element_address(self.function, address, ty)?;
        (self.object(base)?.is_array(layout) && self.uses[address] == 1).then_some((base, index))
    }

    /// Takes out of the function what its accesses by name make needless.
    pub(super) fn absorb_parts_of_accesses(&mut self) {
        let function = self.function;
        for field in BitField::all(function, &self.uses) {
            if self.member(field.address, field.ty, Some(field.bits.clone())).is_some() {
                field.parts.iter().for_each(|&part| self.is_absorbed[part] = true);
                self.bit_fields.insert(field.root, field);
            }
        }
        let mut named = Vec::new();
        for (inst, op) in function.all_ops() {
            let ((&Op::Load { address, volatile: false, .. }, value)
            | (&Op::Store { address, value, volatile: false, .. }, _)) = (op, inst)
            else {
                continue;
            };
            let ty = function.ty(value);
            if let Some((_, index)) = self.indexed(address, ty) {
                self.is_absorbed[address] = true;
                // The index is needed where the access is.
                self.is_used_elsewhere[index] |= self.is_used_elsewhere[address];
            } else if self.is_absorbed[inst]
                || self.bit_fields.contains_key(&inst)
                || (ty != Type::I1 && self.member(address, CType::signed(ty), None).is_some())
            {
                named.push(address);
            }
        }
        while let Some(address) = named.pop() {
            self.uses[address] -= 1;
            if let Some(Op::Gep { base, .. }) =
                function.op(address).filter(|_| self.uses[address] == 0)
            {
                named.push(*base);
            }
        }
    }

    pub(super) fn read_bit_field(&mut self, inst: Value) -> Printed<Option<Expr>> {
        let field = self.bit_fields.get(&inst).filter(|it| it.stored.is_none());
        let place = field.and_then(|it| self.member(it.address, it.ty, Some(it.bits.clone())));
        Ok(place.map(|place| place.promoted(CType::INT)))
    }

    /// The part of an object that an access names, if it does.
    fn named_place(&mut self, address: Value, ty: Type) -> Printed<Option<Expr>> {
        let Some((base, index)) = self.indexed(address, ty).filter(|_| self.is_absorbed[address])
        else {
            return Ok(self.member(address, CType::signed(ty), None).filter(|_| ty != Type::I1));
        };
        let index = self.index(index)?;
        Ok(self.object(base).and_then(|array| array.element(&index)))
    }

    fn index(&mut self, index: Value) -> Printed<Expr> {
        let index = self.operand(index)?;
        let index = self.resize(index, Type::I32, Sign::Signed)?;
        self.prelude().with_sign(index, Sign::Signed)
    }

    /// `None` if the access is to be a copy of bytes.
    fn dereference(
        &mut self,
        pointer: &Expr,
        ty: CType,
        align: Align,
        volatile: bool,
    ) -> Printed<Option<Expr>> {
        let copies = self.spelling.copies_bytes || !self.prelude().is_gnu();
        if copies && !volatile && ty.ir != Type::I8 {
            return Ok(None);
        } else if volatile && align < ty.ir.align() {
            return Err(NotInC("a misaligned volatile access"));
        }
        let name = if ty.ir == Type::I8 {
            self.prelude().name(ty)?
        } else {
            self.prelude().aliasing_name(ty, align)?
        };
        let text = format!(
            "*({}{name} *){}",
            if volatile { "volatile " } else { "" },
            pointer.within(Rank::Unary)
        );
        Ok(Some(Expr { reads: true, ..Expr::new(text, Rank::Unary, ty, &[]) }))
    }

    fn copy(&mut self, to: Expr, from: Expr, ty: Type) -> String {
        let size = Expr::integer(CType::INT, ty.store_size().into());
        Expr::call(&self.prelude().string_function("memcpy"), &[to, from, size], CType::POINTER)
            .to_string()
    }

    fn offset(pointer: &Expr, bytes: u32) -> Expr {
        if bytes == 0 {
            pointer.clone()
        } else {
            pointer.infix("+", &Expr::integer(CType::INT, bytes.into()), CType::POINTER)
        }
    }

    pub(super) fn load(
        &mut self,
        address: Value,
        ty: CType,
        ir: Type,
        align: Align,
        volatile: bool,
    ) -> Printed<Expr> {
        if !volatile && let Some(place) = self.named_place(address, ir)? {
            return Ok(place);
        }
        let pointer = self.operand(address)?;
        self.load_through(pointer, ty, ir, align, volatile)
    }

    fn load_through(
        &mut self,
        pointer: Expr,
        ty: CType,
        ir: Type,
        align: Align,
        volatile: bool,
    ) -> Printed<Expr> {
        if ir.is_aggregate() {
            let pointer = self.simple(pointer)?;
            let members = ir.members().iter().map(|it| {
                self.load_through(
                    Self::offset(&pointer, it.offset),
                    CType::signed(it.ty),
                    it.ty,
                    align.at_offset(it.offset),
                    volatile,
                )
            });
            let members = members.collect::<Printed<_>>()?;
            return self.prelude().compound(ty, members);
        }
        let ty = in_memory(ty, ir)?;
        let value = match self.dereference(&pointer, ty, align, volatile)? {
            // What it reads may have changed, and so may what else waits to be read.
            Some(place) if volatile => self.settle().and_then(|()| self.bind(place))?,
            // GCC takes a vector that may alias for another type.
            Some(place) if ir.is_vector() => self.prelude().cast(&place, ty)?,
            Some(place) => place,
            None => {
                let variable = self.new_variable(ty)?;
                let copy = self.copy(variable.prefixed("&", CType::POINTER), pointer, ty.ir);
                self.statements.push(super::statement::Statement::Simple(copy + ";"));
                variable
            }
        };
        self.received(value, ir)
    }

    pub(super) fn store(
        &mut self,
        inst: Value,
        value: Value,
        address: Value,
        align: Align,
        volatile: bool,
    ) -> Printed<()> {
        let ir = self.function.ty(value);
        let (value, place) = match self.bit_fields.get(&inst) {
            Some(field) => (
                field.stored.unwrap_or(value),
                self.member(address, field.ty, Some(field.bits.clone())),
            ),
            None if volatile => (value, None),
            None => (value, self.named_place(address, ir)?),
        };
        let value = self.operand(value)?;
        if let Some(place) = place {
            let value = self.coerce(value, place.ty)?;
            return self.effect(self.assignment(&place, &value));
        }
        let pointer = self.operand(address)?;
        self.store_through(value, ir, pointer, align, volatile)
    }

    fn store_through(
        &mut self,
        mut value: Expr,
        ir: Type,
        pointer: Expr,
        align: Align,
        volatile: bool,
    ) -> Printed<()> {
        if ir.is_aggregate() {
            let (value, pointer) = (self.simple(value)?, self.simple(pointer)?);
            return self.members_of(value)?.into_iter().zip(ir.members()).try_for_each(
                |(value, it)| {
                    self.store_through(
                        value,
                        it.ty,
                        Self::offset(&pointer, it.offset),
                        align.at_offset(it.offset),
                        volatile,
                    )
                },
            );
        }
        let ty = in_memory(value.ty, ir)?;
        if ir == Type::I1 {
            value = self.resize(value, ty.ir, Sign::Unsigned)?;
        }
        let text = match self.dereference(&pointer, ty, align, volatile)? {
            Some(place) if volatile => format!("{place} = {}", value.assigned()),
            Some(place) => self.assignment(&place, &value),
            None => {
                let variable = self.bind(value)?;
                self.copy(pointer, variable.prefixed("&", CType::POINTER), ty.ir)
            }
        };
        self.effect(text)
    }

    /// Without `inbounds` it may leave its object, which only an integer may in C.
    pub(super) fn pointer_arithmetic(
        &mut self,
        flags: Flags,
        layout: &Layout,
        base: Value,
        indices: &[Value],
    ) -> Printed<Expr> {
        if self.function.ty(base) != Type::PTR
            || indices.iter().any(|&it| self.function.ty(it).is_vector())
        {
            return Err(NotInC("a vector of pointers"));
        }
        let (is_inside, mut sum) = (flags.contains(Flags::INBOUNDS), self.operand(base)?);
        if !is_inside {
            sum = self.prelude().cast(&sum, CType::UNSIGNED)?;
        }
        for step in self.function.gep_steps(layout, indices).unwrap_or_default() {
            let bytes = Expr::integer(CType::INT, step.bytes.into());
            let distance = match step.index.map(|index| self.index(index)).transpose()? {
                None => bytes,
                Some(index) => match index.literal() {
                    Some(count) => Expr::integer(CType::INT, count * u128::from(step.bytes)),
                    None if step.bytes == 1 => index,
                    None => self.binary(
                        BinaryOp::Mul,
                        if is_inside { Flags::NSW } else { Flags::NONE },
                        index,
                        bytes,
                    )?,
                },
            };
            if distance.literal() != Some(0) {
                sum = sum.infix("+", &distance, sum.ty);
            }
        }
        if is_inside { Ok(sum) } else { self.prelude().cast(&sum, CType::POINTER) }
    }
}
