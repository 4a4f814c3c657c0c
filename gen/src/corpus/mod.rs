//! New programs from existing ones, such as a compiler's own tests.
//!
//! Such tests contain exactly the patterns that the compiler matches, so a small change gives a
//! near miss that it must not match. A change that does not verify is undone.

mod site;

use foldcheck_ir::{
    Align, CastOp, Constant, Function, Layout, Op, Program, Rng, Scalar, Type, Variable, verify,
};

use self::site::Site;
use crate::constructs::redraw;
use crate::{Config, Feature};

/// The room for what one graft computes.
const GRAFT_BYTES: u32 = 32;

/// Programs to mutate and splice.
#[derive(Clone, Debug)]
pub struct Corpus {
    programs: Vec<Program>,
    config: Config,
}

impl Corpus {
    /// Keeps the programs that have an instruction and use only the allowed features, if there are any.
    pub fn new(
        programs: impl IntoIterator<Item = Program>,
        config: impl Into<Config>,
    ) -> Option<Self> {
        let config = config.into().clamped();
        let is_usable = |program: &Program| {
            program.function().instruction_count() > 0 && config.features.allow(program)
        };
        let rewritten = programs.into_iter().filter_map(|mut program| {
            config.features.exclusions.remove_from(&mut program).then_some(program)
        });
        let programs: Vec<Program> = rewritten.filter(is_usable).collect();
        (!programs.is_empty()).then_some(Self { programs, config })
    }

    /// The programs that it kept, with excluded operations rewritten.
    pub fn programs(&self) -> &[Program] {
        &self.programs
    }

    /// Mutant number `index` of a seed. Successive indices start from successive programs.
    pub fn mutant(&self, seed: u64, index: u64) -> Program {
        let mut rng = Rng::stream(seed, index);
        let mut program = self.programs[(index % self.programs.len() as u64) as usize].clone();
        let donor = |rng: &mut Rng| self.programs[rng.below(self.programs.len())].function();
        mutate(&mut program, donor, &self.config, &mut rng);
        let attributes = &mut program.function_mut().attributes;
        if rng.one_in(4) {
            attributes.add("optsize");
            if rng.one_in(2) {
                attributes.add("minsize");
            }
        }
        program
    }
}

/// A program that lends an expression to [`cross`].
#[derive(Clone, Debug)]
pub struct Donor {
    /// It lends from its entry.
    pub program: Program,
    /// The machine instruction that is wanted of it. An intrinsic is often named after that.
    pub opcode: String,
}

/// A mutant of `parent` that also computes an expression of each donor, side by side, so that their
/// machine instructions meet. Without a parent it computes only those. `None` if the result is not
/// a program of this configuration.
pub fn cross(
    parent: Option<Program>,
    donors: &[Donor],
    seed: u64,
    config: impl Into<Config>,
) -> Option<Program> {
    let (config, mut rng) = (config.into().clamped(), Rng::new(seed));
    let mut parent = parent.unwrap_or_else(redraw::empty);
    let own = parent.clone();
    let has_grafts = config.features.has(Feature::Memory) && !donors.is_empty();
    if has_grafts {
        graft(&mut parent, donors, &config, &mut rng)?;
    }
    if !has_grafts || rng.one_in(4) {
        let donor = |rng: &mut Rng| rng.pick(donors).map_or(&own, |it| &it.program).function();
        mutate(&mut parent, donor, &config, &mut rng);
    }
    parent.function_mut().remove_dead_code();
    let dialect = config.features.c_dialect();
    (is_valid(&parent, &config)
        && (!config.features.is_for_c || parent.module.to_c(dialect).is_ok()))
    .then_some(parent)
}

fn is_valid(program: &Program, config: &Config) -> bool {
    verify(&program.module).is_ok() && config.features.allow(program)
}

fn mutate<'a>(
    program: &mut Program,
    donor: impl Fn(&mut Rng) -> &'a Function,
    config: &Config,
    rng: &mut Rng,
) {
    let changes = 1 + rng.below(config.max_mutations as usize);
    let (mut made, mut attempts) = (0, 0..8 * changes);
    while made < changes && attempts.next().is_some() {
        let (mut changed, donor) = (program.clone(), donor(rng));
        let has_changed = Site::draw(changed.function_mut(), config, rng)
            .and_then(|site| site.mutate(donor))
            .is_some();
        if has_changed && is_valid(&changed, config) {
            (*program, made) = (changed, made + 1);
        }
    }
}

/// Copies an expression of each donor into the first block, and then stores their values.
fn graft(program: &mut Program, donors: &[Donor], config: &Config, rng: &mut Rng) -> Option<()> {
    let layout = Layout::array(GRAFT_BYTES * donors.len() as u32, Scalar::I8);
    let mut results = Variable::new(format!("grafts{}", program.module.globals.len()), layout);
    let align = Align::new(8)?;
    results.align = align;
    let global = program.module.globals.push(results);
    let mut site = Site::in_entry(program.function_mut(), config, rng)?;
    let values = Vec::from_iter(
        donors.iter().filter_map(|donor| site.graft(donor.program.function(), &donor.opcode)),
    );
    for (mut value, offset) in values.into_iter().zip((0..).step_by(GRAFT_BYTES as usize)) {
        let mut ty = site.function().ty(value);
        if ty.element() == Scalar::I1 {
            ty = ty.with_element(Scalar::I8);
            value = site.insert(ty, Op::cast(CastOp::ZExt, value));
        }
        if ty.store_size() <= GRAFT_BYTES {
            let address = site.function().constant(Type::PTR, Constant::Address { global, offset });
            site.insert(Type::Void, Op::Store { value, address, align, volatile: false });
        }
    }
    Some(())
}
