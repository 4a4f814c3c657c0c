//! Reads an ELF relocatable object into plain tables.
//!
//! Every index and offset is checked here, so that the linker and the disassembler can trust them.

mod attributes;
mod spans;

use std::borrow::Cow;

use foldcheck_arch::ByteOrder;
use object::elf::{self, FileHeader32, SectionHeader32};
use object::read::elf::{FileHeader, SectionHeader, SectionTable, Sym, SymbolTable};
use object::{Endianness, SymbolIndex};

pub(crate) use spans::{Encoding, Span};

pub use self::attributes::BuildAttributes;
use crate::Error;

type Header = FileHeader32<Endianness>;

impl From<object::Error> for Error {
    fn from(error: object::Error) -> Self {
        Self::malformed(error)
    }
}

pub(crate) struct Object<'a> {
    pub(crate) sections: Vec<Section<'a>>,
    pub(crate) symbols: Vec<Symbol<'a>>,
    pub(crate) attributes: BuildAttributes,
    /// That of its data. Its instructions are little-endian.
    pub(crate) byte_order: ByteOrder,
}

/// The part of the address space that a section belongs in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Area {
    Code,
    Constants,
    Variables,
}

pub(crate) struct Section<'a> {
    pub(crate) name: Cow<'a, str>,
    /// `None` if it is not loaded.
    pub(crate) area: Option<Area>,
    pub(crate) alignment: u32,
    pub(crate) size: u32,
    /// Empty for a section of zeros, which code never is.
    pub(crate) bytes: Cow<'a, [u8]>,
    pub(crate) relocations: Vec<Relocation>,
    /// Whether it was [appended](Object::append).
    pub(crate) is_runtime: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Relocation {
    /// Within the section; the field that starts there need not be.
    pub(crate) offset: u32,
    pub(crate) kind: u32,
    pub(crate) symbol: usize,
    /// `None` if the addend is in the field, as is usual on ARM.
    pub(crate) addend: Option<i32>,
}

pub(crate) struct Symbol<'a> {
    /// A section's symbol has the section's name.
    pub(crate) name: Cow<'a, str>,
    pub(crate) kind: SymbolKind,
    pub(crate) home: Home,
    pub(crate) size: u32,
    pub(crate) local: bool,
    pub(crate) weak: bool,
    /// Whether it was [appended](Object::append).
    pub(crate) is_runtime: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SymbolKind {
    Function(Encoding),
    /// `$a`, `$t` or `$d`: says how to read the bytes from here on.
    Mapping(Encoding),
    /// Stands for a section or a file.
    Container,
    /// A variable or a label.
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Home {
    Undefined,
    Absolute(u32),
    Common {
        alignment: u32,
    },
    /// The offset has no Thumb bit.
    Section {
        index: usize,
        offset: u32,
    },
}

impl Symbol<'_> {
    /// Whether it is a name that someone wrote.
    pub(crate) fn is_named(&self) -> bool {
        matches!(self.kind, SymbolKind::Function(_) | SymbolKind::Other) && !self.name.is_empty()
    }

    /// Whether it is a definition that other objects can refer to.
    pub(crate) fn is_exported(&self) -> bool {
        self.is_named() && !self.local && self.home != Home::Undefined
    }
}

impl<'a> Object<'a> {
    pub(crate) fn parse(file: &'a [u8]) -> Result<Self, Error> {
        let (header, endian) = parse_header(file)?;
        let table = header.sections(endian, file)?;
        if table.is_empty() {
            return Err(Error::malformed("it has no sections"));
        }
        let sections = table.iter().map(|header| parse_section(header, &table, file, endian));
        let mut sections = sections.collect::<Result<Vec<_>, _>>()?;

        let symbol_table = table.symbols(endian, file, elf::SHT_SYMTAB)?;
        let symbols =
            (0..symbol_table.len()).map(|i| parse_symbol(i, &symbol_table, &sections, endian));
        let symbols = symbols.collect::<Result<Vec<_>, _>>()?;

        let mut attributes = BuildAttributes::default();
        for header in table.iter() {
            match header.sh_type(endian) {
                elf::SHT_ARM_ATTRIBUTES => {
                    attributes = attributes::read(&header.attributes(endian, file)?)?;
                }
                elf::SHT_REL | elf::SHT_RELA => {
                    attach_relocations(header, file, &mut sections, symbols.len(), endian)?;
                }
                // Ignoring them would leave the code unlinked without a word.
                elf::SHT_CREL => return Err(Error::malformed("it has compact relocations")),
                _ => {}
            }
        }
        let byte_order = if endian == Endianness::Big { ByteOrder::Big } else { ByteOrder::Little };
        let mut object = Self { sections, symbols, attributes, byte_order };
        if byte_order == ByteOrder::Big {
            object.make_instructions_little_endian();
        }
        Ok(object)
    }

