//! What each pointer of a function is computed from.

use cranelift_entity::SecondaryMap;

use crate::{Cfg, Constant, Function, Op, Value};

/// A pointer, as a distance from one that is no `getelementptr`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The pointer that it starts from.
    pub base: Value,
    /// The distance in bytes, if it is constant. For a global it counts from the global's start.
    pub offset: Option<i32>,
}

/// The origins of one function's pointers.
pub struct Origins<'a> {
    function: &'a Function,
    of_geps: SecondaryMap<Value, Option<Origin>>,
}

impl<'a> Origins<'a> {
    /// Follows every `getelementptr` of a defined function.
    pub fn new(function: &'a Function) -> Self {
        let mut origins = Self { function, of_geps: SecondaryMap::new() };
        for &block in Cfg::new(function).reverse_postorder() {
            for (inst, op) in function.ops(block) {
                let Op::Gep { layout, base, indices, .. } = op else { continue };
                let Origin { base, offset } = origins.of(*base);
                let steps = function.gep_steps(layout, indices).unwrap_or_default();
                let offset = offset.and_then(|start| {
                    steps.iter().try_fold(start, |sum, step| {
                        let count = step.index.map_or(Some(1), |index| {
                            Some(function.ty(index).width().signed(function.as_bits(index)?) as i32)
                        });
                        Some(sum.wrapping_add(count?.wrapping_mul(step.bytes as i32)))
                    })
                });
                origins.of_geps[inst] = Some(Origin { base, offset });
            }
        }
        origins
    }

    /// Any other value is its own origin.
    pub fn of(&self, pointer: Value) -> Origin {
        self.of_geps[pointer].unwrap_or_else(|| {
            let offset = match self.function.as_constant(pointer) {
                Some(Constant::Address { offset, .. }) => *offset,
                Some(Constant::Splat(_) | Constant::Lanes(_) | Constant::Function(_)) | None => 0,
            };
            Origin { base: pointer, offset: Some(offset) }
        })
    }
}
