//! The C type of a global or an alloca, which the IR knows only as bytes.
//!
//! It follows from the accesses at known offsets: a scalar, an array, a struct of those members, or
//! a union of several structs if they overlap. All other accesses go through pointers that may alias.

use std::collections::BTreeMap;
use std::ops::Range;

use cranelift_entity::SecondaryMap;

use super::bit_field::BitField;
use super::expr::{Expr, Rank};
use super::signature::Signs;
use super::types::{CType, Prelude, Sign};
use super::{NotInC, Printed, Unit};
use crate::{
    Align, ByteOrder, Constant, Element, Function, Global, Initializer, Layout, Linkage, Op,
    Origins, Scalar, Type, Value, Variable,
};

/// An access that could name a part of an object.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Use {
    Member(Member),
    /// An element of an array, at a variable index.
    Element(Layout, Sign),
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Member {
    pub(super) offset: u32,
    pub(super) ty: CType,
    /// The bits of a bit-field within its word, counted from the lowest.
    pub(super) bits: Option<Range<u32>>,
}

impl Member {
    fn end(&self) -> u32 {
        self.offset + self.ty.ir.store_size()
    }

    /// Its sign may differ, unless it is a bit-field.
    fn serves(&self, other: &Self) -> bool {
        (self.offset, self.ty.ir, &self.bits) == (other.offset, other.ty.ir, &other.bits)
            && (self.bits.is_none() || self.ty == other.ty)
    }

    fn overlaps(&self, other: &Self) -> bool {
        let shares_bytes = self.offset < other.end() && other.offset < self.end();
        shares_bytes
            && self
                .bits
                .as_ref()
                .zip(other.bits.as_ref())
                .is_none_or(|(a, b)| a.start < b.end && b.start < a.end)
    }

    fn name(&self) -> String {
        self.bits
            .as_ref()
            .map_or(format!("m{}", self.offset), |bits| format!("b{}_{}", self.offset, bits.start))
    }
}

enum Shape {
    Scalar(CType),
    Array(CType, u32),
    /// The members of each struct, by offset. More than one struct are a union.
    Structs(Vec<Vec<Member>>),
}

pub(super) struct Object {
    name: String,
    size: u32,
    align: Align,
    shape: Shape,
    order: ByteOrder,
}

fn scalar_array(layout: &Layout) -> Option<(Type, u32)> {
    let Layout::Array(count @ 1.., element) = layout else { return None };
    let Layout::Value(ty) = **element else { return None };
    is_member_type(ty).then_some((ty, *count))
}

fn is_member_type(ty: Type) -> bool {
    matches!(
        ty,
        Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::FLOAT | Type::DOUBLE | Type::PTR
    )
}

/// The array and the index, if an address is that of an element of type `ty` at a variable index.
pub(super) fn element_address(
    function: &Function,
    address: Value,
    ty: Type,
) -> Option<(Value, &Layout, Value)> {
    let Op::Gep { layout, base, indices, .. } = function.op(address)? else { return None };
    let [first, index] = indices[..] else { return None };
    let is_start = !matches!(function.as_constant(*base), Some(Constant::Address { offset, .. }) if *offset != 0);
    let is_element = function.as_bits(first) == Some(0)
        && function.as_bits(index).is_none()
        && scalar_array(layout)?.0 == ty;
    (is_element && is_start).then_some((*base, layout, index))
}

/// Each use, with the pointer that it starts from.
fn uses(function: &Function) -> Vec<(Value, Use)> {
    if function.is_declaration() {
        return Vec::new();
    }
    let (origins, signs, counts) =
        (Origins::new(function), Signs::new(function), function.use_counts());
    let fields = BitField::all(function, &counts);
    let member = |address, ty, bits| {
        let origin = origins.of(address);
        Some((
            origin.base,
            Use::Member(Member { offset: origin.offset?.try_into().ok()?, ty, bits }),
        ))
    };
    let mut uses = Vec::from_iter(
        fields.iter().filter_map(|it| member(it.address, it.ty, Some(it.bits.clone()))),
    );
    for (inst, op) in function
        .all_ops()
        .filter(|(inst, _)| fields.iter().all(|it| it.root != *inst && !it.parts.contains(inst)))
    {
        let ((&Op::Load { address, volatile: false, .. }, value)
        | (&Op::Store { address, value, volatile: false, .. }, _)) = (op, inst)
        else {
            continue;
        };
        let ty = CType::new(function.ty(value), signs.of(value));
        match element_address(function, address, ty.ir) {
            Some((base, layout, _)) => uses.push((base, Use::Element(layout.clone(), ty.sign))),
            None => uses
                .extend(member(address, ty, None).filter(|_| is_member_type(function.ty(value)))),
        }
    }
    uses
}

