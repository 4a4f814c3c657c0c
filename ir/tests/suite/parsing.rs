//! What the parser accepts, skips and refuses.

use foldcheck_ir::{Dialect, MAX_SOURCE_BYTES, parse};

/// The message, and the text that it points at.
fn refusal(source: &str) -> (String, &str) {
    let error = parse(source).expect_err(source);
    (error.message, &source[error.span])
}

#[test]
fn an_error_points_at_its_cause() {
    for (body, message, culprit) in [
        ("%r = ad i32 %x, 1 ret i32 %r", "expected an instruction", "ad"),
        ("%r = add i32 %x, %y ret i32 %r", "is not defined", "%y"),
        ("%r = add i8 %x, 1 ret i32 0", "is i8 here but i32 earlier", "%x"),
        ("%r = fadd i32 %x, %x ret i32 %r", "cannot take (i32, i32)", "fadd"),
        ("%r = and nsw i32 %x, 1 ret i32 %r", "cannot have that flag", "and"),
        ("%r = add i32 %r, 1 ret i32 %r", "does not dominate", "add"),
        ("%x = add i32 1, 1 ret i32 %x", "already taken", "%x"),
        ("%r = icmp oeq i32 %x, 1 ret i32 0", "no predicate", "oeq"),
        ("%r = fneg float 0.1 ret i32 0", "not exactly a float", "0.1"),
        ("ret i8 0", "returns i32, not i8", "ret"),
        ("%r = add i32 %x, 1", "ends without", "}"),
        ("br label %nowhere", "is not defined", "%nowhere"),
        ("call void @g() ret i32 0", "is not defined", "@g"),
        ("br label %a a: %p = phi i32 [ 1, %a ] ret i32 %p", "each predecessor", "phi"),
    ] {
        let source = format!("define i32 @f(i32 %x) {{ {body} }}");
        let (found, at) = refusal(&source);
        assert!(found.contains(message) && at == culprit, "{body}: {found} at {at}");
    }
    assert_eq!(refusal("define void @f() { ret void\ndefine void @g() { ret void }").1, "{");
    assert_eq!(refusal("target triple = \"arm\"\nhello").1, "hello");
}

#[test]
fn limits_give_a_refusal() {
    let deep =
        format!("@g = global {}i8{} zeroinitializer", "[1 x ".repeat(5000), "]".repeat(5000));
    assert!(refusal(&deep).0.contains("limit of 64"));
    assert!(refusal(&" ".repeat(MAX_SOURCE_BYTES + 1)).0.contains("limit of 32 MiB"));
}

#[test]
fn an_unsupported_function_is_skipped_and_the_rest_is_kept() {
    let source = r#"
        define void @asm() { call void asm "wfi", ""() ret void }
        define i256 @wide(i256 %x) { ret i256 %x }
        define void @by_value(ptr byref(i32) %p) { ret void }
        define i32 @atomic(ptr %p) { %r = atomicrmw uinc_wrap ptr %p, i32 1 seq_cst, align 4 ret i32 %r }
        define void @fine(half* %p) { call void @asm() ret void }"#;
    let parsed = parse(source).unwrap();
    let skipped: Vec<_> =
        parsed.skipped.iter().map(|skip| format!("{}: {}", skip.name, skip.reason)).collect();
    let expected = [
        "asm: inline assembly that does more than compute or order",
        "wide: the type i256",
        "by_value: the attribute byref",
        "atomic: `atomicrmw uinc_wrap`",
    ];
    assert_eq!(skipped, expected);
    assert!(
        !parsed.module.functions[parsed.module.function_named("fine").unwrap()].is_declaration()
    );
}

const DECORATED: &str = r#"
source_filename = "a.c"
target triple = "x86_64-pc-linux-gnu"
%struct.node = type { i32, %struct.node* }
$"odd name" = comdat any
@count = internal unnamed_addr global i32 0, section ".data", align 4, !dbg !0

