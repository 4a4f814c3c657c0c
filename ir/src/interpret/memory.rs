//! Objects: the globals, the input's buffers and the allocas, all in one row of cells.

use std::ops::Range;

use cranelift_entity::EntityRef;

use super::cells::{self, Cell};
use super::footprint::{self, Extent};
use super::lane::{Kind, Lane};
use super::snapshot::Recorder;
use super::{Dropped, Interpreter, Lanes, Place, Run, Snapshot};
use crate::{Align, ByteOrder, Constant, Func, Global, Input, Module, Type};

/// An object of one run. The globals come first, then the buffers; none is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ObjectId(u16);

/// A function of the program, in fewer bits than a [`Func`] so that a cell stays small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FunctionId(u16);

impl From<FunctionId> for Func {
    fn from(FunctionId(index): FunctionId) -> Self {
        Self::new(index.into())
    }
}

#[derive(Clone, Debug)]
struct Object {
    cells: Range<usize>,
    /// A buffer's address. The address of anything else is unspecified, and counted from zero.
    address: Option<u32>,
    align: Align,
    read_only: bool,
    /// Whether it is a buffer or an [observable](Module::is_observable) global.
    is_observable: bool,
    live: bool,
    /// Whether `llvm.stackrestore` frees it.
    is_dynamic: bool,
}

/// Another id of an object, which tells the pointers that are based on a `noalias` parameter.
#[derive(Clone, Copy, Debug)]
struct Alias {
    object: ObjectId,
    /// The id that the argument had.
    parent: ObjectId,
}

/// Where a function's allocas start.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Frame {
    objects: usize,
    cells: usize,
}

#[derive(Debug, Default)]
pub(super) struct Memory {
    cells: Vec<Cell>,
    objects: Vec<Object>,
    initial: Vec<Cell>,
    globals: usize,
    /// The number of globals and buffers.
    visible: usize,
    frame: Frame,
    /// Their ids count down from the largest.
    aliases: Vec<Alias>,
    /// By function: whether it is a definition that may share its address with another.
    is_mergeable: Vec<bool>,
    is_too_large: bool,
    pub(super) order: ByteOrder,
}

impl Memory {
    pub(super) fn new(module: &Module) -> Self {
        let is_mergeable = |it: &crate::Function| {
            !it.is_declaration() && it.attributes.keys().any(|key| key.ends_with("unnamed_addr"))
        };
        let mut memory = Self {
            is_mergeable: module.functions.values().map(is_mergeable).collect(),
            is_too_large: module.functions.len() > u16::MAX.into(),
            order: module.byte_order,
            ..Self::default()
        };
        for variable in module.globals.values() {
            if memory.allocate(variable.layout.size(), variable.align, true).is_err() {
                return Self { is_too_large: true, ..Self::default() };
            }
        }
        for (global, variable) in module.globals.iter() {
            let object = &mut memory.objects[global.index()];
            (object.read_only, object.is_observable) =
                (variable.read_only, module.is_observable(variable));
            let start = object.cells.start;
            variable.initializer.for_each_leaf(&variable.layout, &mut |offset, ty, constant| {
                let lanes: Lanes = memory.constant(ty, constant).collect();
                cells::write(
                    &mut memory.cells[start + offset as usize..][..ty.store_size() as usize],
                    ty,
                    &lanes,
                    module.byte_order,
                );
            });
        }
        Self { initial: memory.cells.clone(), globals: module.globals.len(), ..memory }
    }

    pub(super) fn constant(&self, ty: Type, constant: &Constant) -> impl Iterator<Item = Lane> {
        (0..ty.lane_count()).map(move |index| match constant {
            Constant::Address { global, offset } if !self.is_too_large => {
                self.pointer(global.index(), *offset as u32)
            }
            Constant::Function(func) => {
                Lane { kind: Kind::Function(FunctionId(func.index() as u16)), ..Lane::UNDEF }
            }
            Constant::Splat(_) | Constant::Lanes(_) | Constant::Address { .. } => {
                constant.lane(index).map_or(Lane::POISON, Lane::from)
            }
        })
    }

