//! Writes the code and the globals as an ELF relocatable object.
//!
//! ARM's relocations keep their addend in the bytes that they patch, so every addend here is zero.

use std::collections::HashMap;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use foldcheck_ir::{Constant, Func, Global, Initializer, Linkage, Module, Type, Variable};
use object::write::{
    Object, Relocation, SectionId, StandardSection, Symbol, SymbolId, SymbolSection,
};
use object::{
    Architecture, BinaryFormat, Endianness, FileFlags, RelocationFlags, SectionFlags, SectionKind,
    SymbolFlags, SymbolKind, SymbolScope, elf,
};

use crate::Error;
use crate::arm::{Reference, Text};
use crate::lir::Callee;

const MAX_SECTION_BYTES: u32 = 1 << 28;

/// The build attributes as tags and values. A linker checks them, and a disassembler needs them.
const ATTRIBUTES: [[u8; 2]; 7] = [
    [6, 10],   // Tag_CPU_arch: v7
    [7, b'A'], // Tag_CPU_arch_profile
    [8, 1],    // Tag_ARM_ISA_use
    [10, 3],   // Tag_FP_arch: VFPv3
    [24, 1],   // Tag_ABI_align_needed: 8 bytes
    [25, 1],   // Tag_ABI_align_preserved: 8 bytes
    [28, 1],   // Tag_ABI_VFP_args
];

pub(crate) fn write(module: &Module, text: &Text) -> Result<Vec<u8>, Error> {
    let mut object = Object::new(BinaryFormat::Elf, Architecture::Arm, Endianness::Little);
    let e_flags = elf::EF_ARM_EABI_VER5 | elf::EF_ARM_ABI_FLOAT_HARD;
    object.flags = FileFlags::Elf { os_abi: elf::ELFOSABI_NONE, abi_version: 0, e_flags };
    let mut writer = Writer {
        module,
        object,
        undefined: HashMap::new(),
        defined: SecondaryMap::new(),
        pointers: Vec::new(),
    };
    let globals = writer.globals()?;
    writer.text(text, &globals)?;
    for (section, offset, pointee) in std::mem::take(&mut writer.pointers) {
        let symbol = match pointee {
            Pointee::Global(global) => globals[global],
            Pointee::Function(func) => writer.function(func),
        };
        writer.relocate(section, offset, symbol, elf::R_ARM_ABS32)?;
    }
    writer.attributes();
    writer.object.write().map_err(|error| Error::Object(error.to_string()))
}

struct Writer<'a> {
    module: &'a Module,
    object: Object<'static>,
    undefined: HashMap<&'a str, SymbolId>,
    defined: SecondaryMap<Func, Option<SymbolId>>,
    /// The addresses among the data.
    pointers: Vec<(SectionId, u64, Pointee)>,
}

enum Pointee {
    Global(Global),
    Function(Func),
}

impl<'a> Writer<'a> {
    fn globals(&mut self) -> Result<PrimaryMap<Global, SymbolId>, Error> {
        let mut symbols = PrimaryMap::new();
        for variable in self.module.globals.values() {
            let kind = if variable.read_only {
                StandardSection::ReadOnlyData
            } else {
                StandardSection::Data
            };
            let section = self.object.section_id(kind);
            let (size, align) = (u64::from(variable.layout.size()), variable.align.bytes().into());
            let used = self.object.section(section).data().len() as u64;
            if used.next_multiple_of(align) + size > MAX_SECTION_BYTES.into() {
                let name = variable.name.clone();
                return Err(Error::GlobalsTooLarge { name, limit: MAX_SECTION_BYTES });
            }
            let (bytes, addresses) = image(variable);
            let value = self.object.append_section_data(section, &bytes, align);
            let symbol = symbol(&variable.name, SymbolKind::Data, variable.linkage, section);
            symbols.push(self.object.add_symbol(Symbol { value, size, ..symbol }));
            self.pointers.extend(addresses.into_iter().map(|(at, to)| (section, value + at, to)));
        }
        Ok(symbols)
    }

