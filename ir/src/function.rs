//! A function: an arena of values, and the blocks that put its instructions in order.
//!
//! Parameters, constants and instructions are all [`Value`]s, so an operand is one `u32` and a
//! pattern is one match on [`Function::def`]. Removing an instruction only takes it out of its
//! block; no index ever moves.

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};

use crate::constant::SymbolMut;
use crate::{
    Attributes, Constant, Element, Layout, Linkage, Op, Param, Removed, Scalar, Signature,
    Terminator, Type,
};

/// A parameter, a constant or an instruction of one function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);
entity_impl!(Value, "v");

/// A basic block of one function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block(u32);
entity_impl!(Block, "b");

/// Where a value comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Def {
    /// It is one of [`Function::params`].
    Param,
    /// It is a constant. Equal constants may be different values: see [`Function::same`].
    Constant(Constant),
    /// An instruction computes it.
    Op(Op),
}

impl Def {
    /// The global or the function that it names, if any.
    pub(crate) fn symbol_mut(&mut self) -> Option<SymbolMut<'_>> {
        match self {
            Self::Constant(constant) => constant.symbol_mut(),
            Self::Op(Op::Call { callee, .. }) => Some(SymbolMut::Function(callee)),
            Self::Param | Self::Op(_) => None,
        }
    }
}

/// What one index of a `getelementptr` adds to the address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GepStep {
    /// The index, to be sign-extended or truncated to 32 bits; `None` for a struct's field.
    pub index: Option<Value>,
    /// The bytes to add: for each unit of the index, or once for a field.
    pub bytes: u32,
}

#[derive(Clone, Debug)]
struct BlockData {
    insts: Vec<Value>,
    terminator: Terminator,
    weights: Vec<u32>,
}

/// A defined function, or a declared one if it has no blocks.
#[derive(Clone, Debug)]
pub struct Function {
    /// The symbol, without `@`.
    pub name: String,
    /// Who can call it.
    pub linkage: Linkage,
    /// How it asks to be compiled.
    pub attributes: Attributes,
    /// What the source had on it and in it, and no compiler is given. Sorted, each name once.
    pub removed: Vec<Removed>,
    pub(crate) signature: Signature,
    params: Vec<Value>,
    values: PrimaryMap<Value, (Type, Def)>,
    blocks: PrimaryMap<Block, BlockData>,
    order: Vec<Block>,
    pub(crate) value_names: SecondaryMap<Value, Option<Box<str>>>,
    pub(crate) block_names: SecondaryMap<Block, Option<Box<str>>>,
}

impl Function {
    /// A declaration. Adding a block makes it a definition.
    pub fn new(name: impl Into<String>, signature: Signature) -> Self {
        let mut values = PrimaryMap::new();
        let params = signature.params.iter();
        Self {
            name: name.into(),
            linkage: Linkage::External,
            attributes: Attributes::default(),
            removed: Vec::new(),
            params: params.map(|param| values.push((param.ty, Def::Param))).collect(),
            signature,
            values,
            blocks: PrimaryMap::new(),
            order: Vec::new(),
            value_names: SecondaryMap::new(),
            block_names: SecondaryMap::new(),
        }
    }

    /// Its parameters and result.
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    /// Whether it has no body.
    pub fn is_declaration(&self) -> bool {
        self.order.is_empty()
    }

    /// The values of the parameters, in order.
    pub fn params(&self) -> &[Value] {
        &self.params
    }

    /// Adds a last parameter.
    pub fn add_param(&mut self, param: Param) -> Value {
        let value = self.values.push((param.ty, Def::Param));
        self.signature.params.push(param);
        self.params.push(value);
        value
    }

    /// Changes a parameter's type or extension. Its users are the caller's to change.
    pub fn set_param(&mut self, index: usize, param: Param) {
        self.signature.params[index] = param;
        self.values[self.params[index]].0 = param.ty;
    }

    /// Removes a parameter. Its value becomes `poison`.
    pub fn remove_param(&mut self, index: usize) {
        self.signature.params.remove(index);
        if let Some(fixed) = &mut self.signature.variadic_after {
            *fixed -= usize::from(index < *fixed);
        }
        let value = self.params.remove(index);
        self.values[value].1 = Def::Constant(Constant::POISON);
    }

    /// Makes it variadic, after so many of its parameters.
    pub fn set_variadic(&mut self, fixed: usize) {
        self.signature.variadic_after = Some(fixed);
    }

    /// Changes the result. The `ret`s are the caller's to change.
    pub fn set_result(&mut self, result: Param) {
        self.signature.result = result;
    }

