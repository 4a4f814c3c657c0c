//! Declared callees follow their script, and their calls are recorded.

use foldcheck_emu::{
    AbiViolation, BUFFER_BASE, Failure, Function, Global, Input, Object, Peek, Place, Reply,
    Signature, Type, Write,
};

use crate::support::*;

fn write(place: Place, offset: i32, bytes: &[u8]) -> Write<'_> {
    Write { place, offset, bytes }
}

fn calling(callees: &[&str], arguments: usize) -> Function {
    let callees = callees.iter().map(|symbol| callee(symbol, words(1))).collect();
    Function { callees, ..Function::new("f", words(arguments)) }
}

#[test]
fn a_callee_sees_and_changes_buffers_globals_and_escaped_slots() {
    let source = "
        @limit = constant i8 9
        @count = global i8 1
        declare i32 @g(i8*, i8*)
        define i32 @f(i8* %buffer) {
          %slot = alloca i8
          store i8 2, i8* %slot
          store i8 3, i8* %buffer
          %result = call i32 @g(i8* %slot, i8* @limit)
          %changed = load i8, i8* %slot
          store i8 %changed, i8* %buffer
          ret i32 %result
        }";
    let mut f = Function::new("f", words(1));
    f.callees = vec![callee("g", words(2))];
    f.globals = vec![Global { writable: false, ..global("limit", 1) }, global("count", 1)];
    let reply = Reply {
        callee: 0,
        result: 77,
        peeks: [0, 1].map(|argument| Peek { argument, offset: 0, size: 1 }).into(),
        writes: vec![
            write(Place::Argument(0), 0, &[4]),
            write(Place::Object(Object::Buffer(0)), 1, &[5]),
            write(Place::Object(Object::Global(1)), 0, &[6]),
        ],
        ..Reply::default()
    };
    let plain = Input {
        buffers: vec![vec![0, 0].into()],
        replies: vec![reply],
        ..Input::new([BUFFER_BASE.into()])
    };
    let replaced = Input { globals: vec![None, Some(vec![8].into())], ..plain.clone() };
    let inputs = [plain.clone(), replaced, plain];

    for (platform, level) in ALL.into_iter().flat_map(|p| [(p, "-O0"), (p, "-O2")]) {
        let outcomes = run(&mut platform.load(&platform.compile(&[level], source)), &f, &inputs);
        for (outcome, count) in outcomes.iter().zip([1, 8, 1]) {
            let [call] = Vec::from_iter(outcome.calls())[..] else { panic!("{outcome:?}") };
            assert_eq!(Vec::from_iter(call.peeks()), [[2].as_slice(), &[9]]);
            assert_eq!(Vec::from_iter(call.memory.buffers()), [[3, 0].as_slice()]);
            assert_eq!(Vec::from_iter(call.memory.globals()), [&[][..], &[count]]);
            let returned = outcome.result().unwrap();
            assert_eq!(returned.bits, 77);
            assert_eq!(Vec::from_iter(returned.memory.buffers()), [[4, 5].as_slice()]);
            assert_eq!(Vec::from_iter(returned.memory.globals()), [&[][..], &[6]]);
        }
    }
}

#[test]
fn a_call_outside_the_script_is_recorded_and_ends_the_input() {
    let mut machine = ARM.load_assembly("fn f; push {r4, lr}; bl g; bl h; pop {r4, pc}");
    let scripts = [&[0, 1][..], &[0], &[1, 1], &[0, 1, 1]];
    let inputs = scripts.map(|script| Input {
        replies: script
            .iter()
            .map(|&callee| Reply { callee, result: 6, ..Reply::default() })
            .collect(),
        ..Input::new([5])
    });
    let outcomes = run(&mut machine, &calling(&["g", "h"], 1), &inputs);
    let seen = outcomes.iter().map(|outcome| {
        let calls = outcome.calls().map(|call| (call.callee, call.arguments[0]));
        (Vec::from_iter(calls), outcome.result().err())
    });
    let (both, unexpected) = (vec![(0, 5), (1, 6)], Some(&Failure::UnexpectedCall));
    assert_eq!(
        Vec::from_iter(seen),
        [
            (both.clone(), None),
            (both.clone(), unexpected),
            (vec![(0, 5)], unexpected),
            (both, None)
        ]
    );
}