pub(super) fn collect_global_uses(function: &Function, into: &mut SecondaryMap<Global, Vec<Use>>) {
    for (base, it) in uses(function) {
        if let Some(Constant::Address { global, .. }) = function.as_constant(base) {
            into[*global].push(it);
        }
    }
}

/// Puts each member into the first struct that has room for it.
fn structs(members: Vec<Member>) -> Vec<Vec<Member>> {
    let mut structs: Vec<Vec<Member>> = Vec::new();
    for member in members {
        match structs.iter().position(|others| !others.iter().any(|other| other.overlaps(&member)))
        {
            _ if structs.iter().flatten().any(|other| other.serves(&member)) => {}
            Some(index) => structs[index].push(member),
            None => structs.push(vec![member]),
        }
    }
    structs.iter_mut().for_each(|members| {
        members.sort_by_key(|it| (it.offset, it.bits.as_ref().map(|bits| bits.start)))
    });
    structs
}

impl Object {
    fn new(name: String, layout: &Layout, align: Align, uses: &[Use], order: ByteOrder) -> Self {
        let size = layout.size().max(1);
        let fits = |it: &Member| it.end() <= size && align.at_offset(it.offset) >= it.ty.ir.align();
        let members = uses.iter().filter_map(|it| {
            if let Use::Member(member) = it { Some(member.clone()) } else { None }
        });
        let members = Vec::from_iter(members.filter(fits));
        let indexed = uses.iter().find_map(|it| {
            if let Use::Element(of, sign) = it { (of == layout).then_some(*sign) } else { None }
        });
        let is_all = |ty| members.iter().all(|it| it.ty.ir == ty && it.bits.is_none());
        let sign = indexed.or(members.first().map(|it| it.ty.sign)).unwrap_or(Sign::Unsigned);
        let shape = match (scalar_array(layout), members.first()) {
            (_, Some(only))
                if indexed.is_none() && only.ty.ir.store_size() == size && is_all(only.ty.ir) =>
            {
                Shape::Scalar(only.ty)
            }
            (Some((ty, count)), _) if indexed.is_some() || is_all(ty) => {
                Shape::Array(CType::new(ty, sign), count)
            }
            (_, None) => Shape::Array(CType::unsigned(Type::I8), size),
            (_, Some(_)) => Shape::Structs(structs(members)),
        };
        Self { name, size, align, shape, order }
    }

    pub(super) fn of_allocas(function: &Function, order: ByteOrder) -> BTreeMap<Value, Self> {
        let (mut objects, mut all) = (BTreeMap::new(), None);
        for (inst, op) in function.all_ops() {
            let Op::Alloca { layout, align } = op else { continue };
            let all = all.get_or_insert_with(|| uses(function));
            let own = Vec::from_iter(
                all.iter().filter(|(base, _)| *base == inst).map(|(_, it)| it.clone()),
            );
            objects.insert(
                inst,
                Self::new(format!("l{}", objects.len()), layout, *align, &own, order),
            );
        }
        objects
    }

    /// One with initial values gets the type that those have.
    pub(super) fn of_global(variable: &Variable, uses: &[Use], order: ByteOrder) -> Printed<Self> {
        let Variable { name, layout, align, .. } = variable;
        if variable.attributes.get("thread_local").is_some() {
            return Err(NotInC("a thread-local variable"));
        }
        let mut object = Self::new(name.clone(), layout, *align, uses, order);
        if !is_blank(&variable.initializer) {
            let members =
                Vec::from_iter(leaves(variable).into_iter().map(|(offset, ty, _)| Member {
                    offset,
                    ty: CType::unsigned(ty),
                    bits: None,
                }));
            object.shape = match scalar_array(layout) {
                Some((ty, count)) => Shape::Array(CType::unsigned(ty), count),
                None if members.iter().all(|it| {
                    is_member_type(it.ty.ir) && it.offset % it.ty.ir.store_size() == 0
                }) =>
                {
                    Shape::Structs(vec![members])
                }
                None => return Err(NotInC("a packed global with initial values")),
            };
        }
        Ok(object)
    }

