//! PNaCl's cast elision. Its writer drops the pointer casts that a reader can infer, and its reader
//! puts them back, one for each block that needs it. Here the two run back to back.

use std::collections::HashMap;

use cranelift_entity::SecondaryMap;
use foldcheck_ir::{Block, CastOp, Constant, Function, Op, Type, Value};

use super::{Rule, RuleCounts};
use crate::{Fault, Options};

/// A cast that is in no block any more. An operand that names it stands for its source.
#[derive(Clone, Copy, Debug)]
struct Elided {
    op: CastOp,
    source: Value,
}

pub(super) fn run(function: &mut Function, options: &Options, fired: &mut RuleCounts) {
    let elided = elide(function, fired);
    if !elided.is_empty() {
        Restorer { function, options, fired, elided, restored: HashMap::new() }.restore();
    }
}

/// How a value is used.
#[derive(Clone, Copy, Default)]
struct Uses {
    not_as_address: bool,
    not_as_scalar: bool,
}

fn uses(function: &Function) -> SecondaryMap<Value, Uses> {
    let mut uses = SecondaryMap::<Value, Uses>::with_capacity(function.values().len());
    for (_, op) in function.all_ops() {
        for (index, operand) in op.operands().enumerate() {
            let is_address = matches!((op, index), (Op::Load { .. }, 0) | (Op::Store { .. }, 1));
            let is_scalar = matches!(
                (op, index),
                (Op::Binary { .. } | Op::ICmp { .. } | Op::Cast { .. } | Op::Phi { .. }, _)
                    | (Op::Store { .. }, 0)
                    | (Op::Select { .. }, 1 | 2)
            );
            uses[operand].not_as_address |= !is_address;
            uses[operand].not_as_scalar |= !is_scalar;
        }
    }
    for operand in
        function.blocks().iter().filter_map(|&block| function.terminator(block).operand())
    {
        uses[operand] = Uses { not_as_address: true, not_as_scalar: true };
    }
    uses
}

fn elide(function: &mut Function, fired: &mut RuleCounts) -> HashMap<Value, Elided> {
    let (uses, mut elided) = (uses(function), HashMap::new());
    for (inst, op) in function.all_ops() {
        let &Op::Cast { op, value: source, .. } = op else { continue };
        let is_object = matches!(function.op(source), Some(Op::Alloca { .. }))
            || matches!(function.as_constant(source), Some(Constant::Address { .. }));
        let (ty, Uses { not_as_address, not_as_scalar }) = (function.ty(inst), uses[inst]);
        let rule = if op == CastOp::Bitcast && ty == Type::PTR && !not_as_address {
            Rule::ElideBitcast
        } else if op == CastOp::IntToPtr && !not_as_address {
            Rule::ElideInttoptr
        } else if op == CastOp::PtrToInt && ty == Type::I32 && is_object && !not_as_scalar {
            Rule::ElidePtrtoint
        } else {
            continue;
        };
        fired.count(rule);
        elided.insert(inst, Elided { op, source });
    }
    function.retain_insts(|inst| !elided.contains_key(&inst));
    elided
}

/// A cast's source. One global may be named by several values.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Source {
    Value(Value),
    Constant(Type, Constant),
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    block: Option<Block>,
    op: CastOp,
    source: Option<Source>,
}

struct Restorer<'a> {
    function: &'a mut Function,
    options: &'a Options,
    fired: &'a mut RuleCounts,
    elided: HashMap<Value, Elided>,
    restored: HashMap<Key, Value>,
}

impl Restorer<'_> {
    /// Phis come last, so that an incoming block has all its own casts, wherever it is written.
    fn restore(&mut self) {
        let blocks = self.function.blocks().to_vec();
        if self.options.has(Fault::ElideLatePhiCast) {
            return blocks.iter().for_each(|&block| self.phis_then_users(block));
        }
        blocks.iter().for_each(|&block| self.users(block, Vec::new()));
        blocks.iter().for_each(|&block| self.phis(block));
    }

    /// [`Fault::ElideLatePhiCast`]: a cast that an earlier phi put at this block's end stays there.
    fn phis_then_users(&mut self, block: Block) {
        let restored: Vec<Value> = self.restored.values().copied().collect();
        let late =
            self.function.insts_mut(block).extract_if(.., |inst| restored.contains(inst)).collect();
        self.users(block, late);
        self.phis(block);
    }

    /// Rebuilds a block with a cast before each first user, and with `late` at its end.
    fn users(&mut self, block: Block, late: Vec<Value>) {
        for inst in std::mem::take(self.function.insts_mut(block)) {
            let names_elided = |op: &&Op| {
                !matches!(op, Op::Phi { .. })
                    && op.operands().any(|operand| self.elided.contains_key(&operand))
            };
            if let Some(mut op) = self.function.op(inst).filter(names_elided).cloned() {
                op.operands_mut().for_each(|operand| {
                    *operand = self.cast_in(block, *operand, Rule::RestoreCast)
                });
                self.function.op_mut(inst).into_iter().for_each(|old| old.clone_from(&op));
            }
            self.function.insts_mut(block).push(inst);
        }
        self.function.insts_mut(block).extend(late);
    }

    fn phis(&mut self, block: Block) {
        for index in 0..self.function.insts(block).len() {
            let phi = self.function.insts(block)[index];
            let Some(Op::Phi { mut incoming }) = self.function.op(phi).cloned() else { break };
            incoming.iter_mut().for_each(|(from, value)| {
                *value = self.cast_in(*from, *value, Rule::RestoreForPhi)
            });
            self.function
                .op_mut(phi)
                .into_iter()
                .for_each(|old| *old = Op::Phi { incoming: incoming.clone() });
        }
    }

    /// The operand itself, or if it is elided its cast in `block`, added at the end if need be.
    fn cast_in(&mut self, block: Block, operand: Value, rule: Rule) -> Value {
        let Some(&Elided { op, source }) = self.elided.get(&operand) else { return operand };
        let source = self.cast_in(block, source, rule);
        let named = self.function.as_constant(source).map_or(Source::Value(source), |constant| {
            Source::Constant(self.function.ty(source), constant.clone())
        });
        let key = Key {
            block: (!self.options.has(Fault::ElideSharedCache)).then_some(block),
            op,
            source: (!self.options.has(Fault::ElideSourcelessCache)).then_some(named),
        };
        self.fired.count(if self.restored.contains_key(&key) { Rule::ReuseCast } else { rule });
        *self.restored.entry(key).or_insert_with(|| {
            self.function.push(block, self.function.ty(operand), Op::cast(op, source))
        })
    }
}
