//! The entry point: an engine with one object loaded.

use foldcheck_arch::{Engine, Target};

use crate::blocks::Blocks;
use crate::driver::DRIVER_CODE;
use crate::elf::Object;
use crate::engine::{self, Emulator};
use crate::layout::DRIVER;
use crate::liberty::Allowance;
use crate::link::{Image, link};
use crate::memory::Memory;
use crate::profile::{BlockCounts, DecodedImage};
use crate::run::{Completion, Extras, Plan, Run};
use crate::{Error, Function, Input, Occasion, Outcome, Outcomes, Profile, Runtime};

/// Translations are dropped this often, which bounds their memory however large the object is.
const RUNS_PER_FLUSH: u32 = 128;
/// Unicorn remembers the address and size of each block that it ever hooked, even past a flush, and
/// QEMU keeps its translations. So the first load after this many runs starts a new one.
const RUNS_PER_ENGINE: u64 = 4096;

/// An emulated processor that calls the functions of one object at a time.
///
/// Making one is slow and loading is fast, so keep one for each thread and target.
pub struct Machine {
    target: Target,
    engine: Box<dyn Emulator>,
    memory: Memory,
    blocks: Blocks,
    image: Option<Image>,
    /// Made for the first profile of an image.
    decoded: Option<DecodedImage>,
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
        let mut engine = engine::open(target)?;
        let is_careful = is_careful && engine.engine() == Engine::Unicorn;
        if is_careful {
            engine.separate_instructions(true)?;
        }
        let ram = &mut engine.guest().ram;
        ram.write(DRIVER, DRIVER_CODE.map(u32::to_le_bytes).as_flattened());
        let memory = Memory::new(ram);
        Ok(Self {
            target,
            engine,
            memory,
            blocks: Blocks::new(target),
            image: None,
            decoded: None,
            is_careful,
            runs: 0,
            runs_since_flush: 0,
        })
    }

    /// A slower machine, for confirming what a fast one has shown.
    ///
    /// Unicorn's translator optimizes across instructions, and not always rightly: a `vdup` of a
    /// constant after a conditional instruction can fill only one lane. This machine translates
    /// each instruction as if it stood alone. In QEMU it is the same as a fast one.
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
        (self.image, self.decoded) = (None, None);
        runtime.check(self.target)?;
        let mut object = Object::parse(object)?;
        runtime.link_into(&mut object)?;
        crate::helpers::switch::define(&mut object);
        let image = link(&object, self.target)?;
        if self.runs >= RUNS_PER_ENGINE {
            *self = Self::open(self.target, self.is_careful)?;
        }
        self.runs_since_flush = 0;
        self.blocks.clear();
        for segment in image.segments() {
            self.engine.guest().ram.write(segment.range().start, &segment.bytes);
        }
        self.engine.load(&image)?;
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
        self.run_with(function, inputs, outcomes, Extras::default())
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
        let extras = Extras { counts: Some(&mut blocks), allowance: None };
        self.run_with(function, inputs, outcomes, extras)?;
        let blocks = self.engine.take_counts()?.unwrap_or(blocks);
        let image = self.image.as_ref().ok_or(Error::NothingLoaded)?;
        let decoded = match &mut self.decoded {
            Some(decoded) => decoded,
            none => none.insert(DecodedImage::new(image, self.target)?),
        };
        profile.add(&blocks, decoded);
        Ok(())
    }

    /// The [liberty](crate::Liberty) that makes an input go wrong, if it is right without any.
    pub fn blame(
        &mut self,
        function: &Function,
        input: &Input,
        is_right: impl Fn(Outcome<'_>) -> bool,
    ) -> Result<Option<Occasion>, Error> {
        let mut outcomes = Outcomes::default();
        let mut try_with = |limit| {
            let mut allowance = Allowance::new(limit);
            let extras = Extras { counts: None, allowance: Some(&mut allowance) };
            self.run_with(function, std::slice::from_ref(input), &mut outcomes, extras)?;
            Ok::<_, Error>((outcomes.iter().all(&is_right), allowance))
        };
        if !try_with(0)?.0 {
            return Ok(None);
        }
        let (mut right, mut wrong) = (0, try_with(u32::MAX)?.1.taken);
        while right + 1 < wrong {
            let middle = right.midpoint(wrong);
            *(if try_with(middle)?.0 { &mut right } else { &mut wrong }) = middle;
        }
        let (is_right, allowance) = try_with(wrong)?;
        Ok(allowance.last.filter(|_| !is_right))
    }

    fn run_with(
        &mut self,
        function: &Function,
        inputs: &[Input],
        outcomes: &mut Outcomes,
        mut extras: Extras<'_>,
    ) -> Result<(), Error> {
        if self.runs_since_flush == RUNS_PER_FLUSH {
            self.forget_code()?;
        }
        self.engine.count_instructions(extras.counts.is_some());
        self.runs += 1;
        self.runs_since_flush += 1;
        let mut ran = self.run_once(function, inputs, outcomes, &mut extras, self.is_careful);
        if ran == Ok(Completion::NeedsSeparateInstructions) {
            self.engine.separate_instructions(true)?;
            ran = self.run_once(function, inputs, outcomes, &mut extras, true);
            self.engine.separate_instructions(self.is_careful)?;
        }
        ran.map(drop).inspect_err(|_| outcomes.clear())
    }

    fn run_once(
        &mut self,
        function: &Function,
        inputs: &[Input],
        outcomes: &mut Outcomes,
        extras: &mut Extras<'_>,
        is_careful: bool,
    ) -> Result<Completion, Error> {
        outcomes.clear();
        let image = self.image.as_ref().ok_or(Error::NothingLoaded)?;
        let plan = Plan::new(function, image, self.target)?;
        Input::check_all(inputs, function)?;

        self.engine.guest().cpu.close_pages();
        self.blocks.begin_run();
        self.memory.close_pages();
        Run::new(&plan, &mut self.memory, &mut self.blocks, inputs, outcomes, extras.restarted())
            .drive(&mut *self.engine, is_careful)
    }

    fn forget_code(&mut self) -> Result<(), Error> {
        self.runs_since_flush = 0;
        self.blocks.clear();
        self.engine.forget_code()
    }
}
