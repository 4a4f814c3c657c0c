//! The object file, the errors and the options.

use foldcheck_compiler::{Error, Fault, Options, Pass, Problem, compile};
use object::{
    FileFlags, Object, ObjectKind, ObjectSection, ObjectSymbol, RelocationFlags, RelocationTarget,
    elf,
};

use crate::oracle::parse;

const SOURCE: &str = r#"
    @table = constant [2 x i16] [i16 1, i16 -2]
    @pointer = internal global ptr getelementptr (i8, ptr @table, i32 2)
    declare void @outside()
    declare void @unused()
    define internal void @local() { ret void }
    define ptr @entry() {
      call void @local()
      call void @outside()
      ret ptr @pointer
    }"#;

#[test]
fn the_object_is_a_hard_float_eabi5_relocatable() {
    let bytes = compile(&parse(SOURCE), &Options::default()).unwrap();
    let object = object::File::parse(&bytes[..]).unwrap();
    assert_eq!(object.kind(), ObjectKind::Relocatable);
    assert!(matches!(object.flags(), FileFlags::Elf { e_flags: 0x0500_0400, .. }));

    let symbol = |name| object.symbol_by_name(name).unwrap();
    let section = |name| object.section_by_name(name).unwrap();
    assert_eq!((symbol("local").size(), symbol("entry").address()), (4, 4));
    assert_eq!(symbol("entry").size() + 4, section(".text").size());
    assert!(["$a", "local", "pointer"].iter().all(|name| symbol(name).is_local()));
    assert!(symbol("entry").is_global() && symbol("outside").is_undefined());
    assert!(object.symbol_by_name("unused").is_none());
    assert_eq!(section(".rodata").data().unwrap(), [1, 0, 0xfe, 0xff]);
    assert_eq!(section(".data").data().unwrap(), [2, 0, 0, 0]);

    let relocations = |name| {
        Vec::from_iter(section(name).relocations().map(|(_, r)| match (r.flags(), r.target()) {
            (RelocationFlags::Elf { r_type }, RelocationTarget::Symbol(index)) => {
                (r_type, object.symbol_by_index(index).unwrap().name().unwrap())
            }
            other => panic!("{other:?}"),
        }))
    };
    assert_eq!(relocations(".data"), [(elf::R_ARM_ABS32, "table")]);
    assert_eq!(
        relocations(".text"),
        [
            (elf::R_ARM_CALL, "local"),
            (elf::R_ARM_CALL, "outside"),
            (elf::R_ARM_MOVW_ABS_NC, "pointer"),
            (elf::R_ARM_MOVT_ABS, "pointer"),
        ]
    );
}

#[test]
fn the_checker_does_not_change_the_code() {
    let module = parse(include_str!("../files/back-end/control-flow.ll"));
    let options = Options::default();
    assert_eq!(compile(&module, &options), compile(&module, &options.clone().with_checker()));
}

#[test]
fn an_empty_module_gives_an_object() {
    let bytes = compile(&parse(""), &Options::default()).unwrap();
    assert!(object::File::parse(&bytes[..]).is_ok());
}

#[test]
fn an_error_names_its_function() {
    let source = "define void @fine() { ret void }
                  define void @greedy() { %a = alloca [1000000000 x i8]  ret void }";
    let error = compile(&parse(source), &Options::default()).unwrap_err();
    assert!(matches!(error, Error::Function { problem: Problem::FrameTooLarge { .. }, .. }));
    assert!(matches!(&error, Error::Function { name, .. } if name == "greedy"));
    assert!(error.to_string().starts_with("cannot compile @greedy: its allocas"));
}

#[test]
fn a_huge_global_is_an_error() {
    let module = parse("@huge = global [1000000000 x i8] zeroinitializer");
    let error = compile(&module, &Options::default()).unwrap_err();
    assert!(matches!(error, Error::GlobalsTooLarge { name, .. } if name == "huge"));
}

#[test]
fn names_round_trip_and_a_wrong_one_lists_the_right_ones() {
    assert!(Pass::ALL.iter().all(|pass| pass.to_string().parse() == Ok(*pass)));
    assert!(Fault::ALL.iter().all(|fault| fault.to_string().parse() == Ok(*fault)));
    let message = "boolfold".parse::<Pass>().unwrap_err().to_string();
    assert!(message.starts_with("unknown pass `boolfold`") && message.contains("bool-fold"));
}

#[test]
fn the_default_has_every_pass_and_no_fault() {
    let (default, baseline) = (Options::default(), Options::no_fold());
    assert!(Pass::ALL.iter().all(|&pass| default.runs(pass) && !baseline.runs(pass)));
    assert!(!Fault::ALL.iter().any(|&fault| default.has(fault)));
    let faulty = default.with_faults(Fault::ALL.iter().copied());
    assert!(Fault::ALL.iter().all(|&fault| faulty.has(fault)));
}