#[test]
fn a_misaligned_stack_matters_for_declared_callees_and_for_helpers() {
    for platform in ALL {
        let mut machine = platform.load_assembly(
            "fn f; push {lr}; bl g; pop {pc}
             fn divide; push {lr}; bl __aeabi_uidiv; pop {pc}",
        );
        let input = Input { replies: vec![Reply::default()], ..Input::default() };
        let result = result(&mut machine, &calling(&["g"], 0), input);
        let Err(Failure::Abi(AbiViolation::MisalignedStack { callee, sp })) = result else {
            panic!("{result:?}");
        };
        assert_eq!((callee.as_str(), sp % 8), ("g", 4));
        let message = call(&mut machine, "divide", &[6, 2]).unwrap_err().to_string();
        assert!(message.starts_with("sp is not 8-aligned") && message.contains("__aeabi_uidiv"));
    }
}

#[test]
fn a_bad_pointer_is_recorded_and_not_followed() {
    // Passes r0 on, relative to sp if r1 is set.
    let mut machine = ARM.load_assembly("fn f; cmp r1, #0; addne r0, sp; b g");
    let peek = Reply { peeks: vec![Peek { argument: 0, offset: 0, size: 4 }], ..Reply::default() };
    let poke = Reply { writes: vec![write(Place::Argument(0), 0, &[0; 4])], ..Reply::default() };
    let pointers = [(0, 0), (u32::MAX, 0), (BUFFER_BASE + 1, 0), (-8i32 as u32, 1), (0, 1)];
    for reply in [peek, poke] {
        let input = |(pointer, on_stack): (u32, u128)| Input {
            buffers: vec![vec![1; 4].into()],
            replies: vec![reply.clone()],
            ..Input::new([pointer.into(), on_stack])
        };
        let f = calling(&["g"], 2);
        for outcome in run(&mut machine, &f, &pointers.map(input)).iter() {
            let pointer = outcome.calls().next().unwrap().arguments[0] as u32;
            assert_eq!(outcome.result(), Err(&Failure::BadPointer { argument: 0, pointer }));
        }
        assert_eq!(result(&mut machine, &f, input((BUFFER_BASE, 0))), Ok(0));
    }
}

#[test]
fn a_variadic_callee_has_a_signature_for_each_call() {
    let source = "
        declare double @g(i32, ...)
        define double @f(double %x) {
          %a = call double (i32, ...) @g(i32 1, double %x)
          %b = call double (i32, ...) @g(i32 2, i32 3, i32 4, double %a)
          ret double %b
        }";
    let (int, double) = (Type::I32, Type::Double);
    let mut f = Function::new("f", Signature::new([double], Some(double)));
    for parameters in [vec![int, double], vec![int, int, int, double]] {
        f.callees.push(callee(
            "g",
            Signature { is_base_standard: true, ..Signature::new(parameters, Some(double)) },
        ));
    }
    let [x, a, b] = [1.1, 2.2, 3.3].map(|value: f64| u128::from(value.to_bits()));
    let replies =
        [(0, a), (1, b)].map(|(callee, result)| Reply { callee, result, ..Reply::default() });
    let inputs = [Input { replies: replies.into(), ..Input::new([x]) }];
    for platform in ALL {
        let outcomes = run(&mut platform.load(&platform.compile(&[], source)), &f, &inputs);
        let outcome = outcomes.get(0).unwrap();
        let arguments = Vec::from_iter(outcome.calls().map(|call| call.arguments));
        assert_eq!(arguments, [&[1, x][..], &[2, 3, 4, a]]);
        assert_eq!(outcome.result().unwrap().bits, b);
    }
}

#[test]
fn callees_and_helpers_can_be_called_through_pointers() {
    let source = "fn f
        push {r4, lr}
        ldr r4, =g; blx r4
        movs r1, #2
        ldr r4, =__aeabi_uidiv; blx r4
        pop {r4, pc}";
    let replies = vec![Reply { result: 10, ..Reply::default() }];
    let inputs = reseeded(&Input { replies, ..Input::default() }, 2);
    for platform in ALL {
        let mut machine = platform.load_assembly(source);
        assert_eq!(results(&mut machine, &calling(&["g"], 0), &inputs), [Ok(5), Ok(5)]);
    }
}