    pub(super) fn address(&self, offset: i32) -> Expr {
        let ampersand = if matches!(self.shape, Shape::Array(..)) { "" } else { "&" };
        let start = Expr::new(
            format!("(char *){ampersand}{}", self.name),
            Rank::Unary,
            CType::POINTER,
            &[],
        );
        match u32::try_from(offset) {
            Ok(0) => start,
            Ok(inside) if inside <= self.size => {
                start.infix("+", &Expr::integer(CType::INT, inside.into()), CType::POINTER)
            }
            _ => Expr::new(
                format!("(char *)((unsigned){start} + {offset})"),
                Rank::Unary,
                CType::POINTER,
                &[],
            ),
        }
    }

    fn lvalue(&self, suffix: &str, ty: CType) -> Expr {
        Expr { reads: true, ..Expr::new(format!("{}{suffix}", self.name), Rank::Primary, ty, &[]) }
    }

    /// The name of a part, if its type has one.
    pub(super) fn member(&self, wanted: &Member) -> Option<Expr> {
        let is_plain = |ty: &CType| {
            ty.ir == wanted.ty.ir && wanted.bits.is_none() && wanted.end() <= self.size
        };
        match &self.shape {
            Shape::Scalar(ty) => is_plain(ty).then(|| self.lvalue("", *ty)),
            Shape::Array(ty, _) => {
                let size = ty.ir.store_size();
                (is_plain(ty) && wanted.offset.is_multiple_of(size))
                    .then(|| self.lvalue(&format!("[{}]", wanted.offset / size), *ty))
            }
            Shape::Structs(structs) => structs.iter().enumerate().find_map(|(index, members)| {
                let member = members.iter().find(|it| it.serves(wanted))?;
                let view = if structs.len() > 1 { format!(".s{index}") } else { String::new() };
                Some(self.lvalue(&format!("{view}.{}", member.name()), member.ty))
            }),
        }
    }

    /// Whether it is an array of this layout.
    pub(super) fn is_array(&self, layout: &Layout) -> bool {
        matches!(self.shape, Shape::Array(ty, count) if scalar_array(layout) == Some((ty.ir, count)))
    }

    pub(super) fn element(&self, index: &Expr) -> Option<Expr> {
        let Shape::Array(ty, _) = self.shape else { return None };
        Some(self.lvalue(&format!("[{index}]"), ty))
    }

    /// The bit-fields of one word, in the order in which the ABI allocates them.
    fn bit_fields(&self, word: &[Member]) -> String {
        let mut fields = Vec::from_iter(word.iter().filter_map(|it| Some((it.bits.clone()?, it))));
        if self.order == ByteOrder::Big {
            fields = fields
                .into_iter()
                .rev()
                .map(|(bits, it)| (32 - bits.end..32 - bits.start, it))
                .collect();
        }
        let (mut text, mut next) = (String::new(), 0);
        for (bits, member) in fields {
            if bits.start > next {
                text += &format!(" unsigned : {};", bits.start - next);
            }
            let sign = if member.ty.sign == Sign::Signed { "signed" } else { "unsigned" };
            text += &format!(" {sign} {} : {};", member.name(), bits.len());
            next = bits.end;
        }
        // It ends the word, and keeps a store from touching the next.
        text + " unsigned : 0;"
    }

    fn struct_type(&self, members: &[Member], prelude: &mut Prelude) -> Printed<String> {
        let (mut text, mut next) = ("struct {".to_owned(), 0);
        let padding = |from: u32, to: u32| {
            if to > from { format!(" char pad{from}[{}];", to - from) } else { String::new() }
        };
        for word in members.chunk_by(|a, b| a.offset == b.offset) {
            text += &padding(next, word[0].offset);
            text += &match word[0].bits {
                Some(_) => self.bit_fields(word),
                None => format!(" {};", prelude.declare(word[0].ty, &word[0].name())?),
            };
            next = word[0].end();
        }
        Ok(text + &padding(next, self.size) + " }")
    }

