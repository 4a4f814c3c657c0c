//! Checks that a module is well-formed SSA that LLVM's verifier accepts too.

use std::collections::HashSet;

use cranelift_entity::SecondaryMap;

use crate::type_rules;
use crate::{
    Block, Cfg, Constant, Def, Extension, Function, Holder, Linkage, Module, Op, Passing,
    Signature, Tail, Terminator, Type, Value,
};

/// What is wrong with a module.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("in @{function}, at {place}: {message}")]
pub struct VerifyError {
    /// The function's name.
    pub(crate) function: String,
    /// The instruction or block, as the printer names it.
    pub place: String,
    /// The rule that is broken.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Site {
    Signature,
    Instruction(Value),
    Terminator(Block),
}

/// Verifies every function of a module.
pub fn verify(module: &Module) -> Result<(), VerifyError> {
    module.functions.values().try_for_each(|function| {
        verify_function(module, function).map_err(|(site, message)| {
            let place = crate::print::describe(function, site);
            VerifyError { function: function.name.clone(), place, message }
        })
    })
}

pub(crate) fn verify_function(module: &Module, function: &Function) -> Result<(), (Site, String)> {
    let mut verifier =
        Verifier { module, function, cfg: Cfg::new(function), places: SecondaryMap::new() };
    for &block in function.blocks() {
        for (index, &inst) in function.insts(block).iter().enumerate() {
            if verifier.places[inst].replace((block, index)).is_some()
                || function.op(inst).is_none()
            {
                return Err((
                    Site::Instruction(inst),
                    "this is not an instruction of its own".to_owned(),
                ));
            }
        }
    }
    let blocks: HashSet<Block> = function.blocks().iter().copied().collect();
    for &block in function.blocks() {
        for (index, (inst, op)) in function.ops(block).enumerate() {
            verifier
                .instruction(block, index, op)
                .and_then(|()| type_rules::check(module, function, function.ty(inst), op))
                .map_err(|message| (Site::Instruction(inst), message))?;
        }
        verifier
            .terminator(block, &blocks)
            .map_err(|message| (Site::Terminator(block), message))?;
    }
    verify_passing(function).map_err(|message| (Site::Signature, message))?;
    verify_promises(function)
}

fn without_extensions(signature: &Signature) -> Signature {
    let mut bare = signature.clone();
    bare.params.iter_mut().chain([&mut bare.result]).for_each(|it| it.extension = Extension::None);
    bare
}

fn verify_passing(function: &Function) -> Result<(), String> {
    let signature = function.signature();
    let words = &function.params()[signature.fixed().len()..];
    if !words.is_empty() && !function.is_declaration() {
        let is_unused = !function.uses().any(|value| words.contains(&value));
        let are_words =
            words.iter().map(|&it| function.ty(it)).eq([Type::I32; Signature::VARIADIC_WORDS]);
        require(
            is_unused && are_words,
            "only an entry's words may stand for a definition's `...`",
        )?;
    }
    signature.params.iter().enumerate().try_for_each(|(index, param)| match param.passing {
        Passing::Plain => Ok(()),
        Passing::ByValue { .. } => require(param.ty == Type::PTR, "`byval` needs a pointer"),
        Passing::StructReturn { .. } => require(
            param.ty == Type::PTR && index < 2 && signature.result.ty == Type::Void,
            "`sret` is for the first or second pointer of a function that returns void",
        ),
        Passing::Returned => require(
            param.ty == signature.result.ty && signature.returned() == Some(index),
            "`returned` is for one parameter of the result's type",
        ),
    })
}

fn verify_promises(function: &Function) -> Result<(), (Site, String)> {
    for (holder, ty, promises) in function.promises() {
        let is_result = matches!(holder, Holder::Result | Holder::Instruction(_));
        if (!promises.is_empty() && promises.fitting(ty) != promises)
            || (is_result && promises.noalias)
        {
            let site = match holder {
                Holder::Param(_) | Holder::Result => Site::Signature,
                Holder::Argument(inst, _) | Holder::Instruction(inst) => Site::Instruction(inst),
            };
            return Err((site, format!("an attribute does not fit the type {ty}")));
        }
    }
    Ok(())
}

