//! The entry point: an engine with one object loaded.

use foldcheck_arch::Target;

use crate::elf::Object;
use crate::engine::Engine;
use crate::layout::DRIVER;
use crate::link::{Image, link};
use crate::memory::Memory;
use crate::profile::BlockCounts;
use crate::run::{DRIVER_CODE, Plan, Run};
use crate::{Error, Function, Input, Outcomes, Profile, Runtime};

/// Translations are dropped this often, which bounds their memory however large the object is.
const RUNS_PER_FLUSH: u32 = 128;
/// Unicorn remembers the address and size of each block that it ever hooked, even past a flush.
/// So the first load after this many runs starts a new one.
const RUNS_PER_ENGINE: u64 = 4096;

/// An emulated processor that calls the functions of one object at a time.
///
/// Making one is slow and loading is fast, so keep one for each thread and target.
pub struct Machine {
    target: Target,
    engine: Engine,
    memory: Memory,
    image: Option<Image>,
    is_careful: bool,
    runs: u64,
    runs_since_flush: u32,
}

impl Machine {
    /// A machine with nothing loaded.
    pub fn new(target: Target) -> Result<Self, Error> {
        Self::open(target, false)
    }

    fn open(target: Target, is_careful: bool) -> Result<Self, Error> {
        let mut engine = Engine::new(target)?;
        if is_careful {
            engine.separate_instructions()?;
        }
        let ram = &mut engine.guest().ram;
        ram.write(DRIVER, DRIVER_CODE.map(u32::to_le_bytes).as_flattened());
        let memory = Memory::new(ram);
        Ok(Self { target, engine, memory, image: None, is_careful, runs: 0, runs_since_flush: 0 })
    }

    /// A slower machine, for confirming what a fast one has shown.
    ///
    /// Unicorn's translator optimizes across instructions, and not always rightly: a `vdup` of a
    /// constant after a conditional instruction can fill only one lane. This machine translates
    /// each instruction as if it stood alone.
    pub fn careful(target: Target) -> Result<Self, Error> {
        Self::open(target, true)
    }

    /// What it emulates.
    pub fn target(&self) -> Target {
        self.target
    }

    /// Links an ELF relocatable object in place of the previous one, which is gone even if this
    /// fails.
    pub fn load(&mut self, object: &[u8]) -> Result<(), Error> {
        self.load_with(object, &Runtime::default())
    }

    /// The same, with what the object needs of `runtime`, whose definitions win over the built-in
    /// helpers. Its variables start afresh for each input.
    pub fn load_with(&mut self, object: &[u8], runtime: &Runtime) -> Result<(), Error> {
        self.image = None;
        runtime.check(self.target)?;
        let mut object = Object::parse(object)?;
        runtime.link_into(&mut object)?;
        let image = link(&object, self.target)?;
        if self.runs >= RUNS_PER_ENGINE {
            *self = Self::open(self.target, self.is_careful)?;
        }
        self.forget_code()?;
        for segment in image.segments() {
            self.engine.guest().ram.write(segment.range().start, &segment.bytes);
        }
        self.image = Some(image);
        Ok(())
    }

    /// Where a symbol of the loaded object is, with bit 0 set for Thumb code.
    pub fn address_of(&self, symbol: &str) -> Option<u32> {
        let definition = self.image.as_ref()?.definition(symbol)?;
        Some(definition.address | definition.encoding.thumb_bit())
    }

    /// Calls `function` once for each input, and replaces `outcomes` with what it did.
    ///
    /// Inputs do not affect one another, except that those after a hang are not run.
    /// After an error `outcomes` is empty.
    pub fn run(
        &mut self,
        function: &Function,
        inputs: &[Input],
        outcomes: &mut Outcomes,
    ) -> Result<(), Error> {
        self.run_counting(function, inputs, outcomes, None)
    }

    /// Like [`run`](Self::run), but slower, and adds the executed instructions to `profile`.
    pub fn run_profiled(
        &mut self,
        function: &Function,
        inputs: &[Input],
        outcomes: &mut Outcomes,
        profile: &mut Profile,
    ) -> Result<(), Error> {
        let mut blocks = BlockCounts::new();
        self.run_counting(function, inputs, outcomes, Some(&mut blocks))?;
        profile.add(&blocks, self.image.as_ref().ok_or(Error::NothingLoaded)?, self.target)
    }

    fn run_counting(
        &mut self,
        function: &Function,
        inputs: &[Input],
        outcomes: &mut Outcomes,
        blocks: Option<&mut BlockCounts>,
    ) -> Result<(), Error> {
        outcomes.clear();
        if self.runs_since_flush == RUNS_PER_FLUSH {
            self.forget_code()?;
        }
        self.runs += 1;
        self.runs_since_flush += 1;
        let image = self.image.as_ref().ok_or(Error::NothingLoaded)?;
        let plan = Plan::new(function, image, self.target)?;
        Input::check_all(inputs, function)?;

        self.engine.close_pages()?;
        self.memory.close_pages();
        let run = Run::new(&plan, &mut self.memory, inputs, outcomes, blocks);
        run.drive(&mut self.engine).inspect_err(|_| {
            outcomes.clear();
        })
    }

    fn forget_code(&mut self) -> Result<(), Error> {
        self.runs_since_flush = 0;
        self.engine.forget_code()
    }
}
