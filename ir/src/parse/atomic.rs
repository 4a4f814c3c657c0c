//! The atomic instructions.

use super::body::Body;
use super::lexer::Kind;
use super::{Parse, Parser, unsupported};
use crate::{Align, Atomic, AtomicOp, AtomicOrdering, Op, Scalar, Type, Values};

impl Parser<'_> {
    /// Reads what follows the opcode, and the `atomic` of a load or a store.
    pub(super) fn atomic(&mut self, body: &mut Body, opcode: &str) -> Parse<(Type, Op)> {
        let (is_weak, volatile) = (self.eat("weak"), self.eat("volatile"));
        let mut args = Values::new();
        let (mut op, accessed) = match opcode {
            "load" => {
                let ty = self.value_type()?;
                args.push(self.next_operand(body)?);
                (AtomicOp::Load, ty)
            }
            "store" => {
                let value = self.operand(body)?;
                args.extend([self.next_operand(body)?, value]);
                (AtomicOp::Store, body.function.ty(value))
            }
            "atomicrmw" => {
                let token = self.expect_kind(Kind::Word, "an operation")?;
                let name = self.text(token);
                let op =
                    name.parse().or_else(|_| unsupported(format!("`atomicrmw {name:.40}`")))?;
                args.extend([self.operand(body)?, self.next_operand(body)?]);
                (AtomicOp::Rmw(op), body.function.ty(args[1]))
            }
            "cmpxchg" => {
                args.extend([
                    self.operand(body)?,
                    self.next_operand(body)?,
                    self.next_operand(body)?,
                ]);
                let failure = AtomicOrdering::Monotonic;
                (AtomicOp::CmpXchg { is_weak, failure }, body.function.ty(args[1]))
            }
            _ => (AtomicOp::Fence, Type::Void),
        };
        if accessed.is_vector() {
            return unsupported("an atomic access of a vector");
        }
        let is_single_thread =
            self.eat("syncscope") && self.text(self.peek_ahead(1)) == "\"singlethread\"";
        self.skip_argument();
        let ordering = self.ordering()?;
        if let AtomicOp::CmpXchg { failure, .. } = &mut op {
            *failure = self.ordering()?;
        }
        let align =
            self.trailing_alignment(Align::new(accessed.store_size()).unwrap_or_default())?;
        let ty = match op {
            AtomicOp::Load | AtomicOp::Rmw(_) => accessed,
            AtomicOp::CmpXchg { .. } => Type::pair(accessed.element(), Scalar::I1),
            AtomicOp::Store | AtomicOp::Fence => Type::Void,
        };
        Ok((
            ty,
            Op::Atomic { atomic: Atomic { op, ordering, align, volatile, is_single_thread }, args },
        ))
    }

    fn ordering(&mut self) -> Parse<AtomicOrdering> {
        let ordering = self
            .peek_text()
            .parse()
            .or_else(|_| self.expected("an ordering, such as `seq_cst`"))?;
        self.advance();
        Ok(ordering)
    }
}