    /// Every value ever made, whether or not anything still uses it.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Value> + use<> {
        self.values.keys()
    }

    /// A value's type.
    pub fn ty(&self, value: Value) -> Type {
        self.values[value].0
    }

    /// Where a value comes from.
    pub fn def(&self, value: Value) -> &Def {
        &self.values[value].1
    }

    /// The instruction that computes a value, if one does.
    pub fn op(&self, value: Value) -> Option<&Op> {
        match self.def(value) {
            Def::Op(op) => Some(op),
            Def::Param | Def::Constant(_) => None,
        }
    }

    /// The same, to change it.
    pub fn op_mut(&mut self, value: Value) -> Option<&mut Op> {
        match &mut self.values[value].1 {
            Def::Op(op) => Some(op),
            Def::Param | Def::Constant(_) => None,
        }
    }

    /// The constant that a value is, if it is one.
    pub fn as_constant(&self, value: Value) -> Option<&Constant> {
        match self.def(value) {
            Def::Constant(constant) => Some(constant),
            Def::Param | Def::Op(_) => None,
        }
    }

    /// The bits of a constant that has the same defined bits in every lane.
    pub fn as_bits(&self, value: Value) -> Option<u128> {
        let Constant::Splat(Element::Bits(bits)) = self.as_constant(value)? else { return None };
        Some(*bits)
    }

    /// Whether two values are one value, or equal constants.
    pub fn same(&self, a: Value, b: Value) -> bool {
        a == b || (self.as_constant(a).is_some() && self.values[a] == self.values[b])
    }

    /// Makes a constant.
    pub fn constant(&mut self, ty: Type, constant: Constant) -> Value {
        self.values.push((ty, Def::Constant(constant)))
    }

    /// Makes a constant with the low bits of `bits` in every lane.
    pub fn bits(&mut self, ty: Type, bits: u128) -> Value {
        let fits = ty.lanes().fold(bits, |bits, lane| bits & lane.width().mask());
        self.constant(ty, Constant::Splat(Element::Bits(fits)))
    }

    /// Makes an instruction that is in no block yet.
    pub fn create(&mut self, ty: Type, op: Op) -> Value {
        self.values.push((ty, Def::Op(op)))
    }

    /// Makes an instruction at the end of a block.
    pub fn push(&mut self, block: Block, ty: Type, op: Op) -> Value {
        let value = self.create(ty, op);
        self.blocks[block].insts.push(value);
        value
    }

    /// Changes what a value is, for all its users at once. Its place in a block is not changed.
    pub fn redefine(&mut self, value: Value, ty: Type, def: Def) {
        self.values[value] = (ty, def);
    }

    /// Adds a last block, which ends in `unreachable`.
    pub fn add_block(&mut self) -> Block {
        let data = BlockData {
            insts: Vec::new(),
            terminator: Terminator::Unreachable,
            weights: Vec::new(),
        };
        let block = self.blocks.push(data);
        self.order.push(block);
        block
    }

    /// The blocks as they are written; the first is the entry.
    pub fn blocks(&self) -> &[Block] {
        &self.order
    }

    /// The same, to reorder or remove blocks.
    pub fn blocks_mut(&mut self) -> &mut Vec<Block> {
        &mut self.order
    }

    /// A block's instructions, phis first, without the terminator.
    pub fn insts(&self, block: Block) -> &[Value] {
        &self.blocks[block].insts
    }

    /// The same, to insert, move or remove instructions.
    pub fn insts_mut(&mut self, block: Block) -> &mut Vec<Value> {
        &mut self.blocks[block].insts
    }

    /// A block's instructions, each with what it does.
    pub fn ops(&self, block: Block) -> impl DoubleEndedIterator<Item = (Value, &Op)> {
        let insts = self.insts(block).iter();
        insts.filter_map(|&value| Some((value, self.op(value)?)))
    }

    /// The instructions of all blocks, as they are written.
    pub fn all_ops(&self) -> impl DoubleEndedIterator<Item = (Value, &Op)> {
        self.order.iter().flat_map(|&block| self.ops(block))
    }

    /// How many instructions there are, terminators not counted.
    pub fn instruction_count(&self) -> usize {
        self.order.iter().map(|&block| self.insts(block).len()).sum()
    }

    /// How a block ends.
    pub fn terminator(&self, block: Block) -> &Terminator {
        &self.blocks[block].terminator
    }

    /// The same, to change it.
    pub fn terminator_mut(&mut self, block: Block) -> &mut Terminator {
        &mut self.blocks[block].terminator
    }

    /// The `!prof` weight of each edge out of a block. There are none once an edit has changed the
    /// number of edges.
    pub fn branch_weights(&self, block: Block) -> &[u32] {
        let BlockData { terminator, weights, .. } = &self.blocks[block];
        if weights.len() > 1 && weights.len() == terminator.successors().len() {
            weights
        } else {
            &[]
        }
    }

    /// Replaces them.
    pub fn set_branch_weights(&mut self, block: Block, weights: Vec<u32>) {
        self.blocks[block].weights = weights;
    }

    /// Leaves it a calling convention that foldcheck can play: the default, or the base standard.
    pub(crate) fn remove_convention(&mut self) {
        if let Some(name) = self.attributes.convention().filter(|_| !self.uses_base_standard()) {
            self.attributes.remove(name);
            Removed { name: name.to_owned(), is_permission: false }.add_to(&mut self.removed);
        }
    }

    /// Whether it passes floats in core registers, whatever the target does.
    pub fn uses_base_standard(&self) -> bool {
        self.attributes.convention() == Some("arm_aapcscc")
    }

    /// What each index of a `getelementptr` over `layout` adds, if the indices fit the type.
    pub fn gep_steps(&self, layout: &Layout, indices: &[Value]) -> Option<Vec<GepStep>> {
        let scaled =
            |index, element: &Layout| GepStep { index: Some(index), bytes: element.size() };
        let mut steps = Vec::from_iter(indices.first().map(|&index| scaled(index, layout)));
        let mut current = layout;
        for &index in indices.iter().skip(1) {
            match current {
                Layout::Value(_) => return None,
                Layout::Array(_, element) => {
                    steps.push(scaled(index, element));
                    current = element;
                }
                Layout::Struct(_) => {
                    let field =
                        self.as_bits(index).filter(|_| self.ty(index).element() == Scalar::I32)?;
                    let (bytes, field) = current.member(field as u32)?;
                    steps.push(GepStep { index: None, bytes });
                    current = field;
                }
            }
        }
        Some(steps)
    }

    /// Forgets the names that the source gave to values and blocks.
    pub fn clear_local_names(&mut self) {
        self.value_names.clear();
        self.block_names.clear();
    }

    pub(crate) fn defs_mut(&mut self) -> impl Iterator<Item = &mut Def> {
        self.values.values_mut().map(|(_, def)| def)
    }
}
