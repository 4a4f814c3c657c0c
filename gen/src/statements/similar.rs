//! Functions that resemble and call each other, for inliners, outliners and mergers. Those go wrong
//! where two functions differ in just one place.

use foldcheck_ir::{BinaryOp, Func, IntPredicate, Linkage, Op, Signature, Value};

use crate::builder::{Builder, Scope};
use crate::tuning::Adjustment;

/// A function, and its instructions that may change without making it undefined.
struct Model {
    func: Func,
    conditions: Vec<Value>,
    /// An operation with a constant, on a value that is observed.
    step: Value,
}

impl Model {
    fn new(b: &mut Builder<'_>, signature: &Signature) -> Self {
        let (mut conditions, mut step) = (Vec::new(), Value::from_u32(0));
        let func = b.define(signature, |b| {
            let count = b.choices.between(1, 2);
            b.statements(count);
            let ty = b.scalar_int_type();
            let (x, constant) = (b.operand(ty), b.constant(ty));
            step = b.emit(ty, Op::binary(BinaryOp::Xor, x, constant));
            let result = b.summarize(Scope::default(), Some(signature.result.ty));
            let free = b.frame.adjustable.iter().filter(|it| it.1 == Adjustment::Change);
            conditions.extend(free.map(|it| it.0));
            result
        });
        Self { func, conditions, step }
    }

    /// A copy with another predicate, operator or constant, or with none.
    fn twin(&self, b: &mut Builder<'_>) -> Func {
        let mut twin = b.module.functions[self.func].clone();
        twin.name = b.next_settled_name();
        let (ty, change) = (twin.ty(self.step), b.choices.below(4));
        let constant = twin.bits(ty, b.integer(ty));
        let has_condition = change == 0 && !self.conditions.is_empty();
        let site = if has_condition { b.choices.among(&self.conditions) } else { self.step };
        match (change, twin.op_mut(site)) {
            (0, Some(Op::ICmp { predicate, .. })) => {
                *predicate = b.choices.among(IntPredicate::ALL)
            }
            (1, Some(Op::Binary { op, .. })) => *op = b.total_op(ty),
            (2, Some(Op::Binary { rhs, .. })) => *rhs = constant,
            _ => {}
        }
        b.module.functions.push(twin)
    }
}

/// A function that passes its arguments on to `callee`, and may do more with the result.
fn wrapper(b: &mut Builder<'_>, signature: &Signature, callee: Func) -> Func {
    b.define(signature, |b| {
        let args = match b.choices.one_in(2) {
            true => b.frame.function.params().into(),
            false => b.arguments_for(&signature.params),
        };
        let tail = b.choices.one_in(2);
        let result = b.emit(signature.result.ty, Op::call(callee, args, tail));
        if b.choices.one_in(2) { result } else { b.computation(signature.result.ty) }
    })
}

pub(super) fn functions(b: &mut Builder<'_>) {
    let signature = b.draw_signature(5);
    let family = b.with_endless_records(|b| {
        let model = Model::new(b, &signature);
        let mut family = vec![model.func];
        family
            .extend((0..b.choices.up_to(b.config.max_twins, [1, 1, 2, 3])).map(|_| model.twin(b)));
        family
    });
    for &member in &family {
        b.module.functions[member].linkage = b.choices.pick([Linkage::Internal, Linkage::External]);
    }
    // Only for such functions does LLVM outline by default.
    if b.choices.one_in(2) {
        for &member in &family {
            let attributes = &mut b.module.functions[member].attributes;
            ["optsize", "minsize"].into_iter().for_each(|key| _ = attributes.add(key));
        }
    }
    for member in family {
        let callee = if b.choices.one_in(4) { wrapper(b, &signature, member) } else { member };
        for _ in 0..b.choices.pick([1, 1, 2]) {
            let args = b.arguments_for(&signature.params);
            b.emit(signature.result.ty, Op::call(callee, args, false));
        }
    }
}