    pub(super) fn reset(&mut self, input: &Input) -> Run<()> {
        if self.is_too_large {
            return Err(Dropped::OutOfMemory);
        }
        self.objects.truncate(self.globals);
        self.aliases.clear();
        self.cells.clone_from(&self.initial);
        for (object, bytes) in
            self.objects.iter().zip(&input.globals).filter(|(_, bytes)| !bytes.is_empty())
        {
            if !object.is_observable || bytes.len() != object.cells.len() {
                return Err(Dropped::WrongInput);
            }
            cells::write_bytes(&mut self.cells[object.cells.clone()], bytes);
        }
        for (index, bytes) in input.buffers.iter().enumerate() {
            if index >= Input::MAX_BUFFERS || bytes.len() > Input::MAX_BUFFER_BYTES {
                return Err(Dropped::WrongInput);
            }
            let cells = self.cells.len()..self.cells.len() + bytes.len();
            self.cells.extend(bytes.iter().map(|&byte| Cell::exact(byte)));
            let address = Some(Input::buffer_address(index));
            self.objects.push(Object {
                cells,
                address,
                align: Align::BYTE,
                read_only: false,
                is_observable: true,
                live: true,
                is_dynamic: false,
            });
        }
        self.visible = self.objects.len();
        Ok(())
    }

    /// Makes an object of `undef` bytes whose address is unspecified.
    pub(super) fn allocate(&mut self, size: u32, align: Align, live: bool) -> Run<Lane> {
        // The padding counts against the limit, as it does on a real stack.
        let start = self.cells.len() + align.bytes().saturating_sub(8) as usize;
        let cells = start..start + size as usize;
        if self.is_out_of_ids() || cells.end > Interpreter::MAX_MEMORY_BYTES {
            return Err(Dropped::OutOfMemory);
        }
        self.cells.resize(cells.end, Cell::UNDEF);
        self.objects.push(Object {
            cells,
            address: None,
            align,
            read_only: false,
            is_observable: false,
            live,
            is_dynamic: false,
        });
        Ok(self.pointer(self.objects.len() - 1, 0))
    }

    /// The same, for an object that [`Memory::restore_stack`] frees.
    pub(super) fn allocate_dynamic(&mut self, size: u32, align: Align) -> Run<Lane> {
        let pointer = self.allocate(size, align, true)?;
        self.objects.last_mut().into_iter().for_each(|object| object.is_dynamic = true);
        Ok(pointer)
    }

    /// Frees the dynamic objects that came after `mark`, which is an empty one of this frame.
    pub(super) fn restore_stack(&mut self, mark: Lane) -> Run<()> {
        let index =
            self.object_of(mark).map(|ObjectId(index)| usize::from(index)).filter(|&index| {
                let object = &self.objects[index];
                index >= self.frame.objects
                    && object.live
                    && object.is_dynamic
                    && object.cells.is_empty()
                    && mark.bits == 0
            });
        let index =
            index.ok_or(Dropped::Undefined("`stackrestore` of what no `stacksave` gave"))?;
        self.objects[index + 1..].iter_mut().for_each(|object| object.live &= !object.is_dynamic);
        let kept = self.objects[index..].iter().filter(|object| object.live || !object.is_dynamic);
        self.cells.truncate(kept.map(|object| object.cells.end).max().unwrap_or(usize::MAX));
        Ok(())
    }

    pub(super) fn may_be_merged(&self, a: FunctionId, b: FunctionId) -> bool {
        [a, b].iter().any(|it| self.is_mergeable[usize::from(it.0)])
    }

    fn is_out_of_ids(&self) -> bool {
        self.objects.len() + self.aliases.len() + Input::MAX_BUFFERS >= u16::MAX.into()
    }

    /// The same pointer under a new id of its object, with that id and the object's cells.
    pub(super) fn alias(&mut self, pointer: Lane) -> Run<Option<(Lane, ObjectId, Range<usize>)>> {
        let Kind::Pointer(parent) = self.with_object(pointer).kind else { return Ok(None) };
        if self.is_out_of_ids() {
            return Err(Dropped::OutOfMemory);
        }
        let (object, id) = (self.resolve(parent), ObjectId(u16::MAX - self.aliases.len() as u16));
        self.aliases.push(Alias { object, parent });
        let cells = self.objects[usize::from(object.0)].cells.clone();
        Ok(Some((Lane { kind: Kind::Pointer(id), ..pointer }, id, cells)))
    }

    fn as_alias(&self, ObjectId(id): ObjectId) -> Option<&Alias> {
        self.aliases.get(usize::from(u16::MAX - id))
    }

    fn resolve(&self, id: ObjectId) -> ObjectId {
        self.as_alias(id).map_or(id, |alias| alias.object)
    }

    /// Whether a pointer was computed from one that had this alias.
    pub(super) fn is_based_on(&self, pointer: Lane, alias: ObjectId) -> bool {
        let Kind::Pointer(id) = pointer.kind else { return false };
        std::iter::successors(Some(id), |&id| Some(self.as_alias(id)?.parent)).any(|id| id == alias)
    }

