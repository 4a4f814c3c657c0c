//! Every instruction form, against LLVM's assembler.
//!
//! [`cases`] and [`operands`] match on the forms without a wildcard, and take their operators from
//! `VARIANTS`, so nothing can be added to the encoder without a case here.

use std::io::Write;
use std::process::{Command, Stdio};

use object::{Object, ObjectSection};
use strum::VariantArray;

use super::*;
use crate::arm::inst::{AluOp, FloatImm, Form, Imm, MoveOp, OperandForm, Shift, TestOp};

/// An instruction, and its assembly with `?` in the place of the condition.
type Case = (Inst<Reg>, String);

/// Each register field gets each of its bits set, and differs from the other fields.
const REGISTERS: [[Reg; 4]; 4] = [
    [Reg(1), Reg(2), Reg(4), Reg(8)],
    [Reg(14), Reg(12), Reg(11), Reg(7)],
    [Reg(0), Reg(11), Reg(10), Reg(3)],
    [Reg(7), Reg(5), Reg(0), Reg(14)],
];
const SIGNS: [(Sign, char); 2] = [(Sign::Unsigned, 'u'), (Sign::Signed, 's')];

fn name(item: impl std::fmt::Debug) -> String {
    format!("{item:?}").to_lowercase()
}

fn r(reg: Reg) -> String {
    format!("r{}", reg.0)
}

fn v(precision: Precision, reg: Reg) -> String {
    match precision {
        Precision::Single => format!("s{}", 2 * reg.0),
        Precision::Double => format!("d{}", reg.0),
    }
}

fn suffix(precision: Precision) -> &'static str {
    match precision {
        Precision::Single => "f32",
        Precision::Double => "f64",
    }
}

fn operands(reg: Reg, by: Reg) -> Vec<(Operand<Reg>, String)> {
    let mut all = Vec::new();
    for form in OperandForm::VARIANTS {
        match form {
            OperandForm::Imm => all.extend(
                [0, 1, 0xff, 0x3fc, 0xab00, 0x8000_0000, 0xf000_000f_u32]
                    .map(|n| (Operand::Imm(Imm::new(n).unwrap()), format!("#{n:#x}"))),
            ),
            OperandForm::Reg => all.push((Operand::Reg(reg), r(reg))),
            OperandForm::Shifted => all.extend(Shift::VARIANTS.iter().flat_map(|&shift| {
                [1, 24, 31].map(|n| {
                    (Operand::Shifted(reg, shift, n), format!("{}, {} #{n}", r(reg), name(shift)))
                })
            })),
            OperandForm::ShiftedBy => all.extend(Shift::VARIANTS.iter().map(|&shift| {
                let text = format!("{}, {} {}", r(reg), name(shift), r(by));
                (Operand::ShiftedBy(reg, shift, by), text)
            })),
        }
    }
    all
}

fn transfers(reg: Reg, base: Reg) -> Vec<Case> {
    let mut all = Vec::new();
    for (&direction, &size) in product(Direction::VARIANTS, Size::VARIANTS) {
        let stem = if direction == Direction::Load { "ldr" } else { "str" };
        let head = match size {
            Size::Byte => format!("{stem}b? {}", r(reg)),
            Size::Half => format!("{stem}h? {}", r(reg)),
            Size::Word => format!("{stem}? {}", r(reg)),
            Size::Single => format!("v{stem}? {}", v(Precision::Single, reg)),
            Size::Double => format!("v{stem}? {}", v(Precision::Double, reg)),
        };
        let farthest = size.offset_mask().cast_signed();
        for (&base, &offset) in product(&[base, Reg::SP], &[0, 0x24, -8, farthest, -farthest]) {
            let inst = Inst::Transfer { direction, size, reg, base, offset };
            all.push((inst, format!("{head}, [{}, #{offset}]", r(base))));
        }
    }
    all
}

fn product<'a, A, B>(a: &'a [A], b: &'a [B]) -> impl Iterator<Item = (&'a A, &'a B)> {
    a.iter().flat_map(move |a| b.iter().map(move |b| (a, b)))
}

