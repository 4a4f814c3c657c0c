//! The IR's values in C, in types that the AAPCS passes as it does the program's own.

use foldcheck_ir::{Extension, Input, Lane, Module, Param, Passing, Scalar, Type};

/// Writes types and values for one input. Every name that it makes starts with `dg_`.
pub(super) struct Speller<'a> {
    pub(super) module: &'a Module,
    pub(super) input: &'a Input,
    /// Each type's definition; its name has its index.
    pub(super) types: Vec<(String, String)>,
}

impl Speller<'_> {
    fn define(&mut self, before: String, after: String) -> String {
        let definition = (before, after);
        let index = self.types.iter().position(|it| *it == definition).unwrap_or_else(|| {
            self.types.push(definition);
            self.types.len() - 1
        });
        format!("dg_type{index}")
    }

    pub(super) fn definitions(&self) -> String {
        let lines = self.types.iter().enumerate();
        lines
            .map(|(index, (before, after))| format!("typedef {before} dg_type{index}{after};\n"))
            .collect()
    }

    fn member_type(&mut self, ty: Type) -> Option<String> {
        Some(match ty {
            Type::Void => "void".to_owned(),
            Type::I1 | Type::I8 => "unsigned char".to_owned(),
            Type::I16 => "unsigned short".to_owned(),
            Type::I32 => "unsigned".to_owned(),
            Type::I64 => "unsigned long long".to_owned(),
            Type::FLOAT => "float".to_owned(),
            Type::DOUBLE => "double".to_owned(),
            Type::PTR => "char *".to_owned(),
            Type::Scalar(_) | Type::Vector(_, Scalar::I1 | Scalar::Ptr) => return None,
            Type::Vector(_, lane) => {
                let lane = self.member_type(lane.into())?;
                self.define(lane, format!(" __attribute__((vector_size({})))", ty.store_size()))
            }
            Type::Aggregate(_) => {
                let members =
                    ty.members().iter().enumerate().map(|(index, it)| {
                        Some(format!(" {} m{index};", self.member_type(it.ty)?))
                    });
                let members = members.collect::<Option<String>>()?;
                self.define(format!("struct {{{members} }}"), String::new())
            }
        })
    }

    /// A narrow integer is passed as a word.
    pub(super) fn type_of(&mut self, param: Param) -> Option<String> {
        match param.passing {
            Passing::ByValue { bytes, align } => Some(self.define(
                format!("struct {{ _Alignas({}) char m[{bytes}]; }}", align.bytes()),
                String::new(),
            )),
            _ if matches!(param.ty, Type::I1 | Type::I8 | Type::I16) => self.member_type(Type::I32),
            _ => self.member_type(param.ty),
        }
    }

    /// `None` unless it is null or points into memory that the test has.
    pub(super) fn pointer(&self, bits: u128) -> Option<String> {
        if let Some((global, offset)) = Input::locate_global(bits) {
            return Some(format!("(char *)&{} + {offset}", self.module.globals.get(global)?.name));
        }
        match self.input.locate(bits) {
            Some((buffer, offset)) => Some(format!("dg_buffer{buffer} + {offset}")),
            None => Input::locate_callback(bits).is_none().then(|| format!("(char *){bits:#x}")),
        }
    }

    /// An expression of these lanes, which it takes from the front.
    pub(super) fn value(&mut self, param: Param, lanes: &mut &[u128]) -> Option<String> {
        let (ty, name) = (param.ty, self.type_of(param)?);
        if !ty.is_scalar() {
            let members = if ty.is_vector() {
                ty.lanes().map(Type::from).collect()
            } else {
                Vec::from_iter(ty.members().iter().map(|it| it.ty))
            };
            let members = members
                .into_iter()
                .map(|it| self.value(it.into(), lanes))
                .collect::<Option<Vec<_>>>()?;
            return Some(format!("({name}){{{}}}", members.join(", ")));
        }
        let bits = *lanes.split_off_first()?;
        Some(match (ty, param.passing) {
            (_, Passing::ByValue { .. }) => format!("*({name} *)({})", self.pointer(bits)?),
            (Type::PTR, _) => self.pointer(bits)?,
            (Type::FLOAT | Type::DOUBLE, _) => {
                format!("({}){{.bits = {bits:#x}}}.number", self.union_for(ty)?)
            }
            _ if param.extension == Extension::Sign && ty != Type::I64 => {
                format!("{:#x}", ty.width().signed(bits) as u32)
            }
            _ => format!("{:#x}", bits & ty.width().mask()),
        })
    }

    fn union_for(&mut self, float: Type) -> Option<String> {
        let (bits, number) =
            (self.member_type(Type::int(float.total_bits()))?, self.member_type(float)?);
        Some(self.define(format!("union {{ {bits} bits; {number} number; }}"), String::new()))
    }

    /// Statements that abort unless `place` has these lanes, which it takes from the front.
    pub(super) fn checks(
        &mut self,
        place: &str,
        ty: Type,
        lanes: &mut &[Lane],
    ) -> Option<Vec<String>> {
        if !ty.is_scalar() {
            let of_vector = ty
                .lanes()
                .enumerate()
                .filter(|_| ty.is_vector())
                .map(|(index, lane)| (format!("{place}[{index}]"), lane.into()));
            let of_struct = ty
                .members()
                .iter()
                .enumerate()
                .map(|(index, it)| (format!("{place}.m{index}"), it.ty));
            let checks =
                of_vector.chain(of_struct).map(|(place, ty)| self.checks(&place, ty, lanes));
            return Some(checks.collect::<Option<Vec<_>>>()?.concat());
        }
        let lane = *lanes.split_off_first()?;
        let (mask, bits) = (lane.known_mask(ty.width()), lane.known_bits());
        let actual = if ty.is_float() {
            format!("({}){{.number = {place}}}.bits", self.union_for(ty)?)
        } else {
            place.to_owned()
        };
        let is_wrong = match lane.as_exact() {
            _ if lane.is_any_nan() => format!("{place} == {place}"),
            Some(bits) if ty == Type::PTR => format!("{place} != {}", self.pointer(bits)?),
            Some(bits) if ty.total_bits() >= 32 => format!("{actual} != {bits:#x}"),
            _ if mask == 0 || ty == Type::PTR => return Some(Vec::new()),
            _ => format!("({actual} & {mask:#x}) != {bits:#x}"),
        };
        Some(vec![format!("if ({is_wrong}) __builtin_abort();")])
    }
}

/// A string literal.
pub(super) fn bytes(bytes: impl IntoIterator<Item = u8>) -> String {
    format!("\"{}\"", String::from_iter(bytes.into_iter().map(|byte| format!("\\x{byte:02x}"))))
}