    /// The object that a pointer belongs to, whatever alias it has.
    pub(super) fn object_of(&self, pointer: Lane) -> Option<ObjectId> {
        let Kind::Pointer(id) = pointer.kind else { return None };
        Some(self.resolve(id))
    }

    fn pointer(&self, index: usize, offset: u32) -> Lane {
        let unknown = match self.objects[index].align {
            Align::BYTE => u128::MAX,
            align => align.bytes().wrapping_neg().into(),
        };
        Lane { bits: offset.into(), unknown, kind: Kind::Pointer(ObjectId(index as u16)) }
    }

    /// Writes cells where a pointer points.
    pub(super) fn fill(&mut self, pointer: Lane, cells: &[Cell]) -> Run<()> {
        let range = self.access(pointer, cells.len() as u128, Align::BYTE, true)?;
        self.cells[range].copy_from_slice(cells);
        Ok(())
    }

    /// Starts a frame, and gives the caller's to hand back to [`Memory::leave_frame`].
    pub(super) fn enter_frame(&mut self) -> Frame {
        std::mem::replace(
            &mut self.frame,
            Frame { objects: self.objects.len(), cells: self.cells.len() },
        )
    }

    pub(super) fn leave_frame(&mut self, caller: Frame) {
        self.hide_frame();
        self.cells.truncate(self.frame.cells);
        self.frame = caller;
    }

    /// Whether a pointer belongs to an alloca of the running function.
    pub(super) fn is_in_frame(&self, pointer: Lane) -> bool {
        self.object_of(pointer)
            .is_some_and(|ObjectId(index)| usize::from(index) >= self.frame.objects)
    }

    /// Makes the frame's allocas inaccessible, as they are to a `tail` callee.
    pub(super) fn hide_frame(&mut self) -> Vec<usize> {
        let frame = self.frame.objects..self.objects.len();
        frame.filter(|&index| std::mem::take(&mut self.objects[index].live)).collect()
    }

    pub(super) fn reveal(&mut self, hidden: Vec<usize>) {
        hidden.into_iter().for_each(|index| self.objects[index].live = true);
    }

    /// Starts or ends the lifetime of an alloca of the current frame.
    pub(super) fn set_live(&mut self, alloca: Lane, live: bool) {
        if let Kind::Pointer(ObjectId(index)) = alloca.kind {
            let object = &mut self.objects[usize::from(index)];
            object.live = live;
            self.cells[object.cells.clone()].fill(Cell::UNDEF);
        }
    }

    /// The pointer that the bits of an [argument](Input::args) stand for.
    pub(super) fn argument(&self, bits: u128) -> Run<Lane> {
        let Some((global, offset)) = Input::locate_global(bits) else {
            return Ok(self.with_object(Lane::exact(bits)));
        };
        let object = self.objects[..self.globals].get(global.index());
        object.filter(|object| object.is_observable).ok_or(Dropped::WrongInput)?;
        Ok(self.pointer(global.index(), offset))
    }

    /// A numeric address that falls in a buffer points into that buffer.
    pub(super) fn with_object(&self, lane: Lane) -> Lane {
        if lane.as_number().is_none() {
            return lane;
        }
        let index = self.globals
            + ((lane.bits as u32).wrapping_sub(Input::buffer_address(0)) >> 16) as usize;
        let pointer = Lane { kind: Kind::Pointer(ObjectId(index as u16)), ..lane };
        if index < self.visible && self.is_in_bounds(pointer) { pointer } else { lane }
    }

    fn locate(&self, pointer: Lane) -> Option<(&Object, usize)> {
        let ObjectId(index) = self.object_of(pointer)?;
        let object = self.objects.get(usize::from(index))?;
        let offset = pointer.bits.checked_sub(object.address.unwrap_or(0).into())?;
        (offset <= object.cells.len() as u128).then_some((object, offset as usize))
    }

    /// Whether a pointer is inside its object or just past its end.
    pub(super) fn is_in_bounds(&self, pointer: Lane) -> bool {
        self.locate(pointer).is_some()
    }

    /// Whether a pointer is strictly inside a live object, and so differs from any into another.
    pub(super) fn points_at_a_byte(&self, pointer: Lane) -> bool {
        self.locate(pointer)
            .is_some_and(|(object, offset)| object.live && offset < object.cells.len())
    }

