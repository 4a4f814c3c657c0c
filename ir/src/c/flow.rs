//! Control flow as `if`, `switch` and loops, with a `goto` for what does not fit.
//!
//! A block with one predecessor is written where that branches to it. Any other follows its
//! immediate dominator, or the loop that it leaves.

use std::collections::{BTreeMap, BTreeSet};

use cranelift_entity::SecondaryMap;

use super::body::Body;
use super::counted_loop::CountedLoop;
use super::expr::Expr;
use super::signature::result_type;
use super::statement::{Statement, ends_in_jump};
use super::types::CType;
use super::{NotInC, Printed};
use crate::{Block, Cfg, Function, Op, Terminator, Value};

/// Bounds the printer's own recursion. C promises 127 levels.
const MAX_NESTING: u32 = 100;

/// Where control goes from a statement without a `goto`.
#[derive(Clone, Copy, Default)]
struct Context<'c> {
    at_end: Option<Block>,
    on_break: Option<Block>,
    on_continue: Option<Block>,
    /// The innermost loop, if its heading does its counting.
    counted: Option<&'c CountedLoop>,
    depth: u32,
}

pub(super) struct Flow<'a> {
    pub(super) function: &'a Function,
    pub(super) cfg: Cfg,
    /// By header.
    pub(super) loops: BTreeMap<Block, BTreeSet<Block>>,
    is_nested: SecondaryMap<Block, bool>,
    after_block: SecondaryMap<Block, Vec<Block>>,
    after_loop: SecondaryMap<Block, Vec<Block>>,
}

fn natural_loop(cfg: &Cfg, header: Block) -> BTreeSet<Block> {
    let is_latch = |from: &Block| cfg.is_reachable(*from) && cfg.dominates(header, *from);
    let mut pending = Vec::from_iter(cfg.predecessors(header).iter().copied().filter(is_latch));
    let mut blocks = BTreeSet::from_iter(pending.first().map(|_| header));
    while let Some(block) = pending.pop() {
        if cfg.is_reachable(block) && blocks.insert(block) {
            pending.extend(cfg.predecessors(block));
        }
    }
    blocks
}

impl<'a> Flow<'a> {
    pub(super) fn new(function: &'a Function) -> Self {
        let cfg = Cfg::new(function);
        let order = cfg.reverse_postorder().to_vec();
        let loops = order
            .iter()
            .map(|&header| (header, natural_loop(&cfg, header)))
            .filter(|(_, blocks)| !blocks.is_empty());
        let (is_nested, after_block, after_loop) = Default::default();
        let mut flow =
            Self { function, loops: loops.collect(), cfg, is_nested, after_block, after_loop };
        for (rank, &block) in order.iter().enumerate().skip(1) {
            let Some(&dominator) =
                order[..rank].iter().rfind(|&&other| flow.cfg.dominates(other, block))
            else {
                continue;
            };
            let left = flow
                .loops
                .iter()
                .filter(|(_, blocks)| blocks.contains(&dominator) && !blocks.contains(&block));
            match left.max_by_key(|(_, blocks)| blocks.len()) {
                Some((&header, _)) => flow.after_loop[header].push(block),
                None if flow.entries(block).count() == 1 => flow.is_nested[block] = true,
                None => flow.after_block[dominator].push(block),
            }
        }
        flow
    }

    /// The predecessors that do not close a loop.
    pub(super) fn entries(&self, block: Block) -> impl Iterator<Item = Block> {
        self.cfg
            .predecessors(block)
            .iter()
            .copied()
            .filter(move |&from| !self.cfg.dominates(block, from))
    }

    pub(super) fn write(&self, body: &mut Body<'_, '_>) -> Printed<Vec<Statement>> {
        let mut statements = self.region(body, self.function.blocks()[0], Context::default())?;
        statements.pop_if(|last| matches!(last, Statement::Jump(text) if text == "return;"));
        Ok(statements)
    }