    fn text(&mut self, text: &Text, globals: &PrimaryMap<Global, SymbolId>) -> Result<(), Error> {
        let section = self.object.section_id(StandardSection::Text);
        let bytes: Vec<u8> = text.words.iter().flat_map(|word| word.to_le_bytes()).collect();
        self.object.set_section_data(section, bytes, 4);
        // One mapping symbol is enough: there is no data among the instructions.
        self.object.add_symbol(symbol("$a", SymbolKind::Label, Linkage::Internal, section));
        for (func, words) in &text.functions {
            let function = &self.module.functions[*func];
            let symbol = symbol(&function.name, SymbolKind::Text, function.linkage, section);
            let (value, size) = (4 * words.start as u64, 4 * words.len() as u64);
            self.defined[*func] = Some(self.object.add_symbol(Symbol { value, size, ..symbol }));
        }
        for &(word, reference) in &text.references {
            let (symbol, r_type) = match reference {
                Reference::Call(Callee::Helper(helper)) => {
                    (self.undefined(helper.into()), elf::R_ARM_CALL)
                }
                Reference::Call(Callee::Function(func)) => (self.function(func), elf::R_ARM_CALL),
                Reference::LowHalf(global) => (globals[global], elf::R_ARM_MOVW_ABS_NC),
                Reference::HighHalf(global) => (globals[global], elf::R_ARM_MOVT_ABS),
            };
            self.relocate(section, 4 * word as u64, symbol, r_type)?;
        }
        Ok(())
    }

    fn function(&mut self, func: Func) -> SymbolId {
        self.defined[func].unwrap_or_else(|| self.undefined(&self.module.functions[func].name))
    }

    fn undefined(&mut self, name: &'a str) -> SymbolId {
        *self.undefined.entry(name).or_insert_with(|| {
            let (kind, section) = (SymbolKind::Unknown, SymbolSection::Undefined);
            self.object.add_symbol(symbol_in(name, kind, Linkage::External, section))
        })
    }

    fn relocate(
        &mut self,
        section: SectionId,
        offset: u64,
        symbol: SymbolId,
        r_type: u32,
    ) -> Result<(), Error> {
        let flags = RelocationFlags::Elf { r_type };
        let relocation = Relocation { offset, symbol, addend: 0, flags };
        self.object.add_relocation(section, relocation).map_err(|e| Error::Object(e.to_string()))
    }

    fn attributes(&mut self) {
        const VENDOR: &[u8] = b"aeabi\0";
        const TAG_FILE: u8 = 1;
        let tags = ATTRIBUTES.as_flattened();
        // Each length counts itself, and the inner one its tag too.
        let inner = 5 + tags.len() as u32;
        let outer = 4 + VENDOR.len() as u32 + inner;
        let parts: [&[u8]; 6] =
            [b"A", &outer.to_le_bytes(), VENDOR, &[TAG_FILE], &inner.to_le_bytes(), tags];
        let kind = SectionKind::Elf(elf::SHT_ARM_ATTRIBUTES);
        let section = self.object.add_section(Vec::new(), b".ARM.attributes".into(), kind);
        self.object.section_mut(section).flags = SectionFlags::Elf { sh_flags: 0 };
        self.object.set_section_data(section, parts.concat(), 1);
    }
}

fn symbol(name: &str, kind: SymbolKind, linkage: Linkage, section: SectionId) -> Symbol {
    symbol_in(name, kind, linkage, SymbolSection::Section(section))
}

fn symbol_in(name: &str, kind: SymbolKind, linkage: Linkage, section: SymbolSection) -> Symbol {
    let scope = match linkage {
        Linkage::Internal => SymbolScope::Compilation,
        Linkage::External | Linkage::Prototype => SymbolScope::Dynamic,
    };
    let flags = SymbolFlags::None;
    Symbol { name: name.into(), value: 0, size: 0, kind, scope, weak: false, section, flags }
}

/// A variable's first bytes, and the offsets at which they hold an address.
fn image(variable: &Variable) -> (Vec<u8>, Vec<(u64, Pointee)>) {
    // Even an empty variable takes a byte, so that no other has its address.
    let mut bytes = vec![0; variable.layout.size().max(1) as usize];
    let mut addresses = Vec::new();
    if variable.initializer == Initializer::ZERO {
        return (bytes, addresses);
    }
    variable.initializer.for_each_leaf(&variable.layout, &mut |start, ty: Type, constant| {
        let mut write = |bit: u32, bits: u128| {
            let shifted = (bits << (bit % 8)).to_le_bytes();
            let place = bytes.iter_mut().skip(start as usize + bit as usize / 8);
            place.zip(shifted).for_each(|(byte, part)| *byte |= part);
        };
        if let Constant::Function(func) = *constant {
            addresses.push((start.into(), Pointee::Function(func)));
        }
        if let Constant::Address { global, offset } = *constant {
            addresses.push((start.into(), Pointee::Global(global)));
            write(0, offset.cast_unsigned().into());
        }
        for index in 0..ty.lane_count() {
            if let Some(bits) = constant.lane_bits(index) {
                write(ty.lane_bit_offset(index), bits);
            }
        }
    });
    (bytes, addresses)
}