define dso_local fastcc noundef signext i8 @"odd name"(%struct.node* nocapture noundef readonly %0, i32 range(i32 0, 9) %1) local_unnamed_addr #0 comdat !dbg !0 {
    #dbg_value(ptr %0, !0, !DIExpression(), !0)
  %3 = getelementptr inbounds nuw %struct.node, %struct.node* %0, i64 0, i32 0, !dbg !0
  %4 = load i32, i32* %3, align 4, !range !{i32 0, i32 2}
  call void @llvm.dbg.value(metadata i32 %4, metadata !0, metadata !DIExpression()), !dbg !0
  tail call i32 (i8*, ...) @printf(i8* noundef null, i32 %1) #0
  %narrow = trunc nuw i32 %5 to i8
  ret i8 %narrow
  uselistorder i32 %1, { 1, 0 }
}
declare i32 @printf(i8* nocapture, ...) nounwind
attributes #0 = { minsize memory(argmem: read) "target-cpu"="x86-64" }
!0 = distinct !DISubprogram(name: "f", flags: DIFlagPrototyped | DIFlagAllCallsDescribed)
"#;

#[test]
fn each_release_gets_its_own_syntax() {
    let module = parse(DECORATED).unwrap().module;
    let (program, _) = module.extract(module.function_named("odd name").unwrap());
    insta::assert_snapshot!("opaque", program);
    insta::assert_snapshot!("typed", program.module.display(Dialect::llvm(14)));
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let text = |source: &str| parse(source).unwrap().module.to_string();
    assert_eq!(
        text(&DECORATED.replace('\n', "\r").replace("source_", "; comment\rsource_")),
        text(DECORATED)
    );
    let saved_on_windows = format!("\u{feff}{}", DECORATED.replace('\n', "\r\n"));
    assert_eq!(text(&saved_on_windows), text(DECORATED));
}

#[test]
fn a_damaged_file_never_panics_and_what_parses_survives_printing() {
    let sources = [
        DECORATED,
        include_str!("../attributes/kept.ll"),
        include_str!("../attributes/removed.ll"),
        include_str!("../semantics/memory.ll"),
        include_str!("../semantics/vectors-and-intrinsics.ll"),
    ];
    let mut rng = foldcheck_ir::Rng::new(1);
    for source in sources.iter().cycle().take(6000) {
        let mut words: Vec<&str> = source.split(' ').collect();
        let (target, other) = (rng.below(words.len()), rng.below(words.len()));
        words[target] = if rng.one_in(3) { "" } else { words[other] };
        if let Ok(parsed) = parse(&words.join(" ")) {
            let printed = parsed.module.to_string();
            assert_eq!(parse(&printed).expect(&printed).module.to_string(), printed);
        }
    }
}

#[test]
fn rare_spellings_are_read_or_skip_only_their_function() {
    let source = r#"
        @signed = global ptr ptrauth (ptr @wrapped, i32 0)
        @wrapped = global i32 0,
            align 4
        !0 =
            !{}
        declare target("a.b") @opaque()
        declare void @quiet()
            nounwind
        define i32 @read(i32 %x, ptr %p, i8 %n, i1 %c, [2 x float] %a) {
            call void @quiet()
                nounwind
            call void @llvm.memset.p0.i8(ptr %p, i8 0, i8 %n, i1 false)
            %s = select nnan i1 %c, [2 x float] %a, [2 x float] %a
            %m = and i32 %x, u0xFF00
            %r = call i32 @llvm.ctlz.i32(i32 %m)
            ret i32 %r
        }
        define void @prefixed() prefix { i32, i32 } { i32 1, i32 2 } { ret void }
        define i8 @huge(ptr %p) { %r = load i8, ptr %p, align 1073741824  ret i8 %r }"#;
    let parsed = parse(source).unwrap();
    assert_eq!(Vec::from_iter(parsed.skipped.iter().map(|skip| &*skip.name)), ["prefixed"]);
    assert!(parsed.module.to_string().contains("align 536870912"));
    assert!(parsed.module.to_string().contains("and i32 %x, 65280"));
}