    /// The cells of an access, if the access is defined.
    pub(super) fn access(
        &self,
        pointer: Lane,
        size: u128,
        align: Align,
        writes: bool,
    ) -> Run<Range<usize>> {
        let pointer = self.with_object(pointer);
        if !matches!(pointer.kind, Kind::Pointer(_)) {
            pointer.decide()?;
        }
        let inside = self
            .locate(pointer)
            .filter(|(object, offset)| size <= (object.cells.len() - offset) as u128);
        match inside {
            None => Err(Dropped::Undefined("an access outside any object")),
            Some((object, _)) if !object.live => {
                Err(Dropped::Undefined("an access to a dead alloca"))
            }
            Some((object, _)) if writes && object.read_only => {
                Err(Dropped::Undefined("a store to a constant"))
            }
            _ if (pointer.bits | pointer.unknown) & u128::from(align.bytes() - 1) != 0 => {
                Err(Dropped::MISALIGNED)
            }
            Some((object, offset)) => {
                let start = object.cells.start + offset;
                Ok(start..start + size as usize)
            }
        }
    }

    /// The bytes left behind a pointer into an alloca or a global.
    pub(super) fn bytes_behind(&self, pointer: Lane) -> Option<usize> {
        let (object, offset) =
            self.locate(pointer).filter(|(object, _)| object.address.is_none())?;
        Some(object.cells.len() - offset)
    }

    pub(super) fn load(&self, range: Range<usize>, ty: Type, lanes: &mut [Lane]) -> Run<()> {
        cells::read(&self.cells[range], ty, lanes, self.order)
    }

    pub(super) fn store(&mut self, range: Range<usize>, ty: Type, lanes: &[Lane]) {
        cells::write(&mut self.cells[range], ty, lanes, self.order);
    }

    pub(super) fn cells(&mut self) -> &mut [Cell] {
        &mut self.cells
    }

    /// The cells of each writable global, then of each buffer.
    pub(super) fn compared(&self) -> impl Iterator<Item = (ObjectId, Range<usize>)> {
        let objects = (0..).map(ObjectId).zip(&self.objects[..self.visible]);
        objects
            .filter(|(_, object)| object.is_observable)
            .map(|(id, object)| (id, object.cells.clone()))
    }

    pub(super) fn initial_bytes(&self, global: Global) -> Option<Vec<u8>> {
        let object =
            self.objects[..self.globals].get(global.index()).filter(|it| it.is_observable)?;
        let cells = &self.initial[object.cells.clone()];
        cells
            .iter()
            .all(|cell| cell.is_plain_data())
            .then(|| cells::expected(cells).map(|it| it.bits).collect())
    }

    pub(super) fn buffer_count(&self) -> usize {
        self.visible - self.globals
    }

    /// Each with its size.
    pub(super) fn writable_globals(&self) -> impl Iterator<Item = (Global, u32)> {
        let globals = self.objects[..self.globals].iter().enumerate();
        globals
            .filter(|(_, object)| object.is_observable)
            .map(|(index, object)| (Global::new(index), object.cells.len() as u32))
    }

    /// The cells of an access as bytes of a writable global or a buffer, if they are any.
    pub(super) fn extent(&self, cells: &Range<usize>) -> Option<Extent> {
        let visible = &self.objects[..self.visible];
        let index = visible.partition_point(|object| object.cells.end <= cells.start);
        let found =
            visible.get(index).filter(|object| object.is_observable && !cells.is_empty())?;
        let object = match index.checked_sub(self.globals) {
            Some(buffer) => footprint::Object::Buffer(buffer),
            None => footprint::Object::Global(Global::new(index)),
        };
        let start = (cells.start - found.cells.start) as u32;
        Some(Extent { object, bytes: start..start + cells.len() as u32 })
    }

    /// An offset into one of the [compared](Memory::compared) objects.
    pub(super) fn place_in(&self, ObjectId(index): ObjectId, offset: usize) -> Place {
        match usize::from(index).checked_sub(self.globals) {
            Some(buffer) => Place::Buffer(buffer, offset as u32),
            None => Place::Global(Global::new(index.into()), offset as u32),
        }
    }

    pub(super) fn place(&self, pointer: Lane) -> Option<Place> {
        let pointer = self.with_object(pointer);
        let id = self.object_of(pointer)?;
        let (object, offset) = self.locate(pointer)?;
        (usize::from(id.0) < self.visible && object.is_observable)
            .then(|| self.place_in(id, offset))
    }

    /// Nothing is expected of the objects whose cells are `hidden`.
    pub(super) fn snapshot(&self, recorder: &mut Recorder, hidden: &[Range<usize>]) -> Snapshot {
        for (_, range) in self.compared() {
            if hidden.contains(&range) {
                recorder.extend(cells::expected(&vec![Cell::UNDEF; range.len()]));
            } else {
                recorder.extend(cells::expected(&self.cells[range]));
            }
        }
        recorder.finish()
    }
}