#[expect(clippy::wildcard_enum_match_arm, reason = "`cases` names every form")]
fn float_cases(form: Form, precision: Precision, [dst, lhs, rhs, _]: [Reg; 4]) -> Vec<Case> {
    let (t, src) = (suffix(precision), lhs);
    let [d, n, m] = [dst, lhs, rhs].map(|reg| v(precision, reg));
    let [sd, sn] = [dst, lhs].map(|reg| v(Precision::Single, reg));
    let (to, from) = (precision, precision);
    match form {
        Form::Float => Vec::from_iter(FloatOp::VARIANTS.iter().map(|&op| {
            (
                Inst::Float { op, precision, dst, lhs, rhs },
                format!("v{}?.{t} {d}, {n}, {m}", name(op)),
            )
        })),
        Form::FloatMove => Vec::from_iter(FloatMoveOp::VARIANTS.iter().map(|&op| {
            (Inst::FloatMove { op, precision, dst, src }, format!("v{}?.{t} {d}, {n}", name(op)))
        })),
        Form::FloatConstant => Vec::from([1.0, -2.0, 0.125, 31.0, -1.9375].map(|x: f64| {
            let bits = if t == "f32" { (x as f32).to_bits().into() } else { x.to_bits() };
            let imm = FloatImm::new(precision, bits.into()).unwrap();
            (Inst::FloatConstant { precision, dst, imm }, format!("vmov?.{t} {d}, #{x:?}"))
        })),
        Form::FloatCompare => vec![
            (Inst::FloatCompare { precision, lhs, rhs: Some(rhs) }, format!("vcmp?.{t} {n}, {m}")),
            (Inst::FloatCompare { precision, lhs, rhs: None }, format!("vcmp?.{t} {n}, #0")),
        ],
        Form::FloatResize => {
            let from = Precision::VARIANTS[1 - to as usize];
            let text = format!("vcvt?.{t}.{} {d}, {}", suffix(from), v(from, src));
            vec![(Inst::FloatResize { to, dst, src }, text)]
        }
        Form::IntToFloat => Vec::from(SIGNS.map(|(sign, s)| {
            (Inst::IntToFloat { sign, to, dst, src }, format!("vcvt?.{t}.{s}32 {d}, {sn}"))
        })),
        Form::FloatToInt => Vec::from(SIGNS.map(|(sign, s)| {
            (Inst::FloatToInt { sign, from, dst, src }, format!("vcvt?.{s}32.{t} {sd}, {n}"))
        })),
        _ => Vec::new(),
    }
}

fn cases(form: Form, registers: [Reg; 4]) -> Vec<Case> {
    let [dst, lhs, rhs, other] = registers;
    let [d, n, m, a] = registers.map(r);
    let (src, operands) = (lhs, operands(rhs, other));
    let one = |inst, text: &str| vec![(inst, text.to_owned())];
    let halfwords = [0x1234, 0xedcb_u16];
    match form {
        Form::Alu => {
            Vec::from_iter(product(AluOp::VARIANTS, &operands).flat_map(|(&op, (rhs, m))| {
                [(false, ""), (true, "s")].map(|(set_flags, s)| {
                    let inst = Inst::Alu { op, set_flags, dst, lhs, rhs: *rhs };
                    (inst, format!("{}{s}? {d}, {n}, {m}", name(op)))
                })
            }))
        }
        Form::Test => {
            Vec::from_iter(product(TestOp::VARIANTS, &operands).map(|(&op, (rhs, m))| {
                (Inst::Test { op, lhs, rhs: *rhs }, format!("{}? {n}, {m}", name(op)))
            }))
        }
        Form::Move => {
            Vec::from_iter(product(MoveOp::VARIANTS, &operands).map(|(&op, (src, m))| {
                (Inst::Move { op, dst, src: *src }, format!("{}? {d}, {m}", name(op)))
            }))
        }
        Form::Movw => {
            halfwords.map(|imm| (Inst::Movw { dst, imm }, format!("movw? {d}, #{imm}"))).into()
        }
        Form::Movt => {
            halfwords.map(|imm| (Inst::Movt { dst, imm }, format!("movt? {d}, #{imm}"))).into()
        }
        Form::Mul => one(Inst::Mul { dst, lhs, rhs }, &format!("mul? {d}, {n}, {m}")),
        Form::Mla => {
            one(Inst::Mla { dst, lhs, rhs, addend: other }, &format!("mla? {d}, {n}, {m}, {a}"))
        }
        Form::Umull => one(
            Inst::Umull { low: dst, high: other, lhs, rhs },
            &format!("umull? {d}, {a}, {n}, {m}"),
        ),
        Form::Bits => Vec::from_iter(BitOp::VARIANTS.iter().map(|&op| {
            let name = match op {
                BitOp::LeadingZeros => "clz",
                BitOp::ReverseBits => "rbit",
                BitOp::ReverseBytes => "rev",
            };
            (Inst::Bits { op, dst, src }, format!("{name}? {d}, {n}"))
        })),
        Form::Extend => Vec::from_iter(product(&SIGNS, &[1, 8, 31]).map(|(&(sign, s), &bits)| {
            (Inst::Extend { sign, bits, dst, src }, format!("{s}bfx? {d}, {n}, #0, #{bits}"))
        })),
        Form::Transfer => transfers(dst, lhs),
        Form::Float
        | Form::FloatMove
        | Form::FloatConstant
        | Form::FloatCompare
        | Form::FloatResize
        | Form::IntToFloat
        | Form::FloatToInt => {
            Precision::VARIANTS.iter().flat_map(|&p| float_cases(form, p, registers)).collect()
        }
        Form::FloatFlags => one(Inst::FloatFlags, "vmrs? APSR_nzcv, fpscr"),
        Form::FromHighSingle => {
            let text = format!("vmov?.f32 s{}, s{}", 2 * dst.0, 2 * src.0 + 1);
            one(Inst::FromHighSingle { dst, src }, &text)
        }
        Form::ToHighSingle => {
            let text = format!("vmov?.f32 s{}, s{}", 2 * dst.0 + 1, 2 * src.0);
            one(Inst::ToHighSingle { dst, src }, &text)
        }
        Form::CoreToSingle => {
            one(Inst::CoreToSingle { dst, src }, &format!("vmov? s{}, {n}", 2 * dst.0))
        }
        Form::SingleToCore => {
            one(Inst::SingleToCore { dst, src }, &format!("vmov? {d}, s{}", 2 * src.0))
        }
        Form::CoreToDouble => one(
            Inst::CoreToDouble { dst, low: lhs, high: rhs },
            &format!("vmov? d{}, {n}, {m}", dst.0),
        ),
        Form::DoubleToCore => one(
            Inst::DoubleToCore { low: dst, high: rhs, src },
            &format!("vmov? {d}, {m}, d{}", src.0),
        ),
        Form::Push => vec![
            (Inst::Push { list: 0x4ff0 }, "push? {r4-r11, lr}".into()),
            (Inst::Push { list: dst.bit() }, format!("stmdb? sp!, {{{d}}}")),
        ],
        Form::Pop => vec![
            (Inst::Pop { list: 0x8ff0 }, "pop? {r4-r11, pc}".into()),
            (Inst::Pop { list: dst.bit() }, format!("ldm? sp!, {{{d}}}")),
        ],
        Form::FloatPush => vec![
            (Inst::FloatPush { first: Reg(8), count: 8 }, "vpush? {d8-d15}".into()),
            (Inst::FloatPush { first: Reg(15), count: 1 }, "vpush? {d15}".into()),
        ],
        Form::FloatPop => vec![
            (Inst::FloatPop { first: Reg(8), count: 8 }, "vpop? {d8-d15}".into()),
            (Inst::FloatPop { first: Reg(15), count: 1 }, "vpop? {d15}".into()),
        ],
        Form::Branch => Vec::from([0, 1, -1, 1000, (1 << 23) + 1, 2 - (1 << 23)].map(|words| {
            assert!(branch_reaches(words.into()));
            (Inst::Branch { words }, format!("b? #{}", 4 * words - 8))
        })),
        Form::Call => one(Inst::Call, "bl? #-8"),
        Form::Return => one(Inst::Return, "bx? lr"),
        Form::Trap => one(Inst::Trap, "udf #0"),
    }
}