    /// A block, and all that it dominates and that is not placed elsewhere.
    fn region(
        &self,
        body: &mut Body<'_, '_>,
        block: Block,
        context: Context<'_>,
    ) -> Printed<Vec<Statement>> {
        if context.depth > MAX_NESTING {
            return Err(NotInC("too deep a nest of branches"));
        }
        let mut statements = vec![Statement::Label(block)];
        statements.retain(|_| !self.is_nested[block] || self.loops.contains_key(&block));
        statements.extend(match self.loops.contains_key(&block) {
            true => self.sequence(body, &self.after_loop[block], context, |body, context| {
                self.repeated(body, block, context)
            })?,
            false => self.sequence(body, &self.after_block[block], context, |body, context| {
                self.block(body, block, context)
            })?,
        });
        Ok(statements)
    }

    fn sequence(
        &self,
        body: &mut Body<'_, '_>,
        followers: &[Block],
        context: Context<'_>,
        first: impl FnOnce(&mut Body<'_, '_>, Context<'_>) -> Printed<Vec<Statement>>,
    ) -> Printed<Vec<Statement>> {
        let before = |index: usize| Context {
            at_end: followers.get(index).copied().or(context.at_end),
            ..context
        };
        let mut statements = first(body, before(0))?;
        for (index, &block) in followers.iter().enumerate() {
            statements.extend(self.region(body, block, before(index + 1))?);
        }
        Ok(statements)
    }

    fn repeated(
        &self,
        body: &mut Body<'_, '_>,
        header: Block,
        outer: Context<'_>,
    ) -> Printed<Vec<Statement>> {
        let counted =
            CountedLoop::find(self, body, header).filter(|it| Some(it.exit) == outer.at_end);
        counted.iter().for_each(|it| it.absorb(body));
        let context = Context {
            at_end: Some(header),
            on_break: outer.at_end,
            on_continue: Some(header),
            counted: counted.as_ref(),
            depth: outer.depth + 1,
        };
        let inside = self.sequence(body, &self.after_block[header], context, |body, context| {
            self.block(body, header, context)
        })?;
        Ok(vec![match &counted {
            Some(counted) => counted.statement(body, inside)?,
            None => Statement::For(";;".to_owned(), inside),
        }])
    }

    fn block(
        &self,
        body: &mut Body<'_, '_>,
        block: Block,
        context: Context<'_>,
    ) -> Printed<Vec<Statement>> {
        body.instructions(block)?;
        let terminator = self.function.terminator(block);
        let counted = context.counted.filter(|it| it.latch == block);
        // What the edges need is computed before any of them is taken.
        let mut edges = BTreeMap::new();
        for to in terminator.successors() {
            if let std::collections::btree_map::Entry::Vacant(entry) = edges.entry(to) {
                entry.insert(self.phi_values(body, block, to, counted.map(|it| it.counter))?);
            }
        }
        let operand = match terminator {
            Terminator::Return(Some(value)) => {
                let result = self.function.signature().result;
                Some(body.passed(*value, result, result_type(self.function))?)
            }
            Terminator::Return(None)
            | Terminator::Jump(_)
            | Terminator::Branch { .. }
            | Terminator::Switch { .. }
            | Terminator::Unreachable => terminator
                .operand()
                .filter(|_| counted.is_none())
                .map(|value| body.operand(value))
                .transpose()?,
        };
        let mut statements = std::mem::take(&mut body.statements);
        if let Some(counted) = counted {
            let copies = edges.into_values().flatten().collect();
            statements.extend(self.edge(body, copies, counted.header, context)?);
            return Ok(statements);
        }
        let mut edge = |body: &mut Body<'_, '_>, to, context| {
            self.edge(body, edges.remove(&to).unwrap_or_default(), to, context)
        };
        let inner = Context { depth: context.depth + 1, ..context };
        match (terminator, operand) {
            (Terminator::Return(_), value) => {
                statements.push(Statement::Jump(
                    value.map_or("return;".to_owned(), |it| format!("return {};", it.assigned())),
                ));
            }
            (&Terminator::Branch { if_true, if_false, .. }, Some(condition))
                if if_true != if_false =>
            {
                let arms = [edge(body, if_true, inner)?, edge(body, if_false, inner)?];
                statements.extend(conditional(&condition, arms));
            }
            (&(Terminator::Jump(to) | Terminator::Branch { if_true: to, .. }), _) => {
                statements.extend(edge(body, to, context)?)
            }
            (Terminator::Switch { default, cases, .. }, Some(mut value)) => {
                if value.ty == CType::BOOL {
                    value = value.prefixed("+", CType::BOOL);
                }
                let inner = Context { at_end: None, on_break: context.at_end, ..inner };
                let mut labels = BTreeMap::<Block, Vec<String>>::new();
                cases.iter().for_each(|&(bits, to)| {
                    labels
                        .entry(to)
                        .or_default()
                        .push(format!("case {}:", Expr::integer(value.ty, bits)))
                });
                labels.entry(*default).or_default().push("default:".to_owned());
                let arms = labels
                    .into_iter()
                    .map(|(to, labels)| Ok((labels.join(" "), edge(body, to, inner)?)));
                statements
                    .push(Statement::Switch(value.to_string(), arms.collect::<Printed<_>>()?));
            }
            (Terminator::Unreachable | Terminator::Switch { .. }, _) => {
                let text = if body.prelude().is_gnu() {
                    "__builtin_unreachable();"
                } else {
                    "for (;;) {}"
                };
                statements.push(Statement::Jump(text.to_owned()));
            }
        }
        Ok(statements)
    }

    /// Each phi's variable, and what it gets on an edge.
    fn phi_values(
        &self,
        body: &mut Body<'_, '_>,
        from: Block,
        to: Block,
        except: Option<Value>,
    ) -> Printed<Vec<[Expr; 2]>> {
        let mut copies = Vec::new();
        for (phi, op) in self.function.ops(to).filter(|&(phi, _)| Some(phi) != except) {
            let Op::Phi { incoming } = op else { break };
            if let Some(&(_, value)) =
                incoming.iter().find(|&&(block, value)| block == from && value != phi)
            {
                copies.push([body.operand(phi)?, body.operand(value)?]);
            }
        }
        Ok(copies)
    }

    fn edge(
        &self,
        body: &mut Body<'_, '_>,
        mut copies: Vec<[Expr; 2]>,
        to: Block,
        context: Context<'_>,
    ) -> Printed<Vec<Statement>> {
        // All values are read before any variable is written.
        while !copies.is_empty() {
            let is_free = |index: usize| {
                let name = copies[index][0].to_string();
                copies
                    .iter()
                    .enumerate()
                    .all(|(other, [_, value])| other == index || !value.mentions(&name))
            };
            if let Some(index) = (0..copies.len()).find(|&index| is_free(index)) {
                let [variable, value] = copies.remove(index);
                let statement = body.assign(&variable, value)?;
                body.statements.push(statement);
            } else {
                copies = copies
                    .into_iter()
                    .map(|[variable, value]| Ok([variable, body.bind(value)?]))
                    .collect::<Printed<_>>()?;
            }
        }
        let mut statements = std::mem::take(&mut body.statements);
        if self.is_nested[to] && !body.written.contains(&to) {
            body.written.insert(to);
            statements.extend(self.region(body, to, context)?);
        } else if Some(to) == context.at_end {
        } else if Some(to) == context.on_break {
            statements.push(Statement::Jump("break;".to_owned()));
        } else if Some(to) == context.on_continue {
            statements.push(Statement::Jump("continue;".to_owned()));
        } else {
            body.goto_targets.insert(to);
            statements.push(Statement::Goto(to));
        }
        Ok(statements)
    }
}

/// An `if`, without an `else` where one arm is empty or leaves.
fn conditional(condition: &Expr, mut arms: [Vec<Statement>; 2]) -> Vec<Statement> {
    let is_inverted = arms[0].is_empty() || (ends_in_jump(&arms[1]) && !ends_in_jump(&arms[0]));
    let condition =
        if is_inverted { condition.prefixed("!", CType::BOOL) } else { condition.clone() }
            .to_string();
    arms.rotate_left(is_inverted.into());
    match arms {
        [then, _] if then.is_empty() => Vec::new(),
        [then, rest] if ends_in_jump(&then) => {
            [Statement::If(condition, then, Vec::new())].into_iter().chain(rest).collect()
        }
        [then, otherwise] => vec![Statement::If(condition, then, otherwise)],
    }
}