    /// Without a storage class, an initializer or the `;`.
    pub(super) fn declaration(&self, prelude: &mut Prelude) -> Printed<String> {
        self.qualified_declaration("", prelude)
    }

    fn qualified_declaration(&self, qualifier: &str, prelude: &mut Prelude) -> Printed<String> {
        let name = format!("{qualifier}{}", self.name);
        let (text, natural) = match &self.shape {
            Shape::Scalar(ty) => (prelude.declare(*ty, &name)?, ty.ir.align()),
            Shape::Array(ty, count) => {
                (prelude.declare(*ty, &format!("{name}[{count}]"))?, ty.ir.align())
            }
            Shape::Structs(structs) => {
                let types: Vec<_> = structs
                    .iter()
                    .map(|it| self.struct_type(it, prelude))
                    .collect::<Printed<_>>()?;
                let views = String::from_iter(
                    types.iter().enumerate().map(|(index, ty)| format!(" {ty} s{index};")),
                );
                let ty = if let [only] = &types[..] {
                    only.clone()
                } else {
                    format!("union {{{views} }}")
                };
                (
                    format!("{ty} {name}"),
                    structs.iter().flatten().map(|it| it.ty.ir.align()).max().unwrap_or_default(),
                )
            }
        };
        Ok(if self.align > natural {
            format!("_Alignas({}) {text}", self.align.bytes())
        } else {
            text
        })
    }
}

fn is_blank(initializer: &Initializer) -> bool {
    matches!(
        initializer,
        Initializer::Constant(Constant::Splat(Element::Bits(0) | Element::Undef | Element::Poison))
    )
}

/// The offset, type and value of each scalar of an initializer.
fn leaves(variable: &Variable) -> Vec<(u32, Type, Constant)> {
    let mut leaves = Vec::new();
    variable.initializer.for_each_leaf(&variable.layout, &mut |offset, ty, constant| {
        let lane = if ty == Type::I1 { Scalar::I8 } else { ty.element() };
        for index in 0..ty.lane_count() {
            let value = constant.lane(index).map_or_else(|| constant.clone(), Constant::Splat);
            leaves.push((offset + index as u32 * lane.width().bits() / 8, lane.into(), value));
        }
    });
    leaves
}

impl Unit<'_> {
    pub(super) fn address_constant(&mut self, constant: &Constant) -> Printed<Option<Expr>> {
        Ok(match *constant {
            Constant::Address { global, offset } => Some(self.globals[global].address(offset)),
            Constant::Function(func) => {
                self.prelude.require_gnu("the address of a function")?;
                Some(Expr::new(
                    format!("(char *){}", self.module.functions[func].name),
                    Rank::Unary,
                    CType::POINTER,
                    &[],
                ))
            }
            Constant::Splat(_) | Constant::Lanes(_) => None,
        })
    }

    fn initializer(&mut self, global: Global) -> Printed<String> {
        let mut values = Vec::new();
        for (offset, ty, constant) in leaves(&self.module.globals[global]) {
            let value = match self.address_constant(&constant)? {
                _ if matches!(constant, Constant::Address { global: other, .. } if other > global) =>
                {
                    return Err(NotInC("a global that points to a later one"));
                }
                Some(address) => address,
                None => self
                    .prelude
                    .scalar_constant(CType::unsigned(ty), constant.lane_bits(0).unwrap_or(0))?,
            };
            if value.mentions("union") {
                return Err(NotInC("a global that starts as a NaN"));
            }
            let is_struct = matches!(self.globals[global].shape, Shape::Structs(_));
            values.push(if is_struct {
                format!(".m{offset} = {value}")
            } else {
                value.to_string()
            });
        }
        Ok(format!(" = {{{}}}", values.join(", ")))
    }

    pub(super) fn define_globals(&mut self) -> Printed<String> {
        let mut text = String::new();
        for (global, variable) in self.module.globals.iter() {
            let storage = if variable.linkage == Linkage::Internal { "static " } else { "" };
            let qualifier = if variable.read_only { "const " } else { "" };
            let declaration =
                self.globals[global].qualified_declaration(qualifier, &mut self.prelude)?;
            let initializer = if is_blank(&variable.initializer) {
                String::new()
            } else {
                self.initializer(global)?
            };
            text += &format!("{storage}{declaration}{initializer};\n");
        }
        Ok(text)
    }
}