    /// As `ld --be8` does. A processor before ARMv6 would run them as they were, to the same effect.
    fn make_instructions_little_endian(&mut self) {
        for Span { section, range, encoding } in self.spans() {
            let size = match encoding {
                Encoding::Arm => 4,
                Encoding::Thumb => 2,
                Encoding::Data => continue,
            };
            let bytes = &mut self.sections[section].bytes.to_mut()
                [range.start as usize..range.end as usize];
            bytes.chunks_exact_mut(size).for_each(<[u8]>::reverse);
        }
    }

    /// Adds the sections and symbols of an object of the runtime, and resolves nothing.
    pub(crate) fn append(&mut self, other: Self) {
        let (first_section, first_symbol) = (self.sections.len(), self.symbols.len());
        for mut section in other.sections {
            section.relocations.iter_mut().for_each(|it| it.symbol += first_symbol);
            self.sections.push(Section { is_runtime: true, ..section });
        }
        for mut symbol in other.symbols {
            if let Home::Section { index, .. } = &mut symbol.home {
                *index += first_section;
            }
            self.symbols.push(Symbol { is_runtime: true, ..symbol });
        }
    }
}

fn parse_header(file: &[u8]) -> Result<(&Header, Endianness), Error> {
    match file.strip_prefix(&elf::ELFMAG) {
        None => return Err(Error::NotElf),
        Some([elf::ELFCLASS64, ..]) => return Err(Error::WrongMachine),
        Some(_) => {}
    }
    let header = Header::parse(file)?;
    let endian = header.endian()?;
    if header.e_machine(endian) != elf::EM_ARM {
        Err(Error::WrongMachine)
    } else if header.e_type(endian) != elf::ET_REL {
        Err(Error::NotRelocatable)
    } else {
        Ok((header, endian))
    }
}

fn parse_section<'a>(
    header: &SectionHeader32<Endianness>,
    table: &SectionTable<'a, Header>,
    file: &'a [u8],
    endian: Endianness,
) -> Result<Section<'a>, Error> {
    let name = String::from_utf8_lossy(table.section_name(endian, header)?);
    let has = |flag| header.sh_flags(endian) & flag != 0;
    let unwinds = header.sh_type(endian) == elf::SHT_ARM_EXIDX || name.starts_with(".ARM.extab");
    let area = if !has(elf::SHF_ALLOC) || unwinds {
        None
    } else if has(elf::SHF_EXECINSTR) {
        Some(Area::Code)
    } else if has(elf::SHF_WRITE) && !(name == ".data.rel.ro" || name.starts_with(".data.rel.ro."))
    {
        Some(Area::Variables)
    } else {
        Some(Area::Constants)
    };
    let (size, bytes) = (header.sh_size(endian), header.data(endian, file)?);
    if area == Some(Area::Code) && bytes.len() != size as usize {
        return Err(Error::malformed(format!("the code of {name} is not in the file")));
    }
    let alignment = check_alignment(header.sh_addralign(endian))?;
    Ok(Section {
        name,
        area,
        alignment,
        size,
        bytes: bytes.into(),
        relocations: Vec::new(),
        is_runtime: false,
    })
}

fn check_alignment(alignment: u32) -> Result<u32, Error> {
    match alignment.max(1) {
        alignment if alignment.is_power_of_two() => Ok(alignment),
        _ => Err(Error::malformed("an alignment is not a power of two")),
    }
}