fn assemble(source: String) -> Vec<u32> {
    let mut tool = Command::new("llvm-mc-14")
        .args(["-triple=armv7a-linux-gnueabihf", "-mattr=+vfp3", "-filetype=obj"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("this test needs llvm-mc-14, from the llvm-14 package");
    tool.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    let output = tool.wait_with_output().unwrap();
    assert!(output.status.success(), "llvm-mc-14 rejected a case");
    let object = object::File::parse(&output.stdout[..]).unwrap();
    let (words, _) = object.section_by_name(".text").unwrap().data().unwrap().as_chunks();
    words.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

#[test]
fn every_form_is_encoded_as_llvm_encodes_it() {
    let conditions = Vec::from_iter(Cond::VARIANTS.iter().copied().map(Some).chain([None]));
    let mut lines = Vec::new();
    for (&form, &registers) in product(Form::VARIANTS, &REGISTERS) {
        let cases = cases(form, registers);
        assert!(!cases.is_empty(), "{form:?} has no case");
        for ((inst, text), &cond) in product(&cases, &conditions) {
            assert_eq!(Form::from(inst), form);
            if cond.is_none() || text.contains('?') {
                lines.push((
                    encode(cond, *inst),
                    text.replace('?', &cond.map_or(String::new(), name)),
                ));
            }
        }
    }
    let expected = assemble(lines.iter().flat_map(|(_, text)| [text, "\n"]).collect());
    assert_eq!(expected.len(), lines.len());
    for ((word, text), expected) in lines.iter().zip(expected) {
        assert_eq!(*word, expected, "`{text}` is {expected:#010x}, not {word:#010x}");
    }
}

#[test]
fn what_does_not_fit_is_refused() {
    assert_eq!([0x101, 0x1fe, 0xff00_00f0].map(Imm::new), [None; 3]);
    for x in [0.0, -0.0, 32.0, 0.0625, 1.03125, f64::INFINITY, f64::NAN] {
        assert_eq!(FloatImm::new(Precision::Double, x.to_bits().into()), None, "{x}");
        assert_eq!(FloatImm::new(Precision::Single, (x as f32).to_bits().into()), None, "{x}");
    }
    assert!(!branch_reaches((1 << 23) + 2) && !branch_reaches(1 - (1 << 23)));
}
