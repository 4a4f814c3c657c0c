//! Where edits find attributes, and how promises follow a change of type.

use foldcheck_ir::{Attributes, Func, Function, Global, IntRange, Op, Promises, Type, Value};

use crate::draft::Draft;

/// Something that has attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Function(Func),
    Call(Func, Value),
    Global(Global),
}

impl Owner {
    pub(super) fn attributes(self, draft: &mut Draft) -> Option<&mut Attributes> {
        Some(match self {
            Self::Function(func) => &mut draft.function_mut(func).attributes,
            Self::Call(func, inst) => {
                let Op::Call { site, .. } = draft.function_mut(func).op_mut(inst)? else {
                    return None;
                };
                &mut site.attributes
            }
            Self::Global(global) => &mut draft.program.module.globals[global].attributes,
        })
    }
}

/// Fits each promise to the type that its value has now, or removes it. `resize` gives the new
/// range for one of another width.
pub(super) fn refit(function: &mut Function, resize: impl Fn(IntRange, Type) -> Option<IntRange>) {
    for (holder, ty, old) in function.promises() {
        if old.fitting(ty) != old
            && let Some(promises) = function.promises_mut(holder)
        {
            let range = old.range.and_then(|range| resize(range, ty));
            *promises = Promises { range, ..old }.fitting(ty);
        }
    }
}
