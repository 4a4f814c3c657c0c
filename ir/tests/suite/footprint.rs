//! What the interpreter says that a build may and must do with memory.

use foldcheck_ir::{
    Behaviour, Dropped, Extent, Global, Input, Interpreter, Object, VolatileEffect, VolatilePlace,
    parse,
};

const BUFFER: u128 = Input::buffer_address(0) as u128;

fn run(source: &str, args: &[u128], readings: &[u64]) -> Result<Behaviour, Dropped> {
    let module = parse(source).unwrap().module;
    let (program, _) = module.extract(module.function_named("f").unwrap());
    let (args, readings) = (args.to_vec(), readings.to_vec());
    let input = Input { args, buffers: vec![vec![1; 64]], readings, ..Input::default() };
    Interpreter::new(&program).run(&input)
}

fn in_buffer(extents: &[Extent]) -> Vec<(u32, u32)> {
    let extents = extents.iter().filter(|extent| extent.object == Object::Buffer(0));
    extents.map(|extent| (extent.bytes.start, extent.bytes.end)).collect()
}

#[test]
fn a_buffer_is_readable_between_its_accesses_and_writable_only_at_its_stores() {
    let source = |attribute: &str| {
        format!(
            "define void @f(ptr {attribute} %p) {{
               store i8 0, ptr %p
               %q = getelementptr i8, ptr %p, i32 9
               store i16 0, ptr %q, align 1
               ret void
             }}"
        )
    };
    for (attribute, readable) in
        [("", (8, 19)), ("align 8", (8, 24)), ("dereferenceable(30)", (8, 38))]
    {
        let footprint = run(&source(attribute), &[BUFFER + 8], &[]).unwrap().footprint;
        assert_eq!(in_buffer(&footprint.readable), [readable]);
        assert_eq!(in_buffer(&footprint.writable), [(8, 9), (17, 19)]);
    }
}

#[test]
fn an_argument_may_point_into_a_global() {
    let source = "@g = global [2 x i8] zeroinitializer
        define i16 @f(ptr %p) {
          store i8 7, ptr %p
          %both = load i16, ptr @g, align 1
          ret i16 %both
        }";
    let at = |global, offset| {
        run(source, &[Input::global_address(Global::from_u32(global), offset)], &[])
    };
    assert_eq!(at(0, 1).unwrap().result[0].as_exact(), Some(0x700));
    assert!(matches!(at(0, 2), Err(Dropped::Undefined(_))));
    assert!(matches!(at(1, 0), Err(Dropped::WrongInput)));
}

#[test]
fn memory_takes_a_reading_only_where_no_plain_load_can_see_it() {
    let result = |pointer: &str, other: &str| {
        let source = format!(
            "@g = global [2 x i8] [i8 1, i8 1]
             define i8 @f(ptr %p, i1 %never) {{
             entry:
               %seen = load volatile i8, ptr {pointer}
               br i1 %never, label %aside, label %done
             aside:
               {other}
               br label %done
             done:
               ret i8 %seen
             }}"
        );
        [0, 1].map(|taken| run(&source, &[BUFFER, taken], &[9]).unwrap().result[0].known_bits())
    };
    assert_eq!(result("%p", "load i8, ptr %p"), [9, 1]);
    // A load of a global may be moved out of its branch.
    assert_eq!(result("@g", "load i8, ptr @g"), [1, 1]);
    assert_eq!(result("@g", "load i8, ptr getelementptr (i8, ptr @g, i32 1)"), [9, 9]);
}

#[test]
fn a_device_is_polled_until_it_is_ready() {
    let source = |access: &str| {
        format!(
            "define void @f(i32 %base) {{
             entry:
               %device = inttoptr i32 %base to ptr
               %at = getelementptr inbounds i32, ptr %device, i32 1
               br label %wait
             wait:
               %status = {access} i32, ptr %at
               %is_busy = icmp eq i32 %status, 0
               br i1 %is_busy, label %wait, label %done
             done:
               store volatile i64 5, ptr %device
               ret void
             }}"
        )
    };
    let accesses = run(&source("load volatile"), &[0x4000_0000], &[0, 0, 3]).unwrap().volatile;
    let load = |bits| {
        (VolatilePlace::Device(0x4000_0004), true, VolatileEffect::Load { reading: Some(bits) })
    };
    let store = VolatileEffect::Store { bits: 5, known: u64::MAX.into() };
    assert_eq!(
        Vec::from_iter(accesses.iter().map(|it| (it.place, it.is_single, it.effect))),
        [load(0), load(0), load(3), (VolatilePlace::Device(0x4000_0000), false, store)]
    );
    for (access, base) in
        [("load", 0x4000_0000), ("load volatile", 0), ("load volatile", 0x4000_0002)]
    {
        assert!(
            matches!(run(&source(access), &[base], &[1]), Err(Dropped::Undefined(_))),
            "{base}"
        );
    }
}

#[test]
fn a_copy_of_no_bytes_takes_null() {
    let source = "declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
        define void @f(i32 %length) {
          call void @llvm.memcpy.p0.p0.i32(ptr null, ptr null, i32 %length, i1 false)
          ret void
        }";
    assert!(run(source, &[0], &[]).is_ok() && run(source, &[1], &[]).is_err());
}