fn parse_symbol<'a>(
    index: usize,
    table: &SymbolTable<'a, Header>,
    sections: &[Section<'a>],
    endian: Endianness,
) -> Result<Symbol<'a>, Error> {
    let symbol = &table.symbols()[index];
    let mut name = String::from_utf8_lossy(table.symbol_name(endian, symbol)?);
    let (value, size) = (symbol.st_value(endian), symbol.st_size(endian));
    let kind = match symbol.st_type() {
        elf::STT_FUNC if value & 1 == 1 => SymbolKind::Function(Encoding::Thumb),
        elf::STT_FUNC => SymbolKind::Function(Encoding::Arm),
        elf::STT_SECTION | elf::STT_FILE => SymbolKind::Container,
        elf::STT_NOTYPE if symbol.is_local() => {
            Encoding::of_mapping_symbol(&name).map_or(SymbolKind::Other, SymbolKind::Mapping)
        }
        _ => SymbolKind::Other,
    };
    let home = match (
        table.symbol_section(endian, symbol, SymbolIndex(index))?,
        symbol.st_shndx(endian),
    ) {
        (Some(index), _) => {
            let offset = value - u32::from(kind == SymbolKind::Function(Encoding::Thumb));
            let section = sections.get(index.0).filter(|section| {
                // GCC puts an anchor where its offsets reach furthest, which may be past the end.
                let is_anchor =
                    kind == SymbolKind::Other && size == 0 && section.area != Some(Area::Code);
                section.area.is_none()
                    || is_anchor
                    || offset.checked_add(size).is_some_and(|e| e <= section.size)
            });
            let Some(section) = section else {
                return Err(Error::malformed(format!("`{name}` lies outside its section")));
            };
            if kind == SymbolKind::Container {
                name = section.name.clone();
            }
            Home::Section { index: index.0, offset }
        }
        (None, elf::SHN_UNDEF) if index == 0 => Home::Absolute(0),
        (None, elf::SHN_UNDEF) => Home::Undefined,
        (None, elf::SHN_ABS) => Home::Absolute(value),
        (None, elf::SHN_COMMON) => Home::Common { alignment: check_alignment(value)? },
        (None, _) => return Err(Error::malformed(format!("`{name}` is in a reserved section"))),
    };
    Ok(Symbol {
        name,
        kind,
        home,
        size,
        local: symbol.is_local(),
        weak: symbol.is_weak(),
        is_runtime: false,
    })
}

fn attach_relocations(
    header: &SectionHeader32<Endianness>,
    file: &[u8],
    sections: &mut [Section<'_>],
    symbol_count: usize,
    endian: Endianness,
) -> Result<(), Error> {
    let section = sections.get_mut(header.sh_info(endian) as usize);
    let section = section.ok_or_else(|| Error::malformed("relocations name no section"))?;
    if section.area.is_none() {
        return Ok(());
    }
    if !section.relocations.is_empty() {
        return Err(Error::malformed(format!("{} has two relocation tables", section.name)));
    }
    let relocation = |offset, info: u32, addend| Relocation {
        offset,
        kind: info & 0xff,
        symbol: (info >> 8) as usize,
        addend,
    };
    if let Some((entries, _)) = header.rel(endian, file)? {
        let entries = entries.iter();
        section.relocations = entries
            .map(|r| relocation(r.r_offset.get(endian), r.r_info.get(endian), None))
            .collect();
    } else if let Some((entries, _)) = header.rela(endian, file)? {
        section.relocations = (entries.iter())
            .map(|r| {
                relocation(
                    r.r_offset.get(endian),
                    r.r_info.get(endian),
                    Some(r.r_addend.get(endian)),
                )
            })
            .collect();
    }
    // These two only annotate, and may stand at the very end of a section.
    section.relocations.retain(|r| !matches!(r.kind, elf::R_ARM_NONE | elf::R_ARM_V4BX));
    if section.relocations.iter().any(|r| r.offset >= section.size || r.symbol >= symbol_count) {
        return Err(Error::malformed(format!("a relocation of {} is out of range", section.name)));
    }
    Ok(())
}

/// What an object says that it was compiled for.
pub fn build_attributes(object: &[u8]) -> Result<BuildAttributes, Error> {
    Ok(Object::parse(object)?.attributes)
}