pub(crate) fn require(holds: bool, rule: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(rule.to_owned()) }
}

struct Verifier<'a> {
    module: &'a Module,
    function: &'a Function,
    cfg: Cfg,
    places: SecondaryMap<Value, Option<(Block, usize)>>,
}

impl Verifier<'_> {
    fn instruction(&self, block: Block, index: usize, op: &Op) -> Result<(), String> {
        if let Op::Phi { incoming } = op {
            let previous = self.function.insts(block)[..index].last();
            let after_phis =
                previous.is_none_or(|&inst| matches!(self.function.op(inst), Some(Op::Phi { .. })));
            require(after_phis, "phis come first in their block")?;
            let mut sources: Vec<Block> = incoming.iter().map(|(from, _)| *from).collect();
            let mut predecessors = self.cfg.predecessors(block).to_vec();
            sources.sort_unstable();
            predecessors.sort_unstable();
            require(sources == predecessors, "a phi has one value for each predecessor")?;
            require(block != self.function.blocks()[0], "the entry block cannot have a phi")?;
            return incoming
                .iter()
                .try_for_each(|&(from, value)| self.operand(value, from, usize::MAX));
        }
        if let Op::Alloca { .. } = op {
            require(block == self.function.blocks()[0], "allocas belong in the entry block")?;
        }
        if let Op::Call { callee, tail: Tail::Must, .. } = op {
            let (caller, inst) = (self.function, self.function.insts(block)[index]);
            let returned = Terminator::Return((caller.ty(inst) != Type::Void).then_some(inst));
            let is_last =
                index + 1 == caller.insts(block).len() && *caller.terminator(block) == returned;
            require(is_last, "a `musttail` call comes just before the `ret` of its result")?;
            let is_alike = |callee: &Function| {
                without_extensions(callee.signature())
                    .passes_like(&without_extensions(caller.signature()))
                    && callee.attributes.convention() == caller.attributes.convention()
            };
            let fits = self.module.functions.get(*callee).is_some_and(is_alike);
            require(fits, "a `musttail` callee has the signature and convention of its caller")?;
        }
        op.operands().try_for_each(|value| self.operand(value, block, index))
    }

    fn operand(&self, value: Value, block: Block, index: usize) -> Result<(), String> {
        match (self.function.def(value), self.places[value]) {
            (Def::Param, _) => Ok(()),
            (Def::Constant(Constant::Address { global, .. }), _) => {
                require(self.function.ty(value) == Type::PTR, "an address is not of type ptr")?;
                require(self.module.globals.is_valid(*global), "the global does not exist")
            }
            (Def::Constant(Constant::Function(func)), _) => {
                require(self.function.ty(value) == Type::PTR, "an address is not of type ptr")?;
                let function = self.module.functions.get(*func);
                require(
                    function.is_some_and(|it| it.linkage != Linkage::Prototype),
                    "the function does not exist",
                )
            }
            (Def::Constant(constant), _) => {
                type_rules::check_constant(self.function.ty(value), constant)
            }
            (Def::Op(_), None) => require(false, "an operand is in no block"),
            (Def::Op(_), Some((home, place))) => {
                let comes_first =
                    if home == block { place < index } else { self.cfg.dominates(home, block) };
                require(
                    comes_first || !self.cfg.is_reachable(block),
                    "an operand does not dominate this use",
                )
            }
        }
    }

    fn terminator(&self, block: Block, blocks: &HashSet<Block>) -> Result<(), String> {
        let terminator = self.function.terminator(block);
        for successor in terminator.successors() {
            require(blocks.contains(&successor), "the target is not a block of the function")?;
            require(
                successor != self.function.blocks()[0],
                "nothing may branch to the entry block",
            )?;
        }
        if let Terminator::Switch { cases, .. } = terminator {
            let mut seen = HashSet::new();
            require(
                cases.iter().all(|(case, _)| seen.insert(case)),
                "two cases have the same value",
            )?;
        }
        type_rules::check_terminator(self.function, terminator)?;
        terminator.operand().map_or(Ok(()), |value| self.operand(value, block, usize::MAX))
    }
}
